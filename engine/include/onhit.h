/* onhit: a combat rules engine. This is the whole public interface.
 *
 * Conventions
 * - A call that can fail returns an oh_status. On a world, oh_world_last_error() then gives the cause.
 * - A `def` pointer may be NULL for the defaults, and so may an output that you do not need.
 * - Nothing that you pass in is kept, unless the call says so.
 * - Handles and ids are small values. Zero means none. A stale or made-up one is an error, never a crash.
 * - A rule set may be shared between threads. A world belongs to one thread at a time.
 * - A call that changes a world returns once every rule that it set off has run. Errors in those rules arrive as
 *   OH_EVENT_ERROR events and do not fail the call.
 */
#ifndef ONHIT_H
#define ONHIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define OH_API __attribute__((visibility("default")))
#else
#define OH_API
#endif

/* ---- Basics ---- */

/* The library's version, such as "0.1.0". */
OH_API const char *oh_version(void);

typedef enum oh_status {
    OH_OK,
    OH_REFUSED,       /* The rules said no, and nothing changed. See oh_world_last_reason(). */
    OH_BAD_ARGUMENT,  /* Nothing changed. */
    OH_STALE_HANDLE,  /* The unit or instance is gone. Nothing changed. */
    OH_FAILED,        /* A load, a scenario or a save was at fault. See the report. */
    OH_OUT_OF_MEMORY, /* If later calls return it too, the world can only be restored or destroyed. */
    OH_BUSY           /* A callback tried to change the world that called it. */
} oh_status;

/* Why something was refused, ended or skipped. Scripts see the same words in lower case. */
typedef enum oh_reason {
    OH_REASON_NONE,
    OH_REASON_IMMUNE,
    OH_REASON_REQUIRES,
    OH_REASON_LIMIT,
    OH_REASON_CANCELLED,
    OH_REASON_DEAD,
    OH_REASON_UNKNOWN,
    OH_REASON_RUNNING,
    OH_REASON_BLOCKED,
    OH_REASON_COOLDOWN,
    OH_REASON_COST,
    OH_REASON_TARGET,
    OH_REASON_RANGE,
    OH_REASON_ROOM,
    OH_REASON_SLOPE,
    OH_REASON_HITBOX,
    OH_REASON_EXPIRED,
    OH_REASON_REMOVED,
    OH_REASON_DISPELLED,
    OH_REASON_DEATH,
    OH_REASON_DESPAWN,
    OH_REASON_RELOAD,
    OH_REASON_COMPLETED,
    OH_REASON_IMPACT,
    OH_REASON_WON,
    OH_REASON_LOST,
    OH_REASON_CHAIN,   /* The rule already ran on this branch of the chain. */
    OH_REASON_ROLL,    /* The rule failed its chance. */
    OH_REASON_MISSING, /* The rule needs a source, target or other unit that is not there. */
    OH_REASON_COUNT
} oh_reason;

/* These return static text, and "?" for a value out of range. */
OH_API const char *oh_status_name(oh_status status);
OH_API const char *oh_reason_name(oh_reason reason);

/* Time in flicks, in which milliseconds, thirds and the common frame lengths are exact. */
typedef int64_t oh_time;
#define OH_SECOND ((oh_time)705600000)
#define OH_FOREVER ((oh_time)INT64_MAX)

/* Rounds to the nearest flick. Below 0 and NaN give 0; a century or more gives OH_FOREVER. */
OH_API oh_time oh_time_from_seconds(double seconds);
OH_API double oh_time_to_seconds(oh_time time);

/* Metres. z is up. A unit that faces +x has +y to its right. */
typedef struct oh_vec3 {
    double x, y, z;
} oh_vec3;

/* Like realloc: `block` is NULL to allocate, `new_size` is 0 to free, and NULL is returned on failure.
 * Blocks must be aligned as malloc's are. A zeroed struct means the C library's allocator. */
typedef struct oh_allocator {
    void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
} oh_allocator;

/* ---- Reports ---- */

typedef enum oh_severity { OH_SEVERITY_ERROR, OH_SEVERITY_WARNING, OH_SEVERITY_NOTE } oh_severity;

typedef struct oh_diagnostic {
    int32_t severity;    /* oh_severity */
    int32_t line;        /* 0 if it has none. */
    const char *file;    /* Relative to the project when inside it; "" if it has none. */
    const char *code;    /* Stable, such as "unknown-key". */
    const char *message; /* The cause and the fix. Further lines hold a traceback or a chain. */
    const char *text;    /* All of the above: "file:line: error: message [code]". */
} oh_diagnostic;

/* A list of diagnostics that the caller owns. NULL is a valid, empty report. */
typedef struct oh_report oh_report;
OH_API uint32_t oh_report_count(const oh_report *report);
/* NULL when out of range. Valid until the report is destroyed. */
OH_API const oh_diagnostic *oh_report_at(const oh_report *report, uint32_t index);
OH_API void oh_report_destroy(oh_report *report);

/* ---- Rule sets ---- */

typedef struct oh_rules oh_rules;

typedef struct oh_source {
    const char *path; /* As messages show it and as `require` finds it: "items/sword.lua". */
    const char *text;
    size_t size;
} oh_source;

typedef struct oh_rules_def {
    /* A project: its onhit.lua and every .lua file under scripts/, abilities/ and items/. May be NULL. */
    const char *folder;
    /* Scripts in memory, loaded as well. One with the path of a project's file stands in for that file. */
    const oh_source *sources;
    uint32_t source_count;
    /* A file on disk whose definitions and scenarios are loaded as well. Without a folder it stands alone. */
    const char *scenario_file;
    oh_allocator allocator;
} oh_rules_def;

OH_API oh_rules_def oh_default_rules_def(void);

/* Loads and checks everything. On OH_FAILED, *rules is NULL and the report lists every mistake. */
OH_API oh_status oh_rules_load(const oh_rules_def *def, oh_rules **rules, oh_report **report);
/* Makes a new rule set from `base`, with the definitions in `patch` replacing those of the same names. */
OH_API oh_status oh_rules_patch(const oh_rules *base, const oh_source *patch, oh_rules **rules, oh_report **report);

