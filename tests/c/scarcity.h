/* An allocator that counts, and fails when told to. */
#ifndef SCARCITY_H
#define SCARCITY_H

#include <onhit.h>

#include <stdlib.h>

typedef struct scarcity {
    size_t held, most_held;
    int countdown; /* If above 0, the allocation that brings it to 0 fails. */
} scarcity;

static inline void *scarce_resize(void *user, void *block, size_t old_size, size_t new_size)
{
    scarcity *memory = user;
    if (new_size && memory->countdown > 0 && --memory->countdown == 0)
        return NULL;
    memory->held += new_size - old_size;
    memory->most_held = memory->held > memory->most_held ? memory->held : memory->most_held;
    if (new_size)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

#endif
