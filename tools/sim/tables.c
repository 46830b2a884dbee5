#include "tables.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

size_t table_columns(const struct table *table)
{
    size_t count = 0;
    while (count < MOST_COLUMNS && table->headings[count])
        count++;
    return count;
}

void table_free(struct table *table)
{
    for (size_t i = 0; i < table->cells.count; i++)
        free(((struct cell *)table->cells.items)[i].text);
    free(table->cells.items);
}

/* Takes over the text. */
static struct cell *add_made(struct table *table, char *text)
{
    struct cell *cell = list_append(&table->cells, sizeof *cell);
    cell->text = text;
    return cell;
}

static struct cell *add_text(struct table *table, const char *text)
{
    return add_made(table, need_memory(strdup(text)));
}

static void add_number(struct table *table, const json_t *entry, const char *key)
{
    add_text(table, plain_figure(number_at(entry, key)).text);
}

static struct cell *add_percent(struct table *table, const json_t *entry, const char *key)
{
    return add_text(table, percent_figure(number_at(entry, key)).text);
}

static void add_share(struct table *table, const json_t *entry, const char *key)
{
    struct cell *cell = add_percent(table, entry, key);
    cell->has_bar = true;
    cell->share = fmax(0, number_at(entry, key));
}

static void add_interval(struct table *table, const json_t *estimate)
{
    double low = number_at(estimate, "low");
    double high = number_at(estimate, "high");
    if (isnan(low) || isnan(high))
        add_text(table, "-");
    else
        add_made(table, format_text("%s to %s", plain_figure(low).text, plain_figure(high).text));
}

static struct table summary_table(const json_t *alternative)
{
    static const char *const percentiles[] = {"p5", "p50", "p95"};
    struct table table = {"Each fight",
                          "Time to kill is the length of a fight that was won.",
                          {"", ">mean", ">95% interval", ">min", ">5%", ">median", ">95%", ">max"}};
    for (int i = 0; i < MEASURE_COUNT; i++) {
        const json_t *measure = json_object_get(alternative, measure_names[i].key);
        add_text(&table, measure_names[i].title);
        add_number(&table, json_object_get(measure, "mean"), "value");
        add_interval(&table, json_object_get(measure, "mean"));
        add_number(&table, measure, "min");
        for (size_t j = 0; j < COUNT(percentiles); j++)
            add_number(&table, json_object_get(measure, percentiles[j]), "value");
        add_number(&table, measure, "max");
    }
    return table;
}

/* Each row starts with its side, and `add_rest` fills it. */
static struct table listing(struct table table, const json_t *alternative, const char *key,
                            void (*add_rest)(struct table *, const json_t *entry))
{
    size_t i;
    const json_t *entry;
    json_array_foreach(json_object_get(alternative, key), i, entry) {
        add_text(&table, text_at(entry, "side"))->tone = DOUBTFUL;
        add_text(&table, *text_at(entry, "name") ? text_at(entry, "name") : "(no source)");
        add_rest(&table, entry);
    }
    return table;
}

static void add_damage(struct table *table, const json_t *entry)
{
    add_number(table, entry, "per_fight");
    add_share(table, entry, "share");
    add_number(table, entry, "hits_per_fight");
    add_percent(table, entry, "crit_rate");
}

static struct table damage_table(const json_t *alternative)
{
    return listing((struct table){"Damage a fight",
                                  NULL,
                                  {"side", "ability or item", ">damage", ">share", ">hits", ">crits"},
                                  .narrow = true},
                   alternative, "damage", add_damage);
}

static void add_proc(struct table *table, const json_t *entry)
{
    double position = number_at(entry, "position");
    add_made(table, format_text(position > 1 ? "%s %.0f" : "%s", text_at(entry, "event"), position));
    add_number(table, entry, "per_fight");
    add_percent(table, entry, "roll_rate");
    add_number(table, entry, "on_cooldown_per_fight");
}

static struct table proc_table(const json_t *alternative)
{
    return listing(
        (struct table){"Procs a fight", NULL, {"side", "name", "rule", ">fired", ">of rolls", ">on cooldown"}},
        alternative, "procs", add_proc);
}

static void add_effect(struct table *table, const json_t *entry)
{
    add_text(table, text_at(entry, "on"));
    add_share(table, entry, "uptime");
    add_number(table, entry, "applied_per_fight");
}

static struct table effect_table(const json_t *alternative)
{
    return listing(
        (struct table){"Effects a fight", NULL, {"side", "effect", "on", ">uptime", ">applied"}, .narrow = true},
        alternative, "effects", add_effect);
}

static void add_choice(struct table *table, const json_t *entry)
{
    add_made(table, format_text("%.0f. %s", number_at(entry, "position"), text_at(entry, "choice")));
    add_number(table, entry, "fired_per_fight");
    add_number(table, entry, "refused_per_fight");
    struct cell *reasons = add_text(table, "");
    const char *reason;
    const json_t *count;
    json_object_foreach(json_object_get(entry, "refusals"), reason, count) {
        char *before = reasons->text;
        reasons->text =
            format_text("%s%s%s %s", before, *before ? ", " : "", reason, plain_figure(json_number_value(count)).text);
        free(before);
    }
}

