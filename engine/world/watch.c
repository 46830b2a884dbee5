/* Live formulas: who follows what, and bringing them all up to date after a change. */
#include "world/abilities.h"
#include "world/modifiers.h"

/* A backstop for circles that run through base formulas or tags, which no check finds beforehand. */
enum { REFRESHES_EACH = 200 };

void oh_mark_dirty(oh_world *world, oh_instance_data *instance)
{
    if (!(instance->flags & (OH_INSTANCE_DIRTY | OH_INSTANCE_REMOVED | OH_INSTANCE_FOLLOWS_SECRETS)) &&
        OH_WORLD_PUSH(world, world->dirty, instance))
        instance->flags |= OH_INSTANCE_DIRTY;
}

typedef struct interest {
    oh_unit_data *unit;
    uint64_t topics;
} interest;

static uint32_t gather(oh_world *world, oh_instance_data *instance, oh_reads reads, interest *interests, uint32_t count)
{
    for (const oh_read *read = reads.items; read < reads.items + reads.count; read++) {
        oh_scope scope = oh_scope_of(world, instance);
        oh_value value = read->unit ? oh_evaluate(world, &scope, read->unit) : OH_NIL;
        if (value.type == OH_TYPE_INSTANCE) {
            /* An instance's position is its own, its target's or its owner's. */
            interests[count++] = (interest){oh_owner(world, value.instance),
                                            OH_TOPIC_DEFINITION(value.instance->def->index) | read->topics};
            value = oh_unit_value(oh_unit_or_none(world, value.instance->target));
        }
        if (value.type == OH_TYPE_UNIT || !read->unit)
            interests[count++] = (interest){read->unit ? value.unit : NULL, read->topics};
    }
    return count;
}

static uint32_t merge(interest *interests, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t j = 0;
        while (j < kept && interests[j].unit != interests[i].unit)
            j++;
        if (j == kept)
            interests[kept++] = interests[i];
        interests[j].topics |= interests[i].topics;
    }
    return kept;
}

static void unsubscribe_others(oh_world *world, oh_instance_data *instance, const interest *interests, uint32_t count)
{
    oh_ids *watching = &((oh_rare *)oh_heap_at(world, instance->rare))->watching;
    uint32_t watched;
    const uint64_t *ids = oh_ids_copy(world, *watching, &watched);
    for (uint32_t i = 0; i < watched; i++) {
        uint64_t id = ids[i];
        oh_unit_data *unit = oh_unit_by_id(world, id);
        bool stale = id && !unit;
        bool kept = false;
        for (uint32_t j = 0; j < count && !stale; j++)
            kept |= interests[j].unit == unit;
        if (kept)
            continue;
        if (!stale)
            oh_watcher_set(world, unit, instance, 0);
        oh_ids_remove(world, watching, id);
    }
}

static uint64_t key_of(const oh_unit_data *unit)
{
    return unit ? unit->id : 0;
}

void oh_watch_begin(oh_world *world, oh_instance_data *instance)
{
    oh_reads own = instance->def->reads;
    const oh_slot_def *slot = instance->def->kind == OH_KIND_ABILITY ? oh_ability_of(world, instance)->slot : NULL;
    oh_reads of_slot = slot ? slot->reads : (oh_reads){0};
    if (!own.count && !of_slot.count && !oh_rare_of(world, instance)->watching.count)
        return;
    interest *interests = oh_take(world, &world->scratch, 2 * sizeof *interests * (own.count + of_slot.count));
    oh_rare *rare = oh_rare_edit(world, instance);
    if (!interests || !rare)
        return;
    uint32_t count = own.count ? gather(world, instance, own, interests, 0) : 0;
    count = merge(interests, of_slot.count ? gather(world, instance, of_slot, interests, count) : count);
    uint32_t known = 0;
    for (uint32_t i = 0; i < count; i++)
        known += oh_ids_have(world, rare->watching, key_of(interests[i].unit));
    if (known < rare->watching.count)
        unsubscribe_others(world, instance, interests, count);
    for (uint32_t i = 0; i < count; i++) {
        if (known < count)
            oh_ids_add(world, &rare->watching, key_of(interests[i].unit));
        oh_watcher_set(world, interests[i].unit, instance, interests[i].topics);
    }
}

void oh_watch_end(oh_world *world, oh_instance_data *instance)
{
    if (instance->rare)
        unsubscribe_others(world, instance, NULL, 0);
}

