/* The interpreter of routines. */
#include "lua/routines/routine.h"

/* Of a verb or a helper, which may lie past its caller's registers. */
enum { MOST_RESULTS = 3 };

/* What comes after a move, beside OH_GAVE_UP. */
enum { GOES_ON, JUMPS, CALLS, RETURNS };

static OH_NOINLINE bool lengthen_journal(oh_routine_call *run)
{
    size_t count = (size_t)(run->journal_end - run->journal);
    oh_reply *longer = oh_take(run->world, &run->world->scratch, 2 * (size_t)run->steps * sizeof *longer);
    if (!longer)
        return false;
    run->journal = memcpy(longer, run->journal, count * sizeof *longer);
    run->journal_end = longer + count;
    run->journal_room = 2 * run->steps;
    return true;
}

/* Each move notes one reply at most. */
OH_INLINE bool pay_for_moves(oh_routine_call *run, uint32_t count)
{
    return oh_routine_charge(run, count) && (OH_LIKELY(run->steps <= run->journal_room) || lengthen_journal(run));
}

/* Most reads by a constant name are of a verb, a unit or a float. */
OH_INLINE bool read_named(oh_routine_call *run, const oh_value *holder, const oh_value *key, oh_value *value)
{
    oh_shape shape = oh_built_in_shape(run->world, *holder);
    uint32_t number = shape ? key->symbol->words[shape] : 0;
    const oh_word *word = number ? &oh_words[number - 1] : NULL;
    if (word && word->params)
        return oh_routine_reply(run, oh_verb_value(word), value);
    if (word && oh_field_is_plain(word) && oh_stage_allows(run->world, word->triggers))
        return oh_routine_reply(run, oh_field_read(run->world, (oh_word_id)(number - 1), *holder), value);
    return oh_routine_read(run, *holder, *key, value);
}

OH_INLINE bool read_owner(oh_routine_call *run, const oh_move *move, const oh_value *holder, oh_value *value)
{
    if (OH_UNLIKELY(holder->type != OH_TYPE_INSTANCE))
        return oh_routine_read(run, *holder, move->constant, value);
    return oh_routine_reply(run, oh_field_read(run->world, OH_WORD_OWNER, *holder), value);
}

OH_INLINE bool read_stat(oh_routine_call *run, const oh_move *move, const oh_value *holder, oh_value *value)
{
    if (OH_UNLIKELY(holder->type != OH_TYPE_UNIT))
        return oh_routine_read(run, *holder, move->constant, value);
    return oh_routine_reply(run, oh_number_value(holder->unit->cells[move->constant.symbol->attribute]), value);
}

OH_INLINE bool calculate(oh_op op, oh_value a, oh_value b, oh_value *result)
{
    if (a.type != OH_TYPE_NUMBER || b.type != OH_TYPE_NUMBER)
        return false;
    bool integers = a.field && b.field && op != OH_OP_DIVIDE && op != OH_OP_POWER;
    if (integers && (op == OH_OP_FLOOR_DIVIDE || op == OH_OP_MODULO))
        return oh_routine_integer_division(op, a, b, result);
    double number = oh_operate(op, a.number, b.number);
    *result = integers ? oh_integer_value(number) : oh_number_value(number);
    return !integers || fabs(number) < OH_EXACT_INTEGERS;
}

static bool new_table(oh_routine_call *run, uint32_t room, oh_value *value)
{
    oh_table *table = oh_take(run->world, &run->world->scratch, sizeof *table + room * sizeof *table->entries);
    if (table)
        *table = (oh_table){.entries = (struct oh_record_entry *)(table + 1), .entry_room = room};
    *value = (oh_value){.type = OH_TYPE_TABLE, .table = table};
    return table;
}

static bool set_items(oh_routine_call *run, const oh_value *table, uint32_t count)
{
    table->table->items = oh_duplicate(run->world, &run->world->scratch, table + 1, count * sizeof *table);
    table->table->item_count = count;
    return table->table->items;
}

