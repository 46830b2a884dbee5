/* onhit reference and onhit import-tags, which only print what the library writes. */
#include "../cli.h"

int reference_command(const struct options *options)
{
    if (options->path_count)
        return complain(EXIT_USAGE, "reference takes no arguments; see onhit --help");
    return succeeded(oh_write_reference(stream_writer(stdout))) ? EXIT_PASSED : EXIT_FAILED;
}

int import_tags_command(const struct options *options)
{
    if (options->path_count != 1)
        return complain(EXIT_USAGE, "import-tags takes one file, as in onhit import-tags DefaultGameplayTags.ini");
    if (!exists(".", options->paths[0]))
        return complain(EXIT_USAGE, "there is no file '%s'", options->paths[0]);
    oh_report *report;
    bool sound = succeeded(oh_import_unreal_tags(options->paths[0], stream_writer(stdout), &report));
    print_report(stderr, &(struct project){0}, report);
    oh_report_destroy(report);
    return sound ? EXIT_PASSED : EXIT_FAILED;
}
