#include "world/grid.h"

#include <math.h>

#define CELL_SIZE 8.0

enum { CACHED_NODES = 10000, AXIS_BITS = 30 };

/* Each level's cells are four times as wide as the last's. */
static double cells_per_metre(uint32_t level)
{
    return 1 / (CELL_SIZE * (double)(1U << 2 * level));
}

static uint32_t level_for(double reach)
{
    uint32_t level = 0;
    while (level + 1 < OH_GRID_LEVELS && reach > 2 * CELL_SIZE * (double)(1U << 2 * level))
        level++;
    return level;
}

/* Positions are bounded, so this fits. */
static uint32_t coordinate(double metres, double scale)
{
    return (uint32_t)(int64_t)(metres * scale + (1 << (AXIS_BITS - 1)));
}

static uint64_t cell_of(uint32_t level, uint32_t x, uint32_t y)
{
    return ((uint64_t)level << AXIS_BITS | y) << AXIS_BITS | x;
}

/* Cells in a row get buckets in a row, which spares cache misses in a large world. */
static uint32_t *bucket_of(const oh_grid *grid, uint64_t cell)
{
    uint32_t row = (uint32_t)((cell >> AXIS_BITS) * 0x9e3779b97f4a7c15U >> 32);
    return &grid->buckets.items[(row + (uint32_t)cell) & (grid->buckets.count - 1)];
}

static void link_node(oh_grid *grid, uint32_t slot)
{
    oh_grid_node *node = &grid->nodes.items[slot];
    uint32_t *bucket = bucket_of(grid, node->cell);
    node->previous = 0;
    node->next = *bucket;
    if (*bucket)
        grid->nodes.items[*bucket].previous = slot;
    *bucket = slot;
}

static bool make_room(oh_grid *grid, const oh_allocator *allocator, uint32_t slot)
{
    if (!OH_ARRAY_RESERVE(allocator, grid->nodes, slot + 1))
        return false;
    while (grid->nodes.count <= slot)
        grid->nodes.items[grid->nodes.count++].present = false;
    if (grid->population * 2 < grid->buckets.count)
        return true;
    uint32_t count = grid->buckets.count ? grid->buckets.count * 2 : 64;
    if (!OH_ARRAY_RESERVE(allocator, grid->buckets, count))
        return false;
    grid->buckets.count = count;
    memset(grid->buckets.items, 0, count * sizeof(uint32_t));
    for (uint32_t i = 1; i < grid->nodes.count; i++)
        if (grid->nodes.items[i].present)
            link_node(grid, i);
    return true;
}

void oh_grid_begin(oh_grid *grid)
{
    grid->nodes.count = grid->buckets.count = grid->population = grid->levels = 0;
    memset(grid->widest, 0, sizeof grid->widest);
    grid->built = true;
}

void oh_grid_remove(oh_grid *grid, uint32_t slot)
{
    if (!grid->built || slot >= grid->nodes.count || !grid->nodes.items[slot].present)
        return;
    oh_grid_node *node = &grid->nodes.items[slot];
    *(node->previous ? &grid->nodes.items[node->previous].next : bucket_of(grid, node->cell)) = node->next;
    if (node->next)
        grid->nodes.items[node->next].previous = node->previous;
    node->present = false;
    grid->population--;
}

bool oh_grid_put(oh_grid *grid, const oh_allocator *allocator, uint32_t slot, oh_vec3 at, double reach, uint32_t label)
{
    if (!grid->built)
        return true;
    uint32_t level = level_for(reach);
    double scale = level ? cells_per_metre(level) : 1 / CELL_SIZE;
    uint64_t cell = cell_of(level, coordinate(at.x, scale), coordinate(at.y, scale));
    if (slot >= grid->nodes.count || !grid->nodes.items[slot].present || grid->nodes.items[slot].cell != cell) {
        oh_grid_remove(grid, slot);
        if (!make_room(grid, allocator, slot))
            return false;
        grid->nodes.items[slot] = (oh_grid_node){.cell = cell, .label = label, .present = true};
        link_node(grid, slot);
        grid->population++;
        grid->levels |= 1U << level;
        if (reach > grid->widest[level])
            grid->widest[level] = reach;
    }
    grid->nodes.items[slot].x = at.x;
    grid->nodes.items[slot].y = at.y;
    return true;
}

