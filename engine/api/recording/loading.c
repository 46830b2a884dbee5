/* A replay begins by loading a state, and a load asks the host's space what the live world had asked long before. So
 * each state that is recorded is loaded once on the side, to keep those answers with it. */
#include "api/recording/tape.h"

#include "lua/script.h"
#include "world/saves.h"

/* Zones look around, and so do live formulas that select units or ask whether an ability could be aimed. */
static bool may_ask_host(const oh_world *world)
{
    const uint64_t aiming = OH_TOPIC_CASTS | OH_TOPIC_POSITION;
    const oh_space *space = &world->space;
    if (!space->overlap && !space->trace && !space->ground && !space->has_room)
        return false;
    bool asks = world->state.is.zone_count || world->state.is.watched;
    for (const oh_def *def = world->rules->defs; !asks && def < world->rules->defs + world->rules->def_count; def++)
        for (uint32_t i = 0; i < def->reads.count; i++)
            asks |= (def->reads.items[i].topics & aiming) == aiming;
    return asks;
}

void oh_answers_for_load(oh_world *world, const oh_text *state, oh_text *answers)
{
    if (state->failed || !may_ask_host(world))
        return;
    oh_listening_space listener = {.host = world->space, .answers = *answers};
    oh_world_def def = {.space = oh_space_listening(&listener), .allocator = world->allocator};
    oh_report *report = oh_report_create(&world->allocator);
    listener.world = report ? oh_script_world_create(world->rules, &def) : NULL;
    oh_status status = oh_callback_begin(world);
    bool loaded = listener.world &&
                  oh_state_load(listener.world, world->rules, oh_reader_over(state->bytes, state->size), report);
    world->status = status;
    *answers = listener.answers;
    answers->failed |= !loaded;
    if (listener.world)
        oh_script_world_destroy(listener.world);
    oh_report_destroy(report);
}
