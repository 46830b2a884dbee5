/* Allocation, its failure, and sharing rules between threads. Every other test also checks for leaks. */
#include "support.h"

#include <pthread.h>

static const char scripted[] =
    "item 'Torch' { state = { last = '' }, OnHit = function(self, hit)\n"
    "  self.state.last = ('lit %d'):format(math.random(9))\n"
    "  for _, unit in ipairs(self.owner:enemies { within = 9 }) do unit:apply 'Burning' end\n"
    "end }\n"
    "item 'Whetstone' { OnHit = function() error 'blunt' end }\n"
    "item 'Hide' { everyone = true, modifiers = { { 'Power', add = self.owner.Health / 10 } } }";

#define STEP(call)                                                                                                     \
    if ((status = (call)) != OH_OK)                                                                                    \
    return status

typedef struct duel {
    oh_world *world;
    oh_unit knight, foe;
} duel;

static oh_status exchange_blows(const duel *d)
{
    const oh_rules *in = oh_world_rules(d->world);
    oh_hit_def shot = {d->knight, 1, .tags = (oh_tag[]){oh_find_tag(in, "Damage.Fire")}, .tag_count = 1,
                       .bonuses = true};
    oh_hit result;
    oh_explanation why;
    oh_status status;
    STEP(oh_unit_apply(d->world, d->knight, oh_find_definition(in, "Rage"), NULL, NULL));
    STEP(oh_unit_apply(d->world, d->foe, oh_find_definition(in, "Parry"), NULL, NULL));
    STEP(oh_unit_apply(d->world, d->foe, oh_find_definition(in, "Weakened"), NULL, NULL));
    STEP(oh_unit_activate(d->world, d->knight, oh_find_skill(in, "Primary"), NULL));
    STEP(oh_unit_damage(d->world, d->foe, 1, &shot, &result));
    STEP(oh_unit_place(d->world, d->knight, oh_find_definition(in, "Fire"), NULL, NULL));
    STEP(oh_unit_place(d->world, d->knight, oh_find_definition(in, "Arrow"), NULL, NULL));
    STEP(oh_unit_explain(d->world, d->knight, oh_find_attribute(in, "Power"), &why));
    return oh_world_advance(d->world, 5 * OH_SECOND / 2);
}

static oh_status begin_duel(duel *d)
{
    const oh_rules *in = oh_world_rules(d->world);
    oh_item_count gear[] = {{oh_find_definition(in, "Torch"), 1},
                            {oh_find_definition(in, "Coin"), 1},
                            {oh_find_definition(in, "Journal"), 1},
                            {oh_find_definition(in, "Whetstone"), 1}};
    oh_spawn_def armed = {.facing = {1, 0, 0}, .level = 1, .items = gear, .item_count = COUNT(gear)};
    oh_status status;
    STEP(oh_unit_spawn(d->world, oh_find_unit_kind(in, "Knight"), &armed, &d->knight));
    STEP(oh_unit_spawn(d->world, oh_find_unit_kind(in, "Wolf"), &(oh_spawn_def){.at = {1.5, 0, 0}}, &d->foe));
    STEP(oh_world_start(d->world, "Hunt", NULL));
    return exchange_blows(d);
}

static oh_world *make_world(oh_rules *of, ledger *book)
{
    return oh_world_create(of,
                           &(oh_world_def){.events = OH_ALL_EVENTS, .explain = true, .allocator = counted_by(book)});
}

TEST(compiled_rules_allocate_nothing_once_warm)
{
    duel d = {world};
    oh_snapshot *snapshot = NULL;
    OK(begin_duel(&d));
    size_t warm = 0;
    for (int round = 0; round < 60; round++) {
        warm = round == 20 ? memory.requests : warm;
        advance(10);
        OK(oh_unit_revive(world, d.foe, 1));
        OK(oh_unit_set(world, d.foe, attribute("Health"), 100));
        OK(oh_unit_set(world, d.knight, attribute("Mana"), 30));
        OK(exchange_blows(&d));
        OK(oh_unit_despawn(world, spawn("Knight")));
        OK(oh_world_snapshot(world, &snapshot));
        OK(oh_world_restore(world, snapshot));
        ck_assert(take_event(OH_EVENT_HIT) && hash_of(world));
    }
    oh_snapshot_destroy(snapshot);
    ck_assert_uint_eq(memory.requests, warm);
}

/* Stops refusing. A run that was refused nothing must have gone well, and no run may blame anything but memory. */
static void check_outcome(oh_status status)
{
    bool refused = memory.requests >= memory.refuse_from;
    QUIETLY(status == OH_OK || (refused && status == OH_OUT_OF_MEMORY), "a refused request gives '%s'",
            oh_status_name(status));
}

static uint64_t right_hash;

