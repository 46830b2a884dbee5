/* The page's files over HTTP, and its messages over a WebSocket, on loopback only. */
#ifndef ONHIT_WORKBENCH_SERVER_H
#define ONHIT_WORKBENCH_SERVER_H

#include "../cli/event_json.h"

#include <uv.h>

/* The page, built in by embed.py. A NULL path ends the list. */
extern const struct page_file {
    const char *path;
    const unsigned char *bytes;
    size_t size;
} page_files[];

enum { LONGEST_SECRET = 64 };

/* Each tab has a thread of its own, which does its reading and writing, so a stalled tab stalls nobody else. The
 * callbacks run on the loop's thread. */
struct server {
    /* Every message gets one answer, in order. */
    json_t *(*on_message)(void *user, uint64_t tab, json_t *message);
    void (*on_close)(void *user, uint64_t tab);
    void *user;

    char secret[LONGEST_SECRET + 1];
    struct mg_context *context;
    uv_async_t wake;
    uv_mutex_t lock;
    struct job *jobs;
    bool closing;
};

/* Port 0 is any free one. Returns the port, or 0 having said why there is none; close the server either way. */
int server_open(struct server *server, uv_loop_t *loop, int port);
/* The loop must run again before the server's memory goes. */
void server_close(struct server *server);

#endif
