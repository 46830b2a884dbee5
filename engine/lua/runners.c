#include "lua/runners.h"

#include "core/clock.h"
#include "lua/undo.h"

/* The share of a scenario's memory that the garbage of earlier ones may take. */
#define MOST_GARBAGE 0.01

void oh_runner_destroy(oh_runner *runner)
{
    if (!runner)
        return;
    oh_allocator allocator = runner->vm->allocator;
    oh_vm_destroy(runner->vm);
    oh_free(&allocator, runner, sizeof *runner);
}

struct listing {
    const char *file;
    const oh_load *load;
};

/* The load numbered the functions of the files that it ran. This gives one file's the numbers of the rule set. */
static int renumber(lua_State *lua)
{
    const struct listing *listing = lua_touserdata(lua, 1);
    const oh_rules *rules = oh_vm_of(lua)->rules;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_SCENARIOS);
    lua_newtable(lua);
    for (uint32_t found = 0, listed = 0; found < listing->load->scenarios.count; found++) {
        if (listing->load->scenarios.items[found].file != listing->file)
            continue;
        while (listed < rules->scenario_count && rules->scenarios[listed].file != listing->file)
            listed++;
        lua_rawgeti(lua, 2, found + 1);
        lua_rawseti(lua, 3, ++listed);
    }
    lua_rawseti(lua, LUA_REGISTRYINDEX, OH_LUA_SCENARIOS);
    return 0;
}

static bool run_file(oh_vm *vm, const char *path, oh_report *report)
{
    uint32_t file = oh_program_find(vm->program, path);
    oh_load load = {.report = oh_report_create(&vm->allocator)};
    if (load.report)
        oh_vm_run_files(vm, &load, vm->program->files.items[file].shares_module ? OH_NONE : file);
    for (uint32_t i = 0; i < oh_report_count(load.report); i++)
        if (oh_report_at(load.report, i)->severity == OH_SEVERITY_ERROR)
            oh_report_copy(report, oh_report_at(load.report, i));
    report->out_of_memory |= !load.report || load.report->out_of_memory;
    bool sound =
        oh_report_hand_over(load.report, NULL) == OH_OK && oh_vm_protect(vm, renumber, &(struct listing){path, &load});
    oh_load_free(&load);
    return sound;
}

static oh_runner *create(const oh_rules *rules, const char *file, oh_report *report)
{
    oh_runner *runner = oh_allocate(&rules->arena.allocator, sizeof *runner);
    oh_vm *vm = runner ? oh_vm_create(rules, &runner->play) : NULL;
    if (!vm || !run_file(vm, file, report)) {
        report->out_of_memory |= !report->error_count;
        oh_vm_destroy(vm);
        oh_free(&rules->arena.allocator, runner, sizeof *runner);
        return NULL;
    }
    *runner = (oh_runner){.vm = vm,
                          .file = file,
                          .file_count = vm->files.count,
                          .files_end = oh_arena_here(&vm->arena),
                          .made_heavy_string = vm->made_heavy_string};
    /* Once for all scenarios, since freeing the garbage of one gives bytes back during another. */
    vm->bytes_left = rules->limits.scenario_bytes;
    return runner;
}

static void push_scenario(lua_State *lua)
{
    const oh_runner *runner = lua_touserdata(lua, 1);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_SCENARIOS);
    lua_rawgeti(lua, -1, runner->scenario + 1);
}

static int record(lua_State *lua)
{
    oh_lua_undo_begin(lua);
    push_scenario(lua);
    oh_lua_undo_note(lua);
    return 0;
}

static void forget_late_files(lua_State *lua, const oh_runner *runner)
{
    oh_vm *vm = runner->vm;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_MODULES);
    for (uint32_t i = 0; vm->ran_late_file && i < vm->files.count; i++) {
        if (vm->files.items[i].ran_for != OH_NONE)
            continue;
        vm->files.items[i].progress = OH_FILE_WAITING;
        lua_pushnil(lua);
        lua_rawseti(lua, -2, i + 1);
    }
    vm->ran_late_file = false;
    vm->files.count = runner->file_count;
    oh_arena_rewind(&vm->arena, runner->files_end);
}

static int undo(lua_State *lua)
{
    oh_runner *runner = lua_touserdata(lua, 1);
    const oh_vm *vm = runner->vm;
    double least = vm->rules->limits.scenario_bytes * (1 - MOST_GARBAGE);
    runner->can_undo = oh_lua_undo(lua);
    forget_late_files(lua, runner);
    /* Garbage stays charged, and Lua does not collect it before each refusal. A table never shrinks. */
    if (runner->can_undo && vm->bytes_left < least)
        lua_gc(lua, LUA_GCCOLLECT);
    runner->can_undo &= vm->bytes_left >= least;
    return 0;
}

static bool run_unhurried(oh_runner *runner, lua_CFunction function)
{
    oh_vm *vm = runner->vm;
    oh_vm_budget(vm, INFINITY, "", vm->bytes_left, "");
    vm->deadline = INFINITY;
    return oh_vm_protect(vm, function, runner);
}

oh_runner *oh_runner_take(const oh_rules *rules, uint32_t scenario, oh_report *report)
{
    const char *file = rules->scenarios[scenario].file;
    oh_runner *runner = atomic_exchange(&oh_rules_own_program(rules)->runner, NULL);
    if (!runner || runner->file != file) {
        oh_runner_destroy(runner);
        runner = create(rules, file, report);
    }
    if (!runner)
        return NULL;
    runner->scenario = scenario;
    bool has_next = scenario + 1 < rules->scenario_count && rules->scenarios[scenario + 1].file == file;
    runner->can_undo = has_next && run_unhurried(runner, record);
    return runner;
}

static int play(lua_State *lua)
{
    push_scenario(lua);
    lua_call(lua, 0, 0);
    return 0;
}

bool oh_runner_play(oh_runner *runner)
{
    oh_vm *vm = runner->vm;
    const oh_limits *limits = &vm->rules->limits;
    oh_vm_budget(vm, limits->scenario_instructions, "scenario_instructions", vm->bytes_left, "scenario_bytes");
    vm->deadline = oh_deadline_in(limits->call_seconds);
    return oh_vm_protect(vm, play, runner);
}

void oh_runner_give_back(oh_runner *runner)
{
    oh_vm *vm = runner->vm;
    if (!runner->can_undo || vm->memory != OH_MEMORY_FINE || !run_unhurried(runner, undo) || !runner->can_undo) {
        oh_runner_destroy(runner);
        return;
    }
    memset(vm->names, 0, sizeof vm->names);
    vm->made_heavy_string = runner->made_heavy_string;
    oh_runner_destroy(atomic_exchange(&vm->program->runner, runner));
}
