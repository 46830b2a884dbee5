/* Which instances a unit has. Its holdings name the oldest of each definition. Several of one definition are a crowd,
 * which is kept in trees, so that no cost depends on its size. Past the first few, holdings are in a tree too. */
#ifndef OH_WORLD_HOLDINGS_H
#define OH_WORLD_HOLDINGS_H

#include "world/trees.h"

/* The tree that a unit keeps for a part of the rules, such as a definition or a kin of modifiers; 0 if it has none. */
oh_tree oh_crowd_of(const oh_world *world, const oh_unit_data *unit, const void *subject);
/* These change that tree, and return it as it then is. */
oh_tree oh_crowd_put(oh_world *world, oh_unit_data *unit, const void *subject, oh_tree_item item, oh_fold fold);
oh_tree oh_crowd_remove(oh_world *world, oh_unit_data *unit, const void *subject, uint64_t key, oh_fold fold);

enum { OH_FEW_HOLDINGS = 64 };

OH_INLINE oh_holding *oh_holding_listed(const oh_world *world, const oh_unit_data *unit, const oh_def *def)
{
    oh_holding *first = oh_vec_items(world, unit->holdings);
    /* What came last is the likeliest to be asked for. */
    for (oh_holding *holding = first + unit->holdings.count; holding != first;)
        if ((--holding)->definition == def->index)
            return holding;
    return NULL;
}

OH_INLINE oh_holding *oh_holding_of(const oh_world *world, const oh_unit_data *unit, const oh_def *def)
{
    oh_holding *holding = oh_holding_listed(world, unit, def);
    oh_tree_item *item =
        !holding && OH_UNLIKELY(unit->unlisted) ? oh_tree_find(world, unit->unlisted, def->index) : NULL;
    return item ? &item->holding : holding;
}

OH_INLINE oh_instance_data *oh_held(const oh_world *world, const oh_holding *holding)
{
    return oh_instance_at(world, holding->oldest);
}

/* NULL for a hidden kind. It spares a look at the instance, which would be a cache miss. */
OH_INLINE const oh_def *oh_held_def(const oh_world *world, const oh_holding *holding)
{
    return holding->definition < world->rules->def_count ? &world->rules->defs[holding->definition] : NULL;
}

typedef enum oh_sought {
    OH_SOUGHT_ANY,
    OH_SOUGHT_ABILITY, /* These two come oldest first. */
    OH_SOUGHT_GROUP,   /* A cooldown group, by name. */
    OH_SOUGHT_TAG,     /* One comes once for each of its tags that is this or a descendant. */
    OH_SOUGHT_CUE,     /* It has a variant of the cue of this name. */
    OH_SOUGHT_AI,
    OH_SOUGHT_HIDER
} oh_sought;

typedef struct oh_holding_search {
    oh_sought by;
    uint32_t tag;
    const char *name;
    uint32_t place; /* These two begin at 0. */
    uint64_t key;
} oh_holding_search;

/* unlisted.c */
bool oh_unlisted_begin(oh_world *world, const oh_instance_data *instance, oh_unit_data *owner);
/* False if it is a listed one. */
bool oh_unlisted_end(oh_world *world, oh_unit_data *owner, oh_holding holding);
const oh_holding *oh_unlisted_next(const oh_world *world, const oh_unit_data *unit, oh_holding_search *search);

/* Gives each holding that is sought, among a few others, and then NULL. */
OH_INLINE const oh_holding *oh_holdings_next(const oh_world *world, const oh_unit_data *unit, oh_holding_search *search)
{
    if (search->place < unit->holdings.count)
        return &OH_VEC_ITEMS(world, unit->holdings, oh_holding)[search->place++];
    return OH_UNLIKELY(unit->unlisted) ? oh_unlisted_next(world, unit, search) : NULL;
}

/* How many that gives. */
uint32_t oh_holdings_count(const oh_world *world, const oh_unit_data *unit, oh_holding_search search);

/* The oldest that has not ended. An ability that is no longer granted counts. */
OH_INLINE oh_instance_data *oh_instance_first(const oh_world *world, const oh_unit_data *unit, const oh_def *def)
{
    const oh_holding *holding = oh_holding_of(world, unit, def);
    return holding ? oh_instance_at(world, holding->oldest) : NULL;
}

