/* Estimates, their 95% intervals, and tests of paired differences. docs/balance.md explains the choices. */
#ifndef ONHIT_SIM_STATISTICS_H
#define ONHIT_SIM_STATISTICS_H

#include "tally.h"

#define SIGNIFICANCE 0.05

/* A member is NAN if there are too few fights to give it. */
struct estimate {
    double value, low, high;
};

struct estimate estimate_rate(uint64_t successes, uint64_t trials);
struct estimate estimate_rate_change(uint64_t gained, uint64_t lost, uint64_t pairs);
struct estimate estimate_mean(const struct moments *moments);
double standard_deviation(const struct moments *moments);
/* `count` is that of the distribution, and above 0. */
struct estimate estimate_percentile(const struct list *distribution, uint64_t count, double fraction);
/* The bucket of the value with this rank, from 0. *rank becomes its rank within the bucket. */
const struct bucket *bucket_at(const struct list *distribution, uint64_t *rank);

/* Each gives the two-sided chance of so large a difference between equals. */
double test_rate_change(uint64_t gained, uint64_t lost);
double test_mean_change(const struct moments *differences);
/* Raises the chances so that SIGNIFICANCE bounds that of any false alarm among them all. */
void correct_for_many_tests(double *chances, size_t count);

#endif