/* On the C library's allocator, so that the ledger sees the rules alone. */
static void check_rules_work(oh_rules *loaded)
{
    size_t requests = memory.requests;
    memory.refuse_until = 0;
    duel d = {oh_world_create(loaded, NULL)};
    QUIETLY(begin_duel(&d) == OH_OK, "the rules do not work");
    right_hash = right_hash ? right_hash : hash_of(d.world);
    QUIETLY(hash_of(d.world) == right_hash, "the rules loaded, but wrongly");
    oh_world_destroy(d.world);
    memory.requests = requests;
}

static void try_to_load(void)
{
    oh_source gear = text_source("items/gear.lua", "item 'Coin' {} item 'Journal' { state = { seen = list(4) } }");
    oh_source sources[] = {gear, text_source("items/scripted.lua", scripted)};
    oh_rules_def def = {
        .folder = ARENA_FOLDER, .sources = sources, .source_count = 2, .allocator = counted_by(&memory)};
    oh_rules *loaded;
    oh_report *report;
    oh_status status = oh_rules_load(&def, &loaded, &report);
    check_outcome(status);
    QUIETLY(!loaded == (status != OH_OK), "the status and the rules disagree");
    if (loaded)
        check_rules_work(loaded);
    oh_report_destroy(report);
    oh_rules_release(loaded);
}

TEST(a_load_that_runs_out_of_memory_says_so_or_comes_out_right)
{
    right_hash = 0;
    memory.refuse_from = SIZE_MAX;
    try_to_load();
    refuse_each_request(try_to_load);
}

/* These live on the C library's allocator, so that the ledger sees the world alone. */
static oh_rules *before, *after;
static oh_snapshot *start;
static uint64_t start_hash;

static void prepare_rules(void)
{
    oh_source patch = text_source("patch.lua", scripted);
    OK(oh_rules_load(&(oh_rules_def){.folder = ARENA_FOLDER}, &after, NULL));
    OK(oh_rules_patch(after, &patch, &before, NULL));
}

static void free_rules(void)
{
    oh_snapshot_destroy(start);
    start = NULL;
    oh_rules_release(before);
    oh_rules_release(after);
}

static void try_to_fight(void)
{
    duel d = {make_world(before, &memory)};
    oh_status status = d.world ? begin_duel(&d) : OH_OUT_OF_MEMORY;
    check_outcome(status);
    size_t requests = memory.requests;
    memory.refuse_until = 0;
    if (d.world && status != OH_OK) {
        QUIETLY(oh_world_restore(d.world, start) == OH_OK, "a world that ran out of memory cannot be restored");
        QUIETLY(begin_duel(&d) == OH_OK, "a restored world does not work: %s", oh_world_last_error(d.world));
    }
    QUIETLY(!d.world || hash_of(d.world) == right_hash, "the fight went wrong, and no call said so");
    oh_events events = oh_world_events(d.world);
    for (uint32_t i = 0; i < events.count; i++)
        QUIETLY(events.items[i].type != OH_EVENT_ERROR || events.items[i].diagnostic, "an event is half made");
    oh_world_destroy(d.world);
    memory.requests = requests;
}

TEST(a_fight_that_runs_out_of_memory_says_so_and_can_be_restored)
{
    prepare_rules();
    duel d = {oh_world_create(before, &(oh_world_def){0})};
    OK(oh_world_snapshot(d.world, &start));
    OK(begin_duel(&d));
    right_hash = hash_of(d.world);
    oh_world_destroy(d.world);
    refuse_each_request(try_to_fight);
    free_rules();
}

/* A world in mid-duel, whose making does not count toward the request to refuse. */
static oh_world *world_in_mid_duel(oh_rules *of)
{
    ledger plan = memory;
    memory.refuse_until = 0;
    oh_world *made = make_world(of, &memory);
    QUIETLY(oh_world_restore(made, start) == OH_OK, "the duel cannot be restored");
    plan.bytes = memory.bytes;
    memory = plan;
    return made;
}

static void check_all_or_nothing(oh_world *tried, oh_status status, uint64_t unchanged)
{
    check_outcome(status);
    size_t requests = memory.requests;
    memory.refuse_until = 0;
    QUIETLY(hash_of(tried) == (status == OH_OK ? right_hash : unchanged), "'%s' leaves another state",
            oh_status_name(status));
    oh_events events = oh_world_events(tried);
    QUIETLY(status == OH_OK || !events.count, "a call that changed nothing logged %u events", events.count);
    QUIETLY(oh_world_advance(tried, 5 * OH_SECOND) == OH_OK, "the world does not go on");
    oh_world_destroy(tried);
    memory.requests = requests;
}

static void try_to_reload(void)
{
    oh_world *tried = world_in_mid_duel(before);
    oh_report *report;
    oh_status status = oh_world_reload(tried, after, &report);
    oh_report_destroy(report);
    QUIETLY(oh_world_rules(tried) == (status == OH_OK ? after : before), "the wrong rules are in force");
    check_all_or_nothing(tried, status, start_hash);
}

