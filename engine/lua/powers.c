/* Makes Lua's `^` use oh_pow(). Left alone, Lua calls the C library's pow() in two places.
 *
 * Its parser works out `2 ^ 0.1` at once. So the source is compiled as `2 ^ #0.1`: that operator takes exactly the same
 * operand, and is never worked out. The bytecode then gets a move in place of the length.
 *
 * Its interpreter follows each OP_POW with an OP_MMBIN, which calls __pow and is skipped for numbers. So OP_POW becomes
 * a move that does nothing, and numbers get a __pow. `x ^ 2` is left as it is, since Lua makes that x * x. */
#include "lua/instruction.h"
#include "lua/lexer.h"
#include "lua/vm.h"

static bool is_followed_by_two(oh_lexer lexer)
{
    oh_lexer_advance(&lexer);
    if (!oh_lexer_is(&lexer, "2"))
        return false;
    oh_lexer_advance(&lexer);
    return *lexer.token != '.' && *lexer.token != '^';
}

/* Leaves `marked` empty if there is nothing to mark. */
static void mark_exponents(const char *text, size_t size, oh_text *marked)
{
    const char *copied = text;
    oh_lexer lexer = {.next = text};
    for (oh_lexer_advance(&lexer); *lexer.token; oh_lexer_advance(&lexer)) {
        if (*lexer.token != '^' || is_followed_by_two(lexer))
            continue;
        oh_text_append(marked, copied, (size_t)(lexer.next - copied));
        oh_text_append(marked, "#", 1);
        copied = lexer.next;
    }
    if (copied != text)
        oh_text_append(marked, copied, (size_t)(text + size - copied));
}

static void write_move(const oh_proto *proto, uint32_t pc, uint32_t to, uint32_t from, char *dump)
{
    uint32_t word = OP_MOVE | to << 7 | from << 16;
    memcpy(dump + proto->code_offset + pc * sizeof word, &word, sizeof word);
}

static void redirect_powers(const oh_proto *proto, char *dump)
{
    for (uint32_t pc = 1; pc < proto->code_count; pc++) {
        struct instruction power = decode(proto->code[pc]);
        if (power.op != OP_POW)
            continue;
        /* A base that is a numeral is loaded after the exponent. */
        uint32_t at = pc - 1;
        at -= decode(proto->code[at]).op == OP_EXTRAARG;
        at -= at && decode(proto->code[at]).op <= OP_LOADKX && decode(proto->code[at]).a == power.b;
        struct instruction mark = decode(proto->code[at]);
        if (mark.op == OP_LEN && mark.a == power.c)
            write_move(proto, at, mark.a, mark.b, dump);
        write_move(proto, pc, power.a, power.a, dump);
    }
    for (uint32_t i = 0; i < proto->child_count; i++)
        redirect_powers(&proto->children[i], dump);
}

static int load_redirected(lua_State *lua, const char *name)
{
    oh_vm *vm = oh_vm_of(lua);
    oh_lua_dump(lua);
    lua_pop(lua, 1);
    oh_arena arena = {.allocator = vm->allocator};
    const oh_proto *proto = oh_proto_read(vm->text.bytes, &arena);
    if (proto)
        redirect_powers(proto, vm->text.bytes);
    oh_arena_free(&arena);
    if (!proto)
        oh_lua_out_of_memory(lua);
    return luaL_loadbufferx(lua, vm->text.bytes, vm->text.size, name, "b");
}

int oh_lua_load_text(lua_State *lua, const char *text, size_t size, const char *name)
{
    oh_text *marked = &oh_vm_of(lua)->text;
    oh_text_clear(marked);
    if (memchr(text, '^', size))
        mark_exponents(text, size, marked);
    if (marked->failed)
        oh_lua_out_of_memory(lua);
    if (!marked->size)
        return luaL_loadbufferx(lua, text, size, name, "t");
    int status = luaL_loadbufferx(lua, marked->bytes, marked->size, name, "t");
    return status == LUA_OK ? load_redirected(lua, name) : status;
}

static int power(lua_State *lua)
{
    enum { COST = 20 }; /* In instructions. The hook will see if it was too much. */
    int has_base;
    int has_exponent;
    double base = lua_tonumberx(lua, 1, &has_base);
    double exponent = lua_tonumberx(lua, 2, &has_exponent);
    if (OH_LIKELY(has_base && has_exponent)) {
        lua_pushnumber(lua, oh_pow(base, exponent));
        oh_vm_of(lua)->instructions_left -= COST;
        return 1;
    }
    if (lua_isstring(lua, 2) || luaL_getmetafield(lua, 2, "__pow") == LUA_TNIL)
        return luaL_error(lua, "attempt to perform arithmetic on a %s value", luaL_typename(lua, has_base ? 2 : 1));
    lua_insert(lua, 1);
    lua_call(lua, 2, 1);
    return 1;
}

void oh_open_powers(lua_State *lua)
{
    static const luaL_Reg methods[] = {{"__pow", power}, {NULL, NULL}};
    lua_pushinteger(lua, 0);
    luaL_newlib(lua, methods);
    lua_setmetatable(lua, -2);
    /* Text that spells a number may be raised to a power too. */
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    luaL_setfuncs(lua, methods, 0);
    lua_pop(lua, 3);
}
