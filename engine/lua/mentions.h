/* What Lua functions may do, as far as the words in their bytecode, and in all that they can reach, give it away. */
#ifndef OH_LUA_MENTIONS_H
#define OH_LUA_MENTIONS_H

#include "rules/rules.h"

typedef enum oh_mention_kind {
    OH_MENTION_TEXT,      /* A string that could go anywhere. */
    OH_MENTION_FRAGMENT,  /* The same, in code that joins strings, so perhaps only a part of a name. */
    OH_MENTION_STORED,    /* A string in a table or a file's local. It is told for one function only. */
    OH_MENTION_ARGUMENT,  /* A string that is the first argument of `verb`. */
    OH_MENTION_KEY,       /* A field, verb or option, or a string that is only compared. */
    OH_MENTION_HIT_DAMAGE /* No word: it sends damage worked out from its second parameter's amount. */
} oh_mention_kind;

typedef struct oh_mention {
    oh_mention_kind kind;
    const char *word, *verb; /* Valid while it is being heard. */
    uint32_t function;       /* The rule's function that leads to it; OH_NONE for a whole file. */
    oh_place place;
} oh_mention;

typedef void oh_mention_hearer(void *user, const oh_mention *mention);

/* Each returns false when memory ran out. */
/* For each function of the rules in turn. */
bool oh_script_function_mentions(const oh_rules *rules, oh_mention_hearer *hear, void *user);
/* For all of a file, its scenarios included, but for the names that it declares. */
bool oh_script_file_mentions(const oh_rules *rules, uint32_t file, oh_mention_hearer *hear, void *user);

#endif
