/* Instances that end with others, and hits that wait for their holder. */
#include "world/instances.h"

/* Past this depth the rest are put off until the stack has unwound. */
enum { DEEPEST_RELEASE = 32 };

static oh_instance_data *live(const oh_world *world, uint64_t id)
{
    oh_instance_data *instance = oh_instance_by_id(world, id);
    return instance && !oh_is_removed(instance) ? instance : NULL;
}

/* Only when they have doubled, which keeps a holder of many from pruning at every call. */
static void prune(oh_world *world, oh_rare *holding)
{
    if (holding->bonds.count < 2 * holding->bonds_kept + 2)
        return;
    OH_TREE_EACH(world, holding->bonds.tree, bond)
        if (!live(world, bond.key))
            oh_ids_remove(world, &holding->bonds, bond.key);
    holding->bonds_kept = holding->bonds.count;
}

void oh_bond_tie(oh_world *world, oh_instance_data *holder, oh_instance_data *held)
{
    oh_rare *holding = oh_rare_edit(world, holder);
    oh_rare *rare = oh_rare_edit(world, held);
    if (!holding || !rare)
        return;
    prune(world, holding);
    if (held != holder)
        rare->holders += oh_ids_add(world, &holding->bonds, held->id);
}

static void let_go(oh_world *world, oh_instance_data *held, oh_reason reason)
{
    if (held->def->kind == OH_KIND_PENDING) {
        oh_pending_release(world, held);
        return;
    }
    if (--oh_rare_edit(world, held)->holders)
        return;
    held->flags &= ~(uint32_t)OH_INSTANCE_AURA;
    if (!(held->flags & OH_INSTANCE_BOUND))
        return;
    if (world->bond_depth == DEEPEST_RELEASE) {
        (void)OH_WORLD_PUSH(world, world->unbinding, held);
        return;
    }
    world->bond_depth++;
    oh_instance_end(world, held, reason);
    while (world->bond_depth == 1 && world->unbinding.count)
        oh_instance_end(world, world->unbinding.items[--world->unbinding.count], reason);
    world->bond_depth--;
}

void oh_bond_untie(oh_world *world, oh_instance_data *holder, oh_instance_data *held)
{
    if (holder->rare && oh_ids_remove(world, &oh_rare_edit(world, holder)->bonds, held->id))
        let_go(world, held, OH_REASON_REMOVED);
}

void oh_bonds_release(oh_world *world, oh_instance_data *holder, oh_reason reason)
{
    if (!oh_rare_of(world, holder)->bonds.count)
        return;
    oh_ids *bonds = &oh_rare_edit(world, holder)->bonds;
    uint32_t count;
    const uint64_t *ids = oh_ids_copy(world, *bonds, &count);
    oh_ids_clear(world, bonds);
    for (uint32_t i = 0; i < count; i++) {
        oh_instance_data *held = live(world, ids[i]);
        if (held)
            let_go(world, held, reason == OH_REASON_RELOAD ? reason : OH_REASON_REMOVED);
    }
}

void oh_held_hits_finish(oh_world *world, oh_instance_data *holder, bool cancel)
{
    uint32_t count;
    const uint64_t *ids = oh_ids_copy(world, oh_rare_of(world, holder)->bonds, &count);
    for (uint32_t i = 0; i < count; i++) {
        oh_instance_data *held = live(world, ids[i]);
        if (!held || held->def->kind != OH_KIND_PENDING)
            continue;
        if (cancel)
            oh_pending_cancel(world, held);
        else
            oh_pending_release(world, held);
    }
}
