/* Folders are watched, not files, since many editors save by writing a new file and renaming it over the old. */
#include "watch.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

/* Files must lie still for the settling time both before they are read and after. */
enum { SETTLING_MILLISECONDS = 10, PATIENCE_MILLISECONDS = 1000, MOST_READINGS = 4, MOST_FOLDERS = 2000 };

struct watched_folder {
    uv_fs_event_t event;
    struct watched_folder *next;
};

static void free_handle(uv_handle_t *handle)
{
    free(handle);
}

static void close_folders(struct watched_folder *folder)
{
    for (; folder; folder = folder->next)
        uv_close((uv_handle_t *)&folder->event, free_handle);
}

static bool has_path(const file_list *list, const char *path)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->paths[i], path) == 0)
            return true;
    return false;
}

static void on_change(uv_fs_event_t *event, const char *name, int kind, int status);

/* A save to a linked file is heard only in the folder where it really is. */
static void add_link_target(file_list *folders, const char *path)
{
    char real[PATH_MAX];
    if (!realpath(path, real))
        return;
    char *slash = strrchr(real, '/');
    slash[slash == real] = '\0';
    if (!has_path(folders, real))
        add_path(folders, real);
}

static void list_file(struct watcher *watcher, file_list *folders, const char *path)
{
    uv_fs_t request;
    if (uv_fs_lstat(watcher->loop, &request, path, NULL) == 0) {
        const uv_stat_t *file = &request.statbuf;
        uint64_t facts[] = {file->st_ino, file->st_size, (uint64_t)file->st_ctim.tv_sec,
                            (uint64_t)file->st_ctim.tv_nsec};
        watcher->fingerprint += XXH3_64bits_withSeed(path, strlen(path), XXH3_64bits(facts, sizeof facts));
        if (S_ISLNK(file->st_mode))
            add_link_target(folders, path);
    }
    uv_fs_req_cleanup(&request);
    for (size_t i = 0; i < watcher->arrived.count; i++)
        if (strncmp(path, watcher->arrived.paths[i], strlen(watcher->arrived.paths[i])) == 0)
            add_path(&watcher->changed, path);
}

/* Breadth first, so that under a huge tree it is the deepest folders that go unwatched. */
static void watch_tree(struct watcher *watcher, const char *root)
{
    file_list folders = {0};
    add_path(&folders, root);
    for (size_t i = 0; i < folders.count; i++) {
        struct watched_folder *folder = need_memory(calloc(1, sizeof *folder));
        uv_fs_event_init(watcher->loop, &folder->event);
        folder->event.data = watcher;
        folder->next = watcher->folders;
        watcher->folders = folder;
        int status = uv_fs_event_start(&folder->event, on_change, folders.paths[i], 0);
        if (status && status != UV_ENOENT && status != UV_EACCES)
            complain(EXIT_FAILED, "'%s' cannot be watched: %s", folders.paths[i], uv_strerror(status));
        DIR *listing = opendir(folders.paths[i]);
        for (const struct dirent *entry; listing && folders.count < MOST_FOLDERS && (entry = readdir(listing));) {
            char path[PATH_MAX];
            if (entry->d_name[0] == '.' || strcmp(entry->d_name, "node_modules") == 0 ||
                !join_path(path, folders.paths[i], entry->d_name))
                continue;
            if (is_folder(path))
                add_path(&folders, path);
            else if (is_read_by_rules(path))
                list_file(watcher, &folders, path);
        }
        if (listing)
            closedir(listing);
    }
    if (folders.count >= MOST_FOLDERS)
        complain(EXIT_FAILED, "'%s' has too many folders, so saves are noticed only in the nearest %d", root,
                 MOST_FOLDERS);
    free_file_list(&folders);
}

/* An editor moves the old file away or empties it, and then writes whole blocks. What it has so far may well load, and
 * the reload would end the instances of every definition that is still to come. */
static bool may_be_half_written(const file_list *changed)
{
    enum { BLOCK = 4096 };
    struct stat file;
    for (size_t i = 0; i < changed->count; i++)
        if (stat(changed->paths[i], &file) != 0 || file.st_size % BLOCK == 0)
            return true;
    return false;
}

/* Returns whether the files differ from those of the last time. */
static bool watch_afresh(struct watcher *watcher)
{
    uint64_t before = watcher->fingerprint;
    watcher->fingerprint = 0;
    /* The new watches start before the old ones end, so that no save falls between. */
    struct watched_folder *old = watcher->folders;
    watcher->folders = NULL;
    for (size_t i = 0; i < watcher->roots.count; i++)
        watch_tree(watcher, watcher->roots.paths[i]);
    close_folders(old);
    free_file_list(&watcher->arrived);
    watcher->arrived = (file_list){0};
    return watcher->fingerprint != before;
}

static void on_still_settled(uv_timer_t *timer)
{
    struct watcher *watcher = timer->data;
    free_file_list(&watcher->changed);
    watcher->changed = (file_list){0};
    watcher->owes_save = false;
    watcher->readings = 0;
    watcher->on_save(watcher->user);
}

