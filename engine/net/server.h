/* A server's parts. */
#ifndef OH_NET_SERVER_H
#define OH_NET_SERVER_H

#include "net/protocol.h"

/* A lasting cue whose start a player was told of. */
typedef struct oh_lit_cue {
    uint64_t instance;
    oh_text start;
    bool found;
} oh_lit_cue;

/* All that ends with a player's connection. */
typedef struct oh_connection {
    uint32_t peer;
    int64_t heard_at, acknowledged_at, noticed_at, sent_at; /* Ticks. */

    int64_t newest_message;
    uint64_t recent_messages; /* A bit for each of the 64 up to that. */
    int64_t allowance;        /* Messages that it may still send; below 0 while it floods. */
    int64_t offset;
    bool offset_sent;
    int64_t edition; /* The latest that it has loaded. */

    OH_ARRAY(oh_stamped_input) inputs; /* From the next that is due. One that has not come yet has the tick -1. */
    int64_t received, applied;         /* How many, with no gap. */

    oh_kept_views views;
    int64_t acknowledged; /* The tick of the baseline, or 0. */
    int64_t awaited;      /* A state that went reliably. None follows until it is acknowledged. */
    oh_text events;       /* A block for each tick since the last state that had any. */
    oh_text history;      /* The last of those that were sent. */
    int64_t reports;
    OH_ARRAY(oh_unit) newcomers; /* Those that it has heard of since the last state. */
    OH_ARRAY(oh_lit_cue) lit;    /* By instance. */
} oh_connection;

typedef struct oh_player {
    bool known;
    uint8_t identity[OH_NET_IDENTITY_SIZE];
    oh_connection *connection; /* NULL while away. */
    int64_t left_at;
    oh_player_info info;
} oh_player;

typedef struct oh_stranger {
    uint32_t peer;
    int64_t came_at;
} oh_stranger;

struct oh_server {
    oh_world *world;
    oh_transport transport;
    oh_server_def def;
    int64_t tick;
    bool stepping;
    oh_player *players;
    oh_stranger strangers[OH_MOST_STRANGERS]; /* Oldest first. */
    uint32_t stranger_count;

    oh_rules *rules, *next_rules; /* In force; and announced, or NULL. */
    int64_t edition, announced;   /* Each counts from 1. */
    int64_t announced_at, swap_at;
    oh_text rules_message;
    oh_report *report;

    oh_events events;
    OH_ARRAY(oh_notice) notices;
    OH_ARRAY(oh_unit) hidden;
    OH_ARRAY(oh_event) cues;
    oh_packer *packer;
    oh_text message, block;
    oh_arena scratch;
};

#define OH_EACH_PLAYER(server, name)                                                                                   \
    for (oh_player * (name) = (server)->players; (name) < (server)->players + (server)->def.most_players; (name)++)

OH_INLINE int64_t oh_server_ticks_in(const oh_server *server, oh_time time)
{
    return time / server->def.tick;
}

/* server.c: `player` may be NULL. */
void oh_server_notify(oh_server *server, oh_notice_kind kind, const oh_player *player, oh_net_problem problem);

/* players.c */
void oh_player_send(oh_server *server, oh_player *player, const oh_text *message, oh_packet_kind kind);
void oh_players_receive(oh_server *server);
/* Ends what has waited too long. */
void oh_players_expire(oh_server *server);
void oh_player_disconnect(oh_server *server, oh_player *player, oh_net_problem problem);
void oh_player_give_up_unit(oh_server *server, oh_player *player);
void oh_player_forget(oh_server *server, oh_player *player);
void oh_player_drop(oh_server *server, oh_player *player, oh_net_problem problem);

/* player_inputs.c */
/* Returns what, if anything, must end the connection. */
oh_net_problem oh_player_take_inputs(oh_server *server, oh_player *player, oh_reader *in);
void oh_player_perform_inputs(oh_server *server, oh_player *player);

/* witness.c */
bool oh_player_sees(oh_server *server, const oh_player *player, oh_unit unit);
/* Keeps what the player may know of this tick's events. */
void oh_player_witness(oh_server *server, oh_player *player, bool checks_cues);

/* states.c */
/* Tells the player of this tick, now or with their next state. */
void oh_player_update(oh_server *server, oh_player *player);
void oh_connection_acknowledge(oh_server *server, oh_connection *connection, int64_t tick);

#endif
