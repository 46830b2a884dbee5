/* `effect "Name" { ... }` and its kin, and `scenario`. They only take note; the compiler comes after the last file. */
#include "lua/vm.h"

static oh_load *load_of(lua_State *lua, const char *what)
{
    oh_load *load = oh_vm_of(lua)->load;
    if (!load)
        oh_lua_fail(lua, OH_CODE_MISPLACED, "%s is for the top of a file, not for a running function%s", what,
                    oh_vm_of(lua)->scenario ? "; to change the rules in a scenario, use reload" : "");
    return load;
}

/* The constructor that begins on the declaration's line or the next, if there is one. */
static const oh_outline_table *outline_at(oh_vm *vm, uint32_t file, int32_t line)
{
    oh_file_run *run = &vm->files.items[file];
    if (!run->outlined)
        run->outline = oh_outline_make(run->file.text, &vm->load->arena);
    run->outlined = true;
    const oh_outline_table *table = run->last_line && run->last_line <= line ? run->last_table : run->outline;
    while (table && table->line < line)
        table = table->next;
    run->last_table = table;
    run->last_line = line;
    return table && table->line <= line + 1 ? table : NULL;
}

static void take_body(lua_State *lua, int index, uint32_t number, uint32_t file)
{
    oh_vm *vm = oh_vm_of(lua);
    oh_load *load = vm->load;
    oh_declaration declaration = load->declarations.items[number];
    static const oh_syntax empty = {.kind = OH_SYNTAX_TABLE};
    load->declarations.items[number].body = &empty;
    if (!lua_istable(lua, index)) {
        oh_report_error(load->report, OH_CODE_WRONG_TYPE, declaration.place, "%s takes a table, { ... }, but got %s",
                        oh_form_name(declaration.form), luaL_typename(lua, index));
        return;
    }
    const oh_outline_table *outline =
        load->first && file != OH_NONE ? outline_at(vm, file, declaration.place.line) : NULL;
    declaration.body = vm->scenario ? &empty : oh_lua_quote(lua, index, declaration.place, outline, 0);
    load->declarations.items[number] = declaration;
    if (declaration.form != OH_FORM_PROJECT || !load->first)
        return;
    oh_vm_reach_out(vm);
    if (strcmp(vm->files.items[load->file].file.path, "onhit.lua") != 0) {
        oh_report_error(load->report, OH_CODE_MISPLACED, declaration.place, "project belongs in onhit.lua");
        return;
    }
    oh_compile_project(load->first, &declaration, load->report);
    /* A second one is a mistake, and must not start the budget afresh. */
    if (!load->has_project)
        oh_vm_budget_load(vm);
    load->has_project = true;
}

static int complete(lua_State *lua)
{
    oh_load *load = load_of(lua, "a definition");
    uint32_t number = (uint32_t)lua_tointeger(lua, lua_upvalueindex(1));
    if (load->declarations.items[number].body)
        oh_lua_fail(lua, OH_CODE_DUPLICATE, "\"%s\" already has its table", load->declarations.items[number].name);
    take_body(lua, 1, number, (uint32_t)lua_tointeger(lua, lua_upvalueindex(2)));
    return 0;
}

int oh_lua_declare(lua_State *lua, uint32_t form)
{
    oh_vm *vm = oh_vm_of(lua);
    const char *what = oh_form_name(form);
    oh_load *load = load_of(lua, what);
    bool named = form < OH_FORM_TAGS;
    if (named && (lua_type(lua, 1) != LUA_TSTRING || !lua_rawlen(lua, 1) || lua_rawlen(lua, 1) > OH_LONGEST_NAME))
        oh_lua_fail(lua, OH_CODE_WRONG_TYPE, "%s takes a name first, of up to %d bytes, as in %s \"Name\" { ... }",
                    what, OH_LONGEST_NAME, what);
    uint32_t file = OH_NONE;
    oh_declaration declaration = {.form = form,
                                  .layer = vm->files.items[load->file].file.layer,
                                  .name = named ? oh_lua_load_string(lua, 1) : NULL,
                                  .place = oh_lua_place(lua, &file)};
    if (!declaration.place.file)
        declaration.place.file = vm->files.items[load->file].file.path;
    oh_lua_load_memory(lua, sizeof declaration); /* Charges the budget for its place in the list. */
    if (!OH_ARRAY_PUSH(&load->arena.allocator, load->declarations, declaration))
        oh_lua_out_of_memory(lua);
    if (!named || lua_gettop(lua) > 1) {
        take_body(lua, named + 1, load->declarations.count - 1, file);
        return 0;
    }
    lua_pushinteger(lua, load->declarations.count - 1);
    lua_pushinteger(lua, file);
    lua_pushcclosure(lua, complete, 2);
    return 1;
}

static int declare(lua_State *lua)
{
    return oh_lua_declare(lua, (uint32_t)lua_tointeger(lua, lua_upvalueindex(1)));
}

static int declare_scenario(lua_State *lua)
{
    oh_vm *vm = oh_vm_of(lua);
    oh_load *load = load_of(lua, "scenario");
    oh_vm_reach_out(vm);
    if (lua_type(lua, 1) != LUA_TSTRING || !lua_isfunction(lua, 2))
        oh_lua_fail(lua, OH_CODE_WRONG_TYPE, "a scenario is written scenario(\"name\", function() ... end)");
    const oh_file *file = &vm->files.items[load->file].file;
    oh_scenario_info info = {.file = file->path};
    if (load->first) {
        oh_place place = oh_lua_place(lua, NULL);
        info = (oh_scenario_info){oh_lua_load_string(lua, 1), file->path, place.file == file->path ? place.line : 0};
    }
    /* The others are held too, since they may be all that refers to a stand-in. */
    lua_settop(lua, 2);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_SCENARIOS);
    lua_pushvalue(lua, 2);
    if (!file->has_scenarios) {
        lua_pushboolean(lua, true);
        lua_rawset(lua, 3);
        return 0;
    }
    if (!OH_ARRAY_PUSH(&load->arena.allocator, load->scenarios, info))
        oh_lua_out_of_memory(lua);
    lua_rawseti(lua, 3, load->scenarios.count);
    if (load->first)
        vm->program->files.items[load->file].declares_scenarios = true;
    return 0;
}

void oh_open_declarations(lua_State *lua)
{
    for (uint32_t form = 0; form < OH_FORM_COUNT; form++) {
        /* `event` is a stand-in too, which declares when it is called. */
        if (form == OH_FORM_EVENT)
            continue;
        lua_pushinteger(lua, form);
        lua_pushcclosure(lua, declare, 1);
        lua_setfield(lua, -2, oh_form_name(form));
    }
    lua_pushcfunction(lua, declare_scenario);
    lua_setfield(lua, -2, "scenario");
}
