/* A client's public calls. */
#include "net/client.h"

#include <sys/random.h>

oh_client_def oh_default_client_def(void)
{
    return (oh_client_def){.greeting = "", .timeout = 10 * OH_SECOND, .world = oh_default_world_def()};
}

static void close_connection(oh_client *client)
{
    if (client->session.opened)
        client->transport.send(client->transport.user,
                               &(oh_packet){.peer = client->session.peer, .kind = OH_PACKET_CLOSED});
    client->session.opened = false;
}

bool oh_client_end(oh_client *client, oh_net_problem problem, const char *detail)
{
    if (client->info.phase == OH_CLIENT_ENDED)
        return false;
    client->info.phase = OH_CLIENT_ENDED;
    client->info.problem = problem;
    if (detail)
        oh_text_format(&client->cause, "%s: %s", oh_net_problem_text(problem), detail);
    close_connection(client);
    oh_newsroom_close(&client->news, oh_world_now(client->world));
    return false;
}

bool oh_client_expect(oh_client *client, oh_status status, oh_net_problem problem, oh_report *report)
{
    const char *detail = status == OH_STOPPED && client->world ? oh_world_last_error(client->world) : NULL;
    for (uint32_t i = oh_report_count(report); status && i-- > 0;)
        if (oh_report_at(report, i)->severity == OH_SEVERITY_ERROR)
            detail = oh_report_at(report, i)->text;
    if (status)
        oh_client_end(client, status == OH_OUT_OF_MEMORY ? OH_NET_OUT_OF_MEMORY : problem, detail);
    oh_report_destroy(report);
    return !status;
}

static void free_session(oh_client *client)
{
    close_connection(client);
    oh_transport_destroy(&client->transport);
    oh_kept_views_free(&client->session.views);
    oh_text_free(&client->session.reports);
    oh_text_free(&client->session.history);
    OH_ARRAY_FREE(&client->def.world.allocator, client->session.inputs);
}

static void begin_session(oh_client *client, oh_transport transport)
{
    client->transport = transport;
    oh_allocator allocator = client->def.world.allocator;
    client->session = (oh_session){.reports.allocator = allocator, .history.allocator = allocator};
    oh_kept_views_init(&client->session.views, allocator);
    client->info = (oh_client_info){.tick_length = oh_default_server_def().tick, .reloads = client->info.reloads};
    oh_text_clear(&client->cause);
}

static oh_status write_hello(oh_client *client)
{
    static const uint8_t none[OH_NET_IDENTITY_SIZE];
    uint8_t *identity = client->def.identity;
    if (memcmp(identity, none, sizeof none) == 0 && getentropy(identity, sizeof none) != 0)
        return OH_FAILED;
    oh_write_string(oh_message_begin(&client->hello, OH_SAY_HELLO), OH_HELLO_WORD);
    oh_write_count(&client->hello, OH_NET_VERSION);
    oh_write_block(&client->hello, identity, sizeof none);
    oh_write_string(&client->hello, client->def.greeting);
    return client->hello.failed ? OH_OUT_OF_MEMORY : OH_OK;
}

oh_status oh_client_create(oh_transport transport, const oh_client_def *def, oh_client **result)
{
    oh_client_def standard = oh_default_client_def();
    def = def ? def : &standard;
    oh_allocator allocator = def->world.allocator;
    bool sound = result && oh_transport_is_whole(&transport) && def->timeout > 0 &&
                 (!def->greeting || strlen(def->greeting) <= OH_LONGEST_GREETING);
    oh_client *client = sound ? oh_allocate(&allocator, sizeof *client) : NULL;
    if (result)
        *result = NULL;
    if (!client) {
        oh_transport_destroy(&transport);
        return sound ? OH_OUT_OF_MEMORY : OH_BAD_ARGUMENT;
    }
    client->def = *def;
    client->ceiling = def->world.ceiling ? *def->world.ceiling : oh_untrusted_limits();
    client->def.world.ceiling = &client->ceiling;
    client->def.world.events = OH_OWNER_EVENTS;
    client->def.world.explain = false;
    client->hello.allocator = client->cause.allocator = client->message.allocator = client->state.allocator =
        client->unpacked.allocator = client->scratch.allocator = client->news.arena.allocator =
            client->news.bytes.allocator = allocator;
    begin_session(client, transport);
    oh_status status = write_hello(client);
    if (status)
        oh_client_destroy(client);
    else
        *result = client;
    return status;
}

