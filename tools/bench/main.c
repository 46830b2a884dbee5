/* Runs the workloads, and prints the median pass of each. */
#include "bench.h"

#include <getopt.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

enum { FEWEST_PASSES = 7, MOST_PASSES = 101 };
#define NANOSECONDS_EACH 4e8

static const char usage[] = "Usage: onhit-bench [--json] [--verbs] [--scale] [--once] [NAME...]\n"
                            "  With no NAME it runs the standard workloads. A NAME may end in *.\n"
                            "  --json   print one object, keyed by the workloads' names\n"
                            "  --verbs  time each verb from C, a compiled rule and a Lua function\n"
                            "  --scale  time the corners at one, ten and a hundred times their size\n"
                            "  --once   one pass each, to verify the checksums or to profile\n";

static double value_of(const struct pass *pass, const char *unit)
{
    double each = pass->nanoseconds / pass->operations;
    if (strcmp(unit, "bytes") == 0 || strcmp(unit, "calls") == 0)
        return pass->value;
    if (strcmp(unit, "/s") == 0)
        return 1e9 / each;
    return each / (strcmp(unit, "ms") == 0 ? 1e6 : 1) / (strcmp(unit, "us") == 0 ? 1e3 : 1);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static struct pass run_pass(const struct workload *workload)
{
    struct pass pass = {.expected = workload->checksum};
    workload->run(&pass, workload);
    if (pass.checksum != pass.expected)
        fail("%s: the checksum is %.17g, but should be %.17g", workload->name, pass.checksum, pass.expected);
    return pass;
}

static void measure(const struct workload *workload, bool once, json_t *results)
{
    double values[MOST_PASSES];
    struct pass pass = run_pass(workload); /* The warm-up. */
    if (pass.operations == 0) {
        fprintf(stderr, "%s was left out: %s is not installed\n", workload->name, workload->variant);
        return;
    }
    values[0] = value_of(&pass, workload->unit);
    size_t count = once;
    for (double began = clock_nanoseconds();
         !once && count < MOST_PASSES && (count < FEWEST_PASSES || clock_nanoseconds() - began < NANOSECONDS_EACH);
         count++) {
        pass = run_pass(workload);
        values[count] = value_of(&pass, workload->unit);
    }
    qsort(values, count, sizeof values[0], compare);
    double median = values[count / 2];
    if (results)
        json_object_set_new(
            results, workload->name,
            json_pack("{sf ss sI}", "value", median, "unit", workload->unit, "checksum", (json_int_t)pass.checksum));
    else
        printf("%-28s %12.*f %s\n", workload->name, median < 1 ? 3 : median < 1000, median, workload->unit);
    fflush(stdout);
}

static bool is_named(const char *name, char **patterns, int count)
{
    for (int i = 0; i < count; i++) {
        size_t size = strcspn(patterns[i], "*");
        if (patterns[i][size] ? strncmp(name, patterns[i], size) == 0 : strcmp(name, patterns[i]) == 0)
            return true;
    }
    return false;
}

int main(int count, char **arguments)
{
    int json = 0;
    int verbs = 0;
    int scale = 0;
    int once = 0;
    const struct option options[] = {{"json", no_argument, &json, 1},   {"verbs", no_argument, &verbs, 1},
                                     {"scale", no_argument, &scale, 1}, {"once", no_argument, &once, 1},
                                     {"help", no_argument, NULL, 'h'},  {NULL, 0, NULL, 0}};
    for (int letter; (letter = getopt_long(count, arguments, "h", options, NULL)) != -1;) {
        if (letter) {
            fputs(usage, letter == 'h' ? stdout : stderr);
            return letter == 'h' ? 0 : 2;
        }
    }
    bool standard = !verbs && !scale && optind == count;
    const struct {
        const struct workload *workloads;
        bool chosen;
    } lists[] = {{core_workloads, standard},     {game_workloads, standard}, {net_workloads, standard},
                 {baseline_workloads, standard}, {verb_workloads, verbs},    {crowd_workloads, scale},
                 {scale_workloads, scale}};
    json_t *results = json ? json_object() : NULL;
    int measured = 0;
    for (size_t i = 0; i < sizeof lists / sizeof lists[0]; i++) {
        for (const struct workload *workload = lists[i].workloads; workload->name; workload++) {
            if (lists[i].chosen || is_named(workload->name, arguments + optind, count - optind)) {
                measure(workload, once, results);
                measured++;
            }
        }
    }
    release_bench_rules();
    if (!measured)
        fputs("onhit-bench: no workload has that name\n", stderr);
    if (results && json_dumpf(results, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(4)) == 0)
        putchar('\n');
    json_decref(results);
    return measured ? 0 : 2;
}
