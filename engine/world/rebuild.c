/* From a state that was just read to one that runs: first all that is derived from it, in silence, and then whatever
 * the rules have changed, which raises events as in play. With the same rules the second part does nothing. */
#include "world/saves.h"
#include "world/space.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is the name that it declares. */
#define EACH_SAVED(saved) for (const oh_saved *saved = loading->first; saved && !world->status; saved = saved->next)

static bool is_unit(const oh_saved *saved)
{
    return !saved->instance && !saved->lost && oh_exists(saved->unit);
}

static void count_holders(oh_world *world, const oh_instance_data *holder)
{
    OH_TREE_EACH(world, oh_rare_of(world, holder)->bonds.tree, bond) {
        oh_instance_data *held = oh_instance_by_id(world, bond.key);
        oh_rare *rare = held ? oh_rare_edit(world, held) : NULL;
        if (rare)
            rare->holders++;
    }
}

static void attach_instance(oh_world *world, const oh_saved *saved)
{
    oh_instance_data *instance = saved->instance;
    const oh_def *def = instance->def;
    if (instance->rare && saved->changed)
        oh_rare_edit(world, instance)->reported = 0;
    if (!def->period)
        instance->flags &= ~(uint32_t)(OH_INSTANCE_HAS_PERIOD | OH_INSTANCE_TICKING);
    count_holders(world, instance);
    if (oh_def_is_placed(def))
        oh_zone_count(world, instance, 1);
    if (def->kind == OH_KIND_ABILITY) {
        oh_listeners_switch(world, instance, true, true);
        oh_ability_rebind(world, instance);
    }
    if (instance->steps)
        oh_steps_listen(world, instance, true);
    if (def->traits & OH_TRAIT_LIVE)
        oh_mark_dirty(world, instance);
    if (oh_is_on(instance))
        oh_instance_attach(world, instance, saved->unit);
}

static void compute_unit(oh_world *world, oh_unit_data *unit)
{
    oh_tags_adjust(world, unit, unit->kind->tags, 1, false);
    for (uint32_t i = 0; i < world->rules->pools->count; i++) {
        uint32_t maximum = world->rules->pools->ids[i] + 1;
        unit->cells[maximum] = unit->kind->unit.cells[maximum];
    }
    for (uint32_t i = 0; i < unit->adjustments.count; i++)
        oh_attribute_compute(world, unit, OH_VEC_ITEMS(world, unit->adjustments, oh_adjustment)[i].attribute);
    for (uint32_t i = 0; i < unit->kind->unit.computed->count; i++)
        oh_attribute_compute(world, unit, unit->kind->unit.computed->ids[i]);
    oh_pools_need_fitting(world, unit);
}

static void start_new_fields(oh_world *world, oh_instance_data *instance)
{
    const oh_layout *layout = &instance->def->state;
    oh_cell *cells = oh_heap_at(world, instance->cells);
    uint32_t first = 0;
    while (first < layout->count && cells[first].type != OH_TYPE_UNSET)
        first++;
    oh_draft draft = {.instance = *instance};
    draft.instance.flags |= OH_INSTANCE_DRAFT;
    if (first == layout->count || !oh_draft_set_state(world, &draft, NULL, false))
        return;
    for (uint32_t i = 0; i < layout->count; i++)
        if (cells[i].type != OH_TYPE_UNSET)
            draft.values[i] = oh_cell_read(world, &cells[i]);
    for (uint32_t i = first; i < layout->count; i++) {
        if (cells[i].type != OH_TYPE_UNSET)
            continue;
        oh_scope scope = {0};
        oh_value value = oh_state_read(world, &scope, &draft.instance, i);
        if (scope.health != OH_SOUND && oh_is_on(instance))
            oh_log_fault(world, instance->def, "state", instance->def->place);
        if (scope.health != OH_SOUND && layout->fields[i].type == OH_TYPE_NUMBER)
            value = oh_number_value(0);
        oh_cell_write(world, &cells[i], value.type == OH_TYPE_LIST ? OH_NIL : value);
    }
    oh_instance_changed(world, instance, oh_owner(world, instance));
}

static void derive(oh_world *world, const oh_loading *loading)
{
    EACH_SAVED(saved)
        if (is_unit(saved))
            compute_unit(world, saved->unit);
    EACH_SAVED(saved) {
        if (saved->instance)
            attach_instance(world, saved);
        oh_arena_clear(&world->scratch);
    }
    oh_settle(world);
    EACH_SAVED(saved) {
        for (uint32_t i = 0; is_unit(saved) && i < world->rules->pools->count; i++)
            if (!(saved->known_pools >> i & 1))
                oh_pool_fill(world, saved->unit, world->rules->pools->ids[i], NULL);
        if (saved->instance)
            start_new_fields(world, saved->instance);
    }
    oh_settle(world);
}

