/* Moving time on: what each instance has to do next, and doing it. */
#include "core/clock.h"
#include "world/abilities.h"
#include "world/reflexes.h"
#include "world/space.h"

OH_INLINE void consider(oh_due *due, oh_time time, oh_timer_kind kind)
{
    if (time < due->time || (time == due->time && kind < due->kind))
        *due = (oh_due){time, kind};
}

static OH_NOINLINE void consider_parts(const oh_world *world, const oh_instance_data *instance, oh_due *due)
{
    const oh_def *def = instance->def;
    if (oh_steps_waiting(world, instance)) {
        consider(due, oh_steps_of(world, instance)->deadline, OH_TIMER_WAIT);
        consider(due, oh_steps_of(world, instance)->next_sweep, OH_TIMER_SWEEP);
    }
    if (def->ai.every && instance->rare && (def->kind != OH_KIND_ABILITY || oh_is_casting(instance)))
        consider(due, oh_rare_of(world, instance)->next_thought, OH_TIMER_THINK);
    if (def->kind == OH_KIND_ABILITY) {
        const oh_ability_part *part = oh_ability_of(world, instance);
        consider(due, oh_clock_due(&part->clock), OH_TIMER_RECHARGE);
        consider(due, oh_is_casting(instance) ? part->release : OH_FOREVER, OH_TIMER_RELEASE);
    } else if (def->kind == OH_KIND_PROJECTILE) {
        consider(due, oh_next_motion_step(oh_zone_of(world, instance)->moved), OH_TIMER_SWEEP);
    } else if (def->kind == OH_KIND_MOTION) {
        const oh_motion_part *part = OH_PART(world, instance, oh_motion_part);
        consider(due, oh_next_motion_step(part->moved), OH_TIMER_MOVE);
        consider(due, part->push_end ? part->push_end : OH_FOREVER, OH_TIMER_MOVE);
    } else if (def->kind == OH_KIND_PENDING) {
        due->kind = OH_TIMER_WAIT;
    }
}

OH_INLINE oh_due next_due(const oh_world *world, const oh_instance_data *instance)
{
    oh_due due = {instance->expires, OH_TIMER_EXPIRE};
    if (instance->flags & OH_INSTANCE_TICKING)
        consider(&due, instance->next_tick, OH_TIMER_TICK);
    if (instance->part | instance->steps | instance->rare)
        consider_parts(world, instance, &due);
    return due;
}

OH_INLINE void update_timer(oh_world *world, oh_instance_data *instance)
{
    if (!oh_is_removed(instance))
        oh_timer_set(world, instance, next_due(world, instance));
}

void oh_timer_update(oh_world *world, oh_instance_data *instance)
{
    update_timer(world, instance);
}

/* The hits of one container all join the queue before any lands. */
static void release_container(oh_world *world, oh_instance_data *pending)
{
    oh_due due;
    do {
        oh_pending_release(world, pending);
        pending = oh_timers_first(world, oh_now(world), &due);
    } while (pending && pending->def->kind == OH_KIND_PENDING && OH_PART(world, pending, oh_pending_part)->follows &&
             !world->status);
}

static void expire(oh_world *world, oh_instance_data *instance)
{
    if (instance->def->kind == OH_KIND_PROJECTILE) {
        oh_projectile_fly(world, instance);
        if (oh_is_removed(instance) || instance->expires > oh_now(world))
            return;
    }
    oh_duration_expire(world, instance);
    if (OH_UNLIKELY(oh_is_aura_retry(instance)))
        oh_auras_retry(world, oh_owner(world, instance));
}

OH_INLINE void fire(oh_world *world, oh_instance_data *instance, oh_timer_kind kind)
{
    bool keeps_chain =
        oh_def_is_placed(instance->def) || (kind == OH_TIMER_EXPIRE && instance->flags & OH_INSTANCE_EXPIRES_AT_ONCE);
    if (instance->rare && keeps_chain && kind != OH_TIMER_SWEEP)
        world->chain = oh_chain_kept(world, instance);
    switch (kind) {
    case OH_TIMER_MOVE:
        oh_motion_fire(world, instance);
        break;
    case OH_TIMER_SWEEP:
        if (instance->def->kind == OH_KIND_PROJECTILE)
            oh_projectile_fly(world, instance);
        else
            oh_strike_sweep(world, instance, oh_steps_waiting(world, instance));
        break;
    case OH_TIMER_RECHARGE:
        oh_clock_fire(world, instance);
        break;
    case OH_TIMER_TICK:
        oh_ticks_fire(world, instance);
        break;
    case OH_TIMER_WAIT:
        if (instance->def->kind == OH_KIND_PENDING)
            release_container(world, instance);
        else
            oh_steps_wake(world, instance, NULL, true);
        break;
    case OH_TIMER_EXPIRE:
        expire(world, instance);
        break;
    case OH_TIMER_RELEASE:
        oh_ai_let_go(world, instance);
        break;
    default:
        oh_ai_think(world, instance);
    }
}

