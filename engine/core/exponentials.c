/* Powers, exponentials and logarithms. */
#include "core/wide.h"

static const oh_wide ln_2 = {0x1.62e42f8p-1, 0x1.be8e7bcd5e4f2p-27};

/* e^x is 0 or infinite well before this. */
#define FARTHEST_EXPONENT 800.0

static bool is_positive_and_finite(double x)
{
    return x > 0 && x < INFINITY;
}

/* With x = m * 2^k and m near 1, ln x = k ln 2 + 2 atanh((m - 1) / (m + 1)). */
static oh_wide wide_ln(double x)
{
    int twos;
    double m = frexp(x, &twos);
    if (m < 0.7071) {
        m *= 2;
        twos--;
    }
    oh_wide t = oh_wide_divide(oh_widen(m - 1), oh_wide_add(oh_widen(m), OH_WIDE_ONE));
    oh_wide half = oh_wide_multiply(t, oh_odd_series(oh_wide_multiply(t, t)));
    return oh_wide_horner(oh_wide_scale(half, 2), (oh_wide){twos, 0}, ln_2);
}

/* With x = k ln 2 + r, e^x = 2^k e^r, and Taylor's series gives e^r. */
static double exp_of_wide(oh_wide x)
{
    static const double tail[] = {1.0 / 24,        1.0 / 120,          1.0 / 720,           1.0 / 5040,
                                  1.0 / 40320,     1.0 / 362880,       1.0 / 3628800,       1.0 / 39916800,
                                  1.0 / 479001600, 1.0 / 6227020800.0, 1.0 / 87178291200.0, 1.0 / 1307674368000.0};
    int twos = (int)(x.high * (1 / oh_narrow(ln_2)) + (x.high < 0 ? -0.5 : 0.5));
    oh_wide r = oh_wide_horner(x, (oh_wide){-twos, 0}, ln_2);
    oh_wide sum = oh_series_tail(oh_narrow(r), tail, OH_COUNT(tail));
    sum = oh_wide_horner((oh_wide){0.5, 0}, r, oh_wide_horner(oh_wide_scale(OH_WIDE_THIRD, 0.5), r, sum));
    sum = oh_wide_horner(OH_WIDE_ONE, r, oh_wide_horner(OH_WIDE_ONE, r, sum));
    return oh_times_power_of_two(oh_narrow(sum), twos);
}

double oh_exp(double x)
{
    if (fabs(x) < FARTHEST_EXPONENT)
        return exp_of_wide(oh_widen(x));
    return x < 0 ? 0 : x * INFINITY;
}

double oh_ln(double x)
{
    if (is_positive_and_finite(x))
        return oh_narrow(wide_ln(x));
    if (x == 0)
        return -INFINITY;
    return x > 0 ? x : NAN;
}

double oh_logarithm(double x, double base)
{
    if (!is_positive_and_finite(x) || !is_positive_and_finite(base) || x == 1 || base == 1)
        return oh_ln(x) / oh_ln(base);
    return oh_narrow(oh_wide_divide(wide_ln(x), wide_ln(base)));
}

static double power_of_magnitude(double base, double exponent)
{
    if (base == 1)
        return 1;
    if (is_positive_and_finite(base)) {
        if (exponent == 0.5)
            return sqrt(base);
        oh_wide ln = wide_ln(base);
        if (fabs(ln.high * exponent) < FARTHEST_EXPONENT)
            return exp_of_wide(oh_wide_multiply(ln, oh_widen(exponent)));
    }
    return (base > 1) == (exponent > 0) ? INFINITY : 0;
}

static OH_NOINLINE double any_power(double base, double exponent)
{
    if (exponent == 0 || base == 1)
        return 1;
    bool whole = floor(exponent) == exponent;
    if (isnan(base) || isnan(exponent) || (!whole && is_positive_and_finite(-base)))
        return NAN;
    double magnitude = power_of_magnitude(fabs(base), exponent);
    return signbit(base) && whole && floor(exponent / 2) != exponent / 2 ? -magnitude : magnitude;
}

double oh_pow(double base, double exponent)
{
    /* Lua squares in this way. */
    if (exponent == 2)
        return base * base;
    if (exponent == 1)
        return base;
    /* A small whole power, such as 1.1 ^ stacks, is a few products, which stay far from the ends of the range. */
    if (!(fabs(exponent) <= 60 && exponent == (int)exponent && fabs(base) > 0x1p-15 && fabs(base) < 0x1p15))
        return any_power(base, exponent);
    unsigned left = (unsigned)fabs(exponent);
    oh_wide square = oh_widen(base);
    oh_wide product = left & 1 ? square : OH_WIDE_ONE;
    while (left >>= 1) {
        square = oh_wide_multiply(square, square);
        if (left & 1)
            product = oh_wide_multiply(product, square);
    }
    return oh_narrow(exponent < 0 ? oh_wide_divide(OH_WIDE_ONE, product) : product);
}
