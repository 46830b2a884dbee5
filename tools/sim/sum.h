/* A sum of doubles that does not depend on their order: one long fixed-point number, rounded only when it is read. */
#ifndef ONHIT_SIM_SUM_H
#define ONHIT_SIM_SUM_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

enum { SUM_DIGITS = 28 };
#define LARGEST_TERM 1e230

struct sum {
    int64_t digits[SUM_DIGITS]; /* In base 2^32, the least first. */
    uint32_t uncarried;         /* Terms since the digits were last brought into range. */
};

/* `term` is at most LARGEST_TERM in size. Its bits below 2^-96 are dropped. */
void sum_add(struct sum *sum, double term);
double sum_value(const struct sum *sum);
/* A short list of numbers with exactly this sum. */
json_t *sum_json(const struct sum *sum);
/* False if `terms` is not such a list. */
bool sum_add_json(struct sum *sum, const json_t *terms);

#endif
