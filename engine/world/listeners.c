#include "world/listeners.h"

#include "world/frames.h"

/* A unit lists this many singly. Those that come after that go in the crowd of their order. */
enum { FEW_LISTENERS = 64, RANK_BITS = 63 - OH_SERIAL_BITS };

/* Its place among those of one order. It has only the serial, which is all that a held hit remembers of its holder. */
static uint64_t key_of(const oh_listener *listener)
{
    return oh_id_serial(listener->instance) << RANK_BITS | listener->rule->rank;
}

static bool runs_before(const oh_listener *a, const oh_listener *b)
{
    return a->rule->order != b->rule->order ? a->rule->order < b->rule->order : key_of(a) < key_of(b);
}

static oh_tree_item as_member(const oh_listener *listener)
{
    return (oh_tree_item){key_of(listener), .bits = (uint64_t)listener->added << 32 | oh_id_slot(listener->instance)};
}

/* The first of a crowd from a key on. It has no rule if there is none. */
static oh_listener member_from(const oh_world *world, const oh_unit_data *unit, const oh_rule *crowd, uint64_t key)
{
    const oh_tree_item *member = oh_tree_from(world, oh_crowd_of(world, unit, crowd), key);
    if (!member)
        return (oh_listener){0};
    const oh_instance_data *instance = oh_instance_at(world, (uint32_t)member->bits);
    return (oh_listener){instance->id, oh_rule_ranked(instance->def, member->key & ((1U << RANK_BITS) - 1)),
                         crowd->trigger, (uint32_t)(member->bits >> 32)};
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

/* Flat weaknesses and resistances come to the same for every hit, so they are folded when they come and go. */
static void fold_incoming(oh_world *world, oh_unit_data *unit)
{
    /* Each change folds them all again. */
    enum { MOST_FOLDED = 32 };
    oh_hit_sum sum = {.multiply = 1};
    oh_arena_mark mark = oh_arena_here(&world->messages);
    unit->incoming = oh_hit_sum_fold(&sum);
    unit->incoming_cost = 0;
    oh_listeners list = oh_listeners_from(world, unit, OH_MODIFY_INCOMING_DAMAGE);
    for (uint32_t folded = 0; oh_listeners_go_on(list, OH_MODIFY_INCOMING_DAMAGE); list.next++) {
        const oh_rule *rule = list.next->rule;
        bool fixed = rule->fixed_edit && folded++ < MOST_FOLDED;
        if (fixed) {
            unit->incoming_cost += rule->cost;
            oh_hit_sum_add(world, &sum, oh_action_operation(rule->plan), rule->plan->amount->constant.number,
                           oh_action_bucket(rule->plan), NULL);
            unit->incoming = oh_hit_sum_fold(&sum);
        }
        if (!fixed || !(fabs(unit->incoming.add) < OH_FAR_FROM_OVERFLOW &&
                        fabs(unit->incoming.multiply) < OH_FAR_FROM_OVERFLOW)) {
            unit->incoming.multiply = NAN;
            break;
        }
    }
    oh_arena_rewind(&world->messages, mark);
}

void oh_listener_add(oh_world *world, const oh_instance_data *instance, const oh_rule *rule)
{
    oh_unit_data *unit = oh_owner(world, instance);
    if (!oh_exists(unit))
        return;
    oh_listener listener = {instance->id, rule, rule->trigger, ++unit->listener_edits};
    if (instance->def->traits & OH_TRAIT_CROWDS || unit->listeners.count >= FEW_LISTENERS) {
        bool listed = oh_crowd_of(world, unit, rule->crowd);
        oh_crowd_put(world, unit, rule->crowd, as_member(&listener), OH_FOLD_NONE);
        if (listed || world->status)
            return;
        listener = (oh_listener){0, rule->crowd, rule->trigger};
    }
    uint32_t place = place_of(oh_vec_items(world, unit->listeners), unit->listeners.count, &listener);
    oh_listener *gap = OH_VEC_INSERT(world, &unit->listeners, oh_listener, place);
    if (gap)
        *gap = listener;
    unit->heard |= oh_trigger_bit(rule->trigger);
    if (rule->trigger == OH_MODIFY_INCOMING_DAMAGE)
        fold_incoming(world, unit);
}

void oh_listener_remove(oh_world *world, const oh_instance_data *instance, const oh_rule *rule)
{
    oh_unit_data *unit = oh_owner(world, instance);
    oh_listener listener = {instance->id, rule, rule->trigger};
    unit->listener_edits++;
    if (unit->crowds && oh_tree_find(world, oh_crowd_of(world, unit, rule->crowd), key_of(&listener))) {
        if (oh_crowd_remove(world, unit, rule->crowd, key_of(&listener), OH_FOLD_NONE))
            return;
        listener = (oh_listener){0, rule->crowd, rule->trigger};
    }
    oh_listener *listeners = oh_vec_items(world, unit->listeners);
    uint32_t count = unit->listeners.count;
    uint32_t place = place_of(listeners, count, &listener);
    if (place == count || listeners[place].instance != listener.instance || listeners[place].rule != listener.rule)
        return;
    OH_VEC_ERASE(world, &unit->listeners, oh_listener, place);
    bool others = (place > 0 && listeners[place - 1].trigger == rule->trigger) ||
                  (place + 1 < count && listeners[place].trigger == rule->trigger);
    if (!others && rule->trigger < OH_BUILT_IN_TRIGGERS)
        unit->heard &= ~oh_trigger_bit(rule->trigger);
    if (rule->trigger == OH_MODIFY_INCOMING_DAMAGE)
        fold_incoming(world, unit);
}

void oh_listeners_switch(oh_world *world, const oh_instance_data *instance, bool own_hits, bool on)
{
    const oh_def *def = instance->def;
    for (const oh_rule *rule = def->rules; rule < def->rules + def->rule_count; rule++)
        if (rule->trigger > OH_ON_IMPACT && rule->own_hits == own_hits)
            (on ? oh_listener_add : oh_listener_remove)(world, instance, rule);
}

/* A crowd is listed before the others of its order, but its members take their turns by age. */
oh_listener oh_listener_after(const oh_world *world, const oh_unit_data *unit, const oh_listener *last)
{
    uint32_t trigger = last->rule->trigger;
    oh_listeners list = {oh_vec_items(world, unit->listeners)};
    list.end = list.next + unit->listeners.count;
    list.next += place_of(list.next, unit->listeners.count, last);
    list.next += list.next != list.end && !runs_before(last, list.next);
    oh_listener member = {0};
    if (unit->crowds && oh_exists(unit))
        member = member_from(world, unit, last->rule->crowd, key_of(last) + 1);
    if (!member.rule && oh_listeners_go_on(list, trigger) && oh_listener_is_crowd(list.next))
        member = member_from(world, unit, list.next++->rule, 0);
    return oh_listeners_go_on(list, trigger) && (!member.rule || runs_before(list.next, &member)) ? *list.next : member;
}