static struct table choice_table(const json_t *alternative)
{
    return listing((struct table){"AI choices a fight", NULL, {"side", "of", "choice", ">fired", ">refused", "why"}},
                   alternative, "ai", add_choice);
}

static void add_unit(struct table *table, const json_t *entry)
{
    add_number(table, entry, "spawned_per_fight");
    add_number(table, entry, "deaths_per_fight");
    add_number(table, entry, "seconds_alive");
}

static struct table unit_table(const json_t *alternative)
{
    return listing((struct table){"Units a fight", NULL, {"side", "kind", ">spawned", ">died", ">seconds alive"}},
                   alternative, "units", add_unit);
}

static struct table replay_table(const json_t *alternative)
{
    struct table table = {"Fights to watch", NULL, {"", ">seed", "result", "replay"}, .ends_in_command = true};
    const char *rank;
    const json_t *fight;
    json_object_foreach(json_object_get(alternative, "fights"), rank, fight) {
        bool won = json_is_true(json_object_get(fight, "won"));
        figure amount = plain_figure(number_at(fight, measure_names[won ? DAMAGE_RATE : DAMAGE_DEALT].key));
        add_text(&table, rank);
        add_made(&table, format_text("%.0f", number_at(fight, "seed")));
        add_made(&table, format_text(won ? "won, %s damage a second" : "not won, %s damage", amount.text));
        add_text(&table, text_at(fight, "replay"));
    }
    return table;
}

struct table (*const detail_tables[DETAIL_TABLES])(const json_t *) = {
    summary_table, damage_table, effect_table, proc_table, choice_table, unit_table, replay_table};

/* Damage dealt follows from the others, so it is left to the details. */
static const struct {
    int compared;
    bool more_is_better;
} side_by_side[] = {{0, true}, {1 + TIME_TO_KILL, false}, {1 + DAMAGE_RATE, true}, {1 + DAMAGE_TAKEN, false}};

static struct table side_by_side_table(const char *title, const char *note)
{
    return (struct table){title, note, {"", ">win rate", ">time to kill (s)", ">damage a second", ">damage taken"}};
}

/* The interval as a reach to either side, but for a rate's own, which is lopsided near 0 and 1. */
static struct cell *add_estimate(struct table *table, const json_t *estimate, int compared, bool is_change)
{
    double value = number_at(estimate, "value");
    double low = number_at(estimate, "low");
    double high = number_at(estimate, "high");
    figure shown = (compared ? plain_figure : percent_figure)(value);
    const char *sign = is_change && value > 0 ? "+" : "";
    if (isnan(low))
        return add_made(table, format_text("%s%s", sign, shown.text));
    if (!compared && !is_change)
        return add_made(table, format_text("%s (%.1f to %.1f)", shown.text, 100 * low, 100 * high));
    char reach[32];
    snprintf(reach, sizeof reach, "%.2g", (compared ? 1 : 100) * fmax(high - value, value - low));
    return add_made(table, format_text("%s%s ± %s", sign, shown.text, plain_figure(strtod(reach, NULL)).text));
}

struct table overview_table(const json_t *report)
{
    struct table table = side_by_side_table("Side by side", "Means, with their 95% intervals.");
    size_t i;
    const json_t *alternative;
    json_array_foreach(json_object_get(report, "alternatives"), i, alternative) {
        add_text(&table, text_at(alternative, "name"));
        for (size_t j = 0; j < COUNT(side_by_side); j++) {
            int compared = side_by_side[j].compared;
            add_estimate(&table, compared_estimate(alternative, compared), compared, false);
        }
    }
    return table;
}

static void add_change(struct table *table, const json_t *difference, int compared, bool more_is_better)
{
    const json_t *change = json_object_get(difference, compared_name(compared).key);
    bool real = json_is_true(json_object_get(change, "real"));
    bool same = number_at(change, "pairs") > 0 && number_at(change, "changed") == 0;
    struct cell *cell = same ? add_text(table, "same") : add_estimate(table, change, compared, true);
    char *text = cell->text;
    cell->text = format_text("%s %c", text, real ? '*' : ' ');
    cell->tone = (number_at(change, "value") > 0) == more_is_better ? BETTER : WORSE;
    cell->tone = real ? cell->tone : DOUBTFUL;
    free(text);
}

struct table difference_table(const json_t *report)
{
    bool ranks = strcmp(text_at(report, "mode"), "rank-items") == 0;
    struct table table = side_by_side_table(ranks ? "What one more of each item is worth" : "Change from the baseline",
                                            "* is real: too large for chance. Times compare the seeds that both won.");
    const json_t *alternatives = json_object_get(report, "alternatives");
    for (size_t i = 1; i < json_array_size(alternatives); i++) {
        const json_t *alternative = json_array_get(alternatives, i);
        add_text(&table, text_at(alternative, "name"));
        for (size_t j = 0; j < COUNT(side_by_side); j++)
            add_change(&table, json_object_get(alternative, "difference"), side_by_side[j].compared,
                       side_by_side[j].more_is_better);
    }
    return table;
}
