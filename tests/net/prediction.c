/* Clients on bad lines. Odd seeds have 200 ms of lag, and even ones 400. */
#include "../../tools/bench/duellist.h"
#include "match.h"

static const oh_unit nobody;

static bool is_ready(guest *g, const char *skill)
{
    return oh_unit_can_activate(world_of(g), unit_of(g), skill_named(skill), NULL) == OH_OK;
}

/* Holds the trigger, and returns the server's count for the minute from the first shot. */
static uint32_t shots_in_a_minute(oh_bad_line_def line)
{
    open_range(NULL);
    guest *g = join(line);
    for (int ticks = 0; ticks < 3600; ticks += m.happened_count && count_happened(OH_EVENT_CUE, "Bang")) {
        if (is_ready(g, "Primary"))
            use(g, "Primary", nobody);
        play_ticks(1);
        if (ticks == 3598)
            break;
    }
    uint32_t shots = count_happened(OH_EVENT_CUE, "Bang");
    play_ticks(120);
    ck_assert_uint_eq(count_heard(g, OH_NEWS_PREDICTED, OH_EVENT_CUE, "Bang"), count_happened(OH_EVENT_CUE, "Bang"));
    ck_assert_uint_eq(count_heard(g, OH_NEWS_CONFIRMED, OH_EVENT_CUE, "Bang"), count_happened(OH_EVENT_CUE, "Bang"));
    ck_assert_uint_eq(count_heard(g, OH_NEWS_REPORTED, OH_EVENT_CUE, "Bang"), 0);
    for (int i = 0; i < 2; i++)
        OK(oh_unit_despawn(world, m.units[i]));
    close_match();
    return shots;
}

TEST(lag_costs_no_shots)
{
    ck_assert_uint_eq(shots_in_a_minute(perfect), 240);
    for (uint64_t seed = 1; seed <= 4; seed++)
        ck_assert_uint_eq(shots_in_a_minute(awful(seed)), 240);
}

TEST(a_cast_shows_in_the_same_frame_and_all_that_follows_is_predicted)
{
    open_range(NULL);
    guest *g = join(awful(2));
    oh_unit me = unit_of(g);
    OK(oh_unit_move(world, m.units[1], &(oh_vec3){-10, 0, 0}, NULL));
    play_ticks(30);
    OK(use(g, "Sprint", nobody));
    OK(use(g, "Primary", nobody));
    NEAR(read_value(world_of(g), me, "Mana"), 70);
    ck_assert(!is_ready(g, "Primary"));
    ck_assert_uint_eq(stacks_in(world_of(g), me, "Bolt"), 1);
    ck_assert_uint_eq(count_heard(g, OH_NEWS_PREDICTED, OH_EVENT_CUE, "Crouch"), 1);
    OK(give_input(g, (oh_net_input){.action = OH_NET_WALK, .at = {0.1, 1, 0}}));
    play_ticks(13);
    NEAR(read_value(world_of(g), me, "Speed"), 12);
    NEAR(read_value(world, me, "Mana"), 100);
    /* The effect's start and end, the delayed event and the end of the cooldown, each before the server has it. */
    for (int i = 0; i < 5; i++)
        check_prediction_comes_true(g);
    play_ticks(60);
    NEAR(read_value(world, me, "Echoes"), 2);
    static const oh_event_type types[] = {OH_EVENT_CUE,           OH_EVENT_EFFECT_APPLIED, OH_EVENT_EFFECT_REMOVED,
                                          OH_EVENT_ABILITY_ENDED, OH_EVENT_SIGNAL,         OH_EVENT_PLACED};
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        ck_assert_uint_gt(count_happened(types[i], NULL), 0);
        ck_assert_uint_eq(count_heard(g, OH_NEWS_CONFIRMED, types[i], NULL), count_happened(types[i], NULL));
        ck_assert_uint_eq(count_played(g, types[i], NULL), count_happened(types[i], NULL));
    }
    ck_assert_uint_eq(g->lit + g->unsettled, 0);
}

TEST(ticks_of_damage_are_predicted_through_ones_own_rules)
{
    open_range(NULL);
    guest *g = join(awful(1));
    apply_to(m.units[0], "Poison", m.units[1]);
    play_ticks(45);
    for (int i = 0; i < 5; i++)
        check_prediction_comes_true(g);
    play_ticks(200);
    NEAR(read_value(world_of(g), m.units[0], "Health"), 100000 - 6 * 2);
    ck_assert_uint_eq(count_heard(g, OH_NEWS_PREDICTED, OH_EVENT_HIT, NULL), 6);
    ck_assert_uint_eq(count_heard(g, OH_NEWS_CONFIRMED, OH_EVENT_HIT, NULL), 6);
    NEAR(last_heard(g, OH_EVENT_HIT)->amount, 2);
}

