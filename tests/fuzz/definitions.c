/* A script. Rules that load are described, played at random, and run through their own scenarios. */
#include "../c/properties/grammar.h"
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

static void describe(const oh_rules *rules, dice *d)
{
    oh_report *report;
    oh_definition_info info;
    oh_survey *survey;
    MUST(oh_survey_create(rules, &survey));
    oh_status status = oh_find_warnings(survey, &report);
    require_report_fits(report, status);
    if (dice_percent(d, 10))
        MUST(oh_write_types(survey, discard));
    oh_survey_destroy(survey);
    for (uint32_t i = 0; oh_rules_definition(rules, i, &info) == OH_OK; i++) {
        status = oh_write_tooltip(rules, info.name, &(oh_tooltip_def){i % 3, 1 + i % 2}, discard, &report);
        require_report_fits(report, status);
    }
}

static void play(oh_rules *rules, uint64_t seed)
{
    oh_world *world = oh_world_create(rules, NULL);
    play_on(world, seed, 24);
    oh_world_destroy(world);
}

static void on_events(void *user, oh_events events)
{
    (void)user;
    require_whole_events(events);
}

static bool try_script(const char *data, size_t size)
{
    enum { MOST_SCENARIOS = 3 };
    static text checks;
    checks = checks.data ? checks : read_file(SOURCE_ROOT "/tests/cases/scripts/checks.lua");
    oh_source sources[] = {low_limits(), {"scripts/checks.lua", checks.data, checks.size}, {"input.lua", data, size}};
    oh_rules *rules;
    oh_report *report;
    oh_status status = oh_rules_load(&(oh_rules_def){.sources = sources, .source_count = 3}, &rules, &report);
    require_report_fits(report, status);
    if (!rules)
        return false;
    dice d = {size};
    if (dice_percent(&d, 30))
        describe(rules, &d);
    if (!oh_rules_describe(rules).scenario_count || dice_percent(&d, 40))
        play(rules, size);
    oh_scenario_def def = {.events = dice_percent(&d, 50) ? OH_ALL_EVENTS : 0, .on_events = on_events};
    for (uint32_t i = 0; i < oh_rules_describe(rules).scenario_count && i < MOST_SCENARIOS; i++) {
        status = oh_scenario_run(rules, i, &def, &report);
        require_report_fits(report, status);
    }
    oh_rules_release(rules);
    return true;
}

/* The file's definitions, with one of its scenarios. False if it has none of that index. */
static bool add_case(const char *file, int kept)
{
    text seed = {0};
    FILE *out = open_memstream(&seed.data, &seed.size);
    int count = 0;
    for (const char *start, *end; (start = strstr(file, "\nscenario(")) && (end = strstr(start, "\nend)\n"));) {
        end += strlen("\nend)");
        (void)fwrite(file, 1, (size_t)((count++ == kept ? end : start) - file), out);
        file = end;
    }
    (void)fputs(file, out);
    (void)fclose(out);
    if (kept < count)
        add_seed(seed.data, seed.size);
    free(seed.data);
    return kept < count;
}

static void add_cases(const char *path)
{
    text file = read_file(path);
    for (int i = 0; add_case(file.data, i);)
        i++;
    free(file.data);
}

static void make_seeds(void)
{
    each_file("tests/cases/*.lua", add_cases);
    for (uint64_t seed = 1; seed <= 24; seed++) {
        char *rules = random_rules(seed, seed % 2 ? FORM_MIXED : FORM_COMPILED, false);
        add_seed(rules, strlen(rules));
        free(rules);
    }
}

const fuzz_target definitions_target = {
    try_script, make_seeds,
    "nil true false forever required self hit event candidate math.huge math.mininteger function() end {} \"\" \\0 "
    "extends description require sheet curve list choose clamp times wait commit setmetatable pairs ipairs next select "
    "string.rep string.format table.sort table.unpack tostring tonumber error print and or not .. ^ // % # == ~= "
    "\xef\xbb\xbf \r\n \xff",
    .is_text = true};
