/* An AI looks, then takes the first of its choices that holds and is not refused. */
#include "world/abilities.h"
#include "world/space.h"

void oh_ai_schedule(oh_world *world, oh_instance_data *instance)
{
    oh_rare *rare = oh_rare_edit(world, instance);
    double seconds = INFINITY;
    oh_follow(world, instance, instance->def->ai.every, OH_RANGE_PERIOD, &seconds);
    if (rare)
        rare->next_thought = oh_time_after(oh_now(world), oh_flicks(seconds));
}

/* The newest AI that is on does. */
static bool decides(const oh_world *world, const oh_instance_data *instance, const oh_unit_data *unit)
{
    oh_holding_search search = {OH_SOUGHT_AI};
    for (const oh_holding *holding; (holding = oh_holdings_next(world, unit, &search));) {
        const oh_def *def = oh_held_def(world, holding);
        bool rival = def && def->ai.every && (def != instance->def || def->traits & OH_TRAIT_CROWDS);
        const oh_instance_data *other = rival ? oh_newest_on(world, oh_held(world, holding)) : NULL;
        if (other && other->id > instance->id)
            return false;
    }
    return oh_is_on(instance);
}

static oh_unit_data *look(oh_world *world, oh_instance_data *instance)
{
    const oh_ai *ai = &instance->def->ai;
    oh_frame frame;
    oh_frame_enter(world, &frame, instance, &ai->looking, NULL);
    oh_value seen = oh_evaluate(world, &frame.scope, ai->sees);
    bool sound = oh_frame_check(world, &frame, ai->sees);
    oh_frame_leave(world, &frame);
    return sound && seen.type == OH_TYPE_GROUP && seen.group->count ? oh_unit_by_id(world, seen.group->members[0].id)
                                                                    : NULL;
}

/* One of the abilities with the tag that could be cast now, each as likely. */
static oh_reason draw_ready(oh_world *world, oh_unit_data *unit, const oh_aim *aim, oh_skills *skills)
{
    oh_walk walk = oh_walk_kind(world, unit, OH_KIND_ABILITY);
    const oh_def **ready = oh_take(world, &world->scratch, walk.count * sizeof(const oh_def *));
    uint32_t count = 0;
    oh_reason refusal = OH_REASON_UNKNOWN;
    for (oh_instance_data *ability; ready && (ability = oh_walk_next(world, &walk));) {
        oh_instance_data *cast;
        if (!oh_skills_include(world, *skills, ability) || !(ability->flags & OH_INSTANCE_GRANTED))
            continue;
        oh_reason reason = oh_cast_activate(world, unit, (oh_skills){.ability = ability->def}, aim, false, &cast);
        if (reason == OH_REASON_ERROR)
            return reason;
        if (reason)
            refusal = reason;
        else
            ready[count++] = ability->def;
    }
    if (!count)
        return refusal;
    *skills = (oh_skills){.ability = ready[count > 1 ? (uint32_t)(oh_random(world) * count) : 0]};
    return OH_REASON_NONE;
}

void oh_ai_let_go(oh_world *world, oh_instance_data *cast)
{
    oh_cast_release(world, cast);
    if (oh_steps_of(world, cast)->phase != OH_PHASE_AIMING)
        return;
    oh_reason reason = oh_cast_confirm(world, cast, true);
    if (reason == OH_REASON_ERROR)
        oh_log_fault(world, cast->def, "targeting", cast->def->place);
    /* A player would aim again; an AI would be left aiming for ever. */
    if (reason)
        oh_cast_end(world, cast, OH_REASON_CANCELLED);
}

