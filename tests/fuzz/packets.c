/* A byte that says who is being talked to, and then packets, each after two bytes of length. The input stands in for
 * a client of a real server, or for the server of a real client; or else it is the parts of a view, since mutations of
 * packed bytes seldom get that far. */
#include "fuzz.h"

#include <onhit_net.h>
#include <stdlib.h>
#include <string.h>

enum { TO_SERVER, TO_CLIENT, AS_VIEW, WAYS };
enum { MOST_STEPS = 40, LONGEST_SEED = 1 << 16, TICK = OH_SECOND / 60 };

typedef struct script {
    const char *next, *end;
    int calls, pace; /* One call in `pace` brings a packet. */
    bool opened;
} script;

static bool next_block(script *in, const void **data, size_t *size)
{
    if (in->end - in->next < 2)
        return false;
    *size = (unsigned char)in->next[0] | (unsigned char)in->next[1] << 8;
    *data = in->next += 2;
    *size = *size < (size_t)(in->end - in->next) ? *size : (size_t)(in->end - in->next);
    in->next += *size;
    return true;
}

static oh_bool receive_scripted(void *user, oh_packet *packet)
{
    script *in = user;
    *packet = (oh_packet){.peer = 1, .kind = in->opened ? OH_PACKET_RELIABLE : OH_PACKET_OPENED};
    in->opened = true;
    return packet->kind == OH_PACKET_OPENED ||
           (++in->calls % in->pace == 0 && next_block(in, &packet->data, &packet->size));
}

static void send_nowhere(void *user, const oh_packet *packet)
{
    (void)user;
    (void)packet;
}

static oh_rules *range(void)
{
    static oh_rules *rules;
    if (!rules)
        MUST(oh_rules_load(&(oh_rules_def){.folder = SOURCE_ROOT "/tests/net/range"}, &rules, NULL));
    return rules;
}

static oh_world *two_gunners(oh_unit units[2])
{
    oh_world *world = oh_world_create(range(), NULL);
    oh_spawn_def def = oh_default_spawn_def();
    for (int i = 0; i < 2; i++, def.at.x += 6)
        MUST(oh_unit_spawn(world, oh_find_unit_kind(range(), "Gunner"), &def, &units[i]));
    return world;
}

static oh_net_input input_for(uint32_t turn, oh_unit target)
{
    static const char *const skills[] = {"Primary", "Sprint", "Zap", "Meteor", "Gamble", "Vanish"};
    return (oh_net_input){oh_find_skill(range(), skills[turn / 2 % 6]),
                          target,
                          {3, turn % 5, 0},
                          turn % 2 ? (int32_t)(turn / 2 % OH_NET_ACTION_COUNT) : OH_NET_ACTIVATE,
                          true,
                          2};
}

static bool try_server(script *in)
{
    oh_unit units[2];
    oh_world *world = two_gunners(units);
    oh_server *server;
    oh_player_info player = {0};
    in->pace = 3; /* That of a real client, or it would acknowledge states that were not yet sent. */
    MUST(oh_server_create(world, (oh_transport){in, send_nowhere, receive_scripted}, NULL, &server));
    for (int step = 0; step < MOST_STEPS; step++) {
        MUST(oh_server_step(server));
        oh_server_assign(server, 1, units[0]);
    }
    oh_server_player(server, 1, &player);
    oh_server_destroy(server);
    require_sound_world(world);
    oh_world_destroy(world);
    return player.connected;
}

static void read_through(const oh_event *event)
{
    const char *texts[] = {event->name, event->key, event->unit_kind, event->source_kind, event->file};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        discard.write(NULL, texts[i], strlen(texts[i]));
    for (uint32_t i = 0; i < event->tag_count; i++)
        discard.write(NULL, event->tags[i], strlen(event->tags[i]));
    for (uint32_t i = 0; i < event->field_count; i++)
        discard.write(NULL, event->fields[i].text, strlen(event->fields[i].text));
}

static bool try_client(script *in)
{
    oh_client_def def = oh_default_client_def();
    oh_limits low = oh_untrusted_limits();
    low.load_instructions = low.rule_instructions = 20000;
    low.messages = low.units = low.instances = 500;
    def.world.ceiling = &low;
    oh_client *client;
    MUST(oh_client_create((oh_transport){in, send_nowhere, receive_scripted}, &def, &client));
    int lit = 0;
    bool played = false;
    for (uint32_t step = 0; step <= MOST_STEPS; step++) {
        oh_net_input input = input_for(step, (oh_unit){0});
        played = step < MOST_STEPS ? oh_client_step(client) == OH_OK && oh_client_world(client) : played;
        if (step < MOST_STEPS)
            oh_client_input(client, &input);
        else
            MUST(oh_client_reconnect(client, (oh_transport){in, send_nowhere, receive_scripted}));
        oh_news news = oh_client_news(client);
        for (uint32_t i = 0; i < news.count; i++) {
            const oh_event *event = &news.items[i].event;
            read_through(event);
            if (news.items[i].kind <= OH_NEWS_PREDICTED && event->type == OH_EVENT_CUE)
                lit += event->flags & OH_FLAG_ENDS ? -1 : (event->flags & OH_FLAG_STARTS) != 0;
        }
    }
    REQUIRE(lit == 0, "%d lasting cues never ended", lit);
    oh_client_destroy(client);
    return played;
}

