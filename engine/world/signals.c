/* The events that the scripts declare. */
#include "world/messages.h"

bool oh_signal_send(oh_world *world, oh_unit_data *unit, oh_unit_data *source, uint32_t trigger,
                    const oh_record *fields, const oh_time *delay)
{
    const oh_trigger_def *def = &world->rules->triggers[trigger];
    oh_value *values = NULL;
    if ((fields || def->fields.count) && !oh_data_write(world, &def->fields, def->name, &values, fields))
        return false;
    if (!oh_exists(unit))
        return true;
    oh_message delayed = {.target = unit, .trigger = trigger};
    oh_message *message = delay ? &delayed : oh_post(world, trigger, unit, sizeof *message);
    if (!message)
        return true;
    message->source = source;
    message->fields = values;
    oh_instance_data *pending = delay && oh_queue_admits(world) ? oh_pending_make(world, message, *delay) : NULL;
    if (pending && *delay == 0)
        oh_chain_keep(world, pending);
    return pending || !delay || world->dropping;
}

void oh_signal_deliver(oh_world *world, oh_message *message)
{
    if (!oh_exists(message->target))
        return;
    const oh_trigger_def *def = &world->rules->triggers[message->trigger];
    oh_event *event =
        oh_logs(world, OH_EVENT_SIGNAL) ? oh_log_add(world, OH_EVENT_SIGNAL, message->target, message->source) : NULL;
    if (event) {
        event->name = def->name;
        oh_log_fields(world, event, &def->fields, message->fields);
        message->cause = oh_log_index(world, event);
    }
    oh_stage(world, message->trigger, message->target, message);
}
