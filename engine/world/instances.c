/* The life of an instance of any kind. */
#include "world/abilities.h"
#include "world/guards.h"
#include "world/modifiers.h"
#include "world/space.h"

static size_t part_size(const oh_def *def)
{
    static const size_t sizes[OH_KIND_END] = {[OH_KIND_ABILITY] = sizeof(oh_ability_part),
                                              [OH_KIND_ZONE] = sizeof(oh_zone_part),
                                              [OH_KIND_PROJECTILE] = sizeof(oh_zone_part),
                                              [OH_KIND_PENDING] = sizeof(oh_pending_part),
                                              [OH_KIND_MOTION] = sizeof(oh_motion_part)};
    return sizes[def->kind];
}

oh_rare *oh_rare_edit(oh_world *world, oh_instance_data *instance)
{
    if (!instance->rare)
        instance->rare = oh_heap_take(world, sizeof(oh_rare));
    return instance->rare ? oh_heap_at(world, instance->rare) : NULL;
}

void oh_instance_refer(oh_world *world, uint32_t *reference, oh_unit_data *unit)
{
    uint32_t slot = unit ? oh_id_slot(unit->id) : 0;
    if (slot == *reference)
        return;
    if (unit)
        unit->refs++;
    if (*reference)
        oh_unit_let_go(world, *reference);
    *reference = slot;
}

bool oh_instance_install(oh_world *world, oh_instance_data *instance, oh_unit_data *owner)
{
    const oh_def *def = instance->def;
    if (oh_cells_size(def))
        instance->cells = oh_heap_take(world, oh_cells_size(def));
    if (part_size(def))
        instance->part = oh_heap_take(world, part_size(def));
    if (def->step_count || def->kind == OH_KIND_ABILITY)
        instance->steps = oh_heap_take(world, sizeof(oh_steps_part));
    if (world->status)
        return false;
    oh_instance_count_in(world, instance, owner);
    return true;
}

bool oh_instances_make_room(oh_world *world)
{
    struct oh_counters *is = &world->state.is;
    if (is->instance_count >= world->most.instances)
        return oh_fail(world, OH_CODE_LIMIT, "the world's instances have reached the limit of %u (instances)",
                       world->most.instances);
    is->free_instance = oh_pool_take_one(&world->state.instances, &world->bounded);
    if (!is->free_instance)
        return oh_out_of_memory(world);
    oh_instance_at(world, is->free_instance)->id = oh_instance_at(world, is->free_instance)->timer_next = 0;
    return true;
}

oh_instance_data *oh_instance_create(oh_world *world, oh_draft *draft, oh_unit_data *owner)
{
    oh_instance_data *instance = !draft->values || oh_draft_complete(world, draft) ? oh_instance_allocate(world) : NULL;
    if (!instance)
        return NULL;
    uint64_t id = instance->id;
    *instance = draft->instance;
    instance->id = id;
    instance->flags = 0;
    if (!oh_instance_install(world, instance, owner) || !oh_instance_list(world, instance, owner))
        return NULL;
    if (draft->values)
        oh_draft_commit(world, draft, instance);
    return instance;
}

oh_instance_data *oh_hidden_create(oh_world *world, uint32_t kind, oh_unit_data *owner, const oh_origin *origin)
{
    oh_draft draft;
    oh_draft_init(world, &draft, oh_rules_hidden(world->rules, kind), owner, origin);
    return oh_instance_create(world, &draft, owner);
}

void oh_instance_attach(oh_world *world, oh_instance_data *instance, oh_unit_data *owner)
{
    const oh_def *def = instance->def;
    if (def->traits & OH_TRAIT_EQUIPS) {
        oh_tags_adjust(world, owner, def->grants, 1, false);
        oh_guards_switch(world, owner, def, true);
    }
    if (def->traits & OH_TRAIT_LISTENS)
        oh_listeners_switch(world, instance, false, true);
    if (def->modifier_count && oh_exists(owner))
        oh_modifiers_attach(world, instance, owner);
}

void oh_instance_detach(oh_world *world, oh_instance_data *instance, oh_unit_data *owner)
{
    const oh_def *def = instance->def;
    if (def->traits & OH_TRAIT_EQUIPS) {
        oh_tags_adjust(world, owner, def->grants, -1, false);
        oh_guards_switch(world, owner, def, false);
    }
    if (def->traits & OH_TRAIT_LISTENS)
        oh_listeners_switch(world, instance, false, false);
    if (def->modifier_count)
        oh_modifiers_detach(world, instance, owner);
}

