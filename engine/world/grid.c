#include "world/grid.h"

#include <math.h>

#define CELL_SIZE 8.0

enum { CACHED_NODES = 10000, AXIS_BITS = 30, BANDS_TRIED = 4, FEW_NODES = 4 };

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

static uint32_t level_of(uint64_t cell)
{
    return (uint32_t)(cell >> 2 * AXIS_BITS);
}

/* Cells in a row get buckets in a row, which spares cache misses in a large world. */
static uint32_t shift_of(uint64_t row)
{
    return (uint32_t)((row >> AXIS_BITS) * 0x9e3779b97f4a7c15U >> 32);
}

static uint32_t *bucket_of(const oh_grid *grid, uint64_t cell)
{
    return &grid->buckets.items[(shift_of(cell) + (uint32_t)cell) & (grid->buckets.count - 1)];
}

/* Where teams are many it may start a second band of one label, which is quicker than finding the first. */
static uint32_t band_for(const oh_grid_node *nodes, uint32_t band, const oh_grid_node *node)
{
    for (uint32_t tries = 0; band && tries < BANDS_TRIED; tries++, band = nodes[band].next_band)
        if (nodes[band].cell == node->cell && nodes[band].label == node->label)
            return band;
    return 0;
}

/* Slot 0 is nobody's, so here and below it takes the writes to a neighbour that is not there. */
static void link_node(oh_grid *grid, uint32_t slot)
{
    oh_grid_node *nodes = grid->nodes.items;
    oh_grid_node *node = &nodes[slot];
    uint32_t *bucket = bucket_of(grid, node->cell);
    node->previous = band_for(nodes, *bucket, node);
    node->leads = !node->previous;
    uint32_t *link = node->leads ? bucket : &nodes[node->previous].next;
    node->next = node->leads ? 0 : *link;
    node->next_band = *link;
    nodes[*link].previous = slot;
    *link = slot;
}

static void unlink_node(oh_grid *grid, const oh_grid_node *node)
{
    oh_grid_node *nodes = grid->nodes.items;
    uint32_t *link = &nodes[node->previous].next;
    uint32_t heir = node->next;
    if (node->leads) {
        link = node->previous ? &nodes[node->previous].next_band : bucket_of(grid, node->cell);
        if (heir) {
            nodes[heir].leads = true;
            nodes[heir].next_band = node->next_band;
            nodes[node->next_band].previous = heir;
        } else {
            heir = node->next_band;
        }
    }
    nodes[heir].previous = node->previous;
    *link = heir;
}

static bool make_room(oh_grid *grid, const oh_allocator *allocator, uint32_t slot)
{
    if (!OH_ARRAY_RESERVE(allocator, grid->nodes, slot + 1) ||
        !OH_ARRAY_RESERVE(allocator, grid->roster, grid->roster.count + 1) ||
        !OH_ARRAY_RESERVE(allocator, grid->found, grid->roster.count + 1))
        return false;
    while (grid->nodes.count <= slot)
        grid->nodes.items[grid->nodes.count++].present = false;
    if (grid->roster.count * 2 < grid->buckets.count)
        return true;
    uint32_t count = grid->buckets.count ? grid->buckets.count * 2 : 64;
    if (!OH_ARRAY_RESERVE(allocator, grid->buckets, count))
        return false;
    grid->buckets.count = count;
    memset(grid->buckets.items, 0, count * sizeof(uint32_t));
    for (uint32_t i = 0; i < grid->roster.count; i++)
        link_node(grid, grid->roster.items[i]);
    return true;
}

/* A cell costs about as much to look at as a node does, and finding the cells as much as a few. */
static void weigh_searches(oh_grid *grid)
{
    double cells = (double)grid->roster.count - FEW_NODES;
    grid->exhaustive_radius = cells > 0 ? (sqrt(cells) - 1) * CELL_SIZE / 2 - grid->widest[0] : 0;
}

void oh_grid_begin(oh_grid *grid)
{
    grid->nodes.count = grid->buckets.count = grid->roster.count = grid->levels = 0;
    memset(grid->widest, 0, sizeof grid->widest);
    weigh_searches(grid);
    grid->built = true;
}

static bool is_present(const oh_grid *grid, uint32_t slot)
{
    return slot < grid->nodes.count && grid->nodes.items[slot].present;
}

void oh_grid_remove(oh_grid *grid, uint32_t slot)
{
    if (!grid->built || !is_present(grid, slot))
        return;
    oh_grid_node *node = &grid->nodes.items[slot];
    unlink_node(grid, node);
    node->present = false;
    uint32_t last = grid->roster.items[--grid->roster.count];
    grid->roster.items[node->rank] = last;
    grid->nodes.items[last].rank = node->rank;
    weigh_searches(grid);
}

static OH_NOINLINE bool enter_cell(oh_grid *grid, const oh_allocator *allocator, uint32_t slot, oh_grid_node node,
                                   double reach)
{
    oh_grid_remove(grid, slot);
    if (!make_room(grid, allocator, slot))
        return false;
    node.rank = grid->roster.count++;
    grid->roster.items[node.rank] = slot;
    grid->nodes.items[slot] = node;
    link_node(grid, slot);
    uint32_t level = level_of(node.cell);
    grid->levels |= 1U << level;
    if (reach > grid->widest[level])
        grid->widest[level] = reach;
    weigh_searches(grid);
    return true;
}