TEST(hits_on_others_wait_for_the_server)
{
    open_range(NULL);
    guest *g = join(awful(2));
    OK(use(g, "Zap", m.units[1]));
    play_ticks(32);
    NEAR(read_value(world_of(g), m.units[1], "Health"), 100000);
    play_ticks(300);
    NEAR(read_value(world_of(g), m.units[1], "Health"), 100000 - 25 - 6 * 2);
    ck_assert_uint_eq(count_heard(g, OH_NEWS_REPORTED, OH_EVENT_HIT, NULL), 7);
    ck_assert_uint_eq(count_heard(g, OH_NEWS_PREDICTED, OH_EVENT_HIT, NULL), 0);
    ck_assert_uint_eq(count_played(g, OH_EVENT_EFFECT_APPLIED, NULL), 0);
}

TEST(a_refusal_is_rolled_back_with_its_reason)
{
    open_range(NULL);
    guest *g = join(awful(1));
    apply_to(m.units[0], "Stun", nobody);
    OK(use(g, "Sprint", nobody));
    NEAR(read_value(world_of(g), m.units[0], "Mana"), 70);
    ck_assert_uint_eq(g->lit, 1);
    play_ticks(90);
    NEAR(read_value(world_of(g), m.units[0], "Mana"), 100);
    ck_assert(is_ready(g, "Sprint"));
    ck_assert_uint_eq(count_played(g, OH_EVENT_ABILITY_REFUSED, "Sprint"), 1);
    ck_assert_int_eq(last_heard(g, OH_EVENT_ABILITY_REFUSED)->reason, OH_REASON_BLOCKED);
    ck_assert_uint_eq(count_heard(g, OH_NEWS_WRONG, OH_EVENT_CUE, "Crouch"), 1);
    ck_assert_uint_eq(count_heard(g, OH_NEWS_WRONG, OH_EVENT_ABILITY_ACTIVATED, "Sprint"), 1);
    ck_assert_uint_eq(count_played(g, OH_EVENT_CUE, "Crouch"), 1);
    ck_assert_uint_eq(g->lit + g->unsettled, 0);
}

TEST(a_cue_whose_end_was_wrongly_predicted_starts_again)
{
    open_range(NULL);
    guest *g = join(awful(2));
    apply_to(m.units[0], "Haste", nobody);
    play_ticks(55);
    ck_assert_uint_eq(g->lit, 0);
    apply_to(m.units[0], "Haste", nobody);
    OK(oh_unit_apply(world, m.units[0], oh_find_definition(rules, "Haste"),
                     &(oh_apply_def){.level = 1, .stacks = 1, .duration = 3 * OH_SECOND}, NULL));
    play_ticks(90);
    ck_assert_uint_eq(g->lit, 1);
    play_ticks(200);
    ck_assert_uint_eq(g->lit + g->unsettled, 0);
}

TEST(chance_waits_for_the_server)
{
    open_range(NULL);
    guest *g = join(awful(1));
    OK(use(g, "Gamble", nobody));
    ck_assert_uint_eq(count_played(g, OH_EVENT_CUE, NULL), 1);
    NEAR(read_value(world_of(g), m.units[0], "Power"), 7);
    play_ticks(200);
    ck_assert_uint_eq(count_heard(g, OH_NEWS_REPORTED, OH_EVENT_CUE, "Heads"), count_happened(OH_EVENT_CUE, "Heads"));
    ck_assert_uint_eq(count_heard(g, OH_NEWS_REPORTED, OH_EVENT_CUE, "Tails"), count_happened(OH_EVENT_CUE, "Tails"));
    ck_assert_uint_eq(count_heard(g, OH_NEWS_REPORTED, OH_EVENT_CUE, NULL), 2);
    ck_assert_uint_eq(count_heard(g, OH_NEWS_PREDICTED, OH_EVENT_ABILITY_ENDED, NULL), 1);
    ck_assert_uint_eq(count_heard(g, OH_NEWS_WRONG, OH_EVENT_ABILITY_ENDED, NULL), 0);
    ck_assert_double_gt(read_value(world_of(g), m.units[0], "Power"), 7);
}

