/* Applying an effect: who may refuse it, and what it does to one that is already there. */
#include "world/formulas.h"
#include "world/guards.h"

OH_INLINE oh_instance_data *existing_of(const oh_world *world, const oh_unit_data *unit, const oh_def *def,
                                        uint32_t source)
{
    if (def->stacking.mode == OH_STACK_SEPARATE)
        return NULL;
    return def->stacking.per == OH_PER_TARGET ? oh_instance_first(world, unit, def)
                                              : oh_instance_from(world, unit, def, source);
}

oh_reason oh_draft_check(oh_world *world, oh_instance_data *instance)
{
    const oh_node *conditions[] = {instance->def->requirement, instance->def->ends_when};
    for (size_t i = 0; i < OH_COUNT(conditions); i++) {
        oh_scope scope = oh_scope_of(world, instance);
        if (!conditions[i])
            continue;
        bool holds = oh_evaluate_number(world, &scope, conditions[i]) != 0 && scope.health == OH_SOUND;
        if (scope.health == OH_FAULTY) {
            oh_scope_sound(world, &scope, conditions[i]);
            return OH_REASON_ERROR;
        }
        if (holds != (i == 0))
            return OH_REASON_REQUIRES;
    }
    return OH_REASON_NONE;
}

/* An application under way. */
struct attempt {
    oh_draft draft;
    const oh_application *application;
    oh_unit_data *unit;
    oh_instance_data *existing;
    uint32_t added, spilled; /* The stacks that fit, and those that do not. */
    oh_time duration;
    bool chosen; /* The duration is not the effect's own. */
};

OH_INLINE bool count_stacks(oh_world *world, struct attempt *attempt)
{
    oh_instance_data *draft = &attempt->draft.instance;
    const oh_stacking *stacking = &draft->def->stacking;
    attempt->draft.existing = attempt->existing = existing_of(world, attempt->unit, draft->def, draft->source);
    uint32_t held = attempt->existing ? attempt->existing->stacks : 0;
    uint32_t arriving = attempt->application->stacks;
    double limit = stacking->mode == OH_STACK_SINGLE && draft->def->duration ? 1 : OH_MOST_STACKS;
    draft->stacks = held + arriving;
    if (stacking->limit && !oh_evaluate_key(world, draft, stacking->limit, "limit", OH_RANGE_REACH, 0, &limit))
        return false;
    uint32_t most = limit < OH_MOST_STACKS ? (uint32_t)limit : OH_MOST_STACKS;
    uint32_t room = most > held ? most - held : 0;
    attempt->added = arriving < room ? arriving : room;
    attempt->spilled = arriving - attempt->added;
    draft->stacks = held + attempt->added;
    return true;
}

OH_INLINE bool measure(oh_world *world, struct attempt *attempt)
{
    oh_instance_data *draft = &attempt->draft.instance;
    const oh_def *def = draft->def;
    double seconds = 0;
    attempt->duration = attempt->application->duration;
    attempt->chosen = attempt->duration != OH_OWN_DURATION;
    if (attempt->chosen && !def->duration)
        return oh_fail(world, OH_CODE_MISPLACED, "%s is instant, so it takes no 'duration'", def->name);
    if (!attempt->chosen) {
        if (!oh_evaluate_key(world, draft, def->duration, "duration", OH_RANGE_TIME, 0, &seconds))
            return false;
        attempt->duration = oh_flicks(seconds);
    }
    return !oh_node_varies(def->period) ||
           oh_evaluate_key(world, draft, def->period, "period", OH_RANGE_PERIOD, 0, &seconds);
}

/* ReceiveEffect is the one event that does not wait in the queue. */
static oh_reason let_unit_answer(oh_world *world, struct attempt *attempt)
{
    const oh_origin *origin = &attempt->application->origin;
    oh_arrival arrival = {.message = oh_message_make(world, OH_RECEIVE_EFFECT, attempt->unit),
                          .duration = attempt->duration};
    arrival.message.source = origin->source;
    arrival.message.def = attempt->draft.instance.def;
    arrival.message.stacks = attempt->application->stacks;
    arrival.message.level = origin->level;
    bool heard = attempt->unit->heard & OH_IN(RECEIVE_EFFECT);
    if (heard && world->frame && !oh_queue_admits(world))
        return OH_REASON_CANCELLED;
    /* A wait_for may keep it. */
    oh_arrival *kept = oh_duplicate(world, &world->messages, &arrival, sizeof arrival);
    if (!kept)
        return OH_REASON_ERROR;
    oh_stage(world, OH_RECEIVE_EFFECT, attempt->unit, &kept->message);
    if (kept->message.flags & OH_FLAG_CANCELLED)
        return OH_REASON_CANCELLED;
    attempt->duration = kept->duration;
    attempt->chosen |= (kept->message.flags & OH_MESSAGE_EDITED) != 0;
    if (!oh_is_alive(attempt->unit))
        return OH_REASON_DEAD;
    return !heard || count_stacks(world, attempt) ? OH_REASON_NONE : OH_REASON_ERROR;
}

