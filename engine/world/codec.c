#include "world/codec.h"

#include "world/views.h"

bool oh_codec_sees(const oh_codec *codec, const oh_unit_data *unit)
{
    return !codec->sight || codec->sight->seen[oh_id_slot(unit->id)];
}

void oh_code_amount(oh_codec *codec, double *number)
{
    oh_code_number(codec, number);
    if (codec->in && !oh_read_check(codec->in, *number >= 0))
        *number = 0;
}

void oh_code_vec3(oh_codec *codec, oh_vec3 *vector)
{
    if (codec->out)
        oh_write_vec3(codec->out, *vector);
    else
        *vector = oh_read_vec3(codec->in);
}

void oh_code_text(oh_codec *codec, const char **text)
{
    if (codec->out) {
        oh_write_string(codec->out, *text);
        return;
    }
    const char *read = oh_read_string(codec->in);
    *text = *read ? oh_value_keep(codec->world, oh_text_value(read)).text : NULL;
}

const oh_symbol *oh_code_name(oh_codec *codec, const char *name, uint32_t meanings)
{
    if (codec->out) {
        oh_write_string(codec->out, name);
        return NULL;
    }
    name = oh_read_string(codec->in);
    return *name ? oh_rules_find(codec->world->rules, name, meanings) : NULL;
}

void oh_code_definition(oh_codec *codec, const oh_def **def)
{
    const oh_symbol *symbol = oh_code_name(codec, codec->out && *def ? (*def)->name : NULL, OH_MEANS_DEFINITION);
    if (codec->in)
        *def = symbol ? symbol->definition : NULL;
}

void oh_code_id(oh_codec *codec, uint64_t *id)
{
    uint64_t serial = codec->out ? oh_id_serial(*id) : 0;
    uint32_t slot = codec->out ? oh_id_slot(*id) : 0;
    oh_code_serial(codec, &serial);
    if (serial && !codec->canonical)
        oh_code_count(codec, &slot, (1U << OH_SLOT_BITS) - 1);
    if (codec->in)
        *id = serial << OH_SLOT_BITS | slot;
}

static void code_listed_unit(oh_codec *codec, oh_unit_data **unit)
{
    oh_vec *units = codec->units;
    uint32_t *slot = codec->out && *unit ? OH_VEC_APPEND(codec->world, units, uint32_t) : NULL;
    if (slot) {
        *slot = oh_id_slot((*unit)->id);
        (*unit)->refs++;
    }
    uint32_t place = slot ? units->count : 0;
    oh_code_count(codec, &place, units->count);
    if (codec->in)
        *unit = place ? oh_unit_at(codec->world, OH_VEC_ITEMS(codec->world, *units, uint32_t)[place - 1]) : NULL;
}

void oh_code_unit(oh_codec *codec, oh_unit_data **unit)
{
    if (codec->units) {
        code_listed_unit(codec, unit);
        return;
    }
    uint64_t id = codec->out && *unit && oh_codec_sees(codec, *unit) ? (*unit)->id : 0;
    oh_code_id(codec, &id);
    if (codec->in) {
        *unit = oh_unit_by_id(codec->world, id);
        oh_read_check(codec->in, *unit || !id);
    }
}

void oh_code_value(oh_codec *codec, oh_value *value)
{
    if (!codec->out)
        *value = OH_NIL;
    uint32_t type = value->type == OH_TYPE_UNIT && !oh_codec_sees(codec, value->unit) ? OH_TYPE_NIL : value->type;
    oh_code_count(codec, &type, OH_TYPE_UNIT);
    bool holds = type == OH_TYPE_BOOLEAN && codec->out && value->number != 0;
    oh_vec3 point = type == OH_TYPE_POINT && codec->out ? *value->point : (oh_vec3){0};
    switch (type) {
    case OH_TYPE_NUMBER:
        value->type = OH_TYPE_NUMBER;
        oh_code_number(codec, &value->number);
        break;
    case OH_TYPE_BOOLEAN:
        oh_code_flag(codec, &holds);
        *value = oh_boolean_value(holds);
        break;
    case OH_TYPE_TEXT:
        oh_code_text(codec, &value->text);
        *value = oh_text_value(value->text ? value->text : "");
        break;
    case OH_TYPE_POINT:
        oh_code_vec3(codec, &point);
        if (codec->in)
            *value = oh_value_keep(codec->world, (oh_value){.type = OH_TYPE_POINT, .point = &point});
        break;
    case OH_TYPE_UNIT:
        oh_code_unit(codec, &value->unit);
        *value = oh_unit_value(value->unit);
        break;
    default:
        break;
    }
}

void oh_code_ids(oh_codec *codec, const oh_id_list **ids, uint32_t meaning)
{
    const oh_rules *rules = codec->world->rules;
    bool present = codec->out && *ids;
    oh_code_flag(codec, &present);
    uint32_t count = present ? oh_code_length(codec, codec->out ? (*ids)->count : 0) : 0;
    if (codec->out) {
        for (uint32_t i = 0; i < count; i++)
            oh_write_string(codec->out, meaning == OH_MEANS_TAG ? rules->tags[(*ids)->ids[i]].name
                                                                : rules->attributes[(*ids)->ids[i]].name);
        return;
    }
    oh_id_list *read =
        present ? oh_take(codec->world, &codec->world->messages, sizeof *read + count * sizeof read->ids[0]) : NULL;
    *ids = read;
    if (!read)
        return;
    read->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const oh_symbol *symbol = oh_code_name(codec, NULL, meaning);
        if (symbol)
            read->ids[read->count++] = meaning == OH_MEANS_TAG ? symbol->tag : symbol->attribute;
    }
}
