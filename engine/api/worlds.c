/* Public calls on a world as a whole: time, events, reloading and rewinding. */
#include "api/views.h"
#include "lua/script.h"
#include "world/saves.h"

oh_world_def oh_default_world_def(void)
{
    return (oh_world_def){.seed = 1, .events = OH_EVENT_BIT(OH_EVENT_ERROR)};
}

oh_world *oh_world_create(oh_rules *rules, const oh_world_def *def)
{
    oh_world_def standard = oh_default_world_def();
    return rules ? oh_script_world_create(rules, def ? def : &standard) : NULL;
}

void oh_world_destroy(oh_world *world)
{
    if (!world)
        return;
    oh_recorder_destroy(world->recorder);
    oh_script_world_destroy(world);
}

oh_rules *oh_world_rules(const oh_world *world)
{
    return world ? (oh_rules *)world->rules : NULL;
}

const char *oh_world_last_error(const oh_world *world)
{
    if (!world)
        return "the world is NULL";
    if (world->status == OH_STOPPED)
        return world->why_stopped;
    return world->status ? oh_status_name(world->status) : oh_text_string(&world->fault.text);
}

oh_reason oh_world_last_reason(const oh_world *world)
{
    return world ? world->reason : OH_REASON_NONE;
}

oh_time oh_world_now(const oh_world *world)
{
    return world ? oh_now(world) : 0;
}

oh_status oh_world_advance(oh_world *world, oh_time step)
{
    OH_RECORDED(world_advance, step);
    OH_TRY(oh_api_world(world));
    if (step < 0 || step > OH_CENTURY - oh_now(world))
        return oh_api_reject(world, OH_BAD_ARGUMENT, "a step is 0 or more, and a world lasts up to a century");
    oh_world_run_until(world, oh_now(world) + step, INFINITY);
    return world->status;
}

oh_status oh_world_force_rolls(oh_world *world, oh_rolls rolls)
{
    OH_RECORDED(world_force_rolls, rolls);
    OH_TRY(oh_api_world(world));
    if ((uint32_t)rolls > OH_ROLLS_FAIL)
        return oh_api_reject(world, OH_BAD_ARGUMENT, "there is no such way to roll as %d", (int)rolls);
    world->rolls = rolls;
    return OH_OK;
}

oh_status oh_world_reload(oh_world *world, oh_rules *rules, oh_report **destination)
{
    OH_RECORDED(world_reload, rules, destination);
    if (destination)
        *destination = NULL;
    OH_TRY(oh_api_whole_world(world));
    if (!rules)
        return oh_api_reject(world, OH_BAD_ARGUMENT, "the rules are NULL");
    oh_report *report = oh_report_create(&world->allocator);
    if (report)
        oh_script_world_reload(world, rules, report);
    for (uint32_t i = 0; i < oh_report_count(report); i++)
        oh_log_tell(world, oh_report_at(report, i));
    return oh_report_hand_over(report, destination);
}

oh_status oh_world_snapshot(oh_world *world, oh_snapshot **snapshot)
{
    OH_TRY(oh_api_world(world));
    if (!snapshot)
        return oh_api_reject(world, OH_BAD_ARGUMENT, "there is nowhere to put the snapshot");
    return oh_snapshot_take(world, snapshot) ? OH_OK : OH_OUT_OF_MEMORY;
}

oh_status oh_world_restore(oh_world *world, const oh_snapshot *snapshot)
{
    OH_RECORDED(world_restore, snapshot);
    if (!world || world->status == OH_BUSY)
        return oh_api_world(world);
    return snapshot ? oh_script_world_restore(world, snapshot)
                    : oh_api_reject(world, OH_BAD_ARGUMENT, "the snapshot is NULL");
}

void oh_snapshot_destroy(oh_snapshot *snapshot)
{
    oh_snapshot_free(snapshot);
}

oh_status oh_world_hash(oh_world *world, uint64_t *hash)
{
    uint64_t ignored;
    OH_TRY(oh_api_world(world));
    return oh_state_hash(world, hash ? hash : &ignored) ? OH_OK : OH_OUT_OF_MEMORY;
}

oh_events oh_world_events(oh_world *world)
{
    /* After memory ran out, an entry may be half made. */
    return oh_api_world(world) == OH_OK ? oh_log_take(world) : (oh_events){0};
}

oh_status oh_world_subscribe(oh_world *world, uint32_t events, oh_bool explain)
{
    OH_TRY(oh_api_world(world));
    oh_log_subscribe(world, events, explain);
    return OH_OK;
}

oh_status oh_world_start(oh_world *world, const char *encounter, oh_instance *instance)
{
    OH_RECORDED(world_start, encounter, instance);
    OH_TRY(oh_api_world(world));
    oh_value name = oh_text_value(encounter ? encounter : "");
    if (!oh_convert(world, &name, OH_TYPE_NAME, OH_MEANS_ENCOUNTER))
        return OH_BAD_ARGUMENT;
    const oh_instance_data *started = oh_encounter_start(world, name.symbol->unit, &(oh_origin){.level = 1});
    if (instance)
        instance->id = started ? started->id : 0;
    return oh_api_conclude(world, oh_reason_of(started));
}

oh_reason oh_world_outcome(const oh_world *world)
{
    return world ? world->state.is.outcome : OH_REASON_NONE;
}
