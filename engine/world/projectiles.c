/* A projectile's flight: one swept step for each instant of the world's fixed grid. */
#include "world/space.h"
#include "world/views.h"

/* Metres that it stops short of a barrier or wall, so that its blast starts on its own side. */
#define STAND_OFF 1e-4
/* The part of its speed into a surface that it keeps on the way out. */
#define SPRINGINESS 0.5

/* The flatter of the two arcs that reach the mark, or the farthest if none does. */
static oh_vec3 lobbed(oh_vec3 to_mark, double speed, double gravity, oh_vec3 straight)
{
    oh_vec3 flat = {to_mark.x, to_mark.y, 0};
    double across = oh_vec3_length(flat);
    if (across < OH_TOUCH || gravity <= 0)
        return straight;
    double square = speed * speed;
    double spare = square * square - gravity * (gravity * across * across + 2 * to_mark.z * square);
    flat.z = spare > 0 ? (square - sqrt(spare)) / gravity : across;
    return oh_vec3_direction(flat, straight);
}

bool oh_projectile_aim(oh_world *world, oh_draft *draft, const oh_spawn *spawn, oh_zone_part *flight)
{
    const oh_zone_def *def = &draft->instance.def->zone;
    oh_instance_data *instance = &draft->instance;
    double pierce;
    double bounces;
    if (!oh_evaluate_key(world, instance, def->speed, "speed", OH_RANGE_NOT_NEGATIVE, 0, &flight->speed) ||
        !oh_evaluate_key(world, instance, def->gravity, "gravity", OH_RANGE_FINITE, 0, &flight->gravity) ||
        !oh_evaluate_key(world, instance, def->pierce, "pierce", OH_RANGE_REACH, 0, &pierce) ||
        !oh_evaluate_key(world, instance, def->bounces, "bounces", OH_RANGE_REACH, 0, &bounces))
        return false;
    flight->speed = oh_min(flight->speed, OH_FARTHEST);
    flight->gravity = oh_clamp(flight->gravity, -OH_FARTHEST, OH_FARTHEST);
    flight->pierce = (uint32_t)oh_min(pierce, UINT32_MAX);
    flight->bounces = (uint32_t)oh_min(bounces, UINT32_MAX);
    flight->moved = oh_now(world);
    if (def->lob && spawn->toward)
        flight->facing = lobbed(oh_vec3_sub(*spawn->toward, spawn->at), flight->speed, flight->gravity, flight->facing);
    return true;
}

static void impact(oh_world *world, oh_instance_data *projectile, oh_unit_data *unit, const oh_symbol *part)
{
    oh_contact_raise(world, OH_ON_IMPACT, projectile, unit, oh_zone_of(world, projectile)->at, part, OH_MESSAGE_ALWAYS);
    oh_instance_end(world, projectile, OH_REASON_IMPACT);
}

/* Rules run in the middle of a step, and must find it there whether or not the index has been built yet. */
static void pause_at(oh_world *world, oh_instance_data *projectile, oh_vec3 point)
{
    oh_zone_of(world, projectile)->at = point;
    oh_zone_index(world, projectile);
    oh_barrier_changed(world, projectile);
}

void oh_projectile_touch(oh_world *world, oh_instance_data *projectile, oh_unit_data *unit, oh_vec3 point,
                         const oh_symbol *part)
{
    oh_zone_part *flight = oh_zone_of(world, projectile);
    if (!oh_is_on(projectile) || !oh_is_tangible(unit) || !oh_ids_add(world, &flight->touched, unit->id))
        return;
    bool last = flight->pierce == 0;
    if (last)
        pause_at(world, projectile, point);
    else
        flight->pierce -= flight->pierce != UINT32_MAX;
    oh_zone_enter(world, projectile, unit, point, part, last);
    if (last && !oh_is_removed(projectile))
        impact(world, projectile, unit, part);
}

