/* Slots that are named by index and never move, so that state can be copied raw and pointers to it stay valid.
 * Index 0 is never handed out, and means none. */
#ifndef OH_CORE_POOL_H
#define OH_CORE_POOL_H

#include "core/memory.h"

enum { OH_POOL_PAGE_BITS = 6 };

typedef struct oh_slab {
    char *memory;
    uint32_t first, count;
} oh_slab;

/* The slabs' sizes depend only on `growth`, so two pools with the same one have the same layout. */
typedef struct oh_pool {
    OH_ARRAY(uintptr_t) pages; /* Each is offset so that adding index * stride gives the slot. */
    OH_ARRAY(void *) slots;    /* Each one's address, if `listed`. It is padded to a power of two with vacancies. */
    uint32_t stride, used, capacity;
    uint32_t lead; /* The bytes of each slot that lie before its address. */
    bool listed;
    uint32_t growth; /* Each slab adds capacity >> growth slots. */
    OH_ARRAY(oh_slab) slabs;
} oh_pool;

OH_INLINE oh_pool oh_pool_make(uint32_t stride, uint32_t growth)
{
    return (oh_pool){.stride = stride, .used = 1, .growth = growth};
}

/* `stride` is the pool's own, passed so that it can be a constant. */
OH_INLINE void *oh_pool_at(const oh_pool *pool, uint32_t index, size_t stride)
{
    return (void *)(pool->pages.items[index >> OH_POOL_PAGE_BITS] + index * stride);
}

/* For slots whose size is not a constant: a table of addresses spares each look-up the multiplication. */
OH_INLINE oh_pool oh_pool_make_listed(uint32_t stride, uint32_t lead, uint32_t growth)
{
    oh_pool pool = oh_pool_make(stride, growth);
    pool.lead = lead;
    pool.listed = true;
    return pool;
}

/* A listed slot starts with an id whose low bits are its index. So the one for an index never equals such an id. */
extern const uint64_t oh_vacancies[2];

bool oh_pool_reserve(oh_pool *pool, const oh_allocator *allocator, uint32_t capacity);
/* The first of `count` new slots that lie side by side, or 0. */
uint32_t oh_pool_take(oh_pool *pool, const oh_allocator *allocator, uint32_t count);
/* It has room for them. */
void oh_pool_set_used(oh_pool *pool, uint32_t used);

OH_INLINE uint32_t oh_pool_take_one(oh_pool *pool, const oh_allocator *allocator)
{
    uint32_t slot = pool->used;
    if (OH_UNLIKELY(slot >= pool->capacity))
        return oh_pool_take(pool, allocator, 1);
    if (pool->listed)
        pool->slots.items[slot] = oh_pool_at(pool, slot, pool->stride);
    pool->used++;
    return slot;
}

/* Both have the same stride and growth, and `to` has room. */
void oh_pool_copy(oh_pool *to, const oh_pool *from);
void oh_pool_free(oh_pool *pool, const oh_allocator *allocator);

#endif
