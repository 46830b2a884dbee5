/* The short way for the commonest effects: a fixed time, a fixed limit and no state, conditions or bonds. It skips the
 * draft and the checks that cannot matter, and does the rest with the same parts as the long way, in the same order. */
#ifndef OH_WORLD_PLAIN_EFFECTS_H
#define OH_WORLD_PLAIN_EFFECTS_H

#include "world/modifiers.h"
#include "world/units.h"

OH_INLINE bool oh_receives_plainly(const oh_unit_data *unit, const oh_def *def)
{
    return oh_is_alive(unit) && !(unit->heard & OH_IN(RECEIVE_EFFECT)) && !(OH_UNLIKELY(unit->guards) && def->tags);
}

/* Whether one stack of it, with nothing else said, may go the short way. */
OH_INLINE bool oh_applies_plainly(const oh_world *world, const oh_unit_data *unit, const oh_def *def)
{
    return def->traits & world->plain && oh_receives_plainly(unit, def);
}

OH_INLINE oh_instance_data *oh_plain_apply_anew(oh_world *world, oh_unit_data *unit, const oh_def *def,
                                                const oh_origin *origin)
{
    oh_instance_data *instance = oh_instance_allocate(world);
    if (OH_UNLIKELY(!instance))
        return NULL;
    oh_instance_init(world, instance, def, unit, origin);
    if (def->traits & OH_TRAIT_CROWDS) {
        if (!oh_instance_install(world, instance, unit) || !oh_instance_list(world, instance, unit))
            return NULL;
    } else {
        oh_instance_count_in(world, instance, unit);
        if (!oh_holding_begin(world, instance, unit))
            return NULL;
    }
    instance->flags = OH_INSTANCE_ON;
    instance->expires = oh_time_after(oh_now(world), def->fixed_duration);
    oh_notify(world, OH_ON_APPLY, instance, 1, OH_REASON_NONE);
    if (def->traits & (OH_TRAIT_EQUIPS | OH_TRAIT_LISTENS | OH_TRAIT_CROWDS))
        oh_instance_attach(world, instance, unit);
    else
        oh_modifiers_attach(world, instance, unit);
    oh_touch_definition(world, unit, def);
    if (def->period) {
        oh_ticks_begin(world, instance);
        oh_timer_update(world, instance);
    } else {
        oh_timer_start(world, instance, (oh_due){instance->expires, OH_TIMER_EXPIRE});
    }
    oh_notify(world, OH_ON_EFFECT_APPLIED, instance, 1, OH_REASON_NONE);
    return instance;
}

/* False, having done nothing, if this needs the long way after all. */
OH_INLINE bool oh_plain_restack(oh_world *world, oh_unit_data *unit, const oh_def *def, oh_instance_data *instance,
                                const oh_origin *origin)
{
    oh_time expires = oh_time_after(oh_now(world), def->fixed_duration);
    if (OH_UNLIKELY(instance->rare ||
                    (instance->flags & ~(OH_INSTANCE_TICKING | OH_INSTANCE_HAS_PERIOD)) != OH_INSTANCE_ON ||
                    expires < instance->expires))
        return false;
    if (instance->stacks < def->most_stacks)
        oh_instance_set_stacks(world, instance, unit, instance->stacks + 1);
    else if (def->stacking.mode == OH_STACK_COUNTED && (def->stacking.overflow || def->hears & OH_IN(ON_OVERFLOW)))
        return false;
    instance->expires = expires;
    if (OH_LIKELY(origin->level >= instance->level)) {
        instance->level = origin->level;
        instance->via = origin->via;
        if (instance->source != (origin->source ? oh_id_slot(origin->source->id) : 0))
            oh_instance_refer(world, &instance->source, origin->source);
    }
    return true;
}

/* The same, and it tells whoever cares. */
OH_INLINE bool oh_plain_apply_again(oh_world *world, oh_unit_data *unit, oh_instance_data *instance,
                                    const oh_origin *origin)
{
    const oh_def *def = instance->def;
    uint32_t added = instance->stacks < def->most_stacks;
    if (!oh_plain_restack(world, unit, def, instance, origin))
        return false;
    oh_touch_definition(world, unit, def);
    if (oh_may_be_heard(world, def, OH_IN(ON_STACK) | OH_IN(ON_EFFECT_APPLIED))) {
        oh_notify(world, OH_ON_STACK, instance, added, OH_REASON_NONE);
        oh_notify(world, OH_ON_EFFECT_APPLIED, instance, added, OH_REASON_NONE);
    }
    if (def->traits & OH_TRAIT_LIVE)
        oh_modifiers_refresh(world, instance, unit);
    return true;
}

