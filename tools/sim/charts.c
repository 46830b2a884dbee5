#include "charts.h"

#include <math.h>
#include <stdlib.h>

enum { WIDTH = 480, HEIGHT = 250, LEFT = 52, RIGHT = 462, TOP = 12, BOTTOM = 206, TICKS = 6 };

struct axis {
    double low, high, step;
};

struct chart {
    FILE *stream;
    struct axis x, y;
};

/* Widened to round numbers. */
static struct axis axis_over(double low, double high, double least_step)
{
    if (!(high - low > 1e-6 * fabs(high))) {
        low = isfinite(low) ? low : 0;
        high = low + (low == 0 ? 1 : fabs(low) / 10);
    }
    double step = round_step(fmax(least_step, (high - low) / TICKS));
    return (struct axis){floor(low / step + 1e-9) * step, ceil(high / step - 1e-9) * step, step};
}

static double across(const struct chart *chart, double x)
{
    return LEFT + (RIGHT - LEFT) * (x - chart->x.low) / (chart->x.high - chart->x.low);
}

static double down(const struct chart *chart, double y)
{
    return BOTTOM - (BOTTOM - TOP) * (y - chart->y.low) / (chart->y.high - chart->y.low);
}

static int tick_count(struct axis axis)
{
    return (int)fmin(round((axis.high - axis.low) / axis.step), 2 * TICKS) + 1;
}

static void put_tick(FILE *stream, struct axis axis, int tick, const char *unit)
{
    double value = (round(axis.low / axis.step) + tick) * axis.step + 0.0;
    if (axis.step >= 1e4 && axis.step < 1e9 && value != 0)
        fprintf(stream, axis.step < 1e6 ? "%gk</text>" : "%gM</text>", value / (axis.step < 1e6 ? 1e3 : 1e6));
    else
        fprintf(stream, "%.8g%s</text>", value, unit);
}

static void begin_chart(const struct chart *chart, const char *label, const char *x_title, const char *y_unit)
{
    FILE *stream = chart->stream;
    fprintf(stream, "<svg viewBox='0 0 %d %d' role='img' aria-label='%s'>", WIDTH, HEIGHT, label);
    for (int i = 0; i < tick_count(chart->y); i++) {
        double y = down(chart, chart->y.low + i * chart->y.step);
        fprintf(stream, "<path class='grid' d='M%d %.1fH%d'/><text x='%d' y='%.1f' text-anchor='end'>", LEFT, y, RIGHT,
                LEFT - 6, y + 4);
        put_tick(stream, chart->y, i, y_unit);
    }
    for (int i = 0; i < tick_count(chart->x); i++) {
        double x = across(chart, chart->x.low + i * chart->x.step);
        fprintf(stream, "<path class='grid' d='M%.1f %dv5'/><text x='%.1f' y='%d' text-anchor='middle'>", x, BOTTOM, x,
                BOTTOM + 18);
        put_tick(stream, chart->x, i, "");
    }
    fprintf(stream, "<text x='%d' y='%d' text-anchor='middle'>%s</text>", (LEFT + RIGHT) / 2, HEIGHT - 6, x_title);
}

void draw_histogram(FILE *stream, const json_t *measure, const char *axis_title)
{
    const json_t *histogram = json_object_get(measure, "histogram");
    const json_t *counts = json_object_get(histogram, "counts");
    double from = number_at(histogram, "from");
    double width = number_at(histogram, "width");
    double tallest = 0;
    size_t i;
    const json_t *count;
    json_array_foreach(counts, i, count)
        tallest = fmax(tallest, json_number_value(count));
    /* A lone bar would fill the chart. */
    double margin = json_array_size(counts) == 1 ? 5 * width : 0;
    double to = from + width * (double)json_array_size(counts);
    struct chart chart = {stream, axis_over(fmax(0, from - margin), to + margin, 0), axis_over(0, tallest, 1)};
    begin_chart(&chart, "Histogram", axis_title, "");
    json_array_foreach(counts, i, count) {
        double start = from + width * (double)i;
        double fights = json_number_value(count);
        double height = fmax(1, BOTTOM - down(&chart, fights));
        if (fights > 0)
            fprintf(stream, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f'><title>%s to %s: %.0f</title></rect>",
                    across(&chart, start) + 0.5, BOTTOM - height,
                    fmax(1, across(&chart, start + width) - across(&chart, start) - 1), height,
                    plain_figure(start).text, plain_figure(start + width).text, fights);
    }
    double median = number_at(json_object_get(measure, "p50"), "value");
    double x = across(&chart, median);
    bool late = x > (LEFT + RIGHT) / 2.0;
    fprintf(stream,
            "<path class='mark' d='M%.1f %dV%d'/><text class='mark' x='%.1f' y='%d' text-anchor='%s'>median %s</text>"
            "</svg>",
            x, TOP - 10, BOTTOM, x + (late ? -5 : 5), TOP - 3, late ? "end" : "start", plain_figure(median).text);
}

