/* Follows what each register is sure to hold, and looks up each field, verb and name that is used on it. */
#include "lua/instruction.h"
#include "lua/spelling_words.h"

struct flow {
    const oh_proto *proto;
    struct content registers[REGISTERS];
    uint32_t written[REGISTERS], last_written[REGISTERS]; /* 1 + where: so far, and in the whole function. */
    bool shared[REGISTERS];                               /* A function inside assigns to it. */
    uint32_t pc;
};

/* One past the last register that it may write, from i.a on. */
static uint32_t end_of_writes(const oh_proto *proto, struct instruction i)
{
    if (i.op == OP_LOADNIL || i.op == OP_SELF)
        return i.a + 1 + (i.op == OP_SELF ? 1 : i.b);
    if (i.op == OP_CALL || i.op == OP_VARARG || (i.op >= OP_FORLOOP && i.op <= OP_TFORLOOP))
        return proto->register_count;
    bool writes = (i.op <= OP_GETFIELD && i.op != OP_SETUPVAL) || (i.op >= OP_NEWTABLE && i.op < OP_MMBIN) ||
                  (i.op >= OP_UNM && i.op <= OP_CONCAT) || i.op == OP_TESTSET || i.op == OP_CLOSURE;
    return i.a + writes;
}

static void put(struct flow *flow, uint32_t index, struct content content)
{
    flow->registers[index] = flow->shared[index] ? (struct content){0} : content;
    flow->written[index] = flow->pc + 1;
}

static void forget_since(struct flow *flow, const uint32_t *written, uint32_t since)
{
    for (uint32_t r = 0; r < flow->proto->register_count; r++)
        if (written[r] >= since)
            flow->registers[r] = (struct content){0};
}

static struct entry *add_entry(struct checker *c, struct entry *table, const char *key, struct content value)
{
    struct entry *entry = OH_ARENA_NEW(c->arena, struct entry, 1);
    c->report->out_of_memory |= !entry;
    if (entry && table) {
        *entry = (struct entry){key, value, table->next};
        table->next = entry;
    }
    return entry;
}

static void follow_store(struct checker *c, const struct flow *flow, struct instruction i, int32_t line)
{
    const struct content *holder = &flow->registers[i.a];
    for (uint32_t r = 1; i.op == OP_SETLIST && holder->table && r <= i.b && i.a + r < REGISTERS; r++)
        add_entry(c, holder->table, NULL, holder[r]);
    if (i.op != OP_SETFIELD)
        return;
    struct content value = i.k ? (struct content){.text = flow->proto->constants[i.c].text} : flow->registers[i.c];
    value.line = line;
    if (holder->table)
        add_entry(c, holder->table, flow->proto->constants[i.b].text, value);
    else if (!holder->verb && holder->shapes >= ON(HIT))
        oh_check_member(c, holder->shapes, flow->proto->constants[i.b].text, line);
}

static struct content result_of_call(struct checker *c, const struct content *call, struct instruction i)
{
    if (!call->verb)
        return (struct content){call->shapes == WALKER && call[1].shapes == UNITS ? WALKER : 0};
    /* If the last argument is a call, their number is open. The first is still known, or else is that call. */
    return (struct content){oh_check_call(c, call, i.b ? i.b - 2 : 1)};
}

static struct content result_of(struct checker *c, const struct flow *flow, struct instruction i, int32_t line)
{
    const oh_constant *constants = flow->proto->constants;
    struct content b = flow->registers[i.b];
    uint32_t shapes = b.verb ? 0 : b.shapes;
    switch (i.op) {
    case OP_MOVE:
        return b;
    case OP_LOADK:
        return (struct content){.text = constants[i.bx].text, .line = line};
    case OP_GETTABUP:
        return (struct content){
            strcmp(constants[i.c].text, "ipairs") == 0 || strcmp(constants[i.c].text, "pairs") == 0 ? WALKER : 0};
    case OP_GETFIELD:
        return (struct content){oh_check_member(c, shapes, constants[i.c].text, line)};
    case OP_NEWTABLE:
        return (struct content){.table = add_entry(c, NULL, NULL, b)};
    case OP_SELF:
        if (!i.k || b.text || b.table)
            return (struct content){0};
        oh_check_member(c, shapes, constants[i.c].text, line);
        return oh_verb_named(c, shapes, constants[i.c].text);
    case OP_CALL:
    case OP_TAILCALL:
        return result_of_call(c, &flow->registers[i.a], i);
    default:
        return (struct content){0};
    }
}

