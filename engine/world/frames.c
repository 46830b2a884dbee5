/* A running rule's gates, and what it does when an action cannot run. */
#include "world/frames.h"

void oh_frame_enter(oh_world *world, oh_frame *frame, oh_instance_data *instance, const oh_rule *rule,
                    oh_message *message)
{
    frame->scope = oh_scope_of(world, instance);
    frame->scope.message = message;
    frame->rule = rule;
    frame->outer = world->frame;
    frame->chain = world->chain;
    frame->link = NULL;
    frame->action = NULL;
    frame->stage = OH_NONE;
    frame->cause = world->cause;
    frame->entry = OH_NO_ENTRY;
    frame->muted = false;
    world->frame = frame;
    oh_work_admits(world, rule->cost);
}

oh_place oh_frame_place(oh_world *world, const oh_frame *frame)
{
    if (!frame->action)
        return frame->rule->place;
    oh_place place = frame->action->op == OH_OP_FUNCTION ? world->script.place(world) : frame->action->place;
    return place.file ? place : frame->rule->place;
}

void oh_frame_skip(oh_world *world, const oh_frame *frame, oh_reason reason, double chance)
{
    if (oh_logs(world, OH_EVENT_RULE_SKIPPED))
        oh_log_skip(world, frame, reason, chance);
    oh_message *message = frame->scope.message;
    if (frame->stage != OH_NONE && message->flags & OH_MESSAGE_EXPLAINED)
        oh_hit_note(world, (oh_hit_message *)message,
                    (oh_term){.kind = OH_TERM_SKIP, .reason = (int32_t)reason, .value = chance}, NULL);
}

bool oh_frame_check(oh_world *world, oh_frame *frame, const oh_node *node)
{
    if (frame->scope.health == OH_SOUND)
        return true;
    if (frame->scope.health == OH_FAULTY)
        oh_log_fault(world, frame->rule->def, frame->rule->key, node->place);
    else
        oh_frame_skip(world, frame, OH_REASON_MISSING, 0);
    oh_work_admits(world, frame->scope.health == OH_FAULTY ? OH_WORK_OF_ERROR : 0);
    return false;
}

OH_INLINE bool test(oh_world *world, oh_frame *frame, const oh_node *condition, bool wanted)
{
    if (!condition)
        return true;
    bool holds = false;
    if (condition->op != OH_OP_FUNCTION)
        holds = oh_evaluate_number(world, &frame->scope, condition) != 0;
    else if (!world->script.call(world, condition->id, oh_instance_value(frame->scope.self),
                                 oh_message_value(frame->scope.message), &holds))
        frame->scope.health = OH_FAULTY;
    return (OH_LIKELY(frame->scope.health == OH_SOUND) || oh_frame_check(world, frame, condition)) && holds == wanted;
}

bool oh_frame_allows(oh_world *world, oh_frame *frame)
{
    return test(world, frame, frame->rule->when, true) && test(world, frame, frame->rule->unless, false);
}

void oh_action_run_generally(oh_world *world, oh_frame *frame, const oh_node *action)
{
    if (action->op != OH_OP_FUNCTION)
        oh_evaluate_call(world, &frame->scope, action);
    else if (!world->script.call(world, action->id, oh_instance_value(frame->scope.self),
                                 oh_message_value(frame->scope.message), NULL))
        frame->scope.health = OH_FAULTY;
}

bool oh_frame_recover(oh_world *world, oh_frame *frame)
{
    const oh_node *action = frame->action;
    frame->action = NULL;
    oh_frame_check(world, frame, action);
    if (frame->scope.health == OH_FAULTY)
        return false;
    frame->scope.health = OH_SOUND;
    return true;
}

bool oh_frame_act(oh_world *world, oh_frame *frame)
{
    return oh_frame_run_actions(world, frame, !frame->muted && !world->long_ways);
}

static bool formula(oh_world *world, oh_frame *frame, const oh_node *node, const char *key, oh_range range,
                    double *value)
{
    *value = oh_evaluate_within(world, &frame->scope, node, key, range);
    return oh_frame_check(world, frame, node);
}

static bool passes_chance(oh_world *world, oh_frame *frame)
{
    const oh_rule *rule = frame->rule;
    double chance;
    double luck = 0;
    if (!formula(world, frame, rule->chance, "chance", OH_RANGE_FINITE, &chance) ||
        (rule->luck && !formula(world, frame, rule->luck, "luck", OH_RANGE_FINITE, &luck)))
        return false;
    if (rule->trigger == OH_ON_HIT)
        chance *= ((const oh_hit_message *)frame->scope.message)->proc;
    chance = oh_chance_with_luck(chance, luck);
    if (!oh_roll(world, chance, rule->even)) {
        oh_frame_skip(world, frame, OH_REASON_ROLL, chance);
        return false;
    }
    /* Whoever counts the failures needs the successes too, even of a rule that only edits a hit. */
    if (oh_logs(world, OH_EVENT_RULE_SKIPPED))
        oh_log_cause(world);
    return true;
}

bool oh_frame_passes_gates(oh_world *world, oh_frame *frame, bool repeated, bool allowed)
{
    const oh_rule *rule = frame->rule;
    frame->action = NULL;
    if (rule->needs_source && !frame->scope.message->source) {
        oh_frame_skip(world, frame, OH_REASON_MISSING, 0);
        return false;
    }
    frame->muted = repeated;
    if (!allowed && !oh_frame_allows(world, frame))
        return false;
    if (repeated && !(oh_trigger_bit(rule->trigger) & (OH_EDITING_STAGES | OH_IN(ON_APPLY)))) {
        oh_frame_skip(world, frame, OH_REASON_CHAIN, 0);
        return false;
    }
    oh_time *ready = rule->cooldown ? oh_rule_ready_time(world, frame->scope.self, rule) : NULL;
    if (ready && *ready > oh_now(world)) {
        oh_frame_skip(world, frame, OH_REASON_COOLDOWN, 0);
        return false;
    }
    if (rule->chance && !passes_chance(world, frame))
        return false;
    double seconds;
    if (ready && !formula(world, frame, rule->cooldown, "cooldown", OH_RANGE_TIME, &seconds))
        return false;
    if (ready)
        *ready = oh_time_after(oh_now(world), oh_flicks(seconds));
    return true;
}
