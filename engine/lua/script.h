/* What the rest of the engine asks of the Lua layer. No Lua shows through it. */
#ifndef OH_LUA_SCRIPT_H
#define OH_LUA_SCRIPT_H

#include "world/world.h"

/* loader.c */
oh_status oh_script_load(const oh_rules_def *def, oh_rules **rules, oh_report **report);
oh_status oh_script_patch(const oh_rules *base, const oh_source *patch, oh_rules **rules, oh_report **report);
oh_status oh_script_add_scenarios(const oh_rules *base, const char *path, oh_rules **rules, oh_report **report);
/* Loads the files that another rule set was made of. It reads nothing from disk. */
oh_status oh_script_load_program(const oh_program *files, const oh_limits *ceiling, const oh_allocator *allocator,
                                 oh_rules **rules, oh_report **report);
uint32_t oh_script_file_count(const oh_rules *rules);
const char *oh_script_file(const oh_rules *rules, uint32_t index);

/* tweak_files.c */
oh_status oh_script_tweak(const oh_rules *base, const oh_tweak *tweak, oh_rules **rules, oh_report **report);

/* script.c */
/* NULL when memory ran out. */
oh_world *oh_script_world_create(const oh_rules *rules, const oh_world_def *def);
void oh_script_world_destroy(oh_world *world);
/* Swaps the rules, and the VM with them. */
oh_status oh_script_world_restore(oh_world *world, const oh_snapshot *snapshot);
void oh_script_world_reload(oh_world *world, const oh_rules *rules, oh_report *report);

/* scenarios.c */
oh_status oh_script_run_scenario(const oh_rules *rules, uint32_t index, const oh_scenario_def *def, oh_report **report);

#endif
