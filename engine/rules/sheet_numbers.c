/* Numbers as spreadsheets write them: 1.5 or 1,5, with thousands set apart or not, and 15%. */
#include "rules/sheet.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_NUMBER = 64, MOST_EXACT_DIGITS = 15 };

static const char digits[] = "0123456789";

static bool skip(const char **text, const char *prefix)
{
    bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

static bool skip_space(const char **text)
{
    return skip(text, " ") || skip(text, "\xc2\xa0") || skip(text, "\xe2\x80\xaf");
}

static size_t copy_digits(const char **text, char **out)
{
    size_t count = strspn(*text, digits);
    memcpy(*out, *text, count);
    *out += count;
    *text += count;
    return count;
}

static void copy_thousands(const char **text, char decimal, char **out)
{
    for (const char *next = *text;; *text = next) {
        bool apart = skip(&next, decimal == '.' ? "," : ".") || skip(&next, "'") || skip(&next, "\xe2\x80\x99") ||
                     skip_space(&next);
        if (!apart || strspn(next, digits) != 3)
            return;
        copy_digits(&next, out);
    }
}

/* NaN unless it is a number under this decimal mark. strtod() sees no mark at all, so the locale does not count. */
static double number_in(const char *text, char decimal)
{
    char plain[LONGEST_NUMBER + 16];
    char *out = plain;
    if (strlen(text) > LONGEST_NUMBER)
        return NAN;
    bool negative = skip(&text, "-") || skip(&text, "\xe2\x88\x92");
    text += !negative && *text == '+';
    size_t whole = copy_digits(&text, &out);
    bool leads_with_zero = whole && *plain == '0';
    if (whole && whole <= 3 && !leads_with_zero)
        copy_thousands(&text, decimal, &out);
    long exponent = skip(&text, decimal == '.' ? "." : ",") ? -(long)copy_digits(&text, &out) : 0;
    /* 007, and a whole number too long to keep every digit, are codes. */
    if (out == plain || (!*text && !exponent && ((leads_with_zero && whole > 1) || out - plain > MOST_EXACT_DIGITS)))
        return NAN;
    if (skip(&text, "e") || skip(&text, "E")) {
        size_t sign = *text == '-' || *text == '+';
        size_t count = strspn(text + sign, digits);
        if (count < 1 || count > 3)
            return NAN;
        exponent += strtol(text, NULL, 10);
        text += sign + count;
    }
    skip_space(&text);
    exponent -= skip(&text, "%") ? 2 : 0;
    (void)snprintf(out, 16, "e%d", (int)exponent);
    return *text ? NAN : strtod(plain, NULL) * (negative ? -1 : 1);
}

/* The mark that the sheet's numbers give away, such as the comma in 1,5; or else the one that goes with its separator.
 */
static bool find_decimal(oh_sheet *sheet, uint32_t first, char *decimal)
{
    const oh_sheet_cell *witness = NULL;
    const oh_sheet_cell *doubtful = NULL;
    for (const oh_sheet_cell *cell = sheet->cells + first; cell < sheet->cells + sheet->count; cell++) {
        if (cell->column == sheet->name_column || !strpbrk(cell->text, ".,"))
            continue;
        bool with_point = !isnan(number_in(cell->text, '.'));
        bool with_comma = !isnan(number_in(cell->text, ','));
        bool customary = sheet->separator != '\t' && strchr(cell->text, sheet->separator == ';' ? ',' : '.');
        if (with_point && with_comma && !customary && !doubtful)
            doubtful = cell;
        if (with_point == with_comma)
            continue;
        char mark = with_point ? '.' : ',';
        if (witness && mark != *decimal)
            return oh_sheet_fail(sheet, cell,
                                 "holds %s, but cell %s holds %s, so the decimal mark is unclear; write both alike, or "
                                 "give sheet the option { decimal = \".\" } or { decimal = \",\" }",
                                 cell->text, oh_sheet_cell_name(witness).text, witness->text);
        witness = witness ? witness : cell;
        *decimal = mark;
    }
    if (witness)
        return true;
    *decimal = sheet->separator == ';' ? ',' : '.';
    return !doubtful || oh_sheet_fail(sheet, doubtful,
                                      "holds %s, which could be %s or %s; give sheet the option { decimal = \".\" } or "
                                      "{ decimal = \",\" }",
                                      doubtful->text, OH_NUMBER(number_in(doubtful->text, '.')),
                                      OH_NUMBER(number_in(doubtful->text, ',')));
}

static bool is_listed(const char *text, const char *const *words)
{
    while (*words && strcmp(text, *words) != 0)
        words++;
    return *words != NULL;
}

/* #REF! and #NAME? have a word of their own in each language, but always this shape. */
static bool is_failed_formula(const char *text)
{
    static const char *const others[] = {"#N/A", "#NV", "#N/D", "#N/B", "#N/V", "#Н/Д", "###", NULL};
    bool has_shape =
        *text == '#' && strchr("!?", text[strlen(text) - 1]) && !strpbrk(text, " abcdefghijklmnopqrstuvwxyz");
    return has_shape || is_listed(text, others) || strncmp(text, "Err:5", 5) == 0;
}

/* A spreadsheet saves them in its user's language, and FALSCH as text would count as true. */
static void read_boolean(oh_sheet_cell *cell)
{
    static const char *const truths[] = {"WAHR",   "VRAI", "VERDADERO", "VERDADEIRO", "VERO",  "WAAR",   "PRAWDA",
                                         "PRAVDA", "SANT", "TOSI",      "IGAZ",       "DOĞRU", "ИСТИНА", NULL};
    static const char *const falsehoods[] = {"FALSCH", "FAUX",  "FALSO",   "ONWAAR", "FAŁSZ",  "NEPRAVDA", "FALSKT",
                                             "FALSK",  "USANN", "EPÄTOSI", "HAMIS",  "YANLIŞ", "ЛОЖЬ",     NULL};
    bool holds = oh_equals_caseless(cell->text, "true") || is_listed(cell->text, truths);
    if (holds || oh_equals_caseless(cell->text, "false") || is_listed(cell->text, falsehoods))
        cell->value = oh_boolean_value(holds);
}

/* (5), 5-, $5 and a full-width 5. */
static bool is_dressed_number(const char *text, char decimal)
{
    static const char *const dressings[] = {"(", ")", "$", "€", "£", "¥", "₩", "₽", " ", "\xc2\xa0", "-"};
    char bare[LONGEST_NUMBER + 1] = "";
    size_t size = 0;
    bool dressed = false;
    bool over = false;
    while (*text && size < LONGEST_NUMBER) {
        if (strncmp(text, "\xef\xbc", 2) == 0 && text[2] >= '\x90' && text[2] <= '\x99')
            return size == 0;
        const char *before = text;
        for (size_t i = 0; i < OH_COUNT(dressings); i++)
            skip(&text, dressings[i]);
        dressed |= text != before;
        over |= text != before && size;
        if (text == before && over)
            return false;
        if (text == before)
            bare[size++] = *text++;
    }
    return dressed && !isnan(number_in(bare, decimal));
}

/* Among numbers, such a cell is hardly meant as text. */
static bool check_dressed_numbers(oh_sheet *sheet, char decimal)
{
    bool has_numbers[OH_MOST_COLUMNS] = {0};
    const oh_sheet_cell *end = sheet->cells + sheet->count;
    for (const oh_sheet_cell *cell = sheet->cells + sheet->body; cell < end; cell++)
        has_numbers[cell->column] |= cell->value.type == OH_TYPE_NUMBER && cell->column != sheet->name_column;
    for (const oh_sheet_cell *cell = sheet->cells + sheet->body; cell < end; cell++)
        if (has_numbers[cell->column] && cell->value.type == OH_TYPE_TEXT && is_dressed_number(cell->text, decimal))
            return oh_sheet_fail(sheet, cell, "holds %.100s in a column of numbers; format it as a plain number",
                                 cell->text);
    return true;
}

bool oh_sheet_read_values(oh_sheet *sheet, uint32_t first, char decimal)
{
    if (!decimal && !find_decimal(sheet, first, &decimal))
        return false;
    for (oh_sheet_cell *cell = sheet->cells + first; cell < sheet->cells + sheet->count; cell++) {
        double number = number_in(cell->text, decimal);
        if (is_failed_formula(cell->text))
            return oh_sheet_fail(sheet, cell, "holds %.20s, so its formula failed; mend that", cell->text);
        if (cell->column == sheet->name_column && (cell->text[strspn(cell->text, digits)] || isnan(number)))
            continue;
        if (isinf(number))
            return oh_sheet_fail(sheet, cell, "holds %s, which is too large for a number", cell->text);
        if (!isnan(number))
            cell->value = oh_number_value(number);
        else
            read_boolean(cell);
    }
    return check_dressed_numbers(sheet, decimal);
}
