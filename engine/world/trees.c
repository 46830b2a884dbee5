/* A fork takes the room of an item. Its value is the fold of all below it, and in place of a key it has the highest
 * bit in which their keys differ, and the blocks of its two sides. */
#include "world/trees.h"

enum { SIDE_BITS = 28, KEY_BITS = 63 };

#define FORK ((uint64_t)1 << KEY_BITS)
#define SIDE_MASK (((uint64_t)1 << SIDE_BITS) - 1)

OH_INLINE oh_tree_item *node_at(const oh_world *world, oh_tree block)
{
    return oh_heap_at(world, block);
}

OH_INLINE bool is_fork(const oh_tree_item *node)
{
    return node->key & FORK;
}

OH_INLINE uint32_t bit_of(const oh_tree_item *fork)
{
    return fork->key >> 2 * SIDE_BITS & 63;
}

OH_INLINE bool side_for(const oh_tree_item *fork, uint64_t key)
{
    return key >> bit_of(fork) & 1;
}

OH_INLINE oh_tree side_of(const oh_tree_item *fork, bool right)
{
    return (oh_tree)((right ? fork->key >> SIDE_BITS : fork->key) & SIDE_MASK);
}

OH_INLINE void set_side(oh_tree_item *fork, bool right, oh_tree block)
{
    fork->key ^= (uint64_t)(side_of(fork, right) ^ block) << right * SIDE_BITS;
}

static uint32_t highest_bit(uint64_t bits)
{
#if defined(__GNUC__)
    return 63 - (uint32_t)__builtin_clzll(bits);
#else
    uint32_t bit = 0;
    while (bits >>= 1)
        bit++;
    return bit;
#endif
}

/* The forks on the way down to a node. */
typedef struct path {
    oh_tree forks[KEY_BITS];
    uint32_t depth;
    oh_tree end;
} path;

/* To the item whose key has the most leading bits in common with this one. */
OH_INLINE oh_tree_item *descend(const oh_world *world, oh_tree tree, uint64_t key, path *way)
{
    oh_tree_item *node = node_at(world, tree);
    uint32_t depth = 0;
    for (; is_fork(node); node = node_at(world, tree)) {
        way->forks[depth++] = tree;
        tree = side_of(node, side_for(node, key));
    }
    way->depth = depth;
    way->end = tree;
    return node;
}

/* Back to where a fork on this bit belongs. */
OH_INLINE void ascend(const oh_world *world, path *way, uint32_t bit)
{
    while (way->depth && bit_of(node_at(world, way->forks[way->depth - 1])) < bit)
        way->end = way->forks[--way->depth];
}

static void replace_end(const oh_world *world, oh_tree *tree, const path *way, oh_tree block)
{
    oh_tree_item *parent = way->depth ? node_at(world, way->forks[way->depth - 1]) : NULL;
    if (parent)
        set_side(parent, side_of(parent, true) == way->end, block);
    else
        *tree = block;
}

OH_INLINE double combine(oh_fold fold, double left, double right)
{
    switch (fold) {
    case OH_FOLD_SUM:
        return left + right;
    case OH_FOLD_PRODUCT:
        return left * right;
    case OH_FOLD_FACTORS:
        return left + (right - 1);
    case OH_FOLD_HIGHEST:
        return right > left ? right : left;
    case OH_FOLD_LOWEST:
        return right < left ? right : left;
    default:
        return right;
    }
}

OH_INLINE uint64_t fold_sides(oh_fold fold, const oh_tree_item *left, const oh_tree_item *right)
{
    oh_tree_item both;
    if (fold == OH_FOLD_BITS) {
        both.bits = left->bits | right->bits;
    } else if (fold == OH_FOLD_TALLY) {
        uint64_t weight = (uint64_t)left->tally.weight + right->tally.weight;
        both.tally.items = left->tally.items + right->tally.items;
        both.tally.weight = weight < UINT32_MAX ? (uint32_t)weight : UINT32_MAX;
    } else {
        both.number = combine(fold, left->number, right->number);
    }
    return both.bits;
}

