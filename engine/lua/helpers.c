/* The functions that work on stand-ins and on plain values alike: operators, curves, steps and the plain verbs. */
#include "lua/words.h"

static bool any_stand_in(lua_State *lua)
{
    for (int i = lua_gettop(lua); i > 0; i--)
        if (oh_lua_is_stand_in(lua, i))
            return true;
    return false;
}

static double number_at(lua_State *lua, int index, const char *name)
{
    if (lua_type(lua, index) != LUA_TNUMBER)
        oh_lua_fail(lua, OH_CODE_WRONG_TYPE, "%s takes numbers, but got %s", name, luaL_typename(lua, index));
    return lua_tonumber(lua, index);
}

static int apply_operator(lua_State *lua)
{
    oh_op op = (oh_op)lua_tointeger(lua, lua_upvalueindex(1));
    const oh_operator *operator_ = &oh_operators[op];
    int count = lua_gettop(lua);
    if (op >= OH_OP_ALL && op <= OH_OP_NONE && count == 1 && lua_istable(lua, 1))
        oh_lua_fail(lua, OH_CODE_WRONG_TYPE, "%s takes its conditions in parentheses, as %s(a, b), not in a table",
                    operator_->name, operator_->name);
    if (any_stand_in(lua)) {
        oh_lua_push_stand_in(lua, (oh_syntax){.kind = OH_SYNTAX_OPERATOR, .id = op}, 1);
        return 1;
    }
    if (op < OH_OP_CLAMP)
        return lua_tocfunction(lua, lua_upvalueindex(2))(lua);
    if (count < operator_->fewest || (operator_->most && count > operator_->most))
        oh_lua_fail(lua, OH_CODE_MISSING_KEY, "%s takes %s%d values, but got %d", operator_->name,
                    operator_->most ? "" : "at least ", operator_->fewest, count);
    uint32_t holding = 0;
    for (int i = 1; i <= count; i++)
        holding += lua_toboolean(lua, i);
    const char *name = operator_->name;
    if (op == OH_OP_CLAMP)
        lua_pushnumber(lua, oh_clamp(number_at(lua, 1, name), number_at(lua, 2, name), number_at(lua, 3, name)));
    else if (op <= OH_OP_AT_MOST)
        lua_pushboolean(lua, oh_operate(op, number_at(lua, 1, name), number_at(lua, 2, name)) != 0);
    else if (op == OH_OP_CHOOSE)
        lua_pushvalue(lua, lua_toboolean(lua, 1) ? 2 : 3);
    else if (op == OH_OP_SAME)
        lua_pushboolean(lua, oh_lua_same(lua));
    else
        lua_pushboolean(lua, oh_quantifier_holds(op, holding, (uint32_t)count));
    return 1;
}

static int call_curve(lua_State *lua)
{
    const oh_curve *curve = lua_touserdata(lua, 1);
    lua_settop(lua, 2);
    if (oh_lua_is_stand_in(lua, 2)) {
        oh_lua_need_loading(lua);
        oh_lua_push_stand_in(lua, (oh_syntax){.kind = OH_SYNTAX_CURVE, .value = oh_lua_quote_curve(lua, curve)}, 2);
    } else {
        lua_pushnumber(lua, oh_curve_at(curve, number_at(lua, 2, "a curve")));
    }
    return 1;
}

static bool read_interpolation(lua_State *lua)
{
    const char *word = lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1) : "";
    if (strcmp(word, "step") != 0 && strcmp(word, "linear") != 0)
        oh_lua_fail(lua, OH_CODE_BAD_VALUE, "a curve's 'interpolate' must be \"linear\" or \"step\"");
    return strcmp(word, "step") == 0;
}

oh_curve *oh_lua_push_curve(lua_State *lua, size_t room, oh_curve_key **keys)
{
    oh_curve *curve = lua_newuserdatauv(lua, sizeof *curve + room * sizeof **keys, 0);
    *keys = (oh_curve_key *)(curve + 1);
    *curve = (oh_curve){.keys = *keys};
    oh_lua_set_metatable(lua, OH_LUA_CURVE_META);
    return curve;
}

