/* The keys of each table that a script writes, described once. */
#ifndef OH_RULES_COMPILE_SCHEMA_H
#define OH_RULES_COMPILE_SCHEMA_H

#include "rules/compile/compiler.h"

typedef enum oh_key_form {
    OH_KEY_FORMULA,  /* A node of the key's type. */
    OH_KEY_LIVE,     /* The same, and followed as it changes. */
    OH_KEY_OF_UNIT,  /* The same, where there is a unit but no instance. */
    OH_KEY_TEST,     /* A condition, or a Lua function that returns one. */
    OH_KEY_CONSTANT, /* A plain value: a double, bool, string, point, symbol or list of ids. */
    OH_KEY_CHOICE,   /* One of `choices`, stored as an enum. */
    OH_KEY_TABLE,    /* More `keys`, on the same target. */
    OH_KEY_SPECIAL,  /* `read` does it. */
    OH_KEY_EARLY     /* Read before the others, by the definition's own code. */
} oh_key_form;

typedef struct oh_key {
    const char *name; /* NULL ends a list. */
    oh_key_form form;
    oh_type type;
    const char *meaning;
    size_t offset;
    uint32_t kinds; /* For a definition's key: the OH_MEANS_ bits of the kinds that have it. */
    oh_range range;
    uint32_t names;
    bool merges; /* `extends` merges its table key by key. */
    const char *const *choices;
    const struct oh_key *keys;
    void (*read)(oh_compiler *c, const oh_entry *entry, void *target);
} oh_key;

#define OH_KEY(word, how, kind, target, member, text)                                                                  \
    .name = (word), .form = OH_KEY_##how, .type = OH_TYPE_##kind, .offset = offsetof(target, member), .meaning = (text)
#define OH_CHOICE(word, target, member, text, ...)                                                                     \
    OH_KEY(word, CHOICE, TEXT, target, member, text), .choices = (const char *const[])                                 \
    {                                                                                                                  \
        __VA_ARGS__, NULL                                                                                              \
    }
#define OH_SPECIAL(word, function, text) .name = (word), .form = OH_KEY_SPECIAL, .read = (function), .meaning = (text)
#define OH_DESCRIPTION .name = "description", .form = OH_KEY_EARLY, .type = OH_TYPE_TEXT, .meaning = "Its tooltip."

extern const oh_key oh_definition_keys[], oh_stacking_keys[], oh_modifier_keys[], oh_cue_keys[], oh_hitbox_keys[],
    oh_rule_keys[], oh_wait_keys[], oh_strike_keys[], oh_branch_keys[], oh_ai_keys[], oh_choice_keys[],
    oh_attribute_keys[], oh_pool_keys[], oh_bucket_keys[], oh_slot_keys[], oh_limit_keys[], oh_project_keys[];

const oh_key *oh_key_find(const oh_key *keys, const char *name, uint32_t kinds);
void oh_compile_key(oh_compiler *c, const oh_key *key, const oh_entry *entry, void *target);
/* Reads each entry of `table` into `target`. `what` names the table in messages; NULL for the declaration itself. */
void oh_compile_keys(oh_compiler *c, const oh_syntax *table, const oh_key *keys, void *target, const char *what);
/* The same for an entry's value, which must be a table with no unnamed values. */
bool oh_compile_subtable(oh_compiler *c, const oh_entry *entry, const oh_key *keys, void *target);
bool oh_compile_only_keys(oh_compiler *c, const oh_syntax *table, const char *what, oh_place place);

/* The readers of the special keys of definitions. Their target is the oh_def. */
void oh_read_stacking(oh_compiler *c, const oh_entry *entry, void *target);
void oh_read_modifiers(oh_compiler *c, const oh_entry *entry, void *target);
void oh_read_items(oh_compiler *c, const oh_entry *entry, void *target);
void oh_read_attributes(oh_compiler *c, const oh_entry *entry, void *target);
void oh_read_cost(oh_compiler *c, const oh_entry *entry, void *target);
void oh_read_abilities(oh_compiler *c, const oh_entry *entry, void *target);
void oh_read_cues(oh_compiler *c, const oh_entry *entry, void *target);
void oh_read_hitboxes(oh_compiler *c, const oh_entry *entry, void *target);
void oh_read_steps(oh_compiler *c, const oh_entry *entry, void *target);
void oh_read_ai(oh_compiler *c, const oh_entry *entry, void *target);

#endif
