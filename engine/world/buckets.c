#include "world/buckets.h"

#include "core/hash.h"

/* Nothing goes through the chains in order, so addresses cannot reach a result. */
static uint32_t *chain_of(const oh_score *score, const oh_bucket *bucket, oh_term_kind operation)
{
    return &score->chains[(oh_hash_mix((uintptr_t)bucket, operation) >> 32) * score->capacity >> 32];
}

static void chain(oh_score *score, uint32_t index)
{
    oh_tally *tally = &score->tallies[index];
    uint32_t *latest = chain_of(score, tally->bucket, tally->operation);
    tally->earlier = *latest;
    *latest = index + 1;
}

bool oh_score_move(oh_world *world, oh_arena *arena, oh_score *score, uint32_t count)
{
    uint32_t capacity = count > OH_FEW_TALLIES ? count : OH_FEW_TALLIES;
    size_t chains_size = capacity > OH_FEW_TALLIES ? capacity * sizeof *score->chains : 0;
    oh_tally *tallies = oh_take(world, arena, capacity * sizeof *tallies + chains_size);
    if (!tallies)
        return false;
    if (score->count)
        memcpy(tallies, score->tallies, score->count * sizeof *tallies);
    score->tallies = tallies;
    score->capacity = capacity;
    score->chains = chains_size ? memset(tallies + capacity, 0, chains_size) : NULL;
    for (uint32_t i = 0; chains_size && i < score->count; i++)
        chain(score, i);
    return true;
}

OH_INLINE oh_tally *find(const oh_score *score, const oh_bucket *bucket, oh_term_kind operation)
{
    for (uint32_t next = score->chains ? *chain_of(score, bucket, operation) : score->count; next;) {
        oh_tally *tally = &score->tallies[next - 1];
        if (tally->bucket == bucket && tally->operation == operation)
            return tally;
        next = tally->earlier;
    }
    return NULL;
}

const oh_tally *oh_score_add(oh_world *world, oh_arena *arena, oh_score *score, const oh_bucket *bucket,
                             oh_term_kind operation, double value, const void *member, oh_tally *before)
{
    oh_tally *tally = find(score, bucket, operation);
    if (!tally) {
        if (score->count == score->capacity && !oh_score_move(world, arena, score, 2 * score->count))
            return NULL;
        /* Without a table they are all one chain. */
        score->tallies[score->count] = (oh_tally){bucket, member, value, operation, score->count};
        if (score->chains)
            chain(score, score->count);
        return &score->tallies[score->count++];
    }
    if (before)
        *before = *tally;
    if (bucket->keep == OH_KEEP_SUM) {
        tally->value += operation == OH_TERM_MULTIPLY ? value - 1 : value;
    } else if (bucket->keep == OH_KEEP_HIGHEST ? value > tally->value : value < tally->value) {
        tally->value = value;
        tally->winner = member;
    } else {
        return tally;
    }
    if (tally < score->tallies + score->folded)
        score->folded = 0;
    return tally;
}

void oh_score_take_back(oh_score *score, const oh_tally *before)
{
    score->folded = 0;
    if (before->bucket) {
        *find(score, before->bucket, before->operation) = *before;
        return;
    }
    const oh_tally *last = &score->tallies[--score->count];
    if (score->chains)
        *chain_of(score, last->bucket, last->operation) = last->earlier;
}

oh_term_state oh_score_state(const oh_score *score, const oh_bucket *bucket, oh_term_kind operation, const void *member)
{
    if (!bucket)
        return OH_TERM_COUNTED;
    if (bucket->keep == OH_KEEP_SUM)
        return operation == OH_TERM_MULTIPLY ? OH_TERM_SUMMED : OH_TERM_COUNTED;
    const oh_tally *tally = score ? find(score, bucket, operation) : NULL;
    return tally && tally->winner == member ? OH_TERM_COUNTED : OH_TERM_LOST;
}
