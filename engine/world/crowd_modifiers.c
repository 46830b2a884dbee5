/* The modifiers that a unit may have thousands of. Each instance keeps its own records, a tree folds the values of all
 * that are kin, and the unit's list has one entry for that crowd, under the id of the member that would have led.
 * Crowds of overrides stand on a ladder, and only the highest has an entry. */
#include "world/modifiers.h"

oh_crowd_member *oh_crowd_member_of(const oh_world *world, const oh_instance_data *instance,
                                    const oh_modifier *modifier)
{
    const oh_def *def = instance->def;
    void *members = def->traits & OH_TRAIT_CROWDS ? (char *)oh_heap_at(world, instance->cells) + oh_members_offset(def)
                                                  : oh_heap_at(world, oh_rare_of(world, instance)->members);
    return (oh_crowd_member *)members + (modifier - def->modifiers);
}

static bool has_members(oh_world *world, oh_instance_data *instance)
{
    if (instance->def->traits & OH_TRAIT_CROWDS || !instance->def->modifier_count)
        return true;
    oh_rare *rare = oh_rare_edit(world, instance);
    if (rare && !rare->members)
        rare->members = oh_heap_take(world, instance->def->modifier_count * sizeof(oh_crowd_member));
    return rare && rare->members;
}

/* These readers are a crowd too, whose subject is the table of attributes. */
const oh_tree_item *oh_crowded_reader_from(const oh_world *world, const oh_unit_data *unit, uint64_t key)
{
    return oh_tree_from(world, oh_crowd_of(world, unit, world->rules->attributes), key);
}

static oh_fold fold_of(const oh_modifier *modifier)
{
    bool multiplies = modifier->operation == OH_TERM_MULTIPLY;
    if (!modifier->bucket)
        return multiplies ? OH_FOLD_PRODUCT : modifier->operation == OH_TERM_OVERRIDE ? OH_FOLD_LAST : OH_FOLD_SUM;
    if (modifier->bucket->keep == OH_KEEP_SUM)
        return multiplies ? OH_FOLD_FACTORS : OH_FOLD_SUM;
    return modifier->bucket->keep == OH_KEEP_HIGHEST ? OH_FOLD_HIGHEST : OH_FOLD_LOWEST;
}

/* Overrides are in the order of their latest application, and the rest in that of their age. */
static uint64_t key_of(const oh_world *world, const oh_instance_data *instance, oh_fold fold)
{
    return fold == OH_FOLD_LAST ? oh_last_applied(world, instance) << OH_SLOT_BITS | oh_id_slot(instance->id)
                                : instance->id;
}

/* A crowd's key on its ladder, in the order of outranks(); 0 if it is empty. */
static uint64_t standing_of(const oh_world *world, const oh_modifier *kin, oh_tree crowd)
{
    return crowd ? (uint64_t)kin->rung << OH_SERIAL_BITS | oh_id_serial(oh_tree_leader(world, crowd, OH_FOLD_LAST)->key)
                 : 0;
}

/* Moves a crowd on its ladder, and returns the kin that is then the highest, or its own if there is none. */
static const oh_modifier *climb(oh_world *world, oh_unit_data *owner, const oh_modifier *kin, uint64_t from,
                                uint64_t to)
{
    /* The modifier itself is the subject of its kin. */
    const void *subject = &kin->ladder->ladder;
    oh_tree before = oh_crowd_of(world, owner, subject);
    oh_tree ladder = before;
    if (to && to != from)
        ladder = oh_crowd_put(world, owner, subject, (oh_tree_item){to, .kin = kin}, OH_FOLD_NONE);
    if (from && to != from)
        ladder = oh_crowd_remove(world, owner, subject, from, OH_FOLD_NONE);
    owner->outranked += (uint32_t)((to != 0) - (from != 0) - (ladder != 0) + (before != 0));
    return ladder ? oh_tree_last(world, ladder)->kin : kin;
}

static bool share_entry(const oh_modifier *modifier, const oh_modifier *kin)
{
    return kin->ladder ? modifier->ladder == kin->ladder : modifier->kin == kin;
}

