/* Takes back what Lua code did to the tables and upvalues that it could reach. */
#include "lua/undo.h"

/* A record maps each table to a copy of it, metatable included, and each upvalue's address to a list of these. */
enum { FUNCTION = 1, NUMBER, VALUE };

struct walk {
    int record, waiting; /* Tables on the stack. */
    lua_Integer count;
    bool is_whole;
};

static void reach(lua_State *lua, struct walk *walk, int index)
{
    index = lua_absindex(lua, index);
    walk->is_whole &= --oh_vm_of(lua)->undo.room > 0;
    /* The engine's own userdata have metatables, and never change. That of string.gmatch does. */
    if (lua_type(lua, index) == LUA_TUSERDATA && lua_getmetatable(lua, index))
        lua_pop(lua, 1);
    else if (lua_type(lua, index) == LUA_TUSERDATA)
        walk->is_whole = false;
    if (!lua_istable(lua, index) && !lua_isfunction(lua, index))
        return;
    lua_pushvalue(lua, index);
    if (lua_rawget(lua, walk->record) == LUA_TNIL) {
        lua_pushvalue(lua, index);
        lua_newtable(lua);
        lua_rawset(lua, walk->record);
        lua_pushvalue(lua, index);
        lua_rawseti(lua, walk->waiting, ++walk->count);
    }
    lua_pop(lua, 1);
}

/* Only raw calls are made on a copy, so the metatable that it keeps does nothing there. */
static void copy_metatable(lua_State *lua, int from, int to)
{
    if (!lua_getmetatable(lua, from))
        lua_pushnil(lua);
    lua_setmetatable(lua, to);
}

static void note_table(lua_State *lua, struct walk *walk, int table, int copy)
{
    for (lua_pushnil(lua); walk->is_whole && lua_next(lua, table);) {
        reach(lua, walk, -2);
        reach(lua, walk, -1);
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, copy);
    }
    copy_metatable(lua, table, copy);
    /* A file's globals lead on to the language's, which no script can change. */
    if (lua_getmetatable(lua, table) && lua_topointer(lua, -1) != oh_vm_of(lua)->metatables[OH_LUA_FILE_META])
        reach(lua, walk, -1);
}

/* Functions share upvalues, and one may have changed by the time that a second function is noted. */
static void note_upvalues(lua_State *lua, struct walk *walk, int function)
{
    for (int i = 1, top = lua_gettop(lua); lua_getupvalue(lua, function, i); i++, lua_settop(lua, top)) {
        const void *id = lua_upvalueid(lua, function, i);
        if (lua_rawgetp(lua, walk->record, id) != LUA_TNIL)
            continue;
        reach(lua, walk, top + 1);
        lua_createtable(lua, VALUE, 0);
        lua_pushvalue(lua, function);
        lua_rawseti(lua, -2, FUNCTION);
        lua_pushinteger(lua, i);
        lua_rawseti(lua, -2, NUMBER);
        lua_pushvalue(lua, top + 1);
        lua_rawseti(lua, -2, VALUE);
        lua_rawsetp(lua, walk->record, id);
    }
}

static void end_record(lua_State *lua)
{
    lua_pushboolean(lua, false);
    lua_rawseti(lua, LUA_REGISTRYINDEX, OH_LUA_UNDO);
}

void oh_lua_undo_begin(lua_State *lua)
{
    /* A larger one would take about as long as running the file again. */
    enum { LEAST_ROOM = 500, ROOM_PER_KIBIBYTE = 2 };
    oh_vm_of(lua)->undo.room = LEAST_ROOM + ROOM_PER_KIBIBYTE * (int64_t)lua_gc(lua, LUA_GCCOUNT);
    lua_newtable(lua);
    lua_rawseti(lua, LUA_REGISTRYINDEX, OH_LUA_UNDO);
}

static void note(lua_State *lua)
{
    int root = lua_gettop(lua);
    struct walk walk = {root + 1, root + 2, 0, true};
    int visited = root + 3;
    luaL_checkstack(lua, 12, NULL);
    if (lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_UNDO) == LUA_TTABLE) {
        /* An error half way leaves no record. */
        end_record(lua);
        lua_newtable(lua);
        reach(lua, &walk, root);
    }
    for (; walk.count && walk.is_whole; lua_settop(lua, walk.waiting)) {
        int type = lua_rawgeti(lua, walk.waiting, walk.count--);
        lua_pushvalue(lua, visited);
        lua_rawget(lua, walk.record);
        if (type == LUA_TTABLE)
            note_table(lua, &walk, visited, visited + 1);
        else
            note_upvalues(lua, &walk, visited);
    }
    lua_settop(lua, walk.record);
    if (walk.is_whole)
        lua_rawseti(lua, LUA_REGISTRYINDEX, OH_LUA_UNDO);
    lua_settop(lua, root);
}

/* The scenario pays nothing for it, since a file's last one has no record. */
void oh_lua_undo_note(lua_State *lua)
{
    const double plenty = 0x1p50;
    oh_vm *vm = oh_vm_of(lua);
    double instructions = vm->instructions_left;
    double bytes = vm->bytes_left;
    vm->bytes_left = plenty;
    note(lua);
    double taken = plenty - vm->bytes_left;
    vm->undo.bytes += oh_max(0, taken);
    vm->bytes_left = bytes - oh_min(0, taken);
    vm->instructions_left = instructions;
}

struct keys {
    bool differ, are_numbers;
};

/* Gives `table` what `copy` has under each key of `source`, which is one of the two. */
static void restore_entries(lua_State *lua, int table, int copy, int source, struct keys *keys)
{
    int key = lua_gettop(lua) + 1;
    for (lua_pushnil(lua); lua_next(lua, source); lua_settop(lua, key)) {
        keys->are_numbers |= lua_type(lua, key) == LUA_TNUMBER;
        lua_pushvalue(lua, key);
        keys->differ |= lua_rawget(lua, source == table ? copy : table) == LUA_TNIL;
        lua_pushvalue(lua, key);
        lua_pushvalue(lua, source == table ? key + 2 : key + 1);
        lua_rawset(lua, table);
    }
}

/* False if it may be laid out anew, which Lua's # shows in a list with holes. */
static bool restore_table(lua_State *lua, int table, int copy)
{
    struct keys keys = {0};
    restore_entries(lua, table, copy, table, &keys);
    restore_entries(lua, table, copy, copy, &keys);
    copy_metatable(lua, copy, table);
    return !(keys.differ && keys.are_numbers);
}

static void restore_upvalue(lua_State *lua, int note)
{
    lua_rawgeti(lua, note, NUMBER);
    int number = (int)lua_tointeger(lua, -1);
    lua_rawgeti(lua, note, FUNCTION);
    lua_rawgeti(lua, note, VALUE);
    lua_setupvalue(lua, -2, number);
}

bool oh_lua_undo(lua_State *lua)
{
    bool is_whole = lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_UNDO) == LUA_TTABLE;
    int record = lua_gettop(lua);
    int changed = record + 1;
    int copy = record + 2;
    end_record(lua);
    for (lua_pushnil(lua); is_whole && lua_next(lua, record); lua_settop(lua, changed)) {
        if (lua_istable(lua, changed))
            is_whole = restore_table(lua, changed, copy);
        if (lua_islightuserdata(lua, changed))
            restore_upvalue(lua, copy);
    }
    lua_settop(lua, record - 1);
    /* It is garbage now, which gives its bytes back when it is collected. */
    oh_vm_of(lua)->bytes_left -= oh_vm_of(lua)->undo.bytes;
    oh_vm_of(lua)->undo.bytes = 0;
    return is_whole;
}
