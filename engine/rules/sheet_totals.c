/* Takes out the rows that only add up the others. A row that may be either that or data is refused. */
#include "rules/sheet.h"

#include <math.h>

/* Of one column: since the last row of totals, and from the top. */
struct tally {
    double sum;
    uint32_t count;
};

struct column {
    struct tally section, whole;
};

/* In lower case, as spreadsheets and their users label such a row. */
static const char *const labels[] = {"total", "totals", "subtotal", "grand total", "sum",   "average", "mean",
                                     "avg",   "summe",  "gesamt",   "ergebnis",    "somme", "totale",  "totaal",
                                     "suma",  "summa",  "razem",    "Итого",       "合計",  "合计",    "합계"};

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

static bool starts_with(const char *text, const char *label)
{
    for (; *label; text++, label++)
        if ((*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text) != *label)
            return false;
    return !is_letter(*text);
}

static enum labelling { UNLABELLED, MENTIONS_LABEL, IS_LABEL } labelling_of(const char *name)
{
    enum labelling found = UNLABELLED;
    for (size_t i = 0; i < OH_COUNT(labels); i++) {
        size_t size = strlen(labels[i]);
        if (starts_with(name, labels[i]) && !name[size + strspn(name + size, " :")])
            return IS_LABEL;
        for (const char *word = name; *word; word++)
            if ((word == name || !is_letter(word[-1])) && starts_with(word, labels[i]))
                found = MENTIONS_LABEL;
    }
    return found;
}

/* A saved cell holds what was shown, so it and each of its terms may be off by half of its last digit. */
static double rounding_of(const oh_sheet_cell *cell)
{
    const char *mark = cell->text + strcspn(cell->text, ".,");
    double step = strchr(cell->text, '%') ? 0.01 : 1;
    if (cell->value.number == floor(cell->value.number) && step == 1)
        return 0;
    for (size_t digits = *mark ? strspn(mark + 1, "0123456789") : 0; digits; digits--)
        step /= 10;
    return step / 2;
}

static bool sums_up(const oh_sheet_cell *cell, struct tally tally, bool labelled)
{
    double value = cell->value.number;
    double slack = 1e-9 * fabs(value) + (labelled ? rounding_of(cell) : 0);
    return tally.count && (fabs(value - tally.sum) <= slack * (tally.count + 1) ||
                           (labelled && fabs(value - tally.sum / tally.count) <= 2 * slack));
}

/* How many of the row's numbers total at least `fewest` others; 0 if any does not total those above it. */
static uint32_t count_totals(const oh_sheet_cell *name, const oh_sheet_cell *end, const struct column *columns,
                             bool labelled, uint32_t fewest)
{
    uint32_t count = 0;
    for (const oh_sheet_cell *cell = name + 1; cell < end; cell++) {
        if (cell->value.type != OH_TYPE_NUMBER)
            continue;
        const struct column *column = &columns[cell->column];
        bool of_whole = sums_up(cell, column->whole, labelled);
        if (!of_whole && !sums_up(cell, column->section, labelled) && cell->value.number != 0)
            return 0;
        count += (of_whole ? column->whole : column->section).count >= fewest && cell->value.number != 0;
    }
    return count;
}

/* False after a mistake. */
static bool judge(oh_sheet *sheet, const oh_sheet_cell *name, const oh_sheet_cell *end, const struct column *columns,
                  bool *is_totals)
{
    enum labelling labelling = labelling_of(name->text);
    bool is_last = end == sheet->cells + sheet->count;
    *is_totals = labelling && count_totals(name, end, columns, true, labelling == IS_LABEL ? 1 : 2);
    if (*is_totals)
        return true;
    if (labelling == IS_LABEL && name != sheet->cells + sheet->body)
        return oh_sheet_fail(sheet, name,
                             "names its row '%.100s', but it does not add up the rows above; give sheet the option "
                             "{ totals = { \"%.100s\" } } to leave it out, or { totals = {} } if it is data",
                             name->text, name->text);
    if (is_last && count_totals(name, end, columns, false, 3) >= 2)
        return oh_sheet_fail(sheet, name,
                             "names a row that adds up the rows above; give sheet the option "
                             "{ totals = { \"%.100s\" } } to leave it out, or { totals = {} } if it is data",
                             name->text);
    return true;
}

static void add_up(const oh_sheet_cell *name, const oh_sheet_cell *end, struct column *columns, bool is_totals)
{
    for (const oh_sheet_cell *cell = name + 1; cell < end; cell++) {
        struct column *column = &columns[cell->column];
        if (is_totals) {
            column->section = (struct tally){0};
        } else if (cell->value.type == OH_TYPE_NUMBER) {
            column->section = (struct tally){column->section.sum + cell->value.number, column->section.count + 1};
            column->whole = (struct tally){column->whole.sum + cell->value.number, column->whole.count + 1};
        }
    }
}

bool oh_sheet_drop_totals(oh_sheet *sheet, oh_arena *arena)
{
    struct column *columns = OH_ARENA_NEW(arena, struct column, sheet->width);
    sheet->mistake->failed |= !columns;
    uint32_t kept = sheet->body;
    for (uint32_t first = sheet->body, end; columns && first < sheet->count; first = end) {
        end = oh_sheet_row_end(sheet, first);
        const oh_sheet_cell *name = &sheet->cells[first];
        bool is_totals = false;
        for (uint32_t i = 0; i < sheet->totals.count; i++)
            is_totals |= strcmp(sheet->totals.names[i], name->text) == 0;
        if (!sheet->totals.given && !judge(sheet, name, sheet->cells + end, columns, &is_totals))
            return false;
        add_up(name, sheet->cells + end, columns, is_totals);
        if (!is_totals) {
            memmove(&sheet->cells[kept], name, (end - first) * sizeof *name);
            kept += end - first;
        }
    }
    sheet->count = kept;
    return columns != NULL;
}
