/* From a function's bytecode to a routine's moves. */
#include "lua/instruction.h"
#include "lua/routines/routine.h"

struct source {
    oh_translation *translation;
    oh_code_view code;
    uint32_t pc; /* Of the next instruction. */
};

static const oh_move give_up = {.kind = OH_MOVE_GIVE_UP};

static struct instruction peek(const struct source *source)
{
    return decode(source->code.proto->code[source->pc]);
}

static oh_move with_constant(oh_move move, oh_value constant)
{
    move.constant = constant;
    move.has_constant = true;
    return constant.type == OH_TYPE_OPAQUE ? give_up : move;
}

static oh_value constant_at(const struct source *source, uint32_t index)
{
    const oh_constant *constant = &source->code.proto->constants[index];
    switch (constant->kind) {
    case OH_CONSTANT_NIL:
        return OH_NIL;
    case OH_CONSTANT_BOOLEAN:
        return oh_boolean_value(constant->number != 0);
    case OH_CONSTANT_FLOAT:
        return oh_number_value(constant->number);
    case OH_CONSTANT_INTEGER:
        if (fabs(constant->number) < OH_EXACT_INTEGERS)
            return oh_integer_value(constant->number);
        break;
    case OH_CONSTANT_TEXT:
        return oh_translate_string(source->translation, constant->text);
    case OH_CONSTANT_BYTES:
        break;
    }
    return (oh_value){.type = OH_TYPE_OPAQUE};
}

/* For an instruction whose c is a register, or a constant if k is set. */
static oh_move with_either(const struct source *source, oh_move move, struct instruction i)
{
    return i.k ? with_constant(move, constant_at(source, i.c)) : move;
}

static oh_move load_upvalue(struct source *source, oh_move move)
{
    source->pc--;
    return oh_push_upvalue_path(source->translation->lua, &source->code, &source->pc)
               ? with_constant(move, oh_translate_value(source->translation))
               : give_up;
}

static oh_move translate_load(struct source *source, struct instruction i, oh_move move)
{
    move.kind = OH_MOVE_COPY;
    switch (i.op) {
    case OP_MOVE:
        move.c = move.b;
        return move;
    case OP_LOADI:
        return with_constant(move, oh_integer_value((double)i.bx - BX_OFFSET));
    case OP_LOADF:
        return with_constant(move, oh_number_value((double)i.bx - BX_OFFSET));
    case OP_LOADK:
        return with_constant(move, constant_at(source, i.bx));
    case OP_LOADFALSE:
    case OP_LOADTRUE:
        return with_constant(move, oh_boolean_value(i.op == OP_LOADTRUE));
    case OP_LFALSESKIP:
        move.kind = OH_MOVE_FALSE;
        move.jump = 1;
        return move;
    case OP_LOADNIL:
        move.kind = OH_MOVE_CLEAR;
        return move;
    case OP_GETUPVAL:
    case OP_GETTABUP:
        return load_upvalue(source, move);
    default:
        return give_up;
    }
}

static bool sets_a_constant(const struct source *source, uint32_t pc, uint32_t table)
{
    struct instruction i = decode(source->code.proto->code[pc]);
    const oh_constant *constants = source->code.proto->constants;
    return i.op == OP_SETFIELD && i.a == table && i.k && !source->code.is_target[pc] &&
           constants[i.b].kind == OH_CONSTANT_TEXT;
}

/* Options such as { proc = 0 } are made once, now, if they go straight into a call. Should a helper write to them, the
 * routine gives up. */
static bool make_constant_options(struct source *source, oh_move *move)
{
    uint32_t count = 0;
    while (count < OH_MOST_OPTIONS && sets_a_constant(source, source->pc + count, move->a))
        count++;
    struct instruction call = decode(source->code.proto->code[source->pc + count]);
    if ((call.op != OP_CALL && call.op != OP_TAILCALL) || call.a >= move->a)
        return false;
    oh_record *record = oh_translation_memory(source->translation, sizeof *record + count * sizeof *record->entries);
    for (; record->count < count; record->count++) {
        struct instruction i = decode(source->code.proto->code[source->pc + record->count]);
        const char *key = oh_string_of(constant_at(source, i.b));
        if (oh_record_find(record, key))
            return false;
        record->entries[record->count] = (struct oh_record_entry){key, constant_at(source, i.c)};
    }
    oh_record_sort(record);
    oh_table *table = oh_translation_memory(source->translation, sizeof *table);
    *table = (oh_table){.entries = record->entries, .entry_count = count, .frozen = true};
    source->pc += count;
    move->kind = OH_MOVE_COPY;
    *move = with_constant(*move, (oh_value){.type = OH_TYPE_TABLE, .table = table});
    return true;
}

