/* What many fights add up to. Nothing here depends on the order of the fights, or grows with their number. */
#ifndef ONHIT_SIM_TALLY_H
#define ONHIT_SIM_TALLY_H

#include "list.h"
#include "sum.h"

/* Larger amounts count as this, so that their squares can be summed. */
#define LARGEST_AMOUNT 1e100

enum outcome { WON, LOST, UNDECIDED, OUTCOME_COUNT };
enum measure { TIME_TO_KILL, DAMAGE_RATE, DAMAGE_DEALT, DAMAGE_TAKEN, MEASURE_COUNT };

struct fight_result {
    uint64_t seed;
    enum outcome outcome;
    double measures[MEASURE_COUNT]; /* NAN where one does not apply. */
    bool had_error;
};

struct moments {
    uint64_t count, nonzero;
    struct sum total, squares;
};

struct sample {
    double value;
    uint64_t seed;
};

/* The values that share their leading bits, which are within 0.4% of each other. */
struct bucket {
    uint64_t count;
    struct sample least, greatest;
};

enum section { DAMAGE, PROC, EFFECT, UNIT, CHOICE, REFUSAL, SECOND, ERROR, SECTION_COUNT };

struct row_key {
    enum section section;
    bool foe;
    const char *name, *detail;
    uint32_t position;
};

/* What a row's totals are in each section, after what its key holds. */
enum { DEALT, HITS, CRITS };                   /* DAMAGE: the ability or item. */
enum { FIRED, FAILED_ROLLS, ON_COOLDOWN };     /* PROC: definition, event, position. CHOICE: definition, position. */
enum { REFUSED };                              /* REFUSAL: definition, reason, position. */
enum { SECONDS, BEGUN, DEATHS };               /* EFFECT: effect, kind of unit. UNIT: kind of unit. */
enum { LAST_PARTS = DEALT + 1, FIGHTS_ENDED }; /* SECOND: position. A fight's last second may be only a part. */
enum { RAISED, FIGHTS_SPOILT };                /* ERROR: file, code, line. */
enum { ROW_TOTALS = 3 };

struct row {
    struct row_key key;
    struct sum totals[ROW_TOTALS];
    char *label;         /* Or NULL. */
    uint64_t label_seed; /* The lowest seed's label is kept. */
    uint64_t last_fight; /* For counting a fight once. Not part of the result. */
};

/* The distributions: one for each measure, and two that rank the fights. */
enum { WINS_BY_RATE = MEASURE_COUNT, OTHERS_BY_DAMAGE, DISTRIBUTION_COUNT };

struct tally {
    uint64_t outcomes[OUTCOME_COUNT], fights_with_errors;
    struct moments moments[MEASURE_COUNT];
    struct list distributions[DISTRIBUTION_COUNT]; /* Of buckets, rising. */
    struct list rows;                              /* Of pointers, in order of key. */
    /* Against the baseline on the same seed. */
    uint64_t wins_gained, wins_lost;
    struct moments differences[MEASURE_COUNT];
};

/* tally.c */
void tally_add_fight(struct tally *tally, const struct fight_result *fight, const struct fight_result *baseline);
uint64_t tally_fights(const struct tally *tally);
/* Adds the row if it is new. It stays where it is until the tally is freed. */
struct row *tally_row(struct tally *tally, struct row_key key);
void tally_free(struct tally *tally);
void row_label(struct row *row, const char *label, uint64_t seed);
double row_total(const struct row *row, int total);
void distribution_add(struct list *distribution, struct bucket bucket);
uint64_t distribution_count(const struct list *distribution);

/* tally_json.c: threads and shards are both combined by way of this form. */
json_t *tally_json(const struct tally *tally);
/* False if it is damaged. */
bool tally_add_json(struct tally *tally, json_t *json);

#endif
