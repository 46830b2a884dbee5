/* Each instance has one timer, set for the first thing that it has to do. */
#ifndef OH_WORLD_TIMERS_H
#define OH_WORLD_TIMERS_H

#include "world/world.h"

/* In the order in which they run at one instant. */
typedef enum oh_timer_kind {
    OH_TIMER_MOVE,
    OH_TIMER_SWEEP,
    OH_TIMER_RECHARGE,
    OH_TIMER_TICK,
    OH_TIMER_WAIT,
    OH_TIMER_EXPIRE,
    OH_TIMER_RELEASE,
    OH_TIMER_THINK
} oh_timer_kind;

typedef struct oh_due {
    oh_time time;
    oh_timer_kind kind;
} oh_due;

/* Timers that are due at one instant, of one kind, oldest first. */
struct oh_run {
    oh_time time;
    uint64_t last; /* The order of the last timer added. */
    uint32_t head, tail;
    uint32_t position, opening; /* In the agenda, and among the open runs if it is still there. */
};

OH_INLINE struct oh_run *oh_run_at(const oh_world *world, uint32_t block)
{
    return oh_heap_at(world, block);
}

OH_INLINE oh_timer_kind oh_run_kind(const struct oh_run *run)
{
    return (oh_timer_kind)(run->last >> OH_ID_BITS);
}

OH_INLINE uint32_t *oh_open_run(oh_world *world, oh_time time, oh_timer_kind kind)
{
    _Static_assert(OH_OPEN_RUNS == 16, "the top four bits choose one");
    return &world->state.is.open_runs[((uint32_t)time + kind) * 0x9e3779b9U >> 28];
}

bool oh_run_begin(oh_world *world, uint32_t *open, oh_time time, uint64_t order);
void oh_run_delete(oh_world *world, uint32_t block);

OH_INLINE uint64_t oh_timer_order(const oh_instance_data *instance, oh_timer_kind kind)
{
    return (uint64_t)kind << OH_ID_BITS | instance->id;
}

/* For a timer that is not set. */
OH_INLINE void oh_timer_start(oh_world *world, oh_instance_data *instance, oh_due due)
{
    if (due.time == OH_FOREVER)
        return;
    uint64_t order = oh_timer_order(instance, due.kind);
    uint32_t *open = oh_open_run(world, due.time, due.kind);
    struct oh_run *run = oh_run_at(world, *open);
    /* The second test finds a newer timer and another kind alike. */
    if (OH_UNLIKELY(run->time != due.time || order - run->last > instance->id)) {
        if (!oh_run_begin(world, open, due.time, order))
            return;
        run = oh_run_at(world, *open);
    }
    uint32_t slot = oh_id_slot(instance->id);
    instance->timer_run = *open;
    instance->timer_previous = run->tail;
    instance->timer_next = 0;
    *(run->tail ? &oh_instance_at(world, run->tail)->timer_next : &run->head) = slot;
    run->tail = slot;
    run->last = order;
}

OH_INLINE void oh_timer_clear(oh_world *world, oh_instance_data *instance)
{
    uint32_t block = instance->timer_run;
    if (!block)
        return;
    struct oh_run *run = oh_run_at(world, block);
    uint32_t previous = instance->timer_previous;
    uint32_t next = instance->timer_next;
    *(previous ? &oh_instance_at(world, previous)->timer_next : &run->head) = next;
    *(next ? &oh_instance_at(world, next)->timer_previous : &run->tail) = previous;
    instance->timer_run = 0;
    /* An open run stays while empty, for a buff that is applied and removed over and over. */
    if (!run->head && world->state.is.open_runs[run->opening] != block)
        oh_run_delete(world, block);
}

/* Clears a timer that is set later than `due`, and returns whether it did. */
bool oh_timer_clear_if_later(oh_world *world, oh_instance_data *instance, oh_due due);

/* Makes sure that the timer goes off no later than `due`. One that is set earlier is left to go off in vain, which is
 * cheaper than moving it at each refresh. */
OH_INLINE void oh_timer_set(oh_world *world, oh_instance_data *instance, oh_due due)
{
    if (instance->timer_run && !oh_timer_clear_if_later(world, instance, due))
        return;
    world->instant_timers += due.time <= oh_now(world);
    oh_timer_start(world, instance, due);
}

/* The first timer that is due by `until`, or NULL. It stays set. */
oh_instance_data *oh_timers_first(oh_world *world, oh_time until, oh_due *due);

/* Zero it to begin. */
typedef struct oh_timer_cursor {
    oh_due due;
    const struct oh_run *run; /* While the agenda has had this many edits, its timers up to this id come first. */
    uint64_t last_id;
    uint32_t edits;
} oh_timer_cursor;

oh_instance_data *oh_timers_seek(oh_world *world, oh_time until, oh_timer_cursor *cursor);

/* The next of the cursor's run, if that is known to come first; or else NULL. */
OH_INLINE oh_instance_data *oh_timers_following(const oh_world *world, const oh_timer_cursor *cursor)
{
    if (OH_UNLIKELY(!cursor->run || cursor->edits != world->agenda_edits || !cursor->run->head))
        return NULL;
    oh_instance_data *instance = oh_instance_at(world, cursor->run->head);
    return OH_LIKELY(instance->id <= cursor->last_id) ? instance : NULL;
}

/* Like oh_timers_first(), but it goes through a run without a look at the others. */
OH_INLINE oh_instance_data *oh_timers_next(oh_world *world, oh_time until, oh_timer_cursor *cursor)
{
    oh_instance_data *instance = oh_timers_following(world, cursor);
    return instance ? instance : oh_timers_seek(world, until, cursor);
}

/* advance.c */
/* Call it after bringing any of the instance's deadlines forward. */
void oh_timer_update(oh_world *world, oh_instance_data *instance);
/* Returns the work that it did. It ends early, between two instants, once that passes `most_work`. */
uint64_t oh_world_run_until(oh_world *world, oh_time until, double most_work);

#endif
