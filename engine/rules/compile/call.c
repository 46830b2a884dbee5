/* Verbs called on stand-ins: their arguments, their options and what can be checked of them at load. */
#include "rules/compile/compiler.h"

struct call {
    const oh_word *word;
    oh_node *args; /* Room for the receiver and one for each slot. */
    uint32_t count;
    oh_place place;
};

static const oh_node *given(const struct call *call, oh_arg slot)
{
    for (uint32_t i = 1; i < call->count; i++)
        if (call->args[i].param->slot == slot)
            return &call->args[i];
    return NULL;
}

static bool add_argument(oh_compiler *c, struct call *call, const oh_param *param, const oh_syntax *syntax,
                         oh_place place);

static bool check_option_names(oh_compiler *c, const struct call *call, const oh_param *param, const oh_syntax *table)
{
    bool sound = !table->count ||
                 oh_compile_error(c, OH_CODE_WRONG_TYPE, call->place, "the options of '%s' need names, as { %s = ... }",
                                  call->word->name, param->options->name);
    for (uint32_t i = 0; i < table->entry_count; i++) {
        const oh_entry *entry = &table->entries[i];
        const oh_param *option = param->options;
        while (option->name && strcmp(option->name, entry->key) != 0)
            option++;
        if (option->name)
            continue;
        oh_options_explain_unknown(call->word, param, entry->key, oh_compile_text(c));
        sound = oh_compile_error(c, OH_CODE_UNKNOWN_KEY, entry->place, "%s", oh_text_string(&c->text));
    }
    return sound;
}

static bool add_options(oh_compiler *c, struct call *call, const oh_param *param, const oh_syntax *table,
                        oh_place place)
{
    if (param->slot != OH_ARG_OPTIONS)
        call->args[call->count++] = (oh_node){
            .op = OH_OP_CONSTANT, .type = OH_TYPE_BOOLEAN, .constant = oh_boolean_value(true), .param = param};
    if (param->shorthand && table->kind != OH_SYNTAX_TABLE)
        return add_argument(c, call, param->options, table, place);
    if (!oh_compile_expect_table(c, table, param->slot == OH_ARG_OPTIONS ? call->word->name : param->name, place))
        return false;
    bool sound = check_option_names(c, call, param, table);
    for (const oh_param *option = param->options; option->name; option++) {
        const oh_entry *entry = oh_syntax_entry(table, option->name);
        if (entry)
            sound = add_argument(c, call, option, entry->value, entry->place) && sound;
        else if (option->required)
            sound = oh_compile_error(c, OH_CODE_MISSING_KEY, place, "'%s' needs the key '%s': %s", param->name,
                                     option->name, oh_type_phrase(option->type));
    }
    return sound;
}

static bool add_argument(oh_compiler *c, struct call *call, const oh_param *param, const oh_syntax *syntax,
                         oh_place place)
{
    if (!oh_compile_allowed(c, param->name, param->triggers, place))
        return false;
    if (param->type == OH_TYPE_OPTIONS)
        return add_options(c, call, param, syntax, place);
    oh_node *node = &call->args[call->count];
    if (!oh_compile_argument(c, syntax, param, place, node))
        return false;
    node->param = param;
    call->count++;
    return true;
}

static bool check_names(oh_compiler *c, const oh_node *record, uint32_t meanings)
{
    bool sound = true;
    for (uint32_t i = 0; record && record->op == OH_OP_RECORD && i < record->count; i++)
        sound =
            oh_compile_lookup(c, record->constant.record->entries[i].name, meanings, record->args[i].place) && sound;
    return sound;
}

static bool check_spawn(oh_compiler *c, const struct call *call, const oh_symbol *name, oh_typed *out)
{
    bool unit = name->meanings & OH_MEANS_UNIT;
    if (unit && name->meanings & OH_MEANS_PLACED)
        return oh_compile_error(c, OH_CODE_DUPLICATE, call->place, "'%s' is both a unit and a %s; rename one",
                                name->name, oh_kind_name((oh_kind)name->definition->kind));
    out->def = unit ? NULL : name->definition;
    out->member = unit ? OH_TYPE_UNIT : OH_TYPE_INSTANCE;
    if (oh_word_index(call->word) == OH_WORD_SPAWNED)
        return true;
    if (unit && out->node.type == OH_TYPE_INSTANCE)
        out->node.type = OH_TYPE_UNIT;
    if (given(call, OH_ARG_TEAM) && c->def && c->def->kind != OH_KIND_ENCOUNTER)
        return oh_compile_error(c, OH_CODE_MISPLACED, call->place,
                                "only an encounter's spawns may name a 'team'; others take their spawner's");
    const oh_def *def = unit ? name->unit : name->definition;
    bool sound = check_names(c, given(call, OH_ARG_ATTRIBUTES), OH_MEANS_STAT);
    sound = check_names(c, given(call, OH_ARG_ITEMS), OH_MEANS_ITEM) && sound;
    return oh_compile_check_fields(c, given(call, OH_ARG_FIELDS), &def->state, def->name, true, call->place) && sound;
}

