/* The modifiers of a definition that a unit may have many of. Each instance keeps its own records, a tree folds their
 * values, and the unit's list has one entry for the whole crowd, under the id of the member that would have led. */
#include "world/modifiers.h"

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
    uint64_t applied = fold == OH_FOLD_LAST ? oh_rare_of(world, instance)->applied : 0;
    return applied ? applied << OH_SLOT_BITS | oh_id_slot(instance->id) : instance->id;
}

static void represent(oh_world *world, oh_unit_data *owner, const oh_modifier *modifier, oh_tree crowd, oh_fold fold)
{
    oh_applied *entries = oh_vec_items(world, owner->modifiers);
    uint64_t leader = crowd ? oh_instance_of(world, oh_tree_leader(world, crowd, fold)->key)->id : 0;
    for (uint32_t i = oh_modifiers_place(entries, owner->modifiers.count, modifier->attribute, 0);
         i < owner->modifiers.count && entries[i].attribute == modifier->attribute; i++) {
        if (entries[i].modifier != modifier)
            continue;
        if (entries[i].instance == leader) {
            entries[i].value = oh_tree_top(world, crowd)->number;
            return;
        }
        OH_VEC_ERASE(world, &owner->modifiers, oh_applied, i);
        break;
    }
    if (!crowd)
        return;
    uint32_t place = oh_modifiers_place(entries, owner->modifiers.count, modifier->attribute, leader);
    while (place < owner->modifiers.count && entries[place].instance == leader && entries[place].modifier < modifier)
        place++;
    oh_applied *entry = OH_VEC_INSERT(world, &owner->modifiers, oh_applied, place);
    if (entry)
        *entry = (oh_applied){leader, modifier, oh_tree_top(world, crowd)->number, modifier->attribute,
                              .adds = modifier->adds};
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
    oh_tree crowd = member->key && member->key != key ? oh_crowd_remove(world, owner, modifier, member->key, fold) : 0;
    if (key)
        crowd = oh_crowd_put(world, owner, modifier, (oh_tree_item){key, .number = member->applied.value}, fold);
    member->key = key;
    if (oh_exists(owner))
        represent(world, owner, modifier, crowd, fold);
    return true;
}

void oh_crowd_modifiers_update(oh_world *world, oh_instance_data *instance, oh_unit_data *owner, bool stays)
{
    bool changed = false;
    for (uint32_t i = 0; i < instance->def->modifier_count; i++) {
        const oh_modifier *modifier = &instance->def->modifiers[i];
        oh_applied *applied = &oh_crowd_member_of(world, instance, modifier)->applied;
        if (!applied->modifier)
            *applied = (oh_applied){instance->id, modifier, .attribute = modifier->attribute};
        if (!stays && modifier->reads.count && oh_exists(owner))
            oh_modifier_leave(world, owner, applied);
        changed |= update(world, instance, owner, modifier, stays);
        if (modifier->is_last && changed && oh_exists(owner)) {
            oh_modifier_list list = oh_modifiers_of(world, owner);
            list.at = list.first + oh_modifiers_place(list.first, owner->modifiers.count, modifier->attribute, 0);
            oh_attribute_sum(world, owner, list, modifier->attribute);
            changed = false;
        }
    }
}
