/* Saves and recordings, through the public interface.
 *
 * ONHIT_SEEDS=N tries N seeds for each test of random fights, from ONHIT_FIRST_SEED on. `--make-fixtures FOLDER` writes
 * a save and a recording of this build's format. */
#include "support.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { USUAL_SEEDS = 6 };

static bool testing;

void property_fails(const char *format, ...)
{
    char cause[2000];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (testing)
        ck_abort_msg("%s", cause);
    (void)fprintf(stderr, "%s\n", cause);
    abort();
}

static int setting(const char *name, int otherwise)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], "--make-fixtures") == 0) {
        make_fixtures(argv[2]);
        return EXIT_SUCCESS;
    }
    testing = true;
    TCase *groups[] = {save_tests(), recording_tests(), scenario_tests(), fixture_tests(),
                       random_tests(setting("ONHIT_FIRST_SEED", 1), setting("ONHIT_SEEDS", USUAL_SEEDS))};
    Suite *suite = suite_create("saves");
    for (uint32_t i = 0; i < COUNT(groups); i++) {
        tcase_set_timeout(groups[i], 120);
        suite_add_tcase(suite, groups[i]);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
