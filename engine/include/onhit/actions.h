/* What units do and what is done to them. See onhit.h for the conventions. */
#ifndef ONHIT_ACTIONS_H
#define ONHIT_ACTIONS_H

#include "units.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Hits, heals and other messages ---- */

typedef struct oh_knockback_def {
    oh_vec3 direction; /* Zero: away from the source. */
    double distance, height;
    oh_time duration;
    const char *kind; /* The game's own word for it, or NULL. */
} oh_knockback_def;

typedef struct oh_curve_key {
    double x, y;
} oh_curve_key;

typedef struct oh_falloff_def {
    oh_vec3 from;
    const oh_curve_key *keys; /* Metres to factor, with x rising. */
    uint32_t key_count;
} oh_falloff_def;

typedef struct oh_hit_def {
    oh_unit source;
    double proc;
    oh_time delay;
    const oh_tag *tags;
    const oh_attribute *pools; /* None: the target's own. */
    const oh_field *data;
    const oh_knockback_def *knockback;
    const oh_falloff_def *falloff;
    const oh_vec3 *point;
    const char *part; /* The hitbox that was struck, or NULL. */
    uint32_t tag_count, pool_count, data_count;
    oh_bool crit;
    oh_bool bonuses; /* false skips the attacker's stages. */
} oh_hit_def;

typedef struct oh_hit {
    double base, outgoing, amount, dealt;
    const oh_term *terms; /* Only while the world explains. Valid until the next call that changes the world. */
    uint32_t term_count;
    uint32_t flags; /* OH_FLAG_CRIT, CANCELLED, KILLED, SHIELD_BROKEN and WAITING. */
} oh_hit;

/* The defaults: no source, a proc coefficient of 1, and bonuses. */
OH_API oh_hit_def oh_default_hit_def(void);
/* Sends one hit through the pipeline. A hit on the dead is cancelled, and is no error. The world owns the terms in
 * *hit.
 * Errors: the usual; OH_BAD_ARGUMENT for a negative amount or delay, an unknown part or field, or a falloff whose
 * keys do not rise. */
OH_API oh_status oh_unit_damage(oh_world *world, oh_unit target, double amount, const oh_hit_def *def, oh_hit *hit);
/* One container with a hit for each target. `hits` is NULL or your array with room for them all.
 * Errors: as oh_unit_damage(); one bad target stops every hit. */
OH_API oh_status oh_units_damage(oh_world *world, oh_units targets, double amount, const oh_hit_def *def, oh_hit *hits);

typedef struct oh_heal_def {
    oh_unit source;
    oh_attribute pool; /* None: the unit's last. */
    const oh_tag *tags;
    uint32_t tag_count;
} oh_heal_def;

/* *healed is what the pool gained.
 * Errors: the usual; OH_BAD_ARGUMENT for a negative amount, or a `pool` that is an attribute. */
OH_API oh_status oh_unit_heal(oh_world *world, oh_unit unit, double amount, const oh_heal_def *def, double *healed);
/* Sends a knockback without a hit. `source` may be zero.
 * Errors: the usual; OH_BAD_ARGUMENT for a negative height or duration. */
OH_API oh_status oh_unit_knockback(oh_world *world, oh_unit unit, oh_unit source, const oh_knockback_def *def);

typedef struct oh_send_def {
    const oh_field *fields;
    uint32_t field_count;
    oh_time delay;
} oh_send_def;

/* Raises an event that the scripts declare.
 * Errors: the usual; OH_BAD_ARGUMENT for a negative delay, or a field that the event lacks or that has the wrong
 * type. */
OH_API oh_status oh_unit_send(oh_world *world, oh_unit unit, oh_signal signal, const oh_send_def *def);
/* Raises the unit's variant of the cue that best matches its own tags and these.
 * Errors: the usual; OH_BAD_ARGUMENT if `name` is NULL. */
OH_API oh_status oh_unit_cue(oh_world *world, oh_unit unit, const char *name, const oh_tag *tags, uint32_t tag_count);

/* ---- Effects and items ---- */

#define OH_OWN_DURATION ((oh_time)INT64_MIN)

typedef struct oh_apply_def {
    oh_unit source;
    double level;
    oh_time duration; /* The default, OH_OWN_DURATION, is the effect's own. */
    const oh_field *state;
    uint32_t state_count;
    uint32_t stacks;
} oh_apply_def;

/* The defaults: no source, level 1, one stack and the effect's own duration. */
OH_API oh_apply_def oh_default_apply_def(void);
/* *instance is zero if the call fails, and stale if the effect has already ended.
 * Errors: the usual; OH_REFUSED with immune, requires, limit, cancelled or dead; OH_BAD_ARGUMENT for state that the
 * effect lacks or that has the wrong type. */
