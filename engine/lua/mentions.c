#include "lua/mentions.h"

#include "lua/instruction.h"
#include "lua/script.h"
#include "lua/vm.h"

struct reading {
    oh_mention_hearer *hear;
    void *user;
    uint32_t function;
    oh_arena arena;
};

/* What was last put in a register. */
struct content {
    enum { OTHER, GLOBAL, FIELD, VERB, HIT, AMOUNT } kind;
    const char *name;
};

static bool is_among(const char *word, const char *const *words, size_t count)
{
    for (size_t i = 0; word && i < count; i++)
        if (strcmp(word, words[i]) == 0)
            return true;
    return false;
}

static struct content result_of(const struct content *registers, struct instruction i)
{
    static const char *const keeping_amounts[] = {"min", "max", "floor", "ceil", "clamp"};
    bool keeps = is_among(registers[i.a].name, keeping_amounts, OH_COUNT(keeping_amounts));
    for (uint32_t r = i.a + 1; keeps && r < i.a + (i.b ? i.b : 3); r++)
        if (registers[r].kind == AMOUNT)
            return registers[r];
    return (struct content){0};
}

static const char *key_of(const oh_proto *proto, struct instruction i)
{
    bool is_constant = i.op == OP_GETTABUP || i.op == OP_GETFIELD || (i.op == OP_SELF && i.k);
    return is_constant ? proto->constants[i.c].text : NULL;
}

/* Branches are taken as if they ran one after another, which is enough for a warning. */
static void follow(const oh_proto *proto, struct content *registers, struct instruction i)
{
    static const char *const amounts[] = {"amount", "dealt", "outgoing"};
    const char *key = key_of(proto, i);
    if (i.op == OP_MOVE) {
        registers[i.a] = registers[i.b];
    } else if (i.op == OP_GETFIELD) {
        bool is_amount = registers[i.b].kind == HIT && is_among(key, amounts, OH_COUNT(amounts));
        registers[i.a] = (struct content){is_amount ? AMOUNT : FIELD, key};
    } else if (key) {
        registers[i.a] = (struct content){i.op == OP_SELF ? VERB : GLOBAL, key};
    } else if (i.op >= OP_ADDI && i.op < OP_MMBIN) {
        bool is_amount = registers[i.b].kind == AMOUNT || (i.op >= OP_ADD && registers[i.c].kind == AMOUNT);
        registers[i.a] = (struct content){is_amount ? AMOUNT : OTHER};
    } else if (i.op == OP_CALL) {
        struct content result = result_of(registers, i);
        memset(registers + i.a, 0, (REGISTERS - i.a) * sizeof *registers);
        registers[i.a] = result;
    } else if ((i.op <= OP_GETI && i.op != OP_SETUPVAL) || i.op == OP_NEWTABLE || i.op == OP_SELF ||
               (i.op >= OP_UNM && i.op <= OP_CONCAT) || i.op == OP_CLOSURE) {
        registers[i.a] = (struct content){0};
    }
}

/* Whether a string that goes into this register is the name in `effect "Name"`, or one of those in `tags { ... }`. */
static bool is_declared(const struct content *registers, uint32_t target)
{
    for (uint32_t r = 0; r < target; r++)
        for (uint32_t form = 0; registers[r].kind == GLOBAL && form < OH_FORM_COUNT; form++)
            if ((r + 1 == target || form == OH_FORM_TAGS) && strcmp(registers[r].name, oh_form_name(form)) == 0)
                return true;
    return false;
}

static bool joins_strings(const oh_proto *proto)
{
    static const char *const joiners[] = {"format", "concat"};
    for (uint32_t pc = 0; pc < proto->code_count; pc++) {
        struct instruction i = decode(proto->code[pc]);
        if (i.op == OP_CONCAT || is_among(key_of(proto, i), joiners, OH_COUNT(joiners)))
            return true;
    }
    return false;
}

static void tell(const struct reading *reading, oh_mention_kind kind, const char *word, const char *verb,
                 oh_place place)
{
    if (word)
        reading->hear(reading->user, &(oh_mention){kind, word, verb, reading->function, place});
}

static void read_proto(const struct reading *reading, const oh_proto *proto, const char *path, bool gets_hit)
{
    struct content registers[2 * REGISTERS] = {[1].kind = gets_hit ? HIT : OTHER};
    oh_mention_kind text = joins_strings(proto) ? OH_MENTION_FRAGMENT : OH_MENTION_TEXT;
    for (uint32_t pc = 0; pc < proto->code_count; pc++) {
        struct instruction i = decode(proto->code[pc]);
        oh_place place = {path, proto->lines[pc]};
        if (i.op == OP_LOADK && !is_declared(registers, i.a)) {
            /* What is joined to it would be loaded before the call, into the next register. */
            bool is_whole = text == OH_MENTION_TEXT || decode(proto->code[pc + 1]).a < i.a;
            const char *verb = is_whole && i.a >= 2 && registers[i.a - 2].kind == VERB ? registers[i.a - 2].name : NULL;
            tell(reading, verb ? OH_MENTION_ARGUMENT : text, proto->constants[i.bx].text, verb, place);
        }
        if (i.op >= OP_SETTABUP && i.op <= OP_SETFIELD && i.k)
            tell(reading, text, proto->constants[i.c].text, NULL, place);
        tell(reading, OH_MENTION_KEY,
             i.op == OP_SETFIELD || i.op == OP_EQK ? proto->constants[i.b].text : key_of(proto, i), NULL, place);
        if ((i.op == OP_CALL || i.op == OP_TAILCALL) && registers[i.a].kind == VERB &&
            strcmp(registers[i.a].name, "damage") == 0 && registers[i.a + 2].kind == AMOUNT)
            tell(reading, OH_MENTION_HIT_DAMAGE, "", NULL, place);
        follow(proto, registers, i);
    }
    for (uint32_t i = 0; i < proto->child_count; i++)
        read_proto(reading, &proto->children[i], path, false);
}

