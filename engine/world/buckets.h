/* Who counts in a bucket. Attributes and hits both keep their score here. */
#ifndef OH_WORLD_BUCKETS_H
#define OH_WORLD_BUCKETS_H

#include "world/world.h"

/* The members so far of one bucket, for one operation. */
typedef struct oh_tally {
    const oh_bucket *bucket;
    const void *winner;
    double value;
    oh_term_kind operation;
    uint32_t earlier; /* 1 + the next tally in its chain, or 0. */
} oh_tally;

/* A zeroed one is empty. The order of a sum shows in its last bit, so tallies are folded in the order in which they
 * began, one by one. */
typedef struct oh_score {
    oh_tally *tallies;
    uint32_t *chains; /* A hash table of 1 + the latest tally in each chain; NULL while they are few. */
    uint32_t count, capacity;
    uint32_t folded; /* How many its keeper has folded so far. A change to one of those sets it back to 0. */
} oh_score;

/* This many are quicker to walk than to hash. */
enum { OH_FEW_TALLIES = 16 };

/* Makes it empty, in the caller's room for that many. Field by field, since GCC copies a literal through the stack. */
OH_INLINE void oh_score_begin(oh_score *score, oh_tally *few)
{
    score->tallies = few;
    score->chains = NULL;
    score->count = score->folded = 0;
    score->capacity = OH_FEW_TALLIES;
}

/* Adds a member, and returns its tally; NULL when memory ran out. The first of equals wins. If there was a tally
 * already, it is first copied to `before`, which may be NULL. */
const oh_tally *oh_score_add(oh_world *world, oh_arena *arena, oh_score *score, const oh_bucket *bucket,
                             oh_term_kind operation, double value, const void *member, oh_tally *before);
/* Takes back the latest member, given that copy, which has no bucket if the member began its tally. */
void oh_score_take_back(oh_score *score, const oh_tally *before);
/* Moves it to memory of its own, with room for at least `count` tallies. False when memory ran out. */
bool oh_score_move(oh_world *world, oh_arena *arena, oh_score *score, uint32_t count);
oh_term_state oh_score_state(const oh_score *score, const oh_bucket *bucket, oh_term_kind operation,
                             const void *member);

#endif
