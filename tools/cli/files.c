/* Paths, and reading and writing whole files. */
#include "cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool join_path(char joined[PATH_MAX], const char *folder, const char *name)
{
    bool here = strcmp(folder, ".") == 0;
    bool ends = *folder && folder[strlen(folder) - 1] == '/';
    return snprintf(joined, PATH_MAX, "%s%s%s", here ? "" : folder, here || ends ? "" : "/", name) < PATH_MAX;
}

bool exists(const char *folder, const char *name)
{
    char path[PATH_MAX];
    struct stat link;
    return join_path(path, folder, name) && lstat(path, &link) == 0;
}

static bool ends_in(const char *name, const char *ending)
{
    const char *last = strrchr(name, '.');
    return last && strcasecmp(last, ending) == 0;
}

bool is_script(const char *name)
{
    return ends_in(name, ".lua");
}

bool is_read_by_rules(const char *name)
{
    return is_script(name) || ends_in(name, ".csv") || ends_in(name, ".tsv");
}

char *read_whole_file(const char *path, size_t most, const char *too_large, size_t *size)
{
    struct stat status;
    errno = 0;
    bool plain = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    if (plain && (size_t)status.st_size > most) {
        complain(false, "'%s' %s", path, too_large);
        return NULL;
    }
    FILE *stream = plain ? fopen(path, "rb") : NULL;
    char *bytes = stream ? need_memory(malloc((size_t)status.st_size + 1)) : NULL;
    *size = stream ? fread(bytes, 1, (size_t)status.st_size, stream) : 0;
    if (!stream || ferror(stream)) {
        complain(false, "'%s' cannot be read: %s", path, errno ? strerror(errno) : "it is not a plain file");
        free(bytes);
        bytes = NULL;
    }
    if (stream)
        (void)fclose(stream);
    return bytes;
}

bool finish_writing(FILE *stream, const char *path)
{
    bool written = stream && !ferror(stream);
    written = stream && fclose(stream) == 0 && written;
    return written || complain(false, "'%s' cannot be written: %s", path, strerror(errno));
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
    fwrite(bytes, 1, size, stream);
    if (finish_writing(stream, path))
        return true;
    (void)remove(path);
    return false;
}

void add_path(file_list *list, const char *path)
{
    list->paths = need_memory(realloc(list->paths, (list->count + 1) * sizeof *list->paths));
    list->paths[list->count++] = need_memory(strdup(path));
}

void free_file_list(file_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
}
