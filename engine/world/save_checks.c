/* A save may come from anywhere. Reading checks each value alone; this checks what the world assumes of them together.
 * What edited rules could also bring about is no damage, and is for rebuild.c to mend. */
#include "world/saves.h"
#include "world/space.h"

bool oh_is_direction(oh_vec3 vector)
{
    return fabs(oh_vec3_dot(vector, vector) - 1) < 1e-6;
}

/* It moves at each step of the grid, or rests. */
static bool moved_lately(const oh_world *world, oh_time moved)
{
    return moved == OH_FOREVER || (moved <= oh_now(world) && oh_next_motion_step(moved) >= oh_now(world));
}

static bool all_exist(const oh_world *world, oh_ids units)
{
    OH_TREE_EACH(world, units.tree, unit)
        if (!oh_exists(oh_unit_at(world, oh_id_slot(unit.key))))
            return false;
    return true;
}

static bool zone_is_sound(const oh_world *world, const oh_instance_data *zone)
{
    const oh_zone_part *part = oh_zone_of(world, zone);
    return oh_vec3_in_bounds((oh_vec3){part->radius, part->speed, part->gravity}) && oh_is_direction(part->facing) &&
           (zone->def->kind == OH_KIND_PROJECTILE ? moved_lately(world, part->moved) : part->moved == OH_FOREVER) &&
           all_exist(world, part->inside) && all_exist(world, part->touched);
}

static bool motion_is_sound(const oh_world *world, const oh_instance_data *motion)
{
    const oh_motion_part *part = OH_PART(world, motion, oh_motion_part);
    bool push_is_sound = part->push_start <= part->moved && part->push_start < part->push_end &&
                         part->push_end >= oh_now(world) && part->push_end != OH_FOREVER &&
                         part->push_height <= OH_FARTHEST;
    return (oh_is_direction(part->walk) || oh_vec3_equal(part->walk, (oh_vec3){0})) &&
           moved_lately(world, part->moved) && (!part->push_end || push_is_sound) && motion->expires == OH_FOREVER;
}

static bool flags_are_sound(const oh_instance_data *instance)
{
    uint32_t kind = instance->def->kind;
    uint32_t flags = instance->flags;
    if (kind >= OH_KIND_COUNT)
        return !(flags & ~(uint32_t)(OH_INSTANCE_BOUND | OH_INSTANCE_EXPIRES_AT_ONCE)) &&
               (kind == OH_KIND_PENDING || !(flags & OH_INSTANCE_BOUND));
    bool ability = kind == OH_KIND_ABILITY;
    bool on = !(flags & (OH_INSTANCE_DISABLED | OH_INSTANCE_INHIBITED)) && ability == oh_is_casting(instance);
    return on == oh_is_on(instance) && (ability || !(flags & (OH_INSTANCE_CASTING | OH_INSTANCE_HELD))) &&
           (kind == OH_KIND_EFFECT || !(flags & OH_INSTANCE_AURA)) &&
           (!(flags & OH_INSTANCE_BOUND) || (!ability && kind != OH_KIND_ITEM)) &&
           (flags & OH_INSTANCE_HAS_PERIOD || !(flags & OH_INSTANCE_TICKING) || ability);
}

static bool rare_is_sound(const oh_world *world, const oh_instance_data *instance)
{
    const oh_rare *rare = oh_rare_of(world, instance);
    OH_TREE_EACH(world, rare->bonds.tree, bond) {
        const oh_instance_data *held = oh_instance_by_id(world, bond.key);
        uint32_t kind = held ? held->def->kind : OH_KIND_EFFECT;
        if (held == instance || kind == OH_KIND_ITEM || kind == OH_KIND_ABILITY || kind > OH_KIND_PENDING)
            return false;
    }
    return rare->lent <= instance->stacks && rare->applied <= world->state.is.instance_serial &&
           (!rare->deadlines ||
            (instance->def->kind == OH_KIND_EFFECT && oh_deadline_after(world, rare, -1).time == instance->expires));
}

static bool instance_is_sound(const oh_world *world, const oh_instance_data *instance)
{
    const oh_def *def = instance->def;
    bool stays = def->kind == OH_KIND_ABILITY || def->kind == OH_KIND_ITEM;
    bool single = stays || def->kind == OH_KIND_MOTION;
    return instance->stacks && instance->began <= oh_now(world) && flags_are_sound(instance) &&
           (stays ? instance->expires == OH_FOREVER : instance->expires >= oh_now(world)) &&
           (!single || oh_instance_first(world, oh_owner(world, instance), def) == instance) &&
           rare_is_sound(world, instance) && (!oh_def_is_placed(def) || zone_is_sound(world, instance)) &&
           (def->kind != OH_KIND_MOTION || motion_is_sound(world, instance));
}

static bool teams_are_sound(const oh_world *world)
{
    oh_vec teams = world->state.is.teams;
    for (uint32_t i = 0; i < teams.count; i++) {
        oh_type type = OH_VEC_ITEMS(world, teams, oh_cell)[i].type;
        if (type != OH_TYPE_TEXT && type != OH_TYPE_NUMBER)
            return false;
    }
    return true;
}

/* A radix sort, in a sixth of qsort()'s time. Returns the one of the two arrays that holds the result. */
static uint64_t *sort_by_bytes(uint64_t *numbers, uint64_t *spare, uint32_t count, uint64_t greatest)
{
    for (int shift = 0; greatest; greatest >>= 8, shift += 8) {
        uint32_t starts[UINT8_MAX + 2] = {0};
        for (uint32_t i = 0; i < count; i++)
            starts[(numbers[i] >> shift & UINT8_MAX) + 1]++;
        for (int digit = 0; digit < UINT8_MAX; digit++)
            starts[digit + 1] += starts[digit];
        for (uint32_t i = 0; i < count; i++)
            spare[starts[numbers[i] >> shift & UINT8_MAX]++] = numbers[i];
        uint64_t *sorted = spare;
        spare = numbers;
        numbers = sorted;
    }
    return numbers;
}

/* Timers and listeners are ordered by age, so no two instances may be of one age. */
static bool serials_are_distinct(oh_loading *loading)
{
    oh_world *world = loading->codec.world;
    uint64_t *serials = oh_take(world, &loading->arena, 2 * sizeof *serials * world->state.is.instance_count);
    uint32_t count = 0;
    for (const oh_saved *saved = loading->first; serials && saved; saved = saved->next)
        if (saved->instance)
            serials[count++] = oh_id_serial(saved->instance->id);
    serials = count ? sort_by_bytes(serials, serials + count, count, world->state.is.instance_serial) : NULL;
    for (uint32_t i = 1; i < count; i++)
        if (serials[i - 1] == serials[i])
            return false;
    return true;
}

bool oh_saved_state_is_sound(oh_loading *loading)
{
    const oh_world *world = loading->codec.world;
    oh_reason outcome = world->state.is.outcome;
    for (const oh_saved *saved = loading->first; saved; saved = saved->next)
        if (saved->instance ? !instance_is_sound(world, saved->instance) : !oh_is_direction(saved->unit->facing))
            return false;
    return (!outcome || outcome == OH_REASON_WON || outcome == OH_REASON_LOST) && teams_are_sound(world) &&
           serials_are_distinct(loading);
}
