/* A save as a file: the frame, what its rules declared, and the state. */
#include "core/hash.h"
#include "rules/syntax.h"
#include "world/saves.h"

#include <stdlib.h>

enum { FORMAT_VERSION = 1, WORD = 8, SIZE_AT = 2 * WORD, CHECKSUM_AT = 3 * WORD, HEADER = 4 * WORD };

/* The high first byte and the line ending show up a file that was passed on as text. */
static const struct {
    char magic[WORD + 1];
    const char *name;
} kinds[] = {[OH_SAVE_FILE] = {"\x89OHSAV\r\n", "save"}, [OH_RECORDING_FILE] = {"\x89OHREC\r\n", "recording"}};

void oh_frame_begin(oh_text *out, oh_file_kind kind)
{
    oh_text_append(out, kinds[kind].magic, WORD);
    oh_write_word(out, FORMAT_VERSION);
    oh_write_word(out, 0);
    oh_write_word(out, 0);
}

void oh_frame_end(oh_text *out)
{
    if (out->failed)
        return;
    uint64_t size = out->size - HEADER;
    uint64_t checksum = oh_hash_bytes(out->bytes + HEADER, size, 0);
    for (int i = 0; i < WORD; i++) {
        out->bytes[SIZE_AT + i] = (char)(size >> 8 * i);
        out->bytes[CHECKSUM_AT + i] = (char)(checksum >> 8 * i);
    }
}

static bool begins_as(const void *bytes, size_t size, oh_file_kind kind)
{
    return memcmp(bytes, kinds[kind].magic, size < WORD ? size : WORD) == 0;
}

static const char *wrong_beginning(const void *bytes, size_t size, oh_file_kind kind)
{
    if (!size)
        return "it is empty";
    if (begins_as(bytes, size, kind))
        return size < HEADER ? "it is cut short, within its header" : NULL;
    if (begins_as(bytes, size, kind == OH_SAVE_FILE ? OH_RECORDING_FILE : OH_SAVE_FILE))
        return kind == OH_SAVE_FILE ? "it is a recording" : "it is a save";
    if (size >= WORD && begins_as(bytes, WORD - 2, kind))
        return "it was damaged by a change of line endings; copy it as a binary file";
    return "it is some other kind of file";
}

#define REFUSE(format, ...)                                                                                            \
    oh_report_error(report, OH_CODE_BAD_SAVE, (oh_place){0}, "the %s cannot be read: " format, kinds[kind].name,       \
                    __VA_ARGS__)

bool oh_frame_open(const void *bytes, size_t size, oh_file_kind kind, oh_report *report, oh_reader *body)
{
    const char *wrong = wrong_beginning(bytes, size, kind);
    if (wrong) {
        REFUSE("%s", wrong);
        return false;
    }
    *body = oh_reader_over((const char *)bytes + WORD, size - WORD);
    unsigned long long version = oh_read_word(body);
    unsigned long long stated = oh_read_word(body);
    uint64_t checksum = oh_read_word(body);
    unsigned long long present = size - HEADER;
    if (version > FORMAT_VERSION)
        REFUSE("it has format version %llu, from a newer release; this one reads up to %d", version, FORMAT_VERSION);
    else if (stated > present)
        REFUSE("it is cut short: %llu of its bytes are missing", stated - present);
    else if (stated < present)
        REFUSE("it is damaged: %llu bytes follow its end", present - stated);
    else if (present > INT32_MAX)
        REFUSE("it passes the limit of %d GiB", 2);
    else if (!version || checksum != oh_hash_bytes(body->next, present, 0))
        REFUSE("it is damaged: its %s is wrong", version ? "checksum" : "version");
    else
        return true;
    return false;
}

