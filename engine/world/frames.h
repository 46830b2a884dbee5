/* Running one rule. It is inline, as dispatch does little else. */
#ifndef OH_WORLD_FRAMES_H
#define OH_WORLD_FRAMES_H

#include "world/plain_effects.h"

/* `allowed`: its `when` and `unless` are known to let it run. */
bool oh_frame_passes_gates(oh_world *world, oh_frame *frame, bool repeated, bool allowed);
/* Reports why an action did not run. Returns whether the next ones may. */
OH_COLD bool oh_frame_recover(oh_world *world, oh_frame *frame);
void oh_action_run_generally(oh_world *world, oh_frame *frame, const oh_node *action);

/* Who and what a verb comes from when it does not say: the rule's source, its ability or item, and its level. */
OH_INLINE oh_origin oh_rule_origin(const oh_world *world, const oh_instance_data *self, oh_unit_data *owner)
{
    bool own = OH_LIKELY(self->source == self->owner) || oh_def_is_body(self->def);
    return (oh_origin){
        .source = own ? owner : oh_unit_or_none(world, self->source), .via = self->via, .level = self->level};
}

OH_INLINE oh_origin oh_frame_origin(const oh_world *world, const oh_frame *frame)
{
    return oh_rule_origin(world, frame->scope.self, frame->scope.owner);
}

OH_INLINE oh_heal_request oh_action_heal(const oh_action *action, oh_origin origin)
{
    return (oh_heal_request){origin.source, origin.via, action->tags, action->name ? action->name->attribute : OH_NONE};
}

OH_INLINE oh_hit_request oh_action_hit(const oh_action *action, oh_origin origin)
{
    return (oh_hit_request){.source = origin.source,
                            .via = origin.via,
                            .tags = action->tags,
                            .proc = action->proc,
                            .flags = action->bonuses ? 0 : OH_MESSAGE_NO_BONUSES};
}

/* Of an add or a scale. */
OH_INLINE oh_term_kind oh_action_operation(const oh_action *action)
{
    return action->kind == OH_ACTION_ADD ? OH_TERM_ADD : OH_TERM_MULTIPLY;
}

OH_INLINE const oh_bucket *oh_action_bucket(const oh_action *action)
{
    return action->name ? action->name->bucket : NULL;
}

/* False after an error. */
OH_INLINE bool oh_action_edit_hit(oh_world *world, oh_scope *scope, const oh_action *action)
{
    oh_hit_message *hit = (oh_hit_message *)scope->message;
    double amount = oh_evaluate_within(world, scope, action->amount, "amount", OH_RANGE_FINITE);
    if (OH_UNLIKELY(scope->health != OH_SOUND))
        return true;
    if (action->kind == OH_ACTION_SET_AMOUNT) {
        oh_hit_set_amount(world, hit, amount);
        return true;
    }
    return oh_hit_add_term(world, hit, oh_action_operation(action), amount, oh_action_bucket(action));
}

OH_INLINE oh_unit_data *oh_action_receiver(oh_world *world, oh_frame *frame, const oh_action *action)
{
    if (action->receiver == OH_ON_OWNER)
        return frame->scope.owner;
    if (action->receiver != OH_ON_OTHER)
        return action->receiver == OH_ON_TARGET ? frame->scope.message->target : frame->scope.message->source;
    oh_value receiver = oh_evaluate(world, &frame->scope, action->node->args);
    return receiver.type == OH_TYPE_UNIT ? receiver.unit : NULL;
}

OH_INLINE bool oh_action_apply(oh_world *world, const oh_frame *frame, oh_unit_data *unit, const oh_def *effect)
{
    oh_origin origin = oh_frame_origin(world, frame);
    oh_instance_data *instance;
    if (OH_UNLIKELY(oh_effect_apply_one(world, unit, effect, &origin, &instance) == OH_REASON_ERROR))
        return false;
    oh_settle(world);
    return true;
}

