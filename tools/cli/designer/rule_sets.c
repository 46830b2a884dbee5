/* Loading a project together with its scenario files, whose own names and uses count too. */
#include "designer.h"

#include <stdlib.h>
#include <string.h>

bool belongs_to(const struct project *project, const char *path)
{
    struct project around = find_project(&(struct options){0}, path);
    return !around.found || strcmp(around.folder, project->folder) == 0;
}

struct rule_sets load_rule_sets(const struct project *project, const char *file,
                                void (*hear)(void *user, const struct project *project, const oh_report *report),
                                void *user)
{
    file_list files = {0};
    struct rule_sets sets = {.whole = add_test_files(&files, project)};
    sets.items = need_memory(calloc(files.count + 1, sizeof(oh_rules *)));
    for (size_t i = 0; i <= files.count && (i == 0 || sets.count); i++) {
        if (i && !belongs_to(project, files.paths[i - 1]))
            continue;
        oh_report *report;
        oh_rules *rules = load_rules_after(sets.count ? sets.items[sets.count - 1] : NULL, project,
                                           i ? files.paths[i - 1] : file, &report);
        hear(user, project, report);
        oh_report_destroy(report);
        sets.whole = sets.whole && rules;
        if (rules)
            sets.items[sets.count++] = rules;
    }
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
