/* Who counts in a bucket. Attributes and hits both keep their score here. */
#ifndef OH_WORLD_BUCKETS_H
#define OH_WORLD_BUCKETS_H

#include "world/world.h"

/* The members so far of one bucket, for one operation. */
typedef struct oh_tally {
    struct oh_tally *next;
    const oh_bucket *bucket;
    oh_term_kind operation;
    double value;
    const void *winner;
} oh_tally;

/* Adds a member to the list of tallies, which lives in `arena`. The first of equals wins. */
void oh_tally_add(oh_world *world, oh_arena *arena, oh_tally **tallies, const oh_bucket *bucket, oh_term_kind operation,
                  double value, const void *member);
oh_term_state oh_tally_state(const oh_tally *tallies, const oh_bucket *bucket, oh_term_kind operation,
                             const void *member);
oh_tally *oh_tallies_copy(oh_world *world, oh_arena *arena, const oh_tally *tallies);

#endif
