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
    if (OH_UNLIKELY(unit->late_bindings) && skill.slot) {
        oh_binding_search search = {OH_BINDINGS_IN_SLOT, (uint32_t)(skill.slot - world->rules->slots)};
        const oh_binding *late = oh_late_binding(world, unit, search);
        if (late)
            return oh_instance_at(world, late->ability);
    }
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
    const oh_binding *late =
        oh_late_binding(world, unit, (oh_binding_search){OH_BINDINGS_OF, oh_id_slot(instance->id)});
    if (late)
        take_binding(world, instance, late->slot);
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

/* Gives those that went, in the scratch arena. */
static oh_bindings take_out(oh_world *world, oh_unit_data *unit, oh_binding_search search, oh_binding_test *goes,
                            const void *context)
{
    oh_bindings found = oh_bindings_copy(world, unit, search, &world->scratch);
    oh_bindings gone = {found.items};
    for (uint32_t i = 0; i < found.count; i++) {
        if (!goes(world, &found.items[i], context))
            continue;
        oh_binding_remove(world, unit, found.items[i]);
        gone.items[gone.count++] = found.items[i];
    }
    return gone;
}

void oh_bindings_drop(oh_world *world, oh_unit_data *unit, oh_binding_search search, oh_binding_test *goes,
                      const void *context)
{
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    oh_bindings gone = take_out(world, unit, search, goes, context);
    for (uint32_t i = 0; i < gone.count; i++)
        oh_ability_rebind(world, oh_instance_at(world, gone.items[i].ability));
    oh_arena_rewind(&world->scratch, mark);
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

/* Returns the slot that it had, or NULL. */
static const oh_slot_def *take_out_direct_grant(oh_world *world, oh_unit_data *unit, uint32_t ability)
{
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    oh_bindings gone = take_out(world, unit, (oh_binding_search){OH_BINDINGS_OWN, ability}, is_chosen,
                                &(struct choice){OH_GRANTED_DIRECTLY, OH_GRANTED_DIRECTLY, ability});
    const oh_slot_def *slot = gone.count ? gone.items[gone.count - 1].slot : NULL;
    oh_arena_rewind(&world->scratch, mark);
    return slot;
}

oh_instance_data *oh_ability_grant(oh_world *world, oh_unit_data *unit, oh_binding_def binding, uint64_t holder)
{
    oh_instance_data *instance = oh_instance_first(world, unit, binding.ability);
    /* Granting it again moves it. */
    const oh_slot_def *old =
        instance && holder == OH_GRANTED_DIRECTLY ? take_out_direct_grant(world, unit, oh_id_slot(instance->id)) : NULL;
    if (!instance)
        instance = create(world, unit, binding);
    binding.slot = binding.slot ? binding.slot : old;
    if (!instance || !oh_binding_add(world, unit, (oh_binding){holder, oh_id_slot(instance->id), .slot = binding.slot}))
        return NULL;
    take_binding(world, instance, binding.slot);
    announce(world, instance, unit);
    return instance;
}

void oh_ability_revoke(oh_world *world, oh_unit_data *unit, oh_skills skill)
{
    const oh_instance_data *instance = oh_skill_find(world, unit, skill);
    uint32_t ability = instance ? oh_id_slot(instance->id) : 0;
    if (ability)
        oh_bindings_drop(world, unit, (oh_binding_search){OH_BINDINGS_OWN, ability}, is_chosen,
                         &(struct choice){OH_GRANTED_DIRECTLY, OH_GRANTED_BY_KIND, ability});
}

void oh_ability_forget(oh_world *world, const oh_instance_data *instance)
{
    uint32_t ability = oh_id_slot(instance->id);
    oh_bindings_drop(world, oh_owner(world, instance), (oh_binding_search){OH_BINDINGS_OF, ability}, is_chosen,
                     &(struct choice){0, UINT64_MAX, ability});
}

void oh_abilities_lend(oh_world *world, oh_instance_data *holder, bool on)
{
    const oh_def *def = holder->def;
    oh_unit_data *unit = oh_owner(world, holder);
    if (!on && def->ability_count)
        oh_bindings_drop(world, unit, (oh_binding_search){OH_BINDINGS_LENT, oh_id_slot(holder->id)}, is_chosen,
                         &(struct choice){holder->id, holder->id});
    for (uint32_t i = 0; on && i < def->ability_count && oh_exists(unit); i++)
        if (!oh_ability_grant(world, unit, def->abilities[i], holder->id))
            oh_log_fault(world, def, "abilities", def->place);
}
