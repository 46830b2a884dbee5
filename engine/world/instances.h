/* What every instance has: a beginning and an end, a switch, state, a period and bonds. Then effects and items. */
#ifndef OH_WORLD_INSTANCES_H
#define OH_WORLD_INSTANCES_H

#include "world/messages.h"
#include "world/timers.h"

/* What a call returns in place of a reason, after it has set the fault. */
#define OH_REASON_ERROR OH_REASON_COUNT

#define OH_PART(world, instance, type) ((type *)oh_heap_at(world, (instance)->part))

OH_INLINE const oh_rare *oh_rare_of(const oh_world *world, const oh_instance_data *instance)
{
    static const oh_rare none;
    return instance->rare ? oh_heap_at(world, instance->rare) : &none;
}

/* An instance that may come to be, so that formulas can be tried on it before anything changes. */
typedef struct oh_draft {
    oh_instance_data instance;
    oh_value *values;                 /* Its state, each field worked out when first read. */
    const oh_instance_data *existing; /* Supplies the fields that another application leaves alone. */
    const oh_vec3 *at;
} oh_draft;

typedef struct oh_origin {
    oh_unit_data *source, *target;
    const oh_def *via;
    double level;
    const oh_record *state; /* May be NULL. */
} oh_origin;

/* instances.c */
oh_rare *oh_rare_edit(oh_world *world, oh_instance_data *instance);
void oh_unit_unreferenced(oh_world *world, oh_unit_data *unit);

OH_INLINE void oh_unit_lose_reference(oh_world *world, oh_unit_data *unit)
{
    if (OH_UNLIKELY(--unit->refs == 0))
        oh_unit_unreferenced(world, unit);
}

OH_INLINE void oh_unit_let_go(oh_world *world, uint32_t slot)
{
    oh_unit_lose_reference(world, oh_unit_at(world, slot));
}

/* Whether letting go of it would leave a unit to bury. */
OH_INLINE bool oh_is_last_reference(const oh_world *world, uint32_t slot)
{
    return slot && oh_unit_at(world, slot)->refs == 1;
}

/* Puts a slot on the free list. False after an error. */
bool oh_instances_make_room(oh_world *world);

OH_INLINE bool oh_instances_have_room(const oh_world *world)
{
    return world->state.is.free_instance && world->state.is.instance_count < world->most.instances;
}

OH_INLINE oh_instance_data *oh_instance_take_slot(oh_world *world)
{
    struct oh_counters *is = &world->state.is;
    uint32_t slot = is->free_instance;
    oh_instance_data *instance = oh_instance_at(world, slot);
    is->free_instance = instance->timer_next;
    instance->id = ++is->instance_serial << OH_SLOT_BITS | slot;
    return instance;
}

/* A slot with nothing but its id. NULL after an error. */
OH_INLINE oh_instance_data *oh_instance_allocate(oh_world *world)
{
    return OH_LIKELY(oh_instances_have_room(world)) || oh_instances_make_room(world) ? oh_instance_take_slot(world)
                                                                                     : NULL;
}

/* All but its id and flags. */
OH_INLINE void oh_instance_init(const oh_world *world, oh_instance_data *instance, const oh_def *def,
                                const oh_unit_data *owner, const oh_origin *origin)
{
    instance->def = def;
    instance->stacks = 1;
    instance->owner = oh_id_slot(owner->id);
    instance->source = origin->source ? oh_id_slot(origin->source->id) : 0;
    instance->target = origin->target ? oh_id_slot(origin->target->id) : 0;
    instance->timer_run = instance->timer_previous = instance->timer_next = 0;
    instance->level = origin->level;
    instance->expires = instance->next_tick = OH_FOREVER;
    instance->began = oh_now(world);
    instance->via = origin->via;
    instance->cells = instance->part = instance->steps = instance->rare = 0;
}

OH_INLINE void oh_instance_count_in(oh_world *world, const oh_instance_data *instance, oh_unit_data *owner)
{
    if (OH_LIKELY(instance->source))
        oh_unit_at(world, instance->source)->refs++;
    if (instance->target)
        oh_unit_at(world, instance->target)->refs++;
    owner->refs++;
    world->state.is.instance_count++;
}

OH_INLINE void oh_instance_free_slot(oh_world *world, oh_instance_data *instance)
{
    struct oh_counters *is = &world->state.is;
    instance->timer_next = is->free_instance;
    is->free_instance = oh_id_slot(instance->id);
    is->instance_count--;
    instance->id = 0;
}

