/* The tags that a unit's instances block, or make it immune to, while they are on. A tree counts the guards of each. */
#ifndef OH_WORLD_GUARDS_H
#define OH_WORLD_GUARDS_H

#include "world/world.h"

typedef enum oh_guard { OH_GUARD_BLOCKS, OH_GUARD_IMMUNE_TO } oh_guard;

void oh_guards_switch(oh_world *world, oh_unit_data *unit, const oh_def *def, bool on);
/* Whether one of the tags, or an ancestor of one, is guarded against. `tags` may be NULL. */
bool oh_guards_stop(const oh_world *world, const oh_unit_data *unit, oh_guard guard, const oh_id_list *tags);

#endif
