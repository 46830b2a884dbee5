/* Arguments to bytes and back. Ids go by their names, so that they mean the same under other rules. */
#include "api/recording/inputs.h"
#include "world/host.h"

/* Every bit counts here, as the call is to meet the very number that it met before. */
static void write_bits(oh_text *out, const void *number)
{
    uint64_t word;
    memcpy(&word, number, sizeof word);
    oh_write_word(out, word);
}

/* A replay goes by the serial, so a void handle that shares one with a unit is marked by having no slot. */
static void write_unit(oh_world *world, oh_text *out, uint64_t id)
{
    bool is_void = id && !oh_unit_by_id(world, id) && oh_unit_numbered(world, oh_id_serial(id));
    oh_write_count(out, oh_id_serial(id));
    oh_write_count(out, is_void ? 0 : oh_id_slot(id));
}

static bool write_name(const oh_rules *rules, oh_text *out, uint64_t id, uint32_t meanings)
{
    const oh_symbol *symbol = id ? oh_rules_find_id(rules, id, meanings) : NULL;
    oh_write_string(out, symbol ? symbol->name : NULL);
    return symbol || !id;
}

/* By its owner and name, since one more hit or effect under other rules would shift every later serial. */
static bool write_instance(oh_world *world, oh_text *out, uint64_t id)
{
    const oh_instance_data *instance = oh_instance_by_id(world, id);
    if (!instance)
        return false;
    write_unit(world, out, oh_owner(world, instance)->id);
    oh_write_string(out, instance->def->name);
    oh_write_count(out, oh_instance_rank(world, instance));
    return true;
}

static bool write_field(oh_world *world, oh_text *out, const oh_field *field)
{
    const oh_datum_member *member = oh_field_member(field->type);
    oh_write_string(out, field->name);
    oh_write_count(out, (uint32_t)field->type);
    return field->name && member && oh_datum_write(world, out, member->datum, (const char *)field + member->offset);
}

static bool write_items(oh_world *world, oh_text *out, const oh_datum *item, const char *items, uint32_t count)
{
    enum { LONGEST_LIST = 1000 };
    bool sound = !count || (items && (count <= LONGEST_LIST || item->kind == OH_DATUM_UNIT));
    oh_write_count(out, count);
    for (size_t i = 0; sound && i < count; i++)
        sound = oh_datum_write(world, out, item, items + i * item->size);
    return sound;
}

static bool write_members(oh_world *world, oh_text *out, const oh_datum_member *member, const char *owner)
{
    bool sound = true;
    for (; sound && member->datum; member++) {
        const void *value = owner + member->offset;
        if (member->datum->kind == OH_DATUM_LIST)
            sound = write_items(world, out, member->datum->item, oh_pointer_at(value), oh_list_length(member, owner));
        else
            sound = oh_datum_write(world, out, member->datum, value);
    }
    return sound;
}

bool oh_datum_write(oh_world *world, oh_text *out, const oh_datum *datum, const void *value)
{
    switch (datum->kind) {
    case OH_DATUM_FLAG:
        oh_write_count(out, *(const oh_bool *)value != 0);
        return true;
    case OH_DATUM_COUNT:
    case OH_DATUM_ROLLS:
        oh_write_count(out, *(const uint32_t *)value);
        return datum->kind == OH_DATUM_COUNT || *(const uint32_t *)value <= OH_ROLLS_FAIL;
    case OH_DATUM_NUMBER:
    case OH_DATUM_WORD:
        write_bits(out, value);
        return true;
    case OH_DATUM_TIME:
        oh_write_signed(out, *(const oh_time *)value);
        return true;
    case OH_DATUM_TEXT:
        oh_write_count(out, oh_pointer_at(value) != NULL);
        if (oh_pointer_at(value))
            oh_write_string(out, oh_pointer_at(value));
        return true;
    case OH_DATUM_NAME:
        return write_name(world->rules, out, *(const uint64_t *)value, datum->meanings);
    case OH_DATUM_UNIT:
        write_unit(world, out, *(const uint64_t *)value);
        return true;
    case OH_DATUM_INSTANCE:
        return write_instance(world, out, *(const uint64_t *)value);
    case OH_DATUM_FIELD:
        return write_field(world, out, value);
    case OH_DATUM_OPTIONAL:
        return write_items(world, out, datum->item, oh_pointer_at(value), oh_pointer_at(value) != NULL);
    case OH_DATUM_STRUCT:
        return write_members(world, out, datum->members, value);
    default:
        return true;
    }
}

