/* The last minutes of a fight: snapshots, and the inputs between them. Any moment is a snapshot and a short replay. */
#ifndef ONHIT_WORKBENCH_HISTORY_H
#define ONHIT_WORKBENCH_HISTORY_H

#include "../cli/event_json.h"

#include <onhit_net.h>

#define STEP (OH_SECOND / 60)
#define HISTORY_LENGTH (300 * OH_SECOND)

/* Either an order from the page or a reload. */
struct input {
    oh_time time;
    json_t *order;
    oh_rules *rules;
};

/* The world after it reached `time`, and before the inputs of that moment. */
struct keyframe {
    oh_time time;
    oh_snapshot *snapshot;
    oh_rules *rules; /* The snapshot keeps them alive. */
};

struct history {
    struct keyframe *keyframes;
    struct input *inputs;
    size_t keyframe_count, input_count;
    oh_time head; /* The latest moment that has been played. */
    uint64_t seed;
    size_t bytes; /* What its worlds and snapshots hold. */
};

/* A world on its way through the history. */
struct playhead {
    oh_world *world;
    size_t next_input;
    bool skips_reloads;
    uint32_t misfits; /* Orders that named a unit or a definition which this world lacks. */
    void (*on_events)(void *user, oh_events events);
    void *user;
};

/* An empty world that records no events. */
oh_world *history_make_world(struct history *history, oh_rules *rules);
/* Forgets everything, and starts from the world as it is. */
void history_begin(struct history *history, oh_world *world);
void history_free(struct history *history);
oh_time history_start(const struct history *history);
/* The nearest moment that can be shown. */
oh_time history_moment(const struct history *history, double seconds);
/* Notes what was just done to the world at the head. It takes its own hold on either. */
void history_add(struct history *history, json_t *order, oh_rules *rules);
/* So many inputs are kept that no more should be taken until time moves on. */
bool history_is_full(const struct history *history);
/* Notes that the world has moved on to a new head, and lets go of what is now too old. */
void history_extend(struct history *history, oh_world *world);
/* Drops what came after `time`. */
void history_cut(struct history *history, oh_time time);

/* A new world at `time`, before the inputs of that moment. The caller destroys it. */
struct playhead playhead_open(struct history *history, oh_time time);
/* Plays on to `time`, and through the inputs of that moment. */
void playhead_run(struct playhead *playhead, const struct history *history, oh_time time);

/* orders.c */
/* Carries out an order, through `client` if that is not NULL. `problem` gets the cause of any status but OH_OK and
 * OH_REFUSED. */
oh_status carry_out(oh_world *world, oh_client *client, const json_t *order, const char **problem);
bool is_order(const char *verb);
/* For the caller to free. */
oh_ability_info *copy_abilities(oh_world *world, oh_unit unit, uint32_t *count);
/* A zero handle if no unit has the number. */
oh_unit numbered_unit(oh_world *world, json_int_t number);
/* The oldest unit that is under a player's control, or a zero handle. */
oh_unit controlled_unit(oh_world *world);
/* Reads `at` and `target` into a cast that points at *at. False if `at` is not a position. */
bool read_aim(oh_world *world, const json_t *request, oh_vec3 *at, oh_cast_def *cast);
/* "" if the member is missing or is not text. */
const char *text_member(const json_t *object, const char *key);
/* 0 if the member is missing or is not a whole number. */
json_int_t whole_member(const json_t *object, const char *key);

#endif
