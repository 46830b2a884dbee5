/* Whom a change wakes. A tree of watchers has the topics of each, by its id. Names share topics, so a tree in which
 * that costs many looks also gets an index: an item without topics for each name that each watcher reads. The index
 * changes neither who wakes nor in what order, so a save need not keep it. */
#include "world/stats.h"

enum { INDEX_BIT = 62, MOST_VAIN_LOOKS = 8 };

#define NAMED_TOPICS (OH_TOPIC_ATTRIBUTES | OH_TOPIC_TAGS | OH_TOPIC_DEFINITIONS)

/* OH_NONE if it reads none. To read an instance is to follow its definition too, whichever that turns out to be. */
static uint32_t name_of(const oh_read *read)
{
    if (read->unit && read->unit->type != OH_TYPE_UNIT)
        return OH_ANY_NAME;
    return read->topics & NAMED_TOPICS ? read->name : OH_NONE;
}

/* The next name that changes with this one, or OH_NONE. */
static uint32_t wider(const oh_world *world, uint32_t name)
{
    uint32_t parent = name % OH_NAME_KINDS == OH_NAMES_TAG ? world->rules->tags[name / OH_NAME_KINDS].parent : OH_NONE;
    if (parent != OH_NONE)
        return oh_name(OH_NAMES_TAG, parent);
    return name == OH_ANY_NAME ? OH_NONE : OH_ANY_NAME;
}

/* An ability also follows what its slot does, and it may change slots. */
static oh_reads reads_of(const oh_instance_data *watcher)
{
    static const oh_read anything = {NULL, NAMED_TOPICS, OH_NONE, OH_ANY_NAME};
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
    return ((uint64_t)1 << INDEX_BIT | (uint64_t)name << OH_SERIAL_BITS) + serial;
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