static oh_move translate_access(struct source *source, struct instruction i, oh_move move)
{
    enum { MOST_ENTRY_BITS = 6 };
    move.kind = OH_MOVE_READ;
    switch (i.op) {
    case OP_GETTABLE:
        return move;
    case OP_GETI:
        return with_constant(move, oh_integer_value(i.c));
    case OP_GETFIELD:
        return with_constant(move, constant_at(source, i.c));
    case OP_SELF:
        move.kind = OH_MOVE_METHOD;
        return i.k ? with_either(source, move, i) : give_up;
    case OP_SETFIELD:
        move.kind = OH_MOVE_WRITE;
        move.key = oh_string_of(constant_at(source, i.b));
        return move.key ? with_either(source, move, i) : give_up;
    case OP_NEWTABLE:
        source->pc++; /* Its extra argument. */
        if (make_constant_options(source, &move))
            return move;
        move.kind = OH_MOVE_NEW_TABLE;
        move.b = (uint8_t)(i.b && i.b <= MOST_ENTRY_BITS ? 1U << (i.b - 1) : 0);
        return move;
    default:
        return give_up;
    }
}

static oh_move translate_arithmetic(struct source *source, struct instruction i, oh_move move)
{
    static const uint8_t ops[] = {OH_OP_ADD,   OH_OP_SUBTRACT, OH_OP_MULTIPLY,    OH_OP_MODULO,
                                  OH_OP_POWER, OH_OP_DIVIDE,   OH_OP_FLOOR_DIVIDE};
    source->pc++; /* What would call a metamethod. */
    move.kind = OH_MOVE_ARITHMETIC;
    move.op = OH_OP_ADD;
    if (i.op == OP_ADDI)
        return with_constant(move, oh_integer_value((double)i.c - C_OFFSET));
    uint32_t index = i.op - (i.op < OP_ADD ? OP_ADDK : OP_ADD);
    if (index >= OH_COUNT(ops))
        return give_up;
    move.op = ops[index];
    return i.op < OP_ADD ? with_constant(move, constant_at(source, i.c)) : move;
}

/* A test and the jump that always follows it become one move. */
static oh_move translate_test(struct source *source, struct instruction i, oh_move move)
{
    static const uint8_t orders[] = {[OP_LT - OP_EQ] = OH_OP_BELOW,  [OP_LE - OP_EQ] = OH_OP_AT_MOST,
                                     [OP_LTI - OP_EQ] = OH_OP_BELOW, [OP_LEI - OP_EQ] = OH_OP_AT_MOST,
                                     [OP_GTI - OP_EQ] = OH_OP_ABOVE, [OP_GEI - OP_EQ] = OH_OP_AT_LEAST};
    move.jump = peek(source).jump;
    move.wanted = i.k;
    source->pc++;
    if (i.op >= OP_TEST) {
        move.kind = OH_MOVE_IF_HOLDS;
        move.b = i.op == OP_TEST ? move.a : move.b;
        return move;
    }
    move.op = orders[i.op - OP_EQ];
    move.kind = move.op ? OH_MOVE_IF_ORDERED : OH_MOVE_IF_SAME;
    move.c = move.b;
    if (i.op < OP_EQK)
        return move;
    return with_constant(move, i.op == OP_EQK ? constant_at(source, i.b) : oh_integer_value((double)i.b - C_OFFSET));
}

static oh_move going(oh_move move, oh_move_kind kind, int32_t jump)
{
    move.kind = (uint8_t)kind;
    move.jump = jump;
    return move;
}

