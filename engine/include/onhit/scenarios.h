/* Running the scripts' own tests. See onhit.h for the conventions. */
#ifndef ONHIT_SCENARIOS_H
#define ONHIT_SCENARIOS_H

#include "events.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Loads a scenario file on top of `base`, as oh_rules_def.scenario_file does, but reads none of the project again.
 * A file that declares nothing, and needs none of the project's files as it loads, takes no longer in a large project:
 * the result has its scenarios, but lists the files of `base` and has that hash. It outlives `base`.
 * The caller releases *rules, which is NULL unless the call succeeds.
 * Errors: OH_FAILED, with every mistake in the report; OH_BAD_ARGUMENT for a NULL; OH_OUT_OF_MEMORY. */
OH_API oh_status oh_rules_add_scenarios(const oh_rules *base, const char *path, oh_rules **rules, oh_report **report);

typedef struct oh_scenario_info {
    const char *name, *file;
    int32_t line;
} oh_scenario_info;

/* Lists scenarios in the order written, for `index` below oh_rules_info.scenario_count. The text in *info is the
 * rule set's.
 * Errors: OH_BAD_ARGUMENT if `rules` is NULL or `index` is out of range. */
OH_API oh_status oh_rules_scenario(const oh_rules *rules, uint32_t index, oh_scenario_info *info);

typedef struct oh_scenario_def {
    uint64_t seed;
    uint32_t events; /* The OH_EVENT_BIT()s that `on_events` is to hear of. Hits come with their terms. */
    /* Each may be NULL. What they are given is valid until they return. A batch may hold other types of event too. */
    void (*on_events)(void *user, oh_events events);
    void (*on_print)(void *user, oh_time time, const char *text); /* print(), and notes of reloads and rewinds. */
    void *user;
} oh_scenario_def;

/* The defaults: seed 1, and no callbacks. */
OH_API oh_scenario_def oh_default_scenario_def(void);
/* Plays one scenario in a fresh world.
 * Errors: OH_FAILED if it does not pass, and the report says why; OH_BAD_ARGUMENT if `rules` is NULL or `index` is
 * out of range; OH_OUT_OF_MEMORY. */
OH_API oh_status oh_scenario_run(oh_rules *rules, uint32_t index, const oh_scenario_def *def, oh_report **report);

#ifdef __cplusplus
}
#endif

#endif
