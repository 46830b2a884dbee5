#include "list.h"

#include "../cli/cli.h"

#include <stdlib.h>
#include <string.h>

void *list_insert(struct list *list, size_t size, size_t place)
{
    if (list->count == list->capacity) {
        list->capacity = list->capacity ? 2 * list->capacity : 8;
        list->items = need_memory(realloc(list->items, list->capacity * size));
    }
    char *item = (char *)list->items + place * size;
    memmove(item + size, item, (list->count++ - place) * size);
    return memset(item, 0, size);
}

void *list_append(struct list *list, size_t size)
{
    return list_insert(list, size, list->count);
}

void *list_find_or_insert(struct list *list, size_t size, const void *key,
                          int (*compare)(const void *key, const void *item))
{
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = (low + high) / 2;
        char *item = (char *)list->items + middle * size;
        int order = compare(key, item);
        if (order == 0)
            return item;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return list_insert(list, size, low);
}
