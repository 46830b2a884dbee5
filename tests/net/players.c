/* Coming, going, hiding and reloading. */
#include "match.h"

static const oh_unit nobody;

static oh_client_info info_of(const guest *g)
{
    return oh_client_describe(g->client);
}

static bool knows(const guest *g, oh_unit unit)
{
    return oh_unit_describe(world_of(g), unit, NULL) == OH_OK;
}

TEST(one_who_joins_late_gets_the_state_and_the_cues_that_are_on)
{
    open_range(NULL);
    guest *early = join(perfect);
    apply_to(m.units[0], "Glow", nobody);
    apply_to(m.units[1], "Glow", nobody);
    OK(use(early, "Primary", nobody));
    play_ticks(100);
    guest *late = join(awful(1));
    guest *watcher = join(awful(2));
    ck_assert_uint_eq(info_of(late).unit.id, m.units[1].id);
    ck_assert_uint_eq(info_of(watcher).unit.id, 0);
    GIVES(OH_STALE_HANDLE, use(watcher, "Primary", nobody));
    for (guest *g = late; g <= watcher; g++) {
        check_prediction_comes_true(g);
        NEAR(read_value(world_of(g), m.units[1], "Health"), 100000 - 5);
        ck_assert_uint_eq(g->lit, 2);
        ck_assert_uint_eq(count_played(g, OH_EVENT_CUE, "Bang"), 0);
    }
}

TEST(one_who_returns_has_their_unit_again)
{
    open_range(NULL);
    guest *g = join(awful(1));
    apply_to(m.units[0], "Glow", nobody);
    OK(give_input(g, (oh_net_input){.action = OH_NET_WALK, .at = {0, 1, 0}}));
    play_ticks(60);
    oh_world *same = world_of(g);
    g->tap.mute = g->tap.deaf = true;
    play_ticks(700);
    ck_assert_int_eq(info_of(g).problem, OH_NET_TIMED_OUT);
    GIVES(OH_FAILED, oh_client_step(g->client));
    ck_assert_uint_eq(count_notices(OH_NOTICE_LEFT, OH_NET_TIMED_OUT), 1);
    ck_assert_uint_eq(g->lit, 0);
    oh_unit_info before;
    oh_unit_info after;
    OK(oh_unit_describe(world, m.units[0], &before));
    guest *other = join(perfect);
    ck_assert_uint_eq(info_of(other).player, 2);
    OK(oh_unit_describe(world, m.units[0], &after));
    NEAR(after.at.y, before.at.y);

    tap fresh = {0};
    OK(oh_client_reconnect(g->client, line_to_server(awful(3), &fresh)));
    play_ticks(300);
    ck_assert_uint_eq(count_notices(OH_NOTICE_RETURNED, OH_NET_NO_PROBLEM), 1);
    ck_assert_uint_eq(info_of(g).unit.id, m.units[0].id);
    ck_assert_ptr_eq(world_of(g), same);
    ck_assert_uint_eq(g->lit, 1);
    OK(use(g, "Sprint", nobody));
    play_ticks(1);
    check_prediction_comes_true(g);
    close_match();
}

TEST(the_same_identity_takes_over_and_an_absent_one_is_forgotten)
{
    oh_server_def def = oh_default_server_def();
    def.keep = OH_SECOND;
    open_range(&def);
    m.client_def.identity[0] = 42;
    guest *first = join(perfect);
    guest *second = join(perfect);
    ck_assert_int_eq(info_of(first).problem, OH_NET_REPLACED);
    ck_assert_uint_eq(info_of(second).unit.id, m.units[0].id);
    oh_client_destroy(second->client);
    second->client = NULL;
    play_ticks(30);
    OK(oh_server_player(m.server, 1, NULL));
    play_ticks(40);
    GIVES(OH_BAD_ARGUMENT, oh_server_player(m.server, 1, NULL));
    ck_assert_uint_eq(m.notices[m.notice_count - 1].unit.id, m.units[0].id);
    oh_unit_info info;
    OK(oh_unit_describe(world, m.units[0], &info));
    ck_assert(!info.controlled);
}

static oh_bool knows_the_word(void *user, const char *greeting)
{
    return strcmp(greeting, user) == 0;
}

