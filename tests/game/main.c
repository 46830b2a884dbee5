/* Runs the sample game through the public interface, as a game would. */
#include "../c/suite.h"
#include "game.h"

#include <stdio.h>
#include <stdlib.h>

oh_rules *load_game(void)
{
    oh_rules_def def = oh_default_rules_def();
    def.folder = GAME_FOLDER;
    oh_rules *rules;
    oh_report *report;
    oh_rules_load(&def, &rules, &report);
    for (uint32_t i = 0; i < oh_report_count(report); i++)
        (void)fprintf(stderr, "%s\n", oh_report_at(report, i)->text);
    oh_report_destroy(report);
    if (!rules)
        exit(EXIT_FAILURE);
    return rules;
}

int main(void)
{
    Suite *suite = suite_create("sample game");
    suite_add_tcase(suite, encounter_tests());
    suite_add_tcase(suite, host_tests());
    suite_add_tcase(suite, soak_tests());
    return run_tests_of(suite);
}
