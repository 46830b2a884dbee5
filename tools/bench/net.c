/* The sample game's Duel, with a server and two clients in this process. */
#include "bench.h"
#include "duellist.h"

#include <string.h>

enum { PLAYERS = 2, WARM_TICKS = 360, TIMED_TICKS = 1200, REPLAYED_TICKS = 12 };
/* IPv4, UDP, and ENet's own for one unsequenced packet. */
enum { HEADER_BYTES = 20 + 8 + 4 + 8 };

struct duel {
    oh_world *world;
    oh_server *server;
    oh_client *clients[PLAYERS];
    oh_unit units[PLAYERS];
    double hits;
};

static struct duel open_duel(oh_bad_line_def line)
{
    oh_rules *rules = load_game(NULL);
    struct duel duel = {create_world(rules, NULL)};
    oh_rules_release(rules);
    oh_units units;
    must(duel.world, oh_world_start(duel.world, "Duel", NULL));
    must(duel.world, oh_world_units(duel.world, &units));
    memcpy(duel.units, units.items, sizeof duel.units);
    oh_transport transport;
    oh_local_hub *hub;
    must(duel.world, oh_local_listen(NULL, &transport, &hub));
    must(duel.world, oh_server_create(duel.world, transport, NULL, &duel.server));
    for (int i = 0; i < PLAYERS; i++, line.seed++) {
        must(duel.world, oh_unit_control(duel.world, duel.units[i], true));
        must(duel.world, oh_local_connect(hub, &transport));
        must(duel.world, oh_bad_line(&line, &transport));
        must(duel.world, oh_client_create(transport, NULL, &duel.clients[i]));
    }
    return duel;
}

/* `pass` times the steps of clients that take a state and replay enough ticks, or else those of the server. */
static void play_tick(struct duel *duel, uint32_t tick, struct pass *pass, bool times_server)
{
    for (int i = 0; i < PLAYERS; i++) {
        oh_client *client = duel->clients[i];
        oh_client_info before = oh_client_describe(client);
        if (pass)
            duel_with(client, duel->units[before.unit.id == duel->units[0].id], tick + 5 * (uint32_t)i);
        double began = clock_nanoseconds();
        must(duel->world, oh_client_step(client));
        double taken = clock_nanoseconds() - began;
        oh_client_info after = oh_client_describe(client);
        if (pass && !times_server && after.server_tick > before.server_tick &&
            after.tick - after.server_tick >= REPLAYED_TICKS) {
            pass->nanoseconds += taken;
            pass->operations++;
        }
        oh_news news = oh_client_news(client);
        for (const oh_news_item *item = news.items; news.count && item < news.items + news.count; item++)
            duel->hits -=
                item->event.type == OH_EVENT_HIT && (item->kind == OH_NEWS_REPORTED || item->kind == OH_NEWS_CONFIRMED);
    }
    double began = clock_nanoseconds();
    must(duel->world, oh_server_step(duel->server));
    if (pass && times_server) {
        pass->nanoseconds += clock_nanoseconds() - began;
        pass->operations++;
    }
    oh_events events = oh_server_events(duel->server);
    for (uint32_t i = 0; i < events.count; i++)
        duel->hits += events.items[i].type == OH_EVENT_HIT ? PLAYERS : 0;
    oh_notices notices = oh_server_notices(duel->server);
    for (uint32_t i = 0; i < notices.count; i++)
        if (notices.items[i].kind == OH_NOTICE_JOINED)
            oh_server_assign(duel->server, notices.items[i].player, duel->units[notices.items[i].player - 1]);
}

/* What the server sent, or the clients, for each client. */
static double bytes_so_far(const struct duel *duel, bool upward)
{
    double bytes = 0;
    for (uint32_t i = 0; i < PLAYERS; i++) {
        oh_player_info player;
        must(duel->world, oh_server_player(duel->server, i + 1, &player));
        oh_traffic traffic = upward ? oh_client_describe(duel->clients[i]).sent : player.sent;
        bytes += (double)(traffic.bytes + HEADER_BYTES * traffic.packets) / PLAYERS;
    }
    return bytes;
}

/* The checksum is the hits that a client was not told of, once the line has drained. */
static void duel_online(struct pass *pass, const struct workload *workload)
{
    bool awful = strcmp(workload->unit, "bytes") == 0;
    bool upward = strcmp(workload->variant, "up") == 0;
    struct duel duel = open_duel((oh_bad_line_def){.lag = oh_time_from_seconds(workload->size / 1000),
                                                   .jitter = awful ? OH_SECOND / 20 : 0,
                                                   .loss = awful ? 0.1 : 0,
                                                   .seed = 1});
    for (uint32_t tick = 0; tick < WARM_TICKS; tick++)
        play_tick(&duel, tick, NULL, false);
    double before = bytes_so_far(&duel, upward);
    for (uint32_t tick = 0; tick < TIMED_TICKS; tick++)
        play_tick(&duel, tick, pass, strcmp(workload->variant, "server") == 0);
    pass->value = (bytes_so_far(&duel, upward) - before) * 60 / TIMED_TICKS;
    if (pass->operations == 0)
        fail("no step replayed %d ticks", REPLAYED_TICKS);
    for (uint32_t tick = 0; tick < TIMED_TICKS; tick++)
        play_tick(&duel, tick, NULL, false);
    pass->checksum = duel.hits;
    for (int i = 0; i < PLAYERS; i++)
        oh_client_destroy(duel.clients[i]);
    oh_server_destroy(duel.server);
    destroy_world(duel.world);
}

const struct workload net_workloads[] = {{"net-replay", "us", duel_online, 0, 140, "client"},
                                         {"net-server-step", "us", duel_online, 0, 140, "server"},
                                         {"net-down", "bytes", duel_online, 0, 200, "down"},
                                         {"net-up", "bytes", duel_online, 0, 200, "up"},
                                         {0}};
