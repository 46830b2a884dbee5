#include "../c/scarcity.h"
#include "support.h"

#include <math.h>
#include <string.h>

#define POISON(damage, more)                                                                                           \
    "pool 'Health' { max = 1e6 } unit 'Dummy' {} unit 'Fly' {}"                                                        \
    "effect 'Poison' { duration = forever, period = 1, OnTick = { self.owner:damage(" #damage "), " more "} }"

static oh_unit dummy;

static oh_unit spawn_dummy(oh_world *world)
{
    oh_unit unit;
    MUST(oh_unit_spawn(world, oh_find_unit_kind(oh_world_rules(world), "Dummy"), NULL, &unit));
    return unit;
}

/* Its dummy loses 1 each second. */
static oh_world *poisoned(const oh_recording_def *def, const oh_allocator *allocator)
{
    oh_rules *rules = rules_from(POISON(1, ""));
    oh_world *world = oh_world_create(rules, &(oh_world_def){.allocator = allocator ? *allocator : (oh_allocator){0}});
    MUST(oh_world_record(world, def));
    dummy = spawn_dummy(world);
    MUST(oh_unit_apply(world, dummy, oh_find_definition(rules, "Poison"), NULL, NULL));
    oh_rules_release(rules);
    return world;
}

static void wait_for(oh_world *world, int seconds)
{
    for (int i = 0; i < 2 * seconds; i++)
        MUST(oh_world_advance(world, OH_SECOND / 2));
}

static double lost(oh_world *world, oh_unit unit)
{
    return 1e6 - value_of(world, unit, "Health");
}

static oh_recording_info described(oh_world *world)
{
    oh_recording_info info;
    MUST(oh_world_describe_recording(world, &info));
    return info;
}

static oh_replay *through_a_file(oh_world *world)
{
    file recording = recording_of(world);
    oh_replay *replay = replay_of(recording);
    free(recording.data);
    return replay;
}

/* Ends the world. */
static void require_it_replays(oh_world *world)
{
    oh_replay *replay = through_a_file(world);
    ck_assert_uint_eq(require_true_replay(replay), hash_of(world));
    oh_replay_destroy(replay);
    oh_world_destroy(world);
}

static void what_if(oh_replay *replay, const char *text)
{
    oh_rules *rules = rules_from(text);
    MUST(oh_replay_what_if(replay, rules, NULL));
    oh_rules_release(rules);
    MUST(oh_replay_play(replay, OH_FOREVER, NULL));
}

START_TEST(every_call_replays_without_the_host_and_recording_alters_nothing)
{
    tour plain = tour_create(_i, NULL);
    tour t = tour_create(_i, NULL);
    MUST(oh_world_record(t.world, &(oh_recording_def){OH_FOREVER, 1 << 20, 0}));
    for (tour *each = &plain; each; each = each == &plain ? &t : NULL) {
        tour_first_half(each);
        tour_second_half(each);
        tour_detours(each);
    }
    ck_assert_uint_eq(hash_of(t.world), hash_of(plain.world));
    require_it_replays(t.world);
    oh_world_destroy(plain.world);
}
END_TEST

START_TEST(a_recording_may_begin_in_the_thick_of_a_fight)
{
    tour t = tour_create(true, NULL);
    tour_first_half(&t);
    MUST(oh_world_force_rolls(t.world, OH_ROLLS_FAIL));
    MUST(oh_world_record(t.world, NULL));
    tour_second_half(&t);
    require_it_replays(t.world);
}
END_TEST

START_TEST(a_replay_finds_each_instance_in_a_crowd)
{
    enum { COUNT = 200 };
    oh_world *world = world_under(rules_from(POISON(1, "") "effect 'Mark' { duration = 9, stacking = 'separate' }"));
    oh_unit unit = spawn_dummy(world);
    MUST(oh_world_record(world, NULL));
    oh_instance marks[COUNT];
    for (int i = 0; i < COUNT; i++) {
        MUST(oh_unit_apply(world, unit, oh_find_definition(oh_world_rules(world), "Mark"), NULL, &marks[i]));
        MUST(oh_world_advance(world, 1));
    }
    for (int i = 0; i < COUNT / 2; i++)
        MUST(oh_instance_remove(world, marks[i * 7919 % COUNT]));
    require_it_replays(world);
}
END_TEST

