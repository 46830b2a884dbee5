/* Letting a unit or an instance hear a message. */
#include "world/abilities.h"
#include "world/listeners.h"
#include "world/reflexes.h"

static OH_NOINLINE bool try_reflex(oh_world *world, oh_unit_data *owner, oh_message *message,
                                   const oh_instance_data *instance, const oh_rule *rule)
{
    oh_jolt jolt;
    oh_jolt *end = &jolt;
    if (rule->plan->leaf.kind == OH_LEAF_AMOUNT)
        oh_amount_catch_up(message);
    bool ran = oh_reflexes_may_run(world, message->chain) && oh_reflex_run(world, owner, message, instance, rule, &end);
    if (end != &jolt)
        oh_jolts_post(world, &jolt, end, message);
    return ran;
}

/* Returns false if it cannot have stopped the message or changed the listeners. */
OH_INLINE bool hear(oh_world *world, oh_scope *scope, uint64_t id, const oh_rule *rule)
{
    oh_instance_data *instance = scope->self = oh_instance_of(world, id);
    if (OH_UNLIKELY(rule->own_hits) ? scope->message->def != instance->def || instance->flags & OH_INSTANCE_DISABLED
                                    : !oh_is_on(instance))
        return false;
    if (OH_UNLIKELY(rule->wakes)) {
        oh_steps_hear(world, instance, rule, scope->message);
        return true;
    }
    oh_preview preview = oh_rule_preview(world, scope, rule);
    if (rule->reflex && (preview == OH_PREVIEW_ALLOWED || !rule->gated) &&
        try_reflex(world, scope->owner, scope->message, instance, rule))
        return false;
    if (preview != OH_PREVIEW_DONE)
        oh_rule_run(world, scope->owner, scope->message, scope->self, rule, preview == OH_PREVIEW_ALLOWED);
    return preview != OH_PREVIEW_DONE;
}

static bool goes_on(const oh_message *message)
{
    return !(message->flags & (OH_FLAG_CANCELLED | OH_MESSAGE_TURNED));
}

/* For crowds, and for when the listeners change on the way. Those added since `edits` take part from the next stage on.
 */
static OH_NOINLINE void dispatch_carefully(oh_world *world, oh_unit_data *unit, oh_message *message, oh_listener last,
                                           uint32_t edits)
{
    oh_scope scope = {.owner = unit, .message = message};
    while (goes_on(message) && (last = oh_listener_after(world, unit, &last)).rule)
        if (last.added - edits - 1 >= unit->listener_edits - edits)
            hear(world, &scope, last.instance, last.rule);
}

void oh_dispatch_after(oh_world *world, oh_unit_data *unit, oh_message *message, oh_listener after)
{
    dispatch_carefully(world, unit, message, after, unit->listener_edits);
}

static OH_NOINLINE void dispatch_from(oh_world *world, oh_unit_data *unit, oh_message *message, oh_listeners list)
{
    uint32_t edits = unit->listener_edits;
    uint32_t trigger = message->trigger;
    oh_scope scope;
    scope.owner = unit;
    scope.message = message;
    for (; oh_listeners_go_on(list, trigger); list.next++) {
        uint64_t id = list.next->instance;
        const oh_rule *rule = list.next->rule;
        if (OH_UNLIKELY(oh_listener_is_crowd(list.next)) ||
            (hear(world, &scope, id, rule) &&
             OH_UNLIKELY(scope.owner->listener_edits != edits || !goes_on(scope.message)))) {
            dispatch_carefully(world, scope.owner, scope.message, (oh_listener){id, rule, trigger, 0}, edits);
            return;
        }
    }
}

void oh_dispatch(oh_world *world, oh_unit_data *unit, oh_message *message)
{
    dispatch_from(world, unit, message, oh_listeners_from(world, unit, message->trigger));
}

/* Goes on with stage 7 the long way, from some place in the list of the unit whose turn it is. */
static OH_NOINLINE void react_from(oh_world *world, oh_hit_message *hit, double amount, oh_listeners list)
{
    oh_message *message = &hit->message;
    bool is_targets_turn = message->trigger == OH_ON_DAMAGED;
    message->amount = amount;
    oh_hit_complete(hit);
    message->amount = message->dealt;
    message->flags &= ~(uint32_t)OH_MESSAGE_BARE;
    dispatch_from(world, is_targets_turn ? message->target : message->source, message, list);
    if (is_targets_turn && oh_source_reacts(message->source, hit->proc))
        oh_stage(world, OH_ON_HIT, message->source, message);
}

enum { MOST_JOLTS = 8 };

/* Runs reflexes for as long as they come. Returns whether that was all, or else leaves the list at what is left. */
OH_INLINE bool react_by_reflex(oh_world *world, oh_unit_data *unit, oh_message *message, uint32_t trigger,
                               oh_listeners *list, const oh_jolt *jolts, oh_jolt **next)
{
    *list = oh_listeners_from(world, unit, message->trigger = trigger);
    for (; oh_listeners_go_on(*list, trigger); list->next++) {
        const oh_rule *rule = list->next->rule;
        if (OH_UNLIKELY(!rule->sure_reflex || *next == jolts + MOST_JOLTS ||
                        !oh_reflex_run(world, unit, message, oh_instance_of(world, list->next->instance), rule, next)))
            return false;
    }
    return true;
}

void oh_hit_react_plainly(oh_world *world, oh_hit_message *hit)
{
    oh_message *message = &hit->message;
    double amount = message->amount;
    message->amount = message->dealt;
    if (OH_UNLIKELY(!oh_reflexes_may_run(world, message->chain))) {
        message->trigger = OH_ON_DAMAGED;
        react_from(world, hit, amount, oh_listeners_from(world, message->target, OH_ON_DAMAGED));
        return;
    }
    oh_jolt jolts[MOST_JOLTS];
    oh_jolt *end = jolts;
    oh_listeners list;
    if (OH_UNLIKELY((oh_target_reacts(message->target) &&
                     !react_by_reflex(world, message->target, message, OH_ON_DAMAGED, &list, jolts, &end)) ||
                    (oh_source_reacts(message->source, hit->proc) &&
                     !react_by_reflex(world, message->source, message, OH_ON_HIT, &list, jolts, &end)))) {
        oh_jolts_post(world, jolts, end, message);
        react_from(world, hit, amount, list);
        return;
    }
    const oh_jolt *next = jolts;
    if (!world->queue)
        while (next != end && oh_jolt_land(world, next))
            next++;
    if (OH_UNLIKELY(next != end))
        oh_jolts_post(world, next, end, message);
}

void oh_dispatch_own(oh_world *world, oh_message *message)
{
    oh_instance_data *instance = message->instance;
    const oh_def *def = instance->def;
    for (const oh_rule *rule = def->rules; rule < def->rules + def->rule_count && rule->trigger <= message->trigger;
         rule++)
        if (rule->trigger == message->trigger && (oh_is_on(instance) || message->flags & OH_MESSAGE_ALWAYS) &&
            !(rule->reflex && !rule->gated && try_reflex(world, message->target, message, instance, rule)))
            oh_rule_run(world, message->target, message, instance, rule, false);
    if (instance->steps && oh_is_on(instance))
        oh_steps_hear_own(world, instance, message);
}
