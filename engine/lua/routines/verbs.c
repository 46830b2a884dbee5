/* A routine's calls of verbs. They accept no more than arguments.c and values.c do, and leave all refusing to those. */
#include "lua/routines/routine.h"

static bool read_value(oh_routine_call *run, const oh_param *param, oh_value *value);

static bool read_ids(oh_routine_call *run, const oh_param *param, const oh_value *names, uint32_t count,
                     oh_value *value)
{
    bool tags = param->type == OH_TYPE_TAGS;
    oh_id_list *ids = oh_take(run->world, &run->world->messages, sizeof *ids + count * sizeof ids->ids[0]);
    if (!ids)
        return false;
    ids->count = count;
    for (uint32_t i = 0; i < count; i++) {
        const oh_symbol *symbol = oh_symbol_of(run, names[i]);
        if (!symbol || !(symbol->meanings & (tags ? OH_MEANS_TAG : OH_MEANS_POOL)))
            return false;
        ids->ids[i] = tags ? symbol->tag : symbol->attribute;
    }
    *value = (oh_value){.type = param->type, .ids = ids};
    return true;
}

static bool read_record(oh_routine_call *run, const struct oh_record_entry *entries, uint32_t count, oh_value *value)
{
    static const oh_param any = {.type = OH_TYPE_ANY};
    oh_record *record = oh_record_make(&run->world->scratch, count);
    if (!record)
        return oh_out_of_memory(run->world);
    for (uint32_t i = 0; i < count; i++) {
        record->entries[i] = entries[i];
        if (!read_value(run, &any, &record->entries[i].value))
            return false;
    }
    *value = (oh_value){.type = OH_TYPE_RECORD, .record = record};
    return true;
}

static bool read_named_values(oh_routine_call *run, const oh_table *table, oh_value *value)
{
    if (table->item_count || !oh_routine_charge(run, table->entry_count) ||
        !read_record(run, table->entries, table->entry_count, value))
        return false;
    oh_record *record = (oh_record *)value->record;
    record->count = 0;
    for (uint32_t i = 0; i < table->entry_count; i++)
        if (record->entries[i].value.type != OH_TYPE_NIL)
            record->entries[record->count++] = record->entries[i];
    oh_record_sort(record);
    return true;
}

static bool read_table(oh_routine_call *run, const oh_param *param, const oh_table *table, oh_value *value)
{
    if (param->type == OH_TYPE_TAGS || param->type == OH_TYPE_POOLS)
        return read_ids(run, param, table->items, table->item_count, value);
    if (param->type == OH_TYPE_RECORD || param->type == OH_TYPE_ITEMS)
        return read_named_values(run, table, value);
    double coordinates[3] = {0};
    if (table->item_count < 2 || table->item_count > 3)
        return false;
    for (uint32_t i = 0; i < table->item_count; i++) {
        if (table->items[i].type != OH_TYPE_NUMBER)
            return false;
        coordinates[i] = table->items[i].number;
    }
    *value = oh_point_value(run->world, (oh_vec3){coordinates[0], coordinates[1], coordinates[2]});
    return value->type == OH_TYPE_POINT && read_value(run, param, value);
}

/* Turns a routine's value into the world's, as `param` asks for it. */
static bool read_value(oh_routine_call *run, const oh_param *param, oh_value *value)
{
    const char *text = oh_string_of(*value);
    if (text && param->type == OH_TYPE_NAME) {
        *value = (oh_value){.type = OH_TYPE_NAME, .symbol = oh_symbol_of(run, *value)};
        return value->symbol && value->symbol->meanings & param->names;
    }
    if (text && (param->type == OH_TYPE_TAGS || param->type == OH_TYPE_POOLS))
        return read_ids(run, param, value, 1, value);
    if (value->type == OH_TYPE_TABLE)
        return read_table(run, param, value->table, value);
    if (value->type == OH_TYPE_POINT && !oh_point_check(run->world, *value->point))
        return false;
    if (text)
        *value = oh_text_value(text);
    if (value->type == OH_TYPE_NUMBER)
        value->field = 0;
    if (oh_param_converts(param, *value))
        return oh_convert(run->world, value, param->type, 0);
    return oh_type_fits(value->type, param->type);
}

static bool read_any_argument(oh_routine_call *run, oh_call *call, const oh_param *param, oh_value value);

/* It is not nil. Nearly all are an amount or a constant name. */
OH_INLINE bool read_argument(oh_routine_call *run, oh_call *call, const oh_param *param, oh_value value)
{
    if (value.type != param->type || param->triggers)
        return read_any_argument(run, call, param, value);
    if (value.type == OH_TYPE_NUMBER)
        return oh_call_give(run->world, call, param, oh_number_value(value.number));
    if (value.type == OH_TYPE_NAME)
        return value.symbol->meanings & param->names && oh_call_give(run->world, call, param, value);
    return read_any_argument(run, call, param, value);
}

static bool read_options(oh_routine_call *run, oh_call *call, const oh_param *param, const oh_table *table)
{
    for (const struct oh_record_entry *entry = table->entries; entry < table->entries + table->entry_count; entry++) {
        if (entry->value.type == OH_TYPE_NIL)
            continue;
        const oh_param *option = oh_option_named(param, entry->name);
        if (!option || !read_argument(run, call, option, entry->value))
            return false;
    }
    return !table->item_count && oh_options_are_complete(param, call->given);
}

