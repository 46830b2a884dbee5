/* Lua makes and drops small blocks by the thousand. These come from an arena, and wait in lists to be used again. */
#ifndef OH_LUA_BLOCKS_H
#define OH_LUA_BLOCKS_H

#include "core/memory.h"

enum { OH_BLOCK_STEP = 16, OH_LARGEST_BLOCK = 256 };

typedef struct oh_blocks {
    size_t largest; /* OH_LARGEST_BLOCK, or 0 to leave every block to the arena's allocator. */
    void *spare[OH_LARGEST_BLOCK / OH_BLOCK_STEP];
    oh_arena arena;
} oh_blocks;

/* The size is not 0. */
OH_INLINE void *oh_blocks_take(oh_blocks *blocks, size_t size)
{
    if (size > blocks->largest)
        return oh_resize(&blocks->arena.allocator, NULL, 0, size);
    size_t list = (size - 1) / OH_BLOCK_STEP;
    void *block = blocks->spare[list];
    if (!block)
        return oh_arena_take(&blocks->arena, (list + 1) * OH_BLOCK_STEP);
    blocks->spare[list] = *(void **)block;
    return block;
}

OH_INLINE void oh_blocks_give(oh_blocks *blocks, void *block, size_t size)
{
    if (size > blocks->largest) {
        oh_free(&blocks->arena.allocator, block, size);
        return;
    }
    void **list = &blocks->spare[(size - 1) / OH_BLOCK_STEP];
    *(void **)block = *list;
    *list = block;
}

/* Neither size is 0. NULL, with the block untouched, when memory ran out. */
OH_INLINE void *oh_blocks_resize(oh_blocks *blocks, void *block, size_t old_size, size_t new_size)
{
    if (old_size > blocks->largest && new_size > blocks->largest)
        return oh_resize(&blocks->arena.allocator, block, old_size, new_size);
    void *resized = oh_blocks_take(blocks, new_size);
    if (resized) {
        memcpy(resized, block, old_size < new_size ? old_size : new_size);
        oh_blocks_give(blocks, block, old_size);
    }
    return resized;
}

#endif
