/* What the reference and the editor's types share: the loader's tables, and the few things that those leave unsaid. */
#ifndef OH_HELP_MANUAL_H
#define OH_HELP_MANUAL_H

#include "rules/compile/schema.h"

/* A table of keys that a script writes. Types here and below are in the notation of lua-language-server. */
typedef struct oh_key_group {
    const char *name; /* Its class is oh.keys.<name>. NULL ends the list. */
    const char *title, *usage;
    const oh_key *keys;
    const char *unnamed; /* The type of its unnamed values, or NULL. */
    bool declares;       /* `name` is a function that declares one. */
} oh_key_group;

/* All but the keys of definitions and of rules, which depend on the kind and on the event. */
extern const oh_key_group oh_key_groups[];

/* The type and an example of a key that the loader reads with code of its own. */
typedef struct oh_key_shape {
    const char *key, *type, *example;
} oh_key_shape;

/* NULL for a key that its own table describes. */
const oh_key_shape *oh_key_shape_of(const oh_key *key);

typedef enum oh_call_place { OH_CALL_IN_FILES, OH_CALL_IN_STEPS, OH_CALL_IN_SCENARIOS } oh_call_place;

/* A function that is neither a word nor an operator. */
typedef struct oh_plain_call {
    const char *name; /* NULL ends the list. */
    oh_call_place place;
    const char *meaning;
    const char *result; /* NULL for none. */
    struct oh_plain_param {
        const char *name, *type; /* An optional one's name ends with a question mark. */
    } params[4];
} oh_plain_call;

extern const oh_plain_call oh_plain_calls[];

typedef struct oh_shape_title {
    const char *name;     /* Its class is oh.<name>. */
    const char *receiver; /* What examples call it. */
    const char *title;
} oh_shape_title;

extern const oh_shape_title oh_shape_titles[OH_SHAPE_COUNT];
extern const oh_trigger_def oh_built_in_triggers[OH_BUILT_IN_TRIGGERS];

/* Each bit of OH_MEANS_. */
extern const struct oh_meaning_title {
    const char *name, *phrase;
} oh_meaning_titles[OH_MEANING_COUNT];

/* The name of an operator's parameter. */
const char *oh_operand_name(oh_op op, uint32_t index);
/* Appends " Only in A, B." if a word or an option of this shape works in only some of its events. */
void oh_manual_write_events(oh_text *out, uint64_t triggers, oh_shape shape);
/* Gives the text to the host, unless memory ran out, and frees it. */
oh_status oh_text_hand_over(oh_text *text, oh_writer writer);

#endif
