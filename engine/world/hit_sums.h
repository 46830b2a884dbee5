/* One line of a hit's arithmetic. */
#ifndef OH_WORLD_HIT_SUMS_H
#define OH_WORLD_HIT_SUMS_H

#include "world/buckets.h"

/* What a sum needs once a term has a bucket. It lasts for the cause. */
typedef struct oh_hit_buckets {
    oh_score score;
    oh_fixed_edit folded; /* The terms in no bucket, and then the tallies that the score counts as folded. */
    oh_fixed_edit reach;  /* Whichever tallies are folded, their sum and product are no larger than this. */
    bool shared;          /* By a container's hits, so the first change to one of them makes a copy. */
    oh_tally few[];
} oh_hit_buckets;

/* (start + add) * multiply, with the buckets' winners folded in. */
typedef struct oh_hit_sum {
    double start, add, multiply;
    oh_hit_buckets *buckets;
} oh_hit_sum;

OH_INLINE double oh_fixed_edit_apply(oh_fixed_edit edit, double amount)
{
    return (amount + edit.add) * edit.multiply;
}

/* NULL if it has no buckets. */
OH_INLINE const oh_score *oh_hit_sum_score(const oh_hit_sum *sum)
{
    return sum->buckets ? &sum->buckets->score : NULL;
}

void oh_hit_sum_add(oh_world *world, oh_hit_sum *sum, oh_term_kind operation, double value, const oh_bucket *bucket,
                    const void *member);
/* The same, unless the result times `factor` would not be finite. Then it gives that in *refused, and false. */
bool oh_hit_sum_try(oh_world *world, oh_hit_sum *sum, oh_term_kind operation, double value, const oh_bucket *bucket,
                    double factor, double *refused);
oh_fixed_edit oh_hit_sum_fold(const oh_hit_sum *sum);
double oh_hit_sum_result(const oh_hit_sum *sum);

#endif
