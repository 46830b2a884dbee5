/* From tallies to the report: what --json prints, and all that the other outputs read. */
#include "sim.h"
#include "statistics.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { TESTS_EACH = 1 + MEASURE_COUNT, HISTOGRAM_BARS = 40 };

const struct measure_name measure_names[MEASURE_COUNT] = {{"time_to_kill", "time to kill (s)"},
                                                          {"damage_per_second", "damage a second"},
                                                          {"damage_dealt", "damage dealt"},
                                                          {"damage_taken", "damage taken"}};

json_t *number_json(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}

const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double number_at(const json_t *object, const char *key)
{
    const json_t *number = json_object_get(object, key);
    return json_is_number(number) ? json_number_value(number) : NAN;
}

static json_t *estimate_json(struct estimate estimate)
{
    return json_pack("{so so so}", "value", number_json(estimate.value), "low", number_json(estimate.low), "high",
                     number_json(estimate.high));
}

/* A bucket's fights are spread evenly between its least and its greatest. */
static json_t *histogram_json(const struct list *distribution, double least, double greatest)
{
    double width = round_step((greatest - least) / HISTOGRAM_BARS);
    double first = greatest > least ? floor(least / width) * width : least;
    json_int_t counts[HISTOGRAM_BARS + 2] = {0};
    size_t bars = (size_t)fmin((greatest - first) / width + 1e-9, HISTOGRAM_BARS + 1) + 1;
    const struct bucket *buckets = distribution->items;
    for (const struct bucket *bucket = buckets; bucket < buckets + distribution->count; bucket++) {
        double from = (bucket->least.value - first) / width + 1e-9;
        double span = (bucket->greatest.value - bucket->least.value) / width;
        json_int_t placed = 0;
        for (size_t bar = 0; bar < bars; bar++) {
            double below = bar + 1 == bars || (double)bar + 1 > from + span ? 1 : ((double)bar + 1 - from) / span;
            json_int_t so_far = below > 0 ? llround(below * (double)bucket->count) : 0;
            counts[bar] += so_far - placed;
            placed = so_far;
        }
    }
    json_t *list = json_array();
    for (size_t bar = 0; bar < bars; bar++)
        json_array_append_new(list, json_integer(counts[bar]));
    return json_pack("{sf sf so}", "from", first, "width", width, "counts", list);
}

static json_t *measure_json(const struct moments *moments, const struct list *distribution)
{
    static const struct {
        const char *key;
        double fraction;
    } percentiles[] = {{"p5", 0.05}, {"p25", 0.25}, {"p50", 0.5}, {"p75", 0.75}, {"p95", 0.95}};
    if (!moments->count)
        return json_null();
    const struct bucket *buckets = distribution->items;
    double least = buckets[0].least.value;
    double greatest = buckets[distribution->count - 1].greatest.value;
    json_t *measure =
        json_pack("{sI so so sf}", "fights", (json_int_t)moments->count, "mean", estimate_json(estimate_mean(moments)),
                  "deviation", number_json(standard_deviation(moments)), "min", least);
    for (size_t i = 0; i < COUNT(percentiles); i++)
        json_object_set_new(measure, percentiles[i].key,
                            estimate_json(estimate_percentile(distribution, moments->count, percentiles[i].fraction)));
    json_object_set_new(measure, "max", json_real(greatest));
    json_object_set_new(measure, "histogram", histogram_json(distribution, least, greatest));
    return measure;
}

struct reporter {
    const struct results *results;
    const char *program;
};

static void put_option(FILE *stream, const char *option, const char *value)
{
    fprintf(stream, " %s ", option);
    put_shell_word(stream, value);
}

