#include "net/protocol.h"

const char *oh_net_problem_text(oh_net_problem problem)
{
    static const char *const texts[OH_NET_PROBLEM_COUNT] = {
        [OH_NET_NO_PROBLEM] = "",
        [OH_NET_CLOSED] = "the connection was closed",
        [OH_NET_TIMED_OUT] = "nothing was heard for too long",
        [OH_NET_WRONG_VERSION] = "the two ends have different versions of the protocol",
        [OH_NET_FULL] = "the server is full",
        [OH_NET_NOT_ADMITTED] = "the server does not admit this player",
        [OH_NET_REPLACED] = "the same player connected from elsewhere",
        [OH_NET_MALFORMED] = "a packet was malformed",
        [OH_NET_OVERSIZED] = "a packet passed the limit on its size",
        [OH_NET_REPEATED] = "a packet was repeated",
        [OH_NET_FLOODING] = "packets or inputs came faster than the limit",
        [OH_NET_NOT_YOURS] = "an input was for a unit that is not the player's",
        [OH_NET_TOO_EARLY] = "an input was for a tick too far ahead",
        [OH_NET_BAD_RULES] = "the server's rules do not load",
        [OH_NET_BAD_STATE] = "the server's state is not sound",
        [OH_NET_OUT_OF_MEMORY] = "memory ran out"};
    return (uint32_t)problem < OH_NET_PROBLEM_COUNT ? texts[problem] : "?";
}

static int64_t read_ticks(oh_reader *in)
{
    return (int64_t)oh_read_count(in, OH_MOST_TICKS);
}

void oh_inputs_head_write(oh_text *out, const oh_inputs_head *head)
{
    const int64_t counts[] = {head->number, head->step, head->state, head->edition, head->first};
    for (size_t i = 0; i < OH_COUNT(counts); i++)
        oh_write_count(out, (uint64_t)counts[i]);
}

oh_inputs_head oh_inputs_head_read(oh_reader *in)
{
    oh_inputs_head head;
    int64_t *const counts[] = {&head.number, &head.step, &head.state, &head.edition, &head.first};
    for (size_t i = 0; i < OH_COUNT(counts); i++)
        *counts[i] = read_ticks(in);
    return head;
}

void oh_state_head_write(oh_text *out, const oh_state_head *head)
{
    const int64_t counts[] = {head->tick,     head->baseline, head->edition, head->swap,
                              head->received, head->applied,  head->reports};
    for (size_t i = 0; i < OH_COUNT(counts); i++)
        oh_write_count(out, (uint64_t)counts[i]);
    oh_write_count(out, head->unit.id);
    oh_write_signed(out, head->offset);
}

oh_state_head oh_state_head_read(oh_reader *in)
{
    oh_state_head head;
    int64_t *const counts[] = {&head.tick,     &head.baseline, &head.edition, &head.swap,
                               &head.received, &head.applied,  &head.reports};
    for (size_t i = 0; i < OH_COUNT(counts); i++)
        *counts[i] = read_ticks(in);
    head.unit.id = oh_read_count(in, UINT64_MAX);
    head.offset = oh_read_signed(in);
    oh_read_check(in, head.offset >= -2 * OH_MOST_TICKS && head.offset <= 2 * OH_MOST_TICKS);
    return head;
}

oh_text *oh_message_begin(oh_text *out, uint32_t type)
{
    oh_text_clear(out);
    oh_write_count(out, type);
    return out;
}

void oh_traffic_add(oh_traffic *traffic, size_t size)
{
    traffic->bytes += size;
    traffic->packets++;
}

bool oh_transport_is_whole(const oh_transport *transport)
{
    return transport && transport->send && transport->receive;
}

void oh_transport_destroy(oh_transport *transport)
{
    if (transport->destroy)
        transport->destroy(transport->user);
    *transport = (oh_transport){0};
}
