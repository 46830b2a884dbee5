/* Growing arrays, which may be kept sorted. */
#ifndef ONHIT_SIM_LIST_H
#define ONHIT_SIM_LIST_H

#include <stdbool.h>
#include <stddef.h>

struct list {
    void *items;
    size_t count, capacity;
};

/* Each returns a zeroed item of `size` bytes, valid until the list next grows. */
void *list_insert(struct list *list, size_t size, size_t place);
void *list_append(struct list *list, size_t size);

/* The item of a sorted list that equals `key`, or else a new one in its place. */
void *list_find_or_insert(struct list *list, size_t size, const void *key,
                          int (*compare)(const void *key, const void *item));

#endif
