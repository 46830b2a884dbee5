/* The holdings that a unit has past its first few. One tree has each under its definition's index, and again under all
 * that it may be sought by. Names are only hashed, since a search may give too many. */
#include "core/hash.h"
#include "world/holdings.h"

enum { SOUGHT_SHIFT = 60, SUBJECT_BITS = SOUGHT_SHIFT - OH_SERIAL_BITS };

static uint64_t key_of(oh_sought by, uint64_t subject)
{
    return ((uint64_t)by << SOUGHT_SHIFT) + (subject << OH_SERIAL_BITS);
}

static uint64_t subject_of(const char *name)
{
    return oh_hash_text(name, 0) >> (64 - SUBJECT_BITS);
}

static void index_under(oh_world *world, oh_unit_data *owner, const oh_def *def, uint64_t key, bool held)
{
    if (held)
        oh_tree_put(world, &owner->unlisted, (oh_tree_item){key, .bits = def->index}, OH_FOLD_NONE);
    else
        oh_tree_remove(world, &owner->unlisted, key, OH_FOLD_NONE);
}

static void index_holding(oh_world *world, oh_unit_data *owner, const oh_instance_data *oldest, bool held)
{
    const oh_def *def = oldest->def;
    const char *group = def->ability.cooldown_group;
    uint64_t age = oh_id_serial(oldest->id);
    if (def->kind == OH_KIND_ABILITY)
        index_under(world, owner, def, key_of(OH_SOUGHT_ABILITY, 0) | age, held);
    if (group)
        index_under(world, owner, def, key_of(OH_SOUGHT_GROUP, subject_of(group)) | age, held);
    for (uint32_t i = 0; def->tags && i < def->tags->count; i++)
        index_under(world, owner, def, key_of(OH_SOUGHT_TAG, def->tags->ids[i]) | def->index, held);
    for (uint32_t i = 0; i < def->cue_count; i++)
        index_under(world, owner, def, key_of(OH_SOUGHT_CUE, subject_of(def->cues[i].cue)) | def->index, held);
    if (def->ai.every)
        index_under(world, owner, def, key_of(OH_SOUGHT_AI, 0) | def->index, held);
    if (def->hides)
        index_under(world, owner, def, key_of(OH_SOUGHT_HIDER, 0) | def->index, held);
}

bool oh_unlisted_begin(oh_world *world, const oh_instance_data *instance, oh_unit_data *owner)
{
    oh_holding holding = {instance->def->index, oh_id_slot(instance->id)};
    if (!oh_tree_put(world, &owner->unlisted, (oh_tree_item){holding.definition, .holding = holding}, OH_FOLD_NONE))
        return false;
    index_holding(world, owner, instance, true);
    return !world->status;
}

bool oh_unlisted_end(oh_world *world, oh_unit_data *owner, oh_holding holding)
{
    if (!oh_tree_remove(world, &owner->unlisted, holding.definition, OH_FOLD_NONE))
        return false;
    index_holding(world, owner, oh_held(world, &holding), false);
    return true;
}

const oh_holding *oh_unlisted_next(const oh_world *world, const oh_unit_data *unit, oh_holding_search *search)
{
    uint64_t subject = search->name ? subject_of(search->name) : search->tag;
    uint64_t end = search->by == OH_SOUGHT_TAG ? world->rules->tags[search->tag].end : subject + 1;
    uint64_t first = key_of(search->by, subject);
    const oh_tree_item *item = oh_tree_from(world, unit->unlisted, search->key > first ? search->key : first);
    if (!item || item->key >= key_of(search->by, end))
        return NULL;
    search->key = item->key + 1;
    return &(search->by ? oh_tree_find(world, unit->unlisted, item->bits) : item)->holding;
}
