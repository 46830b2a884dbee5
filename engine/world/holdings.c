#include "world/holdings.h"

/* Nothing goes through a unit's crowds in order, so addresses cannot reach a result. */
static uint64_t key_of(const void *subject)
{
    return (uintptr_t)subject / 2;
}

oh_tree oh_crowd_of(const oh_world *world, const oh_unit_data *unit, const void *subject)
{
    const oh_tree_item *crowd = oh_tree_find(world, unit->crowds, key_of(subject));
    return crowd ? crowd->tree : 0;
}

oh_tree oh_crowd_put(oh_world *world, oh_unit_data *unit, const void *subject, oh_tree_item item, oh_fold fold)
{
    oh_tree_item *crowd = oh_tree_find(world, unit->crowds, key_of(subject));
    oh_tree_item first = {.key = key_of(subject)};
    oh_tree *tree = crowd ? &crowd->tree : &first.tree;
    oh_tree_put(world, tree, item, fold);
    if (!crowd && first.tree)
        oh_tree_put(world, &unit->crowds, first, OH_FOLD_NONE);
    return *tree;
}

oh_tree oh_crowd_remove(oh_world *world, oh_unit_data *unit, const void *subject, uint64_t key, oh_fold fold)
{
    oh_tree_item *crowd = oh_tree_find(world, unit->crowds, key_of(subject));
    if (!crowd)
        return 0;
    oh_tree_remove(world, &crowd->tree, key, fold);
    if (crowd->tree)
        return crowd->tree;
    oh_tree_remove(world, &unit->crowds, crowd->key, OH_FOLD_NONE);
    return 0;
}

uint32_t oh_holdings_count(const oh_world *world, const oh_unit_data *unit, oh_holding_search search)
{
    uint32_t count = search.place = unit->holdings.count;
    while (oh_holdings_next(world, unit, &search))
        count++;
    return count;
}

/* A definition's crowd tallies its stacks by id. One that stacks by source has a second tree, by source and then age.
 */
static uint64_t source_key(uint32_t source, uint64_t id)
{
    return (uint64_t)source << OH_SERIAL_BITS | oh_id_serial(id);
}

static void count_in(oh_world *world, const oh_instance_data *instance, oh_unit_data *owner)
{
    oh_crowd_put(world, owner, instance->def, (oh_tree_item){instance->id, .tally = {1, instance->stacks}},
                 OH_FOLD_TALLY);
}

static void join(oh_world *world, const oh_instance_data *instance, oh_unit_data *owner)
{
    const oh_stacking *stacking = &instance->def->stacking;
    count_in(world, instance, owner);
    if (stacking->per == OH_PER_SOURCE)
        oh_crowd_put(world, owner, stacking,
                     (oh_tree_item){source_key(instance->source, instance->id), .bits = instance->id}, OH_FOLD_NONE);
}

bool oh_instance_list(oh_world *world, const oh_instance_data *instance, oh_unit_data *owner)
{
    const oh_instance_data *oldest = oh_instance_first(world, owner, instance->def);
    if (!oldest)
        return oh_holding_begin(world, instance, owner);
    if (!oh_crowd_of(world, owner, instance->def))
        join(world, oldest, owner);
    join(world, instance, owner);
    return !world->status;
}

bool oh_crowd_leave(oh_world *world, const oh_instance_data *instance, oh_unit_data *owner, oh_holding *holding)
{
    const oh_stacking *stacking = &instance->def->stacking;
    if (stacking->per == OH_PER_SOURCE)
        oh_crowd_remove(world, owner, stacking, source_key(instance->source, instance->id), OH_FOLD_NONE);
    oh_tree others = oh_crowd_remove(world, owner, instance->def, instance->id, OH_FOLD_TALLY);
    if (others && holding->oldest == oh_id_slot(instance->id))
        holding->oldest = oh_id_slot(oh_tree_first(world, others)->key);
    return others;
}

void oh_crowd_recount(oh_world *world, const oh_instance_data *instance, oh_unit_data *owner)
{
    if (!oh_is_removed(instance) && oh_crowd_of(world, owner, instance->def))
        count_in(world, instance, owner);
}

oh_instance_data *oh_instance_from(const oh_world *world, const oh_unit_data *unit, const oh_def *def, uint32_t source)
{
    const oh_tree_item *next = oh_tree_from(world, oh_crowd_of(world, unit, &def->stacking), source_key(source, 0));
    oh_instance_data *instance = next ? oh_instance_of(world, next->bits) : oh_instance_first(world, unit, def);
    return instance && instance->source == source ? instance : NULL;
}

