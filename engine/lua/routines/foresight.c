/* Work that a routine's moves can do at load. Each guess is checked in play, where a wrong one takes the general way.
 */
#include "lua/routines/routine.h"

static void foresee_read(oh_move *move)
{
    const oh_symbol *name = move->constant.symbol;
    const oh_word *of_unit = oh_symbol_word(name, OH_SHAPE_UNIT);
    if (move->kind == OH_MOVE_METHOD) {
        move->word = of_unit && of_unit->params && !(name->meanings & OH_MEANS_STAT) ? of_unit : NULL;
        move->kind = move->word ? OH_MOVE_UNIT_METHOD : OH_MOVE_METHOD;
    } else if (name->meanings & OH_MEANS_STAT) {
        move->kind = OH_MOVE_READ_STAT;
    } else {
        bool is_owner = oh_symbol_word(name, OH_SHAPE_INSTANCE) == &oh_words[OH_WORD_OWNER];
        move->kind = is_owner ? OH_MOVE_READ_OWNER : OH_MOVE_READ_FIELD;
    }
}

struct preparation {
    oh_translation *translation;
    uint32_t count;
    uint64_t given;
    struct oh_prepared_argument arguments[OH_ARG_COUNT];
};

static bool prepare_options(struct preparation *call, const oh_param *param, const oh_table *table);

/* False for all but the plainest, and for any mistake, which must show when the call is made. */
static bool prepare_argument(struct preparation *call, const oh_param *param, oh_value value)
{
    if (!param || param->triggers || call->given >> param->slot & 1)
        return false;
    if (value.type == OH_TYPE_TABLE && param->slot == OH_ARG_OPTIONS)
        return prepare_options(call, param, value.table);
    if (value.type == OH_TYPE_NAME && param->type == OH_TYPE_TAGS && value.symbol->meanings & OH_MEANS_TAG) {
        oh_id_list *tags = oh_translation_memory(call->translation, sizeof *tags + sizeof tags->ids[0]);
        tags->ids[tags->count++] = value.symbol->tag;
        value = (oh_value){.type = OH_TYPE_TAGS, .ids = tags};
    }
    bool fits = value.type == OH_TYPE_BOOLEAN || value.type == OH_TYPE_TAGS ||
                (value.type == OH_TYPE_NUMBER && oh_range_allows(param->range, value.number)) ||
                (value.type == OH_TYPE_NAME && value.symbol->meanings & param->names);
    value.field = 0;
    call->arguments[call->count++] = (struct oh_prepared_argument){param->slot, value};
    call->given |= (uint64_t)1 << param->slot;
    return fits && value.type == param->type;
}

static bool prepare_options(struct preparation *call, const oh_param *param, const oh_table *table)
{
    for (const struct oh_record_entry *entry = table->entries; entry < table->entries + table->entry_count; entry++)
        if (!prepare_argument(call, oh_option_named(param, entry->name), entry->value))
            return false;
    return !table->item_count && oh_options_are_complete(param, call->given);
}

/* The move that put the callee in its register, if a method's did. */
static const oh_word *expected_verb(const oh_move *moves, const oh_move *call)
{
    const oh_move *move = call;
    while (move > moves && move[-1].a != call->a)
        move--;
    return move > moves && move[-1].kind == OH_MOVE_UNIT_METHOD ? move[-1].word : NULL;
}

static bool is_jumped_to(const oh_move *moves, uint32_t count, const oh_move *target)
{
    for (const oh_move *move = moves; move < moves + count; move++)
        if (move->jump && move + 1 + move->jump == target)
            return true;
    return false;
}

static void foresee_call(oh_translation *translation, const oh_move *moves, uint32_t count, oh_move *call)
{
    const oh_word *verb = call->b > 1 ? expected_verb(moves, call) : NULL;
    if (!verb || verb->triggers)
        return;
    uint32_t arguments = call->b - 1U;
    uint32_t varying = arguments;
    const oh_move *first = call;
    for (; varying > 1 && first[-1].kind == OH_MOVE_COPY && first[-1].has_constant &&
           first[-1].a == call->a + varying && !is_jumped_to(moves, count, first);
         first--)
        varying--;
    struct preparation preparation = {translation};
    uint32_t position = 1;
    for (const oh_param *param = verb->params; param->name; param++, position++) {
        bool sound =
            position < varying ||
            (position < arguments ? prepare_argument(&preparation, param, (first++)->constant) : !param->required);
        if (!sound)
            return;
    }
    if (position < arguments)
        return;
    size_t size = preparation.count * sizeof preparation.arguments[0];
    oh_prepared *prepared = oh_translation_memory(translation, sizeof *prepared + size);
    *prepared = (oh_prepared){varying, preparation.count, preparation.given};
    memcpy(prepared->arguments, preparation.arguments, size);
    call->word = verb;
    call->prepared = prepared;
}

void oh_moves_foresee(oh_translation *translation, oh_move *moves, uint32_t count)
{
    enum { LONGEST = 1000 }; /* Each call looks through the whole routine. */
    for (oh_move *move = moves; move < moves + count; move++) {
        if ((move->kind == OH_MOVE_READ || move->kind == OH_MOVE_METHOD) && move->has_constant &&
            move->constant.type == OH_TYPE_NAME)
            foresee_read(move);
        else if ((move->kind == OH_MOVE_CALL || move->kind == OH_MOVE_TAIL_CALL) && count <= LONGEST)
            foresee_call(translation, moves, count, move);
    }
}
