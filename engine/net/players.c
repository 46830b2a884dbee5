/* Who is connected: letting players in, guarding against what they send, and seeing them off. */
#include "net/server.h"

/* An honest client sends a message a tick at most, but they bunch up behind a stall at either end. */
enum { MESSAGES_A_TICK = 2, MESSAGES_IN_A_BURST = 600, DROPPED_BEFORE_CLOSING = 2000 };

static void send_to(oh_server *server, uint32_t peer, const oh_text *message, oh_packet_kind kind)
{
    /* Half a reliable message cannot be made good, so the connection goes in its place. */
    oh_packet packet = {message->bytes, message->size, peer, kind};
    if (message->failed)
        packet = (oh_packet){.peer = peer, .kind = OH_PACKET_CLOSED};
    server->transport.send(server->transport.user, &packet);
}

void oh_player_send(oh_server *server, oh_player *player, const oh_text *message, oh_packet_kind kind)
{
    player->connection->sent_at = server->tick;
    oh_traffic_add(&player->info.sent, message->size);
    send_to(server, player->connection->peer, message, kind);
}

static void say_goodbye(oh_server *server, uint32_t peer, oh_net_problem problem)
{
    oh_write_count(oh_message_begin(&server->message, OH_SAY_GOODBYE), problem);
    oh_write_count(&server->message, OH_NET_VERSION);
    send_to(server, peer, &server->message, OH_PACKET_RELIABLE);
    server->transport.send(server->transport.user, &(oh_packet){.peer = peer, .kind = OH_PACKET_CLOSED});
}

void oh_player_give_up_unit(oh_server *server, oh_player *player)
{
    if (player->info.unit.id) {
        oh_net_let_go(server->world, player->info.unit);
        oh_unit_control(server->world, player->info.unit, false);
    }
    player->info.unit.id = 0;
}

void oh_player_forget(oh_server *server, oh_player *player)
{
    oh_server_notify(server, OH_NOTICE_FORGOTTEN, player, OH_NET_NO_PROBLEM);
    oh_player_give_up_unit(server, player);
    *player = (oh_player){0};
}

void oh_player_disconnect(oh_server *server, oh_player *player, oh_net_problem problem)
{
    const oh_allocator *allocator = &server->def.allocator;
    oh_connection *connection = player->connection;
    if (!connection)
        return;
    say_goodbye(server, connection->peer, problem);
    for (uint32_t i = 0; i < connection->lit.count; i++)
        oh_text_free(&connection->lit.items[i].start);
    OH_ARRAY_FREE(allocator, connection->lit);
    OH_ARRAY_FREE(allocator, connection->inputs);
    OH_ARRAY_FREE(allocator, connection->newcomers);
    oh_kept_views_free(&connection->views);
    oh_text_free(&connection->events);
    oh_text_free(&connection->history);
    oh_free(allocator, connection, sizeof *connection);
    player->connection = NULL;
    player->info.connected = false;
    player->left_at = server->tick;
    oh_server_notify(server, OH_NOTICE_LEFT, player, problem);
}

void oh_player_drop(oh_server *server, oh_player *player, oh_net_problem problem)
{
    oh_connection *connection = player->connection;
    if (player->info.dropped++ && server->tick - connection->noticed_at < oh_server_ticks_in(server, OH_SECOND))
        return;
    connection->noticed_at = server->tick;
    oh_server_notify(server, OH_NOTICE_DROPPED, player, problem);
    oh_write_count(oh_message_begin(&server->message, OH_SAY_DROPPED), problem);
    oh_player_send(server, player, &server->message, OH_PACKET_RELIABLE);
}

static uint32_t take_stranger(oh_server *server, uint32_t index)
{
    uint32_t peer = server->strangers[index].peer;
    memmove(&server->strangers[index], &server->strangers[index + 1],
            (--server->stranger_count - index) * sizeof(oh_stranger));
    return peer;
}

static void turn_away(oh_server *server, uint32_t peer, oh_net_problem problem)
{
    say_goodbye(server, peer, problem);
    oh_server_notify(server, OH_NOTICE_LEFT, NULL, problem);
}

/* It looks at every byte, so that its time tells nothing of a secret. */
static bool has_identity(const oh_player *player, const unsigned char *identity)
{
    unsigned difference = !player->known;
    for (size_t i = 0; i < OH_NET_IDENTITY_SIZE; i++)
        difference |= (unsigned)(player->identity[i] ^ identity[i]);
    return !difference;
}

/* Their own place, or a free one, or else that of whoever has been away longest. */
static oh_player *place_for(oh_server *server, const unsigned char *identity)
{
    oh_player *chosen = NULL;
    OH_EACH_PLAYER(server, player)
    {
        if (has_identity(player, identity))
            return player;
        if (!player->connection &&
            (!chosen || (chosen->known && (!player->known || player->left_at < chosen->left_at))))
            chosen = player;
    }
    if (chosen && chosen->known)
        oh_player_forget(server, chosen);
    return chosen;
}

