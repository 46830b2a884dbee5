/* A player at a client's keys, for the benchmark and the tests. */
#ifndef ONHIT_BENCH_DUELLIST_H
#define ONHIT_BENCH_DUELLIST_H

#include <onhit_net.h>

/* One tick: it keeps turning to the other as a mouse would, circles or closes in, and presses five keys a second. */
void duel_with(oh_client *client, oh_unit other, uint32_t tick);

#endif
