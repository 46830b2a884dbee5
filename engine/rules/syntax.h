/* What the scripts said, with no Lua in it: the compiler's input. It lives only while a rule set loads. */
#ifndef OH_RULES_SYNTAX_H
#define OH_RULES_SYNTAX_H

#include "rules/rules.h"

typedef enum oh_syntax_kind {
    OH_SYNTAX_CONSTANT, /* `value`: nil, a number, a boolean, text or a curve. */
    OH_SYNTAX_TABLE,    /* `items` and `entries`. */
    OH_SYNTAX_FUNCTION, /* The Lua function `id`. */
    OH_SYNTAX_REQUIRED,
    OH_SYNTAX_ROOT,     /* The stand-in `id`. */
    OH_SYNTAX_FIELD,    /* base.name */
    OH_SYNTAX_INDEX,    /* base[items[0]] */
    OH_SYNTAX_METHOD,   /* base:name(items) */
    OH_SYNTAX_OPERATOR, /* The oh_op `id` on items. */
    OH_SYNTAX_WORD,     /* The plain function `id` on items. */
    OH_SYNTAX_CURVE,    /* The curve `value` at items[0]. */
    OH_SYNTAX_STEP,     /* The oh_step_kind `id`, with items as its arguments. */
    OH_SYNTAX_LIST,     /* list(items[0]) */
    OH_SYNTAX_MISTAKE   /* It has been reported already. */
} oh_syntax_kind;

typedef enum oh_root { OH_ROOT_SELF, OH_ROOT_HIT, OH_ROOT_EVENT, OH_ROOT_CANDIDATE, OH_ROOT_COUNT } oh_root;
extern const char *const oh_root_names[OH_ROOT_COUNT];

/* The functions that make steps, by oh_step_kind; NULL for kinds that have none. */
extern const char *const oh_step_names[OH_STEP_REPEAT + 1];

enum { OH_DEEPEST_TWEAK = 200 }; /* In keys. */

typedef struct oh_syntax oh_syntax;

typedef struct oh_entry {
    const char *key;
    const oh_syntax *value;
    oh_place place;
} oh_entry;

struct oh_syntax {
    oh_syntax_kind kind;
    uint32_t id;
    uint32_t count, entry_count;
    const char *name;
    const oh_syntax *base;
    const oh_syntax **items;
    oh_entry *entries; /* Sorted by key. */
    oh_value value;
    oh_place place;
    uint64_t fingerprint;
    uint32_t depth;
    bool used; /* A stand-in that went into something. */
};

/* The first forms are the kinds of definition. */
typedef enum oh_form {
    OH_FORM_ATTRIBUTE = OH_KIND_COUNT,
    OH_FORM_POOL,
    OH_FORM_BUCKET,
    OH_FORM_SLOT,
    OH_FORM_EVENT,
    OH_FORM_PROJECT,
    OH_FORM_TAGS, /* From here on they have no name. */
    OH_FORM_HIT_FIELDS,
    OH_FORM_COUNT
} oh_form;

const char *oh_form_name(uint32_t form);

typedef struct oh_declaration {
    uint32_t form;
    uint32_t layer; /* One in a later layer replaces those of its name. */
    const char *name;
    const oh_syntax *body; /* A table. */
    oh_place place;
} oh_declaration;

/* Sets its depth and fingerprint from its parts. */
void oh_syntax_seal(oh_syntax *syntax);
void oh_entries_sort(oh_entry *entries, uint32_t count);
/* NULL if the table has no such key. */
const oh_entry *oh_syntax_entry(const oh_syntax *table, const char *key);
/* "a table", "a function" and so on, for messages. */
const char *oh_syntax_phrase(const oh_syntax *syntax);

OH_INLINE bool oh_syntax_is(const oh_syntax *syntax, oh_type type)
{
    return syntax->kind == OH_SYNTAX_CONSTANT && syntax->value.type == type;
}

OH_INLINE bool oh_syntax_is_false(const oh_syntax *syntax)
{
    return oh_syntax_is(syntax, OH_TYPE_BOOLEAN) && syntax->value.number == 0;
}

/* Reads the name and limits from onhit.lua's `project`. */
void oh_compile_project(oh_rules *rules, const oh_declaration *project, oh_report *report);
/* Fills an empty rule set, or reports every mistake. It reorders the declarations. */
void oh_compile(oh_rules *rules, oh_declaration *declarations, uint32_t count, oh_arena *scratch, oh_report *report);

#endif
