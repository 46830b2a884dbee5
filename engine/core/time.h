/* Arithmetic on flicks that cannot overflow. */
#ifndef OH_CORE_TIME_H
#define OH_CORE_TIME_H

#include "core/memory.h"

#include <math.h>

#define OH_CENTURY (OH_SECOND * 3155760000)
#define OH_MILLISECOND (OH_SECOND / 1000)

OH_INLINE oh_time oh_flicks(double seconds)
{
    double flicks = seconds * (double)OH_SECOND;
    if (!(flicks > 0))
        return 0;
    /* NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative here, and llround() is a library call. */
    return flicks < (double)OH_CENTURY ? (oh_time)(flicks + 0.5) : OH_FOREVER;
}

OH_INLINE double oh_seconds(oh_time time)
{
    return time == OH_FOREVER ? INFINITY : (double)time / (double)OH_SECOND;
}

/* Both are 0 or more. */
OH_INLINE oh_time oh_time_after(oh_time start, oh_time length)
{
    return length >= 2 * OH_CENTURY - start ? OH_FOREVER : start + length;
}

OH_INLINE oh_time oh_time_until(oh_time deadline, oh_time now)
{
    if (deadline == OH_FOREVER)
        return OH_FOREVER;
    return deadline > now ? deadline - now : 0;
}

#endif
