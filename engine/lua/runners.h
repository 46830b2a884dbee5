/* A VM that has run a scenario file. Each scenario is undone, so that the next finds the file as if it had just run. */
#ifndef OH_LUA_RUNNERS_H
#define OH_LUA_RUNNERS_H

#include "lua/scenarios.h"

typedef struct oh_runner {
    oh_vm *vm;
    oh_play play;
    const char *file;
    uint32_t scenario;
    bool can_undo;
    /* As the file left the VM. */
    uint32_t file_count;
    oh_arena_mark files_end;
    bool made_heavy_string;
} oh_runner;

/* The rule set's spare one, or a new one, ready for this scenario. NULL if there is none, and the report says why. */
oh_runner *oh_runner_take(const oh_rules *rules, uint32_t scenario, oh_report *report);
/* Calls the scenario. On failure see the VM's `error`. */
bool oh_runner_play(oh_runner *runner);
/* Keeps it for the file's next scenario, if there is one. */
void oh_runner_give_back(oh_runner *runner);
/* NULL is allowed. */
void oh_runner_destroy(oh_runner *runner);

#endif
