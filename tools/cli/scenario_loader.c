#include "scenario_loader.h"

/* Being a second load, it also keeps what its files declare, which a scenario file with declarations reuses. */
const oh_rules *bare_project(struct scenario_loader *loader)
{
    if (!loader->is_bare) {
        oh_rules *first = loader->rules;
        loader->rules = load_rules_after(first, &loader->project, NULL, NULL);
        loader->is_bare = true;
        oh_rules_release(first);
    }
    return loader->rules;
}

oh_rules *load_scenarios(struct scenario_loader *loader, const struct project *project, const char *file,
                         oh_report **report)
{
    oh_rules *rules;
    if (!is_same_project(&loader->project, project)) {
        rules = load_rules(project, file, report);
        free_scenario_loader(loader);
        *loader = (struct scenario_loader){*project, oh_rules_share(rules)};
    } else if (file && bare_project(loader)) {
        succeeded(oh_rules_add_scenarios(loader->rules, file, &rules, report));
    } else {
        rules = load_rules(project, file, report);
    }
    return rules;
}

void free_scenario_loader(struct scenario_loader *loader)
{
    oh_rules_release(loader->rules);
}
