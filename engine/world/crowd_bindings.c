/* Abilities that a crowd lends. Only the newest binding of each can count, so the unit lists that one alone, and a tree
 * keeps the ranks of them all. */
#include "world/abilities.h"

#include <stdlib.h>

static const oh_binding_def *line_of(const oh_world *world, const oh_def *holder, const oh_binding *binding)
{
    const oh_def *ability = oh_instance_at(world, binding->ability)->def;
    for (uint32_t i = 0; i < holder->ability_count; i++)
        if (holder->abilities[i].ability == ability && holder->abilities[i].slot == binding->slot)
            return &holder->abilities[i];
    return NULL;
}

/* What its crowd is kept under. NULL if it has none, or is from a save and the rules no longer lend it. */
static const oh_binding_def *subject_of(const oh_world *world, const oh_binding *binding)
{
    const oh_instance_data *holder = oh_id_serial(binding->holder) ? oh_instance_by_id(world, binding->holder) : NULL;
    bool lends = holder && holder->def->traits & OH_TRAIT_CROWDS && oh_is_on(holder) &&
                 holder->owner == oh_instance_at(world, binding->ability)->owner;
    return lends ? line_of(world, holder->def, binding) : NULL;
}

void oh_bindings_fold(oh_world *world, oh_unit_data *unit)
{
    oh_binding *bindings = oh_vec_items(world, unit->bindings);
    for (const oh_binding *binding = bindings; binding < bindings + unit->bindings.count; binding++) {
        const oh_binding_def *subject = subject_of(world, binding);
        if (subject)
            oh_crowd_put(world, unit, subject, (oh_tree_item){binding->holder, .number = binding->rank},
                         OH_FOLD_HIGHEST);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < unit->bindings.count; i++) {
        oh_tree crowd = oh_crowd_of(world, unit, subject_of(world, &bindings[i]));
        if (!crowd || oh_tree_top(world, crowd)->number == bindings[i].rank)
            bindings[kept++] = bindings[i];
    }
    unit->bindings.count = kept;
}

static oh_binding member_like(oh_binding binding, oh_tree_item member)
{
    binding.holder = member.key;
    binding.rank = (uint32_t)member.number;
    return binding;
}

void oh_bindings_hand_on(oh_world *world, oh_unit_data *unit, const oh_instance_data *holder)
{
    const oh_def *def = holder->def;
    for (uint32_t i = 0; i < def->ability_count; i++)
        oh_crowd_remove(world, unit, &def->abilities[i], holder->id, OH_FOLD_HIGHEST);
    oh_binding *bindings = oh_vec_items(world, unit->bindings);
    for (uint32_t i = 0; i < unit->bindings.count; i++) {
        oh_tree others =
            bindings[i].holder == holder->id ? oh_crowd_of(world, unit, line_of(world, def, &bindings[i])) : 0;
        if (!others)
            continue;
        oh_binding heir = member_like(bindings[i], *oh_tree_leader(world, others, OH_FOLD_HIGHEST));
        uint32_t place = i;
        for (; place && bindings[place - 1].rank > heir.rank; place--)
            bindings[place] = bindings[place - 1];
        bindings[place] = heir;
    }
}

static int by_rank(const void *left, const void *right)
{
    uint32_t a = ((const oh_binding *)left)->rank;
    uint32_t b = ((const oh_binding *)right)->rank;
    return (a > b) - (a < b);
}

oh_binding *oh_bindings_unfold(oh_world *world, const oh_unit_data *unit, oh_arena *arena, uint32_t *count)
{
    const oh_binding *first = oh_vec_items(world, unit->bindings);
    const oh_binding *end = first + unit->bindings.count;
    size_t room = unit->bindings.count;
    for (const oh_binding *binding = first; unit->crowds && binding < end; binding++)
        room += oh_tree_keys(world, oh_crowd_of(world, unit, subject_of(world, binding)), NULL);
    oh_binding *all = room ? oh_take(world, arena, room * sizeof *all) : NULL;
    *count = 0;
    for (const oh_binding *binding = first; all && binding < end; binding++) {
        oh_tree crowd = unit->crowds ? oh_crowd_of(world, unit, subject_of(world, binding)) : 0;
        if (!crowd)
            all[(*count)++] = *binding;
        OH_TREE_EACH(world, crowd, member)
            all[(*count)++] = member_like(*binding, member);
    }
    if (all && *count > unit->bindings.count)
        qsort(all, *count, sizeof *all, by_rank);
    return all;
}
