/* A routine is a rule's Lua function, translated at load so that it runs without crossing into Lua and back.
 *
 * A routine only ever succeeds. At a mistake, or at anything that it does not know how to do, it gives up, and Lua runs
 * the function from the top. What the routine had read and done by then is in a journal, from which the bindings answer
 * until Lua has caught up. So nothing happens twice, and every error and every rare case is Lua's own. */
#ifndef OH_LUA_ROUTINE_H
#define OH_LUA_ROUTINE_H

#include "lua/words.h"

/* A routine's values are the world's, where a constant string is a NAME, and these. */
#define OH_TYPE_TABLE ((oh_type)(OH_TYPE_OPTIONS + 1))
#define OH_TYPE_ROUTINE ((oh_type)(OH_TYPE_OPTIONS + 2))
#define OH_TYPE_VERB ((oh_type)(OH_TYPE_OPTIONS + 3))
#define OH_TYPE_OPERATOR ((oh_type)(OH_TYPE_OPTIONS + 4)) /* `field` is the oh_op. */
#define OH_TYPE_IPAIRS ((oh_type)(OH_TYPE_OPTIONS + 5))
#define OH_TYPE_ITERATOR ((oh_type)(OH_TYPE_OPTIONS + 6)) /* What ipairs returns. */
#define OH_TYPE_MATHS ((oh_type)(OH_TYPE_OPTIONS + 7))    /* `field` is its place among oh_maths_functions. */
#define OH_TYPE_OPAQUE ((oh_type)(OH_TYPE_OPTIONS + 8))   /* Only Lua can use it. It is neither nil nor false. */

/* Integers are held as doubles, so only while that is exact. */
#define OH_EXACT_INTEGERS 0x1p53

typedef struct oh_table {
    oh_value *items;
    struct oh_record_entry *entries; /* Sorted, if it is frozen. A nil value is no entry. */
    uint32_t item_count, entry_count, entry_room;
    bool frozen;
} oh_table;

/* As Lua's instructions, on registers a, b and c. `right` is register c, or `constant` if `has_constant`. */
typedef enum oh_move_kind {
    OH_MOVE_GIVE_UP,
    OH_MOVE_COPY,       /* a = right */
    OH_MOVE_CLEAR,      /* a to a + b = nil */
    OH_MOVE_READ,       /* a = b[right] */
    OH_MOVE_METHOD,     /* a, a + 1 = b[constant], b */
    OH_MOVE_READ_OWNER, /* These four are the two above, for a name that nearly always means one thing. */
    OH_MOVE_READ_STAT,
    OH_MOVE_READ_FIELD,
    OH_MOVE_UNIT_METHOD,
    OH_MOVE_WRITE,      /* a[key] = right */
    OH_MOVE_NEW_TABLE,  /* a = a table with room for b entries */
    OH_MOVE_SET_ITEMS,  /* a's items = the b registers after it */
    OH_MOVE_ARITHMETIC, /* a = b op right */
    OH_MOVE_NOT,        /* a = not b */
    OH_MOVE_LENGTH,     /* a = #b */
    OH_MOVE_JUMP,
    OH_MOVE_FALSE,      /* a = false, and jump */
    OH_MOVE_IF_SAME,    /* Each of these jumps if its answer is `wanted`. a == right */
    OH_MOVE_IF_ORDERED, /* a op right */
    OH_MOVE_IF_HOLDS,   /* b, which also goes to a if it jumps */
    OH_MOVE_CALL,       /* With b - 1 arguments and c - 1 results, where 0 is for all that there are */
    OH_MOVE_TAIL_CALL,
    OH_MOVE_RETURN, /* b - 1 values from a on */
    OH_MOVE_FOR_BEGIN,
    OH_MOVE_FOR_NEXT,
    OH_MOVE_WALK_FETCH, /* c values of a `for ... in` */
    OH_MOVE_WALK_NEXT
} oh_move_kind;

/* A call's last arguments, which are constants, as one verb takes them. */
typedef struct oh_prepared {
    uint32_t varying; /* The arguments before them, with the receiver. */
    uint32_t count;
    uint64_t given;
    struct oh_prepared_argument {
        oh_arg slot;
        oh_value value;
    } arguments[];
} oh_prepared;

