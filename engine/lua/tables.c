/* Walking and sorting tables the same way on every run. */
#include "lua/vm.h"

#include <lualib.h>

typedef bool (*less_function)(lua_State *lua, int a, int b);

/* A stable merge sort of the array on top of the stack. */
static void sort_array(lua_State *lua, lua_Integer count, less_function less)
{
    int from = lua_gettop(lua);
    lua_createtable(lua, (int)count, 0);
    for (lua_Integer width = 1; width < count; width *= 2, lua_insert(lua, from)) {
        oh_lua_charge(lua, 6 * (double)count);
        for (lua_Integer out = 1; out <= count;) {
            lua_Integer left = out;
            lua_Integer middle = out + width <= count ? out + width : count + 1;
            lua_Integer end = middle + width <= count ? middle + width : count + 1;
            for (lua_Integer right = middle; out < end; out++) {
                lua_rawgeti(lua, from, left);
                lua_rawgeti(lua, from, right);
                bool from_right = left == middle || (right < end && less(lua, from + 3, from + 2));
                lua_pop(lua, !from_right);
                lua_rawseti(lua, from + 1, out);
                lua_settop(lua, from + 1);
                *(from_right ? &right : &left) += 1;
            }
        }
    }
    lua_pop(lua, 1);
}

/* Numbers, then text, then booleans, then units and instances by age. */
static int rank_of(lua_State *lua, int index)
{
    static const int types[] = {LUA_TNUMBER, LUA_TSTRING, LUA_TBOOLEAN, LUA_TLIGHTUSERDATA};
    int type = lua_type(lua, index);
    for (int rank = 0; rank < (int)OH_COUNT(types); rank++)
        if (types[rank] == type)
            return rank;
    oh_lua_fail(lua, OH_CODE_WRONG_TYPE,
                "a table with a %s as a key has no order to walk in; key it by names, numbers or units",
                lua_typename(lua, type));
}

static bool key_is_less(lua_State *lua, int a, int b)
{
    if (lua_type(lua, a) != lua_type(lua, b) || lua_type(lua, a) > LUA_TSTRING)
        return rank_of(lua, a) < rank_of(lua, b);
    switch (lua_type(lua, a)) {
    case LUA_TNUMBER:
        return lua_compare(lua, a, b, LUA_OPLT);
    case LUA_TSTRING: {
        size_t a_size = lua_rawlen(lua, a);
        size_t b_size = lua_rawlen(lua, b);
        int order = memcmp(lua_tostring(lua, a), lua_tostring(lua, b), a_size < b_size ? a_size : b_size);
        return order ? order < 0 : a_size < b_size;
    }
    case LUA_TBOOLEAN:
        return lua_toboolean(lua, a) < lua_toboolean(lua, b);
    default:
        return (uintptr_t)lua_touserdata(lua, a) < (uintptr_t)lua_touserdata(lua, b);
    }
}

lua_Integer oh_lua_sorted_keys(lua_State *lua, int index)
{
    luaL_checkstack(lua, 8, NULL);
    oh_lua_push_contents(lua, index);
    lua_newtable(lua);
    lua_Integer count = 0;
    for (lua_pushnil(lua); lua_next(lua, -3);) {
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, -3, ++count);
    }
    lua_remove(lua, -2);
    if (count > 1)
        sort_array(lua, count, key_is_less);
    return count;
}

static int next_in_order(lua_State *lua)
{
    for (lua_Integer place = lua_tointeger(lua, lua_upvalueindex(3)) + 1;; place++) {
        if (lua_rawgeti(lua, lua_upvalueindex(2), place) == LUA_TNIL)
            return 1;
        lua_pushinteger(lua, place);
        lua_replace(lua, lua_upvalueindex(3));
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL)
            return 2;
        lua_pop(lua, 2);
    }
}

static int pairs(lua_State *lua)
{
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    oh_lua_push_contents(lua, 1);
    oh_lua_sorted_keys(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_in_order, 3);
    return 1;
}

static int next(lua_State *lua)
{
    enum { TABLE = 3, BEST, KEY };
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    oh_lua_push_contents(lua, 1);
    lua_pushnil(lua);
    for (lua_pushnil(lua); lua_next(lua, TABLE); lua_pop(lua, 1)) {
        oh_lua_charge(lua, 1);
        if ((lua_isnil(lua, 2) || key_is_less(lua, 2, KEY)) && (lua_isnil(lua, BEST) || key_is_less(lua, KEY, BEST)))
            lua_copy(lua, KEY, BEST);
    }
    if (lua_isnil(lua, BEST))
        return 1;
    lua_pushvalue(lua, BEST);
    lua_rawget(lua, TABLE);
    return 2;
}

static bool value_is_less(lua_State *lua, int a, int b)
{
    if (lua_isnil(lua, 2))
        return lua_compare(lua, a, b, LUA_OPLT);
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, a);
    lua_pushvalue(lua, b);
    lua_call(lua, 2, 1);
    bool less = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return less;
}

static int sort(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    lua_Integer count = luaL_len(lua, 1);
    oh_lua_charge(lua, oh_max(0, 2 * (double)count));
    lua_newtable(lua);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_geti(lua, 1, i);
        lua_rawseti(lua, 3, i);
    }
    if (count > 1)
        sort_array(lua, count, value_is_less);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, 3, i);
        lua_seti(lua, 1, i);
    }
    return 0;
}

static int charge_and_call(lua_State *lua, double steps)
{
    oh_lua_charge(lua, 2 * oh_max(0, steps));
    return oh_lua_call_wrapped(lua);
}

static double length_of(lua_State *lua)
{
    luaL_checkany(lua, 1);
    return (double)luaL_len(lua, 1);
}

static int insert(lua_State *lua)
{
    return charge_and_call(lua, lua_gettop(lua) > 2 ? length_of(lua) - lua_tonumber(lua, 2) : 0);
}

static int remove_at(lua_State *lua)
{
    return charge_and_call(lua, lua_gettop(lua) > 1 ? length_of(lua) - lua_tonumber(lua, 2) : 0);
}

static int over_range(lua_State *lua, int first)
{
    double last = lua_isnoneornil(lua, first + 1) ? length_of(lua) : lua_tonumber(lua, first + 1);
    return charge_and_call(lua, last - lua_tonumber(lua, first));
}

static int move_or_unpack(lua_State *lua)
{
    return over_range(lua, 2);
}

static int concatenate(lua_State *lua)
{
    return over_range(lua, 3);
}

void oh_open_tables(lua_State *lua)
{
    luaL_setfuncs(lua, (const luaL_Reg[]){{"pairs", pairs}, {"next", next}, {NULL, NULL}}, 0);
    luaopen_table(lua);
    luaL_setfuncs(lua, (const luaL_Reg[]){{"sort", sort}, {NULL, NULL}}, 0);
    oh_lua_wrap(lua, "insert", insert);
    oh_lua_wrap(lua, "remove", remove_at);
    oh_lua_wrap(lua, "move", move_or_unpack);
    oh_lua_wrap(lua, "unpack", move_or_unpack);
    oh_lua_wrap(lua, "concat", concatenate);
    lua_setfield(lua, -2, "table");
}
