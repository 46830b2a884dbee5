/* Who has which abilities, and in which slots. An ability's instance stays when it is taken away, with its cooldown. */
#include "world/abilities.h"
#include "world/formulas.h"

oh_skills oh_skills_named(const oh_symbol *name)
{
    if (!name)
        return OH_EVERY_SKILL;
    if (name->meanings & OH_MEANS_SLOT)
        return (oh_skills){.slot = name->slot};
    return name->meanings & OH_MEANS_ABILITY ? (oh_skills){.ability = name->definition} : (oh_skills){.tag = name->tag};
}

static oh_binding *bindings_of(const oh_world *world, const oh_unit_data *unit)
{
    return oh_vec_items(world, unit->bindings);
}

oh_instance_data *oh_skill_find(const oh_world *world, const oh_unit_data *unit, oh_skills skill)
{
    if (skill.ability)
        return oh_instance_first(world, unit, skill.ability);
    /* The newest binding of a slot hides the others. */
    for (uint32_t i = unit->bindings.count; skill.slot && i-- > 0;)
        if (bindings_of(world, unit)[i].slot == skill.slot)
            return oh_instance_at(world, bindings_of(world, unit)[i].ability);
    return NULL;
}

bool oh_skills_include(const oh_world *world, oh_skills skills, const oh_instance_data *instance)
{
    if (instance->def->kind != OH_KIND_ABILITY)
        return false;
    if (skills.slot)
        return oh_skill_find(world, oh_owner(world, instance), skills) == instance;
    if (skills.ability)
        return instance->def == skills.ability;
    return skills.tag == OH_NONE || oh_tags_have(world->rules, instance->def->tags, skills.tag);
}

/* Bindings are taken oldest first. While it is taken away it keeps its slot, so that its cooldown runs on unchanged. */
static void take_binding(oh_world *world, oh_instance_data *instance, const oh_slot_def *slot)
{
    if (slot || !(instance->flags & OH_INSTANCE_GRANTED))
        oh_ability_of(world, instance)->slot = slot;
    instance->flags |= OH_INSTANCE_GRANTED;
}

static void announce(oh_world *world, oh_instance_data *instance, oh_unit_data *unit)
{
    oh_instance_changed(world, instance, unit);
    oh_touch(world, unit, OH_TOPIC_CASTS);
}

void oh_ability_rebind(oh_world *world, oh_instance_data *instance)
{
    oh_unit_data *unit = oh_owner(world, instance);
    instance->flags &= ~(uint32_t)OH_INSTANCE_GRANTED;
    for (uint32_t i = 0; i < unit->bindings.count; i++)
        if (bindings_of(world, unit)[i].ability == oh_id_slot(instance->id))
            take_binding(world, instance, bindings_of(world, unit)[i].slot);
    announce(world, instance, unit);
    if (!(instance->flags & OH_INSTANCE_GRANTED) && oh_is_casting(instance) && !world->loading)
        oh_cast_end(world, instance, OH_REASON_CANCELLED);
}

static oh_instance_data *create(oh_world *world, oh_unit_data *unit, oh_binding_def binding)
{
    const oh_def *def = binding.ability;
    oh_draft draft;
    oh_draft_init(world, &draft, def, unit, &(oh_origin){.source = unit, .via = def, .level = 1});
    oh_instance_data *instance = oh_instance_create(world, &draft, unit);
    if (!instance)
        return NULL;
    /* Its formulas may need a cast's target, so until the first cast only plain values are set. */
    for (uint32_t i = 0; i < def->state.count; i++) {
        const oh_field_def *field = &def->state.fields[i];
        oh_value start = field->type == OH_TYPE_NUMBER ? oh_number_value(0) : OH_NIL;
        oh_cell_write(world, (oh_cell *)oh_heap_at(world, instance->cells) + i,
                      field->start && !oh_node_varies(field->start) ? field->start->constant : start);
    }
    oh_ability_part *part = oh_ability_of(world, instance);
    part->slot = binding.slot;
    part->release = OH_FOREVER;
    part->clock.most = OH_MOST_STACKS;
    oh_clock_refresh(world, instance);
    oh_listeners_switch(world, instance, true, true);
    return instance;
}

