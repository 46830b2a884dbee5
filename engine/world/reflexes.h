/* The short way for a rule that is one hit, heal or quiet effect of a simple amount. It needs no frame, since it can
 * neither fail nor run another rule. Whatever might make it fail sends it the long way before anything is done. */
#ifndef OH_WORLD_REFLEXES_H
#define OH_WORLD_REFLEXES_H

#include "world/frames.h"
#include "world/quiet_effects.h"

/* What every reflex for a message with this chain needs. */
OH_INLINE bool oh_reflexes_may_run(const oh_world *world, const oh_link *chain)
{
    return world->reflexes && !(world->dropping | world->dirty.count | world->changes.count | world->unfitted.count) &&
           (!chain || chain->depth < world->most.chain_depth);
}

/* `message` may be NULL unless the amount reads it. */
OH_INLINE double oh_reflex_amount(const oh_action *action, const oh_instance_data *self, const oh_unit_data *owner,
                                  const oh_message *message)
{
    const oh_leaf *leaf = &action->leaf;
    if (!leaf->kind)
        return leaf->factor;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a tick has no amount to read. */
    return leaf->factor * (leaf->kind == OH_LEAF_AMOUNT   ? message->amount
                           : leaf->kind == OH_LEAF_STACKS ? self->stacks
                                                          : owner->cells[leaf->index]);
}

/* A reflex's hit or heal, before it is a message. One that would be next in the queue may never need to be. */
typedef struct oh_jolt {
    const oh_rule *rule;
    const oh_instance_data *self;
    oh_unit_data *owner, *target;
    double amount;
} oh_jolt;

/* Queues some, which one message set off. */
void oh_jolts_post(oh_world *world, const oh_jolt *first, const oh_jolt *end, const oh_message *heard);

/* False, having done nothing, if anything would hear it. */
OH_INLINE bool oh_jolt_land(oh_world *world, const oh_jolt *jolt)
{
    const oh_action *action = jolt->rule->plan;
    if (action->kind == OH_ACTION_HEAL) {
        oh_message heal = {.target = jolt->target};
        oh_heal_request request = oh_action_heal(action, (oh_origin){0});
        oh_heal_address(&heal, jolt->amount, &request);
        return oh_heal_unheard(world, &heal);
    }
    const oh_unit_data *source = oh_rule_origin(world, jolt->self, jolt->owner).source;
    double dealt;
    return oh_hit_leaves_plainly(world, source) && !oh_hit_has_reactions(jolt->target, source, action->proc) &&
           oh_hit_drain_plainly(world, jolt->target, jolt->amount, &dealt);
}

/* A hit or heal is put at `*next`, which moves on. False, having done nothing, if the rule needs the long way. */
OH_INLINE bool oh_reflex_run(oh_world *world, oh_unit_data *owner, const oh_message *heard,
                             const oh_instance_data *self, const oh_rule *rule, oh_jolt **next)
{
    const oh_action *action = rule->plan;
    oh_unit_data *target = action->receiver == OH_ON_OWNER    ? owner
                           : action->receiver == OH_ON_SOURCE ? heard->source
                                                              : heard->target;
    for (const oh_link *link = heard->chain; OH_UNLIKELY(link); link = link->parent)
        if (link->rule == rule)
            return false;
    if (OH_UNLIKELY(!target || !oh_work_is_routine(world, rule->cost)))
        return false;
    if (action->kind == OH_ACTION_APPLY) {
        oh_origin origin = oh_rule_origin(world, self, owner);
        if (!oh_quiet_apply(world, target, action->name->definition, &origin))
            return false;
    } else {
        double amount = oh_reflex_amount(action, self, owner, heard);
        if (OH_UNLIKELY(!oh_is_plain_amount(amount) || world->message_count >= world->most.messages))
            return false;
        world->message_count++;
        *(*next)++ = (oh_jolt){rule, self, owner, target, amount};
    }
    world->work += rule->cost;
    return true;
}

/* A tick that is a reflex on its owner, with nothing else under way. False, having done nothing, unless it lands. */
OH_INLINE bool oh_reflex_tick(oh_world *world, const oh_instance_data *self)
{
    const oh_rule *rule = self->def->tick_reflex;
    if (!rule || !world->reflexes || !oh_is_on(self))
        return false;
    oh_unit_data *owner = oh_owner(world, self);
    oh_jolt jolt = {rule, self, owner, owner, oh_reflex_amount(rule->plan, self, owner, NULL)};
    if (OH_UNLIKELY(!oh_work_is_routine(world, rule->cost + owner->incoming_cost) ||
                    !oh_is_plain_amount(jolt.amount)) ||
        !oh_jolt_land(world, &jolt))
        return false;
    world->work += rule->cost;
    return true;
}

#endif
