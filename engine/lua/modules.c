/* Running a program's files, each once, and `require`. */
#include "lua/guests.h"
#include "lua/storage.h"
#include "lua/undo.h"

#include "core/clock.h"

#include <stdio.h>
#include <stdlib.h>

static void check_and_keep_code(lua_State *lua, uint32_t index)
{
    oh_vm *vm = oh_vm_of(lua);
    oh_load *load = vm->load;
    oh_arena_mark mark = oh_arena_here(&load->arena);
    oh_proto_check_stand_ins(oh_lua_proto(lua), vm->files.items[index].file.path, &load->arena, load->report);
    oh_arena_rewind(&load->arena, mark);
    oh_lua_keep_code(lua, index, vm->text.bytes, vm->text.size);
}

/* Lua names a stray byte by its number, as in '<\194>', and the character is often one that cannot be seen. */
static void explain_stray_byte(lua_State *lua)
{
    const char *shown = strstr(lua_tostring(lua, -1), " near '<\\");
    if (!shown)
        return;
    lua_pushstring(lua, strtol(shown + strlen(" near '<\\"), NULL, 10) > 127
                            ? "; only strings and comments may hold characters beyond ASCII, so retype any curly "
                              "quote, long dash, no-break space or accented letter"
                            : "; that is an invisible control character, so retype the line");
    lua_concat(lua, 2);
}

static void push_chunk(lua_State *lua, uint32_t index)
{
    oh_vm *vm = oh_vm_of(lua);
    oh_file file = vm->files.items[index].file;
    char name[32];
    (void)snprintf(name, sizeof name, "=#%u#", index);
    /* A first line that starts with # is for the shell, as in Lua itself. */
    size_t skipped = file.text[0] == '#' ? strcspn(file.text, "\r\n") : 0;
    if (!file.code)
        oh_lua_check_source(lua, &file);
    int status = file.code ? luaL_loadbufferx(lua, file.code, file.code_size, name, "b")
                           : oh_lua_load_text(lua, file.text + skipped, file.size - skipped, name);
    /* Lua takes its own message for a memory error again. */
    if (status == LUA_ERRMEM)
        lua_error(lua);
    /* The parser raises only this, and the handler of errors has taken its message. */
    if (status == LUA_ERRRUN || status == LUA_ERRERR)
        lua_pushliteral(lua, "C stack overflow");
    if (status != LUA_OK) {
        explain_stray_byte(lua);
        vm->error.coded = true;
        vm->error.code = OH_CODE_SYNTAX;
        vm->error.place = (oh_place){file.path, 0};
        lua_error(lua);
    }
    if (vm->load && vm->load->first && !file.code)
        check_and_keep_code(lua, index);
    lua_newtable(lua);
    oh_lua_set_metatable(lua, OH_LUA_FILE_META);
    lua_setupvalue(lua, -2, 1);
}

static void run_chunk(lua_State *lua, uint32_t index)
{
    oh_vm *vm = oh_vm_of(lua);
    push_chunk(lua, index);
    oh_load_mark start = oh_load_here(vm);
    oh_lua_charge(lua, (double)vm->files.items[index].file.size / 16);
    lua_call(lua, 0, 1);
    if (lua_isnil(lua, -1))
        oh_lua_keep_result(lua, index, start);
}

/* Leaves what the file returned on the stack. */
static void run_file(lua_State *lua, uint32_t index)
{
    oh_vm *vm = oh_vm_of(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_MODULES);
    if (vm->files.items[index].progress == OH_FILE_WAITING) {
        uint32_t outer = vm->load ? vm->load->file : 0;
        vm->files.items[index].progress = OH_FILE_RUNNING;
        vm->files.items[index].ran_for = vm->load ? vm->load->outermost : OH_NONE;
        vm->ran_late_file |= !vm->load;
        if (vm->load && vm->load->first && index != vm->load->outermost)
            vm->program->files.items[index].shares_module = true;
        if (vm->load)
            vm->load->file = index;
        if (!oh_lua_skip_file(lua, index)) {
            run_chunk(lua, index);
            lua_rawseti(lua, -2, index + 1);
        }
        vm->files.items[index].progress = OH_FILE_DONE;
        if (vm->load)
            vm->load->file = outer;
    }
    lua_rawgeti(lua, -1, index + 1);
}

bool oh_vm_may_read(const oh_vm *vm)
{
    return vm->program->root && (vm->load ? vm->load->first != NULL : vm->scenario != NULL);
}