static void log_applied(oh_world *world, const struct attempt *attempt, const oh_instance_data *instance)
{
    oh_event *event = oh_log_instance(world, OH_EVENT_EFFECT_APPLIED, instance);
    if (!event)
        return;
    oh_log_set_source(event, attempt->application->origin.source);
    event->stacks = instance->stacks;
    event->duration = oh_duration_left(world, instance);
    event->flags = attempt->existing ? OH_FLAG_AGAIN : 0;
}

OH_INLINE void keep_terms(oh_world *world, const struct attempt *attempt, oh_instance_data *instance)
{
    oh_instance_data *holder = attempt->application->holder;
    instance->flags &= ~(uint32_t)(OH_INSTANCE_SET_DURATION | (holder ? 0 : OH_INSTANCE_BOUND));
    oh_rare *rare =
        attempt->chosen && instance->def->stacking.expire == OH_EXPIRE_ONE ? oh_rare_edit(world, instance) : NULL;
    if (rare) {
        instance->flags |= OH_INSTANCE_SET_DURATION;
        rare->duration = attempt->duration;
    }
    if (holder)
        oh_bond_tie(world, holder, instance);
}

/* With "clear" it ends the instance, which hears of the overflow all the same. */
static bool overflows_away(oh_world *world, oh_instance_data *instance, const struct attempt *attempt)
{
    const oh_stacking *stacking = &instance->def->stacking;
    if (!attempt->spilled || stacking->mode != OH_STACK_COUNTED)
        return false;
    oh_message *notice = oh_notify(world, OH_ON_OVERFLOW, instance, attempt->spilled, OH_REASON_NONE);
    if (stacking->overflow != OH_OVERFLOW_CLEAR)
        return false;
    if (notice)
        notice->flags |= OH_MESSAGE_ALWAYS;
    oh_instance_end(world, instance, OH_REASON_REMOVED);
    return true;
}

static oh_reason apply_anew(oh_world *world, struct attempt *attempt, oh_instance_data **result)
{
    if (!attempt->added)
        return OH_REASON_LIMIT;
    oh_instance_data *instance = *result = oh_instance_create(world, &attempt->draft, attempt->unit);
    if (!instance)
        return OH_REASON_ERROR;
    const oh_def *def = instance->def;
    if (oh_def_is_instant(def)) {
        instance->expires = oh_now(world);
        log_applied(world, attempt, instance);
        if (def->cue)
            oh_cue_raise(world, attempt->unit, def->cue, def->tags, instance, NULL, 0);
        oh_notify(world, OH_ON_APPLY, instance, instance->stacks, OH_REASON_NONE);
        oh_notify(world, OH_ON_EFFECT_APPLIED, instance, instance->stacks, OH_REASON_NONE);
        oh_instance_discard(world, instance, attempt->unit);
        return OH_REASON_NONE;
    }
    instance->flags |= OH_INSTANCE_BOUND;
    keep_terms(world, attempt, instance);
    oh_duration_begin(world, instance, attempt->duration);
    log_applied(world, attempt, instance);
    oh_instance_begin(world, instance, attempt->unit);
    oh_notify(world, OH_ON_EFFECT_APPLIED, instance, instance->stacks, OH_REASON_NONE);
    return overflows_away(world, instance, attempt) ? OH_REASON_LIMIT : OH_REASON_NONE;
}

/* False after an error, with nothing changed. */
static bool take_over_if_stronger(oh_world *world, struct attempt *attempt)
{
    oh_instance_data *instance = attempt->existing;
    oh_instance_data *draft = &attempt->draft.instance;
    const oh_node *strength = instance->def->stacking.strength;
    double arriving = draft->level;
    double present = instance->level;
    if (strength && (!oh_evaluate_key(world, draft, strength, "strength", OH_RANGE_FINITE, 0, &arriving) ||
                     !oh_evaluate_key(world, instance, strength, "strength", OH_RANGE_FINITE, 0, &present)))
        return false;
    if (arriving < present)
        return true;
    if (attempt->draft.values) {
        if (!oh_draft_complete(world, &attempt->draft))
            return false;
        oh_draft_commit(world, &attempt->draft, instance);
    }
    instance->level = draft->level;
    instance->via = draft->via;
    if (instance->source != draft->source)
        oh_instance_refer(world, &instance->source, attempt->application->origin.source);
    if (instance->def->traits & OH_TRAIT_RANKED)
        oh_instance_stamp(world, instance);
    return true;
}