/* The same, among those of an effect that stacks by source. */
oh_instance_data *oh_instance_from(const oh_world *world, const oh_unit_data *unit, const oh_def *def, uint32_t source);
/* Given the oldest of a definition on its owner, the newest that is on; or NULL. */
const oh_instance_data *oh_newest_on(const oh_world *world, const oh_instance_data *oldest);

/* For the first of its definition on this owner. False when memory ran out. */
OH_INLINE bool oh_holding_begin(oh_world *world, const oh_instance_data *instance, oh_unit_data *owner)
{
    /* Those in the list are older than any in the tree. */
    if (OH_UNLIKELY(owner->holdings.count >= OH_FEW_HOLDINGS || owner->unlisted))
        return oh_unlisted_begin(world, instance, owner);
    oh_holding *gap = OH_VEC_APPEND(world, &owner->holdings, oh_holding);
    if (OH_LIKELY(gap))
        *gap = (oh_holding){instance->def->index, oh_id_slot(instance->id)};
    return gap != NULL;
}

/* For any that is newer than the rest. Its source and stacks are set. */
bool oh_instance_list(oh_world *world, const oh_instance_data *instance, oh_unit_data *owner);
/* Returns whether others of its definition remain. */
bool oh_crowd_leave(oh_world *world, const oh_instance_data *instance, oh_unit_data *owner, oh_holding *holding);

OH_INLINE void oh_holding_end(oh_world *world, oh_unit_data *owner, oh_holding *holding)
{
    if (OH_LIKELY(!owner->unlisted) || !oh_unlisted_end(world, owner, *holding))
        oh_vec_erase(world, &owner->holdings, holding, sizeof *holding);
}

OH_INLINE void oh_instance_unlist(oh_world *world, const oh_instance_data *instance, oh_unit_data *owner)
{
    oh_holding *holding = oh_holding_of(world, owner, instance->def);
    if (OH_LIKELY(holding) && !(owner->crowds && oh_crowd_leave(world, instance, owner, holding)))
        oh_holding_end(world, owner, holding);
}

void oh_crowd_recount(oh_world *world, const oh_instance_data *instance, oh_unit_data *owner);

OH_INLINE void oh_instance_set_stacks(oh_world *world, oh_instance_data *instance, oh_unit_data *owner, uint32_t stacks)
{
    instance->stacks = stacks;
    if (owner->crowds)
        oh_crowd_recount(world, instance, owner);
}

/* What scripts and the host see: no hidden instance, body or ability that was taken away. */
bool oh_instance_is_visible(const oh_instance_data *instance);
oh_instance_data *oh_instance_find(const oh_world *world, const oh_unit_data *unit, const oh_def *def);
uint32_t oh_instance_stacks(const oh_world *world, const oh_unit_data *unit, const oh_def *def);

/* Instances as they are now, oldest first, for a loop that may end some or add others. It lives in the scratch arena.
 */
typedef struct oh_walk {
    const uint64_t *ids;
    uint32_t next, count;
} oh_walk;

typedef bool oh_def_test(const oh_world *world, const oh_def *def, const void *context);
bool oh_def_is_of_kind(const oh_world *world, const oh_def *def, const void *kind);

oh_walk oh_walk_sought(oh_world *world, const oh_unit_data *unit, oh_holding_search search, oh_def_test *wanted,
                       const void *context);
oh_walk oh_walk_where(oh_world *world, const oh_unit_data *unit, oh_def_test *wanted, const void *context);
oh_walk oh_walk_instances(oh_world *world, const oh_unit_data *unit);
oh_walk oh_walk_kind(oh_world *world, const oh_unit_data *unit, oh_kind kind);
/* `def` may be NULL, for none. */
oh_walk oh_walk_definition(oh_world *world, const oh_unit_data *unit, const oh_def *def);
/* Skips those that have ended since. NULL at the end. */
oh_instance_data *oh_walk_next(const oh_world *world, oh_walk *walk);

#endif
