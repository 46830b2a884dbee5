/* The mathematical functions that results depend on. The C library's differ between processors and releases, so these
 * use only + - * / and sqrt, which IEEE 754 rounds alike everywhere. Each is within 0.51 of a unit in the last place
 * (1 below 1e-308), and so is exact wherever the true value is a double. Special values are as in C. */
#ifndef OH_CORE_MATHS_H
#define OH_CORE_MATHS_H

#include "core/memory.h"

#include <float.h>
#include <math.h>

#if FLT_EVAL_METHOD == 2 || defined(__FAST_MATH__)
#error "results would differ between machines; build without -ffast-math and without x87 arithmetic"
#endif

#define OH_PI 3.14159265358979323846

/* As fmin() and fmax(), which leave it to the processor which of 0 and -0 they give. These give the first. */
OH_INLINE double oh_min(double a, double b)
{
    return b < a || isnan(a) ? b : a;
}

OH_INLINE double oh_max(double a, double b)
{
    return b > a || isnan(a) ? b : a;
}

/* exponentials.c */
double oh_pow(double base, double exponent);
double oh_exp(double x);
double oh_ln(double x);
double oh_logarithm(double x, double base);

/* angles.c: in radians. */
double oh_sin(double x);
double oh_cos(double x);
double oh_tan(double x);
double oh_asin(double x);
double oh_acos(double x);
double oh_atan2(double y, double x);

#endif
