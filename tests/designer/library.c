/* What only a game can ask: sheets from memory, tooltips for every definition, and an allocator that refuses. */
#include "../c/scarcity.h"
#include "../c/suite.h"

#include <onhit.h>

#include <check.h>
#include <stdlib.h>
#include <string.h>

static const char script[] = "local npcs, stats = sheet 'data/npcs.csv', sheet 'data/stats.tsv'\n"
                             "tags { 'Marked' } event 'Shot' { rounds = 0 } pool 'Health' { max = 100 }\n"
                             "unit 'Rat' { ResolveDamage = function(self, hit) hit.amount = npcs.rat.Cap end }\n"
                             "effect 'Idle' { description = 'For {duration} s.', duration = stats.Time(self.level),\n"
                             "  requires = self.owner:has 'Marked' }";

static oh_source source(const char *path, const char *text)
{
    return (oh_source){path, text, strlen(text)};
}

static oh_status load(oh_allocator allocator, oh_rules **rules)
{
    oh_source sources[] = {source("scripts/rats.lua", script), source("data/npcs.csv", "Name;Cap\nrat;2,5\n"),
                           source("data/stats.tsv", "\t1\t3\nTime\t4\t8\n")};
    return oh_rules_load(&(oh_rules_def){.sources = sources, .source_count = 3, .allocator = allocator}, rules, NULL);
}

static double damage_to_a_rat(oh_world *world)
{
    oh_unit rat;
    oh_hit hit;
    ck_assert_int_eq(oh_unit_spawn(world, oh_find_unit_kind(oh_world_rules(world), "Rat"), NULL, &rat), OH_OK);
    ck_assert_int_eq(oh_unit_damage(world, rat, 50, NULL, &hit), OH_OK);
    return hit.amount;
}

START_TEST(every_world_reads_the_sheet_that_the_rules_list)
{
    oh_rules *rules;
    ck_assert_int_eq(load((oh_allocator){0}, &rules), OH_OK);
    ck_assert_str_eq(oh_rules_file(rules, 0), "data/npcs.csv");
    /* The second has to run the files again, for a VM of its own. */
    oh_world *worlds[] = {oh_world_create(rules, NULL), oh_world_create(rules, NULL)};
    for (int i = 0; i < 2; i++) {
        ck_assert_double_eq(damage_to_a_rat(worlds[i]), 2.5);
        oh_world_destroy(worlds[i]);
    }
    oh_rules_release(rules);
}
END_TEST

START_TEST(a_patch_replaces_a_sheet)
{
    oh_rules *rules;
    oh_rules *patched;
    oh_source patch = source("data/npcs.csv", "Name,Cap\nrat,7\n");
    ck_assert_int_eq(load((oh_allocator){0}, &rules), OH_OK);
    ck_assert_int_eq(oh_rules_patch(rules, &patch, &patched, NULL), OH_OK);
    oh_world *world = oh_world_create(rules, NULL);
    ck_assert_int_eq(oh_world_reload(world, patched, NULL), OH_OK);
    ck_assert_double_eq(damage_to_a_rat(world), 7);
    oh_world_destroy(world);
    oh_rules_release(patched);
    oh_rules_release(rules);
}
END_TEST

struct wanted_text {
    const char *part;
    bool found;
};

static void look_for(void *user, const char *text, size_t size)
{
    struct wanted_text *wanted = user;
    ck_assert_uint_eq(strlen(text), size);
    wanted->found = strstr(text, wanted->part) != NULL;
}

START_TEST(every_definition_of_the_sample_game_has_a_tooltip)
{
    oh_rules *rules;
    ck_assert_int_eq(oh_rules_load(&(oh_rules_def){.folder = CHECKOUT}, &rules, NULL), OH_OK);
    ck_assert_uint_gt(oh_rules_describe(rules).definition_count, 0);
    oh_definition_info info;
    for (uint32_t i = 0; oh_rules_definition(rules, i, &info) == OH_OK; i++) {
        struct wanted_text name = {info.name};
        oh_write_tooltip(rules, info.name, NULL, (oh_writer){look_for, &name}, NULL);
        ck_assert_msg(name.found, "onhit describe %s fails", info.name);
    }
    oh_rules_release(rules);
}
END_TEST

/* False if one of the calls said that memory ran out. Otherwise each must have given its whole answer. */
static bool helps(const oh_rules *rules)
{
    oh_survey *survey;
    if (oh_survey_create(rules, &survey) == OH_OUT_OF_MEMORY)
        return false;
    struct wanted_text tooltip = {"For 6 s."};
    struct wanted_text types = {"---@field public Shot?"};
    oh_report *report;
    oh_status statuses[] = {oh_write_tooltip(rules, "Idle", &(oh_tooltip_def){.level = 2, .stacks = 1},
                                             (oh_writer){look_for, &tooltip}, NULL),
                            oh_write_types(survey, (oh_writer){look_for, &types}), oh_find_warnings(survey, &report)};
    bool answers[] = {tooltip.found, types.found, oh_report_count(report) == 2};
    oh_report_destroy(report);
    oh_survey_destroy(survey);
    bool whole = true;
    for (int i = 0; i < 3; i++) {
        ck_assert_msg(statuses[i] == OH_OUT_OF_MEMORY || (statuses[i] == OH_OK && answers[i]), "call %d gave %s", i,
                      oh_status_name(statuses[i]));
        whole = whole && statuses[i] == OH_OK;
    }
    return whole;
}

START_TEST(a_refused_allocation_is_reported_and_leaks_nothing)
{
    int failures = 0;
    scarcity memory = {0};
    for (int refused = 1; memory.countdown <= 0; refused++) {
        memory.countdown = refused;
        oh_rules *rules;
        oh_status status = load((oh_allocator){scarce_resize, &memory}, &rules);
        ck_assert(status == OH_OK || status == OH_OUT_OF_MEMORY);
        failures += status == OH_OK && !helps(rules);
        oh_rules_release(rules);
        ck_assert_uint_eq(memory.held, 0);
    }
    ck_assert_int_gt(failures, 10);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("library");
    tcase_set_timeout(tests, 240);
    tcase_add_test(tests, every_world_reads_the_sheet_that_the_rules_list);
    tcase_add_test(tests, a_patch_replaces_a_sheet);
    tcase_add_test(tests, every_definition_of_the_sample_game_has_a_tooltip);
    tcase_add_test(tests, a_refused_allocation_is_reported_and_leaks_nothing);
    Suite *suite = suite_create("designer");
    suite_add_tcase(suite, tests);
    return run_tests_of(suite);
}
