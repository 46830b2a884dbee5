/* What a client hears and says. It trusts the server no more than a file from anywhere. */
#include "net/client.h"

static void send_message(oh_client *client, const oh_text *message, oh_packet_kind kind)
{
    if (message->failed)
        return;
    oh_traffic_add(&client->info.sent, message->size);
    client->transport.send(client->transport.user,
                           &(oh_packet){message->bytes, message->size, client->session.peer, kind});
}

static void hear_goodbye(oh_client *client, oh_reader *in)
{
    uint64_t problem = oh_read_count(in, UINT32_MAX);
    unsigned long long version = oh_read_count(in, UINT32_MAX);
    oh_text_clear(&client->message);
    oh_text_format(&client->message, "the server has %llu, and this has %d", version, OH_NET_VERSION);
    oh_client_end(client, problem && problem < OH_NET_PROBLEM_COUNT ? (oh_net_problem)problem : OH_NET_CLOSED,
                  problem == OH_NET_WRONG_VERSION ? oh_text_string(&client->message) : NULL);
}

static void hear_welcome(oh_client *client, oh_reader *in)
{
    uint32_t player = (uint32_t)oh_read_count(in, OH_MOST_PLAYERS);
    oh_time tick = oh_read_time(in);
    if (!oh_read_check(in, !client->session.welcomed && tick >= OH_SHORTEST_TICK && tick <= OH_LONGEST_TICK))
        return;
    client->session.welcomed = true;
    client->info.player = player;
    client->info.tick_length = tick;
}

static void hear_rules(oh_client *client, oh_reader *in)
{
    int64_t edition = (int64_t)oh_read_count(in, OH_MOST_TICKS);
    oh_text packed = {.allocator = client->def.world.allocator};
    oh_unpack(in, &packed, (oh_view_part){.data = ""});
    if (packed.failed) {
        oh_client_end(client, OH_NET_OUT_OF_MEMORY, NULL);
    } else if (oh_read_check(in, client->session.welcomed && edition > client->session.loaded)) {
        oh_rules *rules;
        oh_report *report;
        oh_status status = oh_rules_unpack(packed.bytes, packed.size, &client->def.world, &rules, &report);
        if (oh_client_expect(client, status, OH_NET_BAD_RULES, report)) {
            oh_rules_release(client->rules);
            client->rules = rules;
            client->session.loaded = edition;
        }
    }
    oh_text_free(&packed);
}

static void hear_events(oh_client *client, oh_reader *in)
{
    oh_session *session = &client->session;
    oh_text *reports = &session->reports;
    uint32_t start = reports->size;
    oh_unpack(in, reports, oh_text_as_dictionary(&session->history));
    oh_history_add(&session->history, oh_text_string(reports) + start, reports->size - start);
    oh_write_length_before(reports, start);
    session->reports_received++;
    if (reports->failed || session->history.failed)
        oh_client_end(client, OH_NET_OUT_OF_MEMORY, NULL);
    oh_read_check(in, reports->size <= OH_LARGEST_UNPACKED);
}

/* Only the newest is read: it holds all that the others do. */
static void hear_state(oh_client *client, oh_reader *in)
{
    oh_reader whole = *in;
    int64_t tick = oh_state_head_read(in).tick;
    if (oh_read_check(in, client->session.loaded) && tick > client->state_tick) {
        client->state_tick = tick;
        oh_text_clear(&client->state);
        oh_text_append(&client->state, whole.next, (size_t)(whole.end - whole.next));
    }
    in->next = in->end;
}

