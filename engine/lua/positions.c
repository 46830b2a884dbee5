/* A position in Lua is a plain { x, y, z } that also has those fields, compares by value and prints. */
#include "lua/vm.h"

bool oh_lua_same(lua_State *lua)
{
    if (!lua_istable(lua, 1) || !lua_istable(lua, 2))
        return lua_rawequal(lua, 1, 2);
    bool equal = true;
    for (int i = 1; i <= 3; i++, lua_pop(lua, 2)) {
        lua_geti(lua, 1, i);
        lua_geti(lua, 2, i);
        equal &= lua_tonumber(lua, -1) == lua_tonumber(lua, -2);
    }
    return equal;
}

static int compare(lua_State *lua)
{
    lua_pushboolean(lua, oh_lua_same(lua));
    return 1;
}

static int read_coordinate(lua_State *lua)
{
    const char *name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";
    if (name[0] < 'x' || name[0] > 'z' || name[1])
        return 0;
    lua_rawgeti(lua, 1, name[0] - 'x' + 1);
    return 1;
}

static int describe_point(lua_State *lua)
{
    for (int i = 1; i <= 3; i++)
        lua_rawgeti(lua, 1, i);
    lua_pushfstring(lua, "{ %s, %s, %s }", OH_NUMBER(lua_tonumber(lua, -3)), OH_NUMBER(lua_tonumber(lua, -2)),
                    OH_NUMBER(lua_tonumber(lua, -1)));
    return 1;
}

void oh_open_positions(lua_State *lua)
{
    static const luaL_Reg methods[] = {{"__index", read_coordinate},
                                       {"__tostring", describe_point},
                                       {"__concat", oh_lua_concatenate},
                                       {"__eq", compare},
                                       {NULL, NULL}};
    oh_lua_metatable(lua, "position", methods);
    lua_rawseti(lua, LUA_REGISTRYINDEX, OH_LUA_POINT_META);
}
