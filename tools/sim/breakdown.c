/* The parts of a report that come from a tally's rows: damage, procs, effects, units, AI and the timeline. */
#include "sim.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_POINTS = 60 };

struct rows {
    struct row *const *items;
    size_t count;
    double fights;
};

double round_step(double least)
{
    if (!(least > 1e-300))
        return 1;
    double step = pow(10, floor(log10(least)));
    static const double factors[] = {1, 2, 5};
    for (size_t i = 0; i < COUNT(factors); i++)
        if (factors[i] * step >= least)
            return factors[i] * step;
    return 10 * step;
}

static bool belongs(const struct row *row, enum section section, bool foe)
{
    return row->key.section == section && row->key.foe == foe;
}

static json_t *per_fight(const struct rows *rows, const struct row *row, int total)
{
    return number_json(row_total(row, total) / rows->fights);
}

static void describe_damage(const struct rows *rows, const struct row *row, json_t *entry)
{
    double whole = 0;
    for (size_t i = 0; i < rows->count; i++)
        whole += belongs(rows->items[i], DAMAGE, row->key.foe) ? row_total(rows->items[i], DEALT) : 0;
    json_object_update_new(entry, json_pack("{so so so so}", "per_fight", per_fight(rows, row, DEALT), "share",
                                            number_json(row_total(row, DEALT) / whole), "hits_per_fight",
                                            per_fight(rows, row, HITS), "crit_rate",
                                            number_json(row_total(row, CRITS) / row_total(row, HITS))));
}

static void describe_proc(const struct rows *rows, const struct row *row, json_t *entry)
{
    double fired = row_total(row, FIRED);
    double failed = row_total(row, FAILED_ROLLS);
    json_object_update_new(entry, json_pack("{ss sI so so so}", "event", row->key.detail, "position",
                                            (json_int_t)row->key.position, "per_fight", per_fight(rows, row, FIRED),
                                            "roll_rate", number_json(failed > 0 ? fired / (fired + failed) : NAN),
                                            "on_cooldown_per_fight", per_fight(rows, row, ON_COOLDOWN)));
}

static void describe_effect(const struct rows *rows, const struct row *row, json_t *entry)
{
    double alive = 0;
    for (size_t i = 0; i < rows->count; i++)
        if (belongs(rows->items[i], UNIT, row->key.foe) && strcmp(rows->items[i]->key.name, row->key.detail) == 0)
            alive = row_total(rows->items[i], SECONDS);
    json_object_update_new(entry, json_pack("{ss so so}", "on", row->key.detail, "uptime",
                                            number_json(row_total(row, SECONDS) / alive), "applied_per_fight",
                                            per_fight(rows, row, BEGUN)));
}

static void describe_unit(const struct rows *rows, const struct row *row, json_t *entry)
{
    json_object_update_new(entry, json_pack("{so so so}", "spawned_per_fight", per_fight(rows, row, BEGUN),
                                            "deaths_per_fight", per_fight(rows, row, DEATHS), "seconds_alive",
                                            number_json(row_total(row, SECONDS) / row_total(row, BEGUN))));
}

static void describe_choice(const struct rows *rows, const struct row *row, json_t *entry)
{
    json_t *reasons = json_object();
    double refused = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const struct row *refusal = rows->items[i];
        if (!belongs(refusal, REFUSAL, row->key.foe) || refusal->key.position != row->key.position ||
            strcmp(refusal->key.name, row->key.name) != 0)
            continue;
        json_object_set_new(reasons, refusal->key.detail, per_fight(rows, refusal, REFUSED));
        refused += row_total(refusal, REFUSED);
    }
    json_object_update_new(entry,
                           json_pack("{sI ss so so so}", "position", (json_int_t)row->key.position, "choice",
                                     row->label ? row->label : "", "fired_per_fight", per_fight(rows, row, FIRED),
                                     "refused_per_fight", number_json(refused / rows->fights), "refusals", reasons));
}

static const struct part {
    const char *key;
    enum section section;
    void (*describe)(const struct rows *, const struct row *, json_t *entry);
    const char *falling; /* Each side's entries are sorted by this, or else stay in order of name. */
} parts[] = {{"damage", DAMAGE, describe_damage, "per_fight"},
             {"procs", PROC, describe_proc, "per_fight"},
             {"effects", EFFECT, describe_effect, "uptime"},
             {"ai", CHOICE, describe_choice},
             {"units", UNIT, describe_unit}};

static json_t *part_json(const struct rows *rows, const struct part *part)
{
    json_t *list = json_array();
    size_t side_begins = 0;
    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = rows->items[i];
        if (row->key.section != part->section)
            continue;
        json_t *entry = json_pack("{ss ss}", "side", row->key.foe ? "foe" : "hero", "name", row->key.name);
        part->describe(rows, row, entry);
        size_t place = json_array_size(list);
        if (!place || !belongs(rows->items[i - 1], part->section, row->key.foe))
            side_begins = place;
        while (part->falling && place > side_begins &&
               number_at(json_array_get(list, place - 1), part->falling) < number_at(entry, part->falling))
            place--;
        json_array_insert_new(list, place, entry);
    }
    return list;
}

struct point {
    double damage[2]; /* Dealt and taken. */
    double ended;     /* Fights that end within it. */
    double spent;     /* The seconds of it that those fights used. */
};

/* Rates are among the fights that are still going. It stops where those are too few to mean much. */
static json_t *timeline_json(const struct rows *rows)
{
    double running = rows->fights;
    uint32_t seconds = 1;
    for (size_t i = 0; i < rows->count && running > rows->fights / 20; i++) {
        if (belongs(rows->items[i], SECOND, false)) {
            seconds = rows->items[i]->key.position + 1;
            running -= row_total(rows->items[i], FIGHTS_ENDED);
        }
    }
    uint32_t step = (uint32_t)round_step(fmax(1, (double)seconds / MOST_POINTS));
    uint32_t count = (seconds - 1) / step + 1;
    struct point points[MOST_POINTS] = {0};
    for (size_t i = 0; i < rows->count; i++) {
        const struct row *row = rows->items[i];
        if (row->key.section != SECOND || row->key.position / step >= count)
            continue;
        struct point *point = &points[row->key.position / step];
        point->damage[row->key.foe] += row_total(row, DEALT);
        point->ended += row_total(row, FIGHTS_ENDED);
        point->spent += row_total(row, FIGHTS_ENDED) * (row->key.position % step) + row_total(row, LAST_PARTS);
    }
    json_t *list = json_array();
    running = rows->fights;
    for (uint32_t i = 0; i < count; i++) {
        double time = (running - points[i].ended) * step + points[i].spent;
        json_array_append_new(list,
                              json_pack("{sI sI so so so}", "from", (json_int_t)i * step, "to",
                                        (json_int_t)(i + 1) * step, "running", number_json(running / rows->fights),
                                        "dealt_per_second", number_json(points[i].damage[0] / time), "taken_per_second",
                                        number_json(points[i].damage[1] / time)));
        running -= points[i].ended;
    }
    return list;
}

void add_breakdown(json_t *alternative, const struct tally *tally)
{
    struct rows rows = {tally->rows.items, tally->rows.count, (double)tally_fights(tally)};
    for (size_t i = 0; i < COUNT(parts); i++)
        json_object_set_new(alternative, parts[i].key, part_json(&rows, &parts[i]));
    json_object_set_new(alternative, "timeline", timeline_json(&rows));
}