static json_t *replay_json(const struct reporter *reporter, const json_t *alternative, uint64_t seed)
{
    const struct results *results = reporter->results;
    char *text = NULL;
    size_t size;
    FILE *stream = need_memory(open_memstream(&text, &size));
    put_shell_word(stream, reporter->program);
    put_option(stream, "run --encounter", text_at(results->setup, "encounter"));
    fprintf(stream, " --seed %llu", (unsigned long long)seed);
    const json_t *changes = json_object_get(alternative, "with");
    for (size_t i = 0; json_is_string(json_array_get(changes, i)); i++)
        put_option(stream, "--with", json_string_value(json_array_get(changes, i)));
    if (number_at(results->setup, "seconds") != DEFAULT_SECONDS)
        fprintf(stream, " --seconds %.15g", number_at(results->setup, "seconds"));
    if (results->folder)
        put_option(stream, "--project", results->folder);
    fclose(stream);
    json_t *command = text_json(need_memory(text));
    free(text);
    return command;
}

/* Fights that were not won come first, by damage dealt; then wins, by damage a second. */
static json_t *ranked_fight(const struct reporter *reporter, const json_t *alternative, const struct tally *tally,
                            uint64_t rank)
{
    uint64_t others = tally_fights(tally) - tally->outcomes[WON];
    bool won = rank >= others;
    rank -= won ? others : 0;
    const struct bucket *bucket = bucket_at(&tally->distributions[won ? WINS_BY_RATE : OTHERS_BY_DAMAGE], &rank);
    struct sample fight = 2 * rank < bucket->count ? bucket->least : bucket->greatest;
    return json_pack("{sI sb so so}", "seed", (json_int_t)fight.seed, "won", won,
                     measure_names[won ? DAMAGE_RATE : DAMAGE_DEALT].key,
                     number_json(fight.value < LARGEST_AMOUNT ? fight.value : NAN), "replay",
                     replay_json(reporter, alternative, fight.seed));
}

static json_t *errors_json(const struct reporter *reporter, const json_t *alternative, const struct tally *tally)
{
    json_t *errors = json_array();
    for (size_t i = 0; i < tally->rows.count; i++) {
        const struct row *row = ((struct row **)tally->rows.items)[i];
        if (row->key.section == ERROR)
            json_array_append_new(errors,
                                  json_pack("{ss sI sI sI so}", "text", row->label ? row->label : "", "times",
                                            llround(row_total(row, RAISED)), "fights",
                                            llround(row_total(row, FIGHTS_SPOILT)), "seed", (json_int_t)row->label_seed,
                                            "replay", replay_json(reporter, alternative, row->label_seed)));
    }
    return errors;
}

static void add_outcomes(json_t *alternative, const struct tally *tally)
{
    json_object_update_new(
        alternative, json_pack("{sI sI sI so}", "won", (json_int_t)tally->outcomes[WON], "lost",
                               (json_int_t)tally->outcomes[LOST], "undecided", (json_int_t)tally->outcomes[UNDECIDED],
                               "win_rate", estimate_json(estimate_rate(tally->outcomes[WON], tally_fights(tally)))));
    for (int i = 0; i < MEASURE_COUNT; i++)
        json_object_set_new(alternative, measure_names[i].key,
                            measure_json(&tally->moments[i], &tally->distributions[i]));
}

static json_t *change_json(struct estimate change, double chance, uint64_t pairs, uint64_t changed)
{
    json_t *json = estimate_json(change);
    json_object_update_new(json, json_pack("{sI sI so sb}", "pairs", (json_int_t)pairs, "changed", (json_int_t)changed,
                                           "p", number_json(chance), "real", chance < SIGNIFICANCE));
    return json;
}

static json_t *difference_json(const struct tally *tally, const double *chances)
{
    uint64_t fights = tally_fights(tally);
    json_t *difference = json_pack("{so}", "win_rate",
                                   change_json(estimate_rate_change(tally->wins_gained, tally->wins_lost, fights),
                                               chances[0], fights, tally->wins_gained + tally->wins_lost));
    for (int i = 0; i < MEASURE_COUNT; i++) {
        const struct moments *moments = &tally->differences[i];
        json_object_set_new(difference, measure_names[i].key,
                            change_json(estimate_mean(moments), chances[1 + i], moments->count, moments->nonzero));
    }
    return difference;
}

