#include "match.h"

match m;
const oh_bad_line_def perfect;

enum { PLAYED = 1, UNSETTLED = 2, LIT = 4 };

__attribute__((constructor)) static void use_the_range(void)
{
    project_folder = SAMPLE_FOLDER "/tests/net/range";
    after_test = close_match;
}

oh_bad_line_def awful(uint64_t seed)
{
    return (oh_bad_line_def){MILLISECONDS(seed % 2 ? 200 : 400), MILLISECONDS(50), 0.1, seed, counted_by(&memory)};
}

void open_match(const oh_server_def *def)
{
    oh_server_def chosen = def ? *def : oh_default_server_def();
    oh_transport transport;
    chosen.allocator = counted_by(&memory);
    m.happened = calloc(MOST_HEARD, sizeof(heard));
    m.client_def = oh_default_client_def();
    m.client_def.world.allocator = chosen.allocator;
    m.client_def.game = chosen.game;
    OK(oh_local_listen(&chosen.allocator, &transport, &m.hub));
    OK(oh_server_create(world, transport, &chosen, &m.server));
}

void open_range(const oh_server_def *def)
{
    for (int i = 0; i < 2; i++) {
        oh_spawn_def spawn = oh_default_spawn_def();
        spawn.team = i ? "Blue" : "Red";
        spawn.at.x = 10 * i;
        OK(oh_unit_spawn(world, oh_find_unit_kind(rules, "Gunner"), &spawn, &m.units[i]));
    }
    open_match(def);
}

void load_sample_game(const char *encounter, uint64_t seed)
{
    oh_rules_def def = oh_default_rules_def();
    def.folder = SAMPLE_FOLDER;
    oh_world_destroy(world);
    oh_rules_release(rules);
    OK(oh_rules_load(&def, &rules, NULL));
    world = oh_world_create(rules, &(oh_world_def){.seed = seed});
    OK(oh_world_start(world, encounter, NULL));
    oh_units units;
    OK(oh_world_units(world, &units));
    for (uint32_t i = 0; i < 2 && i < units.count; i++)
        m.units[i] = units.items[i];
}

void close_match(void)
{
    for (guest *g = m.guests; g < m.guests + m.guest_count; g++) {
        oh_client_destroy(g->client);
        free(g->heard);
        free(g->keys);
        free(g->tap.copy);
    }
    oh_server_destroy(m.server);
    free(m.happened);
    m = (match){0};
}

static void tap_send(void *user, const oh_packet *packet)
{
    tap *t = user;
    if (t->on_sent)
        t->on_sent(t, packet);
    if (!t->mute)
        t->inner.send(t->inner.user, packet);
}

static oh_bool tap_receive(void *user, oh_packet *packet)
{
    tap *t = user;
    while (t->inner.receive(t->inner.user, packet)) {
        if (t->deaf && packet->kind == OH_PACKET_UNRELIABLE)
            continue;
        if (t->on_received && packet->size) {
            free(t->copy);
            packet->data = t->copy = memcpy(malloc(packet->size), packet->data, packet->size);
            t->on_received(t, t->copy, &packet->size);
        }
        return true;
    }
    return false;
}

static void tap_flush(void *user, oh_time elapsed)
{
    ((tap *)user)->inner.flush(((tap *)user)->inner.user, elapsed);
}

static void tap_destroy(void *user)
{
    ((tap *)user)->inner.destroy(((tap *)user)->inner.user);
}

oh_transport line_to_server(oh_bad_line_def line, tap *t)
{
    OK(oh_local_connect(m.hub, &t->inner));
    OK(oh_bad_line(&line, &t->inner));
    return (oh_transport){t, tap_send, tap_receive, tap_flush, tap_destroy};
}

guest *invite(oh_bad_line_def line)
{
    guest *g = &m.guests[m.guest_count++];
    g->heard = calloc(MOST_HEARD, sizeof(heard));
    g->keys = calloc(MOST_HEARD, 1);
    OK(oh_client_create(line_to_server(line, &g->tap), &m.client_def, &g->client));
    return g;
}

guest *join(oh_bad_line_def line)
{
    guest *g = invite(line);
    for (int i = 0; i < 1200 && oh_client_describe(g->client).phase == OH_CLIENT_JOINING; i++)
        play_ticks(1);
    ck_assert_msg(oh_client_describe(g->client).phase == OH_CLIENT_PLAYING, "%s", oh_client_describe(g->client).cause);
    play_ticks(line.lag ? 240 : 10);
    return g;
}

static heard heard_of(const oh_event *event, int32_t kind, uint64_t key)
{
    heard h = {kind, event->type,   event->reason, event->flags, event->unit.id, event->source.id,
               key,  event->amount, event->left};
    snprintf(h.name, sizeof h.name, "%s", event->type == OH_EVENT_CUE ? event->key : event->name);
    return h;
}

