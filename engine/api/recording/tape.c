/* Keeping a recording's parts, and its file. */
#include "api/recording/tape.h"

#include "world/saves.h"

/* Compiled rules and their spare VM come to about this, by the size of their sources. */
enum { EDITION_BYTES = 128 << 10, BYTES_PER_SOURCE_BYTE = 16 };

oh_tape oh_tape_make(oh_allocator allocator)
{
    return (oh_tape){.entries.allocator = allocator, .arena.allocator = allocator};
}

void oh_tape_cut(oh_tape *tape, uint32_t offset, uint32_t edition, oh_time last)
{
    while (tape->keyframes.count && tape->keyframes.items[tape->keyframes.count - 1].offset > offset)
        oh_text_free(&tape->keyframes.items[--tape->keyframes.count].state);
    while (tape->editions.count > edition + 1)
        oh_rules_release(tape->editions.items[--tape->editions.count].rules);
    tape->entries.size = offset;
    tape->last = last;
}

void oh_tape_free(oh_tape *tape)
{
    for (uint32_t i = 0; i < tape->keyframes.count; i++)
        oh_text_free(&tape->keyframes.items[i].state);
    for (uint32_t i = 0; i < tape->editions.count; i++)
        oh_rules_release(tape->editions.items[i].rules);
    OH_ARRAY_FREE(&tape->entries.allocator, tape->keyframes);
    OH_ARRAY_FREE(&tape->entries.allocator, tape->editions);
    oh_text_free(&tape->entries);
    oh_arena_free(&tape->arena);
}

bool oh_tape_add_edition(oh_tape *tape, const oh_rules *rules)
{
    oh_edition edition = {(oh_rules *)rules, rules->program, EDITION_BYTES};
    for (uint32_t i = 0; i < rules->program->files.count; i++)
        edition.weight += BYTES_PER_SOURCE_BYTE * rules->program->files.items[i].size;
    return OH_ARRAY_PUSH(&tape->entries.allocator, tape->editions, edition) && oh_rules_share(rules);
}

static bool add_keyframe(oh_tape *tape, oh_keyframe keyframe, const void *state, size_t size)
{
    keyframe.state = (oh_text){.allocator = tape->entries.allocator};
    oh_text_append(&keyframe.state, state, size);
    if (!keyframe.state.failed && OH_ARRAY_PUSH(&tape->entries.allocator, tape->keyframes, keyframe))
        return true;
    oh_text_free(&keyframe.state);
    return false;
}

bool oh_tape_add_keyframe(oh_tape *tape, oh_world *world)
{
    oh_text_clear(&world->bytes);
    oh_save_write(world, &world->bytes, false);
    oh_keyframe keyframe = {tape->last, tape->entries.size, tape->editions.count - 1, world->rolls};
    oh_text whole = {.allocator = tape->entries.allocator};
    oh_answers_for_load(world, &world->bytes, &whole);
    oh_write_length_before(&whole, 0);
    oh_text_append(&whole, world->bytes.bytes, world->bytes.size);
    bool added = !world->bytes.failed && !whole.failed && add_keyframe(tape, keyframe, whole.bytes, whole.size);
    oh_text_free(&whole);
    return added;
}

bool oh_tape_copy(oh_tape *to, const oh_tape *from)
{
    to->last = from->last;
    to->host = from->host;
    oh_text_append(&to->entries, from->entries.bytes, from->entries.size);
    bool sound = !to->entries.failed;
    for (uint32_t i = 0; sound && i < from->editions.count; i++)
        sound = oh_tape_add_edition(to, from->editions.items[i].rules);
    for (uint32_t i = 0; sound && i < from->keyframes.count; i++) {
        const oh_keyframe *keyframe = &from->keyframes.items[i];
        sound = add_keyframe(to, *keyframe, keyframe->state.bytes, keyframe->state.size);
    }
    return sound;
}

