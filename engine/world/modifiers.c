/* Modifiers that read other things, and so may read what they change. */
#include "world/quiet_effects.h"

/* Whether it reads anything itself, and changes what another reads. */
static bool feeds(const oh_unit_data *unit, const oh_modifier *modifier, uint32_t read)
{
    if (!modifier->reads.count)
        return false;
    const oh_id_list *dependents = unit->kind->unit.dependents[modifier->attribute];
    for (uint32_t i = 0; dependents && i < dependents->count; i++)
        if (dependents->ids[i] == read)
            return true;
    return modifier->attribute == read;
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
    if (!other->modifier || other->visited || (circle->older_only && is_newer(other, circle->start)))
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

static bool reach_crowd(oh_world *world, search *circle, const oh_unit_data *unit, const oh_modifier *modifier)
{
    oh_walk walk = oh_walk_definition(world, unit, modifier->def);
    for (const oh_instance_data *member; (member = oh_walk_next(world, &walk));)
        if (reach(world, circle, &oh_crowd_member_of(world, member, modifier)->applied))
            return true;
    return false;
}

/* Adds the unit's modifiers that feed an attribute. True if the start is among them. */
static bool reach_feeders(oh_world *world, search *circle, const oh_unit_data *unit, uint32_t attribute)
{
    oh_applied *applied = oh_vec_items(world, unit->modifiers);
    for (oh_applied *other = applied; other < applied + unit->modifiers.count; other++)
        if (feeds(unit, other->modifier, attribute) && !(other->modifier->def->traits & OH_TRAIT_CROWDS) &&
            reach(world, circle, other))
            return true;
    for (uint32_t i = 0; oh_exists(unit) && i < unit->holdings.count; i++) {
        const oh_def *def = oh_held_at(world, unit, i)->def;
        for (uint32_t j = 0; def->traits & OH_TRAIT_CROWDS && j < def->modifier_count; j++)
            if (feeds(unit, &def->modifiers[j], attribute) && reach_crowd(world, circle, unit, &def->modifiers[j]))
                return true;
    }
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
