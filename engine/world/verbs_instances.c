/* The verbs for effects, items and abilities, on a unit or on an instance. */
#include "world/verbs.h"

static uint32_t stacks_or(const oh_call *call, uint32_t otherwise)
{
    return OH_GIVEN(STACKS) ? (uint32_t)OH_ARG(STACKS).number : otherwise;
}

OH_VERB_BODY(APPLY)
{
    oh_application application = {.origin = oh_origin_of(world, call),
                                  .stacks = stacks_or(call, 1),
                                  .duration =
                                      OH_GIVEN(DURATION) ? oh_flicks(OH_ARG(DURATION).number) : OH_OWN_DURATION};
    application.origin.level = OH_ARG_OR(LEVEL, number, application.origin.level);
    application.origin.state = OH_ARG_OR(FIELDS, record, NULL);
    if (OH_GIVEN(BOUND) && !oh_holder_of(world, call, &application.holder))
        return false;
    oh_instance_data *instance;
    const oh_def *def = OH_ARG(NAME).symbol->definition;
    call->reason = oh_effect_apply_any(world, call->receiver.unit, def, &application, &instance);
    return call->reason != OH_REASON_ERROR && oh_answer(call, oh_instance_value(instance));
}

OH_VERB_BODY(REMOVE)
{
    oh_effect_remove(world, call->receiver.unit, OH_ARG(NAME).symbol->definition, stacks_or(call, OH_ALL_STACKS));
    return true;
}

OH_VERB_BODY(DISPEL)
{
    oh_effects_dispel(world, call->receiver.unit, OH_ARG(NAME).symbol->tag);
    return true;
}

OH_VERB_BODY(GIVE)
{
    oh_instance_data *item;
    return !oh_item_give(world, call->receiver.unit, OH_ARG(NAME).symbol->definition, stacks_or(call, 1), false,
                         &item) &&
           oh_answer(call, oh_instance_value(item));
}

OH_VERB_BODY(TAKE)
{
    oh_item_take(world, call->receiver.unit, OH_ARG(NAME).symbol->definition, stacks_or(call, 1), false,
                 OH_REASON_REMOVED);
    return true;
}

OH_VERB_BODY(FIND)
{
    return oh_answer(call,
                     oh_instance_value(oh_instance_find(world, call->receiver.unit, OH_ARG(NAME).symbol->definition)));
}

OH_VERB_BODY(STACKS)
{
    return oh_answer(call,
                     oh_number_value(oh_instance_stacks(world, call->receiver.unit, OH_ARG(NAME).symbol->definition)));
}

OH_VERB_BODY(OWN_REMOVE)
{
    oh_instance_take(world, call->receiver.instance, stacks_or(call, OH_ALL_STACKS));
    return true;
}

OH_VERB_BODY(EXTEND)
{
    double seconds = OH_ARG(DURATION).number;
    oh_duration_extend(world, call->receiver.instance, seconds < 0 ? -oh_flicks(-seconds) : oh_flicks(seconds));
    return true;
}

OH_VERB_BODY(ENABLE)
{
    oh_instance_set_enabled(world, call->receiver.instance, OH_ARG_OR(AMOUNT, number, 1) != 0);
    return true;
}

OH_VERB_BODY(SET_LEVEL)
{
    oh_instance_change_level(world, call->receiver.instance, OH_ARG(LEVEL).number);
    return true;
}

OH_VERB_BODY(SET_STATE)
{
    return oh_state_write(world, call->receiver.instance, OH_ARG(FIELDS).record);
}

OH_VERB_BODY(OWN_CANCEL)
{
    oh_steps_cancel(world, call->receiver.instance);
    return true;
}

OH_VERB_BODY(RELEASE_HELD)
{
    oh_held_hits_finish(world, call->receiver.instance, false);
    return true;
}

OH_VERB_BODY(CANCEL_HELD)
{
    oh_held_hits_finish(world, call->receiver.instance, true);
    return true;
}

static oh_skills skills_of(const oh_call *call)
{
    return oh_skills_named(OH_ARG_OR(NAME, symbol, NULL));
}

static oh_instance_data *pressed(const oh_world *world, const oh_call *call)
{
    return oh_cast_pressed(world, call->receiver.unit, skills_of(call));
}

static oh_aim aim_of(const oh_world *world, const oh_call *call, oh_vec3 *at)
{
    return (oh_aim){OH_ARG_OR(TARGET, unit, NULL), oh_place_argument(world, call, OH_ARG_AT, at),
                    OH_ARG_OR(FIELDS, record, NULL)};
}

static bool answer_reason(oh_call *call, oh_reason reason)
{
    call->reason = reason;
    return reason != OH_REASON_ERROR && oh_answer(call, oh_boolean_value(!reason));
}

OH_VERB_BODY(GRANT)
{
    if (!oh_exists(call->receiver.unit))
        return true;
    oh_binding_def binding = {OH_ARG(NAME).symbol->definition, OH_ARG_OR(SECOND, symbol->slot, NULL)};
    oh_instance_data *ability = oh_ability_grant(world, call->receiver.unit, binding, OH_GRANTED_DIRECTLY);
    return ability && oh_answer(call, oh_instance_value(ability));
}

OH_VERB_BODY(REVOKE)
{
    oh_ability_revoke(world, call->receiver.unit, skills_of(call));
    return true;
}

static bool activate(oh_world *world, oh_call *call, bool acts)
{
    oh_vec3 at;
    oh_aim aim = aim_of(world, call, &at);
    oh_instance_data *cast;
    return answer_reason(call, oh_cast_activate(world, call->receiver.unit, skills_of(call), &aim, acts, &cast));
}

OH_VERB_BODY(ACTIVATE)
{
    return activate(world, call, true);
}

OH_VERB_BODY(CAN_ACTIVATE)
{
    return activate(world, call, false);
}

OH_VERB_BODY(RELEASE)
{
    oh_cast_release(world, pressed(world, call));
    return true;
}

OH_VERB_BODY(AIM)
{
    oh_vec3 at;
    oh_aim aim = aim_of(world, call, &at);
    oh_cast_aim(world, pressed(world, call), &aim);
    return true;
}

OH_VERB_BODY(CONFIRM)
{
    return answer_reason(call, oh_cast_confirm(world, pressed(world, call), true));
}

OH_VERB_BODY(CAN_CONFIRM)
{
    return answer_reason(call, oh_cast_confirm(world, pressed(world, call), false));
}

OH_VERB_BODY(CANCEL)
{
    oh_casts_cancel(world, call->receiver.unit, skills_of(call), NULL);
    return true;
}

OH_VERB_BODY(CASTING)
{
    return oh_answer(call, oh_boolean_value(oh_casts_running(world, call->receiver.unit, skills_of(call))));
}

OH_VERB_BODY(CHARGES)
{
    const oh_instance_data *ability = oh_skill_find(world, call->receiver.unit, skills_of(call));
    return oh_answer(call, oh_number_value(ability ? oh_ability_charges(world, ability) : 0));
}

OH_VERB_BODY(COOLDOWN_LEFT)
{
    const oh_instance_data *ability = oh_skill_find(world, call->receiver.unit, skills_of(call));
    return oh_answer(call, oh_number_value(ability ? oh_seconds(oh_ability_cooldown_left(world, ability)) : 0));
}

OH_VERB_BODY(RECHARGE)
{
    oh_abilities_recharge(world, call->receiver.unit, skills_of(call), OH_ARG_OR(AMOUNT, number, INFINITY));
    return true;
}
