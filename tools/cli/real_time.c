#include "real_time.h"

#include <signal.h>

static void on_timer(uv_timer_t *timer)
{
    const struct heartbeat *heartbeat = timer->data;
    heartbeat->on_beat(heartbeat->user);
}

static void on_signal(uv_signal_t *handle, int number)
{
    (void)number;
    uv_stop(handle->loop);
}

void heartbeat_start(struct heartbeat *heartbeat, uv_loop_t *loop)
{
    enum { MILLISECONDS = 4 };
    uv_timer_init(loop, &heartbeat->timer);
    heartbeat->timer.data = heartbeat;
    uv_timer_start(&heartbeat->timer, on_timer, MILLISECONDS, MILLISECONDS);
    uv_signal_init(loop, &heartbeat->interrupt);
    uv_signal_start(&heartbeat->interrupt, on_signal, SIGINT);
    uv_signal_init(loop, &heartbeat->terminate);
    uv_signal_start(&heartbeat->terminate, on_signal, SIGTERM);
}

static void close_handle(uv_handle_t *handle, void *user)
{
    (void)user;
    if (!uv_is_closing(handle))
        uv_close(handle, NULL);
}

void close_loop(uv_loop_t *loop)
{
    uv_walk(loop, close_handle, NULL);
    uv_run(loop, UV_RUN_DEFAULT);
    uv_loop_close(loop);
}

int ticks_due(uint64_t *clock, oh_time tick)
{
    enum { MOST = 30 };
    uint64_t length = (uint64_t)(oh_time_to_seconds(tick) * 1e9);
    uint64_t due = (uv_hrtime() - *clock) / length;
    *clock += due * length;
    return due < MOST ? (int)due : MOST;
}

void spoil_line(const struct options *options, oh_transport *transport)
{
    oh_bad_line_def def = {oh_time_from_seconds(options->lag / 1000), oh_time_from_seconds(options->jitter / 1000),
                           options->loss / 100, uv_hrtime()};
    if ((def.lag || def.jitter || def.loss > 0) && oh_bad_line(&def, transport) != OH_OK)
        need_memory(NULL);
}
