#include "statistics.h"

#include "../cli/cli.h"

#include <math.h>
#include <stdlib.h>

#define NORMAL_QUANTILE 1.959963984540054 /* Leaves SIGNIFICANCE in the two tails. */

/* The regularised incomplete beta function, by its continued fraction (DLMF 8.17.22) and Lentz's method. */
static double beta_below(double x, double a, double b)
{
    if (x <= 0 || x >= 1)
        return x >= 1;
    /* The fraction converges quickly only on one side of the peak. */
    bool mirrored = x > (a + 1) / (a + b + 2);
    if (mirrored) {
        double first = a;
        a = b;
        b = first;
        x = 1 - x;
    }
    double fraction = 1;
    double upper = 1;
    double lower = 0;
    for (int step = 1; step < 1000000; step++) {
        double m = floor(step / 2.0);
        double term = x * (step % 2 ? -(a + m) * (a + b + m) : m * (b - m)) / ((a + step - 1) * (a + step));
        lower = 1 / (1 + term * lower);
        upper = 1 + term / upper;
        fraction *= upper * lower;
        if (fabs(upper * lower - 1) < 1e-14)
            break;
    }
    double share = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x)) / (a * fraction);
    return mirrored ? 1 - share : share;
}

static double student_tails(double t, double freedom)
{
    return beta_below(freedom / (freedom + t * t), freedom / 2, 0.5);
}

static double student_quantile(double freedom)
{
    double low = NORMAL_QUANTILE;
    double high = 13; /* Just above the quantile for one degree of freedom. */
    for (int i = 0; i < 50; i++)
        *(student_tails((low + high) / 2, freedom) > SIGNIFICANCE ? &low : &high) = (low + high) / 2;
    return high;
}

/* Wilson's interval, which stays sound at rates near 0 and 1. */
struct estimate estimate_rate(uint64_t successes, uint64_t trials)
{
    double z = NORMAL_QUANTILE;
    double n = (double)trials;
    double rate = (double)successes / n;
    double centre = (rate + z * z / (2 * n)) / (1 + z * z / n);
    double reach = z * sqrt(rate * (1 - rate) / n + z * z / (4 * n * n)) / (1 + z * z / n);
    return (struct estimate){rate, successes ? centre - reach : 0, successes < trials ? centre + reach : 1};
}

/* Agresti and Min's interval: half a pair is added to each of the four kinds. */
struct estimate estimate_rate_change(uint64_t gained, uint64_t lost, uint64_t pairs)
{
    double n = (double)pairs + 2;
    double net = (double)gained - (double)lost;
    double reach = NORMAL_QUANTILE * sqrt((double)(gained + lost) + 1 - net * net / n) / n;
    return (struct estimate){net / (double)pairs, fmax(-1, net / n - reach), fmin(1, net / n + reach)};
}

double standard_deviation(const struct moments *moments)
{
    double n = (double)moments->count;
    double total = sum_value(&moments->total);
    double squares = sum_value(&moments->squares);
    double spread = squares - total * total / n;
    if (n < 2)
        return NAN;
    /* Each square was rounded, so a spread this small is only that rounding. */
    return spread > 1e-15 * squares ? sqrt(spread / (n - 1)) : 0;
}

struct estimate estimate_mean(const struct moments *moments)
{
    double n = (double)moments->count;
    double mean = sum_value(&moments->total) / n;
    double reach = n < 2 ? NAN : student_quantile(n - 1) * standard_deviation(moments) / sqrt(n);
    return (struct estimate){mean, mean - reach, mean + reach};
}

const struct bucket *bucket_at(const struct list *distribution, uint64_t *rank)
{
    const struct bucket *bucket = distribution->items;
    for (; *rank >= bucket->count; bucket++)
        *rank -= bucket->count;
    return bucket;
}

/* The value with this rank, from 1, between the bounds that its bucket sets. */
static struct estimate ranked(const struct list *distribution, uint64_t count, double rank)
{
    if (rank < 1 || rank > (double)count)
        return (struct estimate){NAN, NAN, NAN};
    uint64_t within = (uint64_t)rank - 1;
    const struct bucket *bucket = bucket_at(distribution, &within);
    double least = bucket->least.value;
    double greatest = bucket->greatest.value;
    double along = within ? (double)within / (double)(bucket->count - 1) : 0;
    return (struct estimate){least + along * (greatest - least), least, greatest};
}

/* The interval runs between two ranks, so it assumes nothing of the distribution's shape. */
struct estimate estimate_percentile(const struct list *distribution, uint64_t count, double fraction)
{
    double rank = fraction * (double)count;
    double reach = NORMAL_QUANTILE * sqrt(rank * (1 - fraction));
    return (struct estimate){ranked(distribution, count, ceil(rank)).value,
                             ranked(distribution, count, floor(rank - reach)).low,
                             ranked(distribution, count, ceil(rank + reach) + 1).high};
}

/* McNemar's exact test: between equals, each seed that changed its outcome is the toss of a coin. */
double test_rate_change(uint64_t gained, uint64_t lost)
{
    double fewer = (double)(gained < lost ? gained : lost);
    double more = (double)(gained + lost) - fewer;
    return gained == lost ? 1 : fmin(1, 2 * beta_below(0.5, more, fewer + 1));
}

/* The paired t-test. A few seeds that differ alike would make it certain, so it may claim no more than tossing a coin
 * for the sign of each could. */
double test_mean_change(const struct moments *differences)
{
    if (differences->nonzero < 2)
        return 1;
    double n = (double)differences->count;
    double error = standard_deviation(differences) / sqrt(n);
    double chance = error > 0 ? student_tails(sum_value(&differences->total) / n / error, n - 1) : 0;
    return fmax(chance, exp2(1 - (double)differences->nonzero));
}

static int by_chance(const void *left, const void *right)
{
    double a = **(double *const *)left;
    double b = **(double *const *)right;
    return (a > b) - (a < b);
}

/* Holm's method. */
void correct_for_many_tests(double *chances, size_t count)
{
    double **rising = need_memory(calloc(count + 1, sizeof(double *)));
    for (size_t i = 0; i < count; i++)
        rising[i] = &chances[i];
    qsort(rising, count, sizeof(double *), by_chance);
    double highest = 0;
    for (size_t i = 0; i < count; i++) {
        highest = fmax(highest, fmin(1, *rising[i] * (double)(count - i)));
        *rising[i] = highest;
    }
    free(rising);
}
