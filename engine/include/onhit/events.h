/* What a world tells the game: events, and the terms behind a number. See onhit.h for the conventions. */
#ifndef ONHIT_EVENTS_H
#define ONHIT_EVENTS_H

#include "worlds.h"

#ifdef __cplusplus
extern "C" {
#endif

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

/* Static text, such as "base"; "?" for a value out of range. */
OH_API const char *oh_term_kind_name(oh_term_kind kind);
/* Static text, such as "counted"; "?" for a value out of range. */
OH_API const char *oh_term_state_name(oh_term_state state);
/* Writes one line of aligned columns into your buffer, without a newline. Returns the full length, as snprintf does;
 * 0 for a NULL term. */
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
    OH_EVENT_ITEM_CHANGED,   /* name, instance, stacks, amount (the change), flags (INNATE, AT_SPAWN) */
    OH_EVENT_ABILITY_ACTIVATED, /* name, instance, source (its target) */
    OH_EVENT_ABILITY_REFUSED,   /* name, reason */
    OH_EVENT_ABILITY_ENDED,     /* name, instance, reason (completed or cancelled) */
    OH_EVENT_TAG_ADDED,         /* name */
    OH_EVENT_TAG_REMOVED,       /* name */
    OH_EVENT_ATTRIBUTE_CHANGED, /* name, amount (the new value), dealt (the change) */
    OH_EVENT_SIGNAL,            /* An event that the scripts declare: source, name, fields */
    OH_EVENT_CUE,               /* name (the variant), key (the cue), instance, at, flags (STARTS, ENDS), reason */
    OH_EVENT_PLACED,   /* A zone or projectile began: name, instance, at, source (its target), amount (its speed) */
    OH_EVENT_VANISHED, /* A zone or projectile ended: name, instance, at, reason */
    OH_EVENT_ENCOUNTER_ENDED, /* name, reason */
    /* While RULE_SKIPPED is recorded, a rule that passes its chance gets a RULE even if it causes nothing. */
    OH_EVENT_RULE, /* A rule or step ran and caused later events: name, key, stacks (its position), file, line */
    OH_EVENT_RULE_SKIPPED, /* As RULE, and reason, amount (its chance, after a roll) */
    OH_EVENT_PRINT,        /* A rule called print(): name */
    OH_EVENT_RAISED,       /* Any event of the language, heard or not: key */
    OH_EVENT_ADJUSTED,     /* A rule called change or set: name, key (the rule's), amount (the change), left */
    OH_EVENT_TYPE_COUNT
} oh_event_type;

#define OH_EVENT_BIT(type) ((uint32_t)1 << (type))
#define OH_ALL_EVENTS (OH_EVENT_BIT(OH_EVENT_TYPE_COUNT) - 1)

/* Static text, such as "effect_applied"; "?" for a value out of range. */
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
    OH_FLAG_INNATE = 1 << 8,   /* The item is one that everyone has. */
    OH_FLAG_AT_SPAWN = 1 << 9, /* The unit spawned with the item. */
    OH_FLAG_PUBLIC = 1 << 10,  /* `left` is of a `public` pool. */
    OH_FLAG_APART = 1 << 11    /* It is of an encounter, or of a zone or projectile that is not attached to its unit. */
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

/* Takes the events since the last call. The world owns them and all that they point to, until the next call that
 * changes it. There are none for a world that is NULL, busy or out of memory. */
OH_API oh_events oh_world_events(oh_world *world);
/* Changes what oh_world_def's `events` and `explain` chose. Errors are always recorded. Errors: the usual. */
OH_API oh_status oh_world_subscribe(oh_world *world, uint32_t events, oh_bool explain);

#ifdef __cplusplus
}
#endif

#endif
