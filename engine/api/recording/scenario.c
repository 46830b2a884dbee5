/* A stretch of a recording as a scenario: a save, the calls, and expectations on how they end. */
#include "api/api.h"
#include "api/recording/lua_text.h"
#include "api/recording/tape.h"
#include "lua/script.h"
#include "world/saves.h"

typedef struct scribe {
    oh_world *world;
    oh_text out, line;
    oh_time waited;  /* Steps in a row are written as one. */
    uint64_t errors; /* In rules, since the last line. */
} scribe;

oh_stretch_def oh_default_stretch_def(void)
{
    return (oh_stretch_def){.name = "Saved play", .to = OH_FOREVER};
}

/* A scenario fails on errors that it does not take. */
static void expect_errors(scribe *s)
{
    if (s->errors)
        oh_text_format(&s->out, "  expect(#errors(), %llu)\n", (unsigned long long)s->errors);
    s->errors = 0;
}

static void write_wait(scribe *s)
{
    if (s->waited >= 0) {
        oh_text_format(&s->out, "  advance(");
        oh_lua_write_time(&s->out, s->waited);
        oh_text_format(&s->out, ")\n");
    }
    s->waited = -1;
    expect_errors(s);
}

static void write_state(void *user)
{
    scribe *s = user;
    write_wait(s);
    oh_text_clear(&s->line);
    oh_save_file_write(s->world, &s->line, false);
    oh_text_format(&s->out, "  host.resume(\n    ");
    oh_lua_write_bytes(&s->out, s->line.bytes, s->line.size, true);
    oh_text_format(&s->out, "\n  )\n");
    s->out.failed |= s->line.failed;
    /* A load may report faults, and may mark them as reported, so it is made here as well. */
    oh_report *notes = s->line.failed ? NULL : oh_report_create(&s->out.allocator);
    oh_log_take(s->world);
    s->out.failed |= !notes || !oh_save_file_load(s->world, s->line.bytes, s->line.size, notes);
    oh_report_destroy(notes);
    s->errors += oh_log_take(s->world).count;
    expect_errors(s);
}

static oh_status write_call(void *user, const oh_input *input, const oh_argument *arguments)
{
    enum { MOST_UNTAKEN_ERRORS = OH_MOST_DIAGNOSTICS / 4 };
    scribe *s = user;
    bool waits = input == oh_input_numbered(OH_INPUT_world_advance);
    if (!waits || s->errors > MOST_UNTAKEN_ERRORS)
        write_wait(s);
    oh_text_clear(&s->line);
    if (!waits)
        oh_lua_write_call(s->world, &s->line, input, arguments);
    const struct oh_counters *is = &s->world->state.is;
    uint64_t serials = is->unit_serial + is->instance_serial;
    oh_status status = input->perform(s->world, arguments);
    if (status > OH_REFUSED) {
        /* A call that a mistake in the rules cut short would stop a scenario, so what it left behind is loaded. */
        if (oh_log_take(s->world).count || serials != is->unit_serial + is->instance_serial)
            write_state(s);
        return status;
    }
    s->errors += oh_log_take(s->world).count;
    if (waits) {
        s->waited = (s->waited < 0 ? 0 : s->waited) + arguments[0].time;
        return status;
    }
    oh_text_format(&s->out, "  %.*s\n", (int)s->line.size, oh_text_string(&s->line));
    s->out.failed |= s->line.failed;
    expect_errors(s);
    return status;
}

/* Leaves the expected value to the caller. */
static void begin_expectation(scribe *s, const oh_unit_data *unit, const char *before, const char *name,
                              const char *after)
{
    oh_text_format(&s->out, "  expect(");
    oh_lua_write_unit(&s->out, unit->id);
    oh_text_format(&s->out, "%s", before);
    if (name)
        oh_lua_write_text(&s->out, name);
    oh_text_format(&s->out, "%s, ", after);
}

/* expect() allows for more than these digits leave out. */
static const char *brief(oh_digits *digits, double number)
{
    *digits = oh_number_digits(number, 12);
    return digits->text;
}

static void expect_pools(scribe *s, const oh_unit_data *unit)
{
    oh_digits digits;
    const oh_id_list *pools = unit->kind->unit.pools;
    for (uint32_t i = 0; pools && i < pools->count; i++) {
        const char *name = s->world->rules->attributes[pools->ids[i]].name;
        if (oh_lua_is_word(name))
            begin_expectation(s, unit, ".", NULL, name);
        else
            begin_expectation(s, unit, "[", name, "]");
        oh_text_format(&s->out, "%s)\n", brief(&digits, unit->cells[pools->ids[i]]));
    }
}

static void expect_unit(scribe *s, oh_unit_data *unit)
{
    oh_world *world = s->world;
    oh_digits digits[3];
    oh_text_format(&s->out, "\n");
    begin_expectation(s, unit, ".name", NULL, "");
    oh_lua_write_text(&s->out, unit->kind->name);
    oh_text_format(&s->out, ")\n");
    begin_expectation(s, unit, ".alive", NULL, "");
    oh_text_format(&s->out, "%s)\n", oh_is_alive(unit) ? "true" : "false");
    begin_expectation(s, unit, ".at", NULL, "");
    oh_text_format(&s->out, "{ %s, %s, %s })\n", brief(&digits[0], unit->at.x), brief(&digits[1], unit->at.y),
                   brief(&digits[2], unit->at.z));
    expect_pools(s, unit);
    oh_walk walk = oh_walk_kind(world, unit, OH_KIND_EFFECT);
    for (const oh_instance_data *instance; (instance = oh_walk_next(world, &walk));) {
        if (oh_instance_first(world, unit, instance->def) != instance)
            continue;
        begin_expectation(s, unit, ":stacks(", instance->def->name, ")");
        oh_text_format(&s->out, "%u)\n", oh_instance_stacks(world, unit, instance->def));
    }
}

