/* Lua's pattern matcher cannot be stopped once it runs. So each search is rehearsed here first, in the same steps,
 * which are counted. Results still come from Lua. */
#ifndef OH_LUA_PATTERNS_H
#define OH_LUA_PATTERNS_H

#include "core/memory.h"

typedef struct oh_pattern_search {
    const char *subject, *pattern; /* Both are terminated. */
    size_t subject_size, pattern_size;
    size_t start;
    bool plain;    /* The pattern is only text. */
    bool anchored; /* It had a ^, which is not part of `pattern`. */
    uint64_t most_matches, most_steps;
} oh_pattern_search;

typedef struct oh_rehearsal {
    uint64_t steps; /* Past the most, it gave up. */
    uint64_t matches;
    size_t end; /* Of the last match. */
} oh_rehearsal;

/* It ends early where Lua will raise an error. */
oh_rehearsal oh_pattern_rehearse(const oh_pattern_search *search);

#endif