static void take_news(guest *g)
{
    oh_news news = oh_client_news(g->client);
    for (uint32_t i = 0; i < news.count; i++) {
        const oh_news_item *item = &news.items[i];
        QUIETLY(item->key < MOST_HEARD && g->heard_count < MOST_HEARD, "there is too much news");
        unsigned char *key = &g->keys[item->key];
        g->heard[g->heard_count++] = heard_of(&item->event, item->kind, item->key);
        if (item->kind > OH_NEWS_PREDICTED) {
            QUIETLY(*key & UNSETTLED, "a follow-up for no open prediction");
            *key ^= item->kind == OH_NEWS_REVISED ? 0 : UNSETTLED;
            g->unsettled -= item->kind != OH_NEWS_REVISED;
            continue;
        }
        QUIETLY(!*key, "a key was played twice");
        *key = PLAYED | (item->kind == OH_NEWS_PREDICTED ? UNSETTLED : 0);
        g->unsettled += item->kind == OH_NEWS_PREDICTED;
        if (item->event.type == OH_EVENT_CUE && item->event.flags & OH_FLAG_STARTS) {
            *key |= LIT;
            g->lit++;
        } else if (item->event.type == OH_EVENT_CUE && item->event.flags & OH_FLAG_ENDS) {
            QUIETLY(g->keys[item->start] & LIT, "the cue %s ended, but was not on", item->event.key);
            g->keys[item->start] ^= LIT;
            g->lit--;
        }
    }
}

void step_server(void)
{
    QUIETLY(oh_server_step(m.server) == OH_OK, "%s", oh_world_last_error(world));
    oh_events events = oh_server_events(m.server);
    for (uint32_t i = 0; i < events.count && m.happened_count < MOST_HEARD; i++) {
        QUIETLY(events.items[i].type != OH_EVENT_ERROR, "%s", events.items[i].diagnostic->text);
        m.happened[m.happened_count++] = heard_of(&events.items[i], OH_NEWS_REPORTED, 0);
    }
    oh_notices notices = oh_server_notices(m.server);
    for (uint32_t i = 0; i < notices.count; i++) {
        oh_notice notice = notices.items[i];
        if (m.notice_count < sizeof m.notices / sizeof notice)
            m.notices[m.notice_count++] = notice;
        if (notice.kind == OH_NOTICE_JOINED && notice.player <= 2)
            oh_server_assign(m.server, notice.player, m.units[notice.player - 1]);
    }
}

void step_guest(guest *g)
{
    oh_client_step(g->client);
    take_news(g);
}

void play_ticks(int ticks)
{
    for (; ticks > 0; ticks--) {
        for (guest *g = m.guests; g < m.guests + m.guest_count; g++)
            if (!g->away)
                step_guest(g);
        step_server();
    }
}

oh_world *world_of(const guest *g)
{
    return oh_client_world(g->client);
}

oh_unit unit_of(const guest *g)
{
    return oh_client_describe(g->client).unit;
}

oh_status give_input(guest *g, oh_net_input input)
{
    oh_status status = oh_client_input(g->client, &input);
    take_news(g);
    return status;
}

oh_skill skill_named(const char *name)
{
    return oh_find_skill(rules, name);
}

oh_status use(guest *g, const char *skill, oh_unit target)
{
    return give_input(
        g,
        (oh_net_input){
            .action = OH_NET_ACTIVATE, .skill = skill_named(skill), .target = target, .aimed = true, .at = {5, 0, 0}});
}

double read_value(oh_world *in, oh_unit unit, const char *attribute)
{
    double value = -1;
    OK(oh_unit_get(in, unit, oh_find_attribute(rules, attribute), &value));
    return value;
}

uint32_t stacks_in(oh_world *in, oh_unit unit, const char *definition)
{
    uint32_t stacks = 0;
    OK(oh_unit_stacks(in, unit, oh_find_definition(rules, definition), &stacks));
    return stacks;
}

void apply_to(oh_unit unit, const char *effect, oh_unit source)
{
    oh_apply_def def = oh_default_apply_def();
    def.source = source;
    OK(oh_unit_apply(world, unit, oh_find_definition(rules, effect), &def, NULL));
}

static uint32_t count_in(const heard *list, uint32_t count, oh_news_kind kind, oh_event_type type, const char *name)
{
    uint32_t found = 0;
    for (const heard *h = list; h < list + count; h++)
        found += h->kind == (int32_t)kind && h->type == (int32_t)type && (!name || strcmp(h->name, name) == 0) &&
                 !(type == OH_EVENT_CUE && h->flags & OH_FLAG_ENDS);
    return found;
}

uint32_t count_heard(const guest *g, oh_news_kind kind, oh_event_type type, const char *name)
{
    return count_in(g->heard, g->heard_count, kind, type, name);
}

uint32_t count_played(const guest *g, oh_event_type type, const char *name)
{
    return count_heard(g, OH_NEWS_REPORTED, type, name) + count_heard(g, OH_NEWS_PREDICTED, type, name);
}

uint32_t count_happened(oh_event_type type, const char *name)
{
    return count_in(m.happened, m.happened_count, OH_NEWS_REPORTED, type, name);
}

const heard *last_heard(const guest *g, oh_event_type type)
{
    for (uint32_t i = g->heard_count; i-- > 0;)
        if (g->heard[i].type == (int32_t)type)
            return &g->heard[i];
    ck_abort_msg("nothing was heard of type %s", oh_event_type_name(type));
    return NULL;
}

uint32_t count_notices(oh_notice_kind kind, oh_net_problem problem)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < m.notice_count; i++)
        count += m.notices[i].kind == (int32_t)kind && m.notices[i].problem == (int32_t)problem;
    return count;
}
