#include "support.h"

#include <stdlib.h>
#include <string.h>

static char *scenario_of(oh_world *world, const oh_stretch_def *def, const char *note)
{
    oh_replay *replay;
    oh_bytes *lua;
    oh_report *report;
    MUST(oh_world_replay(world, NULL, &replay));
    oh_status status = oh_replay_scenario(replay, def, &lua, &report);
    REQUIRE(status == OH_OK, "%s", oh_report_at(report, oh_report_count(report) - 1)->text);
    if (note)
        require_report(report, note);
    else
        oh_report_destroy(report);
    oh_replay_destroy(replay);
    return file_of(lua).data;
}

static void require_text(const char *lua, const char *text)
{
    REQUIRE(strstr(lua, text), "the scenario lacks %s", text);
}

/* The expectations are only a sample of the state, so this adds one on all of it. */
START_TEST(a_scenario_of_every_call_reaches_the_very_same_state)
{
    tour t = tour_create(false, NULL);
    MUST(oh_world_record(t.world, NULL));
    tour_first_half(&t);
    tour_second_half(&t);
    oh_stretch_def def = oh_default_stretch_def();
    def.from = _i ? OH_SECOND - 5 : 0;
    char *lua = scenario_of(t.world, &def, NULL);
    size_t size = strlen(lua) + 100;
    char *stricter = malloc(size);
    (void)snprintf(stricter, size, "%.*s expect(state_hash(), '%016llx') end)", (int)(strlen(lua) - strlen("end)\n")),
                   lua, (unsigned long long)hash_of(t.world));
    file rules = read_fixture("rules.lua");
    ck_assert_int_eq(run_scenario(rules.data, stricter), OH_OK);
    ck_assert(_i == !strstr(lua, "start(\"Raid\")"));
    free(rules.data);
    free(stricter);
    free(lua);
    oh_world_destroy(t.world);
}
END_TEST

START_TEST(a_scenario_follows_restores_and_says_that_it_lacks_the_hosts_space)
{
    tour t = tour_create(true, NULL);
    MUST(oh_world_record(t.world, NULL));
    tour_first_half(&t);
    tour_detours(&t);
    char *lua = scenario_of(t.world, NULL, "the game's own space");
    require_text(strstr(lua, "host.resume") + 1, "host.resume");
    free(lua);
    oh_world_destroy(t.world);
}
END_TEST

#define DUMMY(damage)                                                                                                  \
    "pool 'Health' { max = 100 } unit 'Dummy' {}"                                                                      \
    "effect 'Poison' { duration = 9, period = 1, OnTick = self.owner:damage(" #damage ") }"

static oh_world *played(const char *text, const char *kind, const char *effect, const char *team)
{
    oh_world *world = world_under(rules_from(text));
    const oh_rules *rules = oh_world_rules(world);
    oh_spawn_def def = oh_default_spawn_def();
    def.team = team;
    oh_unit unit;
    MUST(oh_world_record(world, NULL));
    MUST(oh_unit_spawn(world, oh_find_unit_kind(rules, kind), &def, &unit));
    MUST(oh_unit_apply(world, unit, oh_find_definition(rules, effect), NULL, NULL));
    for (int i = 0; i < 200; i++)
        MUST(oh_world_advance(world, OH_SECOND / 60));
    return world;
}

START_TEST(a_scenario_reads_well_and_fails_once_the_rules_change)
{
    oh_world *world = played(DUMMY(2), "Dummy", "Poison", NULL);
    char *lua = scenario_of(world, NULL, NULL);
    require_text(lua, "  spawn(\"Dummy\", {})\n  unit(1):apply(\"Poison\")\n  advance(200 / 60)\n");
    require_text(lua, "  expect(unit(1).Health, 94)\n  expect(unit(1):stacks(\"Poison\"), 1)\n");
    ck_assert_int_eq(run_scenario(DUMMY(2), lua), OH_OK);
    ck_assert_int_eq(run_scenario(DUMMY(3), lua), OH_FAILED);
    free(lua);
    oh_world_destroy(world);
}
END_TEST

START_TEST(a_stretch_ends_where_it_is_told_under_the_rules_that_it_is_given)
{
    oh_world *world = played(DUMMY(2), "Dummy", "Poison", NULL);
    oh_stretch_def def = {"Stronger", OH_SECOND * 3 / 2, OH_SECOND * 5 / 2, rules_from(DUMMY(30))};
    char *lua = scenario_of(world, &def, NULL);
    require_text(lua, "  )\n  advance(1)\n");
    require_text(lua, "expect(unit(1).Health, 68)");
    ck_assert_int_eq(run_scenario(DUMMY(30), lua), OH_OK);
    free(lua);
    oh_rules_release(def.rules);
    oh_world_destroy(world);
}
END_TEST

