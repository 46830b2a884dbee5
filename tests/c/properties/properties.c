/* Random fights under random rules must come out the same however the host goes about them.
 *
 * ONHIT_SEEDS=N tries N seeds for each property, from ONHIT_FIRST_SEED on. Check shows a failure's seed after the
 * test's name. With a seed as its argument, this program prints that seed's rules and its fight. */
#include "play.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_SEEDS = 12 };

static const char all_lines[] = {LINE_CALL, LINE_EVENT, LINE_TERM, LINE_HASH, 0};
static const char outcomes[] = {LINE_CALL, LINE_HASH, 0};

static void require_same_fight(uint64_t seed, manner m, const char *kinds)
{
    oh_rules *rules = usual_rules(seed);
    char *expected = play(rules, seed, (manner){0});
    char *actual = play(rules, seed, m);
    require_same_lines(expected, actual, kinds);
    free(expected);
    free(actual);
    oh_rules_release(rules);
}

static void poll_at_times(fight *f, manner *m)
{
    if (dice_percent(&m->dice, 50))
        fight_poll(f);
}

START_TEST(a_fight_is_the_same_however_time_is_sliced)
{
    require_same_fight(_i, (manner){.slices = true, .meddle = poll_at_times}, all_lines);
}
END_TEST

/* Plays another future, unrecorded, and comes back: to this world or a new one, under these rules or their twin. */
static void stray_and_rewind(fight *f, manner *m)
{
    if (!dice_percent(&m->dice, 6))
        return;
    fight_poll(f);
    MUST(oh_world_snapshot(f->world, &m->snapshot));
    fight stray = {f->world, f->host};
    stray.host.seed = dice_below(&m->dice, UINT32_MAX);
    for (uint32_t turns = dice_below(&m->dice, 4); turns > 0; turns--)
        play_turn(&stray, &(manner){0});
    if (dice_percent(&m->dice, 50)) {
        f->world = make_world(dice_percent(&m->dice, 50) ? m->rules[0] : oh_world_rules(stray.world), 0);
        oh_world_destroy(stray.world);
    }
    MUST(oh_world_restore(f->world, m->snapshot));
}

START_TEST(a_fight_is_the_same_across_snapshots)
{
    require_same_fight(_i, (manner){.slices = true, .meddle = stray_and_rewind, .rules = {usual_rules(_i)}}, all_lines);
}
END_TEST

static void reload_the_same(fight *f, manner *m)
{
    if (!dice_percent(&m->dice, 15))
        return;
    oh_report *report;
    MUST(oh_world_reload(f->world, m->rules[dice_below(&m->dice, 2)], &report));
    REQUIRE(!oh_report_count(report), "a reload of unchanged rules says: %s", oh_report_at(report, 0)->text);
    oh_report_destroy(report);
}

START_TEST(a_fight_is_the_same_across_reloads_of_unchanged_rules)
{
    manner m = {.slices = true, .meddle = reload_the_same, .rules = {usual_rules(_i), usual_rules(_i)}};
    require_same_fight(_i, m, all_lines);
}
END_TEST

START_TEST(a_fight_is_the_same_in_either_form_of_rule)
{
    char *transcripts[2];
    for (int i = 0; i < 2; i++) {
        oh_rules *rules = load_random(_i, i ? FORM_FUNCTIONS : FORM_COMPILED, true, "");
        transcripts[i] = play(rules, _i, (manner){.wordless = true});
        oh_rules_release(rules);
    }
    require_same_lines(transcripts[0], transcripts[1], all_lines);
    free(transcripts[0]);
    free(transcripts[1]);
}
END_TEST

static void move_to_a_new_world(fight *f, manner *m)
{
    if (!dice_percent(&m->dice, 8))
        return;
    oh_bytes *save;
    fight_poll(f);
    MUST(oh_world_save(f->world, &save));
    oh_world_destroy(f->world);
    f->world = make_world(m->rules[0], 0);
    MUST(oh_world_load(f->world, save->data, save->size, NULL));
    oh_bytes_destroy(save);
}

START_TEST(a_fight_is_the_same_across_saves)
{
    manner m = {.slices = true, .meddle = move_to_a_new_world, .rules = {usual_rules(_i)}};
    require_same_fight(_i, m, all_lines);
}
END_TEST

static void save_and_load(fight *f, manner *m)
{
    (void)m;
    oh_bytes *save;
    MUST(oh_world_save(f->world, &save));
    MUST(oh_world_load(f->world, save->data, save->size, NULL));
    oh_bytes_destroy(save);
}

START_TEST(saving_and_loading_on_every_tick_changes_nothing)
{
    require_same_fight(_i, (manner){.ticks = true, .meddle = save_and_load}, all_lines);
}
END_TEST

static void stop_listening(fight *f, manner *m)
{
    (void)m;
    MUST(oh_world_subscribe(f->world, 0, false));
}

START_TEST(a_fight_is_the_same_with_the_log_off)
{
    require_same_fight(_i, (manner){.meddle = stop_listening}, outcomes);
}
END_TEST

static void listen_at_random(fight *f, manner *m)
{
    uint32_t events = dice_below(&m->dice, OH_ALL_EVENTS);
    MUST(oh_world_subscribe(f->world, events, dice_percent(&m->dice, 50)));
    require_sound_units(f);
}

