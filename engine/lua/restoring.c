/* Restoring a snapshot whose rules define what the world's no longer do. */
#include "lua/script.h"
#include "world/saves.h"

/* The snapshot's own rules end those instances, in a world of their own, and what is left is carried over. */
static OH_COLD oh_status restore_through_old_rules(oh_world *world, const oh_snapshot *snapshot)
{
    oh_report *report = oh_report_create(&world->allocator);
    oh_world *past = report
                         ? oh_script_world_create(oh_snapshot_rules(snapshot),
                                                  &(oh_world_def){.space = world->space, .allocator = world->allocator})
                         : NULL;
    if (past && oh_snapshot_restore(past, snapshot) == OH_OK) {
        oh_status status = oh_callback_begin(world);
        past->rolls = world->rolls;
        oh_world_remove_deleted(past, world->rules, report);
        world->status = status;
    }
    if (past && past->status == OH_OK)
        oh_world_adopt_state(world, past->rules, &past->state, report);
    else if (report)
        report->out_of_memory = true;
    if (past)
        oh_script_world_destroy(past);
    return oh_report_hand_over(report, NULL);
}

oh_status oh_script_world_restore(oh_world *world, const oh_snapshot *snapshot)
{
    const oh_rules *rules = oh_snapshot_rules(snapshot);
    return rules != world->rules && oh_rules_delete_any(rules, world->rules)
               ? restore_through_old_rules(world, snapshot)
               : oh_snapshot_restore(world, snapshot);
}
