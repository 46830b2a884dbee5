/* Finds a unit by its serial, for recordings and scenarios. It is derived from the state when first needed. */
#ifndef OH_WORLD_CENSUS_H
#define OH_WORLD_CENSUS_H

#include "world/state.h"

/* Spawning does not tell it anything. A new unit takes the slot that was freed last, or else a new one, so it finds
 * them by looking there. */
typedef struct oh_census {
    OH_ARRAY(uint64_t) ids;    /* Oldest first. Some are stale. */
    OH_ARRAY(uint32_t) vacant; /* The free slots, with the next to be used last. */
    uint32_t slots_seen;       /* 0 until it is built. */
} oh_census;

/* NULL if there is none. */
oh_unit_data *oh_unit_numbered(oh_world *world, uint64_t serial);
/* Call it, if the census is built, just before a unit's slot is freed. It does not allocate. */
void oh_census_vacate(oh_world *world, uint32_t slot);
void oh_census_free(oh_census *census, const oh_allocator *allocator);

#endif
