/* Charts as inline SVG. Their text is numbers and our own words, never users'. */
#ifndef ONHIT_SIM_CHARTS_H
#define ONHIT_SIM_CHARTS_H

#include "tables.h"

void draw_histogram(FILE *stream, const json_t *measure, const char *axis_title);
void draw_timeline(FILE *stream, const json_t *timeline);
/* One of the compared values against the swept number, with its interval as a band. */
void draw_sweep(FILE *stream, const json_t *alternatives, int compared);

#endif
