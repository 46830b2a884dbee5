/* When an instance's stacks run out: together, one at a time, or each by its own timer. */
#include "world/formulas.h"

/* A deadline's key is its time less the instance's shift, on a ring that is longer than all time. So one addition moves
 * them all. The key of those that never end is outside the ring. */
#define RING_MASK (((uint64_t)1 << 62) - 1)
_Static_assert(2 * OH_CENTURY < RING_MASK && RING_MASK < OH_FOREVER, "every time has a key of its own");

/* NULL unless each stack has its own timer. */
static oh_rare *deadlines_of(oh_world *world, oh_instance_data *instance)
{
    return instance->def->stacking.expire == OH_EXPIRE_EACH ? oh_rare_edit(world, instance) : NULL;
}

static uint64_t key_of(const oh_rare *rare, oh_time time)
{
    return time == OH_FOREVER ? OH_FOREVER : ((uint64_t)time - rare->deadline_shift) & RING_MASK;
}

static oh_deadline deadline_of(const oh_rare *rare, const oh_tree_item *item)
{
    if (!item || item->key == OH_FOREVER)
        return (oh_deadline){OH_FOREVER, item ? (uint32_t)item->bits : 0};
    return (oh_deadline){(oh_time)((item->key + rare->deadline_shift) & RING_MASK), (uint32_t)item->bits};
}

static oh_tree_item *item_from(const oh_world *world, const oh_rare *rare, oh_time time)
{
    uint64_t key = key_of(rare, time);
    oh_tree_item *item = key ? oh_tree_from(world, rare->deadlines, key) : NULL;
    if (!item || item->key == OH_FOREVER)
        item = oh_tree_first(world, rare->deadlines);
    return deadline_of(rare, item).time >= time ? item : oh_tree_find(world, rare->deadlines, OH_FOREVER);
}

oh_deadline oh_deadline_after(const oh_world *world, const oh_rare *rare, oh_time time)
{
    return deadline_of(rare, time == OH_FOREVER ? NULL : item_from(world, rare, time + 1));
}

static oh_deadline soonest(const oh_world *world, const oh_rare *rare)
{
    return oh_deadline_after(world, rare, -1);
}

/* Of those that end at all. */
static oh_deadline latest(const oh_world *world, const oh_rare *rare)
{
    const oh_tree_item *item = oh_tree_until(world, rare->deadlines, key_of(rare, RING_MASK));
    return deadline_of(rare, item ? item : oh_tree_until(world, rare->deadlines, RING_MASK));
}

void oh_deadline_add(oh_world *world, oh_rare *rare, oh_deadline deadline)
{
    oh_tree_item item = {key_of(rare, deadline.time), .bits = deadline.stacks};
    oh_tree_item *same = oh_tree_find(world, rare->deadlines, item.key);
    if (same)
        same->bits += item.bits;
    else if (item.bits)
        oh_tree_put(world, &rare->deadlines, item, OH_FOLD_NONE);
}

static void drop_soonest(oh_world *world, oh_rare *rare, uint64_t stacks)
{
    for (oh_tree_item *first; stacks && (first = item_from(world, rare, 0));) {
        uint64_t taken = stacks < first->bits ? stacks : first->bits;
        stacks -= taken;
        first->bits -= taken;
        if (!first->bits)
            oh_tree_remove(world, &rare->deadlines, first->key, OH_FOLD_NONE);
    }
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
    oh_rare *timed = deadlines_of(world, instance);
    if (timed)
        oh_deadline_add(world, timed, (oh_deadline){instance->expires, instance->stacks});
}

void oh_duration_refresh(oh_world *world, oh_instance_data *instance, oh_time duration, uint32_t added,
                         uint32_t spilled)
{
    const oh_stacking *stacking = &instance->def->stacking;
    oh_time before = instance->expires;
    oh_time fresh = oh_time_after(oh_now(world), duration);
    oh_rare *timed = deadlines_of(world, instance);
    if (OH_UNLIKELY(instance->flags & OH_INSTANCE_AURA) && before == OH_FOREVER &&
        instance->flags & OH_INSTANCE_BOUND) {
        /* An aura has no time of its own to keep or extend. */
        if (timed)
            oh_tree_free(world, &timed->deadlines);
        oh_duration_begin(world, instance, duration);
    } else if (timed) {
        uint32_t renewed = spilled < instance->stacks - added ? spilled : instance->stacks - added;
        drop_soonest(world, timed, renewed);
        oh_deadline_add(world, timed, (oh_deadline){fresh, added + renewed});
        expire_at(world, instance, soonest(world, timed).time);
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
    oh_rare *timed = deadlines_of(world, instance);
    if (timed) {
        drop_soonest(world, timed, stacks);
        instance->expires = soonest(world, timed).time;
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
    oh_rare *timed = deadlines_of(world, instance);
    uint32_t due = def->stacking.expire == OH_EXPIRE_ONE ? 1 : instance->stacks;
    if (timed && timed->deadlines)
        due = soonest(world, timed).stacks;
    if (OH_UNLIKELY(instance->flags & OH_INSTANCE_AURA) && due >= instance->stacks) {
        /* A zone still holds it. */
        if (timed)
            oh_tree_free(world, &timed->deadlines);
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

static void shift_deadlines(oh_world *world, oh_rare *rare, oh_time by)
{
    /* Those that would pass the present, or the end of time, stop there together. */
    oh_deadline stopped = {by < 0 ? oh_now(world) : OH_FOREVER, 0};
    for (;;) {
        oh_deadline edge = by < 0 ? soonest(world, rare) : latest(world, rare);
        if (edge.time == OH_FOREVER || shifted(edge.time, by, oh_now(world)) != stopped.time)
            break;
        stopped.stacks += edge.stacks;
        oh_tree_remove(world, &rare->deadlines, key_of(rare, edge.time), OH_FOLD_NONE);
    }
    rare->deadline_shift += (uint64_t)by;
    oh_deadline_add(world, rare, stopped);
}

void oh_duration_extend(oh_world *world, oh_instance_data *instance, oh_time by)
{
    if (oh_is_removed(instance))
        return;
    oh_rare *timed = deadlines_of(world, instance);
    if (timed)
        shift_deadlines(world, timed, by);
    expire_at(world, instance, shifted(instance->expires, by, oh_now(world)));
    oh_timer_update(world, instance);
}

oh_time oh_duration_left(const oh_world *world, const oh_instance_data *instance)
{
    const oh_rare *rare = oh_rare_of(world, instance);
    oh_time last = instance->expires;
    if (rare->deadlines)
        last = oh_tree_find(world, rare->deadlines, OH_FOREVER) ? OH_FOREVER : latest(world, rare).time;
    return oh_is_removed(instance) ? 0 : oh_time_until(last, oh_now(world));
}
