/* Positions, selections, zones, projectiles, strikes and movement. */
#ifndef OH_WORLD_SPACE_H
#define OH_WORLD_SPACE_H

#include "world/formulas.h"

/* Things move on this grid of instants, whatever the host's step. */
#define OH_MOTION_STEP (OH_SECOND / 60)
/* Metres by which a touch may fall short, so that a ray or a missile meets a unit that has no radius. */
#define OH_TOUCH 1e-6

OH_INLINE oh_time oh_next_motion_step(oh_time after)
{
    return after == OH_FOREVER ? OH_FOREVER : (after / OH_MOTION_STEP + 1) * OH_MOTION_STEP;
}

OH_INLINE oh_zone_part *oh_zone_of(const oh_world *world, const oh_instance_data *instance)
{
    return OH_PART(world, instance, oh_zone_part);
}

OH_INLINE double oh_distance_to_unit(oh_vec3 from, const oh_unit_data *unit)
{
    double distance = oh_vec3_distance(from, unit->at) - unit->kind->unit.radius;
    return distance > 0 ? distance : 0;
}

/* places.c */
/* The point that a cast or a draft was given, or NULL. */
const oh_vec3 *oh_cast_point(const oh_world *world, const oh_instance_data *cast);
oh_vec3 oh_instance_place(const oh_world *world, const oh_instance_data *instance);

OH_INLINE oh_vec3 oh_place_at(const oh_world *world, oh_value place)
{
    if (place.type == OH_TYPE_INSTANCE)
        return oh_instance_place(world, place.instance);
    return place.type == OH_TYPE_UNIT ? place.unit->at : *place.point;
}

OH_INLINE double oh_distance_between(const oh_world *world, oh_value from, oh_value to)
{
    oh_vec3 start = oh_place_at(world, from);
    return to.type == OH_TYPE_UNIT ? oh_distance_to_unit(start, to.unit)
                                   : oh_vec3_distance(start, oh_place_at(world, to));
}

/* NULL for a bare position. */
const oh_vec3 *oh_place_facing(const oh_world *world, oh_value place);
void oh_unit_put(oh_world *world, oh_unit_data *unit, oh_vec3 at);
void oh_unit_turn(oh_world *world, oh_unit_data *unit, oh_vec3 direction);
/* After it spawned, moved, died, revived or despawned. `from` is where it was. */
void oh_space_update(oh_world *world, oh_unit_data *unit, oh_vec3 from);
/* The slots of the living units that may reach a sphere, in no order. Valid until the next search. */
const uint32_t *oh_units_near(oh_world *world, oh_sphere sphere, const oh_unit_data *asker, oh_side side,
                              uint32_t *count);
/* Whether a search this wide costs as much as a search of everything. */
bool oh_search_is_exhaustive(oh_world *world, double radius);
/* Zones, resting projectiles and barriers that may reach a sphere, oldest first, in the scratch arena. */
uint64_t *oh_zones_near(oh_world *world, oh_sphere sphere, uint32_t *count);
void oh_zone_index(oh_world *world, const oh_instance_data *zone);

OH_INLINE bool oh_is_on_side(const oh_unit_data *asker, const oh_unit_data *unit, oh_side side)
{
    return side == OH_SIDE_ALL || oh_are_allies(asker, unit) == (side == OH_SIDE_ALLIES);
}

/* obstacles.c */
typedef struct oh_obstacle {
    double fraction; /* Of the path. */
    oh_vec3 normal;
} oh_obstacle;

enum { OH_WALLS = 1, OH_FLOOR = 2, OH_BARRIERS = 4 };

/* The first thing of these sorts on a path. `self` is a zone that does not stop itself, or NULL. */
bool oh_obstacle_on(oh_world *world, oh_vec3 from, oh_vec3 path, uint32_t sorts, const oh_instance_data *self,
                    oh_obstacle *obstacle);

/* Whether nothing but the floor can be in the way. */
OH_INLINE bool oh_space_is_open(const oh_world *world)
{
    return !world->state.is.barrier_count && !world->space.trace;
}

OH_INLINE bool oh_is_sheltered(oh_world *world, oh_vec3 from, const oh_unit_data *unit)
{
    oh_obstacle obstacle;
    return !oh_space_is_open(world) &&
           oh_obstacle_on(world, from, oh_vec3_sub(unit->at, from), OH_WALLS | OH_BARRIERS, NULL, &obstacle);
}

bool oh_ground_under(oh_world *world, oh_vec3 at, oh_surface *ground);
bool oh_has_room(oh_world *world, oh_vec3 at, double radius, double height);
/* Whether a sphere that moves along a path touches the unit. It fills in how far along, where and on which part. */
bool oh_sweep_unit(oh_sphere mover, oh_vec3 path, const oh_unit_data *unit, oh_member *contact);
const oh_symbol *oh_part_name(const oh_unit_data *unit, uint32_t part);