static void snapshot_mid_duel(void)
{
    prepare_rules();
    duel d = {oh_world_create(before, NULL)};
    OK(begin_duel(&d));
    OK(oh_world_snapshot(d.world, &start));
    start_hash = hash_of(d.world);
    OK(oh_world_reload(d.world, after, NULL));
    right_hash = hash_of(d.world);
    oh_world_destroy(d.world);
}

TEST(a_reload_that_runs_out_of_memory_changes_nothing)
{
    snapshot_mid_duel();
    refuse_each_request(try_to_reload);
    free_rules();
}

static void try_to_snapshot(void)
{
    oh_world *tried = world_in_mid_duel(before);
    oh_snapshot *snapshot = NULL;
    oh_status status = oh_world_snapshot(tried, &snapshot);
    QUIETLY(!snapshot == (status != OH_OK), "the status and the snapshot disagree");
    oh_snapshot_destroy(snapshot);
    check_all_or_nothing(tried, status == OH_OK ? oh_world_hash(tried, NULL) : status, start_hash);
}

TEST(a_snapshot_or_hash_that_runs_out_of_memory_leaves_the_world_working)
{
    snapshot_mid_duel();
    right_hash = start_hash;
    refuse_each_request(try_to_snapshot);
    free_rules();
}

enum { THREADS = 4, DUELS = 8 };

/* Gives the last duel's hash, or 0 if any two differed. */
static void *play_duels(void *hash)
{
    uint64_t first = 0;
    bool same = true;
    for (int i = 0; i < DUELS; i++) {
        duel d = {oh_world_create(before, NULL)};
        oh_snapshot *snapshot = NULL;
        same &= begin_duel(&d) == OH_OK && oh_world_snapshot(d.world, &snapshot) == OH_OK &&
                oh_world_reload(d.world, after, NULL) == OH_OK && oh_world_reload(d.world, before, NULL) == OH_OK &&
                oh_world_restore(d.world, i % 2 ? snapshot : start) == OH_OK &&
                oh_world_advance(d.world, OH_SECOND) == OH_OK && oh_world_hash(d.world, hash) == OH_OK;
        first = i ? first : *(uint64_t *)hash;
        same &= first == *(uint64_t *)hash;
        oh_snapshot_destroy(snapshot);
        oh_world_destroy(d.world);
    }
    *(uint64_t *)hash = same ? first : 0;
    return NULL;
}

TEST(threads_share_rules_and_a_snapshot_and_get_the_same_fight)
{
    snapshot_mid_duel();
    uint64_t alone = 0;
    uint64_t hashes[THREADS] = {0};
    pthread_t threads[THREADS];
    play_duels(&alone);
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, play_duels, &hashes[i]), 0);
    for (int i = 0; i < THREADS; i++) {
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
        ck_assert(alone && hashes[i] == alone);
    }
    free_rules();
}

/* The sizes differ, so that memory runs out at each step. The item's rules leave room in the list of listeners. */
TEST(a_stage_ends_when_memory_runs_out_as_its_listeners_come)
{
    enum { MOST_UNITS = 90 };
    oh_rules *of = patched("local note = { self.owner:change('Power', 1) }\n"
                           "effect 'Echo' { duration = 9, stacking = 'separate', OnHealed = { note, note, note } }\n"
                           "item 'Bell' { OnHealed = { priority = 1, self.owner:apply 'Echo' },\n"
                           "  OnDamaged = { note, note, note, note, note } }\n"
                           "unit 'Ringer' { items = { 'Bell' } }");
    uint32_t failures = 0;
    for (uint32_t count = 2; count <= MOST_UNITS; count++) {
        ledger book = {0};
        oh_world *starved = oh_world_create(of, &(oh_world_def){.allocator = counted_by(&book)});
        oh_unit units[MOST_UNITS];
        for (uint32_t i = 0; i < count; i++) {
            oh_unit_spawn(starved, oh_find_unit_kind(of, "Ringer"), NULL, &units[i]);
            oh_unit_apply(starved, units[i], oh_find_definition(of, "Stunned"), NULL, NULL);
        }
        oh_world_advance(starved, 2 * OH_SECOND);
        oh_status status = oh_unit_heal(starved, units[0], 1, NULL, NULL);
        book.refuse_from = book.requests + 1;
        book.refuse_until = SIZE_MAX;
        for (uint32_t i = 1; i < count && status == OH_OK; i++)
            status = oh_unit_heal(starved, units[i], 1, NULL, NULL);
        ck_assert(status == OH_OK || status == OH_OUT_OF_MEMORY);
        failures += status != OH_OK;
        oh_world_destroy(starved);
    }
    ck_assert_uint_gt(failures, 0);
    oh_rules_release(of);
}
