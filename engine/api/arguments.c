/* Checking what a host passes, and turning it into the world's own terms. */
#include "api/api.h"

enum { LONGEST_LIST = 1000 };

oh_status oh_api_reject(oh_world *world, oh_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    oh_text_vformat(oh_fault_text(world, OH_CODE_BAD_VALUE), format, arguments);
    va_end(arguments);
    /* Earlier arguments may have taken room. */
    oh_world_tidy(world);
    return status;
}

oh_status oh_api_no_unit(oh_world *world, oh_unit handle)
{
    if (!handle.id)
        return oh_api_reject(world, OH_BAD_ARGUMENT, "a unit is needed, but the handle is zero");
    return oh_api_reject(world, OH_STALE_HANDLE, "unit %llu is gone, or was never in this world",
                         (unsigned long long)oh_id_serial(handle.id));
}

oh_status oh_api_look_again(oh_world *world, oh_unit handle)
{
    oh_unit_data *unit;
    OH_TRY(world->status);
    oh_front_open(world);
    return oh_api_finds(world, handle, &unit) ? OH_OK : oh_api_no_unit(world, handle);
}

const oh_symbol *oh_api_symbol(oh_world *world, uint64_t id, uint32_t meanings, const char *what)
{
    const oh_symbol *symbol = oh_rules_find_id(world->rules, id, meanings);
    if (!symbol)
        oh_api_reject(world, OH_BAD_ARGUMENT,
                      id ? "the id names no %s in the rules in force" : "the %s's id is zero; was its name found?",
                      what);
    return symbol;
}

oh_status oh_api_instance(oh_world *world, oh_instance handle, oh_instance_data **instance)
{
    OH_TRY(oh_api_world(world));
    *instance = oh_instance_by_id(world, handle.id);
    if (*instance && (*instance)->def->kind < OH_KIND_COUNT)
        return OH_OK;
    return handle.id ? oh_api_reject(world, OH_STALE_HANDLE, "the instance has ended, or was never in this world")
                     : oh_api_reject(world, OH_BAD_ARGUMENT, "an instance is needed, but the handle is zero");
}

oh_status oh_api_pool(oh_world *world, oh_attribute pool, uint32_t *index)
{
    OH_TRY(oh_api_attribute(world, pool, index));
    const oh_attribute_def *def = &world->rules->attributes[*index];
    return def->role == OH_ROLE_POOL ? OH_OK : oh_api_reject(world, OH_BAD_ARGUMENT, "'%s' is not a pool", def->name);
}

oh_status oh_api_list(oh_world *world, const void *items, uint32_t count, const char *what)
{
    if (count && !items)
        return oh_api_reject(world, OH_BAD_ARGUMENT, "the list of %s is NULL, but its count is %u", what, count);
    return count <= LONGEST_LIST
               ? OH_OK
               : oh_api_reject(world, OH_BAD_ARGUMENT, "the %s pass the limit of %d", what, LONGEST_LIST);
}

oh_status oh_api_tags(oh_world *world, const oh_tag *tags, uint32_t count, const oh_id_list **list)
{
    *list = NULL;
    if (!count)
        return OH_OK;
    OH_TRY(oh_api_list(world, tags, count, "tags"));
    oh_id_list *ids = oh_take(world, &world->messages, sizeof *ids + count * sizeof ids->ids[0]);
    for (uint32_t i = 0; ids && i < count; i++)
        OH_TRY(oh_api_tag(world, tags[i], &ids->ids[i]));
    if (ids)
        ids->count = count;
    *list = ids;
    return world->status;
}

oh_status oh_api_point(oh_world *world, const oh_vec3 *point)
{
    return !point || oh_point_check(world, *point) ? OH_OK : OH_BAD_ARGUMENT;
}

oh_status oh_api_part(oh_world *world, const char *name, const oh_symbol **part)
{
    oh_value value = oh_text_value(name);
    if (!oh_convert(world, &value, OH_TYPE_NAME, OH_MEANS_HITBOX))
        return OH_BAD_ARGUMENT;
    *part = name ? value.symbol : NULL;
    return OH_OK;
}

static oh_status value_of(oh_world *world, const oh_field *field, oh_value *value)
{
    oh_unit_data *unit = NULL;
    switch (field->type) {
    case OH_FIELD_NUMBER:
    case OH_FIELD_BOOLEAN:
        *value = field->type == OH_FIELD_NUMBER ? oh_number_value(field->number) : oh_boolean_value(field->number != 0);
        return OH_OK;
    case OH_FIELD_TEXT:
        *value = oh_text_value(field->text);
        return OH_OK;
    case OH_FIELD_POINT:
        *value = (oh_value){.type = OH_TYPE_POINT, .point = &field->point};
        return oh_api_point(world, &field->point);
    case OH_FIELD_UNIT:
    case OH_FIELD_NONE:
        if (field->type == OH_FIELD_UNIT)
            OH_TRY(oh_api_unit_or_none(world, field->unit, &unit));
        *value = oh_unit_value(unit);
        return OH_OK;
    default:
        return oh_api_reject(world, OH_BAD_ARGUMENT, "the field '%.200s' has no such type as %d", field->name,
                             (int)field->type);
    }
}

oh_status oh_api_record(oh_world *world, const oh_field *fields, uint32_t count, const oh_record **record)
{
    *record = NULL;
    if (!count)
        return OH_OK;
    OH_TRY(oh_api_list(world, fields, count, "fields"));
    oh_record *made = oh_take(world, &world->messages, sizeof *made + count * sizeof made->entries[0]);
    for (uint32_t i = 0; made && i < count; i++) {
        if (!fields[i].name)
            return oh_api_reject(world, OH_BAD_ARGUMENT, "a field has no name");
        made->entries[i].name = fields[i].name;
        OH_TRY(value_of(world, &fields[i], &made->entries[i].value));
    }
    if (made)
        made->count = count;
    *record = made;
    return world->status;
}

oh_status oh_api_decline(oh_world *world, oh_reason reason)
{
    /* What still runs may set the fault again. */
    oh_text fault = world->fault.text;
    world->fault.text = (oh_text){.allocator = world->allocator};
    oh_world_finish(world);
    oh_text_free(&world->fault.text);
    world->fault.text = fault;
    if (world->status || reason == OH_REASON_ERROR)
        return world->status ? world->status : OH_BAD_ARGUMENT;
    world->reason = reason;
    oh_text *text = oh_fault_text(world, OH_CODE_BAD_VALUE);
    oh_text_append(text, oh_reason_name(reason), strlen(oh_reason_name(reason)));
    return OH_REFUSED;
}

void *oh_api_answer(oh_world *world, size_t size)
{
    oh_arena_clear(&world->lists);
    return oh_take(world, &world->lists, size);
}