/* The four registers of a loop hold its counter, limit, step and variable. It jumps to go round. */
static int count_to(oh_value *loop, double counter)
{
    if (!(loop[2].number > 0 ? counter <= loop[1].number : counter >= loop[1].number))
        return GOES_ON;
    loop[0].number = counter;
    loop[3] = loop[0];
    return !loop[0].field || fabs(counter) < OH_EXACT_INTEGERS ? JUMPS : OH_GAVE_UP;
}

/* It jumps to skip the loop. */
static int begin_count(oh_value *loop)
{
    for (int i = 0; i < 3; i++)
        if (loop[i].type != OH_TYPE_NUMBER || isnan(loop[i].number))
            return OH_GAVE_UP;
    if (loop[2].number == 0)
        return OH_GAVE_UP;
    loop[0].field &= loop[2].field;
    return count_to(loop, loop[0].number) == JUMPS ? GOES_ON : JUMPS;
}

/* The registers hold the iterator, the collection, the position, a value to close, and then the variables. */
static bool fetch(oh_routine_call *run, oh_value *loop, uint32_t variables)
{
    oh_value position;
    oh_value member;
    if (loop[0].type != OH_TYPE_ITERATOR || loop[3].type != OH_TYPE_NIL ||
        !calculate(OH_OP_ADD, loop[2], oh_integer_value(1), &position) || !position.field ||
        !oh_routine_read(run, loop[1], position, &member))
        return false;
    for (uint32_t i = 1; i < variables; i++)
        loop[4 + i] = i == 1 ? member : OH_NIL;
    loop[2] = position;
    loop[4] = member.type == OH_TYPE_NIL ? OH_NIL : position;
    return true;
}

/* `top` is the end of the results of the call before, if it left them all. */
OH_INLINE int call(oh_routine_call *run, const oh_move *move, oh_value *callee, const oh_value *top)
{
    run->call = move;
    if (callee->type == OH_TYPE_VERB && callee->word == move->word && callee[1].type == OH_TYPE_UNIT)
        return oh_routine_prepared_verb(run, callee, move);
    uint32_t count = move->b ? move->b - 1U : (uint32_t)(top - callee - 1);
    if (callee->type == OH_TYPE_VERB)
        return oh_routine_verb(run, callee, count);
    return callee->type == OH_TYPE_ROUTINE ? oh_routine_perform(run, callee, count) : oh_routine_helper(callee, count);
}

OH_INLINE int give_back(oh_value *callee, const oh_value *results, int count)
{
    for (int i = 0; i < count; i++)
        oh_value_copy(&callee[i], &results[i]);
    return count;
}

OH_INLINE int is_ordered(oh_op op, oh_value a, oh_value b)
{
    return a.type == OH_TYPE_NUMBER && b.type == OH_TYPE_NUMBER ? oh_operate(op, a.number, b.number) != 0 : OH_GAVE_UP;
}

OH_INLINE int jumps_if(const oh_move *move, int answer)
{
    if (answer == OH_GAVE_UP)
        return OH_GAVE_UP;
    return answer == move->wanted ? JUMPS : GOES_ON;
}

OH_INLINE int unless_it_fails(bool sound)
{
    return OH_LIKELY(sound) ? GOES_ON : OH_GAVE_UP;
}

OH_INLINE const oh_value *right(const oh_move *move, const oh_value *registers)
{
    return move->has_constant ? &move->constant : &registers[move->c];
}