/* What follows from the name that the call was given, when that is known at load. */
static bool check_call(oh_compiler *c, const struct call *call, const oh_typed *receiver, oh_typed *out)
{
    const oh_node *fields = given(call, OH_ARG_FIELDS);
    const oh_node *named = given(call, OH_ARG_NAME);
    const oh_symbol *name = named && named->op == OH_OP_CONSTANT ? named->constant.symbol : NULL;
    oh_word_id id = oh_word_index(call->word);
    c->marks_hit |= id == OH_WORD_TAG || (id == OH_WORD_SET_HIT && given(call, OH_ARG_CRIT));
    if (id == OH_WORD_DAMAGE || id == OH_WORD_SET_HIT)
        return oh_compile_check_fields(c, fields, &c->rules->hit_fields, "hit_fields", id == OH_WORD_DAMAGE,
                                       call->place);
    if (id == OH_WORD_SET_STATE && receiver->def)
        return oh_compile_check_fields(c, fields, &receiver->def->state, receiver->def->name, false, call->place);
    if (!name)
        return true;
    if (call->word->type == OH_TYPE_INSTANCE)
        out->def = name->definition;
    switch (id) {
    case OH_WORD_SEND:
        return oh_compile_check_fields(c, fields, &c->rules->triggers[name->trigger].fields, name->name, true,
                                       call->place);
    case OH_WORD_APPLY:
        return oh_compile_check_fields(c, fields, &name->definition->state, name->name, true, call->place);
    case OH_WORD_ACTIVATE:
        return name->meanings & OH_MEANS_SLOT ||
               oh_compile_check_fields(c, fields, &name->definition->state, name->name, true, call->place);
    case OH_WORD_SPAWN:
    case OH_WORD_SPAWNED:
        return check_spawn(c, call, name, out);
    default:
        return true;
    }
}

bool oh_compile_call(oh_compiler *c, const oh_word *word, const oh_typed *receiver, const oh_syntax *syntax,
                     oh_typed *out)
{
    struct call call = {.word = word, .count = 1, .place = syntax->place};
    if (!oh_compile_word(c, word, call.place))
        return false;
    if (word->flags & OH_WORD_ACTS && !c->context.acts)
        return oh_compile_error(c, OH_CODE_MISPLACED, call.place,
                                "'%s' is an action, so it belongs in a rule or a step, not in a formula or condition",
                                word->name);
    uint32_t room = 1;
    for (const oh_param *param = word->params; param->name; param++)
        room += param->type == OH_TYPE_OPTIONS ? OH_MOST_OPTIONS : 1;
    oh_arena_mark mark = oh_arena_here(c->scratch);
    call.args = oh_arena_take(c->scratch, room * sizeof(oh_node));
    if (!call.args)
        return oh_compile_out_of_memory(c);
    call.args[0] = receiver->node;

    bool sound = true;
    uint32_t index = 0;
    for (const oh_param *param = word->params; param->name; param++, index++) {
        if (index < syntax->count && !oh_syntax_is(syntax->items[index], OH_TYPE_NIL))
            sound = add_argument(c, &call, param, syntax->items[index], call.place) && sound;
        else if (param->required)
            sound = oh_compile_error(c, OH_CODE_MISSING_KEY, call.place, "'%s' needs its %s: %s", word->name,
                                     param->name, oh_type_phrase(param->type));
    }
    if (syntax->count > index)
        sound = oh_compile_error(c, OH_CODE_WRONG_TYPE, call.place, "'%s' takes at most %u arguments, but got %u",
                                 word->name, index, syntax->count);

    bool on_group = receiver->node.type == OH_TYPE_GROUP && word->flags & OH_WORD_ACTS;
    oh_typed result = {.node = {.op = OH_OP_CALL,
                                .type = (uint8_t)(on_group ? OH_TYPE_NIL : word->type),
                                .count = (uint16_t)call.count,
                                .id = oh_word_index(word),
                                .place = call.place},
                       .member = OH_TYPE_UNIT};
    sound = sound && check_call(c, &call, receiver, &result);
    result.node.args = sound ? oh_compile_keep(c, call.args, call.count) : NULL;
    oh_arena_rewind(c->scratch, mark);
    *out = result;
    return result.node.args != NULL;
}

bool oh_compile_method(oh_compiler *c, const oh_syntax *syntax, oh_typed *out)
{
    oh_typed receiver = {0};
    oh_shape shape;
    if (!oh_compile_receiver(c, syntax, &receiver, &shape))
        return false;
    const oh_symbol *symbol = oh_rules_symbol(c->rules, syntax->name);
    const oh_word *word =
        shape == OH_SHAPE_GROUP ? oh_symbol_group_word(symbol, receiver.member) : oh_symbol_word(symbol, shape);
    if (word && word->params)
        return oh_compile_call(c, word, &receiver, syntax, out);
    if (word || (shape == OH_SHAPE_UNIT && symbol && symbol->meanings & OH_MEANS_STAT))
        return oh_compile_error(c, OH_CODE_WRONG_TYPE, syntax->place, "'%s' is a field, not a verb; write .%s",
                                syntax->name, syntax->name);
    oh_rules_explain_no_word(c->rules, shape, NULL, syntax->name, oh_compile_text(c));
    return oh_compile_error(c, OH_CODE_UNKNOWN_KEY, syntax->place, "%s", oh_text_string(&c->text));
}
