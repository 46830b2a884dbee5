/* What the programs that play random fights share. */
#ifndef RUNNER_H
#define RUNNER_H

#include <check.h>

/* Hears of a failed REQUIRE, after which the process aborts. Unless it is set, run_suite() fails the test. */
extern void (*on_failure)(const char *cause);

typedef struct seed_span {
    int first, end;
} seed_span;

/* ONHIT_SEEDS of them, from ONHIT_FIRST_SEED on. */
seed_span seeds_to_try(int usual_count);
/* Returns the exit status. */
int run_suite(Suite *suite);

#endif
