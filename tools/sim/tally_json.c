/* A tally as JSON, with nothing lost. */
#include "sim.h"

static json_t *moments_json(const struct moments *each)
{
    json_t *list = json_array();
    for (int i = 0; i < MEASURE_COUNT; i++)
        json_array_append_new(list, json_pack("[IIoo]", (json_int_t)each[i].count, (json_int_t)each[i].nonzero,
                                              sum_json(&each[i].total), sum_json(&each[i].squares)));
    return list;
}

static json_t *distribution_json(const struct list *distribution)
{
    const struct bucket *buckets = distribution->items;
    json_t *list = json_array();
    for (size_t i = 0; i < distribution->count; i++)
        json_array_append_new(list, json_pack("[IfIfI]", (json_int_t)buckets[i].count, buckets[i].least.value,
                                              (json_int_t)buckets[i].least.seed, buckets[i].greatest.value,
                                              (json_int_t)buckets[i].greatest.seed));
    return list;
}

static json_t *row_json(const struct row *row)
{
    const struct row_key *key = &row->key;
    return json_pack("[ibooI[ooo]oI]", (int)key->section, key->foe, text_json(key->name), text_json(key->detail),
                     (json_int_t)key->position, sum_json(&row->totals[0]), sum_json(&row->totals[1]),
                     sum_json(&row->totals[2]), text_json(row->label ? row->label : ""), (json_int_t)row->label_seed);
}

json_t *tally_json(const struct tally *tally)
{
    json_t *distributions = json_array();
    for (int i = 0; i < DISTRIBUTION_COUNT; i++)
        json_array_append_new(distributions, distribution_json(&tally->distributions[i]));
    json_t *rows = json_array();
    for (size_t i = 0; i < tally->rows.count; i++)
        json_array_append_new(rows, row_json(((struct row **)tally->rows.items)[i]));
    return need_memory(json_pack("{s[IIIIII] so so so so}", "counts", (json_int_t)tally->outcomes[WON],
                                 (json_int_t)tally->outcomes[LOST], (json_int_t)tally->outcomes[UNDECIDED],
                                 (json_int_t)tally->fights_with_errors, (json_int_t)tally->wins_gained,
                                 (json_int_t)tally->wins_lost, "moments", moments_json(tally->moments), "differences",
                                 moments_json(tally->differences), "distributions", distributions, "rows", rows));
}

static bool add_count(uint64_t *count, const json_t *json)
{
    json_int_t more = json_integer_value(json);
    *count += (uint64_t)more;
    return json_is_integer(json) && more >= 0 && more <= MOST_RUNS;
}

static bool add_moments(struct moments *each, const json_t *list)
{
    for (int i = 0; i < MEASURE_COUNT; i++) {
        const json_t *parts = json_array_get(list, i);
        if (!add_count(&each[i].count, json_array_get(parts, 0)) ||
            !add_count(&each[i].nonzero, json_array_get(parts, 1)) ||
            !sum_add_json(&each[i].total, json_array_get(parts, 2)) ||
            !sum_add_json(&each[i].squares, json_array_get(parts, 3)))
            return false;
    }
    return true;
}

static bool add_distribution(struct list *distribution, const json_t *list)
{
    size_t i;
    json_t *parts;
    json_array_foreach(list, i, parts) {
        json_t *count;
        json_int_t seeds[2];
        struct bucket bucket = {0};
        if (json_unpack(parts, "[oFIFI]", &count, &bucket.least.value, &seeds[0], &bucket.greatest.value, &seeds[1]) ||
            !add_count(&bucket.count, count) || !bucket.count || bucket.least.value < 0 ||
            bucket.least.value > bucket.greatest.value || bucket.greatest.value > LARGEST_AMOUNT)
            return false;
        bucket.least.seed = (uint64_t)seeds[0];
        bucket.greatest.seed = (uint64_t)seeds[1];
        distribution_add(distribution, bucket);
    }
    return json_is_array(list);
}

static bool add_row(struct tally *tally, json_t *parts)
{
    int section;
    int foe;
    json_int_t position;
    json_int_t seed;
    json_t *totals;
    const char *name;
    const char *detail;
    const char *label;
    if (json_unpack(parts, "[ibssIosI]", &section, &foe, &name, &detail, &position, &totals, &label, &seed) ||
        section < 0 || section >= SECTION_COUNT || position < 0 ||
        position > (section == SECOND ? MOST_SECONDS : INT32_MAX))
        return false;
    struct row *row = tally_row(tally, (struct row_key){(enum section)section, foe, name, detail, (uint32_t)position});
    if (*label)
        row_label(row, label, (uint64_t)seed);
    for (int i = 0; i < ROW_TOTALS; i++)
        if (!sum_add_json(&row->totals[i], json_array_get(totals, i)))
            return false;
    return true;
}

static bool adds_up(const struct tally *tally)
{
    for (int i = 0; i < MEASURE_COUNT; i++)
        if (distribution_count(&tally->distributions[i]) != tally->moments[i].count)
            return false;
    return distribution_count(&tally->distributions[WINS_BY_RATE]) == tally->outcomes[WON] &&
           distribution_count(&tally->distributions[OTHERS_BY_DAMAGE]) == tally_fights(tally) - tally->outcomes[WON];
}

bool tally_add_json(struct tally *tally, json_t *json)
{
    uint64_t *counts[] = {&tally->outcomes[WON],      &tally->outcomes[LOST], &tally->outcomes[UNDECIDED],
                          &tally->fights_with_errors, &tally->wins_gained,    &tally->wins_lost};
    const json_t *rows = json_object_get(json, "rows");
    bool sound = json_is_array(rows) && add_moments(tally->moments, json_object_get(json, "moments")) &&
                 add_moments(tally->differences, json_object_get(json, "differences"));
    for (size_t i = 0; sound && i < COUNT(counts); i++)
        sound = add_count(counts[i], json_array_get(json_object_get(json, "counts"), i));
    for (size_t i = 0; sound && i < DISTRIBUTION_COUNT; i++)
        sound = add_distribution(&tally->distributions[i], json_array_get(json_object_get(json, "distributions"), i));
    for (size_t i = 0; sound && i < json_array_size(rows); i++)
        sound = add_row(tally, json_array_get(rows, i));
    return sound && adds_up(tally);
}
