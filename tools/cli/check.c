/* onhit check: loads the project, and each scenario file on top of it, and reports every mistake and likely slip once.
 */
#include "designer/designer.h"
#include "event_json.h"
#include "scenario_loader.h"

#include <stdlib.h>
#include <string.h>

struct findings {
    const struct options *options;
    json_t *seen; /* From each message so far to its project's folder. */
    struct scenario_loader loader;
    uint32_t mistakes, warnings, files;
};

/* False if the diagnostic is about no file that exists. */
static bool find_file(char full[PATH_MAX], const struct project *project, const oh_diagnostic *diagnostic)
{
    char path[PATH_MAX];
    return *diagnostic->file &&
           ((project->found && join_path(path, project->folder, diagnostic->file) && realpath(path, full)) ||
            realpath(diagnostic->file, full));
}

static void print_finding(struct findings *findings, const struct project *project, const oh_diagnostic *diagnostic)
{
    json_t *here = text_json(project->found ? project->folder : "");
    bool is_new = !json_equal(json_object_get(findings->seen, diagnostic->text), here);
    json_object_set_new_nocheck(findings->seen, diagnostic->text, here);
    if (!is_new)
        return;
    findings->mistakes += diagnostic->severity == OH_SEVERITY_ERROR;
    findings->warnings += diagnostic->severity == OH_SEVERITY_WARNING;
    if (!findings->options->json) {
        print_diagnostic(stdout, project, diagnostic);
        return;
    }
    char path[PATH_MAX];
    json_t *object = diagnostic_line(diagnostic);
    if (find_file(path, project, diagnostic))
        json_object_set_new(object, "path", text_json(path));
    print_json_line(object);
}

static void print_findings(void *findings, const struct project *project, const oh_report *report)
{
    for (uint32_t i = 0; i < oh_report_count(report); i++)
        print_finding(findings, project, oh_report_at(report, i));
}

static bool is_among(const file_list *files, const struct project *project, const oh_diagnostic *diagnostic)
{
    char path[PATH_MAX];
    char other[PATH_MAX];
    bool exists = find_file(path, project, diagnostic);
    for (size_t i = 0; exists && i < files->count; i++)
        if (realpath(files->paths[i], other) && strcmp(path, other) == 0)
            return true;
    return false;
}

/* Only about these files, unless they are NULL. A broken file may hold what would answer a warning, so it means none.
 */
static void warn(struct findings *findings, const struct project *project, struct surveyed found,
                 const file_list *files)
{
    oh_report *report = NULL;
    if (found.whole)
        succeeded(oh_find_warnings(found.survey, &report));
    for (uint32_t i = 0; i < oh_report_count(report); i++)
        if (!files || is_among(files, project, oh_report_at(report, i)))
            print_finding(findings, project, oh_report_at(report, i));
    oh_report_destroy(report);
}

static void check_file(struct findings *findings, const struct project *project, const char *file)
{
    oh_report *report;
    oh_rules_release(load_scenarios(&findings->loader, project, file, &report));
    print_findings(findings, project, report);
    oh_report_destroy(report);
}

static bool check_project(struct findings *findings)
{
    struct project project;
    file_list files = {0};
    if (!need_project(findings->options, &project) || !add_test_files(&files, &project)) {
        free_file_list(&files);
        return false;
    }
    struct surveyed found = survey_project(&project, NULL, print_findings, findings);
    findings->files = found.file_count + (uint32_t)files.count;
    for (size_t i = 0; i < files.count; i++) {
        struct project around = find_project(&(struct options){0}, files.paths[i]);
        if (!found.survey || !belongs_to(&project, files.paths[i]))
            check_file(findings, around.found ? &around : &project, files.paths[i]);
    }
    warn(findings, &project, found, NULL);
    oh_survey_destroy(found.survey);
    free_file_list(&files);
    return true;
}

static void ignore(void *user, const struct project *project, const oh_report *report)
{
    (void)user, (void)project, (void)report;
}

static bool check_paths(struct findings *findings)
{
    const struct options *options = findings->options;
    file_list files = {0};
    bool found = true;
    for (int i = 0; i < options->path_count; i++)
        found = add_scenario_files(&files, options->paths[i]) && found;
    struct project last = {0};
    /* With no file to bring the project in, it would go unchecked. */
    if (found && !files.count) {
        last = find_project(options, options->paths[0]);
        found = last.found || complain(false, "there is no .lua file in '%s'", options->paths[0]);
        if (found)
            check_file(findings, &last, NULL);
    }
    for (size_t i = 0; found && i < files.count; i++) {
        struct project around = find_project(options, files.paths[i]);
        check_file(findings, &around, files.paths[i]);
        if (is_same_project(&around, &last))
            continue;
        struct surveyed surveyed = survey_project(&around, around.found ? NULL : files.paths[i], ignore, NULL);
        warn(findings, &around, surveyed, around.found ? &files : NULL);
        oh_survey_destroy(surveyed.survey);
        last = around;
    }
    findings->files = (uint32_t)files.count;
    free_file_list(&files);
    return found;
}

static void print_summary(const struct findings *findings)
{
    if (findings->options->json) {
        print_json_line(json_pack("{ss sI sI}", "type", "summary", "errors", (json_int_t)findings->mistakes, "warnings",
                                  (json_int_t)findings->warnings));
        return;
    }
    if (findings->mistakes)
        printf("%s%u mistake%s%s", ink(stdout, RED), findings->mistakes, plural(findings->mistakes),
               ink(stdout, PLAIN));
    else
        printf("%sno mistakes%s in %u file%s", ink(stdout, GREEN), ink(stdout, PLAIN), findings->files,
               plural(findings->files));
    if (findings->warnings)
        printf(", %s%u warning%s%s", ink(stdout, YELLOW), findings->warnings, plural(findings->warnings),
               ink(stdout, PLAIN));
    putchar('\n');
}

int check_command(const struct options *options)
{
    struct findings findings = {.options = options, .seen = need_memory(json_object())};
    bool found = options->path_count ? check_paths(&findings) : check_project(&findings);
    json_decref(findings.seen);
    free_scenario_loader(&findings.loader);
    if (!found)
        return EXIT_USAGE;
    print_summary(&findings);
    return findings.mistakes ? EXIT_FAILED : EXIT_PASSED;
}
