/* Raw copies of the state, and its hash. */
#include "core/hash.h"
#include "world/saves.h"

struct oh_snapshot {
    oh_rules *rules; /* The state points into them. */
    oh_state state;
    oh_allocator allocator;
};

void oh_snapshot_free(oh_snapshot *snapshot)
{
    if (!snapshot)
        return;
    oh_allocator allocator = snapshot->allocator;
    oh_state_free(&snapshot->state, &allocator);
    oh_rules_release(snapshot->rules);
    oh_free(&allocator, snapshot, sizeof *snapshot);
}

bool oh_snapshot_take(oh_world *world, oh_snapshot **snapshot)
{
    if (*snapshot && (*snapshot)->rules == world->rules)
        return oh_state_copy(&(*snapshot)->state, &world->state, &(*snapshot)->allocator);
    oh_snapshot *made = oh_allocate(&world->allocator, sizeof *made);
    if (made)
        *made = (oh_snapshot){oh_rules_share(world->rules), oh_state_make(world->rules), world->allocator};
    bool sound = made && oh_state_copy(&made->state, &world->state, &made->allocator);
    oh_snapshot_free(sound ? *snapshot : made);
    if (sound)
        *snapshot = made;
    return sound;
}

const oh_rules *oh_snapshot_rules(const oh_snapshot *snapshot)
{
    return snapshot->rules;
}

oh_status oh_snapshot_restore(oh_world *world, const oh_snapshot *snapshot)
{
    if (snapshot->rules == world->rules) {
        oh_world_set_state(world, &snapshot->state);
        return world->status;
    }
    oh_report *report = oh_report_create(&world->allocator);
    if (report)
        oh_world_adopt_state(world, snapshot->rules, &snapshot->state, report);
    return oh_report_hand_over(report, NULL);
}

size_t oh_state_size(const oh_state *state)
{
    return (size_t)state->units.capacity * state->units.stride +
           (size_t)state->instances.capacity * state->instances.stride +
           (size_t)state->heap.capacity * state->heap.stride;
}

bool oh_state_hash(oh_world *world, uint64_t *hash)
{
    oh_status status = world->status;
    bool dropping = world->dropping;
    oh_text_clear(&world->bytes);
    oh_save_write(world, &world->bytes, true);
    oh_arena_clear(&world->scratch);
    *hash = oh_hash_bytes(world->bytes.bytes, world->bytes.size, 0);
    /* Hashing only reads, so a lack of memory leaves the world sound. */
    bool sound = !world->bytes.failed && !world->status;
    world->status = status;
    world->dropping = dropping;
    return sound;
}
