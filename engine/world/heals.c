#include "world/heals.h"

#include "world/stats.h"

static void complete_entry(oh_world *world, int32_t entry, const oh_message *heal)
{
    oh_event *event = &world->log.events.items[entry];
    event->amount = heal->amount;
    event->dealt = heal->dealt;
    event->flags = heal->flags & OH_PUBLIC_FLAGS;
    oh_log_tags(world, event, heal->tags);
    if (heal->subject != OH_NONE) {
        event->name = world->rules->attributes[heal->subject].name;
        oh_log_left(world, event, heal->target, heal->subject);
    }
}

void oh_heal_deliver(oh_world *world, oh_message *heal)
{
    oh_unit_data *unit = heal->target;
    if (!oh_is_alive(unit))
        return;
    oh_event *event = oh_logs(world, OH_EVENT_HEAL) ? oh_log_add(world, OH_EVENT_HEAL, unit, heal->source) : NULL;
    if (event)
        world->cause = heal->cause = oh_log_index(world, event);
    oh_stage(world, OH_RECEIVE_HEAL, unit, heal);
    if (!oh_is_alive(unit))
        heal->flags |= OH_FLAG_CANCELLED;
    bool lands = !(heal->flags & OH_FLAG_CANCELLED);
    if (lands && heal->subject != OH_NONE) {
        oh_pool_store(world, unit, heal->subject, oh_heal_fill(heal));
        oh_settle(world);
    }
    if (event)
        complete_entry(world, heal->cause, heal);
    if (lands)
        oh_stage(world, OH_ON_HEALED, unit, heal);
}
