/* The Lua state's lifetime, its budgets and its errors. */
#include "lua/vm.h"

#include "core/clock.h"

#include <stdlib.h>

enum { TRACEBACK_LINES = 8 };

/* A scenario's strings may hold saves and whole scripts. */
static double longest_string(const oh_vm *vm)
{
    return vm->rules->limits.string_bytes * (vm->scenario ? 256 : 1);
}

/* Rules and loading are charged for all that they allocate, since the heap's size depends on the collector's history.
 * A scenario, which need not replay, is charged for what it holds. */
static void *allocate(void *user, void *block, size_t old_size, size_t new_size)
{
    oh_vm *vm = user;
    if (!new_size) {
        if (block)
            oh_blocks_give(&vm->blocks, block, old_size);
        if (block && vm->scenario)
            vm->bytes_left += (double)old_size;
        return NULL;
    }
    bool string = !block && old_size == LUA_TSTRING;
    old_size = block ? old_size : 0;
    double growth = (double)new_size - (double)old_size;
    bool heavy = string && new_size >= OH_HEAVY_STRING;
    vm->made_heavy_string |= heavy;
    /* Lua adds a header to each string. */
    if (growth > 0 && (growth > vm->bytes_left || (heavy && (double)new_size > longest_string(vm) + 32))) {
        vm->memory = growth > vm->bytes_left ? OH_MEMORY_SPENT : OH_MEMORY_LONG_STRING;
        return NULL;
    }
    void *resized =
        block ? oh_blocks_resize(&vm->blocks, block, old_size, new_size) : oh_blocks_take(&vm->blocks, new_size);
    if (!resized)
        vm->memory = OH_MEMORY_REFUSED;
    else if (growth > 0 || vm->scenario)
        vm->bytes_left -= growth;
    /* Nothing else bounds a scenario's garbage. */
    if (vm->scenario && growth > 0)
        vm->instructions_left -= 30 + growth / 32;
    return resized;
}

static void check_clock(lua_State *lua, double instructions)
{
    oh_vm *vm = oh_vm_of(lua);
    vm->unclocked += instructions;
    if (vm->unclocked < OH_INSTRUCTIONS_PER_CHECK)
        return;
    vm->unclocked = 0;
    if (!oh_deadline_has_passed(vm->deadline))
        return;
    vm->instructions_left = -1;
    oh_lua_fail(lua, OH_CODE_BUDGET, "its processor time passed the limit of %s (call_seconds)",
                OH_NUMBER(vm->rules->limits.call_seconds));
}

void oh_lua_charge(lua_State *lua, double instructions)
{
    oh_vm *vm = oh_vm_of(lua);
    if (vm->load || vm->scenario)
        check_clock(lua, instructions);
    else if (vm->world &&
             !oh_work_admits(vm->world, (uint64_t)oh_clamp(oh_min(instructions, vm->instructions_left), 0, 1e15)) &&
             vm->world->status)
        oh_lua_out_of_memory(lua);
    vm->instructions_left -= instructions;
    if (!(vm->instructions_left >= 0))
        oh_lua_fail(lua, OH_CODE_BUDGET, "it ran past its budget of instructions (%s); look for a loop that never ends",
                    vm->instruction_limit);
}

static void count_instructions(lua_State *lua, lua_Debug *where)
{
    oh_lua_charge(lua, OH_INSTRUCTIONS_PER_CHECK * oh_lua_weight(lua, where));
}

void oh_vm_restart_count(oh_vm *vm, bool counts)
{
    vm->counts = counts;
    lua_sethook(vm->lua, count_instructions, counts ? LUA_MASKCOUNT : 0, OH_INSTRUCTIONS_PER_CHECK);
}

void oh_vm_budget(oh_vm *vm, double instructions, const char *instruction_limit, double bytes, const char *byte_limit)
{
    oh_vm_allow(vm, instructions, instruction_limit, bytes, byte_limit);
    oh_vm_restart_count(vm, true);
}