OH_INLINE oh_reason oh_effect_apply_one_fully(oh_world *world, oh_unit_data *unit, const oh_def *def, oh_origin origin,
                                              oh_instance_data **instance)
{
    oh_instance_data *applied;
    oh_reason reason = oh_effect_apply(
        world, unit, def, &(oh_application){.origin = origin, .stacks = 1, .duration = OH_OWN_DURATION}, &applied);
    *instance = applied;
    return reason;
}

/* For one that applies plainly. */
OH_INLINE oh_reason oh_plain_apply(oh_world *world, oh_unit_data *unit, const oh_def *def, const oh_origin *origin,
                                   oh_instance_data **instance)
{
    oh_instance_data *applied = def->stacking.mode == OH_STACK_SEPARATE ? NULL : oh_instance_first(world, unit, def);
    if (!applied)
        return (*instance = oh_plain_apply_anew(world, unit, def, origin)) ? OH_REASON_NONE : OH_REASON_ERROR;
    *instance = applied;
    return OH_LIKELY(oh_plain_apply_again(world, unit, applied, origin))
               ? OH_REASON_NONE
               : oh_effect_apply_one_fully(world, unit, def, *origin, instance);
}

/* Like oh_effect_apply(), for one stack with nothing else said. */
OH_INLINE oh_reason oh_effect_apply_one(oh_world *world, oh_unit_data *unit, const oh_def *def, const oh_origin *origin,
                                        oh_instance_data **instance)
{
    return OH_LIKELY(oh_applies_plainly(world, unit, def))
               ? oh_plain_apply(world, unit, def, origin, instance)
               : oh_effect_apply_one_fully(world, unit, def, *origin, instance);
}

/* Like oh_effect_apply(), by the short way if the application allows it. */
OH_INLINE oh_reason oh_effect_apply_any(oh_world *world, oh_unit_data *unit, const oh_def *def,
                                        const oh_application *application, oh_instance_data **instance)
{
    bool ordinary = application->stacks == 1 && application->duration == OH_OWN_DURATION && !application->holder &&
                    !application->origin.state;
    return ordinary ? oh_effect_apply_one(world, unit, def, &application->origin, instance)
                    : oh_effect_apply(world, unit, def, application, instance);
}

OH_INLINE bool oh_ends_plainly(const oh_world *world, const oh_instance_data *instance)
{
    return instance->def->traits & world->plain && !instance->rare && oh_is_on(instance) &&
           !(instance->flags & OH_INSTANCE_EXPIRES_AT_ONCE);
}

/* Ends it as a cause of its own, with nothing else under way. */
OH_INLINE void oh_plain_end(oh_world *world, oh_instance_data *instance, oh_unit_data *unit, oh_reason reason)
{
    const oh_def *def = instance->def;
    instance->flags = OH_INSTANCE_REMOVED;
    oh_instance_unlist(world, instance, unit);
    oh_timer_clear(world, instance);
    if (def->traits & (OH_TRAIT_EQUIPS | OH_TRAIT_LISTENS | OH_TRAIT_CROWDS))
        oh_instance_detach(world, instance, unit);
    else
        oh_own_modifiers_detach(world, instance, unit);
    oh_touch_definition(world, unit, def);
    if (oh_may_be_heard(world, def, OH_IN(ON_REMOVE) | OH_IN(ON_EFFECT_REMOVED))) {
        oh_notify(world, OH_ON_REMOVE, instance, -(double)instance->stacks, reason);
        oh_notify(world, OH_ON_EFFECT_REMOVED, instance, -(double)instance->stacks, reason);
    }
    if (OH_LIKELY(oh_world_is_at_rest(world)) && !instance->cells && !oh_is_last_reference(world, instance->source)) {
        oh_instance_free(world, instance, unit);
        return;
    }
    (void)OH_WORLD_PUSH(world, world->dead_instances, instance);
    oh_world_finish(world);
}

#endif
