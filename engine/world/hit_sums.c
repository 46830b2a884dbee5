#include "world/hit_sums.h"

/* Gives the sum buckets that it may change. False when memory ran out. */
OH_INLINE bool own_buckets(oh_world *world, oh_hit_sum *sum)
{
    if (sum->buckets && !sum->buckets->shared)
        return true;
    oh_hit_buckets *own =
        oh_take(world, &world->messages, sizeof *own + (sum->buckets ? 0 : OH_FEW_TALLIES * sizeof *own->few));
    if (!own)
        return false;
    if (sum->buckets) {
        *own = *sum->buckets;
        if (!oh_score_move(world, &world->messages, &own->score, own->score.capacity))
            return false;
    } else {
        oh_score_begin(&own->score, own->few);
        own->reach = own->folded = (oh_fixed_edit){0, 1};
    }
    own->shared = false;
    sum->buckets = own;
    return true;
}

static void operate(double *add, double *multiply, oh_term_kind operation, double value)
{
    if (operation == OH_TERM_ADD)
        *add += value;
    else
        *multiply *= value;
}

/* False, having done nothing, when memory ran out. Otherwise it copies the term's tally, if it had one, to *before. */
OH_INLINE bool add_term(oh_world *world, oh_hit_sum *sum, oh_tally term, oh_tally *before)
{
    if ((term.bucket || sum->buckets) && !own_buckets(world, sum))
        return false;
    oh_hit_buckets *buckets = sum->buckets;
    if (!term.bucket) {
        operate(&sum->add, &sum->multiply, term.operation, term.value);
        if (buckets)
            buckets->score.folded = 0;
        return true;
    }
    const oh_tally *tally = oh_score_add(world, &world->messages, &buckets->score, term.bucket, term.operation,
                                         term.value, term.winner, before);
    if (!tally)
        return false;
    double size = fabs(tally->value);
    double was = fabs(before->value);
    if (term.operation == OH_TERM_ADD)
        buckets->reach.add += size;
    else if (size > 1 && size > was)
        buckets->reach.multiply *= was > 1 ? size / was : size;
    return true;
}

void oh_hit_sum_add(oh_world *world, oh_hit_sum *sum, oh_term_kind operation, double value, const oh_bucket *bucket,
                    const void *member)
{
    add_term(world, sum, (oh_tally){bucket, member, value, operation}, &(oh_tally){0});
}

/* This takes no fold, which after most changes would have to start again from the first bucket. */
static bool is_surely_finite(const oh_hit_sum *sum, oh_fixed_edit reach, double factor)
{
    double terms = 1 + fabs(sum->start) + fabs(sum->add) + reach.add;
    return terms * (1 + fabs(sum->multiply)) * reach.multiply * (1 + factor) < 1e300;
}

static oh_fixed_edit reach_of(const oh_hit_sum *sum)
{
    return sum->buckets ? sum->buckets->reach : (oh_fixed_edit){0, 1};
}

bool oh_hit_sum_try(oh_world *world, oh_hit_sum *sum, oh_term_kind operation, double value, const oh_bucket *bucket,
                    double factor, double *refused)
{
    oh_fixed_edit plain = {sum->add, sum->multiply};
    oh_fixed_edit reach = reach_of(sum);
    oh_tally before = {0};
    if (!add_term(world, sum, (oh_tally){bucket, NULL, value, operation}, &before) ||
        is_surely_finite(sum, reach_of(sum), factor))
        return true;
    *refused = oh_hit_sum_result(sum) * factor;
    if (isfinite(*refused))
        return true;
    sum->add = plain.add;
    sum->multiply = plain.multiply;
    if (sum->buckets) {
        sum->buckets->reach = reach;
        sum->buckets->score.folded = 0;
        if (bucket)
            oh_score_take_back(&sum->buckets->score, &before);
    }
    return false;
}

oh_fixed_edit oh_hit_sum_fold(const oh_hit_sum *sum)
{
    oh_hit_buckets *buckets = sum->buckets;
    oh_fixed_edit edit = {sum->add, sum->multiply};
    if (!buckets)
        return edit;
    oh_score *score = &buckets->score;
    if (score->folded)
        edit = buckets->folded;
    for (uint32_t i = score->folded; i < score->count; i++)
        operate(&edit.add, &edit.multiply, score->tallies[i].operation, score->tallies[i].value);
    score->folded = score->count;
    return buckets->folded = edit;
}

double oh_hit_sum_result(const oh_hit_sum *sum)
{
    return oh_fixed_edit_apply(oh_hit_sum_fold(sum), sum->start);
}
