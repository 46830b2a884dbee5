/* A fight that a server runs. The world shown is the client's prediction, and there is no past to go back to. */
#include "../cli/real_time.h"
#include "fight.h"

#include <stdlib.h>

struct online {
    const struct options *options;
    oh_client *client;
    uint64_t clock;
    uint32_t reloads;
    int64_t steps_ended; /* Since the connection ended. */
    oh_time joined_at;
    uint64_t wrong;
};

static bool open_line(const struct options *options, oh_transport *transport)
{
    oh_udp_def def = oh_default_udp_def();
    def.host = options->address.host;
    def.port = options->address.port;
    if (oh_udp_connect(&def, transport) != OH_OK)
        return false;
    spoil_line(options, transport);
    return true;
}

/* The log keeps to what the server said, in the order in which that came. */
static void take_news(struct fight *fight)
{
    oh_news news = oh_client_news(fight->online->client);
    for (uint32_t i = 0; i < news.count; i++) {
        oh_event event = news.items[i].event;
        event.time = fight_now(fight);
        fight->online->wrong += news.items[i].kind == OH_NEWS_WRONG;
        if ((news.items[i].kind == OH_NEWS_REPORTED || news.items[i].kind == OH_NEWS_CONFIRMED) &&
            logged_events(false) & OH_EVENT_BIT(event.type))
            log_add(&fight->log, (oh_events){&event, 1});
    }
    fight->version++;
}

/* An empty world is enough to learn what changed. */
static void follow_reload(struct fight *fight)
{
    oh_rules *rules = oh_world_rules(fight->shown.world);
    oh_report *changes = NULL;
    oh_world *trial = need_memory(oh_world_create(fight->latest, NULL));
    oh_world_reload(trial, rules, &changes);
    oh_world_destroy(trial);
    if (oh_rules_hash(rules) != oh_rules_hash(fight->latest))
        fight_announce(fight, true, NULL, changes);
    oh_report_destroy(changes);
    oh_rules_release(fight->latest);
    fight->latest = oh_rules_share(rules);
}

static void step(struct fight *fight)
{
    enum { STEPS_BEFORE_TRYING_AGAIN = 120 };
    struct online *online = fight->online;
    oh_transport transport;
    oh_time before = fight_now(fight);
    online->steps_ended = oh_client_step(online->client) == OH_OK ? 0 : online->steps_ended + 1;
    if (oh_world_rules(fight->shown.world) != fight->latest)
        follow_reload(fight);
    /* The server was started again. */
    if (fight_now(fight) < before) {
        online->joined_at = fight_now(fight);
        log_keep(&fight->log, OH_FOREVER, OH_FOREVER);
        fight->epoch++;
    }
    fight->history.head = fight_now(fight);
    take_news(fight);
    log_keep(&fight->log, fight_start(fight), OH_FOREVER);
    int32_t problem = oh_client_describe(online->client).problem;
    if (online->steps_ended > STEPS_BEFORE_TRYING_AGAIN && (problem == OH_NET_CLOSED || problem == OH_NET_TIMED_OUT)) {
        online->steps_ended = 0;
        if (open_line(online->options, &transport))
            oh_client_reconnect(online->client, transport);
    }
}

void online_keep_time(struct fight *fight)
{
    struct online *online = fight->online;
    for (int due = ticks_due(&online->clock, oh_client_describe(online->client).tick_length); due > 0; due--)
        step(fight);
}

static void wait_for_state(struct online *online)
{
    online->clock = uv_hrtime();
    for (oh_client_info info; (info = oh_client_describe(online->client)).phase == OH_CLIENT_JOINING; uv_sleep(2))
        for (int due = ticks_due(&online->clock, info.tick_length); due > 0; due--)
            oh_client_step(online->client);
}

int online_join(struct fight *fight, const struct options *options)
{
    const struct address *address = &options->address;
    oh_transport transport;
    struct online online = {options};
    if (!open_line(options, &transport))
        return complain(EXIT_FAILED, "cannot join %s:%u: it has no IPv4 address", address->host, address->port);
    oh_client_def def = oh_default_client_def();
    oh_limits none = oh_no_limits();
    def.world.ceiling = options->trust ? &none : NULL;
    if (oh_client_create(transport, &def, &online.client) != OH_OK)
        return complain(EXIT_FAILED, "no client could be made");
    wait_for_state(&online);
    oh_client_info info = oh_client_describe(online.client);
    if (info.phase == OH_CLIENT_ENDED) {
        fprintf(stderr, "onhit: cannot join %s:%u: ", address->host, address->port);
        put_text(stderr, info.cause);
        fputc('\n', stderr);
        oh_client_destroy(online.client);
        return EXIT_FAILED;
    }
    oh_world *world = oh_client_world(online.client);
    fight_open(fight, &(struct project){0}, oh_rules_share(oh_world_rules(world)), 0);
    fight->history.head = online.joined_at = oh_world_now(world);
    fight->online = copy_list(&online, 1, sizeof online);
    fight->shown.world = world;
    fight->version = 1;
    return EXIT_PASSED;
}

void online_leave(struct fight *fight)
{
    oh_client_destroy(fight->online->client);
    free(fight->online);
    fight->shown.world = NULL;
}

oh_time online_start(const struct fight *fight)
{
    oh_time kept_from = fight_now(fight) - HISTORY_LENGTH;
    return kept_from > fight->online->joined_at ? kept_from : fight->online->joined_at;
}

oh_status online_order(struct fight *fight, const json_t *order, const char **problem)
{
    oh_status status = carry_out(fight->shown.world, fight->online->client, order, problem);
    take_news(fight);
    return status;
}

json_t *online_json(const struct fight *fight)
{
    oh_client_info info = oh_client_describe(fight->online->client);
    double ahead = (double)(info.tick - info.server_tick) * oh_time_to_seconds(info.tick_length);
    return json_pack("{sb so sf sI}", "connected", info.phase == OH_CLIENT_PLAYING, "cause",
                     text_json(info.phase == OH_CLIENT_ENDED ? info.cause : ""), "ahead", ahead, "wrong",
                     (json_int_t)fight->online->wrong);
}