static void expect_the_end(scribe *s)
{
    oh_world *world = s->world;
    oh_digits digits;
    oh_units units = {0};
    write_wait(s);
    oh_text_format(&s->out, "\n  -- How it ended. Keep what matters to you.\n  expect(now(), %s)\n",
                   brief(&digits, oh_seconds(oh_now(world))));
    if (world->state.is.outcome)
        oh_text_format(&s->out, "  expect(outcome(), \"%s\")\n", oh_reason_name(world->state.is.outcome));
    s->out.failed |= oh_world_units(world, &units) != OH_OK;
    for (uint32_t i = 0; i < units.count; i++)
        expect_unit(s, oh_unit_by_id(world, units.items[i].id));
    oh_text_format(&s->out, "end)\n");
}

/* The replay stands at the start of the stretch. A scenario has no host, so it is played without one. */
static void write_stretch(scribe *s, oh_replay *replay, const oh_stretch_def *def, oh_report *report)
{
    oh_world *world = s->world;
    oh_space space = world->space;
    uint32_t events = world->log.wanted;
    if (replay->tape->host)
        oh_report_note(
            report, OH_CODE_BAD_SAVE, (oh_place){0},
            "the game's own space is not part of a scenario, so this one may end otherwise than the play did");
    world->space = (oh_space){0};
    oh_log_subscribe(world, 0, world->log.explains);
    oh_text_format(&s->out, "-- Saved from play. unit(n) is the unit that the combat log numbers n.\nscenario(");
    oh_lua_write_text(&s->out, def->name);
    oh_text_format(&s->out, ", function()\n  local unit = host.unit\n");
    write_state(s);
    if (world->rolls)
        write_call(s, oh_input_numbered(OH_INPUT_world_force_rolls),
                   (oh_argument[OH_MOST_ARGUMENTS]){{.rolls = world->rolls}});
    replay->scribe = (oh_scribe){s, write_call, write_state};
    oh_replay_run(replay, def->to, report);
    replay->scribe = (oh_scribe){0};
    if (!replay->lost)
        expect_the_end(s);
    world->space = space;
    oh_log_subscribe(world, events, world->log.explains);
}

/* Lua's verbs and the C calls are not quite one, and a scenario has budgets, so the text is tried out. */
static void try_out(const oh_rules *rules, const oh_text *text, oh_report *report)
{
    const oh_allocator *allocator = &text->allocator;
    oh_program sources = {.shown = rules->program->shown};
    bool sound = true;
    for (uint32_t i = 0; sound && i < rules->program->files.count; i++) {
        oh_file file = rules->program->files.items[i];
        file.has_scenarios = false;
        sound = OH_ARRAY_PUSH(allocator, sources.files, file);
    }
    oh_file file = {"(the scenario)", text->bytes, text->size, .has_scenarios = true};
    oh_rules *with_it = NULL;
    oh_report *trial = NULL;
    oh_status status = OH_OUT_OF_MEMORY;
    if (sound && OH_ARRAY_PUSH(allocator, sources.files, file))
        status = oh_script_load_program(&sources, &rules->ceiling, allocator, &with_it, &trial);
    if (status == OH_OK) {
        oh_report_destroy(trial);
        status = oh_scenario_run(with_it, 0, NULL, &trial);
    }
    if (status == OH_FAILED)
        oh_report_error(report, OH_CODE_BAD_SAVE, (oh_place){0},
                        "this stretch cannot be said as a scenario; try a shorter one, or keep the recording");
    oh_replay_went_well(status, trial, report);
    oh_rules_release(with_it);
    OH_ARRAY_FREE(allocator, sources.files);
}

static bool begin_stretch(oh_replay *replay, const oh_stretch_def *def, oh_report *report)
{
    oh_report *step;
    oh_status status = oh_replay_seek(replay, def->from > replay->info.first ? def->from : -1, &step);
    if (!oh_replay_went_well(status, step, report))
        return false;
    uint32_t last = replay->tape->editions.count - 1;
    oh_rules *rules = def->rules ? oh_rules_share(def->rules) : oh_replay_rules(replay, last, report);
    if (!rules)
        return false;
    status = oh_replay_what_if(replay, rules, &step);
    oh_rules_release(rules);
    return oh_replay_went_well(status, step, report);
}

oh_status oh_replay_scenario(oh_replay *replay, const oh_stretch_def *def, oh_bytes **lua, oh_report **destination)
{
    oh_stretch_def standard = oh_default_stretch_def();
    def = def ? def : &standard;
    if (lua)
        *lua = NULL;
    OH_TRY(oh_replay_ready(replay, false, destination));
    if (!lua || !def->name || def->to < def->from)
        return OH_BAD_ARGUMENT;
    oh_allocator allocator = replay->difference.allocator;
    scribe s = {replay->world, .out.allocator = allocator, .line.allocator = allocator, .waited = -1};
    oh_report *report = oh_report_create(&allocator);
    if (report && begin_stretch(replay, def, report)) {
        write_stretch(&s, replay, def, report);
        report->out_of_memory |= s.out.failed;
    }
    if (report && !report->out_of_memory && !report->error_count)
        try_out(s.world->rules, &s.out, report);
    oh_text_free(&s.line);
    oh_status status = oh_report_hand_over(report, destination);
    if (status == OH_OK)
        return oh_bytes_hand_over(&s.out, lua);
    oh_text_free(&s.out);
    return status;
}
