/* What a rule set is seen to do with its effects and tags. Where Lua code might do something, it counts as done. */
#ifndef OH_HELP_USES_H
#define OH_HELP_USES_H

#include "help/walk.h"

/* The three things that a tag can be on. Testing one finds nothing that another has. */
enum { OH_TAG_ON_UNIT = 1, OH_TAG_ON_HIT = 2, OH_TAG_ON_DEFINITION = 4, OH_TAG_ANYWHERE = 7 };

typedef struct oh_tag_test {
    uint32_t tag, bearers;
    oh_place place;
} oh_tag_test;

typedef struct oh_def_use {
    bool applied, stacks_read;
    bool reads_other_stacks; /* Of an instance or an event that could be any definition's. */
    bool *from_hit;          /* For each state field: something sets it from a hit's amount. */
} oh_def_use;

typedef struct oh_function_use {
    bool reads_stacks, says_bonuses;
    oh_place hit_damage;
} oh_function_use;

/* A definition's formula, or a function, names this effect. */
typedef struct oh_naming {
    uint32_t def, function; /* One is OH_NONE. */
    uint32_t effect;
} oh_naming;

typedef struct oh_uses {
    const oh_rules *rules;
    uint8_t *tag_bearers; /* For each tag: what has it, or one of its descendants. */
    oh_def_use *defs;
    oh_function_use *functions;
    OH_ARRAY(oh_tag_test) tests;
    OH_ARRAY(oh_naming) namings;
    oh_arena arena;
    bool out_of_memory;
} oh_uses;

/* Each is false when memory ran out. Free it either way. */
bool oh_uses_find(oh_uses *uses, const oh_rules *rules);
/* Scenarios stand for the game, which may apply any effect and add any tag. */
bool oh_uses_add_scenarios(oh_uses *uses, const oh_rules *rules);
void oh_uses_free(oh_uses *uses);
/* Whether a number comes from the hit that the visited rule hears, or from state that some rule set from one. */
bool oh_uses_hit_amount(const oh_uses *uses, const oh_visitor *visitor, const oh_node *node);
bool oh_visitor_has_hit(const oh_uses *uses, const oh_visitor *visitor);

#endif
