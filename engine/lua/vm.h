/* A sandboxed Lua state. One runs a rule set's functions for a world; another kind runs a scenario. */
#ifndef OH_LUA_VM_H
#define OH_LUA_VM_H

#include "lua/blocks.h"
#include "lua/bytecode.h"
#include "lua/outline.h"
#include "lua/program.h"
#include "lua/spelling.h"
#include "rules/syntax.h"
#include "world/formulas.h"

#include <lauxlib.h>
#include <locale.h>
#include <lua.h>

/* Places in Lua's registry. */
enum {
    OH_LUA_GLOBALS = LUA_RIDX_LAST + 2, /* The one after Lua's own is luaL_ref()'s. */
    OH_LUA_FILE_META,
    OH_LUA_STAND_IN_META,
    OH_LUA_CURVE_META,
    OH_LUA_GROUP_META,
    OH_LUA_LIST_META,
    OH_LUA_POINT_META,
    OH_LUA_HIT_META,
    OH_LUA_SNAPSHOT_META,
    OH_LUA_NAMES,     /* Keeps the strings in the name cache alive. */
    OH_LUA_MODULES,   /* What each file returned. */
    OH_LUA_NUMBERS,   /* From a rule's function to its syntax. */
    OH_LUA_SCENARIOS, /* The scenarios' functions. */
    OH_LUA_STAND_INS, /* All that were made, held weakly. */
    OH_LUA_UNDO,      /* What the running scenario can reach, as it first was; or false. */
    OH_LUA_FIRST_FUNCTION
};

typedef struct oh_file_run {
    enum { OH_FILE_WAITING, OH_FILE_RUNNING, OH_FILE_DONE, OH_FILE_FAILED } progress;
    oh_file file;
    const oh_outline_table *outline, *last_table;
    int32_t last_line; /* Of the declaration that `last_table` was found for. */
    uint32_t ran_for;  /* The outermost file that was running then, or OH_NONE for a scenario. */
    bool outlined;
    bool is_unchanged; /* Since the previous rule set. */
    bool reaches_out;  /* So it is not self-contained. */
} oh_file_run;

/* What exists only while files are being run. */
typedef struct oh_load {
    oh_rules *first; /* Set when the rule set itself is being made; later runs change nothing and check nothing. */
    const oh_rules *previous; /* Whose work serves for the files that are the same, or NULL. */
    oh_report *report;
    oh_arena arena;
    OH_ARRAY(oh_declaration) declarations;
    OH_ARRAY(oh_scenario_info) scenarios;
    OH_ARRAY(oh_syntax *) stand_ins;
    oh_spelling spelling;
    const char *patch;  /* The path of the file in the top layer, if there are several layers. */
    uint32_t file;      /* The one that is running, */
    uint32_t outermost; /* and the one whose requiring led to it. */
    bool has_project;
    bool spent; /* It passed a budget. */
} oh_load;

/* What a field or a verb gave. */
typedef struct oh_reply {
    oh_value value;
    oh_reason reason; /* The second result. */
    uint8_t count;    /* Of results. */
    bool failed;      /* See the world's fault. */
} oh_reply;

enum { OH_NAME_CACHE = 1024, OH_INSTRUCTIONS_PER_CHECK = 1000 };

