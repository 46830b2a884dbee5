/* Scenario files on top of a loaded project, and scenarios that follow each other. */
#include "support.h"

#include <stdio.h>

static const struct {
    const char *path, *text;
} stored[] = {
    {"game/onhit.lua", ""},
    {"game/registry.lua", "return { items = {}, power = 3 }"},
    {"game/numbers.csv", "Name,Life\nrat,30\n"},
    {"game/scripts/rules.lua", "local registry, numbers = require 'registry', sheet 'numbers.csv'\n"
                               "pool 'Health' { max = numbers.rat.Life } unit 'Rat' {}\n"
                               "for _, name in ipairs { 'Fang', 'Claw' } do\n"
                               "  table.insert(registry.items, name)\n"
                               "  item(name) { OnApply = function(self) self.owner:damage(registry.power) end }\n"
                               "end\n"
                               "effect 'Wet' { duration = 1 } effect 'Dry' { duration = 1 }\n"
                               "scenario('of the project', function() end)"},
    {"game/tests/helper.lua", "local n = 0\n"
                              "return { calls = 0, bump = function() n = n + 1 end, read = function() return n end }"},
    {"game/tests/late.lua", "local calls = 0 return function() calls = calls + 1 return calls end"},
    {"game/tests/plain.lua", "local helper = require 'helper'\n"
                             "scenario('bite', function()\n"
                             "  local rat = spawn 'Rat' rat:give 'Fang' rat:apply 'Wet' expect(rat.Health, 27)\n"
                             "  expect({ require('registry').power, sheet('numbers.csv').rat.Life }, { 3, 30 })\n"
                             "  expect(reload 'item \"Claw\" {}', true) rat:give 'Claw' expect(rat.Health, 27)\n"
                             "end)\n"
                             "scenario('fails', function() expect(helper.calls, 1) end)"},
    {"game/tests/declares.lua", "unit 'Own' { attributes = { Health = 5 } }\n"
                                "scenario('own', function() expect(spawn('Own').Health, 5) end)"},
    {"game/tests/lent.lua", "require 'declares' scenario('lent', function() expect(spawn('Own').Health, 5) end)"},
    {"game/tests/shares.lua",
     "local registry = require 'registry' registry.power = 7\n"
     "for _, name in ipairs(registry.items) do scenario(name, function()\n"
     "  local rat = spawn 'Rat' rat:give(name) expect({ rat.Health, #registry.items }, { 23, 2 })\n"
     "end) end"},
    {"game/tests/wrong.lua", "scenario('wrong', function() end)\nlocal _ = self.owner.Health > 1"},
    {"game/tests/meddles.lua",
     "local bump, count, list, class = require('helper').bump, 0, { 1, 2 }, { answer = 1 }\n"
     "local object, curved = setmetatable({}, { __index = class }), curve { 1, 2 }\n"
     "local keys, kept = pairs { a = 1, b = 2 }, nil\n"
     "shared = 1\n"
     "local function meddle() bump() local helper = require 'helper' expect(helper.read(), 1)\n"
     "  expect({ helper.calls, count, list, object.answer, shared }, { 0, 0, { 1, 2 }, 1, 1 })\n"
     "  expect({ kept, fresh, getmetatable(list) }, {})\n"
     "  expect({ keys(), require 'late'() }, { 'a', 1 })\n"
     "  expect(curved(2), 2)\n"
     "  helper.calls, count, list[1], class.answer, shared, fresh = 1, 1, 3, 2, nil, 1\n"
     "  setmetatable(list, {})\n"
     "  local rat = spawn 'Rat'\n"
     "  kept = snapshot()\n"
     "  reload 'unit \"Rat\" {}' rat:apply 'Wet'\n"
     "end\n"
     "scenario('first', meddle)\n"
     "scenario('fails', function() meddle() error 'meant' end)\n"
     "for i = 1, 3 do scenario('later', meddle) end"},
    {"game/tests/words.lua", "local words = ('a b'):gmatch '%a'\n"
                             "for i = 1, 2 do scenario('word', function() expect(words(), 'a') end) end"},
    {"game/tests/holes.lua",
     "local bar, slots = { 'Q', 'W', nil, 'R' }, {}\n"
     "scenario('grows', function() bar[4] = nil bar.x, bar.y = 1, 2 end)\n"
     "scenario('fills', function() expect(#bar, 4) for i = 1, 8 do slots[i] = i end end)\n"
     "scenario('counts', function() slots[1], slots[2], slots[8] = 1, 2, 8 expect(#slots, 2) end)"},
    {"game/tests/patches.lua", "require('helper').calls = 50\n"
                               "scenario('patch', function()\n"
                               "  reload 'pool \"Health\" { max = require(\"tests.helper\").calls }'\n"
                               "  expect(spawn('Rat').Health, 50)\n"
                               "end)"},
    {"game/tests/spends.lua", "for _ = 1, 600000 do end"},
    {"game/tests/rows.lua", "local rows = {} for i = 1, 20000 do rows[i] = {} end return rows"},
    {"game/tests/charged.lua", "local a, b = {}, {} require 'rows'\n"
                               "local function fill(list)\n"
                               "  for i = 1, 20000 do list[i] = i end for i = 1, 20000 do list[i] = nil end\n"
                               "end\n"
                               "scenario('a', function() fill(a) end) scenario('b', function() fill(b) end)\n"
                               "for i = 1, 2 do scenario('rows', function() expect(#require 'rows', 20000) end) end"},
    {"game/tests/many.lua", "for i = 1, 5000 do scenario('one', function() expect(spawn('Rat').Health, 30) end) end"},
    {"game/tests/hoards.lua", "for i = 1, 40 do scenario('hoard', function()\n"
                              "  hoard = {}\n"
                              "  for j = 1, i == 39 and 150 or 70 do hoard[j] = ('x'):rep(10000) .. j end\n"
                              "end) end"},
};