TEST(those_who_are_turned_away_are_told_why)
{
    oh_server_def def = oh_default_server_def();
    def.most_players = 1;
    def.admits = knows_the_word;
    def.user = "friend";
    open_range(&def);
    guest *stranger = invite(perfect);
    m.client_def.greeting = "friend";
    guest *first = join(perfect);
    guest *second = invite(awful(1));
    play_ticks(300);
    ck_assert_int_eq(info_of(stranger).problem, OH_NET_NOT_ADMITTED);
    ck_assert_str_eq(info_of(second).cause, "the server is full");
    ck_assert_ptr_null(world_of(second));
    OK(oh_server_dismiss(m.server, 1));
    play_ticks(3);
    ck_assert_int_eq(info_of(first).problem, OH_NET_NOT_ADMITTED);
    GIVES(OH_BAD_ARGUMENT, oh_server_assign(m.server, 1, nobody));
}

TEST(players_can_swap_units_and_outlive_them)
{
    open_range(NULL);
    guest *a = join(perfect);
    guest *b = join(perfect);
    OK(oh_server_assign(m.server, 1, m.units[1]));
    play_ticks(10);
    ck_assert_uint_eq(info_of(a).unit.id, m.units[1].id);
    ck_assert_uint_eq(info_of(b).unit.id, 0);
    OK(oh_unit_despawn(world, m.units[1]));
    play_ticks(10);
    ck_assert_uint_eq(info_of(a).unit.id, 0);
    ck_assert_uint_eq(count_played(a, OH_EVENT_DESPAWNED, NULL) + count_played(b, OH_EVENT_DESPAWNED, NULL), 2);
    GIVES(OH_STALE_HANDLE, oh_server_assign(m.server, 1, m.units[1]));
    check_prediction_comes_true(a);
}

TEST(nothing_is_told_of_a_hidden_unit)
{
    open_range(NULL);
    guest *seeker = join(perfect);
    guest *sneak = join(perfect);
    apply_to(m.units[1], "Glow", nobody);
    play_ticks(10);
    ck_assert_uint_eq(seeker->lit, 1);
    OK(use(sneak, "Vanish", nobody));
    play_ticks(10);
    ck_assert(!knows(seeker, m.units[1]));
    ck_assert_uint_eq(seeker->lit, 0);
    uint32_t heard_before = seeker->heard_count;
    OK(use(sneak, "Primary", nobody));
    REFUSED_IN(world_of(seeker), OH_REASON_TARGET, use(seeker, "Zap", m.units[1]));
    play_ticks(60);
    ck_assert_uint_eq(count_happened(OH_EVENT_ABILITY_ACTIVATED, "Zap"), 0);
    NEAR(last_heard(seeker, OH_EVENT_HIT)->amount, 5);
    for (const heard *h = seeker->heard + heard_before; h < seeker->heard + seeker->heard_count; h++)
        ck_assert(h->unit != m.units[1].id && h->source != m.units[1].id);
    play_ticks(80);
    ck_assert(knows(seeker, m.units[1]));
    ck_assert_uint_eq(seeker->lit, 1);
    ck_assert_uint_eq(count_played(seeker, OH_EVENT_CUE, "Shimmer"), 0);
    ck_assert_uint_eq(count_played(sneak, OH_EVENT_CUE, "Shimmer"), 1);
}

TEST(others_hear_of_cues_and_tags_but_not_of_casts_effects_or_private_pools)
{
    open_range(NULL);
    guest *actor = join(perfect);
    guest *other = join(perfect);
    OK(use(actor, "Sprint", nobody));
    play_ticks(120);
    OK(oh_unit_heal(world, m.units[0], 3, &(oh_heal_def){.pool = oh_find_attribute(rules, "Mana")}, NULL));
    play_ticks(10);
    ck_assert_uint_eq(count_played(other, OH_EVENT_CUE, NULL), 3);
    ck_assert_uint_eq(count_played(other, OH_EVENT_TAG_ADDED, "Status.Hasted"), 1);
    for (const heard *h = other->heard; h < other->heard + other->heard_count; h++)
        ck_assert(h->type == OH_EVENT_CUE || h->type == OH_EVENT_TAG_ADDED || h->type == OH_EVENT_TAG_REMOVED);
    NEAR(last_heard(actor, OH_EVENT_HEAL)->left, 73);
    OK(oh_unit_heal(world, m.units[0], 3, &(oh_heal_def){m.units[1], oh_find_attribute(rules, "Mana")}, NULL));
    play_ticks(10);
    NEAR(last_heard(other, OH_EVENT_HEAL)->amount, 3);
    NEAR(last_heard(other, OH_EVENT_HEAL)->left, 0);
}

