/* Loading many scenario files in turn, without reading their project again for each. */
#ifndef ONHIT_CLI_SCENARIO_LOADER_H
#define ONHIT_CLI_SCENARIO_LOADER_H

#include "cli.h"

/* Zero it to begin. */
struct scenario_loader {
    struct project project; /* Of the last file. */
    oh_rules *rules;
    bool is_bare; /* `rules` are the project's alone, or NULL if it has a mistake. Before, they are the first file's. */
};

/* As load_rules(). A project's own notes come only with its first file. */
oh_rules *load_scenarios(struct scenario_loader *loader, const struct project *project, const char *file,
                         oh_report **report);
/* The last file's project alone, which stays the loader's. NULL if it has a mistake. */
const oh_rules *bare_project(struct scenario_loader *loader);
void free_scenario_loader(struct scenario_loader *loader);

#endif
