#include "lua/storage.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_disk(const oh_files *files)
{
    return !files->read;
}

const char *oh_storage_separator(const char *folder)
{
    return *folder && folder[strlen(folder) - 1] != '/' ? "/" : "";
}

bool oh_storage_has_file(const oh_files *files, const char *path)
{
    struct stat status;
    return is_disk(files) ? stat(path, &status) == 0 && S_ISREG(status.st_mode) : files->size(files->user, path) >= 0;
}

bool oh_storage_enter(const oh_files *files, const char *path, oh_folder *folder)
{
    struct stat status;
    if (!is_disk(files))
        return !oh_storage_has_file(files, path);
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        return false;
    folder->device = status.st_dev;
    folder->inode = status.st_ino;
    for (const oh_folder *above = folder->parent; above; above = above->parent)
        if (above->inode == folder->inode && above->device == folder->device)
            return false;
    return true;
}

static bool append_rest(const char *root, const char *path, oh_text *inside)
{
    size_t size = strlen(root);
    const char *separator = oh_storage_separator(root);
    if (strncmp(path, root, size) != 0 || strncmp(path + size, separator, strlen(separator)) != 0)
        return false;
    oh_text_format(inside, "%s", path + size + strlen(separator));
    return true;
}

bool oh_storage_path_inside(const oh_files *files, const char *root, const char *path, oh_text *inside)
{
    if (!is_disk(files))
        return append_rest(root, path, inside);
    char *real_root = realpath(*root ? root : ".", NULL);
    char *real_path = realpath(path, NULL);
    bool found = real_root && real_path && append_rest(real_root, real_path, inside);
    free(real_root);
    free(real_path);
    return found;
}

static const char *read_open_file(int file, size_t most, oh_text *text)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "it is not a plain file";
    /* Asking for a byte more than it should have shows, with no second call, that it has not grown. */
    size_t stated = (uintmax_t)status.st_size < most ? (size_t)status.st_size : most;
    while (text->size <= most && oh_text_reserve(text, text->size < stated ? stated + 1 - text->size : BUFSIZ)) {
        ssize_t size = read(file, text->bytes + text->size, text->capacity - 1 - text->size);
        if (size < 0 && errno != EINTR)
            return strerror(errno);
        text->size += size > 0 ? (uint32_t)size : 0;
        text->bytes[text->size] = '\0';
        if (!size || (text->size == stated && size > 0))
            break;
    }
    return NULL;
}

static const char *read_from_disk(const char *path, size_t most, oh_text *text)
{
    /* Opening a pipe must not wait for a writer. */
    int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0)
        return strerror(errno);
    const char *fault = read_open_file(file, most, text);
    (void)close(file);
    return fault;
}

const char *oh_storage_read(const oh_files *files, const char *path, size_t most, oh_text *text, size_t *size)
{
    if (is_disk(files)) {
        const char *fault = read_from_disk(path, most, text);
        *size = text->size;
        return fault;
    }
    int64_t stated = files->size(files->user, path);
    if (stated < 0)
        return "the game has no such file";
    *size = (size_t)stated;
    if (*size > most)
        return NULL;
    text->failed = !oh_array_grow(&text->allocator, (void *)&text->bytes, &text->capacity, 1, *size + 1);
    if (text->failed)
        return NULL;
    text->size = (uint32_t)*size;
    text->bytes[*size] = '\0';
    return files->read(files->user, path, text->bytes, *size) ? NULL : "the game failed to read it";
}

void oh_listing_add(oh_listing *listing, const char *name)
{
    size_t size = listing && name ? strcspn(name, "/") : 0;
    if (!size)
        return;
    char *copy = oh_arena_copy(&listing->arena, name, size + 1);
    if (copy)
        copy[size] = '\0';
    listing->failed |= !copy || !OH_ARRAY_PUSH(&listing->arena.allocator, listing->names, copy);
}

static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char *oh_storage_list(const oh_files *files, const char *folder, oh_listing *listing)
{
    if (is_disk(files)) {
        DIR *stream = opendir(folder);
        if (!stream)
            return strerror(errno);
        for (const struct dirent *entry; (entry = readdir(stream));)
            oh_listing_add(listing, entry->d_name);
        closedir(stream);
    } else {
        files->list(files->user, folder, listing);
    }
    const char **names = listing->names.items;
    if (listing->names.count)
        qsort((void *)names, listing->names.count, sizeof *names, compare_names);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < listing->names.count; i++)
        if (!kept || strcmp(names[kept - 1], names[i]) != 0)
            names[kept++] = names[i];
    listing->names.count = kept;
    return NULL;
}

void oh_listing_free(oh_listing *listing)
{
    OH_ARRAY_FREE(&listing->arena.allocator, listing->names);
    oh_arena_free(&listing->arena);
}
