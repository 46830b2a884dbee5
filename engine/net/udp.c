/* The transport over UDP. It is the only file that knows ENet. */
#include "net/protocol.h"

#include <enet/enet.h>
#include <errno.h>

enum { RELIABLE_CHANNEL, UNRELIABLE_CHANNEL, CHANNELS };
/* A peer's number is its place among ENet's, under a count of connections. */
enum { PLACE_BITS = 9, SERVER_PEERS = 1 << PLACE_BITS };

_Static_assert(SERVER_PEERS > OH_MOST_PLAYERS + OH_MOST_STRANGERS, "a full server can still say that it is full");

typedef struct udp {
    ENetHost *host;
    ENetPacket *taken;
    uint32_t connections;
    uint32_t reads; /* In this step. */
    uint32_t numbers[SERVER_PEERS];
    oh_allocator allocator;
} udp;

oh_udp_def oh_default_udp_def(void)
{
    return (oh_udp_def){.host = "127.0.0.1"};
}

static void send_packet(void *user, const oh_packet *packet)
{
    udp *line = user;
    uint32_t place = packet->peer % SERVER_PEERS;
    if (!packet->peer || line->numbers[place] != packet->peer)
        return;
    ENetPeer *peer = &line->host->peers[place];
    bool reliable = packet->kind == OH_PACKET_RELIABLE;
    if (packet->kind != OH_PACKET_CLOSED) {
        /* Without the last flag ENet would send an unreliable packet's fragments reliably. */
        ENetPacket *made = enet_packet_create(
            packet->data, packet->size,
            reliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT);
        /* ENet has one limit for both ways, and a server sends far more than it takes. */
        size_t largest = line->host->maximumPacketSize;
        line->host->maximumPacketSize = packet->size;
        bool sent = made && enet_peer_send(peer, reliable ? RELIABLE_CHANNEL : UNRELIABLE_CHANNEL, made) == 0;
        line->host->maximumPacketSize = largest;
        if (sent)
            return;
        enet_packet_destroy(made);
        if (!reliable)
            return;
    }
    enet_peer_disconnect_later(peer, 0);
}

static oh_packet packet_of(udp *line, const ENetEvent *event)
{
    uint32_t place = (uint32_t)(event->peer - line->host->peers);
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        line->connections = line->connections % (UINT32_MAX >> PLACE_BITS) + 1;
        line->numbers[place] = line->connections << PLACE_BITS | place;
        /* ENet would answer jitter by dropping unreliable packets, which here are the inputs and states. */
        enet_peer_throttle_configure(event->peer, ENET_PEER_PACKET_THROTTLE_INTERVAL, ENET_PEER_PACKET_THROTTLE_SCALE,
                                     0);
        return (oh_packet){.peer = line->numbers[place], .kind = OH_PACKET_OPENED};
    }
    oh_packet packet = {.peer = line->numbers[place], .kind = OH_PACKET_CLOSED};
    if (event->type == ENET_EVENT_TYPE_DISCONNECT) {
        line->numbers[place] = 0;
        return packet;
    }
    line->taken = event->packet;
    packet.data = event->packet->data;
    packet.size = event->packet->dataLength;
    packet.kind = event->packet->flags & ENET_PACKET_FLAG_RELIABLE ? OH_PACKET_RELIABLE : OH_PACKET_UNRELIABLE;
    return packet;
}

static bool has_datagram(const udp *line)
{
    enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
    return enet_socket_wait(line->host->socket, &condition, 0) == 0 && condition & ENET_SOCKET_WAIT_RECEIVE;
}

static oh_bool receive_packet(void *user, oh_packet *packet)
{
    enum { MOST_READS = 2048 };
    udp *line = user;
    enet_packet_destroy(line->taken);
    line->taken = NULL;
    ENetEvent event;
    int found = enet_host_check_events(line->host, &event);
    /* ENet stops reading at an empty or oversized datagram, which must not hold up those behind it. */
    for (bool first = true; found <= 0 && line->reads < MOST_READS && (first || has_datagram(line)); first = false) {
        found = enet_host_service(line->host, &event, 0);
        line->reads += found <= 0;
    }
    if (found > 0)
        *packet = packet_of(line, &event);
    return found > 0;
}

static void flush(void *user, oh_time elapsed)
{
    (void)elapsed;
    udp *line = user;
    line->reads = 0;
    enet_host_flush(line->host);
}

static void destroy(void *user)
{
    udp *line = user;
    oh_allocator allocator = line->allocator;
    enet_packet_destroy(line->taken);
    if (line->host) {
        enet_host_flush(line->host);
        for (size_t i = 0; i < line->host->peerCount; i++)
            enet_peer_disconnect_now(&line->host->peers[i], 0);
        enet_host_destroy(line->host);
    }
    enet_deinitialize();
    oh_free(&allocator, line, sizeof *line);
}

static oh_status open_line(const oh_udp_def *def, bool listens, oh_transport *transport)
{
    oh_udp_def standard = oh_default_udp_def();
    def = def ? def : &standard;
    if (!transport || !def->host || def->port > UINT16_MAX || !(listens || def->port))
        return OH_BAD_ARGUMENT;
    udp *line = oh_allocate(&def->allocator, sizeof *line);
    if (!line)
        return OH_OUT_OF_MEMORY;
    line->allocator = def->allocator;
    ENetAddress address = {.port = (enet_uint16)def->port};
    bool known = enet_initialize() == 0 && enet_address_set_host(&address, def->host) == 0;
    if (known)
        line->host = enet_host_create(listens ? &address : NULL, listens ? SERVER_PEERS : 1, CHANNELS, 0, 0);
    if (!line->host || (!listens && !enet_host_connect(line->host, &address, CHANNELS, 0))) {
        int error = errno;
        destroy(line);
        errno = error;
        return known ? OH_FAILED : OH_BAD_ARGUMENT;
    }
    /* A server lets through more than it takes, so that it can say why it refuses. */
    line->host->maximumPacketSize = listens ? 16 * OH_LARGEST_FROM_CLIENT : OH_LARGEST_FROM_SERVER;
    line->host->maximumWaitingData = listens ? 64 * OH_LARGEST_FROM_CLIENT : 2 * OH_LARGEST_FROM_SERVER;
    *transport = (oh_transport){line, send_packet, receive_packet, flush, destroy};
    return OH_OK;
}

oh_status oh_udp_listen(const oh_udp_def *def, oh_transport *transport, uint32_t *port)
{
    oh_status status = open_line(def, true, transport);
    if (!status && port)
        *port = ((udp *)transport->user)->host->address.port;
    return status;
}

oh_status oh_udp_connect(const oh_udp_def *def, oh_transport *transport)
{
    return open_line(def, false, transport);
}