OH_API oh_status oh_unit_apply(oh_world *world, oh_unit unit, oh_definition effect, const oh_apply_def *def,
                               oh_instance *instance);
#define OH_ALL_STACKS UINT32_MAX
/* Takes stacks from an effect, zone or projectile, which ends with its last. It is no error if there is none.
 * Errors: the usual. */
OH_API oh_status oh_unit_remove(oh_world *world, oh_unit unit, oh_definition effect, uint32_t stacks);
/* Ends the unit's effects that have the tag or one of its descendants. Errors: the usual. */
OH_API oh_status oh_unit_dispel(oh_world *world, oh_unit unit, oh_tag tag);
/* Adds to the count of an item. Errors: the usual; OH_BAD_ARGUMENT past the limit on stacks. */
OH_API oh_status oh_unit_give(oh_world *world, oh_unit unit, oh_definition item, uint32_t count);
/* Takes up to `count` of an item. It is no error if there are fewer. Errors: the usual. */
OH_API oh_status oh_unit_take(oh_world *world, oh_unit unit, oh_definition item, uint32_t count);
/* The oldest instance of the definition, or a zero handle. Errors: the usual. */
OH_API oh_status oh_unit_find(oh_world *world, oh_unit unit, oh_definition definition, oh_instance *instance);
/* Summed over the definition's instances. Errors: the usual. */
OH_API oh_status oh_unit_stacks(oh_world *world, oh_unit unit, oh_definition definition, uint32_t *stacks);
/* The unit's effects, items, granted abilities, zones and projectiles, oldest first. The world owns the list.
 * Errors: the usual. */
OH_API oh_status oh_unit_instances(oh_world *world, oh_unit unit, oh_instances *instances);

typedef struct oh_instance_info {
    const char *name;
    oh_unit owner, source;
    double level;
    oh_time remaining;
    oh_vec3 at, facing; /* Its own for a zone or projectile; otherwise its owner's. */
    double radius;
    uint32_t stacks;
    int32_t kind;   /* oh_kind */
    oh_bool active; /* For an ability: a cast is running. */
} oh_instance_info;

/* The name in *info is the rule set's. Errors: the usual. */
OH_API oh_status oh_instance_describe(oh_world *world, oh_instance instance, oh_instance_info *info);
/* Ends it with all its stacks. An ability is revoked. Errors: the usual. */
OH_API oh_status oh_instance_remove(oh_world *world, oh_instance instance);
/* Changes what its formulas read as `level`. Errors: the usual. */
OH_API oh_status oh_instance_set_level(oh_world *world, oh_instance instance, double level);
/* Moves its end later, or sooner if `time` is negative. Errors: the usual. */
OH_API oh_status oh_instance_extend(oh_world *world, oh_instance instance, oh_time time);
/* Switches it off or on again, without ending it. A running cast is cancelled. Errors: the usual. */
OH_API oh_status oh_instance_enable(oh_world *world, oh_instance instance, oh_bool enabled);
/* Lets go of the hits that the instance holds. Errors: the usual. */
OH_API oh_status oh_instance_release_held(oh_world *world, oh_instance instance);
/* Drops the hits that the instance holds. Errors: the usual. */
OH_API oh_status oh_instance_cancel_held(oh_world *world, oh_instance instance);
/* Reads a field of its state. A list reads as its length. The world owns the text, until the next call that changes
 * it.
 * Errors: the usual; OH_BAD_ARGUMENT if there is no such field. */
OH_API oh_status oh_instance_get(oh_world *world, oh_instance instance, const char *name, oh_field *field);
/* Writes a field of its state. Errors: the usual; OH_BAD_ARGUMENT if there is no such field, or it has another type. */
OH_API oh_status oh_instance_set(oh_world *world, oh_instance instance, const oh_field *field);

/* ---- Abilities ---- */

/* Gives the unit an ability. `slot` may be a zero id. Errors: the usual. */
OH_API oh_status oh_unit_grant(oh_world *world, oh_unit unit, oh_definition ability, oh_slot slot);
/* Takes an ability away. It is no error if the unit lacks it. Errors: the usual. */
OH_API oh_status oh_unit_revoke(oh_world *world, oh_unit unit, oh_definition ability);

/* The id of an ability or of a slot: `(oh_skill){ability.id}` or `(oh_skill){slot.id}`. */
typedef struct oh_skill {
    uint64_t id;
} oh_skill;

/* Looks among the slots, then among the abilities. A zero id if the rules have no such name, or either argument is
 * NULL. */
OH_API oh_skill oh_find_skill(const oh_rules *rules, const char *name);