/* One number in a named declaration. {"Hero", {"items", "Axe"}, 2, false, 3} gives each Hero three axes. */
typedef struct oh_tweak {
    const char *name;
    const char *const *keys; /* Outermost first. "1" is the first member of a list. */
    uint32_t key_count;
    bool relative; /* Add to what is written there, in place of replacing it. */
    double value;
} oh_tweak;

/* Makes a new rule set from `base`, as if that number had been written. It outlasts later patches and tweaks.
 * A tweak to a unit's items or attributes also changes what a script's spawn gives it in their place, but is not
 * handed on through `extends`. */
OH_API oh_status oh_rules_tweak(const oh_rules *base, const oh_tweak *tweak, oh_rules **rules, oh_report **report);
/* Equal for rule sets made from the same text and tweaks, whatever their folders and line endings. */
OH_API uint64_t oh_rules_hash(const oh_rules *rules);
/* Gives up the caller's share. Worlds and snapshots hold their own. NULL is allowed. */
OH_API void oh_rules_release(oh_rules *rules);

typedef struct oh_rules_info {
    const char *name; /* From onhit.lua; "" if it gives none. */
    uint32_t file_count, tag_count, attribute_count, definition_count, scenario_count;
} oh_rules_info;

/* Text from a rule set is valid for as long as the rule set is. */
OH_API oh_rules_info oh_rules_describe(const oh_rules *rules);
/* The path of each file that was read, modules included; NULL when out of range. */
OH_API const char *oh_rules_file(const oh_rules *rules, uint32_t index);

/* Ids stand for names, so they stay valid across reloads for as long as the name exists. */
typedef struct oh_tag {
    uint64_t id;
} oh_tag;
typedef struct oh_attribute { /* An attribute or a pool. */
    uint64_t id;
} oh_attribute;
typedef struct oh_definition { /* An effect, item, ability, zone or projectile. */
    uint64_t id;
} oh_definition;
typedef struct oh_unit_kind {
    uint64_t id;
} oh_unit_kind;
typedef struct oh_slot {
    uint64_t id;
} oh_slot;
typedef struct oh_signal { /* An event that the scripts declare. */
    uint64_t id;
} oh_signal;

/* Each returns a zero id for an unknown name. */
OH_API oh_tag oh_find_tag(const oh_rules *rules, const char *name);
OH_API oh_attribute oh_find_attribute(const oh_rules *rules, const char *name);
OH_API oh_definition oh_find_definition(const oh_rules *rules, const char *name);
OH_API oh_unit_kind oh_find_unit_kind(const oh_rules *rules, const char *name);
OH_API oh_slot oh_find_slot(const oh_rules *rules, const char *name);
OH_API oh_signal oh_find_signal(const oh_rules *rules, const char *name);

typedef enum oh_kind {
    OH_KIND_EFFECT,
    OH_KIND_ITEM,
    OH_KIND_ABILITY,
    OH_KIND_ZONE,
    OH_KIND_PROJECTILE,
    OH_KIND_UNIT,
    OH_KIND_ENCOUNTER,
    OH_KIND_COUNT
} oh_kind;

/* "effect", "item" and so on. */
OH_API const char *oh_kind_name(oh_kind kind);

typedef struct oh_definition_info {
    const char *name, *description, *file;
    int32_t line;
    int32_t kind; /* oh_kind */
} oh_definition_info;

/* Lists definitions of every kind, for `index` below oh_rules_info.definition_count. */
OH_API oh_status oh_rules_definition(const oh_rules *rules, uint32_t index, oh_definition_info *info);

typedef struct oh_choice_info {
    const char *use; /* The slot, ability or tag that it uses; "" if it approaches. */
    const char *file;
    int32_t line;
} oh_choice_info;

/* Lists the AI choices of the definition with this index. `position` counts from 1, as in OH_EVENT_RULE. */
OH_API oh_status oh_rules_choice(const oh_rules *rules, uint32_t definition, uint32_t position, oh_choice_info *info);

/* ---- Help for designers ---- */

/* Takes a call's whole text, once, and only if the call succeeds. The text is terminated, and valid until it returns.
 */
typedef struct oh_writer {
    void (*write)(void *user, const char *text, size_t size);
    void *user;
} oh_writer;

/* A project's rules, and then those that each of its scenario files gives. */
typedef struct oh_rule_sets {
    const oh_rules *const *items;
    uint32_t count;
} oh_rule_sets;

/* Every key, event, field, verb, limit and code of the language, as Markdown. */
OH_API oh_status oh_write_reference(oh_writer writer);
/* Definitions for lua-language-server: the language, and the names in any of the sets. */
OH_API oh_status oh_write_types(oh_rule_sets sets, oh_writer writer);
/* Likely slips in the first set, as warnings. The others stand for the game: what they apply or add counts as used. */
OH_API oh_status oh_find_warnings(oh_rule_sets sets, oh_report **report);

typedef struct oh_tooltip_def {
    double level;
    uint32_t stacks;
} oh_tooltip_def;

OH_API oh_tooltip_def oh_default_tooltip_def(void);
/* A definition and what it applies or spawns, with the numbers that these stacks and this level give. OH_FAILED for an
 * unknown name, or a description that quotes a number which is not there. */
OH_API oh_status oh_write_tooltip(const oh_rules *rules, const char *name, const oh_tooltip_def *def, oh_writer writer,
                                  oh_report **report);
/* A `tags` declaration for the GameplayTagList in an Unreal .ini file. */
OH_API oh_status oh_import_unreal_tags(const char *path, oh_writer writer, oh_report **report);

