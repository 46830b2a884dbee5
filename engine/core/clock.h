/* Processor time. It can only stop work altogether, and never decides a result. */
#ifndef OH_CORE_CLOCK_H
#define OH_CORE_CLOCK_H

#include "core/memory.h"

#include <math.h>
#include <time.h>

/* This thread's, in seconds. */
static inline double oh_processor_time(void)
{
    struct timespec time = {0};
    (void)clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Neither reads the clock when there is no limit. */
OH_INLINE double oh_deadline_in(double seconds)
{
    return seconds < INFINITY ? oh_processor_time() + seconds : INFINITY;
}

OH_INLINE bool oh_deadline_has_passed(double deadline)
{
    return deadline < INFINITY && oh_processor_time() > deadline;
}

#endif
