#include "world/host.h"

oh_unit_data *oh_unit_numbered(const oh_world *world, uint64_t serial)
{
    for (uint32_t slot = 1; serial && slot < world->state.units.used; slot++)
        if (oh_id_serial(oh_unit_at(world, slot)->id) == serial)
            return oh_unit_at(world, slot);
    return NULL;
}

static uint32_t count_older(const oh_world *world, const oh_unit_data *owner, const char *name, uint64_t id)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < owner->holdings.count; i++) {
        const oh_instance_data *oldest = oh_held_at(world, owner, i);
        if (oldest->id >= id || strcmp(oldest->def->name, name) != 0)
            continue;
        oh_tree crowd = oh_crowd_of(world, owner, oldest->def);
        count += crowd ? oh_tree_rank(world, crowd, id) : 1;
    }
    return count;
}

/* Several definitions can share a name, so it bisects the ids between their oldest and their newest. */
oh_instance_data *oh_instance_ranked(oh_world *world, const oh_unit_data *owner, const char *name, uint64_t rank)
{
    uint64_t low = UINT64_MAX;
    uint64_t high = 0;
    for (uint32_t i = 0; owner && i < owner->holdings.count; i++) {
        const oh_instance_data *oldest = oh_held_at(world, owner, i);
        if (strcmp(oldest->def->name, name) != 0)
            continue;
        oh_tree crowd = oh_crowd_of(world, owner, oldest->def);
        uint64_t newest = crowd ? oh_tree_last(world, crowd)->key : oldest->id;
        low = oldest->id < low ? oldest->id : low;
        high = newest > high ? newest : high;
    }
    if (!high || count_older(world, owner, name, high) < rank)
        return NULL;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (count_older(world, owner, name, middle + 1) > rank)
            high = middle;
        else
            low = middle + 1;
    }
    oh_instance_data *instance = oh_instance_of(world, low);
    return instance && instance->def->kind < OH_KIND_COUNT ? instance : NULL;
}

uint32_t oh_instance_rank(const oh_world *world, const oh_instance_data *instance)
{
    return count_older(world, oh_owner(world, instance), instance->def->name, instance->id);
}

void oh_unit_take_control(oh_world *world, oh_unit_data *unit, bool controlled)
{
    unit->flags = (unit->flags & ~(uint32_t)OH_UNIT_CONTROLLED) | (controlled ? OH_UNIT_CONTROLLED : 0);
    if (controlled)
        oh_motion_approach(world, unit, NULL, 0);
}

void oh_unit_set_place(oh_world *world, oh_unit_data *unit, const oh_vec3 *at, const oh_vec3 *facing)
{
    if (facing)
        oh_unit_turn(world, unit, *facing);
    if (at)
        oh_unit_put(world, unit, *at);
}

void oh_projectile_reported(oh_world *world, oh_instance_data *projectile, oh_unit_data *unit, oh_vec3 point,
                            const oh_symbol *part)
{
    if (oh_is_on_side(oh_owner(world, projectile), unit, projectile->def->zone.affects))
        oh_projectile_touch(world, projectile, unit, point, part);
}
