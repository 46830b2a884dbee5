/* Dying and coming back. A unit is dead at once, but loses nothing until OnDeath has had its chance to revive it. */
#include "world/abilities.h"
#include "world/space.h"

void oh_unit_die(oh_world *world, oh_unit_data *unit, oh_unit_data *killer, bool announces)
{
    unit->flags = (unit->flags & ~(uint32_t)OH_UNIT_ALIVE) | OH_UNIT_DYING;
    if (oh_logs(world, OH_EVENT_DEATH))
        oh_log_add(world, OH_EVENT_DEATH, unit, killer);
    oh_touch(world, unit, OH_TOPIC_LIFE);
    /* It is queued even past a limit, or the death would stay half done. */
    oh_hit_message *blow = announces ? oh_take(world, &world->messages, sizeof *blow) : NULL;
    if (!blow)
        return;
    oh_hit_init(blow, oh_message_make(world, OH_ON_DEATH, unit), 0);
    blow->message.source = killer;
    blow->message.flags = OH_FLAG_KILLED;
    oh_queue_push(world, &blow->message);
}

static void life_changed(oh_world *world, oh_unit_data *unit)
{
    oh_walk walk = oh_walk_instances(world, unit);
    for (oh_instance_data *instance; (instance = oh_walk_next(world, &walk));)
        oh_ticks_update(world, instance);
    oh_spawner_recount(world, unit);
    oh_encounters_reconsider(world, unit);
    oh_space_update(world, unit, unit->at);
}

void oh_death_finish(oh_world *world, oh_unit_data *unit)
{
    if (!(unit->flags & OH_UNIT_DYING))
        return;
    unit->flags &= ~(uint32_t)OH_UNIT_DYING;
    oh_casts_cancel(world, unit, OH_EVERY_SKILL, NULL);
    oh_walk walk = oh_walk_instances(world, unit);
    for (oh_instance_data *instance; (instance = oh_walk_next(world, &walk));)
        if (instance->def->kind == OH_KIND_EFFECT && instance->expires != OH_FOREVER)
            oh_instance_end(world, instance, OH_REASON_DEATH);
    oh_motion_approach(world, unit, NULL, 0);
    life_changed(world, unit);
    oh_settle(world);
}

void oh_death_deliver(oh_world *world, oh_message *hit)
{
    oh_stage(world, OH_ON_DEATH, hit->target, hit);
    oh_death_finish(world, hit->target);
}

bool oh_unit_bring_back(oh_world *world, oh_unit_data *unit, double fraction)
{
    if (!(fraction > 0 && fraction <= 1))
        return oh_fail(world, OH_CODE_BAD_VALUE, "'revive' needs a fraction above 0 and up to 1, but got %s",
                       OH_NUMBER(fraction));
    if (oh_is_alive(unit) || !oh_exists(unit))
        return true;
    unit->flags = (unit->flags & ~(uint32_t)OH_UNIT_DYING) | OH_UNIT_ALIVE;
    const oh_id_list *pools = unit->kind->unit.pools;
    for (uint32_t i = 0; i < pools->count; i++)
        oh_pool_store(world, unit, pools->ids[i], fraction * unit->cells[pools->ids[i] + 1]);
    oh_event *event = oh_logs(world, OH_EVENT_REVIVED) ? oh_log_add(world, OH_EVENT_REVIVED, unit, NULL) : NULL;
    if (event)
        oh_log_left(world, event, unit, unit->kind->unit.last_pool);
    oh_touch(world, unit, OH_TOPIC_LIFE);
    life_changed(world, unit);
    return true;
}
