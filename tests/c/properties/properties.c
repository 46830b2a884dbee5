/* Random fights under random rules must come out the same however the host goes about them.
 *
 * ONHIT_SEEDS=N tries N seeds for each property, from ONHIT_FIRST_SEED on. Check shows a failure's seed after the
 * test's name. With a seed as its argument, this program prints that seed's rules and its fight. */
#include "fight.h"
#include "grammar.h"

#include <check.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_SEEDS = 12 };

static const char all_lines[] = {LINE_CALL, LINE_EVENT, LINE_TERM, LINE_HASH, 0};
static const char outcomes[] = {LINE_CALL, LINE_HASH, 0};

/* For the report of a failure. */
static uint64_t current_seed;
static char *current_rules;

static void print_rules(FILE *out)
{
    int number = 1;
    for (const char *line = current_rules; line && *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        (void)fprintf(out, "%4d  %.*s\n", number++, length, line);
        line += length;
    }
}

void property_fails(const char *format, ...)
{
    char cause[2000];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    print_rules(stderr);
    ck_abort_msg("seed %llu: %s", (unsigned long long)current_seed, cause);
    abort();
}

/* Low limits keep runaway rules short, and bring the limits themselves into the test. */
static oh_rules *load_random(uint64_t seed, rule_form form, bool portable)
{
    static const char project[] = "project 'Random' { limits = { messages = 150, units = 16, instances = 160 } }";
    free(current_rules);
    current_seed = seed;
    current_rules = random_rules(seed, form, portable);
    oh_source sources[] = {{"onhit.lua", project, strlen(project)},
                           {"random.lua", current_rules, strlen(current_rules)}};
    oh_rules *rules;
    oh_report *report;
    oh_status status = oh_rules_load(&(oh_rules_def){.sources = sources, .source_count = 2}, &rules, &report);
    REQUIRE(status == OH_OK, "the rules do not load: %s", oh_report_count(report) ? oh_report_at(report, 0)->text : "");
    oh_report_destroy(report);
    return rules;
}

static oh_rules *usual_rules(uint64_t seed)
{
    return load_random(seed, seed % 2 ? FORM_MIXED : FORM_COMPILED, false);
}

static oh_world *make_world(oh_rules *rules, uint64_t seed)
{
    oh_world *world = oh_world_create(rules, &(oh_world_def){.seed = seed, .events = OH_ALL_EVENTS, .explain = true});
    REQUIRE(world, "there is no world");
    return world;
}

/* One way to go about a fight. */
typedef struct manner {
    /* Runs between host calls, and between the slices of a wait. */
    void (*meddle)(fight *f, struct manner *m);
    void (*finish)(fight *f);
    bool slices, wordless;
    oh_rules *rules[2];
    oh_snapshot *snapshot;
    dice dice;
} manner;

static void remember_units(fight *f)
{
    oh_units present;
    MUST(oh_world_units(f->world, &present));
    host *h = &f->host;
    for (uint32_t i = 0; i < present.count && h->unit_count < MOST_UNITS; i++)
        if (!h->unit_count || oh_unit_number(present.items[i]) > oh_unit_number(h->units[h->unit_count - 1]))
            h->units[h->unit_count++] = present.items[i];
}

static void note_hash(fight *f)
{
    uint64_t hash;
    fight_poll(f);
    MUST(oh_world_hash(f->world, &hash));
    fight_note(f, "%c %016llx\n", LINE_HASH, (unsigned long long)hash);
}

static void pass_time(fight *f, manner *m, oh_time left)
{
    static const oh_time slices[] = {
        0, 1, OH_SECOND / 144, OH_SECOND / 60, OH_SECOND / 30, OH_SECOND / 7, OH_SECOND / 4};
    do {
        oh_time slice = m->slices ? ONE_OF(&m->dice, slices) : left;
        slice = slice < left ? slice : left;
        MUST(oh_world_advance(f->world, slice));
        left -= slice;
        if (m->meddle)
            m->meddle(f, m);
    } while (left > 0);
}

static void play_turn(fight *f, manner *m)
{
    static const oh_time waits[] = {0, OH_SECOND / 60, OH_SECOND / 10, OH_SECOND / 4, OH_SECOND / 3, 123456789};
    dice d = {f->host.seed, (uint64_t)++f->host.turn << 32};
    fight_call(f, &d);
    note_hash(f);
    if (m->meddle)
        m->meddle(f, m);
    if (dice_percent(&d, 65)) {
        pass_time(f, m, ONE_OF(&d, waits));
        note_hash(f);
    }
    remember_units(f);
}

/* Returns the transcript. It uses up the manner's rules. */
static char *play(oh_rules *rules, uint64_t seed, manner m)
{
    char *transcript = NULL;
    size_t size = 0;
    current_seed = seed;
    m.dice.seed = ~seed;
    fight f = {make_world(rules, seed), {.seed = seed}, open_memstream(&transcript, &size), m.wordless};
    while (f.host.turn < FIGHT_TURNS)
        play_turn(&f, &m);
    if (m.finish)
        m.finish(&f);
    (void)fclose(f.transcript);
    oh_world_destroy(f.world);
    oh_snapshot_destroy(m.snapshot);
    oh_rules_release(m.rules[0]);
    oh_rules_release(m.rules[1]);
    return transcript;
}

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
        oh_rules *rules = load_random(_i, i ? FORM_FUNCTIONS : FORM_COMPILED, true);
        transcripts[i] = play(rules, _i, (manner){.wordless = true});
        oh_rules_release(rules);
    }
    require_same_lines(transcripts[0], transcripts[1], all_lines);
    free(transcripts[0]);
    free(transcripts[1]);
}
END_TEST

static void save_and_load(fight *f, manner *m)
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
    require_same_fight(_i, (manner){.slices = true, .meddle = save_and_load, .rules = {usual_rules(_i)}}, all_lines);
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

static int setting(const char *text, int otherwise)
{
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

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
        return print_fight(setting(argv[1], 1));
    const TTest *properties[] = {a_fight_is_the_same_however_time_is_sliced,
                                 a_fight_is_the_same_across_snapshots,
                                 a_fight_is_the_same_across_saves,
                                 a_fight_is_the_same_across_reloads_of_unchanged_rules,
                                 a_fight_is_the_same_in_either_form_of_rule,
                                 a_fight_is_the_same_with_the_log_off,
                                 a_fight_is_the_same_whatever_the_host_asks_and_hears,
                                 terms_add_up_bounds_hold_and_nothing_lingers,
                                 the_world_stays_sound_across_reloads_of_other_rules};
    int first = setting(getenv("ONHIT_FIRST_SEED"), 1);
    int seeds = setting(getenv("ONHIT_SEEDS"), USUAL_SEEDS);
    Suite *suite = suite_create("properties");
    for (uint32_t i = 0; i < COUNT(properties); i++) {
        TCase *group = tcase_create(properties[i]->name);
        tcase_set_timeout(group, 120);
        tcase_add_loop_test(group, properties[i], first, first + seeds);
        suite_add_tcase(suite, group);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