void oh_client_destroy(oh_client *client)
{
    if (!client)
        return;
    oh_allocator allocator = client->def.world.allocator;
    free_session(client);
    oh_newsroom_free(&client->news);
    oh_snapshot_destroy(client->empty);
    oh_world_destroy(client->world);
    oh_rules_release(client->rules);
    oh_text *texts[] = {&client->hello, &client->cause, &client->message, &client->state, &client->unpacked};
    for (size_t i = 0; i < OH_COUNT(texts); i++)
        oh_text_free(texts[i]);
    oh_arena_free(&client->scratch);
    oh_free(&allocator, client, sizeof *client);
}

oh_status oh_client_reconnect(oh_client *client, oh_transport transport)
{
    if (!client || !oh_transport_is_whole(&transport)) {
        oh_transport_destroy(&transport);
        return OH_BAD_ARGUMENT;
    }
    oh_newsroom_open(&client->news);
    oh_client_end(client, OH_NET_CLOSED, NULL);
    free_session(client);
    begin_session(client, transport);
    return OH_OK;
}

static bool goes_on(const oh_client *client)
{
    return client->info.phase != OH_CLIENT_ENDED;
}

oh_status oh_client_step(oh_client *client)
{
    if (!client)
        return OH_BAD_ARGUMENT;
    oh_session *session = &client->session;
    oh_newsroom_open(&client->news);
    oh_client_receive(client);
    if (session->step - session->heard_at > client->def.timeout / client->info.tick_length)
        oh_client_end(client, OH_NET_TIMED_OUT, NULL);
    bool has_new_state = goes_on(client) && client->state.size && oh_client_read_state(client);
    if (goes_on(client))
        oh_client_read_reports(client);
    if (goes_on(client) && session->welcomed && session->step % oh_steps_to_a_message(client->info.tick_length) == 0)
        oh_client_send_inputs(client);
    session->step++;
    session->given_in_step = 0;
    if (goes_on(client) && session->state.tick)
        oh_client_predict(client, has_new_state);
    if (client->news.failed)
        oh_client_end(client, OH_NET_OUT_OF_MEMORY, NULL);
    client->news.failed = false;
    if (client->transport.flush)
        client->transport.flush(client->transport.user, client->info.tick_length);
    return goes_on(client) ? OH_OK : OH_FAILED;
}

oh_status oh_client_input(oh_client *client, const oh_net_input *input)
{
    if (!client || !input)
        return OH_BAD_ARGUMENT;
    oh_session *session = &client->session;
    oh_stamped_input stamped = {session->tick, session->state.unit, *input};
    if (!oh_net_input_prepare(&stamped.input) || session->inputs.count == OH_MOST_WAITING_INPUTS ||
        session->given_in_step == OH_INPUTS_IN_A_STEP)
        return OH_BAD_ARGUMENT;
    if (client->info.phase != OH_CLIENT_PLAYING || !stamped.unit.id)
        return OH_STALE_HANDLE;
    if (!OH_ARRAY_PUSH(&client->def.world.allocator, session->inputs, stamped))
        return OH_OUT_OF_MEMORY;
    session->given_in_step++;
    oh_newsroom_open(&client->news);
    oh_status status = oh_net_input_perform(client->world, stamped.unit, &stamped.input, client->def.game);
    oh_client_report(client, false);
    return status;
}

oh_world *oh_client_world(const oh_client *client)
{
    return client && client->has_state ? client->world : NULL;
}

oh_client_info oh_client_describe(const oh_client *client)
{
    if (!client)
        return (oh_client_info){.cause = ""};
    oh_client_info info = client->info;
    info.unit = client->session.state.unit;
    info.tick = (uint64_t)client->session.tick;
    info.server_tick = (uint64_t)client->session.state.tick;
    info.cause = client->cause.size ? client->cause.bytes : oh_net_problem_text((oh_net_problem)info.problem);
    return info;
}

oh_news oh_client_news(oh_client *client)
{
    if (!client || client->news.taken)
        return (oh_news){0};
    client->news.taken = true;
    return (oh_news){client->news.items.items, client->news.items.count};
}
