/* Bounds on a world as a whole. Each rule and each chain has limits of its own, but many of them together can still
 * run for hours or fill the memory. */
#ifndef OH_WORLD_WORK_H
#define OH_WORLD_WORK_H

#include "world/world.h"

/* What things cost, in Lua instructions. A rule's own cost is in its oh_rule. */
enum {
    OH_WORK_OF_CANDIDATE = 6,
    OH_WORK_OF_TEST = 40,
    OH_WORK_OF_REFRESH = 40,
    OH_WORK_OF_TIMER = 40,
    OH_WORK_OF_ERROR = 500,
    /* Less than this needs no closer look, and the clock is read once for each such stretch. */
    OH_WORK_STRETCH = 4096
};

bool oh_work_goes_on(oh_world *world, uint64_t amount);

/* Whether this much more work passes no limit, and calls for no look at the clock. */
OH_INLINE bool oh_work_is_routine(const oh_world *world, uint64_t amount)
{
    return OH_LIKELY(world->work + amount <= world->routine_work);
}

OH_INLINE void oh_work_restart(oh_world *world)
{
    world->work = 0;
    world->routine_work = world->most.easy_work;
}

/* Counts work that is about to be done. False if it is to be left out. */
OH_INLINE bool oh_work_admits(oh_world *world, uint64_t amount)
{
    bool routine = oh_work_is_routine(world, amount);
    world->work += amount;
    return OH_LIKELY(routine) || oh_work_goes_on(world, amount);
}

/* Stops the world if the call at hand has used its processor time. */
void oh_work_check_clock(oh_world *world);
/* The host's allocator, except that it stops the world in place of letting it pass `world_bytes`. Blocks from either
 * may be freed with the other. */
oh_allocator oh_bounded_allocator(oh_world *world);

#endif