static void follow(struct checker *c, struct flow *flow, struct instruction i)
{
    int32_t line = flow->proto->lines[flow->pc];
    bool walks_group = i.op == OP_TFORPREP && flow->registers[i.a].shapes == WALKER;
    struct content result = result_of(c, flow, i, line);
    follow_store(c, flow, i, line);
    for (uint32_t r = i.a, end = end_of_writes(flow->proto, i); r < end && r < REGISTERS; r++)
        put(flow, r, r == i.a ? result : (struct content){0});
    /* What a loop's body assigns is unsure from its start. */
    if (i.op == OP_FORPREP || i.op == OP_TFORPREP)
        forget_since(flow, flow->last_written, flow->pc + 1);
    if (walks_group && i.a + 5 < REGISTERS)
        put(flow, i.a + 5, (struct content){ON(UNIT)});
}

static bool assigns_upvalues(const oh_proto *proto)
{
    bool assigns = false;
    for (uint32_t pc = 0; pc < proto->code_count; pc++)
        assigns |= decode(proto->code[pc]).op == OP_SETUPVAL;
    for (uint32_t i = 0; i < proto->child_count; i++)
        assigns |= assigns_upvalues(&proto->children[i]);
    return assigns;
}

/* joins[pc] becomes 1 + the first instruction that may be skipped on the way to pc, or UINT32_MAX at a loop's start. */
static void survey(struct flow *flow, uint32_t *joins)
{
    const oh_proto *proto = flow->proto;
    for (uint32_t pc = 0; pc < proto->code_count; pc++) {
        struct instruction i = decode(proto->code[pc]);
        for (uint32_t r = i.a, end = end_of_writes(proto, i); r < end && r < REGISTERS; r++)
            flow->last_written[r] = pc + 1;
        bool loops = i.op == OP_FORPREP || i.op == OP_TFORPREP;
        uint32_t target = pc + 1 + (loops ? i.bx : (uint32_t)i.jump);
        if (i.op == OP_JMP && i.jump < 0)
            joins[target] = UINT32_MAX;
        else if ((loops || i.op == OP_JMP) && !joins[target])
            joins[target] = pc + 2;
    }
    for (const oh_proto *child = proto->children; child < proto->children + proto->child_count; child++) {
        bool assigns = assigns_upvalues(child);
        for (uint32_t u = 0; assigns && u < child->upvalue_count; u++)
            flow->shared[child->upvalues[u].index] |= child->upvalues[u].is_local;
    }
}

static void check_function(struct checker *c, const oh_proto *proto, bool is_rule)
{
    oh_arena_mark mark = oh_arena_here(c->arena);
    struct flow *flow = OH_ARENA_NEW(c->arena, struct flow, 1);
    uint32_t *joins = OH_ARENA_NEW(c->arena, uint32_t, proto->code_count + 1);
    if (!flow || !joins) {
        c->report->out_of_memory = true;
        return;
    }
    flow->proto = proto;
    survey(flow, joins);
    flow->registers[0].shapes = is_rule && !flow->shared[0] ? ON(UNIT) | ON(INSTANCE) : 0;
    flow->registers[1].shapes = is_rule && !flow->shared[1] ? MESSAGES : 0;
    for (; flow->pc < proto->code_count && c->report->entries.count <= OH_MOST_DIAGNOSTICS; flow->pc++) {
        if (joins[flow->pc])
            forget_since(flow, joins[flow->pc] == UINT32_MAX ? flow->last_written : flow->written,
                         joins[flow->pc] == UINT32_MAX ? 1 : joins[flow->pc]);
        follow(c, flow, decode(proto->code[flow->pc]));
    }
    oh_arena_rewind(c->arena, mark);
    for (uint32_t i = 0; i < proto->child_count; i++)
        check_function(c, &proto->children[i], false);
}

void oh_spelling_check(oh_spelling *spelling, const oh_rules *rules, oh_arena *arena, oh_report *report)
{
    if (!spelling->functions || report->out_of_memory)
        return;
    struct checker c = {spelling, rules, arena, report, .text.allocator = arena->allocator};
    oh_checker_gather_fields(&c);
    for (const struct oh_spelt *each = spelling->functions; each && !report->out_of_memory; each = each->next) {
        c.path = each->path;
        check_function(&c, each->proto, each->is_rule);
    }
    oh_text_free(&c.text);
}