static void equip(oh_world *world, oh_instance_data *instance, oh_unit_data *owner, bool on)
{
    const oh_def *def = instance->def;
    if (!oh_def_is_body(def)) {
        oh_items_lend(world, instance, on);
        oh_abilities_lend(world, instance, on);
    }
    for (uint32_t i = 0; on && def->cancels && i < def->cancels->count; i++)
        oh_casts_cancel(world, owner, (oh_skills){.tag = def->cancels->ids[i]}, instance);
    if (def->ai.every)
        oh_motion_approach(world, owner, NULL, 0);
}

void oh_instance_switch(oh_world *world, oh_instance_data *instance, oh_unit_data *owner)
{
    const oh_def *def = instance->def;
    bool on = !(instance->flags & (OH_INSTANCE_REMOVED | OH_INSTANCE_DISABLED | OH_INSTANCE_INHIBITED)) &&
              (def->kind != OH_KIND_ABILITY || oh_is_casting(instance));
    if (on == oh_is_on(instance))
        return;
    instance->flags ^= OH_INSTANCE_ON;
    if (on)
        oh_instance_attach(world, instance, owner);
    else
        oh_instance_detach(world, instance, owner);
    oh_touch_definition(world, owner, def);
    if (def->traits & OH_TRAIT_CONDITIONS)
        oh_mark_dirty(world, instance);
    if (def->traits & OH_TRAIT_EQUIPS)
        equip(world, instance, owner, on);
    if (def->period)
        oh_ticks_update(world, instance);
    if (def->cue && (on || def->kind != OH_KIND_ABILITY))
        oh_cue_raise(world, owner, def->cue, def->tags, instance, NULL, on ? OH_FLAG_STARTS : OH_FLAG_ENDS);
    if (instance->steps && on)
        oh_steps_unstall(world, instance);
    if (oh_def_is_placed(def))
        oh_zone_switched(world, instance);
}

void oh_instance_stamp(oh_world *world, oh_instance_data *instance)
{
    oh_rare *rare = oh_rare_edit(world, instance);
    if (rare)
        rare->applied = ++world->state.is.instance_serial;
}

void oh_instance_begin(oh_world *world, oh_instance_data *instance, oh_unit_data *owner)
{
    const oh_def *def = instance->def;
    if (def->traits & OH_TRAIT_RANKED)
        oh_instance_stamp(world, instance);
    if (def->reads.count)
        oh_watch_begin(world, instance);
    if (def->active_while && !oh_condition_holds(world, instance, def->active_while))
        instance->flags |= OH_INSTANCE_INHIBITED;
    oh_notify(world, OH_ON_APPLY, instance, instance->stacks, OH_REASON_NONE);
    oh_instance_switch(world, instance, owner);
    if (!oh_is_on(instance))
        oh_instance_changed(world, instance, owner);
    if (oh_is_removed(instance))
        return;
    if (def->period)
        oh_ticks_begin(world, instance);
    if (def->step_count) {
        oh_chain_keep_once(world, instance);
        oh_steps_begin(world, instance);
    }
    if (def->ai.every)
        oh_ai_schedule(world, instance);
    oh_timer_update(world, instance);
}

bool oh_instance_discard(oh_world *world, oh_instance_data *instance, oh_unit_data *owner)
{
    if (oh_is_removed(instance))
        return false;
    instance->flags |= OH_INSTANCE_REMOVED;
    oh_instance_unlist(world, instance, owner);
    (void)OH_WORLD_PUSH(world, world->dead_instances, instance);
    return true;
}

static void announce_end(oh_world *world, oh_instance_data *instance, oh_unit_data *owner, oh_reason reason)
{
    const oh_def *def = instance->def;
    if (def->kind >= OH_KIND_COUNT || def->kind == OH_KIND_ABILITY)
        return;
    oh_notify(world, OH_ON_REMOVE, instance, -(double)instance->stacks, reason);
    if (def->kind == OH_KIND_EFFECT || def->kind == OH_KIND_ITEM)
        oh_notify(world, def->kind == OH_KIND_EFFECT ? OH_ON_EFFECT_REMOVED : OH_ON_ITEM_CHANGED, instance,
                  -(double)instance->stacks, reason);
    if (def->kind == OH_KIND_ENCOUNTER)
        world->state.is.outcome = reason == OH_REASON_WON || reason == OH_REASON_LOST ? reason : OH_REASON_NONE;
    if (oh_def_is_body(def))
        oh_unit_remove_from_world(world, owner, reason);
}

static void log_end(oh_world *world, const oh_instance_data *instance, oh_reason reason)
{
    static const oh_event_type types[OH_KIND_END] = {[OH_KIND_EFFECT] = OH_EVENT_EFFECT_REMOVED,
                                                     [OH_KIND_ITEM] = OH_EVENT_ITEM_CHANGED,
                                                     [OH_KIND_ZONE] = OH_EVENT_VANISHED,
                                                     [OH_KIND_PROJECTILE] = OH_EVENT_VANISHED,
                                                     [OH_KIND_ENCOUNTER] = OH_EVENT_ENCOUNTER_ENDED};
    oh_event *event = oh_log_instance(world, types[instance->def->kind], instance);
    if (!event)
        return;
    event->reason = (int32_t)reason;
    event->amount = -(double)instance->stacks;
    if (oh_def_is_placed(instance->def))
        event->at = oh_zone_of(world, instance)->at;
}

