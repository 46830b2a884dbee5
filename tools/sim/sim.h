/* onhit sim and onhit merge.
 *
 *   options -> plan (a rule set for each alternative) -> workers -> results (a tally for each) -> report -> output
 *                                                  shard files ----^
 */
#ifndef ONHIT_SIM_SIM_H
#define ONHIT_SIM_SIM_H

#include "../cli/event_json.h"
#include "commands.h"
#include "tally.h"

enum { MOST_RUNS = 1000000000, MOST_SECONDS = 86400, MOST_THREADS = 1024, MOST_ALTERNATIVES = 1000 };
/* Every reader of JSON holds whole numbers up to this exactly. */
#define LARGEST_SEED (((uint64_t)1 << 53) - 1)

/* options.c */
struct sim_options {
    struct options common; /* Its paths are the encounter, or the files to merge. */
    const char *hero, *sweep, *csv, *html;
    const char *ranked; /* NULL without --rank-items, and "" for every item. */
    file_list compared;
    uint64_t runs, threads, shard, shard_count;
};

/* Each returns the exit status. */
int sim_command(const struct sim_options *options);
int merge_command(const struct sim_options *options);

/* hero.c */
struct hero {
    char *kind, *team;
    bool on_both_sides;
    json_t *innate_items; /* The names of those that every unit has, as keys. */
    json_t *kinds;        /* Those of the units in that fight, likewise. */
};

struct hero_hints {
    const char *encounter;
    const char *kind, *team; /* Each may be NULL. The team is only a preference. */
    double seconds;
};

/* Watches one fight. Says why and returns false if there is no hero. */
bool find_hero(oh_rules *rules, struct hero_hints hints, struct hero *hero);
void hero_free(struct hero *hero);

/* settings.c */
/* Adds each of the changes that commas separate. */
void split_changes(const oh_rules *rules, const char *text, file_list *changes);
/* The index of the definition with this name and kind, or -1. OH_KIND_COUNT stands for any kind. */
int64_t find_definition(const oh_rules *rules, const char *name, oh_kind kind);

/* changes.c */
struct changer {
    oh_rules *base;
    const struct project *project;
    const char *encounter; /* Or NULL. */
    double seconds;
    char *hero; /* Whom a change means if it names no unit. If NULL, it is found when needed. The caller frees it. */
};

/* New rules, or the base itself if there are no changes; NULL, having said why, if one is at fault. A change that
 * means the hero is rewritten to name it. */
oh_rules *apply_changes(struct changer *changer, file_list *changes);

/* plan.c */
struct alternative {
    oh_rules *rules;
    struct hero hero;
};

struct plan {
    const char *encounter;
    oh_time limit;
    oh_rules *base;
    struct alternative alternatives[MOST_ALTERNATIVES + 1]; /* The baseline comes first. */
    size_t count;
    json_t *setup; /* All that a report needs to know of the plan. Shards must agree on it. */
};

/* Returns an exit status. The plan is the caller's to free either way. */
int make_plan(const struct sim_options *options, struct plan *plan);
void plan_free(struct plan *plan);

/* fight.c: one thread's world for one alternative. */
struct arena;
struct arena *arena_create(const struct plan *plan, size_t alternative, struct tally *tally);
/* Adds to the tally's rows as it goes. */
struct fight_result arena_fight(struct arena *arena, uint64_t seed);
void arena_destroy(struct arena *arena);
/* Names the AI choices in the tally, and adds those that never came up. */
void label_choices(struct tally *tally, const oh_rules *rules);

/* results.c */
struct seed_range {
    uint64_t first, count;
};

struct results {
    json_t *setup;
    char *folder;                /* What --project said, for commands that replay. Or NULL. */
    struct list planned, played; /* Of seed ranges, rising and apart. */
    struct tally *tallies;       /* One for each of the setup's alternatives. */
    size_t count;
};

void results_open(struct results *results, json_t *setup, const char *folder);
void results_free(struct results *results);
/* Returns whether it overlaps a range that was there. */
bool add_seeds(struct list *ranges, struct seed_range range);
uint64_t count_seeds(const struct list *ranges);
json_t *seeds_json(const struct list *ranges);
json_t *shard_json(const struct results *results);
/* Opens the results with the first. Says why and returns false if it cannot be added. */
bool add_shard(struct results *results, const char *path);

/* workers.c: plays the seeds in order, and returns the signal that stopped it early, or 0. */
int play_seeds(const struct plan *plan, struct seed_range seeds, size_t threads, struct results *results);

/* report.c and breakdown.c */
json_t *make_report(const struct results *results, const char *program);
void add_breakdown(json_t *alternative, const struct tally *tally);
/* The least number such as 1, 2, 5, 10 or 0.5 that is at least this. */
double round_step(double least);
/* Null unless it is finite. */
json_t *number_json(double number);
/* "" if the object has no such text. */
const char *text_at(const json_t *object, const char *key);
/* NAN if the object has no such number. */
double number_at(const json_t *object, const char *key);

/* Each measure's key in a report, and its name for people. */
extern const struct measure_name {
    const char *key, *title;
} measure_names[MEASURE_COUNT];

/* text.c, csv.c and html.c */
#define CSV_HEADER "alternative,table,side,name,detail,statistic,value,low,high,p"
#define HTML_MARK "<meta name='generator' content='onhit sim'>"
void write_text(FILE *stream, const json_t *report);
void write_csv(FILE *stream, const json_t *report);
void write_html(FILE *stream, const json_t *report);

#endif
