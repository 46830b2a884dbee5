/* A verb's arguments and options, from Lua's stack into a call. */
#include "lua/handles.h"
#include "lua/words.h"

bool oh_lua_check_stage(oh_world *world, const char *name, uint64_t triggers)
{
    if (oh_stage_allows(world, triggers))
        return true;
    oh_rules_explain_misplaced(world->rules, name, triggers, world->frame ? world->frame->stage : OH_NONE,
                               oh_fault_text(world, OH_CODE_MISPLACED));
    return false;
}

/* Nearly every argument is an amount or a known name. Nil for any other. */
OH_INLINE oh_value read_plainly(lua_State *lua, int index, int type, const oh_param *param)
{
    if (type == LUA_TNUMBER && param->type == OH_TYPE_NUMBER && !param->triggers)
        return oh_number_value(lua_tonumber(lua, index));
    bool is_name = type == LUA_TSTRING && param->type == OH_TYPE_NAME && !param->triggers;
    const oh_symbol *symbol = is_name ? oh_lua_symbol(lua, index) : NULL;
    return symbol && symbol->meanings & param->names ? (oh_value){.type = OH_TYPE_NAME, .symbol = symbol} : OH_NIL;
}

OH_INLINE bool read_given(lua_State *lua, oh_call *call, const oh_word *word, const oh_param *param, int index,
                          int type)
{
    oh_value value = read_plainly(lua, index, type, param);
    return value.type ? oh_call_give(oh_vm_of(lua)->world, call, param, value)
                      : oh_lua_read_argument(lua, call, word, param, index);
}

/* Leaves each value on the stack. They are read in the order of the vocabulary, so that the first mistake is always
 * the same one. */
static bool read_options(lua_State *lua, oh_call *call, const oh_word *word, const oh_param *param, int index)
{
    oh_world *world = oh_vm_of(lua)->world;
    int places[OH_MOST_OPTIONS] = {0};
    const char *unknown = NULL;
    luaL_checkstack(lua, OH_MOST_OPTIONS + 8, NULL);
    oh_lua_push_contents(lua, index);
    int table = lua_gettop(lua);
    for (lua_pushnil(lua); lua_next(lua, table);) {
        const char *key = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "";
        const oh_param *option = oh_option_named(param, key);
        if (option) {
            lua_insert(lua, -2);
            places[option - param->options] = lua_gettop(lua) - 1;
        } else {
            unknown = !unknown || strcmp(key, unknown) < 0 ? key : unknown;
            lua_pop(lua, 1);
        }
    }
    if (unknown && !*unknown)
        return oh_fail(world, OH_CODE_WRONG_TYPE, "the options of '%s' need names, as { %s = ... }", word->name,
                       param->options->name);
    if (unknown) {
        oh_options_explain_unknown(word, param, unknown, oh_fault_text(world, OH_CODE_UNKNOWN_KEY));
        return false;
    }
    const int *next = places;
    for (const oh_param *option = param->options; option->name; option++) {
        int place = *next++;
        if (!place && option->required)
            return oh_fail(world, OH_CODE_MISSING_KEY, "'%s' needs the key '%s': %s", param->name, option->name,
                           oh_type_phrase(option->type));
        if (place && !read_given(lua, call, word, option, place, lua_type(lua, place)))
            return false;
    }
    return true;
}

bool oh_lua_read_argument(lua_State *lua, oh_call *call, const oh_word *word, const oh_param *param, int index)
{
    oh_world *world = oh_vm_of(lua)->world;
    if (param->triggers && !oh_lua_check_stage(world, param->name, param->triggers))
        return false;
    if (param->type == OH_TYPE_OPTIONS) {
        call->given |= (uint64_t)(param->slot != OH_ARG_OPTIONS) << param->slot;
        if (lua_istable(lua, index))
            return read_options(lua, call, word, param, index);
        param = param->shorthand ? param->options : param;
    }
    oh_value value;
    return oh_lua_read(lua, index, param, &value) &&
           (value.type == OH_TYPE_NIL || oh_call_give(world, call, param, value));
}

bool oh_lua_read_arguments(lua_State *lua, oh_call *call, const oh_word *word, int first)
{
    oh_world *world = oh_vm_of(lua)->world;
    int last = lua_gettop(lua);
    int index = first;
    for (const oh_param *param = word->params; param->name; param++, index++) {
        int type = index <= last ? lua_type(lua, index) : LUA_TNIL;
        bool given = type != LUA_TNIL;
        if (given && !read_given(lua, call, word, param, index, type))
            return false;
        if (!given && param->required)
            return oh_fail(world, OH_CODE_MISSING_KEY, "'%s' needs its %s: %s", word->name, param->name,
                           oh_type_phrase(param->type));
    }
    return index > last || oh_fail(world, OH_CODE_WRONG_TYPE, "'%s' takes at most %d arguments, but got %d", word->name,
                                   index - first, last + 1 - first);
}
