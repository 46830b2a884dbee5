/* Every encounter plays itself to the end, and tells the same story however it is stepped, rewound or reloaded. */
#include "game.h"

#include <string.h>
#include <xxhash.h>

enum { LONGEST_SECONDS = 300 };

typedef struct fight {
    const char *encounter;
    uint64_t seed;
    oh_world *world;
    uint64_t digest; /* Of the log, up to the encounter's end. */
    bool ended;
} fight;

/* NULL past the last. */
static const char *encounter_at(const oh_rules *rules, int index)
{
    oh_definition_info info;
    for (uint32_t i = 0; oh_rules_definition(rules, i, &info) == OH_OK; i++)
        if (info.kind == OH_KIND_ENCOUNTER && index-- == 0)
            return info.name;
    return NULL;
}

/* Leaves out `cause`, which counts from the start of a step's batch. */
static uint64_t digest_event(uint64_t digest, const oh_event *event)
{
    const uint64_t wholes[] = {event->time,   event->type,  event->unit.id, event->source.id, event->instance.id,
                               event->reason, event->flags, event->stacks,  event->duration};
    const double reals[] = {event->amount, event->dealt, event->left, event->at.x, event->at.y, event->at.z};
    digest = XXH3_64bits_withSeed(wholes, sizeof wholes, digest);
    digest = XXH3_64bits_withSeed(reals, sizeof reals, digest);
    digest = XXH3_64bits_withSeed(event->name, strlen(event->name), digest);
    digest = XXH3_64bits_withSeed(event->key, strlen(event->key), digest);
    for (uint32_t i = 0; i < event->tag_count; i++)
        digest = XXH3_64bits_withSeed(event->tags[i], strlen(event->tags[i]), digest);
    return digest;
}

/* Check's assertions each write to a file, which is too slow for every step. */
static void step(fight *played, int rate)
{
    if (oh_world_advance(played->world, OH_SECOND / rate) != OH_OK ||
        oh_world_now(played->world) > LONGEST_SECONDS * OH_SECOND)
        ck_abort_msg("%s did not end on seed %d", played->encounter, (int)played->seed);
    oh_events events = oh_world_events(played->world);
    for (const oh_event *event = events.items; events.count && event < events.items + events.count; event++) {
        if (event->type == OH_EVENT_ERROR)
            ck_abort_msg("%s on seed %d: %s", played->encounter, (int)played->seed, event->diagnostic->text);
        if (!played->ended)
            played->digest = digest_event(played->digest, event);
        played->ended |= event->type == OH_EVENT_ENCOUNTER_ENDED;
    }
}

static fight begin(oh_rules *rules, const char *encounter, uint64_t seed)
{
    oh_world_def def = oh_default_world_def();
    def.seed = seed;
    def.events = OH_ALL_EVENTS;
    fight begun = {.encounter = encounter, .seed = seed, .world = oh_world_create(rules, &def)};
    MUST(oh_world_start(begun.world, encounter, NULL));
    return begun;
}

static oh_reason finish(fight *played, int rate)
{
    while (!played->ended)
        step(played, rate);
    oh_reason outcome = oh_world_outcome(played->world);
    oh_world_destroy(played->world);
    return outcome;
}

/* Of the sample game's projectiles, only a mine can be at rest. */
static bool has_projectile_in_air(oh_world *world)
{
    const oh_instance *placed;
    uint32_t count = 0;
    oh_instance_info info;
    oh_world_placed(world, &placed, &count);
    for (uint32_t i = 0; i < count; i++)
        if (oh_instance_describe(world, placed[i], &info) == OH_OK && info.kind == OH_KIND_PROJECTILE &&
            (strcmp(info.name, "Mine") != 0 || info.at.z > 0))
            return true;
    return false;
}

/* Plays on for a second, then rewinds. */
static void rewind_once(fight *played)
{
    oh_snapshot *snapshot = NULL;
    MUST(oh_world_snapshot(played->world, &snapshot));
    MUST(oh_world_advance(played->world, OH_SECOND));
    oh_world_events(played->world);
    MUST(oh_world_restore(played->world, snapshot));
    oh_snapshot_destroy(snapshot);
}

/* Rewinds, or with `again` reloads, at the first moment with a projectile in the air and every few seconds after. */
static void finish_with_interruptions(fight *played, oh_rules *again)
{
    int interruptions = 0;
    for (oh_time next = 0; !played->ended; step(played, 60)) {
        if (oh_world_now(played->world) < next || !has_projectile_in_air(played->world))
            continue;
        if (again)
            MUST(oh_world_reload(played->world, again, NULL));
        else
            rewind_once(played);
        interruptions++;
        next = oh_world_now(played->world) + 4 * OH_SECOND;
    }
    ck_assert_msg(interruptions > 0, "%s had no projectile on seed %d", played->encounter, (int)played->seed);
    finish(played, 60);
}

static void expect_same_log(const fight *played, const fight *reference, const char *how)
{
    ck_assert_msg(played->digest == reference->digest, "%s on seed %d has another log %s", played->encounter,
                  (int)played->seed, how);
}

START_TEST(an_encounter_ends_with_the_same_log_however_it_is_played)
{
    oh_rules *rules = load_game();
    oh_rules *again = load_game();
    const char *encounter = encounter_at(rules, _i);
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        fight reference = begin(rules, encounter, seed);
        finish(&reference, 60);

        fight slow = begin(rules, encounter, seed);
        finish(&slow, 30);
        expect_same_log(&slow, &reference, "at 30 steps a second");

        fight fast = begin(rules, encounter, seed);
        finish(&fast, 144);
        expect_same_log(&fast, &reference, "at 144 steps a second");

        fight rewound = begin(rules, encounter, seed);
        finish_with_interruptions(&rewound, NULL);
        expect_same_log(&rewound, &reference, "across a snapshot");

        fight reloaded = begin(rules, encounter, seed);
        finish_with_interruptions(&reloaded, again);
        expect_same_log(&reloaded, &reference, "across a reload");
    }
    oh_rules_release(again);
    oh_rules_release(rules);
}
END_TEST

START_TEST(an_encounter_can_be_won_and_can_be_lost)
{
    oh_rules *rules = load_game();
    const char *encounter = encounter_at(rules, _i);
    bool won = false;
    bool lost = false;
    for (uint64_t seed = 1; seed <= 30 && !(won && lost); seed++) {
        fight played = begin(rules, encounter, seed);
        oh_reason outcome = finish(&played, 1);
        won |= outcome == OH_REASON_WON;
        lost |= outcome == OH_REASON_LOST;
    }
    ck_assert_msg(won && lost, "%s is always %s", encounter, won ? "won" : "lost");
    oh_rules_release(rules);
}
END_TEST

TCase *encounter_tests(void)
{
    oh_rules *rules = load_game();
    int count = 0;
    while (encounter_at(rules, count))
        count++;
    oh_rules_release(rules);

    TCase *tests = tcase_create("encounters");
    tcase_set_timeout(tests, 0);
    tcase_add_loop_test(tests, an_encounter_ends_with_the_same_log_however_it_is_played, 0, count);
    tcase_add_loop_test(tests, an_encounter_can_be_won_and_can_be_lost, 0, count);
    return tests;
}
