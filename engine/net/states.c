/* Sending a player the state: the events since the last, and their view against the one that they acknowledged. */
#include "net/server.h"

void oh_connection_acknowledge(oh_server *server, oh_connection *connection, int64_t tick)
{
    if (tick <= connection->acknowledged || !oh_kept_views_find(&connection->views, tick))
        return;
    connection->acknowledged = tick;
    connection->acknowledged_at = server->tick;
    oh_kept_views_forget_before(&connection->views, tick);
}

/* Those that the game hides; the view leaves out by itself those that the rules do. */
static bool list_hidden(oh_server *server, const oh_player *player)
{
    oh_units all = {0};
    server->hidden.count = 0;
    if (!server->def.sees)
        return true;
    if (oh_world_units(server->world, &all) || !OH_ARRAY_RESERVE(&server->def.allocator, server->hidden, all.count))
        return false;
    /* Copied first, since the host's `sees` may ask the world for another list. */
    for (uint32_t i = 0; i < all.count; i++)
        server->hidden.items[i] = all.items[i];
    for (uint32_t i = 0; i < all.count; i++)
        if (!oh_player_sees(server, player, server->hidden.items[i]))
            server->hidden.items[server->hidden.count++] = server->hidden.items[i];
    return true;
}

/* Reliably and once: repeating them in each state until it is acknowledged costs more than all the rest. */
static oh_net_problem send_events(oh_server *server, oh_player *player)
{
    oh_connection *connection = player->connection;
    oh_text *events = &connection->events;
    if (!events->size)
        return events->failed ? OH_NET_OUT_OF_MEMORY : OH_NET_NO_PROBLEM;
    oh_text *out = oh_message_begin(&server->message, OH_SAY_EVENTS);
    oh_pack(server->packer, out, events->bytes, events->size, oh_text_as_dictionary(&connection->history));
    oh_history_add(&connection->history, events->bytes, events->size);
    if (out->failed || events->failed || connection->history.failed)
        return OH_NET_OUT_OF_MEMORY;
    if (out->size > OH_LARGEST_FROM_SERVER)
        return OH_NET_OVERSIZED;
    oh_text_clear(events);
    connection->reports++;
    oh_player_send(server, player, out, OH_PACKET_RELIABLE);
    return OH_NET_NO_PROBLEM;
}

static oh_net_problem send_state(oh_server *server, oh_player *player)
{
    oh_connection *connection = player->connection;
    oh_view view;
    if (!list_hidden(server, player) ||
        oh_world_view(server->world, player->info.unit, (oh_units){server->hidden.items, server->hidden.count}, &view))
        return OH_NET_OUT_OF_MEMORY;
    oh_kept_view *kept =
        oh_kept_views_add(&connection->views, server->tick, oh_server_ticks_in(server, 2 * OH_LONGEST_LEAD));
    const oh_kept_view *baseline = oh_kept_views_find(&connection->views, connection->acknowledged);
    if (!kept || !oh_kept_view_copy(kept, view))
        return OH_NET_OUT_OF_MEMORY;
    oh_text *out = oh_message_begin(&server->message, OH_SAY_STATE);
    bool swap_is_known = server->swap_at && connection->edition == server->announced;
    oh_state_head head = {.tick = server->tick,
                          .baseline = baseline ? server->tick - baseline->tick : 0,
                          .edition = server->edition,
                          .swap = swap_is_known ? server->swap_at - server->tick : 0,
                          .received = connection->received,
                          .applied = connection->applied,
                          .reports = connection->reports,
                          .unit = oh_kept_view_part(kept, player->info.unit.id).size ? player->info.unit : (oh_unit){0},
                          .offset = connection->offset};
    oh_state_head_write(out, &head);
    oh_delta_write(server->packer, out, &connection->views, kept, baseline);
    if (out->failed || out->size > OH_LARGEST_FROM_SERVER)
        return out->failed ? OH_NET_OUT_OF_MEMORY : OH_NET_OVERSIZED;
    /* A large one would seldom arrive whole. */
    bool reliable = !baseline || out->size > OH_LARGEST_UNRELIABLE;
    connection->awaited = reliable ? server->tick : 0;
    connection->offset_sent = true;
    connection->newcomers.count = 0;
    oh_player_send(server, player, out, reliable ? OH_PACKET_RELIABLE : OH_PACKET_UNRELIABLE);
    return OH_NET_NO_PROBLEM;
}

void oh_player_update(oh_server *server, oh_player *player)
{
    const oh_connection *connection = player->connection;
    /* Players take turns, which spreads the work over the ticks. */
    bool due = (server->tick + (player - server->players)) % server->def.state_every == 0 &&
               connection->edition >= server->edition && connection->acknowledged >= connection->awaited;
    oh_player_witness(server, player, due);
    oh_net_problem problem = due ? send_events(server, player) : OH_NET_NO_PROBLEM;
    if (!problem && due)
        problem = send_state(server, player);
    if (!problem && connection->events.size > OH_LARGEST_FROM_SERVER)
        problem = OH_NET_OVERSIZED;
    if (problem)
        oh_player_disconnect(server, player, problem);
    else if (server->tick - connection->sent_at > oh_server_ticks_in(server, OH_SECOND / 2))
        oh_player_send(server, player, oh_message_begin(&server->message, OH_SAY_ALIVE), OH_PACKET_UNRELIABLE);
}