typedef struct oh_vm {
    lua_State *lua;
    locale_t locale; /* Lua compares text, and reads and writes numbers, by the locale. So it runs in "C". */
    const oh_rules *rules;
    oh_program *program; /* Whose files it ran. */
    oh_world *world;
    oh_load *load;            /* NULL once the files have run. */
    struct oh_play *scenario; /* NULL in a VM for rules. */
    uint32_t depth;           /* Of protected calls. */
    bool counts;              /* Its instructions, which slows each of them. */
    uint32_t function_count;
    double instructions_left, bytes_left;
    const char *instruction_limit, *byte_limit; /* Their names in onhit.lua. */
    double deadline;                            /* In processor time, for a load or a scenario. */
    double unclocked;                           /* Instructions since that was last looked at. */
    bool made_heavy_string;
    bool ran_late_file; /* For a scenario that required it. */
    enum { OH_MEMORY_FINE, OH_MEMORY_SPENT, OH_MEMORY_LONG_STRING, OH_MEMORY_REFUSED } memory;
    struct {
        oh_code code;
        bool coded; /* The error being raised is one of ours. */
        oh_place place;
        oh_text text;
    } error;
    const struct oh_routine_call *running; /* The innermost routine. */
    const oh_reply *replay, *replay_end;   /* What is still to be given to Lua, of a routine that gave up. */
    struct {
        int64_t room; /* For more values. */
        double bytes;
    } undo; /* Of the record at OH_LUA_UNDO. */
    OH_ARRAY(oh_file_run) files;
    const void *metatables[OH_LUA_SNAPSHOT_META + 1]; /* Their addresses, by their places in the registry. */
    oh_blocks blocks;
    oh_arena arena; /* For the files that only a scenario required. */
    oh_text text;
    struct {
        const void *address;
        const oh_symbol *symbol;
    } names[OH_NAME_CACHE];
    oh_allocator allocator;
} oh_vm;

OH_INLINE oh_vm *oh_vm_of(lua_State *lua)
{
    return *(oh_vm **)lua_getextraspace(lua);
}

OH_INLINE void oh_vm_allow(oh_vm *vm, double instructions, const char *instruction_limit, double bytes,
                           const char *byte_limit)
{
    vm->instructions_left = instructions;
    vm->instruction_limit = instruction_limit;
    vm->bytes_left = bytes;
    vm->byte_limit = byte_limit;
}

/* For whatever a file does that depends on another file, or that leaves more behind than its declarations. */
OH_INLINE void oh_vm_reach_out(oh_vm *vm)
{
    if (vm->load)
        vm->files.items[vm->load->file].reaches_out = true;
}

/* vm.c */
/* A sandbox with the language in it, which has run nothing yet. NULL when memory ran out. */
oh_vm *oh_vm_create(const oh_rules *rules, struct oh_play *scenario);
void oh_vm_destroy(oh_vm *vm);
/* Lua counts instructions in batches. Starting one afresh makes a run stop at the same place every time. */
void oh_vm_restart_count(oh_vm *vm, bool counts);
/* Both of those. */
void oh_vm_budget(oh_vm *vm, double instructions, const char *instruction_limit, double bytes, const char *byte_limit);
/* Like lua_pcall, with a message handler already pushed below the function. On failure see `error`. */
bool oh_vm_call(oh_vm *vm, int arguments, int results);
int oh_vm_handle_error(lua_State *lua);
/* Runs a C function protected. It gets `argument` as a light userdata. */
bool oh_vm_protect(oh_vm *vm, lua_CFunction function, void *argument);
/* Each raises an error. */
_Noreturn void oh_lua_raise(lua_State *lua, oh_code code, oh_place place, const char *message);
_Noreturn void oh_lua_fail(lua_State *lua, oh_code code, const char *format, ...) OH_PRINTF(3, 4);
/* Raises the world's fault. */
_Noreturn void oh_lua_raise_fault(lua_State *lua);
_Noreturn void oh_lua_out_of_memory(lua_State *lua);
/* Counts work done in C against the budget of instructions. */
void oh_lua_charge(lua_State *lua, double instructions);
/* The innermost line of Lua behind the C function that is running. `file` may be NULL. */
oh_place oh_lua_place(lua_State *lua, uint32_t *file);
oh_place oh_lua_function_place(lua_State *lua, int index);
/* The userdata at `index`, if its metatable is the one at that place in the registry. */
void *oh_lua_userdata(lua_State *lua, int index, int metatable);
/* Each is for the value on top of the stack. */
void oh_lua_set_metatable(lua_State *lua, int metatable);
void oh_lua_make_weak(lua_State *lua, const char *mode);
/* Makes a metatable that scripts cannot reach, and leaves it on the stack. */
void oh_lua_metatable(lua_State *lua, const char *name, const luaL_Reg *methods);

