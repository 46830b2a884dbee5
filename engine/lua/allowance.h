/* Holds compiling to `load_bytes` and `call_seconds`. A few lines can ask it for gigabytes, as by extending one large
 * definition many times. */
#ifndef OH_LUA_ALLOWANCE_H
#define OH_LUA_ALLOWANCE_H

#include "rules/rules.h"

typedef struct oh_allowance {
    oh_allocator inner;
    double bytes_left;
    double deadline; /* In processor time. */
    bool too_large, too_slow;
} oh_allowance;

/* It refuses what passes the allowance. Its blocks may be freed with the inner allocator. */
oh_allocator oh_allowance_allocator(oh_allowance *allowance);
/* If the allowance was passed, it says so in place of all that the report holds. */
void oh_allowance_report(const oh_allowance *allowance, const oh_limits *limits, oh_report *report);

#endif
