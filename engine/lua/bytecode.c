#include "lua/bytecode.h"

#include "core/hash.h"
#include "lua/instruction.h"
#include "rules/syntax.h"

#include <lua.h>

_Static_assert(LUA_VERSION_NUM == 504, "the bytecode is that of Lua 5.4");

struct input {
    const unsigned char *start, *next;
    oh_arena *arena;
    bool failed;
};

static uint32_t read_size(struct input *in)
{
    uint32_t size = 0;
    unsigned char byte;
    do {
        byte = *in->next++;
        size = size << 7 | (byte & 0x7f);
    } while (byte < 0x80);
    return size;
}

static void *take(struct input *in, size_t count, size_t size)
{
    void *block = oh_arena_zeroed(in->arena, count * size);
    in->failed |= !block;
    return block;
}

static const char *read_string(struct input *in)
{
    uint32_t size = read_size(in);
    char *string = size ? take(in, size, 1) : NULL;
    if (string)
        memcpy(string, in->next, size - 1);
    in->next += size ? size - 1 : 0;
    return string ? string : "";
}

static oh_constant read_constant(struct input *in)
{
    enum { VARIANT = 1 << 4 }; /* True, a float or a long string. */
    int type = *in->next++;
    if (type % VARIANT == LUA_TSTRING) {
        size_t size = read_size(&(struct input){.next = in->next}) - 1;
        const char *text = read_string(in);
        return (oh_constant){strlen(text) == size ? OH_CONSTANT_TEXT : OH_CONSTANT_BYTES, .text = text};
    }
    if (type % VARIANT != LUA_TNUMBER)
        return (oh_constant){type == LUA_TNIL ? OH_CONSTANT_NIL : OH_CONSTANT_BOOLEAN, type >= VARIANT};
    union {
        lua_Integer integer;
        lua_Number real;
    } number;
    memcpy(&number, in->next, sizeof number);
    in->next += sizeof number;
    return type >= VARIANT ? (oh_constant){OH_CONSTANT_FLOAT, number.real}
                           : (oh_constant){OH_CONSTANT_INTEGER, (double)number.integer};
}

static void read_constants(struct input *in, oh_proto *proto)
{
    proto->constant_count = read_size(in);
    proto->constants = take(in, proto->constant_count, sizeof *proto->constants);
    for (uint32_t i = 0; !in->failed && i < proto->constant_count; i++)
        proto->constants[i] = read_constant(in);
}

static void read_debug_information(struct input *in, oh_proto *proto, int32_t line)
{
    enum { ABSOLUTE = -0x80 };
    uint32_t count = read_size(in);
    const signed char *steps = (const signed char *)in->next;
    in->next += count;
    read_size(in);
    for (uint32_t i = 0; i < count; i++) {
        if (steps[i] == ABSOLUTE)
            read_size(in);
        line = steps[i] == ABSOLUTE ? (int32_t)read_size(in) : line + steps[i];
        proto->lines[i] = line;
    }
    for (uint32_t locals = read_size(in); locals; locals--) {
        uint32_t size = read_size(in);
        in->next += size ? size - 1 : 0;
        read_size(in);
        read_size(in);
    }
    count = read_size(in);
    for (uint32_t i = 0; i < count; i++)
        proto->upvalues[i].name = read_string(in);
}

/* Only a redirected power has a move before its OP_MMBIN, which names the operands. */
static void restore_powers(oh_proto *proto)
{
    for (uint32_t pc = 1; pc < proto->code_count; pc++) {
        struct instruction i = decode(proto->code[pc]);
        struct instruction before = decode(proto->code[pc - 1]);
        if (i.op == OP_MMBIN && before.op == OP_MOVE)
            proto->code[pc - 1] = OP_POW | before.a << 7 | i.a << 16 | i.b << 24;
    }
}

static void read_function(struct input *in, oh_proto *proto)
{
    read_string(in);
    int32_t line = (int32_t)read_size(in);
    read_size(in);
    const unsigned char *body = in->next;
    proto->parameter_count = body[0];
    proto->register_count = body[2];
    in->next += 3;
    proto->code_count = read_size(in);
    proto->code = take(in, proto->code_count, sizeof(uint32_t));
    proto->lines = take(in, proto->code_count, sizeof(int32_t));
    if (in->failed)
        return;
    memcpy(proto->code, in->next, proto->code_count * sizeof(uint32_t));
    restore_powers(proto);
    proto->code_offset = (uint32_t)(in->next - in->start);
    in->next += proto->code_count * sizeof(uint32_t);
    read_constants(in, proto);
    if (in->failed)
        return;
    proto->fingerprint = oh_hash_bytes(body, (size_t)(in->next - body), 0);
    proto->upvalue_count = read_size(in);
    proto->upvalues = take(in, proto->upvalue_count, sizeof *proto->upvalues);
    for (uint32_t i = 0; !in->failed && i < proto->upvalue_count; i++, in->next += 3)
        proto->upvalues[i] = (struct oh_upvalue){"", in->next[1], in->next[0]};
    proto->child_count = in->failed ? 0 : read_size(in);
    proto->children = take(in, proto->child_count, sizeof *proto);
    for (uint32_t i = 0; !in->failed && i < proto->child_count; i++) {
        read_function(in, &proto->children[i]);
        proto->fingerprint = oh_hash_mix(proto->fingerprint, proto->children[i].fingerprint);
    }
    if (!in->failed)
        read_debug_information(in, proto, line);
}