/* selections.c */
typedef struct oh_selection {
    oh_unit_data *asker;
    oh_side side;
    oh_vec3 centre, direction;
    double within, cone, ray, width; /* A ray below 0: none. */
    double likely;                   /* How far to look first for the nearest, or 0. It changes no result. */
    uint32_t nearest, hops;          /* OH_NONE: not given. */
    const oh_unit_data *except;
    uint32_t hidden;
    const oh_predicate *where;
    bool through;
} oh_selection;

oh_selection oh_selection_around(oh_unit_data *asker, oh_side side);
/* NULL after an error. */
oh_group *oh_select(oh_world *world, const oh_selection *selection);
void oh_members_sort_several(oh_member *members, uint32_t count);

/* Nearest first, and then oldest. */
OH_INLINE void oh_members_sort(oh_member *members, uint32_t count)
{
    if (count > 1)
        oh_members_sort_several(members, count);
}

/* auras.c */
void oh_zone_hold_aura(oh_world *world, oh_instance_data *zone, oh_unit_data *unit);
/* `def` is the aura as it was when the unit entered, or NULL. */
void oh_zone_drop_aura(oh_world *world, oh_instance_data *zone, oh_unit_data *unit, const oh_def *def);
/* Lets each zone that the unit is in give the aura that it lacks. */
void oh_auras_retry(oh_world *world, oh_unit_data *unit);
void oh_auras_retry_later(oh_world *world, oh_unit_data *unit, const oh_def *aura);

/* The timer for that is a linger that holds nothing, and is told apart by having a target. */
OH_INLINE bool oh_is_aura_retry(const oh_instance_data *instance)
{
    return instance->def->kind == OH_KIND_LINGER && instance->target;
}

/* zones.c */
/* Makes a zone or a projectile. NULL after an error. */
oh_instance_data *oh_zone_make(oh_world *world, const oh_def *def, const oh_spawn *spawn);
/* Puts who is inside in line with where everyone is. */
/* For a unit that is despawned. Those in flight are in no index, and would look only at their next step. */
void oh_projectiles_lose(oh_world *world, const oh_unit_data *unit);
void oh_zone_survey(oh_world *world, oh_instance_data *zone);
void oh_zone_consider(oh_world *world, oh_instance_data *zone, oh_unit_data *unit);
void oh_zone_enter(oh_world *world, oh_instance_data *zone, oh_unit_data *unit, oh_vec3 point, const oh_symbol *part,
                   bool last);
oh_group *oh_zones_spawned(oh_world *world, const oh_unit_data *spawner, const oh_def *def);
/* For any zone whose place, size or state has changed. */
void oh_barrier_changed(oh_world *world, const oh_instance_data *zone);
/* After it came on or went off where it is. */
void oh_zone_switched(oh_world *world, oh_instance_data *zone);
void oh_zone_moved(oh_world *world, oh_instance_data *zone);
void oh_zone_count(oh_world *world, const oh_instance_data *zone, int change);
void oh_zone_end(oh_world *world, oh_instance_data *zone, oh_reason reason);
void oh_contact_raise(oh_world *world, uint32_t trigger, oh_instance_data *instance, oh_unit_data *unit, oh_vec3 point,
                      const oh_symbol *part, uint32_t flags);

/* projectiles.c */
bool oh_projectile_aim(oh_world *world, oh_draft *draft, const oh_spawn *spawn, oh_zone_part *flight);
void oh_projectile_fly(oh_world *world, oh_instance_data *projectile);
void oh_projectile_touch(oh_world *world, oh_instance_data *projectile, oh_unit_data *unit, oh_vec3 point,
                         const oh_symbol *part);

/* strikes.c */
void oh_strike_sweep(oh_world *world, oh_instance_data *cast, const oh_step *strike);
void oh_casts_contact(oh_world *world, oh_unit_data *unit, oh_unit_data *target, const oh_vec3 *point,
                      const oh_symbol *part);
const oh_hitbox *oh_hitbox_named(const oh_unit_data *unit, const oh_symbol *name);

/* motion.c */
oh_instance_data *oh_motion_find(const oh_world *world, const oh_unit_data *unit);
/* Returns where the push will end. */
oh_vec3 oh_motion_push(oh_world *world, oh_unit_data *unit, const oh_knockback *knockback);
void oh_motion_walk(oh_world *world, oh_unit_data *unit, oh_vec3 direction);
/* A NULL goal stops it. */
void oh_motion_approach(oh_world *world, oh_unit_data *unit, oh_unit_data *goal, double distance);
void oh_motion_fire(oh_world *world, oh_instance_data *motion);
double oh_unit_speed(oh_world *world, oh_unit_data *unit);

#endif