TEST(what_is_in_sight_is_told_of_whoever_owns_it)
{
    open_range(NULL);
    guest *g = join(perfect);
    OK(oh_world_start(world, "Storm", NULL));
    OK(oh_unit_place(world, m.units[1], oh_find_definition(rules, "Seeker"), NULL, NULL));
    play_ticks(10);
    apply_to(m.units[1], "Veil", nobody);
    play_ticks(10);
    check_cues_are_as_on_the_server(g);
    ck_assert_uint_eq(g->lit, 1);
    play_ticks(80);
    ck_assert_uint_eq(count_played(g, OH_EVENT_CUE, "Thunder"), 1);
    ck_assert_uint_eq(count_played(g, OH_EVENT_PLACED, NULL), 2);
    ck_assert_uint_eq(last_heard(g, OH_EVENT_VANISHED)->unit, 0);
    ck_assert_uint_eq(g->lit, 0);

    for (int i = 0; i < 3; i++, play_ticks(7))
        OK(oh_unit_spawn(world, oh_find_unit_kind(rules, "Spark"), NULL, NULL));
    ck_assert_uint_eq(count_played(g, OH_EVENT_DESPAWNED, NULL), count_played(g, OH_EVENT_SPAWNED, NULL));
    oh_unit balloon;
    OK(oh_unit_spawn(world, oh_find_unit_kind(rules, "Balloon"), NULL, &balloon));
    play_ticks(10);
    OK(oh_unit_damage(world, balloon, 1e6, NULL, NULL));
    play_ticks(10);
    ck_assert_uint_eq(last_heard(g, OH_EVENT_HIT)->unit, balloon.id);
}

TEST(a_homing_projectile_does_not_point_at_one_who_hides)
{
    open_range(NULL);
    oh_instance seeker;
    oh_instance_info info;
    OK(oh_unit_place(world, m.units[0], oh_find_definition(rules, "Seeker"), &(oh_place_def){.target = m.units[1]},
                     &seeker));
    apply_to(m.units[1], "Veil", nobody);
    OK(oh_unit_move(world, m.units[1], &(oh_vec3){0, -30, 0}, NULL));
    play_ticks(30);
    OK(oh_instance_describe(world, seeker, &info));
    NEAR(info.facing.x, 1);
}

TEST(a_cue_that_a_reload_renames_ends_and_starts_anew)
{
    open_range(NULL);
    guest *g = join(perfect);
    apply_to(m.units[1], "Glow", nobody);
    play_ticks(10);
    oh_rules *edited = patched("effect 'Glow' { duration = forever, cue = 'Shining' }");
    OK(oh_server_reload(m.server, edited));
    oh_rules_release(edited);
    play_ticks(60);
    ck_assert_uint_eq(count_played(g, OH_EVENT_CUE, "Shining"), 1);
    check_cues_are_as_on_the_server(g);
    OK(oh_unit_remove(world, m.units[1], oh_find_definition(rules, "Glow"), 1));
    play_ticks(10);
    ck_assert_uint_eq(g->lit, 0);
}

TEST(those_who_left_keep_nobody_out)
{
    oh_server_def def = oh_default_server_def();
    def.most_players = 2;
    open_range(&def);
    for (int i = 0; i < 2; i++) {
        guest *g = join(perfect);
        oh_client_destroy(g->client);
        g->client = NULL;
    }
    ck_assert_uint_eq(info_of(join(perfect)).player, 1);
    ck_assert_uint_eq(count_notices(OH_NOTICE_FORGOTTEN, OH_NET_NO_PROBLEM), 1);
}

static oh_bool is_near(void *user, oh_unit viewer, oh_unit unit)
{
    (void)user;
    oh_unit_info a;
    oh_unit_info b;
    return !oh_unit_describe(world, viewer, &a) && !oh_unit_describe(world, unit, &b) && fabs(a.at.x - b.at.x) < 8;
}