/* Returns what comes next. */
OH_INLINE int make(oh_routine_call *run, const oh_move *move, oh_value *registers, const oh_value *top)
{
    oh_value *a = &registers[move->a];
    switch ((oh_move_kind)move->kind) {
    case OH_MOVE_COPY:
        oh_value_copy(a, right(move, registers));
        return GOES_ON;
    case OH_MOVE_CLEAR:
        for (uint32_t i = 0; i <= move->b; i++)
            a[i] = OH_NIL;
        return GOES_ON;
    case OH_MOVE_UNIT_METHOD:
        oh_value_copy(a + 1, &registers[move->b]);
        return unless_it_fails(OH_LIKELY(a[1].type == OH_TYPE_UNIT)
                                   ? oh_routine_reply(run, oh_verb_value(move->word), a)
                                   : oh_routine_read(run, a[1], move->constant, a));
    case OH_MOVE_METHOD:
        oh_value_copy(a + 1, &registers[move->b]);
        return unless_it_fails(move->constant.symbol->meanings & OH_MEANS_STAT
                                   ? oh_routine_read(run, a[1], move->constant, a)
                                   : read_named(run, a + 1, &move->constant, a));
    case OH_MOVE_READ_OWNER:
        return unless_it_fails(read_owner(run, move, &registers[move->b], a));
    case OH_MOVE_READ_STAT:
        return unless_it_fails(read_stat(run, move, &registers[move->b], a));
    case OH_MOVE_READ_FIELD:
        return unless_it_fails(read_named(run, &registers[move->b], &move->constant, a));
    case OH_MOVE_READ:
        return unless_it_fails(oh_routine_read(run, registers[move->b], *right(move, registers), a));
    case OH_MOVE_WRITE:
        run->call = move;
        return unless_it_fails(oh_routine_write(run, *a, move->key, *right(move, registers)));
    case OH_MOVE_NEW_TABLE:
        return unless_it_fails(new_table(run, move->b, a));
    case OH_MOVE_SET_ITEMS:
        return unless_it_fails(set_items(run, a, move->b ? move->b : (uint32_t)(top - a - 1)));
    case OH_MOVE_ARITHMETIC:
        return unless_it_fails(calculate((oh_op)move->op, registers[move->b], *right(move, registers), a));
    case OH_MOVE_NOT:
        *a = oh_boolean_value(!oh_value_holds(registers[move->b]));
        return GOES_ON;
    case OH_MOVE_LENGTH:
        return unless_it_fails(oh_routine_length(run, registers[move->b], a));
    case OH_MOVE_FALSE:
        *a = oh_boolean_value(false);
        return JUMPS;
    case OH_MOVE_JUMP:
        return JUMPS;
    case OH_MOVE_IF_SAME:
        return jumps_if(move, oh_routine_same(*a, *right(move, registers)));
    case OH_MOVE_IF_ORDERED:
        return jumps_if(move, is_ordered((oh_op)move->op, *a, *right(move, registers)));
    case OH_MOVE_IF_HOLDS:
        if (oh_value_holds(registers[move->b]) != move->wanted)
            return GOES_ON;
        oh_value_copy(a, &registers[move->b]);
        return JUMPS;
    case OH_MOVE_FOR_BEGIN:
        return begin_count(a);
    case OH_MOVE_FOR_NEXT:
        return count_to(a, a[0].number + a[2].number);
    case OH_MOVE_WALK_FETCH:
        return unless_it_fails(fetch(run, a, move->c));
    case OH_MOVE_WALK_NEXT:
        return a[4].type != OH_TYPE_NIL ? JUMPS : GOES_ON;
    case OH_MOVE_CALL:
    case OH_MOVE_TAIL_CALL:
        return CALLS;
    case OH_MOVE_RETURN:
        return RETURNS;
    default:
        return OH_GAVE_UP;
    }
}

int oh_routine_perform(oh_routine_call *run, oh_value *callee, uint32_t count)
{
    const oh_routine *routine = callee->routine;
    oh_value *registers = callee + 1;
    const oh_value *top = registers;
    if (routine->register_count + MOST_RESULTS > run->registers + OH_ROUTINE_REGISTERS - registers ||
        !pay_for_moves(run, routine->move_count))
        return OH_GAVE_UP;
    for (; count < routine->parameter_count; count++)
        registers[count] = OH_NIL;
    for (const oh_move *move = routine->moves;; move++) {
        oh_value *a = &registers[move->a];
        int next = make(run, move, registers, top);
        if (next == CALLS) {
            int results = call(run, move, a, top);
            if (results == OH_GAVE_UP || move->kind == OH_MOVE_TAIL_CALL)
                return give_back(callee, a, results);
            for (top = a + results; results < move->c - 1; results++)
                a[results] = OH_NIL;
        } else if (next == RETURNS) {
            return give_back(callee, a, move->b ? move->b - 1 : (int)(top - a));
        } else if (next == JUMPS && (move->jump >= 0 || pay_for_moves(run, (uint32_t)-move->jump))) {
            move += move->jump;
        } else if (next != GOES_ON) {
            return OH_GAVE_UP;
        }
    }
}
