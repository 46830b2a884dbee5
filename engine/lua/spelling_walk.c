/* Gathers the functions whose spelling is to be checked, while the loader walks all that the rules can reach. */
#include "lua/instruction.h"
#include "lua/vm.h"

static void note_method(oh_load *load, const char *name)
{
    const oh_symbol *symbol = oh_rules_symbol(load->first, name);
    for (oh_shape shape = OH_SHAPE_UNIT; symbol && shape < OH_SHAPE_COUNT; shape++)
        if (oh_symbol_word(symbol, shape))
            load->spelling.own_methods[oh_word_index(oh_symbol_word(symbol, shape))] = true;
}

void oh_spelling_add_entry(lua_State *lua)
{
    oh_load *load = oh_vm_of(lua)->load;
    if (load->first && lua_isfunction(lua, -1) && lua_type(lua, -2) == LUA_TSTRING)
        note_method(load, lua_tostring(lua, -2));
}

/* Reading a global that is not there reports it. The file's globals are on top of the stack, or else nil. */
static void read_code(lua_State *lua, const oh_proto *proto, const char *path)
{
    oh_load *load = oh_vm_of(lua)->load;
    bool has_globals = lua_istable(lua, -1);
    for (uint32_t pc = 0; pc < proto->code_count; pc++) {
        struct instruction i = decode(proto->code[pc]);
        if (i.op == OP_SETFIELD)
            note_method(load, proto->constants[i.b].text);
        if (i.op == OP_GETTABUP && has_globals && strcmp(proto->upvalues[i.b].name, "_ENV") == 0) {
            load->spelling.place = (oh_place){path, proto->lines[pc]};
            lua_getfield(lua, -1, proto->constants[i.c].text);
            lua_pop(lua, 1);
            load->spelling.place = (oh_place){0};
        }
    }
    for (uint32_t i = 0; i < proto->child_count; i++)
        read_code(lua, &proto->children[i], path);
}

static bool is_rule(lua_State *lua)
{
    lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_NUMBERS);
    lua_pushvalue(lua, -2);
    bool numbered = lua_rawget(lua, -2) != LUA_TNIL;
    lua_pop(lua, 2);
    return numbered;
}

void oh_spelling_add_function(lua_State *lua, const oh_proto *proto)
{
    const char *path = oh_lua_function_place(lua, -1).file;
    const char *patch = oh_vm_of(lua)->load->patch;
    /* Below a patch all was checked before, and may belong to a definition that the patch replaces. */
    if (patch && path != patch)
        return;
    oh_spelling *spelling = &oh_vm_of(lua)->load->spelling;
    struct oh_spelt *function = oh_lua_load_memory(lua, sizeof *function);
    *function = (struct oh_spelt){proto, path, is_rule(lua), spelling->functions};
    spelling->functions = function;
    uint32_t globals = 0;
    while (globals < proto->upvalue_count && strcmp(proto->upvalues[globals].name, "_ENV") != 0)
        globals++;
    if (!lua_getupvalue(lua, -1, (int)globals + 1))
        lua_pushnil(lua);
    read_code(lua, proto, path);
    lua_pop(lua, 1);
}
