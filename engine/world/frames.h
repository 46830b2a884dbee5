/* Running one rule. */
#ifndef OH_WORLD_FRAMES_H
#define OH_WORLD_FRAMES_H

#include "world/plain_effects.h"

/* Who and what a verb comes from when it does not say: the rule's source, its ability or item, and its level. */
OH_INLINE oh_origin oh_frame_origin(const oh_world *world, const oh_frame *frame)
{
    const oh_instance_data *self = frame->scope.self;
    bool own = self->source == self->owner || oh_def_is_body(self->def);
    return (oh_origin){.source = own ? frame->scope.owner : oh_unit_or_none(world, self->source),
                       .via = self->via,
                       .level = self->level};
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

/* `allowed`: its `when` and `unless` are known to let it run. */
void oh_rule_run(oh_world *world, oh_unit_data *owner, oh_message *message, oh_instance_data *instance,
                 const oh_rule *rule, bool allowed);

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
