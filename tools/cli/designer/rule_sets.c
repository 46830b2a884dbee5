/* Loading a project together with its scenario files, whose own names and uses count too. */
#include "designer.h"

#include <stdlib.h>
#include <string.h>

bool belongs_to(const struct project *project, const char *path)
{
    struct project around = find_project(&(struct options){0}, path);
    return !around.found || strcmp(around.folder, project->folder) == 0;
}

/* UINT32_MAX if the report may be cut short. */
static uint32_t count_warnings(struct rule_sets sets)
{
    oh_report *report;
    succeeded(oh_find_warnings(view_rule_sets(sets), &report));
    uint32_t count = oh_report_count(report);
    bool cut_short = count && oh_report_at(report, count - 1)->severity != OH_SEVERITY_WARNING;
    oh_report_destroy(report);
    return cut_short ? UINT32_MAX : count;
}

/* Whether the newest set leaves the project fewer warnings than it had. */
static bool answers_warnings(struct rule_sets sets, uint32_t *warnings)
{
    uint32_t before = *warnings;
    if (before)
        *warnings = count_warnings(sets);
    return *warnings < before || before == UINT32_MAX;
}

struct rule_sets load_rule_sets(const struct project *project, const char *file, enum sets_wanted wanted,
                                void (*hear)(void *user, const struct project *project, const oh_report *report),
                                void *user)
{
    file_list files = {0};
    struct rule_sets sets = {.whole = add_test_files(&files, project)};
    sets.items = need_memory(calloc(files.count + 1, sizeof(oh_rules *)));
    oh_rules *latest = NULL;
    bool keeps_latest = true;
    uint32_t warnings = UINT32_MAX;
    for (size_t i = 0; i <= files.count && (i == 0 || sets.count); i++) {
        if (i && !belongs_to(project, files.paths[i - 1]))
            continue;
        oh_report *report;
        oh_rules *rules = load_rules_after(latest, project, i ? files.paths[i - 1] : file, &report);
        hear(user, project, report);
        oh_report_destroy(report);
        sets.whole = sets.whole && rules;
        if (!rules)
            continue;
        oh_rules_release(keeps_latest ? NULL : latest);
        sets.items[sets.count++] = latest = rules;
        keeps_latest = wanted == EVERY_SET || answers_warnings(sets, &warnings);
        sets.count -= !keeps_latest;
    }
    oh_rules_release(keeps_latest ? NULL : latest);
    free_file_list(&files);
    return sets;
}

oh_rule_sets view_rule_sets(struct rule_sets sets)
{
    return (oh_rule_sets){(const oh_rules *const *)sets.items, sets.count};
}

void free_rule_sets(struct rule_sets *sets)
{
    for (uint32_t i = 0; i < sets->count; i++)
        oh_rules_release(sets->items[i]);
    free((void *)sets->items);
}
