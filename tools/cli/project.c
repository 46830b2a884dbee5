/* Finding the project and its scenario files, and loading them. */
#include "cli.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

bool is_project(const char *folder)
{
    char settings[PATH_MAX];
    return join_path(settings, folder, "onhit.lua") && access(settings, F_OK) == 0;
}

static void shorten(char folder[PATH_MAX])
{
    char current[PATH_MAX];
    size_t size = getcwd(current, sizeof current) ? strlen(current) : 0;
    if (size && strcmp(folder, current) == 0)
        memcpy(folder, ".", 2);
    else if (size && strncmp(folder, current, size) == 0 && folder[size] == '/')
        memmove(folder, folder + size + 1, strlen(folder + size));
}

struct project find_project(const struct options *options, const char *path)
{
    struct project project = {0};
    const char *start = path ? path : ".";
    if (!realpath(options->project ? options->project : start, project.folder))
        return project;
    for (;;) {
        project.found = options->project || is_project(project.folder);
        char *slash = strrchr(project.folder, '/');
        if (project.found || !slash || !slash[1])
            break;
        slash[slash == project.folder] = '\0';
    }
    shorten(project.folder);
    return project;
}

bool is_same_project(const struct project *a, const struct project *b)
{
    return a->found && b->found && strcmp(a->folder, b->folder) == 0;
}

bool need_project(const struct options *options, struct project *project)
{
    *project = find_project(options, NULL);
    if (!project->found)
        complain(EXIT_USAGE,
                 "there is no onhit.lua in this folder or above it; go to a project, or name one with --project");
    return project->found;
}

oh_rules *load_rules_after(const oh_rules *previous, const struct project *project, const char *file,
                           oh_report **report)
{
    oh_rules_def def = oh_default_rules_def();
    oh_rules *rules;
    def.folder = project->found ? project->folder : NULL;
    def.scenario_file = file;
    def.previous = previous;
    succeeded(oh_rules_load(&def, &rules, report));
    return rules;
}

oh_rules *load_rules(const struct project *project, const char *file, oh_report **report)
{
    return load_rules_after(NULL, project, file, report);
}

bool matches_filter(const struct options *options, const char *name)
{
    for (const char *next = name; options->filter && *next; next++)
        if (strncasecmp(next, options->filter, strlen(options->filter)) == 0)
            return true;
    return !options->filter || !*options->filter;
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool add_folder(file_list *list, const char *folder)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, by_name);
    if (count < 0)
        return complain(false, "the folder '%s' cannot be read: %s", folder, strerror(errno));
    bool sound = true;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        char path[PATH_MAX];
        struct stat link;
        /* Editors' lock and backup files start with a dot, a hash or a tilde. Links to folders could loop. */
        if (!strchr(".#~", name[0]) && strcmp(name, "onhit.lua") != 0 && join_path(path, folder, name) &&
            lstat(path, &link) == 0) {
            if (S_ISDIR(link.st_mode))
                sound = add_folder(list, path) && sound;
            else if (is_script(name))
                add_path(list, path);
        }
        free(entries[i]);
    }
    free(entries);
    return sound;
}

bool add_scenario_files(file_list *list, const char *path)
{
    if (is_folder(path))
        return add_folder(list, path);
    if (access(path, F_OK) != 0)
        return complain(false, "there is no file or folder '%s'", path);
    add_path(list, path);
    return true;
}

bool add_test_files(file_list *files, const struct project *project)
{
    char tests[PATH_MAX];
    return !project->found || !join_path(tests, project->folder, "tests") || !is_folder(tests) ||
           add_scenario_files(files, tests);
}