START_TEST(names_stay_text)
{
    static const char nasty[] = "\") error('ran') --\\\n]]\r\0011\xc3\xa9";
    static const char text[] =
        "pool 'Health' { max = 100 } unit 'a\") error(1) --' {} effect 'b]]\\\\' { duration = 9 }";
    oh_world *world = played(text, "a\") error(1) --", "b]]\\", nasty);
    oh_stretch_def def = oh_default_stretch_def();
    def.name = nasty;
    char *lua = scenario_of(world, &def, NULL);
    ck_assert_int_eq(run_scenario(text, lua), OH_OK);
    oh_rules *alone = rules_from(lua);
    oh_scenario_info info;
    MUST(oh_rules_scenario(alone, 0, &info));
    ck_assert_str_eq(info.name, nasty);
    oh_rules_release(alone);
    free(lua);
    oh_world_destroy(world);
}
END_TEST

START_TEST(errors_in_rules_are_expected_too)
{
    static const char text[] = "pool 'Health' { max = 100 } unit 'Dummy' {}"
                               "effect 'Bug' { duration = 9, period = 1, OnTick = function() error 'oh' end }";
    oh_world *world = played(text, "Dummy", "Bug", NULL);
    char *lua = scenario_of(world, NULL, NULL);
    require_text(lua, "expect(#errors(), 3)");
    ck_assert_int_eq(run_scenario(text, lua), OH_OK);
    free(lua);
    oh_world_destroy(world);
}
END_TEST

START_TEST(units_keep_their_numbers_after_a_spawn_that_failed)
{
    static const char text[] = DUMMY(1) "unit 'Dud' { duration = self.source.Health }";
    oh_world *world = played(text, "Dummy", "Poison", NULL);
    const oh_rules *rules = oh_world_rules(world);
    ck_assert_int_eq(oh_unit_spawn(world, oh_find_unit_kind(rules, "Dud"), NULL, NULL), OH_BAD_ARGUMENT);
    MUST(oh_unit_spawn(world, oh_find_unit_kind(rules, "Dummy"), NULL, NULL));
    char *lua = scenario_of(world, NULL, NULL);
    require_text(lua, "expect(unit(3).Health, 100)");
    free(lua);
    oh_world_destroy(world);
}
END_TEST

START_TEST(a_scenario_that_would_not_pass_is_not_handed_over)
{
    oh_world *world =
        played("project 'P' { limits = { scenario_instructions = 200 } }" DUMMY(1), "Dummy", "Poison", NULL);
    oh_replay *replay;
    oh_bytes *lua;
    oh_report *report;
    MUST(oh_world_replay(world, NULL, &replay));
    ck_assert_int_eq(oh_replay_scenario(replay, NULL, &lua, &report), OH_FAILED);
    ck_assert_ptr_null(lua);
    require_report(report, "scenario_instructions");
    oh_replay_destroy(replay);
    oh_world_destroy(world);
}
END_TEST

START_TEST(a_mistaken_use_of_host_fails_the_scenario)
{
    static const char *const mistakes[] = {"host.resume 'x'",
                                           "host.unit(2)",
                                           "host.instance(nil, 'Poison')",
                                           "host.group { 1 }",
                                           "host.control(spawn 'Dummy')",
                                           "host.move(spawn 'Dummy', { 1e99, 0, 0 })",
                                           "local u = spawn 'Dummy' host.contact(u:apply 'Poison', u)"};
    char lua[200];
    (void)snprintf(lua, sizeof lua, "scenario('', function() %s end)", mistakes[_i]);
    ck_assert_int_eq(run_scenario(DUMMY(1), lua), OH_FAILED);
}
END_TEST

TCase *scenario_tests(void)
{
    TCase *group = tcase_create("scenarios");
    tcase_add_loop_test(group, a_scenario_of_every_call_reaches_the_very_same_state, 0, 2);
    tcase_add_test(group, a_scenario_follows_restores_and_says_that_it_lacks_the_hosts_space);
    tcase_add_test(group, a_scenario_reads_well_and_fails_once_the_rules_change);
    tcase_add_test(group, a_stretch_ends_where_it_is_told_under_the_rules_that_it_is_given);
    tcase_add_test(group, names_stay_text);
    tcase_add_test(group, errors_in_rules_are_expected_too);
    tcase_add_test(group, units_keep_their_numbers_after_a_spawn_that_failed);
    tcase_add_test(group, a_scenario_that_would_not_pass_is_not_handed_over);
    tcase_add_loop_test(group, a_mistaken_use_of_host_fails_the_scenario, 0, 7);
    return group;
}
