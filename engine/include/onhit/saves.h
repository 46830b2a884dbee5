/* Saves, recordings and replays. See onhit.h for the conventions. */
#ifndef ONHIT_SAVES_H
#define ONHIT_SAVES_H

#include "worlds.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a call made, for you to destroy. A zero follows the last byte, so text can be used as it is. */
typedef struct oh_bytes {
    const char *data;
    size_t size;
} oh_bytes;

/* Frees the struct and its data. NULL is allowed. */
OH_API void oh_bytes_destroy(oh_bytes *bytes);

/* The whole world, keyed by names. It loads in any process, build or later release, and under edited rules. The
 * caller destroys *save.
 * Errors: the usual; OH_BAD_ARGUMENT if `save` is NULL. */
OH_API oh_status oh_world_save(oh_world *world, oh_bytes **save);
/* Replaces the world's state with a save's, all or nothing. The rules in force stay, and the report's notes say what
 * they changed, as after a reload. The saved world's handles become valid here, and all others void. It also mends a
 * world that ran out of memory.
 * Errors: the usual; OH_FAILED for a cut, damaged or newer save, with the reason in the report. */
OH_API oh_status oh_world_load(oh_world *world, const void *save, size_t size, oh_report **report);

/* A recording is a save, every later call that changed the world, the rules' sources, the answers of the host's
 * oh_space, and state hashes. A *moment* is a time on its clock, once all the calls at that time were made. That clock
 * is the world's own, except that it runs on evenly when a load or a restore makes the world's jump. */
typedef struct oh_recording_def {
    oh_time keep;        /* Older play is forgotten, a few seconds at a time. The default is ten minutes. */
    uint64_t most_bytes; /* It is forgotten sooner to stay near this size. The default is 64 MiB; at most 1 GiB. */
    oh_time check_every; /* The time between state hashes. The default is a quarter of a second. */
} oh_recording_def;

/* The defaults that the members name. */
OH_API oh_recording_def oh_default_recording_def(void);
/* Begins to record, and forgets any earlier recording. The world owns what it records. Errors: the usual. */
OH_API oh_status oh_world_record(oh_world *world, const oh_recording_def *def);
/* Forgets the recording, if there is one. Errors: OH_BAD_ARGUMENT for NULL; OH_BUSY. */
OH_API oh_status oh_world_stop_recording(oh_world *world);

typedef struct oh_recording_info {
    oh_time first, last; /* The moments that it holds. */
    uint64_t bytes;      /* About what it takes in memory. */
} oh_recording_info;

/* What is kept so far.
 * Errors: the usual; OH_BAD_ARGUMENT unless the world is recording; OH_OUT_OF_MEMORY if the recording ran out of it,
 * which does not disturb the world. */
OH_API oh_status oh_world_describe_recording(oh_world *world, oh_recording_info *info);
/* All that is kept, for a file. Recording goes on. The caller destroys *recording.
 * Errors: as oh_world_describe_recording(). */
OH_API oh_status oh_world_recording(oh_world *world, oh_bytes **recording);
/* Takes the world back to a moment, or to the nearest that is kept, and forgets what came after. The rules in force
 * stay: if others ruled then, the report says what changed since. Handles made after the moment are void.
 * Errors: as oh_world_describe_recording(); OH_FAILED if the state cannot be carried over. */
OH_API oh_status oh_world_rewind(oh_world *world, oh_time moment, oh_report **report);

/* Plays a recording in a world of its own. */
typedef struct oh_replay oh_replay;

/* Begins at the very start, before the first call. Of `def`, a replay keeps `events`, `explain`, `ceiling` and
 * `allocator`, and asks `space` what the recording has no answer to. The caller destroys *replay, and may free the
 * bytes at once.
 * Errors: OH_FAILED for a cut, damaged or newer recording; OH_BAD_ARGUMENT if `replay` is NULL; OH_OUT_OF_MEMORY. */
OH_API oh_status oh_replay_open(const void *recording, size_t size, const oh_world_def *def, oh_replay **replay,
                                oh_report **report);
/* As oh_replay_open(), of a copy of what the world has recorded so far. The caller destroys *replay.
 * Errors: as oh_world_describe_recording(). */
OH_API oh_status oh_world_replay(oh_world *world, const oh_world_def *def, oh_replay **replay);
/* Frees the replay and its world. NULL is allowed. */
OH_API void oh_replay_destroy(oh_replay *replay);
/* For reading and for taking events; NULL for NULL. The replay owns it. */
OH_API oh_world *oh_replay_world(oh_replay *replay);

/* Goes to any moment as it was recorded, with no events, and ends a what-if. Below 0 is the very start.
 * Errors: OH_FAILED if rules or a state in the recording do not load; OH_BAD_ARGUMENT for NULL; OH_OUT_OF_MEMORY;
 * OH_BUSY. */
OH_API oh_status oh_replay_seek(oh_replay *replay, oh_time moment, oh_report **report);
/* Plays on up to a moment, or to the end. It goes on past a difference.
 * Errors: as oh_replay_seek(); OH_BAD_ARGUMENT after a failure, until a seek succeeds. */
OH_API oh_status oh_replay_play(oh_replay *replay, oh_time until, oh_report **report);
/* Reloads these rules now, keeping a share, and passes over the recorded reloads from here on.
 * Errors: as oh_world_reload() and oh_replay_play(). */
OH_API oh_status oh_replay_what_if(oh_replay *replay, oh_rules *rules, oh_report **report);

typedef struct oh_replay_info {
    oh_time first, last, now;
    oh_time same_until;     /* The latest moment, before any difference, at which the state hash was as recorded. */
    oh_time differs_at;     /* When a hash or a call's outcome first differed since the last seek, or OH_FOREVER. */
    const char *difference; /* What did, or "". Valid until the next call on the replay. */
    uint64_t calls, checks; /* The calls made and the hashes compared since the last seek. */
} oh_replay_info;

/* Where the replay stands. It owns the text. */
OH_API oh_replay_info oh_replay_describe(const oh_replay *replay);

typedef struct oh_stretch_def {
    const char *name; /* Of the scenario. */
    oh_time from, to; /* The default is all of the recording. */
    oh_rules *rules;  /* Those that it is to pass under. NULL: the last that were recorded. */
} oh_stretch_def;

/* The defaults: all of the recording, named "Saved play". */
OH_API oh_stretch_def oh_default_stretch_def(void);
/* Writes a stretch of play as a Lua scenario file, which expects the end that it has under one set of rules. It
 * leaves the replay in a what-if. The caller destroys *lua.
 * Errors: as oh_replay_seek(); OH_FAILED if the scenario, which is run once, does not pass; OH_BAD_ARGUMENT without
 * a name or `lua`, or if `to` is before `from`. */
OH_API oh_status oh_replay_scenario(oh_replay *replay, const oh_stretch_def *def, oh_bytes **lua, oh_report **report);

#ifdef __cplusplus
}
#endif

#endif
