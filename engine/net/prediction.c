/* The predicted world is the server's latest view, with the inputs that the server has not seen played on top. */
#include "net/client.h"

/* More than jitter explains: an end has stalled. */
#define FAR (OH_SECOND / 4)

void oh_session_note_offset(oh_session *session, int64_t offset, oh_time tick_length)
{
    int64_t *offsets = session->offsets;
    bool first = !session->state.tick;
    if (first || (session->step - session->sampled_at) * tick_length >= OH_SECOND / 2) {
        int64_t recent = first || offset > offsets[0] ? offset : offsets[0];
        for (int i = OH_OFFSET_SAMPLES - 1; i > 0; i--)
            offsets[i] = first || offsets[i - 1] > recent + FAR / tick_length ? recent : offsets[i - 1];
        offsets[0] = offset;
        session->sampled_at = session->step;
    }
    offsets[0] = offset > offsets[0] ? offset : offsets[0];
}

/* The tick to be at after this step. The client runs just far enough ahead for its slowest recent message to have been
 * on time. It catches up at once, since a late input is a wrong prediction, and falls back gently. */
static int64_t next_tick(const oh_client *client)
{
    enum { MARGIN = 2, SLACK = 2, HOLD_EVERY = 6 };
    const oh_session *session = &client->session;
    int64_t offset = session->offsets[0];
    for (int i = 1; i < OH_OFFSET_SAMPLES; i++)
        offset = session->offsets[i] > offset ? session->offsets[i] : offset;
    int64_t wanted = session->step + offset + MARGIN;
    int64_t tick = session->tick + 1;
    if (tick < wanted)
        tick = wanted;
    else if (tick > wanted + SLACK)
        tick -= session->step % (tick > wanted + FAR / client->info.tick_length ? 2 : HOLD_EVERY) == 0;
    int64_t farthest = session->state.tick + OH_LONGEST_LEAD / client->info.tick_length;
    tick = tick < session->state.tick ? session->state.tick : tick;
    return tick < farthest ? tick : farthest;
}

static bool advance(oh_client *client, int64_t ticks)
{
    return oh_client_expect(client, oh_world_advance(client->world, ticks * client->info.tick_length), OH_NET_BAD_STATE,
                            NULL);
}

/* A view is not carried over to other rules, but loaded again under them. */
static oh_status swap_rules(oh_client *client)
{
    oh_session *session = &client->session;
    client->info.reloads += session->edition != 0;
    session->edition = session->loaded;
    oh_status status = OH_OK;
    if (client->world)
        status = oh_world_restore(client->world, client->empty);
    else if (!(client->world = oh_world_create(client->rules, &client->def.world)))
        return OH_OUT_OF_MEMORY;
    if (!status && oh_world_rules(client->world) != client->rules)
        status = oh_world_reload(client->world, client->rules, NULL);
    return status ? status : oh_world_snapshot(client->world, &client->empty);
}

static bool must_swap_rules(const oh_session *session, int64_t tick)
{
    return session->edition < session->loaded &&
           (session->edition < session->state.edition ||
            (session->state.swap && tick >= session->state.tick + session->state.swap));
}

static bool replay(oh_client *client, int64_t until)
{
    oh_session *session = &client->session;
    const oh_kept_view *view = oh_kept_views_newest(&session->views);
    oh_report *report;
    oh_status status = oh_world_load_view(client->world, (oh_view){view->parts.items, view->parts.count}, &report);
    if (!oh_client_expect(client, status, OH_NET_BAD_STATE, report))
        return false;
    oh_world_events(client->world);
    client->has_state = true;
    client->info.phase = OH_CLIENT_PLAYING;
    session->state_time = oh_world_now(client->world);
    int64_t tick = session->state.tick;
    for (uint32_t i = 0; i < session->inputs.count; i++) {
        const oh_stamped_input *stamped = &session->inputs.items[i];
        /* One whose tick the server has passed will be carried out as soon as it arrives. */
        if (stamped->tick > tick && !advance(client, stamped->tick - tick))
            return false;
        tick = stamped->tick > tick ? stamped->tick : tick;
        if (stamped->unit.id == session->state.unit.id)
            oh_net_input_perform(client->world, stamped->unit, &stamped->input, client->def.game);
    }
    return advance(client, until - tick);
}

void oh_client_report(oh_client *client, bool replayed)
{
    oh_events events = oh_world_events(client->world);
    uint64_t own = client->session.state.unit.id;
    for (uint32_t i = 0; i < events.count; i++)
        if (own && events.items[i].unit.id == own && OH_OWNER_EVENTS & OH_EVENT_BIT(events.items[i].type))
            oh_newsroom_offer(&client->news, &events.items[i], false);
    oh_newsroom_publish(&client->news, replayed);
}

void oh_client_predict(oh_client *client, bool has_new_state)
{
    oh_session *session = &client->session;
    int64_t tick = next_tick(client);
    bool swaps = must_swap_rules(session, tick) || !session->edition;
    if (swaps && !oh_client_expect(client, swap_rules(client), OH_NET_BAD_RULES, NULL))
        return;
    bool replays = swaps || has_new_state;
    if (!(replays ? replay(client, tick) : advance(client, tick - session->tick)))
        return;
    session->tick = tick;
    bool reported = session->reports_read >= session->state.reports;
    client->news.awaited_until = reported ? -1 : session->state_time;
    oh_client_report(client, replays);
    if (reported)
        oh_newsroom_judge(&client->news, session->state_time, oh_world_now(client->world));
}