void oh_tape_forget_oldest(oh_tape *tape)
{
    oh_keyframe *keyframes = tape->keyframes.items;
    const oh_keyframe start = keyframes[1];
    oh_text_free(&keyframes[0].state);
    memmove(keyframes, keyframes + 1, --tape->keyframes.count * sizeof *keyframes);
    for (uint32_t i = 0; i < tape->keyframes.count; i++) {
        keyframes[i].offset -= start.offset;
        keyframes[i].edition -= start.edition;
    }
    for (uint32_t i = 0; i < start.edition; i++)
        oh_rules_release(tape->editions.items[i].rules);
    tape->editions.count -= start.edition;
    memmove(tape->editions.items, tape->editions.items + start.edition, tape->editions.count * sizeof(oh_edition));
    tape->entries.size -= start.offset;
    memmove(tape->entries.bytes, tape->entries.bytes + start.offset, tape->entries.size);
}

size_t oh_tape_weight(const oh_tape *tape)
{
    size_t weight = tape->entries.size;
    for (uint32_t i = 0; i < tape->keyframes.count; i++)
        weight += sizeof(oh_keyframe) + tape->keyframes.items[i].state.capacity;
    /* The world holds the last anyway. */
    for (uint32_t i = 0; i + 1 < tape->editions.count; i++)
        weight += tape->editions.items[i].weight;
    return weight;
}

static void write_rest(oh_text *out, oh_reader bytes)
{
    oh_write_block(out, bytes.next, (size_t)(bytes.end - bytes.next));
}

void oh_entry_write(oh_text *out, const oh_entry_parts *entry)
{
    oh_write_count(out, entry->number);
    write_rest(out, entry->body);
    oh_write_count(out, entry->status);
    oh_write_count(out, entry->reason);
    oh_write_count(out, entry->first_unit);
    write_rest(out, entry->answers);
}

oh_entry_parts oh_entry_read(oh_reader *in)
{
    oh_entry_parts entry = {.number = (uint32_t)oh_read_count(in, UINT32_MAX)};
    entry.body = oh_read_block(in);
    entry.status = (uint32_t)oh_read_count(in, OH_STALE_HANDLE);
    entry.reason = (uint32_t)oh_read_count(in, OH_REASON_COUNT - 1);
    entry.first_unit = oh_read_count(in, UINT64_MAX >> OH_SLOT_BITS);
    entry.answers = oh_read_block(in);
    oh_read_check(in, entry.number <= OH_ENTRY_STATE || oh_input_numbered(entry.number));
    return entry;
}

oh_time oh_entry_step(oh_entry_parts *entry)
{
    oh_argument arguments[OH_MOST_ARGUMENTS] = {0};
    if (entry->number != OH_INPUT_world_advance)
        return 0;
    oh_reader body = entry->body;
    oh_datum_read(NULL, &body, &oh_input_numbered(entry->number)->arguments, arguments);
    oh_time step = arguments[0].time;
    return oh_read_check(&entry->body, !body.failed && step >= 0 && step <= OH_CENTURY) ? step : 0;
}

static bool is_same_text(const oh_file *a, const oh_file *b)
{
    return a->size == b->size && memcmp(a->text, b->text, a->size) == 0;
}

/* A reload seldom changes more than a file, so the others point back to the edition before. */
void oh_sources_write(oh_text *out, const oh_program *sources, const oh_program *before)
{
    oh_write_string(out, sources->shown);
    oh_write_count(out, sources->files.count);
    for (uint32_t i = 0; i < sources->files.count; i++) {
        const oh_file *file = &sources->files.items[i];
        uint32_t earlier = before ? oh_program_find(before, file->path) : OH_NONE;
        bool same = before && earlier != OH_NONE && is_same_text(file, &before->files.items[earlier]);
        oh_write_string(out, file->path);
        oh_write_count(out, file->layer);
        oh_write_count(out, file->is_module);
        oh_write_count(out, same ? earlier + 1 : 0);
        if (!same)
            oh_write_block(out, file->text, file->size);
    }
}