static uint64_t renumbered(const oh_input_reader *reader, uint64_t serial)
{
    uint32_t low = 0;
    for (uint32_t high = reader->renumberings.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (reader->renumberings.items[middle].recorded <= serial)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return serial;
    const oh_renumbering *from = &reader->renumberings.items[low - 1];
    return from->missing && serial == from->recorded ? 0 : from->actual + (serial - from->recorded) - from->missing;
}

/* A unit that is not there gets a handle that is stale. */
static uint64_t read_unit(const oh_input_reader *reader, oh_reader *in)
{
    uint64_t recorded = oh_read_count(in, UINT64_MAX >> OH_SLOT_BITS);
    uint64_t slot = oh_read_count(in, (1U << OH_SLOT_BITS) - 1);
    uint64_t serial = renumbered(reader, recorded);
    const oh_unit_data *unit = oh_unit_by_id(reader->world, serial << OH_SLOT_BITS | slot);
    if (!unit && slot)
        unit = oh_unit_numbered(reader->world, serial);
    if (unit)
        return unit->id;
    return recorded || slot ? (recorded ? recorded : 1) << OH_SLOT_BITS : 0;
}

static uint64_t read_name(oh_input_reader *reader, oh_reader *in, uint32_t meanings)
{
    const char *name = oh_read_string(in);
    const oh_symbol *symbol = *name ? oh_rules_find(reader->world->rules, name, meanings) : NULL;
    if (!symbol) {
        reader->lacks = *name ? name : reader->lacks;
        return 0;
    }
    const oh_rules *rules = reader->world->rules;
    meanings &= symbol->meanings;
    if (meanings & OH_MEANS_SLOT)
        return symbol->slot->id;
    if (meanings & OH_MEANS_TAG)
        return rules->tags[symbol->tag].id;
    if (meanings & OH_MEANS_STAT)
        return rules->attributes[symbol->attribute].id;
    if (meanings & OH_MEANS_SIGNAL)
        return rules->triggers[symbol->trigger].id;
    return meanings & OH_MEANS_UNIT ? symbol->unit->id : symbol->definition->id;
}

static uint64_t read_instance(oh_input_reader *reader, oh_reader *in)
{
    const oh_unit_data *owner = oh_unit_by_id(reader->world, read_unit(reader, in));
    const char *name = oh_read_string(in);
    const oh_instance_data *instance = oh_instance_ranked(reader->world, owner, name, oh_read_count(in, UINT32_MAX));
    if (!instance)
        reader->lacks = name;
    return instance ? instance->id : 0;
}

static void read_field(oh_input_reader *reader, oh_reader *in, oh_field *field)
{
    field->name = oh_read_string(in);
    field->type = (int32_t)oh_read_count(in, OH_FIELD_NONE);
    const oh_datum_member *member = oh_field_member(field->type);
    oh_datum_read(reader, in, member->datum, (char *)field + member->offset);
}

/* Returns how many it read. */
static uint32_t read_items(oh_input_reader *reader, oh_reader *in, const oh_datum *item, void *pointer, uint32_t count)
{
    char *items = count ? oh_arena_zeroed(&reader->arena, (size_t)count * item->size) : NULL;
    reader->out_of_memory |= count && !items;
    for (size_t i = 0; items && i < count && !in->failed; i++)
        oh_datum_read(reader, in, item, items + i * item->size);
    memcpy(pointer, (void *)&items, sizeof items);
    return items ? count : 0;
}

static void read_members(oh_input_reader *reader, oh_reader *in, const oh_datum_member *member, char *owner)
{
    for (; member->datum; member++) {
        if (member->datum->kind != OH_DATUM_LIST) {
            oh_datum_read(reader, in, member->datum, owner + member->offset);
            continue;
        }
        uint32_t count = read_items(reader, in, member->datum->item, owner + member->offset, oh_read_length(in));
        memcpy(owner + member->length_offset, &count, sizeof count);
    }
}

void oh_datum_read(oh_input_reader *reader, oh_reader *in, const oh_datum *datum, void *value)
{
    switch (datum->kind) {
    case OH_DATUM_FLAG:
        *(oh_bool *)value = oh_read_count(in, 1) != 0;
        break;
    case OH_DATUM_COUNT:
    case OH_DATUM_ROLLS:
        *(uint32_t *)value = (uint32_t)oh_read_count(in, datum->kind == OH_DATUM_COUNT ? UINT32_MAX : OH_ROLLS_FAIL);
        break;
    case OH_DATUM_NUMBER:
    case OH_DATUM_WORD:
        memcpy(value, &(uint64_t){oh_read_word(in)}, sizeof(double));
        break;
    case OH_DATUM_TIME:
        *(oh_time *)value = oh_read_signed(in);
        break;
    case OH_DATUM_TEXT:
        *(const char **)value = oh_read_count(in, 1) ? oh_read_string(in) : NULL;
        break;
    case OH_DATUM_NAME:
        *(uint64_t *)value = read_name(reader, in, datum->meanings);
        break;
    case OH_DATUM_UNIT:
        *(uint64_t *)value = read_unit(reader, in);
        break;
    case OH_DATUM_INSTANCE:
        *(uint64_t *)value = read_instance(reader, in);
        break;
    case OH_DATUM_FIELD:
        read_field(reader, in, value);
        break;
    case OH_DATUM_OPTIONAL:
        read_items(reader, in, datum->item, value, (uint32_t)oh_read_count(in, 1));
        break;
    case OH_DATUM_STRUCT:
        read_members(reader, in, datum->members, value);
        break;
    default:
        break;
    }
}