/* Places on Lua's stack. A table that leads to no function is done for good, lest each rule go through a sheet. */
enum { READING = 1, DONE, SEEN, WAITING, VISITED };

/* Whether the value on top of the stack is. */
static bool is_in(lua_State *lua, int set)
{
    lua_pushvalue(lua, -1);
    bool found = lua_rawget(lua, set) != LUA_TNIL;
    lua_pop(lua, 1);
    return found;
}

/* Takes the value on top of the stack. Returns whether it may hold more. */
static bool reach(lua_State *lua, const struct reading *reading)
{
    bool holds_more = lua_istable(lua, -1) || (lua_isfunction(lua, -1) && !lua_iscfunction(lua, -1));
    if (lua_type(lua, -1) == LUA_TSTRING)
        tell(reading, OH_MENTION_STORED, lua_tostring(lua, -1), NULL, (oh_place){0});
    holds_more = holds_more && !is_in(lua, DONE);
    if (holds_more && !is_in(lua, SEEN)) {
        lua_pushvalue(lua, -1);
        lua_pushboolean(lua, true);
        lua_rawset(lua, SEEN);
        lua_rawseti(lua, WAITING, (lua_Integer)lua_rawlen(lua, WAITING) + 1);
    } else {
        lua_pop(lua, 1);
    }
    return holds_more;
}

static void visit_table(lua_State *lua, const struct reading *reading)
{
    bool holds_more = false;
    oh_lua_push_contents(lua, VISITED);
    for (lua_pushnil(lua); lua_next(lua, VISITED + 1);) {
        holds_more |= reach(lua, reading);
        lua_pushvalue(lua, -1);
        holds_more |= reach(lua, reading);
    }
    /* A class's methods are behind __index. A file's globals lead to the language's, which hold no rules. */
    lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_GLOBALS);
    if (luaL_getmetafield(lua, VISITED + 1, "__index") != LUA_TNIL && !lua_rawequal(lua, -1, -2))
        holds_more |= reach(lua, reading);
    lua_settop(lua, VISITED);
    if (!holds_more) {
        lua_pushboolean(lua, true);
        lua_rawset(lua, DONE);
    }
}

static void visit_function(lua_State *lua, struct reading *reading, bool is_the_rule)
{
    oh_lua_dump(lua);
    oh_arena_clear(&reading->arena);
    const oh_proto *proto = oh_proto_read(oh_vm_of(lua)->text.bytes, &reading->arena);
    if (!proto)
        oh_lua_out_of_memory(lua);
    read_proto(reading, proto, oh_lua_function_place(lua, VISITED).file, is_the_rule);
    for (int i = 1; lua_getupvalue(lua, VISITED, i); i++)
        reach(lua, reading);
}

static int read_functions(lua_State *lua)
{
    struct reading *reading = lua_touserdata(lua, READING);
    lua_newtable(lua);
    for (; reading->function < oh_vm_of(lua)->function_count; reading->function++, lua_settop(lua, DONE)) {
        lua_newtable(lua);
        lua_newtable(lua);
        lua_rawgeti(lua, LUA_REGISTRYINDEX, OH_LUA_FIRST_FUNCTION + reading->function);
        reach(lua, reading);
        for (bool first = true; lua_rawlen(lua, WAITING); first = false, lua_settop(lua, WAITING)) {
            lua_Integer last = (lua_Integer)lua_rawlen(lua, WAITING);
            int type = lua_rawgeti(lua, WAITING, last);
            lua_pushnil(lua);
            lua_rawseti(lua, WAITING, last);
            if (type == LUA_TTABLE)
                visit_table(lua, reading);
            else
                visit_function(lua, reading, first);
        }
    }
    return 0;
}

bool oh_script_function_mentions(const oh_rules *rules, oh_mention_hearer *hear, void *user)
{
    struct reading reading = {hear, user, .arena.allocator = rules->arena.allocator};
    oh_world *world = oh_script_world_create(rules, &(oh_world_def){.allocator = rules->arena.allocator});
    if (!world)
        return false;
    oh_vm *vm = world->script.vm;
    if (vm)
        oh_vm_budget(vm, INFINITY, "", INFINITY, "");
    bool sound = !vm || oh_vm_protect(vm, read_functions, &reading);
    oh_script_world_destroy(world);
    oh_arena_free(&reading.arena);
    return sound;
}

bool oh_script_file_mentions(const oh_rules *rules, uint32_t file, oh_mention_hearer *hear, void *user)
{
    struct reading reading = {hear, user, OH_NONE, .arena.allocator = rules->arena.allocator};
    const oh_file *source = &oh_rules_own_program(rules)->files.items[file];
    const oh_proto *proto = source->code ? oh_proto_read(source->code, &reading.arena) : NULL;
    if (proto)
        read_proto(&reading, proto, source->path, false);
    oh_arena_free(&reading.arena);
    return proto || !source->code;
}
