/* onhit replay: plays a recording, and says where it first differs. */
#include "cli.h"

#include <stdlib.h>
#include <string.h>

struct player {
    const struct options *options;
    const char *path;
    char *bytes;
    size_t size;
    struct project project;
    oh_rules *rules; /* The project's, with --project. */
    text_log log;
};

/* Prints the report, and destroys it. */
static bool went_well(const struct player *player, oh_status status, oh_report *report)
{
    if (!succeeded(status))
        complain(EXIT_FAILED, "%s cannot be played:", player->path);
    print_report(stderr, &player->project, report);
    oh_report_destroy(report);
    return status == OH_OK;
}

static oh_replay *open_replay(const struct player *player)
{
    oh_world_def def = oh_default_world_def();
    def.events = logged_events(player->options->explain);
    def.explain = player->options->explain;
    oh_limits none = oh_no_limits();
    def.ceiling = player->options->trust ? &none : NULL;
    oh_replay *replay;
    oh_report *report;
    oh_status status = oh_replay_open(player->bytes, player->size, &def, &replay, &report);
    went_well(player, status, report);
    return replay;
}

static bool play(const struct player *player, oh_replay *replay, oh_time until, oh_events *events)
{
    oh_report *report;
    oh_status status = oh_replay_play(replay, until, &report);
    *events = oh_world_events(oh_replay_world(replay));
    return went_well(player, status, report);
}

static const oh_event *next_deed(oh_events events, uint32_t *index)
{
    for (; *index < events.count; ++*index)
        if (events.items[*index].type != OH_EVENT_RULE && events.items[*index].type != OH_EVENT_RULE_SKIPPED)
            return &events.items[(*index)++];
    return NULL;
}

static bool is_same_deed(const oh_event *a, const oh_event *b)
{
    return a->type == b->type && a->time == b->time && oh_unit_number(a->unit) == oh_unit_number(b->unit) &&
           oh_unit_number(a->source) == oh_unit_number(b->source) && strcmp(a->name, b->name) == 0 &&
           a->reason == b->reason && a->flags == b->flags && a->stacks == b->stacks && a->amount == b->amount &&
           a->dealt == b->dealt && a->duration == b->duration;
}

static void show_deed(struct player *player, const char *title, const oh_event *event)
{
    printf("%s\n", title);
    if (!event) {
        printf("%9snothing more at that time\n", "");
        return;
    }
    oh_event alone = *event;
    alone.cause = -1;
    log_text_events(&player->log, (oh_events){&alone, 1});
}

/* Returns whether it found one, and has shown it. */
static bool show_first_other_deed(struct player *player, oh_events recorded, oh_events now)
{
    for (uint32_t i = 0, j = 0;;) {
        const oh_event *before = next_deed(recorded, &i);
        const oh_event *after = next_deed(now, &j);
        if (before && after && is_same_deed(before, after))
            continue;
        if (!before && !after)
            return false;
        oh_time time = before && (!after || before->time < after->time) ? before->time : after->time;
        printf("The combat log first differs at %.3f s.\n", oh_time_to_seconds(time));
        show_deed(player, "As recorded:", before && before->time == time ? before : NULL);
        show_deed(player, "Under the project's rules:", after && after->time == time ? after : NULL);
        return true;
    }
}

static int conclude(const struct player *player, oh_replay *replay, bool log_differs)
{
    oh_replay_info info = oh_replay_describe(replay);
    uint64_t hash = 0;
    succeeded(oh_world_hash(oh_replay_world(replay), &hash));
    put_text(stdout, player->path);
    if (info.differs_at == OH_FOREVER) {
        printf(" %s: %.3f s, %llu calls, %llu checks, final state hash %016llx\n",
               log_differs ? "reaches the recorded states by another way" : "plays as recorded",
               oh_time_to_seconds(info.last - info.first), (unsigned long long)info.calls,
               (unsigned long long)info.checks, (unsigned long long)hash);
        return log_differs ? EXIT_FAILED : EXIT_PASSED;
    }
    printf(" %sdiffers at %.3f s%s: ", ink(stdout, RED), oh_time_to_seconds(info.differs_at), ink(stdout, PLAIN));
    put_text(stdout, info.difference);
    printf(info.same_until < info.differs_at ? " (it was the same at %.3f s)\n" : "\n",
           oh_time_to_seconds(info.same_until));
    return EXIT_FAILED;
}