static bool try_view(script *in)
{
    oh_view_part parts[16];
    uint32_t count = 0;
    for (oh_view_part *part = parts; count < 16 && next_block(in, &part->data, &part->size) && part->size >= 8;
         part++, count++) {
        memcpy(&part->key, part->data, 8);
        part->data = (const char *)part->data + 8;
        part->size -= 8;
    }
    oh_world *world = oh_world_create(range(), &(oh_world_def){.events = OH_ALL_EVENTS});
    oh_report *report;
    oh_status status = oh_world_load_view(world, (oh_view){parts, count}, &report);
    require_report_fits(report, status);
    for (uint32_t turn = 0; turn < 12 && !status; turn++) {
        oh_view again;
        oh_net_input input = input_for(turn, (oh_unit){parts[count - 1].key});
        oh_net_input_perform(world, (oh_unit){parts[count > 1].key}, &input, (oh_input_handler){0});
        oh_world_advance(world, 7 * (oh_time)TICK);
        MUST(oh_world_view(world, (oh_unit){parts[count > 1].key}, (oh_units){0}, &again));
    }
    oh_world_destroy(world);
    return status == OH_OK;
}

static bool try_packets(const char *data, size_t size)
{
    if (!size)
        return false;
    script in = {data + 1, data + size, .pace = 2};
    static bool (*const ways[WAYS])(script *) = {try_server, try_client, try_view};
    return ways[(unsigned char)*data % WAYS](&in);
}

typedef struct transcript {
    char bytes[LONGEST_SEED];
    size_t size;
} transcript;

static void add_block(transcript *out, const void *prefix, size_t prefix_size, const void *data, size_t size)
{
    REQUIRE(out->size + prefix_size + size + 2 <= LONGEST_SEED, "a seed is too long");
    out->bytes[out->size++] = (char)(prefix_size + size);
    out->bytes[out->size++] = (char)((prefix_size + size) >> 8);
    memcpy(out->bytes + out->size, prefix, prefix_size);
    memcpy(out->bytes + out->size + prefix_size, data, size);
    out->size += prefix_size + size;
}

typedef struct wiretap {
    oh_transport inner;
    transcript heard[2]; /* By the server, and by the client. */
} wiretap;

static void send_tapped(void *user, const oh_packet *packet)
{
    wiretap *tap = user;
    if (packet->size)
        add_block(&tap->heard[TO_SERVER], "", 0, packet->data, packet->size);
    tap->inner.send(tap->inner.user, packet);
}

static oh_bool receive_tapped(void *user, oh_packet *packet)
{
    wiretap *tap = user;
    bool found = tap->inner.receive(tap->inner.user, packet);
    if (found && packet->size)
        add_block(&tap->heard[TO_CLIENT], "", 0, packet->data, packet->size);
    return found;
}

static void add_view_seed(oh_world *world, oh_unit viewer)
{
    static transcript seed;
    oh_view view;
    seed = (transcript){{AS_VIEW}, 1};
    MUST(oh_world_view(world, viewer, (oh_units){0}, &view));
    for (const oh_view_part *part = view.parts; part < view.parts + view.count; part++)
        add_block(&seed, &part->key, 8, part->data, part->size);
    add_seed(seed.bytes, seed.size);
}

/* The other gunner does all the fighting in a client's seeds, whose states could not vouch for inputs of its own. */
static void add_match_seeds(int way, uint32_t first_turn)
{
    static wiretap tap;
    oh_unit units[2];
    oh_world *world = two_gunners(units);
    oh_transport transport;
    oh_local_hub *hub;
    oh_server *server;
    oh_client *client;
    tap = (wiretap){.heard = {{{TO_SERVER}, 1}, {{TO_CLIENT}, 1}}};
    MUST(oh_local_listen(NULL, &transport, &hub));
    MUST(oh_server_create(world, transport, NULL, &server));
    MUST(oh_local_connect(hub, &tap.inner));
    MUST(oh_client_create((oh_transport){&tap, send_tapped, receive_tapped},
                          &(oh_client_def){.identity = {1}, .timeout = OH_SECOND}, &client));
    for (uint32_t turn = first_turn; turn < first_turn + MOST_STEPS; turn++) {
        oh_net_input input = input_for(turn, units[way == TO_SERVER]);
        MUST(oh_client_step(client));
        if (way == TO_SERVER)
            oh_client_input(client, &input);
        else
            oh_net_input_perform(world, units[1], &input, (oh_input_handler){0});
        MUST(oh_server_step(server));
        oh_server_assign(server, 1, units[0]);
        if (turn % 10 == 9)
            add_view_seed(world, units[turn / 10 % 2]);
    }
    add_seed(tap.heard[way].bytes, tap.heard[way].size);
    oh_client_destroy(client);
    tap.inner.destroy(tap.inner.user);
    oh_server_destroy(server);
    oh_world_destroy(world);
}

static void make_seeds(void)
{
    for (uint32_t seed = 0; seed < 6; seed++)
        add_match_seeds((int)seed % 2, 3 * seed);
}

const fuzz_target packets_target = {try_packets, make_seeds,
                                    EDGES " Gunner Mine Bolt Crater Haste Poison Blessing Shoot Health Power"};
