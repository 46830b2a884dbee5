/* onhit serve: runs an encounter round after round, for players who join from their workbenches. */
#include "real_time.h"
#include "reloader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define BETWEEN_ROUNDS (4 * OH_SECOND)
/* Not long, since a workbench that is started again is a new player, and waits this long for it. */
#define SEAT_IS_KEPT (8 * OH_SECOND)

struct host {
    const struct options *options;
    struct project project;
    oh_world *world;
    oh_server *server;
    oh_server_def def;
    oh_instance encounter;
    oh_time next_round; /* Or OH_FOREVER. */
    bool was_full;
    struct seat {
        oh_unit unit;
        uint32_t player;
    } seats[MOST_SEATS];
    uint64_t clock;
    struct heartbeat heartbeat;
    struct reloader reloader;
    int status;
};

static void clear_arena(struct host *host)
{
    oh_instance_remove(host->world, host->encounter);
    /* What goes may leave something behind, such as loot, but not for ever. */
    for (int tries = 0; tries < 8; tries++) {
        oh_units units = {0};
        const oh_instance *listed = NULL;
        uint32_t count = 0;
        oh_world_units(host->world, &units);
        oh_unit *handles = copy_list(units.items, units.count, sizeof *handles);
        for (uint32_t i = 0; i < units.count; i++)
            oh_unit_despawn(host->world, handles[i]);
        oh_world_placed(host->world, &listed, &count);
        oh_instance *placed = copy_list(listed, count, sizeof *placed);
        for (uint32_t i = 0; i < count; i++)
            oh_instance_remove(host->world, placed[i]);
        free(handles);
        free(placed);
    }
}

/* The seats are the oldest units that have abilities. One with no player yet stands still. */
static bool begin_round(struct host *host)
{
    clear_arena(host);
    host->next_round = OH_FOREVER;
    if (oh_world_start(host->world, host->options->paths[0], &host->encounter) != OH_OK)
        return false;
    oh_unit units[MOST_SEATS] = {{0}};
    oldest_with_abilities(host->world, units, host->options->players);
    for (uint32_t i = 0; i < host->options->players; i++) {
        host->seats[i].unit = units[i];
        oh_unit_control(host->world, units[i], true);
        oh_server_assign(host->server, host->seats[i].player, units[i]);
    }
    return true;
}

static bool waits_for_a_seat(const struct host *host, uint32_t player)
{
    oh_player_info info;
    for (uint32_t i = 0; i < host->options->players; i++)
        if (host->seats[i].player == player)
            return false;
    return oh_server_player(host->server, player, &info) == OH_OK && info.connected;
}

/* The round starts afresh when they are all taken for the first time. */
static void fill_seats(struct host *host)
{
    bool full = true;
    for (uint32_t i = 0; i < host->options->players; i++) {
        struct seat *seat = &host->seats[i];
        for (uint32_t player = 1; seat->unit.id && !seat->player && player <= host->def.most_players; player++) {
            if (!waits_for_a_seat(host, player))
                continue;
            seat->player = player;
            oh_server_assign(host->server, player, seat->unit);
            printf("player %u is in seat %u\n", player, i + 1);
        }
        full &= seat->player || !seat->unit.id;
    }
    if (full && !host->was_full)
        host->next_round = oh_world_now(host->world);
    host->was_full |= full;
}

static void take_notice(struct host *host, const oh_notice *notice)
{
    const char *problem = oh_net_problem_text((oh_net_problem)notice->problem);
    switch (notice->kind) {
    case OH_NOTICE_JOINED:
        printf("player %u joined\n", notice->player);
        break;
    case OH_NOTICE_RETURNED:
        printf("player %u is back\n", notice->player);
        break;
    case OH_NOTICE_LEFT:
        if (notice->player)
            printf("player %u left: %s\n", notice->player, problem);
        else
            printf("a connection was refused: %s\n", problem);
        break;
    case OH_NOTICE_DROPPED:
        printf("dropped something from player %u: %s\n", notice->player, problem);
        break;
    case OH_NOTICE_RELOADED:
        print_report(stderr, &host->project, notice->report);
        printf("tick %llu: %s\n", (unsigned long long)oh_server_tick(host->server),
               notice->problem ? "the fight could not be carried over, so the old rules stay" : "new rules");
        break;
    default:
        for (struct seat *seat = host->seats; seat < host->seats + MOST_SEATS; seat++)
            seat->player = seat->player == notice->player ? 0 : seat->player;
    }
}

