#include "server.h"

#include <civetweb.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_MESSAGE = 16384 };

static const char socket_path[] = "/socket";

/* A tab's thread waits on one of these while the loop's thread does the work. */
struct job {
    struct job *next;
    uint64_t tab;
    const char *message; /* NULL: the tab has closed. */
    size_t size;
    char *answer;
    uv_sem_t done;
};

static struct job *take_jobs(struct server *server, bool closing)
{
    uv_mutex_lock(&server->lock);
    struct job *jobs = server->jobs;
    server->jobs = NULL;
    server->closing |= closing;
    uv_mutex_unlock(&server->lock);
    return jobs;
}

/* CivetWeb's threads have too little stack for deeply nested JSON, so it is read here. */
static char *answer_text(struct server *server, const struct job *job)
{
    json_t *message = job->size <= LONGEST_MESSAGE ? json_loadb(job->message, job->size, 0, NULL) : NULL;
    json_t *answer = message ? server->on_message(server->user, job->tab, message)
                             : json_pack("{ss}", "error", "a message is a JSON object of up to 16384 bytes");
    char *text = json_dumps(answer, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12));
    json_decref(answer);
    json_decref(message);
    return text;
}

static void do_jobs(struct server *server, struct job *job)
{
    for (struct job *next; job; job = next) {
        next = job->next;
        if (job->message)
            job->answer = answer_text(server, job);
        else
            server->on_close(server->user, job->tab);
        uv_sem_post(&job->done);
    }
}

static void on_wake(uv_async_t *wake)
{
    do_jobs(wake->data, take_jobs(wake->data, false));
}

/* An answer for the caller to free, or NULL if the server is closing. */
static char *ask_loop(const struct mg_connection *connection, const char *message, size_t size)
{
    struct server *server = mg_get_user_context_data(connection);
    struct job job = {.tab = (uintptr_t)connection, .message = message, .size = size};
    uv_sem_init(&job.done, 0);
    uv_mutex_lock(&server->lock);
    bool taken = !server->closing;
    if (taken) {
        job.next = server->jobs;
        server->jobs = &job;
        uv_async_send(&server->wake);
    }
    uv_mutex_unlock(&server->lock);
    if (taken)
        uv_sem_wait(&job.done);
    uv_sem_destroy(&job.done);
    return job.answer;
}

static int on_data(struct mg_connection *connection, int bits, char *data, size_t size, void *user)
{
    enum { OPCODE = 0x0f, FINAL = 0x80 };
    (void)user;
    if ((bits & OPCODE) == MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE)
        return 0;
    if (!(bits & FINAL))
        return 1;
    char *text = ask_loop(connection, data, size);
    int written = text ? mg_websocket_write(connection, MG_WEBSOCKET_OPCODE_TEXT, text, strlen(text)) : 0;
    free(text);
    return written > 0;
}

static void on_socket_close(const struct mg_connection *connection, void *user)
{
    (void)user;
    free(ask_loop(connection, NULL, 0));
}

static int respond(struct mg_connection *connection, int status, const char *type, const void *body, size_t size)
{
    mg_printf(connection,
              "HTTP/1.1 %d %s\r\nContent-Type: %s; charset=utf-8\r\nContent-Length: %zu\r\n"
              "Content-Security-Policy: default-src 'self'; frame-ancestors 'none'\r\n"
              "X-Content-Type-Options: nosniff\r\nCache-Control: no-store\r\nConnection: close\r\n\r\n",
              status, mg_get_response_code_text(connection, status), type, size);
    mg_write(connection, body, size);
    return status;
}

static int refuse(struct mg_connection *connection, int status, const char *cause)
{
    return respond(connection, status, "text/plain", cause, strlen(cause));
}

/* Another site's page can reach a loopback port, by its address or through a name of its own that points there. */
static bool is_own(const struct mg_connection *connection)
{
    const char *host = mg_get_header(connection, "Host");
    const char *origin = mg_get_header(connection, "Origin");
    int port = mg_get_request_info(connection)->server_port;
    const char *const names[] = {"127.0.0.1", "localhost"};
    for (size_t i = 0; host && i < sizeof names / sizeof names[0]; i++) {
        char own[64];
        snprintf(own, sizeof own, port == 80 ? "http://%s" : "http://%s:%d", names[i], port);
        if (strcasecmp(host, own + strlen("http://")) == 0)
            return !origin || strcasecmp(origin, own) == 0;
    }
    return false;
}

