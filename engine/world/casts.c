/* Starting a cast, with all that can refuse it, and ending one. */
#include "world/abilities.h"
#include "world/guards.h"
#include "world/space.h"

static bool is_blocked(const oh_world *world, const oh_unit_data *unit, const oh_instance_data *ability)
{
    return ability->flags & OH_INSTANCE_DISABLED ||
           (unit->guards && oh_guards_stop(world, unit, OH_GUARD_BLOCKS, ability->def->tags));
}

/* `cast` is the ability or its draft. The prices go in the scratch arena. */
static oh_reason check_price(oh_world *world, const oh_instance_data *ability, oh_instance_data *cast, double **prices)
{
    if (!oh_ability_charges(world, ability))
        return OH_REASON_COOLDOWN;
    oh_amounts cost = ability->def->ability.cost;
    *prices = cost.count ? oh_take(world, &world->scratch, cost.count * sizeof(double)) : NULL;
    for (uint32_t i = 0; i < cost.count; i++) {
        const oh_symbol *name = cost.items[i].name;
        if (!*prices ||
            !oh_evaluate_key(world, cast, cost.items[i].value, name->name, OH_RANGE_NOT_NEGATIVE, 0, &(*prices)[i]))
            return OH_REASON_ERROR;
        if (oh_attribute_base(world, oh_owner(world, ability), name->attribute) < (*prices)[i])
            return OH_REASON_COST;
    }
    return OH_REASON_NONE;
}

static void pay(oh_world *world, oh_instance_data *ability, const double *prices)
{
    oh_amounts cost = ability->def->ability.cost;
    for (uint32_t i = 0; prices && i < cost.count; i++)
        if (prices[i] > 0)
            oh_attribute_change(world, oh_owner(world, ability), cost.items[i].name->attribute, -prices[i]);
    oh_clock_spend(world, ability);
}

static bool ignores_casts(const oh_node *formula)
{
    return !oh_node_varies(formula) || formula->leaf.kind == OH_LEAF_OWN_ATTRIBUTE;
}

/* Most abilities have no live formula that a cast's start, aim or end could move. */
static void cast_changed(oh_world *world, oh_instance_data *cast, oh_unit_data *unit)
{
    const oh_def *def = cast->def;
    const oh_slot_def *slot = oh_ability_of(world, cast)->slot;
    if (def->traits & OH_TRAIT_CONDITIONS || def->modifier_count || def->ability.recharge_while ||
        !ignores_casts(def->ability.cooldown) || !ignores_casts(def->ability.charges) ||
        (slot && !(ignores_casts(slot->cooldown) && ignores_casts(slot->charges))) || world->long_ways)
        oh_mark_dirty(world, cast);
    oh_touch_definition(world, unit, def);
}

static void set_aim(oh_world *world, oh_instance_data *cast, const oh_aim *aim)
{
    oh_ability_part *part = oh_ability_of(world, cast);
    oh_instance_refer(world, &cast->target, aim->target);
    part->aimed = aim->at != NULL;
    part->aim = aim->at ? *aim->at : (oh_vec3){0};
}

static void start(oh_world *world, oh_instance_data *cast, const oh_draft *draft, const oh_aim *aim,
                  const double *prices)
{
    const oh_def *def = cast->def;
    oh_unit_data *unit = oh_owner(world, cast);
    oh_ability_part *part = oh_ability_of(world, cast);
    if (draft->values)
        oh_draft_commit(world, draft, cast);
    set_aim(world, cast, aim);
    part->release = OH_FOREVER;
    oh_ids_clear(world, &part->touched);
    cast->began = oh_now(world);
    cast->flags = (cast->flags & ~(uint32_t)OH_INSTANCE_HAS_PERIOD) | OH_INSTANCE_CASTING | OH_INSTANCE_HELD;
    oh_chain_keep(world, cast);

    oh_event *event = oh_log_instance(world, OH_EVENT_ABILITY_ACTIVATED, cast);
    if (event)
        oh_log_set_source(event, aim->target);
    int32_t entry = oh_log_index(world, event);
    oh_notify(world, OH_ON_ABILITY_ACTIVATED, cast, 0, OH_REASON_NONE);
    if (!def->ability.commits && !def->ability.targeting.confirm)
        pay(world, cast, prices);
    if (def->traits & OH_TRAIT_RANKED)
        oh_instance_stamp(world, cast);
    oh_instance_switch(world, cast, unit);
    cast_changed(world, cast, unit);
    oh_touch(world, unit, OH_TOPIC_CASTS);
    if (!oh_is_casting(cast))
        return;
    if (def->period)
        oh_ticks_begin(world, cast);
    if (def->ai.every)
        oh_ai_schedule(world, cast);
    if (def->ability.targeting.confirm)
        oh_steps_stop(world, cast, OH_PHASE_AIMING);
    else
        oh_steps_begin_after(world, cast, entry);
    oh_timer_update(world, cast);
}

