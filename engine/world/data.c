/* Checking and copying the values of declared fields. */
#include "world/messages.h"

bool oh_field_accepts(oh_world *world, const oh_field_def *field, oh_value *value)
{
    if (field->type == OH_TYPE_LIST)
        return oh_fail(world, OH_CODE_WRONG_TYPE, "the field '%s' is a list; change it with push, remove and clear",
                       field->name);
    if (!oh_value_holds(*value) && (field->type == OH_TYPE_UNIT || field->type == OH_TYPE_TEXT)) {
        *value = OH_NIL;
        return true;
    }
    if (!oh_type_fits(value->type, field->type))
        return oh_fail(world, OH_CODE_WRONG_TYPE, "the field '%s' holds %s, but got %s", field->name,
                       oh_type_phrase(field->type), oh_type_phrase(value->type));
    if (value->type == OH_TYPE_NUMBER && !isfinite(value->number))
        return oh_fail(world, OH_CODE_BAD_VALUE, "the field '%s' must be a finite number, but got %s", field->name,
                       OH_NUMBER(value->number));
    if (value->type == OH_TYPE_TEXT && strlen(value->text) > OH_LONGEST_NAME)
        return oh_fail(world, OH_CODE_LIMIT, "the text for the field '%s' passes the limit of %d bytes", field->name,
                       OH_LONGEST_NAME);
    return true;
}

uint32_t oh_field_index(oh_world *world, const oh_layout *layout, const char *holder, const char *name)
{
    uint32_t index = oh_layout_find(layout, name);
    if (index == OH_NONE) {
        oh_fail(world, OH_CODE_UNKNOWN_KEY, "%s ", holder);
        oh_layout_explain_unknown(layout, name, &world->fault.text);
    }
    return index;
}

oh_value oh_value_keep(oh_world *world, oh_value value)
{
    if (value.type == OH_TYPE_TEXT)
        return oh_text_value(oh_duplicate(world, &world->messages, value.text, strlen(value.text) + 1));
    if (value.type == OH_TYPE_POINT) {
        value.point = oh_duplicate(world, &world->messages, value.point, sizeof *value.point);
        return value.point ? value : OH_NIL;
    }
    return value;
}

const oh_id_list *oh_ids_keep(oh_world *world, const oh_id_list *ids)
{
    return ids ? oh_duplicate(world, &world->messages, ids, sizeof *ids + ids->count * sizeof ids->ids[0]) : NULL;
}

bool oh_data_as_record(oh_world *world, oh_value *data)
{
    const oh_layout *layout = &world->rules->hit_fields;
    oh_record *record = oh_record_make(&world->scratch, layout->count);
    if (!record)
        return oh_out_of_memory(world);
    for (uint32_t i = 0; i < layout->count; i++)
        record->entries[i] =
            (struct oh_record_entry){layout->fields[i].name, oh_data_read(layout, data->message->fields, i)};
    *data = (oh_value){.type = OH_TYPE_RECORD, .record = record};
    return true;
}

bool oh_data_write(oh_world *world, const oh_layout *layout, const char *holder, oh_value **values,
                   const oh_record *record)
{
    oh_value *written = oh_take(world, &world->messages, layout->count * sizeof *written);
    if (!written)
        return false;
    for (uint32_t i = 0; i < layout->count; i++)
        written[i] = oh_data_read(layout, *values, i);
    for (uint32_t i = 0; record && i < record->count; i++) {
        oh_value value = record->entries[i].value;
        uint32_t index = oh_field_index(world, layout, holder, record->entries[i].name);
        if (index != OH_NONE && value.type == OH_TYPE_NIL)
            continue;
        if (index == OH_NONE || !oh_field_accepts(world, &layout->fields[index], &value))
            return false;
        written[index] = oh_value_keep(world, value);
    }
    for (uint32_t i = 0; i < layout->count; i++)
        if (!layout->fields[i].start && written[i].type == OH_TYPE_NIL)
            return oh_fail(world, OH_CODE_MISSING_KEY, "the field '%s' of %s is required", layout->fields[i].name,
                           holder);
    *values = written;
    return true;
}
