/* Each thread has its own worlds and tallies. They share only the rules, and a counter that hands out seeds about once
 * a millisecond. Seeds go out in order and each is finished, so whenever the work stops it covers one range. */
#include "sim.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>

enum { MILLISECOND = 1000000, REDRAW_MILLISECONDS = 100, BAR_WIDTH = 30, LARGEST_BATCH = 1024 };

struct crew {
    const struct plan *plan;
    struct seed_range seeds;
    atomic_uint_fast64_t claimed, finished;
    atomic_size_t working;
    atomic_int stop_signal;
    uint64_t began, stopped;
    uv_async_t done;
    uv_timer_t redraw;
    uv_signal_t signals[2];
};

struct worker {
    struct crew *crew;
    uv_thread_t thread;
    json_t *tallies;
};

static void play_batches(struct crew *crew, struct arena **arenas, struct tally *tallies)
{
    for (uint64_t batch = 1; !atomic_load(&crew->stop_signal);) {
        uint64_t began = uv_hrtime();
        uint64_t first = atomic_fetch_add(&crew->claimed, batch);
        if (first >= crew->seeds.count)
            return;
        uint64_t count = batch < crew->seeds.count - first ? batch : crew->seeds.count - first;
        for (uint64_t seed = crew->seeds.first + first; seed < crew->seeds.first + first + count; seed++) {
            struct fight_result baseline = arena_fight(arenas[0], seed);
            tally_add_fight(&tallies[0], &baseline, &baseline);
            for (size_t i = 1; i < crew->plan->count; i++) {
                struct fight_result fight = arena_fight(arenas[i], seed);
                tally_add_fight(&tallies[i], &fight, &baseline);
            }
        }
        atomic_fetch_add(&crew->finished, count);
        if (uv_hrtime() - began < MILLISECOND && batch < LARGEST_BATCH)
            batch *= 2;
    }
}

static void work(void *argument)
{
    struct worker *worker = argument;
    const struct plan *plan = worker->crew->plan;
    struct tally *tallies = need_memory(calloc(plan->count, sizeof *tallies));
    struct arena **arenas = need_memory(calloc(plan->count, sizeof(struct arena *)));
    for (size_t i = 0; i < plan->count; i++)
        arenas[i] = arena_create(plan, i, &tallies[i]);
    play_batches(worker->crew, arenas, tallies);
    worker->tallies = need_memory(json_array());
    for (size_t i = 0; i < plan->count; i++) {
        arena_destroy(arenas[i]);
        label_choices(&tallies[i], plan->alternatives[i].rules);
        json_array_append_new(worker->tallies, tally_json(&tallies[i]));
        tally_free(&tallies[i]);
    }
    free(arenas);
    free(tallies);
    if (atomic_fetch_sub(&worker->crew->working, 1) == 1)
        uv_async_send(&worker->crew->done);
}

static void draw_progress(uv_timer_t *timer)
{
    const struct crew *crew = timer->data;
    uint64_t finished = atomic_load(&crew->finished);
    double share = (double)finished / (double)crew->seeds.count;
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '.', BAR_WIDTH);
    memset(bar, '#', (size_t)(share * BAR_WIDTH));
    fprintf(stderr, "\r[%s] %llu of %llu", bar, (unsigned long long)finished, (unsigned long long)crew->seeds.count);
    if (finished)
        fprintf(stderr, ", %.0f s left", (double)(uv_hrtime() - crew->began) / 1e9 * (1 - share) / share);
    fputs("\033[K", stderr);
}

static void on_signal(uv_signal_t *handle, int number)
{
    struct crew *crew = handle->data;
    if (!atomic_exchange(&crew->stop_signal, number))
        crew->stopped = uv_hrtime();
    /* Pressing again gives up on a long fight. Two at once are one, sent to both the process and its group. */
    if (uv_hrtime() - crew->stopped > 500ULL * MILLISECOND)
        _exit(128 + number);
}

static void on_done(uv_async_t *done)
{
    uv_stop(done->loop);
}

static void close_handle(uv_handle_t *handle, void *unused)
{
    (void)unused;
    uv_close(handle, NULL);
}

static bool shows_progress(void)
{
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

static void open_handles(struct crew *crew, uv_loop_t *loop)
{
    static const int stopping[] = {SIGINT, SIGTERM};
    uv_async_init(loop, &crew->done, on_done);
    uv_timer_init(loop, &crew->redraw);
    crew->redraw.data = crew;
    if (shows_progress())
        uv_timer_start(&crew->redraw, draw_progress, REDRAW_MILLISECONDS, REDRAW_MILLISECONDS);
    for (size_t i = 0; i < COUNT(stopping); i++) {
        uv_signal_init(loop, &crew->signals[i]);
        crew->signals[i].data = crew;
        uv_signal_start(&crew->signals[i], on_signal, stopping[i]);
    }
}

int play_seeds(const struct plan *plan, struct seed_range seeds, size_t threads, struct results *results)
{
    threads = threads > seeds.count ? (size_t)seeds.count + !seeds.count : threads;
    struct crew crew = {plan, seeds, .working = threads, .began = uv_hrtime()};
    struct worker *workers = need_memory(calloc(threads, sizeof *workers));
    uv_loop_t *loop = need_memory(uv_default_loop());
    open_handles(&crew, loop);
    for (size_t i = 0; i < threads; i++) {
        workers[i].crew = &crew;
        int status = uv_thread_create(&workers[i].thread, work, &workers[i]);
        if (status)
            _exit(
                complain(EXIT_FAILED, "thread %zu cannot start (%s); use fewer --threads", i + 1, uv_strerror(status)));
    }
    uv_run(loop, UV_RUN_DEFAULT);
    for (size_t i = 0; i < threads; i++) {
        uv_thread_join(&workers[i].thread);
        for (size_t j = 0; j < plan->count; j++)
            if (!tally_add_json(&results->tallies[j], json_array_get(workers[i].tallies, j)))
                need_memory(NULL);
        json_decref(workers[i].tallies);
    }
    free(workers);
    if (shows_progress())
        fputs("\r\033[K", stderr);
    uv_walk(loop, close_handle, NULL);
    uv_run(loop, UV_RUN_DEFAULT);
    uv_loop_close(loop);
    uint64_t finished = atomic_load(&crew.finished);
    add_seeds(&results->played, (struct seed_range){seeds.first, finished});
    return finished < seeds.count ? atomic_load(&crew.stop_signal) : 0;
}
