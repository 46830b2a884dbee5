/* Loading a project together with its scenario files, whose own names and uses count too. */
#include "../scenario_loader.h"
#include "designer.h"

#include <string.h>

bool belongs_to(const struct project *project, const char *path)
{
    struct project around = find_project(&(struct options){0}, path);
    return !around.found || strcmp(around.folder, project->folder) == 0;
}

struct surveyed survey_project(const struct project *project, const char *file,
                               void (*hear)(void *user, const struct project *project, const oh_report *report),
                               void *user)
{
    file_list files = {0};
    struct scenario_loader loader = {0};
    struct surveyed found = {.whole = add_test_files(&files, project)};
    for (size_t i = 0; i <= files.count && (i == 0 || found.survey); i++) {
        if (i && !belongs_to(project, files.paths[i - 1]))
            continue;
        oh_report *report;
        oh_rules *rules = load_scenarios(&loader, project, i ? files.paths[i - 1] : file, &report);
        hear(user, project, report);
        oh_report_destroy(report);
        if (rules && i) {
            succeeded(oh_survey_add(found.survey, rules));
        } else if (rules) {
            /* A survey has nothing to look up for the files that share its own rules. */
            const oh_rules *shared = files.count ? bare_project(&loader) : NULL;
            succeeded(oh_survey_create(shared ? shared : rules, &found.survey));
            found.file_count = oh_rules_describe(rules).file_count;
        }
        found.whole = found.whole && rules;
        oh_rules_release(rules);
    }
    free_scenario_loader(&loader);
    free_file_list(&files);
    return found;
}