/* For each definition, whether an instance of it has an OnRemove still to run. NULL when memory ran out. */
static bool *find_owed_removals(const oh_world *world, oh_arena *arena)
{
    bool *owes = OH_ARENA_NEW(arena, bool, world->rules->def_count);
    for (uint32_t slot = 1; owes && slot < world->state.instances.used; slot++) {
        const oh_instance_data *instance = oh_instance_at(world, slot);
        if (instance->id && instance->def->hears & OH_IN(ON_REMOVE))
            owes[instance->def->index] = true;
    }
    return owes;
}

static void write_summaries(const oh_world *world, oh_text *out)
{
    const oh_rules *rules = world->rules;
    oh_arena arena = {.allocator = world->allocator};
    const bool *owes = find_owed_removals(world, &arena);
    out->failed |= !owes;
    for (const oh_summary *each = rules->summaries; owes && each < rules->summaries + rules->summary_count; each++) {
        const oh_symbol *symbol =
            each->form < OH_KIND_COUNT ? oh_rules_find(rules, each->name, 1U << each->form) : NULL;
        oh_write_string(out, oh_form_name(each->form));
        oh_write_string(out, each->name);
        oh_write_word(out, each->fingerprint);
        oh_write_count(out, symbol && owes[(each->form < OH_KIND_UNIT ? symbol->definition : symbol->unit)->index]);
    }
    oh_arena_free(&arena);
}

void oh_save_file_write(oh_world *world, oh_text *out, bool comparable)
{
    uint32_t count = comparable ? world->rules->summary_count : 0;
    oh_frame_begin(out, OH_SAVE_FILE);
    oh_write_count(out, count);
    if (count)
        write_summaries(world, out);
    oh_save_write(world, out, false);
    oh_frame_end(out);
}

/* The player's save must open, but the designer should hear that what OnApply did now stays. */
static void check_owed_removal(const oh_summary *summary, const oh_rules *now, oh_report *report)
{
    if (summary->form < OH_KIND_COUNT && !oh_rules_can_hold(now, summary->form, summary->name))
        oh_report_warning(
            report, OH_CODE_RELOAD, (oh_place){0},
            "the save holds %s \"%.200s\", which the rules no longer have, so it ends without its OnRemove; "
            "to have that run, keep the definition with retired = true",
            oh_form_name(summary->form), summary->name);
}

/* Fills in as much of a rule set as comparing needs. */
static bool read_summaries(oh_reader *in, oh_arena *arena, oh_rules *rules, const oh_rules *now, oh_report *report)
{
    enum { SMALLEST = 3 + WORD };
    uint32_t count = (uint32_t)oh_read_count(in, (uint64_t)(in->end - in->next) / SMALLEST);
    rules->summaries = OH_ARENA_NEW(arena, oh_summary, count);
    if (!rules->summaries)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const char *form = oh_read_string(in);
        oh_summary summary = {.name = oh_read_string(in)};
        summary.fingerprint = oh_read_word(in);
        while (summary.form < OH_FORM_COUNT && strcmp(form, oh_form_name(summary.form)) != 0)
            summary.form++;
        if (oh_read_count(in, 1))
            check_owed_removal(&summary, now, report);
        if (oh_read_check(in, summary.form < OH_FORM_COUNT))
            rules->summaries[rules->summary_count++] = summary;
    }
    qsort(rules->summaries, rules->summary_count, sizeof(oh_summary), oh_summary_order);
    return true;
}

bool oh_save_file_load(oh_world *world, const void *bytes, size_t size, oh_report *report)
{
    oh_reader in;
    if (!oh_frame_open(bytes, size, OH_SAVE_FILE, report, &in))
        return false;
    oh_arena arena = {.allocator = world->allocator};
    oh_rules before = {0};
    report->out_of_memory |= !read_summaries(&in, &arena, &before, world->rules, report);
    bool sound = !report->out_of_memory && !report->error_count;
    if (sound && !in.failed && before.summary_count)
        oh_rules_compare(&before, world->rules, report);
    oh_arena_free(&arena);
    return sound && !report->out_of_memory && oh_state_load(world, world->rules, in, report);
}
