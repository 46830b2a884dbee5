/* Turns the Lua values that a script declared into syntax, with a line for each. */
#include "core/hash.h"
#include "lua/vm.h"

enum { ENTRIES_AT_ONCE = 8, TABLE_ROOM = 2 * ENTRIES_AT_ONCE + 12 };

void *oh_lua_load_memory(lua_State *lua, size_t size)
{
    oh_vm *vm = oh_vm_of(lua);
    vm->bytes_left -= (double)size;
    if (vm->bytes_left < 0)
        oh_lua_fail(lua, OH_CODE_BUDGET, "the definitions ran past their budget of memory (%s)", vm->byte_limit);
    void *block = oh_arena_zeroed(&vm->load->arena, size);
    if (!block)
        oh_lua_out_of_memory(lua);
    return block;
}

const char *oh_lua_load_string(lua_State *lua, int index)
{
    size_t size;
    const char *text = lua_tolstring(lua, index, &size);
    if (strlen(text) != size)
        oh_lua_fail(lua, OH_CODE_BAD_VALUE, "a name or text cannot hold a zero byte");
    return memcpy(oh_lua_load_memory(lua, size + 1), text, size);
}

void oh_lua_seal(lua_State *lua, oh_syntax *syntax)
{
    oh_syntax_seal(syntax);
    double deepest = oh_vm_of(lua)->rules->limits.nesting;
    if (syntax->depth > deepest)
        oh_lua_fail(lua, OH_CODE_LIMIT, "this formula or table is nested past the limit of %s deep (nesting)",
                    OH_NUMBER(deepest));
}

oh_value oh_lua_quote_curve(lua_State *lua, const oh_curve *curve)
{
    oh_curve *copy = oh_lua_load_memory(lua, sizeof *copy);
    size_t size = curve->count * sizeof(oh_curve_key);
    *copy = (oh_curve){memcpy(oh_lua_load_memory(lua, size), curve->keys, size), curve->count, curve->stepped};
    return (oh_value){.type = OH_TYPE_CURVE, .curve = copy};
}

static oh_value quote_constant(lua_State *lua, int index)
{
    switch (lua_type(lua, index)) {
    case LUA_TNUMBER:
        return oh_number_value(lua_tonumber(lua, index));
    case LUA_TBOOLEAN:
        return oh_boolean_value(lua_toboolean(lua, index));
    case LUA_TSTRING:
        return oh_text_value(oh_lua_load_string(lua, index));
    default: {
        const oh_curve *curve = oh_lua_userdata(lua, index, OH_LUA_CURVE_META);
        return curve ? oh_lua_quote_curve(lua, curve) : OH_NIL;
    }
    }
}

/* Its code, and the plain values that it closes over. */
static uint64_t function_fingerprint(lua_State *lua, int index)
{
    oh_load *load = oh_vm_of(lua)->load;
    oh_arena_mark mark = oh_arena_here(&load->arena);
    lua_pushvalue(lua, index);
    uint64_t fingerprint = oh_lua_proto(lua)->fingerprint;
    for (int i = 1; lua_getupvalue(lua, index, i); i++, lua_pop(lua, 1)) {
        oh_syntax constant = {.value = quote_constant(lua, -1)};
        oh_syntax_seal(&constant);
        fingerprint = oh_hash_mix(fingerprint, constant.fingerprint);
    }
    lua_pop(lua, 1);
    oh_arena_rewind(&load->arena, mark);
    return fingerprint;
}

/* Functions are numbered in the order in which they are first declared, which is the same in every VM. */
static const oh_syntax *quote_function(lua_State *lua, int index, oh_place place)
{
    oh_vm *vm = oh_vm_of(lua);
    oh_vm_reach_out(vm);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_NUMBERS);
    lua_pushvalue(lua, index);
    lua_rawget(lua, -2);
    oh_syntax *syntax = lua_touserdata(lua, -1);
    if (!syntax) {
        bool in_lua = !lua_iscfunction(lua, index);
        if (!in_lua)
            oh_report_error(vm->load->report, OH_CODE_WRONG_TYPE, place,
                            "a built-in function stands here without being called; add its parentheses, as commit()");
        syntax = oh_lua_load_memory(lua, sizeof *syntax);
        *syntax = (oh_syntax){.kind = OH_SYNTAX_FUNCTION,
                              .id = vm->function_count,
                              .place = in_lua ? oh_lua_function_place(lua, index) : place,
                              .fingerprint = in_lua && vm->load->first ? function_fingerprint(lua, index) : 0};
        lua_pushvalue(lua, index);
        lua_rawseti(lua, LUA_REGISTRYINDEX, OH_LUA_FIRST_FUNCTION + vm->function_count);
        vm->function_count++;
        lua_pushvalue(lua, index);
        lua_pushlightuserdata(lua, syntax);
        lua_rawset(lua, -4);
    }
    lua_pop(lua, 2);
    return syntax;
}

static oh_place place_of(const oh_outline_entry *entry, oh_place otherwise)
{
    return entry ? (oh_place){otherwise.file, entry->line} : otherwise;
}