/* How fast timers are coming, for telling a loop from a busy world. */
struct pace {
    oh_time millisecond_end;
    uint32_t instants; /* In this millisecond. */
    uint32_t crowd;    /* The most instances that the world has had in it. */
    double allowance;  /* Of timers that are set for the very instant that is passing. */
    bool racing, reported;
    uint64_t work; /* Before this instant. */
};

static void begin_instant(oh_world *world, struct pace *pace, oh_time time, const oh_instance_data *first)
{
    struct oh_counters *is = &world->state.is;
    is->now = time > is->now ? time : is->now;
    if (is->now >= pace->millisecond_end)
        *pace = (struct pace){is->now - is->now % OH_MILLISECOND + OH_MILLISECOND, .work = pace->work};
    pace->crowd = is->instance_count > pace->crowd ? is->instance_count : pace->crowd;
    /* Stacks that each have a timer of their own are a crowd too. */
    pace->crowd += first->def->stacking.expire == OH_EXPIRE_EACH && first->stacks > 1;
    pace->racing |= ++pace->instants > world->rules->limits.instants + pace->crowd;
    pace->allowance = pace->racing ? -1 : world->rules->limits.messages + 4.0 * is->instance_count;
    pace->reported &= pace->racing;
    if (pace->work / OH_WORK_STRETCH != (pace->work + world->work) / OH_WORK_STRETCH)
        oh_work_check_clock(world);
    pace->work += world->work;
    oh_work_restart(world);
    world->instant_timers = 0;
}

static OH_COLD void stop_runaway(oh_world *world, struct pace *pace)
{
    world->dropping = true;
    if (pace->reported)
        return;
    pace->reported = true;
    if (pace->racing)
        oh_fail(world, OH_CODE_LIMIT,
                "timers that keep falling due within one millisecond passed the limit of %s (instants), so what they "
                "send was dropped; make the wait, delay or duration 0.001 or more",
                OH_NUMBER(world->rules->limits.instants));
    else
        oh_fail(world, OH_CODE_LIMIT,
                "timers that keep falling due at one instant passed the limit of %s (messages), so "
                "what they send was dropped; give the wait, delay or duration a length",
                OH_NUMBER(world->rules->limits.messages));
    oh_blame_cause(world);
}

static OH_NOINLINE void run_timer(oh_world *world, struct pace *pace, oh_instance_data *instance, oh_timer_kind kind)
{
    oh_timer_clear(world, instance);
    world->firing = instance;
    bool admitted = oh_work_admits(world, OH_WORK_OF_TIMER);
    if (OH_UNLIKELY(world->instant_timers > pace->allowance)) {
        stop_runaway(world, pace);
    } else if (kind == OH_TIMER_EXPIRE && admitted && oh_ends_plainly(world, instance)) {
        oh_plain_end(world, instance, oh_owner(world, instance), OH_REASON_EXPIRED);
        return;
    }
    fire(world, instance, kind);
    update_timer(world, instance);
    if (!oh_world_is_at_rest(world))
        oh_world_run(world);
    oh_cause_forget(world);
}

/* A run's instances and their owners lie far apart, so each would be a cache miss. */
OH_INLINE void look_ahead(const oh_world *world, const oh_instance_data *instance)
{
    if (!instance->timer_next)
        return;
    const oh_instance_data *next = oh_instance_at(world, instance->timer_next);
    const oh_unit_data *owner = oh_owner(world, next);
    OH_PREFETCH(owner);
    OH_PREFETCH(owner->cells);
    OH_PREFETCH(&oh_instance_at(world, next->timer_next)->timer_next);
}

