/* Keeps rules from holding state of their own. A frozen table is empty, and reads through to its contents. */
#include "lua/vm.h"

static const char contents_key;

static bool push_frozen_contents(lua_State *lua, int index)
{
    if (!lua_getmetatable(lua, index))
        return false;
    bool frozen = lua_rawgetp(lua, -1, &contents_key) == LUA_TTABLE;
    lua_remove(lua, -2);
    lua_pop(lua, !frozen);
    return frozen;
}

void oh_lua_push_contents(lua_State *lua, int index)
{
    if (!push_frozen_contents(lua, index))
        lua_pushvalue(lua, index);
}

/* Copies the table below the top of the stack into the one on top. */
static void copy_entries(lua_State *lua)
{
    for (lua_pushnil(lua); lua_next(lua, -3);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, -4);
    }
}

void oh_lua_copy_metatable(lua_State *lua, int index)
{
    oh_lua_push_contents(lua, index);
    lua_newtable(lua);
    copy_entries(lua);
    lua_pushvalue(lua, index);
    lua_setfield(lua, -2, "__metatable");
    lua_replace(lua, index);
    lua_pop(lua, 1);
}

static int refuse_write(lua_State *lua)
{
    const char *key = oh_lua_text(lua, 2);
    if (oh_vm_of(lua)->load || oh_vm_of(lua)->scenario)
        oh_lua_fail(lua, OH_CODE_HIDDEN_STATE,
                    "the standard library cannot be changed; put '%.200s' in a local or a module", key);
    oh_lua_fail(lua, OH_CODE_HIDDEN_STATE,
                "a rule cannot assign to '%.200s': a global or a file's table would not be saved, rewound or reloaded; "
                "use a local, or declare it in the definition's state",
                key);
}

static int length(lua_State *lua)
{
    oh_lua_push_contents(lua, 1);
    lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, -1));
    return 1;
}

/* A script's own __index must be handed the frozen table, and never its contents. */
static int index_as_frozen(lua_State *lua)
{
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_pushvalue(lua, lua_upvalueindex(2));
    lua_pushvalue(lua, 2);
    lua_call(lua, 2, 1);
    return 1;
}

static void inherit_metamethods(lua_State *lua, int table, int contents, int guard)
{
    if (!lua_getmetatable(lua, table))
        return;
    lua_pushvalue(lua, guard);
    copy_entries(lua);
    lua_createtable(lua, 0, 1);
    if (lua_getfield(lua, guard, "__index") == LUA_TFUNCTION) {
        lua_pushvalue(lua, table);
        lua_pushcclosure(lua, index_as_frozen, 2);
    }
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, contents);
    lua_settop(lua, guard);
}

static void set_default(lua_State *lua, int guard, const char *key)
{
    if (lua_getfield(lua, guard, key) == LUA_TNIL) {
        lua_pushvalue(lua, -2);
        lua_setfield(lua, guard, key);
    }
    lua_settop(lua, guard);
}

void oh_lua_freeze(lua_State *lua)
{
    int table = lua_gettop(lua);
    int contents = table + 1;
    int guard = table + 2;
    lua_newtable(lua);
    copy_entries(lua);
    for (lua_pushnil(lua); lua_next(lua, contents);) {
        lua_copy(lua, -2, -1);
        lua_pushnil(lua);
        lua_rawset(lua, table);
    }
    lua_createtable(lua, 0, 5);
    inherit_metamethods(lua, table, contents, guard);
    lua_pushvalue(lua, contents);
    lua_rawsetp(lua, guard, &contents_key);
    lua_pushvalue(lua, contents);
    lua_setfield(lua, guard, "__index");
    lua_pushcfunction(lua, refuse_write);
    lua_setfield(lua, guard, "__newindex");
    lua_pushcfunction(lua, length);
    set_default(lua, guard, "__len");
    lua_pushboolean(lua, false);
    set_default(lua, guard, "__metatable");
    lua_setmetatable(lua, table);
    lua_settop(lua, table);
}