const oh_proto *oh_proto_read(const char *dump, oh_arena *arena)
{
    enum { HEADER_SIZE = 16 + sizeof(lua_Integer) + sizeof(lua_Number) };
    struct input in = {(const unsigned char *)dump, (const unsigned char *)dump + HEADER_SIZE, arena};
    oh_proto *proto = take(&in, 1, sizeof *proto);
    if (proto)
        read_function(&in, proto);
    return in.failed ? NULL : proto;
}

static void check_writes(const oh_proto *proto, const bool *outlives, const char *path, oh_report *report)
{
    for (uint32_t pc = 0; pc < proto->code_count; pc++) {
        struct instruction i = decode(proto->code[pc]);
        if (i.op == OP_SETUPVAL && outlives[i.b])
            oh_report_error(report, OH_CODE_HIDDEN_STATE, (oh_place){path, proto->lines[pc]},
                            "a rule assigns to '%s', which outlives it and would not be saved, rewound or reloaded; "
                            "declare it in the definition's state, and write self.state.%s",
                            proto->upvalues[i.b].name, proto->upvalues[i.b].name);
    }
    for (const oh_proto *child = proto->children; child < proto->children + proto->child_count; child++) {
        bool inner[REGISTERS] = {0};
        for (uint32_t i = 0; i < child->upvalue_count; i++)
            inner[i] = !child->upvalues[i].is_local && outlives[child->upvalues[i].index];
        check_writes(child, inner, path, report);
    }
}

void oh_proto_check_writes(const oh_proto *function, const char *path, oh_report *report)
{
    bool outlives[REGISTERS];
    memset(outlives, true, sizeof outlives);
    check_writes(function, outlives, path, report);
}

/* What a register is sure to hold. */
enum holds { UNKNOWN, GLOBALS, STAND_IN, EVENT, HELPER, MATH };

struct flow {
    const oh_proto *proto;
    const uint8_t *upvalues;
    uint8_t holds[REGISTERS];
    const char *strings[REGISTERS];
    uint32_t written[REGISTERS];
    uint32_t open_top; /* The register of the last call that left all its results. */
    uint32_t pc;
};

static void set(struct flow *flow, uint32_t index, enum holds holds)
{
    flow->holds[index] = (uint8_t)holds;
    flow->strings[index] = NULL;
    flow->written[index] = flow->pc;
}

static enum holds look_up(enum holds table, const char *key)
{
    if (table == STAND_IN || table == EVENT)
        return STAND_IN;
    if (table == MATH)
        return HELPER;
    if (table != GLOBALS || !key)
        return UNKNOWN;
    for (int root = 0; root < OH_ROOT_COUNT; root++)
        if (strcmp(key, oh_root_names[root]) == 0)
            return root == OH_ROOT_EVENT ? EVENT : STAND_IN;
    for (int op = OH_OP_CLAMP; op < OH_OP_CHOOSE; op++)
        if (strcmp(key, oh_operators[op].name) == 0)
            return HELPER;
    return strcmp(key, "math") == 0 ? MATH : UNKNOWN;
}

static void follow_call(struct flow *flow, struct instruction i)
{
    bool stands_in = flow->holds[i.a] == STAND_IN;
    for (uint32_t r = i.a + 1; flow->holds[i.a] == HELPER && r < (i.b ? i.a + i.b : flow->open_top + 1); r++)
        stands_in |= flow->holds[r] == STAND_IN;
    for (uint32_t r = i.a; r < i.a + i.b + i.c + 1 && r < REGISTERS; r++)
        set(flow, r, r == i.a && stands_in ? STAND_IN : UNKNOWN);
    flow->open_top = i.a;
}

