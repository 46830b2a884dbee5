/* Fields and verbs in Lua functions. They are looked up in the vocabulary, and have the same bodies as compiled ones.
 */
#include "lua/handles.h"
#include "lua/routines/routine.h"

static _Noreturn void fail_gone(lua_State *lua, oh_type type)
{
    if (type == OH_TYPE_MESSAGE || type == OH_TYPE_DATA)
        oh_lua_fail(lua, OH_CODE_STALE, "this hit or event is over; copy what you need of it into state");
    oh_lua_fail(lua, OH_CODE_STALE, "this is %s that is gone",
                oh_type_phrase(type == OH_TYPE_UNIT ? type : OH_TYPE_INSTANCE));
}

/* The handle that a metamethod was called on. */
static oh_value present_receiver(lua_State *lua)
{
    bool gone;
    oh_value receiver = oh_lua_handle(lua, 1, &gone);
    if (gone)
        fail_gone(lua, receiver.type);
    return receiver;
}

static int push_reply(lua_State *lua, oh_reply reply)
{
    if (reply.count)
        oh_lua_push(lua, reply.value, reply.value.field);
    if (reply.count == 2)
        lua_pushstring(lua, oh_reason_name(reply.reason));
    return reply.count;
}

static int call_method(lua_State *lua, oh_word_id verb);

