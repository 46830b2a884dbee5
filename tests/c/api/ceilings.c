/* The host's ceiling over a project's limits, and the two limits that stop a world. */
#include "support.h"

/* Each of its instructions is counted as one, but follows a chain of nearly 2,000 tables. */
#define SLOW_LOOP "local t = {} for _ = 1, 1900 do t = setmetatable({}, { __index = t }) end while not t.x do end"

static const char greedy[] =
    "project 'Greedy' { limits = { rule_instructions = forever, load_instructions = forever, work = forever,\n"
    "  scenario_instructions = forever, units = 5000, call_seconds = forever } }";
static const char script[] =
    "attribute 'Count' {} pool 'Health' { max = 100 } unit 'Dummy' {}\n"
    "item 'Long' { OnApply = function(self) for _ = 1, 1.5e6 do end self.owner:set('Count', 1) end }\n"
    "item 'Slow' { OnApply = function() " SLOW_LOOP " end }\n"
    "item 'Beat' { period = 0.001, OnTick = self.owner:change('Count', 1) }\n"
    "effect 'Spore' { duration = forever, stacking = 'separate', period = 1, OnTick = self.owner:apply 'Spore' }\n"
    "scenario('slow', function() " SLOW_LOOP " end)";

static oh_status load_under(const oh_limits *ceiling, const char *text, oh_rules **loaded, oh_report **report)
{
    oh_source sources[] = {text_source("onhit.lua", greedy), text_source("rules.lua", text)};
    oh_rules_def def = oh_default_rules_def();
    def.sources = sources;
    def.source_count = COUNT(sources);
    def.ceiling = ceiling;
    def.allocator = counted_by(&memory);
    return oh_rules_load(&def, loaded, report);
}

static void play_under(const oh_limits *ceiling)
{
    oh_world_destroy(world);
    oh_rules_release(rules);
    OK(load_under(ceiling, script, &rules, NULL));
    oh_world_def def = oh_default_world_def();
    def.allocator = counted_by(&memory);
    world = oh_world_create(rules, &def);
}

/* Only what would never end is given this, so no test depends on the machine's speed. */
static oh_limits with_little_time(void)
{
    oh_limits ceiling = oh_no_limits();
    ceiling.call_seconds = 0.2;
    return ceiling;
}

TEST(a_project_raises_its_limits_unless_a_ceiling_is_lower)
{
    play_under(NULL);
    oh_unit unit = spawn("Dummy");
    give(unit, "Long");
    ck_assert(get(unit, "Count") == 1);

    oh_limits ceiling = oh_untrusted_limits();
    play_under(&ceiling);
    give(spawn("Dummy"), "Long");
    SAYS(take_event(OH_EVENT_ERROR)->diagnostic->message, "(rule_instructions)");
}

TEST(a_ceiling_lowers_the_defaults_too_and_holds_for_a_patch)
{
    oh_limits ceiling = oh_no_limits();
    ceiling.nesting = 20;
    play_under(&ceiling);
    oh_source patch = text_source("patch.lua", "local x = self.stacks for _ = 1, 30 do x = x + 1 end");
    oh_rules *made;
    oh_report *report;
    GIVES(OH_FAILED, oh_rules_patch(rules, &patch, &made, &report));
    const char *said = read_out(report);
    SAYS(said, "limit of 20 deep (nesting)");
}

TEST(a_load_and_a_scenario_end_when_their_processor_time_is_spent)
{
    oh_limits ceiling = with_little_time();
    oh_rules *loaded;
    oh_report *report;
    GIVES(OH_FAILED, load_under(&ceiling, SLOW_LOOP, &loaded, &report));
    const char *said = read_out(report);
    SAYS(said, "rules.lua:1: error: its processor time passed the limit of 0.2 (call_seconds)");
    play_under(&ceiling);
    GIVES(OH_FAILED, oh_scenario_run(rules, 0, NULL, &report));
    said = read_out(report);
    SAYS(said, "(call_seconds)");
}

TEST(declaring_the_project_again_does_not_renew_the_loads_budget)
{
    oh_source source =
        text_source("onhit.lua", "while true do project 'P' { limits = { load_instructions = 9000 } } end");
    oh_rules *loaded;
    oh_report *report;
    GIVES(OH_FAILED, oh_rules_load(&(oh_rules_def){.sources = &source, .source_count = 1}, &loaded, &report));
    const char *said = read_out(report);
    SAYS(said, "(load_instructions)");
}

static void check_stopped_until_restored(oh_status status, const char *limit, oh_snapshot *snapshot)
{
    GIVES(OH_STOPPED, status);
    SAYS(oh_world_last_error(world), limit);
    GIVES(OH_STOPPED, oh_world_advance(world, 1));
    OK(oh_world_restore(world, snapshot));
    oh_snapshot_destroy(snapshot);
    advance(1);
}

