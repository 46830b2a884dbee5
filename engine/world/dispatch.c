/* Each unit's listeners, kept in the order in which they run. */
#include "world/abilities.h"

enum { FEW_LISTENERS = 8 };

static bool runs_before(const oh_listener *a, const oh_listener *b)
{
    if (a->order != b->order)
        return a->order < b->order;
    uint64_t a_serial = oh_id_serial(a->instance);
    uint64_t b_serial = oh_id_serial(b->instance);
    return a_serial != b_serial ? a_serial < b_serial : a->rule->position < b->rule->position;
}

static oh_listener listener_of(const oh_instance_data *instance, const oh_rule *rule)
{
    return (oh_listener){instance->id, rule, rule->trigger, rule->order};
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
    /* A wait and a rule can have the same position. */
    while (place < count && listeners[place].instance == instance->id && listeners[place].rule != rule)
        place++;
    if (place == count || listeners[place].instance != instance->id)
        return;
    OH_VEC_ERASE(world, &unit->listeners, oh_listener, place);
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

OH_INLINE void hear(oh_world *world, oh_unit_data *unit, uint64_t id, const oh_rule *rule, oh_message *message)
{
    oh_instance_data *instance = oh_instance_of(world, id);
    if (rule->own_hits ? message->def != instance->def || instance->flags & (OH_INSTANCE_DISABLED | OH_INSTANCE_REMOVED)
                       : !oh_is_on(instance))
        return;
    if (OH_UNLIKELY(rule->wakes))
        oh_steps_hear(world, instance, rule, message);
    else
        oh_rule_run(world, instance, unit, rule, message);
}

static uint32_t first_for(const oh_listener *listeners, uint32_t count, uint32_t trigger)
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

void oh_dispatch(oh_world *world, oh_unit_data *unit, oh_message *message, const oh_listener *after)
{
    const oh_listener *listeners = oh_vec_items(world, unit->listeners);
    uint32_t total = unit->listeners.count;
    uint32_t first = first_for(listeners, total, message->trigger);
    uint32_t end = first;
    while (end < total && listeners[end].trigger == message->trigger)
        end++;
    while (OH_UNLIKELY(after) && first < end && !runs_before(after, &listeners[first]))
        first++;
    if (end - first == 1) {
        hear(world, unit, listeners[first].instance, listeners[first].rule, message);
        return;
    }
    /* Rules may add and remove listeners. Those added take part from the next stage on. */
    uint32_t count = end - first;
    oh_listener *copy = oh_take(world, &world->scratch, count * sizeof *copy);
    for (uint32_t i = 0; copy && i < count; i++)
        copy[i] = listeners[first + i];
    for (uint32_t i = 0; copy && i < count && !(message->flags & (OH_FLAG_CANCELLED | OH_MESSAGE_TURNED)); i++)
        hear(world, unit, copy[i].instance, copy[i].rule, message);
}

void oh_dispatch_own(oh_world *world, oh_message *message)
{
    oh_instance_data *instance = message->instance;
    const oh_def *def = instance->def;
    for (const oh_rule *rule = def->rules; rule < def->rules + def->rule_count && rule->trigger <= message->trigger;
         rule++)
        if (rule->trigger == message->trigger && (oh_is_on(instance) || message->flags & OH_MESSAGE_ALWAYS))
            oh_rule_run(world, instance, message->target, rule, message);
    if (instance->steps && oh_is_on(instance))
        oh_steps_hear_own(world, instance, message);
}
