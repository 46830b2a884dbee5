/* What a rule's function closes over is frozen, so to a routine it is all constants. */
#include "lua/routines/routine.h"

enum { DEEPEST_VALUE = 16, LARGEST_TABLE = 1000 };

static const oh_value opaque = {.type = OH_TYPE_OPAQUE};

void *oh_translation_memory(oh_translation *translation, size_t size)
{
    void *block = oh_arena_zeroed(&translation->rules->arena, size);
    if (!block)
        oh_lua_out_of_memory(translation->lua);
    return block;
}

void *oh_translation_scratch(oh_translation *translation, size_t size)
{
    void *block = oh_arena_zeroed(&translation->scratch, size);
    if (!block)
        oh_lua_out_of_memory(translation->lua);
    return block;
}

static void *keep(oh_translation *translation, const void *data, size_t size)
{
    return memcpy(oh_translation_memory(translation, size), data, size);
}

/* A string that names nothing gets a symbol without meanings. */
oh_value oh_translate_string(oh_translation *translation, const char *text)
{
    const oh_symbol *symbol = oh_rules_symbol(translation->rules, text);
    if (!symbol)
        symbol = keep(translation, &(oh_symbol){.name = keep(translation, text, strlen(text) + 1)}, sizeof *symbol);
    return (oh_value){.type = OH_TYPE_NAME, .symbol = symbol};
}

static bool is_plain_string(lua_State *lua, int index)
{
    return lua_type(lua, index) == LUA_TSTRING && strlen(lua_tostring(lua, index)) == lua_rawlen(lua, index);
}

/* False unless the table on top of the stack is a short list with names beside it. */
static bool count_members(lua_State *lua, oh_table *table)
{
    lua_Integer last = 0;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        lua_Integer position = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        bool named = is_plain_string(lua, -2);
        last = position > last ? position : last;
        *(named ? &table->entry_count : &table->item_count) += 1;
        if ((!named && position <= 0) || table->entry_count + table->item_count > LARGEST_TABLE)
            return false;
    }
    return last == table->item_count;
}

static oh_value translate_table(oh_translation *translation)
{
    lua_State *lua = translation->lua;
    oh_table table = {.frozen = true};
    oh_lua_push_contents(lua, -1);
    int contents = lua_gettop(lua);
    if (lua_getmetatable(lua, contents) || !count_members(lua, &table))
        return opaque;
    table.items = oh_translation_memory(translation, table.item_count * sizeof *table.items);
    table.entries = oh_translation_memory(translation, table.entry_count * sizeof *table.entries);
    oh_lua_sorted_keys(lua, contents);
    for (uint32_t i = 0; i < table.item_count + table.entry_count; i++) {
        const char *key = lua_rawgeti(lua, contents + 1, i + 1) == LUA_TSTRING ? lua_tostring(lua, -1) : NULL;
        lua_rawget(lua, contents);
        oh_value value = oh_translate_value(translation);
        if (key)
            table.entries[i - table.item_count] =
                (struct oh_record_entry){keep(translation, key, strlen(key) + 1), value};
        else
            table.items[i] = value;
    }
    return (oh_value){.type = OH_TYPE_TABLE, .table = keep(translation, &table, sizeof table)};
}

static oh_value translate_object(oh_translation *translation)
{
    lua_State *lua = translation->lua;
    const oh_curve *curve = oh_lua_userdata(lua, -1, OH_LUA_CURVE_META);
    if (curve) {
        oh_curve copy = {keep(translation, curve->keys, curve->count * sizeof *curve->keys), curve->count,
                         curve->stepped};
        return (oh_value){.type = OH_TYPE_CURVE, .curve = keep(translation, &copy, sizeof copy)};
    }
    if (lua_istable(lua, -1))
        return translate_table(translation);
    const oh_routine *routine =
        lua_isfunction(lua, -1) && !lua_iscfunction(lua, -1) ? oh_translate_function(translation) : NULL;
    return routine ? (oh_value){.type = OH_TYPE_ROUTINE, .routine = routine} : opaque;
}

