/* A server's public calls, its step, and reloads. */
#include "net/server.h"

oh_server_def oh_default_server_def(void)
{
    return (oh_server_def){.tick = OH_SECOND / 60,
                           .timeout = 10 * OH_SECOND,
                           .keep = 300 * OH_SECOND,
                           .state_every = 3,
                           .most_players = 16};
}

void oh_server_notify(oh_server *server, oh_notice_kind kind, const oh_player *player, oh_net_problem problem)
{
    /* Between steps the host may be walking the notices, and needs none of its own doing. */
    if (!server->stepping)
        return;
    oh_notice notice = {.report = kind == OH_NOTICE_RELOADED ? server->report : NULL, .kind = kind, .problem = problem};
    if (player) {
        notice.unit = player->info.unit;
        notice.player = (uint32_t)(player - server->players) + 1;
    }
    (void)OH_ARRAY_PUSH(&server->def.allocator, server->notices, notice);
}

/* Makes these the rules that every client is to load. */
static oh_status announce(oh_server *server, oh_rules *rules)
{
    oh_bytes *packed;
    oh_status status = oh_rules_pack(rules, &packed);
    if (status)
        return status;
    oh_text message = {.allocator = server->def.allocator};
    oh_write_count(oh_message_begin(&message, OH_SAY_RULES), (uint64_t)server->announced + 1);
    oh_pack(server->packer, &message, packed->data, packed->size, (oh_view_part){.data = ""});
    bool oversized = packed->size > OH_LARGEST_UNPACKED || message.size > OH_LARGEST_FROM_SERVER;
    oh_bytes_destroy(packed);
    if (oversized || message.failed) {
        oh_text_free(&message);
        return oversized ? OH_BAD_ARGUMENT : OH_OUT_OF_MEMORY;
    }
    oh_text_free(&server->rules_message);
    server->rules_message = message;
    oh_rules *replaced = server->next_rules;
    server->next_rules = oh_rules_share(rules);
    oh_rules_release(replaced);
    server->announced++;
    server->announced_at = server->tick;
    server->swap_at = 0;
    OH_EACH_PLAYER(server, player)
    if (player->connection)
        oh_player_send(server, player, &message, OH_PACKET_RELIABLE);
    return OH_OK;
}

static void take_hold(oh_server *server)
{
    oh_rules_release(server->rules);
    server->rules = server->next_rules;
    server->next_rules = NULL;
    server->edition = server->announced;
    server->swap_at = 0;
}

/* Also for rules that the host put into the world itself. Clients then stand still until they have them. */
static oh_status announce_rules_in_force(oh_server *server)
{
    oh_status status = announce(server, oh_world_rules(server->world));
    if (!status)
        take_hold(server);
    return status;
}

/* Far enough ahead that a few states tell of it before any client gets there. */
static void schedule_swap(oh_server *server)
{
    enum { STATES = 4 };
    int64_t longest_lead = oh_server_ticks_in(server, OH_LONGEST_LEAD);
    int64_t lead = 0;
    OH_EACH_PLAYER(server, player)
    {
        const oh_connection *connection = player->connection;
        if (!connection || !connection->acknowledged)
            continue;
        if (connection->edition < server->announced && server->tick - server->announced_at < longest_lead)
            return;
        /* The age of its baseline is a round trip, and it is ahead by that and its margin. */
        int64_t own = 2 * (server->tick - connection->acknowledged) + (int64_t)STATES * server->def.state_every;
        lead = own > lead ? own : lead;
    }
    server->swap_at = server->tick + 1 + (lead < longest_lead ? lead : longest_lead);
}

static oh_status follow_rules(oh_server *server)
{
    if (oh_world_rules(server->world) != server->rules)
        return announce_rules_in_force(server);
    if (server->next_rules && !server->swap_at)
        schedule_swap(server);
    if (!server->swap_at || server->tick < server->swap_at)
        return OH_OK;
    bool swapped = oh_world_reload(server->world, server->next_rules, &server->report) == OH_OK;
    oh_server_notify(server, OH_NOTICE_RELOADED, NULL, swapped ? OH_NET_NO_PROBLEM : OH_NET_BAD_RULES);
    if (!swapped)
        return announce_rules_in_force(server);
    take_hold(server);
    return OH_OK;
}

oh_status oh_server_reload(oh_server *server, oh_rules *rules)
{
    return server && rules ? announce(server, rules) : OH_BAD_ARGUMENT;
}

static bool is_sound(const oh_server_def *def)
{
    return def->tick >= OH_SHORTEST_TICK && def->tick <= OH_LONGEST_TICK && def->timeout > 0 && def->keep >= 0 &&
           def->state_every && def->state_every * def->tick <= OH_SECOND / 2 && def->most_players &&
           def->most_players <= OH_MOST_PLAYERS;
}

