/* Gives a world a VM for its rules' functions. A rule set keeps one spare, so short-lived worlds seldom make their own.
 */
#include "lua/script.h"

#include "lua/handles.h"
#include "lua/routines/routine.h"
#include "world/saves.h"

/* *vm stays NULL for rules that have no functions. */
static bool acquire(const oh_rules *rules, oh_vm **vm)
{
    *vm = atomic_exchange(&rules->program->spare, NULL);
    if (*vm || !rules->program->function_count)
        return true;
    oh_load load = {.report = oh_report_create(&rules->arena.allocator)};
    *vm = load.report ? oh_vm_create(oh_rules_origin(rules), NULL) : NULL;
    if (*vm)
        oh_vm_run_files(*vm, &load, OH_NONE);
    oh_load_free(&load);
    if (oh_report_hand_over(load.report, NULL) == OH_OK && *vm)
        return true;
    oh_vm_destroy(*vm);
    return false;
}

static void give_back(oh_vm *vm)
{
    if (vm)
        oh_vm_destroy(atomic_exchange(&vm->program->spare, vm));
}

static oh_vm *vm_of(const oh_world *world)
{
    oh_vm *next = world->script.next_vm;
    /* During a reload, the old rules and then the new may run. */
    return OH_UNLIKELY(next) && next->program == world->rules->program ? next : world->script.vm;
}

/* In other engines a rule returns the new amount, which here would do nothing. */
static bool allows_returned_number(oh_world *world)
{
    uint32_t stage = world->frame ? world->frame->stage : OH_NONE;
    return stage == OH_NONE || !(oh_trigger_bit(stage) & (OH_EDITING_STAGES | OH_IN(RECEIVE_HEAL))) ||
           oh_fail(world, OH_CODE_MISPLACED,
                   "the number that it returns changes nothing; call scale or add, or in ResolveDamage assign "
                   "hit.amount");
}

bool oh_lua_finish_call(oh_vm *vm, int arguments, bool *holds)
{
    bool sound = oh_vm_call(vm, arguments, 1);
    bool number = sound && !holds && lua_type(vm->lua, -1) == LUA_TNUMBER;
    if (sound && holds)
        *holds = lua_toboolean(vm->lua, -1);
    lua_settop(vm->lua, sound ? -3 : -2);
    if (OH_UNLIKELY(number))
        return allows_returned_number(vm->world);
    if (OH_LIKELY(sound))
        return true;
    oh_fail(vm->world, vm->error.code, "%s", oh_text_string(&vm->error.text));
    vm->world->fault.place = vm->error.place;
    if (vm->error.code == OH_CODE_OUT_OF_MEMORY)
        oh_out_of_memory(vm->world);
    return false;
}

static OH_NOINLINE bool call_in_lua(oh_vm *vm, uint32_t function, oh_value first, oh_value second, bool *holds)
{
    lua_State *lua = vm->lua;
    bool counts = !vm->program->functions[function].is_brief;
    if (vm->depth ? counts && !vm->counts : counts || vm->counts)
        oh_vm_restart_count(vm, counts);
    if (vm->depth && !lua_checkstack(lua, 8))
        return oh_fail(vm->world, OH_CODE_BUDGET, "it ran past its budget of memory (rule_bytes)");
    lua_pushcfunction(lua, oh_vm_handle_error);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_FIRST_FUNCTION + function);
    oh_lua_push_handle(lua, first);
    oh_lua_push_handle(lua, second);
    return oh_lua_finish_call(vm, 2, holds);
}

static bool call(oh_world *world, uint32_t function, oh_value first, oh_value second, bool *holds)
{
    oh_vm *vm = vm_of(world);
    vm->world = world;
    /* A function that another one set off shares its budget. */
    if (!vm->depth && !vm->running)
        oh_vm_allow(vm, world->rules->limits.rule_instructions, "rule_instructions", world->rules->limits.rule_bytes,
                    "rule_bytes");
    const oh_routine *routine = world->rules->program->functions[function].routine;
    if (!routine)
        return call_in_lua(vm, function, first, second, holds);
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    oh_routine_call run;
    oh_value result;
    bool sound = true;
    if (OH_UNLIKELY(!oh_routine_run(&run, vm, routine, first, second, &result))) {
        sound = !world->status && call_in_lua(vm, function, first, second, holds);
        vm->replay = vm->replay_end = NULL;
    } else if (holds) {
        *holds = oh_value_holds(result);
    } else if (result.type == OH_TYPE_NUMBER) {
        sound = allows_returned_number(world);
    }
    oh_work_admits(world, run.steps);
    oh_arena_rewind(&world->scratch, mark);
    return sound;
}

static oh_place place(oh_world *world)
{
    const oh_vm *vm = vm_of(world);
    return vm->running && vm->running->depth == vm->depth ? vm->running->call->place : oh_lua_place(vm->lua, NULL);
}

oh_world *oh_script_world_create(const oh_rules *rules, const oh_world_def *def)
{
    oh_world *world = oh_allocate(&def->allocator, sizeof *world);
    if (!world)
        return NULL;
    oh_world_init(world, rules, def);
    oh_vm *vm = NULL;
    bool sound = !world->status && acquire(rules, &vm);
    world->script = (oh_script){.call = call, .place = place, .vm = sound ? vm : NULL};
    if (sound)
        return world;
    oh_script_world_destroy(world);
    return NULL;
}

void oh_script_world_destroy(oh_world *world)
{
    oh_allocator allocator = world->allocator;
    give_back(world->script.vm);
    oh_world_free(world);
    oh_free(&allocator, world, sizeof *world);
}

void oh_script_world_reload(oh_world *world, const oh_rules *rules, oh_report *report)
{
    oh_vm *vm;
    if (rules == world->rules) {
        oh_world_swap_rules(world, rules, report);
    } else if (acquire(rules, &vm)) {
        oh_rules *old = oh_rules_share(world->rules);
        world->script.next_vm = vm;
        oh_world_swap_rules(world, rules, report);
        world->script.next_vm = NULL;
        bool swapped = world->rules == rules;
        give_back(swapped ? world->script.vm : vm);
        if (swapped)
            world->script.vm = vm;
        oh_rules_release(old);
    } else {
        report->out_of_memory = true;
    }
}
