/* onhit new: writes the template into a folder, unless any of its files is already there. */
#include "designer.h"

#include <string.h>

static bool is_free(const char *folder, const char *name)
{
    char part[PATH_MAX];
    char path[PATH_MAX];
    for (size_t size = 0; name[size];) {
        size += 1 + strcspn(name + size + 1, "/");
        (void)snprintf(part, sizeof part, "%.*s", (int)size, name);
        if (exists(folder, part) && join_path(path, folder, part) && !(name[size] && is_folder(path)))
            return complain(false, "'%s' is already there", path);
    }
    return true;
}

static void print_step(const struct options *options, const char *command, const char *purpose)
{
    /* A path from the old folder would not lead there from the new one. */
    bool travels = *options->program == '/' || !strchr(options->program, '/');
    fputs("  ", stdout);
    put_shell_word(stdout, travels ? options->program : "onhit");
    printf(" %-26s %s# %s%s\n", command, ink(stdout, FAINT), purpose, ink(stdout, PLAIN));
}

int new_command(const struct options *options)
{
    if (options->path_count != 1 || !*options->paths[0])
        return complain(EXIT_USAGE, "new takes the folder to make, as in onhit new my-game");
    const char *folder = options->paths[0];
    bool all_free = is_free(folder, ".onhit/types.lua");
    for (const struct template_file *file = template_files; file->path; file++)
        all_free = is_free(folder, file->path) && all_free;
    if (!all_free)
        return complain(EXIT_FAILED, "new never overwrites, so it wrote nothing; choose another folder");
    for (const struct template_file *file = template_files; file->path; file++)
        if (!create_file(folder, file->path, file->text))
            return EXIT_FAILED;
    struct project project = find_project(&(struct options){.project = folder}, NULL);
    if (!write_types(&project, false))
        return EXIT_FAILED;
    fputs("Made a project. Next:\n  cd ", stdout);
    put_shell_word(stdout, folder);
    putchar('\n');
    print_step(options, "test", "run its scenarios");
    print_step(options, "run --encounter Skirmish", "watch a fight");
    return EXIT_PASSED;
}
