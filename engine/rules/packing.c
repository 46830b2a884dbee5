#include "rules/packing.h"

/* The bytes never leave the process, so they are a plain copy of this, followed by the parts that it announces. */
typedef struct head {
    uint64_t fingerprint;
    uint32_t count, entry_count;
    int32_t line;
    uint16_t depth;
    uint8_t id;
    uint8_t kind : 4, has_place : 1, has_name : 1, has_base : 1, has_value : 1;
} head;

_Static_assert(OH_SYNTAX_MISTAKE < 16 && OH_WORD_COUNT <= UINT8_MAX, "a kind and an id fit in a head");

static void pack_value(oh_value value, oh_text *out)
{
    oh_write_count(out, value.type);
    if (value.type == OH_TYPE_TEXT) {
        oh_write_string(out, value.text);
    } else if (value.type == OH_TYPE_CURVE) {
        oh_write_count(out, value.curve->stepped);
        oh_write_block(out, value.curve->keys, value.curve->count * sizeof(oh_curve_key));
    } else {
        oh_text_append(out, &value.number, sizeof value.number);
    }
}

static bool pack(const oh_syntax *syntax, size_t most, oh_text *out)
{
    char *room = out->size <= most ? oh_text_extend(out, sizeof(head)) : NULL;
    if (!room)
        return false;
    const head made = {.fingerprint = syntax->fingerprint,
                       .count = syntax->count,
                       .entry_count = syntax->entry_count,
                       .line = syntax->place.line,
                       .depth = (uint16_t)syntax->depth,
                       .id = (uint8_t)syntax->id,
                       .kind = syntax->kind & 15,
                       .has_place = syntax->place.file != NULL,
                       .has_name = syntax->name != NULL,
                       .has_base = syntax->base != NULL,
                       .has_value = syntax->value.type != OH_TYPE_NIL};
    memcpy(room, &made, sizeof made);
    if (made.has_name)
        oh_write_string(out, syntax->name);
    if (made.has_value)
        pack_value(syntax->value, out);
    bool fits = !syntax->base || pack(syntax->base, most, out);
    for (uint32_t i = 0; fits && i < syntax->count; i++)
        fits = pack(syntax->items[i], most, out);
    for (uint32_t i = 0; fits && i < syntax->entry_count; i++) {
        oh_write_string(out, syntax->entries[i].key);
        oh_write_count(out, (uint32_t)syntax->entries[i].place.line);
        fits = pack(syntax->entries[i].value, most, out);
    }
    return fits;
}

bool oh_declaration_pack(const oh_declaration *declaration, size_t most, oh_text *out)
{
    oh_write_count(out, declaration->form);
    oh_write_string(out, declaration->name);
    oh_write_count(out, (uint32_t)declaration->place.line);
    return pack(declaration->body, most, out);
}

static bool unpack_value(oh_reader *in, oh_arena *arena, oh_value *value)
{
    value->type = (oh_type)oh_read_count(in, UINT8_MAX);
    if (value->type == OH_TYPE_TEXT) {
        value->text = oh_read_string(in);
    } else if (value->type == OH_TYPE_CURVE) {
        oh_curve curve = {.stepped = oh_read_count(in, 1)};
        oh_reader keys = oh_read_block(in);
        size_t size = (size_t)(keys.end - keys.next);
        curve.keys = oh_arena_copy(arena, keys.next, size);
        curve.count = (uint32_t)(size / sizeof(oh_curve_key));
        value->curve = oh_arena_copy(arena, &curve, sizeof curve);
        return curve.keys && value->curve;
    } else {
        memcpy(&value->number, in->next, sizeof value->number);
        in->next += sizeof value->number;
    }
    return true;
}

static const oh_syntax *unpack(oh_reader *in, const char *file, oh_arena *arena)
{
    head read;
    memcpy(&read, in->next, sizeof read);
    in->next += sizeof read;
    oh_syntax *syntax =
        oh_arena_take(arena, sizeof *syntax + read.count * sizeof(oh_syntax *) + read.entry_count * sizeof(oh_entry));
    if (!syntax)
        return NULL;
    const oh_syntax **items = (const oh_syntax **)(syntax + 1);
    *syntax = (oh_syntax){.kind = (oh_syntax_kind)read.kind,
                          .id = read.id,
                          .count = read.count,
                          .entry_count = read.entry_count,
                          .name = read.has_name ? oh_read_string(in) : NULL,
                          .items = items,
                          .entries = (oh_entry *)(items + read.count),
                          .place = {read.has_place ? file : NULL, read.line},
                          .fingerprint = read.fingerprint,
                          .depth = read.depth};
    bool sound = (!read.has_value || unpack_value(in, arena, &syntax->value)) &&
                 (!read.has_base || (syntax->base = unpack(in, file, arena)));
    for (uint32_t i = 0; sound && i < read.count; i++)
        sound = (items[i] = unpack(in, file, arena)) != NULL;
    for (oh_entry *entry = syntax->entries; sound && entry < syntax->entries + read.entry_count; entry++) {
        entry->key = oh_read_string(in);
        entry->place = (oh_place){file, (int32_t)oh_read_count(in, UINT32_MAX)};
        sound = (entry->value = unpack(in, file, arena)) != NULL;
    }
    return sound ? syntax : NULL;
}

bool oh_declaration_unpack(oh_reader *in, const char *file, oh_arena *arena, oh_declaration *declaration)
{
    declaration->form = (uint32_t)oh_read_count(in, OH_FORM_COUNT);
    const char *name = oh_read_string(in);
    declaration->name = *name ? name : NULL;
    declaration->place = (oh_place){file, (int32_t)oh_read_count(in, UINT32_MAX)};
    declaration->body = unpack(in, file, arena);
    return declaration->body != NULL;
}