/* ---- Worlds ---- */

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
    bool (*trace)(void *user, oh_vec3 from, oh_vec3 to, oh_surface *surface);
    /* The ground under a point, if any. */
    bool (*ground)(void *user, oh_vec3 at, oh_surface *surface);
    /* Whether an upright cylinder that stands here is clear of scenery. */
    bool (*has_room)(void *user, oh_vec3 at, double radius, double height);
    bool moves_units;      /* The game acts on knockback events and on oh_unit_info.goal; the world moves no unit. */
    bool detects_contacts; /* Strikes and projectiles touch only the units that the game reports. */
} oh_space;

typedef struct oh_world_def {
    uint64_t seed;
    uint32_t events; /* The OH_EVENT_BIT()s to record. The default is errors only. */
    bool explain;    /* Give each hit's event and result its terms. */
    oh_space space;
    oh_allocator allocator;
} oh_world_def;

OH_API oh_world_def oh_default_world_def(void);
/* NULL if `rules` is NULL or memory ran out. The world keeps a share of the rules. */
OH_API oh_world *oh_world_create(oh_rules *rules, const oh_world_def *def);
OH_API void oh_world_destroy(oh_world *world);

/* The rules in force. The world owns them. */
OH_API oh_rules *oh_world_rules(const oh_world *world);
/* The cause of the last call that did not return OH_OK. Valid until the next call. */
OH_API const char *oh_world_last_error(const oh_world *world);
/* The reason for the last OH_REFUSED. */
OH_API oh_reason oh_world_last_reason(const oh_world *world);

OH_API oh_time oh_world_now(const oh_world *world);
/* Runs everything due up to and including now + `step`, each at its own time. */
OH_API oh_status oh_world_advance(oh_world *world, oh_time step);

/* Rolls from now on follow this seed. After restoring a snapshot of an empty world, it is as good as a new one. */
OH_API oh_status oh_world_reseed(oh_world *world, uint64_t seed);

typedef enum oh_rolls { OH_ROLLS_FAIR, OH_ROLLS_SUCCEED, OH_ROLLS_FAIL } oh_rolls;
/* Decides every roll whose chance is between 0 and 1, for tests. Snapshots leave it alone. */
OH_API oh_status oh_world_force_rolls(oh_world *world, oh_rolls rolls);

/* Swaps in other rules, all or nothing. Live state is matched by name and handles stay valid. The report's notes say
 * what changed, and what was removed or cancelled. */
OH_API oh_status oh_world_reload(oh_world *world, oh_rules *rules, oh_report **report);

/* A raw copy of a world's state, for rewinding. It lives in this process only. */
typedef struct oh_snapshot oh_snapshot;
/* Fills *snapshot, which is NULL or an earlier snapshot whose memory is used again. The caller destroys it. */
OH_API oh_status oh_world_snapshot(oh_world *world, oh_snapshot **snapshot);
/* Rewinds any world to a snapshot. One taken under other rules is carried over to today's, as by a reload.
 * Handles made after the snapshot are void: a replay hands the same ones out again. */
OH_API oh_status oh_world_restore(oh_world *world, const oh_snapshot *snapshot);
OH_API void oh_snapshot_destroy(oh_snapshot *snapshot);
/* Equal for worlds in the same state, however they got there. */
OH_API oh_status oh_world_hash(oh_world *world, uint64_t *hash);

/* ---- Named values: instance state, hit data and event fields ---- */

typedef enum oh_field_type {
    OH_FIELD_NUMBER,
    OH_FIELD_BOOLEAN, /* `number` is 0 or 1. */
    OH_FIELD_TEXT,
    OH_FIELD_UNIT,
    OH_FIELD_POINT,
    OH_FIELD_NONE
} oh_field_type;

typedef struct oh_field {
    const char *name;
    double number;
    const char *text;
    oh_unit unit;
    oh_vec3 point;
    int32_t type; /* oh_field_type: which member holds the value. */
} oh_field;

/* ---- Explanations ---- */

typedef enum oh_term_kind {
    OH_TERM_BASE,      /* The starting value. */
    OH_TERM_ADD,       /* + value */
    OH_TERM_INCREASE,  /* Summed into the factor max(0, 1 + sum). */
    OH_TERM_DIVISOR,   /* Summed into the divisor 1 + sum. */
    OH_TERM_MULTIPLY,  /* x value */
    OH_TERM_ADD_FINAL, /* + value, after the factors. */
    OH_TERM_OVERRIDE,  /* Replaces the result. */
    OH_TERM_BOUND,     /* A min, a max or the floor of 0 replaced the result with value. */
    OH_TERM_FALLOFF,   /* x value */
    OH_TERM_SET,       /* A rule assigned the hit's amount. */
    OH_TERM_ABSORB,    /* The pool in `subject` took value out of the hit's amount. */
    OH_TERM_DRAIN,     /* The pool in `subject` lost value. The amount stays. */
    OH_TERM_CRIT,      /* A rule set crit to value. */
    OH_TERM_CANCEL,    /* A rule stopped the hit. */
    OH_TERM_SKIP,      /* A rule did not run, for `reason`. After a roll, value is its chance. */
    OH_TERM_KIND_COUNT
} oh_term_kind;

typedef enum oh_term_state {
    OH_TERM_COUNTED,
    OH_TERM_SUMMED, /* Counted in a bucket that adds its factors up: 1 + sum of (value - 1). */
    OH_TERM_LOST,   /* Beaten in its bucket, or by an override. */
    OH_TERM_OFF     /* Its `when` is false, or its formula is at fault. */
} oh_term_state;

/* One step of a calculation. Terms come in the order in which they take effect, so `total` runs from the base to
 * the result. */
typedef struct oh_term {
    double value;
    double total;        /* The running result after this term. */
    const char *origin;  /* The definition behind it, or "". */
    const char *stage;   /* For a hit, the event that the rule heard, or "". */
    const char *subject; /* Its bucket or pool, or "". */
    const char *file;    /* "" if it has none. */
    int32_t line;
    int32_t kind;   /* oh_term_kind */
    int32_t state;  /* oh_term_state */
    int32_t reason; /* oh_reason */
} oh_term;

typedef struct oh_explanation {
    double value;
    const oh_term *terms; /* Valid until the next call on the world. */
    uint32_t term_count;
} oh_explanation;