/* Other accounts on this computer can reach the port too. How long this takes tells them nothing. */
static bool knows_secret(const struct mg_connection *connection)
{
    const struct server *server = mg_get_user_context_data(connection);
    const char *query = mg_get_request_info(connection)->query_string;
    char given[sizeof server->secret] = {0};
    if (!query || mg_get_var(query, strlen(query), "secret", given, sizeof given) < 0)
        return false;
    int difference = 0;
    for (size_t i = 0; i < sizeof given; i++)
        difference |= given[i] ^ server->secret[i];
    return difference == 0;
}

static bool choose_secret(struct server *server)
{
    enum { SHORTEST_SECRET = 16 };
    const char *own = getenv("ONHIT_SECRET");
    if (own) {
        size_t length = strspn(own, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
        if (own[length] || length < SHORTEST_SECRET || length > LONGEST_SECRET)
            return complain(0, "ONHIT_SECRET takes %d to %d letters and digits", SHORTEST_SECRET, LONGEST_SECRET);
        memcpy(server->secret, own, length);
        return true;
    }
    unsigned long long drawn[2];
    if (uv_random(NULL, NULL, drawn, sizeof drawn, 0, NULL) != 0)
        return complain(0, "the system gave no random bytes for the address's secret; set ONHIT_SECRET");
    snprintf(server->secret, sizeof server->secret, "%016llx%016llx", drawn[0], drawn[1]);
    return true;
}

/* Sees every request first. Only the WebSocket's is left to CivetWeb, which has no folder to serve. */
static int on_request(struct mg_connection *connection)
{
    const struct mg_request_info *request = mg_get_request_info(connection);
    const char *path = request->local_uri ? request->local_uri : "";
    if (!is_own(connection))
        return refuse(connection, 403, "The workbench answers only its own page.\n");
    if (strcmp(request->request_method, "GET") != 0)
        return refuse(connection, 405, "The workbench answers only GET.\n");
    if ((strcmp(path, socket_path) == 0 || strcmp(path, "/") == 0) && !knows_secret(connection))
        return refuse(connection, 403, "Open the whole address that onhit play printed, with its secret.\n");
    if (strcmp(path, socket_path) == 0)
        return 0;
    for (const struct page_file *file = page_files; file->path; file++)
        if (strcmp(file->path, strcmp(path, "/") == 0 ? "/index.html" : path) == 0)
            return respond(connection, 200, mg_get_builtin_mime_type(file->path), file->bytes, file->size);
    return refuse(connection, 404, "The workbench has no such page.\n");
}

int server_open(struct server *server, uv_loop_t *loop, int port)
{
    uv_mutex_init(&server->lock);
    uv_async_init(loop, &server->wake, on_wake);
    server->wake.data = server;
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", port);
    const char *options[] = {
        "listening_ports", address, "num_threads", "32", "tcp_nodelay", "1", "enable_websocket_ping_pong", "yes", NULL};
    mg_init_library(MG_FEATURES_WEBSOCKET);
    if (!choose_secret(server))
        return 0;
    server->context = mg_start(&(struct mg_callbacks){.begin_request = on_request}, server, options);
    struct mg_server_port bound;
    if (!server->context || mg_get_server_ports(server->context, 1, &bound) != 1)
        return complain(0, "port %d is in use or not allowed; choose another with --port, or leave that out", port);
    mg_set_websocket_handler(server->context, socket_path, NULL, NULL, on_data, on_socket_close, NULL);
    return bound.port;
}

void server_close(struct server *server)
{
    do_jobs(server, take_jobs(server, true));
    mg_stop(server->context);
    mg_exit_library();
    uv_close((uv_handle_t *)&server->wake, NULL);
    uv_mutex_destroy(&server->lock);
}
