#include "world/work.h"

#include "core/clock.h"
#include "world/messages.h"
#include "world/saves.h"

#include <stdio.h>

/* As when memory runs out, the work is dropped where it stands. */
static void stop(oh_world *world, const char *what, double limit, const char *name)
{
    if (world->status)
        return;
    (void)snprintf(world->why_stopped, sizeof world->why_stopped,
                   "the world was stopped, since %s passed the limit of %s (%s)", what, OH_NUMBER(limit), name);
    world->status = OH_STOPPED;
    oh_front_close(world);
    world->dropping = true;
}

void oh_work_check_clock(oh_world *world)
{
    if (oh_deadline_has_passed(world->deadline))
        stop(world, "the processor time of one call", world->rules->limits.call_seconds, "call_seconds");
}

bool oh_work_goes_on(oh_world *world, uint64_t amount)
{
    const oh_limits *limits = &world->rules->limits;
    uint64_t before = world->work - amount;
    /* Loading a state must leave nothing out. */
    if (world->loading) {
        world->work = before;
        return true;
    }
    /* Most calls are too short to be worth a reading of the clock, so it starts only now. */
    if (before <= world->most.easy_work && !world->firing)
        world->deadline = oh_deadline_in(limits->call_seconds);
    else if (before / OH_WORK_STRETCH != world->work / OH_WORK_STRETCH)
        oh_work_check_clock(world);
    if (world->status)
        return false;
    if ((double)world->work <= limits->work) {
        uint64_t stretch_end = world->work | (OH_WORK_STRETCH - 1);
        world->routine_work = stretch_end < world->most.work ? stretch_end : world->most.work;
        return true;
    }
    world->dropping = true;
    if ((double)before <= limits->work) {
        oh_fail(world, OH_CODE_LIMIT,
                "one %s passed the limit of %s (work), so the rest of its rules and messages were dropped; look for "
                "something that multiplies, or for an endless loop in a rule that runs often",
                world->firing ? "instant" : "call", OH_NUMBER(limits->work));
        oh_blame_cause(world);
    }
    return false;
}

static size_t bytes_held(const oh_world *world)
{
    return oh_state_size(&world->state) + oh_arena_size(&world->messages) + oh_arena_size(&world->scratch) +
           oh_arena_size(&world->log.arena) + world->log.events.capacity * sizeof(oh_event);
}

static void *resize_within_bounds(void *user, void *block, size_t old_size, size_t new_size)
{
    oh_world *world = user;
    if (new_size > old_size && (double)(bytes_held(world) + new_size - old_size) > world->rules->limits.world_bytes) {
        stop(world, "its memory", world->rules->limits.world_bytes, "world_bytes");
        return NULL;
    }
    return oh_resize(&world->allocator, block, old_size, new_size);
}

oh_allocator oh_bounded_allocator(oh_world *world)
{
    return (oh_allocator){.resize = resize_within_bounds, .user = world};
}
