#include "lua/spelling_words.h"

#include "lua/words.h"

#include <stdlib.h>

static void report(struct checker *c, oh_code code, int32_t line)
{
    c->report->out_of_memory |= c->text.failed;
    oh_report_error(c->report, code, (oh_place){c->path, line}, "%s", oh_text_string(&c->text));
    oh_text_clear(&c->text);
}

static void check_name(struct checker *c, const char *name, uint32_t meanings, int32_t line)
{
    if (!name || oh_rules_find(c->rules, name, meanings))
        return;
    oh_rules_explain_one_of_many(c->rules, name, meanings, c->report->error_count, &c->text);
    report(c, OH_CODE_UNKNOWN_NAME, line);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const oh_field_def *)a)->name, ((const oh_field_def *)b)->name);
}

static bool may_have(const struct checker *c, const oh_layout *layout, const char *name)
{
    return !c->knows_fields || (layout->count && bsearch(&(oh_field_def){.name = name}, layout->fields, layout->count,
                                                         sizeof(oh_field_def), by_name));
}

static void check_field(struct checker *c, const oh_layout *layout, const char *name, int32_t line)
{
    if (may_have(c, layout, name))
        return;
    oh_text_format(&c->text, layout == &c->states ? "'state' " : layout == &c->events ? "the event " : "hit_fields ");
    oh_layout_explain_unknown(layout, name, &c->text);
    report(c, OH_CODE_UNKNOWN_KEY, line);
}

static void check_argument(struct checker *c, const oh_word *verb, const oh_param *param, struct content value);

static void check_key(struct checker *c, const oh_word *verb, const oh_param *param, const struct entry *entry)
{
    const oh_param *option = param->options ? oh_option_named(param, entry->key) : NULL;
    if (option) {
        check_argument(c, verb, option, entry->value);
    } else if (param->options) {
        oh_options_explain_unknown(verb, param, entry->key, &c->text);
        report(c, OH_CODE_UNKNOWN_KEY, entry->value.line);
    } else if (param->slot == OH_ARG_ATTRIBUTES || param->slot == OH_ARG_ITEMS) {
        check_name(c, entry->key, param->slot == OH_ARG_ITEMS ? OH_MEANS_ITEM : OH_MEANS_STAT, entry->value.line);
    } else if (param->slot == OH_ARG_FIELDS) {
        const oh_layout *layout = oh_word_index(verb) == OH_WORD_SEND ? &c->events : &c->states;
        check_field(c, strcmp(param->name, "data") == 0 ? &c->rules->hit_fields : layout, entry->key,
                    entry->value.line);
    }
}

static void check_argument(struct checker *c, const oh_word *verb, const oh_param *param, struct content value)
{
    uint32_t listed = param->type == OH_TYPE_TAGS ? OH_MEANS_TAG : param->type == OH_TYPE_POOLS ? OH_MEANS_POOL : 0;
    if (listed || param->type == OH_TYPE_NAME)
        check_name(c, value.text, listed ? listed : param->names, value.line);
    for (const struct entry *entry = value.table ? value.table->next : NULL; entry; entry = entry->next) {
        if (entry->key)
            check_key(c, verb, param, entry);
        else if (listed)
            check_name(c, entry->value.text, listed, entry->value.line);
    }
}

static uint32_t shapes_given_by(const oh_word *word)
{
    switch (word->type) {
    case OH_TYPE_UNIT:
        return ON(UNIT);
    case OH_TYPE_INSTANCE:
        return ON(INSTANCE) | (oh_word_index(word) == OH_WORD_SPAWN ? ON(UNIT) : 0);
    case OH_TYPE_GROUP:
        return oh_word_index(word) == OH_WORD_UNIT_CASTS || oh_word_index(word) == OH_WORD_SPAWNED ? ON(GROUP) : UNITS;
    case OH_TYPE_STATE:
        return STATE;
    case OH_TYPE_DATA:
        return DATA;
    default:
        return 0;
    }
}

/* The words that a name may mean on one of the shapes. Gives how many, up to OH_SHAPE_COUNT. */
static uint32_t words_named(const oh_symbol *symbol, uint32_t shapes, const oh_word **words)
{
    uint32_t count = 0;
    for (oh_shape shape = OH_SHAPE_UNIT; shape < OH_SHAPE_COUNT; shape++) {
        const oh_word *word = oh_symbol_word(symbol, shape);
        bool passed_on = word && shapes & ON(GROUP) && shape <= OH_SHAPE_INSTANCE && word->flags & OH_WORD_ACTS;
        if (word && (shapes >> shape & 1 || passed_on))
            words[count++] = word;
    }
    return count;
}

