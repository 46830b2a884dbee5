/* A report as tables and sentences for people. The terminal and the HTML page show the same ones. */
#ifndef ONHIT_SIM_TABLES_H
#define ONHIT_SIM_TABLES_H

#include "sim.h"

enum { MOST_COLUMNS = 8 };
enum tone { NEUTRAL, DOUBTFUL, BETTER, WORSE };

struct cell {
    char *text;
    enum tone tone;
    bool has_bar; /* The page draws `share` beside it. */
    double share;
};

struct table {
    const char *title, *note;           /* The note may be NULL. */
    const char *headings[MOST_COLUMNS]; /* One that starts with > is of numbers, and is set to the right. */
    struct list cells;                  /* Row by row. */
    bool narrow;                        /* On the page, two fit side by side. */
    bool ends_in_command;
};

size_t table_columns(const struct table *table);
void table_free(struct table *table);

/* Each is given an alternative, and may have no rows. The summary comes first. */
enum { DETAIL_TABLES = 7 };
extern struct table (*const detail_tables[DETAIL_TABLES])(const json_t *alternative);
/* Every alternative's results side by side, and how each differs from the baseline. */
struct table overview_table(const json_t *report);
struct table difference_table(const json_t *report);

/* sentences.c. Whatever returns `char *` is the caller's to free. */
typedef struct figure {
    char text[40];
} figure;

/* Four digits or so; "-" for NAN. */
figure plain_figure(double number);
figure percent_figure(double share);
char *setting_sentence(const json_t *report);
char *outcome_sentence(const json_t *alternative);
char *verdict_sentence(const json_t *alternative);
char *error_sentence(const json_t *error);
/* Each error once, from the first alternative that has it. The caller owns the list. */
json_t *distinct_errors(const json_t *report);

/* The win rate, and then each measure. */
enum { COMPARED_COUNT = 1 + MEASURE_COUNT };
struct measure_name compared_name(int compared);
/* Its value and interval: the mean, for a measure. */
const json_t *compared_estimate(const json_t *alternative, int compared);

#endif
