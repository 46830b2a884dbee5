/* A host that has set a locale, and prints the outcome of each scenario in a file.
 * Usage: in-locale LOCALE PROJECT FILE */
#include <locale.h>
#include <onhit.h>
#include <stdio.h>
#include <stdlib.h>

static void print_report(oh_report *report)
{
    for (uint32_t i = 0; i < oh_report_count(report); i++)
        puts(oh_report_at(report, i)->text);
    oh_report_destroy(report);
}

int main(int count, char **arguments)
{
    if (count != 4 || !setlocale(LC_ALL, arguments[1]))
        return EXIT_FAILURE;
    oh_rules_def def = oh_default_rules_def();
    def.folder = arguments[2];
    def.scenario_file = arguments[3];
    oh_rules *rules;
    oh_report *report;
    oh_status status = oh_rules_load(&def, &rules, &report);
    print_report(report);
    oh_scenario_info info;
    for (uint32_t i = 0; status == OH_OK && oh_rules_scenario(rules, i, &info) == OH_OK; i++) {
        oh_scenario_def play = oh_default_scenario_def();
        printf("%s: %s\n", info.name, oh_status_name(oh_scenario_run(rules, i, &play, &report)));
        print_report(report);
    }
    oh_rules_release(rules);
    printf("the host writes %.1f\n", 1.5);
    return status == OH_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
