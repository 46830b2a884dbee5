/* Granting abilities, casting them, their cooldowns, the steps of any instance, and the AI that presses the buttons. */
#ifndef OH_WORLD_ABILITIES_H
#define OH_WORLD_ABILITIES_H

#include "world/binding_list.h"
#include "world/instances.h"

/* Which abilities a verb means. All NULL and OH_NONE: every one. */
typedef struct oh_skills {
    const oh_slot_def *slot;
    const oh_def *ability;
    uint32_t tag;
} oh_skills;

#define OH_EVERY_SKILL ((oh_skills){.tag = OH_NONE})

typedef struct oh_aim {
    oh_unit_data *target;
    const oh_vec3 *at;
    const oh_record *state;
} oh_aim;

OH_INLINE oh_ability_part *oh_ability_of(const oh_world *world, const oh_instance_data *instance)
{
    return OH_PART(world, instance, oh_ability_part);
}

OH_INLINE oh_steps_part *oh_steps_of(const oh_world *world, const oh_instance_data *instance)
{
    return oh_heap_at(world, instance->steps);
}

OH_INLINE bool oh_is_casting(const oh_instance_data *instance)
{
    return instance->flags & OH_INSTANCE_CASTING;
}

/* bindings.c */
/* `name` may be NULL. A slot comes before an ability of the same name, and that before a tag. */
oh_skills oh_skills_named(const oh_symbol *name);
/* The instance that a slot or an ability's name leads to, granted or not. */
oh_instance_data *oh_skill_find(const oh_world *world, const oh_unit_data *unit, oh_skills skill);
bool oh_skills_include(const oh_world *world, oh_skills skills, const oh_instance_data *instance);
oh_instance_data *oh_ability_grant(oh_world *world, oh_unit_data *unit, oh_binding_def binding, uint64_t holder);
void oh_ability_revoke(oh_world *world, oh_unit_data *unit, oh_skills skill);
/* Removes every binding of it, whoever holds them. */
void oh_ability_forget(oh_world *world, const oh_instance_data *instance);
void oh_abilities_lend(oh_world *world, oh_instance_data *holder, bool on);
typedef bool oh_binding_test(const oh_world *world, const oh_binding *binding, const void *context);
/* The search must find all that go. */
void oh_bindings_drop(oh_world *world, oh_unit_data *unit, oh_binding_search search, oh_binding_test *goes,
                      const void *context);
/* Puts an ability's flag and slot in line with its owner's bindings. */
void oh_ability_rebind(oh_world *world, oh_instance_data *instance);

/* casts.c: each gives OH_REASON_NONE, why it refused, or OH_REASON_ERROR. Without `acts` they only answer. */
oh_reason oh_cast_activate(oh_world *world, oh_unit_data *unit, oh_skills skill, const oh_aim *aim, bool acts,
                           oh_instance_data **cast);
/* `cast` may be NULL, here and in release and aim. */
oh_reason oh_cast_confirm(oh_world *world, oh_instance_data *cast, bool acts);
/* Checks the cooldown and costs again, and pays them. */
oh_reason oh_cast_commit(oh_world *world, oh_instance_data *cast);
void oh_cast_end(oh_world *world, oh_instance_data *cast, oh_reason reason);
void oh_casts_cancel(oh_world *world, oh_unit_data *unit, oh_skills skills, const oh_instance_data *except);
bool oh_casts_running(const oh_world *world, const oh_unit_data *unit, oh_skills skills);
/* The running cast that pressing this led to, through any fallbacks. */
oh_instance_data *oh_cast_pressed(const oh_world *world, const oh_unit_data *unit, oh_skills skill);
void oh_cast_release(oh_world *world, oh_instance_data *cast);
void oh_cast_aim(oh_world *world, oh_instance_data *cast, const oh_aim *aim);

/* targeting.c */
oh_reason oh_targeting_check(oh_world *world, oh_instance_data *cast);
bool oh_caster_has_hitboxes(const oh_unit_data *unit, const oh_def *ability);

/* cooldowns.c */
/* Follows the formulas for its length, its charges and its pause. */
void oh_clock_refresh(oh_world *world, oh_instance_data *ability);
void oh_clock_spend(oh_world *world, oh_instance_data *ability);
void oh_clock_fire(oh_world *world, oh_instance_data *ability);

OH_INLINE oh_time oh_clock_due(const oh_clock *clock)
{
    return clock->spent && !clock->paused && clock->since != OH_FOREVER ? oh_time_after(clock->since, clock->left)
                                                                        : OH_FOREVER;
}

/* Makes `since` no earlier than now. */
void oh_clock_catch_up(oh_clock *clock, oh_time now);
uint32_t oh_ability_charges(const oh_world *world, const oh_instance_data *ability);
oh_time oh_ability_cooldown_left(const oh_world *world, const oh_instance_data *ability);
void oh_abilities_recharge(oh_world *world, oh_unit_data *unit, oh_skills skills, double fraction);

/* steps.c */
void oh_steps_begin(oh_world *world, oh_instance_data *instance);
/* The same, with the log entry that the steps descend from. */
void oh_steps_begin_after(oh_world *world, oh_instance_data *instance, int32_t cause);
/* Adds or removes the listener of the wait_for that it is at, if it is at one. */
void oh_steps_listen(oh_world *world, oh_instance_data *instance, bool on);
void oh_steps_stop(oh_world *world, oh_instance_data *instance, oh_phase phase);
/* Ends its wait. The next step runs once the queue is empty. */
void oh_steps_wake(oh_world *world, oh_instance_data *instance, oh_message *event, bool timed_out);
void oh_steps_unstall(oh_world *world, oh_instance_data *instance);
void oh_steps_resume(oh_world *world, const oh_resume *resume);
void oh_steps_hear(oh_world *world, oh_instance_data *instance, const oh_rule *rule, oh_message *message);
void oh_steps_hear_own(oh_world *world, oh_instance_data *instance, oh_message *message);

/* The step that it waits at, or NULL. */
OH_INLINE const oh_step *oh_steps_waiting(const oh_world *world, const oh_instance_data *instance)
{
    const oh_steps_part *steps = instance->steps ? oh_steps_of(world, instance) : NULL;
    return steps && steps->phase == OH_PHASE_WAITING ? &instance->def->steps[steps->step] : NULL;
}

/* Cancels a cast, or stops any other instance's steps. */
void oh_steps_cancel(oh_world *world, oh_instance_data *instance);

/* ai.c */
void oh_ai_schedule(oh_world *world, oh_instance_data *instance);
/* Releases a cast that an AI pressed, and confirms it. */
void oh_ai_let_go(oh_world *world, oh_instance_data *cast);
void oh_ai_think(oh_world *world, oh_instance_data *instance);

#endif
