#include "core/report.h"

#include "core/hash.h"

#include <stdlib.h>

static const char *const code_names[] = {
#define X(id, name, meaning) name,
    OH_CODES(X)
#undef X
};

static bool fill(oh_diagnostic *diagnostic, oh_arena *arena, oh_diagnostic parts)
{
    static const char *const severities[] = {"error: ", "warning: ", "note: "};
    oh_text text = {.allocator = arena->allocator};
    oh_text_append_string(&text, parts.file);
    if (parts.line > 0)
        oh_text_format(&text, ":%d", (int)parts.line);
    oh_text_append_string(&text, text.size ? ": " : "");
    oh_text_append_string(&text, severities[parts.severity]);
    size_t first_line = strcspn(parts.message, "\n");
    oh_text_append(&text, parts.message, first_line);
    const char *const rest[] = {" [", parts.code, "]", parts.message + first_line};
    for (size_t i = 0; i < OH_COUNT(rest); i++)
        oh_text_append_string(&text, rest[i]);
    *diagnostic = parts;
    diagnostic->file = oh_arena_string(arena, parts.file);
    diagnostic->message = oh_arena_string(arena, parts.message);
    diagnostic->text = text.failed ? NULL : oh_arena_string(arena, oh_text_string(&text));
    oh_text_free(&text);
    return diagnostic->file && diagnostic->message && diagnostic->text;
}

static oh_diagnostic parts_of(oh_severity severity, oh_code code, oh_place place, const char *message)
{
    return (oh_diagnostic){.severity = (int32_t)severity,
                           .line = place.file ? place.line : 0,
                           .file = place.file ? place.file : "",
                           .code = code_names[code],
                           .message = message};
}

bool oh_diagnostic_make(oh_diagnostic *diagnostic, oh_arena *arena, oh_severity severity, oh_code code, oh_place place,
                        const char *message)
{
    return fill(diagnostic, arena, parts_of(severity, code, place, message));
}

oh_report *oh_report_create(const oh_allocator *allocator)
{
    oh_report *report = oh_allocate(allocator, sizeof *report);
    if (report)
        report->arena.allocator = *allocator;
    return report;
}

static int compare(const void *left, const void *right)
{
    const oh_diagnostic *a = left;
    const oh_diagnostic *b = right;
    int files = strcmp(a->file, b->file);
    if (files)
        return files;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return strcmp(a->message, b->message);
}

static bool is_repeat(oh_report *report, const oh_diagnostic *diagnostic)
{
    uint64_t hash = oh_hash_text(diagnostic->message, oh_hash_text(diagnostic->file, (uint64_t)diagnostic->line));
    uint64_t *word = &report->hashes[hash / 64 % OH_COUNT(report->hashes)];
    uint64_t bits = (uint64_t)1 << hash % 64 | (uint64_t)1 << (hash >> 58);
    bool possible = (*word & bits) == bits;
    *word |= bits;
    for (uint32_t i = 0; possible && i < report->entries.count; i++)
        if (report->entries.items[i].line == diagnostic->line && compare(&report->entries.items[i], diagnostic) == 0)
            return true;
    return false;
}

void oh_report_copy(oh_report *report, const oh_diagnostic *diagnostic)
{
    report->error_count += diagnostic->severity == OH_SEVERITY_ERROR;
    if (report->entries.count > OH_MOST_DIAGNOSTICS || is_repeat(report, diagnostic))
        return;
    oh_diagnostic parts = *diagnostic;
    if (report->entries.count == OH_MOST_DIAGNOSTICS)
        parts = parts_of(OH_SEVERITY_NOTE, OH_CODE_LIMIT, (oh_place){0}, "only the first 1000 messages are listed");
    oh_diagnostic entry;
    if (!fill(&entry, &report->arena, parts) || !OH_ARRAY_PUSH(&report->arena.allocator, report->entries, entry))
        report->out_of_memory = true;
}

void oh_report_add(oh_report *report, oh_severity severity, oh_code code, oh_place place, const char *format,
                   va_list arguments)
{
    oh_text message = {.allocator = report->arena.allocator};
    if (report->entries.count <= OH_MOST_DIAGNOSTICS)
        oh_text_vformat(&message, format, arguments);
    report->out_of_memory |= message.failed || code == OH_CODE_OUT_OF_MEMORY;
    oh_diagnostic parts = parts_of(severity, code, place, oh_text_string(&message));
    oh_report_copy(report, &parts);
    oh_text_free(&message);
}

void oh_report_error(oh_report *report, oh_code code, oh_place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    oh_report_add(report, OH_SEVERITY_ERROR, code, place, format, arguments);
    va_end(arguments);
}

void oh_report_warning(oh_report *report, oh_code code, oh_place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    oh_report_add(report, OH_SEVERITY_WARNING, code, place, format, arguments);
    va_end(arguments);
}

void oh_report_note(oh_report *report, oh_code code, oh_place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    oh_report_add(report, OH_SEVERITY_NOTE, code, place, format, arguments);
    va_end(arguments);
}

void oh_report_sort(oh_report *report)
{
    uint32_t count = report->entries.count > OH_MOST_DIAGNOSTICS ? OH_MOST_DIAGNOSTICS : report->entries.count;
    if (count)
        qsort(report->entries.items, count, sizeof(oh_diagnostic), compare);
}

oh_status oh_report_hand_over(oh_report *report, oh_report **destination)
{
    oh_status status = OH_OUT_OF_MEMORY;
    if (report && !report->out_of_memory)
        status = report->error_count ? OH_FAILED : OH_OK;
    if (destination)
        *destination = report;
    else
        oh_report_destroy(report);
    return status;
}

uint32_t oh_report_count(const oh_report *report)
{
    return report ? report->entries.count : 0;
}

const oh_diagnostic *oh_report_at(const oh_report *report, uint32_t index)
{
    return index < oh_report_count(report) ? &report->entries.items[index] : NULL;
}

void oh_report_destroy(oh_report *report)
{
    if (!report)
        return;
    oh_allocator allocator = report->arena.allocator;
    OH_ARRAY_FREE(&allocator, report->entries);
    oh_arena_free(&report->arena);
    oh_free(&allocator, report, sizeof *report);
}
