/* The engine's own mathematical functions, against the C library's wider ones. */
#include "core/maths.h"
#include "../c/dice.h"
#include "../c/suite.h"

#include <check.h>
#include <stdlib.h>

_Static_assert(LDBL_MANT_DIG >= 64, "long double is the yardstick");

enum { SAMPLES = 40000 };

static double uniform(dice *from, double low, double high)
{
    double share = (dice_below(from, 1 << 26) + dice_below(from, 1 << 27) * 0x1p-27) * 0x1p-26;
    return low + (high - low) * share;
}

static double either_sign(dice *from, double x)
{
    return dice_percent(from, 50) ? x : -x;
}

/* Of any size from 2^low to 2^high. */
static double sized(dice *from, int low, int high)
{
    double digits = uniform(from, 1, 2);
    return ldexp(digits, low + (int)dice_below(from, (uint32_t)(high - low)));
}

static double near_one(dice *from)
{
    return 1 + either_sign(from, sized(from, -53, -1));
}

static double positive(dice *from)
{
    if (dice_percent(from, 60))
        return dice_percent(from, 50) ? near_one(from) : uniform(from, 0, 10);
    return sized(from, -1074, 1024);
}

static void draw_positives(dice *from, double *x)
{
    x[0] = positive(from);
    x[1] = positive(from);
}

static void draw_power(dice *from, double *x)
{
    int twos;
    x[0] = positive(from);
    (void)frexp(x[0], &twos);
    /* So that the results cover the whole range. */
    x[1] = uniform(from, -1100, 1100) / (fabs(x[0] - 1) < 0.5 ? x[0] - 1 : abs(twos) + 1);
}

static void draw_whole_power(dice *from, double *x)
{
    x[0] = either_sign(from, sized(from, -17, 17));
    x[1] = either_sign(from, dice_below(from, 70));
}

static void draw_exponent(dice *from, double *x)
{
    x[0] = dice_percent(from, 50) ? uniform(from, -750, 715) : either_sign(from, sized(from, -60, 2));
}

static void draw_angle(dice *from, double *x)
{
    x[0] = dice_percent(from, 20) ? dice_below(from, 100000) * (OH_PI / 2) : positive(from);
    x[0] = either_sign(from, x[0]);
}

static void draw_sine(dice *from, double *x)
{
    double size = dice_percent(from, 50) ? uniform(from, 0, 1) : sized(from, -60, -1);
    x[0] = either_sign(from, dice_percent(from, 50) ? size : 1 - size);
}

static void draw_point(dice *from, double *x)
{
    x[0] = either_sign(from, positive(from));
    x[1] = either_sign(from, positive(from));
}

static long double logarithm(long double x, long double base)
{
    return logl(x) / logl(base);
}

static const struct function {
    const char *name;
    void (*draw)(dice *from, double *x);
    double (*of_one)(double);
    long double (*true_of_one)(long double);
    double (*of_two)(double, double);
    long double (*true_of_two)(long double, long double);
} functions[] = {{"pow", draw_power, .of_two = oh_pow, powl},
                 {"whole pow", draw_whole_power, .of_two = oh_pow, powl},
                 {"logarithm", draw_positives, .of_two = oh_logarithm, logarithm},
                 {"atan2", draw_point, .of_two = oh_atan2, atan2l},
                 {"exp", draw_exponent, oh_exp, expl},
                 {"ln", draw_positives, oh_ln, logl},
                 {"sin", draw_angle, oh_sin, sinl},
                 {"cos", draw_angle, oh_cos, cosl},
                 {"tan", draw_angle, oh_tan, tanl},
                 {"asin", draw_sine, oh_asin, asinl},
                 {"acos", draw_sine, oh_acos, acosl}};

static double result_of(const struct function *function, const double *x)
{
    return function->of_one ? function->of_one(x[0]) : function->of_two(x[0], x[1]);
}

static void check_at(const struct function *function, const double *x)
{
    double result = result_of(function, x);
    long double truth = function->of_one ? function->true_of_one(x[0]) : function->true_of_two(x[0], x[1]);
    double nearest = (double)truth;
    bool sound = isnan(nearest) ? isnan(result) : !signbit(result) == !signbit(nearest);
    if (isinf(nearest) || truth == 0)
        sound &= result == nearest;
    else if (fabs(nearest) < DBL_MIN)
        sound &= fabsl(result - truth) <= DBL_TRUE_MIN;
    else if (!isnan(nearest))
        sound &= fabsl(result - truth) <= ldexpl(0.51L, ilogbl(truth) - 52);
    if (!sound)
        ck_abort_msg("%s(%a, %a) is %a, and not %La", function->name, x[0], x[1], result, truth);
}

START_TEST(results_are_within_half_a_unit_in_the_last_place)
{
    dice from = {1};
    for (int i = 0; i < SAMPLES; i++) {
        double x[2] = {0};
        functions[_i].draw(&from, x);
        check_at(&functions[_i], x);
    }
}
END_TEST

START_TEST(special_values_are_as_in_c)
{
    /* The last is the double nearest to a multiple of a right angle. */
    static const double values[] = {
        0,     DBL_TRUE_MIN,         DBL_MIN, 0.5, 1, 1.5, 2, 3, 61, 709.9, 0x1p53 - 1, 0x1p53, DBL_MAX, INFINITY, NAN,
        OH_PI, 0x1.6ac5b262ca1ffp849};
    for (uint32_t i = 0; i < 2 * COUNT(values); i++)
        for (uint32_t j = 0; j < 2 * COUNT(values); j++)
            check_at(&functions[_i],
                     (double[]){i % 2 ? -values[i / 2] : values[i / 2], j % 2 ? -values[j / 2] : values[j / 2]});
}
END_TEST

START_TEST(whole_powers_and_their_logarithms_are_exact)
{
    for (uint64_t base = 2; base < 100; base++) {
        uint64_t power = base;
        for (int exponent = 1; power < 1ULL << 53; exponent++, power *= base) {
            ck_assert(oh_pow((double)base, exponent) == (double)power);
            ck_assert(oh_logarithm((double)power, (double)base) == exponent);
        }
    }
    ck_assert(oh_pow(16, 0.75) == 8 && oh_pow(2, -1074) == DBL_TRUE_MIN && oh_pow(2, 1023) == 0x1p1023);
}
END_TEST

START_TEST(the_least_and_the_greatest_of_two_zeros_are_the_first)
{
    ck_assert(signbit(oh_min(-0.0, 0)) && signbit(oh_max(-0.0, 0)));
    ck_assert(!signbit(oh_min(0, -0.0)) && !signbit(oh_max(0, -0.0)));
    ck_assert(oh_min(NAN, 1) == 1 && oh_min(1, NAN) == 1 && oh_max(NAN, 1) == 1 && oh_max(1, NAN) == 1);
}
END_TEST

int main(void)
{
    Suite *suite = suite_create("maths");
    TCase *group = tcase_create("maths");
    tcase_set_timeout(group, 300);
    tcase_add_loop_test(group, results_are_within_half_a_unit_in_the_last_place, 0, COUNT(functions));
    tcase_add_loop_test(group, special_values_are_as_in_c, 0, COUNT(functions));
    tcase_add_test(group, whole_powers_and_their_logarithms_are_exact);
    tcase_add_test(group, the_least_and_the_greatest_of_two_zeros_are_the_first);
    suite_add_tcase(suite, group);
    return run_tests_of(suite);
}