static void hear(oh_client *client, const oh_packet *packet)
{
    oh_reader in = oh_reader_over(packet->data, packet->size);
    uint64_t type = oh_read_count(&in, UINT8_MAX);
    oh_traffic_add(&client->info.received, packet->size);
    client->session.heard_at = client->session.step;
    if (packet->size > OH_LARGEST_FROM_SERVER)
        oh_client_end(client, OH_NET_OVERSIZED, NULL);
    else if (type == OH_SAY_GOODBYE)
        hear_goodbye(client, &in);
    else if (type == OH_SAY_WELCOME)
        hear_welcome(client, &in);
    else if (type == OH_SAY_RULES)
        hear_rules(client, &in);
    else if (type == OH_SAY_EVENTS)
        hear_events(client, &in);
    else if (type == OH_SAY_STATE)
        hear_state(client, &in);
    else if (type != OH_SAY_ALIVE && oh_read_check(&in, type == OH_SAY_DROPPED))
        client->info.problem = (int32_t)oh_read_count(&in, OH_NET_PROBLEM_COUNT - 1);
    if (in.failed || in.next != in.end)
        oh_client_end(client, OH_NET_MALFORMED, NULL);
}

void oh_client_receive(oh_client *client)
{
    oh_session *session = &client->session;
    int64_t loaded = session->loaded;
    oh_packet packet;
    oh_text_clear(&client->state);
    client->state_tick = session->state.tick;
    /* One load of rules in a step, so that a stream of them cannot keep it from returning. */
    for (int i = 0; i < OH_PACKETS_IN_A_STEP && session->loaded == loaded &&
                    client->transport.receive(client->transport.user, &packet);
         i++) {
        if (client->info.phase == OH_CLIENT_ENDED)
            continue;
        if (packet.kind == OH_PACKET_CLOSED) {
            oh_client_end(client, OH_NET_CLOSED, session->opened ? NULL : "no server answered");
        } else if (session->opened && packet.kind != OH_PACKET_OPENED) {
            hear(client, &packet);
        } else if (!session->opened && packet.kind == OH_PACKET_OPENED) {
            session->opened = true;
            session->peer = packet.peer;
            send_message(client, &client->hello, OH_PACKET_RELIABLE);
        }
    }
}

/* `room` is what is left of the step's allowance of events, tags and fields, which take far more memory than bytes. */
static void offer_events(oh_client *client, oh_reader *in, int64_t *room)
{
    while (in->next < in->end) {
        oh_reader block = oh_read_block(in);
        oh_time now = oh_read_time(&block);
        while (block.next < block.end) {
            oh_time age = oh_read_time(&block);
            oh_event event = oh_net_event_read(&block, &client->scratch);
            event.time = now - age;
            *room -= 1 + event.tag_count + event.field_count;
            if (oh_read_check(&block, now <= OH_CENTURY && age <= now && *room >= 0))
                oh_newsroom_offer(&client->news, &event, true);
        }
        oh_read_check(in, !block.failed);
    }
}

void oh_client_read_reports(oh_client *client)
{
    oh_session *session = &client->session;
    oh_reader in = oh_reader_over(session->reports.bytes, session->reports.size);
    const unsigned char *start = in.next;
    int64_t count =
        (session->reports_received < session->state.reports ? session->reports_received : session->state.reports) -
        session->reports_read;
    for (int64_t i = 0; i < count; i++, session->reports_read++)
        oh_read_block(&in);
    /* They move out, since the events point into them until they are published. */
    oh_text_clear(&client->unpacked);
    oh_text_append(&client->unpacked, start, (size_t)(in.next - start));
    session->reports.size = (uint32_t)(in.end - in.next);
    if (session->reports.size)
        memmove(session->reports.bytes, in.next, session->reports.size);
    oh_arena_clear(&client->scratch);
    int64_t room = 1 << 18;
    for (in = oh_reader_over(client->unpacked.bytes, client->unpacked.size); in.next < in.end;) {
        oh_reader events = oh_read_block(&in);
        offer_events(client, &events, &room);
        oh_read_check(&in, !events.failed);
    }
    if (in.failed)
        oh_client_end(client, room < 0 ? OH_NET_OVERSIZED : OH_NET_MALFORMED, NULL);
    else if (client->unpacked.failed)
        oh_client_end(client, OH_NET_OUT_OF_MEMORY, NULL);
}