/* Notes the value of the object on top of the stack, and returns where. */
static oh_value *remember(oh_translation *translation, oh_value value)
{
    oh_value *kept = oh_translation_scratch(translation, sizeof *kept);
    *kept = value;
    lua_pushvalue(translation->lua, -1);
    lua_pushlightuserdata(translation->lua, kept);
    lua_rawset(translation->lua, translation->known);
    return kept;
}

static oh_value translate_once(oh_translation *translation)
{
    lua_State *lua = translation->lua;
    luaL_checkstack(lua, 12, NULL);
    lua_pushvalue(lua, -1);
    lua_rawget(lua, translation->known);
    oh_value *value = lua_touserdata(lua, -1);
    lua_pop(lua, 1);
    if (value || translation->depth == DEEPEST_VALUE)
        return value ? *value : opaque;
    /* To whatever it holds, it is opaque, so no routine recurses. */
    value = remember(translation, opaque);
    translation->depth++;
    *value = translate_object(translation);
    translation->depth--;
    return *value;
}

oh_value oh_translate_value(oh_translation *translation)
{
    lua_State *lua = translation->lua;
    int index = lua_gettop(lua);
    oh_value value;
    switch (lua_type(lua, index)) {
    case LUA_TNIL:
        value = OH_NIL;
        break;
    case LUA_TBOOLEAN:
        value = oh_boolean_value(lua_toboolean(lua, index));
        break;
    case LUA_TNUMBER:
        value = oh_number_value(lua_tonumber(lua, index));
        if (lua_isinteger(lua, index))
            value = fabs(value.number) < OH_EXACT_INTEGERS ? oh_integer_value(value.number) : opaque;
        break;
    case LUA_TSTRING:
        value = is_plain_string(lua, index) ? oh_translate_string(translation, lua_tostring(lua, index)) : opaque;
        break;
    default:
        value = translate_once(translation);
    }
    lua_settop(lua, index - 1);
    return value;
}

/* `name` is a global's, or "math.name", or one of the maths functions. */
static void know(oh_translation *translation, const char *name, oh_value value)
{
    lua_State *lua = translation->lua;
    const char *dot = strchr(name, '.');
    lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_GLOBALS);
    if (dot || value.type == OH_TYPE_MATHS)
        lua_getfield(lua, -1, "math");
    lua_getfield(lua, -1, dot ? dot + 1 : name);
    remember(translation, value);
    lua_settop(lua, translation->known);
}

static int translate_all(lua_State *lua)
{
    oh_translation *translation = lua_touserdata(lua, 1);
    oh_program *program = translation->rules->program;
    lua_createtable(lua, 0, 64);
    translation->known = lua_gettop(lua);
    know(translation, "ipairs", (oh_value){.type = OH_TYPE_IPAIRS});
    for (uint32_t op = OH_OP_MIN; op < OH_OPERATOR_COUNT; op++)
        know(translation, oh_operators[op].name, (oh_value){.type = OH_TYPE_OPERATOR, .field = op});
    for (uint32_t i = 0; oh_maths_functions[i].name; i++)
        know(translation, oh_maths_functions[i].name, (oh_value){.type = OH_TYPE_MATHS, .field = i});
    for (uint32_t id = 0; id < OH_WORD_COUNT; id++)
        if (oh_words[id].shapes >> OH_SHAPE_NOTHING & 1 && !(oh_words[id].flags & OH_WORD_HOST_ONLY))
            know(translation, oh_words[id].name, oh_verb_value(&oh_words[id]));
    program->functions = oh_translation_memory(translation, program->function_count * sizeof *program->functions);
    for (uint32_t i = 0; i < program->function_count; i++, lua_settop(lua, translation->known)) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_FIRST_FUNCTION + i);
        lua_pushvalue(lua, -1);
        oh_value value = oh_translate_value(translation);
        if (value.type == OH_TYPE_ROUTINE)
            program->functions[i].routine = value.routine;
        else
            program->functions[i].is_brief = oh_function_is_brief(translation);
    }
    return 0;
}

void oh_routines_make(oh_vm *vm, oh_rules *rules, oh_report *report)
{
    oh_translation translation = {vm->lua, rules, .scratch.allocator = vm->allocator};
    report->out_of_memory |= vm->function_count && !oh_vm_protect(vm, translate_all, &translation);
    oh_arena_free(&translation.scratch);
}
