/* Playing a seed's fight from its beginning to its end. */
#ifndef PLAY_H
#define PLAY_H

#include "fight.h"
#include "grammar.h"
#include "runner.h"

/* One way to go about a fight. */
typedef struct manner {
    /* Runs between host calls, and between the slices of a wait. */
    void (*meddle)(fight *f, struct manner *m);
    void (*finish)(fight *f);
    bool slices, ticks; /* Waits are cut at random, or into sixtieths of a second. */
    bool wordless;
    oh_rules *rules[2];
    oh_snapshot *snapshot;
    dice dice;
} manner;

/* play.c */
/* `prelude` is Lua on one line that comes before the rules. The caller releases them. */
oh_rules *load_random(uint64_t seed, rule_form form, bool portable, const char *prelude);
oh_rules *usual_rules(uint64_t seed);
/* Those that were loaded last. */
void print_rules(FILE *out);
void name_the_seed(const char *cause);
oh_world *make_world(oh_rules *rules, uint64_t seed);
void play_turn(fight *f, manner *m);
/* Returns the transcript. It uses up the manner's rules. */
char *play(oh_rules *rules, uint64_t seed, manner m);

/* starving.c: plays each turn once for each allocation in it, which is refused. */
void starve_each_turn(oh_rules *rules, uint64_t seed);

#endif
