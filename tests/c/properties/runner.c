#include "runner.h"

#include "../suite.h"
#include "fight.h"

#include <stdarg.h>
#include <stdlib.h>

void (*on_failure)(const char *cause);

void property_fails(const char *format, ...)
{
    char cause[2000];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (on_failure)
        on_failure(cause);
    else
        (void)fprintf(stderr, "%s\n", cause);
    abort();
}

static int setting(const char *name, int otherwise)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

seed_span seeds_to_try(int usual_count)
{
    int first = setting("ONHIT_FIRST_SEED", 1);
    return (seed_span){first, first + setting("ONHIT_SEEDS", usual_count)};
}

static void fail_the_test(const char *cause)
{
    ck_abort_msg("%s", cause);
}

int run_suite(Suite *suite)
{
    on_failure = on_failure ? on_failure : fail_the_test;
    return run_tests_of(suite);
}