static bool step(struct host *host)
{
    if (oh_server_step(host->server) != OH_OK)
        return false;
    oh_events events = oh_server_events(host->server);
    for (uint32_t i = 0; i < events.count; i++) {
        const oh_event *event = &events.items[i];
        if (event->type == OH_EVENT_ERROR)
            print_diagnostic(stderr, &host->project, event->diagnostic);
        if (event->type == OH_EVENT_ENCOUNTER_ENDED && event->instance.id == host->encounter.id)
            host->next_round = oh_world_now(host->world) + BETWEEN_ROUNDS;
    }
    oh_notices notices = oh_server_notices(host->server);
    for (uint32_t i = 0; i < notices.count; i++)
        take_notice(host, &notices.items[i]);
    fill_seats(host);
    /* A reload may have deleted the encounter, and another may bring it back. */
    if (oh_world_now(host->world) >= host->next_round && !begin_round(host)) {
        complain(EXIT_FAILED, "%s", oh_world_last_error(host->world));
        host->next_round = oh_world_now(host->world) + BETWEEN_ROUNDS;
    }
    return true;
}

static void on_beat(void *user)
{
    struct host *host = user;
    for (int due = ticks_due(&host->clock, host->def.tick); due > 0 && host->status == EXIT_PASSED; due--) {
        if (!step(host)) {
            host->status = complain(EXIT_FAILED, "the fight cannot go on: %s", oh_world_last_error(host->world));
            uv_stop(host->heartbeat.timer.loop);
        }
    }
    fflush(stdout);
}

static void on_edit(void *user, oh_rules *rules, const oh_report *report)
{
    struct host *host = user;
    print_report(stderr, &host->project, report);
    if (!rules || oh_server_reload(host->server, rules) != OH_OK)
        complain(EXIT_FAILED, "that edit %s; the fight goes on under the old rules",
                 rules ? "is too large to send" : "did not load");
}

static int open_server(struct host *host)
{
    uint32_t port;
    const struct options *options = host->options;
    oh_udp_def def = oh_default_udp_def();
    oh_transport transport;
    def.host = *options->address.host ? options->address.host : def.host;
    def.port = options->address.port ? options->address.port : (uint32_t)options->port;
    oh_status status = oh_udp_listen(&def, &transport, &port);
    if (status)
        return complain(status == OH_BAD_ARGUMENT ? EXIT_USAGE : EXIT_FAILED, "cannot listen on %s:%u: %s", def.host,
                        def.port, status == OH_BAD_ARGUMENT ? "it has no IPv4 address" : strerror(errno));
    spoil_line(options, &transport);
    host->def = oh_default_server_def();
    host->def.keep = SEAT_IS_KEPT;
    host->def.most_players += options->players;
    status = oh_server_create(host->world, transport, &host->def, &host->server);
    if (status)
        return complain(EXIT_FAILED, "the server cannot start: %s",
                        status == OH_BAD_ARGUMENT ? "the scripts are too large to send" : oh_status_name(status));
    printf("%s:%u\n", def.host, port);
    fflush(stdout);
    fprintf(stderr, "%seach player runs: onhit play --join %s:%u; Ctrl-C stops the server%s\n", ink(stderr, FAINT),
            strcmp(def.host, "0.0.0.0") == 0 ? "THIS-MACHINE" : def.host, port, ink(stderr, PLAIN));
    return EXIT_PASSED;
}

static void run(struct host *host)
{
    uv_loop_t *loop = need_memory(uv_default_loop());
    host->reloader = (struct reloader){&host->project, on_edit, host};
    reloader_open(&host->reloader, loop, oh_world_rules(host->world));
    host->heartbeat = (struct heartbeat){.on_beat = on_beat, .user = host};
    heartbeat_start(&host->heartbeat, loop);
    host->status = open_server(host);
    host->clock = uv_hrtime();
    if (host->status == EXIT_PASSED)
        uv_run(loop, UV_RUN_DEFAULT);
    reloader_close(&host->reloader);
    close_loop(loop);
}

int serve_command(const struct options *options)
{
    struct host host = {.options = options};
    if (options->path_count != 1)
        return complain(EXIT_USAGE, "serve takes one encounter; see onhit --help");
    if (!need_project(options, &host.project))
        return EXIT_USAGE;
    oh_report *report;
    oh_rules *rules = load_rules(&host.project, NULL, &report);
    print_report(stderr, &host.project, report);
    oh_report_destroy(report);
    if (!rules)
        return EXIT_FAILED;
    /* A seed that everyone knows would give every roll away. */
    oh_world_def def = oh_default_world_def();
    def.seed = options->seed;
    if (!options->seeded && uv_random(NULL, NULL, &def.seed, sizeof def.seed, 0, NULL) != 0)
        host.status = complain(EXIT_FAILED, "the system has no randomness; give --seed");
    host.world = need_memory(oh_world_create(rules, &def));
    oh_rules_release(rules);
    if (host.status == EXIT_PASSED && !begin_round(&host))
        host.status = complain(EXIT_USAGE, "%s", oh_world_last_error(host.world));
    if (host.status == EXIT_PASSED)
        run(&host);
    oh_server_destroy(host.server);
    oh_world_destroy(host.world);
    return host.status;
}
