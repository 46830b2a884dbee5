/* Making a unit, and taking it out of the world. A despawned unit stays readable while anything refers to it. */
#include "rules/kinds.h"
#include "world/abilities.h"
#include "world/space.h"

OH_INLINE void format(const oh_world *world, oh_unit_data *unit, uint64_t id, const oh_def *kind, const double *cells)
{
    const oh_pool *pool = &world->state.units;
    memset((char *)unit - pool->lead, 0, pool->lead + sizeof *unit);
    unit->id = id;
    unit->kind = kind;
    unit->watched = kind->unit.followed;
    unit->first_pool = kind->unit.first_pool;
    memcpy(unit->cells, cells, world->rules->cell_count * sizeof *cells);
}

void oh_unit_format(const oh_world *world, oh_unit_data *unit, uint64_t id, const oh_def *kind)
{
    format(world, unit, id, kind, kind->unit.cells);
}

OH_INLINE oh_unit_data *allocate(oh_world *world, const oh_def *kind, const double *cells)
{
    struct oh_counters *is = &world->state.is;
    if (OH_UNLIKELY(is->unit_count >= world->most.units)) {
        oh_fail(world, OH_CODE_LIMIT, "the world's units have reached the limit of %s (units)",
                OH_NUMBER(world->rules->limits.units));
        return NULL;
    }
    uint32_t slot = is->free_unit;
    if (OH_UNLIKELY(world->state.units.used == world->state.units.capacity))
        oh_front_close(world);
    if (slot)
        is->free_unit = oh_unit_at(world, slot)->refs;
    else
        slot = oh_pool_take_one(&world->state.units, &world->bounded);
    if (!slot)
        return oh_out_of_memory(world);
    is->unit_count++;
    oh_unit_data *unit = oh_unit_at(world, slot);
    format(world, unit, ++is->unit_serial << OH_SLOT_BITS | slot, kind, cells);
    return unit;
}

/* Filling is no change that a rule should hear of. */
static void fill_pools(oh_world *world, oh_unit_data *unit, oh_quantities given)
{
    const oh_id_list *pools = world->rules->pools;
    bool loading = world->loading;
    world->loading = true;
    for (uint32_t i = 0; i < pools->count; i++) {
        const double *start = NULL;
        for (uint32_t j = 0; j < given.count; j++)
            if (given.items[j].index == pools->ids[i])
                start = &given.items[j].value;
        oh_pool_fill(world, unit, pools->ids[i], start);
    }
    world->loading = loading;
}

static void check_start(oh_world *world, const oh_unit_data *unit, uint32_t pool, double amount, oh_place place)
{
    const oh_attribute_def *def = &world->rules->attributes[pool];
    /* What only rounding puts above it is meant to be full. */
    if (def->role != OH_ROLE_POOL || !(amount > unit->cells[pool + 1] * (1 + 1e-9)))
        return;
    oh_explain_pool_too_full(def, amount, unit->cells[pool + 1], oh_fault_text(world, OH_CODE_BAD_VALUE));
    oh_log_fault(world, unit->kind, NULL, place);
}

/* Only once it has its items is the maximum known. The unit stays, with that pool full. */
static OH_NOINLINE void check_starts(oh_world *world, oh_unit_data *unit, oh_quantities given)
{
    const oh_def *kind = unit->kind;
    for (uint32_t i = 0; i < given.count; i++)
        check_start(world, unit, given.items[i].index, given.items[i].value,
                    world->frame ? oh_frame_place(world, world->frame) : kind->place);
    for (uint32_t i = 0; i < kind->unit.attributes.count; i++) {
        const oh_amount *start = &kind->unit.attributes.items[i];
        bool counts = start->name->meanings & OH_MEANS_POOL;
        for (uint32_t j = 0; j < given.count; j++)
            counts &= given.items[j].index != start->name->attribute;
        oh_scope scope = {.owner = unit};
        if (counts)
            check_start(world, unit, start->name->attribute, oh_evaluate_number(world, &scope, start->value),
                        start->value->place);
    }
}

static void compute_attributes(oh_world *world, oh_unit_data *unit, oh_quantities given)
{
    for (const oh_quantity *base = given.items; given.count && base < given.items + given.count; base++) {
        bool plain = world->rules->attributes[base->index].role == OH_ROLE_PLAIN;
        oh_adjustment *adjustment = plain ? oh_adjustment_edit(world, unit, base->index) : NULL;
        if (!adjustment)
            continue;
        adjustment->replaces = true;
        adjustment->value = base->value;
        oh_attribute_compute(world, unit, base->index);
    }
    const oh_id_list *computed = unit->kind->unit.computed;
    for (uint32_t i = 0; i < computed->count; i++)
        oh_attribute_compute(world, unit, computed->ids[i]);
}