/* In one pass, however many go. Returns the newest slot that one of them had. */
static const oh_slot_def *erase(oh_world *world, oh_unit_data *unit, uint32_t ability, oh_binding_test *goes,
                                const void *context)
{
    oh_binding *bindings = bindings_of(world, unit);
    const oh_slot_def *slot = NULL;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < unit->bindings.count; i++) {
        if (bindings[i].ability != ability || !goes(world, &bindings[i], context))
            bindings[kept++] = bindings[i];
        else if (bindings[i].slot)
            slot = bindings[i].slot;
    }
    unit->bindings.count = kept;
    return slot;
}

void oh_bindings_drop(oh_world *world, oh_unit_data *unit, oh_binding_test *goes, const void *context)
{
    for (uint32_t i = 0; i < unit->bindings.count; i++) {
        oh_binding binding = bindings_of(world, unit)[i];
        if (!goes(world, &binding, context))
            continue;
        erase(world, unit, binding.ability, goes, context);
        oh_ability_rebind(world, oh_instance_at(world, binding.ability));
        i = UINT32_MAX; /* Ending a cast may have changed them. */
    }
}

struct choice {
    uint64_t lowest_holder, highest_holder;
    uint32_t ability; /* 0 for any. */
};

static bool is_chosen(const oh_world *world, const oh_binding *binding, const void *context)
{
    const struct choice *choice = context;
    (void)world;
    return binding->holder >= choice->lowest_holder && binding->holder <= choice->highest_holder &&
           (!choice->ability || binding->ability == choice->ability);
}

oh_instance_data *oh_ability_grant(oh_world *world, oh_unit_data *unit, oh_binding_def binding, uint64_t holder)
{
    oh_instance_data *instance = oh_instance_first(world, unit, binding.ability);
    bool is_new = !instance;
    if (is_new)
        instance = create(world, unit, binding);
    if (!instance)
        return NULL;
    uint32_t slot = oh_id_slot(instance->id);
    /* Granting it again moves it. */
    const oh_slot_def *old = holder == OH_GRANTED_DIRECTLY && !is_new
                                 ? erase(world, unit, slot, is_chosen, &(struct choice){holder, holder})
                                 : NULL;
    binding.slot = binding.slot ? binding.slot : old;
    uint32_t rank = unit->bindings.count ? bindings_of(world, unit)[unit->bindings.count - 1].rank + 1 : 0;
    oh_binding *added = OH_VEC_APPEND(world, &unit->bindings, oh_binding);
    if (!added)
        return NULL;
    *added = (oh_binding){holder, slot, rank, binding.slot};
    take_binding(world, instance, binding.slot);
    announce(world, instance, unit);
    return instance;
}

static void unbind(oh_world *world, oh_unit_data *unit, uint64_t lowest_holder, uint64_t highest_holder,
                   uint32_t ability)
{
    oh_bindings_drop(world, unit, is_chosen, &(struct choice){lowest_holder, highest_holder, ability});
}

void oh_ability_revoke(oh_world *world, oh_unit_data *unit, oh_skills skill)
{
    const oh_instance_data *instance = oh_skill_find(world, unit, skill);
    if (instance)
        unbind(world, unit, OH_GRANTED_DIRECTLY, OH_GRANTED_BY_KIND, oh_id_slot(instance->id));
}

void oh_ability_forget(oh_world *world, const oh_instance_data *instance)
{
    unbind(world, oh_owner(world, instance), 0, UINT64_MAX, oh_id_slot(instance->id));
}

void oh_abilities_lend(oh_world *world, oh_instance_data *holder, bool on)
{
    const oh_def *def = holder->def;
    oh_unit_data *unit = oh_owner(world, holder);
    bool crowds = def->ability_count && def->traits & OH_TRAIT_CROWDS;
    if (!on && crowds)
        oh_bindings_hand_on(world, unit, holder);
    if (!on && def->ability_count)
        unbind(world, unit, holder->id, holder->id, 0);
    for (uint32_t i = 0; on && i < def->ability_count && oh_exists(unit); i++)
        if (!oh_ability_grant(world, unit, def->abilities[i], holder->id))
            oh_log_fault(world, def, "abilities", def->place);
    if (on && crowds)
        oh_bindings_fold(world, unit);
}
