/* From a sheet's text to its cells: which separator it uses, and what stands where. */
#include "rules/sheet.h"

#include <csv.h>
#include <stdio.h>

enum { MOST_CELLS = 1000000, LONGEST_CELL = 65535 };

struct pass {
    oh_sheet_cell *cells; /* NULL while they are only counted. */
    char *next_text;
    uint32_t count;
    oh_sheet_cell at;
    int last_ending;
    uint32_t run, longest_run; /* Of rows that the separator splits. Empty rows do not break a run. */
    uint32_t count_at_row;
};

oh_digits oh_sheet_cell_name(const oh_sheet_cell *cell)
{
    char letters[8] = "";
    char *first = letters + sizeof letters - 1;
    for (uint32_t column = cell->column + 1; column; column = (column - 1) / 26)
        *--first = (char)('A' + (column - 1) % 26);
    oh_digits name;
    (void)snprintf(name.text, sizeof name.text, "%s%u", first, cell->row + 1);
    return name;
}

bool oh_sheet_fail(oh_sheet *sheet, const oh_sheet_cell *cell, const char *format, ...)
{
    if (cell)
        oh_text_format(sheet->mistake, "cell %s ", oh_sheet_cell_name(cell).text);
    sheet->mistake_line = cell ? cell->line : 0;
    va_list arguments;
    va_start(arguments, format);
    oh_text_vformat(sheet->mistake, format, arguments);
    va_end(arguments);
    return false;
}

/* The size of the blank that `text` starts with, a no-break space included. */
static size_t blank_size(const char *text, size_t size)
{
    if (size && strchr(" \t\r\n", *text))
        return 1;
    return size > 1 && memcmp(text, "\xc2\xa0", 2) == 0 ? 2 : 0;
}

static void keep(struct pass *pass, const char *text, size_t size)
{
    oh_sheet_cell *cell = &pass->cells[pass->count];
    *cell = pass->at;
    cell->text = pass->next_text;
    for (size_t i = 0; i < size; i++)
        if (text[i] != '\r' || text[i + 1] != '\n')
            *pass->next_text++ = (char)(text[i] == '\r' ? '\n' : text[i]);
    *pass->next_text++ = '\0';
    cell->value = oh_text_value(cell->text);
}

static void on_cell(void *bytes, size_t size, void *user)
{
    struct pass *pass = user;
    const char *text = bytes;
    int32_t lines = 0;
    for (size_t i = 0; i < size; i++)
        lines += text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n');
    for (size_t blank; (blank = blank_size(text, size)); size -= blank)
        text += blank;
    while (size && (blank_size(text + size - 1, 1) || (size > 1 && blank_size(text + size - 2, 2) == 2)))
        size -= blank_size(text + size - 1, 1) ? 1 : 2;
    if (size && pass->cells)
        keep(pass, text, size);
    pass->count += size > 0;
    pass->at.column++;
    pass->at.line += lines;
}

static void on_row(int ending, void *user)
{
    struct pass *pass = user;
    bool ends_crlf = ending == '\n' && pass->last_ending == '\r' && !pass->at.column;
    pass->last_ending = ending;
    if (ends_crlf)
        return;
    if (pass->count > pass->count_at_row)
        pass->run = pass->at.column > 1 ? pass->run + 1 : 0;
    pass->longest_run = pass->run > pass->longest_run ? pass->run : pass->longest_run;
    pass->count_at_row = pass->count;
    pass->at = (oh_sheet_cell){.row = pass->at.row + 1, .line = pass->at.line + 1};
}

struct input {
    const char *text;
    size_t size;
    unsigned char *buffer; /* Larger than the text. */
    uint32_t skipped_lines;
};