static int project_reads;

static const char *stored_text(const char *path)
{
    for (size_t i = 0; i < COUNT(stored); i++)
        if (strcmp(stored[i].path, path) == 0)
            return stored[i].text;
    return NULL;
}

static int64_t size_of(void *user, const char *path)
{
    (void)user;
    return stored_text(path) ? (int64_t)strlen(stored_text(path)) : -1;
}

static oh_bool read_stored(void *user, const char *path, void *buffer, size_t size)
{
    (void)user;
    project_reads += !strstr(path, "/tests/");
    memcpy(buffer, stored_text(path), size);
    return true;
}

static void list(void *user, const char *folder, oh_listing *listing)
{
    (void)user;
    if (strcmp(folder, "game/scripts") == 0)
        oh_listing_add(listing, "rules.lua");
}

static oh_rules_def game_with(const char *file)
{
    return (oh_rules_def){.folder = "game",
                          .scenario_file = file,
                          .files = {NULL, size_of, read_stored, list},
                          .allocator = counted_by(&memory)};
}

static oh_rules *load_game(void)
{
    oh_rules_def def = game_with(NULL);
    oh_rules *game;
    OK(oh_rules_load(&def, &game, NULL));
    return game;
}

enum { STORY = 2000 };

/* The load's report, and each scenario's name and report. It releases the rules. */
static oh_status tell(oh_status loaded, oh_rules *made, oh_report *report, char story[STORY])
{
    oh_scenario_info info;
    int size = snprintf(story, STORY, "%.300s", read_out(report));
    oh_status status = loaded;
    for (uint32_t i = 0; status != OH_OUT_OF_MEMORY && oh_rules_scenario(made, i, &info) == OH_OK; i++) {
        status = oh_scenario_run(made, i, NULL, &report);
        size += snprintf(story + size, STORY - (size_t)size, "%s: %.200s; ", info.name, read_out(report));
    }
    oh_rules_release(made);
    return status;
}

static oh_status add_and_tell(const oh_rules *game, const char *file, char story[STORY])
{
    oh_rules *made;
    oh_report *report;
    oh_status status = oh_rules_add_scenarios(game, file, &made, &report);
    return tell(status, made, report, story);
}