/* "base", "add" and so on; "counted", "summed", "lost" and "off". */
OH_API const char *oh_term_kind_name(oh_term_kind kind);
OH_API const char *oh_term_state_name(oh_term_state state);
/* Writes one line of aligned columns, without a newline. Returns the full length, as snprintf does. */
OH_API size_t oh_term_format(const oh_term *term, char *buffer, size_t size);

/* ---- Events ---- */

/* Every event has `time`, `cause` and, but for errors, `unit`. Each comment names the other members that it fills. */
typedef enum oh_event_type {
    OH_EVENT_ERROR,          /* diagnostic */
    OH_EVENT_SPAWNED,        /* source, at, amount (level) */
    OH_EVENT_DESPAWNED,      /* reason */
    OH_EVENT_HIT,            /* source, name (via), key (part), amount, dealt, left, flags, tags, fields, at, terms */
    OH_EVENT_HELD,           /* A hit waits, and gets its HIT later: source, name (the holder), amount, duration */
    OH_EVENT_HEAL,           /* source, name (pool), amount, dealt, left, flags */
    OH_EVENT_KNOCKBACK,      /* source, name (kind), amount (distance), dealt (height), duration, at (end), flags */
    OH_EVENT_DEATH,          /* source */
    OH_EVENT_REVIVED,        /* left */
    OH_EVENT_EFFECT_APPLIED, /* source, name, instance, stacks, duration, flags (AGAIN) */
    OH_EVENT_EFFECT_REMOVED, /* name, instance, reason, stacks (those left; 0 when it ended) */
    OH_EVENT_EFFECT_REFUSED, /* source, name, reason */
    OH_EVENT_ITEM_CHANGED,   /* name, instance, stacks, amount (the change), flags (INNATE) */
    OH_EVENT_ABILITY_ACTIVATED, /* name, instance, source (its target) */
    OH_EVENT_ABILITY_REFUSED,   /* name, reason */
    OH_EVENT_ABILITY_ENDED,     /* name, instance, reason (completed or cancelled) */
    OH_EVENT_TAG_ADDED,         /* name */
    OH_EVENT_TAG_REMOVED,       /* name */
    OH_EVENT_ATTRIBUTE_CHANGED, /* name, amount (the new value), dealt (the change) */
    OH_EVENT_SIGNAL,            /* An event that the scripts declare: source, name, fields */
    OH_EVENT_CUE,               /* name (the variant), key (the cue), instance, at, flags (STARTS, ENDS), reason */
    OH_EVENT_PLACED,            /* A zone or projectile began: name, instance, at */
    OH_EVENT_VANISHED,          /* A zone or projectile ended: name, instance, at, reason */
    OH_EVENT_ENCOUNTER_ENDED,   /* name, reason */
    /* While RULE_SKIPPED is recorded, a rule that passes its chance gets a RULE even if it causes nothing. */
    OH_EVENT_RULE, /* A rule or step ran and caused later events: name, key, stacks (its position), file, line */
    OH_EVENT_RULE_SKIPPED, /* As RULE, and reason, amount (its chance, after a roll) */
    OH_EVENT_PRINT,        /* A rule called print(): name */
    OH_EVENT_RAISED,       /* Any event of the language, heard or not: key */
    OH_EVENT_TYPE_COUNT
} oh_event_type;

#define OH_EVENT_BIT(type) ((uint32_t)1 << (type))
#define OH_ALL_EVENTS (OH_EVENT_BIT(OH_EVENT_TYPE_COUNT) - 1)

/* "hit", "effect_applied" and so on. */
OH_API const char *oh_event_type_name(oh_event_type type);

enum {
    OH_FLAG_CRIT = 1 << 0,
    OH_FLAG_CANCELLED = 1 << 1,
    OH_FLAG_KILLED = 1 << 2,
    OH_FLAG_SHIELD_BROKEN = 1 << 3,
    OH_FLAG_WAITING = 1 << 4, /* The hit is delayed or held, and has not landed yet. */
    OH_FLAG_AGAIN = 1 << 5,   /* The effect was already there. */
    OH_FLAG_STARTS = 1 << 6,  /* A cue that lasts until the one with ENDS and the same instance. */
    OH_FLAG_ENDS = 1 << 7,
    OH_FLAG_INNATE = 1 << 8 /* The item is one that everyone has. */
};

/* Text members are "" when they do not apply, never NULL. */
typedef struct oh_event {
    oh_time time;
    int32_t type;  /* oh_event_type */
    int32_t cause; /* The index of the earlier event in this batch that led to it, or -1. */
    oh_unit unit, source;
    const char *unit_kind, *source_kind;
    oh_instance instance;
    const char *name, *key, *file;
    int32_t line;
    int32_t reason; /* oh_reason */
    uint32_t flags, stacks;
    double amount, dealt;
    double left; /* What the unit's last pool, or the healed one, then held. */
    oh_time duration;
    oh_vec3 at;
    const char *const *tags;
    const oh_field *fields;
    const oh_term *terms; /* Only while the world explains. */
    uint32_t tag_count, field_count, term_count;
    const oh_diagnostic *diagnostic;
} oh_event;

typedef struct oh_events {
    const oh_event *items;
    uint32_t count;
    uint32_t dropped; /* Events lost because more than the `events` limit piled up. */
} oh_events;

/* Takes the events since the last call. They are valid until the next call that changes the world. */
OH_API oh_events oh_world_events(oh_world *world);
/* Changes what oh_world_def's `events` and `explain` chose. Errors are always recorded. */
OH_API oh_status oh_world_subscribe(oh_world *world, uint32_t events, bool explain);

/* ---- Units ---- */

typedef struct oh_attribute_value {
    oh_attribute attribute;
    double value;
} oh_attribute_value;

typedef struct oh_item_count {
    oh_definition item;
    uint32_t count;
} oh_item_count;

