/* Transports that hand packets over in memory. */
#include "net/packet_queue.h"

typedef struct client_end {
    struct client_end *next;
    oh_local_hub *hub; /* NULL once the connection is closed. */
    oh_packet_queue inbox;
    uint32_t peer;
} client_end;

struct oh_local_hub {
    oh_packet_queue inbox;
    client_end *ends;
    uint32_t last_peer;
};

/* If there is no memory even to tell an end, its timeout will. */
static void close_end(client_end *end, oh_packet_queue *told)
{
    client_end **link = &end->hub->ends;
    while (*link != end)
        link = &(*link)->next;
    *link = end->next;
    end->hub = NULL;
    oh_packet_queue_add(told, &(oh_packet){.peer = end->peer, .kind = OH_PACKET_CLOSED}, 0);
}

static void hand_over(client_end *end, oh_packet packet, oh_packet_queue *inbox)
{
    packet.peer = end->peer;
    if (packet.kind == OH_PACKET_CLOSED ||
        (!oh_packet_queue_add(inbox, &packet, 0) && packet.kind == OH_PACKET_RELIABLE))
        close_end(end, inbox);
}

static void hub_send(void *user, const oh_packet *packet)
{
    client_end *end = ((oh_local_hub *)user)->ends;
    while (end && end->peer != packet->peer)
        end = end->next;
    if (end)
        hand_over(end, *packet, &end->inbox);
}

static oh_bool hub_receive(void *user, oh_packet *packet)
{
    return oh_packet_queue_take(&((oh_local_hub *)user)->inbox, 0, packet);
}

static void hub_destroy(void *user)
{
    oh_local_hub *hub = user;
    oh_allocator allocator = hub->inbox.allocator;
    while (hub->ends)
        close_end(hub->ends, &hub->ends->inbox);
    oh_packet_queue_free(&hub->inbox);
    oh_free(&allocator, hub, sizeof *hub);
}

oh_status oh_local_listen(const oh_allocator *allocator, oh_transport *transport, oh_local_hub **hub)
{
    oh_allocator chosen = allocator ? *allocator : (oh_allocator){0};
    if (!transport || !hub)
        return OH_BAD_ARGUMENT;
    *hub = oh_allocate(&chosen, sizeof **hub);
    if (!*hub)
        return OH_OUT_OF_MEMORY;
    (*hub)->inbox.allocator = chosen;
    *transport = (oh_transport){*hub, hub_send, hub_receive, NULL, hub_destroy};
    return OH_OK;
}

static void end_send(void *user, const oh_packet *packet)
{
    client_end *end = user;
    if (end->hub)
        hand_over(end, *packet, &end->hub->inbox);
}

static oh_bool end_receive(void *user, oh_packet *packet)
{
    return oh_packet_queue_take(&((client_end *)user)->inbox, 0, packet);
}

static void end_destroy(void *user)
{
    client_end *end = user;
    oh_allocator allocator = end->inbox.allocator;
    end_send(end, &(oh_packet){.kind = OH_PACKET_CLOSED});
    oh_packet_queue_free(&end->inbox);
    oh_free(&allocator, end, sizeof *end);
}

oh_status oh_local_connect(oh_local_hub *hub, oh_transport *transport)
{
    if (!hub || !transport)
        return OH_BAD_ARGUMENT;
    client_end *end = oh_allocate(&hub->inbox.allocator, sizeof *end);
    if (!end)
        return OH_OUT_OF_MEMORY;
    *end = (client_end){hub->ends, hub, {.allocator = hub->inbox.allocator}, ++hub->last_peer};
    hub->ends = end;
    oh_packet opened = {.peer = end->peer, .kind = OH_PACKET_OPENED};
    if (!oh_packet_queue_add(&end->inbox, &opened, 0) || !oh_packet_queue_add(&hub->inbox, &opened, 0)) {
        end_destroy(end);
        return OH_OUT_OF_MEMORY;
    }
    *transport = (oh_transport){end, end_send, end_receive, NULL, end_destroy};
    return OH_OK;
}
