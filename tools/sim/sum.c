#include "sum.h"

#include <math.h>

enum { DIGIT_BITS = 32, FRACTION_BITS = 96, MANTISSA_BITS = 53, MOST_UNCARRIED = 1 << 29 };
#define BASE ((int64_t)1 << DIGIT_BITS)

/* Digits from -BASE/2 to below BASE/2 give each number, negative or not, one short form. */
static void carry(struct sum *sum)
{
    for (int i = 0; i + 1 < SUM_DIGITS; i++) {
        int64_t kept = (int64_t)((uint64_t)(sum->digits[i] + BASE / 2) % BASE) - BASE / 2;
        sum->digits[i + 1] += (sum->digits[i] - kept) / BASE;
        sum->digits[i] = kept;
    }
    sum->uncarried = 0;
}

void sum_add(struct sum *sum, double term)
{
    int exponent;
    uint64_t mantissa = (uint64_t)(frexp(fabs(term), &exponent) * 0x1p53);
    int shift = exponent - MANTISSA_BITS + FRACTION_BITS;
    if (shift < 0) {
        mantissa = -shift < MANTISSA_BITS ? mantissa >> -shift : 0;
        shift = 0;
    }
    int64_t sign = term < 0 ? -1 : 1;
    int64_t *digit = &sum->digits[shift / DIGIT_BITS];
    uint64_t low = (mantissa % BASE) << shift % DIGIT_BITS;
    uint64_t high = (mantissa / BASE) << shift % DIGIT_BITS;
    digit[0] += sign * (int64_t)(low % BASE);
    digit[1] += sign * (int64_t)(low / BASE + high % BASE);
    digit[2] += sign * (int64_t)(high / BASE);
    if (++sum->uncarried == MOST_UNCARRIED)
        carry(sum);
}

static double worth(const struct sum *sum, int place)
{
    return ldexp((double)sum->digits[place], place * DIGIT_BITS - FRACTION_BITS);
}

double sum_value(const struct sum *sum)
{
    struct sum carried = *sum;
    carry(&carried);
    double value = 0;
    for (int i = 0; i < SUM_DIGITS; i++)
        value += worth(&carried, i);
    return value;
}

json_t *sum_json(const struct sum *sum)
{
    struct sum carried = *sum;
    carry(&carried);
    json_t *terms = json_array();
    for (int i = SUM_DIGITS; i-- > 0;)
        if (carried.digits[i])
            json_array_append_new(terms, json_real(worth(&carried, i)));
    return terms;
}

bool sum_add_json(struct sum *sum, const json_t *terms)
{
    size_t i;
    const json_t *term;
    json_array_foreach(terms, i, term) {
        if (!json_is_number(term) || fabs(json_number_value(term)) > LARGEST_TERM)
            return false;
        sum_add(sum, json_number_value(term));
    }
    return json_is_array(terms);
}
