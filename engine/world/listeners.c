#include "world/listeners.h"

#include "world/frames.h"

static bool runs_before(const oh_listener *a, const oh_listener *b)
{
    if (a->rule->order != b->rule->order)
        return a->rule->order < b->rule->order;
    /* A held hit remembers only the serial of its holder. */
    if (oh_id_serial(a->instance) != oh_id_serial(b->instance) ||
        (oh_listener_is_crowd(a) && a->instance != b->instance))
        return a->instance < b->instance;
    return a->rule->wakes != b->rule->wakes ? b->rule->wakes : a->rule->position < b->rule->position;
}

static oh_listener listener_of(const oh_instance_data *instance, const oh_rule *rule)
{
    const oh_def *def = instance->def;
    return (oh_listener){def->traits & OH_TRAIT_CROWDS ? def->index : instance->id, rule, rule->trigger, 0};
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
        bool fixed = rule->fixed_edit && !oh_listener_is_crowd(list.next) && folded++ < MOST_FOLDED;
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
    oh_listener listener = listener_of(instance, rule);
    listener.added = ++unit->listener_edits;
    if (oh_listener_is_crowd(&listener)) {
        bool listed = oh_crowd_of(world, unit, rule);
        oh_crowd_put(world, unit, rule, (oh_tree_item){instance->id, .bits = listener.added}, OH_FOLD_NONE);
        if (listed)
            return;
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
    oh_listener listener = listener_of(instance, rule);
    unit->listener_edits++;
    if (oh_listener_is_crowd(&listener) && oh_crowd_remove(world, unit, rule, instance->id, OH_FOLD_NONE))
        return;
    oh_listener *listeners = oh_vec_items(world, unit->listeners);
    uint32_t count = unit->listeners.count;
    uint32_t place = place_of(listeners, count, &listener);
    if (place == count || listeners[place].instance != listener.instance || listeners[place].rule != rule)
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

/* The first of a crowd to run after `last`. It has no rule if there is none. */
static oh_listener next_of_crowd(const oh_world *world, const oh_unit_data *unit, oh_listener crowd,
                                 const oh_listener *last)
{
    crowd.instance = last->instance;
    uint64_t serial =
        crowd.rule->order > last->rule->order ? 0 : oh_id_serial(last->instance) + !runs_before(last, &crowd);
    const oh_tree_item *member = oh_tree_from(world, oh_crowd_of(world, unit, crowd.rule), serial << OH_SLOT_BITS);
    return member ? (oh_listener){member->key, crowd.rule, crowd.trigger, (uint32_t)member->bits} : (oh_listener){0};
}

/* Crowds are listed before the others of their order, but their members take their turns by age. */
oh_listener oh_listener_after(const oh_world *world, const oh_unit_data *unit, const oh_listener *last)
{
    const oh_listener *listeners = oh_vec_items(world, unit->listeners);
    uint32_t count = unit->listeners.count;
    uint32_t place = place_of(listeners, count, last);
    oh_listener best = {0};
    for (uint32_t i = unit->crowds ? (uint32_t)(oh_listeners_from(world, unit, last->rule->trigger).next - listeners)
                                   : place;
         i < count && listeners[i].trigger == last->rule->trigger; i++) {
        oh_listener next = listeners[i];
        if (best.rule && best.rule->order < next.rule->order)
            break;
        if (oh_listener_is_crowd(&next) ? next.rule->order < last->rule->order : i < place)
            continue;
        next = oh_listener_is_crowd(&next) ? next_of_crowd(world, unit, next, last) : next;
        if (!next.rule || !runs_before(last, &next))
            continue;
        best = best.rule && runs_before(&best, &next) ? best : next;
        if (!oh_listener_is_crowd(&listeners[i]))
            break;
    }
    return best;
}