void oh_tape_write(const oh_tape *tape, oh_text *out)
{
    const oh_keyframe *start = &tape->keyframes.items[0];
    oh_write_count(out, tape->host);
    oh_write_count(out, tape->editions.count);
    for (uint32_t i = 0; i < tape->editions.count; i++)
        oh_sources_write(out, tape->editions.items[i].sources, i ? tape->editions.items[i - 1].sources : NULL);
    oh_write_time(out, start->moment);
    oh_write_count(out, start->rolls);
    oh_write_block(out, start->state.bytes, start->state.size);
    oh_text_append(out, tape->entries.bytes, tape->entries.size);
}

static bool read_file(oh_arena *arena, oh_reader *in, const oh_program *before, oh_file *file)
{
    file->path = oh_arena_string(arena, oh_read_string(in));
    file->layer = (uint32_t)oh_read_count(in, INT32_MAX);
    file->is_module = oh_read_count(in, 1);
    uint64_t earlier = oh_read_count(in, before ? before->files.count : 0);
    if (earlier && before) {
        file->text = before->files.items[earlier - 1].text;
        file->size = before->files.items[earlier - 1].size;
    } else {
        oh_reader text = oh_read_block(in);
        file->size = (size_t)(text.end - text.next);
        file->text = oh_arena_copy(arena, text.next, file->size);
    }
    return file->path && file->text;
}

const oh_program *oh_sources_read(oh_arena *arena, oh_reader *in, const oh_program *before)
{
    enum { SMALLEST_FILE = 4 };
    oh_program *sources = OH_ARENA_NEW(arena, oh_program, 1);
    if (!sources)
        return NULL;
    sources->shown = oh_arena_string(arena, oh_read_string(in));
    sources->files.count = (uint32_t)oh_read_count(in, (uint64_t)(in->end - in->next) / SMALLEST_FILE);
    sources->files.items = OH_ARENA_NEW(arena, oh_file, sources->files.count);
    bool sound = sources->shown && sources->files.items;
    for (uint32_t i = 0; sound && i < sources->files.count; i++)
        sound = read_file(arena, in, before, &sources->files.items[i]);
    return sound ? sources : NULL;
}

/* Finds the last moment, and that each reload has its rules. */
static void survey_entries(oh_tape *tape, oh_reader *in)
{
    uint32_t editions = 1;
    while (in->next < in->end) {
        oh_entry_parts entry = oh_entry_read(in);
        editions += entry.number == OH_ENTRY_RELOAD;
        tape->last = oh_time_after(tape->last, oh_entry_step(&entry));
        oh_read_check(in, !entry.body.failed);
    }
    oh_read_check(in, editions == tape->editions.count && tape->last != OH_FOREVER);
}

static bool read_body(oh_tape *tape, oh_reader *in)
{
    tape->host = (uint32_t)oh_read_count(in, OH_HOST_EVERYTHING);
    const oh_program *sources = NULL;
    for (uint32_t count = oh_read_length(in); count && !in->failed; count--) {
        sources = oh_sources_read(&tape->arena, in, sources);
        if (!sources || !OH_ARRAY_PUSH(&tape->entries.allocator, tape->editions, (oh_edition){.sources = sources}))
            return false;
    }
    oh_keyframe start = {.moment = oh_read_time(in)};
    start.rolls = (oh_rolls)oh_read_count(in, OH_ROLLS_FAIL);
    oh_reader state = oh_read_block(in);
    oh_text_append(&tape->entries, in->next, (size_t)(in->end - in->next));
    tape->last = start.moment;
    if (oh_read_check(in, start.moment != OH_FOREVER))
        survey_entries(tape, in);
    return !tape->entries.failed && add_keyframe(tape, start, state.next, (size_t)(state.end - state.next));
}

bool oh_tape_read(oh_tape *tape, const void *bytes, size_t size, oh_report *report)
{
    oh_reader in;
    if (!oh_frame_open(bytes, size, OH_RECORDING_FILE, report, &in))
        return false;
    report->out_of_memory |= !read_body(tape, &in);
    if (in.failed)
        oh_report_error(report, OH_CODE_BAD_SAVE, (oh_place){0},
                        "the recording cannot be read: it is damaged, or holds calls from a newer release");
    return !in.failed && !report->out_of_memory;
}