uint32_t oh_lua_add_file(lua_State *lua, const char *path, const char *shown)
{
    oh_vm *vm = oh_vm_of(lua);
    oh_rules *first = vm->load ? vm->load->first : NULL;
    oh_report *report = oh_report_create(&vm->allocator);
    oh_file_run run = {0};
    bool read = report &&
                oh_file_read(&vm->program->storage, path, shown, first ? &first->arena : &vm->arena, report, &run.file);
    bool out_of_memory = !report || report->out_of_memory;
    oh_text_clear(&vm->text);
    if (oh_report_count(report))
        oh_text_format(&vm->text, "%s", oh_report_at(report, 0)->message);
    oh_report_destroy(report);
    if (!read && !out_of_memory)
        oh_lua_fail(lua, OH_CODE_FILE, "%s: %s", shown, oh_text_string(&vm->text));
    run.file.is_module = true;
    if (!read || !OH_ARRAY_RESERVE(&vm->allocator, vm->files, vm->files.count + 1) ||
        (first && !OH_ARRAY_PUSH(&vm->allocator, vm->program->files, run.file)))
        oh_lua_out_of_memory(lua);
    vm->files.items[vm->files.count] = run;
    return vm->files.count++;
}

static uint32_t find_module(lua_State *lua, const char *folder, const char *name)
{
    oh_vm *vm = oh_vm_of(lua);
    const oh_program *program = vm->program;
    const char *shown = lua_pushfstring(lua, "%s%s%s.lua", program->shown, folder, name);
    uint32_t index = oh_program_find(program, shown);
    for (uint32_t i = program->files.count; index == OH_NONE && i < vm->files.count; i++)
        if (strcmp(vm->files.items[i].file.path, shown) == 0)
            index = i;
    if (index == OH_NONE)
        index = oh_lua_borrow_file(lua, shown);
    if (index != OH_NONE || !oh_vm_may_read(vm))
        return index;
    const char *path =
        lua_pushfstring(lua, "%s%s%s%s.lua", program->root, oh_storage_separator(program->root), folder, name);
    return oh_storage_has_file(&program->storage, path) ? oh_lua_add_file(lua, path, shown) : OH_NONE;
}

static const char *push_module_name(lua_State *lua)
{
    size_t size;
    const char *given = luaL_checklstring(lua, 1, &size);
    lua_pushlstring(lua, given, size > 4 && strcmp(given + size - 4, ".lua") == 0 ? size - 4 : size);
    const char *name = luaL_gsub(lua, luaL_gsub(lua, lua_tostring(lua, -1), "\\", "/"), ".", "/");
    if (!*name || name[0] == '/' || strstr(name, "//") || strchr(name, ':') || strlen(given) != size)
        oh_lua_fail(lua, OH_CODE_FILE,
                    "require \"%.200s\" would leave the project; write a path from its folder, as in require "
                    "\"scripts.helpers\"",
                    given);
    return name;
}

/* The requiring file's own folder, from the project's; "" if it is at the top or outside. */
static const char *push_own_folder(lua_State *lua)
{
    const char *shown = oh_vm_of(lua)->program->shown;
    const char *path = oh_lua_place(lua, NULL).file;
    path = path && strncmp(path, shown, strlen(shown)) == 0 ? path + strlen(shown) : "";
    const char *slash = path[0] == '/' || strstr(path, "..") ? NULL : strrchr(path, '/');
    return lua_pushlstring(lua, path, slash ? (size_t)(slash + 1 - path) : 0);
}

int oh_lua_require(lua_State *lua)
{
    oh_vm *vm = oh_vm_of(lua);
    if (!vm->load && !vm->scenario)
        oh_lua_fail(lua, OH_CODE_MISPLACED, "a rule cannot require; do it at the top of the file, into a local");
    oh_vm_reach_out(vm);
    const char *name = push_module_name(lua);
    const char *folders[] = {"", "scripts/", push_own_folder(lua)};
    uint32_t index = OH_NONE;
    oh_lua_charge(lua, 100 + vm->files.count - vm->program->sorted_count);
    for (size_t i = 0; i < OH_COUNT(folders) && index == OH_NONE; i++)
        index = find_module(lua, folders[i], name);
    if (index == OH_NONE)
        oh_lua_fail(lua, OH_CODE_FILE,
                    "there is no %.200s.lua in the project's folder, in scripts/ or beside this file", name);
    const oh_file_run *run = &vm->files.items[index];
    if (run->progress == OH_FILE_RUNNING)
        oh_lua_fail(lua, OH_CODE_CYCLE, "%s is required in a cycle; move what these files share into another",
                    run->file.path);
    if (run->progress == OH_FILE_FAILED)
        oh_lua_fail(lua, OH_CODE_FILE, "%s, which this file requires, has a mistake; fix that first", run->file.path);
    if (vm->load && vm->load->first && run->progress == OH_FILE_DONE && run->ran_for != vm->load->outermost) {
        oh_file *files = vm->program->files.items;
        files[run->ran_for].shares_module = files[vm->load->outermost].shares_module = true;
    }
    run_file(lua, index);
    if (vm->files.items[index].ran_for != OH_NONE)
        oh_lua_undo_note(lua);
    return 1;
}