static oh_reason try_one(oh_world *world, oh_unit_data *unit, oh_instance_data *ability, const oh_aim *aim, bool acts)
{
    if (!ability || !(ability->flags & OH_INSTANCE_GRANTED))
        return oh_exists(unit) ? OH_REASON_UNKNOWN : OH_REASON_DEAD;
    if (!oh_is_alive(unit))
        return OH_REASON_DEAD;
    if (oh_is_casting(ability))
        return OH_REASON_RUNNING;
    if (is_blocked(world, unit, ability))
        return OH_REASON_BLOCKED;
    const oh_def *def = ability->def;
    /* An AI presses what is cooling down far more often than not, and here nothing else could refuse first. */
    if (!def->requirement && !def->ends_when && !def->state.count && !aim->state && !world->long_ways &&
        !oh_ability_charges(world, ability))
        return OH_REASON_COOLDOWN;
    oh_draft draft;
    oh_draft_init(world, &draft, def, unit,
                  &(oh_origin){.source = unit, .target = aim->target, .via = def, .level = ability->level});
    draft.instance.part = ability->part;
    draft.instance.flags |= OH_INSTANCE_HELD;
    draft.at = aim->at;
    if ((def->state.count || aim->state) && !oh_draft_set_state(world, &draft, aim->state, acts))
        return OH_REASON_ERROR;
    double *prices = NULL;
    oh_reason reason = oh_draft_check(world, &draft.instance);
    if (!reason)
        reason = check_price(world, ability, &draft.instance, &prices);
    if (!reason && !oh_caster_has_hitboxes(unit, def))
        reason = OH_REASON_HITBOX;
    if (!reason && !def->ability.targeting.confirm)
        reason = oh_targeting_check(world, &draft.instance);
    if (reason || !acts)
        return reason;
    if (draft.values && !oh_draft_complete(world, &draft))
        return OH_REASON_ERROR;
    start(world, ability, &draft, aim, prices);
    return OH_REASON_NONE;
}

static void log_refusal(oh_world *world, const oh_unit_data *unit, const char *name, oh_reason reason)
{
    /* An AI's refused choices are in the log as skipped rules. */
    bool of_ai = world->frame && world->frame->stage == OH_NONE && world->frame->rule->action_count == 0;
    oh_event *event = reason != OH_REASON_ERROR && !of_ai && oh_logs(world, OH_EVENT_ABILITY_REFUSED)
                          ? oh_log_add(world, OH_EVENT_ABILITY_REFUSED, unit, NULL)
                          : NULL;
    if (event) {
        event->name = name;
        event->reason = (int32_t)reason;
    }
}

oh_reason oh_cast_activate(oh_world *world, oh_unit_data *unit, oh_skills skill, const oh_aim *aim, bool acts,
                           oh_instance_data **cast)
{
    for (uint32_t tries = 0;; tries++) {
        oh_instance_data *ability = oh_skill_find(world, unit, skill);
        const oh_def *def = ability ? ability->def : skill.ability;
        oh_reason reason = try_one(world, unit, ability, aim, acts);
        *cast = reason ? NULL : ability;
        if (!reason)
            return reason;
        /* Slots are bound in play, so they can still make a cycle. */
        if (reason == OH_REASON_RUNNING || reason == OH_REASON_ERROR || !def || !def->ability.fallback ||
            tries == OH_MOST_FALLBACKS) {
            if (acts)
                log_refusal(world, unit, def ? def->name : skill.slot->name, reason);
            return reason;
        }
        skill = oh_skills_named(def->ability.fallback);
    }
}

oh_instance_data *oh_cast_pressed(const oh_world *world, const oh_unit_data *unit, oh_skills skill)
{
    for (uint32_t tries = 0; tries <= OH_MOST_FALLBACKS; tries++) {
        oh_instance_data *ability = oh_skill_find(world, unit, skill);
        const oh_def *def = ability ? ability->def : skill.ability;
        if (ability && oh_is_casting(ability))
            return ability;
        if (!def || !def->ability.fallback)
            break;
        skill = oh_skills_named(def->ability.fallback);
    }
    return NULL;
}