void oh_report_once(oh_world *world, oh_instance_data *instance, oh_place place)
{
    uint32_t bit = 1U << (uint32_t)(place.line - instance->def->place.line) % 32;
    oh_rare *rare = instance->flags & OH_INSTANCE_DRAFT || world->loading ? NULL : oh_rare_edit(world, instance);
    if (!rare || rare->reported & bit)
        return;
    rare->reported |= bit;
    oh_log_fault(world, instance->def, NULL, place);
}

bool oh_follow(oh_world *world, oh_instance_data *instance, const oh_node *node, oh_range range, double *value)
{
    oh_scope scope = oh_scope_of(world, instance);
    double number = oh_evaluate_within(world, &scope, node, "this formula", range);
    if (OH_LIKELY(scope.health == OH_SOUND)) {
        *value = number;
        return true;
    }
    oh_scope_sound(world, &scope, node);
    oh_report_once(world, instance, node->place);
    return false;
}

static void refresh(oh_world *world, oh_instance_data *instance)
{
    const oh_def *def = instance->def;
    oh_unit_data *owner = oh_owner(world, instance);
    if (def->reads.count || def->kind == OH_KIND_ABILITY)
        oh_watch_begin(world, instance);
    if (def->modifier_count && oh_is_on(instance))
        oh_modifiers_refresh(world, instance, owner);
    if (def->kind == OH_KIND_ABILITY && !world->loading)
        oh_clock_refresh(world, instance);
    for (uint32_t i = 0; oh_def_is_body(def) && i < def->unit.foreign->count; i++)
        oh_attribute_refresh(world, owner, def->unit.foreign->ids[i]);
    if (def->traits & OH_TRAIT_CONDITIONS && !world->loading)
        oh_tree_put(world, &world->unchecked, (oh_tree_item){.key = instance->id}, OH_FOLD_NONE);
}

static void refresh_dirty(oh_world *world)
{
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    uint64_t budget =
        (uint64_t)REFRESHES_EACH * (world->dirty.count + 10) + 5 * (uint64_t)world->state.is.instance_count;
    for (uint32_t i = 0; i < world->dirty.count; i++) {
        oh_instance_data *instance = world->dirty.items[i];
        instance->flags &= ~(uint32_t)OH_INSTANCE_DIRTY;
        if (oh_is_removed(instance) || OH_UNLIKELY(world->status))
            continue;
        if (OH_UNLIKELY(i >= budget)) {
            oh_fail(world, OH_CODE_CYCLE, "its live formulas keep changing what they read, in a circle");
            oh_report_once(world, instance, instance->def->place);
            continue;
        }
        oh_work_admits(world, OH_WORK_OF_REFRESH);
        refresh(world, instance);
        oh_arena_rewind(&world->scratch, mark);
    }
    world->dirty.count = 0;
}

/* Only now, so that a value that moves twice on the way to rest is announced once. */
static void announce_changes(oh_world *world)
{
    for (uint32_t i = 0; i < world->changes.count; i++) {
        oh_change change = world->changes.items[i];
        double value = change.unit->cells[change.attribute];
        change.unit->change = 0;
        if (value == change.old)
            continue;
        oh_event *event = oh_logs(world, OH_EVENT_ATTRIBUTE_CHANGED)
                              ? oh_log_add(world, OH_EVENT_ATTRIBUTE_CHANGED, change.unit, NULL)
                              : NULL;
        if (event) {
            event->name = world->rules->attributes[change.attribute].name;
            event->amount = value;
            event->dealt = value - change.old;
        }
        oh_message *message = oh_raise(world, OH_ON_ATTRIBUTE_CHANGED, change.unit);
        if (message) {
            message->subject = change.attribute;
            message->new_value = value;
            message->old_value = change.old;
        }
    }
    world->changes.count = 0;
}

void oh_settle_changes(oh_world *world)
{
    /* A condition can let an aura in, and with it a ReceiveEffect rule, whose verbs settle too. */
    if (world->settling)
        return;
    world->settling = true;
    for (;;) {
        refresh_dirty(world);
        if (world->changes.count)
            announce_changes(world);
        if (!world->unchecked)
            break;
        oh_instance_data *instance = oh_instance_of(world, oh_tree_first(world, world->unchecked)->key);
        oh_tree_remove(world, &world->unchecked, instance->id, OH_FOLD_NONE);
        if (!oh_is_removed(instance) && OH_LIKELY(!world->status))
            oh_conditions_check(world, instance);
    }
    while (world->switched.count)
        world->switched.items[--world->switched.count]->flags &= ~(uint32_t)(OH_INSTANCE_SWITCHED | OH_INSTANCE_LOCKED);
    world->settling = false;
}