/* An input that the last state lacked was carried out by this one's tick at the latest, or still waits. */
static void allow_for_lateness(oh_client *client, int64_t tick)
{
    const oh_session *session = &client->session;
    oh_time length = client->info.tick_length;
    int64_t stamp = session->inputs.count ? session->inputs.items[0].tick : tick;
    int64_t longest = client->def.timeout / length;
    if (stamp < tick && tick - stamp <= longest && tick - session->state.tick <= longest)
        oh_newsroom_allow(&client->news, session->state_time + (stamp - session->state.tick) * length,
                          (tick - stamp) * length);
}

bool oh_client_read_state(oh_client *client)
{
    oh_session *session = &client->session;
    oh_reader in = oh_reader_over(client->state.bytes, client->state.size);
    oh_state_head head = oh_state_head_read(&in);
    int64_t carried_out = head.applied - session->state.applied;
    oh_kept_views_forget_before(&session->views, head.baseline ? head.tick - head.baseline : head.tick);
    oh_kept_view *view = oh_kept_views_add(&session->views, head.tick, 4 * OH_LONGEST_LEAD / client->info.tick_length);
    if (!view)
        return oh_client_end(client, OH_NET_OUT_OF_MEMORY, NULL);
    const oh_kept_view *baseline =
        head.baseline ? oh_kept_views_find(&session->views, head.tick - head.baseline) : NULL;
    oh_read_check(&in, (baseline || !head.baseline) && head.edition <= session->loaded && carried_out >= 0 &&
                           head.applied <= head.received &&
                           head.received <= session->state.applied + session->inputs.count);
    oh_delta_read(&in, &session->views, view, baseline);
    if (view->bytes.failed || session->views.fresh.failed || session->views.old.failed)
        return oh_client_end(client, OH_NET_OUT_OF_MEMORY, NULL);
    if (in.failed || in.next != in.end)
        return oh_client_end(client, OH_NET_MALFORMED, NULL);
    allow_for_lateness(client, head.tick);
    OH_ARRAY_SHIFT(session->inputs, (uint32_t)carried_out);
    oh_session_note_offset(session, head.offset, client->info.tick_length);
    session->state = head;
    return true;
}

/* As many from `first` on as fit. */
static void send_inputs_from(oh_client *client, uint32_t first)
{
    oh_session *session = &client->session;
    uint32_t count = session->inputs.count - first;
    count = count < OH_INPUTS_IN_A_MESSAGE ? count : OH_INPUTS_IN_A_MESSAGE;
    oh_text *out = oh_message_begin(&client->message, OH_SAY_INPUTS);
    oh_inputs_head_write(out, &(oh_inputs_head){++session->messages, session->step, session->state.tick,
                                                session->loaded, session->state.applied + first});
    oh_write_count(out, count);
    const oh_stamped_input none = {0};
    for (uint32_t i = first; i < first + count; i++)
        oh_stamped_write(out, &session->inputs.items[i], i > first ? &session->inputs.items[i - 1] : &none);
    send_message(client, out, OH_PACKET_UNRELIABLE);
}

/* Each input goes in several messages running. If the server has passed one by all the same, all that it lacks go
 * again, at most once in a round trip. */
void oh_client_send_inputs(oh_client *client)
{
    enum { LONGEST_BURST = 16 };
    oh_session *session = &client->session;
    uint32_t lacking = (uint32_t)(session->state.received - session->state.applied);
    int64_t recent = session->given[0] - session->state.applied;
    recent = recent > lacking ? recent : lacking;
    if (session->inputs.count - recent > OH_INPUTS_IN_A_MESSAGE)
        recent = session->inputs.count - OH_INPUTS_IN_A_MESSAGE;
    if (lacking < recent && session->inputs.items[lacking].tick < session->state.tick &&
        session->step - session->resent_at > session->tick - session->state.tick) {
        session->resent_at = session->step;
        for (int i = 0; i < LONGEST_BURST && lacking < recent; i++, lacking += OH_INPUTS_IN_A_MESSAGE)
            send_inputs_from(client, lacking);
    }
    memmove(session->given, session->given + 1, sizeof session->given - sizeof *session->given);
    session->given[OH_INPUT_REPEATS - 1] = session->state.applied + session->inputs.count;
    send_inputs_from(client, (uint32_t)recent);
}