oh_reason oh_cast_confirm(oh_world *world, oh_instance_data *cast, bool acts)
{
    if (!cast || oh_steps_of(world, cast)->phase != OH_PHASE_AIMING)
        return cast ? OH_REASON_RUNNING : OH_REASON_UNKNOWN;
    double *prices = NULL;
    oh_reason reason = oh_draft_check(world, cast);
    if (!reason)
        reason = check_price(world, cast, cast, &prices);
    if (!reason)
        reason = oh_targeting_check(world, cast);
    if (reason && acts)
        log_refusal(world, oh_owner(world, cast), cast->def->name, reason);
    if (reason || !acts)
        return reason;
    if (!cast->def->ability.commits)
        pay(world, cast, prices);
    oh_steps_begin(world, cast);
    return OH_REASON_NONE;
}

oh_reason oh_cast_commit(oh_world *world, oh_instance_data *cast)
{
    double *prices = NULL;
    oh_reason reason = check_price(world, cast, cast, &prices);
    if (reason)
        log_refusal(world, oh_owner(world, cast), cast->def->name, reason);
    else
        pay(world, cast, prices);
    return reason;
}

void oh_cast_end(oh_world *world, oh_instance_data *cast, oh_reason reason)
{
    if (!oh_is_casting(cast))
        return;
    const oh_def *def = cast->def;
    oh_unit_data *unit = oh_owner(world, cast);
    cast->flags &= ~(uint32_t)(OH_INSTANCE_CASTING | OH_INSTANCE_HELD);
    oh_event *event = oh_log_instance(world, OH_EVENT_ABILITY_ENDED, cast);
    if (event)
        event->reason = (int32_t)reason;
    oh_steps_stop(world, cast, reason == OH_REASON_COMPLETED ? OH_PHASE_FINISHED : OH_PHASE_IDLE);
    oh_instance_switch(world, cast, unit);
    event = def->cue ? oh_cue_raise(world, unit, def->cue, def->tags, cast, NULL, OH_FLAG_ENDS) : NULL;
    if (event)
        event->reason = (int32_t)reason;
    oh_bonds_release(world, cast, OH_REASON_REMOVED);
    cast_changed(world, cast, unit);
    oh_touch(world, unit, OH_TOPIC_CASTS);
    oh_notify(world, reason == OH_REASON_COMPLETED ? OH_ON_COMPLETE : OH_ON_CANCEL, cast, 0, reason);
    oh_notify(world, OH_ON_ABILITY_ENDED, cast, 0, reason);
}

/* For skills that are a tag, or all. */
static oh_holding_search search_for(oh_skills skills)
{
    return skills.tag == OH_NONE ? (oh_holding_search){OH_SOUGHT_ABILITY}
                                 : (oh_holding_search){OH_SOUGHT_TAG, skills.tag};
}

bool oh_casts_running(const oh_world *world, const oh_unit_data *unit, oh_skills skills)
{
    if (skills.slot)
        return oh_cast_pressed(world, unit, skills) != NULL;
    if (skills.ability) {
        const oh_instance_data *ability = oh_skill_find(world, unit, skills);
        return ability && oh_is_casting(ability);
    }
    oh_holding_search search = search_for(skills);
    for (const oh_holding *holding; (holding = oh_holdings_next(world, unit, &search));) {
        const oh_def *def = oh_held_def(world, holding);
        if (def && def->kind == OH_KIND_ABILITY && oh_is_casting(oh_held(world, holding)) &&
            oh_skills_include(world, skills, oh_held(world, holding)))
            return true;
    }
    return false;
}

void oh_casts_cancel(oh_world *world, oh_unit_data *unit, oh_skills skills, const oh_instance_data *except)
{
    if (!oh_casts_running(world, unit, skills))
        return;
    if (skills.slot)
        skills = (oh_skills){.ability = oh_cast_pressed(world, unit, skills)->def};
    oh_walk walk = skills.ability ? oh_walk_definition(world, unit, skills.ability)
                                  : oh_walk_sought(world, unit, search_for(skills), oh_def_is_of_kind,
                                                   &(oh_kind){OH_KIND_ABILITY});
    for (oh_instance_data *instance; (instance = oh_walk_next(world, &walk));)
        if (instance != except && oh_skills_include(world, skills, instance))
            oh_cast_end(world, instance, OH_REASON_CANCELLED);
}

void oh_cast_release(oh_world *world, oh_instance_data *cast)
{
    if (!cast)
        return;
    cast->flags &= ~(uint32_t)OH_INSTANCE_HELD;
    oh_ability_of(world, cast)->release = OH_FOREVER;
    cast_changed(world, cast, oh_owner(world, cast));
}

void oh_cast_aim(oh_world *world, oh_instance_data *cast, const oh_aim *aim)
{
    if (!cast)
        return;
    set_aim(world, cast, aim);
    cast_changed(world, cast, oh_owner(world, cast));
    oh_touch(world, oh_owner(world, cast), OH_TOPIC_CASTS);
}
