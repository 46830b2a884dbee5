/* Where the library's text goes, and the two commands that only print it: reference and import-tags. */
#include "designer.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static void write_to_stream(void *stream, const char *text, size_t size)
{
    (void)size;
    put_text(stream, text);
}

oh_writer stream_writer(FILE *stream)
{
    return (oh_writer){write_to_stream, stream};
}

bool succeeded(oh_status status)
{
    if (status == OH_OUT_OF_MEMORY)
        need_memory(NULL);
    return status == OH_OK;
}

bool exists(const char *folder, const char *name)
{
    char path[PATH_MAX];
    struct stat link;
    return join_path(path, folder, name) && lstat(path, &link) == 0;
}

bool create_file(const char *folder, const char *name, const char *text)
{
    return create_binary_file(folder, name, text, strlen(text));
}

bool create_binary_file(const char *folder, const char *name, const char *bytes, size_t size)
{
    char path[PATH_MAX];
    if (!join_path(path, folder, name))
        return complain(false, "the path of '%s' is too long", folder);
    /* A folder that cannot be made shows when the file is opened. */
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        (void)mkdir(path, 0777);
    }
    FILE *stream = fopen(path, "wbx");
    if (!stream)
        return complain(false, "'%s' cannot be made: %s", path, strerror(errno));
    bool written = fwrite(bytes, 1, size, stream) == size;
    if (fclose(stream) == 0 && written)
        return true;
    complain(false, "'%s' cannot be written: %s", path, strerror(errno));
    (void)remove(path);
    return false;
}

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
