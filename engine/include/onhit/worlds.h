/* A world as a whole: its physics, time, reloads and snapshots. See onhit.h for the conventions. */
#ifndef ONHIT_WORLDS_H
#define ONHIT_WORLDS_H

#include "rules.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct oh_world oh_world;

typedef struct oh_unit {
    uint64_t id;
} oh_unit;
typedef struct oh_instance { /* An effect, item, ability, zone or projectile on a unit. */
    uint64_t id;
} oh_instance;

/* 1 for a world's first unit, 2 for its second and so on: the number that logs show. 0 for none. */
OH_API uint64_t oh_unit_number(oh_unit unit);

typedef struct oh_surface {
    oh_vec3 at, normal;
} oh_surface;

/* A game's own physics. Each member is optional: without them the world is a flat floor at z = 0, with its own index
 * of units. The callbacks must not call the world. */
typedef struct oh_space {
    void *user;
    /* Writes up to `capacity` units that may touch the sphere, and returns how many there are; if that is more,
     * it is asked once again with room for all. The world ignores repeats, and tests the units against the positions
     * that it was given. */
    uint32_t (*overlap)(void *user, oh_vec3 centre, double radius, oh_unit *units, uint32_t capacity);
    /* The first wall or ground on the way, if any. It stops rays, blasts, projectiles and pushes. */
    oh_bool (*trace)(void *user, oh_vec3 from, oh_vec3 to, oh_surface *surface);
    /* The ground under a point, if any. */
    oh_bool (*ground)(void *user, oh_vec3 at, oh_surface *surface);
    /* Whether an upright cylinder that stands here is clear of scenery. */
    oh_bool (*has_room)(void *user, oh_vec3 at, double radius, double height);
    oh_bool moves_units;      /* The game acts on knockback events and on oh_unit_info.goal; the world moves no unit. */
    oh_bool detects_contacts; /* Strikes and projectiles touch only the units that the game reports. */
} oh_space;

typedef struct oh_world_def {
    uint64_t seed;
    uint32_t events; /* The OH_EVENT_BIT()s to record. The default is errors only. */
    oh_bool explain; /* Give each hit's event and result its terms. */
    oh_space space;
    /* Hears of a rule's errors and print() as they happen, whatever `events` says, and a reload's notes. It must not
     * call the world. */
    oh_logger log;
    /* The ceiling for the scripts in a recording or from a server. NULL is oh_untrusted_limits(). */
    const oh_limits *ceiling;
    oh_allocator allocator;
} oh_world_def;

/* The defaults: seed 1, errors as the only events, a flat floor, the C library's allocator and no log. */
OH_API oh_world_def oh_default_world_def(void);
/* The caller destroys the world. It keeps a share of the rules, and the def's `space`, `log` and `allocator`. NULL
 * if `rules` is NULL or memory ran out. */
OH_API oh_world *oh_world_create(oh_rules *rules, const oh_world_def *def);
/* Frees the world and all that it owns, and runs no rule. Snapshots, saves, reports and replays outlive it. NULL is
 * allowed. */
OH_API void oh_world_destroy(oh_world *world);

/* The rules in force; NULL for NULL. The world's share of them lasts until it reloads, so do not release them. */
OH_API oh_rules *oh_world_rules(const oh_world *world);
/* The cause of the last call that did not return OH_OK. The world owns the text until the next call. */
OH_API const char *oh_world_last_error(const oh_world *world);
/* The reason for the last OH_REFUSED. */
OH_API oh_reason oh_world_last_reason(const oh_world *world);

/* The world's clock, which starts at 0. */
OH_API oh_time oh_world_now(const oh_world *world);
/* Runs everything due up to and including now + `step`, each at its own time.
 * Errors: the usual; OH_BAD_ARGUMENT if `step` is negative or takes the clock past a century. */
OH_API oh_status oh_world_advance(oh_world *world, oh_time step);

/* Rolls from now on follow this seed. After restoring a snapshot of an empty world, it is as good as a new one.
 * Errors: the usual. */
OH_API oh_status oh_world_reseed(oh_world *world, uint64_t seed);

typedef enum oh_rolls { OH_ROLLS_FAIR, OH_ROLLS_SUCCEED, OH_ROLLS_FAIL } oh_rolls;
/* Decides every roll whose chance is between 0 and 1, for tests. Snapshots leave it alone. Errors: the usual. */
OH_API oh_status oh_world_force_rolls(oh_world *world, oh_rolls rolls);

/* Swaps in other rules, all or nothing, and keeps a share of them. Live state is matched by name and handles stay
 * valid. The report's notes say what changed, and what was removed or cancelled.
 * Errors: the usual; OH_FAILED if the state cannot be carried over. */
OH_API oh_status oh_world_reload(oh_world *world, oh_rules *rules, oh_report **report);

/* A raw copy of a world's state, for rewinding. It lives in this process only. */
typedef struct oh_snapshot oh_snapshot;
/* Fills *snapshot, which is NULL or an earlier snapshot whose memory is used again. The caller destroys it.
 * Errors: the usual; OH_BAD_ARGUMENT if `snapshot` is NULL. */
OH_API oh_status oh_world_snapshot(oh_world *world, oh_snapshot **snapshot);
/* Rewinds any world to a snapshot, which stays the caller's. One taken under other rules is carried over to today's,
 * as by a reload. Handles made after the snapshot are void: a replay hands the same ones out again. It also mends a
 * world that ran out of memory.
 * Errors: the usual; OH_FAILED if the state cannot be carried over. */
OH_API oh_status oh_world_restore(oh_world *world, const oh_snapshot *snapshot);
/* Frees the snapshot and gives up its share of the rules. NULL is allowed. */
OH_API void oh_snapshot_destroy(oh_snapshot *snapshot);
/* Equal for worlds in the same state, however they got there. Errors: the usual. */
OH_API oh_status oh_world_hash(oh_world *world, uint64_t *hash);

#ifdef __cplusplus
}
#endif

#endif
