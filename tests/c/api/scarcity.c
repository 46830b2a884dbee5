/* Each allocation of the calls that memory.c leaves, refused in turn. Each gives an error or its right result. */
#include "support.h"

static const char script[] =
    "local npcs, growth = sheet 'npcs.csv', sheet 'growth.csv'\n"
    "local numbers = require 'numbers'\n"
    "attribute 'Power' { base = growth.Power(self.level) } pool 'Health' { max = npcs.rat.Life }\n"
    "effect 'Burn' { description = 'Burns.', duration = numbers.two, period = 1, OnTick = self.owner:damage(3) }\n"
    "item 'Torch' { OnHit = function(self, hit) hit.target:apply 'Burn' end } item 'Unused' {}\n"
    "unit 'Rat' { items = { Torch = 1 } }\n"
    "scenario('burning', function()\n"
    "  local a, b = spawn 'Rat', spawn('Rat', { at = { 1, 0, 0 } })\n"
    "  expect(b:damage(1, { source = a }).dealt, 1)\n"
    "  local before = snapshot()\n"
    "  advance(2)\n"
    "  expect({ b.Health, #a:enemies {}, raised 'OnTick', #errors() }, { 23, 1, 2, 0 })\n"
    "  restore(before)\n"
    "  print(b.Health, state_hash())\n"
    "end)\n"
    "scenario('reloading', function() expect(reload 'item \"Torch\" {}', true) end)\n"
    "scenario('failing', function() expect(spawn('Rat').Health, 1) end)\n";

static oh_rules *small;
static uint64_t digest, right_digest;
static oh_status right_status;

static oh_status load_small(const char *text, oh_rules **made, oh_report **report)
{
    oh_source sources[] = {text_source("rules.lua", text), text_source("scripts/numbers.lua", "return { two = 2 }"),
                           text_source("npcs.csv", "Name,Life,Cry\nrat,30,\"Eek, eek\"\n"),
                           text_source("growth.csv", "Level,1,10\nPower,10,40\n")};
    oh_rules_def def = {.sources = sources, .source_count = COUNT(sources), .allocator = counted_by(&memory)};
    return oh_rules_load(&def, made, report);
}

static void take_text(void *user, const char *text, size_t size)
{
    (void)user;
    digest = XXH3_64bits_withSeed(text, size, digest);
}

static oh_status take_report(oh_status status, oh_report **report)
{
    const char *text = read_out(*report);
    take_text(NULL, text, strlen(text));
    return status;
}

static oh_status take_rules(oh_status status, oh_rules **made)
{
    QUIETLY(!*made == (status != OH_OK), "the status and the rules disagree");
    digest += *made ? oh_rules_hash(*made) : 0;
    oh_rules_release(*made);
    return status;
}

static oh_status (*call)(void);

static void try_call(void)
{
    digest = 0;
    oh_status status = call();
    QUIETLY(status == OH_OUT_OF_MEMORY ? memory.requests >= memory.refuse_from
                                       : status == right_status && digest == right_digest,
            "a refused request gives '%s', and not the right result", oh_status_name(status));
}

static void require_error_or_right(oh_status (*tried)(void), oh_status expected)
{
    OK(load_small(script, &small, NULL));
    call = tried;
    digest = 0;
    GIVES(right_status = expected, call());
    right_digest = digest;
    refuse_each_request(try_call);
    oh_rules_release(small);
}

static oh_status load_sheets_and_modules(void)
{
    oh_rules *made;
    return take_rules(load_small(script, &made, NULL), &made);
}

TEST(a_load_of_sheets_and_modules_may_run_out_of_memory)
{
    require_error_or_right(load_sheets_and_modules, OH_OK);
}

/* The second load packs the declarations, and the third reads them back. */
static oh_status reload_twice(void)
{
    oh_source source =
        text_source("rules.lua", "local rise = curve { 1, 2 }\n"
                                 "for i = 1, 12 do effect('E' .. i) { duration = rise(self.level) } end");
    oh_rules_def def = {.sources = &source, .source_count = 1, .allocator = counted_by(&memory)};
    oh_rules *made = NULL;
    oh_status status = OH_OK;
    for (int i = 0; i < 3 && status == OH_OK; i++) {
        oh_rules *previous = made;
        def.previous = previous;
        status = oh_rules_load(&def, &made, NULL);
        oh_rules_release(previous);
    }
    return take_rules(status, &made);
}

TEST(reusing_declarations_may_run_out_of_memory)
{
    require_error_or_right(reload_twice, OH_OK);
}

