/* Finding the units that a player can take. */
#include "cli.h"

#include <stdlib.h>
#include <string.h>

void *copy_list(const void *items, uint32_t count, size_t size)
{
    void *copy = need_memory(calloc(count + 1, size));
    return count ? memcpy(copy, items, count * size) : copy;
}

void oldest_with_abilities(oh_world *world, oh_unit *found, uint32_t most)
{
    oh_units units = {0};
    oh_world_units(world, &units);
    oh_unit *handles = copy_list(units.items, units.count, sizeof *handles);
    for (uint32_t i = 0, count = 0, abilities = 0; i < units.count && count < most; i++)
        if (oh_unit_abilities(world, handles[i], NULL, &abilities) == OH_OK && abilities)
            found[count++] = handles[i];
    free(handles);
}
