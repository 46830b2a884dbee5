/* When an instance's stacks run out: together, one at a time, or each by its own timer. */
#include "world/formulas.h"

static oh_tree *deadlines_of(oh_world *world, oh_instance_data *instance)
{
    oh_rare *rare = instance->def->stacking.expire == OH_EXPIRE_EACH ? oh_rare_edit(world, instance) : NULL;
    return rare ? &rare->deadlines : NULL;
}

void oh_deadline_add(oh_world *world, oh_tree *deadlines, oh_time time, uint64_t stacks)
{
    oh_tree_item *same = oh_tree_find(world, *deadlines, (uint64_t)time);
    if (same)
        same->bits += stacks;
    else if (stacks)
        oh_tree_put(world, deadlines, (oh_tree_item){(uint64_t)time, .bits = stacks}, OH_FOLD_NONE);
}

static void drop_soonest(oh_world *world, oh_tree *deadlines, uint64_t stacks)
{
    while (stacks && *deadlines) {
        oh_tree_item *first = oh_tree_first(world, *deadlines);
        uint64_t taken = stacks < first->bits ? stacks : first->bits;
        stacks -= taken;
        first->bits -= taken;
        if (!first->bits)
            oh_tree_remove(world, deadlines, first->key, OH_FOLD_NONE);
    }
}

static oh_time soonest(const oh_world *world, const oh_tree *deadlines)
{
    return *deadlines ? (oh_time)oh_tree_first(world, *deadlines)->key : OH_FOREVER;
}

OH_INLINE void expire_at(oh_world *world, oh_instance_data *instance, oh_time time)
{
    instance->expires = time;
    instance->flags &= ~(uint32_t)OH_INSTANCE_EXPIRES_AT_ONCE;
    if (OH_UNLIKELY(time <= oh_now(world))) {
        instance->flags |= OH_INSTANCE_EXPIRES_AT_ONCE;
        oh_chain_keep_once(world, instance);
    }
}

void oh_duration_begin(oh_world *world, oh_instance_data *instance, oh_time duration)
{
    expire_at(world, instance, oh_time_after(oh_now(world), duration));
    oh_tree *deadlines = deadlines_of(world, instance);
    if (deadlines)
        oh_deadline_add(world, deadlines, instance->expires, instance->stacks);
}

void oh_duration_refresh(oh_world *world, oh_instance_data *instance, oh_time duration, uint32_t added,
                         uint32_t spilled)
{
    const oh_stacking *stacking = &instance->def->stacking;
    oh_time before = instance->expires;
    oh_time fresh = oh_time_after(oh_now(world), duration);
    oh_tree *deadlines = deadlines_of(world, instance);
    if (OH_UNLIKELY(instance->flags & OH_INSTANCE_AURA) && before == OH_FOREVER &&
        instance->flags & OH_INSTANCE_BOUND) {
        /* An aura has no time of its own to keep or extend. */
        if (deadlines)
            oh_tree_free(world, deadlines);
        oh_duration_begin(world, instance, duration);
    } else if (deadlines) {
        uint32_t renewed = spilled < instance->stacks - added ? spilled : instance->stacks - added;
        drop_soonest(world, deadlines, renewed);
        oh_deadline_add(world, deadlines, fresh, added + renewed);
        expire_at(world, instance, soonest(world, deadlines));
    } else if (stacking->refresh != OH_REFRESH_KEEP) {
        expire_at(world, instance, stacking->refresh == OH_REFRESH_RESTART ? fresh : oh_time_after(before, duration));
    }
    if (instance->expires < before)
        oh_timer_update(world, instance);
}

void oh_stacks_lose(oh_world *world, oh_instance_data *instance, uint32_t stacks, oh_reason reason)
{
    if (!stacks)
        return;
    if (stacks >= instance->stacks) {
        oh_instance_end(world, instance, reason);
        return;
    }
    oh_instance_set_stacks(world, instance, oh_owner(world, instance), instance->stacks - stacks);
    oh_tree *deadlines = deadlines_of(world, instance);
    if (deadlines) {
        drop_soonest(world, deadlines, stacks);
        instance->expires = soonest(world, deadlines);
    }
    oh_event *event = oh_log_instance(world, OH_EVENT_EFFECT_REMOVED, instance);
    if (event) {
        event->reason = (int32_t)reason;
        event->stacks = instance->stacks;
        event->amount = -(double)stacks;
    }
    oh_instance_changed(world, instance, oh_owner(world, instance));
}

static void lose_one_and_restart(oh_world *world, oh_instance_data *instance)
{
    oh_stacks_lose(world, instance, 1, OH_REASON_EXPIRED);
    oh_time duration = oh_rare_of(world, instance)->duration;
    double seconds = 0;
    if (!(instance->flags & OH_INSTANCE_SET_DURATION))
        duration =
            oh_follow(world, instance, instance->def->duration, OH_RANGE_TIME, &seconds) ? oh_flicks(seconds) : 0;
    if (duration)
        expire_at(world, instance, oh_time_after(oh_now(world), duration));
    else
        oh_instance_end(world, instance, OH_REASON_EXPIRED);
}

void oh_duration_expire(oh_world *world, oh_instance_data *instance)
{
    const oh_def *def = instance->def;
    oh_tree *deadlines = deadlines_of(world, instance);
    uint32_t due = def->stacking.expire == OH_EXPIRE_ONE ? 1 : instance->stacks;
    if (deadlines && *deadlines)
        due = (uint32_t)oh_tree_first(world, *deadlines)->bits;
    if (OH_UNLIKELY(instance->flags & OH_INSTANCE_AURA) && due >= instance->stacks) {
        /* A zone still holds it. */
        if (deadlines)
            oh_tree_free(world, deadlines);
        instance->flags |= OH_INSTANCE_BOUND;
        oh_duration_begin(world, instance, OH_FOREVER);
        oh_stacks_lose(world, instance, instance->stacks - 1, OH_REASON_EXPIRED);
    } else if (def->stacking.expire == OH_EXPIRE_ONE && instance->stacks > 1) {
        lose_one_and_restart(world, instance);
    } else {
        oh_stacks_lose(world, instance, due, def->kind == OH_KIND_ENCOUNTER ? OH_REASON_LOST : OH_REASON_EXPIRED);
    }
}

static oh_time shifted(oh_time deadline, oh_time by, oh_time now)
{
    if (deadline == OH_FOREVER)
        return deadline;
    if (by >= 0)
        return oh_time_after(deadline, by);
    return deadline + by > now ? deadline + by : now;
}

void oh_duration_extend(oh_world *world, oh_instance_data *instance, oh_time by)
{
    if (oh_is_removed(instance))
        return;
    oh_tree *deadlines = deadlines_of(world, instance);
    if (deadlines) {
        oh_tree before = *deadlines;
        *deadlines = 0;
        OH_TREE_EACH(world, before, deadline)
            oh_deadline_add(world, deadlines, shifted((oh_time)deadline.key, by, oh_now(world)), deadline.bits);
        oh_tree_free(world, &before);
    }
    expire_at(world, instance, shifted(instance->expires, by, oh_now(world)));
    oh_timer_update(world, instance);
}

oh_time oh_duration_left(const oh_world *world, const oh_instance_data *instance)
{
    oh_tree deadlines = oh_rare_of(world, instance)->deadlines;
    oh_time last = deadlines ? (oh_time)oh_tree_last(world, deadlines)->key : instance->expires;
    return oh_is_removed(instance) ? 0 : oh_time_until(last, oh_now(world));
}
