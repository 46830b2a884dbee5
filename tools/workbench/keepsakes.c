/* Saves, recordings and scenarios, made from the history without disturbing the fight. */
#include "fight.h"

#include <stdlib.h>

static const struct shelf saves = {"saves", ".ohsave"};
static const struct shelf recordings = {"recordings", ".ohrec"};
static const struct shelf scenarios = {"tests", ".lua"};

static json_t *shelve(struct fight *fight, const struct shelf *shelf, const json_t *request, oh_bytes *bytes)
{
    json_t *answer = shelf_write(&fight->project, shelf, request, bytes->data, bytes->size);
    oh_bytes_destroy(bytes);
    return answer;
}

json_t *list_saves(struct fight *fight, const json_t *request)
{
    (void)request;
    return shelf_list(&fight->project, &saves);
}

json_t *write_save(struct fight *fight, const json_t *request)
{
    oh_bytes *bytes;
    if (oh_world_save(fight->shown.world, &bytes) != OH_OK)
        return failure(oh_world_last_error(fight->shown.world));
    return shelve(fight, &saves, request, bytes);
}

json_t *load_save(struct fight *fight, const json_t *request)
{
    size_t size;
    const char *problem;
    void *bytes = shelf_read(&fight->project, &saves, text_member(request, "name"), &size, &problem);
    if (!bytes)
        return failure(problem);
    oh_report *report;
    oh_world *world = history_make_world(&fight->history, fight->latest);
    bool loaded = oh_world_load(world, bytes, size, &report) == OH_OK;
    free(bytes);
    if (loaded) {
        fight_adopt(fight, world);
        fight_lift_keys(fight);
    } else {
        oh_world_destroy(world);
    }
    json_t *answer = json_pack("{sb so}", "loaded", loaded, "notes", report_json(&fight->project, report));
    oh_report_destroy(report);
    return answer;
}

static const char bad_stretch[] = "'from' and 'to' are seconds on the timeline, and 'from' comes first";

/* A world that has recorded the stretch, for the caller to destroy; NULL if the request names none. */
static oh_world *record_stretch(struct fight *fight, const json_t *request)
{
    double from;
    double to;
    if (json_unpack((json_t *)request, "{sF sF}", "from", &from, "to", &to) != 0 ||
        history_moment(&fight->history, from) >= history_moment(&fight->history, to))
        return NULL;
    struct playhead playhead = playhead_open(&fight->history, history_moment(&fight->history, from));
    oh_recording_def def = oh_default_recording_def();
    def.most_bytes = 1 << 30;
    oh_world_record(playhead.world, &def);
    playhead_run(&playhead, &fight->history, history_moment(&fight->history, to));
    return playhead.world;
}

json_t *write_recording(struct fight *fight, const json_t *request)
{
    oh_world *world = record_stretch(fight, request);
    if (!world)
        return failure(bad_stretch);
    oh_bytes *bytes;
    json_t *answer = oh_world_recording(world, &bytes) == OH_OK ? shelve(fight, &recordings, request, bytes)
                                                                : failure(oh_world_last_error(world));
    oh_world_destroy(world);
    return answer;
}

json_t *write_scenario(struct fight *fight, const json_t *request)
{
    oh_world *world = record_stretch(fight, request);
    if (!world)
        return failure(bad_stretch);
    oh_stretch_def def = oh_default_stretch_def();
    def.name = text_member(request, "name");
    def.rules = fight->latest;
    oh_replay *replay = NULL;
    oh_report *report = NULL;
    oh_bytes *bytes;
    json_t *answer;
    if (oh_world_replay(world, NULL, &replay) == OH_OK && oh_replay_scenario(replay, &def, &bytes, &report) == OH_OK)
        answer = shelve(fight, &scenarios, request, bytes);
    else
        answer = failure(oh_report_count(report) ? oh_report_at(report, 0)->message : oh_world_last_error(world));
    oh_report_destroy(report);
    oh_replay_destroy(replay);
    oh_world_destroy(world);
    return answer;
}
