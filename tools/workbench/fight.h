/* The one fight that every tab sees. It belongs to the main thread. */
#ifndef ONHIT_WORKBENCH_FIGHT_H
#define ONHIT_WORKBENCH_FIGHT_H

#include "event_log.h"

struct fight {
    struct project project;
    oh_rules *latest; /* The last rules that loaded. The past keeps its own. */
    struct history history;
    struct event_log log;
    struct playhead shown;
    char *encounter; /* "" for none. */
    bool paused;
    double speed;
    double owed;      /* Steps that real time has earned. */
    uint64_t clock;   /* When that was last worked out, in nanoseconds. */
    uint64_t steerer; /* The tab whose keys may be down, or 0. */
    int64_t version;  /* Rises with any change. */
    int64_t epoch;    /* Rises when time jumps. */
    json_t *news;     /* What came of the last save. */
    int64_t news_count;
    struct online *online; /* NULL unless a server runs the fight. */
};

/* fight.c */
/* Takes over the caller's share of the rules. */
void fight_open(struct fight *fight, const struct project *project, oh_rules *rules, uint64_t seed);
void fight_close(struct fight *fight);
/* Returns NULL, or why it changed nothing. `encounter` may be "". */
const char *fight_restart(struct fight *fight, const char *encounter);
/* Begins a new history from a world, which it takes over. */
void fight_adopt(struct fight *fight, oh_world *world);
oh_time fight_now(const struct fight *fight);
/* The earliest moment that is kept. */
oh_time fight_start(const struct fight *fight);
/* At the head of the history, where orders count. */
bool fight_is_live(const struct fight *fight);
/* False if the fight ran away. */
bool fight_step(struct fight *fight);
/* Takes the steps that have fallen due. */
void fight_keep_time(struct fight *fight, uint64_t nanoseconds);
void fight_seek(struct fight *fight, oh_time time);
/* Makes the moment shown the head. With `again`, the orders that followed it are then played under the latest rules. */
void fight_branch(struct fight *fight, bool again);
oh_status fight_order(struct fight *fight, json_t *order, const char **problem);
/* Stops the player's unit from acting on keys that nobody is holding any more. */
void fight_lift_keys(struct fight *fight);
/* Takes up an edit. `rules` is NULL if it did not load. */
void fight_reload(struct fight *fight, oh_rules *rules, const oh_report *load);
/* Tells the tabs what came of a reload. */
void fight_announce(struct fight *fight, bool loaded, const oh_report *load, const oh_report *changes);

/* online.c */
/* Opens the fight once the server has let it in. Returns an exit status. */
int online_join(struct fight *fight, const struct options *options);
void online_leave(struct fight *fight);
void online_keep_time(struct fight *fight);
oh_time online_start(const struct fight *fight);
oh_status online_order(struct fight *fight, const json_t *order, const char **problem);
json_t *online_json(const struct fight *fight);

/* The rest return JSON that the caller owns. */

/* requests.c: the answer to any message from a tab. */
json_t *answer(struct fight *fight, uint64_t tab, json_t *request);
json_t *failure(const char *cause);

/* scene.c */
json_t *frame_json(struct fight *fight, const json_t *request);

/* inspector.c */
json_t *catalogue_json(const oh_rules *rules);
/* `aim` may be NULL. */
json_t *abilities_json(oh_world *world, oh_unit unit, const oh_cast_def *aim);
json_t *pools_json(oh_world *world, oh_unit unit);
json_t *inspect_json(oh_world *world, oh_unit unit, const json_t *opened);

/* what_if.c */
json_t *what_if_json(struct fight *fight);

/* files.c */
/* The lines around one, or NULL unless the file is a script or sheet inside the project. */
json_t *source_json(const struct project *project, const char *file, json_int_t line, json_int_t margin);
/* Each diagnostic, and an error's source lines. */
json_t *report_json(const struct project *project, const oh_report *report);

struct shelf {
    const char *folder, *ending;
};

json_t *shelf_list(const struct project *project, const struct shelf *shelf);
/* Writes all or nothing. The answer has `path`, and `exists` if that stopped it; or else `error`. */
json_t *shelf_write(const struct project *project, const struct shelf *shelf, const json_t *request, const void *bytes,
                    size_t size);
/* NULL, with the cause in *problem, or bytes for the caller to free. */
void *shelf_read(const struct project *project, const struct shelf *shelf, const char *name, size_t *size,
                 const char **problem);

/* keepsakes.c */
json_t *list_saves(struct fight *fight, const json_t *request);
json_t *write_save(struct fight *fight, const json_t *request);
json_t *load_save(struct fight *fight, const json_t *request);
json_t *write_recording(struct fight *fight, const json_t *request);
json_t *write_scenario(struct fight *fight, const json_t *request);

#endif
