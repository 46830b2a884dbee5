/* onhit play: runs a fight in real time, and serves the page that shows it. */
#include "../cli/real_time.h"
#include "../cli/reloader.h"
#include "browser.h"
#include "fight.h"
#include "server.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

struct workbench {
    struct fight fight;
    struct server server;
    struct reloader reloader;
    struct heartbeat heartbeat;
    struct browser browser;
};

static json_t *on_message(void *fight, uint64_t tab, json_t *message)
{
    fight_keep_time(fight, uv_hrtime());
    json_t *json = answer(fight, tab, message);
    return json ? json : failure("the answer holds a number that JSON cannot");
}

static void on_tab_closed(void *user, uint64_t tab)
{
    struct fight *fight = user;
    if (fight->steerer == tab)
        fight_lift_keys(fight);
}

static void on_beat(void *fight)
{
    fight_keep_time(fight, uv_hrtime());
}

static void on_edit(void *fight, oh_rules *rules, const oh_report *report)
{
    fight_reload(fight, rules, report);
}

static void run(struct workbench *bench, uv_loop_t *loop, int port, bool opens)
{
    char address[64 + LONGEST_SECRET];
    bench->reloader = (struct reloader){bench->fight.online ? NULL : &bench->fight.project, on_edit, &bench->fight};
    reloader_open(&bench->reloader, loop, bench->fight.latest);
    bench->heartbeat = (struct heartbeat){.on_beat = on_beat, .user = &bench->fight};
    heartbeat_start(&bench->heartbeat, loop);
    snprintf(address, sizeof address, "http://127.0.0.1:%d/?secret=%s", port, bench->server.secret);
    puts(address);
    fflush(stdout);
    fprintf(stderr, "%sthe workbench is at that address; Ctrl-C stops it%s\n", ink(stderr, FAINT), ink(stderr, PLAIN));
    if (opens)
        browser_open(&bench->browser, loop, address);
    uv_run(loop, UV_RUN_DEFAULT);
    browser_tidy(&bench->browser);
    reloader_close(&bench->reloader);
}

static int serve(struct workbench *bench, const struct options *options)
{
    uv_loop_t *loop = need_memory(uv_default_loop());
    signal(SIGPIPE, SIG_IGN);
    bench->server = (struct server){on_message, on_tab_closed, &bench->fight};
    int port = server_open(&bench->server, loop, (int)options->port);
    if (port)
        run(bench, loop, port, !options->no_open);
    server_close(&bench->server);
    close_loop(loop);
    return port ? EXIT_PASSED : EXIT_FAILED;
}

/* The first by name, or "". */
static const char *first_encounter(const oh_rules *rules)
{
    oh_definition_info info;
    for (uint32_t i = 0; oh_rules_definition(rules, i, &info) == OH_OK; i++)
        if (info.kind == OH_KIND_ENCOUNTER)
            return info.name;
    return "";
}

/* The library's own refusal suggests the nearest name. */
static int refuse_encounter(oh_rules *rules, const char *name)
{
    oh_world *world = need_memory(oh_world_create(rules, NULL));
    oh_world_start(world, name, NULL);
    complain(EXIT_USAGE, "%s", oh_world_last_error(world));
    oh_world_destroy(world);
    return EXIT_USAGE;
}

static int join(const struct options *options)
{
    if (options->path_count || options->project || options->seeded)
        return complain(EXIT_USAGE, "with --join, the server chooses the project, the encounter and the seed");
    struct workbench *bench = need_memory(calloc(1, sizeof *bench));
    int status = online_join(&bench->fight, options);
    if (status == EXIT_PASSED) {
        status = serve(bench, options);
        fight_close(&bench->fight);
    }
    free(bench);
    return status;
}

int play_command(const struct options *options)
{
    struct project project;
    if (options->joins)
        return join(options);
    if (options->lag + options->jitter + options->loss > 0 || options->trust)
        return complain(EXIT_USAGE, "--lag, --jitter, --loss and --trust need --join; see onhit --help");
    if (options->path_count > 1)
        return complain(EXIT_USAGE, "play takes one encounter at most; see onhit --help");
    if (!need_project(options, &project))
        return EXIT_USAGE;
    oh_report *report;
    oh_rules *rules = load_rules(&project, NULL, &report);
    print_report(stderr, &project, report);
    oh_report_destroy(report);
    if (!rules)
        return EXIT_FAILED;
    const char *encounter = options->path_count ? options->paths[0] : first_encounter(rules);
    struct workbench *bench = need_memory(calloc(1, sizeof *bench));
    fight_open(&bench->fight, &project, rules, options->seed);
    int status = fight_restart(&bench->fight, encounter) ? refuse_encounter(rules, encounter) : serve(bench, options);
    fight_close(&bench->fight);
    free(bench);
    return status;
}
