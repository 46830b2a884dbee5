/* The circular functions and their inverses. */
#include "core/wide.h"

static const oh_wide right_angle = {0x1.921fb5p+0, 0x1.110b4611a6263p-26};

/* Below this, sin x, tan x, asin x and atan x all round to x. */
#define TINY 0x1p-30

/* The 32 bits of 2 / pi that follow the first `skipped` after its point, which may be negative. */
static uint32_t bits_of_two_over_pi(int skipped)
{
    enum { LEADING_ZEROS = 96 };
    static const uint32_t words[] = {0,          0,          0,          0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0,
                                     0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea,
                                     0x09d1921c, 0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41,
                                     0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f, 0xef2f118b,
                                     0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b,
                                     0x3d0739f7, 0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab};
    int place = skipped + LEADING_ZEROS;
    return (uint32_t)(((uint64_t)words[place / 32] << 32 | words[place / 32 + 1]) >> (32 - place % 32));
}

/* Splits an angle that is 0 or more into right angles, counted modulo 4, and a rest within half of one. It multiplies
 * by 2 / pi in whole numbers, leaving out the bits that would only add full turns, so no angle is too large. */
static oh_wide reduce(double angle, unsigned *right_angles)
{
    enum { WORDS = 6 };
    *right_angles = 0;
    if (angle <= OH_PI / 4)
        return oh_widen(angle);
    int twos;
    uint64_t digits = (uint64_t)(frexp(angle, &twos) * 0x1p53);
    /* The share of a turn, with the most significant word first. */
    uint32_t turn[WORDS];
    uint64_t carry = 0;
    for (int i = WORDS - 1; i >= 0; i--) {
        uint64_t word = bits_of_two_over_pi(twos - 53 - 2 + 32 * i);
        uint64_t low = word * (uint32_t)digits + (uint32_t)carry;
        turn[i] = (uint32_t)low;
        carry = (carry >> 32) + (low >> 32) + word * (digits >> 32);
    }
    bool from_next = turn[0] >> 29 & 1;
    *right_angles = (turn[0] >> 30) + from_next;
    oh_wide rest = {0, 0};
    for (int i = WORDS - 1; i >= 0; i--) {
        uint32_t word = (from_next ? ~turn[i] : turn[i]) & (i ? UINT32_MAX : UINT32_MAX >> 2);
        rest = oh_wide_add(oh_widen(word), oh_wide_scale(rest, 0x1p-32));
    }
    return oh_wide_multiply(oh_wide_scale(rest, from_next ? -0x1p-30 : 0x1p-30), right_angle);
}

/* The sine of that many right angles plus `rest`, from Taylor's series. */
static oh_wide sine(unsigned right_angles, oh_wide rest)
{
    static const double tails[2][8] = {{1.0 / 5040, 1.0 / 362880, 1.0 / 39916800, 1.0 / 6227020800.0,
                                        1.0 / 1307674368000.0, 1.0 / 355687428096000.0, 1.0 / 121645100408832000.0, 0},
                                       {1.0 / 720, 1.0 / 40320, 1.0 / 3628800, 1.0 / 479001600, 1.0 / 87178291200.0,
                                        1.0 / 20922789888000.0, 1.0 / 6402373705728000.0, 1.0 / 2432902008176640000.0}};
    bool cosine = right_angles & 1;
    oh_wide z = oh_wide_scale(oh_wide_multiply(rest, rest), -1);
    oh_wide sum = oh_series_tail(oh_narrow(z), tails[cosine], OH_COUNT(tails[0]));
    sum = oh_wide_horner(oh_wide_divide(OH_WIDE_ONE, (oh_wide){cosine ? 24 : 120, 0}), z, sum);
    sum = oh_wide_horner(cosine ? (oh_wide){0.5, 0} : oh_wide_scale(OH_WIDE_THIRD, 0.5), z, sum);
    sum = oh_wide_horner(OH_WIDE_ONE, z, sum);
    return oh_wide_scale(cosine ? sum : oh_wide_multiply(sum, rest), right_angles & 2 ? -1 : 1);
}

double oh_sin(double x)
{
    if (!isfinite(x) || fabs(x) < TINY)
        return isfinite(x) ? x : NAN;
    unsigned right_angles;
    oh_wide rest = reduce(fabs(x), &right_angles);
    return oh_narrow(sine(right_angles + (x < 0 ? 2 : 0), rest));
}

