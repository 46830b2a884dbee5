#include "rules/ladders.h"

#include <stdlib.h>

/* Without `list` it only counts. */
static uint32_t list_overrides(const oh_rules *rules, oh_modifier **list)
{
    uint32_t count = 0;
    for (const oh_def *def = rules->defs; def < rules->defs + rules->def_count; def++) {
        for (uint32_t i = 0; i < def->modifier_count; i++) {
            if (def->modifiers[i].operation != OH_TERM_OVERRIDE || def->modifiers[i].bucket)
                continue;
            if (list)
                list[count] = &def->modifiers[i];
            count++;
        }
    }
    return count;
}

static int by_priority(const void *left, const void *right)
{
    const oh_modifier *a = *(const oh_modifier *const *)left;
    const oh_modifier *b = *(const oh_modifier *const *)right;
    if (a->attribute != b->attribute)
        return a->attribute < b->attribute ? -1 : 1;
    if (a->priority != b->priority)
        return a->priority < b->priority ? -1 : 1;
    if (a->def != b->def)
        return a->def < b->def ? -1 : 1;
    return (a > b) - (a < b);
}

bool oh_rules_find_ladders(oh_rules *rules, oh_arena *scratch)
{
    uint32_t count = list_overrides(rules, NULL);
    oh_modifier **all = OH_ARENA_NEW(scratch, oh_modifier *, count);
    const oh_modifier **ladders = OH_ARENA_NEW(scratch, const oh_modifier *, count);
    if (!all || !ladders)
        return false;
    list_overrides(rules, all);
    qsort(all, count, sizeof(oh_modifier *), by_priority);
    for (uint32_t i = 0, rung = 0, ladder = 0; i < count; i++) {
        oh_modifier *modifier = all[i];
        bool level = i && all[i - 1]->attribute == modifier->attribute && all[i - 1]->priority == modifier->priority;
        rung += !level;
        /* Nothing but their order tells one instance's equals apart, so each takes the next ladder. */
        ladder = level && all[i - 1]->def == modifier->def ? ladder + 1 : 0;
        if (!ladders[ladder] || ladders[ladder]->attribute != modifier->attribute)
            ladders[ladder] = modifier;
        modifier->ladder = ladders[ladder];
        modifier->rung = rung;
    }
    return true;
}
