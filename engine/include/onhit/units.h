/* Units, with their places, attributes and tags. See onhit.h for the conventions. */
#ifndef ONHIT_UNITS_H
#define ONHIT_UNITS_H

#include "events.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Units ---- */

typedef struct oh_attribute_value {
    oh_attribute attribute;
    double value;
} oh_attribute_value;

typedef struct oh_item_count {
    oh_definition item;
    uint32_t count;
} oh_item_count;

typedef struct oh_spawn_def {
    oh_vec3 at, facing;
    const char *team; /* NULL: the kind's own. A unit without a team is an enemy of all. */
    double level;
    const oh_attribute_value *attributes; /* Replace the kind's bases, or start its pools. */
    const oh_item_count *items;           /* Replace the kind's counts. */
    const oh_tag *tags;
    uint32_t attribute_count, item_count, tag_count;
} oh_spawn_def;

/* The defaults: level 1, at the origin, facing +x. */
OH_API oh_spawn_def oh_default_spawn_def(void);
/* Makes a unit. *unit is zero if the call fails. Errors: the usual; OH_BAD_ARGUMENT at the `units` limit. */
OH_API oh_status oh_unit_spawn(oh_world *world, oh_unit_kind kind, const oh_spawn_def *def, oh_unit *unit);
/* Takes the unit out of the world. The handle goes stale once nothing in the world refers to the unit.
 * Errors: the usual. */
OH_API oh_status oh_unit_despawn(oh_world *world, oh_unit unit);
/* Refills the pools of a dead unit to `fraction` of their maximum. Does nothing to the living.
 * Errors: the usual; OH_BAD_ARGUMENT unless `fraction` is above 0 and up to 1. */
OH_API oh_status oh_unit_revive(oh_world *world, oh_unit unit, double fraction);
/* Puts the unit at `at` and turns it to `facing`. Either may be NULL. Errors: the usual. */
OH_API oh_status oh_unit_move(oh_world *world, oh_unit unit, const oh_vec3 *at, const oh_vec3 *facing);

/* Keeps it moving along `direction` at its kind's speed. A zero direction stops it. Errors: the usual. */
OH_API oh_status oh_unit_walk(oh_world *world, oh_unit unit, oh_vec3 direction);
/* While a unit is controlled, its AI makes no choices. Errors: the usual. */
OH_API oh_status oh_unit_control(oh_world *world, oh_unit unit, oh_bool controlled);

typedef struct oh_unit_info {
    const char *kind, *team;
    oh_unit source; /* Its spawner. */
    oh_vec3 at, facing;
    double level, radius, speed;
    oh_unit goal; /* Whom its AI wants to approach, and to how many metres. */
    double goal_distance;
    oh_bool alive, exists, controlled;
} oh_unit_info;

/* The world owns the text in *info, until the next call that changes it or describes a unit. Errors: the usual. */
OH_API oh_status oh_unit_describe(oh_world *world, oh_unit unit, oh_unit_info *info);

/* Lists that the world owns. They are valid until the next call that returns one. */
typedef struct oh_units {
    const oh_unit *items;
    uint32_t count;
} oh_units;
typedef struct oh_instances {
    const oh_instance *items;
    uint32_t count;
} oh_instances;

/* Every unit that exists, oldest first. The world owns the list. Errors: the usual. */
OH_API oh_status oh_world_units(oh_world *world, oh_units *units);

typedef enum oh_side { OH_SIDE_ENEMIES, OH_SIDE_ALLIES, OH_SIDE_ALL } oh_side;

typedef struct oh_select_def {
    int32_t side;          /* oh_side */
    uint32_t nearest;      /* Keep this many. 0: all. */
    uint32_t hops;         /* Pick this many, each the nearest to the one before. 0: no hops. */
    double within;         /* Metres to a unit's edge. The default is INFINITY. */
    double cone;           /* Its full width in degrees. The default is 360. */
    double ray, width;     /* The length and width of a ray. A length of 0: no ray. */
    const oh_vec3 *of;     /* The centre. NULL: the asker. */
    const oh_vec3 *toward; /* Where a cone or ray points. NULL: the way the asker faces. */
    oh_unit except;
    oh_tag hidden;   /* Leaves out its holders. */
    oh_bool through; /* Ignores barriers and walls. */
} oh_select_def;

/* The defaults: every enemy, at any distance and in any direction. */
OH_API oh_select_def oh_default_select_def(void);
/* Living units other than the asker, nearest first. The world owns the list. Errors: the usual. */
OH_API oh_status oh_unit_select(oh_world *world, oh_unit asker, const oh_select_def *def, oh_units *units);

/* ---- Attributes and tags ---- */

/* An attribute's value with its modifiers, or what a pool holds; 0 if the call fails. Errors: the usual. */
OH_API oh_status oh_unit_get(oh_world *world, oh_unit unit, oh_attribute attribute, double *value);
/* An attribute's value before its modifiers. Errors: the usual. */
OH_API oh_status oh_unit_base(oh_world *world, oh_unit unit, oh_attribute attribute, double *value);
/* Sets the base, or what a pool holds, for good and within the bounds. Errors: the usual. */
OH_API oh_status oh_unit_set(oh_world *world, oh_unit unit, oh_attribute attribute, double value);
/* As oh_unit_set(), by adding `delta`. Errors: the usual. */
OH_API oh_status oh_unit_change(oh_world *world, oh_unit unit, oh_attribute attribute, double delta);
/* The terms behind a value. The world owns them until the next call on it. Errors: the usual. */
OH_API oh_status oh_unit_explain(oh_world *world, oh_unit unit, oh_attribute attribute, oh_explanation *explanation);

/* Whether the unit holds the tag or one of its descendants; false if the call fails. Errors: the usual. */
OH_API oh_status oh_unit_has(oh_world *world, oh_unit unit, oh_tag tag, oh_bool *has);
/* The same for many units in one call. `tags` is one tag for them all, or one for each; `has` has room for each.
 * Errors: the usual, with the answers before the one in error filled in. */
OH_API oh_status oh_units_have(oh_world *world, oh_units units, const oh_tag *tags, uint32_t tag_count, oh_bool *has);
/* Whether it holds this very tag. Errors: the usual. */
OH_API oh_status oh_unit_has_exact(oh_world *world, oh_unit unit, oh_tag tag, oh_bool *has);
/* How many times it holds the tag and its descendants. Errors: the usual. */
OH_API oh_status oh_unit_count(oh_world *world, oh_unit unit, oh_tag tag, uint32_t *count);
/* Holds the tag once more. Errors: the usual. */
OH_API oh_status oh_unit_add_tag(oh_world *world, oh_unit unit, oh_tag tag);
/* Removes one hold of those that oh_unit_add_tag() added, if there is any. Errors: the usual. */
OH_API oh_status oh_unit_remove_tag(oh_world *world, oh_unit unit, oh_tag tag);

#ifdef __cplusplus
}
#endif

#endif
