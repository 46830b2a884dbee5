/* What the parts of the compiler share. Each reports its own mistakes, returns false and lets the rest go on. */
#ifndef OH_RULES_COMPILE_COMPILER_H
#define OH_RULES_COMPILE_COMPILER_H

#include "rules/syntax.h"

enum { OH_MOST_NODES = 2000000 };

/* What the code being compiled may refer to. */
typedef struct oh_context {
    enum { OH_SELF_NOTHING, OH_SELF_UNIT, OH_SELF_INSTANCE } self; /* UNIT: only its owner, level and source. */
    uint32_t trigger;                                              /* The event at hand, or OH_NONE. */
    uint32_t stage; /* The same, but OH_NONE in a step, when the event is over. */
    bool candidate; /* Inside a `where`. */
    bool acts;      /* A verb that changes something may stand here. */
    bool live;
} oh_context;

typedef struct oh_compiler {
    oh_rules *rules;
    oh_report *report;
    oh_arena *scratch;
    const oh_declaration *declaration; /* The one being compiled. */
    oh_def *def;                       /* Or NULL. */
    oh_context context;
    const oh_syntax *state; /* The definition's state table, while its fields are compiled. */
    uint32_t state_depth;
    bool used_source, marks_hit; /* What the rule being compiled was seen to do. */
    uint32_t node_count;
    oh_text text;
} oh_compiler;

/* A node, with what is known of its value beyond its type. */
typedef struct oh_typed {
    oh_node node;
    oh_shape shape;    /* Of a message. */
    const oh_def *def; /* Of an instance, its state, or a group's instances; NULL if unknown. */
    oh_type member;    /* Of a group or a list. */
} oh_typed;

/* compiler.c. Errors name the declaration, and return false. */
bool oh_compile_error(oh_compiler *c, oh_code code, oh_place place, const char *format, ...) OH_PRINTF(4, 5);
bool oh_compile_out_of_memory(oh_compiler *c);
/* The compiler's text buffer, emptied. */
oh_text *oh_compile_text(oh_compiler *c);
/* Zeroed, and part of the rule set. */
void *oh_compile_allocate(oh_compiler *c, size_t size);
#define OH_COMPILE_NEW(c, type, count) ((type *)oh_compile_allocate(c, sizeof(type) * (size_t)(count)))
const char *oh_compile_string(oh_compiler *c, const char *text);
const oh_node *oh_compile_keep(oh_compiler *c, const oh_node *nodes, uint32_t count);
const oh_symbol *oh_compile_lookup(oh_compiler *c, const char *name, uint32_t meanings, oh_place place);
bool oh_compile_expect_table(oh_compiler *c, const oh_syntax *syntax, const char *what, oh_place place);
oh_place oh_place_of(const oh_syntax *syntax, oh_place otherwise);

/* expression.c */
bool oh_compile_expression(oh_compiler *c, const oh_syntax *syntax, oh_typed *out);
bool oh_compile_allowed(oh_compiler *c, const char *name, uint64_t triggers, oh_place place);
bool oh_compile_receiver(oh_compiler *c, const oh_syntax *syntax, oh_typed *out, oh_shape *shape);
bool oh_compile_word(oh_compiler *c, const oh_word *word, oh_place place);

/* argument.c: a value as the type that `param` asks for. `place` is used if the value has none of its own. */
bool oh_compile_argument(oh_compiler *c, const oh_syntax *syntax, const oh_param *param, oh_place place, oh_node *out);
/* The same, kept in the rule set; NULL after a mistake. */
const oh_node *oh_compile_kept(oh_compiler *c, const oh_syntax *syntax, const oh_param *param, oh_place place);

/* texts.c: text that is only looked up, or compared, when the rule runs. */
bool oh_compile_check_names(oh_compiler *c, const oh_node *text, uint32_t meanings);
bool oh_compile_check_compared(oh_compiler *c, const oh_node *field, const oh_node *text);

/* call.c */
bool oh_compile_method(oh_compiler *c, const oh_syntax *syntax, oh_typed *out);
bool oh_compile_call(oh_compiler *c, const oh_word *word, const oh_typed *receiver, const oh_syntax *call,
                     oh_typed *out);

/* fields.c */
void oh_compile_declare_fields(oh_compiler *c, const oh_entry *entries, uint32_t count, oh_layout *layout);
/* Compiles a field's starting value, unless that is done. */
bool oh_compile_field(oh_compiler *c, oh_field_def *field, const oh_entry *entry);
/* Checks a record's names and types, and with `whole` that it sets every required field. `record` may be NULL. */
bool oh_compile_check_fields(oh_compiler *c, const oh_node *record, const oh_layout *layout, const char *holder,
                             bool whole, oh_place place);

/* rule.c */
bool oh_compile_action(oh_compiler *c, const oh_syntax *syntax, oh_place place, oh_node *out);
void oh_compile_begin_rule(oh_compiler *c, oh_rule *rule, const char *key, uint32_t position, oh_place place);
void oh_compile_rules(oh_compiler *c, const oh_syntax *body);

/* tags.c */
bool oh_tag_is_well_formed(const char *name);
void oh_compile_tags(oh_compiler *c, const oh_declaration *declarations, uint32_t count);

/* extends.c: `child` laid over `parent`. NULL when memory ran out. */
const oh_syntax *oh_compile_merge(oh_compiler *c, const oh_syntax *parent, const oh_syntax *child);

/* tweaks.c: finds what each tweak changes, and applies those that are not to definitions. */
void oh_compile_aim_tweaks(oh_compiler *c, oh_declaration *declarations, uint32_t count);
/* Applies those of a declaration's tweaks that its heirs inherit, or the others. Both follow 'extends'. */
void oh_compile_tweak(oh_compiler *c, oh_declaration *declaration, bool inherited);

/* definitions.c: the declarations are those of definitions, sorted by name. */
void oh_compile_definitions(oh_compiler *c, oh_declaration *declarations, uint32_t count);
bool oh_compile_declare_definitions(oh_compiler *c, oh_declaration *declarations, uint32_t count);

/* checks.c: mistakes that span keys, and that span definitions. */
void oh_compile_check_definition(oh_compiler *c, const oh_syntax *body);
void oh_compile_check_references(oh_compiler *c, const oh_declaration *declarations);

#endif
