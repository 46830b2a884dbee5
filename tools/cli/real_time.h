/* What the commands that run in real time share. */
#ifndef ONHIT_CLI_REAL_TIME_H
#define ONHIT_CLI_REAL_TIME_H

#include "cli.h"

#include <onhit_net.h>
#include <uv.h>

struct heartbeat {
    uv_timer_t timer;
    uv_signal_t interrupt, terminate;
    void (*on_beat)(void *user);
    void *user;
};

/* Calls `on_beat` a few times in each tick while the loop runs, and stops the loop at Ctrl-C. */
void heartbeat_start(struct heartbeat *heartbeat, uv_loop_t *loop);
/* Closes the loop and every handle on it. */
void close_loop(uv_loop_t *loop);
/* How many ticks have fallen due since *clock, which it moves on. After a long stall the rest are let go. */
int ticks_due(uint64_t *clock, oh_time tick);
/* Spoils the transport as --lag, --jitter and --loss say. */
void spoil_line(const struct options *options, oh_transport *transport);

#endif
