/* Each try has a new world, whose lists are still empty, so the turn's first use of each must allocate. Its arenas and
 * its heap would then have room for the whole turn. So this test, alone among these, reaches into the world and
 * leaves them a little, to make them run out at any of the places that take from them. */
#include "../scarcity.h"
#include "play.h"
#include "world/world.h"

typedef struct turn {
    oh_rules *rules;
    oh_snapshot *before;
    host host;
    uint32_t events;
    uint64_t right_hash;
} turn;

static oh_status take_turn(const turn *t, oh_world *world)
{
    static fight f;
    f = (fight){world, t->host};
    dice d = {t->host.seed, (uint64_t)t->host.turn << 32};
    oh_status called = fight_call(&f, &d);
    oh_status advanced = oh_world_advance(world, dice_below(&d, OH_SECOND / 3));
    return called == OH_OUT_OF_MEMORY ? called : advanced;
}

static uint64_t hash_of(oh_world *world)
{
    uint64_t hash;
    MUST(oh_world_hash(world, &hash));
    return hash;
}

static void cramp(oh_world *world, dice d)
{
    static uint64_t rooms[3][256];
    oh_arena *arenas[COUNT(rooms)] = {&world->messages, &world->scratch, &world->log.arena};
    for (uint32_t i = 0; i < COUNT(rooms); i++) {
        REQUIRE(!arenas[i]->current, "a new world has used an arena");
        arenas[i]->next = arenas[i]->start.next = (char *)rooms[i];
        arenas[i]->end = arenas[i]->start.end = (char *)&rooms[i][dice_below(&d, 1U << dice_below(&d, 9))];
    }
    oh_pool *heap = &world->state.heap;
    uint32_t room = dice_below(&d, 1U << dice_below(&d, 6));
    heap->used = heap->capacity - heap->used > room ? heap->capacity - room : heap->used;
    memset(world->state.is.free_blocks, 0, sizeof world->state.is.free_blocks);
}

/* Returns whether the turn made that many allocations. */
static bool starve(const turn *t, int nth)
{
    scarcity memory = {0};
    oh_world *world = oh_world_create(
        t->rules,
        &(oh_world_def){.events = t->events, .explain = t->events != 0, .allocator = {scarce_resize, &memory}});
    MUST(oh_world_restore(world, t->before));
    cramp(world, (dice){~t->host.seed, (uint64_t)t->host.turn << 32});
    memory.countdown = nth;
    oh_status status = take_turn(t, world);
    bool refused = !memory.countdown;
    memory.countdown = 0;
    REQUIRE(status == OH_OK || (refused && status == OH_OUT_OF_MEMORY), "refusing allocation %d of turn %u gives '%s'",
            nth, t->host.turn, oh_status_name(status));
    require_whole_events(oh_world_events(world));
    if (status != OH_OK) {
        MUST(oh_world_restore(world, t->before));
        MUST(take_turn(t, world));
    }
    REQUIRE(hash_of(world) == t->right_hash, "refusing allocation %d of turn %u gives '%s' and another state", nth,
            t->host.turn, oh_status_name(status));
    oh_world_destroy(world);
    REQUIRE(!memory.held, "refusing allocation %d of turn %u leaks %zu bytes", nth, t->host.turn, memory.held);
    return refused;
}

void starve_each_turn(oh_rules *rules, uint64_t seed)
{
    enum { MOST_MADE_IN_A_TURN = 1000, EACH_OF_THE_FIRST = 40 };
    turn t = {rules, .host.seed = seed};
    oh_world *world = oh_world_create(rules, NULL);
    uint32_t refusals = 0;
    while (++t.host.turn <= FIGHT_TURNS) {
        t.events = (t.host.turn + seed) % 2 ? OH_ALL_EVENTS : 0;
        MUST(oh_world_snapshot(world, &t.before));
        uint64_t made_before = world->state.is.instance_serial;
        MUST(take_turn(&t, world));
        /* A turn that runs away would take minutes, since it is played again for each of its allocations. */
        if (world->state.is.instance_serial - made_before > MOST_MADE_IN_A_TURN)
            break;
        t.right_hash = hash_of(world);
        /* One that logs hundreds of errors allocates for each, so late allocations are only sampled. */
        for (int nth = 1; starve(&t, nth); nth += 1 + nth / EACH_OF_THE_FIRST)
            refusals++;
    }
    oh_snapshot_destroy(t.before);
    oh_world_destroy(world);
    REQUIRE(refusals >= t.host.turn - 1, "only %u allocations were refused", refusals);
}