/* The verbs' own bodies, without gathering arguments that are constant. False after an error. */
OH_INLINE bool oh_action_run_directly(oh_world *world, oh_frame *frame, const oh_action *action)
{
    if (action->kind >= OH_ACTION_ADD)
        return oh_action_edit_hit(world, &frame->scope, action);
    oh_unit_data *unit = oh_action_receiver(world, frame, action);
    if (OH_UNLIKELY(!unit || frame->scope.health)) {
        frame->scope.health = frame->scope.health ? frame->scope.health : OH_MISSING;
        return true;
    }
    if (action->kind == OH_ACTION_APPLY)
        return oh_action_apply(world, frame, unit, action->name->definition);
    double amount = oh_evaluate_within(world, &frame->scope, action->amount, "amount", OH_RANGE_NOT_NEGATIVE);
    if (OH_UNLIKELY(frame->scope.health != OH_SOUND))
        return true;
    oh_origin origin = oh_frame_origin(world, frame);
    if (action->kind == OH_ACTION_HEAL) {
        oh_heal_request request = oh_action_heal(action, origin);
        oh_heal_send(world, unit, amount, &request);
    } else {
        oh_hit_request request = oh_action_hit(action, origin);
        oh_hit_send_bare(world, unit, amount, &request);
    }
    return true;
}

/* False after an error, which it reports. */
OH_INLINE bool oh_frame_run_actions(oh_world *world, oh_frame *frame, bool directly)
{
    const oh_action *action = frame->rule->plan;
    for (uint32_t left = frame->rule->action_count; left; left--, action++) {
        frame->action = action->node;
        if (!action->kind || !directly)
            oh_action_run_generally(world, frame, action->node);
        else if (OH_UNLIKELY(!oh_action_run_directly(world, frame, action)))
            frame->scope.health = OH_FAULTY;
        if (OH_UNLIKELY(frame->scope.health != OH_SOUND) && !oh_frame_recover(world, frame))
            return false;
    }
    return true;
}

OH_INLINE void oh_rule_run(oh_world *world, oh_unit_data *owner, oh_message *message, oh_instance_data *instance,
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
        if (oh_frame_passes_gates(world, &frame, repeated, allowed))
            oh_frame_act(world, &frame);
    } else if (!(rule->gated || (rule->needs_source && !message->source)) ||
               oh_frame_passes_gates(world, &frame, false, allowed)) {
        oh_frame_run_actions(world, &frame, true);
    }
    oh_frame_leave(world, &frame);
}

typedef enum oh_preview { OH_PREVIEW_UNKNOWN, OH_PREVIEW_ALLOWED, OH_PREVIEW_DONE } oh_preview;

/* The short way for a rule whose conditions fail, or that only does arithmetic on a hit: neither needs a frame. After
 * any fault it has changed nothing, and the long way reports that. */
OH_INLINE oh_preview oh_rule_preview(oh_world *world, oh_scope *scope, const oh_rule *rule)
{
    const oh_message *message = scope->message;
    if (!rule->previews || OH_UNLIKELY(world->long_ways | world->unfitted.count) ||
        (rule->needs_source && !message->source) || !oh_work_is_routine(world, rule->cost))
        return OH_PREVIEW_UNKNOWN;
    scope->health = OH_SOUND;
    bool allowed = (!rule->when || oh_evaluate_number(world, scope, rule->when) != 0) &&
                   (!rule->unless || oh_evaluate_number(world, scope, rule->unless) == 0);
    if (OH_UNLIKELY(scope->health != OH_SOUND))
        return OH_PREVIEW_UNKNOWN;
    bool done = !allowed || (rule->only_edits && !(message->flags & OH_MESSAGE_EXPLAINED) &&
                             oh_action_edit_hit(world, scope, rule->plan) && scope->health == OH_SOUND);
    world->work += done ? rule->cost : 0;
    return done ? OH_PREVIEW_DONE : OH_PREVIEW_ALLOWED;
}

#endif
