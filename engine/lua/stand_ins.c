/* Outside a function, `self`, `hit` and `event` only record what is done with them. */
#include "lua/vm.h"

/* The roots are made before any load, so each VM has its own. */
typedef struct root {
    oh_syntax *syntax;
    oh_syntax storage;
} root;

void oh_lua_need_loading(lua_State *lua)
{
    if (!oh_vm_of(lua)->load)
        oh_lua_fail(lua, OH_CODE_STAND_IN,
                    "a stand-in or a step cannot be used in a running function; take the real values as parameters, as "
                    "function(self, hit), and work the formula out from them");
}

bool oh_lua_is_stand_in(lua_State *lua, int index)
{
    return oh_lua_userdata(lua, index, OH_LUA_STAND_IN_META) != NULL;
}

static oh_syntax *stand_in_at(lua_State *lua, int index)
{
    oh_lua_need_loading(lua);
    oh_syntax **stand_in = oh_lua_userdata(lua, index, OH_LUA_STAND_IN_META);
    return stand_in ? *stand_in : NULL;
}

oh_syntax *oh_lua_push_stand_in(lua_State *lua, oh_syntax prototype, int first)
{
    oh_lua_need_loading(lua);
    oh_load *load = oh_vm_of(lua)->load;
    oh_syntax *syntax = oh_lua_load_memory(lua, sizeof *syntax);
    *syntax = prototype;
    syntax->place = oh_lua_place(lua, NULL);
    syntax->count = (uint32_t)(lua_gettop(lua) + 1 - first);
    if (syntax->count)
        syntax->items = oh_lua_load_memory(lua, syntax->count * sizeof(oh_syntax *));
    for (uint32_t i = 0; i < syntax->count; i++)
        syntax->items[i] = oh_lua_quote(lua, first + (int)i, syntax->place, NULL, 1);
    oh_lua_seal(lua, syntax);
    *(oh_syntax **)lua_newuserdatauv(lua, sizeof(oh_syntax *), 0) = syntax;
    oh_lua_set_metatable(lua, OH_LUA_STAND_IN_META);
    if (!load->first)
        return syntax;
    /* Most go straight into the next one, so few need watching. */
    while (load->stand_ins.count && load->stand_ins.items[load->stand_ins.count - 1]->used)
        load->stand_ins.count--;
    if (!OH_ARRAY_PUSH(&load->arena.allocator, load->stand_ins, syntax))
        oh_lua_out_of_memory(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_STAND_INS);
    lua_pushvalue(lua, -2);
    lua_rawseti(lua, -2, load->stand_ins.count);
    lua_pop(lua, 1);
    return syntax;
}

/* What is made of a mistake that was already reported is one too. */
static int pass_on_mistake(lua_State *lua)
{
    oh_lua_push_stand_in(lua, (oh_syntax){.kind = OH_SYNTAX_MISTAKE, .used = true}, 1);
    return 1;
}

static int push_member(lua_State *lua, oh_syntax *base, const char *name)
{
    if (base->kind == OH_SYNTAX_MISTAKE)
        return pass_on_mistake(lua);
    base->used = true;
    oh_lua_push_stand_in(lua, (oh_syntax){.kind = name ? OH_SYNTAX_FIELD : OH_SYNTAX_INDEX, .base = base, .name = name},
                         lua_gettop(lua) + (name != NULL));
    return 1;
}

static int read_member(lua_State *lua)
{
    oh_syntax *base = stand_in_at(lua, 1);
    return push_member(lua, base, lua_type(lua, 2) == LUA_TSTRING ? oh_lua_load_string(lua, 2) : NULL);
}

static int read_size(lua_State *lua)
{
    return push_member(lua, stand_in_at(lua, 1), "size");
}

static int complain(lua_State *lua, const char *message)
{
    oh_lua_need_loading(lua);
    oh_report_error(oh_vm_of(lua)->load->report, OH_CODE_STAND_IN, oh_lua_place(lua, NULL), "%s", message);
    return pass_on_mistake(lua);
}

static int call(lua_State *lua)
{
    oh_syntax *callee = stand_in_at(lua, 1);
    if (callee->kind == OH_SYNTAX_ROOT && callee->id == OH_ROOT_EVENT) {
        lua_remove(lua, 1);
        return oh_lua_declare(lua, OH_FORM_EVENT);
    }
    if (callee->kind == OH_SYNTAX_MISTAKE)
        return pass_on_mistake(lua);
    if (callee->kind != OH_SYNTAX_FIELD)
        return complain(lua, "this is not a verb, so it cannot be called; is a comma missing before it?");
    if (stand_in_at(lua, 2) != callee->base)
        return complain(lua, "a verb is called with a colon, as in self.owner:heal(5), not with a dot");
    callee->used = true;
    oh_lua_push_stand_in(lua, (oh_syntax){.kind = OH_SYNTAX_METHOD, .base = callee->base, .name = callee->name}, 3);
    return 1;
}