void oh_instance_end(oh_world *world, oh_instance_data *instance, oh_reason reason)
{
    if (oh_is_casting(instance))
        oh_cast_end(world, instance, OH_REASON_CANCELLED);
    const oh_def *def = instance->def;
    oh_unit_data *owner = oh_owner(world, instance);
    if (!oh_instance_discard(world, instance, owner))
        return;
    if (OH_UNLIKELY(world->log.wanted))
        log_end(world, instance, reason);
    oh_timer_clear(world, instance);
    if (!oh_is_on(instance))
        oh_touch_definition(world, owner, def);
    oh_instance_switch(world, instance, owner);
    if (instance->steps)
        oh_steps_stop(world, instance, OH_PHASE_IDLE);
    if (def->kind == OH_KIND_ABILITY)
        oh_listeners_switch(world, instance, true, false);
    if (oh_def_is_placed(def))
        oh_zone_end(world, instance, reason);
    if (instance->rare) {
        oh_watch_end(world, instance);
        oh_bonds_release(world, instance, reason);
        if (instance->flags & OH_INSTANCE_AURA)
            oh_auras_retry_later(world, owner, def);
    }
    announce_end(world, instance, owner, reason);
}

static void free_blocks(oh_world *world, oh_instance_data *instance)
{
    const oh_def *def = instance->def;
    for (uint32_t i = 0; i < def->state.count; i++)
        oh_cell_write(world, (oh_cell *)oh_heap_at(world, instance->cells) + i, OH_NIL);
    if (def->kind == OH_KIND_PENDING)
        oh_pending_bury(world, instance);
    if (def->kind == OH_KIND_ABILITY)
        oh_ids_clear(world, &oh_ability_of(world, instance)->touched);
    if (oh_def_is_placed(def)) {
        oh_ids_clear(world, &oh_zone_of(world, instance)->inside);
        oh_ids_clear(world, &oh_zone_of(world, instance)->touched);
    }
    if (instance->rare) {
        oh_rare *rare = oh_heap_at(world, instance->rare);
        oh_ids_clear(world, &rare->bonds);
        oh_ids_clear(world, &rare->watching);
        oh_vec_free(world, &rare->chain);
        oh_heap_give(world, rare->members, def->modifier_count * sizeof(oh_crowd_member));
        oh_tree_free(world, &rare->deadlines);
    }
    oh_heap_give(world, instance->cells, oh_cells_size(def));
    oh_heap_give(world, instance->part, part_size(def));
    oh_heap_give(world, instance->steps, sizeof(oh_steps_part));
    oh_heap_give(world, instance->rare, sizeof(oh_rare));
}

void oh_instance_bury(oh_world *world, oh_instance_data *instance)
{
    if (instance->cells | instance->part | instance->steps | instance->rare)
        free_blocks(world, instance);
    if (instance->target)
        oh_unit_let_go(world, instance->target);
    oh_instance_free(world, instance, oh_owner(world, instance));
}

void oh_instance_take(oh_world *world, oh_instance_data *instance, uint32_t stacks)
{
    if (oh_is_removed(instance) || !stacks)
        return;
    oh_unit_data *owner = oh_owner(world, instance);
    if (instance->def->kind == OH_KIND_ITEM)
        oh_item_take(world, owner, instance->def, stacks, false, OH_REASON_REMOVED);
    else if (instance->def->kind == OH_KIND_ABILITY)
        oh_ability_revoke(world, owner, (oh_skills){.ability = instance->def});
    else
        oh_stacks_lose(world, instance, stacks, OH_REASON_REMOVED);
}

void oh_instance_set_enabled(oh_world *world, oh_instance_data *instance, bool enabled)
{
    instance->flags = (instance->flags & ~(uint32_t)OH_INSTANCE_DISABLED) | (enabled ? 0 : OH_INSTANCE_DISABLED);
    if (!enabled && oh_is_casting(instance))
        oh_cast_end(world, instance, OH_REASON_CANCELLED);
    oh_instance_switch(world, instance, oh_owner(world, instance));
    oh_touch(world, oh_owner(world, instance), OH_TOPIC_CASTS);
}

void oh_instance_change_level(oh_world *world, oh_instance_data *instance, double level)
{
    instance->level = level;
    oh_instance_changed(world, instance, oh_owner(world, instance));
}
