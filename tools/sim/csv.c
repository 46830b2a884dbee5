/* The report for a spreadsheet: one number to a row, ready for a filter or a pivot table. */
#include "tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct line {
    FILE *stream;
    const char *alternative, *table, *side, *name, *detail;
};

/* A spreadsheet runs a cell that starts like a formula, even in quotes. An apostrophe before it keeps it text. */
static void put_text_cell(FILE *stream, const char *text)
{
    const char *start = text + strspn(text, " ");
    if (*text) {
        fputs(*start && strchr("=+-@\t\r\n", *start) ? "\"'" : "\"", stream);
        for (; *text; text++)
            fputs(*text == '"' ? "\"\"" : (char[]){*text, '\0'}, stream);
        putc('"', stream);
    }
    putc(',', stream);
}

static void put_number_cell(FILE *stream, double number, const char *after)
{
    if (isfinite(number))
        fprintf(stream, number == floor(number) && fabs(number) < 1e16 ? "%.0f" : "%.10g", number);
    fputs(after, stream);
}

/* `value` is a number, or an estimate with its interval. */
static void put_line(const struct line *line, const char *statistic, const json_t *value)
{
    const char *texts[] = {line->alternative, line->table, line->side, line->name, line->detail, statistic};
    double number = json_is_number(value) ? json_number_value(value) : number_at(value, "value");
    if (isnan(number))
        return;
    for (size_t i = 0; i < COUNT(texts); i++)
        put_text_cell(line->stream, texts[i] ? texts[i] : "");
    put_number_cell(line->stream, number, ",");
    put_number_cell(line->stream, number_at(value, "low"), ",");
    put_number_cell(line->stream, number_at(value, "high"), ",");
    put_number_cell(line->stream, number_at(value, "p"), "\r\n");
}

static void put_members(const struct line *line, json_t *object)
{
    const char *key;
    const json_t *value;
    json_object_foreach(object, key, value)
        if (strcmp(key, "position") != 0)
            put_line(line, key, value);
}

static void put_entry(struct line line, json_t *entry)
{
    double position = number_at(entry, "position");
    const char *rule = *text_at(entry, "choice") ? text_at(entry, "choice") : text_at(entry, "event");
    char *detail = isnan(position) ? format_text("%s", text_at(entry, "on")) : format_text("%.0f. %s", position, rule);
    line.side = text_at(entry, "side");
    line.name = *line.side ? text_at(entry, "name") : text_at(entry, "text");
    line.detail = detail;
    put_members(&line, entry);
    line.table = "ai_refusals";
    put_members(&line, json_object_get(entry, "refusals"));
    free(detail);
}

static void put_alternative(FILE *stream, json_t *alternative)
{
    static const char *const lists[] = {"damage", "procs", "effects", "ai", "units", "errors"};
    const char *name = text_at(alternative, "name");
    put_members(&(struct line){stream, name, "outcome"}, alternative);
    for (int i = 0; i < MEASURE_COUNT; i++)
        put_members(&(struct line){stream, name, "measures", .name = measure_names[i].key},
                    json_object_get(alternative, measure_names[i].key));
    put_members(&(struct line){stream, name, "difference"}, json_object_get(alternative, "difference"));
    const char *rank;
    json_t *entry;
    json_object_foreach(json_object_get(alternative, "fights"), rank, entry)
        put_members(&(struct line){stream, name, "fights", .name = rank, text_at(entry, "replay")}, entry);
    for (size_t i = 0; i < COUNT(lists); i++) {
        size_t j;
        json_array_foreach(json_object_get(alternative, lists[i]), j, entry)
            put_entry((struct line){stream, name, lists[i]}, entry);
    }
}

void write_csv(FILE *stream, const json_t *report)
{
    /* Without the byte-order mark, Excel misreads names outside ASCII. */
    fputs("\xef\xbb\xbf" CSV_HEADER "\r\n", stream);
    size_t i;
    json_t *alternative;
    json_array_foreach(json_object_get(report, "alternatives"), i, alternative)
        put_alternative(stream, alternative);
}