START_TEST(calls_that_are_rejected_do_not_spoil_it)
{
    oh_world *world = poisoned(NULL, NULL);
    ck_assert_int_eq(oh_unit_damage(world, dummy, NAN, NULL, NULL), OH_BAD_ARGUMENT);
    ck_assert_int_eq(oh_unit_damage(world, dummy, 1, &(oh_hit_def){.tag_count = 3}, NULL), OH_BAD_ARGUMENT);
    ck_assert_int_eq(oh_unit_damage(world, (oh_unit){UINT64_MAX}, 1, NULL, NULL), OH_STALE_HANDLE);
    ck_assert_int_eq(oh_unit_damage(world, (oh_unit){dummy.id + 1}, 1, NULL, NULL), OH_STALE_HANDLE);
    ck_assert_int_eq(oh_unit_cancel(world, dummy, (oh_skill){12345}), OH_BAD_ARGUMENT);
    ck_assert_int_eq(oh_instance_remove(world, (oh_instance){99}), OH_STALE_HANDLE);
    ck_assert_int_eq(oh_world_advance(world, -1), OH_BAD_ARGUMENT);
    ck_assert_int_eq(oh_world_start(world, NULL, NULL), OH_BAD_ARGUMENT);
    ck_assert_int_eq(oh_world_load(world, "x", 1, NULL), OH_FAILED);
    wait_for(world, 2);
    require_it_replays(world);
}
END_TEST

START_TEST(a_seek_goes_to_any_moment_under_the_rules_of_then)
{
    oh_world *world = poisoned(NULL, NULL);
    wait_for(world, 12);
    reload(world, rules_from(POISON(100, "")));
    wait_for(world, 8);
    oh_replay *replay = _i ? through_a_file(world) : NULL;
    if (!replay)
        MUST(oh_world_replay(world, NULL, &replay));
    oh_world_destroy(world);
    static const double moments[][2] = {{13.25, 112}, {2.9, 2}, {3, 3}, {19, 712}, {0, 0}, {12, 12}, {500, 812}};
    for (uint32_t i = 0; i < COUNT(moments); i++) {
        MUST(oh_replay_seek(replay, oh_time_from_seconds(moments[i][0]), NULL));
        ck_assert_int_eq(oh_world_now(oh_replay_world(replay)), oh_time_from_seconds(fmin(moments[i][0], 20)));
        ck_assert_double_eq(lost(oh_replay_world(replay), dummy), moments[i][1]);
    }
    MUST(oh_replay_seek(replay, -1, NULL));
    ck_assert_int_eq(oh_unit_describe(oh_replay_world(replay), dummy, NULL), OH_STALE_HANDLE);
    oh_replay_destroy(replay);
}
END_TEST

START_TEST(playing_gives_events_and_seeking_does_not)
{
    oh_world *world = poisoned(NULL, NULL);
    wait_for(world, 9);
    oh_replay *replay;
    MUST(oh_world_replay(world, &(oh_world_def){.events = OH_EVENT_BIT(OH_EVENT_HIT)}, &replay));
    MUST(oh_replay_seek(replay, 3 * OH_SECOND, NULL));
    MUST(oh_replay_play(replay, 5 * OH_SECOND, NULL));
    oh_events events = oh_world_events(oh_replay_world(replay));
    ck_assert_uint_eq(events.count, 2);
    ck_assert_int_eq(events.items[0].time, 4 * OH_SECOND);
    oh_replay_destroy(replay);
    oh_world_destroy(world);
}
END_TEST

