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

/* The message's link in the chain lies just before it. */
OH_INLINE oh_message *oh_reflex_post(oh_world *world, const oh_rule *rule, const oh_unit_data *owner,
                                     const oh_message *heard, uint32_t trigger, oh_unit_data *target, size_t size)
{
    oh_link *link = oh_take(world, &world->messages, sizeof *link + size);
    if (OH_UNLIKELY(!link))
        return NULL;
    oh_message *message = (oh_message *)(link + 1);
    *link = (oh_link){heard->chain, rule, oh_id_serial(owner->id), heard->chain ? heard->chain->depth + 1 : 1};
    world->message_count++;
    oh_message_init_after(message, link, heard->cause, trigger, target);
    oh_queue_push(world, message);
    return message;
}

/* False, having done nothing, if the rule needs the long way after all. */
OH_INLINE bool oh_reflex_run(oh_world *world, oh_unit_data *owner, const oh_message *heard,
                             const oh_instance_data *self, const oh_rule *rule)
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
    oh_origin origin = oh_rule_origin(world, self, owner);
    if (action->kind == OH_ACTION_APPLY) {
        if (!oh_quiet_apply(world, target, action->name->definition, &origin))
            return false;
        world->work += rule->cost;
        return true;
    }
    double amount = oh_reflex_amount(action, self, owner, heard);
    if (OH_UNLIKELY(!oh_is_plain_amount(amount) || world->message_count >= world->most.messages))
        return false;
    world->work += rule->cost;
    if (action->kind == OH_ACTION_HEAL) {
        oh_message *heal = oh_reflex_post(world, rule, owner, heard, OH_RECEIVE_HEAL, target, sizeof *heal);
        oh_heal_request request = oh_action_heal(action, origin);
        if (OH_LIKELY(heal))
            oh_heal_address(heal, amount, &request);
    } else {
        oh_message *hit =
            oh_reflex_post(world, rule, owner, heard, OH_MODIFY_OUTGOING_DAMAGE, target, sizeof(oh_hit_message));
        oh_hit_request request = oh_action_hit(action, origin);
        request.flags |= OH_MESSAGE_BARE;
        if (OH_LIKELY(hit))
            oh_hit_address((oh_hit_message *)hit, amount, &request);
    }
    return true;
}

/* A tick that is a reflex on its owner, with nothing else under way. Its hit or heal would be next in the queue, so
 * one that nothing hears lands with no message at all. False, having done nothing, for any other. */
OH_INLINE bool oh_reflex_tick(oh_world *world, const oh_instance_data *self)
{
    const oh_rule *rule = self->def->tick_reflex;
    if (!rule || !world->reflexes || !oh_is_on(self))
        return false;
    const oh_action *action = rule->plan;
    oh_unit_data *owner = oh_owner(world, self);
    double amount = oh_reflex_amount(action, self, owner, NULL);
    if (OH_UNLIKELY(!oh_work_is_routine(world, rule->cost + owner->incoming_cost)))
        return false;
    if (action->kind == OH_ACTION_HEAL) {
        oh_message heal = {.target = owner};
        oh_heal_request request = oh_action_heal(action, (oh_origin){0});
        oh_heal_address(&heal, amount, &request);
        if (!oh_is_plain_amount(amount) || !oh_heal_unheard(world, &heal))
            return false;
    } else {
        const oh_unit_data *source = oh_rule_origin(world, self, owner).source;
        double dealt;
        if (!oh_hit_leaves_plainly(world, source) || oh_hit_has_reactions(owner, source, action->proc) ||
            !oh_hit_drain_plainly(world, owner, amount, &dealt))
            return false;
    }
    world->work += rule->cost;
    return true;
}

#endif
