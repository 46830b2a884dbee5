/* Where a unit keeps its bindings. It lists the first few. Later ones are in a tree, under each thing that they may be
 * sought by and then by rank. All that are listed are older than those. */
#ifndef OH_WORLD_BINDING_LIST_H
#define OH_WORLD_BINDING_LIST_H

#include "world/world.h"

typedef enum oh_bindings_by {
    OH_BINDINGS_ALL,
    OH_BINDINGS_LENT,   /* By the instance with the subject's slot. */
    OH_BINDINGS_OWN,    /* The rest are of the ability with that slot. These are granted directly or by its kind. */
    OH_BINDINGS_OF,     /* Those in no slot come first. */
    OH_BINDINGS_IN_SLOT /* The subject is the index of an oh_slot_def. */
} oh_bindings_by;

typedef struct oh_binding_search {
    oh_bindings_by by;
    uint32_t subject;
} oh_binding_search;

typedef struct oh_bindings {
    oh_binding *items;
    uint32_t count;
} oh_bindings;

/* It becomes the newest. False when memory ran out. */
bool oh_binding_add(oh_world *world, oh_unit_data *unit, oh_binding binding);
void oh_binding_remove(oh_world *world, oh_unit_data *unit, oh_binding binding);
void oh_bindings_clear(oh_world *world, oh_unit_data *unit);
/* Copies those that are sought, among a few others. It gives none on failure. */
oh_bindings oh_bindings_copy(oh_world *world, const oh_unit_data *unit, oh_binding_search search, oh_arena *arena);
/* The last that is sought among those that are not listed, or NULL. */
const oh_binding *oh_late_binding(const oh_world *world, const oh_unit_data *unit, oh_binding_search search);

#endif