typedef struct oh_spawn_def {
    oh_vec3 at, facing;
    const char *team; /* NULL: the kind's own. A unit without a team is an enemy of all. */
    double level;
    const oh_attribute_value *attributes; /* Replace the kind's bases, or start its pools. */
    const oh_item_count *items;           /* Replace the kind's counts. */
    const oh_tag *tags;
    uint32_t attribute_count, item_count, tag_count;
} oh_spawn_def;

OH_API oh_spawn_def oh_default_spawn_def(void);
OH_API oh_status oh_unit_spawn(oh_world *world, oh_unit_kind kind, const oh_spawn_def *def, oh_unit *unit);
/* The handle goes stale once nothing in the world refers to the unit. */
OH_API oh_status oh_unit_despawn(oh_world *world, oh_unit unit);
/* Refills the pools of a dead unit to `fraction` of their maximum. Does nothing to the living. */
OH_API oh_status oh_unit_revive(oh_world *world, oh_unit unit, double fraction);
/* Puts the unit at `at` and turns it to `facing`. Either may be NULL. */
OH_API oh_status oh_unit_move(oh_world *world, oh_unit unit, const oh_vec3 *at, const oh_vec3 *facing);

/* Keeps it moving along `direction` at its kind's speed. A zero direction stops it. */
OH_API oh_status oh_unit_walk(oh_world *world, oh_unit unit, oh_vec3 direction);
/* While a unit is controlled, its AI makes no choices. */
OH_API oh_status oh_unit_control(oh_world *world, oh_unit unit, bool controlled);

typedef struct oh_unit_info {
    const char *kind, *team; /* Valid until the next call that changes the world. */
    oh_unit source;          /* Its spawner. */
    oh_vec3 at, facing;
    double level, radius, speed;
    oh_unit goal; /* Whom its AI wants to approach, and to how many metres. */
    double goal_distance;
    bool alive, exists, controlled;
} oh_unit_info;

OH_API oh_status oh_unit_describe(oh_world *world, oh_unit unit, oh_unit_info *info);

/* Lists that the world owns. They are valid until the next call that returns one. */
typedef struct oh_units {
    const oh_unit *items;
    uint32_t count;
} oh_units;
typedef struct oh_instances {
    const oh_instance *items;
    uint32_t count;
} oh_instances;

/* Every unit that exists, oldest first. */
OH_API oh_status oh_world_units(oh_world *world, oh_units *units);

typedef enum oh_side { OH_SIDE_ENEMIES, OH_SIDE_ALLIES, OH_SIDE_ALL } oh_side;

typedef struct oh_select_def {
    int32_t side;          /* oh_side */
    uint32_t nearest;      /* Keep this many. 0: all. */
    uint32_t hops;         /* Pick this many, each the nearest to the one before. 0: no hops. */
    double within;         /* Metres to a unit's edge. The default is INFINITY. */
    double cone;           /* Its full width in degrees. The default is 360. */
    double ray, width;     /* The length and width of a ray. A length of 0: no ray. */
    const oh_vec3 *of;     /* The centre. NULL: the asker. */
    const oh_vec3 *toward; /* Where a cone or ray points. NULL: the way the asker faces. */
    oh_unit except;
    oh_tag hidden; /* Leaves out its holders. */
    bool through;  /* Ignores barriers and walls. */
} oh_select_def;

OH_API oh_select_def oh_default_select_def(void);
/* Living units other than the asker, nearest first. */
OH_API oh_status oh_unit_select(oh_world *world, oh_unit asker, const oh_select_def *def, oh_units *units);

/* ---- Attributes and tags ---- */

OH_API oh_status oh_unit_get(oh_world *world, oh_unit unit, oh_attribute attribute, double *value);
OH_API oh_status oh_unit_base(oh_world *world, oh_unit unit, oh_attribute attribute, double *value);
/* These alter the base, or what a pool holds, for good and within the bounds. */
OH_API oh_status oh_unit_set(oh_world *world, oh_unit unit, oh_attribute attribute, double value);
OH_API oh_status oh_unit_change(oh_world *world, oh_unit unit, oh_attribute attribute, double delta);
OH_API oh_status oh_unit_explain(oh_world *world, oh_unit unit, oh_attribute attribute, oh_explanation *explanation);

/* `has` and `count` include the tag's descendants. */
OH_API oh_status oh_unit_has(oh_world *world, oh_unit unit, oh_tag tag, bool *has);
OH_API oh_status oh_unit_has_exact(oh_world *world, oh_unit unit, oh_tag tag, bool *has);
OH_API oh_status oh_unit_count(oh_world *world, oh_unit unit, oh_tag tag, uint32_t *count);
OH_API oh_status oh_unit_add_tag(oh_world *world, oh_unit unit, oh_tag tag);
/* Removes only what oh_unit_add_tag() added. */
OH_API oh_status oh_unit_remove_tag(oh_world *world, oh_unit unit, oh_tag tag);

/* ---- Hits, heals and other messages ---- */

typedef struct oh_knockback_def {
    oh_vec3 direction; /* Zero: away from the source. */
    double distance, height;
    oh_time duration;
    const char *kind; /* The game's own word for it, or NULL. */
} oh_knockback_def;

typedef struct oh_curve_key {
    double x, y;
} oh_curve_key;

typedef struct oh_falloff_def {
    oh_vec3 from;
    const oh_curve_key *keys; /* Metres to factor, with x rising. */
    uint32_t key_count;
} oh_falloff_def;

typedef struct oh_hit_def {
    oh_unit source;
    double proc;
    oh_time delay;
    const oh_tag *tags;
    const oh_attribute *pools; /* None: the target's own. */
    const oh_field *data;
    const oh_knockback_def *knockback;
    const oh_falloff_def *falloff;
    const oh_vec3 *point;
    const char *part; /* The hitbox that was struck, or NULL. */
    uint32_t tag_count, pool_count, data_count;
    bool crit;
    bool bonuses; /* false skips the attacker's stages. */
} oh_hit_def;