static oh_move translate_other(struct instruction i, oh_move move)
{
    switch (i.op) {
    case OP_UNM:
        move.op = OH_OP_NEGATE;
        move.c = move.b;
        return going(move, OH_MOVE_ARITHMETIC, 0);
    case OP_NOT:
        return going(move, OH_MOVE_NOT, 0);
    case OP_LEN:
        return going(move, OH_MOVE_LENGTH, 0);
    case OP_CLOSE: /* Whatever would need closing has given up. */
    case OP_JMP:
        return going(move, OH_MOVE_JUMP, i.op == OP_JMP ? i.jump : 0);
    case OP_CALL:
    case OP_TAILCALL:
        return going(move, i.op == OP_CALL ? OH_MOVE_CALL : OH_MOVE_TAIL_CALL, 0);
    case OP_RETURN:
    case OP_RETURN0:
    case OP_RETURN1:
        move.b = (uint8_t)(i.op == OP_RETURN ? i.b : 1 + i.op - OP_RETURN0);
        return going(move, OH_MOVE_RETURN, 0);
    case OP_FORPREP:
        return going(move, OH_MOVE_FOR_BEGIN, (int32_t)i.bx + 1);
    case OP_FORLOOP:
        return going(move, OH_MOVE_FOR_NEXT, -(int32_t)i.bx);
    case OP_TFORPREP:
        return going(move, OH_MOVE_JUMP, (int32_t)i.bx);
    case OP_TFORCALL:
        return going(move, OH_MOVE_WALK_FETCH, 0);
    case OP_TFORLOOP:
        return going(move, OH_MOVE_WALK_NEXT, -(int32_t)i.bx);
    case OP_SETLIST:
        return i.c || i.k ? give_up : going(move, OH_MOVE_SET_ITEMS, 0);
    default:
        return give_up;
    }
}

/* Its jump is still in instructions, from the one that is next afterwards. */
static oh_move translate_next(struct source *source)
{
    struct instruction i = peek(source);
    oh_move move = {.a = (uint8_t)i.a, .b = (uint8_t)i.b, .c = (uint8_t)i.c};
    source->pc++;
    if (i.op <= OP_GETTABUP)
        return translate_load(source, i, move);
    if (i.op <= OP_SELF)
        return translate_access(source, i, move);
    if (i.op < OP_MMBIN)
        return translate_arithmetic(source, i, move);
    return i.op >= OP_EQ && i.op <= OP_TESTSET ? translate_test(source, i, move) : translate_other(i, move);
}

/* Returns the number of moves, or 0 if it would give up before its first choice. */
static uint32_t translate_code(struct source *source, oh_move *moves)
{
    const oh_proto *proto = source->code.proto;
    const char *file = oh_lua_function_place(source->translation->lua, source->code.function).file;
    int32_t *move_at = oh_translation_scratch(source->translation, proto->code_count * sizeof *move_at);
    int32_t count = 0;
    for (bool chose = false; source->pc < proto->code_count; count++) {
        uint32_t pc = source->pc;
        oh_move move = translate_next(source);
        if (move.kind == OH_MOVE_GIVE_UP && !chose)
            return 0;
        chose |= move.kind >= OH_MOVE_IF_SAME && move.kind <= OH_MOVE_IF_HOLDS;
        move.place = (oh_place){file, proto->lines[pc]};
        move.jump = move.jump ? move.jump + (int32_t)source->pc : -1;
        move_at[pc] = count;
        moves[count] = move;
    }
    for (int32_t i = 0; i < count; i++)
        moves[i].jump = moves[i].jump < 0 ? 0 : move_at[moves[i].jump] - (i + 1);
    return (uint32_t)count;
}

const oh_routine *oh_translate_function(oh_translation *translation)
{
    struct source source = {translation, oh_view_code(translation)};
    const oh_proto *proto = source.code.proto;
    oh_move *moves = oh_translation_scratch(translation, proto->code_count * sizeof *moves);
    uint32_t count = translate_code(&source, moves);
    if (!count)
        return NULL;
    oh_moves_foresee(translation, moves, count);
    oh_routine *routine = oh_translation_memory(translation, sizeof *routine + count * sizeof *moves);
    *routine = (oh_routine){memcpy(routine + 1, moves, count * sizeof *moves), count, proto->parameter_count,
                            proto->register_count};
    return routine;
}
