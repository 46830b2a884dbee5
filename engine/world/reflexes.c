#include "world/reflexes.h"

/* The message's link in the chain lies just before it. */
OH_INLINE oh_message *post(oh_world *world, const oh_jolt *jolt, const oh_message *heard, uint32_t trigger, size_t size)
{
    oh_link *link = oh_take(world, &world->messages, sizeof *link + size);
    if (OH_UNLIKELY(!link))
        return NULL;
    oh_message *message = (oh_message *)(link + 1);
    *link =
        (oh_link){heard->chain, jolt->rule, oh_id_serial(jolt->owner->id), heard->chain ? heard->chain->depth + 1 : 1};
    oh_message_init_after(message, link, heard->cause, trigger, jolt->target);
    oh_queue_push(world, message);
    return message;
}

void oh_jolts_post(oh_world *world, const oh_jolt *first, const oh_jolt *end, const oh_message *heard)
{
    for (const oh_jolt *jolt = first; jolt != end; jolt++) {
        const oh_action *action = jolt->rule->plan;
        oh_origin origin = oh_rule_origin(world, jolt->self, jolt->owner);
        if (action->kind == OH_ACTION_HEAL) {
            oh_message *heal = post(world, jolt, heard, OH_RECEIVE_HEAL, sizeof *heal);
            oh_heal_request request = oh_action_heal(action, origin);
            if (OH_LIKELY(heal))
                oh_heal_address(heal, jolt->amount, &request);
        } else {
            oh_message *hit = post(world, jolt, heard, OH_MODIFY_OUTGOING_DAMAGE, sizeof(oh_hit_message));
            oh_hit_request request = oh_action_hit(action, origin);
            request.flags |= OH_MESSAGE_BARE;
            if (OH_LIKELY(hit))
                oh_hit_address((oh_hit_message *)hit, jolt->amount, &request);
        }
    }
}
