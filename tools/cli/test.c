/* onhit test: runs scenarios quietly, and shows only those that fail. */
#include "scenario_loader.h"

#include <stdlib.h>
#include <string.h>

enum { LAST_EVENTS = 10 };

struct tally {
    const struct options *options;
    struct junit junit;
    struct scenario_loader loader;
    char *last_load_failure;
};

/* A failure is played again for its log, which is exact and spares every passing scenario the formatting. */
static void print_last_events(oh_rules *rules, uint32_t index, uint64_t seed)
{
    char *text = NULL;
    size_t size = 0;
    text_log log = {need_memory(open_memstream(&text, &size)), false};
    oh_scenario_def def = {seed, logged_events(false), log_text_events, log_text_print, &log};
    oh_scenario_run(rules, index, &def, NULL);
    fclose(log.stream);
    const char *start = text + size;
    for (int lines = 0; start > text && (start[-1] != '\n' || lines++ < LAST_EVENTS);)
        start--;
    if (size)
        printf("%slast events:\n%s%s", ink(stdout, FAINT), start, ink(stdout, PLAIN));
    free(text);
}

static void print_rerun(const struct options *options, const char *command, const char *file, const char *name)
{
    printf("rerun: ");
    put_shell_word(stdout, options->program);
    printf(" %s %s", command, *file == '-' ? "./" : "");
    put_shell_word(stdout, file);
    if (name) {
        printf(" --filter ");
        put_shell_word(stdout, name);
    }
    if (name && options->seed != 1)
        printf(" --seed %llu", (unsigned long long)options->seed);
    if (options->project) {
        printf(" --project ");
        put_shell_word(stdout, options->project);
    }
    printf("\n\n");
}

/* For the caller to free. */
static char *report_text(const struct project *project, const oh_report *report)
{
    char *text = NULL;
    size_t size;
    FILE *stream = need_memory(open_memstream(&text, &size));
    print_report(stream, project, report);
    fclose(stream);
    return need_memory(text);
}

static void print_failure(const char *file, const oh_scenario_info *info, const char *text)
{
    printf("%sFAILED%s ", ink(stdout, RED), ink(stdout, PLAIN));
    put_text(stdout, file);
    if (info->line)
        printf(":%d", (int)info->line);
    printf(": %s", ink(stdout, BOLD));
    put_text(stdout, info->name);
    printf("%s\n%s", ink(stdout, PLAIN), text);
}

static void fail_to_load(struct tally *tally, const struct project *project, const char *file, const oh_report *report)
{
    oh_scenario_info info = {"it does not load", file, 0};
    char *text = report_text(project, report);
    bool repeated = tally->last_load_failure && strcmp(tally->last_load_failure, text) == 0;
    print_failure(file, &info, repeated ? "" : text);
    if (!repeated)
        print_rerun(tally->options, "check", file, NULL);
    junit_add(&tally->junit, file, &info, text);
    free(tally->last_load_failure);
    tally->last_load_failure = text;
}

static void test_scenario(struct tally *tally, const struct project *project, const char *file, oh_rules *rules,
                          uint32_t index)
{
    oh_scenario_info info;
    oh_scenario_def def = oh_default_scenario_def();
    oh_report *report;
    def.seed = tally->options->seed;
    if (oh_rules_scenario(rules, index, &info) != OH_OK || !matches_filter(tally->options, info.name))
        return;
    char *text = succeeded(oh_scenario_run(rules, index, &def, &report)) ? NULL : report_text(project, report);
    if (text) {
        print_failure(file, &info, text);
        print_last_events(rules, index, def.seed);
        print_rerun(tally->options, "run", file, info.name);
    }
    junit_add(&tally->junit, file, &info, text);
    free(text);
    oh_report_destroy(report);
}

static void test_file(struct tally *tally, const char *file)
{
    struct project project = find_project(tally->options, file);
    oh_report *report;
    oh_rules *rules = load_scenarios(&tally->loader, &project, file, &report);
    if (!rules)
        fail_to_load(tally, &project, file, report);
    for (uint32_t i = 0; i < oh_rules_describe(rules).scenario_count; i++)
        test_scenario(tally, &project, file, rules, i);
    oh_report_destroy(report);
    oh_rules_release(rules);
}

int test_command(const struct options *options)
{
    file_list files = {0};
    struct project project;
    bool found = options->path_count || (need_project(options, &project) && add_test_files(&files, &project));
    for (int i = 0; i < options->path_count; i++)
        found = add_scenario_files(&files, options->paths[i]) && found;
    if (!found) {
        free_file_list(&files);
        return EXIT_USAGE;
    }
    struct tally tally = {.options = options};
    junit_begin(&tally.junit);
    for (size_t i = 0; i < files.count; i++)
        test_file(&tally, files.paths[i]);
    free_file_list(&files);
    free(tally.last_load_failure);
    free_scenario_loader(&tally.loader);
    int tests_run = tally.junit.tests;
    int failures = tally.junit.failures;
    bool written = junit_end(&tally.junit, options->junit);
    if (!tests_run)
        complain(EXIT_FAILED, options->filter ? "no scenario has '%s' in its name" : "no scenario was found%s",
                 options->filter ? options->filter : "");
    printf("%s%d passed, %d failed%s\n", ink(stdout, failures || !tests_run ? RED : GREEN), tests_run - failures,
           failures, ink(stdout, PLAIN));
    return tests_run && !failures && written ? EXIT_PASSED : EXIT_FAILED;
}
