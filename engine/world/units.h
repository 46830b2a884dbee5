/* Units: spawning, dying and going. */
#ifndef OH_WORLD_UNITS_H
#define OH_WORLD_UNITS_H

#include "world/instances.h"

typedef struct oh_quantity {
    uint32_t index; /* Of an attribute or of an item. */
    double value;
} oh_quantity;

typedef struct oh_quantities {
    const oh_quantity *items;
    uint32_t count;
} oh_quantities;

/* Where and how anything is spawned. Pointers may be NULL. */
typedef struct oh_spawn {
    oh_origin origin; /* Its source is the spawner. */
    oh_vec3 at, facing;
    const oh_vec3 *toward;
    oh_time duration; /* Or OH_OWN_DURATION. */
    oh_instance_data *holder;
    /* For a unit. */
    oh_value team;
    oh_quantities attributes, items;
    const oh_unit_data *items_of;
    const oh_id_list *tags;
} oh_spawn;

/* Turns a spawn the way that was given, or else toward its mark or its target, or else `otherwise`. */
OH_INLINE void oh_spawn_face(oh_spawn *spawn, const oh_vec3 *given, oh_vec3 otherwise)
{
    if (!spawn->toward && spawn->origin.target)
        spawn->toward = &spawn->origin.target->at;
    spawn->facing = otherwise;
    if (given || spawn->toward)
        spawn->facing = oh_vec3_direction(given ? *given : oh_vec3_sub(*spawn->toward, spawn->at), otherwise);
}

/* units.c */
/* NULL after an error. */
oh_unit_data *oh_unit_make(oh_world *world, const oh_def *kind, const oh_spawn *spawn);
/* Gives a slot its kind's starting cells. */
void oh_unit_format(const oh_world *world, oh_unit_data *unit, uint64_t id, const oh_def *kind);
/* Makes the instance that stands for the unit, if it has none. NULL after an error. */
oh_instance_data *oh_unit_embody(oh_world *world, oh_unit_data *unit, const oh_spawn *spawn);
/* How many of one of its kind's items it starts with. */
uint32_t oh_unit_innate_count(oh_world *world, oh_unit_data *unit, const oh_amount *item);
struct oh_group *oh_units_spawned(oh_world *world, const oh_unit_data *spawner, const oh_def *kind);
uint32_t oh_units_spawned_count(const oh_world *world, const oh_unit_data *spawner, const oh_def *kind);
/* Call it when a unit may have begun or ceased to count among its spawner's living. */
void oh_spawner_recount(oh_world *world, const oh_unit_data *unit);
void oh_unit_remove_from_world(oh_world *world, oh_unit_data *unit, oh_reason reason);

void oh_unit_bury(oh_world *world, oh_unit_data *unit);
oh_instance_data *oh_encounter_start(oh_world *world, const oh_def *encounter, const oh_origin *origin);

/* An encounter's unit has no place in space. */
OH_INLINE bool oh_is_tangible(const oh_unit_data *unit)
{
    return oh_is_alive(unit) && unit->kind->kind == OH_KIND_UNIT;
}

/* teams.c */
/* False after an error. Nil is team 0. */
bool oh_team_number(oh_world *world, oh_value name, uint16_t *team);
oh_value oh_team_name(oh_world *world, uint16_t team);

OH_INLINE bool oh_are_allies(const oh_unit_data *a, const oh_unit_data *b)
{
    return a == b || (a->team && a->team == b->team);
}

/* life.c */
OH_INLINE bool oh_unit_is_spent(const oh_unit_data *unit)
{
    uint32_t pool = unit->kind->unit.last_pool;
    return pool != OH_NONE && unit->cells[pool] <= 0 &&
           (unit->flags & (OH_UNIT_ALIVE | OH_UNIT_SPARED)) == OH_UNIT_ALIVE;
}

/* Marks it dead. With `announces` it queues OnDeath; otherwise the caller's hit delivers that. */
void oh_unit_die(oh_world *world, oh_unit_data *unit, oh_unit_data *killer, bool announces);
void oh_death_deliver(oh_world *world, oh_message *hit);
void oh_death_finish(oh_world *world, oh_unit_data *unit);
/* False after an error. */
bool oh_unit_bring_back(oh_world *world, oh_unit_data *unit, double fraction);

#endif