static int operate(lua_State *lua)
{
    oh_op op = (oh_op)lua_tointeger(lua, lua_upvalueindex(1));
    lua_settop(lua, oh_operators[op].most);
    oh_lua_push_stand_in(lua, (oh_syntax){.kind = OH_SYNTAX_OPERATOR, .id = op}, 1);
    return 1;
}

static int refuse_order(lua_State *lua)
{
    return complain(lua, "Lua's '<', '>', '<=' and '>=' cannot look into a stand-in; write below(a, b), above(a, b), "
                         "at_most(a, b) or at_least(a, b)");
}

static int refuse_equality(lua_State *lua)
{
    return complain(lua, "Lua's '==' and '~=' cannot look into a stand-in; write same(a, b), or none(same(a, b))");
}

static int refuse_assignment(lua_State *lua)
{
    return complain(lua, "outside a function, a field is written with set, as in hit:set { crit = true }");
}

static int refuse_text(lua_State *lua)
{
    complain(lua, "a stand-in has no value yet, so it cannot go into text; use a function");
    lua_pushliteral(lua, "");
    return 1;
}

static int describe(lua_State *lua)
{
    lua_pushliteral(lua, "stand-in");
    return 1;
}

static void add_root(lua_State *lua, const char *name, oh_syntax syntax)
{
    root *made = lua_newuserdatauv(lua, sizeof *made, 0);
    made->storage = syntax;
    made->syntax = &made->storage;
    oh_syntax_seal(made->syntax);
    oh_lua_set_metatable(lua, OH_LUA_STAND_IN_META);
    lua_setfield(lua, -2, name);
}

void oh_open_stand_ins(lua_State *lua)
{
    static const luaL_Reg methods[] = {{"__index", read_member},  {"__len", read_size},
                                       {"__call", call},          {"__lt", refuse_order},
                                       {"__le", refuse_order},    {"__eq", refuse_equality},
                                       {"__concat", refuse_text}, {"__newindex", refuse_assignment},
                                       {"__tostring", describe},  {NULL, NULL}};
    static const char *const arithmetic[] = {"__add", "__sub", "__mul", "__div", "__idiv", "__mod", "__pow", "__unm"};
    _Static_assert(OH_COUNT(arithmetic) == OH_OP_NEGATE + 1, "they are in the order of the operators");
    oh_lua_metatable(lua, "stand-in", methods);
    for (int op = 0; op <= OH_OP_NEGATE; op++) {
        lua_pushinteger(lua, op);
        lua_pushcclosure(lua, operate, 1);
        lua_setfield(lua, -2, arithmetic[op]);
    }
    lua_rawseti(lua, LUA_REGISTRYINDEX, OH_LUA_STAND_IN_META);
    for (uint32_t id = 0; id < OH_ROOT_COUNT; id++)
        add_root(lua, oh_root_names[id], (oh_syntax){.kind = OH_SYNTAX_ROOT, .id = id});
    add_root(lua, "required", (oh_syntax){.kind = OH_SYNTAX_REQUIRED});

    lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_STAND_INS);
    oh_lua_make_weak(lua, "v");
    lua_pop(lua, 1);
}

static bool has_error_in(const oh_report *report, uint32_t count, const char *file)
{
    for (uint32_t i = 0; i < count; i++)
        if (report->entries.items[i].severity == OH_SEVERITY_ERROR && strcmp(report->entries.items[i].file, file) == 0)
            return true;
    return false;
}

/* One that went into nothing, and that no module or function still holds, was thrown away by one of Lua's operators. */
void oh_lua_report_unused(lua_State *lua)
{
    oh_load *load = oh_vm_of(lua)->load;
    uint32_t earlier = load->report->entries.count;
    bool collected = false;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_STAND_INS);
    for (uint32_t i = 0; i < load->stand_ins.count && load->report->error_count <= OH_MOST_DIAGNOSTICS; i++) {
        const oh_syntax *syntax = load->stand_ins.items[i];
        if (syntax->used || !syntax->place.file || has_error_in(load->report, earlier, syntax->place.file))
            continue;
        if (!collected)
            lua_gc(lua, LUA_GCCOLLECT);
        collected = true;
        if (lua_rawgeti(lua, -1, i + 1) == LUA_TNIL)
            oh_report_error(load->report, OH_CODE_STAND_IN, syntax->place,
                            "this formula or action reaches no definition; put it in one, and in place of Lua's 'and', "
                            "'or', 'not', 'if', '==' and table[...] write all, any, none, choose, same and a curve");
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
}
