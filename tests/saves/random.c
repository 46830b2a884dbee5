/* Random fights under random rules, saved, replayed, rewound and damaged. A failure's seed follows the test's name. */
#include "../c/properties/grammar.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum { TURNS = 50, DAMAGED_SAVES = 120, DAMAGED_RECORDINGS = 25 };

/* Low limits keep runaway rules short. A scenario keeps its units, so it gets no limit on those. */
static oh_rules *rules_for(uint64_t seed, bool limits_units)
{
    char *text = random_rules(seed, seed % 2 ? FORM_MIXED : FORM_COMPILED, false);
    size_t size = strlen(text) + 100;
    char *limited = malloc(size);
    (void)snprintf(limited, size, "project 'Random' { limits = { messages = 150, instances = 160, %s } } %s",
                   limits_units ? "units = 16" : "", text);
    oh_rules *rules = rules_from(limited);
    free(limited);
    free(text);
    return rules;
}

static void play_turn(fight *f)
{
    static const oh_time waits[] = {0, OH_SECOND / 60, OH_SECOND / 10, OH_SECOND / 3, 123456789};
    dice d = {f->host.seed, (uint64_t)++f->host.turn << 32};
    fight_call(f, &d);
    MUST(oh_world_advance(f->world, ONE_OF(&d, waits)));
    oh_world_events(f->world);
}

static fight begin_fight(uint64_t seed, bool limits_units)
{
    fight f = {world_under(rules_for(seed, limits_units)), {.seed = seed}};
    MUST(oh_world_subscribe(f.world, 0, true));
    return f;
}

START_TEST(a_fight_is_the_same_across_saves)
{
    fight plain = begin_fight(_i, true);
    fight saved = begin_fight(_i, true);
    while (plain.host.turn < TURNS) {
        play_turn(&plain);
        play_turn(&saved);
        file save = save_of(saved.world);
        MUST(oh_world_load(saved.world, save.data, save.size, NULL));
        free(save.data);
        REQUIRE(hash_of(saved.world) == hash_of(plain.world), "they differ after turn %u", plain.host.turn);
    }
    oh_world_destroy(plain.world);
    oh_world_destroy(saved.world);
}
END_TEST

START_TEST(a_fight_with_reloads_and_rewinds_replays_and_seeks)
{
    fight f = begin_fight(_i, true);
    oh_rules *rules[] = {rules_for(_i, true), rules_for(_i + 1, true)};
    dice d = {~(uint64_t)_i};
    MUST(oh_world_record(f.world, &(oh_recording_def){OH_FOREVER, 1 << 30, 0}));
    while (f.host.turn < 2 * TURNS) {
        play_turn(&f);
        if (dice_percent(&d, 3))
            MUST(oh_world_reload(f.world, ONE_OF(&d, rules), NULL));
        if (dice_percent(&d, 3))
            MUST(oh_world_rewind(f.world, oh_world_now(f.world) - dice_below(&d, OH_SECOND), NULL));
    }
    file recording = recording_of(f.world);
    oh_replay *from_file = replay_of(recording);
    oh_replay *from_world;
    MUST(oh_world_replay(f.world, NULL, &from_world));
    for (oh_time moment = 0; moment < oh_world_now(f.world); moment += dice_below(&d, 4 * OH_SECOND)) {
        MUST(oh_replay_play(from_file, moment, NULL));
        MUST(oh_replay_seek(from_world, moment, NULL));
        ck_assert_uint_eq(hash_of(oh_replay_world(from_world)), hash_of(oh_replay_world(from_file)));
    }
    ck_assert_uint_eq(require_true_replay(from_file), hash_of(f.world));
    oh_replay_destroy(from_file);
    oh_replay_destroy(from_world);
    free(recording.data);
    oh_world_destroy(f.world);
    oh_rules_release(rules[0]);
    oh_rules_release(rules[1]);
}
END_TEST

START_TEST(a_fight_becomes_a_scenario_that_passes)
{
    fight f = begin_fight(_i, false);
    MUST(oh_world_record(f.world, NULL));
    while (f.host.turn < TURNS)
        play_turn(&f);
    oh_stretch_def def = oh_default_stretch_def();
    def.from = _i % 3 * OH_SECOND;
    oh_replay *replay;
    oh_bytes *lua;
    oh_report *report;
    MUST(oh_world_replay(f.world, NULL, &replay));
    oh_status status = oh_replay_scenario(replay, &def, &lua, &report);
    REQUIRE(status == OH_OK, "%s", oh_report_at(report, 1)->text);
    ck_assert_uint_eq(hash_of(oh_replay_world(replay)), hash_of(f.world));
    oh_report_destroy(report);
    oh_bytes_destroy(lua);
    oh_replay_destroy(replay);
    oh_world_destroy(f.world);
}
END_TEST

