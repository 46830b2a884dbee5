/* onhit describe: a definition's tooltip. */
#include "../cli.h"

int describe_command(const struct options *options)
{
    oh_tooltip_def def = oh_default_tooltip_def();
    uint64_t stacks = def.stacks;
    struct project project;
    if (options->path_count != 1)
        return complain(EXIT_USAGE, "describe takes one name, as in onhit describe Whetstone --stacks 3");
    if (options->stacks && !read_whole(options->stacks, '\0', 1, 1000000000, &stacks))
        return complain(EXIT_USAGE, "--stacks takes a whole number from 1 to 1000000000, but got '%s'",
                        options->stacks);
    if (options->level && !read_number(options->level, &def.level))
        return complain(EXIT_USAGE, "--level takes a number, but got '%s'", options->level);
    if (!need_project(options, &project))
        return EXIT_USAGE;
    def.stacks = (uint32_t)stacks;
    oh_report *report;
    oh_rules *rules = load_rules(&project, NULL, &report);
    bool sound = rules != NULL;
    if (rules) {
        oh_report_destroy(report);
        sound = succeeded(oh_write_tooltip(rules, options->paths[0], &def, stream_writer(stdout), &report));
    }
    print_report(stderr, &project, report);
    oh_report_destroy(report);
    oh_rules_release(rules);
    return sound ? EXIT_PASSED : EXIT_FAILED;
}
