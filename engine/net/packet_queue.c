#include "net/packet_queue.h"

bool oh_packet_queue_add(oh_packet_queue *queue, const oh_packet *packet, oh_time due)
{
    oh_queued_packet copy = {*packet, due};
    void *data = packet->size ? oh_resize(&queue->allocator, NULL, 0, packet->size) : NULL;
    if ((packet->size && !data) || !OH_ARRAY_RESERVE(&queue->allocator, queue->packets, queue->packets.count + 1)) {
        oh_free(&queue->allocator, data, packet->size);
        return false;
    }
    copy.packet.data = data ? memcpy(data, packet->data, packet->size) : NULL;
    uint32_t place = queue->packets.count++;
    for (; place > queue->first && queue->packets.items[place - 1].due > due; place--)
        queue->packets.items[place] = queue->packets.items[place - 1];
    queue->packets.items[place] = copy;
    return true;
}

bool oh_packet_queue_take(oh_packet_queue *queue, oh_time now, oh_packet *packet)
{
    oh_free(&queue->allocator, (void *)queue->taken.data, queue->taken.size);
    queue->taken = (oh_packet){0};
    if (queue->first == queue->packets.count || queue->packets.items[queue->first].due > now)
        return false;
    *packet = queue->taken = queue->packets.items[queue->first++].packet;
    if (2 * queue->first >= queue->packets.count) {
        OH_ARRAY_SHIFT(queue->packets, queue->first);
        queue->first = 0;
    }
    return true;
}

void oh_packet_queue_free(oh_packet_queue *queue)
{
    for (oh_packet packet; oh_packet_queue_take(queue, OH_FOREVER, &packet);)
        continue;
    OH_ARRAY_FREE(&queue->allocator, queue->packets);
}