static int make_curve(lua_State *lua)
{
    if (!lua_istable(lua, 1))
        oh_lua_fail(lua, OH_CODE_WRONG_TYPE,
                    "curve takes a table, as in curve { 10, 20 } or curve { [0] = 1, [5] = 0 }");
    lua_settop(lua, 1);
    lua_Integer count = oh_lua_sorted_keys(lua, 1);
    oh_curve_key *keys;
    oh_curve *curve = oh_lua_push_curve(lua, (size_t)count, &keys);
    for (lua_Integer i = 1; i <= count; i++, lua_pop(lua, 2)) {
        lua_rawgeti(lua, 2, i);
        lua_pushvalue(lua, -1);
        lua_gettable(lua, 1);
        oh_curve_key key = {lua_tonumber(lua, -2), lua_tonumber(lua, -1)};
        if (lua_type(lua, -2) == LUA_TSTRING && strcmp(lua_tostring(lua, -2), "interpolate") == 0)
            curve->stepped = read_interpolation(lua);
        else if (lua_type(lua, -2) != LUA_TNUMBER)
            oh_lua_fail(lua, OH_CODE_UNKNOWN_KEY, "a curve has no key '%s'; its keys are numbers and 'interpolate'",
                        oh_lua_text(lua, -2));
        else if (lua_type(lua, -1) != LUA_TNUMBER || !isfinite(key.x) || !isfinite(key.y))
            oh_lua_fail(lua, OH_CODE_BAD_VALUE, "a curve holds plain, finite numbers, but not at its key %s",
                        OH_NUMBER(key.x));
        else
            keys[curve->count++] = key;
    }
    if (!curve->count)
        oh_lua_fail(lua, OH_CODE_MISSING_KEY, "a curve needs at least one value");
    return 1;
}

static int make_syntax(lua_State *lua)
{
    oh_syntax syntax = {.kind = (oh_syntax_kind)lua_tointeger(lua, lua_upvalueindex(1)),
                        .id = (uint32_t)lua_tointeger(lua, lua_upvalueindex(2))};
    if (syntax.kind == OH_SYNTAX_STEP && !oh_vm_of(lua)->load)
        oh_lua_fail(lua, OH_CODE_STAND_IN,
                    "%s is a step, so it belongs in a definition's 'steps', not in a function; %s",
                    oh_step_names[syntax.id],
                    oh_vm_of(lua)->scenario ? "a scenario lets time pass with advance"
                                            : "a rule that must wait applies an effect that has steps");
    oh_lua_push_stand_in(lua, syntax, 1);
    return 1;
}

static int call_plain_verb(lua_State *lua)
{
    const oh_vm *vm = oh_vm_of(lua);
    const oh_word *word = &oh_words[lua_tointeger(lua, lua_upvalueindex(2))];
    if (word->flags & OH_WORD_HOST_ONLY && (!vm->scenario || vm->load))
        oh_lua_fail(lua, OH_CODE_MISPLACED, "%s works only inside a scenario%s", word->name,
                    oh_word_index(word) == OH_WORD_HOST_SPAWN ? "; in a rule, write self.owner:spawn" : "");
    return vm->load ? make_syntax(lua) : oh_lua_call_verb(lua, word, OH_NIL, 1);
}

/* Sets a global, or for "math.name" a function of that library, to the closure on top of the stack. */
static void publish(lua_State *lua, const char *name)
{
    const char *dot = strchr(name, '.');
    if (!dot) {
        lua_setfield(lua, -2, name);
        return;
    }
    lua_getfield(lua, -2, "math");
    lua_insert(lua, -2);
    lua_setfield(lua, -2, dot + 1);
    lua_pop(lua, 1);
}

static void publish_maker(lua_State *lua, const char *name, lua_CFunction function, oh_syntax_kind kind, int id)
{
    lua_pushinteger(lua, kind);
    lua_pushinteger(lua, id);
    lua_pushcclosure(lua, function, 2);
    publish(lua, name);
}

void oh_open_helpers(lua_State *lua)
{
    for (int op = OH_OP_MIN; op < OH_OPERATOR_COUNT; op++) {
        lua_pushinteger(lua, op);
        lua_getfield(lua, -2, "math");
        lua_getfield(lua, -1, oh_operators[op].name + (op < OH_OP_CLAMP ? strlen("math.") : 0));
        lua_remove(lua, -2);
        lua_pushcclosure(lua, apply_operator, 2);
        publish(lua, oh_operators[op].name);
    }
    for (int id = 0; id < OH_WORD_COUNT; id++)
        if (oh_words[id].shapes >> OH_SHAPE_NOTHING & 1)
            publish_maker(lua, oh_words[id].name, call_plain_verb, OH_SYNTAX_WORD, id);
    for (int kind = 0; kind <= OH_STEP_REPEAT; kind++)
        if (oh_step_names[kind])
            publish_maker(lua, oh_step_names[kind], make_syntax, OH_SYNTAX_STEP, kind);
    publish_maker(lua, "list", make_syntax, OH_SYNTAX_LIST, 0);
    lua_pushcfunction(lua, make_curve);
    publish(lua, "curve");
    lua_pushnumber(lua, INFINITY);
    publish(lua, "forever");
    oh_lua_metatable(lua, "curve", (const luaL_Reg[]){{"__call", call_curve}, {NULL, NULL}});
    lua_rawseti(lua, LUA_REGISTRYINDEX, OH_LUA_CURVE_META);
}