/* Alters a few bytes from `first` on, and keeps the header true. */
static file damaged(file sound, size_t first, dice *d)
{
    static const unsigned char edges[] = {0, 0, 1, 1, 2, 3, 0x7f, 0x80, 0xff, 0x40, 0xc0};
    file copy = {memcpy(malloc(sound.size), sound.data, sound.size), sound.size};
    unsigned char *bytes = (unsigned char *)copy.data;
    uint32_t room = (uint32_t)(sound.size - first);
    do {
        size_t place = first + dice_below(d, room);
        size_t other = first + dice_below(d, room);
        size_t left = sound.size - (place > other ? place : other);
        uint32_t way = dice_below(d, 8);
        if (way < 2)
            bytes[place] ^= (unsigned char)(1U << dice_below(d, 8));
        else if (way < 5)
            bytes[place] = (unsigned char)(bytes[place] + (way == 2 ? -1 : 1));
        else if (way < 7)
            bytes[place] = ONE_OF(d, edges);
        else
            memmove(bytes + place, bytes + other, left < 8 ? left : 1 + dice_below(d, 8));
    } while (dice_percent(d, 40));
    reseal(copy);
    return copy;
}

static void play_on(fight *f)
{
    oh_units units;
    MUST(oh_world_units(f->world, &units));
    f->host.unit_count = 0;
    /* A host can spawn a unit with an empty pool too, so one that lives without Health is no damage. */
    for (uint32_t i = 0; i < units.count; i++)
        if (value_of(f->world, units.items[i], "Health") > 0)
            f->host.units[f->host.unit_count++] = units.items[i];
    MUST(oh_world_subscribe(f->world, OH_ALL_EVENTS, true));
    require_sound_units(f);
    for (int i = 0; i < 4; i++)
        play_turn(f);
    MUST(oh_world_advance(f->world, OH_SECOND / 2));
    oh_world_events(f->world);
    require_sound_units(f);
    file again = save_of(f->world);
    REQUIRE(oh_world_load(f->world, again.data, again.size, NULL) == OH_OK, "its own save is refused");
    free(again.data);
}

START_TEST(a_damaged_save_is_refused_or_plays_on)
{
    fight f = begin_fight(_i, true);
    while (f.host.turn < TURNS)
        play_turn(&f);
    file sound = save_of(f.world);
    if (_i % 3 == 0)
        reload(f.world, rules_for(_i + 1, true));
    dice d = {~(uint64_t)_i};
    int accepted = 0;
    for (int i = 0; i < DAMAGED_SAVES; i++) {
        file save = damaged(sound, HEADER_SIZE, &d);
        uint64_t before = hash_of(f.world);
        oh_status status = oh_world_load(f.world, save.data, save.size, NULL);
        free(save.data);
        accepted += status == OH_OK;
        REQUIRE(status == OH_OK || (status == OH_FAILED && hash_of(f.world) == before), "a refusal changed the world");
        if (status == OH_OK)
            play_on(&f);
    }
    ck_assert(accepted > 0 && accepted < DAMAGED_SAVES);
    free(sound.data);
    oh_world_destroy(f.world);
}
END_TEST

/* Random fights seldom leave a hit waiting with every option, as this save does. */
START_TEST(a_damaged_fixture_is_refused_or_plays_on)
{
    file sound = read_fixture("version-1.ohsave");
    oh_world *world = world_under(fixture_rules(NULL));
    MUST(oh_world_subscribe(world, OH_ALL_EVENTS, true));
    dice d = {(uint64_t)_i};
    for (int i = 0; i < DAMAGED_SAVES; i++) {
        file save = damaged(sound, HEADER_SIZE, &d);
        oh_status status = oh_world_load(world, save.data, save.size, NULL);
        free(save.data);
        REQUIRE(status == OH_OK || status == OH_FAILED, "damage %d gave '%s'", i, oh_status_name(status));
        if (status == OH_OK) {
            MUST(oh_world_advance(world, 9 * OH_SECOND));
            MUST(oh_world_reload(world, oh_world_rules(world), NULL));
        }
        oh_world_events(world);
    }
    oh_world_destroy(world);
    free(sound.data);
}
END_TEST

START_TEST(a_damaged_recording_is_refused_or_plays)
{
    file sound = read_fixture("version-1.ohrec");
    file script = read_fixture("rules.lua");
    dice d = {(uint64_t)_i};
    for (int i = 0; i < DAMAGED_RECORDINGS; i++) {
        file recording = damaged(sound, i % 8 ? script.size : HEADER_SIZE, &d);
        oh_replay *replay;
        oh_status status = oh_replay_open(recording.data, recording.size, NULL, &replay, NULL);
        free(recording.data);
        status = status ? status : oh_replay_play(replay, 20 * OH_SECOND, NULL);
        if (status == OH_OK && i % 8 == 1) {
            oh_bytes *lua;
            status = oh_replay_scenario(replay, &(oh_stretch_def){"", 0, 20 * OH_SECOND}, &lua, NULL);
            oh_bytes_destroy(lua);
        }
        REQUIRE(status == OH_OK || status == OH_FAILED, "damage %d gave '%s'", i, oh_status_name(status));
        oh_replay_destroy(replay);
    }
    free(sound.data);
    free(script.data);
}
END_TEST

TCase *random_tests(int first_seed, int seeds)
{
    const TTest *tests[] = {
        a_fight_is_the_same_across_saves,         a_fight_with_reloads_and_rewinds_replays_and_seeks,
        a_fight_becomes_a_scenario_that_passes,   a_damaged_save_is_refused_or_plays_on,
        a_damaged_fixture_is_refused_or_plays_on, a_damaged_recording_is_refused_or_plays};
    TCase *group = tcase_create("random");
    for (uint32_t i = 0; i < COUNT(tests); i++)
        tcase_add_loop_test(group, tests[i], first_seed, first_seed + seeds);
    return group;
}