static const struct {
    const char *file, *says;
} files[] = {{"game/tests/plain.lua", "bite: ; fails: tests/plain.lua:7: error: expected 1, but got 0"},
             {"game/tests/declares.lua", "own: ; "},
             {"game/tests/lent.lua", "lent: ; "},
             {"game/tests/shares.lua", "Fang: ; Claw: ; "},
             {"game/tests/words.lua", "word: ; word: ; "},
             {"game/tests/holes.lua", "grows: ; fills: ; counts: ; "},
             {"game/tests/patches.lua", "patch: ; "},
             {"game/tests/wrong.lua", "tests/wrong.lua:2: error"},
             {"game/tests/absent.lua", "cannot be read"},
             {"game/scripts/rules.lua", "of the project: ; "},
             {"game/tests/meddles.lua", "first: ; fails: tests/meddles.lua:17: error: meant"},
             {"game/tests/meddles.lua", "; later: ; later: ; later: ; "}};

TEST(a_scenario_file_on_top_gives_what_a_whole_load_would_and_reads_only_itself)
{
    oh_rules *game = load_game();
    for (size_t i = 0; i < COUNT(files); i++) {
        char on_top[STORY];
        char whole[STORY];
        project_reads = 0;
        add_and_tell(game, files[i].file, on_top);
        ck_assert_int_eq(project_reads, !strstr(files[i].file, "/tests/"));
        oh_rules_def def = game_with(files[i].file);
        oh_rules *made;
        oh_report *report;
        oh_status status = oh_rules_load(&def, &made, &report);
        tell(status, made, report, whole);
        ck_assert_str_eq(on_top, whole);
        SAYS(on_top, files[i].says);
    }
    oh_rules *made = game;
    GIVES(OH_BAD_ARGUMENT, oh_rules_add_scenarios(game, NULL, &made, NULL));
    ck_assert_ptr_null(made);
    GIVES(OH_BAD_ARGUMENT, oh_rules_add_scenarios(NULL, files->file, &made, NULL));
    oh_rules_release(game);
}

static double health_with_fang(oh_world *in)
{
    oh_unit rat;
    const oh_rules *current = oh_world_rules(in);
    OK(oh_unit_spawn(in, oh_find_unit_kind(current, "Rat"), NULL, &rat));
    OK(oh_unit_give(in, rat, oh_find_definition(current, "Fang"), 1));
    double health;
    OK(oh_unit_get(in, rat, oh_find_attribute(current, "Health"), &health));
    return health;
}

TEST(a_file_that_declares_nothing_shares_the_project_and_outlives_it)
{
    oh_rules *game = load_game();
    oh_rules *guest;
    oh_rules *other;
    oh_definition_info infos[2];
    OK(oh_rules_add_scenarios(game, "game/tests/plain.lua", &guest, NULL));
    OK(oh_rules_add_scenarios(guest, "game/tests/meddles.lua", &other, NULL));
    OK(oh_rules_definition(game, 0, &infos[0]));
    OK(oh_rules_definition(other, 0, &infos[1]));
    ck_assert_ptr_eq(infos[0].name, infos[1].name);
    ck_assert(oh_rules_hash(guest) == oh_rules_hash(game));
    oh_rules_release(game);
    oh_world *worlds[] = {oh_world_create(guest, NULL), oh_world_create(guest, NULL)};
    oh_rules_release(guest);
    for (size_t i = 0; i < COUNT(worlds); i++) {
        NEAR(health_with_fang(worlds[i]), 27);
        OK(oh_world_reload(worlds[i], other, NULL));
        NEAR(health_with_fang(worlds[i]), 27);
        oh_world_destroy(worlds[i]);
    }
    /* The VM that waits for the next scenario goes with the rule set. */
    OK(oh_scenario_run(other, 0, NULL, NULL));
    oh_rules_release(other);
}

TEST(a_file_runs_once_for_all_its_scenarios)
{
    oh_rules_def def = game_with("game/tests/many.lua");
    oh_rules *made;
    OK(oh_rules_load(&def, &made, NULL));
    OK(oh_scenario_run(made, 0, NULL, NULL));
    size_t before = memory.requests;
    OK(oh_scenario_run(made, 1, NULL, NULL));
    ck_assert_uint_lt(memory.requests - before, 500);
    oh_rules_release(made);
}

