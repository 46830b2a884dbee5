/* onhit-net: a server that decides, and clients that predict. docs/multiplayer.md explains it.
 *
 * The conventions of onhit.h hold here too. A server or a client belongs to one thread at a time, with its world.
 * Nothing here reads a clock: time passes one tick for each call to a step. */
#ifndef ONHIT_NET_H
#define ONHIT_NET_H

#include "onhit.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Both ends must have the same. */
#define OH_NET_VERSION 1

/* Why a packet was dropped or a connection ended. */
typedef enum oh_net_problem {
    OH_NET_NO_PROBLEM,
    OH_NET_CLOSED,
    OH_NET_TIMED_OUT,
    OH_NET_WRONG_VERSION,
    OH_NET_FULL,
    OH_NET_NOT_ADMITTED,
    OH_NET_REPLACED, /* The same player connected again. */
    OH_NET_MALFORMED,
    OH_NET_OVERSIZED,
    OH_NET_REPEATED,
    OH_NET_FLOODING,
    OH_NET_NOT_YOURS, /* An input for another unit than the player's own. */
    OH_NET_TOO_EARLY, /* An input for a tick that is far ahead. */
    OH_NET_BAD_RULES,
    OH_NET_BAD_STATE,
    OH_NET_OUT_OF_MEMORY,
    OH_NET_PROBLEM_COUNT
} oh_net_problem;

/* A static phrase for people, such as "the server is full"; "?" for a value out of range. */
OH_API const char *oh_net_problem_text(oh_net_problem problem);

/* ---- Transports ---- */

typedef enum oh_packet_kind {
    OH_PACKET_OPENED,    /* A connection was made. It has no data. */
    OH_PACKET_CLOSED,    /* It ended. To send this is to close it, once the reliable packets before it have gone. */
    OH_PACKET_RELIABLE,  /* Arrives once, and in order with the other reliable ones. Up to 16 MiB. */
    OH_PACKET_UNRELIABLE /* May be lost, repeated or overtaken, but not damaged. Up to 8 KiB. */
} oh_packet_kind;

typedef struct oh_packet {
    const void *data;
    size_t size;
    uint32_t peer; /* The transport's number for the connection, which it does not use again. */
    int32_t kind;  /* oh_packet_kind */
} oh_packet;

/* Carries packets. Fill one in to use your game's own networking. A server or a client takes over the transport that
 * it is given, and destroys it, also when the call fails. */
typedef struct oh_transport {
    void *user;
    /* The data is valid only during the call. A packet for a connection that is gone is ignored. */
    void (*send)(void *user, const oh_packet *packet);
    /* Gives the next packet that has arrived, if any, without waiting. Its data must last until the next call. */
    oh_bool (*receive)(void *user, oh_packet *packet);
    /* Called at the end of each step, with the length of a tick. May be NULL. */
    void (*flush)(void *user, oh_time elapsed);
    void (*destroy)(void *user); /* May be NULL. */
} oh_transport;

typedef struct oh_udp_def {
    const char *host; /* An IPv4 address or a name. The default is 127.0.0.1; listen on 0.0.0.0 to let others in. */
    uint32_t port;    /* 0, the default, listens on any free one. */
    oh_allocator allocator; /* ENet's own blocks come from the C library all the same. */
} oh_udp_def;

/* The defaults above. */
OH_API oh_udp_def oh_default_udp_def(void);
/* A server's transport over UDP, with ENet. `port` gets the one in use.
 * Errors: OH_BAD_ARGUMENT for a host that has no address; OH_FAILED, with errno set, if it cannot be listened on. */
OH_API oh_status oh_udp_listen(const oh_udp_def *def, oh_transport *transport, uint32_t *port);
/* A client's. It waits only to look up the name. Errors: as oh_udp_listen(), and OH_BAD_ARGUMENT for port 0. */
OH_API oh_status oh_udp_connect(const oh_udp_def *def, oh_transport *transport);

