/* The conditions that end an instance, switch it or wake its steps. */
#include "world/abilities.h"
#include "world/stats.h"

bool oh_condition_holds(oh_world *world, oh_instance_data *instance, const oh_node *condition)
{
    double value = 0;
    return condition && oh_follow(world, instance, condition, OH_RANGE_FINITE, &value) && value != 0;
}

static void check_switch(oh_world *world, oh_instance_data *instance)
{
    const oh_node *condition = instance->def->active_while;
    if (instance->flags & OH_INSTANCE_LOCKED)
        return;
    bool inhibited = !oh_condition_holds(world, instance, condition);
    if (inhibited == (bool)(instance->flags & OH_INSTANCE_INHIBITED)) {
        instance->flags &= ~(uint32_t)OH_INSTANCE_STUCK;
        return;
    }
    if (instance->flags & OH_INSTANCE_SWITCHED) {
        inhibited = true;
        instance->flags |= OH_INSTANCE_LOCKED | OH_INSTANCE_STUCK;
        oh_fail(world, OH_CODE_CYCLE,
                "its 'active_while' would switch it twice in one check, so it stays off; make the condition "
                "independent of what it grants and modifies");
        oh_report_once(world, instance, condition->place);
    } else if (OH_WORLD_PUSH(world, world->switched, instance)) {
        instance->flags |= OH_INSTANCE_SWITCHED;
    }
    instance->flags = (instance->flags & ~(uint32_t)OH_INSTANCE_INHIBITED) | (inhibited ? OH_INSTANCE_INHIBITED : 0);
    oh_instance_switch(world, instance, oh_owner(world, instance));
}

static bool follows_the_dying(const oh_world *world, const oh_instance_data *encounter)
{
    OH_TREE_EACH(world, oh_rare_of(world, encounter)->watching.tree, watched) {
        const oh_unit_data *unit = oh_unit_by_id(world, watched.key);
        if (unit && unit->flags & OH_UNIT_DYING)
            return true;
    }
    return false;
}

static void wake_if_encounter(oh_world *world, uint64_t id, void *unused)
{
    (void)unused;
    if (oh_instance_of(world, id)->def->kind == OH_KIND_ENCOUNTER)
        oh_mark_dirty(world, oh_instance_of(world, id));
}

void oh_encounters_reconsider(oh_world *world, const oh_unit_data *unit)
{
    oh_tree_visit(world, unit->watchers, UINT64_MAX, wake_if_encounter, NULL);
}

static oh_reason outcome(oh_world *world, oh_instance_data *encounter)
{
    const oh_def *def = encounter->def;
    /* OnDeath may yet revive it. */
    if (follows_the_dying(world, encounter))
        return OH_REASON_NONE;
    if (oh_condition_holds(world, encounter, def->lost_when))
        return OH_REASON_LOST;
    bool finished = encounter->steps && oh_steps_of(world, encounter)->phase == OH_PHASE_FINISHED;
    return (def->won_when ? oh_condition_holds(world, encounter, def->won_when) : finished) ? OH_REASON_WON
                                                                                            : OH_REASON_NONE;
}

void oh_conditions_check(oh_world *world, oh_instance_data *instance)
{
    const oh_def *def = instance->def;
    if (def->kind == OH_KIND_ABILITY && !oh_is_casting(instance))
        return;
    oh_reason ending = def->kind == OH_KIND_ENCOUNTER ? outcome(world, instance) : OH_REASON_NONE;
    if (oh_condition_holds(world, instance, def->ends_when))
        ending = OH_REASON_REMOVED;
    if (ending && def->kind == OH_KIND_ABILITY) {
        oh_cast_end(world, instance, OH_REASON_CANCELLED);
    } else if (ending) {
        oh_instance_end(world, instance, ending);
    } else {
        if (def->active_while)
            check_switch(world, instance);
        const oh_step *step = oh_steps_waiting(world, instance);
        if (step && oh_is_on(instance) && oh_condition_holds(world, instance, step->until))
            oh_steps_wake(world, instance, NULL, false);
    }
}
