/* A function's bytecode, read beside the frozen values that it closes over. */
#include "lua/instruction.h"
#include "lua/routines/routine.h"

oh_code_view oh_view_code(oh_translation *translation)
{
    lua_State *lua = translation->lua;
    oh_lua_dump(lua);
    const oh_proto *proto = oh_proto_read(oh_vm_of(lua)->text.bytes, &translation->scratch);
    if (!proto)
        oh_lua_out_of_memory(lua);
    bool *is_target = oh_translation_scratch(translation, proto->code_count);
    for (uint32_t pc = 0; pc < proto->code_count; pc++)
        if (decode(proto->code[pc]).op == OP_JMP)
            is_target[pc + 1 + (uint32_t)decode(proto->code[pc]).jump] = true;
    return (oh_code_view){proto, is_target, lua_gettop(lua)};
}

/* Replaces the value on top of the stack with its field, unless that would run code or fail. */
static bool look_up(lua_State *lua, const oh_constant *key)
{
    enum { MOST_PARENTS = 8 };
    int table = lua_gettop(lua);
    bool found = false;
    lua_pushvalue(lua, table);
    for (int parents = 0; !found && key->kind == OH_CONSTANT_TEXT && lua_istable(lua, -1) && parents < MOST_PARENTS;
         parents++) {
        lua_pushstring(lua, key->text);
        found = lua_rawget(lua, -2) != LUA_TNIL || luaL_getmetafield(lua, -2, "__index") == LUA_TNIL;
        lua_copy(lua, -1, table + 1);
        lua_settop(lua, table + 1);
    }
    if (found)
        lua_copy(lua, -1, table);
    lua_settop(lua, table);
    return found;
}

bool oh_push_upvalue_path(lua_State *lua, const oh_code_view *code, uint32_t *pc)
{
    const oh_proto *proto = code->proto;
    struct instruction first = decode(proto->code[(*pc)++]);
    lua_getupvalue(lua, code->function, (int)first.b + 1);
    if (first.op == OP_GETTABUP && !look_up(lua, &proto->constants[first.c])) {
        lua_pop(lua, 1);
        return false;
    }
    for (;; ++*pc) {
        struct instruction next = decode(proto->code[*pc]);
        if (next.op != OP_GETFIELD || next.a != first.a || next.b != first.a || code->is_target[*pc] ||
            !look_up(lua, &proto->constants[next.c]))
            return true;
    }
}

/* Takes the value on top of the stack. It looks at no more than `*patience` values. */
static bool leads_to_no_lua(lua_State *lua, int *patience)
{
    int value = lua_gettop(lua);
    bool sure = --*patience > 0 && (!lua_isfunction(lua, value) || lua_iscfunction(lua, value));
    if (sure && lua_istable(lua, value)) {
        luaL_checkstack(lua, 8, NULL);
        oh_lua_push_contents(lua, value);
        sure = !lua_getmetatable(lua, value + 1);
        for (lua_pushnil(lua); sure && lua_next(lua, value + 1);) {
            lua_pushvalue(lua, -2);
            for (int key_then_value = 0; sure && key_then_value < 2; key_then_value++)
                sure = leads_to_no_lua(lua, patience);
        }
    }
    lua_settop(lua, value - 1);
    return sure;
}

bool oh_function_is_brief(oh_translation *translation)
{
    int patience = 400;
    oh_code_view code = oh_view_code(translation);
    if (code.proto->code_count >= OH_INSTRUCTIONS_PER_CHECK || code.proto->child_count)
        return false;
    for (uint32_t pc = 0; pc < code.proto->code_count;) {
        struct instruction i = decode(code.proto->code[pc]);
        if ((i.op == OP_JMP && i.jump < 0) || i.op == OP_FORLOOP || i.op == OP_TFORLOOP || i.op == OP_SETTABUP)
            return false;
        if (i.op != OP_GETUPVAL && i.op != OP_GETTABUP)
            pc++;
        else if (!oh_push_upvalue_path(translation->lua, &code, &pc) || !leads_to_no_lua(translation->lua, &patience))
            return false;
    }
    return true;
}