/* Joins a server and clients within one thread, for tests and for the player who hosts. */
typedef struct oh_local_hub oh_local_hub;
/* *hub is valid until the transport is destroyed. Errors: OH_OUT_OF_MEMORY. */
OH_API oh_status oh_local_listen(const oh_allocator *allocator, oh_transport *transport, oh_local_hub **hub);
/* A client's transport, which may outlive the server's. Errors: OH_OUT_OF_MEMORY. */
OH_API oh_status oh_local_connect(oh_local_hub *hub, oh_transport *transport);

typedef struct oh_bad_line_def {
    oh_time lag;    /* Added to the round trip, half each way. Up to 10 s. */
    oh_time jitter; /* Each packet takes up to this much longer, so packets overtake each other. Up to 10 s. */
    double loss;    /* The part of the packets that is lost, each way; below 1. Reliable ones come later instead. */
    uint64_t seed;
    oh_allocator allocator;
} oh_bad_line_def;

/* Replaces *transport with one that owns it and makes it worse. The same seed spoils the same packets.
 * Errors: OH_BAD_ARGUMENT and OH_OUT_OF_MEMORY, which leave *transport as it was. */
OH_API oh_status oh_bad_line(const oh_bad_line_def *def, oh_transport *transport);

/* ---- Inputs ---- */

typedef enum oh_net_action {
    OH_NET_WALK,     /* Along `at`, on the level. A zero direction stops. */
    OH_NET_FACE,     /* Turn to the direction `at`. */
    OH_NET_ACTIVATE, /* `skill`, with `target` and, if `aimed`, `at`. */
    OH_NET_AIM,      /* The same. A cast whose targeting has been checked keeps its mark. */
    OH_NET_RELEASE,  /* `skill` */
    OH_NET_CONFIRM,  /* `skill` */
    OH_NET_CANCEL,   /* `skill`, while it is being aimed. */
    OH_NET_GAME,     /* The first `size` bytes of `data`, for the game's `on_input`. */
    OH_NET_ACTION_COUNT
} oh_net_action;

#define OH_NET_DATA_SIZE 48

typedef struct oh_net_input {
    oh_skill skill;
    oh_unit target; /* One that the player cannot see counts as none. */
    oh_vec3 at;     /* Rounded on the client too: a point to 32-bit floats, a direction to 0.01 degrees. */
    int32_t action; /* oh_net_action */
    oh_bool aimed;
    uint32_t size;
    uint8_t data[OH_NET_DATA_SIZE];
} oh_net_input;

/* Give both ends the same. The server calls these once for each input, and the client again in every replay, so they
 * must go by the world alone. Either may be NULL. */
typedef struct oh_input_handler {
    /* The game's own inputs, such as its movement. On the server the bytes are a stranger's: check them. */
    void (*on_input)(void *user, oh_world *world, oh_unit unit, const uint8_t *data, uint32_t size);
    /* False refuses any input, such as turning while stunned, which no rule can. */
    oh_bool (*allows)(void *user, oh_world *world, oh_unit unit, const oh_net_input *input);
    void *user;
} oh_input_handler;

/* Carries out an input on any world, with the checks that a server makes, so that offline play can take the same path.
 * Errors: the usual; OH_REFUSED, by `allows` or with the reason in the world. */
OH_API oh_status oh_net_input_perform(oh_world *world, oh_unit unit, const oh_net_input *input, oh_input_handler game);

/* ---- The server ---- */

typedef struct oh_server oh_server;

typedef struct oh_server_def {
    oh_time tick;    /* From 1/240 s to 1/10 s. The default is 1/60 s. */
    oh_time timeout; /* A player who is silent this long has left. The default is 10 s. */
    oh_time keep; /* One who left may return to their unit for this long, unless others need the room. The default is 5
                     minutes. */
    uint32_t state_every;  /* Ticks from one state to the next. The default is 3. */
    uint32_t most_players; /* Up to 256. The default is 16. */
    uint32_t events;       /* More OH_EVENT_BIT()s for oh_server_events(). */
    oh_bool explain;
    oh_input_handler game;
    /* These may be NULL. They may read the world, but must not change it or call the server. */
    void *user;
    oh_bool (*admits)(void *user, const char *greeting);
    /* Hides more than the rules do, for fog of war. `viewer` is none for a player who only watches. */
    oh_bool (*sees)(void *user, oh_unit viewer, oh_unit unit);
    oh_allocator allocator;
} oh_server_def;