typedef struct oh_move {
    uint8_t kind, a, b, c;
    uint8_t op; /* oh_op */
    bool has_constant, wanted;
    int32_t jump; /* From the next move. */
    oh_value constant;
    const oh_word *word; /* The verb that a method or a call expects. */
    union {
        const char *key;
        const oh_prepared *prepared; /* For that verb, or NULL. */
    };
    oh_place place;
} oh_move;

typedef struct oh_routine {
    const oh_move *moves;
    uint32_t move_count, parameter_count, register_count;
} oh_routine;

enum {
    OH_ROUTINE_STEPS = 20000, /* It bounds the journal. Lua takes a longer run over. */
    OH_ROUTINE_NESTING = 16,  /* It bounds the C stack. */
    OH_ROUTINE_REGISTERS = 96,
    OH_SHORT_JOURNAL = 40
};

/* One call of a rule's function, with the helpers that it calls. */
typedef struct oh_routine_call {
    oh_vm *vm;
    oh_world *world;
    const oh_move *call; /* The last that called a verb. */
    oh_reply *journal, *journal_end;
    uint32_t journal_room;
    uint32_t steps;
    uint32_t depth;   /* The VM's, when it began. */
    uint32_t nesting; /* Of routines that set one another off. */
    oh_value registers[OH_ROUTINE_REGISTERS];
    oh_reply short_journal[OH_SHORT_JOURNAL];
} oh_routine_call;

enum { OH_GAVE_UP = -1 };

OH_INLINE oh_value oh_verb_value(const oh_word *verb)
{
    return (oh_value){.type = OH_TYPE_VERB, .word = verb};
}

/* NULL unless it is a string. */
OH_INLINE const char *oh_string_of(oh_value value)
{
    if (value.type == OH_TYPE_NAME)
        return value.symbol->name;
    return value.type == OH_TYPE_TEXT ? value.text : NULL;
}

OH_INLINE const oh_symbol *oh_symbol_of(const oh_routine_call *run, oh_value value)
{
    if (OH_LIKELY(value.type == OH_TYPE_NAME))
        return value.symbol;
    return value.type == OH_TYPE_TEXT ? oh_rules_symbol(run->world->rules, value.text) : NULL;
}

/* A value that was just written in parts stalls the processor if it is read whole. */
OH_INLINE void oh_value_copy(oh_value *to, const oh_value *from)
{
    to->type = from->type;
    to->field = from->field;
    to->text = from->text;
}

OH_INLINE void oh_routine_note(oh_routine_call *run, oh_reply reply)
{
    oh_reply *entry = run->journal_end++;
    oh_value_copy(&entry->value, &reply.value);
    entry->reason = reply.reason;
    entry->count = reply.count;
    entry->failed = reply.failed;
}

/* For a read whose value needs no scratch memory. */
OH_INLINE bool oh_routine_reply(oh_routine_call *run, oh_value given, oh_value *value)
{
    oh_routine_note(run, (oh_reply){given, .count = 1});
    *value = given;
    return true;
}

OH_INLINE bool oh_options_are_complete(const oh_param *table, uint64_t given)
{
    for (const oh_param *option = table->options; option->name; option++)
        if (option->required && !(given >> option->slot & 1))
            return false;
    return true;
}

/* Counts steps against the budget. False to give up. */
OH_INLINE bool oh_routine_charge(oh_routine_call *run, uint32_t steps)
{
    run->steps += steps;
    run->vm->instructions_left -= steps;
    return run->steps <= OH_ROUTINE_STEPS && run->vm->instructions_left >= 0;
}

/* What is translated while the rules load. */
typedef struct oh_translation {
    lua_State *lua;
    oh_rules *rules;
    oh_arena scratch;
    int known; /* A table on the stack, from each table and function to its value. */
    uint32_t depth;
} oh_translation;

/* constants.c */
/* Gives each function of a rule set that has just compiled its routine, if it can have one. */
void oh_routines_make(oh_vm *vm, oh_rules *rules, oh_report *report);
/* Zeroed, in the rules' arena. */
void *oh_translation_memory(oh_translation *translation, size_t size);
/* Zeroed, until the translation ends. */
void *oh_translation_scratch(oh_translation *translation, size_t size);
oh_value oh_translate_string(oh_translation *translation, const char *text);
/* Takes the value on top of the stack. */
oh_value oh_translate_value(oh_translation *translation);

