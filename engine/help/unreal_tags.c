/* A `tags` declaration from the GameplayTagList lines of an Unreal .ini file. */
#include "help/manual.h"
#include "lua/program.h"

#include <stdlib.h>

/* What one line does to the list. */
struct edit {
    const char *name, *comment;
    int32_t line;
    bool removes;
};

struct import {
    OH_ARRAY(struct edit) edits;
    oh_arena arena;
    oh_report *report;
    oh_place place;
};

static char *skip_blanks(char *text)
{
    return text + strspn(text, " \t");
}

/* Passes `word` and the `=` after it. NULL if they are not there. */
static char *skip_key(char *text, const char *word)
{
    text = oh_begins_caseless(text, word) ? skip_blanks(text + strlen(word)) : NULL;
    return text && *text == '=' ? skip_blanks(text + 1) : NULL;
}

/* Terminates a value in place, and returns what follows its comma or bracket. NULL if it never ends. */
static char *read_value(char *text, const char **value)
{
    bool quoted = *text == '"';
    char *out = text;
    *value = out;
    for (text += quoted; *text && (quoted ? *text != '"' : !strchr(",) \t", *text)); text++) {
        bool escaped = quoted && *text == '\\' && text[1];
        text += escaped;
        *out++ = (char)((unsigned char)*text < ' ' || (escaped && strchr("nrt", *text)) ? ' ' : *text);
    }
    text = skip_blanks(text + (quoted && *text));
    bool ends = *text == ',' || *text == ')';
    *out = '\0';
    return ends ? skip_blanks(text + 1) : NULL;
}

static bool read_entry(char *text, struct edit *edit)
{
    text = *text == '(' ? skip_blanks(text + 1) : NULL;
    while (text && *text && *text != ';') {
        const char *ignored;
        const char **value = skip_key(text, "Tag") ? &edit->name : &ignored;
        value = skip_key(text, "DevComment") ? &edit->comment : value;
        text = strchr(text, '=');
        text = text ? read_value(skip_blanks(text + 1), value) : NULL;
    }
    return text && edit->name;
}

static void read_line(struct import *import, char *line)
{
    line = skip_blanks(line);
    const char *operation = *line ? strchr("+-.!", *line) : NULL;
    char *entry = skip_key(line + (operation != NULL), "GameplayTagList");
    struct edit edit = {.comment = "", .line = import->place.line, .removes = *line == '-'};
    if (!entry)
        return;
    if (*line == '!')
        import->edits.count = 0;
    else if (!read_entry(entry, &edit))
        oh_report_error(import->report, OH_CODE_SYNTAX, import->place,
                        "this entry cannot be read; it is written +GameplayTagList=(Tag=\"A.B\",DevComment=\"\")");
    else if (!oh_is_utf8(edit.name, strlen(edit.name)))
        oh_report_error(import->report, OH_CODE_FILE, import->place,
                        "this tag is not UTF-8, so its letters would be misread; save the file as UTF-8");
    else if (!oh_tag_is_well_formed(edit.name))
        oh_report_error(import->report, OH_CODE_BAD_VALUE, import->place,
                        "'%.200s' is not a tag: words joined by dots, with no spaces or commas", edit.name);
    else
        import->report->out_of_memory |= !OH_ARRAY_PUSH(&import->arena.allocator, import->edits, edit);
}

static int by_name_then_line(const void *left, const void *right)
{
    const struct edit *a = left;
    const struct edit *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : a->line - b->line;
}

/* The last line about each tag decides. */
static uint32_t write_tags(oh_text *out, struct edit *edits, uint32_t count)
{
    uint32_t written = 0;
    if (count)
        qsort(edits, count, sizeof *edits, by_name_then_line);
    oh_text_format(out, "tags {\n");
    for (uint32_t i = 0; i < count; i++) {
        if (edits[i].removes || (i + 1 < count && strcmp(edits[i].name, edits[i + 1].name) == 0))
            continue;
        oh_text_format(out, "  \"");
        for (const char *letter = edits[i].name; *letter; letter++)
            oh_text_format(out, "%s%c", strchr("\"\\", *letter) ? "\\" : "", *letter);
        oh_text_format(out, "\",%s%s\n", *edits[i].comment ? " -- " : "", edits[i].comment);
        written++;
    }
    oh_text_format(out, "}\n");
    return written;
}

oh_status oh_import_unreal_tags(const char *path, oh_writer writer, oh_report **report)
{
    if (report)
        *report = NULL;
    if (!path || !writer.write)
        return OH_BAD_ARGUMENT;
    struct import import = {.place.file = path};
    import.report = oh_report_create(&import.arena.allocator);
    oh_file file = {.text = ""};
    if (!import.report)
        return OH_OUT_OF_MEMORY;
    if (oh_file_read(&(oh_files){0}, path, path, &import.arena, import.report, &file) && strlen(file.text) != file.size)
        oh_report_error(import.report, OH_CODE_FILE, import.place, "this is not text; save it as UTF-8");
    for (char *line = (char *)file.text, *next; *line; line = next) {
        char *end = line + strcspn(line, "\r\n");
        next = end + (*end != '\0') + (strncmp(end, "\r\n", 2) == 0);
        *end = '\0';
        import.place.line++;
        read_line(&import, line);
    }
    oh_text text = {0};
    if (!write_tags(&text, import.edits.items, import.edits.count) && !import.report->error_count)
        oh_report_error(import.report, OH_CODE_FILE, (oh_place){path, 0},
                        "it declares no tags; Unreal keeps its GameplayTagList in Config/DefaultGameplayTags.ini and "
                        "under Config/Tags");
    if (!import.report->error_count && !import.report->out_of_memory)
        import.report->out_of_memory = oh_text_hand_over(&text, writer) != OH_OK;
    oh_text_free(&text);
    OH_ARRAY_FREE(&import.arena.allocator, import.edits);
    oh_arena_free(&import.arena);
    return oh_report_hand_over(import.report, report);
}