/* For one that has no blocks and no target left. */
OH_INLINE void oh_instance_free(oh_world *world, oh_instance_data *instance, oh_unit_data *owner)
{
    if (instance->source)
        oh_unit_let_go(world, instance->source);
    oh_unit_lose_reference(world, owner);
    oh_instance_free_slot(world, instance);
}

void oh_instance_detach(oh_world *world, oh_instance_data *instance, oh_unit_data *owner);
/* Gives a slot its blocks and counts its references. It is not yet among its owner's holdings. */
bool oh_instance_install(oh_world *world, oh_instance_data *instance, oh_unit_data *owner);
/* Makes the drafted instance, still off. NULL after an error. */
oh_instance_data *oh_instance_create(oh_world *world, oh_draft *draft, oh_unit_data *owner);
/* One of the hidden kinds, with no timer set yet. NULL after an error. */
oh_instance_data *oh_hidden_create(oh_world *world, uint32_t kind, oh_unit_data *owner, const oh_origin *origin);
/* Switches a new instance on, raises OnApply and starts its period, steps and timers. */
void oh_instance_begin(oh_world *world, oh_instance_data *instance, oh_unit_data *owner);
/* Puts its modifiers, tags and rules in line with its flags. */
void oh_instance_switch(oh_world *world, oh_instance_data *instance, oh_unit_data *owner);
/* What an instance that is on adds to its owner. */
void oh_instance_attach(oh_world *world, oh_instance_data *instance, oh_unit_data *owner);
void oh_instance_end(oh_world *world, oh_instance_data *instance, oh_reason reason);
/* Takes it off its owner with no more ado. False if it had already ended. */
bool oh_instance_discard(oh_world *world, oh_instance_data *instance, oh_unit_data *owner);
/* Notes that it is now the latest applied, for its overrides. */
void oh_instance_stamp(oh_world *world, oh_instance_data *instance);
void oh_instance_bury(oh_world *world, oh_instance_data *instance);
/* `remove()`, on an instance of any kind. */
void oh_instance_take(oh_world *world, oh_instance_data *instance, uint32_t stacks);
void oh_instance_set_enabled(oh_world *world, oh_instance_data *instance, bool enabled);
void oh_instance_change_level(oh_world *world, oh_instance_data *instance, double level);
/* Repoints one of its counted references. */
void oh_instance_refer(oh_world *world, uint32_t *reference, oh_unit_data *unit);

/* cells.c */
bool oh_draft_set_state(oh_world *world, oh_draft *draft, const oh_record *state, bool whole);

/* Leaves its state empty. */
OH_INLINE void oh_draft_init(oh_world *world, oh_draft *draft, const oh_def *def, const oh_unit_data *owner,
                             const oh_origin *origin)
{
    oh_instance_init(world, &draft->instance, def, owner, origin);
    draft->instance.id = 0;
    draft->instance.flags = OH_INSTANCE_DRAFT;
    draft->values = NULL;
    draft->existing = NULL;
    draft->at = NULL;
}

/* False after an error. */
OH_INLINE bool oh_draft_begin(oh_world *world, oh_draft *draft, const oh_def *def, const oh_unit_data *owner,
                              const oh_origin *origin)
{
    oh_draft_init(world, draft, def, owner, origin);
    return !(def->state.count || origin->state) || oh_draft_set_state(world, draft, origin->state, true);
}

/* Works out every field. False after an error. */
bool oh_draft_complete(oh_world *world, oh_draft *draft);
/* Writes a complete draft's state into an instance. Lists are emptied unless the draft has an existing instance. */
void oh_draft_commit(oh_world *world, const oh_draft *draft, oh_instance_data *instance);
size_t oh_cells_size(const oh_def *def);
oh_value oh_cell_read(oh_world *world, const oh_cell *cell);
void oh_cell_write(oh_world *world, oh_cell *cell, oh_value value);
oh_value oh_state_read(oh_world *world, oh_scope *scope, oh_instance_data *instance, uint32_t field);
bool oh_state_write(oh_world *world, oh_instance_data *instance, const oh_record *record);
oh_time *oh_rule_ready_time(const oh_world *world, const oh_instance_data *instance, const oh_rule *rule);
/* Where the oh_crowd_members of a definition that crowds lie among its instance's cells. */
size_t oh_members_offset(const oh_def *def);
/* A list's cells. An empty vector for a draft's. */
oh_vec oh_list_cells(const oh_world *world, oh_value list);
bool oh_list_edit(oh_world *world, oh_value list, oh_word_id verb, oh_value member);
void oh_list_shuffle(oh_world *world, oh_value list);
/* False when memory ran out. */
bool oh_list_deal(oh_world *world, oh_value from, oh_value to, uint32_t count);