/* code.c */
typedef struct oh_code_view {
    const oh_proto *proto;
    const bool *is_target; /* Of a jump, for each instruction. */
    int function;          /* On the stack. */
} oh_code_view;

/* Of the Lua function on top of the stack. */
oh_code_view oh_view_code(oh_translation *translation);
/* Pushes what the instruction at *pc loads from an upvalue, and moves past it. A path such as `math.floor` is followed
 * to its end, so the rest of a module does not matter. False, with nothing pushed, if only running it would tell. */
bool oh_push_upvalue_path(lua_State *lua, const oh_code_view *code, uint32_t *pc);
/* Whether the Lua function on top of the stack has no loop, and can call no other. */
bool oh_function_is_brief(oh_translation *translation);

/* translate.c: of the Lua function on top of the stack. NULL if it would give up every time. */
const oh_routine *oh_translate_function(oh_translation *translation);

/* foresight.c: specialises moves for the receivers and verbs that they are likely to meet. */
void oh_moves_foresee(oh_translation *translation, oh_move *moves, uint32_t count);

/* run.c. The arguments follow `callee`, and the results replace it. Returns their number, or OH_GAVE_UP. */
int oh_routine_perform(oh_routine_call *run, oh_value *callee, uint32_t count);

/* Returns false if it gave up, and then the VM is set to replay from `run` and the world's scratch memory. */
OH_INLINE bool oh_routine_run(oh_routine_call *run, oh_vm *vm, const oh_routine *routine, oh_value first,
                              oh_value second, oh_value *result)
{
    const oh_routine_call *outer = vm->running;
    run->vm = vm;
    run->world = vm->world;
    run->journal = run->journal_end = run->short_journal;
    run->journal_room = OH_SHORT_JOURNAL;
    run->steps = 0;
    run->depth = vm->depth;
    run->nesting = outer ? outer->nesting + 1 : 0;
    run->registers[0].routine = routine;
    run->registers[1] = first;
    run->registers[2] = second;
    vm->running = run;
    int count = run->nesting < OH_ROUTINE_NESTING ? oh_routine_perform(run, run->registers, 2) : OH_GAVE_UP;
    vm->running = outer;
    *result = count > 0 ? run->registers[0] : OH_NIL;
    /* Only Lua can tell whether an opaque result is a number. */
    if (OH_LIKELY(count != OH_GAVE_UP && result->type != OH_TYPE_OPAQUE))
        return true;
    vm->instructions_left += run->steps;
    vm->replay = run->journal;
    vm->replay_end = run->journal_end;
    return false;
}

/* The rest return false or OH_GAVE_UP to give up. */

/* members.c */
bool oh_routine_read(oh_routine_call *run, oh_value holder, oh_value key, oh_value *value);
bool oh_routine_write(oh_routine_call *run, oh_value holder, const char *key, oh_value value);
bool oh_routine_length(oh_routine_call *run, oh_value holder, oh_value *length);
/* Notes the world's reply, and rewinds its scratch memory but for what the reply needs. */
bool oh_routine_keep(oh_routine_call *run, oh_reply *reply, oh_arena_mark mark);

/* verbs.c. It is called as oh_routine_perform() is. */
int oh_routine_verb(oh_routine_call *run, oh_value *callee, uint32_t count);
/* The same, for a move that is prepared for this verb, on a unit. */
int oh_routine_prepared_verb(oh_routine_call *run, oh_value *callee, const oh_move *move);
bool oh_routine_assignment(oh_routine_call *run, oh_value holder, const char *key, oh_value value);

/* operators.c */
bool oh_routine_integer_division(oh_op op, oh_value a, oh_value b, oh_value *result);
/* 0 or 1. */
int oh_routine_same(oh_value a, oh_value b);
/* One of the language's helpers, a curve or ipairs; as oh_routine_perform(). */
int oh_routine_helper(oh_value *callee, uint32_t count);

#endif
