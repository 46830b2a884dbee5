/* A running rule: its gates, its actions, and what it does when one cannot run. */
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

static void run_generally(oh_world *world, oh_frame *frame, const oh_node *action)
{
    if (action->op != OH_OP_FUNCTION)
        oh_evaluate_call(world, &frame->scope, action);
    else if (!world->script.call(world, action->id, oh_instance_value(frame->scope.self),
                                 oh_message_value(frame->scope.message), NULL))
        frame->scope.health = OH_FAULTY;
}

/* Reports why an action did not run. Returns whether the next ones may. */
static OH_COLD bool recover(oh_world *world, oh_frame *frame)
{
    const oh_node *action = frame->action;
    frame->action = NULL;
    oh_frame_check(world, frame, action);
    if (frame->scope.health == OH_FAULTY)
        return false;
    frame->scope.health = OH_SOUND;
    return true;
}

OH_INLINE oh_unit_data *receiver_of(oh_world *world, oh_frame *frame, const oh_action *action)
{
    if (action->receiver == OH_ON_OWNER)
        return frame->scope.owner;
    if (action->receiver != OH_ON_OTHER)
        return action->receiver == OH_ON_TARGET ? frame->scope.message->target : frame->scope.message->source;
    oh_value receiver = oh_evaluate(world, &frame->scope, action->node->args);
    return receiver.type == OH_TYPE_UNIT ? receiver.unit : NULL;
}

static OH_NOINLINE bool apply(oh_world *world, const oh_frame *frame, oh_unit_data *unit, const oh_def *effect)
{
    oh_origin origin = oh_frame_origin(world, frame);
    oh_instance_data *instance;
    if (OH_UNLIKELY(oh_effect_apply_one(world, unit, effect, &origin, &instance) == OH_REASON_ERROR))
        return false;
    oh_settle(world);
    return true;
}

/* The verbs' own bodies, without gathering arguments that are constant. False after an error. */
OH_INLINE bool run_directly(oh_world *world, oh_frame *frame, const oh_action *action)
{
    if (action->kind >= OH_ACTION_ADD)
        return oh_action_edit_hit(world, &frame->scope, action);
    oh_unit_data *unit = receiver_of(world, frame, action);
    if (OH_UNLIKELY(!unit || frame->scope.health)) {
        frame->scope.health = frame->scope.health ? frame->scope.health : OH_MISSING;
        return true;
    }
    if (action->kind == OH_ACTION_APPLY)
        return apply(world, frame, unit, action->name->definition);
    double amount = oh_evaluate_within(world, &frame->scope, action->amount, "amount", OH_RANGE_NOT_NEGATIVE);
    if (OH_UNLIKELY(frame->scope.health != OH_SOUND))
        return true;
    oh_origin origin = oh_frame_origin(world, frame);
    if (action->kind == OH_ACTION_HEAL)
        oh_heal_send(world, unit, amount,
                     &(oh_heal_request){origin.source, origin.via, action->tags,
                                        action->name ? action->name->attribute : OH_NONE});
    else
        oh_hit_send_bare(world, unit, amount,
                         &(oh_hit_request){.source = origin.source,
                                           .via = origin.via,
                                           .tags = action->tags,
                                           .proc = action->proc,
                                           .flags = action->bonuses ? 0 : OH_MESSAGE_NO_BONUSES});
    return true;
}

/* False after an error, which it reports. */
OH_INLINE bool run_actions(oh_world *world, oh_frame *frame, bool directly)
{
    const oh_action *action = frame->rule->plan;
    for (uint32_t left = frame->rule->action_count; left; left--, action++) {
        frame->action = action->node;
        if (!action->kind || !directly)
            run_generally(world, frame, action->node);
        else if (OH_UNLIKELY(!run_directly(world, frame, action)))
            frame->scope.health = OH_FAULTY;
        if (OH_UNLIKELY(frame->scope.health != OH_SOUND) && !recover(world, frame))
            return false;
    }
    return true;
}

bool oh_frame_act(oh_world *world, oh_frame *frame)
{
    return run_actions(world, frame, !frame->muted && !world->long_ways);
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

static OH_NOINLINE bool passes_gates(oh_world *world, oh_frame *frame, bool repeated, bool allowed)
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

void oh_rule_run(oh_world *world, oh_unit_data *owner, oh_message *message, oh_instance_data *instance,
                 const oh_rule *rule, bool allowed)
{
    bool repeated = false;
    for (const oh_link *link = message->chain; link; link = link->parent)
        repeated |= link->rule == rule && link->owner == oh_id_serial(owner->id) && !rule->repeats;
    oh_frame frame;
    frame.scope.self = instance;
    frame.scope.owner = owner;
    frame.scope.message = message;
    frame.scope.health = OH_SOUND;
    frame.rule = rule;
    frame.outer = world->frame;
    frame.chain = message->chain;
    frame.link = NULL;
    frame.stage = message->trigger;
    frame.cause = message->cause;
    frame.entry = OH_NO_ENTRY;
    frame.muted = false;
    world->frame = &frame;
    if (!oh_work_admits(world, rule->cost)) {
        world->frame = frame.outer;
        return;
    }
    if (OH_UNLIKELY(repeated | world->long_ways)) {
        if (passes_gates(world, &frame, repeated, allowed))
            oh_frame_act(world, &frame);
    } else if (!(rule->gated || (rule->needs_source && !message->source)) ||
               passes_gates(world, &frame, false, allowed)) {
        run_actions(world, &frame, true);
    }
    oh_frame_leave(world, &frame);
}
