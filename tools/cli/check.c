/* onhit check: loads the project, and each scenario file on top of it, and reports every mistake once. */
#include "cli.h"

#include <jansson.h>
#include <stdlib.h>

struct findings {
    json_t *seen; /* A set of the messages so far. */
    int mistakes;
};

static oh_rules *check(struct findings *findings, const struct project *project, const char *file)
{
    oh_report *report;
    oh_rules *rules = load_rules(project, file, &report);
    for (uint32_t i = 0; i < oh_report_count(report); i++) {
        const oh_diagnostic *diagnostic = oh_report_at(report, i);
        json_t *seen = json_object_get(findings->seen, diagnostic->text);
        char *folder = valid_utf8(project->found ? project->folder : "");
        json_t *here = json_string(folder);
        free(folder);
        if (!json_equal(seen, here)) {
            print_diagnostic(stdout, project, diagnostic);
            findings->mistakes += diagnostic->severity == OH_SEVERITY_ERROR;
        }
        json_object_set_new_nocheck(findings->seen, diagnostic->text, here);
    }
    oh_report_destroy(report);
    return rules;
}

static const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

int check_command(const struct options *options)
{
    file_list files = {0};
    struct project project = {0};
    char tests[PATH_MAX];
    bool found = options->path_count || need_project(options, &project);
    if (project.found && join_path(tests, project.folder, "tests") && is_folder(tests))
        found = add_scenario_files(&files, tests);
    for (int i = 0; i < options->path_count; i++)
        found = add_scenario_files(&files, options->paths[i]) && found;
    /* With no file to bring the project in, it would go unchecked. */
    if (found && options->path_count && !files.count) {
        project = find_project(options, options->paths[0]);
        found = project.found || complain(false, "there is no .lua file in '%s'", options->paths[0]);
    }
    struct findings findings = {.seen = need_memory(json_object())};
    oh_rules *rules = found && project.found ? check(&findings, &project, NULL) : NULL;
    oh_rules_info info = oh_rules_describe(rules);
    oh_rules_release(rules);
    for (size_t i = 0; found && i < files.count; i++) {
        struct project around = find_project(options, files.paths[i]);
        oh_rules_release(check(&findings, &around, files.paths[i]));
    }
    uint32_t file_count = info.file_count + (uint32_t)files.count;
    json_decref(findings.seen);
    free_file_list(&files);
    if (!found)
        return EXIT_USAGE;
    if (findings.mistakes)
        printf("%s%d mistake%s%s\n", ink(stdout, RED), findings.mistakes, plural((uint32_t)findings.mistakes),
               ink(stdout, PLAIN));
    else
        printf("%sno mistakes%s in %u file%s\n", ink(stdout, GREEN), ink(stdout, PLAIN), file_count,
               plural(file_count));
    return findings.mistakes ? EXIT_FAILED : EXIT_PASSED;
}
