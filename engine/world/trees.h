/* Sorted maps in the state's heap, for what can grow to thousands. Each is a binary trie, so its shape depends only on
 * its keys, and so does the fold of its values that it keeps, to the last bit. */
#ifndef OH_WORLD_TREES_H
#define OH_WORLD_TREES_H

#include "world/world.h"

/* Keys are below 2^63. An item stays where it is until it is removed. */
typedef struct oh_tree_item {
    uint64_t key;
    union {
        double number;
        uint64_t bits;
        oh_tree tree;
        oh_holding holding;
        const oh_modifier *kin;
        struct {
            uint32_t items, weight;
        } tally;
    };
} oh_tree_item;

/* Every change to one tree names the same fold. */
typedef enum oh_fold {
    OH_FOLD_NONE,
    OH_FOLD_SUM,
    OH_FOLD_PRODUCT,
    OH_FOLD_FACTORS, /* 1 + the sum of (x - 1) */
    OH_FOLD_HIGHEST,
    OH_FOLD_LOWEST,
    OH_FOLD_LAST,
    OH_FOLD_BITS,
    OH_FOLD_TALLY /* An item counts as 1. The weights' sum stops at UINT32_MAX. */
} oh_fold;

/* Adds or replaces. Returns whether the key is new. */
bool oh_tree_put(oh_world *world, oh_tree *tree, oh_tree_item item, oh_fold fold);
/* Returns whether the key was there. */
bool oh_tree_remove(oh_world *world, oh_tree *tree, uint64_t key, oh_fold fold);
void oh_tree_free(oh_world *world, oh_tree *tree);

/* These give NULL if there is none: the item with a key, the first at or after it, and the last at or before it. */
oh_tree_item *oh_tree_find(const oh_world *world, oh_tree tree, uint64_t key);
oh_tree_item *oh_tree_from(const oh_world *world, oh_tree tree, uint64_t key);
oh_tree_item *oh_tree_until(const oh_world *world, oh_tree tree, uint64_t key);
oh_tree_item *oh_tree_first(const oh_world *world, oh_tree tree);
oh_tree_item *oh_tree_last(const oh_world *world, oh_tree tree);
/* The item whose value a fold that picks one has picked, the first among equals. For other folds, the first item. */
oh_tree_item *oh_tree_leader(const oh_world *world, oh_tree tree, oh_fold fold);

/* Its value is the fold of a tree that is not empty. */
OH_INLINE const oh_tree_item *oh_tree_top(const oh_world *world, oh_tree tree)
{
    return oh_heap_at(world, tree);
}

/* The loop's body may change the tree. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the last argument is the name that it declares. */
#define OH_TREE_EACH(world, tree, item) for (oh_tree_item item = {0}; oh_tree_step(world, tree, &item); item.key++)
/* NOLINTEND(bugprone-macro-parentheses) */
/* Copies the first item at or after `item`'s key into it. False if there is none. */
bool oh_tree_step(const oh_world *world, oh_tree tree, oh_tree_item *item);

/* Writes the keys in order, unless `keys` is NULL, and returns how many there are. */
uint32_t oh_tree_keys(const oh_world *world, oh_tree tree, uint64_t *keys);
/* How many keys are below this one, in a tree that folds tallies. */
uint32_t oh_tree_rank(const oh_world *world, oh_tree tree, uint64_t key);
/* In order, for each item that has one of the bits, in a tree that folds them. */
typedef void oh_tree_visitor(oh_world *world, uint64_t key, void *context);
void oh_tree_visit(oh_world *world, oh_tree tree, uint64_t bits, oh_tree_visitor *visit, void *context);
/* The highest bit in which any two keys differ, or 0. */
uint32_t oh_tree_spread(const oh_world *world, oh_tree tree);

/* Sets of ids. Adding and removing return whether they changed the set. */
OH_INLINE bool oh_ids_have(const oh_world *world, oh_ids ids, uint64_t id)
{
    return ids.tree && oh_tree_find(world, ids.tree, id);
}

bool oh_ids_add(oh_world *world, oh_ids *ids, uint64_t id);
bool oh_ids_remove(oh_world *world, oh_ids *ids, uint64_t id);
void oh_ids_clear(oh_world *world, oh_ids *ids);
/* A copy in the scratch arena, oldest first. Sets *count to 0 on failure. */
const uint64_t *oh_ids_copy(oh_world *world, oh_ids ids, uint32_t *count);

#endif