/* Runs a timer that is set for now, if that sets off nothing. False, having done nothing, if not. */
OH_INLINE bool run_quietly(oh_world *world, oh_instance_data *instance, oh_timer_kind kind)
{
    oh_time now = oh_now(world);
    if (kind == OH_TIMER_EXPIRE) {
        oh_unit_data *owner = oh_owner(world, instance);
        const oh_def *def = instance->def;
        if (OH_UNLIKELY(instance->expires != now || !oh_ends_quietly(world, instance, owner, def)))
            return false;
        oh_instance_unlist(world, instance, owner);
        oh_quiet_end(world, instance, owner, def);
        return true;
    }
    if (instance->next_tick != now || !(instance->flags & OH_INSTANCE_TICKING) ||
        instance->part | instance->steps | instance->rare || !oh_reflex_tick(world, instance))
        return false;
    instance->next_tick = oh_time_after(now, instance->def->fixed_period);
    oh_timer_clear(world, instance);
    if (OH_LIKELY(instance->next_tick <= instance->expires))
        oh_timer_start(world, instance, (oh_due){instance->next_tick, OH_TIMER_TICK});
    else
        oh_timer_update(world, instance);
    return true;
}

/* Goes through the cursor's run for as long as that works. Returns whether any ran. */
OH_INLINE bool run_while_quiet(oh_world *world, const oh_timer_cursor *cursor, oh_instance_data *instance,
                               oh_timer_kind kind)
{
    bool ran = false;
    for (; instance && oh_work_is_routine(world, OH_WORK_OF_TIMER); instance = oh_timers_following(world, cursor)) {
        look_ahead(world, instance);
        world->work += OH_WORK_OF_TIMER;
        if (!run_quietly(world, instance, kind)) {
            world->work -= OH_WORK_OF_TIMER;
            break;
        }
        ran = true;
    }
    return ran;
}

static OH_NOINLINE bool expire_while_quiet(oh_world *world, const oh_timer_cursor *cursor, oh_instance_data *first)
{
    return run_while_quiet(world, cursor, first, OH_TIMER_EXPIRE);
}

static OH_NOINLINE bool tick_while_quiet(oh_world *world, const oh_timer_cursor *cursor, oh_instance_data *first)
{
    return run_while_quiet(world, cursor, first, OH_TIMER_TICK);
}

OH_INLINE bool runs_quietly(oh_world *world, const struct pace *pace, const oh_timer_cursor *cursor,
                            oh_instance_data *first)
{
    if (cursor->due.kind == OH_TIMER_TICK)
        return first->def->tick_reflex &&
               world->instant_timers + (double)world->state.is.instance_count <= pace->allowance &&
               tick_while_quiet(world, cursor, first);
    return cursor->due.kind == OH_TIMER_EXPIRE && first->def->traits & OH_TRAIT_QUIET &&
           world->instant_timers <= pace->allowance && expire_while_quiet(world, cursor, first);
}

uint64_t oh_world_run_until(oh_world *world, oh_time until, double most_work)
{
    struct oh_counters *is = &world->state.is;
    struct pace pace = {0};
    oh_timer_cursor cursor = {0};
    world->deadline = oh_deadline_in(world->rules->limits.call_seconds);
    for (oh_instance_data *instance; !world->status && (instance = oh_timers_next(world, until, &cursor));) {
        oh_due set = cursor.due;
        if (set.time > is->now && OH_UNLIKELY((double)(pace.work + world->work) > most_work)) {
            until = is->now;
            break;
        }
        look_ahead(world, instance);
        oh_due due = next_due(world, instance);
        if (due.time > set.time || (due.time == set.time && due.kind > set.kind)) {
            oh_timer_clear(world, instance);
            oh_timer_set(world, instance, due);
            continue;
        }
        if (set.time > is->now || !pace.instants)
            begin_instant(world, &pace, set.time, instance);
        if (!runs_quietly(world, &pace, &cursor, instance))
            run_timer(world, &pace, instance, due.kind);
        if (OH_UNLIKELY(world->log.flush) && world->log.events.count && !world->log.taken)
            world->log.flush(world->log.user);
    }
    is->now = until;
    pace.work += world->work;
    oh_work_restart(world);
    world->firing = NULL;
    return pace.work;
}