static oh_net_problem let_in(oh_server *server, uint32_t peer, const unsigned char *identity)
{
    oh_player *chosen = place_for(server, identity);
    oh_connection *connection = chosen ? oh_allocate(&server->def.allocator, sizeof *connection) : NULL;
    if (!connection)
        return chosen ? OH_NET_OUT_OF_MEMORY : OH_NET_FULL;
    oh_player_disconnect(server, chosen, OH_NET_REPLACED);
    oh_net_let_go(server->world, chosen->info.unit);
    oh_server_notify(server, chosen->known ? OH_NOTICE_RETURNED : OH_NOTICE_JOINED, chosen, OH_NET_NO_PROBLEM);
    *chosen =
        (oh_player){.known = true, .connection = connection, .info = {.unit = chosen->info.unit, .connected = true}};
    memcpy(chosen->identity, identity, OH_NET_IDENTITY_SIZE);
    connection->peer = peer;
    connection->heard_at = connection->acknowledged_at = server->tick;
    connection->allowance = MESSAGES_IN_A_BURST;
    connection->offset_sent = true;
    connection->events.allocator = connection->history.allocator = server->def.allocator;
    oh_kept_views_init(&connection->views, server->def.allocator);
    oh_write_count(oh_message_begin(&server->message, OH_SAY_WELCOME), (uint64_t)(chosen - server->players) + 1);
    oh_write_time(&server->message, server->def.tick);
    oh_player_send(server, chosen, &server->message, OH_PACKET_RELIABLE);
    oh_player_send(server, chosen, &server->rules_message, OH_PACKET_RELIABLE);
    return OH_NET_NO_PROBLEM;
}

static oh_net_problem hear_hello(oh_server *server, const oh_packet *packet)
{
    oh_reader in = oh_reader_over(packet->data, packet->size);
    if (packet->size > OH_LARGEST_FROM_CLIENT)
        return OH_NET_OVERSIZED;
    if (oh_read_count(&in, UINT8_MAX) != OH_SAY_HELLO || strcmp(oh_read_string(&in), OH_HELLO_WORD) != 0)
        return OH_NET_MALFORMED;
    if (oh_read_count(&in, UINT32_MAX) != OH_NET_VERSION)
        return in.failed ? OH_NET_MALFORMED : OH_NET_WRONG_VERSION;
    oh_reader identity = oh_read_block(&in);
    const char *greeting = oh_read_string(&in);
    if (!oh_read_check(&in, identity.end - identity.next == OH_NET_IDENTITY_SIZE && in.next == in.end &&
                                strlen(greeting) <= OH_LONGEST_GREETING))
        return OH_NET_MALFORMED;
    if (server->def.admits && !server->def.admits(server->def.user, greeting))
        return OH_NET_NOT_ADMITTED;
    return let_in(server, packet->peer, identity.next);
}

static void hear_stranger(oh_server *server, const oh_packet *packet)
{
    uint32_t index = 0;
    while (index < server->stranger_count && server->strangers[index].peer != packet->peer)
        index++;
    if (packet->kind == OH_PACKET_OPENED && index == server->stranger_count) {
        if (server->stranger_count == OH_MOST_STRANGERS)
            turn_away(server, take_stranger(server, 0), OH_NET_FULL);
        server->strangers[server->stranger_count++] = (oh_stranger){packet->peer, server->tick};
        return;
    }
    if (index == server->stranger_count)
        return;
    take_stranger(server, index);
    oh_net_problem problem = packet->kind == OH_PACKET_CLOSED ? OH_NET_NO_PROBLEM : hear_hello(server, packet);
    if (problem)
        turn_away(server, packet->peer, problem);
}

static oh_net_problem hear_player(oh_server *server, oh_player *player, const oh_packet *packet)
{
    oh_connection *connection = player->connection;
    if (packet->kind == OH_PACKET_CLOSED)
        return OH_NET_CLOSED;
    oh_traffic_add(&player->info.received, packet->size);
    if (packet->size > OH_LARGEST_FROM_CLIENT)
        return OH_NET_OVERSIZED;
    if (--connection->allowance < 0) {
        oh_player_drop(server, player, OH_NET_FLOODING);
        return connection->allowance < -DROPPED_BEFORE_CLOSING ? OH_NET_FLOODING : OH_NET_NO_PROBLEM;
    }
    oh_reader in = oh_reader_over(packet->data, packet->size);
    return oh_read_count(&in, UINT8_MAX) == OH_SAY_INPUTS ? oh_player_take_inputs(server, player, &in)
                                                          : OH_NET_MALFORMED;
}

void oh_players_receive(oh_server *server)
{
    oh_packet packet;
    for (int i = 0; i < OH_PACKETS_IN_A_STEP && server->transport.receive(server->transport.user, &packet); i++) {
        oh_player *sender = NULL;
        OH_EACH_PLAYER(server, player)
        if (player->connection && player->connection->peer == packet.peer)
            sender = player;
        oh_net_problem problem = sender ? hear_player(server, sender, &packet) : OH_NET_NO_PROBLEM;
        if (!sender)
            hear_stranger(server, &packet);
        else if (problem)
            oh_player_disconnect(server, sender, problem);
    }
}

void oh_players_expire(oh_server *server)
{
    /* Loading the rules, or a large state, takes longer than a sign of life. */
    enum { SLOWEST_LOAD = 6 };
    int64_t timeout = oh_server_ticks_in(server, server->def.timeout);
    while (server->stranger_count && server->tick - server->strangers[0].came_at > timeout)
        turn_away(server, take_stranger(server, 0), OH_NET_TIMED_OUT);
    OH_EACH_PLAYER(server, player)
    {
        oh_connection *connection = player->connection;
        if (connection && (server->tick - connection->heard_at > timeout ||
                           (server->tick - connection->acknowledged_at) / SLOWEST_LOAD > timeout))
            oh_player_disconnect(server, player, OH_NET_TIMED_OUT);
        if (player->connection) {
            connection->allowance += connection->allowance < MESSAGES_IN_A_BURST ? MESSAGES_A_TICK : 0;
            continue;
        }
        /* It waits until now, since the events of a step are read while a connection may end. */
        if (player->known && server->tick - player->left_at <= 1)
            oh_net_let_go(server->world, player->info.unit);
        /* One with no unit has nothing to return to, and must not keep a place from others. */
        if (player->known &&
            (!player->info.unit.id || server->tick - player->left_at >= oh_server_ticks_in(server, server->def.keep)))
            oh_player_forget(server, player);
    }
}
