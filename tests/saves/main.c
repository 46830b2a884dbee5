/* Saves and recordings, through the public interface.
 *
 * ONHIT_SEEDS=N tries N seeds for each test of random fights, from ONHIT_FIRST_SEED on. `--make-fixtures FOLDER` writes
 * a save and a recording of this build's format. */
#include "../c/properties/runner.h"
#include "support.h"

#include <stdlib.h>
#include <string.h>

enum { USUAL_SEEDS = 6 };

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], "--make-fixtures") == 0) {
        make_fixtures(argv[2]);
        return EXIT_SUCCESS;
    }
    seed_span seeds = seeds_to_try(USUAL_SEEDS);
    TCase *groups[] = {save_tests(),
                       old_state_tests(),
                       recording_tests(),
                       scenario_tests(),
                       fixture_tests(),
                       forgery_tests(),
                       random_tests(seeds.first, seeds.end - seeds.first)};
    Suite *suite = suite_create("saves");
    for (uint32_t i = 0; i < COUNT(groups); i++) {
        tcase_set_timeout(groups[i], 120);
        suite_add_tcase(suite, groups[i]);
    }
    return run_suite(suite);
}