double oh_cos(double x)
{
    if (!isfinite(x))
        return NAN;
    unsigned right_angles;
    oh_wide rest = reduce(fabs(x), &right_angles);
    return oh_narrow(sine(right_angles + 1, rest));
}

double oh_tan(double x)
{
    if (!isfinite(x) || fabs(x) < TINY)
        return isfinite(x) ? x : NAN;
    unsigned right_angles;
    oh_wide rest = reduce(fabs(x), &right_angles);
    return oh_narrow(oh_wide_divide(sine(right_angles + (x < 0 ? 2 : 0), rest), sine(right_angles + 1, rest)));
}

/* For a slope from 0 to 1. With c the nearest eighth, atan s = atan c + atan((s - c) / (1 + s c)). */
static oh_wide arc_tangent(oh_wide slope)
{
    static const oh_wide of_eighths[] = {{0, 0},
                                         {0x1.fd5ba98p-4, 0x1.5617b6e32c898p-31},
                                         {0x1.f5b75f8p-3, 0x1.2c80dd62adb8fp-31},
                                         {0x1.6f6194p-2, 0x1.e4def08e71546p-30},
                                         {0x1.dac67p-2, 0x1.586ed3da2b7f2p-28},
                                         {0x1.1e00ba8p-1, 0x1.ef7f59f9b5c83p-28},
                                         {0x1.4978fap-1, 0x1.934f7092419a8p-28},
                                         {0x1.700a7cp-1, 0x1.5e118cf39e597p-27},
                                         {0x1.921fb5p-1, 0x1.110b4611a6263p-27}};
    int eighths = ((int)(slope.high * 16) + 1) / 2;
    oh_wide near = {eighths / 8.0, 0};
    oh_wide t = oh_wide_divide(oh_wide_subtract(slope, near), oh_wide_horner(OH_WIDE_ONE, slope, near));
    return oh_wide_horner(of_eighths[eighths], t, oh_odd_series(oh_wide_scale(oh_wide_multiply(t, t), -1)));
}

/* From 0 to pi. Both lengths are 0 or more, and the greater is near 1. */
static double angle_of(oh_wide up, oh_wide along, bool backwards)
{
    oh_wide angle = oh_narrow(up) <= oh_narrow(along)
                        ? arc_tangent(oh_wide_divide(up, along))
                        : oh_wide_subtract(right_angle, arc_tangent(oh_wide_divide(along, up)));
    return oh_narrow(backwards ? oh_wide_subtract(oh_wide_scale(right_angle, 2), angle) : angle);
}

double oh_atan2(double y, double x)
{
    if (isnan(x) || isnan(y))
        return NAN;
    bool endless = isinf(x) || isinf(y);
    double up = endless ? isinf(y) != 0 : fabs(y);
    double along = endless ? isinf(x) != 0 : fabs(x);
    if (up == 0)
        return copysign(signbit(x) ? OH_PI : 0, y);
    if (x > 0 && up < along * TINY)
        return y / x;
    int twos;
    (void)frexp(oh_max(up, along), &twos);
    up = oh_times_power_of_two(up, -twos);
    along = oh_times_power_of_two(along, -twos);
    return copysign(angle_of(oh_widen(up), oh_widen(along), x < 0), y);
}

/* The other leg of a right triangle whose hypotenuse is 1. */
static oh_wide other_leg(oh_wide leg)
{
    oh_wide square = oh_wide_multiply(oh_wide_subtract(OH_WIDE_ONE, leg), oh_wide_add(OH_WIDE_ONE, leg));
    if (square.high == 0)
        return square;
    oh_wide root = oh_widen(sqrt(oh_narrow(square)));
    return oh_wide_scale(oh_wide_add(root, oh_wide_divide(square, root)), 0.5);
}

double oh_asin(double x)
{
    if (!(fabs(x) <= 1))
        return NAN;
    oh_wide leg = oh_widen(fabs(x));
    return fabs(x) < TINY ? x : copysign(angle_of(leg, other_leg(leg), false), x);
}

double oh_acos(double x)
{
    if (!(fabs(x) <= 1))
        return NAN;
    oh_wide leg = oh_widen(fabs(x));
    return angle_of(other_leg(leg), leg, x < 0);
}
