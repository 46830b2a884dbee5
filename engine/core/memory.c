/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for madvise(). */
#define _DEFAULT_SOURCE
#include "core/memory.h"

#include <stdlib.h>

#ifdef __linux__
#include <sys/mman.h>
#endif

#ifdef OH_GUARDED_ARENAS
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) (void)0
#define ASAN_UNPOISON_MEMORY_REGION(start, size) (void)0
#endif

enum { FIRST_CHUNK_SIZE = 4096, HUGE_PAGE = 2 << 20 };

struct oh_arena_chunk {
    struct oh_arena_chunk *next;
    size_t size;
};

enum { LARGEST_CHUNK_SIZE = HUGE_PAGE - sizeof(struct oh_arena_chunk) };

/* Touching fresh memory costs a sixth as much in huge pages, which Linux may give only to those who ask. */
static void *allocate_large(size_t size)
{
#ifdef MADV_HUGEPAGE
    void *block;
    if (posix_memalign(&block, HUGE_PAGE, size) != 0)
        return NULL;
    (void)madvise(block, size - size % HUGE_PAGE, MADV_HUGEPAGE);
    return block;
#else
    return malloc(size);
#endif
}

void *oh_resize(const oh_allocator *allocator, void *block, size_t old_size, size_t new_size)
{
    if (allocator->resize)
        return allocator->resize(allocator->user, block, old_size, new_size);
    if (!block && new_size >= HUGE_PAGE)
        return allocate_large(new_size);
    if (new_size)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

void *oh_allocate(const oh_allocator *allocator, size_t size)
{
    void *block = oh_resize(allocator, NULL, 0, size);
    return block ? memset(block, 0, size) : NULL;
}

void oh_free(const oh_allocator *allocator, void *block, size_t size)
{
    if (block)
        oh_resize(allocator, block, size, 0);
}

bool oh_array_grow(const oh_allocator *allocator, void *items, uint32_t *capacity, size_t item_size, size_t needed)
{
    size_t grown = *capacity < 4 ? 8 : (size_t)*capacity * 2;
    if (grown < needed)
        grown = needed;
    if (grown > UINT32_MAX)
        return false;
    void *block;
    memcpy(&block, items, sizeof block);
    block = oh_resize(allocator, block, *capacity * item_size, grown * item_size);
    if (!block)
        return false;
    memcpy(items, &block, sizeof block);
    *capacity = (uint32_t)grown;
    return true;
}

static void enter_chunk(oh_arena *arena, struct oh_arena_chunk *chunk)
{
    arena->current = chunk;
    arena->next = (char *)(chunk + 1);
    arena->end = arena->next + chunk->size;
}

static void free_chunk(oh_arena *arena, struct oh_arena_chunk *chunk)
{
    ASAN_UNPOISON_MEMORY_REGION(chunk + 1, chunk->size);
    oh_free(&arena->allocator, chunk, sizeof *chunk + chunk->size);
}

void *oh_arena_extend(oh_arena *arena, size_t size)
{
    struct oh_arena_chunk **link = arena->current ? &arena->current->next : &arena->start.chunk;
    /* A spare chunk that is too small is replaced, so that reuse cannot lengthen the list for ever. */
    if (*link && (*link)->size < size) {
        struct oh_arena_chunk *small = *link;
        *link = small->next;
        if (link == &arena->start.chunk)
            arena->start.next = arena->start.end = NULL;
        free_chunk(arena, small);
    }
    if (!*link || (*link)->size < size) {
        size_t room = arena->current ? arena->current->size * 2 : FIRST_CHUNK_SIZE;
        if (room > LARGEST_CHUNK_SIZE || arena->will_be_large)
            room = LARGEST_CHUNK_SIZE;
        if (room < size)
            room = size;
        struct oh_arena_chunk *chunk = oh_resize(&arena->allocator, NULL, 0, sizeof *chunk + room);
        if (!chunk)
            return NULL;
        *chunk = (struct oh_arena_chunk){*link, room};
        ASAN_POISON_MEMORY_REGION(chunk + 1, room);
        *link = chunk;
    }
    enter_chunk(arena, *link);
    if (link == &arena->start.chunk)
        arena->start = oh_arena_here(arena);
    void *block = arena->next;
    arena->next += size;
    return block;
}

#ifdef OH_GUARDED_ARENAS
void *oh_arena_take_guarded(oh_arena *arena, size_t size)
{
    size_t with_gap = (size + 15) & ~(size_t)7;
    void *block = arena->next;
    if ((uintptr_t)arena->end - (uintptr_t)arena->next < with_gap)
        block = oh_arena_extend(arena, with_gap);
    else
        arena->next += with_gap;
    if (block)
        ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

void oh_arena_guard_since(oh_arena *arena, oh_arena_mark mark)
{
    struct oh_arena_chunk *chunk = mark.chunk ? mark.chunk : arena->start.chunk;
    for (; chunk && arena->current; chunk = chunk == arena->current ? NULL : chunk->next) {
        char *start = (char *)(chunk + 1);
        char *from = chunk == mark.chunk && mark.next ? mark.next : start;
        char *to = chunk == arena->current ? arena->next : start + chunk->size;
        if (to && from < to)
            ASAN_POISON_MEMORY_REGION(from, (size_t)(to - from));
    }
}
#endif

void *oh_arena_copy(oh_arena *arena, const void *data, size_t size)
{
    void *block = oh_arena_take(arena, size);
    return block && size ? memcpy(block, data, size) : block;
}

char *oh_arena_string(oh_arena *arena, const char *text)
{
    return oh_arena_copy(arena, text, strlen(text) + 1);
}

size_t oh_arena_size(const oh_arena *arena)
{
    size_t size = 0;
    for (const struct oh_arena_chunk *chunk = arena->start.chunk; chunk; chunk = chunk->next)
        size += chunk->size;
    return size;
}

void oh_arena_free(oh_arena *arena)
{
    while (arena->start.chunk) {
        struct oh_arena_chunk *chunk = arena->start.chunk;
        arena->start.chunk = chunk->next;
        free_chunk(arena, chunk);
    }
    *arena = (oh_arena){.allocator = arena->allocator};
}
