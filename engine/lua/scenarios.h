/* One run of a scenario. It has a VM of its own, so it may use locals freely and outlives any reload. */
#ifndef OH_LUA_SCENARIOS_H
#define OH_LUA_SCENARIOS_H

#include "lua/vm.h"

/* How often each event was raised, in all and on each unit: open addressing on a hash of the two. */
typedef struct oh_tallies {
    struct oh_raised {
        uint64_t key, count;
    } * items;
    uint32_t count, capacity;
} oh_tallies;

typedef struct oh_play {
    oh_scenario_def def;
    oh_world *world;
    oh_tallies raised;
    OH_ARRAY(oh_diagnostic) errors; /* Those that errors() has not taken. */
    oh_arena error_text;
    oh_text text;
    struct oh_saved_run *saved_runs; /* What snapshot() gave, until the collector takes it. */
} oh_play;

/* scenarios.c */
/* Takes the world's events: counts them, keeps the errors, and passes them on. */
void oh_scenario_flush(void *run);
/* The same, and raises an error if the world has run out of memory. */
void oh_scenario_sync(lua_State *lua);
uint64_t oh_scenario_raised(const oh_play *run, const char *event, uint64_t unit);

/* scenario_calls.c */
void oh_saved_run_free(struct oh_saved_run *saved, const oh_allocator *allocator);

/* scenario_host.c: the last has no name. */
extern const luaL_Reg oh_host_calls[];

/* finished_hits.c */
void oh_open_finished_hits(lua_State *lua);
void oh_lua_push_finished_hit(lua_State *lua, oh_hit_message *hit);
/* explain() gives text, and terms() a list of tables. */
int oh_lua_explain(lua_State *lua);
int oh_lua_terms(lua_State *lua);

#endif