static uint32_t saved_count(const oh_saved *saved, const oh_def *item)
{
    for (uint32_t i = 0; i < saved->item_count; i++)
        if (saved->items[i].item == item)
            return saved->items[i].count;
    return 0;
}

static const oh_amount *defined_item(oh_amounts items, const oh_def *item)
{
    for (uint32_t i = 0; i < items.count; i++)
        if (items.items[i].name->definition == item)
            return &items.items[i];
    return NULL;
}

/* A unit's own items, or those that an instance that was on lent it, follow the difference in their counts. */
static void adjust_items(oh_world *world, const oh_saved *saved, bool gains)
{
    bool lent = !is_unit(saved);
    oh_amounts defined = saved->lends ? saved->instance->def->items : (oh_amounts){0};
    if (!lent)
        defined = saved->unit->kind->items;
    for (uint32_t i = 0; gains && i < defined.count; i++) {
        const oh_def *item = defined.items[i].name->definition;
        uint32_t before = saved_count(saved, item);
        bool comparable = !before || (before != OH_NONE && !oh_node_varies(defined.items[i].value));
        uint32_t after = comparable ? oh_unit_innate_count(world, saved->unit, &defined.items[i]) : 0;
        oh_instance_data *given;
        if (after > before && oh_item_give(world, saved->unit, item, after - before, lent, &given))
            oh_log_fault(world, item, NULL, item->place);
    }
    for (uint32_t i = 0; !gains && i < saved->item_count; i++) {
        const oh_amount *now = defined_item(defined, saved->items[i].item);
        uint32_t before = saved->items[i].count;
        uint32_t after = now ? (uint32_t)now->value->constant.number : 0;
        if (after < before && (!now || (before != OH_NONE && !oh_node_varies(now->value))))
            oh_item_take(world, saved->unit, saved->items[i].item, before - after, lent, OH_REASON_RELOAD);
    }
}

static void adjust_period(oh_world *world, const oh_saved *saved)
{
    oh_instance_data *instance = saved->instance;
    bool ticking = instance->flags & OH_INSTANCE_TICKING;
    if (!(instance->flags & OH_INSTANCE_HAS_PERIOD)) {
        if (instance->def->kind != OH_KIND_ABILITY || oh_is_casting(instance))
            oh_ticks_start(world, instance);
    } else if (saved->changed) {
        /* A shorter period takes hold at once. */
        oh_time before = instance->next_tick;
        oh_ticks_restart(world, instance);
        if (before < instance->next_tick && (ticking || !saved->resume_changed))
            instance->next_tick = before;
    }
}

static void adjust_deadlines(oh_world *world, oh_instance_data *instance)
{
    uint64_t stacks = 0;
    OH_TREE_EACH(world, oh_rare_of(world, instance)->deadlines, deadline)
        stacks += deadline.bits;
    if (stacks == (instance->def->stacking.expire == OH_EXPIRE_EACH ? instance->stacks : 0))
        return;
    oh_time left = oh_duration_left(world, instance);
    if (instance->rare)
        oh_tree_free(world, &oh_rare_edit(world, instance)->deadlines);
    oh_duration_begin(world, instance, left);
}

static void adjust_zone(oh_world *world, const oh_saved *saved)
{
    oh_instance_data *zone = saved->instance;
    const oh_zone_def *def = &zone->def->zone;
    oh_zone_part *part = oh_zone_of(world, zone);
    uint32_t count;
    const uint64_t *inside = oh_ids_copy(world, part->inside, &count);
    for (uint32_t i = 0; i < count && saved->aura != (def->aura ? def->aura->definition : NULL); i++) {
        oh_zone_drop_aura(world, zone, oh_unit_at(world, oh_id_slot(inside[i])), saved->aura);
        if (def->aura)
            oh_zone_hold_aura(world, zone, oh_unit_at(world, oh_id_slot(inside[i])));
    }
    /* A formula was fixed when it began, and stays so. */
    if (!oh_node_varies(def->radius)) {
        part->radius = def->radius ? oh_min(def->radius->constant.number, OH_FARTHEST) : 0;
        world->zone_grid.built = false;
        oh_barrier_changed(world, zone);
    }
}