/* A chunk is named by its file's number, as "#12#", since Lua would cut a long path short. */
static const char *read_chunk_name(const oh_vm *vm, const char *text, uint32_t *file)
{
    if (text[0] != '#')
        return NULL;
    uint64_t number = 0;
    for (text++; *text >= '0' && *text <= '9' && number < vm->files.count; text++)
        number = 10 * number + (uint64_t)(*text - '0');
    if (*text != '#' || number >= vm->files.count)
        return NULL;
    *file = (uint32_t)number;
    return text + 1;
}

static oh_place place_in(const oh_vm *vm, const lua_Debug *where, int line, uint32_t *file)
{
    return read_chunk_name(vm, where->source + 1, file) ? (oh_place){vm->files.items[*file].file.path, line}
                                                        : (oh_place){0};
}

oh_place oh_lua_place(lua_State *lua, uint32_t *file)
{
    lua_Debug where;
    uint32_t ignored;
    for (int level = 1; lua_getstack(lua, level, &where) && lua_getinfo(lua, "Sl", &where); level++)
        if (where.currentline >= 0)
            return place_in(oh_vm_of(lua), &where, where.currentline, file ? file : &ignored);
    return (oh_place){0};
}

oh_place oh_lua_function_place(lua_State *lua, int index)
{
    lua_Debug where;
    uint32_t file;
    lua_pushvalue(lua, index);
    lua_getinfo(lua, ">S", &where);
    return place_in(oh_vm_of(lua), &where, where.linedefined, &file);
}

static bool is_a_verb(lua_State *lua, lua_Debug *where)
{
    lua_getinfo(lua, "f", where);
    bool verb = oh_lua_runs_verbs(lua_tocfunction(lua, -1));
    lua_pop(lua, 1);
    return verb;
}

/* It ends with the function that a verb set off. What called the verb is in the chain, and need not be on this stack.
 */
static void write_traceback(lua_State *lua, oh_text *text)
{
    lua_Debug where;
    int lines = 0;
    uint32_t file;
    for (int level = 1; lua_getstack(lua, level, &where) && lua_getinfo(lua, "Sln", &where); level++) {
        if (lines && is_a_verb(lua, &where))
            break;
        oh_place place =
            where.currentline < 0 ? (oh_place){0} : place_in(oh_vm_of(lua), &where, where.currentline, &file);
        if (!place.file)
            continue;
        if (lines++ == TRACEBACK_LINES) {
            oh_text_format(text, "\n  ...");
            return;
        }
        oh_text_format(text, "\n  at %s:%d", place.file, (int)place.line);
        if (where.name)
            oh_text_format(text, " in %s", where.name);
    }
    /* Outside a rule, one line would only repeat the error's own place. */
    const oh_vm *vm = oh_vm_of(lua);
    if (lines == 1 && (vm->load || vm->scenario) && !text->failed)
        text->bytes[text->size = (uint32_t)(strrchr(text->bytes, '\n') - text->bytes)] = '\0';
}

int oh_vm_handle_error(lua_State *lua)
{
    oh_vm *vm = oh_vm_of(lua);
    const char *message = lua_isstring(lua, 1) ? lua_tostring(lua, 1) : "error() was given something that is not text";
    uint32_t file;
    const char *rest = read_chunk_name(vm, message, &file);
    if (!vm->error.coded) {
        vm->error.code = OH_CODE_SCRIPT;
        vm->error.place = (oh_place){0};
    }
    bool of_lua = vm->error.code == OH_CODE_SCRIPT || vm->error.code == OH_CODE_SYNTAX;
    vm->error.coded = false;
    if (rest && *rest == ':') {
        char *end;
        vm->error.place = (oh_place){vm->files.items[file].file.path, (int32_t)strtol(rest + 1, &end, 10)};
        message = end + strspn(end, ": ");
    }
    if (!vm->error.place.file)
        vm->error.place = oh_lua_place(lua, NULL);
    oh_text_clear(&vm->error.text);
    oh_text_format(&vm->error.text, "%.4000s%s", message, of_lua ? oh_lua_advice(message) : "");
    write_traceback(lua, &vm->error.text);
    if (vm->error.text.failed)
        vm->error.code = OH_CODE_OUT_OF_MEMORY;
    return 0;
}