const oh_instance_data *oh_newest_on(const oh_world *world, const oh_instance_data *oldest)
{
    oh_tree crowd = oh_crowd_of(world, oh_owner(world, oldest), oldest->def);
    for (const oh_tree_item *member = oh_tree_last(world, crowd); member;
         member = oh_tree_until(world, crowd, member->key - 1))
        if (oh_is_on(oh_instance_of(world, member->key)))
            return oh_instance_of(world, member->key);
    return oh_is_on(oldest) ? oldest : NULL;
}

bool oh_instance_is_visible(const oh_instance_data *instance)
{
    uint32_t kind = instance->def->kind;
    return kind == OH_KIND_ABILITY ? instance->flags & OH_INSTANCE_GRANTED : kind < OH_KIND_UNIT;
}

oh_instance_data *oh_instance_find(const oh_world *world, const oh_unit_data *unit, const oh_def *def)
{
    oh_instance_data *instance = oh_instance_first(world, unit, def);
    return instance && oh_instance_is_visible(instance) ? instance : NULL;
}

uint32_t oh_instance_stacks(const oh_world *world, const oh_unit_data *unit, const oh_def *def)
{
    const oh_instance_data *oldest = oh_instance_find(world, unit, def);
    if (!oldest)
        return 0;
    oh_tree crowd = oh_crowd_of(world, unit, def);
    return crowd ? oh_tree_top(world, crowd)->tally.weight : oldest->stacks;
}

/* Without `ids` these two only count. */
static void gather_one(const oh_world *world, const oh_unit_data *unit, const oh_instance_data *oldest, uint64_t *ids,
                       uint32_t *count)
{
    oh_tree crowd = oh_crowd_of(world, unit, oldest->def);
    if (ids && crowd)
        oh_tree_keys(world, crowd, ids + *count);
    else if (ids)
        ids[*count] = oldest->id;
    *count += crowd ? oh_tree_top(world, crowd)->tally.items : 1;
}

static uint32_t gather(const oh_world *world, const oh_unit_data *unit, oh_holding_search search, oh_def_test *wanted,
                       const void *context, uint64_t *ids)
{
    uint32_t count = 0;
    for (const oh_holding *holding; (holding = oh_holdings_next(world, unit, &search));) {
        const oh_instance_data *oldest = oh_held(world, holding);
        if (!wanted || wanted(world, oldest->def, context))
            gather_one(world, unit, oldest, ids, &count);
    }
    return count;
}

static uint32_t drop_repeats(uint64_t *ids, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!kept || ids[kept - 1] != ids[i])
            ids[kept++] = ids[i];
    return kept;
}

oh_walk oh_walk_sought(oh_world *world, const oh_unit_data *unit, oh_holding_search search, oh_def_test *wanted,
                       const void *context)
{
    uint32_t room =
        unit->crowds || unit->unlisted ? gather(world, unit, search, wanted, context, NULL) : unit->holdings.count;
    uint64_t *ids = room ? oh_take(world, &world->scratch, room * sizeof *ids) : NULL;
    uint32_t count = ids ? gather(world, unit, search, wanted, context, ids) : 0;
    oh_sort_ids(ids, count);
    return (oh_walk){ids, .count = OH_UNLIKELY(unit->unlisted) ? drop_repeats(ids, count) : count};
}

oh_walk oh_walk_where(oh_world *world, const oh_unit_data *unit, oh_def_test *wanted, const void *context)
{
    return oh_walk_sought(world, unit, (oh_holding_search){0}, wanted, context);
}

oh_walk oh_walk_instances(oh_world *world, const oh_unit_data *unit)
{
    return oh_walk_where(world, unit, NULL, NULL);
}

bool oh_def_is_of_kind(const oh_world *world, const oh_def *def, const void *kind)
{
    (void)world;
    return def->kind == *(const oh_kind *)kind;
}

oh_walk oh_walk_kind(oh_world *world, const oh_unit_data *unit, oh_kind kind)
{
    oh_holding_search search = {kind == OH_KIND_ABILITY ? OH_SOUGHT_ABILITY : OH_SOUGHT_ANY};
    return oh_walk_sought(world, unit, search, oh_def_is_of_kind, &kind);
}

oh_walk oh_walk_definition(oh_world *world, const oh_unit_data *unit, const oh_def *def)
{
    const oh_instance_data *oldest = def ? oh_instance_first(world, unit, def) : NULL;
    uint32_t room = 0;
    if (oldest)
        gather_one(world, unit, oldest, NULL, &room);
    uint64_t *ids = room ? oh_take(world, &world->scratch, room * sizeof *ids) : NULL;
    oh_walk walk = {ids};
    if (ids)
        gather_one(world, unit, oldest, ids, &walk.count);
    return walk;
}

oh_instance_data *oh_walk_next(const oh_world *world, oh_walk *walk)
{
    while (walk->next < walk->count) {
        oh_instance_data *instance = oh_instance_of(world, walk->ids[walk->next++]);
        if (!oh_is_removed(instance))
            return instance;
    }
    return NULL;
}
