/* Whether the Lua that our calls reach is the one that we were compiled for. A process that already has another, as
 * LÖVE has LuaJIT, lends us its functions of the same names. */
#include "lua/program.h"

#include <lauxlib.h>
#include <lua.h>

struct probe {
    const oh_allocator *allocator;
    bool refused;
};

static void *allocate(void *user, void *block, size_t old_size, size_t new_size)
{
    struct probe *probe = user;
    void *resized = block || new_size ? oh_resize(probe->allocator, block, block ? old_size : 0, new_size) : NULL;
    probe->refused |= new_size && !resized;
    return resized;
}

static int check_version(lua_State *lua)
{
    luaL_checkversion(lua);
    return 0;
}

bool oh_lua_is_ours(const oh_allocator *allocator, oh_report *report)
{
    /* Until this line has compiled, only calls that are the same in every Lua may be made. */
    static const char new_in_5_4[] = "local _ <const> = 0";
    struct probe probe = {allocator};
    lua_State *lua = lua_newstate(allocate, &probe);
    bool ours = lua && luaL_loadstring(lua, new_in_5_4) == LUA_OK;
    if (ours) {
        lua_pushcfunction(lua, check_version);
        ours = lua_pcall(lua, 0, 0, 0) == LUA_OK;
    }
    if (lua)
        lua_close(lua);
    if (!ours && probe.refused)
        report->out_of_memory = true;
    else if (!ours)
        oh_report_error(report, OH_CODE_WRONG_LUA, (oh_place){0},
                        "onhit needs " LUA_VERSION ", but its calls reach another Lua in this process, such as LuaJIT; "
                        "on Linux, load libonhit with dlopen() and RTLD_DEEPBIND before anything else loads it");
    return ours;
}
