/* Allocation through the host's allocator: single blocks, growing arrays and arenas. Failure returns NULL. */
#ifndef OH_CORE_MEMORY_H
#define OH_CORE_MEMORY_H

#include "onhit.h"

#include <string.h>

#define OH_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#if defined(__GNUC__)
#define OH_LIKELY(test) __builtin_expect(!!(test), 1)
#define OH_UNLIKELY(test) __builtin_expect(!!(test), 0)
#define OH_INLINE static inline __attribute__((always_inline))
#define OH_COLD __attribute__((cold, noinline))
#define OH_NOINLINE __attribute__((noinline))
#define OH_PREFETCH(address) __builtin_prefetch(address)
#define OH_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define OH_LIKELY(test) (test)
#define OH_UNLIKELY(test) (test)
#define OH_INLINE static inline
#define OH_COLD
#define OH_NOINLINE
#define OH_PREFETCH(address) (void)(address)
#define OH_PRINTF(text, first)
#endif

void *oh_resize(const oh_allocator *allocator, void *block, size_t old_size, size_t new_size);
/* Zeroed. */
void *oh_allocate(const oh_allocator *allocator, size_t size);
void oh_free(const oh_allocator *allocator, void *block, size_t size);

/* A growing array whose items move. A zeroed one is empty. */
#define OH_ARRAY(type)                                                                                                 \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

bool oh_array_grow(const oh_allocator *allocator, void *items, uint32_t *capacity, size_t item_size, size_t needed);

/* NOLINTBEGIN(bugprone-sizeof-expression): arrays of pointers are meant. */
#define OH_ARRAY_RESERVE(allocator, array, needed)                                                                     \
    (OH_LIKELY((needed) <= (array).capacity) ||                                                                        \
     oh_array_grow(allocator, &(array).items, &(array).capacity, sizeof(*(array).items), needed))
/* Evaluates to false when memory ran out. */
#define OH_ARRAY_PUSH(allocator, array, ...)                                                                           \
    (OH_ARRAY_RESERVE(allocator, array, (size_t)(array).count + 1) &&                                                  \
     ((array).items[(array).count++] = (__VA_ARGS__), true))
#define OH_ARRAY_FREE(allocator, array)                                                                                \
    ((void)oh_free(allocator, (void *)(array).items, (array).capacity * sizeof(*(array).items)), (array).items = NULL, \
     (array).count = (array).capacity = 0)
/* NOLINTEND(bugprone-sizeof-expression) */

typedef struct oh_arena_mark {
    struct oh_arena_chunk *chunk;
    char *next, *end;
} oh_arena_mark;

/* Blocks that never move and are all freed together. Zero it and set `allocator` to begin. */
typedef struct oh_arena {
    char *next, *end;
    struct oh_arena_chunk *current;
    oh_arena_mark start;
    oh_allocator allocator;
    bool will_be_large; /* So it skips the small chunks. */
} oh_arena;

/* AddressSanitizer sees only an arena's chunks, so it is told which of their bytes are in use. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define OH_GUARDED_ARENAS
#endif
#endif

void *oh_arena_extend(oh_arena *arena, size_t size);
void *oh_arena_take_guarded(oh_arena *arena, size_t size);
void oh_arena_guard_since(oh_arena *arena, oh_arena_mark mark);

/* Not zeroed. Aligned to 8 bytes. */
OH_INLINE void *oh_arena_take(oh_arena *arena, size_t size)
{
#ifdef OH_GUARDED_ARENAS
    return oh_arena_take_guarded(arena, size);
#else
    size = size ? (size + 7) & ~(size_t)7 : 8;
    if (OH_UNLIKELY((uintptr_t)arena->end - (uintptr_t)arena->next < size))
        return oh_arena_extend(arena, size);
    void *block = arena->next;
    arena->next += size;
    return block;
#endif
}

OH_INLINE void *oh_arena_zeroed(oh_arena *arena, size_t size)
{
    void *block = oh_arena_take(arena, size);
    return block ? memset(block, 0, size) : NULL;
}

void *oh_arena_copy(oh_arena *arena, const void *data, size_t size);
char *oh_arena_string(oh_arena *arena, const char *text);
/* `count` zeroed values. */
#define OH_ARENA_NEW(arena, type, count) ((type *)oh_arena_zeroed(arena, sizeof(type) * (size_t)(count)))

OH_INLINE oh_arena_mark oh_arena_here(const oh_arena *arena)
{
    return (oh_arena_mark){arena->current, arena->next, arena->end};
}

/* Forgets what was taken since the mark, and keeps the memory for next time. */
OH_INLINE void oh_arena_rewind(oh_arena *arena, oh_arena_mark mark)
{
#ifdef OH_GUARDED_ARENAS
    oh_arena_guard_since(arena, mark);
#endif
    arena->current = mark.chunk;
    arena->next = mark.next;
    arena->end = mark.end;
}

OH_INLINE void oh_arena_clear(oh_arena *arena)
{
    oh_arena_rewind(arena, arena->start);
}

/* The bytes that it holds, used or not. */
size_t oh_arena_size(const oh_arena *arena);
void oh_arena_free(oh_arena *arena);

#endif
