#include "world/host.h"

enum { NAMESAKES = 2 };

/* A kind of unit, whose instance is the unit's body, can share its name with another definition. */
static void find_oldest(const oh_world *world, const oh_unit_data *owner, const char *name,
                        const oh_instance_data *oldest[NAMESAKES])
{
    const oh_symbol *symbol = owner ? oh_rules_symbol(world->rules, name) : NULL;
    oldest[0] = symbol && symbol->definition ? oh_instance_first(world, owner, symbol->definition) : NULL;
    oldest[1] = symbol && symbol->unit ? oh_instance_first(world, owner, symbol->unit) : NULL;
}

static uint32_t count_older(const oh_world *world, const oh_instance_data *const oldest[NAMESAKES], uint64_t id)
{
    uint32_t count = 0;
    for (int i = 0; i < NAMESAKES; i++) {
        if (!oldest[i] || oldest[i]->id >= id)
            continue;
        oh_tree crowd = oh_crowd_of(world, oh_owner(world, oldest[i]), oldest[i]->def);
        count += crowd ? oh_tree_rank(world, crowd, id) : 1;
    }
    return count;
}

/* It bisects the ids between the oldest and the newest. */
oh_instance_data *oh_instance_ranked(const oh_world *world, const oh_unit_data *owner, const char *name, uint64_t rank)
{
    const oh_instance_data *oldest[NAMESAKES];
    find_oldest(world, owner, name, oldest);
    uint64_t low = UINT64_MAX;
    uint64_t high = 0;
    for (int i = 0; i < NAMESAKES; i++) {
        if (!oldest[i])
            continue;
        oh_tree crowd = oh_crowd_of(world, owner, oldest[i]->def);
        uint64_t newest = crowd ? oh_tree_last(world, crowd)->key : oldest[i]->id;
        low = oldest[i]->id < low ? oldest[i]->id : low;
        high = newest > high ? newest : high;
    }
    if (!high || count_older(world, oldest, high) < rank)
        return NULL;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (count_older(world, oldest, middle + 1) > rank)
            high = middle;
        else
            low = middle + 1;
    }
    return oh_instance_of(world, low);
}

uint32_t oh_instance_rank(const oh_world *world, const oh_instance_data *instance)
{
    const oh_instance_data *oldest[NAMESAKES];
    find_oldest(world, oh_owner(world, instance), instance->def->name, oldest);
    return count_older(world, oldest, instance->id);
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