/* The defaults above. */
OH_API oh_server_def oh_default_server_def(void);
/* The world stays yours, and must outlive the server. Change it as you like between steps, but leave its events and
 * subscriptions to the server. The caller destroys *server.
 * Errors: OH_BAD_ARGUMENT, also for scripts past 16 MiB packed; OH_OUT_OF_MEMORY. */
OH_API oh_status oh_server_create(oh_world *world, oh_transport transport, const oh_server_def *def,
                                  oh_server **server);
/* Tells the players, and closes their connections. NULL is allowed. */
OH_API void oh_server_destroy(oh_server *server);

/* Takes what has arrived, carries out the inputs that are due, advances the world one tick, and sends what changed.
 * Nothing that a player sends fails it. Errors: those of oh_world_advance(). */
OH_API oh_status oh_server_step(oh_server *server);
/* The steps made so far. */
OH_API uint64_t oh_server_tick(const oh_server *server);
/* The world's events, up to the end of the last step. Valid until the next call that changes the world. */
OH_API oh_events oh_server_events(const oh_server *server);

/* Sends the rules to every client. Once all have loaded them, or after 2 s, it picks a tick that none has reached, at
 * which all of them and the server swap. It takes its own share. Errors: as oh_server_create(). */
OH_API oh_status oh_server_reload(oh_server *server, oh_rules *rules);

typedef enum oh_notice_kind {
    OH_NOTICE_JOINED,    /* A new player, who watches until oh_server_assign(). */
    OH_NOTICE_LEFT,      /* For `problem`. Their unit stands still and waits for them. Player 0 was never let in. */
    OH_NOTICE_RETURNED,  /* They have their unit again. */
    OH_NOTICE_FORGOTTEN, /* Their number is free, and their `unit` is nobody's. */
    OH_NOTICE_DROPPED,   /* A packet or an input, for `problem`. At most one a second for each player. */
    OH_NOTICE_RELOADED   /* With the reload's `report`; or, with OH_NET_BAD_RULES, the old rules stay. */
} oh_notice_kind;

typedef struct oh_notice {
    oh_unit unit;
    const oh_report *report;
    uint32_t player; /* From 1. */
    int32_t kind;    /* oh_notice_kind */
    int32_t problem; /* oh_net_problem */
} oh_notice;

typedef struct oh_notices {
    const oh_notice *items;
    uint32_t count;
} oh_notices;

/* What the last step brought. Valid until the next. */
OH_API oh_notices oh_server_notices(const oh_server *server);
/* Gives a player a unit, which its AI then leaves alone, and takes it from any other player. The unit that they had
 * goes back to its AI. With none they watch. Errors: OH_BAD_ARGUMENT for no such player; OH_STALE_HANDLE. */
OH_API oh_status oh_server_assign(oh_server *server, uint32_t player, oh_unit unit);
/* Closes a player's connection as not admitted, and forgets them. Errors: OH_BAD_ARGUMENT for no such player. */
OH_API oh_status oh_server_dismiss(oh_server *server, uint32_t player);

typedef struct oh_traffic {
    uint64_t bytes, packets; /* Without the transport's own headers. */
} oh_traffic;

typedef struct oh_player_info {
    oh_unit unit;
    oh_traffic sent, received; /* These and the counts are of their latest connection. */
    uint64_t dropped;          /* Packets and inputs. */
    uint64_t late_inputs;      /* They came after their tick, and were carried out on arrival. */
    oh_bool connected;
} oh_player_info;

/* Errors: OH_BAD_ARGUMENT if no player has this number. */
OH_API oh_status oh_server_player(const oh_server *server, uint32_t player, oh_player_info *info);

/* ---- The client ---- */

typedef struct oh_client oh_client;

#define OH_NET_IDENTITY_SIZE 16

