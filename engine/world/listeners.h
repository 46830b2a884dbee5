/* Each unit's listeners, kept in the order in which they run. */
#ifndef OH_WORLD_LISTENERS_H
#define OH_WORLD_LISTENERS_H

#include "world/messages.h"

OH_INLINE bool oh_listener_is_crowd(const oh_listener *listener)
{
    return !listener->instance;
}

/* The rest of a unit's list, from some place on. */
typedef struct oh_listeners {
    const oh_listener *next, *end;
} oh_listeners;

/* From the first for this trigger, or from where it would be. */
OH_INLINE oh_listeners oh_listeners_from(const oh_world *world, const oh_unit_data *unit, uint32_t trigger)
{
    /* A few are quicker to walk than to halve. */
    enum { FEW = 8 };
    oh_listeners list = {oh_vec_items(world, unit->listeners)};
    list.end = list.next + unit->listeners.count;
    for (size_t count = unit->listeners.count; OH_UNLIKELY(count > FEW); count -= count / 2)
        list.next += list.next[count / 2].trigger < trigger ? count / 2 : 0;
    while (list.next != list.end && list.next->trigger < trigger)
        list.next++;
    return list;
}

OH_INLINE bool oh_listeners_go_on(oh_listeners list, uint32_t trigger)
{
    return list.next != list.end && list.next->trigger == trigger;
}

/* The first to run after `last`, for the same trigger. It has no rule if there is none. */
oh_listener oh_listener_after(const oh_world *world, const oh_unit_data *unit, const oh_listener *last);

#endif
