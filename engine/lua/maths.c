/* Lua's math library, with the engine's own functions in place of the C library's inexact ones. */
#include "lua/vm.h"

#include <lualib.h>

/* In instructions. */
enum { COST = 40 };

const oh_maths_function oh_maths_functions[] = {{"exp", oh_exp},   {"sin", oh_sin},   {"cos", oh_cos}, {"tan", oh_tan},
                                                {"asin", oh_asin}, {"acos", oh_acos}, {NULL, NULL}};

static int call_with_one_number(lua_State *lua)
{
    lua_pushnumber(lua, oh_maths_functions[lua_tointeger(lua, lua_upvalueindex(1))].function(luaL_checknumber(lua, 1)));
    oh_lua_charge(lua, COST);
    return 1;
}

static int arc_tangent(lua_State *lua)
{
    double y = luaL_checknumber(lua, 1);
    lua_pushnumber(lua, oh_atan2(y, luaL_optnumber(lua, 2, 1)));
    oh_lua_charge(lua, COST);
    return 1;
}

static int logarithm(lua_State *lua)
{
    double x = luaL_checknumber(lua, 1);
    lua_pushnumber(lua, lua_isnoneornil(lua, 2) ? oh_ln(x) : oh_logarithm(x, luaL_checknumber(lua, 2)));
    oh_lua_charge(lua, COST);
    return 1;
}

void oh_open_maths(lua_State *lua)
{
    /* Some builds of Lua have more, left over from 5.3. */
    static const char *const exact[] = {"abs", "ceil",       "deg",       "floor",      "fmod", "huge",
                                        "max", "maxinteger", "min",       "mininteger", "modf", "pi",
                                        "rad", "sqrt",       "tointeger", "type",       "ult"};
    luaopen_math(lua);
    lua_createtable(lua, 0, 32);
    for (size_t i = 0; i < OH_COUNT(exact); i++) {
        lua_getfield(lua, -2, exact[i]);
        lua_setfield(lua, -2, exact[i]);
    }
    for (size_t i = 0; oh_maths_functions[i].name; i++) {
        lua_pushinteger(lua, (lua_Integer)i);
        lua_pushcclosure(lua, call_with_one_number, 1);
        lua_setfield(lua, -2, oh_maths_functions[i].name);
    }
    luaL_setfuncs(lua, (const luaL_Reg[]){{"atan", arc_tangent}, {"log", logarithm}, {NULL, NULL}}, 0);
    lua_setfield(lua, -3, "math");
    lua_pop(lua, 1);
}
