/* Looking around, for editors and debuggers. See onhit.h for the conventions. */
#ifndef ONHIT_INSPECT_H
#define ONHIT_INSPECT_H

#include "actions.h"
#include "events.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct oh_declaration_info {
    const char *name, *file;
    int32_t line;
    oh_bool pool, is_public;
} oh_declaration_info;

/* Lists attributes and pools, for `index` below oh_rules_info.attribute_count. The text in *info is the rule set's.
 * Errors: OH_BAD_ARGUMENT if `rules` is NULL or `index` is out of range. */
OH_API oh_status oh_rules_attribute(const oh_rules *rules, uint32_t index, oh_declaration_info *info);
/* Lists slots; count `index` up from 0 until it fails. The text in *info is the rule set's.
 * Errors: OH_BAD_ARGUMENT if `rules` is NULL or `index` is out of range. */
OH_API oh_status oh_rules_slot(const oh_rules *rules, uint32_t index, oh_declaration_info *info);

/* The calls below give a list and its length. It is valid until the next call that returns a list or changes the
 * world. */

typedef struct oh_pool_info {
    const char *name;
    double value, max;
    oh_bool own; /* Hits drain it. */
    oh_bool is_public;
} oh_pool_info;

/* Every pool: the unit's own first, in the order in which hits drain them. The world owns the list.
 * Errors: the usual. */
OH_API oh_status oh_unit_pools(oh_world *world, oh_unit unit, const oh_pool_info **pools, uint32_t *count);

typedef struct oh_grant_info {
    const char *tag;
    const char *origin;   /* The instance's definition, the unit's kind, or "" for what add_tag added. */
    oh_instance instance; /* None for the last two. */
    uint32_t count;
} oh_grant_info;

/* The tags that the unit holds, once for each holder. Parents are left out. The world owns the list.
 * Errors: the usual. */
OH_API oh_status oh_unit_tags(oh_world *world, oh_unit unit, const oh_grant_info **grants, uint32_t *count);

typedef struct oh_ability_info {
    const char *name;
    const char *slot; /* "" if no slot leads to it. */
    const char *pick; /* Its targeting: "enemy", "ally", "ground" or "". */
    oh_instance instance;
    double within, room; /* Its reach, or INFINITY; and the radius that must be clear. */
    oh_time cooldown, cooldown_left;
    uint32_t charges, most_charges;
    oh_bool confirm; /* It is aimed, then confirmed. */
    oh_bool casting, aiming, held;
} oh_ability_info;

/* Granted abilities, oldest first. One that is in several slots comes once for each. The world owns the list.
 * Errors: the usual. */
OH_API oh_status oh_unit_abilities(oh_world *world, oh_unit unit, const oh_ability_info **abilities, uint32_t *count);

/* The running cast that pressing this led to, through any fallbacks. Errors: the usual; OH_REFUSED if there is none. */
OH_API oh_status oh_unit_pressed(oh_world *world, oh_unit unit, oh_skill skill, oh_ability_info *ability);
/* The lasting cues that are on, oldest first, each as an event that starts it now. The world owns the list.
 * Errors: the usual. */
OH_API oh_status oh_world_cues(oh_world *world, const oh_event **cues, uint32_t *count);

typedef struct oh_hitbox_info {
    const char *name;
    oh_vec3 at; /* Where it is in the world now. */
    double radius;
    oh_bool part, striking;
} oh_hitbox_info;

/* The hitboxes of the unit's kind. The world owns the list. Errors: the usual. */
OH_API oh_status oh_unit_hitboxes(oh_world *world, oh_unit unit, const oh_hitbox_info **hitboxes, uint32_t *count);
/* The instance's state, by name, each field as oh_instance_get() gives it. The world owns the list.
 * Errors: the usual. */
OH_API oh_status oh_instance_fields(oh_world *world, oh_instance instance, const oh_field **fields, uint32_t *count);
/* Every zone and projectile, oldest first, with those whose spawner is gone. The world owns the list.
 * Errors: the usual. */
OH_API oh_status oh_world_placed(oh_world *world, const oh_instance **instances, uint32_t *count);

#ifdef __cplusplus
}
#endif

#endif
