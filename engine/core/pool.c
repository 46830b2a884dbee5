#include "core/pool.h"

enum { PAGE = 1 << OH_POOL_PAGE_BITS, MOST_SLOTS = 1 << 27 };

const uint64_t oh_vacancies[2] = {1, 0};

static void vacate(oh_pool *pool, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        pool->slots.items[i] = (void *)&oh_vacancies[i % 2];
}

static bool lengthen_list(oh_pool *pool, const oh_allocator *allocator, uint32_t needed)
{
    uint32_t count = PAGE;
    while (count < needed)
        count *= 2;
    if (!OH_ARRAY_RESERVE(allocator, pool->slots, count))
        return false;
    vacate(pool, pool->slots.count, count);
    pool->slots.count = count;
    return true;
}

static bool add_slab(oh_pool *pool, const oh_allocator *allocator)
{
    uint32_t count = (pool->capacity >> pool->growth) / PAGE * PAGE;
    oh_slab slab = {.first = pool->capacity, .count = count ? count : PAGE};
    uint32_t pages = (slab.first + slab.count) / PAGE;
    if (slab.first >= MOST_SLOTS || !OH_ARRAY_RESERVE(allocator, pool->pages, pages) ||
        (pool->listed && !lengthen_list(pool, allocator, slab.first + slab.count)) ||
        !OH_ARRAY_RESERVE(allocator, pool->slabs, pool->slabs.count + 1))
        return false;
    slab.memory = oh_resize(allocator, NULL, 0, (size_t)slab.count * pool->stride);
    if (!slab.memory)
        return false;
    /* No id has all its bits set, so looking one up in slot 0 needs no test of its own. */
    if (slab.first == 0)
        memset(slab.memory, 0xff, pool->stride);
    pool->slabs.items[pool->slabs.count++] = slab;
    while (pool->pages.count < pages)
        pool->pages.items[pool->pages.count++] =
            (uintptr_t)slab.memory + pool->lead - (uintptr_t)slab.first * pool->stride;
    if (pool->listed && slab.first == 0)
        pool->slots.items[0] = slab.memory + pool->lead;
    pool->capacity += slab.count;
    return true;
}

bool oh_pool_reserve(oh_pool *pool, const oh_allocator *allocator, uint32_t capacity)
{
    while (pool->capacity < capacity)
        if (!add_slab(pool, allocator))
            return false;
    return true;
}

void oh_pool_set_used(oh_pool *pool, uint32_t used)
{
    if (pool->listed) {
        vacate(pool, used, pool->used);
        for (uint32_t i = pool->used; i < used; i++)
            pool->slots.items[i] = oh_pool_at(pool, i, pool->stride);
    }
    pool->used = used;
}

static uint32_t slab_end(const oh_pool *pool, uint32_t index)
{
    const oh_slab *slab = &pool->slabs.items[pool->slabs.count - 1];
    while (slab->first > index)
        slab--;
    return slab->first + slab->count;
}

uint32_t oh_pool_take(oh_pool *pool, const oh_allocator *allocator, uint32_t count)
{
    for (uint32_t first = pool->used;;) {
        if (first >= pool->capacity && !oh_pool_reserve(pool, allocator, first + 1))
            return 0;
        uint32_t end = first % PAGE + count <= PAGE ? first + count : slab_end(pool, first);
        if (first + count <= end) {
            oh_pool_set_used(pool, first + count);
            return first;
        }
        first = end;
    }
}

void oh_pool_copy(oh_pool *to, const oh_pool *from)
{
    oh_pool_set_used(to, from->used);
    if (from->used == 1)
        return;
    for (uint32_t i = 0; i < from->slabs.count && from->slabs.items[i].first < from->used; i++) {
        const oh_slab *slab = &from->slabs.items[i];
        uint32_t count = from->used - slab->first < slab->count ? from->used - slab->first : slab->count;
        memcpy(to->slabs.items[i].memory, slab->memory, (size_t)count * from->stride);
    }
}

void oh_pool_free(oh_pool *pool, const oh_allocator *allocator)
{
    for (uint32_t i = 0; i < pool->slabs.count; i++)
        oh_free(allocator, pool->slabs.items[i].memory, (size_t)pool->slabs.items[i].count * pool->stride);
    OH_ARRAY_FREE(allocator, pool->slabs);
    OH_ARRAY_FREE(allocator, pool->pages);
    OH_ARRAY_FREE(allocator, pool->slots);
    pool->used = 1;
    pool->capacity = 0;
}
