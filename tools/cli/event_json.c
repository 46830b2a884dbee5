#include "event_json.h"

#include <stdlib.h>

json_t *text_json(const char *text)
{
    char *valid = valid_utf8(text);
    json_t *string = json_string(valid);
    free(valid);
    return string;
}

static void set_text(json_t *object, const char *key, const char *text)
{
    if (*text)
        json_object_set_new(object, key, text_json(text));
}

static void set_place(json_t *object, const char *file, int32_t line)
{
    set_text(object, "file", file);
    if (line)
        json_object_set_new(object, "line", json_integer(line));
}

static void set_unit(json_t *object, const char *key, const char *kind_key, oh_unit unit, const char *kind)
{
    if (unit.id)
        json_object_set_new(object, key, json_integer((json_int_t)oh_unit_number(unit)));
    set_text(object, kind_key, kind);
}

static json_t *point_json(oh_vec3 point)
{
    return json_pack("[fff]", point.x, point.y, point.z);
}

json_t *field_json(const oh_field *field)
{
    switch (field->type) {
    case OH_FIELD_NUMBER:
        return json_real(field->number);
    case OH_FIELD_BOOLEAN:
        return json_boolean(field->number != 0);
    case OH_FIELD_TEXT:
        return text_json(field->text);
    case OH_FIELD_UNIT:
        return json_pack("{sI}", "unit", (json_int_t)oh_unit_number(field->unit));
    case OH_FIELD_POINT:
        return point_json(field->point);
    default:
        return json_null();
    }
}

json_t *terms_json(const oh_term *terms, uint32_t count)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++) {
        const oh_term *term = &terms[i];
        json_t *object = json_pack("{ss ss}", "kind", oh_term_kind_name((oh_term_kind)term->kind), "state",
                                   oh_term_state_name((oh_term_state)term->state));
        json_object_set_new(object, "value", json_real(term->value));
        json_object_set_new(object, "total", json_real(term->total));
        set_text(object, "origin", term->origin);
        set_text(object, "stage", term->stage);
        set_text(object, "subject", term->subject);
        set_text(object, "reason", oh_reason_name((oh_reason)term->reason));
        set_place(object, term->file, term->line);
        json_array_append_new(list, object);
    }
    return list;
}

json_t *diagnostic_json(const oh_diagnostic *diagnostic)
{
    static const char *const severities[] = {"error", "warning", "note"};
    json_t *object = json_pack("{ss ss}", "severity", severities[diagnostic->severity], "code", diagnostic->code);
    set_place(object, diagnostic->file, diagnostic->line);
    set_text(object, "message", diagnostic->message);
    return object;
}

#define OF(type) OH_EVENT_BIT(OH_EVENT_##type)

static void set_numbers(json_t *object, const oh_event *event)
{
    const struct {
        const char *key;
        double value;
        uint32_t types;
    } numbers[] = {
        {"amount", event->amount, OF(HIT) | OF(HELD) | OF(HEAL) | OF(ATTRIBUTE_CHANGED)},
        {"dealt", event->dealt, OF(HIT) | OF(HEAL)},
        {"left", event->left, OF(HIT) | OF(HEAL) | OF(REVIVED) | OF(ADJUSTED)},
        {"level", event->amount, OF(SPAWNED)},
        {"speed", event->amount, event->amount > 0 ? OF(PLACED) : 0},
        {"distance", event->amount, OF(KNOCKBACK)},
        {"height", event->dealt, OF(KNOCKBACK)},
        {"change", event->amount, OF(ITEM_CHANGED) | OF(EFFECT_REMOVED) | OF(ADJUSTED)},
        {"change", event->dealt, OF(ATTRIBUTE_CHANGED)},
        {"chance", event->amount, event->reason == OH_REASON_ROLL ? OF(RULE_SKIPPED) : 0},
        {"duration", oh_time_to_seconds(event->duration),
         event->duration == OH_FOREVER ? 0 : OF(HELD) | OF(KNOCKBACK) | OF(EFFECT_APPLIED)},
    };
    uint32_t type = OH_EVENT_BIT(event->type);
    for (size_t i = 0; i < COUNT(numbers); i++)
        if (numbers[i].types & type)
            json_object_set_new(object, numbers[i].key, json_real(numbers[i].value));
    if (type & (OF(EFFECT_APPLIED) | OF(EFFECT_REMOVED) | OF(ITEM_CHANGED) | OF(RULE) | OF(RULE_SKIPPED)))
        json_object_set_new(object, type & (OF(RULE) | OF(RULE_SKIPPED)) ? "position" : "stacks",
                            json_integer(event->stacks));
    if (type & (OF(SPAWNED) | OF(HIT) | OF(KNOCKBACK) | OF(CUE) | OF(PLACED) | OF(VANISHED)))
        json_object_set_new(object, "at", point_json(event->at));
}

static void set_lists(json_t *object, const oh_event *event)
{
    json_t *tags = event->tag_count ? json_array() : NULL;
    for (uint32_t i = 0; i < event->tag_count; i++)
        json_array_append_new(tags, text_json(event->tags[i]));
    json_t *fields = event->field_count ? json_object() : NULL;
    for (uint32_t i = 0; i < event->field_count; i++) {
        char *name = valid_utf8(event->fields[i].name);
        json_object_set_new(fields, name, field_json(&event->fields[i]));
        free(name);
    }
    if (tags)
        json_object_set_new(object, "tags", tags);
    if (fields)
        json_object_set_new(object, "fields", fields);
}

json_t *event_json(const oh_event *event, bool with_terms)
{
    static const char *const flags[] = {"crit",  "cancelled", "killed", "shield_broken", "waiting",
                                        "again", "starts",    "ends",   "innate",        "at_spawn"};
    json_t *object = need_memory(json_pack("{ss sf}", "type", oh_event_type_name((oh_event_type)event->type), "time",
                                           oh_time_to_seconds(event->time)));
    set_unit(object, "unit", "unit_kind", event->unit, event->unit_kind);
    bool aimed = event->type == OH_EVENT_ABILITY_ACTIVATED;
    set_unit(object, aimed ? "target" : "source", aimed ? "target_kind" : "source_kind", event->source,
             event->source_kind);
    set_text(object, event->type == OH_EVENT_HIT ? "via" : "name", event->name);
    set_text(object, event->type == OH_EVENT_HIT ? "part" : "key", event->key);
    set_text(object, "reason", oh_reason_name((oh_reason)event->reason));
    set_place(object, event->file, event->line);
    set_numbers(object, event);
    for (size_t i = 0; i < COUNT(flags); i++)
        if (event->flags >> i & 1)
            json_object_set_new(object, flags[i], json_true());
    set_lists(object, event);
    if (with_terms && event->term_count)
        json_object_set_new(object, "terms", terms_json(event->terms, event->term_count));
    if (event->diagnostic)
        json_object_update_new(object, diagnostic_json(event->diagnostic));
    return object;
}