START_TEST(a_fight_is_the_same_whatever_the_host_asks_and_hears)
{
    require_same_fight(_i, (manner){.meddle = listen_at_random}, outcomes);
}
END_TEST

static void inspect(fight *f, manner *m)
{
    (void)m;
    require_sound_units(f);
    require_same_when_rebuilt(f);
}

START_TEST(terms_add_up_bounds_hold_and_nothing_lingers)
{
    oh_rules *rules = usual_rules(_i);
    free(play(rules, _i, (manner){.meddle = inspect, .finish = require_nothing_lingers}));
    oh_rules_release(rules);
}
END_TEST

/* Snapshots cross the reloads too. Once the state has been carried over, a second reload has nothing left to do,
 * unless a limit kept the first from granting something. */
static void reload_others(fight *f, manner *m)
{
    uint32_t choice = dice_below(&m->dice, 100);
    fight_poll(f);
    f->met_limit = false;
    if (choice < 10)
        MUST(oh_world_reload(f->world, m->rules[choice % 2], NULL));
    else if (choice < 13)
        MUST(oh_world_snapshot(f->world, &m->snapshot));
    else if (choice < 15 && m->snapshot)
        MUST(oh_world_restore(f->world, m->snapshot));
    require_sound_units(f);
    fight_poll(f);
    if (choice >= 15 || f->met_limit)
        return;
    uint64_t before;
    uint64_t after;
    MUST(oh_world_hash(f->world, &before));
    MUST(oh_world_reload(f->world, oh_world_rules(f->world), NULL));
    MUST(oh_world_hash(f->world, &after));
    REQUIRE(before == after, "a second reload changed the state in turn %u", f->host.turn);
}

START_TEST(the_world_stays_sound_across_reloads_of_other_rules)
{
    manner m = {.meddle = reload_others, .finish = require_nothing_lingers};
    m.rules[1] = usual_rules(_i + 1);
    m.rules[0] = usual_rules(_i);
    free(play(m.rules[0], _i, m));
}
END_TEST

static void upset_and_question(fight *f, manner *m)
{
    uint32_t choice = dice_below(&m->dice, 100);
    oh_units present;
    MUST(oh_world_units(f->world, &present));
    if (choice < 4)
        MUST(oh_world_reload(f->world, m->rules[choice % 2], NULL));
    else if (choice < 8)
        save_and_load(f, m);
    else if (choice < 10 && present.count)
        MUST(oh_unit_despawn(f->world, present.items[dice_below(&m->dice, present.count)]));
    else if (choice < 16)
        MUST(oh_world_subscribe(f->world, choice < 12 ? OH_ALL_EVENTS : OH_EVENT_BIT(OH_EVENT_PRINT), false));
    require_witnesses_agree(f);
}

START_TEST(attributes_tags_and_removals_match_a_plain_model)
{
    manner m = {.slices = true, .meddle = upset_and_question, .finish = require_nothing_lingers};
    m.rules[1] = load_random(_i + 1, FORM_MIXED, false, witness_script);
    m.rules[0] = load_random(_i, _i % 2 ? FORM_MIXED : FORM_COMPILED, false, witness_script);
    free(play(m.rules[0], _i, m));
}
END_TEST

START_TEST(any_allocation_of_any_turn_may_fail)
{
    oh_rules *rules = usual_rules(_i);
    starve_each_turn(rules, _i);
    oh_rules_release(rules);
}
END_TEST

static int print_fight(uint64_t seed)
{
    oh_rules *rules = usual_rules(seed);
    print_rules(stdout);
    (void)fflush(stdout);
    char *transcript = play(rules, seed, (manner){0});
    (void)fputs(transcript, stdout);
    free(transcript);
    oh_rules_release(rules);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc > 1)
        return print_fight(strtoull(argv[1], NULL, 10));
    const TTest *properties[] = {a_fight_is_the_same_however_time_is_sliced,
                                 a_fight_is_the_same_across_snapshots,
                                 a_fight_is_the_same_across_saves,
                                 a_fight_is_the_same_across_reloads_of_unchanged_rules,
                                 a_fight_is_the_same_in_either_form_of_rule,
                                 a_fight_is_the_same_with_the_log_off,
                                 a_fight_is_the_same_whatever_the_host_asks_and_hears,
                                 terms_add_up_bounds_hold_and_nothing_lingers,
                                 the_world_stays_sound_across_reloads_of_other_rules,
                                 saving_and_loading_on_every_tick_changes_nothing,
                                 attributes_tags_and_removals_match_a_plain_model,
                                 any_allocation_of_any_turn_may_fail};
    seed_span seeds = seeds_to_try(USUAL_SEEDS);
    on_failure = name_the_seed;
    Suite *suite = suite_create("properties");
    for (uint32_t i = 0; i < COUNT(properties); i++) {
        TCase *group = tcase_create(properties[i]->name);
        tcase_set_timeout(group, 120);
        tcase_add_loop_test(group, properties[i], seeds.first, seeds.end);
        suite_add_tcase(suite, group);
    }
    return run_suite(suite);
}
