/* Putting an instance's modifiers on its owner, and keeping their values current. Every buff comes through here, so
 * the common cases are inline. */
#ifndef OH_WORLD_MODIFIERS_H
#define OH_WORLD_MODIFIERS_H

#include "world/formulas.h"

/* For one with a condition, or that reads more than its own instance. */
void oh_modifier_evaluate_fully(oh_world *world, oh_instance_data *instance, oh_applied *applied);
/* Attaches, refreshes or detaches those of an instance whose definition crowds. */
void oh_crowd_modifiers_update(oh_world *world, oh_instance_data *instance, oh_unit_data *owner, bool stays);

/* For one that reads anything, just before it goes, since that may open a circle that held another back. */
void oh_modifier_leave(oh_world *world, const oh_unit_data *owner, oh_applied *applied);

OH_INLINE void oh_modifier_evaluate(oh_world *world, oh_instance_data *instance, oh_applied *applied)
{
    const oh_node *value = applied->modifier->value;
    double number = value->op == OH_OP_CONSTANT ? value->constant.number : value->leaf.factor * instance->stacks;
    if (OH_UNLIKELY(applied->modifier->when ||
                    (value->op != OH_OP_CONSTANT && (value->leaf.kind != OH_LEAF_STACKS || !isfinite(number)))))
        oh_modifier_evaluate_fully(world, instance, applied);
    else
        applied->value = number, applied->off = false;
}

/* Like oh_attribute_refresh(). `place` is at or next to the attribute's modifiers. A fixed base with nothing but adds,
 * no bounds and nobody following it is a plain sum. */
OH_INLINE void oh_attribute_sum(oh_world *world, oh_unit_data *unit, const oh_applied *applied, uint32_t place,
                                uint32_t attribute)
{
    const oh_applied *next = applied + place;
    const oh_applied *end = applied + unit->modifiers.count;
    while (next != applied && next[-1].attribute == attribute)
        next--;
    double add = 0;
    bool plain = true;
    for (; next != end && next->attribute == attribute; next++) {
        add += next->value;
        plain &= next->adds;
    }
    double value = unit->kind->unit.plain_bases[attribute] + add;
    if (OH_LIKELY(plain && isfinite(value) && !unit->adjustments.count &&
                  !((unit->watched | world->alert) & OH_TOPIC_ATTRIBUTE(attribute))))
        unit->cells[attribute] = value;
    else
        oh_attribute_refresh(world, unit, attribute);
}

/* The owner exists. */
OH_INLINE void oh_modifiers_attach(oh_world *world, oh_instance_data *instance, oh_unit_data *owner)
{
    if (!instance->def->modifier_count)
        return;
    if (instance->def->traits & OH_TRAIT_CROWDS) {
        oh_crowd_modifiers_update(world, instance, owner, true);
        return;
    }
    const oh_modifier *end = instance->def->modifiers + instance->def->modifier_count;
    for (const oh_modifier *modifier = instance->def->modifiers; modifier != end; modifier++) {
        uint32_t place = oh_modifiers_place(oh_vec_items(world, owner->modifiers), owner->modifiers.count,
                                            modifier->attribute, instance->id + 1);
        oh_applied *applied = OH_VEC_INSERT(world, &owner->modifiers, oh_applied, place);
        if (OH_UNLIKELY(!applied))
            return;
        applied->instance = instance->id;
        applied->modifier = modifier;
        applied->attribute = modifier->attribute;
        applied->circular = applied->visited = false;
        applied->adds = modifier->adds;
        oh_modifier_evaluate(world, instance, applied);
        if (modifier->is_last)
            oh_attribute_sum(world, owner, applied - place, place, modifier->attribute);
    }
}

OH_INLINE void oh_modifiers_detach(oh_world *world, oh_instance_data *instance, oh_unit_data *owner)
{
    if (!instance->def->modifier_count)
        return;
    if (instance->def->traits & OH_TRAIT_CROWDS) {
        oh_crowd_modifiers_update(world, instance, owner, false);
        return;
    }
    const oh_modifier *end = instance->def->modifiers + instance->def->modifier_count;
    oh_applied *applied = oh_vec_items(world, owner->modifiers);
    for (const oh_modifier *modifier = instance->def->modifiers; modifier != end; modifier++) {
        uint32_t place = oh_modifiers_place(applied, owner->modifiers.count, modifier->attribute, instance->id);
        if (OH_UNLIKELY(place == owner->modifiers.count || applied[place].instance != instance->id))
            return;
        if (OH_UNLIKELY(modifier->reads.count))
            oh_modifier_leave(world, owner, &applied[place]);
        OH_VEC_ERASE(world, &owner->modifiers, oh_applied, place);
        if (modifier->is_last)
            oh_attribute_sum(world, owner, applied, place, modifier->attribute);
    }
}

OH_INLINE void oh_modifiers_refresh(oh_world *world, oh_instance_data *instance, oh_unit_data *owner)
{
    if (!instance->def->modifier_count)
        return;
    if (instance->def->traits & OH_TRAIT_CROWDS) {
        oh_crowd_modifiers_update(world, instance, owner, oh_exists(owner));
        return;
    }
    const oh_modifier *end = instance->def->modifiers + instance->def->modifier_count;
    oh_applied *applied = oh_vec_items(world, owner->modifiers);
    for (const oh_modifier *modifier = instance->def->modifiers; modifier != end; modifier++) {
        uint32_t place = oh_modifiers_place(applied, owner->modifiers.count, modifier->attribute, instance->id);
        if (OH_UNLIKELY(place == owner->modifiers.count || applied[place].instance != instance->id))
            return;
        bool changed = false;
        for (;; modifier++, place++) {
            double before = applied[place].value;
            bool was_off = applied[place].off;
            oh_modifier_evaluate(world, instance, &applied[place]);
            changed |= applied[place].value != before || applied[place].off != was_off ||
                       modifier->operation == OH_TERM_OVERRIDE;
            if (modifier->is_last)
                break;
        }
        if (changed)
            oh_attribute_sum(world, owner, applied, place, modifier->attribute);
    }
}

#endif
