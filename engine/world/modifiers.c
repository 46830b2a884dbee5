/* Modifiers that read other things, and so may read what they change. */
#include "world/modifiers.h"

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

static bool is_newer(const oh_applied *a, const oh_applied *b)
{
    return a->instance != b->instance ? a->instance > b->instance : a->modifier > b->modifier;
}

/* Adds the modifiers that feed what this one reads. True if `start` is among them. */
static bool follow_reads(oh_world *world, const oh_applied *from, const oh_applied *start, bool older_only,
                         visit ***end)
{
    oh_reads reads = from->modifier->reads;
    for (const oh_read *read = reads.items; read < reads.items + reads.count; read++) {
        oh_scope scope = oh_scope_of(world, oh_instance_of(world, from->instance));
        oh_value value = read->unit && read->attribute != OH_NONE ? oh_evaluate(world, &scope, read->unit) : OH_NIL;
        if (value.type != OH_TYPE_UNIT)
            continue;
        oh_applied *applied = oh_vec_items(world, value.unit->modifiers);
        for (oh_applied *other = applied; other < applied + value.unit->modifiers.count; other++) {
            if (!other->modifier->reads.count || other->visited || (older_only && is_newer(other, start)) ||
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

static bool is_in_circle(oh_world *world, oh_applied *start, bool older_only)
{
    visit first = {.applied = start};
    visit **end = &first.next;
    bool circular = false;
    for (const visit *next = &first; next && !circular; next = next->next)
        circular = follow_reads(world, next->applied, start, older_only, &end);
    for (const visit *next = first.next; next; next = next->next)
        next->applied->visited = false;
    return circular;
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
