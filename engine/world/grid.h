/* A hashed grid over the floor, with coarser levels for larger things, so that one vast zone does not widen every
 * search. It is derived from the state, built when first needed, and never saved. */
#ifndef OH_WORLD_GRID_H
#define OH_WORLD_GRID_H

#include "core/memory.h"

typedef struct oh_grid_node {
    double x, y;
    uint64_t cell;
    uint32_t next, previous;
    uint32_t label; /* The caller's own. */
    bool present;
} oh_grid_node;

enum { OH_GRID_LEVELS = 16 };

typedef struct oh_grid {
    OH_ARRAY(oh_grid_node) nodes; /* By slot. */
    OH_ARRAY(uint32_t) buckets;
    uint32_t population;
    uint32_t levels;               /* A bit for each that anything was put in, */
    double widest[OH_GRID_LEVELS]; /* and the largest reach there. */
    bool built;
} oh_grid;

void oh_grid_begin(oh_grid *grid);
/* Adds or moves. False when memory ran out. */
bool oh_grid_put(oh_grid *grid, const oh_allocator *allocator, uint32_t slot, oh_vec3 at, double reach, uint32_t label);
void oh_grid_remove(oh_grid *grid, uint32_t slot);

typedef struct oh_grid_query {
    oh_vec3 centre;
    double radius;
    enum { OH_ANY_LABEL, OH_THIS_LABEL, OH_OTHER_LABELS } match;
    uint32_t label;
} oh_grid_query;

/* Writes the slots of all that may reach the circle, in no order, and returns how many. `slots` has room for the
 * population. */
uint32_t oh_grid_find(const oh_grid *grid, const oh_grid_query *query, uint32_t *slots);
/* Whether a search this wide looks at everything anyway. */
bool oh_grid_is_exhaustive(const oh_grid *grid, double radius);
void oh_grid_free(oh_grid *grid, const oh_allocator *allocator);

#endif