/* False for a misplaced quote. libcsv takes no allocator with a context, so it gets a buffer that never has to grow. */
static bool parse(const struct input *input, char separator, char quote, bool strict, struct pass *pass)
{
    struct csv_parser parser;
    csv_init(&parser, CSV_REPALL_NL | CSV_APPEND_NULL | (strict ? CSV_STRICT | CSV_STRICT_FINI : 0));
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_quote(&parser, (unsigned char)quote);
    parser.entry_buf = input->buffer;
    parser.entry_size = input->size + 2;
    pass->at.line = 1 + (int32_t)input->skipped_lines;
    return csv_parse(&parser, input->text, input->size, on_cell, on_row, pass) == input->size &&
           csv_fini(&parser, on_cell, on_row, pass) == 0;
}

/* The one that splits the most rows in a row. Commas come last, since text and numbers are full of them. */
static char choose_separator(struct input *input)
{
    if (strncmp(input->text, "sep=", 4) == 0 && strcspn(input->text, "\r\n") == 5) {
        char named = input->text[4];
        size_t skipped = strncmp(input->text + 5, "\r\n", 2) == 0 ? 7 : 5 + (input->size > 5);
        *input = (struct input){input->text + skipped, input->size - skipped, input->buffer, 1};
        return named;
    }
    char best = ',';
    uint32_t longest = 0;
    for (const char *separator = "\t;,"; *separator; separator++) {
        struct pass pass = {0};
        if (memchr(input->text, *separator, input->size))
            parse(input, *separator, *separator == '\t' ? '\0' : '"', false, &pass);
        if (pass.longest_run > longest) {
            longest = pass.longest_run;
            best = *separator;
        }
    }
    return best;
}

static bool check_cells(oh_sheet *sheet)
{
    for (const oh_sheet_cell *cell = sheet->cells; cell < sheet->cells + sheet->count; cell++) {
        size_t size = strlen(cell->text);
        if (cell->column >= OH_MOST_COLUMNS)
            return oh_sheet_fail(sheet, cell, "passes the limit of %d columns", OH_MOST_COLUMNS);
        if (size > LONGEST_CELL)
            return oh_sheet_fail(sheet, cell, "passes the limit of %d bytes", LONGEST_CELL);
        if (!oh_is_utf8(cell->text, size))
            return oh_sheet_fail(sheet, cell, "is not UTF-8, and the file names no other encoding; save as CSV UTF-8");
    }
    return true;
}

bool oh_sheet_split(oh_sheet *sheet, const char *text, size_t size, oh_arena *arena)
{
    if (strlen(text) != size)
        return oh_sheet_fail(sheet, NULL,
                             "this is a workbook, or UTF-16 or UTF-32 text that is not marked as UTF-16; save it as "
                             "CSV UTF-8");
    struct input input = {text, size, oh_arena_take(arena, size + 2)};
    sheet->mistake->failed |= !input.buffer;
    if (!input.buffer)
        return false;
    sheet->separator = choose_separator(&input);
    struct pass pass = {0};
    char quote = '"';
    bool sound = parse(&input, sheet->separator, quote, true, &pass);
    /* Google Sheets writes tab-separated files with no quoting at all. */
    if (!sound && sheet->separator == '\t') {
        pass = (struct pass){0};
        quote = '\0';
        sound = parse(&input, sheet->separator, quote, true, &pass);
    }
    if (!sound)
        return oh_sheet_fail(sheet, &pass.at,
                             "has a quote that is misplaced or never closed; put the cell in quotes, and double those "
                             "inside it");
    if (pass.count > MOST_CELLS)
        return oh_sheet_fail(sheet, NULL, "the sheet passes the limit of %d filled cells; split it", MOST_CELLS);
    sheet->count = pass.count;
    sheet->cells = OH_ARENA_NEW(arena, oh_sheet_cell, pass.count);
    pass = (struct pass){.cells = sheet->cells, .next_text = oh_arena_take(arena, size + 1)};
    sheet->mistake->failed |= !pass.cells || !pass.next_text;
    return !sheet->mistake->failed && parse(&input, sheet->separator, quote, true, &pass) && check_cells(sheet);
}
