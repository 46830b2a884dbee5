/* When an instance's stacks run out: together, one at a time, or each by its own timer. */
#include "world/formulas.h"

static oh_vec *deadlines_of(oh_world *world, oh_instance_data *instance)
{
    oh_rare *rare = instance->def->stacking.expire == OH_EXPIRE_EACH ? oh_rare_edit(world, instance) : NULL;
    return rare ? &rare->deadlines : NULL;
}

static void add_deadline(oh_world *world, oh_vec *deadlines, oh_time time, uint32_t stacks)
{
    oh_deadline *items = oh_vec_items(world, *deadlines);
    uint32_t place = deadlines->count;
    while (place && items[place - 1].time > time)
        place--;
    if (place && items[place - 1].time == time) {
        items[place - 1].stacks += stacks;
        return;
    }
    oh_deadline *gap = stacks ? OH_VEC_INSERT(world, deadlines, oh_deadline, place) : NULL;
    if (gap)
        *gap = (oh_deadline){time, stacks};
}

static void drop_soonest(oh_world *world, oh_vec *deadlines, uint32_t stacks)
{
    while (stacks && deadlines->count) {
        oh_deadline *first = oh_vec_items(world, *deadlines);
        uint32_t taken = stacks < first->stacks ? stacks : first->stacks;
        stacks -= taken;
        first->stacks -= taken;
        if (!first->stacks)
            OH_VEC_ERASE(world, deadlines, oh_deadline, 0);
    }
}

static oh_time soonest(const oh_world *world, const oh_vec *deadlines)
{
    return deadlines->count ? OH_VEC_ITEMS(world, *deadlines, oh_deadline)->time : OH_FOREVER;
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
    oh_vec *deadlines = deadlines_of(world, instance);
    if (deadlines)
        add_deadline(world, deadlines, instance->expires, instance->stacks);
}

void oh_duration_refresh(oh_world *world, oh_instance_data *instance, oh_time duration, uint32_t added,
                         uint32_t spilled)
{
    const oh_stacking *stacking = &instance->def->stacking;
    oh_time before = instance->expires;
    oh_time fresh = oh_time_after(oh_now(world), duration);
    oh_vec *deadlines = deadlines_of(world, instance);
    if (OH_UNLIKELY(instance->flags & OH_INSTANCE_AURA) && before == OH_FOREVER &&
        instance->flags & OH_INSTANCE_BOUND) {
        /* An aura has no time of its own to keep or extend. */
        if (deadlines)
            deadlines->count = 0;
        oh_duration_begin(world, instance, duration);
    } else if (deadlines) {
        uint32_t renewed = spilled < instance->stacks - added ? spilled : instance->stacks - added;
        drop_soonest(world, deadlines, renewed);
        add_deadline(world, deadlines, fresh, added + renewed);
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
    instance->stacks -= stacks;
    oh_vec *deadlines = deadlines_of(world, instance);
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
    oh_vec *deadlines = deadlines_of(world, instance);
    uint32_t due = def->stacking.expire == OH_EXPIRE_ONE ? 1 : instance->stacks;
    if (deadlines && deadlines->count)
        due = OH_VEC_ITEMS(world, *deadlines, oh_deadline)->stacks;
    if (OH_UNLIKELY(instance->flags & OH_INSTANCE_AURA) && due >= instance->stacks) {
        /* A zone still holds it. */
        if (deadlines)
            deadlines->count = 0;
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
    oh_vec *deadlines = deadlines_of(world, instance);
    for (uint32_t i = 0; deadlines && i < deadlines->count; i++) {
        oh_deadline *deadline = &OH_VEC_ITEMS(world, *deadlines, oh_deadline)[i];
        deadline->time = shifted(deadline->time, by, oh_now(world));
    }
    expire_at(world, instance, shifted(instance->expires, by, oh_now(world)));
    oh_timer_update(world, instance);
}

oh_time oh_duration_left(const oh_world *world, const oh_instance_data *instance)
{
    oh_vec deadlines = oh_rare_of(world, instance)->deadlines;
    oh_time last =
        deadlines.count ? OH_VEC_ITEMS(world, deadlines, oh_deadline)[deadlines.count - 1].time : instance->expires;
    return oh_is_removed(instance) ? 0 : oh_time_until(last, oh_now(world));
}
