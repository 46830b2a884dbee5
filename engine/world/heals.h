/* A heal's way to its pool. */
#ifndef OH_WORLD_HEALS_H
#define OH_WORLD_HEALS_H

#include "world/messages.h"

typedef struct oh_heal_request {
    oh_unit_data *source;
    const oh_def *via;
    const oh_id_list *tags; /* Must last for the cause. */
    uint32_t pool;          /* Or OH_NONE. */
} oh_heal_request;

OH_INLINE void oh_heal_address(oh_message *heal, double amount, const oh_heal_request *request)
{
    heal->source = request->source;
    heal->def = request->via;
    heal->tags = request->tags;
    heal->amount = amount;
    heal->subject = request->pool == OH_NONE ? heal->target->kind->unit.last_pool : request->pool;
}

OH_INLINE oh_message *oh_heal_send(oh_world *world, oh_unit_data *unit, double amount, const oh_heal_request *request)
{
    oh_message *heal = oh_post(world, OH_RECEIVE_HEAL, unit, sizeof *heal);
    if (OH_LIKELY(heal))
        oh_heal_address(heal, amount, request);
    return heal;
}

/* Sets what the heal deals, and returns what its pool then holds. */
OH_INLINE double oh_heal_fill(oh_message *heal)
{
    const double *pool = &heal->target->cells[heal->subject];
    double room = pool[1] - pool[0];
    heal->dealt = heal->amount < room ? heal->amount : (room > 0 ? room : 0);
    return heal->amount < room ? pool[0] + heal->amount : pool[room > 0];
}

/* The short way, for a heal that no rule hears, no log shows and no formula follows. False for any other. */
OH_INLINE bool oh_heal_unheard(oh_world *world, oh_message *heal)
{
    oh_unit_data *unit = heal->target;
    if ((unit->heard | world->traced) & (OH_IN(RECEIVE_HEAL) | OH_IN(ON_HEALED)) || oh_logs(world, OH_EVENT_HEAL) ||
        !oh_is_alive(unit) || heal->subject == OH_NONE || oh_attribute_is_followed(world, unit, heal->subject))
        return false;
    unit->cells[heal->subject] = oh_heal_fill(heal);
    return true;
}

void oh_heal_deliver(oh_world *world, oh_message *heal);

#endif