START_TEST(a_rewind_keeps_todays_rules_and_goes_on)
{
    oh_world *world = poisoned(NULL, NULL);
    wait_for(world, 12);
    reload(world, rules_from(POISON(100, "")));
    wait_for(world, 8);
    oh_report *report;
    MUST(oh_world_rewind(world, oh_time_from_seconds(7.25), &report));
    require_report(report, "effect \"Poison\" changed");
    ck_assert_double_eq(lost(world, dummy), 7);
    wait_for(world, 2);
    ck_assert_double_eq(lost(world, dummy), 207);
    ck_assert_int_eq(described(world).last, oh_time_from_seconds(9.25));
    require_it_replays(world);
}
END_TEST

START_TEST(a_what_if_gives_the_same_inputs_to_other_rules)
{
    oh_world *world = poisoned(NULL, NULL);
    wait_for(world, 6);
    reload(world, rules_from(POISON(100, "")));
    MUST(oh_unit_damage(world, dummy, 0.5, NULL, NULL));
    wait_for(world, 4);
    oh_replay *replay = through_a_file(world);
    MUST(oh_replay_seek(replay, 4 * OH_SECOND, NULL));
    what_if(replay, POISON(10, ""));
    ck_assert_double_eq(lost(oh_replay_world(replay), dummy), 64.5);
    oh_replay_info info = oh_replay_describe(replay);
    ck_assert_int_eq(info.same_until, oh_time_from_seconds(4.5));
    ck_assert_int_eq(info.differs_at, 5 * OH_SECOND);
    MUST(oh_replay_seek(replay, OH_FOREVER, NULL));
    ck_assert_double_eq(lost(oh_replay_world(replay), dummy), 406.5);
    oh_replay_destroy(replay);
    oh_world_destroy(world);
}
END_TEST

START_TEST(a_what_if_finds_the_hosts_units_when_the_rules_spawn_more)
{
    oh_world *world = poisoned(NULL, NULL);
    wait_for(world, 3);
    oh_unit late = spawn_dummy(world);
    oh_instance poison;
    MUST(oh_unit_apply(world, late, oh_find_definition(oh_world_rules(world), "Poison"), NULL, &poison));
    MUST(oh_unit_damage(world, late, 40, NULL, NULL));
    MUST(oh_instance_remove(world, poison));
    wait_for(world, 2);
    oh_replay *replay = through_a_file(world);
    what_if(replay, POISON(1, "self.owner:spawn 'Fly'"));
    oh_units units;
    MUST(oh_world_units(oh_replay_world(replay), &units));
    ck_assert_uint_eq(units.count, 7);
    ck_assert_double_eq(lost(oh_replay_world(replay), units.items[1]), 0);
    ck_assert_double_eq(lost(oh_replay_world(replay), units.items[4]), 40);
    oh_replay_destroy(replay);
    oh_world_destroy(world);
}
END_TEST

START_TEST(a_call_that_goes_otherwise_is_the_difference)
{
    static const char *const cases[][2] = {
        {"pool 'Health' { max = 1e6 } unit 'Dummy' {}", "oh_unit_apply cannot be called, as 'Poison' is not there"},
        {"pool 'Health' { max = 1e6 } unit 'Dummy' {} effect 'Poison' { duration = 1, requires = "
         "none(self.owner.alive) }",
         "oh_unit_apply gives 'requires', but gave 'ok'"}};
    oh_world *world = poisoned(NULL, NULL);
    oh_replay *replay = through_a_file(world);
    what_if(replay, cases[_i][0]);
    ck_assert_str_eq(oh_replay_describe(replay).difference, cases[_i][1]);
    oh_replay_destroy(replay);
    oh_world_destroy(world);
}
END_TEST

