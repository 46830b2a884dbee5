/* All that can be told of one unit, and the names that a rule set offers. Numbers that are infinite are left out. */
#include "fight.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static json_t *declaration_json(const char *name, const char *file, int32_t line)
{
    return json_pack("{so so si}", "name", text_json(name), "file", text_json(file), "line", line);
}

json_t *catalogue_json(const oh_rules *rules)
{
    json_t *definitions = json_array();
    oh_definition_info definition;
    for (uint32_t i = 0; oh_rules_definition(rules, i, &definition) == OH_OK; i++) {
        json_t *json = declaration_json(definition.name, definition.file, definition.line);
        json_object_set_new(json, "kind", json_string(oh_kind_name((oh_kind)definition.kind)));
        json_object_set_new(json, "description", text_json(definition.description ? definition.description : ""));
        json_array_append_new(definitions, json);
    }
    json_t *slots = json_array();
    oh_declaration_info slot;
    for (uint32_t i = 0; oh_rules_slot(rules, i, &slot) == OH_OK; i++)
        json_array_append_new(slots, declaration_json(slot.name, slot.file, slot.line));
    return json_pack("{so so so}", "project", text_json(oh_rules_describe(rules).name), "definitions", definitions,
                     "slots", slots);
}

static void set_time(json_t *object, const char *key, oh_time time)
{
    if (time != OH_FOREVER)
        json_object_set_new(object, key, json_real(oh_time_to_seconds(time)));
}

static const char *refusal(oh_world *world, oh_unit unit, const oh_ability_info *ability, const oh_cast_def *aim)
{
    oh_skill skill = {oh_find_definition(oh_world_rules(world), ability->name).id};
    oh_status status =
        ability->aiming ? oh_unit_can_confirm(world, unit, skill) : oh_unit_can_activate(world, unit, skill, aim);
    if (status == OH_OK)
        return "";
    return status == OH_REFUSED ? oh_reason_name(oh_world_last_reason(world)) : oh_world_last_error(world);
}

json_t *abilities_json(oh_world *world, oh_unit unit, const oh_cast_def *aim)
{
    json_t *list = json_array();
    uint32_t count;
    oh_ability_info *abilities = copy_abilities(world, unit, &count);
    for (const oh_ability_info *ability = abilities; ability < abilities + count; ability++) {
        json_t *json = json_pack("{so so ss sI sI sb sb sb so}", "name", text_json(ability->name), "slot",
                                 text_json(ability->slot), "pick", ability->pick, "charges",
                                 (json_int_t)ability->charges, "most_charges", (json_int_t)ability->most_charges,
                                 "confirm", ability->confirm, "casting", ability->casting, "aiming", ability->aiming,
                                 "refusal", text_json(refusal(world, unit, ability, aim)));
        json_object_set_new(json, "within", json_real(ability->within));
        json_object_set_new(json, "room", json_real(ability->room));
        set_time(json, "cooldown", ability->cooldown);
        set_time(json, "cooldown_left", ability->cooldown_left);
        json_array_append_new(list, json);
    }
    free(abilities);
    return list;
}

json_t *pools_json(oh_world *world, oh_unit unit)
{
    json_t *list = json_array();
    const oh_pool_info *pools = NULL;
    uint32_t count = 0;
    oh_unit_pools(world, unit, &pools, &count);
    for (uint32_t i = 0; i < count; i++)
        if (pools[i].max > 0)
            json_array_append_new(list, json_pack("{so sf so* sb}", "name", text_json(pools[i].name), "value",
                                                  pools[i].value, "max", json_real(pools[i].max), "own", pools[i].own));
    return list;
}

static bool lists(const json_t *names, const char *name)
{
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *listed = json_string_value(json_array_get(names, i));
        if (listed && strcmp(listed, name) == 0)
            return true;
    }
    return false;
}

