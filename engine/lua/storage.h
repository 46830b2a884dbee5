/* Where files come from: the host's oh_files, or the disk if that is zeroed. */
#ifndef OH_LUA_STORAGE_H
#define OH_LUA_STORAGE_H

#include "core/text.h"

/* Zero it and set the arena's allocator to begin. */
struct oh_listing {
    oh_arena arena;
    OH_ARRAY(const char *) names;
    bool failed; /* Memory ran out. */
};

/* One step of a walk down from a project's top. Set `parent` to begin. */
typedef struct oh_folder {
    const struct oh_folder *parent;
    uint64_t device, inode;
} oh_folder;

/* What goes between a folder and a name in it. */
const char *oh_storage_separator(const char *folder);
bool oh_storage_has_file(const oh_files *files, const char *path);
/* False if the path is known to be no folder, or to be one that the walk is already inside. */
bool oh_storage_enter(const oh_files *files, const char *path, oh_folder *folder);
/* Appends the file's path from `root`, following links. False if it lies outside. */
bool oh_storage_path_inside(const oh_files *files, const char *root, const char *path, oh_text *inside);

/* These two return why they could not, or NULL. */
/* A file of more than `most` bytes is not read in full, and *size is then some number above that. */
const char *oh_storage_read(const oh_files *files, const char *path, size_t most, oh_text *text, size_t *size);
/* Gives the names in order, each once. */
const char *oh_storage_list(const oh_files *files, const char *folder, oh_listing *listing);
void oh_listing_free(oh_listing *listing);

#endif