typedef struct oh_hit {
    double base, outgoing, amount, dealt;
    const oh_term *terms; /* Only while the world explains. Valid until the next call that changes the world. */
    uint32_t term_count;
    uint32_t flags; /* OH_FLAG_CRIT, CANCELLED, KILLED, SHIELD_BROKEN and WAITING. */
} oh_hit;

OH_API oh_hit_def oh_default_hit_def(void);
/* A hit on the dead is cancelled, and is no error. */
OH_API oh_status oh_unit_damage(oh_world *world, oh_unit target, double amount, const oh_hit_def *def, oh_hit *hit);
/* One container with a hit for each target. `hits` is NULL or has room for them all. */
OH_API oh_status oh_units_damage(oh_world *world, oh_units targets, double amount, const oh_hit_def *def, oh_hit *hits);

typedef struct oh_heal_def {
    oh_unit source;
    oh_attribute pool; /* None: the unit's last. */
    const oh_tag *tags;
    uint32_t tag_count;
} oh_heal_def;

OH_API oh_status oh_unit_heal(oh_world *world, oh_unit unit, double amount, const oh_heal_def *def, double *healed);
OH_API oh_status oh_unit_knockback(oh_world *world, oh_unit unit, oh_unit source, const oh_knockback_def *def);

typedef struct oh_send_def {
    const oh_field *fields;
    uint32_t field_count;
    oh_time delay;
} oh_send_def;

OH_API oh_status oh_unit_send(oh_world *world, oh_unit unit, oh_signal signal, const oh_send_def *def);
/* Raises the unit's variant of the cue that best matches its own tags and these. */
OH_API oh_status oh_unit_cue(oh_world *world, oh_unit unit, const char *name, const oh_tag *tags, uint32_t tag_count);

/* ---- Effects and items ---- */

#define OH_OWN_DURATION ((oh_time)INT64_MIN)

typedef struct oh_apply_def {
    oh_unit source;
    double level;
    oh_time duration; /* The default, OH_OWN_DURATION, is the effect's own. */
    const oh_field *state;
    uint32_t state_count;
    uint32_t stacks;
} oh_apply_def;

OH_API oh_apply_def oh_default_apply_def(void);
/* Refuses with immune, requires, limit, cancelled or dead. */
OH_API oh_status oh_unit_apply(oh_world *world, oh_unit unit, oh_definition effect, const oh_apply_def *def,
                               oh_instance *instance);
#define OH_ALL_STACKS UINT32_MAX
OH_API oh_status oh_unit_remove(oh_world *world, oh_unit unit, oh_definition effect, uint32_t stacks);
OH_API oh_status oh_unit_dispel(oh_world *world, oh_unit unit, oh_tag tag);
OH_API oh_status oh_unit_give(oh_world *world, oh_unit unit, oh_definition item, uint32_t count);
OH_API oh_status oh_unit_take(oh_world *world, oh_unit unit, oh_definition item, uint32_t count);
/* The oldest instance of the definition, or a zero handle. */
OH_API oh_status oh_unit_find(oh_world *world, oh_unit unit, oh_definition definition, oh_instance *instance);
/* Summed over the definition's instances. */
OH_API oh_status oh_unit_stacks(oh_world *world, oh_unit unit, oh_definition definition, uint32_t *stacks);
/* The unit's effects, items, granted abilities, zones and projectiles, oldest first. */
OH_API oh_status oh_unit_instances(oh_world *world, oh_unit unit, oh_instances *instances);

typedef struct oh_instance_info {
    const char *name;
    oh_unit owner, source;
    double level;
    oh_time remaining;
    oh_vec3 at, facing; /* Its own for a zone or projectile; otherwise its owner's. */
    double radius;
    uint32_t stacks;
    int32_t kind; /* oh_kind */
    bool active;  /* For an ability: a cast is running. */
} oh_instance_info;

OH_API oh_status oh_instance_describe(oh_world *world, oh_instance instance, oh_instance_info *info);
OH_API oh_status oh_instance_remove(oh_world *world, oh_instance instance);
OH_API oh_status oh_instance_set_level(oh_world *world, oh_instance instance, double level);
/* `time` may be negative. */
OH_API oh_status oh_instance_extend(oh_world *world, oh_instance instance, oh_time time);
OH_API oh_status oh_instance_enable(oh_world *world, oh_instance instance, bool enabled);
/* Lets go of the hits that the instance holds, or drops them. */
OH_API oh_status oh_instance_release_held(oh_world *world, oh_instance instance);
OH_API oh_status oh_instance_cancel_held(oh_world *world, oh_instance instance);
/* Text is valid until the next call that changes the world. A list reads as its length. */
OH_API oh_status oh_instance_get(oh_world *world, oh_instance instance, const char *name, oh_field *field);
OH_API oh_status oh_instance_set(oh_world *world, oh_instance instance, const oh_field *field);

/* ---- Abilities ---- */

/* `slot` may be a zero id. */
OH_API oh_status oh_unit_grant(oh_world *world, oh_unit unit, oh_definition ability, oh_slot slot);
OH_API oh_status oh_unit_revoke(oh_world *world, oh_unit unit, oh_definition ability);

/* The id of an ability or of a slot: `(oh_skill){ability.id}` or `(oh_skill){slot.id}`. */
typedef struct oh_skill {
    uint64_t id;
} oh_skill;

/* Looks among the slots, then among the abilities. */
OH_API oh_skill oh_find_skill(const oh_rules *rules, const char *name);

typedef struct oh_cast_def {
    oh_unit target;
    const oh_vec3 *at;
    const oh_field *state;
    uint32_t state_count;
} oh_cast_def;

/* Refuses with unknown, dead, running, blocked, requires, cooldown, cost or a targeting reason, and then pays nothing.
 */