/* sandbox.c: each fills in the table of globals, which is on top of the stack. */
void oh_open_standard_library(lua_State *lua);
/* Replaces a function of the table on top of the stack with a wrapper that has it as an upvalue. */
void oh_lua_wrap(lua_State *lua, const char *name, lua_CFunction wrapper);
/* Calls the function that the running wrapper stands for. */
int oh_lua_call_wrapped(lua_State *lua);
/* Pushes the value as text, with no address in it. */
const char *oh_lua_text(lua_State *lua, int index);
/* The __concat of the engine's values. */
int oh_lua_concatenate(lua_State *lua);

/* weights.c */
enum { OH_HEAVY_STRING = 4096 };
/* What each of the running function's instructions may cost, in plain ones. For the hook. */
double oh_lua_weight(lua_State *lua, lua_Debug *where);

/* strings.c */
void oh_open_strings(lua_State *lua);
/* A wrapper for a function that reads all of its first argument. */
int oh_lua_scan_text(lua_State *lua);

/* source_checks.c: raises an error for the first mistake. */
void oh_lua_check_source(lua_State *lua, const oh_file *file);

/* maths.c */
typedef struct oh_maths_function {
    const char *name; /* NULL ends the list. */
    double (*function)(double);
} oh_maths_function;

/* Those of the math library that take one number. */
extern const oh_maths_function oh_maths_functions[];
void oh_open_maths(lua_State *lua);

/* powers.c */
void oh_open_powers(lua_State *lua);
/* As luaL_loadbufferx(), for source that is terminated. It uses the VM's text. */
int oh_lua_load_text(lua_State *lua, const char *text, size_t size, const char *name);

/* tables.c */
void oh_open_tables(lua_State *lua);
/* Pushes an array of a table's keys, in sorted order, and returns their number. */
lua_Integer oh_lua_sorted_keys(lua_State *lua, int index);

/* freeze.c */
/* Makes the table on top of the stack read-only. */
void oh_lua_freeze(lua_State *lua);
/* Pushes the table that holds a frozen table's contents, or the table itself. */
void oh_lua_push_contents(lua_State *lua, int index);
/* Replaces the table at `index` with a copy to use as a metatable, which getmetatable() shows as the original. */
void oh_lua_copy_metatable(lua_State *lua, int index);
/* Freezes all that the rules' functions can reach, and on a first load reports their writes to upvalues. */
void oh_lua_freeze_rules(lua_State *lua);
/* The bytecode of the Lua function on top of the stack, in the load's arena. */
const oh_proto *oh_lua_proto(lua_State *lua);
/* Leaves it in the VM's text. */
void oh_lua_dump(lua_State *lua);

/* stand_ins.c */
void oh_open_stand_ins(lua_State *lua);
/* Makes a stand-in like `prototype`, with the values from `first` to the top as its items, and pushes it. */
oh_syntax *oh_lua_push_stand_in(lua_State *lua, oh_syntax prototype, int first);
bool oh_lua_is_stand_in(lua_State *lua, int index);
void oh_lua_need_loading(lua_State *lua);
void oh_lua_report_unused(lua_State *lua);

/* quote.c */
/* Zeroed, in the load's arena, and charged to its budget. */
void *oh_lua_load_memory(lua_State *lua, size_t size);
const char *oh_lua_load_string(lua_State *lua, int index);
void oh_lua_seal(lua_State *lua, oh_syntax *syntax);
oh_value oh_lua_quote_curve(lua_State *lua, const oh_curve *curve);
/* Any Lua value as syntax. `index` counts from the bottom, and `outline` may be NULL. */
const oh_syntax *oh_lua_quote(lua_State *lua, int index, oh_place place, const oh_outline_table *outline,
                              uint32_t depth);

