/* A unit's attributes, pools and tags, and the live formulas that follow them. */
#ifndef OH_WORLD_STATS_H
#define OH_WORLD_STATS_H

#include "world/messages.h"

/* watchers.c */
/* `unit` is NULL for every unit. No topics: stop watching. */
void oh_watcher_set(oh_world *world, oh_unit_data *unit, const oh_instance_data *instance, uint64_t topics);
void oh_touch_watchers(oh_world *world, const oh_unit_data *unit, uint64_t topics);
void oh_touch_watchers_of(oh_world *world, oh_unit_data *unit, uint64_t topics, uint32_t name);

/* Says that something about a unit has changed. */
OH_INLINE void oh_touch(oh_world *world, const oh_unit_data *unit, uint64_t topics)
{
    if (OH_UNLIKELY((unit->watched | world->state.is.watched) & topics))
        oh_touch_watchers(world, unit, topics);
}

/* The same for one name, with a tag's ancestors. It spares those who follow other names with these topics. */
OH_INLINE void oh_touch_named(oh_world *world, oh_unit_data *unit, uint64_t topics, uint32_t name)
{
    if (OH_UNLIKELY((unit->watched | world->state.is.watched) & topics))
        oh_touch_watchers_of(world, unit, topics, name);
}

OH_INLINE void oh_touch_definition(oh_world *world, oh_unit_data *unit, const oh_def *def)
{
    /* No formula names a hidden kind. */
    uint32_t name = def->kind < OH_KIND_COUNT ? oh_name(OH_NAMES_DEFINITION, def->index) : OH_ANY_NAME;
    oh_touch_named(world, unit, OH_TOPIC_DEFINITION(def->index), name);
}

/* watch.c */
void oh_mark_dirty(oh_world *world, oh_instance_data *instance);

/* Says that an instance's stacks, state, level, source or target has changed. */
OH_INLINE void oh_instance_changed(oh_world *world, oh_instance_data *instance, oh_unit_data *owner)
{
    if (instance->def->traits & OH_TRAIT_LIVE)
        oh_mark_dirty(world, instance);
    oh_touch_definition(world, owner, instance->def);
}

void oh_watch_begin(oh_world *world, oh_instance_data *instance);
void oh_watch_end(oh_world *world, oh_instance_data *instance);
/* Call it when a unit is dying no longer, since encounters wait for that. */
void oh_encounters_reconsider(oh_world *world, const oh_unit_data *unit);
void oh_settle_changes(oh_world *world);

/* Brings every live formula and condition up to date. Each verb ends with it. */
OH_INLINE void oh_settle(oh_world *world)
{
    if (world->dirty.count | world->changes.count)
        oh_settle_changes(world);
}

/* A live formula's value. After a fault it reports that once for the instance, and returns false. */
bool oh_follow(oh_world *world, oh_instance_data *instance, const oh_node *node, oh_range range, double *value);
void oh_report_once(oh_world *world, oh_instance_data *instance, oh_place place);

/* conditions.c */
void oh_conditions_check(oh_world *world, oh_instance_data *instance);
/* Whether a condition holds. A fault counts as false, and is reported once. */
bool oh_condition_holds(oh_world *world, oh_instance_data *instance, const oh_node *condition);

/* attributes.c */
OH_COLD void oh_unit_report_once(oh_world *world, oh_unit_data *unit, oh_place place);
double oh_attribute_base(oh_world *world, oh_unit_data *unit, uint32_t attribute);
/* Computes it afresh, and then those that follow it. */
void oh_attribute_refresh(oh_world *world, oh_unit_data *unit, uint32_t attribute);
/* The same, but tells nobody: for a unit that is being made. */
void oh_attribute_compute(oh_world *world, oh_unit_data *unit, uint32_t attribute);
void oh_attribute_changed(oh_world *world, oh_unit_data *unit, uint32_t attribute, double old);
/* These take a pool too. False after an error. */
bool oh_attribute_set(oh_world *world, oh_unit_data *unit, uint32_t attribute, double value);
bool oh_attribute_change(oh_world *world, oh_unit_data *unit, uint32_t attribute, double delta);
oh_adjustment *oh_adjustment_edit(oh_world *world, oh_unit_data *unit, uint32_t attribute);
oh_explanation oh_attribute_explain(oh_world *world, oh_unit_data *unit, uint32_t attribute, oh_arena *arena);

OH_INLINE bool oh_modifier_is_before(const oh_applied *applied, uint32_t attribute, uint64_t instance)
{
    return applied->attribute < attribute || (applied->attribute == attribute && applied->instance < instance);
}

/* The first of a unit's modifiers that is at or after this attribute and instance. */
OH_INLINE uint32_t oh_modifiers_place(const oh_applied *applied, uint32_t count, uint32_t attribute, uint64_t instance)
{
    uint32_t low = 0;
    /* A few are quicker to walk than to halve. */
    while (OH_UNLIKELY(count - low > 8)) {
        uint32_t middle = (low + count) / 2;
        if (oh_modifier_is_before(&applied[middle], attribute, instance))
            low = middle + 1;
        else
            count = middle;
    }
    while (low < count && oh_modifier_is_before(&applied[low], attribute, instance))
        low++;
    return low;
}

/* pools.c */
/* Writes what a pool holds. The caller sees to its bounds, and to death. */
OH_INLINE void oh_pool_store(oh_world *world, oh_unit_data *unit, uint32_t pool, double value)
{
    double old = unit->cells[pool];
    unit->cells[pool] = value;
    if (OH_UNLIKELY(oh_attribute_is_followed(world, unit, pool)) && value != old)
        oh_attribute_changed(world, unit, pool, old);
}

void oh_pool_set(oh_world *world, oh_unit_data *unit, uint32_t pool, double value);
/* Starts a pool at `value`, or at its own start if that is NULL. */
void oh_pool_fill(oh_world *world, oh_unit_data *unit, uint32_t pool, const double *value);
void oh_pools_need_fitting(oh_world *world, oh_unit_data *unit);

/* tags.c */
OH_INLINE uint64_t *oh_tag_word(oh_unit_data *unit, size_t tag)
{
    return (uint64_t *)(void *)unit - 1 - tag / 64;
}

OH_INLINE bool oh_tag_held(oh_unit_data *unit, size_t tag)
{
    return (*oh_tag_word(unit, tag) & (uint64_t)1 << tag % 64) != 0;
}

/* All zero if the unit lacks the tag. */
oh_tag_count oh_tag_counts(const oh_world *world, const oh_unit_data *unit, uint32_t tag);
/* Adds holds, or removes them if `holds` is negative. `loose` ones are those of add_tag. */
void oh_tag_adjust(oh_world *world, oh_unit_data *unit, uint32_t tag, int32_t holds, bool loose);
void oh_tags_adjust(oh_world *world, oh_unit_data *unit, const oh_id_list *tags, int32_t holds, bool loose);

#endif
