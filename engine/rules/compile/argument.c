/* Fits what a script wrote to the type that a parameter or key asks for. */
#include "rules/compile/compiler.h"

static bool wrong_type(oh_compiler *c, const oh_param *param, const char *got, oh_place place)
{
    const char *hint = "";
    if (param->type == OH_TYPE_BOOLEAN && strcmp(got, oh_type_phrase(OH_TYPE_NUMBER)) == 0)
        hint = "; compare it with above, below or same";
    else if (param->type == OH_TYPE_NUMBER && strcmp(got, oh_type_phrase(OH_TYPE_BOOLEAN)) == 0)
        hint = "; write choose(condition, 1, 0)";
    else if (param->type == OH_TYPE_BOOLEAN && strcmp(got, "text") == 0)
        hint = "; test a tag with self.owner:has \"Tag\" or hit:is \"Tag\"";
    else if (param->type == OH_TYPE_BOOLEAN && strcmp(got, "a table") == 0)
        hint = "; join conditions with all(a, b) or any(a, b)";
    else if (param->type == OH_TYPE_NUMBER && strcmp(got, "text") == 0)
        hint = "; write it without quotes, as 5, forever or self.owner.Name";
    else if (param->type == OH_TYPE_NUMBER && strcmp(got, oh_type_phrase(OH_TYPE_CURVE)) == 0)
        hint = "; call it, as name(self.level)";
    else if (param->type == OH_TYPE_NUMBER && strcmp(got, oh_type_phrase(OH_TYPE_POINT)) == 0)
        hint = "; for a place near a unit, write unit:offset { forward, right, up }";
    else if (param->type == OH_TYPE_CURVE)
        hint = "; write curve { [0] = 1, [10] = 0 }";
    return oh_compile_error(c, OH_CODE_WRONG_TYPE, place, "'%s' takes %s, but got %s%s", param->name,
                            oh_type_phrase(param->type), got, hint);
}

static bool wrap(oh_compiler *c, oh_op op, const oh_param *param, oh_node *node)
{
    const oh_node *inner = oh_compile_keep(c, node, 1);
    *node = (oh_node){.op = (uint8_t)op,
                      .type = (uint8_t)param->type,
                      .count = 1,
                      .id = param->names,
                      .args = inner,
                      .place = node->place};
    return inner != NULL;
}

static void set_constant(oh_node *node, oh_value value)
{
    *node = (oh_node){.op = OH_OP_CONSTANT, .type = (uint8_t)value.type, .constant = value, .place = node->place};
}

static bool compile_ids(oh_compiler *c, const oh_syntax *const *names, uint32_t count, const oh_param *param,
                        oh_node *out)
{
    bool tags = param->type == OH_TYPE_TAGS;
    oh_param member = {.name = param->name, .type = OH_TYPE_NAME, .names = tags ? OH_MEANS_TAG : OH_MEANS_POOL};
    oh_node *args = OH_ARENA_NEW(c->scratch, oh_node, count);
    oh_id_list *ids = oh_id_list_make(&c->rules->arena, count);
    if (!args || !ids)
        return oh_compile_out_of_memory(c);
    bool sound = true;
    bool constant = true;
    for (uint32_t i = 0; i < count; i++) {
        if (!oh_compile_argument(c, names[i], &member, out->place, &args[i]))
            sound = false;
        else if (args[i].op == OH_OP_CONSTANT)
            ids->ids[i] = tags ? args[i].constant.symbol->tag : args[i].constant.symbol->attribute;
        else
            constant = false;
    }
    set_constant(out, (oh_value){.type = param->type, .ids = ids});
    if (!sound || constant)
        return sound;
    out->op = OH_OP_IDS;
    out->count = (uint16_t)count;
    out->args = oh_compile_keep(c, args, count);
    return out->args != NULL;
}

static bool compile_record(oh_compiler *c, const oh_syntax *table, const oh_param *param, oh_node *out)
{
    if (table->count)
        return oh_compile_error(c, OH_CODE_WRONG_TYPE, out->place, "'%s' takes only named values, as { name = 1 }",
                                param->name);
    oh_record *record = oh_record_make(&c->rules->arena, table->entry_count);
    oh_node *args = OH_ARENA_NEW(c->scratch, oh_node, table->entry_count);
    if (!record || !args)
        return oh_compile_out_of_memory(c);
    bool sound = true;
    for (uint32_t i = 0; i < table->entry_count; i++) {
        const oh_entry *entry = &table->entries[i];
        oh_param member = {.name = entry->key, .type = OH_TYPE_ANY};
        record->entries[i] = (struct oh_record_entry){.name = oh_compile_string(c, entry->key)};
        sound = oh_compile_argument(c, entry->value, &member, entry->place, &args[i]) && sound;
    }
    set_constant(out, (oh_value){.type = OH_TYPE_RECORD, .record = record});
    out->op = OH_OP_RECORD;
    out->count = (uint16_t)table->entry_count;
    out->args = oh_compile_keep(c, args, table->entry_count);
    return sound && out->args;
}