static void represent(oh_world *world, oh_unit_data *owner, const oh_modifier *kin, oh_tree crowd, oh_fold fold)
{
    oh_applied *entries = oh_vec_items(world, owner->modifiers);
    const oh_instance_data *leader = crowd ? oh_instance_of(world, oh_tree_leader(world, crowd, fold)->key) : NULL;
    for (uint32_t i = oh_modifiers_place(entries, owner->modifiers.count, kin->attribute, 0);
         i < owner->modifiers.count && entries[i].attribute == kin->attribute; i++) {
        if (!entries[i].is_crowd || !share_entry(entries[i].modifier, kin))
            continue;
        if (leader && entries[i].instance == leader->id && entries[i].modifier->kin == kin) {
            entries[i].value = oh_tree_top(world, crowd)->number;
            return;
        }
        OH_VEC_ERASE(world, &owner->modifiers, oh_applied, i);
        break;
    }
    if (!leader)
        return;
    const oh_modifier *modifier = leader->def->modifiers;
    while (modifier->kin != kin)
        modifier++;
    uint32_t place = oh_modifiers_place(entries, owner->modifiers.count, kin->attribute, leader->id);
    while (place < owner->modifiers.count && entries[place].instance == leader->id &&
           entries[place].modifier < modifier)
        place++;
    oh_applied *entry = OH_VEC_INSERT(world, &owner->modifiers, oh_applied, place);
    if (entry)
        *entry = (oh_applied){leader->id,     modifier,          oh_tree_top(world, crowd)->number,
                              kin->attribute, .adds = kin->adds, .is_crowd = true};
}

/* Returns whether the crowd changed. */
static bool update(oh_world *world, oh_instance_data *instance, oh_unit_data *owner, const oh_modifier *modifier,
                   bool stays)
{
    oh_crowd_member *member = oh_crowd_member_of(world, instance, modifier);
    double before = member->applied.value;
    if (stays)
        oh_modifier_evaluate(world, instance, &member->applied);
    else
        member->applied.modifier = NULL;
    oh_fold fold = fold_of(modifier);
    uint64_t key = stays && !member->applied.off ? key_of(world, instance, fold) : 0;
    if (key == member->key && (!key || member->applied.value == before))
        return false;
    const oh_modifier *kin = modifier->kin;
    uint64_t stood = kin->ladder ? standing_of(world, kin, oh_crowd_of(world, owner, kin)) : 0;
    oh_tree crowd = member->key && member->key != key ? oh_crowd_remove(world, owner, kin, member->key, fold) : 0;
    if (key)
        crowd = oh_crowd_put(world, owner, kin, (oh_tree_item){key, .number = member->applied.value}, fold);
    member->key = key;
    if (kin->ladder) {
        kin = climb(world, owner, kin, stood, standing_of(world, kin, crowd));
        crowd = oh_crowd_of(world, owner, kin);
    }
    if (oh_exists(owner))
        represent(world, owner, kin, crowd, fold);
    return true;
}

void oh_crowd_modifiers_update(oh_world *world, oh_instance_data *instance, oh_unit_data *owner, bool stays)
{
    if (!has_members(world, instance))
        return;
    bool changed = false;
    bool reads = false;
    for (uint32_t i = 0; i < instance->def->modifier_count; i++) {
        const oh_modifier *modifier = &instance->def->modifiers[i];
        oh_applied *applied = &oh_crowd_member_of(world, instance, modifier)->applied;
        oh_tree_item reader = {oh_reader_key(modifier->attribute, instance->id), .bits = instance->id};
        reads |= modifier->reads.count > 0;
        if (!applied->modifier) {
            *applied = (oh_applied){instance->id, modifier, .attribute = modifier->attribute};
            if (modifier->reads.count)
                oh_crowd_put(world, owner, world->rules->attributes, reader, OH_FOLD_NONE);
        }
        if (!stays && modifier->reads.count && oh_exists(owner))
            oh_modifier_leave(world, owner, applied);
        changed |= update(world, instance, owner, modifier, stays);
        if (!modifier->is_last)
            continue;
        if (reads && !stays)
            oh_crowd_remove(world, owner, world->rules->attributes, reader.key, OH_FOLD_NONE);
        if (changed && oh_exists(owner)) {
            oh_modifier_list list = oh_modifiers_of(world, owner);
            list.at = list.first + oh_modifiers_place(list.first, owner->modifiers.count, modifier->attribute, 0);
            oh_attribute_sum(world, owner, list, modifier->attribute);
        }
        changed = reads = false;
    }
}