static void describe_memory_error(oh_vm *vm)
{
    oh_text *text = &vm->error.text;
    oh_text_clear(text);
    vm->error.coded = false;
    vm->error.place = (oh_place){0};
    vm->error.code = vm->memory == OH_MEMORY_REFUSED ? OH_CODE_OUT_OF_MEMORY : OH_CODE_BUDGET;
    if (vm->memory == OH_MEMORY_REFUSED)
        oh_text_format(text, "out of memory");
    else if (vm->memory == OH_MEMORY_LONG_STRING)
        oh_text_format(text, "a string passed the limit of %s bytes (string_bytes)", OH_NUMBER(longest_string(vm)));
    else
        oh_text_format(
            text, "it ran past its budget of memory (%s); look for a table, string or recursion that grows without end",
            vm->byte_limit);
}

bool oh_vm_call(oh_vm *vm, int arguments, int results)
{
    locale_t of_host = vm->depth++ ? (locale_t)0 : uselocale(vm->locale);
    int status = lua_pcall(vm->lua, arguments, results, -arguments - 2);
    if (!--vm->depth)
        uselocale(of_host);
    if (OH_LIKELY(status == LUA_OK))
        return true;
    lua_pop(vm->lua, 1);
    if (status != LUA_ERRRUN)
        describe_memory_error(vm);
    return false;
}

bool oh_vm_protect(oh_vm *vm, lua_CFunction function, void *argument)
{
    lua_pushcfunction(vm->lua, oh_vm_handle_error);
    lua_pushcfunction(vm->lua, function);
    lua_pushlightuserdata(vm->lua, argument);
    bool sound = oh_vm_call(vm, 1, 0);
    lua_pop(vm->lua, 1);
    return sound;
}

void oh_lua_raise(lua_State *lua, oh_code code, oh_place place, const char *message)
{
    oh_vm *vm = oh_vm_of(lua);
    lua_pushstring(lua, message);
    vm->error.coded = true;
    vm->error.code = code;
    vm->error.place = place;
    lua_error(lua);
    abort(); /* lua_error() does not return. */
}

void oh_lua_fail(lua_State *lua, oh_code code, const char *format, ...)
{
    oh_text *text = &oh_vm_of(lua)->error.text;
    oh_text_clear(text);
    va_list arguments;
    va_start(arguments, format);
    oh_text_vformat(text, format, arguments);
    va_end(arguments);
    oh_lua_raise(lua, text->failed ? OH_CODE_OUT_OF_MEMORY : code, (oh_place){0}, oh_text_string(text));
}

void oh_lua_raise_fault(lua_State *lua)
{
    const oh_world *world = oh_vm_of(lua)->world;
    if (world->status == OH_OUT_OF_MEMORY)
        oh_lua_out_of_memory(lua);
    oh_lua_raise(lua, world->fault.code, world->fault.place, oh_text_string(&world->fault.text));
}

void oh_lua_out_of_memory(lua_State *lua)
{
    oh_lua_raise(lua, OH_CODE_OUT_OF_MEMORY, (oh_place){0}, "out of memory");
}

void *oh_lua_userdata(lua_State *lua, int index, int metatable)
{
    if (lua_type(lua, index) != LUA_TUSERDATA || !lua_getmetatable(lua, index))
        return NULL;
    bool same = lua_topointer(lua, -1) == oh_vm_of(lua)->metatables[metatable];
    lua_pop(lua, 1);
    return same ? lua_touserdata(lua, index) : NULL;
}

