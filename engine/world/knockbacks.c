#include "world/messages.h"
#include "world/space.h"
#include "world/stats.h"

static oh_vec3 away(const oh_unit_data *target, const oh_unit_data *source, const oh_vec3 *from)
{
    oh_vec3 facing = source ? source->facing : oh_vec3_scale(target->facing, -1);
    /* Level, or the unit would be left in the air or under the ground. */
    oh_vec3 otherwise = oh_vec3_direction((oh_vec3){facing.x, facing.y, 0}, (oh_vec3){1, 0, 0});
    if (!from && source)
        from = &source->at;
    if (!from)
        return otherwise;
    return oh_vec3_direction((oh_vec3){target->at.x - from->x, target->at.y - from->y, 0}, otherwise);
}

oh_knockback *oh_knockback_make(oh_world *world, oh_unit_data *target, oh_unit_data *source, const oh_def *via,
                                const oh_knockback_def *def, const oh_vec3 *from)
{
    oh_knockback knockback = {.message = oh_message_make(world, OH_RECEIVE_KNOCKBACK, target),
                              .direction = oh_vec3_direction(def->direction, away(target, source, from)),
                              .distance = def->distance,
                              .height = def->height,
                              .duration = def->duration,
                              .kind = def->kind ? oh_value_keep(world, oh_text_value(def->kind)).text : NULL};
    knockback.message.source = source;
    knockback.message.def = via;
    return oh_duplicate(world, &world->messages, &knockback, sizeof knockback);
}

void oh_knockback_send(oh_world *world, oh_knockback *knockback)
{
    if (knockback && !(knockback->message.flags & OH_FLAG_CANCELLED) && oh_queue_admits(world))
        oh_queue_push(world, &knockback->message);
}

void oh_knockback_deliver(oh_world *world, oh_knockback *knockback)
{
    oh_message *message = &knockback->message;
    oh_unit_data *unit = message->target;
    if (!oh_is_alive(unit))
        return;
    oh_event *event =
        oh_logs(world, OH_EVENT_KNOCKBACK) ? oh_log_add(world, OH_EVENT_KNOCKBACK, unit, message->source) : NULL;
    if (event)
        world->cause = message->cause = oh_log_index(world, event);
    oh_stage(world, OH_RECEIVE_KNOCKBACK, unit, message);
    if (!oh_is_alive(unit))
        message->flags |= OH_FLAG_CANCELLED;
    bool lands = !(message->flags & OH_FLAG_CANCELLED);
    oh_vec3 end = lands ? oh_motion_push(world, unit, knockback) : unit->at;
    oh_settle(world);
    if (event) {
        event = &world->log.events.items[message->cause];
        event->name = oh_log_string(world, knockback->kind);
        event->amount = knockback->distance;
        event->dealt = knockback->height;
        event->duration = knockback->duration;
        event->at = end;
        event->flags = message->flags & OH_PUBLIC_FLAGS;
    }
    if (lands)
        oh_stage(world, OH_ON_KNOCKBACK, unit, message);
}