oh_instance_data *oh_unit_embody(oh_world *world, oh_unit_data *unit, const oh_spawn *spawn)
{
    const oh_def *kind = unit->kind;
    oh_origin origin = spawn->origin;
    origin.via = NULL;
    oh_draft draft;
    double seconds;
    if (!oh_draft_begin(world, &draft, kind, unit, &origin) ||
        !oh_evaluate_key(world, &draft.instance, kind->duration, "duration", OH_RANGE_TIME, INFINITY, &seconds))
        return NULL;
    oh_instance_data *body = oh_instance_create(world, &draft, unit);
    if (!body)
        return NULL;
    unit->body = oh_id_slot(body->id);
    oh_duration_begin(world, body, spawn->duration == OH_OWN_DURATION ? oh_flicks(seconds) : spawn->duration);
    if (spawn->holder) {
        body->flags |= OH_INSTANCE_BOUND;
        oh_bond_tie(world, spawn->holder, body);
    }
    oh_instance_begin(world, body, unit);
    return body;
}

uint32_t oh_unit_innate_count(oh_world *world, oh_unit_data *unit, const oh_amount *item)
{
    oh_scope scope = {.owner = unit};
    double count = oh_evaluate_within(world, &scope, item->value, item->name->name, OH_RANGE_COUNT);
    if (oh_scope_sound(world, &scope, item->value))
        return (uint32_t)count;
    oh_log_fault(world, unit->kind, "items", item->value->place);
    return 0;
}

static void set_quantity(oh_quantity *items, uint32_t *count, oh_quantity item)
{
    uint32_t place = *count;
    while (place && items[place - 1].index >= item.index)
        place--;
    if (place == *count || items[place].index != item.index)
        memmove(&items[place + 1], &items[place], ((*count)++ - place) * sizeof item);
    items[place] = item;
}

/* Definitions are numbered by name, so this gives them in name order. */
static bool give_items(oh_world *world, oh_unit_data *unit, const oh_spawn *spawn)
{
    oh_amounts innate = unit->kind->items;
    oh_walk inherited = spawn->items_of ? oh_walk_kind(world, spawn->items_of, OH_KIND_ITEM) : (oh_walk){0};
    oh_quantity *items =
        oh_take(world, &world->scratch, sizeof *items * (innate.count + spawn->items.count + inherited.count));
    if (!items)
        return false;
    uint32_t count = 0;
    for (; count < innate.count; count++)
        items[count] = (oh_quantity){innate.items[count].name->definition->index,
                                     oh_unit_innate_count(world, unit, &innate.items[count])};
    for (const oh_instance_data *item; (item = oh_walk_next(world, &inherited));)
        if (item->def->inherit && item->stacks > oh_rare_of(world, item)->lent)
            set_quantity(items, &count, (oh_quantity){item->def->index, item->stacks - oh_rare_of(world, item)->lent});
    for (uint32_t i = 0; i < spawn->items.count; i++)
        set_quantity(items, &count, spawn->items.items[i]);
    for (uint32_t i = 0; i < count; i++) {
        oh_instance_data *given;
        if (oh_item_give(world, unit, &world->rules->defs[items[i].index], (uint32_t)items[i].value, false, &given))
            return false;
        /* The next item's conditions must not see a pool that only lags behind its maximum. */
        if (unit->flags & OH_UNIT_UNFITTED)
            fill_pools(world, unit, spawn->attributes);
    }
    return true;
}

static OH_NOINLINE bool equip(oh_world *world, oh_unit_data *unit, const oh_spawn *spawn)
{
    const oh_def *kind = unit->kind;
    oh_tags_adjust(world, unit, kind->tags, 1, false);
    oh_tags_adjust(world, unit, spawn->tags, 1, true);
    bool embodied = kind->unit.has_body || spawn->holder || spawn->origin.state || spawn->duration != OH_OWN_DURATION;
    if ((embodied && !oh_unit_embody(world, unit, spawn)) || !give_items(world, unit, spawn))
        return false;
    for (uint32_t i = 0; i < kind->ability_count; i++)
        if (!oh_ability_grant(world, unit, kind->abilities[i], OH_GRANTED_BY_KIND))
            return false;
    oh_settle(world);
    if (oh_exists(unit) && (unit->holdings.count || unit->unlisted)) {
        fill_pools(world, unit, spawn->attributes);
        oh_settle(world);
    }
    if (unit->bindings.count || unit->late_bindings)
        oh_abilities_recharge(world, unit, OH_EVERY_SKILL, INFINITY);
    return true;
}