TEST(each_scenario_has_its_whole_budget_of_memory_and_no_more)
{
    oh_limits ceiling = oh_no_limits();
    ceiling.scenario_bytes = 1000000;
    oh_rules_def def = game_with("game/tests/hoards.lua");
    def.ceiling = &ceiling;
    oh_rules *made;
    OK(oh_rules_load(&def, &made, NULL));
    for (uint32_t i = 0; i < 40; i++) {
        oh_report *report;
        oh_scenario_run(made, i, NULL, &report);
        const char *said = read_out(report);
        ck_assert_msg(i == 38 ? strstr(said, "(scenario_bytes)") != NULL : !*said, "scenario %u: %s", i, said);
    }
    oh_rules_release(made);
    def.scenario_file = "game/tests/charged.lua";
    OK(oh_rules_load(&def, &made, NULL));
    char story[STORY];
    tell(OH_OK, made, NULL, story);
    ck_assert_str_eq(story, "a: ; b: ; rows: ; rows: ; ");
}

TEST(a_file_on_top_has_what_is_left_of_the_project_s_budget)
{
    oh_limits ceiling = oh_no_limits();
    ceiling.load_instructions = 1000000;
    oh_source spending = text_source("scripts/spends.lua", stored_text("game/tests/spends.lua"));
    for (uint32_t count = 0; count < 2; count++) {
        oh_rules_def def = game_with(NULL);
        def.ceiling = &ceiling;
        def.sources = &spending;
        def.source_count = count;
        oh_rules *game;
        char story[STORY];
        OK(oh_rules_load(&def, &game, NULL));
        GIVES(count ? OH_FAILED : OH_OK, add_and_tell(game, "game/tests/spends.lua", story));
        oh_rules_release(game);
    }
}

TEST(a_required_file_s_scenarios_see_what_its_requirer_did)
{
    oh_source sources[] = {
        text_source("a.lua", "require('scripts.list')[1] = 'Fang' require 'scripts.z'"),
        text_source("scripts/list.lua", "return {}"),
        text_source("scripts/z.lua", "local size = #require('list')[1] scenario('z', function() expect(size, 4) end)")};
    oh_rules *made;
    OK(oh_rules_load(&(oh_rules_def){.sources = sources, .source_count = COUNT(sources)}, &made, NULL));
    OK(oh_scenario_run(made, 0, NULL, NULL));
    oh_rules_release(made);
}

static void hear_types(void *user, const char *text, size_t size)
{
    (void)size;
    *(bool *)user = strstr(text, "---| \"Own\"") && !strstr(strstr(text, "---| \"Own\"") + 1, "---| \"Own\"");
}

TEST(a_survey_keeps_the_names_and_uses_of_rule_sets_that_are_gone)
{
    oh_rules *game = load_game();
    oh_survey *survey;
    OK(oh_survey_create(game, &survey));
    for (size_t i = 0; i < 3; i++) {
        oh_rules *made;
        OK(oh_rules_add_scenarios(game, files[i].file, &made, NULL));
        OK(oh_survey_add(survey, made));
        oh_rules_release(made);
    }
    oh_rules_release(game);
    bool has_it_once = false;
    oh_report *report;
    OK(oh_write_types(survey, (oh_writer){hear_types, &has_it_once}));
    ck_assert(has_it_once);
    OK(oh_find_warnings(survey, &report));
    ck_assert_uint_eq(oh_report_count(report), 1);
    SAYS(oh_report_at(report, 0)->message, "nothing applies effect \"Dry\"");
    oh_report_destroy(report);
    oh_survey_destroy(survey);
}

static oh_rules *starved_game;
static char right_story[STORY];

static void add_while_starved(void)
{
    char story[STORY];
    QUIETLY(add_and_tell(starved_game, files->file, story) == OH_OUT_OF_MEMORY || strcmp(story, right_story) == 0,
            "a refused request gives: %s", story);
}

TEST(a_scenario_file_on_top_may_run_out_of_memory)
{
    starved_game = load_game();
    add_and_tell(starved_game, files->file, right_story);
    refuse_each_request(add_while_starved);
    oh_rules_release(starved_game);
}
