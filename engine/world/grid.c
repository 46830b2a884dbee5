#include "world/grid.h"

#include <math.h>

#define CELL_SIZE 8.0

enum { CACHED_NODES = 10000 };

/* Positions are bounded, so this fits. */
static uint32_t coordinate(double metres)
{
    return (uint32_t)(int64_t)(metres / CELL_SIZE + 0x1p31);
}

static uint64_t cell_of(uint32_t x, uint32_t y)
{
    return (uint64_t)y << 32 | x;
}

/* Cells in a row get buckets in a row, which spares cache misses in a large world. */
static uint32_t *bucket_of(const oh_grid *grid, uint64_t cell)
{
    uint32_t row = (uint32_t)((cell >> 32) * 0x9e3779b97f4a7c15U >> 32);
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
    grid->nodes.count = grid->buckets.count = grid->population = 0;
    grid->widest = 0;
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
    uint64_t cell = cell_of(coordinate(at.x), coordinate(at.y));
    if (slot >= grid->nodes.count || !grid->nodes.items[slot].present || grid->nodes.items[slot].cell != cell) {
        oh_grid_remove(grid, slot);
        if (!make_room(grid, allocator, slot))
            return false;
        grid->nodes.items[slot] = (oh_grid_node){.cell = cell, .label = label, .present = true};
        link_node(grid, slot);
        grid->population++;
        if (reach > grid->widest)
            grid->widest = reach;
    }
    grid->nodes.items[slot].x = at.x;
    grid->nodes.items[slot].y = at.y;
    return true;
}

bool oh_grid_is_exhaustive(const oh_grid *grid, double radius)
{
    double across = 2 * (radius + grid->widest) / CELL_SIZE + 1;
    return !(across * across < grid->nodes.count) || !grid->population;
}

static bool matches(const oh_grid_node *node, const oh_grid_query *query, double reach)
{
    double x = node->x - query->centre.x;
    double y = node->y - query->centre.y;
    bool labelled = query->match == OH_ANY_LABEL || (node->label == query->label) == (query->match == OH_THIS_LABEL);
    return labelled && x * x + y * y <= reach * reach;
}

uint32_t oh_grid_find(const oh_grid *grid, const oh_grid_query *query, uint32_t *slots)
{
    /* The margin covers rounding, since the caller's exact test must see everything that passes it. */
    double reach = (query->radius + grid->widest) * (1 + 1e-9) + 1e-5;
    const oh_grid_node *nodes = grid->nodes.items;
    uint32_t count = 0;
    if (oh_grid_is_exhaustive(grid, query->radius)) {
        for (uint32_t slot = 1; slot < grid->nodes.count; slot++)
            if (nodes[slot].present && matches(&nodes[slot], query, reach))
                slots[count++] = slot;
        return count;
    }
    uint32_t left = coordinate(query->centre.x - reach);
    uint32_t right = coordinate(query->centre.x + reach);
    uint32_t top = coordinate(query->centre.y + reach);
    uint32_t bottom = coordinate(query->centre.y - reach);
    /* In a large world each cell is a cache miss, and this lets them overlap. */
    for (uint32_t y = bottom; grid->population > CACHED_NODES && y <= top; y++)
        for (uint32_t x = left; x <= right; x++)
            OH_PREFETCH(&nodes[*bucket_of(grid, cell_of(x, y))]);
    for (uint32_t y = bottom; y <= top; y++) {
        for (uint32_t x = left; x <= right; x++) {
            uint64_t cell = cell_of(x, y);
            for (uint32_t slot = *bucket_of(grid, cell); slot; slot = nodes[slot].next)
                if (nodes[slot].cell == cell && matches(&nodes[slot], query, reach))
                    slots[count++] = slot;
        }
    }
    return count;
}

void oh_grid_free(oh_grid *grid, const oh_allocator *allocator)
{
    OH_ARRAY_FREE(allocator, grid->nodes);
    OH_ARRAY_FREE(allocator, grid->buckets);
}
