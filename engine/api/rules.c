/* Public calls on rule sets and scenarios. */
#include "lua/script.h"

oh_rules_def oh_default_rules_def(void)
{
    return (oh_rules_def){0};
}

static bool is_sound(const oh_source *source)
{
    return source && source->path && (source->text || !source->size);
}

oh_status oh_rules_load(const oh_rules_def *def, oh_rules **rules, oh_report **report)
{
    if (report)
        *report = NULL;
    if (rules)
        *rules = NULL;
    for (uint32_t i = 0; def && i < def->source_count; i++)
        if (!def->sources || !is_sound(&def->sources[i]))
            return OH_BAD_ARGUMENT;
    bool whole = def && !def->files.size == !def->files.read && !def->files.read == !def->files.list;
    return whole && rules ? oh_script_load(def, rules, report) : OH_BAD_ARGUMENT;
}

oh_status oh_rules_patch(const oh_rules *base, const oh_source *patch, oh_rules **rules, oh_report **report)
{
    if (report)
        *report = NULL;
    if (rules)
        *rules = NULL;
    return base && rules && is_sound(patch) ? oh_script_patch(base, patch, rules, report) : OH_BAD_ARGUMENT;
}

oh_status oh_rules_add_scenarios(const oh_rules *base, const char *path, oh_rules **rules, oh_report **report)
{
    if (report)
        *report = NULL;
    if (rules)
        *rules = NULL;
    return base && rules && path ? oh_script_add_scenarios(base, path, rules, report) : OH_BAD_ARGUMENT;
}

oh_rules_info oh_rules_describe(const oh_rules *rules)
{
    if (!rules)
        return (oh_rules_info){.name = ""};
    return (oh_rules_info){rules->name,      oh_script_file_count(rules),
                           rules->tag_count, rules->attribute_count - rules->pools->count,
                           rules->def_count, rules->scenario_count};
}

const char *oh_rules_file(const oh_rules *rules, uint32_t index)
{
    return rules ? oh_script_file(rules, index) : NULL;
}

static const oh_symbol *find(const oh_rules *rules, const char *name, uint32_t meanings)
{
    return rules && name ? oh_rules_find(rules, name, meanings) : NULL;
}

oh_tag oh_find_tag(const oh_rules *rules, const char *name)
{
    const oh_symbol *symbol = find(rules, name, OH_MEANS_TAG);
    return (oh_tag){symbol ? rules->tags[symbol->tag].id : 0};
}

oh_attribute oh_find_attribute(const oh_rules *rules, const char *name)
{
    const oh_symbol *symbol = find(rules, name, OH_MEANS_STAT);
    return (oh_attribute){symbol ? rules->attributes[symbol->attribute].id : 0};
}

oh_definition oh_find_definition(const oh_rules *rules, const char *name)
{
    const oh_symbol *symbol = find(rules, name, OH_MEANS_DEFINITION);
    return (oh_definition){symbol ? symbol->definition->id : 0};
}

oh_unit_kind oh_find_unit_kind(const oh_rules *rules, const char *name)
{
    const oh_symbol *symbol = find(rules, name, OH_MEANS_UNIT);
    return (oh_unit_kind){symbol ? symbol->unit->id : 0};
}

oh_slot oh_find_slot(const oh_rules *rules, const char *name)
{
    const oh_symbol *symbol = find(rules, name, OH_MEANS_SLOT);
    return (oh_slot){symbol ? symbol->slot->id : 0};
}

oh_signal oh_find_signal(const oh_rules *rules, const char *name)
{
    const oh_symbol *symbol = find(rules, name, OH_MEANS_SIGNAL);
    return (oh_signal){symbol ? rules->triggers[symbol->trigger].id : 0};
}

oh_skill oh_find_skill(const oh_rules *rules, const char *name)
{
    const oh_symbol *symbol = find(rules, name, OH_MEANS_SKILL);
    if (!symbol)
        return (oh_skill){0};
    return (oh_skill){symbol->meanings & OH_MEANS_SLOT ? symbol->slot->id : symbol->definition->id};
}

oh_status oh_rules_definition(const oh_rules *rules, uint32_t index, oh_definition_info *info)
{
    if (!rules || index >= rules->def_count)
        return OH_BAD_ARGUMENT;
    const oh_def *def = &rules->defs[index];
    if (info)
        *info = (oh_definition_info){def->name, def->description, def->place.file, def->place.line, (int32_t)def->kind};
    return OH_OK;
}

oh_status oh_rules_scenario(const oh_rules *rules, uint32_t index, oh_scenario_info *info)
{
    if (!rules || index >= rules->scenario_count)
        return OH_BAD_ARGUMENT;
    if (info)
        *info = rules->scenarios[index];
    return OH_OK;
}

oh_scenario_def oh_default_scenario_def(void)
{
    return (oh_scenario_def){.seed = 1};
}

oh_status oh_scenario_run(oh_rules *rules, uint32_t index, const oh_scenario_def *def, oh_report **report)
{
    oh_scenario_def standard = oh_default_scenario_def();
    if (report)
        *report = NULL;
    if (!rules || index >= rules->scenario_count)
        return OH_BAD_ARGUMENT;
    return oh_script_run_scenario(rules, index, def ? def : &standard, report);
}