static bool should_wait(const struct watcher *watcher)
{
    return uv_now(watcher->loop) - watcher->last_change < PATIENCE_MILLISECONDS &&
           may_be_half_written(&watcher->changed);
}

static void on_settled(uv_timer_t *timer)
{
    struct watcher *watcher = timer->data;
    bool waits = should_wait(watcher);
    if (!waits) {
        watcher->owes_save |= watch_afresh(watcher);
        /* That lists the files of new folders, which may be half written too. */
        waits = should_wait(watcher);
    }
    if (waits) {
        uv_timer_start(timer, on_settled, SETTLING_MILLISECONDS, 0);
        return;
    }
    if (!watcher->owes_save)
        return;
    if (watcher->read_files)
        watcher->read_files(watcher->user);
    /* A save that began during the reading has not been heard yet, and will start the timer over. A file that is
     * written without pause, such as a log, must not hold an edit back for good. */
    uv_update_time(watcher->loop);
    if (++watcher->readings < MOST_READINGS)
        uv_timer_start(timer, on_still_settled, SETTLING_MILLISECONDS, 0);
    else
        on_still_settled(timer);
}

static bool is_watched(const struct watcher *watcher, const char *path)
{
    for (struct watched_folder *folder = watcher->folders; folder; folder = folder->next) {
        char watched[PATH_MAX];
        size_t size = sizeof watched;
        if (uv_fs_event_getpath(&folder->event, watched, &size) == 0 && strcmp(watched, path) == 0)
            return true;
    }
    return false;
}

static void on_change(uv_fs_event_t *event, const char *name, int kind, int status)
{
    struct watcher *watcher = event->data;
    char folder[PATH_MAX];
    char path[PATH_MAX];
    size_t size = sizeof folder;
    if (status != 0 || !name || strchr(".#~", name[0]) || uv_fs_event_getpath(event, folder, &size) != 0 ||
        !join_path(path, folder, name))
        return;
    /* A folder that has gone may have held scripts. */
    bool of_folder = kind & UV_RENAME && (is_folder(path) || is_watched(watcher, path));
    if (!of_folder && !is_read_by_rules(name))
        return;
    file_list *heard = of_folder ? &watcher->arrived : &watcher->changed;
    if (!has_path(heard, path))
        add_path(heard, path);
    watcher->owes_save |= !of_folder;
    watcher->last_change = uv_now(watcher->loop);
    uv_timer_start(&watcher->settling, on_settled, SETTLING_MILLISECONDS, 0);
}

void watcher_open(struct watcher *watcher, uv_loop_t *loop, void (*on_save)(void *user), void *user)
{
    *watcher = (struct watcher){.loop = loop, .on_save = on_save, .user = user};
    uv_timer_init(loop, &watcher->settling);
    watcher->settling.data = watcher;
}

void watcher_add(struct watcher *watcher, const char *folder)
{
    if (has_path(&watcher->roots, folder))
        return;
    add_path(&watcher->roots, folder);
    watch_tree(watcher, folder);
}

void watcher_close(struct watcher *watcher)
{
    close_folders(watcher->folders);
    uv_close((uv_handle_t *)&watcher->settling, NULL);
    free_file_list(&watcher->roots);
    free_file_list(&watcher->arrived);
    free_file_list(&watcher->changed);
}

struct repeated {
    const struct options *options;
    int (*command)(const struct options *);
    struct watcher watcher;
};

static void say_watching(void)
{
    fflush(stdout);
    fprintf(stderr, "%swatching for saves; Ctrl-C stops%s\n", ink(stderr, FAINT), ink(stderr, PLAIN));
}

static void go_again(void *user)
{
    const struct repeated *repeated = user;
    bool terminal = *ink(stdout, PLAIN);
    if (!repeated->options->json)
        fputs(terminal ? "\033[H\033[2J" : "\n", stdout);
    repeated->command(repeated->options);
    say_watching();
}

static void watch_around(struct watcher *watcher, const struct options *options, const char *path)
{
    char folder[PATH_MAX];
    /* Some commands take a definition's name. */
    path = path && realpath(path, folder) ? path : NULL;
    struct project project = find_project(options, path);
    if (project.found)
        watcher_add(watcher, project.folder);
    if (!path || (project.found && !options->project) || !realpath(path, folder))
        return;
    char *slash = strrchr(folder, '/');
    if (slash && !is_folder(folder))
        slash[slash == folder] = '\0';
    watcher_add(watcher, folder);
}

int watch_command(const struct options *options, int (*command)(const struct options *))
{
    struct repeated repeated = {options, command};
    uv_loop_t *loop = need_memory(uv_default_loop());
    watcher_open(&repeated.watcher, loop, go_again, &repeated);
    for (int i = 0; i < options->path_count || i == 0; i++)
        watch_around(&repeated.watcher, options, options->path_count ? options->paths[i] : NULL);
    int status = command(options);
    if (status != EXIT_USAGE) {
        say_watching();
        uv_run(loop, UV_RUN_DEFAULT);
    }
    watcher_close(&repeated.watcher);
    uv_run(loop, UV_RUN_DEFAULT);
    uv_loop_close(loop);
    return status;
}
