/* The part of Lua's standard library that scripts get. What could run long in C is charged to the budget first. */
#include "lua/vm.h"

#include <lualib.h>

static const char *const withheld[] = {"io",    "os",     "debug",  "load",   "loadfile",  "loadstring",     "dofile",
                                       "pcall", "xpcall", "rawset", "rawget", "coroutine", "collectgarbage", "package"};

int oh_lua_call_wrapped(lua_State *lua)
{
    return lua_tocfunction(lua, lua_upvalueindex(1))(lua);
}

void oh_lua_wrap(lua_State *lua, const char *name, lua_CFunction wrapper)
{
    lua_getfield(lua, -1, name);
    lua_pushcclosure(lua, wrapper, 1);
    lua_setfield(lua, -2, name);
}

const char *oh_lua_text(lua_State *lua, int index)
{
    int type = lua_type(lua, index);
    if (type == LUA_TNUMBER && isnan(lua_tonumber(lua, index)))
        return lua_pushstring(lua, "nan");
    bool plain = type == LUA_TNIL || type == LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TSTRING;
    if (!plain && luaL_getmetafield(lua, index, "__tostring") == LUA_TNIL)
        return lua_pushstring(lua, lua_typename(lua, type));
    lua_pop(lua, !plain);
    return luaL_tolstring(lua, index, NULL);
}

int oh_lua_concatenate(lua_State *lua)
{
    for (int i = 1; i <= 2; i++) {
        if (lua_isnil(lua, i) || lua_isboolean(lua, i))
            oh_lua_fail(lua, OH_CODE_WRONG_TYPE, "attempt to concatenate a %s value", luaL_typename(lua, i));
        oh_lua_text(lua, i);
    }
    lua_concat(lua, 2);
    return 1;
}

static int to_text(lua_State *lua)
{
    luaL_checkany(lua, 1);
    oh_lua_text(lua, 1);
    return 1;
}

static int print(lua_State *lua)
{
    oh_vm *vm = oh_vm_of(lua);
    int count = lua_gettop(lua);
    luaL_Buffer line;
    luaL_buffinit(lua, &line);
    for (int i = 1; i <= count; i++) {
        luaL_addstring(&line, i > 1 ? " " : "");
        oh_lua_text(lua, i);
        luaL_addvalue(&line);
    }
    luaL_pushresult(&line);
    const char *text = lua_tostring(lua, -1);
    oh_lua_charge(lua, 100 + (double)lua_rawlen(lua, -1));
    if (vm->load) {
        oh_vm_reach_out(vm);
        oh_report_note(vm->load->report, OH_CODE_SCRIPT, oh_lua_place(lua, NULL), "%s", text);
    } else if (vm->scenario) {
        oh_scenario_print(lua, text);
    } else {
        oh_log_print(vm->world, oh_lua_place(lua, NULL), text);
    }
    return 0;
}

static int set_metatable(lua_State *lua)
{
    static const char *const of_the_collector[] = {"__gc", "__mode"};
    for (size_t i = 0; lua_istable(lua, 2) && i < OH_COUNT(of_the_collector); i++) {
        oh_lua_push_contents(lua, 2);
        lua_pushstring(lua, of_the_collector[i]);
        if (lua_rawget(lua, -2) != LUA_TNIL)
            oh_lua_fail(lua, OH_CODE_MISPLACED, "a metatable cannot have %s, since the collector does not replay",
                        of_the_collector[i]);
        lua_pop(lua, 2);
    }
    /* Lua looks up metamethods raw, and a copy cannot gain one of those later. */
    if (lua_istable(lua, 2))
        oh_lua_copy_metatable(lua, 2);
    return oh_lua_call_wrapped(lua);
}

static int get_metatable(lua_State *lua)
{
    luaL_checkany(lua, 1);
    if (luaL_getmetafield(lua, 1, "__metatable") == LUA_TNIL)
        lua_pushnil(lua);
    return 1;
}

static int read_unknown_global(lua_State *lua)
{
    oh_vm *vm = oh_vm_of(lua);
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";
    for (size_t i = 0; i < OH_COUNT(withheld); i++)
        if (strcmp(name, withheld[i]) == 0)
            return 0;
    if (vm->scenario && !vm->load)
        return 0;
    oh_suggestion suggestion = oh_suggestion_for(name);
    for (lua_pushnil(lua); lua_next(lua, 1); lua_pop(lua, 1))
        oh_suggestion_offer(&suggestion, lua_tostring(lua, -2));
    const char *advice = oh_lua_global_advice(name);
    if (!advice)
        advice = oh_suggestion_phrase(&suggestion);
    if (!vm->load)
        oh_lua_fail(lua, OH_CODE_UNKNOWN_NAME,
                    "there is no global '%.200s'%s\n  a value that a rule must remember goes in its definition's state",
                    name, advice);
    /* Loading goes on, so that the file's other mistakes are found too. */
    oh_lua_charge(lua, 1000);
    oh_place place = vm->load->spelling.place.file ? vm->load->spelling.place : oh_lua_place(lua, NULL);
    oh_report_error(vm->load->report, OH_CODE_UNKNOWN_NAME, place, "there is no global '%.200s'%s", name,
                    *advice ? advice : "; declare it with local, or share it with require");
    oh_lua_push_stand_in(lua, (oh_syntax){.kind = OH_SYNTAX_MISTAKE, .used = true}, lua_gettop(lua) + 1);
    return 1;
}

void oh_open_standard_library(lua_State *lua)
{
    static const char *const kept[] = {"assert", "error",    "ipairs",   "rawequal",    "select",
                                       "type",   "tonumber", "_VERSION", "setmetatable"};
    static const luaL_Reg own[] = {{"tostring", to_text},           {"print", print},
                                   {"getmetatable", get_metatable}, {"require", oh_lua_require},
                                   {"sheet", oh_lua_sheet},         {NULL, NULL}};
    luaopen_base(lua);
    for (size_t i = 0; i < OH_COUNT(kept); i++) {
        lua_getfield(lua, -1, kept[i]);
        lua_setfield(lua, -3, kept[i]);
    }
    lua_pop(lua, 1);
    oh_lua_wrap(lua, "setmetatable", set_metatable);
    oh_lua_wrap(lua, "tonumber", oh_lua_scan_text);
    luaL_setfuncs(lua, own, 0);
    oh_open_strings(lua);
    oh_open_maths(lua);

    /* Each file has globals of its own, which fall back on these. */
    oh_lua_metatable(lua, "globals", (const luaL_Reg[]){{"__index", read_unknown_global}, {NULL, NULL}});
    lua_setmetatable(lua, -2);
    oh_lua_metatable(lua, "globals", (const luaL_Reg[]){{NULL, NULL}});
    lua_pushvalue(lua, -2);
    lua_setfield(lua, -2, "__index");
    lua_rawseti(lua, LUA_REGISTRYINDEX, OH_LUA_FILE_META);
}