typedef struct oh_client_def {
    const char *greeting; /* For the server's `admits`, such as a ticket. Up to 1,000 bytes, sent in the clear. */
    /* The secret by which the server knows a player who returns. All zeros, the default, makes one up. */
    uint8_t identity[OH_NET_IDENTITY_SIZE];
    oh_time timeout; /* The default is 10 s. */
    oh_input_handler game;
    /* For the predicted world: its `space` and `allocator`, and the `ceiling` on the server's scripts. */
    oh_world_def world;
} oh_client_def;

/* The defaults above. */
OH_API oh_client_def oh_default_client_def(void);
/* The caller destroys *client.
 * Errors: OH_BAD_ARGUMENT; OH_FAILED if the system has no randomness for an identity; OH_OUT_OF_MEMORY. */
OH_API oh_status oh_client_create(oh_transport transport, const oh_client_def *def, oh_client **client);
/* Closes the connection, and destroys the world. NULL is allowed. */
OH_API void oh_client_destroy(oh_client *client);
/* Joins again as the same player, over a new transport. Errors: OH_BAD_ARGUMENT. */
OH_API oh_status oh_client_reconnect(oh_client *client, oh_transport transport);

/* Call it once for each oh_client_info.tick_length of real time. It sends the inputs, takes the server's word, replays
 * the inputs that the server has not seen on top of that, and advances the world: by one tick, or by more or none to
 * keep just far enough ahead. Errors: OH_FAILED once the connection has ended; oh_client_describe() says why. */
OH_API oh_status oh_client_step(oh_client *client);
/* Carries out an input at once, and sends it, whatever it returns: the server may know better.
 * Errors: OH_REFUSED, with the reason in the world; OH_STALE_HANDLE while the player has no unit to steer;
 * OH_BAD_ARGUMENT for a bad input, or one past the limit of 16 between two steps, neither of which is sent. */
OH_API oh_status oh_client_input(oh_client *client, const oh_net_input *input);
/* The predicted world, for reading. NULL until the first state has come, and the same from then on. The client owns it
 * and takes its events. What was only predicted may have another handle after each step. */
OH_API oh_world *oh_client_world(const oh_client *client);

typedef enum oh_client_phase { OH_CLIENT_JOINING, OH_CLIENT_PLAYING, OH_CLIENT_ENDED } oh_client_phase;

typedef struct oh_client_info {
    oh_unit unit;
    oh_time tick_length;
    uint64_t tick;        /* Where the predicted world is. */
    uint64_t server_tick; /* Of the latest state. The ticks between the two are replayed on top of it. */
    oh_traffic sent, received;
    const char *cause; /* `problem` in words, with any details. Valid until the next step. */
    uint32_t player;
    uint32_t reloads; /* How often its rules have been swapped. */
    int32_t phase;    /* oh_client_phase */
    int32_t problem;  /* oh_net_problem: why it ended, or else why the server last dropped something. */
} oh_client_info;

/* All zeros for NULL. */
OH_API oh_client_info oh_client_describe(const oh_client *client);

typedef enum oh_news_kind {
    OH_NEWS_REPORTED,  /* It happened on the server. Play it. */
    OH_NEWS_PREDICTED, /* It is about to. Play it; a CONFIRMED or a WRONG with the same key will follow. */
    OH_NEWS_REVISED,   /* It is still predicted, but its instance has another handle. */
    OH_NEWS_CONFIRMED, /* Here it is as the server had it. */
    OH_NEWS_WRONG      /* It did not happen. */
} oh_news_kind;

typedef struct oh_news_item {
    oh_event event;
    uint64_t key; /* The same in every item about one event, however often it is replayed. */
    /* For a cue with OH_FLAG_ENDS, the key of its start. Each start that is played gets one end that is, even when a
     * prediction was wrong, the unit went out of sight or the connection ended. */
    uint64_t start;
    int32_t kind; /* oh_news_kind */
} oh_news_item;

typedef struct oh_news {
    const oh_news_item *items;
    uint32_t count;
} oh_news;

/* Takes the news since the last call. It is valid until the next step or input. Past 100,000 untaken items, the older
 * are forgotten. */
OH_API oh_news oh_client_news(oh_client *client);

#ifdef __cplusplus
}
#endif

#endif