/* A spawner's living units of one kind are a crowd of its own. */
void oh_spawner_recount(oh_world *world, const oh_unit_data *unit)
{
    oh_unit_data *spawner = oh_unit_or_none(world, unit->source);
    if (!spawner)
        return;
    if (unit->flags & (OH_UNIT_ALIVE | OH_UNIT_DYING))
        oh_crowd_put(world, spawner, &unit->kind->unit, (oh_tree_item){unit->id, .number = 1}, OH_FOLD_SUM);
    else
        oh_crowd_remove(world, spawner, &unit->kind->unit, unit->id, OH_FOLD_SUM);
    oh_touch(world, spawner, OH_TOPIC_SPAWNED);
}

uint32_t oh_units_spawned_count(const oh_world *world, const oh_unit_data *spawner, const oh_def *kind)
{
    oh_tree living = oh_crowd_of(world, spawner, &kind->unit);
    return living ? (uint32_t)oh_tree_top(world, living)->number : 0;
}

oh_group *oh_units_spawned(oh_world *world, const oh_unit_data *spawner, const oh_def *kind)
{
    oh_ids living = {oh_crowd_of(world, spawner, &kind->unit), oh_units_spawned_count(world, spawner, kind)};
    uint32_t count;
    const uint64_t *ids = oh_ids_copy(world, living, &count);
    return oh_group_of_ids(world, OH_TYPE_UNIT, ids, count);
}

static OH_NOINLINE bool join_spawner(oh_world *world, oh_unit_data *unit, oh_unit_data *spawner)
{
    double limit = INFINITY;
    if (unit->kind->limit && !oh_evaluate_key(world, oh_instance_at(world, unit->body), unit->kind->limit, "limit",
                                              OH_RANGE_REACH, 0, &limit))
        return false;
    oh_spawner_recount(world, unit);
    while (oh_units_spawned_count(world, spawner, unit->kind) > limit && !world->status) {
        uint64_t oldest = oh_tree_first(world, oh_crowd_of(world, spawner, &unit->kind->unit))->key;
        oh_unit_remove_from_world(world, oh_unit_at(world, oh_id_slot(oldest)), OH_REASON_LIMIT);
    }
    return true;
}

OH_INLINE bool choose_team(oh_world *world, oh_unit_data *unit, const oh_spawn *spawn)
{
    const oh_unit_data *spawner = spawn->origin.source;
    const oh_node *own = unit->kind->unit.team;
    if (spawn->team.type != OH_TYPE_NIL)
        return oh_team_number(world, spawn->team, &unit->team);
    if (spawner && (spawner->team || spawner->kind->kind == OH_KIND_UNIT)) {
        unit->team = spawner->team;
        return true;
    }
    oh_scope scope = {.owner = unit};
    oh_value name = own ? oh_evaluate(world, &scope, own) : OH_NIL;
    return !own || (oh_scope_sound(world, &scope, own) && oh_team_number(world, name, &unit->team));
}

static OH_COLD void mark_starting_items(oh_world *world, const oh_unit_data *unit, uint32_t first)
{
    for (uint32_t i = first; !world->log.taken && i < world->log.events.count; i++) {
        oh_event *event = &world->log.events.items[i];
        if (event->type == OH_EVENT_ITEM_CHANGED && event->unit.id == unit->id)
            event->flags |= OH_FLAG_AT_SPAWN;
    }
}

oh_unit_data *oh_unit_make(oh_world *world, const oh_def *kind, const oh_spawn *spawn)
{
    bool prefilled = kind->unit.prefilled && !spawn->attributes.count && !world->long_ways;
    oh_unit_data *unit = allocate(world, kind, prefilled ? kind->unit.prefilled : kind->unit.cells);
    if (!unit)
        return NULL;
    oh_unit_data *spawner = spawn->origin.source;
    unit->flags = OH_UNIT_EXISTS | OH_UNIT_ALIVE;
    unit->refs = 1;
    unit->level = spawn->origin.level;
    unit->at = spawn->at;
    unit->facing = spawn->facing;
    if (spawner)
        oh_instance_refer(world, &unit->source, spawner);
    /* Either may read the other, but a team is seldom a formula. */
    bool team_first = !oh_node_varies(kind->unit.team);
    bool sound = !team_first || choose_team(world, unit, spawn);
    if (!prefilled) {
        compute_attributes(world, unit, spawn->attributes);
        fill_pools(world, unit, spawn->attributes);
    }
    sound = team_first ? sound : choose_team(world, unit, spawn);
    oh_event *event = oh_logs(world, OH_EVENT_SPAWNED) && kind->kind == OH_KIND_UNIT
                          ? oh_log_add(world, OH_EVENT_SPAWNED, unit, spawner)
                          : NULL;
    if (event) {
        event->at = unit->at;
        event->amount = unit->level;
    }
    bool bare = !(kind->unit.has_body || kind->tags || kind->items.count || kind->ability_count || spawn->tags ||
                  spawn->holder || spawn->origin.state || spawn->items.count || spawn->items_of ||
                  spawn->duration != OH_OWN_DURATION);
    int32_t cause = world->cause;
    uint32_t first_event = world->log.taken ? 0 : world->log.events.count;
    if (event && !world->frame)
        world->cause = oh_log_index(world, event);
    sound = sound && (bare || equip(world, unit, spawn)) &&
            (!spawner || !oh_exists(unit) || join_spawner(world, unit, spawner));
    if (OH_UNLIKELY(kind->unit.starts_pools | spawn->attributes.count) && sound)
        check_starts(world, unit, spawn->attributes);
    if (oh_logs(world, OH_EVENT_ITEM_CHANGED))
        mark_starting_items(world, unit, first_event);
    world->cause = cause;
    if (!sound) {
        oh_unit_remove_from_world(world, unit, OH_REASON_CANCELLED);
        return NULL;
    }
    oh_touch(world, unit, OH_TOPIC_LIFE);
    if (world->unit_grid.built || world->state.is.zone_count)
        oh_space_update(world, unit, unit->at);
    return unit;
}

