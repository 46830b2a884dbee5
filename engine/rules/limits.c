#include "rules/limits.h"

#include "core/text.h"

static const struct limit {
    const char *name;
    size_t offset;
    double greatest;
} all[] = {
#define X(key, standard, greatest, meaning) {#key, offsetof(oh_limits, key), greatest},
    OH_LIMITS(X)
#undef X
};

_Static_assert(sizeof(oh_limits) == OH_COUNT(all) * sizeof(double), "the header and the table have the same limits");

oh_limits oh_default_limits(void)
{
    return (oh_limits)
    {
#define X(key, standard, greatest, meaning) .key = (standard),
        OH_LIMITS(X)
#undef X
    };
}

oh_limits oh_untrusted_limits(void)
{
    oh_limits limits = oh_default_limits();
    limits.call_seconds = 1;
    return limits;
}

oh_limits oh_no_limits(void)
{
    return (oh_limits)
    {
#define X(key, standard, greatest, meaning) .key = INFINITY,
        OH_LIMITS(X)
#undef X
    };
}

void oh_limits_fit(oh_limits *limits, const oh_limits *ceiling, oh_place place, oh_report *report)
{
    for (const struct limit *limit = all; limit < all + OH_COUNT(all); limit++) {
        double *value = (double *)((char *)limits + limit->offset);
        double most = *(const double *)((const char *)ceiling + limit->offset);
        if (*value > limit->greatest) {
            oh_report_error(report, OH_CODE_BAD_VALUE, place, "'%s' can be at most %s", limit->name,
                            OH_NUMBER(limit->greatest));
            *value = limit->greatest;
        }
        /* A ceiling that is negative or not a number allows nothing. */
        if (!(*value <= most))
            *value = most > 0 ? most : 0;
    }
}