bool oh_grid_put(oh_grid *grid, const oh_allocator *allocator, uint32_t slot, oh_vec3 at, double reach, uint16_t label)
{
    if (!grid->built)
        return true;
    uint32_t level = level_for(reach);
    double scale = level ? cells_per_metre(level) : 1 / CELL_SIZE;
    uint64_t cell = cell_of(level, coordinate(at.x, scale), coordinate(at.y, scale));
    if (!is_present(grid, slot) || grid->nodes.items[slot].cell != cell)
        return enter_cell(grid, allocator, slot, (oh_grid_node){at.x, at.y, cell, .label = label, .present = true},
                          reach);
    grid->nodes.items[slot].x = at.x;
    grid->nodes.items[slot].y = at.y;
    return true;
}

typedef struct circle {
    double x, y, radius;
} circle;

OH_INLINE circle widened(const oh_grid *grid, circle area, uint32_t level)
{
    return (circle){area.x, area.y, oh_grid_with_margin(area.radius + grid->widest[level])};
}

OH_INLINE bool passes(const oh_grid_node *node, oh_grid_filter filter)
{
    return (node->label == filter.label) == filter.same;
}

/* It writes the slot in any case, as a branch here would often be mispredicted. */
OH_INLINE uint32_t *note_if_inside(const oh_grid_node *nodes, uint32_t slot, circle area, uint32_t *found)
{
    double x = nodes[slot].x - area.x;
    double y = nodes[slot].y - area.y;
    *found = slot;
    return found + (x * x + y * y <= area.radius * area.radius);
}

OH_INLINE uint32_t *find_on(const oh_grid *grid, circle area, oh_grid_filter filter, uint32_t level, uint32_t *found)
{
    const oh_grid_node *nodes = grid->nodes.items;
    const uint32_t *buckets = grid->buckets.items;
    uint32_t mask = grid->buckets.count - 1;
    area = widened(grid, area, level);
    double scale = cells_per_metre(level);
    uint32_t left = coordinate(area.x - area.radius, scale);
    uint32_t across = coordinate(area.x + area.radius, scale) - left + 1;
    uint64_t first = cell_of(level, left, coordinate(area.y - area.radius, scale));
    uint64_t last = cell_of(level, left, coordinate(area.y + area.radius, scale));
    /* In a large world each cell is a cache miss, and this lets them overlap. */
    for (uint64_t row = first; OH_UNLIKELY(grid->roster.count > CACHED_NODES) && row <= last; row += cell_of(0, 0, 1))
        for (uint64_t cell = row; cell < row + across; cell++)
            OH_PREFETCH(&nodes[*bucket_of(grid, cell)]);
    for (uint64_t row = first; row <= last; row += cell_of(0, 0, 1)) {
        uint32_t shift = shift_of(row);
        for (uint64_t cell = row; cell < row + across; cell++)
            for (uint32_t band = buckets[(shift + (uint32_t)cell) & mask]; band; band = nodes[band].next_band)
                if (passes(&nodes[band], filter) && nodes[band].cell == cell)
                    for (uint32_t slot = band; slot; slot = nodes[slot].next)
                        found = note_if_inside(nodes, slot, area, found);
    }
    return found;
}

static OH_NOINLINE uint32_t find_among_all(const oh_grid *grid, double x, double y, double radius,
                                           oh_grid_filter filter)
{
    const oh_grid_node *nodes = grid->nodes.items;
    uint32_t *found = grid->found.items;
    circle area = {x, y, radius};
    circle finest = widened(grid, area, 0);
    for (const uint32_t *slot = grid->roster.items, *end = slot + grid->roster.count; slot < end; slot++) {
        if (!passes(&nodes[*slot], filter))
            continue;
        uint32_t level = level_of(nodes[*slot].cell);
        found = note_if_inside(nodes, *slot, OH_UNLIKELY(level) ? widened(grid, area, level) : finest, found);
    }
    return (uint32_t)(found - grid->found.items);
}

static OH_NOINLINE uint32_t find_on_each_level(const oh_grid *grid, double x, double y, double radius,
                                               oh_grid_filter filter)
{
    uint32_t *found = grid->found.items;
    for (uint32_t level = 0; grid->levels >> level; level++)
        if (grid->levels >> level & 1)
            found = find_on(grid, (circle){x, y, radius}, filter, level, found);
    return (uint32_t)(found - grid->found.items);
}

uint32_t oh_grid_find(const oh_grid *grid, double x, double y, double radius, oh_grid_filter filter)
{
    if (oh_grid_is_exhaustive(grid, radius))
        return find_among_all(grid, x, y, radius, filter);
    if (grid->levels > 1)
        return find_on_each_level(grid, x, y, radius, filter);
    return (uint32_t)(find_on(grid, (circle){x, y, radius}, filter, 0, grid->found.items) - grid->found.items);
}

void oh_grid_free(oh_grid *grid, const oh_allocator *allocator)
{
    OH_ARRAY_FREE(allocator, grid->nodes);
    OH_ARRAY_FREE(allocator, grid->buckets);
    OH_ARRAY_FREE(allocator, grid->roster);
    OH_ARRAY_FREE(allocator, grid->found);
}