uint32_t oh_check_member(struct checker *c, uint32_t shapes, const char *name, int32_t line)
{
    if (shapes == STATE || shapes == DATA)
        check_field(c, shapes == STATE ? &c->states : &c->rules->hit_fields, name, line);
    if (!shapes || shapes >= STATE)
        return 0;
    const oh_symbol *symbol = oh_rules_symbol(c->rules, name);
    const oh_word *words[OH_SHAPE_COUNT];
    uint32_t count = words_named(symbol, shapes, words);
    if ((shapes & ON(UNIT) && symbol && symbol->meanings & OH_MEANS_STAT) ||
        (shapes == MESSAGES && may_have(c, &c->events, name)))
        return 0;
    if (count)
        return words[0]->params ? 0 : shapes_given_by(words[0]);
    oh_shape shape = OH_SHAPE_HIT;
    while (!(shapes >> shape & 1))
        shape--;
    oh_rules_explain_no_word(c->rules, shape, shapes == MESSAGES ? &c->events : NULL, name, &c->text);
    report(c, OH_CODE_UNKNOWN_KEY, line);
    return 0;
}

struct content oh_verb_named(const struct checker *c, uint32_t shapes, const char *name)
{
    const oh_word *words[OH_SHAPE_COUNT];
    uint32_t possible = shapes ? shapes : ~ON(NOTHING);
    if (!words_named(oh_rules_symbol(c->rules, name), possible, words))
        return (struct content){0};
    oh_word_id id = oh_word_index(words[0]);
    bool doubtful = !shapes && (c->spelling->own_methods[id] || id == OH_WORD_FIND);
    return doubtful ? (struct content){0} : (struct content){possible, .verb = words[0]};
}

uint32_t oh_check_call(struct checker *c, const struct content *call, uint32_t count)
{
    const oh_word *words[OH_SHAPE_COUNT];
    const oh_word *verb = NULL;
    bool several = false;
    uint32_t names = 0;
    for (uint32_t i = words_named(oh_rules_symbol(c->rules, call->verb->name), call->shapes, words); i-- > 0;) {
        const oh_param *first = words[i]->params;
        if (!first || (count && !first->name) ||
            (count && call[2].text && first->type != OH_TYPE_NAME && !oh_type_fits(OH_TYPE_TEXT, first->type)) ||
            (count && call[2].table && first->type == OH_TYPE_NAME))
            continue;
        several |= verb && verb != words[i];
        verb = words[i];
        names |= first->type == OH_TYPE_NAME ? first->names : UINT32_MAX;
    }
    if (several && count && names != UINT32_MAX)
        check_name(c, call[2].text, names, call[2].line);
    if (several || !verb)
        return 0;
    for (uint32_t i = 0; i < count && verb->params[i].name; i++)
        check_argument(c, verb, &verb->params[i], call[2 + i]);
    return shapes_given_by(verb);
}

/* From `count` layouts that lie `stride` bytes apart. */
static oh_layout join_layouts(struct checker *c, const oh_layout *first, size_t stride, uint32_t count)
{
    size_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += ((const oh_layout *)(const void *)((const char *)first + i * stride))->count;
    oh_layout all = {OH_ARENA_NEW(c->arena, oh_field_def, total)};
    c->report->out_of_memory |= !all.fields;
    for (uint32_t i = 0; all.fields && i < count; i++) {
        const oh_layout *layout = (const void *)((const char *)first + i * stride);
        for (uint32_t j = 0; j < layout->count; j++)
            all.fields[all.count++] = layout->fields[j];
    }
    if (all.count)
        qsort(all.fields, all.count, sizeof *all.fields, by_name);
    return all;
}

void oh_checker_gather_fields(struct checker *c)
{
    const oh_rules *rules = c->rules;
    c->knows_fields = !c->report->error_count && rules->def_count;
    if (!c->knows_fields)
        return;
    c->states = join_layouts(c, &rules->defs->state, sizeof *rules->defs, rules->def_count);
    c->events = join_layouts(c, &rules->triggers->fields, sizeof *rules->triggers, rules->trigger_count);
}