TEST(an_input_that_comes_late_still_plays_its_cues_once)
{
    open_range(NULL);
    guest *g = join((oh_bad_line_def){.lag = MILLISECONDS(100)});
    g->tap.mute = true;
    OK(use(g, "Sprint", nobody));
    play_ticks(10);
    g->tap.mute = false;
    play_ticks(200);
    oh_player_info player;
    OK(oh_server_player(m.server, 1, &player));
    ck_assert_uint_eq(player.late_inputs, 1);
    ck_assert_uint_eq(count_happened(OH_EVENT_CUE, NULL), 3);
    ck_assert_uint_eq(count_played(g, OH_EVENT_CUE, NULL), 3);
    ck_assert_uint_eq(count_heard(g, OH_NEWS_CONFIRMED, OH_EVENT_CUE, NULL), 3);
}

TEST(a_client_stops_two_seconds_past_its_last_state_and_then_recovers)
{
    open_range(NULL);
    guest *g = join(perfect);
    g->tap.deaf = true;
    OK(use(g, "Sprint", nobody));
    play_ticks(300);
    oh_client_info info = oh_client_describe(g->client);
    ck_assert_uint_eq(info.tick - info.server_tick, 120);
    g->tap.deaf = false;
    play_ticks(10);
    check_prediction_comes_true(g);
    ck_assert_uint_eq(count_played(g, OH_EVENT_CUE, NULL), 3);
}

TEST(a_client_keeps_only_as_far_ahead_as_its_line_needs)
{
    open_range(NULL);
    guest *g = join(perfect);
    g->away = true;
    play_ticks(40);
    for (int i = 0; i < 40; i++)
        step_guest(g);
    g->away = false;
    play_ticks(600);
    ck_assert_uint_le(oh_client_describe(g->client).tick - oh_server_tick(m.server), 5);
}

TEST(a_cue_ends_however_its_real_end_falls_against_the_predicted_one)
{
    open_range(NULL);
    guest *g = join(awful(2));
    for (int removed_at = 20; removed_at < 70; removed_at += 3) {
        apply_to(m.units[0], "Haste", nobody);
        play_ticks(removed_at);
        OK(oh_unit_remove(world, m.units[0], oh_find_definition(rules, "Haste"), 1));
        play_ticks(200);
        check_cues_are_as_on_the_server(g);
    }
}

TEST(an_outage_plays_no_cue_twice)
{
    open_range(NULL);
    guest *g = join((oh_bad_line_def){.lag = MILLISECONDS(100)});
    for (int outage = 6; outage < 110; outage += 12) {
        g->tap.mute = g->tap.deaf = true;
        OK(use(g, "Sprint", nobody));
        OK(use(g, "Primary", nobody));
        play_ticks(outage);
        g->tap.mute = g->tap.deaf = false;
        play_ticks(400);
        OK(oh_unit_set(world, m.units[0], oh_find_attribute(rules, "Mana"), 100));
        play_ticks(20);
        ck_assert_uint_eq(count_played(g, OH_EVENT_CUE, "Bang"), count_happened(OH_EVENT_CUE, "Bang"));
        ck_assert_uint_eq(count_played(g, OH_EVENT_CUE, "Whoosh"), count_happened(OH_EVENT_CUE, "Whoosh"));
        check_cues_are_as_on_the_server(g);
    }
}

static uint64_t late_inputs(void)
{
    oh_player_info player;
    OK(oh_server_player(m.server, 1, &player));
    return player.late_inputs;
}

static void fidget(guest *g, int ticks, int inputs_a_tick)
{
    for (int tick = 0; tick < ticks; tick++, play_ticks(1))
        for (int i = 0; i < inputs_a_tick; i++)
            QUIETLY(give_input(g, (oh_net_input){.action = OH_NET_FACE, .at = {1, tick, 0}}) == OH_OK, "it was lost");
}

TEST(inputs_are_on_time_again_soon_after_an_outage)
{
    open_range(NULL);
    guest *g = join(awful(2));
    g->tap.mute = true;
    fidget(g, 40, 3);
    g->tap.mute = false;
    fidget(g, 180, 3);
    uint64_t late = late_inputs();
    ck_assert_uint_gt(late, 0);
    fidget(g, 600, 3);
    ck_assert_uint_eq(late_inputs(), late);
}

TEST(a_stall_of_the_server_loses_no_input_and_is_soon_over)
{
    open_range(NULL);
    guest *g = join(perfect);
    for (int i = 0; i < 150; i++) {
        OK(give_input(g, (oh_net_input){.action = OH_NET_FACE, .at = {1, i, 0}}));
        step_guest(g);
    }
    fidget(g, 400, 1);
    ck_assert_uint_le(oh_client_describe(g->client).tick - oh_server_tick(m.server), 7);
    check_prediction_comes_true(g);
}

