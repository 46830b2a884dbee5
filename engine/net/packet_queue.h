/* Copies of packets that wait until they are due, for the transports that hold them back. */
#ifndef OH_NET_PACKET_QUEUE_H
#define OH_NET_PACKET_QUEUE_H

#include "net/protocol.h"

typedef struct oh_queued_packet {
    oh_packet packet;
    oh_time due;
} oh_queued_packet;

/* Zero it and set `allocator` to begin. */
typedef struct oh_packet_queue {
    OH_ARRAY(oh_queued_packet) packets; /* Soonest first, from `first` on. */
    uint32_t first;
    oh_packet taken;
    oh_allocator allocator;
} oh_packet_queue;

/* False when memory ran out. */
bool oh_packet_queue_add(oh_packet_queue *queue, const oh_packet *packet, oh_time due);
/* Its data lasts until the next call. */
bool oh_packet_queue_take(oh_packet_queue *queue, oh_time now, oh_packet *packet);
void oh_packet_queue_free(oh_packet_queue *queue);

#endif
