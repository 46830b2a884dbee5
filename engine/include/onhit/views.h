/* What one player may know of a world, and predicting from that. onhit_net.h is built on these; call them yourself
 * only to write your own replication. See onhit.h for the conventions. */
#ifndef ONHIT_VIEWS_H
#define ONHIT_VIEWS_H

#include "saves.h"
#include "units.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Whether the viewer may know of the unit: it exists, and it is the viewer, an ally, or has nothing active that
 * `hides`. With no viewer, or one that is gone, nobody is an ally. Errors: the usual. */
OH_API oh_status oh_unit_sees(oh_world *world, oh_unit viewer, oh_unit unit, oh_bool *sees);

typedef struct oh_view_part {
    uint64_t key; /* A unit's id, for the part that holds that unit. Never 0. */
    const void *data;
    size_t size;
} oh_view_part;

/* By rising key. A part's bytes stay the same while what it holds does. The layout may change with any release. */
typedef struct oh_view {
    const oh_view_part *parts;
    uint32_t count;
} oh_view;

/* All of the viewer but its random streams. Of the other units that it sees, less those in `hidden`: their place,
 * motion, tags and `public` attributes. And where all zones and projectiles are. The world owns the view, which is
 * valid until the next call. Errors: the usual; OH_BAD_ARGUMENT if `view` is NULL. */
OH_API oh_status oh_world_view(oh_world *world, oh_unit viewer, oh_units hidden, oh_view *view);
/* Replaces the world's state with a view, all or nothing, and checked as a save is. The world then predicts: it runs
 * the viewer's rules alone, no chance succeeds, nobody dies, and rules change no other unit, whose attributes that are
 * not public read as NaN. It cannot be saved, reloaded or recorded until another state is restored or loaded.
 * Errors: the usual; OH_FAILED for a damaged view; OH_BAD_ARGUMENT while the world records. */
OH_API oh_status oh_world_load_view(oh_world *world, oh_view view, oh_report **report);

/* The scripts and sheets behind a rule set, as text. The caller destroys *packed.
 * Errors: OH_BAD_ARGUMENT for NULL; OH_OUT_OF_MEMORY. */
OH_API oh_status oh_rules_pack(const oh_rules *rules, oh_bytes **packed);
/* Loads them into the sandbox, as a replay does: nothing is read from disk, and of `def` it uses the allocator and the
 * ceiling. The caller releases *rules.
 * Errors: OH_FAILED if they are damaged or do not load; OH_BAD_ARGUMENT if `rules` is NULL; OH_OUT_OF_MEMORY. */
OH_API oh_status oh_rules_unpack(const void *packed, size_t size, const oh_world_def *def, oh_rules **rules,
                                 oh_report **report);

#ifdef __cplusplus
}
#endif

#endif