static int run_protected(lua_State *lua)
{
    run_file(lua, *(const uint32_t *)lua_touserdata(lua, 1));
    return 0;
}

static void report_failure(oh_vm *vm, const char *path)
{
    oh_report_error(vm->load->report, vm->error.code, vm->error.place.file ? vm->error.place : (oh_place){path, 0},
                    "%s", oh_text_string(&vm->error.text));
    for (uint32_t i = 0; i < vm->files.count; i++)
        if (vm->files.items[i].progress == OH_FILE_RUNNING)
            vm->files.items[i].progress = OH_FILE_FAILED;
}

static int seal(lua_State *lua)
{
    oh_vm *vm = oh_vm_of(lua);
    if (vm->load->first)
        oh_lua_report_unused(lua);
    oh_lua_freeze_rules(lua);
    static const int done_with[] = {OH_LUA_MODULES, OH_LUA_NUMBERS, OH_LUA_SCENARIOS, OH_LUA_STAND_INS};
    for (size_t i = 0; i < OH_COUNT(done_with); i++) {
        lua_pushboolean(lua, false);
        lua_rawseti(lua, LUA_REGISTRYINDEX, done_with[i]);
    }
    return 0;
}

void oh_vm_budget_load(oh_vm *vm)
{
    const oh_limits *limits = &vm->rules->limits;
    /* A later VM does again what is known to fit. */
    bool first = vm->load->first != NULL;
    oh_vm_budget(vm, first ? limits->load_instructions : INFINITY, "load_instructions",
                 first ? limits->load_bytes : INFINITY, "load_bytes");
    vm->deadline = oh_min(vm->deadline, oh_deadline_in(first ? limits->call_seconds : INFINITY));
}

/* In instructions. Of a budget without end, the use is not known. */
static double work_of_load(const oh_vm *vm)
{
    const oh_limits *limits = &vm->rules->limits;
    return oh_max(0, limits->load_instructions - vm->instructions_left) +
           oh_max(0, limits->load_bytes - vm->bytes_left) / 2;
}

void oh_vm_run_files(oh_vm *vm, oh_load *load, uint32_t only)
{
    const oh_program *program = vm->program;
    uint32_t count = program->files.count;
    load->arena.allocator = vm->allocator;
    if (!OH_ARRAY_RESERVE(&vm->allocator, vm->files, count)) {
        load->report->out_of_memory = true;
        return;
    }
    for (vm->files.count = 0; vm->files.count < count; vm->files.count++) {
        const oh_file *file = &program->files.items[vm->files.count];
        vm->files.items[vm->files.count] = (oh_file_run){.file = *file};
        load->patch = file->layer ? file->path : load->patch;
    }
    vm->load = load;
    oh_vm_budget_load(vm);
    if (load->first && vm->rules->host) {
        vm->instructions_left = vm->rules->program->instructions_left;
        vm->bytes_left = vm->rules->program->bytes_left;
    }
    for (uint32_t i = 0; i < count && !load->report->out_of_memory; i++) {
        oh_file_run *run = &vm->files.items[i];
        const char *path = run->file.path;
        if (run->progress != OH_FILE_WAITING || (only == OH_NONE ? run->file.is_module : i != only))
            continue;
        load->outermost = i;
        if (load->spent) {
            run->progress = OH_FILE_FAILED;
        } else if (!oh_vm_protect(vm, run_protected, &i)) {
            report_failure(vm, path);
            load->spent = vm->instructions_left < 0 || vm->memory == OH_MEMORY_SPENT || vm->bytes_left < 0;
        }
    }
    if (load->first) {
        load->report->work = work_of_load(vm);
        vm->program->instructions_left = vm->instructions_left;
        vm->program->bytes_left = vm->bytes_left;
    }
    oh_vm_budget(vm, INFINITY, "", INFINITY, "");
    if (!vm->scenario && !load->spent && !load->report->out_of_memory && !oh_vm_protect(vm, seal, NULL))
        report_failure(vm, NULL);
    vm->load = NULL;
}

void oh_load_free(oh_load *load)
{
    OH_ARRAY_FREE(&load->arena.allocator, load->declarations);
    OH_ARRAY_FREE(&load->arena.allocator, load->scenarios);
    OH_ARRAY_FREE(&load->arena.allocator, load->stand_ins);
    oh_arena_free(&load->arena);
}
