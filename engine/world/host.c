#include "world/host.h"

oh_unit_data *oh_unit_numbered(const oh_world *world, uint64_t serial)
{
    for (uint32_t slot = 1; serial && slot < world->state.units.used; slot++)
        if (oh_id_serial(oh_unit_at(world, slot)->id) == serial)
            return oh_unit_at(world, slot);
    return NULL;
}

static bool is_named(const oh_world *world, const oh_def *def, const void *name)
{
    (void)world;
    return strcmp(def->name, name) == 0;
}

oh_instance_data *oh_instance_ranked(oh_world *world, const oh_unit_data *owner, const char *name, uint64_t rank)
{
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    oh_walk walk = owner ? oh_walk_where(world, owner, is_named, name) : (oh_walk){0};
    oh_instance_data *instance = rank < walk.count ? oh_instance_of(world, walk.ids[rank]) : NULL;
    oh_arena_rewind(&world->scratch, mark);
    return instance && instance->def->kind < OH_KIND_COUNT ? instance : NULL;
}

uint32_t oh_instance_rank(const oh_world *world, const oh_instance_data *instance)
{
    uint32_t rank = 0;
    const oh_unit_data *owner = oh_owner(world, instance);
    for (uint32_t i = 0; i < owner->holdings.count; i++) {
        const oh_instance_data *oldest = oh_held_at(world, owner, i);
        oh_tree crowd = oh_crowd_of(world, owner, oldest->def);
        if (oldest->id < instance->id && is_named(world, oldest->def, instance->def->name))
            rank += crowd ? oh_tree_rank(world, crowd, instance->id) : 1;
    }
    return rank;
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
