/* Finds a sheet's header, and refuses whatever below it has no single meaning. */
#include "rules/sheet.h"

#include <stdlib.h>

uint32_t oh_sheet_row_end(const oh_sheet *sheet, uint32_t first)
{
    uint32_t end = first;
    while (end < sheet->count && sheet->cells[end].row == sheet->cells[first].row)
        end++;
    return end;
}

/* A title has one cell. So has the header of a single column under an empty corner, but its rows end beneath it. */
static bool is_title(const oh_sheet *sheet, uint32_t first)
{
    uint32_t next = oh_sheet_row_end(sheet, first);
    if (next != first + 1)
        return false;
    uint32_t column = sheet->cells[first].column;
    uint32_t end = oh_sheet_row_end(sheet, next);
    return end != next + 2 || sheet->cells[next].column >= column || sheet->cells[next + 1].column != column;
}

static bool find_header(oh_sheet *sheet, uint32_t *header, oh_arena *arena)
{
    uint32_t first = 0;
    while (first < sheet->count && is_title(sheet, first))
        first++;
    if (first == sheet->count)
        return oh_sheet_fail(sheet, NULL,
                             "the sheet has no header: a row with the rows' names in its first column and at least one "
                             "column more, set apart by commas, semicolons or tabs");
    *header = first;
    sheet->body = oh_sheet_row_end(sheet, first);
    sheet->width = sheet->cells[sheet->body - 1].column + 1;
    sheet->name_column = UINT32_MAX;
    for (uint32_t i = first; i < sheet->count; i++)
        if (sheet->cells[i].column < sheet->name_column)
            sheet->name_column = sheet->cells[i].column;
    sheet->header = OH_ARENA_NEW(arena, const oh_sheet_cell *, sheet->width);
    sheet->mistake->failed |= !sheet->header;
    for (uint32_t i = first; sheet->header && i < sheet->body; i++)
        if (sheet->cells[i].column != sheet->name_column)
            sheet->header[sheet->cells[i].column] = &sheet->cells[i];
    return sheet->header != NULL;
}

static bool check_header(oh_sheet *sheet)
{
    const oh_sheet_cell *first = NULL;
    for (uint32_t column = 0; column < sheet->width; column++) {
        const oh_sheet_cell *cell = sheet->header[column];
        first = first ? first : cell;
        if (!cell)
            continue;
        sheet->has_curves = first->value.type == OH_TYPE_NUMBER;
        if (sheet->has_curves != (cell->value.type == OH_TYPE_NUMBER))
            return oh_sheet_fail(sheet, cell,
                                 "holds '%.100s', but cell %s holds '%.100s'; headers are all numbers, for curves, or "
                                 "all words, for records",
                                 cell->text, oh_sheet_cell_name(first).text, first->text);
    }
    return true;
}

static bool repeats_header(const oh_sheet *sheet, uint32_t header, uint32_t first, uint32_t end)
{
    bool same = end - first == sheet->body - header;
    for (uint32_t i = 0; same && i < end - first; i++)
        same = strcmp(sheet->cells[header + i].text, sheet->cells[first + i].text) == 0;
    return same;
}

static bool check_row(oh_sheet *sheet, uint32_t header, uint32_t first, uint32_t end)
{
    const oh_sheet_cell *name = &sheet->cells[first];
    if (name->column != sheet->name_column)
        return oh_sheet_fail(sheet,
                             &(oh_sheet_cell){.row = name->row, .column = sheet->name_column, .line = name->line},
                             "is empty, so its row has no name; give it one");
    if (repeats_header(sheet, header, first, end))
        return oh_sheet_fail(sheet, name, "starts the header again; remove its row");
    if (sheet->has_curves && end == first + 1)
        return oh_sheet_fail(sheet, name, "names the curve '%.100s', which has no values", name->text);
    for (const oh_sheet_cell *cell = name + 1; cell < sheet->cells + end; cell++) {
        if (cell->column >= sheet->width || !sheet->header[cell->column])
            return oh_sheet_fail(sheet, cell,
                                 "holds '%.100s', but has no header in row %u; add one, or put quotes around a cell "
                                 "that holds the separator. If that row is a title, keep it to one cell",
                                 cell->text, sheet->cells[header].row + 1);
        if (sheet->has_curves && cell->value.type != OH_TYPE_NUMBER)
            return oh_sheet_fail(sheet, cell, "holds '%.100s', but a curve takes only numbers", cell->text);
    }
    return true;
}

static int compare_values(const oh_sheet_cell *a, const oh_sheet_cell *b)
{
    if (a->value.type != OH_TYPE_NUMBER || b->value.type != OH_TYPE_NUMBER)
        return a->value.type == OH_TYPE_NUMBER || b->value.type == OH_TYPE_NUMBER
                   ? (b->value.type == OH_TYPE_NUMBER) - (a->value.type == OH_TYPE_NUMBER)
                   : strcmp(a->text, b->text);
    return (a->value.number > b->value.number) - (a->value.number < b->value.number);
}

static int by_value_then_place(const void *left, const void *right)
{
    const oh_sheet_cell *a = *(const oh_sheet_cell *const *)left;
    const oh_sheet_cell *b = *(const oh_sheet_cell *const *)right;
    int order = compare_values(a, b);
    return order ? order : (a > b) - (a < b);
}

/* Among the cells from `first` to `end`: those that name rows, or else the others. */
static bool check_repeats(oh_sheet *sheet, uint32_t first, uint32_t end, bool of_rows, oh_arena *arena)
{
    const oh_sheet_cell **names = OH_ARENA_NEW(arena, const oh_sheet_cell *, end - first);
    sheet->mistake->failed |= !names;
    if (!names)
        return false;
    size_t count = 0;
    for (uint32_t i = first; i < end; i++)
        if ((sheet->cells[i].column == sheet->name_column) == of_rows)
            names[count++] = &sheet->cells[i];
    qsort((void *)names, count, sizeof(const oh_sheet_cell *), by_value_then_place);
    for (size_t i = 1; i < count; i++)
        if (compare_values(names[i - 1], names[i]) == 0)
            return oh_sheet_fail(sheet, names[i], "repeats the %s '%.100s' of cell %s; rename or remove one",
                                 of_rows ? "row name" : "header", names[i]->text,
                                 oh_sheet_cell_name(names[i - 1]).text);
    return true;
}

bool oh_sheet_read(oh_sheet *sheet, const char *text, size_t size, char decimal, oh_arena *arena)
{
    uint32_t header = 0;
    if (!oh_sheet_split(sheet, text, size, arena) || !find_header(sheet, &header, arena) ||
        !oh_sheet_read_values(sheet, header, decimal) || !check_header(sheet))
        return false;
    for (uint32_t first = sheet->body; first < sheet->count; first = oh_sheet_row_end(sheet, first))
        if (!check_row(sheet, header, first, oh_sheet_row_end(sheet, first)))
            return false;
    return check_repeats(sheet, header, sheet->body, false, arena) && oh_sheet_drop_totals(sheet, arena) &&
           check_repeats(sheet, sheet->body, sheet->count, true, arena);
}