static oh_reason apply_again(oh_world *world, struct attempt *attempt)
{
    oh_instance_data *instance = attempt->existing;
    const oh_stacking *stacking = &instance->def->stacking;
    bool refused =
        stacking->overflow == OH_OVERFLOW_CLEAR || (stacking->overflow == OH_OVERFLOW_REFUSE && !attempt->added);
    if (OH_UNLIKELY(attempt->spilled) && refused) {
        overflows_away(world, instance, attempt);
        return OH_REASON_LIMIT;
    }
    if (!take_over_if_stronger(world, attempt))
        return OH_REASON_ERROR;
    oh_instance_set_stacks(world, instance, attempt->unit, instance->stacks + attempt->added);
    oh_duration_refresh(world, instance, attempt->duration, attempt->added,
                        stacking->overflow == OH_OVERFLOW_REFRESH ? attempt->spilled : 0);
    keep_terms(world, attempt, instance);
    if (stacking->period == OH_PERIOD_RESTART && instance->def->period) {
        oh_ticks_restart(world, instance);
        oh_timer_update(world, instance);
    }
    log_applied(world, attempt, instance);
    oh_instance_changed(world, instance, attempt->unit);
    oh_notify(world, OH_ON_STACK, instance, attempt->added, OH_REASON_NONE);
    oh_notify(world, OH_ON_EFFECT_APPLIED, instance, attempt->added, OH_REASON_NONE);
    if (OH_UNLIKELY(attempt->spilled))
        overflows_away(world, instance, attempt);
    return OH_REASON_NONE;
}

OH_INLINE oh_reason try_to_apply(oh_world *world, oh_unit_data *unit, const oh_def *def,
                                 const oh_application *application, oh_instance_data **instance)
{
    struct attempt attempt;
    attempt.application = application;
    attempt.unit = unit;
    if (!oh_draft_begin(world, &attempt.draft, def, unit, &application->origin))
        return OH_REASON_ERROR;
    if (!oh_is_alive(unit))
        return OH_REASON_DEAD;
    if (unit->guards && oh_guards_stop(world, unit, OH_GUARD_IMMUNE_TO, def->tags))
        return OH_REASON_IMMUNE;
    if (!count_stacks(world, &attempt))
        return OH_REASON_ERROR;
    oh_reason reason =
        def->requirement || def->ends_when ? oh_draft_check(world, &attempt.draft.instance) : OH_REASON_NONE;
    if (reason || !measure(world, &attempt))
        return reason ? reason : OH_REASON_ERROR;
    if (OH_UNLIKELY(unit->heard & OH_IN(RECEIVE_EFFECT)) || oh_logs(world, OH_EVENT_RAISED))
        reason = let_unit_answer(world, &attempt);
    if (reason)
        return reason;
    if (application->holder && !oh_instance_can_hold(application->holder))
        return OH_REASON_CANCELLED;
    if (!application->stacks)
        return OH_REASON_LIMIT;
    *instance = attempt.existing;
    return attempt.existing ? apply_again(world, &attempt) : apply_anew(world, &attempt, instance);
}

oh_reason oh_effect_apply(oh_world *world, oh_unit_data *unit, const oh_def *def, const oh_application *application,
                          oh_instance_data **instance)
{
    oh_reason reason = try_to_apply(world, unit, def, application, instance);
    if (OH_LIKELY(!reason))
        return reason;
    *instance = NULL;
    bool logged = reason != OH_REASON_ERROR && reason != OH_REASON_DEAD && !application->quiet;
    oh_event *event = logged && oh_logs(world, OH_EVENT_EFFECT_REFUSED)
                          ? oh_log_add(world, OH_EVENT_EFFECT_REFUSED, unit, application->origin.source)
                          : NULL;
    if (event) {
        event->name = def->name;
        event->reason = (int32_t)reason;
    }
    return reason;
}

void oh_effect_remove(oh_world *world, oh_unit_data *unit, const oh_def *def, uint32_t stacks)
{
    /* Ending one makes no other of its kind before the queue moves on, but for an aura, which the count bounds. */
    for (uint32_t left = world->state.is.instance_count; left && stacks; left--) {
        oh_instance_data *instance = oh_instance_first(world, unit, def);
        if (!instance)
            return;
        uint32_t taken = stacks < instance->stacks ? stacks : instance->stacks;
        stacks -= stacks == OH_ALL_STACKS ? 0 : taken;
        oh_stacks_lose(world, instance, taken, OH_REASON_REMOVED);
    }
}

static bool is_effect_tagged(const oh_world *world, const oh_def *def, const void *tag)
{
    return def->kind == OH_KIND_EFFECT && oh_tags_have(world->rules, def->tags, *(const uint32_t *)tag);
}

void oh_effects_dispel(oh_world *world, oh_unit_data *unit, uint32_t tag)
{
    oh_walk walk = oh_walk_sought(world, unit, (oh_holding_search){OH_SOUGHT_TAG, tag}, is_effect_tagged, &tag);
    for (oh_instance_data *instance; (instance = oh_walk_next(world, &walk));)
        oh_instance_end(world, instance, OH_REASON_DISPELLED);
}