static void follow(struct flow *flow, struct instruction i)
{
    const oh_constant *constants = flow->proto->constants;
    enum holds b = flow->holds[i.b];
    if (i.op == OP_MOVE) {
        set(flow, i.a, b);
    } else if (i.op == OP_GETUPVAL || i.op == OP_GETTABUP) {
        set(flow, i.a, i.op == OP_GETUPVAL ? flow->upvalues[i.b] : look_up(flow->upvalues[i.b], constants[i.c].text));
    } else if (i.op == OP_GETTABLE || i.op == OP_GETFIELD || i.op == OP_GETI || i.op == OP_SELF) {
        const char *key = i.op == OP_GETTABLE ? flow->strings[i.c] : NULL;
        set(flow, i.a, look_up(b, i.op == OP_GETFIELD ? constants[i.c].text : key));
        if (i.op == OP_SELF)
            set(flow, i.a + 1, UNKNOWN);
    } else if ((i.op >= OP_ADDI && i.op < OP_MMBIN) || i.op == OP_UNM || i.op == OP_LEN) {
        bool of_two = i.op >= OP_ADD && i.op < OP_MMBIN;
        set(flow, i.a, b == STAND_IN || (of_two && flow->holds[i.c] == STAND_IN) ? STAND_IN : UNKNOWN);
    } else if (i.op == OP_CALL) {
        follow_call(flow, i);
    } else if (i.op == OP_LOADNIL || i.op == OP_VARARG || (i.op >= OP_FORLOOP && i.op <= OP_TFORLOOP)) {
        for (uint32_t r = i.a; r < (i.op == OP_LOADNIL ? i.a + i.b + 1 : REGISTERS); r++)
            set(flow, r, UNKNOWN);
    } else if (i.op < OP_LOADNIL || i.op == OP_NEWTABLE || (i.op > OP_UNM && i.op <= OP_CONCAT) || i.op == OP_TESTSET ||
               i.op == OP_CLOSURE) {
        set(flow, i.a, UNKNOWN);
        flow->strings[i.a] = i.op == OP_LOADK ? constants[i.bx].text : NULL;
    }
}

static const char *misuse(const struct flow *flow, struct instruction i)
{
    bool a = flow->holds[i.a] == STAND_IN;
    bool b = flow->holds[i.b] == STAND_IN;
    if (i.op == OP_NOT && b)
        return "Lua's 'not' cannot look into a stand-in; write none(condition)";
    if ((i.op == OP_EQ && (a || b)) || ((i.op == OP_EQK || i.op == OP_EQI) && a))
        return "Lua's '==' and '~=' cannot look into a stand-in; write same(a, b), or none(same(a, b))";
    if ((i.op == OP_TEST && a) || (i.op == OP_TESTSET && b))
        return "Lua's 'and', 'or', 'not' and 'if' cannot look into a stand-in; write all(a, b), any(a, b), none(a), "
               "choose(condition, a, b) or when = condition; in a function, take self and hit as its parameters";
    return NULL;
}

/* Most files only declare, and have nothing that could be a misuse. */
static bool tests_anything(const oh_proto *proto)
{
    for (uint32_t pc = 0; pc < proto->code_count; pc++) {
        uint32_t op = decode(proto->code[pc]).op;
        if (op == OP_NOT || (op >= OP_EQ && op <= OP_TESTSET))
            return true;
    }
    for (uint32_t i = 0; i < proto->child_count; i++)
        if (tests_anything(&proto->children[i]))
            return true;
    return false;
}

static void check_stand_ins(const oh_proto *proto, const uint8_t *upvalues, const char *path, oh_arena *arena,
                            oh_report *report)
{
    if (!tests_anything(proto))
        return;
    struct flow *flow = OH_ARENA_NEW(arena, struct flow, 1);
    uint32_t *joins = OH_ARENA_NEW(arena, uint32_t, proto->code_count + 1); /* 1 + the first jump that lands there. */
    if (!flow || !joins) {
        report->out_of_memory = true;
        return;
    }
    flow->proto = proto;
    flow->upvalues = upvalues;
    for (; flow->pc < proto->code_count; flow->pc++) {
        /* Where two paths meet, what only one of them wrote is no longer sure. */
        for (uint32_t r = 0; joins[flow->pc] && r < REGISTERS; r++)
            if (flow->written[r] >= joins[flow->pc])
                flow->holds[r] = UNKNOWN;
        struct instruction i = decode(proto->code[flow->pc]);
        const char *mistake = misuse(flow, i);
        if (mistake)
            oh_report_error(report, OH_CODE_STAND_IN, (oh_place){path, proto->lines[flow->pc]}, "%s", mistake);
        if (i.op == OP_JMP && i.jump > 0 && !joins[flow->pc + 1 + (uint32_t)i.jump])
            joins[flow->pc + 1 + (uint32_t)i.jump] = flow->pc + 1;
        follow(flow, i);
        if (i.op != OP_CLOSURE)
            continue;
        const oh_proto *child = &proto->children[i.bx];
        uint8_t inner[REGISTERS] = {0};
        for (uint32_t u = 0; u < child->upvalue_count; u++)
            inner[u] = (child->upvalues[u].is_local ? flow->holds : upvalues)[child->upvalues[u].index];
        oh_arena_mark mark = oh_arena_here(arena);
        check_stand_ins(child, inner, path, arena, report);
        oh_arena_rewind(arena, mark);
    }
}

void oh_proto_check_stand_ins(const oh_proto *file, const char *path, oh_arena *arena, oh_report *report)
{
    const uint8_t upvalues[REGISTERS] = {GLOBALS};
    check_stand_ins(file, upvalues, path, arena, report);
}
