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

/* Makes sure that the timer goes off no later than `due`. One that is set earlier is left to go off in vain, which is
 * cheaper than moving it at each refresh. */
void oh_timer_set(oh_world *world, oh_instance_data *instance, oh_due due);
void oh_timer_clear(oh_world *world, oh_instance_data *instance);
/* The first timer that is due by `until`, or NULL. It stays set. */
oh_instance_data *oh_timers_first(oh_world *world, oh_time until, oh_due *due);

/* advance.c */
/* Call it after bringing any of the instance's deadlines forward. */
void oh_timer_update(oh_world *world, oh_instance_data *instance);
void oh_world_run_until(oh_world *world, oh_time until);

#endif
