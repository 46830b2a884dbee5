/* Each unit's listeners, kept in the order in which they run. */
#include "world/abilities.h"
#include "world/frames.h"

enum { FEW_LISTENERS = 8 };

static bool runs_before(const oh_listener *a, const oh_listener *b)
{
    if (a->rule->order != b->rule->order)
        return a->rule->order < b->rule->order;
    uint64_t a_serial = oh_id_serial(a->instance);
    uint64_t b_serial = oh_id_serial(b->instance);
    if (a_serial != b_serial)
        return a_serial < b_serial;
    return a->rule->wakes != b->rule->wakes ? b->rule->wakes : a->rule->position < b->rule->position;
}

static oh_listener listener_of(const oh_instance_data *instance, const oh_rule *rule)
{
    return (oh_listener){instance->id, rule, rule->trigger, 0};
}

static uint32_t place_of(const oh_listener *listeners, uint32_t count, const oh_listener *listener)
{
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (runs_before(&listeners[middle], listener))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void oh_listener_add(oh_world *world, const oh_instance_data *instance, const oh_rule *rule)
{
    oh_unit_data *unit = oh_owner(world, instance);
    if (!oh_exists(unit))
        return;
    oh_listener listener = listener_of(instance, rule);
    uint32_t place = place_of(oh_vec_items(world, unit->listeners), unit->listeners.count, &listener);
    oh_listener *gap = OH_VEC_INSERT(world, &unit->listeners, oh_listener, place);
    listener.added = ++unit->listener_edits;
    if (gap)
        *gap = listener;
    unit->heard |= oh_trigger_bit(rule->trigger);
}

void oh_listener_remove(oh_world *world, const oh_instance_data *instance, const oh_rule *rule)
{
    oh_unit_data *unit = oh_owner(world, instance);
    oh_listener listener = listener_of(instance, rule);
    oh_listener *listeners = oh_vec_items(world, unit->listeners);
    uint32_t count = unit->listeners.count;
    uint32_t place = place_of(listeners, count, &listener);
    if (place == count || listeners[place].instance != instance->id || listeners[place].rule != rule)
        return;
    OH_VEC_ERASE(world, &unit->listeners, oh_listener, place);
    unit->listener_edits++;
    bool others = (place > 0 && listeners[place - 1].trigger == rule->trigger) ||
                  (place + 1 < count && listeners[place].trigger == rule->trigger);
    if (!others && rule->trigger < OH_BUILT_IN_TRIGGERS)
        unit->heard &= ~oh_trigger_bit(rule->trigger);
}

void oh_listeners_switch(oh_world *world, const oh_instance_data *instance, bool own_hits, bool on)
{
    const oh_def *def = instance->def;
    for (const oh_rule *rule = def->rules; rule < def->rules + def->rule_count; rule++)
        if (rule->trigger > OH_ON_IMPACT && rule->own_hits == own_hits)
            (on ? oh_listener_add : oh_listener_remove)(world, instance, rule);
}

OH_INLINE void hear(oh_world *world, oh_frame *frame, oh_listener listener)
{
    oh_instance_data *instance = oh_instance_of(world, listener.instance);
    const oh_rule *rule = listener.rule;
    if (OH_UNLIKELY(rule->own_hits)
            ? frame->scope.message->def != instance->def || instance->flags & OH_INSTANCE_DISABLED
            : !oh_is_on(instance))
        return;
    if (OH_UNLIKELY(rule->wakes))
        oh_steps_hear(world, instance, rule, frame->scope.message);
    else
        oh_rule_run(world, frame, instance, rule);
}

OH_INLINE uint32_t first_for(const oh_listener *listeners, uint32_t count, uint32_t trigger)
{
    uint32_t low = 0;
    while (count - low > FEW_LISTENERS) {
        uint32_t middle = (low + count) / 2;
        if (listeners[middle].trigger < trigger)
            low = middle + 1;
        else
            count = middle + 1;
    }
    while (low < count && listeners[low].trigger < trigger)
        low++;
    return low;
}

static bool goes_on(const oh_message *message)
{
    return !(message->flags & (OH_FLAG_CANCELLED | OH_MESSAGE_TURNED));
}

/* For when the listeners change on the way. Those added since `edits` take part from the next stage on. */
static OH_NOINLINE void dispatch_carefully(oh_world *world, oh_unit_data *unit, oh_message *message, oh_listener last,
                                           uint32_t edits)
{
    oh_frame frame;
    oh_frame_open(world, &frame, unit, message);
    while (goes_on(message)) {
        const oh_listener *listeners = oh_vec_items(world, unit->listeners);
        uint32_t next = place_of(listeners, unit->listeners.count, &last);
        while (next < unit->listeners.count && !runs_before(&last, &listeners[next]))
            next++;
        if (next == unit->listeners.count || listeners[next].trigger != frame.stage)
            return;
        last = listeners[next];
        if (last.added - edits - 1 >= unit->listener_edits - edits)
            hear(world, &frame, last);
    }
}

void oh_dispatch_after(oh_world *world, oh_unit_data *unit, oh_message *message, oh_listener after)
{
    dispatch_carefully(world, unit, message, after, unit->listener_edits);
}

void oh_dispatch(oh_world *world, oh_unit_data *unit, oh_message *message)
{
    const oh_listener *listeners = oh_vec_items(world, unit->listeners);
    const oh_listener *end = listeners + unit->listeners.count;
    uint32_t edits = unit->listener_edits;
    oh_frame frame;
    oh_frame_open(world, &frame, unit, message);
    for (const oh_listener *next = listeners + first_for(listeners, unit->listeners.count, frame.stage);
         next < end && next->trigger == frame.stage; next++) {
        oh_listener listener = {next->instance, next->rule};
        hear(world, &frame, listener);
        if (OH_UNLIKELY(unit->listener_edits != edits) || !goes_on(message)) {
            dispatch_carefully(world, unit, message, listener, edits);
            return;
        }
    }
}

void oh_dispatch_own(oh_world *world, oh_message *message)
{
    oh_frame frame;
    oh_frame_open(world, &frame, message->target, message);
    oh_instance_data *instance = message->instance;
    const oh_def *def = instance->def;
    for (const oh_rule *rule = def->rules; rule < def->rules + def->rule_count && rule->trigger <= message->trigger;
         rule++)
        if (rule->trigger == message->trigger && (oh_is_on(instance) || message->flags & OH_MESSAGE_ALWAYS))
            oh_rule_run(world, &frame, instance, rule);
    if (instance->steps && oh_is_on(instance))
        oh_steps_hear_own(world, instance, message);
}
