#include "tally.h"

#include "../cli/cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint64_t bucket_number(double value)
{
    enum { BITS_DROPPED = 52 - 8 };
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> BITS_DROPPED;
}

static int compare_buckets(const void *key, const void *item)
{
    uint64_t a = bucket_number(((const struct bucket *)key)->least.value);
    uint64_t b = bucket_number(((const struct bucket *)item)->least.value);
    return (a > b) - (a < b);
}

void distribution_add(struct list *distribution, struct bucket bucket)
{
    struct bucket *kept = list_find_or_insert(distribution, sizeof bucket, &bucket, compare_buckets);
    if (!kept->count || bucket.least.value < kept->least.value ||
        (bucket.least.value == kept->least.value && bucket.least.seed < kept->least.seed))
        kept->least = bucket.least;
    if (!kept->count || bucket.greatest.value > kept->greatest.value ||
        (bucket.greatest.value == kept->greatest.value && bucket.greatest.seed < kept->greatest.seed))
        kept->greatest = bucket.greatest;
    kept->count += bucket.count;
}

uint64_t distribution_count(const struct list *distribution)
{
    const struct bucket *buckets = distribution->items;
    uint64_t count = 0;
    for (size_t i = 0; i < distribution->count; i++)
        count += buckets[i].count;
    return count;
}

static void add_sample(struct list *distribution, double value, uint64_t seed)
{
    distribution_add(distribution, (struct bucket){1, {value, seed}, {value, seed}});
}

static void add_moment(struct moments *moments, double value)
{
    moments->count++;
    moments->nonzero += value != 0;
    sum_add(&moments->total, value);
    sum_add(&moments->squares, value * value);
}

/* The same hits in another order can differ in their last bits, which is no difference to a designer. */
static double difference(double value, double baseline)
{
    return fabs(value - baseline) <= 1e-9 * fabs(baseline) ? 0 : value - baseline;
}

void tally_add_fight(struct tally *tally, const struct fight_result *fight, const struct fight_result *baseline)
{
    const double *measures = fight->measures;
    tally->outcomes[fight->outcome]++;
    tally->fights_with_errors += fight->had_error;
    tally->wins_gained += fight->outcome == WON && baseline->outcome != WON;
    tally->wins_lost += fight->outcome != WON && baseline->outcome == WON;
    for (int i = 0; i < MEASURE_COUNT; i++) {
        if (isnan(measures[i]))
            continue;
        add_moment(&tally->moments[i], measures[i]);
        add_sample(&tally->distributions[i], measures[i], fight->seed);
        if (!isnan(baseline->measures[i]))
            add_moment(&tally->differences[i], difference(measures[i], baseline->measures[i]));
    }
    /* A win in no time has no rate, and is the best there is. */
    if (fight->outcome == WON)
        add_sample(&tally->distributions[WINS_BY_RATE], fmin(measures[DAMAGE_RATE], LARGEST_AMOUNT), fight->seed);
    else
        add_sample(&tally->distributions[OTHERS_BY_DAMAGE], measures[DAMAGE_DEALT], fight->seed);
}

uint64_t tally_fights(const struct tally *tally)
{
    return tally->outcomes[WON] + tally->outcomes[LOST] + tally->outcomes[UNDECIDED];
}

static int compare_rows(const void *key, const void *item)
{
    const struct row_key *a = key;
    const struct row_key *b = &(*(struct row *const *)item)->key;
    if (a->section != b->section)
        return a->section < b->section ? -1 : 1;
    if (a->foe != b->foe)
        return a->foe - b->foe;
    int order = strcmp(a->name, b->name);
    if (!order && a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return order ? order : strcmp(a->detail, b->detail);
}

struct row *tally_row(struct tally *tally, struct row_key key)
{
    struct row **row = list_find_or_insert(&tally->rows, sizeof(struct row *), &key, compare_rows);
    if (!*row) {
        size_t name_size = strlen(key.name) + 1;
        size_t detail_size = strlen(key.detail) + 1;
        *row = need_memory(calloc(1, sizeof **row + name_size + detail_size));
        char *text = (char *)(*row + 1);
        key.name = memcpy(text, key.name, name_size);
        key.detail = memcpy(text + name_size, key.detail, detail_size);
        (*row)->key = key;
    }
    return *row;
}

void row_label(struct row *row, const char *label, uint64_t seed)
{
    if (row->label && row->label_seed <= seed)
        return;
    free(row->label);
    row->label = need_memory(strdup(label));
    row->label_seed = seed;
}

double row_total(const struct row *row, int total)
{
    return sum_value(&row->totals[total]);
}

void tally_free(struct tally *tally)
{
    struct row **rows = tally->rows.items;
    for (size_t i = 0; i < tally->rows.count; i++) {
        free(rows[i]->label);
        free(rows[i]);
    }
    free(tally->rows.items);
    for (int i = 0; i < DISTRIBUTION_COUNT; i++)
        free(tally->distributions[i].items);
}