oh_status oh_server_create(oh_world *world, oh_transport transport, const oh_server_def *def, oh_server **result)
{
    oh_server_def standard = oh_default_server_def();
    def = def ? def : &standard;
    oh_allocator allocator = def->allocator;
    bool sound = world && result && oh_transport_is_whole(&transport) && is_sound(def);
    oh_server *server = sound ? oh_allocate(&allocator, sizeof *server) : NULL;
    oh_player *players = server ? oh_allocate(&allocator, def->most_players * sizeof *players) : NULL;
    if (result)
        *result = NULL;
    if (!players) {
        oh_free(&allocator, server, sizeof *server);
        oh_transport_destroy(&transport);
        return sound ? OH_OUT_OF_MEMORY : OH_BAD_ARGUMENT;
    }
    *server = (oh_server){.world = world,
                          .transport = transport,
                          .def = *def,
                          .players = players,
                          .packer = oh_packer_create(&allocator),
                          .rules_message.allocator = allocator,
                          .message.allocator = allocator,
                          .block.allocator = allocator,
                          .scratch.allocator = allocator};
    oh_status status =
        server->packer ? oh_world_subscribe(world, OH_OWNER_EVENTS | def->events, def->explain) : OH_OUT_OF_MEMORY;
    status = status ? status : announce_rules_in_force(server);
    if (status)
        oh_server_destroy(server);
    else
        *result = server;
    return status;
}

void oh_server_destroy(oh_server *server)
{
    if (!server)
        return;
    oh_allocator allocator = server->def.allocator;
    OH_EACH_PLAYER(server, player)
    oh_player_disconnect(server, player, OH_NET_CLOSED);
    oh_transport_destroy(&server->transport);
    oh_rules_release(server->rules);
    oh_rules_release(server->next_rules);
    oh_report_destroy(server->report);
    oh_packer_destroy(server->packer, &allocator);
    oh_text_free(&server->rules_message);
    oh_text_free(&server->message);
    oh_text_free(&server->block);
    oh_arena_free(&server->scratch);
    OH_ARRAY_FREE(&allocator, server->notices);
    OH_ARRAY_FREE(&allocator, server->cues);
    OH_ARRAY_FREE(&allocator, server->hidden);
    oh_free(&allocator, server->players, server->def.most_players * sizeof *server->players);
    oh_free(&allocator, server, sizeof *server);
}

oh_status oh_server_step(oh_server *server)
{
    if (!server)
        return OH_BAD_ARGUMENT;
    server->stepping = true;
    server->notices.count = 0;
    server->events = (oh_events){0};
    oh_report_destroy(server->report);
    server->report = NULL;
    oh_players_receive(server);
    oh_players_expire(server);
    /* They take turns to go first, so that a lower number wins no ties. */
    for (uint32_t i = 0; i < server->def.most_players; i++) {
        uint32_t place = server->tick % 2 ? server->def.most_players - 1 - i : i;
        if (server->players[place].connection)
            oh_player_perform_inputs(server, &server->players[place]);
    }
    oh_status status = oh_world_advance(server->world, server->def.tick);
    server->tick += !status;
    status = status ? status : follow_rules(server);
    if (!status) {
        server->events = oh_world_events(server->world);
        OH_EACH_PLAYER(server, player)
        if (player->connection)
            oh_player_update(server, player);
    }
    if (server->transport.flush)
        server->transport.flush(server->transport.user, server->def.tick);
    server->stepping = false;
    return status;
}

uint64_t oh_server_tick(const oh_server *server)
{
    return server ? (uint64_t)server->tick : 0;
}

oh_events oh_server_events(const oh_server *server)
{
    return server ? server->events : (oh_events){0};
}

oh_notices oh_server_notices(const oh_server *server)
{
    return server ? (oh_notices){server->notices.items, server->notices.count} : (oh_notices){0};
}

static oh_player *numbered(const oh_server *server, uint32_t number)
{
    return server && number - 1 < server->def.most_players && server->players[number - 1].known
               ? &server->players[number - 1]
               : NULL;
}

oh_status oh_server_assign(oh_server *server, uint32_t number, oh_unit unit)
{
    oh_player *player = numbered(server, number);
    oh_status status = !player ? OH_BAD_ARGUMENT : unit.id ? oh_unit_describe(server->world, unit, NULL) : OH_OK;
    if (status)
        return status;
    OH_EACH_PLAYER(server, other)
    if ((other == player) != (other->info.unit.id == unit.id))
        oh_player_give_up_unit(server, other);
    player->info.unit = unit;
    return unit.id ? oh_unit_control(server->world, unit, true) : OH_OK;
}

oh_status oh_server_dismiss(oh_server *server, uint32_t number)
{
    oh_player *player = numbered(server, number);
    if (!player)
        return OH_BAD_ARGUMENT;
    oh_player_disconnect(server, player, OH_NET_NOT_ADMITTED);
    oh_player_forget(server, player);
    return OH_OK;
}

oh_status oh_server_player(const oh_server *server, uint32_t number, oh_player_info *info)
{
    const oh_player *player = numbered(server, number);
    if (player && info)
        *info = player->info;
    return player ? OH_OK : OH_BAD_ARGUMENT;
}
