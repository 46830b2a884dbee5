/* An instance's period. */
#include "world/formulas.h"

oh_time oh_ticks_period(oh_world *world, oh_instance_data *instance)
{
    double seconds;
    if (instance->def->fixed_period)
        return instance->def->fixed_period;
    return oh_follow(world, instance, instance->def->period, OH_RANGE_PERIOD, &seconds) ? oh_flicks(seconds)
                                                                                        : OH_FOREVER;
}

/* Zones and projectiles outlive their owner. */
static bool should_tick(const oh_world *world, const oh_instance_data *instance)
{
    return oh_is_on(instance) &&
           (oh_def_is_placed(instance->def) || oh_owner(world, instance)->flags & (OH_UNIT_ALIVE | OH_UNIT_DYING));
}

void oh_ticks_restart(oh_world *world, oh_instance_data *instance)
{
    oh_time period = oh_ticks_period(world, instance);
    bool paused = !(instance->flags & OH_INSTANCE_TICKING) && instance->def->resume == OH_RESUME_PAUSE;
    instance->next_tick = paused ? period : oh_time_after(oh_now(world), period);
}

void oh_ticks_start(oh_world *world, oh_instance_data *instance)
{
    instance->flags &= ~(uint32_t)OH_INSTANCE_TICKING;
    instance->flags |= OH_INSTANCE_HAS_PERIOD | (should_tick(world, instance) ? OH_INSTANCE_TICKING : 0);
    oh_ticks_restart(world, instance);
}

void oh_ticks_begin(oh_world *world, oh_instance_data *instance)
{
    oh_ticks_start(world, instance);
    if (instance->def->tick_on_apply && instance->flags & OH_INSTANCE_TICKING)
        oh_notify(world, OH_ON_TICK, instance, 0, OH_REASON_NONE);
}

static void resume(oh_world *world, oh_instance_data *instance)
{
    oh_time now = oh_now(world);
    switch (instance->def->resume) {
    case OH_RESUME_PAUSE:
        instance->next_tick = oh_time_after(now, instance->next_tick);
        break;
    case OH_RESUME_KEEP:
        if (instance->next_tick <= now) {
            oh_time period = oh_ticks_period(world, instance);
            /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a period under 1 ms is an error, and gives OH_FOREVER. */
            instance->next_tick = oh_time_after(now - (now - instance->next_tick) % period, period);
        }
        break;
    default:
        oh_ticks_restart(world, instance);
        if (instance->def->resume == OH_RESUME_TICK)
            oh_notify(world, OH_ON_TICK, instance, 0, OH_REASON_NONE);
    }
    oh_timer_update(world, instance);
}

void oh_ticks_update(oh_world *world, oh_instance_data *instance)
{
    bool ticking = instance->flags & OH_INSTANCE_TICKING;
    if (!(instance->flags & OH_INSTANCE_HAS_PERIOD) || should_tick(world, instance) == ticking)
        return;
    instance->flags ^= OH_INSTANCE_TICKING;
    if (!ticking)
        resume(world, instance);
    else if (instance->def->resume == OH_RESUME_PAUSE)
        instance->next_tick = oh_time_until(instance->next_tick, oh_now(world));
}

void oh_ticks_fire(oh_world *world, oh_instance_data *instance)
{
    oh_time period = instance->def->fixed_period;
    instance->next_tick = oh_time_after(oh_now(world), period ? period : oh_ticks_period(world, instance));
    oh_unit_data *owner = oh_owner(world, instance);
    if (oh_logs(world, OH_EVENT_RAISED))
        oh_log_raised(world, OH_ON_TICK, owner);
    /* The queue is empty, so this need not pass through it. It lasts for the cause, as a wait_for may keep it. */
    oh_message *tick = world->dropping ? NULL : oh_take(world, &world->messages, sizeof *tick);
    if (!tick)
        return;
    oh_message_init(world, tick, world->chain, OH_ON_TICK, owner);
    oh_notice_fill(world, tick, instance, 0, OH_REASON_NONE);
    oh_dispatch_own(world, tick);
}