/* Upwards, until a fork comes out as it was. */
OH_INLINE void refold_by(const oh_world *world, const path *way, oh_fold fold)
{
    for (uint32_t depth = way->depth; depth--;) {
        oh_tree_item *fork = node_at(world, way->forks[depth]);
        uint64_t bits = fold_sides(fold, node_at(world, side_of(fork, false)), node_at(world, side_of(fork, true)));
        if (bits == fork->bits)
            return;
        fork->bits = bits;
    }
}

/* The commonest folds get a loop of their own. */
static void refold(const oh_world *world, const path *way, oh_fold fold)
{
    if (fold == OH_FOLD_SUM)
        refold_by(world, way, OH_FOLD_SUM);
    else if (fold == OH_FOLD_TALLY)
        refold_by(world, way, OH_FOLD_TALLY);
    else if (fold != OH_FOLD_NONE)
        refold_by(world, way, fold);
}

static oh_tree make_node(oh_world *world, oh_tree_item item)
{
    _Static_assert(sizeof item == OH_HEAP_UNIT, "a node is the smallest block");
    oh_tree block = oh_block_take(world, 0);
    if (block)
        *node_at(world, block) = item;
    return block;
}

bool oh_tree_put(oh_world *world, oh_tree *tree, oh_tree_item item, oh_fold fold)
{
    if (!*tree)
        return (*tree = make_node(world, item)) != 0;
    path way;
    oh_tree_item *nearest = descend(world, *tree, item.key, &way);
    if (nearest->key == item.key) {
        *nearest = item;
        refold(world, &way, fold);
        return false;
    }
    uint32_t bit = highest_bit(nearest->key ^ item.key);
    ascend(world, &way, bit);
    oh_tree leaf = make_node(world, item);
    oh_tree_item fork = {FORK | (uint64_t)bit << 2 * SIDE_BITS, .bits = node_at(world, way.end)->bits};
    set_side(&fork, side_for(&fork, item.key), leaf);
    set_side(&fork, !side_for(&fork, item.key), way.end);
    oh_tree block = leaf ? make_node(world, fork) : 0;
    if (!block)
        return false;
    replace_end(world, tree, &way, block);
    way.forks[way.depth++] = block;
    refold(world, &way, fold);
    return true;
}

bool oh_tree_remove(oh_world *world, oh_tree *tree, uint64_t key, oh_fold fold)
{
    path way;
    if (!*tree || descend(world, *tree, key, &way)->key != key)
        return false;
    oh_block_give(world, way.end, 0);
    if (!way.depth) {
        *tree = 0;
        return true;
    }
    way.end = way.forks[--way.depth];
    const oh_tree_item *fork = node_at(world, way.end);
    replace_end(world, tree, &way, side_of(fork, !side_for(fork, key)));
    oh_block_give(world, way.end, 0);
    refold(world, &way, fold);
    return true;
}

void oh_tree_free(oh_world *world, oh_tree *tree)
{
    if (!*tree)
        return;
    const oh_tree_item *node = node_at(world, *tree);
    if (is_fork(node)) {
        oh_tree_free(world, &(oh_tree){side_of(node, false)});
        oh_tree_free(world, &(oh_tree){side_of(node, true)});
    }
    oh_block_give(world, *tree, 0);
    *tree = 0;
}

oh_tree_item *oh_tree_find(const oh_world *world, oh_tree tree, uint64_t key)
{
    if (!tree)
        return NULL;
    oh_tree_item *node = node_at(world, tree);
    while (is_fork(node))
        node = node_at(world, side_of(node, side_for(node, key)));
    return node->key == key ? node : NULL;
}

OH_INLINE oh_tree_item *outermost(const oh_world *world, oh_tree tree, bool right)
{
    if (!tree)
        return NULL;
    oh_tree_item *node = node_at(world, tree);
    while (is_fork(node))
        node = node_at(world, side_of(node, right));
    return node;
}

oh_tree_item *oh_tree_first(const oh_world *world, oh_tree tree)
{
    return outermost(world, tree, false);
}

oh_tree_item *oh_tree_last(const oh_world *world, oh_tree tree)
{
    return outermost(world, tree, true);
}

