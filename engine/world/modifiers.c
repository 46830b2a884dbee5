/* Modifiers that read other things, and so may read what they change. */
#include "world/quiet_effects.h"

static bool feeds(const oh_unit_data *unit, uint32_t attribute, uint32_t read)
{
    const oh_id_list *dependents = unit->kind->unit.dependents[attribute];
    for (uint32_t i = 0; dependents && i < dependents->count; i++)
        if (dependents->ids[i] == read)
            return true;
    return false;
}

typedef struct visit {
    struct visit *next;
    oh_applied *applied;
} visit;

static bool is_newer(const oh_applied *a, const oh_applied *b)
{
    return a->instance != b->instance ? a->instance > b->instance : a->modifier > b->modifier;
}

/* A search for a way from one modifier, through what it reads, back to itself. */
typedef struct search {
    const oh_applied *start;
    bool older_only;
    visit **end;
} search;

/* True if it is the start. */
static bool reach(oh_world *world, search *circle, oh_applied *other)
{
    if (!other->modifier || !other->modifier->reads.count || other->visited ||
        (circle->older_only && is_newer(other, circle->start)))
        return false;
    if (other == circle->start)
        return true;
    *circle->end = oh_take(world, &world->scratch, sizeof(visit));
    if (*circle->end) {
        **circle->end = (visit){.applied = other};
        circle->end = &(*circle->end)->next;
        other->visited = true;
    }
    return false;
}

/* Adds those of an attribute's modifiers that read anything. True if the start is among them. */
static bool reach_modifiers(oh_world *world, search *circle, const oh_unit_data *unit, uint32_t attribute)
{
    oh_applied *applied = oh_vec_items(world, unit->modifiers);
    for (uint32_t i = oh_modifiers_place(applied, unit->modifiers.count, attribute, 0);
         i < unit->modifiers.count && applied[i].attribute == attribute; i++)
        if (!applied[i].is_crowd && reach(world, circle, &applied[i]))
            return true;
    for (const oh_tree_item *reader = unit->crowds ? oh_crowded_reader_from(world, unit, oh_reader_key(attribute, 0))
                                                   : NULL;
         reader && reader->key < oh_reader_key(attribute + 1, 0);
         reader = oh_crowded_reader_from(world, unit, reader->key + 1)) {
        const oh_instance_data *member = oh_instance_of(world, reader->bits);
        for (uint32_t i = 0; i < member->def->modifier_count; i++) {
            const oh_modifier *modifier = &member->def->modifiers[i];
            if (modifier->attribute == attribute &&
                reach(world, circle, &oh_crowd_member_of(world, member, modifier)->applied))
                return true;
        }
    }
    return false;
}

/* The first attribute from this one on that has a modifier on the unit, or OH_NONE. */
static uint32_t modified_from(const oh_world *world, const oh_unit_data *unit, uint32_t attribute)
{
    const oh_applied *applied = oh_vec_items(world, unit->modifiers);
    uint32_t place = oh_modifiers_place(applied, unit->modifiers.count, attribute, 0);
    uint32_t listed = place < unit->modifiers.count ? applied[place].attribute : OH_NONE;
    const oh_tree_item *reader = unit->crowds ? oh_crowded_reader_from(world, unit, oh_reader_key(attribute, 0)) : NULL;
    return reader && reader->key >> OH_SERIAL_BITS < listed ? (uint32_t)(reader->key >> OH_SERIAL_BITS) : listed;
}

/* The same for the attribute and for all that its formulas follow. */
static bool reach_feeders(oh_world *world, search *circle, const oh_unit_data *unit, uint32_t read)
{
    const oh_attribute_def *def = &world->rules->attributes[read];
    if (!oh_exists(unit))
        return false;
    if (!oh_node_varies(unit->kind->unit.bases[read]) && !oh_node_varies(def->min) && !oh_node_varies(def->max))
        return reach_modifiers(world, circle, unit, read);
    for (uint32_t each = modified_from(world, unit, 0); each != OH_NONE; each = modified_from(world, unit, each + 1))
        if ((each == read || feeds(unit, each, read)) && reach_modifiers(world, circle, unit, each))
            return true;
    return false;
}

static bool follow_reads(oh_world *world, search *circle, const oh_applied *from)
{
    oh_reads reads = from->modifier->reads;
    for (const oh_read *read = reads.items; read < reads.items + reads.count; read++) {
        oh_scope scope = oh_scope_of(world, oh_instance_of(world, from->instance));
        oh_value value = read->unit && read->attribute != OH_NONE ? oh_evaluate(world, &scope, read->unit) : OH_NIL;
        if (value.type == OH_TYPE_UNIT && reach_feeders(world, circle, value.unit, read->attribute))
            return true;
    }
    return false;
}

static bool is_in_circle(oh_world *world, oh_applied *start, bool older_only)
{
    visit first = {.applied = start};
    search circle = {start, older_only, &first.next};
    bool circular = false;
    for (const visit *next = &first; next && !circular; next = next->next)
        circular = follow_reads(world, &circle, next->applied);
    for (const visit *next = first.next; next; next = next->next)
        next->applied->visited = false;
    return circular;
}

void oh_modifier_leave(oh_world *world, const oh_unit_data *owner, oh_applied *applied)
{
    if (applied->circular || is_in_circle(world, applied, false))
        oh_touch(world, owner, OH_TOPIC_ATTRIBUTES);
}

void oh_modifier_evaluate_fully(oh_world *world, oh_instance_data *instance, oh_applied *applied)
{
    const oh_modifier *modifier = applied->modifier;
    applied->value = 0;
    applied->off = true;
    bool circular = modifier->reads.count && is_in_circle(world, applied, false);
    /* The news goes round the circle, each member waking the next. */
    if (circular != applied->circular)
        oh_touch(world, oh_owner(world, instance), OH_TOPIC_ATTRIBUTES);
    applied->circular = circular;
    /* The newest member gives way, whichever closed the circle, so that a reload picks the same one. */
    if (circular && is_in_circle(world, applied, true)) {
        oh_fail(world, OH_CODE_CYCLE,
                "its modifier of '%s' is circular: it reads what it changes, so it contributes nothing; capture the "
                "value in 'state', or read base()",
                world->rules->attributes[applied->attribute].name);
        oh_report_once(world, instance, modifier->place);
    } else if (!modifier->when || oh_condition_holds(world, instance, modifier->when)) {
        applied->off = !oh_follow(world, instance, modifier->value, OH_RANGE_FINITE, &applied->value);
    }
}

void oh_quiet_recompute(oh_world *world, oh_unit_data *unit, const oh_def *def)
{
    /* No cause ends after this to forget what a base's formula may have cost. */
    uint64_t work = world->work;
    for (const oh_modifier *modifier = def->modifiers; modifier != def->modifiers_end; modifier++)
        if (modifier->is_last)
            oh_attribute_compute(world, unit, modifier->attribute);
    world->work = work;
}
