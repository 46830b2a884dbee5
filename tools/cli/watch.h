/* Hearing of saves to a project's files. */
#ifndef ONHIT_CLI_WATCH_H
#define ONHIT_CLI_WATCH_H

#include "cli.h"

#include <uv.h>

struct watcher {
    uv_loop_t *loop;
    uv_timer_t settling;
    struct watched_folder *folders;
    file_list roots;
    file_list changed; /* Since the last save. */
    file_list arrived; /* Folders, whose files were written unheard. */
    uint64_t last_change;
    uint64_t fingerprint; /* Of the files that rules may read, as they were last listed. */
    bool owes_save;
    uint32_t readings; /* Since the last save. */
    /* May be NULL. It comes before on_save, and again if a file changed in the meantime. */
    void (*read_files)(void *user);
    void (*on_save)(void *user);
    void *user;
};

void watcher_open(struct watcher *watcher, uv_loop_t *loop, void (*on_save)(void *user), void *user);
/* Watches a folder and those under it, now and as they come and go. */
void watcher_add(struct watcher *watcher, const char *folder);
/* The loop must run again before the watcher's memory goes. */
void watcher_close(struct watcher *watcher);

#endif
