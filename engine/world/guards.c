#include "world/guards.h"

#include "world/trees.h"

static uint64_t key_of(oh_guard guard, uint32_t tag)
{
    return (uint64_t)tag << 1 | guard;
}

static void count(oh_world *world, oh_unit_data *unit, oh_guard guard, const oh_id_list *tags, bool on)
{
    for (uint32_t i = 0; tags && i < tags->count; i++) {
        uint64_t key = key_of(guard, tags->ids[i]);
        oh_tree_item *guards = oh_tree_find(world, unit->guards, key);
        if (!guards && on)
            oh_tree_put(world, &unit->guards, (oh_tree_item){key, .bits = 1}, OH_FOLD_NONE);
        else if (on)
            guards->bits++;
        else if (guards && !--guards->bits)
            oh_tree_remove(world, &unit->guards, key, OH_FOLD_NONE);
    }
}

void oh_guards_switch(oh_world *world, oh_unit_data *unit, const oh_def *def, bool on)
{
    count(world, unit, OH_GUARD_BLOCKS, def->blocks, on);
    count(world, unit, OH_GUARD_IMMUNE_TO, def->immune_to, on);
}

bool oh_guards_stop(const oh_world *world, const oh_unit_data *unit, oh_guard guard, const oh_id_list *tags)
{
    for (uint32_t i = 0; tags && i < tags->count; i++)
        for (uint32_t tag = tags->ids[i]; tag != OH_NONE; tag = world->rules->tags[tag].parent)
            if (oh_tree_find(world, unit->guards, key_of(guard, tag)))
                return true;
    return false;
}