/* The item with the key, or else the next on one side of it. */
static oh_tree_item *beside(const oh_world *world, oh_tree tree, uint64_t key, bool right)
{
    path way;
    oh_tree_item *nearest = tree ? descend(world, tree, key, &way) : NULL;
    if (!nearest || nearest->key == key)
        return nearest;
    ascend(world, &way, highest_bit(nearest->key ^ key));
    if ((nearest->key > key) == right)
        return outermost(world, way.end, !right);
    while (way.depth) {
        const oh_tree_item *fork = node_at(world, way.forks[--way.depth]);
        if (side_for(fork, key) != right)
            return outermost(world, side_of(fork, right), !right);
    }
    return NULL;
}

oh_tree_item *oh_tree_from(const oh_world *world, oh_tree tree, uint64_t key)
{
    return key & FORK ? NULL : beside(world, tree, key, true);
}

oh_tree_item *oh_tree_until(const oh_world *world, oh_tree tree, uint64_t key)
{
    return beside(world, tree, key, false);
}

bool oh_tree_step(const oh_world *world, oh_tree tree, oh_tree_item *item)
{
    const oh_tree_item *next = oh_tree_from(world, tree, item->key);
    if (next)
        *item = *next;
    return next != NULL;
}

oh_tree_item *oh_tree_leader(const oh_world *world, oh_tree tree, oh_fold fold)
{
    if (!tree || (fold != OH_FOLD_HIGHEST && fold != OH_FOLD_LOWEST))
        return outermost(world, tree, fold == OH_FOLD_LAST);
    oh_tree_item *node = node_at(world, tree);
    while (is_fork(node))
        node = node_at(world, side_of(node, node_at(world, side_of(node, false))->number != node->number));
    return node;
}

uint32_t oh_tree_keys(const oh_world *world, oh_tree tree, uint64_t *keys)
{
    if (!tree)
        return 0;
    uint32_t count = 0;
    const oh_tree_item *node = node_at(world, tree);
    for (; is_fork(node); node = node_at(world, side_of(node, true)))
        count += oh_tree_keys(world, side_of(node, false), keys ? keys + count : NULL);
    if (keys)
        keys[count] = node->key;
    return count + 1;
}

uint32_t oh_tree_rank(const oh_world *world, oh_tree tree, uint64_t key)
{
    const oh_tree_item *last = key ? oh_tree_until(world, tree, key - 1) : NULL;
    if (!last)
        return 0;
    uint32_t rank = 1;
    for (const oh_tree_item *node = node_at(world, tree); is_fork(node);
         node = node_at(world, side_of(node, side_for(node, last->key))))
        rank += side_for(node, last->key) ? node_at(world, side_of(node, false))->tally.items : 0;
    return rank;
}

void oh_tree_visit(oh_world *world, oh_tree tree, uint64_t bits, oh_tree_visitor *visit, void *context)
{
    if (!tree)
        return;
    for (const oh_tree_item *node = node_at(world, tree); node->bits & bits;
         node = node_at(world, side_of(node, true))) {
        if (!is_fork(node)) {
            visit(world, node->key, context);
            return;
        }
        oh_tree_visit(world, side_of(node, false), bits, visit, context);
    }
}

uint32_t oh_tree_spread(const oh_world *world, oh_tree tree)
{
    return tree && is_fork(node_at(world, tree)) ? bit_of(node_at(world, tree)) : 0;
}

bool oh_ids_add(oh_world *world, oh_ids *ids, uint64_t id)
{
    bool added = oh_tree_put(world, &ids->tree, (oh_tree_item){.key = id}, OH_FOLD_NONE);
    ids->count += added;
    return added;
}

bool oh_ids_remove(oh_world *world, oh_ids *ids, uint64_t id)
{
    bool removed = oh_tree_remove(world, &ids->tree, id, OH_FOLD_NONE);
    ids->count -= removed;
    return removed;
}

void oh_ids_clear(oh_world *world, oh_ids *ids)
{
    oh_tree_free(world, &ids->tree);
    ids->count = 0;
}

const uint64_t *oh_ids_copy(oh_world *world, oh_ids ids, uint32_t *count)
{
    uint64_t *copy = ids.count ? oh_take(world, &world->scratch, ids.count * sizeof *copy) : NULL;
    *count = copy ? oh_tree_keys(world, ids.tree, copy) : 0;
    return copy;
}