/* Under other rules, `twin` plays as recorded alongside, which finds the very event that differs. */
static int compare(struct player *player, oh_replay *replay, oh_replay *twin)
{
    enum { MOST_SLICES = 100000 };
    bool logs = player->options->log || player->options->explain;
    bool log_differs = false;
    oh_replay_info info = oh_replay_describe(replay);
    oh_time slice = OH_SECOND / 10 + (info.last - info.first) / MOST_SLICES;
    for (oh_time until = info.first;; until += slice) {
        oh_events events;
        oh_events recorded;
        if (!play(player, replay, until, &events) || (twin && !log_differs && !play(player, twin, until, &recorded)))
            return EXIT_FAILED;
        if (logs)
            log_text_events(&player->log, events);
        log_differs = twin && (log_differs || show_first_other_deed(player, recorded, events));
        bool answered = oh_replay_describe(replay).differs_at != OH_FOREVER && (!twin || log_differs) && !logs;
        if (until >= info.last || answered)
            return conclude(player, replay, log_differs);
    }
}

static int print_scenario(const struct player *player, oh_replay *replay)
{
    const struct options *options = player->options;
    oh_stretch_def def = {options->scenario, options->from, options->to, player->rules};
    oh_replay_info info = oh_replay_describe(replay);
    if (def.from > def.to || def.from > info.last || def.to < info.first)
        return complain(EXIT_USAGE, "--from and --to leave nothing of a recording from %.3f s to %.3f s",
                        oh_time_to_seconds(info.first), oh_time_to_seconds(info.last));
    oh_bytes *lua;
    oh_report *report;
    oh_status status = oh_replay_scenario(replay, &def, &lua, &report);
    if (!went_well(player, status, report))
        return EXIT_FAILED;
    (void)fputs(lua->data, stdout);
    oh_bytes_destroy(lua);
    return EXIT_PASSED;
}

static int play_recording(struct player *player, oh_replay *replay)
{
    if (player->options->scenario)
        return print_scenario(player, replay);
    if (!player->rules)
        return compare(player, replay, NULL);
    oh_report *report;
    oh_status status = oh_replay_what_if(replay, player->rules, &report);
    oh_replay *twin = went_well(player, status, report) ? open_replay(player) : NULL;
    int result = twin ? compare(player, replay, twin) : EXIT_FAILED;
    oh_replay_destroy(twin);
    return result;
}

int replay_command(const struct options *options)
{
    if (options->path_count != 1)
        return complain(EXIT_USAGE, "replay takes one recording; see onhit --help");
    if (!options->scenario && (options->from > 0 || options->to != OH_FOREVER))
        return complain(EXIT_USAGE, "--from and --to go with --scenario NAME");
    if (options->scenario && (options->log || options->explain))
        return complain(EXIT_USAGE, "--scenario prints Lua, so it does not go with --log or --explain");
    struct player player = {options, options->paths[0], .log = {stdout, options->explain}};
    player.bytes =
        read_whole_file(player.path, INT32_MAX, "is no recording: it passes the limit of 2 GiB", &player.size);
    if (!player.bytes)
        return EXIT_USAGE;
    if (options->project) {
        oh_report *report;
        player.project = find_project(options, NULL);
        player.rules = load_rules(&player.project, NULL, &report);
        print_report(stderr, &player.project, player.rules ? NULL : report);
        oh_report_destroy(report);
    }
    oh_replay *replay = player.rules || !options->project ? open_replay(&player) : NULL;
    int status = replay ? play_recording(&player, replay) : EXIT_FAILED;
    oh_replay_destroy(replay);
    oh_rules_release(player.rules);
    free(player.bytes);
    return status;
}
