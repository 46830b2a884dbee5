/* onhit run: plays scenarios, or an encounter, and prints what happens. */
#include "../sim/commands.h"
#include "cli.h"

#include <unistd.h>

struct output {
    const struct options *options;
    struct project project;
    text_log text;
    json_log json;
    oh_scenario_def def;
};

static void open_output(struct output *output, const struct options *options)
{
    output->options = options;
    output->text = (text_log){stdout, options->explain};
    output->json = (json_log){.explain = options->explain};
    output->def = oh_default_scenario_def();
    output->def.seed = options->seed;
    output->def.events = logged_events(options->explain);
    output->def.on_events = options->json ? log_json_events : log_text_events;
    output->def.on_print = options->json ? log_json_print : log_text_print;
    output->def.user = options->json ? (void *)&output->json : &output->text;
}

static void show_report(const struct output *output, oh_report *report)
{
    if (output->options->json)
        log_json_report(report);
    else
        print_report(stderr, &output->project, report);
    oh_report_destroy(report);
}

static void show_heading(const struct output *output, const oh_scenario_info *info, bool first)
{
    if (output->options->json) {
        log_json_scenario(info, output->options->seed);
        return;
    }
    printf("%s%s", first ? "" : "\n", ink(stdout, BOLD));
    put_text(stdout, info->name);
    printf("%s\n", ink(stdout, PLAIN));
}

static int play_scenarios(struct output *output, oh_rules *rules, const char *file)
{
    const struct options *options = output->options;
    int played = 0;
    int failed = 0;
    for (uint32_t i = 0; i < oh_rules_describe(rules).scenario_count; i++) {
        oh_scenario_info info;
        oh_report *report;
        if (oh_rules_scenario(rules, i, &info) != OH_OK || !matches_filter(options, info.name))
            continue;
        show_heading(output, &info, !played++);
        bool passed = succeeded(oh_scenario_run(rules, i, &output->def, &report));
        show_report(output, report);
        if (options->json)
            log_json_result(info.name, passed);
        failed += !passed;
    }
    if (!played && options->filter)
        return complain(EXIT_FAILED, "no scenario in %s has '%s' in its name", file, options->filter);
    if (!played)
        return complain(EXIT_FAILED, "%s has no scenario; add scenario(\"name\", function() ... end)", file);
    return failed ? complain(EXIT_FAILED, "%d of %d scenarios failed", failed, played) : EXIT_PASSED;
}

struct progress {
    bool ended, failed;
    bool runs_away;
};

static void show_events(struct output *output, oh_world *world, struct progress *progress)
{
    oh_events events = oh_world_events(world);
    output->def.on_events(output->def.user, events);
    for (uint32_t i = 0; i < events.count; i++) {
        progress->ended |= events.items[i].type == OH_EVENT_ENCOUNTER_ENDED;
        if (events.items[i].type != OH_EVENT_ERROR)
            continue;
        progress->failed = true;
        progress->runs_away |= tells_of_runaway(&events.items[i]);
        fflush(stdout);
        if (!output->options->json)
            print_diagnostic(stderr, &output->project, events.items[i].diagnostic);
    }
}

static bool begin_recording(oh_world *world, const char *path)
{
    if (exists(".", path))
        return complain(false, "'%s' is already there; remove it, or choose another name", path);
    oh_recording_def def = oh_default_recording_def();
    def.keep = OH_FOREVER;
    def.most_bytes = 1 << 30;
    return succeeded(oh_world_record(world, &def));
}

static bool keep_recording(oh_world *world, const char *path)
{
    oh_bytes *recording;
    bool kept = succeeded(oh_world_recording(world, &recording)) &&
                create_binary_file(".", path, recording->data, recording->size);
    oh_bytes_destroy(recording);
    return kept;
}

static int play_encounter(struct output *output, oh_rules *rules)
{
    const struct options *options = output->options;
    oh_world_def def = oh_default_world_def();
    def.seed = options->seed;
    def.events = output->def.events;
    def.explain = options->explain;
    oh_world *world = need_memory(oh_world_create(rules, &def));
    if (options->record && !begin_recording(world, options->record)) {
        oh_world_destroy(world);
        return EXIT_USAGE;
    }
    oh_status status = oh_world_start(world, options->encounter, NULL);
    if (status == OH_OK)
        show_heading(output, &(oh_scenario_info){options->encounter, "", 0}, true);
    struct progress progress = {0};
    show_events(output, world, &progress);
    oh_time limit = oh_time_from_seconds(options->seconds);
    for (oh_time left;
         status == OH_OK && !progress.ended && !progress.runs_away && (left = limit - oh_world_now(world)) > 0;) {
        status = oh_world_advance(world, left < OH_SECOND / 60 ? left : OH_SECOND / 60);
        show_events(output, world, &progress);
    }
    if (status != OH_OK)
        complain(EXIT_FAILED, "%s", oh_world_last_error(world));
    else if (!progress.ended && progress.runs_away)
        complain(EXIT_FAILED, "the encounter was stopped at %.3f s, since it passed a limit",
                 oh_time_to_seconds(oh_world_now(world)));
    else if (!progress.ended)
        complain(EXIT_FAILED, "the encounter had not ended after %g seconds; allow more with --seconds",
                 options->seconds);
    if (options->record && status == OH_OK)
        progress.failed |= !keep_recording(world, options->record);
    bool passed = progress.ended && !progress.failed;
    if (options->json)
        log_json_result(options->encounter, passed);
    oh_world_destroy(world);
    return passed ? EXIT_PASSED : EXIT_FAILED;
}

int run_command(const struct options *options)
{
    const char *file = options->path_count ? options->paths[0] : NULL;
    if (options->path_count > 1 || (!file && !options->encounter))
        return complain(EXIT_USAGE, "run takes one scenario file, or --encounter NAME; see onhit --help");
    if (options->record && (!options->encounter || options->watch))
        return complain(EXIT_USAGE, "--record goes with --encounter NAME, and not with --watch");
    if (file && is_folder(file))
        return complain(EXIT_USAGE, "'%s' is a folder; run takes one file, and test takes folders", file);
    if (file && access(file, F_OK) != 0)
        return complain(EXIT_USAGE, "there is no file '%s'", file);
    struct output output = {.project = find_project(options, file)};
    if (!file && !need_project(options, &output.project))
        return EXIT_USAGE;
    open_output(&output, options);
    oh_report *report;
    oh_rules *rules = load_rules(&output.project, file, &report);
    show_report(&output, report);
    rules = rules ? rules_with_changes(rules, &output.project, options) : NULL;
    if (!rules)
        return EXIT_FAILED;
    int status = options->encounter ? play_encounter(&output, rules) : play_scenarios(&output, rules, file);
    oh_rules_release(rules);
    return status;
}