static oh_reason use(oh_world *world, oh_frame *frame, const oh_choice *choice, oh_unit_data *target)
{
    oh_unit_data *unit = frame->scope.owner;
    oh_aim aim = {.target = target};
    oh_skills skill = oh_skills_named(choice->use);
    double hold;
    oh_instance_data *cast;
    if (!oh_evaluate_key(world, frame->scope.self, choice->hold, "hold", OH_RANGE_TIME, 0, &hold))
        return OH_REASON_ERROR;
    oh_vec3 at;
    if (choice->at) {
        oh_value place = oh_evaluate(world, &frame->scope, choice->at);
        if (frame->scope.health == OH_FAULTY)
            return OH_REASON_ERROR;
        if (frame->scope.health == OH_MISSING || place.type == OH_TYPE_NIL)
            return OH_REASON_MISSING;
        at = oh_place_at(world, place);
        aim.at = &at;
    }
    oh_reason reason = skill.slot || skill.ability ? OH_REASON_NONE : draw_ready(world, unit, &aim, &skill);
    if (!reason)
        reason = oh_cast_activate(world, unit, skill, &aim, true, &cast);
    if (reason || !oh_is_casting(cast))
        return reason;
    if (target)
        oh_unit_turn(world, unit, oh_vec3_sub(target->at, unit->at));
    if (oh_flicks(hold)) {
        oh_ability_of(world, cast)->release = oh_time_after(oh_now(world), oh_flicks(hold));
        oh_timer_update(world, cast);
        return OH_REASON_NONE;
    }
    bool aiming = oh_steps_of(world, cast)->phase == OH_PHASE_AIMING;
    reason = aiming ? oh_cast_confirm(world, cast, false) : OH_REASON_NONE;
    oh_ai_let_go(world, cast);
    return reason == OH_REASON_ERROR ? OH_REASON_CANCELLED : reason;
}

static oh_reason approach(oh_world *world, oh_frame *frame, const oh_choice *choice, oh_unit_data *target)
{
    double metres;
    if (!oh_evaluate_key(world, frame->scope.self, choice->approach, "approach", OH_RANGE_NOT_NEGATIVE, 0, &metres))
        return OH_REASON_ERROR;
    if (oh_distance_to_unit(frame->scope.owner->at, target) <= metres)
        return OH_REASON_RANGE;
    oh_motion_approach(world, frame->scope.owner, target, metres);
    if (world->log.wanted)
        oh_log_cause(world);
    return OH_REASON_NONE;
}

static bool try_choice(oh_world *world, oh_instance_data *instance, const oh_choice *choice, oh_unit_data *target)
{
    /* With nobody in sight, only a choice with a condition of its own makes sense. */
    if (!target && (choice->approach || !(choice->rule.when || choice->rule.unless)))
        return false;
    oh_frame frame;
    oh_frame_enter(world, &frame, instance, &choice->rule, NULL);
    bool taken = oh_frame_allows(world, &frame);
    if (taken) {
        oh_reason reason = (choice->use ? use : approach)(world, &frame, choice, target);
        taken = !reason;
        if (reason == OH_REASON_ERROR)
            oh_log_fault(world, instance->def, "ai", choice->rule.place);
        else if (reason)
            oh_frame_skip(world, &frame, reason, 0);
        oh_settle(world);
    }
    oh_frame_leave(world, &frame);
    return taken;
}

void oh_ai_think(oh_world *world, oh_instance_data *instance)
{
    oh_ai_schedule(world, instance);
    oh_unit_data *unit = oh_owner(world, instance);
    if (!oh_is_alive(unit) || unit->flags & OH_UNIT_CONTROLLED || !decides(world, instance, unit) || world->dropping)
        return;
    oh_unit_data *target = look(world, instance);
    if (instance->target != (target ? oh_id_slot(target->id) : 0)) {
        oh_instance_refer(world, &instance->target, target);
        oh_instance_changed(world, instance, unit);
        oh_settle(world);
    }
    const oh_ai *ai = &instance->def->ai;
    const oh_choice *choice = ai->choices;
    while (choice < ai->choices + ai->choice_count && !try_choice(world, instance, choice, target))
        choice++;
    if (choice == ai->choices + ai->choice_count || !choice->approach)
        oh_motion_approach(world, unit, NULL, 0);
}
