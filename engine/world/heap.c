/* Blocks of any size inside the state, in powers of two, and the vectors built on them. */
#include "world/world.h"

#include <stdlib.h>

enum { UNIT_BITS = 4 };
_Static_assert(OH_HEAP_UNIT == 1 << UNIT_BITS && OH_SIZE_CLASSES + UNIT_BITS < 32, "a vector's room fits its bits");

static uint32_t size_class(size_t size)
{
    uint32_t size_class = 0;
    while ((size_t)OH_HEAP_UNIT << size_class < size)
        size_class++;
    return size_class;
}

uint32_t oh_block_make(oh_world *world, uint32_t size_class)
{
    uint32_t block = oh_pool_take(&world->state.heap, &world->bounded, 1U << size_class);
    if (!block)
        oh_out_of_memory(world);
    return block;
}

static uint32_t take(oh_world *world, uint32_t size_class)
{
    if (size_class < OH_SIZE_CLASSES)
        return oh_block_take(world, size_class);
    oh_out_of_memory(world);
    return 0;
}

uint32_t oh_heap_take(oh_world *world, size_t size)
{
    uint32_t block = take(world, size_class(size));
    if (block)
        memset(oh_heap_at(world, block), 0, size);
    return block;
}

void oh_heap_give(oh_world *world, uint32_t block, size_t size)
{
    if (block)
        oh_block_give(world, block, size_class(size));
}

bool oh_vec_reserve(oh_world *world, oh_vec *vec, size_t bytes, size_t kept)
{
    uint32_t wanted = size_class(bytes);
    if (wanted + UNIT_BITS <= vec->room_bits)
        return true;
    uint32_t block = take(world, wanted);
    if (!block)
        return false;
    if (vec->block) {
        memcpy(oh_heap_at(world, block), oh_vec_items(world, *vec), kept);
        oh_block_give(world, vec->block, vec->room_bits - UNIT_BITS);
    }
    vec->block = block & ((1U << 27) - 1);
    vec->room_bits = (wanted + UNIT_BITS) & 31;
    return true;
}

void oh_vec_free(oh_world *world, oh_vec *vec)
{
    if (vec->block)
        oh_block_give(world, vec->block, vec->room_bits - UNIT_BITS);
    *vec = (oh_vec){0};
}

bool oh_vec_set_bytes(oh_world *world, oh_vec *vec, const void *bytes, size_t size)
{
    if (size >= 1 << 27)
        return oh_out_of_memory(world);
    if (size && !oh_vec_reserve(world, vec, size, 0))
        return false;
    if (size)
        memcpy(oh_vec_items(world, *vec), bytes, size);
    vec->count = (uint32_t)size;
    return true;
}

static int compare_ids(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

void oh_sort_ids(uint64_t *ids, uint32_t count)
{
    /* Most lists are short or nearly in order, and qsort() may allocate. */
    enum { MOVES_EACH = 16 };
    uint64_t moves = 0;
    for (uint32_t i = 1; i < count; i++) {
        uint64_t moved = ids[i];
        uint32_t place = i;
        for (; place && ids[place - 1] > moved; place--)
            ids[place] = ids[place - 1];
        ids[place] = moved;
        moves += i - place;
        if (moves > (uint64_t)MOVES_EACH * count) {
            qsort(ids, count, sizeof *ids, compare_ids);
            return;
        }
    }
}

uint32_t oh_ids_place(const oh_world *world, oh_vec vec, size_t size, uint64_t id, bool *found)
{
    const char *items = oh_vec_items(world, vec);
    uint32_t low = 0;
    for (uint32_t high = vec.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (*(const uint64_t *)(items + middle * size) < id)
            low = middle + 1;
        else
            high = middle;
    }
    *found = low < vec.count && *(const uint64_t *)(items + low * size) == id;
    return low;
}
