#include "world/world.h"

static bool build(oh_world *world)
{
    oh_census *census = &world->census;
    uint32_t slots = world->state.units.used;
    /* With as much room again, the spawns that fill it pay for the next build. */
    if (!OH_ARRAY_RESERVE(&world->allocator, census->ids, (size_t)2 * slots) ||
        !OH_ARRAY_RESERVE(&world->allocator, census->vacant, census->ids.capacity))
        return false;
    census->ids.count = 0;
    for (uint32_t slot = 1; slot < slots; slot++)
        if (oh_unit_at(world, slot)->id)
            census->ids.items[census->ids.count++] = oh_unit_at(world, slot)->id;
    oh_sort_ids(census->ids.items, census->ids.count);
    uint32_t place = census->vacant.count = slots - 1 - census->ids.count;
    for (uint32_t slot = world->state.is.free_unit; slot; slot = oh_unit_at(world, slot)->refs)
        census->vacant.items[--place] = slot;
    census->slots_seen = slots;
    return true;
}

/* Lists the units that were spawned since it last looked. False if it must be built first. */
static bool catch_up(oh_world *world)
{
    oh_census *census = &world->census;
    uint32_t slots = world->state.units.used;
    if (census->ids.count + census->vacant.count + (slots - census->slots_seen) >= census->ids.capacity)
        census->slots_seen = 0;
    if (!census->slots_seen)
        return false;
    while (census->vacant.count && oh_unit_at(world, census->vacant.items[census->vacant.count - 1])->id)
        census->ids.items[census->ids.count++] = oh_unit_at(world, census->vacant.items[--census->vacant.count])->id;
    while (census->slots_seen < slots)
        census->ids.items[census->ids.count++] = oh_unit_at(world, census->slots_seen++)->id;
    return true;
}

void oh_census_vacate(oh_world *world, uint32_t slot)
{
    if (catch_up(world))
        world->census.vacant.items[world->census.vacant.count++] = slot;
}

static oh_unit_data *search_slots(const oh_world *world, uint64_t serial)
{
    for (uint32_t slot = 1; serial && slot < world->state.units.used; slot++)
        if (oh_id_serial(oh_unit_at(world, slot)->id) == serial)
            return oh_unit_at(world, slot);
    return NULL;
}

oh_unit_data *oh_unit_numbered(oh_world *world, uint64_t serial)
{
    /* A recording's lack of memory must not disturb the world. */
    if (!catch_up(world) && !build(world))
        return search_slots(world, serial);
    const uint64_t *ids = world->census.ids.items;
    for (uint32_t low = 0, high = world->census.ids.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (oh_id_serial(ids[middle]) == serial)
            return oh_unit_by_id(world, ids[middle]);
        if (oh_id_serial(ids[middle]) < serial)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

void oh_census_free(oh_census *census, const oh_allocator *allocator)
{
    OH_ARRAY_FREE(allocator, census->ids);
    OH_ARRAY_FREE(allocator, census->vacant);
}