TEST(other_ticks_and_rates_work_on_a_slow_line)
{
    const oh_time ticks[] = {OH_SECOND / 240, OH_SECOND / 10};
    for (int i = 0; i < 2; i++) {
        oh_server_def def = oh_default_server_def();
        def.tick = ticks[i];
        def.state_every = 1;
        def.timeout = i ? def.timeout : 2 * OH_SECOND;
        open_range(&def);
        guest *g = join(awful(2));
        play_ticks((int)(14 * OH_SECOND / def.tick));
        OK(use(g, "Sprint", nobody));
        play_ticks((int)(3 * OH_SECOND / def.tick));
        check_prediction_comes_true(g);
        ck_assert_uint_eq(count_heard(g, OH_NEWS_CONFIRMED, OH_EVENT_CUE, NULL), 3);
        close_match();
    }
}

static oh_bool only_the_games_own(void *user, oh_world *in, oh_unit unit, const oh_net_input *input)
{
    (void)user;
    (void)in;
    (void)unit;
    return input->action == OH_NET_GAME;
}

static void blink(void *user, oh_world *in, oh_unit unit, const uint8_t *data, uint32_t size)
{
    (void)user;
    oh_unit_info info;
    oh_unit_describe(in, unit, &info);
    info.at.y += size == 1 ? data[0] : 0;
    oh_unit_move(in, unit, &info.at, NULL);
}

TEST(a_games_own_inputs_are_predicted_too)
{
    oh_server_def def = oh_default_server_def();
    def.game = (oh_input_handler){blink, only_the_games_own};
    open_range(&def);
    guest *g = join(awful(1));
    oh_unit_info info;
    GIVES(OH_REFUSED, give_input(g, (oh_net_input){.action = OH_NET_WALK, .at = {0, 1, 0}}));
    for (uint8_t i = 1; i <= 100; i++) {
        OK(give_input(g, (oh_net_input){.action = OH_NET_GAME, .size = 1, .data = {2}}));
        play_ticks(1);
        OK(oh_unit_describe(world_of(g), m.units[0], &info));
        NEAR(info.at.y, 2 * i);
    }
    check_prediction_comes_true(g);
}

static void check_cues_add_up(const guest *g)
{
    for (const heard *h = m.happened; h < m.happened + m.happened_count; h++) {
        if (h->type != OH_EVENT_CUE)
            continue;
        /* One that was rightly played, wrongly ended and so started again counts once. */
        uint32_t restarted = 0;
        for (const heard *told = g->heard; told < g->heard + g->heard_count; told++)
            restarted += told->kind == OH_NEWS_WRONG && told->type == OH_EVENT_CUE && told->flags & OH_FLAG_ENDS &&
                         strcmp(told->name, h->name) == 0;
        uint32_t stood = count_played(g, OH_EVENT_CUE, h->name) - count_heard(g, OH_NEWS_WRONG, OH_EVENT_CUE, h->name);
        uint32_t happened = count_happened(OH_EVENT_CUE, h->name);
        QUIETLY(stood >= happened && stood <= happened + restarted, "%s was played %u times, but happened %u times",
                h->name, stood, happened);
    }
}

TEST(duellists_on_awful_lines_end_up_equal_to_the_server)
{
    for (uint64_t seed = 1; seed <= 4; seed++) {
        load_sample_game("Duel", seed);
        for (int i = 0; i < 2; i++)
            OK(oh_unit_control(world, m.units[i], true));
        open_match(NULL);
        guest *guests[] = {join(awful(seed)), join(awful(seed + 100))};
        for (uint32_t tick = 0; tick < 1200; tick++) {
            for (int i = 0; i < 2; i++)
                duel_with(guests[i]->client, m.units[unit_of(guests[i]).id == m.units[0].id], tick + 5 * i);
            play_ticks(1);
        }
        for (int i = 0; i < 2; i++)
            OK(give_input(guests[i], (oh_net_input){.action = OH_NET_WALK}));
        play_ticks(1800);
        ck_assert_uint_gt(count_happened(OH_EVENT_HIT, NULL), 3);
        ck_assert_uint_gt(count_happened(OH_EVENT_CUE, NULL), 10);
        for (int i = 0; i < 2; i++) {
            check_prediction_comes_true(guests[i]);
            check_cues_add_up(guests[i]);
            check_cues_are_as_on_the_server(guests[i]);
        }
        close_match();
    }
}
