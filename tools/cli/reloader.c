#include "reloader.h"

static void load(void *user)
{
    struct reloader *reloader = user;
    oh_report_destroy(reloader->report);
    oh_rules *rules = load_rules_after(reloader->latest, reloader->project, NULL, &reloader->report);
    reloader->loaded = rules != NULL;
    if (rules) {
        oh_rules_release(reloader->latest);
        reloader->latest = rules;
    }
}

static void hand_over(void *user)
{
    const struct reloader *reloader = user;
    reloader->on_edit(reloader->user, reloader->loaded ? reloader->latest : NULL, reloader->report);
}

void reloader_open(struct reloader *reloader, uv_loop_t *loop, const oh_rules *rules)
{
    reloader->latest = oh_rules_share(rules);
    watcher_open(&reloader->watcher, loop, hand_over, reloader);
    reloader->watcher.read_files = load;
    if (reloader->project)
        watcher_add(&reloader->watcher, reloader->project->folder);
}

void reloader_close(struct reloader *reloader)
{
    watcher_close(&reloader->watcher);
    oh_rules_release(reloader->latest);
    oh_report_destroy(reloader->report);
}