static int write_dump(lua_State *lua, const void *bytes, size_t size, void *text)
{
    (void)lua;
    /* Most of what Lua writes, it writes a byte at a time. */
    if (size == 1)
        oh_text_append_byte(text, *(const unsigned char *)bytes);
    else
        oh_text_append(text, bytes, size);
    return 0;
}

void oh_lua_dump(lua_State *lua)
{
    oh_text *text = &oh_vm_of(lua)->text;
    oh_text_clear(text);
    lua_dump(lua, write_dump, text, false);
    if (text->failed)
        oh_lua_out_of_memory(lua);
}

const oh_proto *oh_lua_proto(lua_State *lua)
{
    oh_vm *vm = oh_vm_of(lua);
    oh_lua_dump(lua);
    oh_lua_charge(lua, vm->text.size / 8.0);
    const oh_proto *proto = oh_proto_read(vm->text.bytes, &vm->load->arena);
    if (!proto)
        oh_lua_out_of_memory(lua);
    return proto;
}

struct walk {
    int seen, waiting; /* Tables on the stack. */
    lua_Integer count;
};

/* Takes the value on top of the stack. */
static void reach(lua_State *lua, struct walk *walk)
{
    bool holds_more = lua_istable(lua, -1) || lua_isfunction(lua, -1);
    lua_pushvalue(lua, -1);
    if (holds_more && lua_rawget(lua, walk->seen) == LUA_TNIL) {
        lua_copy(lua, -2, -1);
        lua_pushboolean(lua, true);
        lua_rawset(lua, walk->seen);
        lua_rawseti(lua, walk->waiting, ++walk->count);
    } else {
        lua_pop(lua, 2);
    }
}

static void reach_entries(lua_State *lua, struct walk *walk)
{
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        oh_spelling_add_entry(lua);
        reach(lua, walk);
        lua_pushvalue(lua, -1);
        reach(lua, walk);
    }
}

static void visit_table(lua_State *lua, struct walk *walk)
{
    if (push_frozen_contents(lua, -1)) {
        lua_pop(lua, 1);
        return;
    }
    reach_entries(lua, walk);
    if (lua_getmetatable(lua, -1)) {
        reach_entries(lua, walk);
        lua_pop(lua, 1);
    }
    oh_lua_freeze(lua);
}

static void visit_function(lua_State *lua, struct walk *walk)
{
    oh_load *load = oh_vm_of(lua)->load;
    /* The only closures in C that a script can make are iterators, which change as they are called. */
    if (lua_iscfunction(lua, -1)) {
        if (lua_getupvalue(lua, -1, 3)) {
            lua_pop(lua, 1);
            oh_report_error(
                load->report, OH_CODE_HIDDEN_STATE, (oh_place){0},
                "a rule refers to an iterator that its file made; make it inside the rule, or keep the count in state");
        }
        return;
    }
    if (load->first) {
        const oh_proto *proto = oh_lua_proto(lua);
        oh_proto_check_writes(proto, oh_lua_function_place(lua, -1).file, load->report);
        oh_spelling_add_function(lua, proto);
    }
    for (int i = 1; lua_getupvalue(lua, -1, i); i++)
        reach(lua, walk);
}

void oh_lua_freeze_rules(lua_State *lua)
{
    struct walk walk = {lua_gettop(lua) + 1, lua_gettop(lua) + 2, 0};
    luaL_checkstack(lua, 16, NULL);
    lua_newtable(lua);
    lua_newtable(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_GLOBALS);
    lua_pushboolean(lua, true);
    lua_rawset(lua, walk.seen);
    for (uint32_t i = 0; i < oh_vm_of(lua)->function_count; i++) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_FIRST_FUNCTION + i);
        reach(lua, &walk);
    }
    while (walk.count) {
        if (lua_rawgeti(lua, walk.waiting, walk.count--) == LUA_TTABLE)
            visit_table(lua, &walk);
        else
            visit_function(lua, &walk);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 2);
}
