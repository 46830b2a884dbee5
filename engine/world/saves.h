/* The whole state, keyed by names. The state hash, reloading and restoring under other rules all go through it. */
#ifndef OH_WORLD_SAVES_H
#define OH_WORLD_SAVES_H

#include "world/abilities.h"
#include "world/codec.h"

/* A unit's or holder's items as they were defined when it was saved. */
typedef struct oh_saved_item {
    const oh_def *item;
    uint32_t count; /* OH_NONE: a formula. */
} oh_saved_item;

/* What an instance or a unit was saved with, for working out what the rules have changed. */
typedef struct oh_saved {
    struct oh_saved *next;
    oh_unit_data *unit;
    oh_instance_data *instance; /* NULL for the unit itself. */
    oh_saved_item *items;
    const oh_def **abilities;
    const oh_def *aura;
    uint32_t item_count, ability_count;
    uint64_t known_pools;
    bool lends; /* The instance was on, so its owner holds its items and abilities. */
    bool lost;  /* It stands for an instance whose definition is gone. */
    bool changed, steps_changed, resume_changed;
} oh_saved;

typedef struct oh_loading {
    oh_codec codec;
    oh_report *report;
    oh_arena arena;
    oh_saved *first, **end;
} oh_loading;

/* In a cell: the rules have a field that the save lacks. */
#define OH_TYPE_UNSET OH_TYPE_OPTIONS

/* saves.c */
void oh_save_write(oh_world *world, oh_text *out, bool canonical);
/* Fills an empty state with what was saved, and nothing that is derived from it. */
void oh_save_read(oh_loading *loading);
oh_saved *oh_saved_add(oh_loading *loading, oh_unit_data *unit, oh_instance_data *instance);
/* `saved` is NULL when writing. */
void oh_code_items(oh_codec *codec, oh_loading *loading, oh_amounts items, oh_saved *saved);
void oh_code_cell(oh_codec *codec, oh_cell *cell);
/* Views use these parts too. */
void oh_code_outcome_and_teams(oh_codec *codec);
void oh_code_unit_record(oh_codec *codec, oh_loading *loading, oh_unit_data *unit);
void oh_code_tag_holds(oh_codec *codec, oh_unit_data *unit, uint32_t tag, uint32_t holds);
/* Gives an empty state this many slots, counting slot 0; and afterwards links those that stayed free. */
void oh_slots_claim(oh_loading *loading, uint32_t units, uint32_t instances);
void oh_slots_link(oh_loading *loading, bool reads_order);

/* save_instances.c: `loading` is NULL when writing. */
void oh_code_instances(oh_codec *codec, oh_loading *loading, oh_unit_data *unit);

/* save_checks.c: whether what was read hangs together. */
bool oh_is_direction(oh_vec3 vector);
bool oh_saved_state_is_sound(oh_loading *loading);

/* save_files.c: the frame around a save or a recording, which is a magic, a version, a size and a checksum. */
typedef enum oh_file_kind { OH_SAVE_FILE, OH_RECORDING_FILE } oh_file_kind;
void oh_frame_begin(oh_text *out, oh_file_kind kind);
void oh_frame_end(oh_text *out);
/* False, with the reason in the report, unless the bytes are a whole and sound file of this kind. */
bool oh_frame_open(const void *bytes, size_t size, oh_file_kind kind, oh_report *report, oh_reader *body);
/* `comparable`: with the list of declarations from which a load tells what changed. */
void oh_save_file_write(oh_world *world, oh_text *out, bool comparable);
bool oh_save_file_load(oh_world *world, const void *bytes, size_t size, oh_report *report);

/* rebuild.c: works out what is derived, and brings what was saved in line with the rules. */
void oh_state_rebuild(oh_loading *loading);

/* rebuild_bindings.c: abilities follow what their holders' definitions now say. */
/* By holder. */
oh_bindings oh_bindings_sort(oh_loading *loading, const oh_unit_data *unit);
void oh_bindings_add_new(oh_world *world, const oh_saved *saved, const oh_bindings *held);
void oh_bindings_drop_old(oh_world *world, oh_unit_data *unit);

/* snapshots.c: false when memory ran out. */
bool oh_snapshot_take(oh_world *world, oh_snapshot **snapshot);
const oh_rules *oh_snapshot_rules(const oh_snapshot *snapshot);
oh_status oh_snapshot_restore(oh_world *world, const oh_snapshot *snapshot);
void oh_snapshot_free(oh_snapshot *snapshot);
/* The bytes that its pools hold, used or not. A snapshot of it holds no more. */
size_t oh_state_size(const oh_state *state);
bool oh_state_hash(oh_world *world, uint64_t *hash);

/* reload.c */
/* Replaces the world's rules and state, all or nothing. `fill` gets an empty state, and fails the reader to give up. */
bool oh_state_replace(oh_world *world, const oh_rules *rules, oh_reader in, oh_report *report, oh_loading *loading,
                      void (*fill)(oh_loading *loading));
/* The same, from a save's state. */
bool oh_state_load(oh_world *world, const oh_rules *rules, oh_reader in, oh_report *report);
/* Whether an instance or a unit of this kind and name can be carried into these rules. */
bool oh_rules_can_hold(const oh_rules *rules, uint32_t kind, const char *name);
bool oh_rules_delete_any(const oh_rules *before, const oh_rules *after);
/* Ends what `rules` lack while its own rules are still there, so that OnRemove can undo what OnApply did. */
void oh_world_remove_deleted(oh_world *world, const oh_rules *rules, oh_report *report);
void oh_world_swap_rules(oh_world *world, const oh_rules *rules, oh_report *report);
/* The world's own rules must be the same. */
void oh_world_set_state(oh_world *world, const oh_state *state);
/* Loads a state that was made under `rules`. */
void oh_world_adopt_state(oh_world *world, const oh_rules *rules, const oh_state *state, oh_report *report);

#endif
