/* Clients and servers that do not keep to the protocol. Messages are spelt out here as the manual gives them. */
#include "match.h"

static const oh_unit nobody;

typedef struct message {
    unsigned char bytes[8192];
    size_t size;
} message;

static void put_count(message *out, uint64_t count)
{
    for (; count >= 0x80; count >>= 7)
        out->bytes[out->size++] = (unsigned char)(count | 0x80);
    out->bytes[out->size++] = (unsigned char)count;
}

static void put_bytes(message *out, const void *bytes, size_t size)
{
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

static message hello(uint32_t version)
{
    message out = {"\1onhit", 7};
    put_count(&out, version);
    put_bytes(&out,
              "\x10"
              "0123456789abcdef",
              18);
    return out;
}

static message inputs(uint64_t number, uint64_t first, uint32_t count)
{
    message out = {{5}, 1};
    const uint64_t counts[] = {number, 0, 0, 0, first, count};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        put_count(&out, counts[i]);
    return out;
}

static message activation(uint64_t number, uint64_t tick, oh_unit unit, const char *skill, oh_unit target)
{
    message out = inputs(number, number - 1, 1);
    uint64_t id = skill_named(skill).id;
    put_count(&out, OH_NET_ACTIVATE | 16 | 96);
    put_count(&out, tick);
    put_count(&out, unit.id);
    put_bytes(&out, &id, sizeof id);
    put_count(&out, target.id);
    return out;
}

static oh_transport rogue;
static guest *honest;

static void say(message out)
{
    rogue.send(rogue.user, &(oh_packet){out.bytes, out.size, 0, OH_PACKET_RELIABLE});
}

/* An honest player with the first unit, and a rogue that has connected. */
static void set_the_scene(bool lets_rogue_in)
{
    open_range(NULL);
    honest = join(perfect);
    OK(oh_local_connect(m.hub, &rogue));
    if (lets_rogue_in)
        say(hello(OH_NET_VERSION));
    play_ticks(2);
}

/* The last reason that the rogue was given in a message of this type; and that the honest player noticed nothing. */
static void check_told(unsigned char type, oh_net_problem problem)
{
    enum { GOODBYE = 2 };
    play_ticks(2);
    int told = -1;
    bool closed = false;
    for (oh_packet packet; rogue.receive(rogue.user, &packet);) {
        closed |= packet.kind == OH_PACKET_CLOSED;
        if (packet.size > 1 && *(const unsigned char *)packet.data == type)
            told = ((const unsigned char *)packet.data)[1];
    }
    rogue.destroy(rogue.user);
    ck_assert_str_eq(oh_net_problem_text(told), oh_net_problem_text(problem));
    ck_assert(closed == (type == GOODBYE));
    ck_assert_uint_ge(count_notices(closed ? OH_NOTICE_LEFT : OH_NOTICE_DROPPED, problem), 1);
    play_ticks(100);
    OK(use(honest, "Sprint", nobody));
    play_ticks(1);
    check_prediction_comes_true(honest);
    oh_player_info player;
    OK(oh_server_player(m.server, 1, &player));
    ck_assert_uint_eq(player.dropped + player.late_inputs, 0);
}

#define CLOSED_FOR(problem) check_told(2, problem)
#define DROPPED_FOR(problem) check_told(7, problem)

TEST(a_wrong_version_is_refused)
{
    set_the_scene(false);
    say(hello(OH_NET_VERSION + 1));
    CLOSED_FOR(OH_NET_WRONG_VERSION);
}

TEST(something_other_than_a_hello_is_refused)
{
    set_the_scene(false);
    say((message){"GET / HTTP/1.1\r\n", 16});
    CLOSED_FOR(OH_NET_MALFORMED);
}

TEST(a_stranger_who_says_nothing_is_sent_away)
{
    set_the_scene(false);
    play_ticks(600);
    CLOSED_FOR(OH_NET_TIMED_OUT);
}

TEST(a_throng_of_strangers_keeps_nobody_out)
{
    set_the_scene(false);
    oh_transport throng[200];
    for (int i = 0; i < 200; i++)
        OK(oh_local_connect(m.hub, &throng[i]));
    join(perfect);
    CLOSED_FOR(OH_NET_FULL);
    for (int i = 0; i < 200; i++)
        throng[i].destroy(throng[i].user);
}

TEST(a_message_that_is_cut_short_ends_the_connection_and_does_nothing)
{
    set_the_scene(true);
    message cut = activation(1, 0, m.units[1], "Primary", nobody);
    cut.size--;
    say(cut);
    CLOSED_FOR(OH_NET_MALFORMED);
    ck_assert_uint_eq(count_happened(OH_EVENT_CUE, "Bang"), 0);
}

TEST(a_point_that_is_not_a_number_is_malformed)
{
    set_the_scene(true);
    message out = inputs(1, 0, 1);
    const uint64_t counts[] = {OH_NET_ACTIVATE | 8 | 16, m.units[1].id, 1, 1, 1, 1, 1, 1, 1, 1, 0, 0xc07f, 0, 0};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        put_count(&out, counts[i]);
    say(out);
    CLOSED_FOR(OH_NET_MALFORMED);
}

TEST(an_oversized_packet_ends_the_connection)
{
    set_the_scene(true);
    say((message){{5}, 4097});
    CLOSED_FOR(OH_NET_OVERSIZED);
}

TEST(a_repeated_packet_or_input_counts_once)
{
    set_the_scene(true);
    message shot = activation(1, 0, m.units[1], "Primary", nobody);
    for (int i = 0; i < 3; i++) {
        say(shot);
        play_ticks(30);
    }
    shot.bytes[1] = 2;
    say(shot);
    DROPPED_FOR(OH_NET_REPEATED);
    ck_assert_uint_eq(count_happened(OH_EVENT_CUE, "Bang"), 1);
}

TEST(an_input_for_anothers_unit_is_dropped)
{
    set_the_scene(true);
    say(activation(1, 0, m.units[0], "Primary", nobody));
    say(activation(2, 0, m.units[1], "Gamble", nobody));
    DROPPED_FOR(OH_NET_NOT_YOURS);
    ck_assert_uint_eq(count_happened(OH_EVENT_CUE, "Bang"), 0);
    ck_assert_uint_eq(count_happened(OH_EVENT_CUE, "Toss"), 1);
}

TEST(an_input_for_the_far_future_holds_nothing_up)
{
    set_the_scene(true);
    say(activation(1, 1000000, m.units[1], "Primary", nobody));
    say(activation(2, 0, m.units[1], "Gamble", nobody));
    DROPPED_FOR(OH_NET_TOO_EARLY);
    ck_assert_uint_eq(count_happened(OH_EVENT_CUE, "Bang"), 0);
    ck_assert_uint_eq(count_happened(OH_EVENT_CUE, "Toss"), 1);
}

TEST(a_burst_is_dropped)
{
    set_the_scene(true);
    for (uint64_t i = 1; i <= 1000; i++)
        say(inputs(i, 0, 0));
    DROPPED_FOR(OH_NET_FLOODING);
}

TEST(a_flood_ends_the_connection)
{
    set_the_scene(true);
    for (uint64_t i = 1; i <= 10000; i++)
        say(inputs(i, 0, 0));
    CLOSED_FOR(OH_NET_FLOODING);
    ck_assert_uint_lt(m.notice_count, 10);
}

TEST(inputs_past_the_limit_for_a_tick_wait_and_then_end_the_connection)
{
    set_the_scene(true);
    for (uint64_t i = 0; i < 200; i++) {
        message out = inputs(i + 1, 40 * i, 40);
        for (int j = 0; j < 40; j++) {
            const uint64_t counts[] = {OH_NET_WALK | 16, m.units[1].id, 0, 0, 0};
            for (size_t k = 0; k < sizeof counts / sizeof *counts; k++)
                put_count(&out, counts[k]);
        }
        say(out);
    }
    CLOSED_FOR(OH_NET_FLOODING);
}

TEST(the_server_checks_ranges_and_keeps_a_checked_mark)
{
    open_range(NULL);
    guest *g = join(perfect);
    oh_unit distant;
    oh_spawn_def def = oh_default_spawn_def();
    def.at.x = 50;
    OK(oh_unit_spawn(world, oh_find_unit_kind(rules, "Gunner"), &def, &distant));
    use(g, "Zap", distant);
    play_ticks(10);
    ck_assert_int_eq(last_heard(g, OH_EVENT_ABILITY_REFUSED)->reason, OH_REASON_RANGE);

    oh_net_input zap = {skill_named("Zap"), m.units[1], {500, 500, 0}, OH_NET_ACTIVATE, true};
    REFUSED_IN(world_of(g), OH_REASON_RANGE, give_input(g, zap));
    OK(use(g, "Meteor", distant));
    REFUSED_IN(world_of(g), OH_REASON_RANGE,
               give_input(g, (oh_net_input){skill_named("Meteor"), .action = OH_NET_CONFIRM}));
    OK(give_input(g, (oh_net_input){skill_named("Meteor"), .action = OH_NET_CANCEL}));

    OK(use(g, "Zap", m.units[1]));
    OK(give_input(g, (oh_net_input){.action = OH_NET_AIM, .skill = skill_named("Zap"), .target = distant}));
    OK(give_input(g, (oh_net_input){.action = OH_NET_CANCEL, .skill = skill_named("Zap")}));
    OK(give_input(g, (oh_net_input){.action = OH_NET_WALK, .at = {0, 0, 1}}));
    play_ticks(45);
    NEAR(read_value(world, distant, "Health"), 100000);
    NEAR(read_value(world, m.units[1], "Health"), 100000 - 25);
    oh_unit_info info;
    OK(oh_unit_describe(world, m.units[0], &info));
    NEAR(info.at.z, 0);

    oh_net_input meteor = {.action = OH_NET_AIM, .skill = skill_named("Meteor"), .aimed = true, .at = {0, 11, 0}};
    OK(use(g, "Meteor", nobody));
    OK(give_input(g, meteor));
    meteor.action = OH_NET_CONFIRM;
    REFUSED_IN(world_of(g), OH_REASON_RANGE, give_input(g, meteor));
    meteor.action = OH_NET_CANCEL;
    OK(give_input(g, meteor));
    play_ticks(10);
    ck_assert_uint_eq(count_happened(OH_EVENT_PLACED, "Crater"), 0);
    ck_assert_uint_eq(count_happened(OH_EVENT_ABILITY_ENDED, "Meteor"), 2);
}

TEST(bad_arguments_are_refused)
{
    open_range(NULL);
    guest *g = join(perfect);
    GIVES(OH_BAD_ARGUMENT, give_input(g, (oh_net_input){.action = OH_NET_ACTION_COUNT}));
    GIVES(OH_BAD_ARGUMENT, give_input(g, (oh_net_input){.action = OH_NET_WALK, .at.x = NAN}));
    GIVES(OH_BAD_ARGUMENT, give_input(g, (oh_net_input){.action = OH_NET_GAME, .size = OH_NET_DATA_SIZE + 1}));
    for (int i = 0; i < 17; i++)
        GIVES(i < 16 ? OH_OK : OH_BAD_ARGUMENT, give_input(g, (oh_net_input){.action = OH_NET_WALK}));
    oh_transport transport;
    oh_server *server;
    oh_client *client;
    OK(oh_local_connect(m.hub, &transport));
    GIVES(OH_BAD_ARGUMENT, oh_bad_line(&(oh_bad_line_def){.loss = 1}, &transport));
    GIVES(OH_BAD_ARGUMENT, oh_bad_line(&(oh_bad_line_def){.lag = -1}, &transport));
    GIVES(OH_BAD_ARGUMENT, oh_server_create(world, transport, &(oh_server_def){0}, &server));
    GIVES(OH_BAD_ARGUMENT, oh_client_create((oh_transport){0}, NULL, &client));
    GIVES(OH_BAD_ARGUMENT, oh_client_reconnect(g->client, (oh_transport){0}));
    GIVES(OH_BAD_ARGUMENT, oh_udp_connect(NULL, &transport));
    GIVES(OH_BAD_ARGUMENT, oh_server_step(NULL));
    GIVES(OH_BAD_ARGUMENT, oh_client_step(NULL));
    GIVES(OH_BAD_ARGUMENT, oh_server_reload(m.server, NULL));
}

static dice luck;
static unsigned char spoilt_type;

static void spoil(tap *t, unsigned char *bytes, size_t *size)
{
    (void)t;
    if (*bytes != spoilt_type || (spoilt_type == 6 && dice_below(&luck, 4)))
        return;
    if (dice_below(&luck, 8) == 0)
        *size = dice_below(&luck, (uint32_t)*size);
    else
        bytes[dice_below(&luck, (uint32_t)*size)] ^= (unsigned char)(1 << dice_below(&luck, 8));
}

TEST(a_client_survives_a_server_that_talks_nonsense)
{
    open_range(NULL);
    guest *shooter = join(perfect);
    m.client_def.identity[0] = 1;
    uint32_t endings[OH_NET_PROBLEM_COUNT] = {0};
    for (uint32_t round = 0; round < 300; round++) {
        tap t = {.on_received = spoil};
        oh_client *client;
        spoilt_type = round % 10 == 0 ? 3 : round % 10 < 3 ? 4 : round % 10 < 5 ? 8 : 6;
        OK(oh_client_create(line_to_server(perfect, &t), &m.client_def, &client));
        for (int i = 0; i < 30 && oh_client_step(client) == OH_OK; i++) {
            oh_client_input(client, &(oh_net_input){.action = OH_NET_ACTIVATE, .skill = skill_named("Primary")});
            if (i == 5)
                use(shooter, "Primary", nobody);
            play_ticks(1);
        }
        endings[oh_client_describe(client).problem]++;
        oh_client_destroy(client);
        free(t.copy);
    }
    ck_assert_uint_gt(endings[OH_NET_MALFORMED], 0);
    ck_assert_uint_gt(endings[OH_NET_BAD_RULES], 0);
    ck_assert_uint_gt(endings[OH_NET_BAD_STATE], 0);
}

static void claim_a_later_version(tap *t, unsigned char *bytes, size_t *size)
{
    (void)t;
    memcpy(bytes, (unsigned char[]){2, OH_NET_WRONG_VERSION, 9}, *size = 3);
}

TEST(a_client_names_both_versions)
{
    open_range(NULL);
    guest *g = invite(perfect);
    g->tap.on_received = claim_a_later_version;
    play_ticks(5);
    SAYS(oh_client_describe(g->client).cause, "the server has 9, and this has 1");
}

/* The server, a client and their line share one ledger, so each of their requests is refused in its turn. */
TEST(running_out_of_memory_anywhere_ends_at_worst_the_match)
{
    for (size_t refused = 1, requests = SIZE_MAX; refused <= requests; refused += 1 + refused / 200) {
        ledger book = {.refuse_from = refused, .refuse_until = refused};
        oh_server_def server_def = oh_default_server_def();
        oh_client_def client_def = oh_default_client_def();
        oh_bad_line_def line = {.allocator = client_def.world.allocator = server_def.allocator = counted_by(&book)};
        oh_transport transport;
        oh_local_hub *hub;
        oh_server *server = NULL;
        oh_client *client = NULL;
        oh_unit unit;
        oh_unit_spawn(world, oh_find_unit_kind(rules, "Gunner"), NULL, &unit);
        if (!oh_local_listen(&line.allocator, &transport, &hub) &&
            !oh_server_create(world, transport, &server_def, &server) && !oh_local_connect(hub, &transport)) {
            oh_bad_line(&line, &transport);
            oh_client_create(transport, &client_def, &client);
        }
        for (int tick = 0; client && tick < 40; tick++) {
            oh_client_step(client);
            oh_client_input(client, &(oh_net_input){.action = OH_NET_ACTIVATE, .skill = skill_named("Sprint")});
            oh_client_news(client);
            QUIETLY(oh_server_step(server) == OH_OK, "request %zu stopped the server", refused);
            oh_server_assign(server, 1, unit);
        }
        if (book.requests < refused) {
            requests = book.requests;
            ck_assert_int_eq(oh_client_describe(client).phase, OH_CLIENT_PLAYING);
        }
        oh_client_destroy(client);
        oh_server_destroy(server);
        oh_unit_despawn(world, unit);
        QUIETLY(book.bytes == 0, "refusing request %zu leaked %zu bytes", refused, book.bytes);
    }
}
