/* A hashed grid over the floor, with coarser levels for larger things, so that one vast zone does not widen every
 * search. It is derived from the state, built when first needed, and never saved. */
#ifndef OH_WORLD_GRID_H
#define OH_WORLD_GRID_H

#include "core/memory.h"

/* A bucket lists bands, each of nodes with one cell and one label, so that a search passes over a band at one look. */
typedef struct oh_grid_node {
    double x, y;
    uint64_t cell;
    uint32_t next;      /* In its band. */
    uint32_t next_band; /* If it leads its own. */
    uint32_t previous;  /* In its band; or, if it leads that, the leader of the band before. */
    uint32_t rank;      /* In the roster. */
    uint16_t label;     /* The caller's own. */
    bool present, leads;
} oh_grid_node;

enum { OH_GRID_LEVELS = 16 };

typedef struct oh_grid {
    OH_ARRAY(oh_grid_node) nodes; /* By slot. */
    OH_ARRAY(uint32_t) buckets;
    OH_ARRAY(uint32_t) roster; /* The slots that are present, in no order. */
    OH_ARRAY(uint32_t) found;  /* The slots from the last search. */
    double exhaustive_radius;
    uint32_t levels;               /* A bit for each that anything was put in, */
    double widest[OH_GRID_LEVELS]; /* and the largest reach there. */
    bool built;
} oh_grid;

void oh_grid_begin(oh_grid *grid);
/* Adds or moves. False when memory ran out. */
bool oh_grid_put(oh_grid *grid, const oh_allocator *allocator, uint32_t slot, oh_vec3 at, double reach, uint16_t label);
void oh_grid_remove(oh_grid *grid, uint32_t slot);

/* A label passes if it equals `label`, or if it does not, as `same` says. */
typedef struct oh_grid_filter {
    uint32_t label;
    bool same;
} oh_grid_filter;

#define OH_ANY_LABEL ((oh_grid_filter){UINT32_MAX, false})

/* The margin covers rounding, since the caller's exact test must see everything that passes it. */
OH_INLINE double oh_grid_with_margin(double distance)
{
    return distance * (1 + 1e-9) + 1e-5;
}

/* Puts in `found` all that may reach the circle, in no order, and returns how many. The grid is not empty. */
uint32_t oh_grid_find(const oh_grid *grid, double x, double y, double radius, oh_grid_filter filter);

/* Whether a search this wide looks at everything anyway. */
OH_INLINE bool oh_grid_is_exhaustive(const oh_grid *grid, double radius)
{
    return !(radius < grid->exhaustive_radius);
}

void oh_grid_free(oh_grid *grid, const oh_allocator *allocator);

#endif