bool oh_grid_is_exhaustive(const oh_grid *grid, double radius)
{
    double across = 2 * (radius + grid->widest[0]) / CELL_SIZE + 1;
    return !(across * across < grid->nodes.count) || !grid->population;
}

/* A query on one level. A label passes if it equals `label`, or does not, as `same` says. */
typedef struct search {
    double x, y, reach;
    uint32_t label;
    bool same;
} search;

static search search_on(const oh_grid *grid, const oh_grid_query *query, uint32_t level)
{
    /* The margin covers rounding, since the caller's exact test must see everything that passes it. */
    return (search){query->centre.x, query->centre.y, (query->radius + grid->widest[level]) * (1 + 1e-9) + 1e-5,
                    query->match == OH_ANY_LABEL ? UINT32_MAX : query->label, query->match == OH_THIS_LABEL};
}

OH_INLINE bool matches(const oh_grid_node *node, search wanted)
{
    double x = node->x - wanted.x;
    double y = node->y - wanted.y;
    return (node->label == wanted.label) == wanted.same && x * x + y * y <= wanted.reach * wanted.reach;
}

OH_INLINE uint32_t *find_on(const oh_grid *grid, const oh_grid_query *query, uint32_t level, uint32_t *slots)
{
    const oh_grid_node *nodes = grid->nodes.items;
    search wanted = search_on(grid, query, level);
    double scale = cells_per_metre(level);
    uint32_t left = coordinate(wanted.x - wanted.reach, scale);
    uint32_t across = coordinate(wanted.x + wanted.reach, scale) - left + 1;
    uint64_t first = cell_of(level, left, coordinate(wanted.y - wanted.reach, scale));
    uint64_t last = cell_of(level, left, coordinate(wanted.y + wanted.reach, scale));
    /* In a large world each cell is a cache miss, and this lets them overlap. */
    for (uint64_t row = first; grid->population > CACHED_NODES && row <= last; row += cell_of(0, 0, 1))
        for (uint64_t cell = row; cell < row + across; cell++)
            OH_PREFETCH(&nodes[*bucket_of(grid, cell)]);
    for (uint64_t row = first; row <= last; row += cell_of(0, 0, 1))
        for (uint64_t cell = row; cell < row + across; cell++)
            for (uint32_t slot = *bucket_of(grid, cell); slot; slot = nodes[slot].next)
                if (matches(&nodes[slot], wanted) && nodes[slot].cell == cell)
                    *slots++ = slot;
    return slots;
}

static OH_NOINLINE uint32_t find_among_all(const oh_grid *grid, const oh_grid_query *query, uint32_t *slots)
{
    uint32_t count = 0;
    for (uint32_t slot = 1; grid->population && slot < grid->nodes.count; slot++) {
        const oh_grid_node *node = &grid->nodes.items[slot];
        if (node->present && matches(node, search_on(grid, query, (uint32_t)(node->cell >> 2 * AXIS_BITS))))
            slots[count++] = slot;
    }
    return count;
}

static OH_NOINLINE uint32_t *find_larger(const oh_grid *grid, const oh_grid_query *query, uint32_t *slots)
{
    for (uint32_t level = 1; grid->levels >> level; level++)
        if (grid->levels >> level & 1)
            slots = find_on(grid, query, level, slots);
    return slots;
}

uint32_t oh_grid_find(const oh_grid *grid, const oh_grid_query *query, uint32_t *slots)
{
    if (oh_grid_is_exhaustive(grid, query->radius))
        return find_among_all(grid, query, slots);
    uint32_t *end = find_on(grid, query, 0, slots);
    return (uint32_t)((grid->levels > 1 ? find_larger(grid, query, end) : end) - slots);
}

void oh_grid_free(oh_grid *grid, const oh_allocator *allocator)
{
    OH_ARRAY_FREE(allocator, grid->nodes);
    OH_ARRAY_FREE(allocator, grid->buckets);
}
