/* A transport that delays, reorders and loses the packets of another. */
#include "core/hash.h"
#include "net/packet_queue.h"

/* What a reliable packet waits before it is sent again, beyond a round trip. */
#define PATIENCE (OH_SECOND / 20)

typedef struct direction {
    oh_packet_queue queue;
    oh_time last_reliable;
} direction;

typedef struct bad_line {
    oh_transport inner;
    oh_bad_line_def def;
    direction out, in;
    oh_time now;
    uint64_t draws;
} bad_line;

static double draw(bad_line *line)
{
    return (double)(oh_hash_mix(oh_hash_mix(0, line->def.seed), line->draws++) >> 11) * 0x1p-53;
}

static void hold_back(bad_line *line, direction *way, const oh_packet *packet)
{
    enum { MOST_TRIES = 100 };
    oh_time due = line->now + line->def.lag / 2 + (oh_time)(draw(line) * (double)line->def.jitter);
    if (packet->kind == OH_PACKET_UNRELIABLE) {
        if (draw(line) >= line->def.loss)
            oh_packet_queue_add(&way->queue, packet, due);
        return;
    }
    for (int tries = 0; tries < MOST_TRIES && draw(line) < line->def.loss; tries++)
        due += line->def.lag + PATIENCE;
    way->last_reliable = due > way->last_reliable ? due : way->last_reliable;
    /* Going on without it would break the promise of a reliable packet. */
    if (!oh_packet_queue_add(&way->queue, packet, way->last_reliable))
        line->inner.send(line->inner.user, &(oh_packet){.peer = packet->peer, .kind = OH_PACKET_CLOSED});
}

static void send_packet(void *user, const oh_packet *packet)
{
    bad_line *line = user;
    hold_back(line, &line->out, packet);
}

static oh_bool receive_packet(void *user, oh_packet *packet)
{
    bad_line *line = user;
    oh_packet arrived;
    for (int i = 0; i < OH_PACKETS_IN_A_STEP && line->inner.receive(line->inner.user, &arrived); i++)
        hold_back(line, &line->in, &arrived);
    return oh_packet_queue_take(&line->in.queue, line->now, packet);
}

static void send_due(bad_line *line, oh_time now)
{
    for (oh_packet packet; oh_packet_queue_take(&line->out.queue, now, &packet);)
        line->inner.send(line->inner.user, &packet);
}

static void flush(void *user, oh_time elapsed)
{
    bad_line *line = user;
    send_due(line, line->now);
    line->now += elapsed;
    if (line->inner.flush)
        line->inner.flush(line->inner.user, elapsed);
}

static void destroy(void *user)
{
    bad_line *line = user;
    oh_allocator allocator = line->def.allocator;
    send_due(line, OH_FOREVER);
    oh_packet_queue_free(&line->out.queue);
    oh_packet_queue_free(&line->in.queue);
    oh_transport_destroy(&line->inner);
    oh_free(&allocator, line, sizeof *line);
}

oh_status oh_bad_line(const oh_bad_line_def *def, oh_transport *transport)
{
    const uint64_t longest = 10 * OH_SECOND;
    if (!def || !oh_transport_is_whole(transport) || (uint64_t)def->lag > longest || (uint64_t)def->jitter > longest ||
        !(def->loss >= 0 && def->loss < 1))
        return OH_BAD_ARGUMENT;
    bad_line *line = oh_allocate(&def->allocator, sizeof *line);
    if (!line)
        return OH_OUT_OF_MEMORY;
    *line = (bad_line){
        .inner = *transport, .def = *def, .out.queue.allocator = def->allocator, .in.queue.allocator = def->allocator};
    *transport = (oh_transport){line, send_packet, receive_packet, flush, destroy};
    return OH_OK;
}