static bool read_any_argument(oh_routine_call *run, oh_call *call, const oh_param *param, oh_value value)
{
    if (!oh_stage_allows(run->world, param->triggers))
        return false;
    if (param->type == OH_TYPE_OPTIONS) {
        call->given |= (uint64_t)(param->slot != OH_ARG_OPTIONS) << param->slot;
        if (value.type == OH_TYPE_TABLE)
            return read_options(run, call, param, value.table);
        if (!param->shorthand)
            return false;
        param = param->options;
    }
    return read_value(run, param, &value) &&
           (value.type == OH_TYPE_NIL || oh_call_give(run->world, call, param, value));
}

/* Returns the parameter after them, or NULL to give up. */
OH_INLINE const oh_param *read_arguments(oh_routine_call *run, oh_call *call, const oh_param *param,
                                         const oh_value *next, const oh_value *end)
{
    for (; next < end; param++, next++)
        if (!param->name || (next->type == OH_TYPE_NIL ? param->required : !read_argument(run, call, param, *next)))
            return NULL;
    return param;
}

static bool may_leave_out(const oh_param *param)
{
    while (param && param->name && !param->required)
        param++;
    return param && !param->name;
}

static OH_NOINLINE int give_results(oh_routine_call *run, oh_value *callee, const oh_call *call, bool sound,
                                    const oh_arena_mark *mark)
{
    oh_reply reply = sound ? oh_verb_reply(callee->word, call) : (oh_reply){.failed = true};
    if (reply.value.type == OH_TYPE_INSTANCE || reply.value.type == OH_TYPE_BOOLEAN ||
        reply.value.type == OH_TYPE_NUMBER) {
        oh_arena_rewind(&run->world->scratch, *mark);
        oh_routine_note(run, reply);
    } else if (!oh_routine_keep(run, &reply, *mark)) {
        return OH_GAVE_UP;
    }
    callee[0] = reply.value;
    if (reply.count == 2)
        callee[1] = oh_text_value(oh_reason_name(reply.reason));
    return reply.count;
}

OH_INLINE int make_call(oh_routine_call *run, oh_value *callee, oh_call *call, const oh_arena_mark *mark)
{
    const oh_word *word = callee->word;
    const oh_move *move = run->call;
    bool sound = oh_verb_call(run->world, oh_word_index(word), call);
    /* A group counts against the budget even if nothing takes it. */
    bool dropped = move->kind == OH_MOVE_CALL && move->c == 1 && word->type != OH_TYPE_GROUP;
    if (OH_UNLIKELY(!sound) || !(dropped || word->type == OH_TYPE_NIL))
        return give_results(run, callee, call, sound, mark);
    oh_arena_rewind(&run->world->scratch, *mark);
    oh_routine_note(run, (oh_reply){.count = 0});
    return 0;
}

int oh_routine_verb(oh_routine_call *run, oh_value *callee, uint32_t count)
{
    oh_world *world = run->world;
    const oh_word *word = callee->word;
    bool is_method = !(word->shapes >> OH_SHAPE_NOTHING & 1);
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    oh_call call;
    oh_call_begin(&call, OH_NIL);
    if (is_method && count)
        oh_value_copy(&call.receiver, callee + 1);
    if ((is_method && !oh_verb_suits(world, word, call.receiver)) || !oh_stage_allows(world, word->triggers) ||
        (call.receiver.type == OH_TYPE_GROUP && word->flags & OH_WORD_ACTS &&
         !oh_routine_charge(run, OH_STEPS_PER_MEMBER * call.receiver.group->count)) ||
        !may_leave_out(read_arguments(run, &call, word->params, callee + 1 + is_method, callee + 1 + count)))
        return OH_GAVE_UP;
    return make_call(run, callee, &call, &mark);
}

int oh_routine_prepared_verb(oh_routine_call *run, oh_value *callee, const oh_move *move)
{
    const oh_prepared *prepared = move->prepared;
    oh_arena_mark mark = oh_arena_here(&run->world->scratch);
    oh_call call;
    oh_call_begin(&call, (oh_value){.type = OH_TYPE_UNIT, .unit = callee[1].unit});
    if (!read_arguments(run, &call, move->word->params, callee + 2, callee + 1 + prepared->varying))
        return OH_GAVE_UP;
    call.given |= prepared->given;
    for (uint32_t i = 0; i < prepared->count; i++)
        call.args[prepared->arguments[i].slot] = prepared->arguments[i].value;
    return make_call(run, callee, &call, &mark);
}

bool oh_routine_assignment(oh_routine_call *run, oh_value holder, const char *key, oh_value value)
{
    oh_world *world = run->world;
    const oh_word *word = oh_assigning_word(world, holder);
    if (!word)
        return false;
    const oh_param *option = holder.type == OH_TYPE_MESSAGE ? oh_option_named(word->params, key) : NULL;
    if ((holder.type == OH_TYPE_MESSAGE && !option) ||
        !oh_stage_allows(world, option && option->triggers ? option->triggers : word->triggers))
        return false;
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    oh_call call;
    oh_call_begin(&call, holder);
    call.given = (uint64_t)!option << OH_ARG_FIELDS;
    if (option ? !read_any_argument(run, &call, option, value)
               : !read_record(run, &(struct oh_record_entry){key, value}, 1, &call.args[OH_ARG_FIELDS]))
        return false;
    return oh_routine_keep(run, &(oh_reply){.failed = !oh_verb_call(world, oh_word_index(word), &call)}, mark);
}
