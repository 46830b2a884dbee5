/* Lua's string and utf8 libraries. What could run long in C is charged to the budget. */
#include "lua/patterns.h"
#include "lua/vm.h"

#include <lualib.h>

/* Bytes that a loop in C reads for the cost of one instruction. */
#define BYTES_PER_INSTRUCTION 4.0

static int format(lua_State *lua)
{
    for (const char *next = luaL_checkstring(lua, 1); (next = strchr(next, '%')); next += *next != '\0') {
        next += 1 + strspn(next + 1, "-+ #0123456789.");
        if (*next == 'p')
            oh_lua_fail(lua, OH_CODE_MISPLACED, "string.format has no %%p, since addresses differ from run to run");
    }
    for (int i = 2; i <= lua_gettop(lua); i++) {
        if (lua_type(lua, i) > LUA_TSTRING || lua_islightuserdata(lua, i)) {
            oh_lua_text(lua, i);
            lua_replace(lua, i);
        } else if (lua_type(lua, i) == LUA_TNUMBER && isnan(lua_tonumber(lua, i))) {
            /* Its sign differs between processors. */
            lua_pushnumber(lua, fabs(lua_tonumber(lua, i)));
            lua_replace(lua, i);
        }
    }
    oh_lua_call_wrapped(lua);
    /* Each digit of a large number takes a long division. */
    oh_lua_charge(lua, 40 + 3 * (double)lua_rawlen(lua, -1));
    return 1;
}

static int repeat(lua_State *lua)
{
    oh_lua_charge(lua, oh_max(0, (double)luaL_checkinteger(lua, 2)) / 8);
    return oh_lua_call_wrapped(lua);
}

static double size_at(lua_State *lua, int index)
{
    return lua_type(lua, index) == LUA_TSTRING ? (double)lua_rawlen(lua, index) : 0;
}

int oh_lua_scan_text(lua_State *lua)
{
    oh_lua_charge(lua, size_at(lua, 1) / BYTES_PER_INSTRUCTION);
    return oh_lua_call_wrapped(lua);
}

static int give_each(lua_State *lua)
{
    int count = oh_lua_call_wrapped(lua);
    oh_lua_charge(lua, count);
    return count;
}

static int calculate(lua_State *lua)
{
    oh_lua_charge(lua, 20 + (size_at(lua, 1) + size_at(lua, 2)) / BYTES_PER_INSTRUCTION);
    return oh_lua_call_wrapped(lua);
}

/* From the first two arguments, and the place to start at that `start` is the index of, or 0. */
static oh_pattern_search read_search(lua_State *lua, int start)
{
    oh_pattern_search search = {.most_matches = 1};
    search.subject = luaL_checklstring(lua, 1, &search.subject_size);
    search.pattern = luaL_checklstring(lua, 2, &search.pattern_size);
    lua_Integer place = start ? luaL_optinteger(lua, start, 1) : 1;
    place = place < 0 ? place + (lua_Integer)search.subject_size + 1 : place;
    search.start = place > 0 ? (size_t)place - 1 : 0;
    return search;
}

/* Returns the number of matches. */
static uint64_t charge_search(lua_State *lua, oh_pattern_search search, bool may_anchor)
{
    search.anchored = may_anchor && !search.plain && *search.pattern == '^';
    search.pattern += search.anchored;
    search.pattern_size -= search.anchored;
    /* A step is taken twice. */
    const oh_vm *vm = oh_vm_of(lua);
    search.most_steps = (uint64_t)oh_clamp(vm->instructions_left / 2, 0, 1e18);
    oh_rehearsal rehearsal = oh_pattern_rehearse(&search);
    oh_lua_charge(lua, 10 + 2 * (double)rehearsal.steps + (double)search.pattern_size / 32);
    return rehearsal.matches;
}

static int find(lua_State *lua)
{
    oh_pattern_search search = read_search(lua, 3);
    search.plain = true;
    for (size_t i = 0; i < search.pattern_size && !lua_toboolean(lua, 4); i += strlen(search.pattern + i) + 1)
        search.plain &= !strpbrk(search.pattern + i, "^$*+?.([%-");
    charge_search(lua, search, true);
    return oh_lua_call_wrapped(lua);
}

static int match(lua_State *lua)
{
    charge_search(lua, read_search(lua, 3), true);
    return oh_lua_call_wrapped(lua);
}

static int substitute(lua_State *lua)
{
    oh_pattern_search search = read_search(lua, 0);
    lua_Integer most = luaL_optinteger(lua, 4, LUA_MAXINTEGER);
    search.most_matches = most > 0 ? (uint64_t)most : 0;
    oh_lua_charge(lua, (double)charge_search(lua, search, true) * (2 + size_at(lua, 3)));
    return oh_lua_call_wrapped(lua);
}

/* Lua's iterator would search the end of its subject again on each call after its last match. */
static int next_match(lua_State *lua)
{
    if (lua_toboolean(lua, lua_upvalueindex(2)))
        return 0;
    lua_settop(lua, 0);
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_call(lua, 0, LUA_MULTRET);
    lua_pushboolean(lua, !lua_gettop(lua));
    lua_replace(lua, lua_upvalueindex(2));
    return lua_gettop(lua);
}

static int match_each(lua_State *lua)
{
    oh_pattern_search search = read_search(lua, 3);
    search.most_matches = UINT64_MAX;
    charge_search(lua, search, false);
    oh_lua_call_wrapped(lua);
    lua_pushboolean(lua, false);
    lua_pushnil(lua); /* A third upvalue is how freezing knows an iterator. */
    lua_pushcclosure(lua, next_match, 3);
    return 1;
}

static void wrap_each(lua_State *lua, const luaL_Reg *wrappers)
{
    for (; wrappers->name; wrappers++)
        oh_lua_wrap(lua, wrappers->name, wrappers->func);
}

void oh_open_strings(lua_State *lua)
{
    static const char *const binary[] = {"dump", "pack", "packsize", "unpack"};
    static const char *const arithmetic[] = {"__add", "__sub", "__mul", "__div", "__idiv", "__mod", "__pow", "__unm"};
    luaopen_string(lua);
    for (size_t i = 0; i < OH_COUNT(binary); i++) {
        lua_pushnil(lua);
        lua_setfield(lua, -2, binary[i]);
    }
    wrap_each(lua, (const luaL_Reg[]){{"format", format},
                                      {"rep", repeat},
                                      {"byte", give_each},
                                      {"find", find},
                                      {"match", match},
                                      {"gsub", substitute},
                                      {"gmatch", match_each},
                                      {"upper", oh_lua_scan_text},
                                      {"lower", oh_lua_scan_text},
                                      {"reverse", oh_lua_scan_text},
                                      {NULL, NULL}});
    lua_setfield(lua, -2, "string");
    oh_open_powers(lua);
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    for (size_t i = 0; i < OH_COUNT(arithmetic); i++)
        oh_lua_wrap(lua, arithmetic[i], calculate);
    lua_pop(lua, 2);
    luaopen_utf8(lua);
    wrap_each(lua,
              (const luaL_Reg[]){
                  {"len", oh_lua_scan_text}, {"offset", oh_lua_scan_text}, {"codepoint", give_each}, {NULL, NULL}});
    lua_setfield(lua, -2, "utf8");
}
