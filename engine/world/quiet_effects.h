/* The shortest way, for a plain effect that is nothing but linear modifiers, where nothing follows what it changes. It
 * raises and settles nothing. It is taken only if the unit and the world have room, so it passes no limit either. */
#ifndef OH_WORLD_QUIET_EFFECTS_H
#define OH_WORLD_QUIET_EFFECTS_H

#include "world/plain_effects.h"

/* Computes each attribute that the definition modifies, when one is more than a plain sum. */
void oh_quiet_recompute(oh_world *world, oh_unit_data *unit, const oh_def *def);

OH_INLINE bool oh_is_quiet_on(const oh_world *world, const oh_unit_data *unit, const oh_def *def)
{
    return OH_LIKELY((unit->watched | world->loud | def->untouched) == def->untouched);
}

/* Returns whether that attribute needs no more. */
OH_INLINE bool oh_quiet_sum(oh_unit_data *unit, oh_modifier_list list, const oh_modifier *modifier)
{
    return OH_UNLIKELY(!modifier->is_last) || oh_attribute_sum_plainly(unit, list, modifier->attribute);
}

OH_INLINE oh_instance_data *oh_quiet_apply_anew(oh_world *world, oh_unit_data *unit, const oh_def *def,
                                                const oh_origin *origin)
{
    if (OH_UNLIKELY(!oh_instances_have_room(world) || unit->unlisted || oh_has_many_modifiers(unit) ||
                    !oh_vec_has_room(unit->holdings, 1, sizeof(oh_holding)) ||
                    !oh_vec_has_room(unit->modifiers, def->modifier_count, sizeof(oh_applied))))
        return NULL;
    *OH_VEC_PUSH(world, &unit->holdings, oh_holding) = (oh_holding){def->index, world->state.is.free_instance};
    oh_instance_data *instance = oh_instance_take_slot(world);
    oh_instance_init(world, instance, def, unit, origin);
    instance->flags = OH_INSTANCE_ON;
    instance->expires = oh_time_after(oh_now(world), def->fixed_duration);
    oh_instance_count_in(world, instance, unit);
    bool summed = true;
    oh_modifier_list list = oh_modifiers_of(world, unit);
    unit->modifiers.count += def->modifier_count;
    const oh_modifier *modifier = def->modifiers;
    do {
        oh_modifiers_insert(&list, instance, modifier);
        list.at->value = oh_linear_value(modifier, 1);
        summed &= oh_quiet_sum(unit, list, modifier);
    } while (OH_UNLIKELY(++modifier != def->modifiers_end));
    if (OH_UNLIKELY(!summed))
        oh_quiet_recompute(world, unit, def);
    oh_timer_start(world, instance, (oh_due){instance->expires, OH_TIMER_EXPIRE});
    return instance;
}

OH_INLINE bool oh_quiet_apply_again(oh_world *world, oh_unit_data *unit, const oh_def *def, oh_instance_data *instance,
                                    const oh_origin *origin)
{
    bool changes_source = instance->source != (origin->source ? oh_id_slot(origin->source->id) : 0);
    if (OH_UNLIKELY(changes_source && oh_is_last_reference(world, instance->source)) ||
        !oh_plain_restack(world, unit, def, instance, origin))
        return false;
    if (!(def->traits & OH_TRAIT_LIVE))
        return true;
    bool summed = true;
    oh_modifier_list list = oh_modifiers_of(world, unit);
    const oh_modifier *modifier = def->modifiers;
    do {
        oh_modifiers_seek(&list, instance, modifier);
        list.at->value = oh_linear_value(modifier, instance->stacks);
        summed &= oh_quiet_sum(unit, list, modifier);
    } while (OH_UNLIKELY(++modifier != def->modifiers_end));
    if (OH_UNLIKELY(!summed))
        oh_quiet_recompute(world, unit, def);
    return true;
}

/* One stack, with nothing else said. NULL, having done nothing, if it needs another way. */
OH_INLINE oh_instance_data *oh_quiet_apply(oh_world *world, oh_unit_data *unit, const oh_def *def,
                                           const oh_origin *origin)
{
    if (OH_UNLIKELY(!oh_is_quiet_on(world, unit, def) || !oh_receives_plainly(unit, def)))
        return NULL;
    const oh_holding *holding = oh_holding_listed(world, unit, def);
    if (!holding)
        return oh_quiet_apply_anew(world, unit, def, origin);
    oh_instance_data *instance = oh_instance_at(world, holding->oldest);
    return oh_quiet_apply_again(world, unit, def, instance, origin) ? instance : NULL;
}

OH_INLINE bool oh_ends_quietly(const oh_world *world, const oh_instance_data *instance, const oh_unit_data *unit,
                               const oh_def *def)
{
    return oh_is_quiet_on(world, unit, def) && OH_LIKELY(instance->flags == OH_INSTANCE_ON && !instance->rare &&
                                                         !oh_is_last_reference(world, instance->source));
}

/* For one that is off its owner's holdings. */
OH_INLINE void oh_quiet_end(oh_world *world, oh_instance_data *instance, oh_unit_data *unit, const oh_def *def)
{
    bool summed = true;
    oh_modifier_list list = oh_modifiers_of(world, unit);
    unit->modifiers.count -= def->modifier_count;
    const oh_modifier *modifier = def->modifiers;
    do {
        oh_modifiers_seek(&list, instance, modifier);
        oh_modifiers_erase(&list);
        summed &= oh_quiet_sum(unit, list, modifier);
    } while (OH_UNLIKELY(++modifier != def->modifiers_end));
    unit->refs--;
    if (OH_LIKELY(instance->source))
        oh_unit_at(world, instance->source)->refs--;
    if (OH_UNLIKELY(!summed))
        oh_quiet_recompute(world, unit, def);
    oh_timer_clear(world, instance);
    oh_instance_free_slot(world, instance);
}

#endif
