#include "play.h"

#include <stdlib.h>
#include <string.h>

/* For the report of a failure. */
static uint64_t current_seed;
static char *current_rules;

void print_rules(FILE *out)
{
    int number = 1;
    for (const char *line = current_rules; line && *line; line += *line == '\n') {
        int length = (int)strcspn(line, "\n");
        (void)fprintf(out, "%4d  %.*s\n", number++, length, line);
        line += length;
    }
}

void name_the_seed(const char *cause)
{
    print_rules(stderr);
    ck_abort_msg("seed %llu: %s", (unsigned long long)current_seed, cause);
}

/* Low limits keep runaway rules short, and bring the limits themselves into the test. */
oh_rules *load_random(uint64_t seed, rule_form form, bool portable, const char *prelude)
{
    static const char project[] = "project 'Random' { limits = { messages = 150, units = 16, instances = 160 } }";
    char *written = random_rules(seed, form, portable);
    size_t size = strlen(prelude) + strlen(written);
    free(current_rules);
    current_seed = seed;
    current_rules = malloc(size + 1);
    (void)snprintf(current_rules, size + 1, "%s%s", prelude, written);
    free(written);
    oh_source sources[] = {{"onhit.lua", project, strlen(project)}, {"random.lua", current_rules, size}};
    oh_rules *rules;
    oh_report *report;
    oh_status status = oh_rules_load(&(oh_rules_def){.sources = sources, .source_count = 2}, &rules, &report);
    REQUIRE(status == OH_OK, "the rules do not load: %s", oh_report_count(report) ? oh_report_at(report, 0)->text : "");
    oh_report_destroy(report);
    return rules;
}

oh_rules *usual_rules(uint64_t seed)
{
    return load_random(seed, seed % 2 ? FORM_MIXED : FORM_COMPILED, false, "");
}

oh_world *make_world(oh_rules *rules, uint64_t seed)
{
    oh_world *world = oh_world_create(rules, &(oh_world_def){.seed = seed, .events = OH_ALL_EVENTS, .explain = true});
    REQUIRE(world, "there is no world");
    return world;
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
        oh_time slice = m->slices ? ONE_OF(&m->dice, slices) : m->ticks ? OH_SECOND / 60 : left;
        slice = slice < left ? slice : left;
        MUST(oh_world_advance(f->world, slice));
        left -= slice;
        if (m->meddle)
            m->meddle(f, m);
    } while (left > 0);
}

void play_turn(fight *f, manner *m)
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

char *play(oh_rules *rules, uint64_t seed, manner m)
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
