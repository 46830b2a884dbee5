/* The only code that touches files for the page. Every path is resolved, links and all, and must be in the project. */
#include "fight.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_NAME = 80, LONGEST_LINE = 400, LARGEST_FILE = 256 << 20, MOST_DIAGNOSTICS = 100 };

static bool resolve_inside(const struct project *project, const char *relative, char resolved[PATH_MAX])
{
    char root[PATH_MAX];
    char path[PATH_MAX];
    if (!realpath(project->folder, root) || !join_path(path, root, relative) || !realpath(path, resolved))
        return false;
    size_t size = strlen(root);
    return strncmp(resolved, root, size) == 0 && (resolved[size] == '/' || size == 1);
}

/* NULL for anything but a plain file: opening a pipe would stop the fight. */
static FILE *open_plain(const char *path, struct stat *status)
{
    return stat(path, status) == 0 && S_ISREG(status->st_mode) ? fopen(path, "rb") : NULL;
}

static bool has_ending(const char *name, const char *ending)
{
    return strlen(name) > strlen(ending) && strcasecmp(name + strlen(name) - strlen(ending), ending) == 0;
}

json_t *source_json(const struct project *project, const char *file, json_int_t line, json_int_t margin)
{
    char path[PATH_MAX];
    struct stat status;
    if (line < 1 || line > INT32_MAX || !resolve_inside(project, file, path) ||
        !(has_ending(path, ".lua") || has_ending(path, ".csv") || has_ending(path, ".tsv")))
        return NULL;
    FILE *stream = open_plain(path, &status);
    if (!stream)
        return NULL;
    json_int_t first = line > margin ? line - margin : 1;
    json_t *lines = json_array();
    char *text = NULL;
    size_t room = 0;
    for (json_int_t number = 1; number <= line + margin && getline(&text, &room, stream) >= 0; number++) {
        size_t length = strcspn(text, "\r\n");
        text[length < LONGEST_LINE ? length : LONGEST_LINE] = '\0';
        if (number >= first)
            json_array_append_new(lines, text_json(text));
    }
    free(text);
    fclose(stream);
    return json_pack("{sI so}", "first", first, "lines", lines);
}

json_t *report_json(const struct project *project, const oh_report *report)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < oh_report_count(report) && i < MOST_DIAGNOSTICS; i++) {
        const oh_diagnostic *diagnostic = oh_report_at(report, i);
        json_t *json = diagnostic_json(diagnostic);
        if (diagnostic->severity == OH_SEVERITY_ERROR)
            json_object_set_new(json, "source", source_json(project, diagnostic->file, diagnostic->line, 1));
        json_array_append_new(list, json);
    }
    return list;
}

static const char bad_name[] = "a name has up to 80 letters, digits, spaces, dashes and underscores";

static bool is_plain_name(const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 -_");
    return length > 0 && length <= LONGEST_NAME && !name[length];
}

json_t *shelf_list(const struct project *project, const struct shelf *shelf)
{
    char folder[PATH_MAX];
    json_t *names = json_array();
    DIR *listing = resolve_inside(project, shelf->folder, folder) ? opendir(folder) : NULL;
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (!has_ending(entry->d_name, shelf->ending))
            continue;
        char *name = need_memory(strndup(entry->d_name, strlen(entry->d_name) - strlen(shelf->ending)));
        if (is_plain_name(name))
            json_array_append_new(names, json_string(name));
        free(name);
    }
    if (listing)
        closedir(listing);
    return names;
}

/* Returns 0 or an errno. link() refuses an existing name in the same step that would create it. */
static int write_whole(const char *folder, const char *file, bool overwrite, const void *bytes, size_t size)
{
    char draft[PATH_MAX];
    char path[PATH_MAX];
    if (!join_path(draft, folder, ".onhit-XXXXXX") || !join_path(path, folder, file))
        return ENAMETOOLONG;
    int descriptor = mkstemp(draft);
    if (descriptor < 0)
        return errno;
    mode_t mask = umask(0);
    umask(mask);
    FILE *stream = need_memory(fdopen(descriptor, "wb"));
    bool written = fchmod(descriptor, 0666 & ~mask) == 0 && fwrite(bytes, 1, size, stream) == size &&
                   fflush(stream) == 0 && fsync(descriptor) == 0 && (overwrite ? rename : link)(draft, path) == 0;
    int error = written ? 0 : errno;
    fclose(stream);
    unlink(draft);
    return error;
}

json_t *shelf_write(const struct project *project, const struct shelf *shelf, const json_t *request, const void *bytes,
                    size_t size)
{
    const char *name = text_member(request, "name");
    char folder[PATH_MAX];
    char file[2 * LONGEST_NAME];
    if (!is_plain_name(name))
        return failure(bad_name);
    if (join_path(folder, project->folder, shelf->folder) && mkdir(folder, 0777) != 0 && errno != EEXIST)
        return json_pack("{so}", "error", json_sprintf("%s/ cannot be made: %s", shelf->folder, strerror(errno)));
    if (!resolve_inside(project, shelf->folder, folder))
        return json_pack("{so}", "error", json_sprintf("%s/ leads outside the project", shelf->folder));
    snprintf(file, sizeof file, "%s%s", name, shelf->ending);
    int error = write_whole(folder, file, json_is_true(json_object_get(request, "overwrite")), bytes, size);
    if (error && error != EEXIST)
        return json_pack("{so}", "error",
                         json_sprintf("%s/%s cannot be written: %s", shelf->folder, file, strerror(error)));
    return json_pack("{so sb}", "path", json_sprintf("%s/%s", shelf->folder, file), "exists", error == EEXIST);
}

void *shelf_read(const struct project *project, const struct shelf *shelf, const char *name, size_t *size,
                 const char **problem)
{
    char relative[4 * LONGEST_NAME];
    char path[PATH_MAX];
    struct stat status;
    *problem = is_plain_name(name) ? "the project has no such file that can be read" : bad_name;
    snprintf(relative, sizeof relative, "%s/%s%s", shelf->folder, name, shelf->ending);
    FILE *stream = is_plain_name(name) && resolve_inside(project, relative, path) ? open_plain(path, &status) : NULL;
    if (!stream)
        return NULL;
    void *bytes = status.st_size <= LARGEST_FILE ? need_memory(malloc((size_t)status.st_size + 1)) : NULL;
    *problem = "the file is larger than 256 MB";
    *size = bytes ? fread(bytes, 1, (size_t)status.st_size, stream) : 0;
    fclose(stream);
    return bytes;
}