/* helpers.c */
void oh_open_helpers(lua_State *lua);
/* Pushes an empty curve with room for its keys. */
oh_curve *oh_lua_push_curve(lua_State *lua, size_t room, oh_curve_key **keys);

/* declarations.c */
void oh_open_declarations(lua_State *lua);
int oh_lua_declare(lua_State *lua, uint32_t form);

/* modules.c */
int oh_lua_require(lua_State *lua);
/* A later VM for the same rules must see the very files that the first one did, so it reads none from disk. */
bool oh_vm_may_read(const oh_vm *vm);
/* Reads a module or a sheet, and keeps it with the rules. Returns its index among the VM's files. */
uint32_t oh_lua_add_file(lua_State *lua, const char *path, const char *shown);
/* Runs the files in a fresh VM: all of them, or just one and what it requires. Failures go in the load's report. */
void oh_vm_run_files(oh_vm *vm, oh_load *load, uint32_t only);
void oh_vm_budget_load(oh_vm *vm);
void oh_load_free(oh_load *load);

/* reuse.c */
typedef struct oh_load_mark {
    uint32_t declarations;
    double instructions_left, bytes_left;
} oh_load_mark;

oh_load_mark oh_load_here(const oh_vm *vm);
void oh_lua_keep_code(lua_State *lua, uint32_t index, const char *code, size_t size);
/* For a file that has run since `start`, and returned nothing. */
void oh_lua_keep_result(lua_State *lua, uint32_t index, oh_load_mark start);
/* Does what running the file would do, if that is known. If not, it may still give the file its bytecode. */
bool oh_lua_skip_file(lua_State *lua, uint32_t index);

/* sheets.c */
int oh_lua_sheet(lua_State *lua);

/* script.c: ends a call of a rule's function, whose handler, function and arguments are on the stack. */
bool oh_lua_finish_call(oh_vm *vm, int arguments, bool *holds);

/* values.c */
void oh_lua_push(lua_State *lua, oh_value value, bool whole);
/* The unit, instance, message, state, data, group or list at `index`; nil for anything else. For a unit or an instance
 * that is gone it sets *gone, and gives its type alone. */
oh_value oh_lua_handle(lua_State *lua, int index, bool *gone);
/* The value at `index` as `param` asks for it. False, with the world's fault set, if it does not fit. */
bool oh_lua_read(lua_State *lua, int index, const oh_param *param, oh_value *value);

/* advice.c: a fix to append to one of Lua's messages, or "", and one for an unknown global, or NULL. */
const char *oh_lua_advice(const char *message);
const char *oh_lua_global_advice(const char *name);

/* positions.c */
void oh_open_positions(lua_State *lua);
/* Whether the first two values are the same; tables are compared as positions. */
bool oh_lua_same(lua_State *lua);

/* arguments.c: each returns false, with the world's fault set, after a mistake. */
/* Whether a word or an option that works only in these events may be used now. */
bool oh_lua_check_stage(oh_world *world, const char *name, uint64_t triggers);
bool oh_lua_read_argument(lua_State *lua, oh_call *call, const oh_word *word, const oh_param *param, int index);
/* Those from `first` to the top of the stack. */
bool oh_lua_read_arguments(lua_State *lua, oh_call *call, const oh_word *word, int first);

/* bindings.c */
void oh_open_bindings(lua_State *lua);
/* Calls a verb with the values from `first` on as its arguments, and returns the number of its results. */
int oh_lua_call_verb(lua_State *lua, const oh_word *word, oh_value receiver, int first);
bool oh_lua_runs_verbs(lua_CFunction function);

/* scenario_calls.c */
void oh_open_scenario_calls(lua_State *lua);

/* scenarios.c */
/* Ends a host call that a scenario made: pushes the finished hits, if there are any, and returns how many values. */
int oh_scenario_finish_call(lua_State *lua, const oh_call *call);
/* Keeps the world's fault for errors(). */
void oh_scenario_take_fault(lua_State *lua);
void oh_scenario_print(lua_State *lua, const char *text);

#endif
