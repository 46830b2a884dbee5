/* Putting an instance's modifiers on its owner, and keeping their values current. Every buff comes through here, so
 * the common cases are inline. */
#ifndef OH_WORLD_MODIFIERS_H
#define OH_WORLD_MODIFIERS_H

#include "world/formulas.h"

/* For one with a condition, or that reads more than its own instance. */
void oh_modifier_evaluate_fully(oh_world *world, oh_instance_data *instance, oh_applied *applied);
/* A unit lists this many singly. Those that come on after that go in crowds. */
enum { OH_FEW_MODIFIERS = 64 };

OH_INLINE bool oh_has_many_modifiers(const oh_unit_data *unit)
{
    return unit->modifiers.count + unit->outranked >= OH_FEW_MODIFIERS;
}

/* The serial of its latest application. One that got its override from a reload counts from when it began. */
OH_INLINE uint64_t oh_last_applied(const oh_world *world, const oh_instance_data *instance)
{
    uint64_t applied = oh_rare_of(world, instance)->applied;
    return applied ? applied : oh_id_serial(instance->id);
}

OH_INLINE bool oh_is_crowded(const oh_instance_data *instance)
{
    return (instance->def->traits & OH_TRAIT_CROWDS) | (instance->flags & OH_INSTANCE_CROWDED);
}

/* crowd_modifiers.c: these are for an instance that is crowded. */
oh_crowd_member *oh_crowd_member_of(const oh_world *world, const oh_instance_data *instance,
                                    const oh_modifier *modifier);
/* The first crowded instance from a key on that has a modifier which reads anything. See oh_reader_key(). */
const oh_tree_item *oh_crowded_reader_from(const oh_world *world, const oh_unit_data *unit, uint64_t key);
/* Attaches, refreshes or detaches its modifiers. */
void oh_crowd_modifiers_update(oh_world *world, oh_instance_data *instance, oh_unit_data *owner, bool stays);

OH_INLINE uint64_t oh_reader_key(uint32_t attribute, uint64_t instance)
{
    return (uint64_t)attribute << OH_SERIAL_BITS | oh_id_serial(instance);
}

/* For one that reads anything, just before it goes, since that may open a circle that held another back. */
void oh_modifier_leave(oh_world *world, const oh_unit_data *owner, oh_applied *applied);

OH_INLINE double oh_linear_value(const oh_modifier *modifier, uint32_t stacks)
{
    return modifier->fixed + modifier->each * stacks;
}

OH_INLINE void oh_modifier_evaluate(oh_world *world, oh_instance_data *instance, oh_applied *applied)
{
    const oh_modifier *modifier = applied->modifier;
    if (OH_LIKELY(modifier->linear))
        applied->value = oh_linear_value(modifier, instance->stacks);
    else
        oh_modifier_evaluate_fully(world, instance, applied);
}

/* A unit's modifiers, and a place among them. */
typedef struct oh_modifier_list {
    oh_applied *first, *at, *end;
} oh_modifier_list;

/* Its place is the end. */
OH_INLINE oh_modifier_list oh_modifiers_of(const oh_world *world, const oh_unit_data *unit)
{
    oh_applied *first = oh_vec_items(world, unit->modifiers);
    return (oh_modifier_list){first, first + unit->modifiers.count, first + unit->modifiers.count};
}

/* Moves to an instance's entry. False if it has none, as on a despawned unit. */
OH_INLINE bool oh_modifiers_seek(oh_modifier_list *list, const oh_instance_data *instance, const oh_modifier *modifier)
{
    for (list->at = list->end; OH_LIKELY(list->at != list->first);)
        if (OH_LIKELY((--list->at)->instance == instance->id && list->at->modifier == modifier))
            return true;
    return false;
}

/* Makes an entry with no value yet, and moves to it. The caller sees to the room, and to the unit's count. */
OH_INLINE void oh_modifiers_insert(oh_modifier_list *list, const oh_instance_data *instance,
                                   const oh_modifier *modifier)
{
    for (list->at = list->end++;
         list->at != list->first && !oh_modifier_is_before(list->at - 1, modifier->attribute, instance->id + 1);
         list->at--)
        *list->at = list->at[-1];
    *list->at = (oh_applied){instance->id, modifier, .attribute = modifier->attribute, .adds = modifier->adds};
}

OH_INLINE void oh_modifiers_erase(oh_modifier_list *list)
{
    list->end--;
    for (oh_applied *next = list->at; next != list->end; next++)
        *next = next[1];
}

/* Computes an attribute that has a fixed base, nothing but adds and no bounds. False for any other. The list's place is
 * at or next to its modifiers. */