static oh_status load_mistakes(void)
{
    oh_rules *made;
    oh_report *report;
    oh_status status = load_small("effect 'A' { duraton = 1 } item 'A' { OnHit = hit.target:apply 'B' }\n"
                                  "unit 'U' { extends = 'U' } error 'no'",
                                  &made, &report);
    return take_rules(take_report(status, &report), &made);
}

TEST(a_load_with_mistakes_lists_them_all_or_says_that_memory_ran_out)
{
    require_error_or_right(load_mistakes, OH_FAILED);
}

static oh_status patch_and_tweak(void)
{
    oh_source patch = text_source("patch.lua", "item 'Torch' {}");
    oh_tweak tweak = {"Burn", (const char *[]){"duration"}, 1, true, 2};
    oh_rules *made;
    oh_status status = take_rules(oh_rules_patch(small, &patch, &made, NULL), &made);
    return status ? status : take_rules(oh_rules_tweak(small, &tweak, &made, NULL), &made);
}

TEST(a_patch_or_tweak_may_run_out_of_memory)
{
    require_error_or_right(patch_and_tweak, OH_OK);
}

static oh_status write_help(void)
{
    oh_writer writer = {take_text, NULL};
    oh_survey *survey;
    oh_report *report;
    oh_status status = oh_survey_create(small, &survey);
    status = status ? status : take_report(oh_find_warnings(survey, &report), &report);
    status = status ? status : oh_write_tooltip(small, "Burn", NULL, writer, NULL);
    status = status ? status : oh_write_types(survey, writer);
    oh_survey_destroy(survey);
    return status;
}

TEST(help_for_designers_may_run_out_of_memory)
{
    require_error_or_right(write_help, OH_OK);
}

static uint32_t scenario;

static oh_status run_scenario(void)
{
    return oh_scenario_run(small, scenario, NULL, NULL);
}

TEST(a_scenario_that_runs_out_of_memory_neither_passes_nor_fails_wrongly)
{
    for (scenario = 0; scenario < 3; scenario++)
        require_error_or_right(run_scenario, scenario < 2 ? OH_OK : OH_FAILED);
}

static oh_snapshot *mid_fight;
static oh_bytes *saved;
static oh_status (*action)(oh_world *in);

/* In a new world, which has no spare memory. Its making does not count toward the request to refuse. */
static oh_status act_in_mid_fight(void)
{
    ledger plan = memory;
    memory.refuse_until = 0;
    oh_world *in = oh_world_create(small, &(oh_world_def){.allocator = counted_by(&memory)});
    QUIETLY(oh_world_restore(in, mid_fight) == OH_OK && oh_world_advance(in, OH_SECOND) == OH_OK, "no fight");
    uint64_t before = hash_of(in);
    plan.bytes = memory.bytes;
    memory = plan;
    oh_status status = action(in);
    plan = memory;
    memory.refuse_until = 0;
    QUIETLY(status == OH_OK || hash_of(in) == before, "a call that failed changed the world");
    QUIETLY(oh_world_advance(in, OH_SECOND) == OH_OK, "the world does not go on");
    digest += hash_of(in);
    oh_world_destroy(in);
    memory.requests = plan.requests;
    return status;
}

static oh_status save(oh_world *in)
{
    oh_bytes *bytes;
    oh_status status = oh_world_save(in, &bytes);
    QUIETLY(!bytes == (status != OH_OK), "the status and the save disagree");
    if (bytes)
        take_text(NULL, bytes->data, bytes->size);
    oh_bytes_destroy(bytes);
    return status;
}

static oh_status load(oh_world *in)
{
    return oh_world_load(in, saved->data, saved->size, NULL);
}

static oh_status restore(oh_world *in)
{
    return oh_world_restore(in, mid_fight);
}

TEST(a_save_a_load_or_a_restore_that_runs_out_of_memory_changes_nothing)
{
    oh_rules *other;
    OK(load_small(script, &other, NULL));
    oh_world *source = oh_world_create(other, NULL);
    for (int i = 0; i < 100; i++) {
        oh_unit rat;
        OK(oh_unit_spawn(source, oh_find_unit_kind(other, "Rat"), NULL, &rat));
        OK(oh_unit_apply(source, rat, oh_find_definition(other, "Burn"), NULL, NULL));
    }
    mid_fight = NULL;
    OK(oh_world_snapshot(source, &mid_fight));
    OK(oh_world_save(source, &saved));
    oh_status (*const actions[])(oh_world *) = {save, load, restore};
    for (uint32_t i = 0; i < COUNT(actions); i++) {
        action = actions[i];
        require_error_or_right(act_in_mid_fight, OH_OK);
    }
    oh_bytes_destroy(saved);
    oh_snapshot_destroy(mid_fight);
    oh_world_destroy(source);
    oh_rules_release(other);
}
