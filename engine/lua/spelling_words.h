/* What is known of a value in a Lua function, and looking up the words that are used on it. */
#ifndef OH_LUA_SPELLING_WORDS_H
#define OH_LUA_SPELLING_WORDS_H

#include "lua/spelling.h"

#define ON(shape) (1U << OH_SHAPE_##shape)

/* Beside the shapes' own bits. */
enum {
    MESSAGES = (1U << OH_SHAPE_COUNT) - ON(HIT),
    UNITS = ON(GROUP) | ON(NOTHING), /* A group that is sure to be of units. */
    STATE = 1U << OH_SHAPE_COUNT,
    DATA = STATE << 1,
    WALKER = STATE << 2 /* ipairs or pairs, or what either gives for UNITS. */
};

struct content {
    uint32_t shapes;     /* It has one of these. 0: anything. */
    const char *text;    /* A constant string. */
    const oh_word *verb; /* About to be called, on what `shapes` says. */
    struct entry *table; /* Made here. Its entries follow this first, empty one. */
    int32_t line;
};

struct entry {
    const char *key; /* NULL in a list. */
    struct content value;
    struct entry *next;
};

struct checker {
    const oh_spelling *spelling;
    const oh_rules *rules;
    oh_arena *arena;
    oh_report *report;
    /* Of every definition and event at once, since a function may serve several. Empty after a mistake elsewhere. */
    oh_layout states, events;
    bool knows_fields;
    const char *path;
    oh_text text;
};

void oh_checker_gather_fields(struct checker *c);
/* Checks a field or a verb, and gives the shapes of what it reads. */
uint32_t oh_check_member(struct checker *c, uint32_t shapes, const char *name, int32_t line);
/* On something unknown, a verb's name is taken for the verb unless a string, a list or a script's table may have it. */
struct content oh_verb_named(const struct checker *c, uint32_t shapes, const char *name);
/* Namesakes are told apart by the type of their first argument. If several fit, the names of any will do. */
uint32_t oh_check_call(struct checker *c, const struct content *call, uint32_t count);

#endif
