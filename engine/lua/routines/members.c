/* A routine's reading and writing of fields. It follows bindings.c, and notes a reply wherever Lua would ask one. */
#include "lua/routines/routine.h"

#include <stdlib.h>

static int compare_entry(const void *key, const void *entry)
{
    return strcmp(key, ((const struct oh_record_entry *)entry)->name);
}

static struct oh_record_entry *find_entry(const oh_table *table, const char *key)
{
    if (table->frozen)
        return bsearch(key, table->entries, table->entry_count, sizeof *table->entries, compare_entry);
    for (struct oh_record_entry *entry = table->entries; entry < table->entries + table->entry_count; entry++)
        if (entry->name[0] == key[0] && strcmp(entry->name, key) == 0)
            return entry;
    return NULL;
}

/* From 1; 0 if the key is not one of them. */
static uint32_t position_among(oh_value key, uint32_t count)
{
    bool is_one =
        key.type == OH_TYPE_NUMBER && key.number >= 1 && key.number <= count && key.number == floor(key.number);
    return is_one ? (uint32_t)key.number : 0;
}

static bool read_table(const oh_table *table, oh_value key, oh_value *value)
{
    const char *name = oh_string_of(key);
    const struct oh_record_entry *entry = name ? find_entry(table, name) : NULL;
    uint32_t position = position_among(key, table->item_count);
    *value = position ? table->items[position - 1] : OH_NIL;
    if (entry)
        *value = entry->value;
    return true;
}

static bool read_point(const oh_routine_call *run, oh_value point, oh_value key, oh_value *value)
{
    const oh_word *word = oh_symbol_word(oh_symbol_of(run, key), OH_SHAPE_POINT);
    uint32_t position = position_among(key, 3);
    if (word || position)
        *value = oh_field_read(run->world, word ? oh_word_index(word) : OH_WORD_X + position - 1, point);
    return word || position;
}

bool oh_routine_keep(oh_routine_call *run, oh_reply *reply, oh_arena_mark mark)
{
    oh_value *value = &reply->value;
    size_t size = 0;
    if (value->type == OH_TYPE_TEXT)
        size = strlen(value->text) + 1;
    else if (value->type == OH_TYPE_POINT)
        size = sizeof *value->point;
    else if (value->type == OH_TYPE_GROUP)
        size = sizeof *value->group + value->group->count * sizeof(oh_member);
    oh_text *aside = &run->vm->text;
    oh_text_clear(aside);
    oh_text_append(aside, value->text, size);
    oh_arena_rewind(&run->world->scratch, mark);
    if (size) {
        value->text = aside->failed ? oh_out_of_memory(run->world)
                                    : oh_duplicate(run->world, &run->world->scratch, aside->bytes, size);
        reply->failed |= !value->text;
    }
    oh_routine_note(run, *reply);
    return !reply->failed && (value->type != OH_TYPE_GROUP || oh_routine_charge(run, value->group->count));
}

static bool reply_with(oh_routine_call *run, oh_value given, oh_value *value, oh_arena_mark mark)
{
    oh_reply reply = {given, .count = 1};
    bool sound = oh_routine_keep(run, &reply, mark);
    *value = reply.value;
    return sound;
}

static bool read_word(oh_routine_call *run, oh_value holder, const oh_word *word, oh_value *value)
{
    oh_world *world = run->world;
    if (word->params)
        return oh_routine_reply(run, oh_verb_value(word), value);
    if (word->triggers && world->frame->stage != OH_NONE && !oh_stage_allows(world, word->triggers))
        return false;
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    oh_value read = oh_field_read(world, oh_word_index(word), holder);
    return reply_with(run, word->flags & OH_WORD_WHOLE ? oh_integer_value(read.number) : read, value, mark);
}

bool oh_routine_read(oh_routine_call *run, oh_value holder, oh_value key, oh_value *value)
{
    oh_world *world = run->world;
    if (holder.type == OH_TYPE_TABLE)
        return read_table(holder.table, key, value);
    if (holder.type == OH_TYPE_POINT)
        return read_point(run, holder, key, value);
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    if (key.type == OH_TYPE_NUMBER && (holder.type == OH_TYPE_GROUP || holder.type == OH_TYPE_LIST))
        return reply_with(run, oh_member_read(world, holder, key.number), value, mark);
    const oh_layout *layout = oh_declared_fields(world, holder);
    const char *name = oh_string_of(key);
    uint32_t field = layout && name ? oh_layout_find(layout, name) : OH_NONE;
    if (field != OH_NONE)
        return reply_with(run, oh_declared_field_read(world, holder, layout, field), value, mark);
    oh_shape shape = oh_shape_of(world, holder);
    const oh_symbol *symbol = shape ? oh_symbol_of(run, key) : NULL;
    if (shape == OH_SHAPE_UNIT && symbol && symbol->meanings & OH_MEANS_STAT)
        return oh_routine_reply(run, oh_number_value(holder.unit->cells[symbol->attribute]), value);
    const oh_word *word = oh_member_word(symbol, holder, shape);
    return word && read_word(run, holder, word, value);
}

bool oh_routine_write(oh_routine_call *run, oh_value holder, const char *key, oh_value value)
{
    if (holder.type != OH_TYPE_TABLE)
        return oh_routine_assignment(run, holder, key, value);
    oh_table *table = holder.table;
    if (table->frozen)
        return false;
    struct oh_record_entry *entry = find_entry(table, key);
    if (!entry && table->entry_count == table->entry_room) {
        table->entry_room = 2 * table->entry_room + 4;
        void *entries = oh_take(run->world, &run->world->scratch, table->entry_room * sizeof *entry);
        if (!entries)
            return false;
        table->entries = memcpy(entries, table->entries, table->entry_count * sizeof *entry);
    }
    *(entry ? entry : &table->entries[table->entry_count++]) = (struct oh_record_entry){key, value};
    return true;
}

bool oh_routine_length(oh_routine_call *run, oh_value holder, oh_value *length)
{
    if (holder.type == OH_TYPE_GROUP || holder.type == OH_TYPE_LIST)
        return oh_routine_reply(run, oh_integer_value(oh_collection_size(run->world, holder)), length);
    if (holder.type != OH_TYPE_TABLE)
        return false;
    /* With a nil among them, the length depends on how Lua has laid the table out. */
    for (uint32_t i = 0; !holder.table->frozen && i < holder.table->item_count; i++)
        if (holder.table->items[i].type == OH_TYPE_NIL)
            return false;
    *length = oh_integer_value(holder.table->item_count);
    return true;
}