/* ticks.c */
/* Starts its period, with a tick if it has tick_on_apply. */
void oh_ticks_begin(oh_world *world, oh_instance_data *instance);
/* The same, with no tick. */
void oh_ticks_start(oh_world *world, oh_instance_data *instance);
void oh_ticks_restart(oh_world *world, oh_instance_data *instance);
/* Pauses or resumes it, as the instance's switch and its owner's life now say. */
void oh_ticks_update(oh_world *world, oh_instance_data *instance);
void oh_ticks_fire(oh_world *world, oh_instance_data *instance);
oh_time oh_ticks_period(oh_world *world, oh_instance_data *instance);

/* bonds.c */
OH_INLINE bool oh_instance_can_hold(const oh_instance_data *holder)
{
    return !oh_is_removed(holder) && (holder->def->kind != OH_KIND_ABILITY || holder->flags & OH_INSTANCE_CASTING);
}

void oh_bond_tie(oh_world *world, oh_instance_data *holder, oh_instance_data *held);
/* Ends `held` if this was its last holder. */
void oh_bond_untie(oh_world *world, oh_instance_data *holder, oh_instance_data *held);
/* Lets go of everything: bound instances end, and held hits go on. */
void oh_bonds_release(oh_world *world, oh_instance_data *holder, oh_reason reason);
void oh_held_hits_finish(oh_world *world, oh_instance_data *holder, bool cancel);

/* effects.c */
typedef struct oh_application {
    oh_origin origin;
    uint32_t stacks;
    oh_time duration;         /* Or OH_OWN_DURATION. */
    oh_instance_data *holder; /* What it is bound to, or NULL. */
    bool quiet;               /* A refusal is not logged. */
} oh_application;

/* Tries an effect's or a cast's `requires` and `ends_when`. */
oh_reason oh_draft_check(oh_world *world, oh_instance_data *instance);
oh_reason oh_effect_apply(oh_world *world, oh_unit_data *unit, const oh_def *def, const oh_application *application,
                          oh_instance_data **instance);
/* Removes stacks of an effect, zone or projectile, from the oldest instance on. */
void oh_effect_remove(oh_world *world, oh_unit_data *unit, const oh_def *def, uint32_t stacks);
void oh_effects_dispel(oh_world *world, oh_unit_data *unit, uint32_t tag);

/* durations.c */
typedef struct oh_deadline {
    oh_time time;
    uint32_t stacks; /* 0 if there is none. */
} oh_deadline;

void oh_deadline_add(oh_world *world, oh_rare *rare, oh_deadline deadline);
/* The soonest that is later than `time`, which may be -1. */
oh_deadline oh_deadline_after(const oh_world *world, const oh_rare *rare, oh_time time);
/* Gives a new instance its time, or one that is applied again its `added` stacks' and its refresh. */
void oh_duration_begin(oh_world *world, oh_instance_data *instance, oh_time duration);
void oh_duration_refresh(oh_world *world, oh_instance_data *instance, oh_time duration, uint32_t added,
                         uint32_t spilled);
/* Ends the instance if no stack is left. */
void oh_stacks_lose(oh_world *world, oh_instance_data *instance, uint32_t stacks, oh_reason reason);
void oh_duration_expire(oh_world *world, oh_instance_data *instance);
void oh_duration_extend(oh_world *world, oh_instance_data *instance, oh_time by);
oh_time oh_duration_left(const oh_world *world, const oh_instance_data *instance);

/* items.c: `lent` stacks are those that another instance holds. */
oh_reason oh_item_give(oh_world *world, oh_unit_data *unit, const oh_def *def, uint32_t count, bool lent,
                       oh_instance_data **instance);
void oh_item_take(oh_world *world, oh_unit_data *unit, const oh_def *def, uint32_t count, bool lent, oh_reason reason);
void oh_items_lend(oh_world *world, oh_instance_data *holder, bool on);

/* cues.c */
const char *oh_cue_choose(oh_world *world, oh_unit_data *unit, const char *cue, const oh_id_list *tags);
/* `instance` and `at` may be NULL. Returns its entry in the log, if it has one. */
oh_event *oh_cue_raise(oh_world *world, oh_unit_data *unit, const char *cue, const oh_id_list *tags,
                       const oh_instance_data *instance, const oh_vec3 *at, uint32_t flags);

#endif
