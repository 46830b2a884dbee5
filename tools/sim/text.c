/* The report for a terminal. */
#include "tables.h"

#include <stdlib.h>
#include <string.h>

static int width_of(const char *text)
{
    int width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static void put_inked(FILE *stream, enum colour colour, const char *text)
{
    fputs(colour == PLAIN ? "" : ink(stream, colour), stream);
    put_text(stream, text);
    fputs(colour == PLAIN ? "" : ink(stream, PLAIN), stream);
}

static void put_line(FILE *stream, enum colour colour, const char *text)
{
    put_inked(stream, colour, text);
    putc('\n', stream);
}

static void put_sentence(FILE *stream, char *sentence)
{
    put_line(stream, PLAIN, sentence);
    free(sentence);
}

static bool is_numeric(const char *heading)
{
    return *heading == '>';
}

static void put_cell(FILE *stream, const struct table *table, size_t column, int width, enum colour colour,
                     const char *text)
{
    bool last = column + 1 == table_columns(table);
    bool right = is_numeric(table->headings[column]);
    int padding = width - width_of(text);
    fprintf(stream, "%*s", last && !*text ? 0 : 2 + (right ? padding : 0), "");
    put_inked(stream, colour, text);
    fprintf(stream, "%*s%s", right || last ? 0 : padding, "", last ? "\n" : "");
}

static void put_table(FILE *stream, struct table table)
{
    static const enum colour colours[] = {[NEUTRAL] = PLAIN, [DOUBTFUL] = FAINT, [BETTER] = GREEN, [WORSE] = RED};
    const struct cell *cells = table.cells.items;
    size_t columns = table_columns(&table);
    int widths[MOST_COLUMNS] = {0};
    if (!table.cells.count || !columns)
        return;
    putc('\n', stream);
    put_line(stream, BOLD, table.title);
    for (size_t column = 0; column < columns; column++) {
        const char *heading = table.headings[column] + is_numeric(table.headings[column]);
        widths[column] = width_of(heading);
        for (size_t i = column; i < table.cells.count; i += columns)
            widths[column] = width_of(cells[i].text) > widths[column] ? width_of(cells[i].text) : widths[column];
        put_cell(stream, &table, column, widths[column], FAINT, heading);
    }
    for (size_t i = 0; i < table.cells.count; i++)
        put_cell(stream, &table, i % columns, widths[i % columns], colours[cells[i].tone], cells[i].text);
    if (table.note) {
        fputs("  ", stream);
        put_line(stream, FAINT, table.note);
    }
    table_free(&table);
}

static void put_details(FILE *stream, const json_t *alternative, bool named)
{
    putc('\n', stream);
    if (named) {
        char *heading = format_text("== %s ==", text_at(alternative, "name"));
        put_line(stream, CYAN, heading);
        free(heading);
    }
    put_sentence(stream, outcome_sentence(alternative));
    for (size_t i = 0; i < DETAIL_TABLES; i++)
        put_table(stream, detail_tables[i](alternative));
}

static void put_errors(FILE *stream, const json_t *report)
{
    json_t *errors = distinct_errors(report);
    size_t i;
    const json_t *error;
    json_array_foreach(errors, i, error) {
        putc('\n', stream);
        put_sentence(stream, error_sentence(error));
        put_line(stream, RED, text_at(error, "text"));
        fputs("replay: ", stream);
        put_line(stream, PLAIN, text_at(error, "replay"));
    }
    json_decref(errors);
}

void write_text(FILE *stream, const json_t *report)
{
    const json_t *alternatives = json_object_get(report, "alternatives");
    size_t count = json_array_size(alternatives);
    bool compares = strcmp(text_at(report, "mode"), "compare") == 0;
    bool ranks = strcmp(text_at(report, "mode"), "rank-items") == 0;
    put_inked(stream, BOLD, text_at(report, "encounter"));
    fputs(": ", stream);
    put_sentence(stream, setting_sentence(report));
    for (size_t i = 0; (count == 1 || compares) && i < count; i++)
        put_details(stream, json_array_get(alternatives, i), compares);
    if (ranks) {
        putc('\n', stream);
        put_sentence(stream, outcome_sentence(json_array_get(alternatives, 0)));
        put_table(stream, detail_tables[0](json_array_get(alternatives, 0)));
    } else if (count > 1) {
        put_table(stream, overview_table(report));
    }
    put_table(stream, difference_table(report));
    for (size_t i = 1; compares && i < count; i++) {
        putc('\n', stream);
        put_inked(stream, BOLD, text_at(json_array_get(alternatives, i), "name"));
        fputs(": ", stream);
        put_sentence(stream, verdict_sentence(json_array_get(alternatives, i)));
    }
    put_errors(stream, report);
}
