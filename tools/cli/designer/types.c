/* onhit types: keeps the editor's definitions in .onhit/, which --watch does not look at. */
#include "designer.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char types_file[] = ".onhit/types.lua";
static const char settings_file[] = ".luarc.json";

struct destination {
    const char *folder;
    bool written;
};

/* It is renamed into place, so that an editor never reads half of it. */
static void replace_types(void *user, const char *text, size_t size)
{
    struct destination *destination = user;
    char name[64];
    char draft[PATH_MAX];
    char path[PATH_MAX];
    (void)size;
    (void)snprintf(name, sizeof name, ".onhit/types.%ld.new", (long)getpid());
    if (!create_file(destination->folder, name, text) || !join_path(draft, destination->folder, name))
        return;
    destination->written = join_path(path, destination->folder, types_file) && rename(draft, path) == 0;
    if (destination->written)
        return;
    complain(false, "'%s' cannot be replaced: %s", path, strerror(errno));
    (void)remove(draft);
}

static void print_errors(void *user, const struct project *project, const oh_report *report)
{
    (void)user;
    for (uint32_t i = 0; i < oh_report_count(report); i++)
        if (oh_report_at(report, i)->severity == OH_SEVERITY_ERROR)
            print_diagnostic(stderr, project, oh_report_at(report, i));
}

static void tell(const struct project *project, const char *name)
{
    char path[PATH_MAX];
    fputs("wrote ", stdout);
    put_text(stdout, join_path(path, project->folder, name) ? path : name);
    putchar('\n');
}

static bool add_settings(const struct project *project, bool tells)
{
    if (exists(project->folder, settings_file) || exists(project->folder, ".luarc.jsonc"))
        return true;
    const struct template_file *settings = template_files;
    while (strcmp(settings->path, settings_file) != 0)
        settings++;
    bool written = create_file(project->folder, settings_file, settings->text);
    if (written && tells)
        tell(project, settings_file);
    return written;
}

bool write_types(const struct project *project, bool tells)
{
    struct surveyed found = survey_project(project, NULL, print_errors, NULL);
    struct destination destination = {project->folder, false};
    if (found.survey)
        succeeded(oh_write_types(found.survey, (oh_writer){replace_types, &destination}));
    else
        complain(false, "the project has mistakes, so its types stay as they were");
    oh_survey_destroy(found.survey);
    if (!destination.written)
        return false;
    if (tells)
        tell(project, types_file);
    /* The folder keeps itself out of version control. */
    return (exists(project->folder, ".onhit/.gitignore") || create_file(project->folder, ".onhit/.gitignore", "*\n")) &&
           add_settings(project, tells) && found.whole;
}

int types_command(const struct options *options)
{
    struct project project;
    if (options->path_count)
        return complain(EXIT_USAGE, "types takes no arguments; to name a project, use --project");
    if (!need_project(options, &project))
        return EXIT_USAGE;
    return write_types(&project, true) ? EXIT_PASSED : EXIT_FAILED;
}
