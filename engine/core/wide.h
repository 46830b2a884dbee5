/* Numbers of about 77 bits, for the inside of core/maths.h. The high part has only 26, so that the product of two of
 * them is exact without a fused multiply-add. */
#ifndef OH_CORE_WIDE_H
#define OH_CORE_WIDE_H

#include "core/maths.h"

typedef struct oh_wide {
    double high, low;
} oh_wide;

#define OH_WIDE_ONE ((oh_wide){1, 0})
#define OH_WIDE_THIRD ((oh_wide){0x1.555555p-2, 0x1.5555555555555p-28})

OH_INLINE double oh_leading_bits(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits &= UINT64_MAX << 27;
    memcpy(&x, &bits, sizeof x);
    return x;
}

OH_INLINE oh_wide oh_widen(double x)
{
    double high = oh_leading_bits(x);
    return (oh_wide){high, x - high};
}

OH_INLINE double oh_narrow(oh_wide a)
{
    return a.high + a.low;
}

/* A value and a small correction to it. */
OH_INLINE oh_wide oh_wide_corrected(double value, double correction)
{
    double high = oh_leading_bits(value + correction);
    return (oh_wide){high, (value - high) + correction};
}

/* By a power of two, or its negative. */
OH_INLINE oh_wide oh_wide_scale(oh_wide a, double by)
{
    return (oh_wide){a.high * by, a.low * by};
}

static inline oh_wide oh_wide_add(oh_wide a, oh_wide b)
{
    double sum = a.high + b.high;
    double of_b = sum - a.high;
    double lost = (a.high - (sum - of_b)) + (b.high - of_b);
    return oh_wide_corrected(sum, lost + (a.low + b.low));
}

OH_INLINE oh_wide oh_wide_subtract(oh_wide a, oh_wide b)
{
    return oh_wide_add(a, oh_wide_scale(b, -1));
}

static inline oh_wide oh_wide_multiply(oh_wide a, oh_wide b)
{
    return oh_wide_corrected(a.high * b.high, a.high * b.low + a.low * oh_narrow(b));
}

static inline oh_wide oh_wide_divide(oh_wide a, oh_wide b)
{
    double guess = oh_leading_bits(oh_narrow(a) / oh_narrow(b));
    return oh_wide_corrected(guess, ((a.high - guess * b.high) + (a.low - guess * b.low)) / oh_narrow(b));
}

/* One step of Horner's rule: term + x * rest. */
OH_INLINE oh_wide oh_wide_horner(oh_wide term, oh_wide x, oh_wide rest)
{
    return oh_wide_add(term, oh_wide_multiply(x, rest));
}

/* The sum of terms[n] * x^n, for the tail of a series, where doubles are enough. */
OH_INLINE oh_wide oh_series_tail(double x, const double *terms, size_t count)
{
    double sum = 0;
    while (count--)
        sum = terms[count] + x * sum;
    return oh_widen(sum);
}

/* 1 + z/3 + z^2/5 + ..., for |z| up to 0.03. Times t, it is atanh(t) for z = t^2, and atan(t) for z = -t^2. */
static inline oh_wide oh_odd_series(oh_wide z)
{
    static const double tail[] = {1.0 / 7,  1.0 / 9,  1.0 / 11, 1.0 / 13, 1.0 / 15, 1.0 / 17,
                                  1.0 / 19, 1.0 / 21, 1.0 / 23, 1.0 / 25, 1.0 / 27};
    static const oh_wide fifth = {0x1.9999998p-3, 0x1.999999999999ap-31};
    oh_wide sum = oh_wide_horner(fifth, z, oh_series_tail(oh_narrow(z), tail, OH_COUNT(tail)));
    return oh_wide_horner(OH_WIDE_ONE, z, oh_wide_horner(OH_WIDE_THIRD, z, sum));
}

/* x * 2^power, rounded once, for a power within 2,000 of 0. */
static inline double oh_times_power_of_two(double x, int power)
{
    uint64_t bits[] = {(uint64_t)(1023 + power / 2) << 52, (uint64_t)(1023 + power - power / 2) << 52};
    double halves[2];
    memcpy(halves, bits, sizeof halves);
    return x * halves[0] * halves[1];
}

#endif
