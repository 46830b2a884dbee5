/* Whom a change wakes. A tree of watchers has the topics of each, by its id. Names share topics, so a tree in which
 * that costs many looks also gets an index: an item without topics for each name that each watcher reads. The index
 * changes neither who wakes nor in what order, so a save need not keep it. */
#include "world/stats.h"

enum {
    ANY_NAME = 0, /* For a formula that may read any attribute or tag. */
    INDEX_BIT = 62,
    SERIAL_BITS = OH_ID_BITS - OH_SLOT_BITS,
    MOST_VAIN_LOOKS = 8
};

static bool is_tag(uint32_t name)
{
    return name != ANY_NAME && name % 2 == 0;
}

static uint32_t tag_of(uint32_t name)
{
    return name / 2 - 1;
}

/* OH_NONE if it reads neither attributes nor tags. */
static uint32_t name_of(const oh_read *read)
{
    if (read->attribute != OH_NONE)
        return oh_attribute_name(read->attribute);
    if (read->tag != OH_NONE)
        return oh_tag_name(read->tag);
    return read->topics & (OH_TOPIC_ATTRIBUTES | OH_TOPIC_TAGS) ? ANY_NAME : OH_NONE;
}

/* The next name that changes with this one, or OH_NONE. */
static uint32_t wider(const oh_world *world, uint32_t name)
{
    uint32_t parent = is_tag(name) ? world->rules->tags[tag_of(name)].parent : OH_NONE;
    if (parent != OH_NONE)
        return oh_tag_name(parent);
    return name == ANY_NAME ? OH_NONE : ANY_NAME;
}

/* An ability also follows what its slot does, and it may change slots. */
static oh_reads reads_of(const oh_instance_data *watcher)
{
    static const oh_read anything = {NULL, OH_TOPIC_ATTRIBUTES | OH_TOPIC_TAGS, OH_NONE, OH_NONE};
    return watcher->def->kind == OH_KIND_ABILITY ? (oh_reads){&anything, 1} : watcher->def->reads;
}

static bool follows(const oh_world *world, const oh_instance_data *watcher, uint32_t changed)
{
    oh_reads reads = reads_of(watcher);
    for (uint32_t name = changed; name != OH_NONE; name = wider(world, name))
        for (uint32_t i = 0; i < reads.count; i++)
            if (name_of(&reads.items[i]) == name)
                return true;
    return false;
}

static uint64_t index_key(uint32_t name, uint64_t serial)
{
    return ((uint64_t)1 << INDEX_BIT | (uint64_t)name << SERIAL_BITS) + serial;
}

static bool has_index(const oh_world *world, oh_tree watchers)
{
    return oh_tree_spread(world, watchers) == INDEX_BIT;
}

static void index_watcher(oh_world *world, oh_tree *watchers, const oh_instance_data *watcher, bool listed)
{
    oh_reads reads = reads_of(watcher);
    for (uint32_t i = 0; i < reads.count; i++) {
        uint32_t name = name_of(&reads.items[i]);
        if (name == OH_NONE)
            continue;
        uint64_t key = index_key(name, oh_id_serial(watcher->id));
        if (listed)
            oh_tree_put(world, watchers, (oh_tree_item){.key = key}, OH_FOLD_BITS);
        else
            oh_tree_remove(world, watchers, key, OH_FOLD_BITS);
    }
}

void oh_watcher_set(oh_world *world, oh_unit_data *unit, const oh_instance_data *instance, uint64_t topics)
{
    oh_tree *watchers = unit ? &unit->watchers : &world->state.is.watchers;
    bool indexed = has_index(world, *watchers);
    bool came_or_went = topics
                            ? oh_tree_put(world, watchers, (oh_tree_item){instance->id, .bits = topics}, OH_FOLD_BITS)
                            : oh_tree_remove(world, watchers, instance->id, OH_FOLD_BITS);
    if (OH_UNLIKELY(indexed) && came_or_went)
        index_watcher(world, watchers, instance, topics != 0);
    uint64_t watched = *watchers ? oh_tree_top(world, *watchers)->bits : 0;
    if (unit) {
        unit->watched = watched | unit->kind->unit.followed;
    } else {
        world->state.is.watched = watched;
        oh_world_refresh_masks(world);
    }
}

static void wake(oh_world *world, uint64_t id, void *unused)
{
    (void)unused;
    oh_mark_dirty(world, oh_instance_of(world, id));
}

void oh_touch_watchers(oh_world *world, const oh_unit_data *unit, uint64_t topics)
{
    oh_tree_visit(world, unit->watchers, topics, wake, NULL);
    oh_tree_visit(world, world->state.is.watchers, topics, wake, NULL);
}

struct change {
    uint32_t name, vain_looks;
};

static void wake_if_it_follows(oh_world *world, uint64_t id, void *context)
{
    struct change *change = context;
    if (follows(world, oh_instance_of(world, id), change->name))
        wake(world, id, NULL);
    else
        change->vain_looks++;
}

/* The serial of the oldest watcher after this one that follows the name, or 0. */
static uint64_t next_in_index(const oh_world *world, oh_tree watchers, uint32_t changed, uint64_t after)
{
    uint64_t next = 0;
    for (uint32_t name = changed; name != OH_NONE; name = wider(world, name)) {
        const oh_tree_item *item = oh_tree_from(world, watchers, index_key(name, after + 1));
        uint64_t serial = item && item->key < index_key(name + 1, 0) ? item->key - index_key(name, 0) : 0;
        next = serial && (!next || serial < next) ? serial : next;
    }
    return next;
}

static void wake_followers(oh_world *world, oh_tree *watchers, uint64_t topics, uint32_t name)
{
    if (has_index(world, *watchers)) {
        for (uint64_t serial = 0; (serial = next_in_index(world, *watchers, name, serial));) {
            const oh_tree_item *watcher = oh_tree_from(world, *watchers, serial << OH_SLOT_BITS);
            if (watcher->bits & topics)
                wake(world, watcher->key, NULL);
        }
        return;
    }
    struct change change = {name, 0};
    oh_tree_visit(world, *watchers, topics, wake_if_it_follows, &change);
    if (change.vain_looks <= MOST_VAIN_LOOKS)
        return;
    OH_TREE_EACH(world, *watchers, watcher) {
        if (watcher.key >> INDEX_BIT)
            break;
        index_watcher(world, watchers, oh_instance_of(world, watcher.key), true);
    }
}

void oh_touch_watchers_of(oh_world *world, oh_unit_data *unit, uint64_t topics, uint32_t name)
{
    if (unit->watchers)
        wake_followers(world, &unit->watchers, topics, name);
    if (world->state.is.watched & topics)
        wake_followers(world, &world->state.is.watchers, topics, name);
}
