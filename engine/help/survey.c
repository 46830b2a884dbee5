#include "help/survey.h"

static const char *keep(oh_survey *survey, const char *text)
{
    const char *copy = oh_arena_string(&survey->arena, text);
    survey->out_of_memory |= !copy;
    return copy;
}

static oh_field_def keep_field(oh_survey *survey, const oh_field_def *field)
{
    return (oh_field_def){keep(survey, field->name), field->type};
}

static oh_layout keep_fields(oh_survey *survey, const oh_layout *layout)
{
    oh_layout copy = {OH_ARENA_NEW(&survey->arena, oh_field_def, layout->count)};
    survey->out_of_memory |= !copy.fields;
    for (; copy.fields && copy.count < layout->count; copy.count++)
        copy.fields[copy.count] = keep_field(survey, &layout->fields[copy.count]);
    return copy;
}

static void add_name(oh_survey *survey, const oh_rules *rules, const oh_symbol *symbol, uint32_t bit)
{
    oh_surveyed_name name = {keep(survey, symbol->name), 1U << bit, survey->names.count, ""};
    if (bit < OH_KIND_COUNT)
        name.description = keep(survey, (bit < OH_KIND_UNIT ? symbol->definition : symbol->unit)->description);
    if (name.meaning & OH_MEANS_STAT)
        name.file = keep(survey, rules->attributes[symbol->attribute].place.file);
    if (name.meaning & OH_MEANS_SIGNAL)
        name.fields = keep_fields(survey, &rules->triggers[symbol->trigger].fields);
    survey->out_of_memory |= !OH_ARRAY_PUSH(&survey->arena.allocator, survey->names, name);
}

/* Those that `known`, which may be NULL, lacks. */
static void add_names(oh_survey *survey, const oh_rules *rules, const oh_rules *known)
{
    for (uint32_t i = 0; i < rules->symbol_capacity; i++) {
        const oh_symbol *symbol = rules->symbols[i];
        const oh_symbol *same = symbol && known ? oh_rules_symbol(known, symbol->name) : NULL;
        uint32_t meanings = symbol ? symbol->meanings & ~(same ? same->meanings : 0) : 0;
        for (uint32_t bit = 0; meanings >> bit; bit++)
            if (meanings >> bit & 1)
                add_name(survey, rules, symbol, bit);
    }
    for (uint32_t i = 0; i < rules->hit_fields.count; i++) {
        const oh_field_def *field = &rules->hit_fields.fields[i];
        if (!known || oh_layout_find(&known->hit_fields, field->name) == OH_NONE)
            survey->out_of_memory |=
                !OH_ARRAY_PUSH(&survey->arena.allocator, survey->hit_fields, keep_field(survey, field));
    }
}

oh_status oh_survey_create(const oh_rules *rules, oh_survey **result)
{
    if (result)
        *result = NULL;
    if (!rules || !result)
        return OH_BAD_ARGUMENT;
    oh_survey *survey = oh_allocate(&rules->arena.allocator, sizeof *survey);
    if (!survey)
        return OH_OUT_OF_MEMORY;
    survey->rules = oh_rules_share(oh_rules_origin(rules));
    survey->arena.allocator = rules->arena.allocator;
    survey->out_of_memory = !oh_uses_find(&survey->uses, survey->rules);
    add_names(survey, survey->rules, NULL);
    oh_status status = oh_survey_add(survey, rules);
    if (status == OH_OK)
        *result = survey;
    else
        oh_survey_destroy(survey);
    return status;
}

oh_status oh_survey_add(oh_survey *survey, const oh_rules *rules)
{
    if (!survey || !rules)
        return OH_BAD_ARGUMENT;
    if (oh_rules_origin(rules) != survey->rules)
        add_names(survey, rules, survey->rules);
    survey->out_of_memory = survey->out_of_memory || !oh_uses_add_scenarios(&survey->uses, rules);
    return survey->out_of_memory ? OH_OUT_OF_MEMORY : OH_OK;
}

void oh_survey_destroy(oh_survey *survey)
{
    if (!survey)
        return;
    oh_allocator allocator = survey->arena.allocator;
    oh_uses_free(&survey->uses);
    OH_ARRAY_FREE(&allocator, survey->names);
    OH_ARRAY_FREE(&allocator, survey->hit_fields);
    oh_arena_free(&survey->arena);
    oh_rules_release(survey->rules);
    oh_free(&allocator, survey, sizeof *survey);
}
