#include "world/buckets.h"

void oh_tally_add(oh_world *world, oh_arena *arena, oh_tally **tallies, const oh_bucket *bucket, oh_term_kind operation,
                  double value, const void *member)
{
    while (*tallies && ((*tallies)->bucket != bucket || (*tallies)->operation != operation))
        tallies = &(*tallies)->next;
    oh_tally *tally = *tallies;
    if (!tally) {
        *tallies = oh_take(world, arena, sizeof *tally);
        if (*tallies)
            **tallies = (oh_tally){.bucket = bucket, .operation = operation, .value = value, .winner = member};
    } else if (bucket->keep == OH_KEEP_SUM) {
        tally->value += operation == OH_TERM_MULTIPLY ? value - 1 : value;
    } else if (bucket->keep == OH_KEEP_HIGHEST ? value > tally->value : value < tally->value) {
        tally->value = value;
        tally->winner = member;
    }
}

oh_term_state oh_tally_state(const oh_tally *tallies, const oh_bucket *bucket, oh_term_kind operation,
                             const void *member)
{
    if (!bucket)
        return OH_TERM_COUNTED;
    if (bucket->keep == OH_KEEP_SUM)
        return operation == OH_TERM_MULTIPLY ? OH_TERM_SUMMED : OH_TERM_COUNTED;
    for (; tallies; tallies = tallies->next)
        if (tallies->winner == member)
            return OH_TERM_COUNTED;
    return OH_TERM_LOST;
}

oh_tally *oh_tallies_copy(oh_world *world, oh_arena *arena, const oh_tally *tallies)
{
    oh_tally *first = NULL;
    for (oh_tally **end = &first; tallies; tallies = tallies->next, end = &(*end)->next) {
        *end = oh_duplicate(world, arena, tallies, sizeof *tallies);
        if (!*end)
            break;
        (*end)->next = NULL;
    }
    return first;
}