static void cancel_changed_steps(oh_loading *loading, oh_instance_data *instance)
{
    const oh_def *def = instance->def;
    oh_report_note(loading->report, OH_CODE_RELOAD, def->place, "%s \"%s\": its steps have another shape, so %s",
                   oh_kind_name((oh_kind)def->kind), def->name,
                   def->kind == OH_KIND_ABILITY ? "its running casts were cancelled" : "those under way were stopped");
    oh_steps_cancel(loading->codec.world, instance);
}

static void adjust_instance(oh_loading *loading, const oh_saved *saved)
{
    oh_world *world = loading->codec.world;
    oh_instance_data *instance = saved->instance;
    const oh_def *def = instance->def;
    /* A view lacks the holders that others own. */
    if ((def->retired && saved->changed) ||
        (instance->flags & OH_INSTANCE_BOUND && !oh_rare_of(world, instance)->holders && !world->state.is.is_view)) {
        if (def->kind == OH_KIND_PENDING)
            oh_pending_release(world, instance);
        oh_instance_end(world, instance, OH_REASON_RELOAD);
        return;
    }
    if (saved->steps_changed)
        cancel_changed_steps(loading, instance);
    if (def->period)
        adjust_period(world, saved);
    if (def->ai.every && !oh_rare_of(world, instance)->next_thought)
        oh_ai_schedule(world, instance);
    if (def->kind == OH_KIND_EFFECT || instance->rare)
        adjust_deadlines(world, instance);
    if (saved->changed && oh_def_is_placed(def))
        adjust_zone(world, saved);
    if (!def->active_while && instance->flags & OH_INSTANCE_INHIBITED) {
        instance->flags &= ~(uint32_t)(OH_INSTANCE_INHIBITED | OH_INSTANCE_STUCK);
        oh_instance_switch(world, instance, saved->unit);
    }
    if (def->traits & OH_TRAIT_LIVE && (saved->changed || !(instance->flags & OH_INSTANCE_STUCK)))
        oh_mark_dirty(world, instance);
    oh_timer_update(world, instance);
}

static void adjust_unit(oh_loading *loading, oh_unit_data *unit)
{
    oh_world *world = loading->codec.world;
    if (unit->kind == &world->rules->blank_kind) {
        oh_report_note(loading->report, OH_CODE_RELOAD, (oh_place){0}, "units of a kind that is gone were despawned");
        oh_unit_remove_from_world(world, unit, OH_REASON_RELOAD);
        return;
    }
    /* Once more, now that a fault would be reported. */
    for (uint32_t i = 0; i < unit->kind->unit.computed->count; i++)
        oh_attribute_refresh(world, unit, unit->kind->unit.computed->ids[i]);
    oh_bindings_drop_old(world, unit);
    oh_spawn spawn = {.origin = {.source = oh_unit_or_none(world, unit->source), .level = unit->level},
                      .duration = OH_OWN_DURATION};
    if (unit->kind->unit.has_body && !unit->body && !oh_unit_embody(world, unit, &spawn))
        oh_log_fault(world, unit->kind, NULL, unit->kind->place);
}

void oh_state_rebuild(oh_loading *loading)
{
    oh_world *world = loading->codec.world;
    derive(world, loading);
    world->loading = false;
    /* Gains come first, so that what moves from one holder to another never leaves. */
    oh_bindings held = {0};
    EACH_SAVED(saved) {
        if (is_unit(saved))
            held = oh_bindings_sort(loading, saved->unit);
        if (is_unit(saved) || (saved->lends && oh_exists(saved->unit))) {
            adjust_items(world, saved, true);
            oh_bindings_add_new(world, saved, &held);
        }
    }
    EACH_SAVED(saved)
        adjust_items(world, saved, false);
    EACH_SAVED(saved) {
        if (is_unit(saved))
            adjust_unit(loading, saved->unit);
        else if (saved->instance && !oh_is_removed(saved->instance))
            adjust_instance(loading, saved);
        else if (!saved->unit->refs)
            oh_unit_unreferenced(world, saved->unit);
        oh_arena_clear(&world->scratch);
    }
    /* A projectile in flight looks around at its own next step. */
    EACH_SAVED(saved)
        if (saved->instance && oh_def_is_placed(saved->instance->def) && !oh_is_removed(saved->instance) &&
            oh_zone_of(world, saved->instance)->moved == OH_FOREVER)
            oh_zone_survey(world, saved->instance);
    oh_world_finish(world);
}