START_TEST(memory_stays_bounded_over_hours)
{
    scarcity memory = {0};
    oh_world *world = poisoned(NULL, &(oh_allocator){scarce_resize, &memory});
    wait_for(world, 1800);
    size_t early = memory.most_held;
    wait_for(world, 2 * 3600);
    ck_assert_uint_le(memory.most_held, early + early / 20);
    oh_recording_info info = described(world);
    ck_assert(info.last - info.first >= 600 * OH_SECOND && info.last - info.first <= 610 * OH_SECOND);
    MUST(oh_world_rewind(world, 0, NULL));
    ck_assert_int_eq(oh_world_now(world), info.first);
    ck_assert_double_eq(lost(world, dummy), oh_time_to_seconds(info.first));
    require_it_replays(world);
    ck_assert_uint_eq(memory.held, 0);
}
END_TEST

START_TEST(its_size_is_bounded_even_while_time_stands_still)
{
    enum { MOST = 400000 };
    oh_world *world = poisoned(&(oh_recording_def){OH_FOREVER, MOST, OH_SECOND}, NULL);
    for (int i = 0; i < 40000; i++) {
        MUST(oh_unit_damage(world, dummy, 1, NULL, NULL));
        if (i < 5000 && i % 500 == 0)
            reload(world, rules_from(POISON(2, "")));
        REQUIRE(described(world).bytes <= MOST + MOST / 4, "it has grown past its bound");
    }
    require_it_replays(world);
}
END_TEST

START_TEST(a_bad_recording_is_refused_with_the_reason)
{
    file good = read_fixture("version-1.ohrec");
    file save = read_fixture("version-1.ohsave");
    oh_replay *replay;
    oh_report *report;
    ck_assert_int_eq(oh_replay_open(good.data, good.size / 2, NULL, &replay, &report), OH_FAILED);
    ck_assert_ptr_null(replay);
    require_report(report, "cut short");
    ck_assert_int_eq(oh_replay_open(save.data, save.size, NULL, &replay, &report), OH_FAILED);
    require_report(report, "it is a save");
    good.data[VERSION_AT] = 9;
    ck_assert_int_eq(oh_replay_open(good.data, good.size, NULL, &replay, &report), OH_FAILED);
    require_report(report, "newer release");
    free(good.data);
    free(save.data);
}
END_TEST

/* The fixture's script begins with a comment, which makes room for another first line. */
START_TEST(a_recordings_scripts_are_text_in_the_sandbox)
{
    static const char *const cases[][2] = {{"\x1bLua", "compiled Lua"},
                                           {"io.open('x') --", "'io'"},
                                           {"require 'tests.demo' --", "there is no tests/demo.lua"},
                                           {"sheet 'a.csv' --", "a.csv"}};
    file recording = read_fixture("version-1.ohrec");
    char *script = recording.data;
    while (strncmp(script, "-- Small", 8) != 0)
        script++;
    memcpy(script, cases[_i][0], strlen(cases[_i][0]));
    reseal(recording);
    oh_replay *replay;
    oh_report *report;
    ck_assert_int_eq(oh_replay_open(recording.data, recording.size, NULL, &replay, &report), OH_FAILED);
    require_report(report, cases[_i][1]);
    free(recording.data);
}
END_TEST

START_TEST(a_recording_that_runs_out_of_memory_says_so_and_spares_the_world)
{
    scarcity memory = {0};
    oh_world *world = poisoned(NULL, &(oh_allocator){scarce_resize, &memory});
    wait_for(world, 2);
    memory.countdown = 1;
    wait_for(world, 10);
    ck_assert_double_eq(lost(world, dummy), 12);
    ck_assert_int_eq(oh_world_rewind(world, 0, NULL), OH_OUT_OF_MEMORY);
    MUST(oh_world_record(world, NULL));
    wait_for(world, 1);
    require_it_replays(world);
    ck_assert_uint_eq(memory.held, 0);
}
END_TEST

