/* A recording in memory. docs/saves.md describes its entries and its file. */
#ifndef OH_API_RECORDING_TAPE_H
#define OH_API_RECORDING_TAPE_H

#include "api/recording/inputs.h"
#include "lua/program.h"

/* The entries that are not in inputs.inc. */
enum { OH_ENTRY_CHECK = 0, OH_ENTRY_RELOAD = 1, OH_ENTRY_STATE = 2 };

typedef struct oh_entry_parts {
    uint32_t number;
    oh_reader body; /* A call's arguments, a hash or a state. */
    uint32_t status, reason;
    uint64_t first_unit; /* The serial of the first unit that the call made, or 0. */
    oh_reader answers;
} oh_entry_parts;

/* The rules from one reload to the next. */
typedef struct oh_edition {
    oh_rules *rules; /* NULL in a tape from a file, whose sources are loaded when they are needed. */
    const oh_program *sources;
    size_t weight; /* About the memory that it holds on to. */
} oh_edition;

/* A place from which playing can begin. */
typedef struct oh_keyframe {
    oh_time moment;
    uint32_t offset, edition;
    oh_rolls rolls;
    oh_text state; /* The answers that loading it needs, as a block, and then the state. */
} oh_keyframe;

/* What the host's oh_space had. */
enum {
    OH_HOST_OVERLAP = 1 << 0,
    OH_HOST_TRACE = 1 << 1,
    OH_HOST_GROUND = 1 << 2,
    OH_HOST_ROOM = 1 << 3,
    OH_HOST_MOVES_UNITS = 1 << 4,
    OH_HOST_DETECTS_CONTACTS = 1 << 5,
    OH_HOST_EVERYTHING = (1 << 6) - 1
};

typedef struct oh_tape {
    oh_text entries;
    OH_ARRAY(oh_keyframe) keyframes; /* The first is at the start. */
    OH_ARRAY(oh_edition) editions;   /* The first rules at the start, and each reload brings the next. */
    oh_time last;
    uint32_t host;
    oh_arena arena; /* Holds a file's sources. */
} oh_tape;

/* tape.c: false means that memory ran out. */
oh_tape oh_tape_make(oh_allocator allocator);
void oh_tape_free(oh_tape *tape);
/* `to` is empty, and `from` is not from a file. */
bool oh_tape_copy(oh_tape *to, const oh_tape *from);
bool oh_tape_add_edition(oh_tape *tape, const oh_rules *rules);
bool oh_tape_add_keyframe(oh_tape *tape, oh_world *world);
/* Forgets what comes before the second keyframe. */
void oh_tape_forget_oldest(oh_tape *tape);
/* Forgets the entries from `offset` on, and the editions after `edition`. */
void oh_tape_cut(oh_tape *tape, uint32_t offset, uint32_t edition, oh_time last);
size_t oh_tape_weight(const oh_tape *tape);
void oh_entry_write(oh_text *out, const oh_entry_parts *entry);
oh_entry_parts oh_entry_read(oh_reader *in);
/* The time that passes in an entry. It fails the entry's body if that is not sound. */
oh_time oh_entry_step(oh_entry_parts *entry);
/* `before` may be NULL. Reading gives NULL when memory ran out. */
void oh_sources_write(oh_text *out, const oh_program *sources, const oh_program *before);
const oh_program *oh_sources_read(oh_arena *arena, oh_reader *in, const oh_program *before);
/* All but the frame. */
void oh_tape_write(const oh_tape *tape, oh_text *out);
/* Fills an empty tape, or reports why not. */
bool oh_tape_read(oh_tape *tape, const void *bytes, size_t size, oh_report *report);

/* answers.c */
/* Stands between a world and the host's space, and writes the answers down. */
typedef struct oh_listening_space {
    oh_space host;
    oh_world *world;
    oh_text answers;
} oh_listening_space;

/* Gives the answers that were written down. */
typedef struct oh_answering_space {
    oh_space fallback;
    oh_input_reader *reader;
    oh_reader answers;
} oh_answering_space;

uint32_t oh_space_traits(const oh_space *space);
oh_space oh_space_listening(oh_listening_space *listener);
oh_space oh_space_answering(oh_answering_space *answerer, uint32_t traits);

/* loading.c: appends the host's answers to what loading this state of the world would ask. */
void oh_answers_for_load(oh_world *world, const oh_text *state, oh_text *answers);

/* replay.c */
/* If set, it makes each call in the replay's stead, and hears of each recorded state once that is loaded. */
typedef struct oh_scribe {
    void *user;
    oh_status (*perform)(void *user, const oh_input *input, const oh_argument *arguments);
    void (*loaded)(void *user);
} oh_scribe;

struct oh_replay {
    oh_tape own;
    const oh_tape *tape; /* Its own, or a recorder's during a rewind. */
    oh_world *world;
    oh_input_reader reader;
    oh_answering_space space;
    uint32_t offset, edition; /* The next entry, and the recorded rules before it. */
    oh_time played;           /* Of that entry's step. */
    oh_reader unused_answers; /* Of that step. */
    bool what_if, lost;       /* Lost: something did not load, so only a seek can go on. */
    oh_replay_info info;
    oh_text difference;
    oh_scribe scribe;
    oh_limits ceiling;
};

/* With an empty tape and no world. NULL when memory ran out. */
oh_replay *oh_replay_create(const oh_world_def *def, oh_limits ceiling);
/* Gives it a world, at a moment of `tape`. */
void oh_replay_begin(oh_replay *replay, const oh_tape *tape, const oh_world_def *def, oh_time moment,
                     oh_report *report);

void oh_replay_run(oh_replay *replay, oh_time until, oh_report *report);
/* A share of an edition's rules, or NULL. */
oh_rules *oh_replay_rules(const oh_replay *replay, uint32_t edition, oh_report *report);
/* Takes over the errors of a step's report, but not its notes, and destroys it. */
bool oh_replay_went_well(oh_status status, oh_report *step, oh_report *report);
/* Begins a public call. `goes_on`: it needs the replay to stand somewhere. */
oh_status oh_replay_ready(const oh_replay *replay, bool goes_on, oh_report **destination);

/* saves.c: frees the text if memory runs out. */
oh_status oh_bytes_hand_over(oh_text *text, oh_bytes **bytes);

#endif
