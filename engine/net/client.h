/* A client's parts. */
#ifndef OH_NET_CLIENT_H
#define OH_NET_CLIENT_H

#include "net/protocol.h"

/* news.c: tells the host of each event once, however often it is predicted and whether or not it is reported. */

/* An event that the host was told of and may hear of again. */
typedef struct oh_told {
    uint64_t identity; /* Equal for events that may stand for each other. */
    uint64_t key, start;
    uint64_t instance;
    oh_time time;
    oh_time grace; /* How much later than that it may come, by an input's being late. */
    oh_text bytes;
    bool matched; /* It is in the prediction as that stands. */
} oh_told;

typedef struct oh_candidate {
    oh_event event;
    uint64_t identity;
    uint32_t told; /* 1 + the place of the prediction that it stands for, or 0. */
    bool reported;
} oh_candidate;

typedef struct oh_newsroom {
    OH_ARRAY(oh_told) predicted; /* Not yet confirmed, oldest first. */
    OH_ARRAY(oh_told) lit;       /* Starts of lasting cues that have not ended. */
    OH_ARRAY(oh_candidate) candidates;
    OH_ARRAY(oh_news_item) items;
    oh_arena arena; /* Holds the items' text. */
    oh_text bytes;
    size_t held; /* About the bytes in the arena. */
    uint64_t last_key;
    oh_time awaited_until; /* Predictions up to here wait for reports that are on their way. -1 if none are. */
    bool taken, failed;
    bool refused; /* The latest state brought a refusal that was not predicted. */
} oh_newsroom;

void oh_newsroom_free(oh_newsroom *room);
/* Before anything is added for another call of the host's. */
void oh_newsroom_open(oh_newsroom *room);
/* The event must last until oh_newsroom_publish(). */
void oh_newsroom_offer(oh_newsroom *room, const oh_event *event, bool reported);
/* `replayed`: the prediction was made anew, so what was not offered again is in doubt. */
void oh_newsroom_publish(oh_newsroom *room, bool replayed);
/* An input of this time may have been carried out this much later, and with it all that was predicted since. */
void oh_newsroom_allow(oh_newsroom *room, oh_time since, oh_time lateness);
/* Gives up on the predictions that the server has left behind. */
void oh_newsroom_judge(oh_newsroom *room, oh_time reported_until, oh_time predicted_until);
/* When the connection has ended: every prediction is wrong, and every lasting cue ends. */
void oh_newsroom_close(oh_newsroom *room, oh_time now);

enum { OH_OFFSET_SAMPLES = 8, OH_INPUT_REPEATS = 5 };

/* All that ends with a connection. */
typedef struct oh_session {
    bool opened, welcomed;
    uint32_t peer;
    int64_t step, heard_at; /* Counts of steps. */
    int64_t messages;
    int64_t reports_received, reports_read; /* Messages of events. */
    oh_text reports, history; /* A block for each that waits for its state; and the last of those received. */
    int64_t loaded, edition;  /* The latest rules that it has, and those in its world. */

    oh_kept_views views;
    oh_state_head state; /* The latest. */
    oh_time state_time;
    int64_t offsets[OH_OFFSET_SAMPLES]; /* The highest of each half second, newest first. */
    int64_t sampled_at, resent_at;
    uint32_t given_in_step;

    OH_ARRAY(oh_stamped_input) inputs; /* Those that the server had not carried out by that state. */
    int64_t given[OH_INPUT_REPEATS];   /* How many had been given in all, at each of the last messages. */
    int64_t tick;
} oh_session;

struct oh_client {
    oh_transport transport;
    oh_client_def def;
    oh_limits ceiling;
    oh_text hello;
    oh_session session;
    oh_client_info info;
    oh_text cause;

    oh_rules *rules; /* The latest that were loaded. */
    oh_world *world;
    oh_snapshot *empty; /* Of that world, for swapping its rules. */
    bool has_state;
    oh_newsroom news;

    oh_text message, state; /* One to send, and the newest that came in this step. */
    int64_t state_tick;
    oh_text unpacked;
    oh_arena scratch;
};

/* client.c: ends the connection. `detail` may be NULL. Returns false. */
bool oh_client_end(oh_client *client, oh_net_problem problem, const char *detail);
/* The same, for a call on the world or the rules that did not go well. It destroys the report. */
bool oh_client_expect(oh_client *client, oh_status status, oh_net_problem problem, oh_report *report);

/* client_messages.c */
void oh_client_receive(oh_client *client);
/* Reads client->state. False if the connection ended. */
bool oh_client_read_state(oh_client *client);
/* Offers the events up to the latest state, as far as they have come. */
void oh_client_read_reports(oh_client *client);
void oh_client_send_inputs(oh_client *client);

/* prediction.c */
void oh_session_note_offset(oh_session *session, int64_t offset, oh_time tick_length);
/* Puts the world at the tick that the client should now be at. */
void oh_client_predict(oh_client *client, bool has_new_state);
/* Takes the world's events, and makes news of the player's own. */
void oh_client_report(oh_client *client, bool replayed);

#endif
