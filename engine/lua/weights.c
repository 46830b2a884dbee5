/* One instruction can compare two long strings, or copy thousands of arguments. So a function that holds such things
 * pays more for each. */
#include "lua/vm.h"

enum { BYTES_PER_INSTRUCTION = 256, HEAVY_ARGUMENTS = 64, ARGUMENTS_PER_INSTRUCTION = 8 };

/* Takes the value on top of the stack. */
static double weigh_value(lua_State *lua)
{
    size_t size = 0;
    const char *text = lua_type(lua, -1) == LUA_TSTRING ? lua_tolstring(lua, -1, &size) : NULL;
    /* Lua compares the parts between zero bytes one by one. */
    size_t weight = size < OH_HEAVY_STRING ? 0 : size / (strlen(text) == size ? BYTES_PER_INSTRUCTION : 1);
    lua_pop(lua, 1);
    return (double)weight;
}

static double weigh_strings(lua_State *lua, lua_Debug *where)
{
    /* What a temporary holds may be left over from an earlier run, which must not change the outcome of a rule. */
    bool replays = !oh_vm_of(lua)->load && !oh_vm_of(lua)->scenario;
    double weight = 0;
    const char *name;
    for (int i = 1; (name = lua_getlocal(lua, where, i)); i++) {
        double of_value = weigh_value(lua);
        weight = replays && *name == '(' ? weight : oh_max(weight, of_value);
    }
    lua_getinfo(lua, "f", where);
    for (int i = 1; lua_getupvalue(lua, -1, i); i++)
        weight = oh_max(weight, weigh_value(lua));
    lua_pop(lua, 1);
    return weight;
}

double oh_lua_weight(lua_State *lua, lua_Debug *where)
{
    double weight = 0;
    for (int count = HEAVY_ARGUMENTS; lua_getlocal(lua, where, -count); count *= 2) {
        lua_pop(lua, 1);
        weight = (double)count / ARGUMENTS_PER_INSTRUCTION;
    }
    return 1 + weight + (oh_vm_of(lua)->made_heavy_string ? weigh_strings(lua, where) : 0);
}
