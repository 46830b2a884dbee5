/* Each unit's listeners, kept in the order in which they run. */
#include "world/abilities.h"
#include "world/frames.h"

enum { FEW_LISTENERS = 8 };

static bool is_crowd(const oh_listener *listener)
{
    return !oh_id_serial(listener->instance);
}

static bool runs_before(const oh_listener *a, const oh_listener *b)
{
    if (a->rule->order != b->rule->order)
        return a->rule->order < b->rule->order;
    /* A held hit remembers only the serial of its holder. */
    if (oh_id_serial(a->instance) != oh_id_serial(b->instance) || (is_crowd(a) && a->instance != b->instance))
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

/* Flat weaknesses and resistances come to the same for every hit, so they are folded when they come and go. */
static void fold_incoming(oh_world *world, oh_unit_data *unit)
{
    const oh_listener *listeners = oh_vec_items(world, unit->listeners);
    oh_hit_sum sum = {.multiply = 1};
    oh_arena_mark mark = oh_arena_here(&world->messages);
    unit->incoming = oh_hit_sum_fold(&sum);
    unit->incoming_cost = 0;
    for (uint32_t i = first_for(listeners, unit->listeners.count, OH_MODIFY_INCOMING_DAMAGE);
         i < unit->listeners.count && listeners[i].trigger == OH_MODIFY_INCOMING_DAMAGE; i++) {
        const oh_action *edit = listeners[i].rule->plan;
        bool fixed = listeners[i].rule->fixed_edit && !is_crowd(&listeners[i]);
        if (fixed) {
            unit->incoming_cost += listeners[i].rule->cost;
            oh_hit_sum_add(world, &sum, oh_action_operation(edit), edit->amount->constant.number,
                           oh_action_bucket(edit), NULL);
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
    if (is_crowd(&listener)) {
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
    if (is_crowd(&listener) && oh_crowd_remove(world, unit, rule, instance->id, OH_FOLD_NONE))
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

/* Returns false if all that it did was arithmetic on the message. */
OH_INLINE bool hear(oh_world *world, oh_scope *scope, uint64_t id, const oh_rule *rule)
{
    oh_instance_data *instance = scope->self = oh_instance_of(world, id);
    if (OH_UNLIKELY(rule->own_hits) ? scope->message->def != instance->def || instance->flags & OH_INSTANCE_DISABLED
                                    : !oh_is_on(instance))
        return false;
    if (OH_UNLIKELY(rule->wakes)) {
        oh_steps_hear(world, instance, rule, scope->message);
        return true;
    }
    oh_preview preview = oh_rule_preview(world, scope, rule);
    if (preview != OH_PREVIEW_DONE)
        oh_rule_run(world, scope->owner, scope->message, scope->self, rule, preview == OH_PREVIEW_ALLOWED);
    return preview != OH_PREVIEW_DONE;
}

static bool goes_on(const oh_message *message)
{
    return !(message->flags & (OH_FLAG_CANCELLED | OH_MESSAGE_TURNED));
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

/* The same among all. Crowds are listed before the others of their order, but their members take their turns by age. */
static oh_listener next_after(const oh_world *world, const oh_unit_data *unit, const oh_listener *last)
{
    const oh_listener *listeners = oh_vec_items(world, unit->listeners);
    uint32_t count = unit->listeners.count;
    uint32_t place = place_of(listeners, count, last);
    oh_listener best = {0};
    for (uint32_t i = unit->crowds ? first_for(listeners, count, last->rule->trigger) : place;
         i < count && listeners[i].trigger == last->rule->trigger; i++) {
        oh_listener next = listeners[i];
        if (best.rule && best.rule->order < next.rule->order)
            break;
        if (is_crowd(&next) ? next.rule->order < last->rule->order : i < place)
            continue;
        next = is_crowd(&next) ? next_of_crowd(world, unit, next, last) : next;
        if (!next.rule || !runs_before(last, &next))
            continue;
        best = best.rule && runs_before(&best, &next) ? best : next;
        if (!is_crowd(&listeners[i]))
            break;
    }
    return best;
}

/* For crowds, and for when the listeners change on the way. Those added since `edits` take part from the next stage on.
 */
static OH_NOINLINE void dispatch_carefully(oh_world *world, oh_unit_data *unit, oh_message *message, oh_listener last,
                                           uint32_t edits)
{
    oh_scope scope = {.owner = unit, .message = message};
    while (goes_on(message) && (last = next_after(world, unit, &last)).rule)
        if (last.added - edits - 1 >= unit->listener_edits - edits)
            hear(world, &scope, last.instance, last.rule);
}

void oh_dispatch_after(oh_world *world, oh_unit_data *unit, oh_message *message, oh_listener after)
{
    dispatch_carefully(world, unit, message, after, unit->listener_edits);
}

void oh_dispatch(oh_world *world, oh_unit_data *unit, oh_message *message)
{
    const oh_listener *next = oh_vec_items(world, unit->listeners);
    const oh_listener *end = next + unit->listeners.count;
    uint32_t edits = unit->listener_edits;
    uint32_t trigger = message->trigger;
    oh_scope scope;
    scope.owner = unit;
    scope.message = message;
    for (next += first_for(next, unit->listeners.count, trigger); next < end && next->trigger == trigger; next++) {
        uint64_t id = next->instance;
        const oh_rule *rule = next->rule;
        if (OH_UNLIKELY(is_crowd(next)) ||
            (hear(world, &scope, id, rule) &&
             OH_UNLIKELY(scope.owner->listener_edits != edits || !goes_on(scope.message)))) {
            dispatch_carefully(world, scope.owner, scope.message, (oh_listener){id, rule, trigger, 0}, edits);
            return;
        }
    }
}

void oh_dispatch_own(oh_world *world, oh_message *message)
{
    oh_instance_data *instance = message->instance;
    const oh_def *def = instance->def;
    for (const oh_rule *rule = def->rules; rule < def->rules + def->rule_count && rule->trigger <= message->trigger;
         rule++)
        if (rule->trigger == message->trigger && (oh_is_on(instance) || message->flags & OH_MESSAGE_ALWAYS))
            oh_rule_run(world, message->target, message, instance, rule, false);
    if (instance->steps && oh_is_on(instance))
        oh_steps_hear_own(world, instance, message);
}