void oh_lua_set_metatable(lua_State *lua, int metatable)
{
    lua_rawgeti(lua, LUA_REGISTRYINDEX, metatable);
    lua_setmetatable(lua, -2);
}

void oh_lua_make_weak(lua_State *lua, const char *mode)
{
    lua_createtable(lua, 0, 1);
    lua_pushstring(lua, mode);
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
}

void oh_lua_metatable(lua_State *lua, const char *name, const luaL_Reg *methods)
{
    lua_newtable(lua);
    luaL_setfuncs(lua, methods, 0);
    lua_pushstring(lua, name);
    lua_setfield(lua, -2, "__name");
    lua_pushstring(lua, name);
    lua_setfield(lua, -2, "__metatable");
}

static int open_language(lua_State *lua)
{
    for (int place = LUA_RIDX_LAST + 1; place < OH_LUA_FIRST_FUNCTION; place++) {
        lua_createtable(lua, place == OH_LUA_NAMES ? OH_NAME_CACHE : 0, place == OH_LUA_GLOBALS ? 100 : 0);
        lua_rawseti(lua, LUA_REGISTRYINDEX, place);
    }
    lua_pushboolean(lua, false);
    lua_rawseti(lua, LUA_REGISTRYINDEX, OH_LUA_UNDO);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_GLOBALS);
    oh_open_standard_library(lua);
    oh_open_tables(lua);
    oh_open_stand_ins(lua);
    oh_open_declarations(lua);
    oh_open_helpers(lua);
    oh_open_bindings(lua);
    oh_open_positions(lua);
    oh_open_scenario_calls(lua);
    static const char *const libraries[] = {"math", "string", "table", "utf8"};
    for (size_t i = 0; i < OH_COUNT(libraries); i++) {
        lua_getfield(lua, -1, libraries[i]);
        oh_lua_freeze(lua);
        lua_pop(lua, 1);
    }
    for (int place = OH_LUA_FILE_META; place <= OH_LUA_SNAPSHOT_META; place++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, place);
        oh_vm_of(lua)->metatables[place] = lua_topointer(lua, -1);
    }
    return 0;
}

oh_vm *oh_vm_create(const oh_rules *rules, struct oh_play *scenario)
{
    oh_allocator allocator = rules->arena.allocator;
    oh_vm *vm = oh_allocate(&allocator, sizeof *vm);
    if (!vm)
        return NULL;
    vm->rules = rules;
    vm->program = oh_rules_own_program(rules);
    vm->scenario = scenario;
    vm->allocator = vm->arena.allocator = vm->text.allocator = vm->error.text.allocator = allocator;
    vm->blocks.arena.allocator = allocator;
#ifndef OH_GUARDED_ARENAS
    /* A scenario's budget would not count the blocks that wait. */
    vm->blocks.largest = scenario ? 0 : OH_LARGEST_BLOCK;
#endif
    vm->bytes_left = vm->instructions_left = vm->deadline = INFINITY;
    vm->locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    vm->lua = vm->locale ? lua_newstate(allocate, vm) : NULL;
    if (vm->lua)
        *(oh_vm **)lua_getextraspace(vm->lua) = vm;
    if (vm->lua && oh_vm_protect(vm, open_language, NULL))
        return vm;
    oh_vm_destroy(vm);
    return NULL;
}

void oh_vm_destroy(oh_vm *vm)
{
    if (!vm)
        return;
    vm->bytes_left = INFINITY;
    if (vm->lua)
        lua_close(vm->lua);
    if (vm->locale)
        freelocale(vm->locale);
    oh_allocator allocator = vm->allocator;
    OH_ARRAY_FREE(&allocator, vm->files);
    oh_arena_free(&vm->blocks.arena);
    oh_arena_free(&vm->arena);
    oh_text_free(&vm->text);
    oh_text_free(&vm->error.text);
    oh_free(&allocator, vm, sizeof *vm);
}