static oh_status use_every_call(oh_world *world, const oh_world_def *def)
{
    oh_bytes *recording;
    oh_bytes *lua = NULL;
    oh_replay *replays[2] = {0};
    oh_status status = oh_world_recording(world, &recording);
    status = status ? status : oh_replay_open(recording->data, recording->size, def, &replays[0], NULL);
    status = status ? status : oh_replay_play(replays[0], OH_FOREVER, NULL);
    status = status ? status : oh_world_replay(world, def, &replays[1]);
    status = status ? status : oh_replay_scenario(replays[1], NULL, &lua, NULL);
    status = status ? status : oh_world_rewind(world, OH_SECOND / 3, NULL);
    oh_bytes_destroy(recording);
    oh_bytes_destroy(lua);
    oh_replay_destroy(replays[0]);
    oh_replay_destroy(replays[1]);
    return status;
}

START_TEST(running_out_of_memory_anywhere_is_reported_and_leaks_nothing)
{
    scarcity memory = {0};
    oh_world_def def = {.allocator = {scarce_resize, &memory}};
    /* Most allocations are Lua's own, so it takes longer and longer strides. */
    for (int failing = 1, left = 0; !left; failing += 1 + failing / 24) {
        oh_world *world = poisoned(NULL, &def.allocator);
        wait_for(world, 1);
        reload(world, rules_from(POISON(2, "")));
        memory.countdown = failing;
        oh_status status = use_every_call(world, &def);
        left = memory.countdown;
        ck_assert_msg(status == OH_OK || (!left && status == OH_OUT_OF_MEMORY), "%d gave %d", failing, status);
        memory.countdown = 0;
        oh_world_destroy(world);
        ck_assert_uint_eq(memory.held, 0);
    }
}
END_TEST

START_TEST(calls_on_a_world_that_is_not_recording_are_errors)
{
    oh_world *world = poisoned(NULL, NULL);
    MUST(oh_world_stop_recording(world));
    oh_bytes *bytes;
    oh_replay *replay;
    ck_assert_int_eq(oh_world_recording(world, &bytes), OH_BAD_ARGUMENT);
    ck_assert_int_eq(oh_world_replay(world, NULL, &replay), OH_BAD_ARGUMENT);
    ck_assert_int_eq(oh_world_rewind(world, 0, NULL), OH_BAD_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(oh_world_last_error(world), "not recording"));
    ck_assert_int_eq(oh_world_record(world, &(oh_recording_def){0}), OH_BAD_ARGUMENT);
    ck_assert_int_eq(oh_replay_play(NULL, 0, NULL), OH_BAD_ARGUMENT);
    oh_world_destroy(world);
}
END_TEST

TCase *recording_tests(void)
{
    TCase *group = tcase_create("recordings");
    tcase_add_loop_test(group, every_call_replays_without_the_host_and_recording_alters_nothing, 0, 2);
    tcase_add_test(group, a_recording_may_begin_in_the_thick_of_a_fight);
    tcase_add_test(group, a_replay_finds_each_instance_in_a_crowd);
    tcase_add_test(group, calls_that_are_rejected_do_not_spoil_it);
    tcase_add_loop_test(group, a_seek_goes_to_any_moment_under_the_rules_of_then, 0, 2);
    tcase_add_test(group, playing_gives_events_and_seeking_does_not);
    tcase_add_test(group, a_rewind_keeps_todays_rules_and_goes_on);
    tcase_add_test(group, a_what_if_gives_the_same_inputs_to_other_rules);
    tcase_add_test(group, a_what_if_finds_the_hosts_units_when_the_rules_spawn_more);
    tcase_add_loop_test(group, a_call_that_goes_otherwise_is_the_difference, 0, 2);
    tcase_add_test(group, memory_stays_bounded_over_hours);
    tcase_add_test(group, its_size_is_bounded_even_while_time_stands_still);
    tcase_add_test(group, a_bad_recording_is_refused_with_the_reason);
    tcase_add_loop_test(group, a_recordings_scripts_are_text_in_the_sandbox, 0, 4);
    tcase_add_test(group, a_recording_that_runs_out_of_memory_says_so_and_spares_the_world);
    tcase_add_test(group, running_out_of_memory_anywhere_is_reported_and_leaks_nothing);
    tcase_add_test(group, calls_on_a_world_that_is_not_recording_are_errors);
    return group;
}