TEST(the_games_own_fog_hides_units_and_spoils_targets)
{
    oh_server_def def = oh_default_server_def();
    def.sees = is_near;
    open_range(&def);
    guest *g = join(perfect);
    ck_assert(!knows(g, m.units[1]));
    use(g, "Zap", m.units[1]);
    play_ticks(10);
    ck_assert_uint_eq(count_happened(OH_EVENT_ABILITY_REFUSED, "Zap"), 1);
    OK(oh_unit_move(world, m.units[1], &(oh_vec3){5, 0, 0}, NULL));
    play_ticks(10);
    OK(use(g, "Zap", m.units[1]));
}

TEST(a_reload_takes_hold_everywhere_at_one_tick)
{
    open_range(NULL);
    guest *guests[] = {join(awful(1)), join(awful(2))};
    oh_rules *edited = patched("attribute 'Power' { base = 8 } ability 'Shoot' { cooldown = 5 }");
    OK(oh_server_reload(m.server, edited));
    uint64_t ticks[3] = {0};
    for (int i = 0; i < 400; i++) {
        play_ticks(1);
        for (int j = 0; j < 3; j++) {
            oh_world *in = j < 2 ? world_of(guests[j]) : world;
            bool swapped = oh_rules_hash(oh_world_rules(in)) == oh_rules_hash(edited);
            QUIETLY(read_value(in, m.units[j % 2], "Power") == (swapped ? 8 : 7),
                    "the numbers do not follow the rules");
            if (swapped && !ticks[j])
                ticks[j] = j < 2 ? info_of(guests[j]).tick : oh_server_tick(m.server);
        }
    }
    ck_assert_uint_gt(ticks[2], 0);
    ck_assert_uint_eq(count_notices(OH_NOTICE_RELOADED, OH_NET_NO_PROBLEM), 1);
    for (int i = 0; i < 2; i++) {
        ck_assert_uint_eq(ticks[i], ticks[2]);
        ck_assert_uint_eq(info_of(guests[i]).reloads, 1);
        OK(use(guests[i], "Primary", nobody));
        play_ticks(1);
        check_prediction_comes_true(guests[i]);
    }
    oh_rules_release(edited);
}

TEST(clients_follow_reloads_in_quick_succession_and_those_of_the_host_itself)
{
    open_range(NULL);
    guest *g = join(awful(1));
    for (int power = 10; power < 20; power++) {
        char text[64];
        snprintf(text, sizeof text, "attribute 'Power' { base = %d }", power);
        oh_rules *edited = patched(text);
        OK(power % 3 ? oh_server_reload(m.server, edited) : oh_world_reload(world, edited, NULL));
        oh_rules_release(edited);
        if (power == 14)
            invite(awful(2));
        play_ticks(7 * (power - 9));
    }
    play_ticks(400);
    NEAR(read_value(world_of(g), m.units[0], "Power"), 19);
    NEAR(read_value(world_of(g + 1), m.units[1], "Power"), 19);
}

TEST(clients_follow_a_server_that_is_rewound)
{
    open_range(NULL);
    oh_snapshot *start = NULL;
    OK(oh_world_snapshot(world, &start));
    guest *g = join(awful(1));
    OK(use(g, "Sprint", nobody));
    play_ticks(40);
    OK(oh_world_restore(world, start));
    oh_snapshot_destroy(start);
    play_ticks(100);
    NEAR(read_value(world_of(g), m.units[0], "Mana"), 100);
    check_prediction_comes_true(g);
    ck_assert_uint_eq(g->lit + g->unsettled, 0);
}

TEST(a_crowd_gets_through_a_bad_line_and_costs_nothing_while_it_stands_still)
{
    open_range(NULL);
    oh_unit crowd[600];
    oh_spawn_def def = oh_default_spawn_def();
    for (int i = 0; i < 600; i++) {
        def.at = (oh_vec3){100 * sin(i), 100 * cos(i), 0};
        OK(oh_unit_spawn(world, oh_find_unit_kind(rules, "Gunner"), &def, &crowd[i]));
    }
    guest *g = join(awful(1));
    uint64_t before = info_of(g).received.bytes;
    play_ticks(60);
    ck_assert_uint_lt(info_of(g).received.bytes - before, 1000);
    for (int i = 0; i < 600; i++)
        OK(oh_unit_walk(world, crowd[i], (oh_vec3){cos(i), sin(i), 0}));
    play_ticks(120);
    check_prediction_comes_true(g);
    for (int i = 0; i < 600; i += 2)
        OK(oh_unit_despawn(world, crowd[i]));
    play_ticks(120);
    check_prediction_comes_true(g);
}