typedef struct oh_cast_def {
    oh_unit target;
    const oh_vec3 *at;
    const oh_field *state;
    uint32_t state_count;
} oh_cast_def;

/* Presses a slot or an ability.
 * Errors: the usual; OH_REFUSED with unknown, dead, running, blocked, requires, cooldown, cost or a targeting
 * reason, and then it pays nothing. */
OH_API oh_status oh_unit_activate(oh_world *world, oh_unit unit, oh_skill skill, const oh_cast_def *def);
/* Answers without acting. Errors: as oh_unit_activate(). */
OH_API oh_status oh_unit_can_activate(oh_world *world, oh_unit unit, oh_skill skill, const oh_cast_def *def);
/* Lets go of what oh_unit_activate() pressed. It is no error if no cast is running. Errors: the usual. */
OH_API oh_status oh_unit_release(oh_world *world, oh_unit unit, oh_skill skill);
/* Moves a running cast's target and point. It is no error if no cast is running. Errors: the usual. */
OH_API oh_status oh_unit_aim(oh_world *world, oh_unit unit, oh_skill skill, const oh_cast_def *def);
/* Goes ahead with a cast that is being aimed.
 * Errors: as oh_unit_activate(), and then it keeps aiming; OH_REFUSED with unknown if there is no cast, or running
 * if it is past aiming. */
OH_API oh_status oh_unit_confirm(oh_world *world, oh_unit unit, oh_skill skill);
/* Answers without acting. Errors: as oh_unit_confirm(). */
OH_API oh_status oh_unit_can_confirm(oh_world *world, oh_unit unit, oh_skill skill);
/* Cancels its casts, if any. A zero skill cancels every cast. Errors: the usual. */
OH_API oh_status oh_unit_cancel(oh_world *world, oh_unit unit, oh_skill skill);
/* Cancels the casts of the abilities with this tag. Errors: the usual. */
OH_API oh_status oh_unit_cancel_tagged(oh_world *world, oh_unit unit, oh_tag tag);
/* The charges that are ready; 0 if the unit lacks the ability. Errors: the usual. */
OH_API oh_status oh_unit_charges(oh_world *world, oh_unit unit, oh_skill skill, uint32_t *charges);
/* The time until the next charge; 0 when all are there, or the unit lacks the ability. Errors: the usual. */
OH_API oh_status oh_unit_cooldown_left(oh_world *world, oh_unit unit, oh_skill skill, oh_time *left);
/* Returns `fraction` of one charge, or all charges for INFINITY. A zero skill means every ability.
 * Errors: the usual; OH_BAD_ARGUMENT for a negative fraction. */
OH_API oh_status oh_unit_recharge(oh_world *world, oh_unit unit, oh_skill skill, double fraction);

/* ---- Zones, projectiles, contacts and encounters ---- */

typedef struct oh_place_def {
    const oh_vec3 *at;     /* NULL: where the spawner is. */
    const oh_vec3 *toward; /* NULL: at its target, or as the spawner faces. */
    oh_unit target;
    double level;
    const oh_field *state;
    uint32_t state_count;
} oh_place_def;

/* The defaults: level 1, where the spawner is and as it faces. */
OH_API oh_place_def oh_default_place_def(void);
/* Makes a zone or a projectile that belongs to `spawner`. *instance is zero if the call fails.
 * Errors: the usual; OH_REFUSED with dead for an attached zone whose spawner has despawned; OH_BAD_ARGUMENT for
 * state that it lacks. */
OH_API oh_status oh_unit_place(oh_world *world, oh_unit spawner, oh_definition what, const oh_place_def *def,
                               oh_instance *instance);
/* For a game that detects hits itself: the unit's casts touched `target`. `point` and `part` may be NULL.
 * Errors: the usual; OH_BAD_ARGUMENT for an unknown part. */
OH_API oh_status oh_unit_contact(oh_world *world, oh_unit unit, oh_unit target, const oh_vec3 *point, const char *part);
/* The same for a projectile. Errors: as oh_unit_contact(); OH_BAD_ARGUMENT if the instance is no projectile. */
OH_API oh_status oh_instance_contact(oh_world *world, oh_instance projectile, oh_unit target, const oh_vec3 *point,
                                     const char *part);

/* Begins the encounter with this name. It ends with an OH_EVENT_ENCOUNTER_ENDED.
 * Errors: the usual; OH_BAD_ARGUMENT for an unknown name. */
OH_API oh_status oh_world_start(oh_world *world, const char *encounter, oh_instance *instance);
/* OH_REASON_WON or OH_REASON_LOST once the latest encounter has ended that way; otherwise OH_REASON_NONE. */
OH_API oh_reason oh_world_outcome(const oh_world *world);

#ifdef __cplusplus
}
#endif

#endif
