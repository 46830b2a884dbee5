/* Putting an instance's modifiers on its owner, and keeping their values current. */
#include "world/formulas.h"

static bool feeds(const oh_unit_data *unit, uint32_t modified, uint32_t read)
{
    const oh_id_list *dependents = unit->kind->unit.dependents[modified];
    for (uint32_t i = 0; dependents && i < dependents->count; i++)
        if (dependents->ids[i] == read)
            return true;
    return modified == read;
}

typedef struct visit {
    struct visit *next;
    oh_applied *applied;
} visit;

/* Adds the modifiers that feed what this one reads. True if `start` is among them. */
static bool follow_reads(oh_world *world, const oh_applied *from, const oh_applied *start, visit ***end)
{
    oh_reads reads = from->modifier->reads;
    for (const oh_read *read = reads.items; read < reads.items + reads.count; read++) {
        oh_scope scope = oh_scope_of(world, oh_instance_of(world, from->instance));
        oh_value value = read->unit && read->attribute != OH_NONE ? oh_evaluate(world, &scope, read->unit) : OH_NIL;
        if (value.type != OH_TYPE_UNIT)
            continue;
        oh_applied *applied = oh_vec_items(world, value.unit->modifiers);
        for (oh_applied *other = applied; other < applied + value.unit->modifiers.count; other++) {
            if (!other->modifier->reads.count || other->visited || (other->circular && other != start) ||
                !feeds(value.unit, other->attribute, read->attribute))
                continue;
            if (other == start)
                return true;
            **end = oh_take(world, &world->scratch, sizeof(visit));
            if (!**end)
                return false;
            ***end = (visit){.applied = other};
            *end = &(**end)->next;
            other->visited = true;
        }
    }
    return false;
}

static bool is_circular(oh_world *world, oh_applied *start)
{
    visit first = {.applied = start};
    visit **end = &first.next;
    bool circular = false;
    for (const visit *next = &first; next && !circular; next = next->next)
        circular = follow_reads(world, next->applied, start, &end);
    for (const visit *next = first.next; next; next = next->next)
        next->applied->visited = false;
    return circular;
}

static void evaluate(oh_world *world, oh_instance_data *instance, oh_applied *applied)
{
    const oh_modifier *modifier = applied->modifier;
    applied->value = 0;
    applied->off = true;
    applied->circular = modifier->reads.count && is_circular(world, applied);
    if (applied->circular) {
        oh_fail(world, OH_CODE_CYCLE,
                "its modifier of '%s' is circular: it reads what it changes, so it contributes nothing; capture the "
                "value in 'state', or read base()",
                world->rules->attributes[applied->attribute].name);
        oh_report_once(world, instance, modifier->place);
    } else if (!modifier->when || oh_condition_holds(world, instance, modifier->when)) {
        applied->off = !oh_follow(world, instance, modifier->value, OH_RANGE_FINITE, &applied->value);
    }
}

static bool ends_attribute(const oh_def *def, uint32_t index)
{
    return index + 1 == def->modifier_count || def->modifiers[index + 1].attribute != def->modifiers[index].attribute;
}

static void refresh_attributes(oh_world *world, const oh_def *def, oh_unit_data *owner)
{
    for (uint32_t i = 0; i < def->modifier_count; i++)
        if (ends_attribute(def, i))
            oh_attribute_refresh(world, owner, def->modifiers[i].attribute);
}

void oh_modifiers_attach(oh_world *world, oh_instance_data *instance, oh_unit_data *owner)
{
    const oh_def *def = instance->def;
    for (const oh_modifier *modifier = def->modifiers; modifier < def->modifiers + def->modifier_count; modifier++) {
        uint32_t place = oh_modifiers_place(oh_vec_items(world, owner->modifiers), owner->modifiers.count,
                                            modifier->attribute, instance->id + 1);
        oh_applied *applied = OH_VEC_INSERT(world, &owner->modifiers, oh_applied, place);
        if (!applied)
            return;
        *applied = (oh_applied){.instance = instance->id,
                                .modifier = modifier,
                                .attribute = modifier->attribute,
                                .value = modifier->value->constant.number};
        if (modifier->when || modifier->value->op != OH_OP_CONSTANT)
            evaluate(world, instance, applied);
    }
    refresh_attributes(world, def, owner);
}

void oh_modifiers_detach(oh_world *world, const oh_instance_data *instance, oh_unit_data *owner)
{
    const oh_def *def = instance->def;
    for (const oh_modifier *modifier = def->modifiers; modifier < def->modifiers + def->modifier_count; modifier++) {
        const oh_applied *applied = oh_vec_items(world, owner->modifiers);
        uint32_t place = oh_modifiers_place(applied, owner->modifiers.count, modifier->attribute, instance->id);
        if (place < owner->modifiers.count && applied[place].instance == instance->id)
            OH_VEC_ERASE(world, &owner->modifiers, oh_applied, place);
        /* Its going may open a circle that held another back. */
        if (modifier->reads.count)
            oh_touch(world, owner, OH_TOPIC_ATTRIBUTES);
    }
    refresh_attributes(world, def, owner);
}

void oh_modifiers_refresh(oh_world *world, oh_instance_data *instance, oh_unit_data *owner)
{
    const oh_def *def = instance->def;
    oh_applied *all = oh_vec_items(world, owner->modifiers);
    bool changed = false;
    uint32_t place = OH_NONE;
    for (uint32_t i = 0; i < def->modifier_count; i++) {
        const oh_modifier *modifier = &def->modifiers[i];
        place = place == OH_NONE ? oh_modifiers_place(all, owner->modifiers.count, modifier->attribute, instance->id)
                                 : place + 1;
        if (place >= owner->modifiers.count || all[place].instance != instance->id)
            return;
        oh_applied before = all[place];
        evaluate(world, instance, &all[place]);
        changed |=
            all[place].value != before.value || all[place].off != before.off || modifier->operation == OH_TERM_OVERRIDE;
        if (!ends_attribute(def, i))
            continue;
        if (changed)
            oh_attribute_refresh(world, owner, modifier->attribute);
        changed = false;
        place = OH_NONE;
    }
}
