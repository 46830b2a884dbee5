/* Seeded random numbers that are the same on every machine. */
#ifndef DICE_H
#define DICE_H

#include <stdbool.h>
#include <stdint.h>
#include <xxhash.h>

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))
#define ONE_OF(dice, array) ((array)[dice_below(dice, COUNT(array))])

typedef struct dice {
    uint64_t seed, draws;
} dice;

static inline uint32_t dice_below(dice *from, uint32_t limit)
{
    return (uint32_t)(XXH3_64bits_withSeed("", 0, from->seed * 0x9E3779B97F4A7C15U + from->draws++) % limit);
}

static inline bool dice_percent(dice *from, uint32_t percent)
{
    return dice_below(from, 100) < percent;
}

static inline double dice_between(dice *from, double low, double high)
{
    return low + (high - low) * dice_below(from, 1 << 20) / (1 << 20);
}

#endif