void draw_timeline(FILE *stream, const json_t *timeline)
{
    static const char *const series[][2] = {{"dealt_per_second", "line"}, {"taken_per_second", "line foe"}};
    double highest = 0;
    double end = 0;
    size_t i;
    const json_t *point;
    json_array_foreach(timeline, i, point) {
        highest = fmax(highest, fmax(number_at(point, series[0][0]), number_at(point, series[1][0])));
        end = number_at(point, "to");
    }
    struct chart chart = {stream, axis_over(0, end, 1), axis_over(0, highest, 0)};
    begin_chart(&chart, "Damage over time", "seconds into the fight", "");
    for (size_t line = COUNT(series); line-- > 0;) {
        fprintf(stream, "<path class='%s' d='", series[line][1]);
        json_array_foreach(timeline, i, point)
            fprintf(stream, "%c%.1f %.1fH%.1f", i ? 'L' : 'M', across(&chart, number_at(point, "from")),
                    down(&chart, fmax(0, number_at(point, series[line][0]))), across(&chart, number_at(point, "to")));
        fputs("'/>", stream);
    }
    fputs("</svg>", stream);
}

struct sweep_point {
    double x, y, low, high;
};

/* A value at which no fight was won has no time to kill, and is left out. */
static struct list sweep_points(const json_t *alternatives, int compared)
{
    struct list points = {0};
    double scale = compared ? 1 : 100;
    for (size_t i = 1; i < json_array_size(alternatives); i++) {
        const json_t *estimate = compared_estimate(json_array_get(alternatives, i), compared);
        double y = scale * number_at(estimate, "value");
        if (!isnan(y))
            *(struct sweep_point *)list_append(&points, sizeof(struct sweep_point)) = (struct sweep_point){
                number_at(json_array_get(alternatives, i), "value"), y,
                fmax(0, fmin(y, scale * number_at(estimate, "low"))), fmax(y, scale * number_at(estimate, "high"))};
    }
    return points;
}

void draw_sweep(FILE *stream, const json_t *alternatives, int compared)
{
    struct list list = sweep_points(alternatives, compared);
    const struct sweep_point *points = list.items;
    const char *unit = compared ? "" : "%";
    double highest = compared ? 0 : 100;
    bool whole = true;
    for (size_t i = 0; i < list.count; i++) {
        highest = fmax(highest, fmin(points[i].high, compared ? 1.5 * points[i].y : 100));
        whole &= points[i].x == floor(points[i].x);
    }
    double first = number_at(json_array_get(alternatives, 1), "value");
    double last = number_at(json_array_get(alternatives, json_array_size(alternatives) - 1), "value");
    struct chart chart = {stream, axis_over(first, last, whole), axis_over(0, highest, 0)};
    begin_chart(&chart, "Sweep", "", unit);
    fputs("<polygon class='band' points='", stream);
    for (size_t i = 0; i < 2 * list.count; i++) {
        const struct sweep_point *point = &points[i < list.count ? i : 2 * list.count - 1 - i];
        fprintf(stream, "%.1f,%.1f ", across(&chart, point->x),
                down(&chart, i < list.count ? point->low : fmin(point->high, chart.y.high)));
    }
    fputs("'/><polyline class='line' points='", stream);
    for (size_t i = 0; i < list.count; i++)
        fprintf(stream, "%.1f,%.1f ", across(&chart, points[i].x), down(&chart, points[i].y));
    fputs("'/>", stream);
    for (size_t i = 0; i < list.count; i++)
        fprintf(stream, "<circle cx='%.1f' cy='%.1f' r='3.5'><title>%s: %s%s</title></circle>",
                across(&chart, points[i].x), down(&chart, points[i].y), plain_figure(points[i].x).text,
                plain_figure(points[i].y).text, unit);
    fputs("</svg>", stream);
    free(list.items);
}