/* A function for each verb, as one without upvalues is the quickest for Lua to push and to call. */
#define OH_FIELD(id, ...)
#define OH_VERB(id, ...)                                                                                               \
    static int method_##id(lua_State *lua)                                                                             \
    {                                                                                                                  \
        return call_method(lua, OH_WORD_##id);                                                                         \
    }
#include "rules/words.inc"

static const lua_CFunction methods[OH_WORD_COUNT] = {
#define OH_FIELD(id, ...)
#define OH_VERB(id, ...) [OH_WORD_##id] = method_##id,
#include "rules/words.inc"
};

static int push_verb(lua_State *lua, const oh_word *word)
{
    lua_pushcfunction(lua, methods[oh_word_index(word)]);
    return 1;
}

/* Whether Lua is still going over what a routine did before it gave up. */
OH_INLINE bool replaying(lua_State *lua)
{
    return OH_UNLIKELY(oh_vm_of(lua)->replay != oh_vm_of(lua)->replay_end);
}

static OH_COLD int replay(lua_State *lua)
{
    oh_reply reply = *oh_vm_of(lua)->replay++;
    if (reply.failed)
        oh_lua_raise_fault(lua);
    return reply.value.type == OH_TYPE_VERB ? push_verb(lua, reply.value.word) : push_reply(lua, reply);
}

/* A mistake in one of a scenario's own actions joins errors(), as one in a rule does. */
static int conclude(lua_State *lua, const oh_word *word, oh_call *call, bool sound, oh_arena_mark mark)
{
    oh_vm *vm = oh_vm_of(lua);
    bool by_host = vm->scenario && !vm->world->query_depth;
    if (!sound && (!by_host || word->flags & OH_WORD_HOST_ONLY || !(word->flags & OH_WORD_ACTS)))
        oh_lua_raise_fault(lua);
    if (!sound)
        oh_scenario_take_fault(lua);
    int count = sound ? push_reply(lua, oh_verb_reply(word, call)) : 0;
    if (by_host)
        return count + oh_scenario_finish_call(lua, call);
    oh_arena_rewind(&vm->world->scratch, mark);
    return count;
}

int oh_lua_call_verb(lua_State *lua, const oh_word *word, oh_value receiver, int first)
{
    if (replaying(lua))
        return replay(lua);
    oh_world *world = oh_vm_of(lua)->world;
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    oh_call call;
    oh_call_begin(&call, receiver);
    bool sound = (!word->triggers || oh_lua_check_stage(world, word->name, word->triggers)) &&
                 oh_lua_read_arguments(lua, &call, word, first) && oh_verb_call(world, oh_word_index(word), &call);
    call.receiver = receiver;
    return conclude(lua, word, &call, sound, mark);
}

static OH_NOINLINE int call_method(lua_State *lua, oh_word_id verb)
{
    const oh_word *word = &oh_words[verb];
    bool gone;
    oh_value receiver = oh_lua_handle(lua, 1, &gone);
    if (gone && receiver.type == OH_TYPE_INSTANCE && word->flags & OH_WORD_WHEN_GONE)
        return 0;
    if (gone)
        fail_gone(lua, receiver.type);
    if (receiver.type == OH_TYPE_GROUP && word->flags & OH_WORD_ACTS)
        oh_lua_charge(lua, (double)OH_STEPS_PER_MEMBER * receiver.group->count);
    if (!oh_verb_suits(oh_vm_of(lua)->world, word, receiver))
        oh_lua_fail(lua, OH_CODE_WRONG_TYPE, "'%s' is a verb; call it with a colon, as :%s(...)", word->name,
                    word->name);
    return oh_lua_call_verb(lua, word, receiver, 2);
}

static int read_gone(lua_State *lua, oh_type type, const oh_symbol *symbol)
{
    const oh_word *word = oh_symbol_word(symbol, type == OH_TYPE_UNIT ? OH_SHAPE_UNIT : OH_SHAPE_INSTANCE);
    bool answers = word && ((type == OH_TYPE_UNIT && word->topics == OH_TOPIC_LIFE) ||
                            (type == OH_TYPE_INSTANCE && word->flags & OH_WORD_WHEN_GONE));
    if (!answers)
        fail_gone(lua, type);
    if (word->params)
        return push_verb(lua, word);
    oh_lua_push(lua, (oh_value){.type = word->type}, word->flags & OH_WORD_WHOLE);
    return 1;
}

static bool read_declared(lua_State *lua, oh_value holder, oh_value *value)
{
    oh_world *world = oh_vm_of(lua)->world;
    const oh_layout *layout = oh_declared_fields(world, holder);
    const char *name = lua_tostring(lua, 2);
    if (!layout || (holder.type == OH_TYPE_MESSAGE && oh_layout_find(layout, name) == OH_NONE))
        return false;
    uint32_t field = oh_field_index(world, layout, holder.type == OH_TYPE_STATE ? "'state'" : "hit_fields", name);
    if (field == OH_NONE)
        oh_lua_raise_fault(lua);
    *value = oh_declared_field_read(world, holder, layout, field);
    return true;
}

static _Noreturn void fail_no_word(lua_State *lua, oh_value receiver)
{
    oh_world *world = oh_vm_of(lua)->world;
    const char *name = oh_lua_text(lua, 2);
    oh_rules_explain_no_word(world->rules, oh_shape_of(world, receiver), oh_declared_fields(world, receiver), name,
                             oh_fault_text(world, OH_CODE_UNKNOWN_KEY));
    oh_lua_raise_fault(lua);
}

static OH_NOINLINE int read_any_member(lua_State *lua, oh_value receiver, const oh_symbol *symbol)
{
    oh_world *world = oh_vm_of(lua)->world;
    bool named = symbol || lua_type(lua, 2) == LUA_TSTRING;
    const oh_word *word = oh_member_word(symbol, receiver, oh_shape_of(world, receiver));
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    oh_value value;
    if (!named && (receiver.type == OH_TYPE_GROUP || receiver.type == OH_TYPE_LIST)) {
        value = oh_member_read(world, receiver, lua_tonumber(lua, 2));
    } else if (named && receiver.type >= OH_TYPE_MESSAGE && read_declared(lua, receiver, &value)) {
        word = NULL;
    } else if (!word) {
        fail_no_word(lua, receiver);
    } else if (word->params) {
        return push_verb(lua, word);
    } else if (word->triggers && world->frame->stage != OH_NONE &&
               !oh_lua_check_stage(world, word->name, word->triggers)) {
        oh_lua_raise_fault(lua);
    } else {
        value = oh_field_read(world, oh_word_index(word), receiver);
    }
    oh_lua_push(lua, value, word && word->flags & OH_WORD_WHOLE);
    oh_arena_rewind(&world->scratch, mark);
    return 1;
}

static int read_collection_member(lua_State *lua)
{
    if (replaying(lua))
        return replay(lua);
    oh_value receiver = present_receiver(lua);
    return read_any_member(lua, receiver, oh_lua_symbol(lua, 2));
}

static int read_handle_member(lua_State *lua)
{
    if (replaying(lua))
        return replay(lua);
    bool gone;
    oh_world *world = oh_vm_of(lua)->world;
    oh_value receiver = oh_handle_read(world, lua_touserdata(lua, 1), &gone);
    const oh_symbol *symbol = receiver.type != OH_TYPE_STATE ? oh_lua_symbol(lua, 2) : NULL;
    if (OH_UNLIKELY(gone))
        return read_gone(lua, receiver.type, symbol);
    if (receiver.type == OH_TYPE_UNIT && symbol && symbol->meanings & OH_MEANS_STAT) {
        lua_pushnumber(lua, receiver.unit->cells[symbol->attribute]);
        return 1;
    }
    /* Most reads are of a verb, a unit or a number, none of which needs scratch memory. */
    oh_shape shape = oh_built_in_shape(world, receiver);
    const oh_word *word = shape ? oh_symbol_word(symbol, shape) : NULL;
    if (word && word->params)
        return push_verb(lua, word);
    if (!word || !oh_field_is_plain(word) || !oh_stage_allows(world, word->triggers))
        return read_any_member(lua, receiver, symbol);
    oh_value value = oh_field_read(world, oh_word_index(word), receiver);
    if (value.type == OH_TYPE_NUMBER)
        lua_pushnumber(lua, value.number);
    else
        oh_lua_push_handle(lua, value);
    return 1;
}

static bool give_one_field(lua_State *lua, oh_call *call)
{
    oh_world *world = oh_vm_of(lua)->world;
    oh_record *record = oh_record_make(&world->scratch, 1);
    if (!record)
        return oh_out_of_memory(world);
    record->entries->name = lua_tostring(lua, 2);
    call->args[OH_ARG_FIELDS] = (oh_value){.type = OH_TYPE_RECORD, .record = record};
    call->given = (uint64_t)1 << OH_ARG_FIELDS;
    return oh_lua_read(lua, 3, &(oh_param){.name = record->entries->name, .type = OH_TYPE_ANY},
                       &record->entries->value);
}

static int write_member(lua_State *lua)
{
    if (replaying(lua))
        return replay(lua);
    oh_world *world = oh_vm_of(lua)->world;
    oh_value receiver = present_receiver(lua);
    if (lua_type(lua, 2) != LUA_TSTRING)
        oh_lua_fail(lua, OH_CODE_MISPLACED, "a member of %s cannot be assigned; a list has push, remove and clear",
                    oh_type_phrase(receiver.type));
    const char *name = lua_tostring(lua, 2);
    const oh_word *word = oh_assigning_word(world, receiver);
    if (!word)
        oh_lua_fail(lua, OH_CODE_MISPLACED, "'%.200s' cannot be assigned; %s", name,
                    receiver.type == OH_TYPE_UNIT
                        ? "use unit:set or unit:change for an attribute, and state for anything else"
                        : "values of your own go in self.state");
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    oh_call call;
    oh_call_begin(&call, receiver);
    const oh_param *option = receiver.type == OH_TYPE_MESSAGE ? oh_option_named(word->params, name) : NULL;
    if (receiver.type == OH_TYPE_MESSAGE && !option) {
        oh_options_explain_unknown(word, word->params, name, oh_fault_text(world, OH_CODE_UNKNOWN_KEY));
        oh_lua_raise_fault(lua);
    }
    bool sound = oh_lua_check_stage(world, name, option && option->triggers ? option->triggers : word->triggers) &&
                 (option ? oh_lua_read_argument(lua, &call, word, option, 3) : give_one_field(lua, &call)) &&
                 oh_verb_call(world, oh_word_index(word), &call);
    conclude(lua, word, &call, sound, mark);
    return 0;
}

bool oh_lua_runs_verbs(lua_CFunction function)
{
    for (int id = 0; function && id < OH_WORD_COUNT; id++)
        if (function == methods[id])
            return true;
    return function == write_member;
}

static int read_size(lua_State *lua)
{
    if (replaying(lua))
        return replay(lua);
    oh_value collection = present_receiver(lua);
    lua_pushinteger(lua, oh_collection_size(oh_vm_of(lua)->world, collection));
    return 1;
}

static int describe(lua_State *lua)
{
    bool gone;
    oh_value value = oh_lua_handle(lua, 1, &gone);
    if (gone)
        lua_pushfstring(lua, "%s that is gone", oh_type_phrase(value.type));
    else if (value.type == OH_TYPE_UNIT)
        lua_pushfstring(lua, "%s#%I", value.unit->kind->name, (lua_Integer)oh_id_serial(value.unit->id));
    else
        lua_pushstring(lua, value.type == OH_TYPE_INSTANCE ? value.instance->def->name : oh_type_phrase(value.type));
    return 1;
}

static int next_member(lua_State *lua)
{
    lua_Integer place = luaL_checkinteger(lua, 2);
    lua_pushinteger(lua, place < LUA_MAXINTEGER ? place + 1 : 0);
    return lua_geti(lua, 1, lua_tointeger(lua, -1)) == LUA_TNIL ? 1 : 2;
}

static int walk_members(lua_State *lua)
{
    lua_pushcfunction(lua, next_member);
    lua_pushvalue(lua, 1);
    lua_pushinteger(lua, 0);
    return 3;
}

static void push_metatable(lua_State *lua, const char *name, bool sized)
{
    static const luaL_Reg events[] = {
        {"__len", read_size},     {"__pairs", walk_members},        {"__newindex", write_member},
        {"__tostring", describe}, {"__concat", oh_lua_concatenate}, {NULL, NULL}};
    oh_lua_metatable(lua, name, sized ? events : events + 2);
    lua_pushcfunction(lua, sized ? read_collection_member : read_handle_member);
    lua_setfield(lua, -2, "__index");
}

void oh_open_bindings(lua_State *lua)
{
    push_metatable(lua, "group", true);
    lua_rawseti(lua, LUA_REGISTRYINDEX, OH_LUA_GROUP_META);
    push_metatable(lua, "list", true);
    lua_rawseti(lua, LUA_REGISTRYINDEX, OH_LUA_LIST_META);
    push_metatable(lua, "unit, instance or event", false);
    lua_pushlightuserdata(lua, NULL);
    lua_insert(lua, -2);
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}