/* TESTS_EACH for each alternative but the baseline, for the caller to free. */
static double *test_differences(const struct results *results)
{
    double *chances = need_memory(calloc(results->count * TESTS_EACH, sizeof *chances));
    double *next = chances;
    for (const struct tally *tally = results->tallies + 1; tally < results->tallies + results->count; tally++) {
        *next++ = test_rate_change(tally->wins_gained, tally->wins_lost);
        for (int i = 0; i < MEASURE_COUNT; i++)
            *next++ = test_mean_change(&tally->differences[i]);
    }
    correct_for_many_tests(chances, (size_t)(next - chances));
    return chances;
}

struct worth {
    double gains[3]; /* In order of importance. */
    size_t index;
};

static int by_worth(const void *left, const void *right)
{
    const struct worth *a = left;
    const struct worth *b = right;
    for (size_t i = 0; i < COUNT(a->gains); i++)
        if (a->gains[i] != b->gains[i])
            return a->gains[i] > b->gains[i] ? -1 : 1;
    return a->index < b->index ? -1 : 1;
}

/* The order in which the alternatives are shown, for the caller to free. The baseline stays first. */
static struct worth *showing_order(const struct results *results)
{
    struct worth *order = need_memory(calloc(results->count, sizeof *order));
    for (size_t i = 0; i < results->count; i++) {
        const struct tally *tally = &results->tallies[i];
        order[i] = (struct worth){{(double)tally->outcomes[WON], sum_value(&tally->differences[DAMAGE_RATE].total),
                                   -sum_value(&tally->differences[DAMAGE_TAKEN].total)},
                                  i};
    }
    if (strcmp(text_at(results->setup, "mode"), "rank-items") == 0)
        qsort(order + 1, results->count - 1, sizeof *order, by_worth);
    return order;
}

static json_t *alternative_json(const struct reporter *reporter, size_t index, const double *chances)
{
    const struct tally *tally = &reporter->results->tallies[index];
    uint64_t fights = tally_fights(tally);
    json_t *alternative = json_copy(json_array_get(json_object_get(reporter->results->setup, "alternatives"), index));
    add_outcomes(alternative, tally);
    if (index)
        json_object_set_new(alternative, "difference", difference_json(tally, &chances[(index - 1) * TESTS_EACH]));
    json_object_set_new(alternative, "fights",
                        json_pack("{so so so}", "worst", ranked_fight(reporter, alternative, tally, 0), "median",
                                  ranked_fight(reporter, alternative, tally, (fights - 1) / 2), "best",
                                  ranked_fight(reporter, alternative, tally, fights - 1)));
    json_object_set_new(alternative, "fights_with_errors", json_integer((json_int_t)tally->fights_with_errors));
    json_object_set_new(alternative, "errors", errors_json(reporter, alternative, tally));
    add_breakdown(alternative, tally);
    return alternative;
}

json_t *make_report(const struct results *results, const char *program)
{
    struct reporter reporter = {results, program};
    json_t *report = need_memory(json_copy(results->setup));
    json_object_del(report, "alternatives");
    json_object_update_new(report, json_pack("{sI sI so s[]}", "runs", (json_int_t)count_seeds(&results->played),
                                             "planned_runs", (json_int_t)count_seeds(&results->planned), "seeds",
                                             seeds_json(&results->played), "alternatives"));
    double *chances = test_differences(results);
    struct worth *order = showing_order(results);
    for (size_t i = 0; i < results->count; i++)
        json_array_append_new(json_object_get(report, "alternatives"),
                              alternative_json(&reporter, order[i].index, chances));
    free(order);
    free(chances);
    return report;
}