static void touch_along(oh_world *world, oh_instance_data *projectile, oh_vec3 path)
{
    oh_zone_part *flight = oh_zone_of(world, projectile);
    const oh_unit_data *owner = oh_owner(world, projectile);
    oh_side side = projectile->def->zone.affects;
    oh_sphere mover = {flight->at, flight->radius};
    uint32_t count;
    const uint32_t *slots = oh_units_near(
        world, (oh_sphere){oh_vec3_step(flight->at, path, 0.5), oh_vec3_length(path) / 2 + flight->radius}, owner, side,
        &count);
    oh_member *contacts = count ? oh_take(world, &world->scratch, count * sizeof *contacts) : NULL;
    uint32_t found = 0;
    for (uint32_t i = 0; contacts && i < count; i++) {
        const oh_unit_data *unit = oh_unit_at(world, slots[i]);
        /* It starts inside its shooter, which is no hit. */
        bool leaving = unit == owner && oh_distance_to_unit(flight->at, unit) <= flight->radius + OH_TOUCH;
        found += !leaving && oh_is_on_side(owner, unit, side) && !oh_ids_have(world, flight->touched, unit->id) &&
                 oh_sweep_unit(mover, path, unit, &contacts[found]);
    }
    oh_members_sort(contacts, found);
    const oh_link *chain = world->chain;
    for (uint32_t i = 0; i < found && !oh_is_removed(projectile); i++) {
        oh_unit_data *unit = oh_unit_at(world, oh_id_slot(contacts[i].id));
        if (oh_is_sheltered(world, contacts[i].point, unit))
            continue;
        pause_at(world, projectile, contacts[i].point);
        oh_projectile_touch(world, projectile, unit, flight->at, oh_part_name(unit, contacts[i].part));
        oh_world_run(world);
        world->chain = chain;
        world->cause = -1;
    }
}

static void set_velocity(oh_zone_part *flight, oh_vec3 velocity)
{
    flight->speed = oh_min(oh_vec3_length(velocity), OH_FARTHEST);
    flight->facing = oh_vec3_direction(velocity, flight->facing);
}

static void meet(oh_world *world, oh_instance_data *projectile, const oh_obstacle *obstacle)
{
    oh_zone_part *flight = oh_zone_of(world, projectile);
    if (obstacle->normal.z == 1 && fabs(flight->at.z) < STAND_OFF && !world->space.trace)
        flight->at.z = 0;
    else
        flight->at = oh_vec3_bounded(oh_vec3_step(flight->at, obstacle->normal, STAND_OFF));
    if (flight->bounces) {
        flight->bounces -= flight->bounces != UINT32_MAX;
        oh_vec3 velocity = oh_vec3_scale(flight->facing, flight->speed);
        set_velocity(flight, oh_vec3_step(velocity, obstacle->normal,
                                          -(1 + SPRINGINESS) * oh_min(0, oh_vec3_dot(velocity, obstacle->normal))));
    } else if (projectile->def->zone.sticks) {
        flight->moved = OH_FOREVER;
    } else {
        impact(world, projectile, NULL, NULL);
    }
}

void oh_projectile_fly(oh_world *world, oh_instance_data *projectile)
{
    oh_zone_part *flight = oh_zone_of(world, projectile);
    if (flight->moved >= oh_now(world))
        return;
    double seconds = oh_seconds(oh_now(world) - flight->moved);
    flight->moved = oh_now(world);
    const oh_unit_data *target = projectile->def->zone.homing ? oh_unit_or_none(world, projectile->target) : NULL;
    /* Following one that hides would give it away. */
    if (target && oh_is_alive(target) && !oh_ids_have(world, flight->touched, target->id) &&
        oh_is_seen_by(world, target, oh_owner(world, projectile)))
        flight->facing = oh_vec3_direction(oh_vec3_sub(target->at, flight->at), flight->facing);
    oh_vec3 from = flight->at;
    oh_vec3 path = oh_vec3_scale(flight->facing, flight->speed * seconds);
    path.z -= flight->gravity * seconds * seconds / 2;
    oh_obstacle obstacle = {.fraction = 1};
    bool stopped = (path.z < 0 || !oh_space_is_open(world)) &&
                   oh_obstacle_on(world, from, path, OH_WALLS | OH_FLOOR | OH_BARRIERS, projectile, &obstacle);
    path = oh_vec3_scale(path, obstacle.fraction);
    if (!world->space.detects_contacts && oh_is_on(projectile))
        touch_along(world, projectile, path);
    if (oh_is_removed(projectile))
        return;
    flight->at = oh_vec3_bounded(oh_vec3_add(from, path));
    if (flight->gravity != 0)
        set_velocity(flight, oh_vec3_step(oh_vec3_scale(flight->facing, flight->speed), (oh_vec3){0, 0, -1},
                                          flight->gravity * seconds * obstacle.fraction));
    if (stopped)
        meet(world, projectile, &obstacle);
    if (!oh_is_removed(projectile))
        oh_zone_moved(world, projectile);
}