static bool compile_predicate(oh_compiler *c, const oh_syntax *syntax, const oh_param *param, oh_node *out)
{
    if (syntax->kind == OH_SYNTAX_FUNCTION) {
        if (c->context.live)
            return oh_compile_error(c, OH_CODE_MISPLACED, out->place,
                                    "a live formula cannot follow a Lua function; write a condition on 'candidate'");
        *out = (oh_node){.op = OH_OP_FUNCTION, .type = OH_TYPE_BOOLEAN, .id = syntax->id, .place = out->place};
        return wrap(c, OH_OP_PREDICATE, param, out);
    }
    oh_param condition = {.name = param->name, .type = OH_TYPE_BOOLEAN};
    bool outer = c->context.candidate;
    c->context.candidate = true;
    bool sound = oh_compile_argument(c, syntax, &condition, out->place, out);
    c->context.candidate = outer;
    return sound && wrap(c, OH_OP_PREDICATE, param, out);
}

static bool compile_value(oh_compiler *c, const oh_syntax *syntax, const oh_param *param, oh_node *out)
{
    oh_typed typed = {.node.place = out->place};
    if (!oh_compile_expression(c, syntax, &typed))
        return false;
    *out = typed.node;
    oh_type got = (oh_type)out->type;
    bool constant = out->op == OH_OP_CONSTANT;
    if (constant && got == OH_TYPE_NUMBER && oh_type_fits(got, param->type) &&
        !oh_range_allows(param->range, out->constant.number))
        return oh_compile_error(c, OH_CODE_BAD_VALUE, out->place, "'%s' must be %s, but is %s", param->name,
                                oh_range_phrase(param->range), OH_NUMBER(out->constant.number));
    if (oh_type_fits(got, param->type) || (got == OH_TYPE_ANY && param->type == OH_TYPE_ANY))
        return true;
    bool present_or_not =
        got == OH_TYPE_UNIT || got == OH_TYPE_INSTANCE || got == OH_TYPE_MESSAGE || got == OH_TYPE_TEXT;
    bool convertible = (param->type == OH_TYPE_BOOLEAN && present_or_not) ||
                       (param->type == OH_TYPE_NAME && got == OH_TYPE_TEXT) ||
                       (param->type == OH_TYPE_RECORD && got == OH_TYPE_DATA) ||
                       (got == OH_TYPE_ANY && (param->type <= OH_TYPE_UNIT || param->type == OH_TYPE_NAME ||
                                               param->type == OH_TYPE_PLACE || param->type == OH_TYPE_ITEMS));
    if (convertible && !constant)
        return (param->type != OH_TYPE_NAME || oh_compile_check_names(c, out, param->names)) &&
               wrap(c, OH_OP_CONVERT, param, out);
    return wrong_type(c, param, constant ? oh_syntax_phrase(syntax) : oh_type_phrase(got), out->place);
}

static bool compile_table(oh_compiler *c, const oh_syntax *table, const oh_param *param, oh_node *out)
{
    if (table->count > UINT16_MAX || table->entry_count > UINT16_MAX)
        return oh_compile_error(c, OH_CODE_LIMIT, out->place, "'%s' passes the limit of 65535 values", param->name);
    switch (param->type) {
    case OH_TYPE_TAGS:
    case OH_TYPE_POOLS:
        return table->entry_count ? wrong_type(c, param, "a table with keys", out->place)
                                  : compile_ids(c, table->items, table->count, param, out);
    case OH_TYPE_RECORD:
    case OH_TYPE_ITEMS:
        return compile_record(c, table, param, out);
    case OH_TYPE_POINT:
    case OH_TYPE_PLACE:
    case OH_TYPE_ANY:
        return compile_value(c, table, param, out);
    default:
        return wrong_type(c, param, "a table", out->place);
    }
}

bool oh_compile_argument(oh_compiler *c, const oh_syntax *syntax, const oh_param *param, oh_place place, oh_node *out)
{
    *out = (oh_node){.place = oh_place_of(syntax, place)};
    if (param->type == OH_TYPE_PREDICATE)
        return compile_predicate(c, syntax, param, out);
    if (syntax->kind == OH_SYNTAX_TABLE)
        return compile_table(c, syntax, param, out);
    if (oh_syntax_is(syntax, OH_TYPE_TEXT) && (param->type == OH_TYPE_TAGS || param->type == OH_TYPE_POOLS))
        return compile_ids(c, &syntax, 1, param, out);
    if (oh_syntax_is(syntax, OH_TYPE_TEXT) && param->type == OH_TYPE_NAME) {
        const oh_symbol *symbol = oh_compile_lookup(c, syntax->value.text, param->names, out->place);
        set_constant(out, (oh_value){.type = OH_TYPE_NAME, .symbol = symbol});
        return symbol != NULL;
    }
    bool acts = c->context.acts;
    c->context.acts = false;
    bool sound = compile_value(c, syntax, param, out);
    c->context.acts = acts;
    return sound;
}

const oh_node *oh_compile_kept(oh_compiler *c, const oh_syntax *syntax, const oh_param *param, oh_place place)
{
    oh_node node;
    return oh_compile_argument(c, syntax, param, place, &node) ? oh_compile_keep(c, &node, 1) : NULL;
}