static json_t *attributes_json(oh_world *world, oh_unit unit, const json_t *opened)
{
    json_t *list = json_array();
    const oh_rules *rules = oh_world_rules(world);
    oh_declaration_info info;
    for (uint32_t i = 0; oh_rules_attribute(rules, i, &info) == OH_OK; i++) {
        oh_attribute attribute = oh_find_attribute(rules, info.name);
        oh_explanation explanation;
        if (info.pool || oh_unit_explain(world, unit, attribute, &explanation) != OH_OK || isnan(explanation.value))
            continue;
        json_t *json = json_pack("{so so* sb}", "name", text_json(info.name), "value", json_real(explanation.value),
                                 "modified", explanation.term_count > 1);
        if (lists(opened, info.name))
            json_object_set_new(json, "terms", terms_json(explanation.terms, explanation.term_count));
        json_array_append_new(list, json);
    }
    return list;
}

static json_t *tags_json(oh_world *world, oh_unit unit)
{
    json_t *list = json_array();
    const oh_grant_info *grants = NULL;
    uint32_t count = 0;
    oh_unit_tags(world, unit, &grants, &count);
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(list, json_pack("{so so sI}", "tag", text_json(grants[i].tag), "origin",
                                              text_json(grants[i].origin), "count", (json_int_t)grants[i].count));
    return list;
}

static json_t *state_json(oh_world *world, oh_instance instance)
{
    json_t *list = json_array();
    const oh_field *fields = NULL;
    uint32_t count = 0;
    oh_instance_fields(world, instance, &fields, &count);
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(list, json_pack("[oo?]", text_json(fields[i].name), field_json(&fields[i])));
    return list;
}

static json_t *instances_json(oh_world *world, oh_unit unit)
{
    enum { MOST_SHOWN = 200 };
    json_t *list = json_array();
    oh_instances owned = {0};
    oh_unit_instances(world, unit, &owned);
    oh_instance *instances = copy_list(owned.items, owned.count, sizeof *instances);
    for (uint32_t i = 0; i < owned.count && json_array_size(list) < MOST_SHOWN; i++) {
        oh_instance_info info;
        if (oh_instance_describe(world, instances[i], &info) != OH_OK || info.kind > OH_KIND_ITEM)
            continue;
        json_t *json = json_pack(
            "{sI so ss sI sf sI sb so}", "instance", (json_int_t)instances[i].id, "name", text_json(info.name), "kind",
            oh_kind_name((oh_kind)info.kind), "stacks", (json_int_t)info.stacks, "level", info.level, "source",
            (json_int_t)oh_unit_number(info.source), "active", info.active, "state", state_json(world, instances[i]));
        set_time(json, "remaining", info.remaining);
        json_array_append_new(list, json);
    }
    free(instances);
    return list;
}

json_t *inspect_json(oh_world *world, oh_unit unit, const json_t *opened)
{
    oh_unit_info info;
    if (oh_unit_describe(world, unit, &info) != OH_OK)
        return json_null();
    json_t *json =
        json_pack("{sI so so sf sb sb}", "unit", (json_int_t)oh_unit_number(unit), "kind", text_json(info.kind), "team",
                  text_json(info.team), "level", info.level, "alive", info.alive, "controlled", info.controlled);
    json_object_set_new(json, "pools", pools_json(world, unit));
    json_object_set_new(json, "attributes", attributes_json(world, unit, opened));
    json_object_set_new(json, "tags", tags_json(world, unit));
    json_object_set_new(json, "instances", instances_json(world, unit));
    /* Abilities are judged against the nearest enemy, as an AI would aim them. */
    oh_select_def nearest = oh_default_select_def();
    nearest.nearest = 1;
    oh_units enemies = {0};
    oh_unit_select(world, unit, &nearest, &enemies);
    oh_cast_def aim = {.target = enemies.count ? enemies.items[0] : (oh_unit){0}};
    json_object_set_new(json, "abilities", abilities_json(world, unit, &aim));
    return json;
}