OH_INLINE bool oh_attribute_sum_plainly(oh_unit_data *unit, oh_modifier_list list, uint32_t attribute)
{
    const oh_applied *next = list.at;
    while (next != list.first && next[-1].attribute == attribute)
        next--;
    double add = 0;
    for (; next != list.end && next->attribute == attribute; next++)
        add += OH_LIKELY(next->adds) ? next->value : NAN;
    double value = unit->kind->unit.plain_bases[attribute] + add;
    if (OH_UNLIKELY(isnan(value - value) || unit->adjusted >> attribute % 32 & 1))
        return false;
    unit->cells[attribute] = value;
    return true;
}

/* Like oh_attribute_refresh(), with the list placed as above. */
OH_INLINE void oh_attribute_sum(oh_world *world, oh_unit_data *unit, oh_modifier_list list, uint32_t attribute)
{
    if (OH_UNLIKELY(oh_attribute_is_followed(world, unit, attribute) ||
                    !oh_attribute_sum_plainly(unit, list, attribute)))
        oh_attribute_refresh(world, unit, attribute);
}

/* The next three are for an instance that is not crowded. */
OH_INLINE void oh_own_modifiers_attach(oh_world *world, oh_instance_data *instance, oh_unit_data *owner)
{
    const oh_modifier *modifier = instance->def->modifiers;
    for (uint32_t left = instance->def->modifier_count; left; left--, modifier++) {
        if (OH_UNLIKELY(!OH_VEC_APPEND(world, &owner->modifiers, oh_applied)))
            return;
        oh_modifier_list list = oh_modifiers_of(world, owner);
        list.end--;
        oh_modifiers_insert(&list, instance, modifier);
        oh_modifier_evaluate(world, instance, list.at);
        if (modifier->is_last)
            oh_attribute_sum(world, owner, list, modifier->attribute);
    }
}

OH_INLINE void oh_own_modifiers_detach(oh_world *world, const oh_instance_data *instance, oh_unit_data *owner)
{
    const oh_modifier *modifier = instance->def->modifiers;
    for (uint32_t left = instance->def->modifier_count; left; left--, modifier++) {
        oh_modifier_list list = oh_modifiers_of(world, owner);
        if (!oh_modifiers_seek(&list, instance, modifier))
            return;
        if (OH_UNLIKELY(modifier->reads.count))
            oh_modifier_leave(world, owner, list.at);
        owner->modifiers.count--;
        oh_modifiers_erase(&list);
        if (modifier->is_last)
            oh_attribute_sum(world, owner, list, modifier->attribute);
    }
}

OH_INLINE void oh_own_modifiers_refresh(oh_world *world, oh_instance_data *instance, oh_unit_data *owner)
{
    const oh_modifier *modifier = instance->def->modifiers;
    bool changed = false;
    for (uint32_t left = instance->def->modifier_count; left; left--, modifier++) {
        oh_modifier_list list = oh_modifiers_of(world, owner);
        if (!oh_modifiers_seek(&list, instance, modifier))
            return;
        oh_applied before = *list.at;
        oh_modifier_evaluate(world, instance, list.at);
        changed |=
            list.at->value != before.value || list.at->off != before.off || modifier->operation == OH_TERM_OVERRIDE;
        if (modifier->is_last && changed) {
            oh_attribute_sum(world, owner, list, modifier->attribute);
            changed = false;
        }
    }
}

/* The owner exists. */
OH_INLINE void oh_modifiers_attach(oh_world *world, oh_instance_data *instance, oh_unit_data *owner)
{
    /* The order of a sum shows in its last bit, so a state that is loaded keeps the choices that it had. */
    if (OH_UNLIKELY(oh_has_many_modifiers(owner)) && instance->def->modifier_count && !world->loading)
        instance->flags |= OH_INSTANCE_CROWDED;
    if (oh_is_crowded(instance))
        oh_crowd_modifiers_update(world, instance, owner, true);
    else
        oh_own_modifiers_attach(world, instance, owner);
}

OH_INLINE void oh_modifiers_detach(oh_world *world, oh_instance_data *instance, oh_unit_data *owner)
{
    if (oh_is_crowded(instance))
        oh_crowd_modifiers_update(world, instance, owner, false);
    else
        oh_own_modifiers_detach(world, instance, owner);
    instance->flags &= ~(uint32_t)OH_INSTANCE_CROWDED;
}

OH_INLINE void oh_modifiers_refresh(oh_world *world, oh_instance_data *instance, oh_unit_data *owner)
{
    if (oh_is_crowded(instance))
        oh_crowd_modifiers_update(world, instance, owner, oh_exists(owner));
    else
        oh_own_modifiers_refresh(world, instance, owner);
}

#endif