/* Leaves each named key and its value on the stack. */
static void count_entries(lua_State *lua, int table, oh_syntax *syntax)
{
    lua_Integer last = 0;
    for (lua_pushnil(lua); lua_next(lua, table);) {
        if (lua_type(lua, -2) == LUA_TSTRING) {
            if (++syntax->entry_count % ENTRIES_AT_ONCE == 0)
                luaL_checkstack(lua, TABLE_ROOM, "a table has too many keys");
            lua_pushvalue(lua, -2);
            continue;
        }
        lua_Integer position = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        syntax->count += position > 0;
        last = position > last ? position : last;
        if (position <= 0)
            last = LUA_MAXINTEGER;
        lua_pop(lua, 1);
    }
    if (last == syntax->count)
        return;
    oh_report_error(oh_vm_of(lua)->load->report, OH_CODE_WRONG_TYPE, syntax->place,
                    "this table has a nil among its values, or a key that is not a name; remove it, or for numbers as "
                    "keys write curve { ... }");
    syntax->count = 0;
    while (lua_rawgeti(lua, table, syntax->count + 1) != LUA_TNIL)
        syntax->count++, lua_pop(lua, 1);
    lua_pop(lua, 1);
}

/* Lua keeps the last of two equal keys, and says nothing. */
static void check_written_once(lua_State *lua, const oh_outline_entry *first, const oh_entry *entry)
{
    const oh_outline_entry *again = oh_outline_key(&(oh_outline_table){.entries = first->next}, entry->key);
    if (again)
        oh_report_error(oh_vm_of(lua)->load->report, OH_CODE_DUPLICATE, place_of(again, entry->place),
                        "'%s' is written twice in this table: also on line %d; keep one, or for two rules write a "
                        "list, as OnHit = { { ... }, { ... } }",
                        entry->key, (int)first->line);
}

static void quote_table(lua_State *lua, int table, oh_syntax *syntax, const oh_outline_table *outline, uint32_t depth)
{
    syntax->kind = OH_SYNTAX_TABLE;
    count_entries(lua, table, syntax);
    oh_lua_charge(lua, syntax->count + syntax->entry_count);
    syntax->items = oh_lua_load_memory(lua, syntax->count * sizeof(oh_syntax *));
    syntax->entries = oh_lua_load_memory(lua, syntax->entry_count * sizeof(oh_entry));
    const oh_outline_entry *written = oh_outline_next_item(outline, NULL);
    for (uint32_t i = 0; i < syntax->count; i++) {
        lua_rawgeti(lua, table, i + 1);
        syntax->items[i] = oh_lua_quote(lua, lua_gettop(lua), place_of(written, syntax->place),
                                        written ? written->table : NULL, depth + 1);
        written = written ? oh_outline_next_item(outline, written) : NULL;
        lua_pop(lua, 1);
    }
    /* Until they are sorted, an entry's line is where its value lies on the stack. */
    for (int i = 0; i < (int)syntax->entry_count; i++)
        syntax->entries[i] = (oh_entry){oh_lua_load_string(lua, table + 1 + 2 * i), .place.line = table + 2 + 2 * i};
    oh_entries_sort(syntax->entries, syntax->entry_count);
    for (oh_entry *entry = syntax->entries; entry < syntax->entries + syntax->entry_count; entry++) {
        int value = entry->place.line;
        written = syntax->entry_count <= 1000 ? oh_outline_key(outline, entry->key) : NULL;
        entry->place = place_of(written, syntax->place);
        if (written)
            check_written_once(lua, written, entry);
        entry->value = oh_lua_quote(lua, value, entry->place, written ? written->table : NULL, depth + 1);
    }
}

const oh_syntax *oh_lua_quote(lua_State *lua, int index, oh_place place, const oh_outline_table *outline,
                              uint32_t depth)
{
    int type = lua_type(lua, index);
    if (type > LUA_TSTRING)
        luaL_checkstack(lua, TABLE_ROOM, NULL);
    oh_syntax **stand_in = type == LUA_TUSERDATA ? oh_lua_userdata(lua, index, OH_LUA_STAND_IN_META) : NULL;
    if (stand_in) {
        (*stand_in)->used = true;
        return *stand_in;
    }
    if (type == LUA_TFUNCTION)
        return quote_function(lua, index, place);
    double deepest = oh_vm_of(lua)->rules->limits.nesting;
    if (depth > deepest)
        oh_lua_fail(lua, OH_CODE_LIMIT, "a table holds itself, or is nested past the limit of %s deep (nesting)",
                    OH_NUMBER(deepest));
    oh_syntax *syntax = oh_lua_load_memory(lua, sizeof *syntax);
    syntax->place = place;
    if (type == LUA_TTABLE) {
        int top = lua_gettop(lua);
        oh_lua_push_contents(lua, index);
        quote_table(lua, top + 1, syntax, outline, depth);
        lua_settop(lua, top);
    } else {
        syntax->value = quote_constant(lua, index);
    }
    oh_lua_seal(lua, syntax);
    return syntax;
}