OH_API oh_status oh_unit_activate(oh_world *world, oh_unit unit, oh_skill skill, const oh_cast_def *def);
/* Answers as oh_unit_activate() would, without acting. */
OH_API oh_status oh_unit_can_activate(oh_world *world, oh_unit unit, oh_skill skill, const oh_cast_def *def);
/* Lets go of what oh_unit_activate() pressed. */
OH_API oh_status oh_unit_release(oh_world *world, oh_unit unit, oh_skill skill);
/* Moves a running cast's target and point. */
OH_API oh_status oh_unit_aim(oh_world *world, oh_unit unit, oh_skill skill, const oh_cast_def *def);
/* Goes ahead with a cast that is being aimed. It refuses as oh_unit_activate() does, and then keeps aiming. */
OH_API oh_status oh_unit_confirm(oh_world *world, oh_unit unit, oh_skill skill);
OH_API oh_status oh_unit_can_confirm(oh_world *world, oh_unit unit, oh_skill skill);
/* A zero skill cancels every cast. */
OH_API oh_status oh_unit_cancel(oh_world *world, oh_unit unit, oh_skill skill);
OH_API oh_status oh_unit_cancel_tagged(oh_world *world, oh_unit unit, oh_tag tag);
OH_API oh_status oh_unit_charges(oh_world *world, oh_unit unit, oh_skill skill, uint32_t *charges);
/* The time until the next charge; 0 when all are there. */
OH_API oh_status oh_unit_cooldown_left(oh_world *world, oh_unit unit, oh_skill skill, oh_time *left);
/* Returns `fraction` of one charge, or all charges for INFINITY. A zero skill means every ability. */
OH_API oh_status oh_unit_recharge(oh_world *world, oh_unit unit, oh_skill skill, double fraction);

/* ---- Zones, projectiles, contacts and encounters ---- */

typedef struct oh_place_def {
    const oh_vec3 *at;     /* NULL: where the spawner is. */
    const oh_vec3 *toward; /* NULL: at its target, or as the spawner faces. */
    oh_unit target;
    double level;
    const oh_field *state;
    uint32_t state_count;
} oh_place_def;

OH_API oh_place_def oh_default_place_def(void);
/* Makes a zone or a projectile that belongs to `spawner`. */
OH_API oh_status oh_unit_place(oh_world *world, oh_unit spawner, oh_definition what, const oh_place_def *def,
                               oh_instance *instance);
/* For a game that detects hits itself: the unit's casts, or a projectile, touched `target`. `point` and `part` may be
 * NULL. */
OH_API oh_status oh_unit_contact(oh_world *world, oh_unit unit, oh_unit target, const oh_vec3 *point, const char *part);
OH_API oh_status oh_instance_contact(oh_world *world, oh_instance projectile, oh_unit target, const oh_vec3 *point,
                                     const char *part);

/* Begins the encounter with this name. It ends with an OH_EVENT_ENCOUNTER_ENDED. */
OH_API oh_status oh_world_start(oh_world *world, const char *encounter, oh_instance *instance);
/* OH_REASON_WON or OH_REASON_LOST once the latest encounter has ended that way; otherwise OH_REASON_NONE. */
OH_API oh_reason oh_world_outcome(const oh_world *world);

/* ---- Looking around, for editors and debuggers ---- */

typedef struct oh_declaration_info {
    const char *name, *file;
    int32_t line;
    bool pool;
} oh_declaration_info;

/* Attributes and pools, for `index` below oh_rules_info.attribute_count; and slots, until OH_BAD_ARGUMENT. */
OH_API oh_status oh_rules_attribute(const oh_rules *rules, uint32_t index, oh_declaration_info *info);
OH_API oh_status oh_rules_slot(const oh_rules *rules, uint32_t index, oh_declaration_info *info);

/* The calls below give a list that the world owns, and its length. It is valid until the next call that returns a list
 * or changes the world. */

typedef struct oh_pool_info {
    const char *name;
    double value, max;
    bool own; /* Hits drain it. */
} oh_pool_info;

/* Every pool: the unit's own first, in the order in which hits drain them. */
OH_API oh_status oh_unit_pools(oh_world *world, oh_unit unit, const oh_pool_info **pools, uint32_t *count);

typedef struct oh_grant_info {
    const char *tag;
    const char *origin;   /* The instance's definition, the unit's kind, or "" for what add_tag added. */
    oh_instance instance; /* None for the last two. */
    uint32_t count;
} oh_grant_info;

/* The tags that the unit holds, once for each holder. Parents are left out. */
OH_API oh_status oh_unit_tags(oh_world *world, oh_unit unit, const oh_grant_info **grants, uint32_t *count);

typedef struct oh_ability_info {
    const char *name;
    const char *slot; /* "" if no slot leads to it. */
    const char *pick; /* Its targeting: "enemy", "ally", "ground" or "". */
    oh_instance instance;
    double within, room; /* Its reach, or INFINITY; and the radius that must be clear. */
    oh_time cooldown, cooldown_left;
    uint32_t charges, most_charges;
    bool confirm; /* It is aimed, then confirmed. */
    bool casting, aiming, held;
} oh_ability_info;

/* Granted abilities, oldest first. One that is in several slots comes once for each. */
OH_API oh_status oh_unit_abilities(oh_world *world, oh_unit unit, const oh_ability_info **abilities, uint32_t *count);

typedef struct oh_hitbox_info {
    const char *name;
    oh_vec3 at; /* Where it is in the world now. */
    double radius;
    bool part, striking;
} oh_hitbox_info;

OH_API oh_status oh_unit_hitboxes(oh_world *world, oh_unit unit, const oh_hitbox_info **hitboxes, uint32_t *count);
/* The instance's state, by name, each field as oh_instance_get() gives it. */
OH_API oh_status oh_instance_fields(oh_world *world, oh_instance instance, const oh_field **fields, uint32_t *count);
/* Every zone and projectile, oldest first, with those whose spawner is gone. */
OH_API oh_status oh_world_placed(oh_world *world, const oh_instance **instances, uint32_t *count);

/* ---- Saves and recordings ---- */

/* What a call made, for you to destroy. A zero follows the last byte, so text can be used as it is. */
typedef struct oh_bytes {
    const char *data;
    size_t size;
} oh_bytes;

/* NULL is allowed. */
OH_API void oh_bytes_destroy(oh_bytes *bytes);

