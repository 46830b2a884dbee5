/* A spreadsheet's text as a header and rows of values, whichever program saved it. */
#ifndef OH_RULES_SHEET_H
#define OH_RULES_SHEET_H

#include "core/text.h"
#include "rules/value.h"

enum { OH_MOST_COLUMNS = 16384, OH_MOST_TOTALS = 100 };

/* Only cells that hold something are kept. Rows and columns count from 0, as they stand in the spreadsheet. */
typedef struct oh_sheet_cell {
    const char *text; /* UTF-8, without its padding. */
    uint32_t row, column;
    int32_t line;
    oh_value value; /* A number, a boolean or `text`. */
} oh_sheet_cell;

/* The rows that the caller says are totals. Unless `given`, they are found by their names and sums. */
typedef struct oh_sheet_totals {
    bool given;
    uint32_t count;
    const char *names[OH_MOST_TOTALS];
} oh_sheet_totals;

typedef struct oh_sheet {
    oh_sheet_totals totals;
    oh_sheet_cell *cells; /* Row by row. */
    uint32_t count;
    char separator;
    /* Set by oh_sheet_read(). */
    uint32_t body;                /* The first cell below the header. Each row from there starts with its name. */
    uint32_t name_column, width;  /* The header's columns are those after the first and before the second. */
    const oh_sheet_cell **header; /* By column; NULL for a column that has none. */
    bool has_curves;
    /* After a failure. `mistake` is the caller's, and is marked as failed if memory ran out. */
    oh_text *mistake;
    int32_t mistake_line;
} oh_sheet;

/* sheet.c. `text` is terminated, and `decimal` is '.', ',' or 0 to work it out. False after a mistake. */
bool oh_sheet_read(oh_sheet *sheet, const char *text, size_t size, char decimal, oh_arena *arena);

/* The index after the last cell of the row that begins at `first`. */
uint32_t oh_sheet_row_end(const oh_sheet *sheet, uint32_t first);

/* sheet_totals.c: for a sheet whose rows are sound. False after a mistake. */
bool oh_sheet_drop_totals(oh_sheet *sheet, oh_arena *arena);

/* sheet_cells.c */
bool oh_sheet_split(oh_sheet *sheet, const char *text, size_t size, oh_arena *arena);
/* Sets the mistake to "cell B3 " and the rest. Returns false. */
bool oh_sheet_fail(oh_sheet *sheet, const oh_sheet_cell *cell, const char *format, ...) OH_PRINTF(3, 4);
/* "B3" */
oh_digits oh_sheet_cell_name(const oh_sheet_cell *cell);

/* sheet_numbers.c: gives a value to each cell from `first` on. */
bool oh_sheet_read_values(oh_sheet *sheet, uint32_t first, char decimal);

#endif