TEST(a_slow_rule_stops_the_world_when_its_processor_time_is_spent)
{
    oh_limits ceiling = with_little_time();
    play_under(&ceiling);
    oh_unit unit = spawn("Dummy");
    oh_snapshot *snapshot = NULL;
    OK(oh_world_snapshot(world, &snapshot));
    check_stopped_until_restored(oh_unit_give(world, unit, named("Slow"), 1), "(call_seconds)", snapshot);
}

TEST(a_step_of_years_stops_the_world_when_its_processor_time_is_spent)
{
    oh_limits ceiling = with_little_time();
    play_under(&ceiling);
    oh_snapshot *snapshot = NULL;
    OK(oh_world_snapshot(world, &snapshot));
    give(spawn("Dummy"), "Beat");
    check_stopped_until_restored(oh_world_advance(world, 1000000000 * OH_SECOND), "(call_seconds)", snapshot);
}

TEST(a_world_is_stopped_before_its_memory_passes_the_limit)
{
    oh_limits ceiling = oh_no_limits();
    ceiling.world_bytes = 1e6;
    play_under(&ceiling);
    oh_snapshot *snapshot = NULL;
    OK(oh_world_snapshot(world, &snapshot));
    size_t before = memory.bytes;
    apply(spawn("Dummy"), "Spore");
    oh_status status = oh_world_advance(world, 100 * OH_SECOND);
    ck_assert_uint_lt(memory.bytes - before, 1100000);
    check_stopped_until_restored(status, "limit of 1000000 (world_bytes)", snapshot);
}

TEST(a_save_that_would_pass_the_limit_on_memory_is_refused_and_the_world_goes_on)
{
    play_under(NULL);
    for (int i = 0; i < 4000; i++)
        spawn("Dummy");
    oh_bytes *save;
    OK(oh_world_save(world, &save));
    oh_limits ceiling = oh_no_limits();
    ceiling.world_bytes = 2e5;
    play_under(&ceiling);
    oh_report *report;
    GIVES(OH_FAILED, oh_world_load(world, save->data, save->size, &report));
    const char *said = read_out(report);
    SAYS(said, "(world_bytes)");
    spawn("Dummy");
    oh_bytes_destroy(save);
}

static oh_bytes *record_a_long_rule(void)
{
    play_under(NULL);
    oh_recording_def def = oh_default_recording_def();
    OK(oh_world_record(world, &def));
    give(spawn("Dummy"), "Long");
    advance(1);
    oh_bytes *recording;
    OK(oh_world_recording(world, &recording));
    return recording;
}

/* Gives the moment of the first difference. */
static oh_time replay_under(const oh_limits *ceiling, const oh_bytes *recording)
{
    oh_world_def def = oh_default_world_def();
    def.ceiling = ceiling;
    oh_replay *replay;
    OK(oh_replay_open(recording->data, recording->size, &def, &replay, NULL));
    OK(oh_replay_play(replay, OH_FOREVER, NULL));
    oh_time differs_at = oh_replay_describe(replay).differs_at;
    oh_replay_destroy(replay);
    return differs_at;
}

TEST(a_recordings_scripts_are_under_a_ceiling_unless_the_host_lifts_it)
{
    oh_bytes *recording = record_a_long_rule();
    oh_limits none = oh_no_limits();
    ck_assert(replay_under(NULL, recording) != OH_FOREVER);
    ck_assert(replay_under(&none, recording) == OH_FOREVER);
    oh_bytes_destroy(recording);
}

TEST(the_calls_in_a_recording_share_their_processor_time)
{
    /* Each rule is cut short here, and takes milliseconds in the replay. */
    oh_limits brief = oh_no_limits();
    brief.rule_instructions = 1000;
    play_under(&brief);
    oh_recording_def recording_def = oh_default_recording_def();
    OK(oh_world_record(world, &recording_def));
    for (int i = 0; i < 3000; i++)
        give(spawn("Dummy"), "Long");
    oh_bytes *recording;
    OK(oh_world_recording(world, &recording));
    oh_limits ceiling = with_little_time();
    oh_world_def def = oh_default_world_def();
    def.ceiling = &ceiling;
    oh_replay *replay;
    oh_report *report;
    OK(oh_replay_open(recording->data, recording->size, &def, &replay, NULL));
    GIVES(OH_FAILED, oh_replay_play(replay, OH_FOREVER, &report));
    const char *said = read_out(report);
    SAYS(said, "one second of the recording passed the limit of 0.2 (call_seconds)");
    oh_replay_destroy(replay);
    oh_bytes_destroy(recording);
}
