/* Brings the abilities that a unit was saved with in line with the rules. A save may hold any number of bindings, so
 * nothing here walks them all for each. */
#include "world/saves.h"

#include <stdlib.h>

static int by_holder(const void *left, const void *right)
{
    uint64_t a = ((const oh_binding *)left)->holder;
    uint64_t b = ((const oh_binding *)right)->holder;
    return (a > b) - (a < b);
}

oh_bindings oh_bindings_sort(oh_loading *loading, const oh_unit_data *unit)
{
    oh_bindings all = oh_bindings_copy(loading->codec.world, unit, (oh_binding_search){0}, &loading->arena);
    if (all.count)
        qsort(all.items, all.count, sizeof *all.items, by_holder);
    return all;
}

/* With no slot given: in any slot. */
static bool was_bound(const oh_world *world, const oh_bindings *held, uint64_t holder, const oh_def *ability,
                      const oh_binding_def *exactly)
{
    uint32_t low = 0;
    for (uint32_t high = held->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (held->items[middle].holder < holder)
            low = middle + 1;
        else
            high = middle;
    }
    for (uint32_t i = low; i < held->count && held->items[i].holder == holder; i++)
        if (oh_instance_at(world, held->items[i].ability)->def == ability &&
            (!exactly || held->items[i].slot == exactly->slot))
            return true;
    return false;
}

static bool was_innate(const oh_saved *saved, const oh_def *ability)
{
    for (uint32_t i = 0; i < saved->ability_count; i++)
        if (saved->abilities[i] == ability)
            return true;
    return false;
}

void oh_bindings_add_new(oh_world *world, const oh_saved *saved, const oh_bindings *held)
{
    /* What a limit kept it from lending stays so, as it would have without the load. */
    if (saved->instance && !saved->changed)
        return;
    const oh_def *def = saved->instance ? saved->instance->def : saved->unit->kind;
    uint64_t holder = saved->instance ? saved->instance->id : OH_GRANTED_BY_KIND;
    for (uint32_t i = 0; i < def->ability_count; i++) {
        const oh_binding_def *wanted = &def->abilities[i];
        /* One of its kind's own that was revoked stays revoked. */
        bool revoked = was_innate(saved, wanted->ability) && !was_bound(world, held, holder, wanted->ability, NULL);
        if (!revoked && !was_bound(world, held, holder, wanted->ability, wanted) &&
            !oh_ability_grant(world, saved->unit, *wanted, holder))
            oh_log_fault(world, def, "abilities", def->place);
    }
}

static bool is_old(const oh_world *world, const oh_binding *binding, const void *kind)
{
    const oh_instance_data *ability = oh_instance_at(world, binding->ability);
    const oh_instance_data *holder = oh_instance_by_id(world, binding->holder);
    const oh_def *def = holder && oh_is_on(holder) && holder->owner == ability->owner ? holder->def : NULL;
    if (binding->holder == OH_GRANTED_BY_KIND)
        def = kind;
    for (uint32_t i = 0; def && i < def->ability_count; i++)
        if (def->abilities[i].ability == ability->def && def->abilities[i].slot == binding->slot)
            return false;
    return binding->holder != OH_GRANTED_DIRECTLY;
}

void oh_bindings_drop_old(oh_world *world, oh_unit_data *unit)
{
    oh_bindings_drop(world, unit, (oh_binding_search){0}, is_old, unit->kind);
}
