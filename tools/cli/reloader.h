/* Loading a project again after each save, for a fight that goes on. */
#ifndef ONHIT_CLI_RELOADER_H
#define ONHIT_CLI_RELOADER_H

#include "watch.h"

struct reloader {
    const struct project *project;
    /* `rules` is NULL if the edit does not load. Both are lent for the call. */
    void (*on_edit)(void *user, oh_rules *rules, const oh_report *report);
    void *user;
    struct watcher watcher;
    oh_rules *latest;  /* The last rules that loaded, which make the next load quicker. */
    oh_report *report; /* Of the last load. */
    bool loaded;
};

/* The first three members are the caller's to set. With no project, it watches nothing. */
void reloader_open(struct reloader *reloader, uv_loop_t *loop, const oh_rules *rules);
/* The loop must run again before the reloader's memory goes. */
void reloader_close(struct reloader *reloader);

#endif
