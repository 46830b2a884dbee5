/* A server and its clients in one process. Each client's news is checked against the promises of onhit_net.h. */
#ifndef MATCH_H
#define MATCH_H

#include "../c/api/support.h"

#include <onhit_net.h>
#include <stdio.h>

#define TICK (OH_SECOND / 60)
#define MILLISECONDS(count) ((count) * (OH_SECOND / 1000))

#define REFUSED_IN(in, reason, call)                                                                                   \
    do {                                                                                                               \
        GIVES(OH_REFUSED, call);                                                                                       \
        ck_assert_int_eq(oh_world_last_reason(in), reason);                                                            \
    } while (0)

enum { MOST_GUESTS = 4, MOST_HEARD = 40000, NEWS_KINDS = OH_NEWS_WRONG + 1 };

typedef struct heard {
    int32_t kind, type, reason;
    uint32_t flags;
    uint64_t unit, source, key;
    double amount, left;
    char name[32];
} heard;

/* Sits between a client and its line. */
typedef struct tap {
    oh_transport inner;
    bool mute, deaf;
    void (*on_sent)(struct tap *tap, const oh_packet *packet);
    /* May change the copy that the client gets. */
    void (*on_received)(struct tap *tap, unsigned char *bytes, size_t *size);
    unsigned char *copy;
} tap;

typedef struct guest {
    oh_client *client;
    tap tap;
    bool away; /* It is not stepped. */
    heard *heard;
    uint32_t heard_count;
    unsigned char *keys; /* What has been said of each. */
    uint32_t lit, unsettled;
} guest;

typedef struct match {
    oh_server *server;
    oh_local_hub *hub;
    oh_unit units[2]; /* The first two players to join get these. */
    guest guests[MOST_GUESTS];
    uint32_t guest_count;
    heard *happened; /* The server's own events. */
    uint32_t happened_count;
    oh_notice notices[4096];
    uint32_t notice_count;
    oh_client_def client_def;
} match;

extern match m;
extern const oh_bad_line_def perfect;
/* 200 ms each way on top of jitter and a tenth lost, which is twice the lag that a round trip of 200 ms would be. */
oh_bad_line_def awful(uint64_t seed);

/* The range's two gunners, 10 m apart. `def` may be NULL. */
void open_range(const oh_server_def *def);
/* Replaces `rules` and `world` with the sample game's, with the encounter begun. */
void load_sample_game(const char *encounter, uint64_t seed);
void open_match(const oh_server_def *def);
void close_match(void);
oh_transport line_to_server(oh_bad_line_def line, tap *tap);
/* Returns before it has joined. */
guest *invite(oh_bad_line_def line);
/* Returns once it plays, and has found its pace. */
guest *join(oh_bad_line_def line);
void step_server(void);
void step_guest(guest *g);
void play_ticks(int ticks);

oh_world *world_of(const guest *g);
oh_unit unit_of(const guest *g);
oh_status give_input(guest *g, oh_net_input input);
oh_status use(guest *g, const char *skill, oh_unit target);
oh_skill skill_named(const char *name);
double read_value(oh_world *in, oh_unit unit, const char *attribute);
uint32_t stacks_in(oh_world *in, oh_unit unit, const char *definition);
void apply_to(oh_unit unit, const char *effect, oh_unit source);

/* `name` may be NULL for any. A cue goes by its key, and its ends do not count. */
uint32_t count_heard(const guest *g, oh_news_kind kind, oh_event_type type, const char *name);
uint32_t count_played(const guest *g, oh_event_type type, const char *name);
uint32_t count_happened(oh_event_type type, const char *name);
const heard *last_heard(const guest *g, oh_event_type type);
uint32_t count_notices(oh_notice_kind kind, oh_net_problem problem);

/* visible.c: all that the viewer may see, as the ordinary calls tell it. The caller frees it. */
char *describe_visible(oh_world *in, oh_unit viewer);
/* Plays on until the server is at the tick that the client has predicted, and compares the two. */
void check_prediction_comes_true(guest *g);
/* For when all is quiet. */
void check_cues_are_as_on_the_server(const guest *g);

#endif