/* The whole world, keyed by names. It loads in any process, build or later release, and under edited rules. */
OH_API oh_status oh_world_save(oh_world *world, oh_bytes **save);
/* Replaces the world's state with a save's, all or nothing. The rules in force stay, and the report's notes say what
 * they changed, as after a reload. The saved world's handles become valid here, and all others void. A cut, damaged
 * or newer save gives OH_FAILED, with the reason in the report. */
OH_API oh_status oh_world_load(oh_world *world, const void *save, size_t size, oh_report **report);

/* A recording is a save, every later call that changed the world, the rules' sources, the answers of the host's
 * oh_space, and state hashes. A *moment* is a time on its clock, once all the calls at that time were made. That clock
 * is the world's own, except that it runs on evenly when a load or a restore makes the world's jump. */
typedef struct oh_recording_def {
    oh_time keep;        /* Older play is forgotten, a few seconds at a time. The default is ten minutes. */
    uint64_t most_bytes; /* It is forgotten sooner to stay near this size. The default is 64 MiB; at most 1 GiB. */
    oh_time check_every; /* The time between state hashes. The default is a quarter of a second. */
} oh_recording_def;

OH_API oh_recording_def oh_default_recording_def(void);
/* Begins to record, and forgets any earlier recording. */
OH_API oh_status oh_world_record(oh_world *world, const oh_recording_def *def);
OH_API oh_status oh_world_stop_recording(oh_world *world);

typedef struct oh_recording_info {
    oh_time first, last; /* The moments that it holds. */
    uint64_t bytes;      /* About what it takes in memory. */
} oh_recording_info;

/* The next three calls and oh_world_replay() give OH_BAD_ARGUMENT unless the world is recording. They give
 * OH_OUT_OF_MEMORY if the recording ran out of it, which does not disturb the world. */
OH_API oh_status oh_world_describe_recording(oh_world *world, oh_recording_info *info);
/* All that is kept, for a file. Recording goes on. */
OH_API oh_status oh_world_recording(oh_world *world, oh_bytes **recording);
/* Takes the world back to a moment, or to the nearest that is kept, and forgets what came after. The rules in force
 * stay: if others ruled then, the report says what changed since. Handles made after the moment are void. */
OH_API oh_status oh_world_rewind(oh_world *world, oh_time moment, oh_report **report);

/* Plays a recording in a world of its own. */
typedef struct oh_replay oh_replay;

/* Each begins at the very start, before the first call. Of `def`, a replay uses `events`, `explain` and `allocator`,
 * and asks `space` what the recording has no answer to. A cut, damaged or newer recording gives OH_FAILED. */
OH_API oh_status oh_replay_open(const void *recording, size_t size, const oh_world_def *def, oh_replay **replay,
                                oh_report **report);
/* Of a copy of what the world has recorded so far. */
OH_API oh_status oh_world_replay(oh_world *world, const oh_world_def *def, oh_replay **replay);
OH_API void oh_replay_destroy(oh_replay *replay);
/* For reading and for taking events. The replay owns it. */
OH_API oh_world *oh_replay_world(oh_replay *replay);

/* Goes to any moment as it was recorded, with no events, and ends a what-if. Below 0 is the very start. This and
 * oh_replay_play() give OH_FAILED if rules or a state in the recording do not load. */
OH_API oh_status oh_replay_seek(oh_replay *replay, oh_time moment, oh_report **report);
/* Plays on up to a moment, or to the end. It goes on past a difference. */
OH_API oh_status oh_replay_play(oh_replay *replay, oh_time until, oh_report **report);
/* Reloads these rules now, and passes over the recorded reloads from here on. */
OH_API oh_status oh_replay_what_if(oh_replay *replay, oh_rules *rules, oh_report **report);

typedef struct oh_replay_info {
    oh_time first, last, now;
    oh_time same_until;     /* The latest moment, before any difference, at which the state hash was as recorded. */
    oh_time differs_at;     /* When a hash or a call's outcome first differed since the last seek, or OH_FOREVER. */
    const char *difference; /* What did, or "". Valid until the next call on the replay. */
    uint64_t calls, checks; /* The calls made and the hashes compared since the last seek. */
} oh_replay_info;

OH_API oh_replay_info oh_replay_describe(const oh_replay *replay);

typedef struct oh_stretch_def {
    const char *name; /* Of the scenario. */
    oh_time from, to; /* The default is all of the recording. */
    oh_rules *rules;  /* Those that it is to pass under. NULL: the last that were recorded. */
} oh_stretch_def;

OH_API oh_stretch_def oh_default_stretch_def(void);
/* Writes a stretch of play as a Lua scenario file, which expects the end that it has under one set of rules. The
 * scenario is run once, and OH_FAILED says that it did not pass. It leaves the replay in a what-if. */
OH_API oh_status oh_replay_scenario(oh_replay *replay, const oh_stretch_def *def, oh_bytes **lua, oh_report **report);

/* ---- Scenarios ---- */

typedef struct oh_scenario_info {
    const char *name, *file;
    int32_t line;
} oh_scenario_info;

/* For `index` below oh_rules_info.scenario_count, in the order written. */
OH_API oh_status oh_rules_scenario(const oh_rules *rules, uint32_t index, oh_scenario_info *info);

typedef struct oh_scenario_def {
    uint64_t seed;
    uint32_t events; /* The OH_EVENT_BIT()s that `on_events` is to hear of. Hits come with their terms. */
    /* Each may be NULL. What they are given is valid until they return. A batch may hold other types of event too. */
    void (*on_events)(void *user, oh_events events);
    void (*on_print)(void *user, oh_time time, const char *text); /* print(), and notes of reloads and rewinds. */
    void *user;
} oh_scenario_def;

OH_API oh_scenario_def oh_default_scenario_def(void);
/* Plays one scenario in a fresh world. On OH_FAILED the report says why. */
OH_API oh_status oh_scenario_run(oh_rules *rules, uint32_t index, const oh_scenario_def *def, oh_report **report);

#ifdef __cplusplus
}
#endif

#endif
