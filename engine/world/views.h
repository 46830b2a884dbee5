/* A view is a save of what one unit's player may know, in parts. docs/multiplayer.md says what that is.
 *
 * The viewer's part is its record from a save. Every other unit is *veiled*: it has values and tags but no instances
 * behind them, other than its motion and the silhouettes of its zones and projectiles. Those of an owner that is out of
 * sight go under a nameless stand-in. */
#ifndef OH_WORLD_VIEWS_H
#define OH_WORLD_VIEWS_H

#include "world/saves.h"

/* Between these two come the units, by id. */
#define OH_HEAD_KEY 1
#define OH_FIRST_STAND_IN_KEY ((uint64_t)1 << OH_ID_BITS)

struct oh_sight {
    const oh_unit_data *viewer; /* Or NULL. */
    const bool *seen;           /* By slot. */
    uint64_t secret_topics;     /* What cannot be followed on a veiled unit. */
    uint32_t instance_slots;    /* Enough for those written so far. */
};

/* view_writing.c */
/* `viewer` may be NULL. */
bool oh_is_seen_by(const oh_world *world, const oh_unit_data *unit, const oh_unit_data *viewer);
/* The parts go in `arena`, and their bytes in the world's. */
oh_view oh_view_write(oh_world *world, const oh_unit_data *viewer, oh_units hidden, oh_arena *arena);
/* The instance as it is to be written, which may be `copy`; or NULL to leave it out. */
oh_instance_data *oh_view_instance(oh_codec *codec, oh_instance_data *instance, oh_instance_data *copy);
/* Whether its live formulas read what the viewer cannot know. */
bool oh_follows_secrets(oh_codec *codec, const oh_instance_data *instance);

/* view_records.c: each writes, or with `loading` reads. */
void oh_code_view_head(oh_codec *codec, uint64_t *viewer, uint32_t *instance_slots);
void oh_code_veiled(oh_codec *codec, oh_loading *loading, oh_unit_data *unit);
void oh_code_stand_in(oh_codec *codec, oh_loading *loading, oh_unit_data *unit);
/* The current values of its public attributes and pools, or of all. */
void oh_code_values(oh_codec *codec, oh_unit_data *unit, bool all);

/* view_loading.c */
bool oh_view_load(oh_world *world, oh_view view, oh_report *report);

#endif
