/* Where a file's table constructors and their keys stand. Lua's tables do not remember their lines. */
#ifndef OH_LUA_OUTLINE_H
#define OH_LUA_OUTLINE_H

#include "core/memory.h"

typedef struct oh_outline_entry {
    struct oh_outline_entry *next;
    const char *key; /* NULL for an unnamed value. */
    size_t key_size;
    int32_t line;
    const struct oh_outline_table *table; /* Its value, if that is a constructor. */
} oh_outline_entry;

typedef struct oh_outline_table {
    struct oh_outline_table *next; /* In the order in which they open. */
    oh_outline_entry *entries;
    int32_t line;
} oh_outline_table;

/* `text` is valid Lua, and terminated. NULL if it has no table, or memory ran out. */
const oh_outline_table *oh_outline_make(const char *text, oh_arena *arena);
const oh_outline_entry *oh_outline_key(const oh_outline_table *table, const char *key);
/* The next unnamed value after `entry`, or the first if that is NULL. */
const oh_outline_entry *oh_outline_next_item(const oh_outline_table *table, const oh_outline_entry *entry);

#endif