void oh_unit_remove_from_world(oh_world *world, oh_unit_data *unit, oh_reason reason)
{
    if (!oh_exists(unit))
        return;
    unit->flags &= ~(uint32_t)(OH_UNIT_EXISTS | OH_UNIT_ALIVE | OH_UNIT_DYING);
    unit->modifiers.count = unit->listeners.count = 0;
    oh_bindings_clear(world, unit);
    unit->heard = 0;
    unit->listener_edits++;
    oh_spawner_recount(world, unit);
    oh_event *event = oh_logs(world, OH_EVENT_DESPAWNED) && unit->kind->kind == OH_KIND_UNIT
                          ? oh_log_add(world, OH_EVENT_DESPAWNED, unit, NULL)
                          : NULL;
    if (event)
        event->reason = (int32_t)reason;
    oh_space_update(world, unit, unit->at);
    oh_walk walk = oh_walk_instances(world, unit);
    for (oh_instance_data *instance; (instance = oh_walk_next(world, &walk));) {
        const oh_def *def = instance->def;
        if (!oh_def_is_placed(def) || def->zone.attached)
            oh_instance_end(world, instance,
                            oh_def_is_body(def) || reason == OH_REASON_RELOAD ? reason : OH_REASON_DESPAWN);
    }
    unit->body = 0;
    /* A base that was a formula now reads as the last value. */
    oh_touch(world, unit, OH_TOPIC_LIFE | OH_TOPIC_CASTS | OH_TOPIC_ATTRIBUTES);
    oh_encounters_reconsider(world, unit);
    oh_unit_let_go(world, oh_id_slot(unit->id));
}

void oh_unit_unreferenced(oh_world *world, oh_unit_data *unit)
{
    if (!(unit->flags & OH_UNIT_BURYING) && OH_WORLD_PUSH(world, world->dead_units, unit))
        unit->flags |= OH_UNIT_BURYING;
}

void oh_unit_bury(oh_world *world, oh_unit_data *unit)
{
    unit->flags &= ~(uint32_t)OH_UNIT_BURYING;
    if (unit->refs || unit->flags & OH_UNIT_PINNED)
        return;
    oh_vec *vectors[] = {&unit->holdings,    &unit->listeners, &unit->modifiers, &unit->tag_counts,
                         &unit->adjustments, &unit->bindings,  &unit->streams};
    oh_tree_free(world, &unit->watchers);
    for (size_t i = 0; i < OH_COUNT(vectors); i++)
        oh_vec_free(world, vectors[i]);
    if (unit->source)
        oh_unit_let_go(world, unit->source);
    if (OH_UNLIKELY(world->census.slots_seen))
        oh_census_vacate(world, oh_id_slot(unit->id));
    struct oh_counters *is = &world->state.is;
    unit->refs = is->free_unit;
    is->free_unit = oh_id_slot(unit->id);
    is->unit_count--;
    unit->id = 0;
}

oh_instance_data *oh_encounter_start(oh_world *world, const oh_def *encounter, const oh_origin *origin)
{
    world->state.is.outcome = OH_REASON_NONE;
    oh_spawn spawn = {.origin = *origin, .facing = {1, 0, 0}, .duration = OH_OWN_DURATION};
    uint64_t first = world->state.is.instance_serial + 1;
    oh_unit_data *unit = oh_unit_make(world, encounter, &spawn);
    if (unit && unit->body)
        return oh_instance_at(world, unit->body);
    /* It may have been decided at once. */
    for (uint32_t i = 0; unit && i < world->dead_instances.count; i++)
        if (oh_id_serial(world->dead_instances.items[i]->id) == first)
            return world->dead_instances.items[i];
    return NULL;
}
