/* Everything that a world remembers between calls. It is plain data, linked by index, so a snapshot is a copy.
 * The only pointers are into the rule set, of which every copy holds a share. */
#ifndef OH_WORLD_STATE_H
#define OH_WORLD_STATE_H

#include "core/pool.h"
#include "core/time.h"
#include "core/vector.h"
#include "rules/rules.h"

/* An id is a serial number above a slot's index. So ids never repeat, and the lower one is the older. */
enum { OH_SLOT_BITS = 24, OH_ID_BITS = 61, OH_SERIAL_BITS = OH_ID_BITS - OH_SLOT_BITS };

OH_INLINE uint32_t oh_id_slot(uint64_t id)
{
    return (uint32_t)id & ((1U << OH_SLOT_BITS) - 1);
}

OH_INLINE uint64_t oh_id_serial(uint64_t id)
{
    return id >> OH_SLOT_BITS;
}

/* A growing array in the state's heap. It keeps its block when emptied, as it is likely to fill again. */
typedef struct oh_vec {
    uint32_t room_bits : 5, block : 27; /* It has room for 2^room_bits bytes, or none. */
    uint32_t count;
} oh_vec;

/* A sorted map in the state's heap; 0 while it is empty. See trees.h. */
typedef uint32_t oh_tree;

typedef struct oh_ids {
    oh_tree tree;
    uint32_t count;
} oh_ids;

/* One state field, or one member of a list. */
typedef struct oh_cell {
    oh_type type;
    union {
        double number;
        uint32_t unit;
        oh_vec bytes; /* Text, a position, or a list's cells. */
    };
} oh_cell;

enum {
    OH_UNIT_EXISTS = 1 << 0,
    OH_UNIT_ALIVE = 1 << 1,
    OH_UNIT_CONTROLLED = 1 << 2,
    OH_UNIT_FAULTED = 1 << 3, /* A fault in one of its attributes has been reported. */
    OH_UNIT_PINNED = 1 << 4,  /* A scenario refers to it. */
    OH_UNIT_CARRIES_ZONES = 1 << 5,
    OH_UNIT_SPARED = 1 << 9,  /* It is in a view, where only the server's word kills. */
    OH_UNIT_VEILED = 1 << 10, /* It is in another's view. See views.h. */
    /* These last only until the queue is empty. */
    OH_UNIT_DYING = 1 << 6,
    OH_UNIT_UNFITTED = 1 << 7,
    OH_UNIT_BURYING = 1 << 8
};

/* What a stage makes of any amount: (amount + add) * multiply. NaN unless all its rules are fixed adds and scales. */
typedef struct oh_fixed_edit {
    double add, multiply;
} oh_fixed_edit;

/* Its tag bits lie just before it, the first word last, so that they mostly share a cache line with its id. */
typedef struct oh_unit_data {
    uint64_t id; /* 0 in a free slot. */
    const oh_def *kind;
    uint64_t heard;   /* The triggers of its listeners. */
    uint64_t watched; /* The topics that anything follows on it. */
    uint32_t flags;
    uint32_t first_pool; /* Its kind's. */
    uint32_t refs;       /* Existing counts as one. In a free slot: the next free slot. */
    uint32_t source, body;
    uint16_t team; /* From 1; 0 for none. */
    uint32_t listener_edits;
    oh_tree guards;         /* See guards.h. */
    uint32_t adjusted;      /* The topics of the attributes that have an adjustment. */
    uint32_t change;        /* 1 + its latest entry among the world's changes; 0 between causes. */
    uint32_t incoming_cost; /* The work that the rules behind the next field count as. */
    uint32_t outranked;     /* Its crowds of overrides that are not listed, since another on their ladder is. */
    oh_fixed_edit incoming; /* While it hears ModifyIncomingDamage. */
    double level;
    oh_vec3 at, facing;
    oh_tree crowds, unlisted; /* See holdings.h. */
    oh_tree watchers;         /* See watchers.c. */
    oh_tree late_bindings;    /* See binding_list.h. */
    oh_vec holdings;          /* oh_holding, the first few */
    oh_vec listeners;         /* oh_listener, in the order in which they run */
    oh_vec modifiers;         /* oh_applied, by attribute and then by age */
    oh_vec tag_counts;        /* oh_tag_count, by tag */
    oh_vec adjustments;       /* oh_adjustment, by attribute */
    oh_vec bindings;          /* oh_binding, the first few, oldest first */
    oh_vec streams;           /* oh_stream, by identity */
    double cells[];           /* Its attributes' current values, then what its pools need. */
} oh_unit_data;

typedef struct oh_holding {
    uint32_t definition, oldest; /* An index, and an instance's slot. */
} oh_holding;

/* The entry for a crowd has no instance, and the rule that stands for its order. */
typedef struct oh_listener {
    uint64_t instance;
    const oh_rule *rule;
    uint32_t trigger;
    uint32_t added; /* Its unit's listener_edits, just after. */
} oh_listener;

typedef struct oh_applied {
    uint64_t instance;
    const oh_modifier *modifier;
    double value;
    uint32_t attribute;
    bool off, adds; /* One that is off has the value 0. */
    bool is_crowd;
    bool circular : 1, visited : 1;
} oh_applied;

/* One modifier of an instance that is in crowds. */
typedef struct oh_crowd_member {
    oh_applied applied; /* Its modifier is NULL while the instance is off. */
    uint64_t key;       /* In the crowd's tree, or 0 if it is not there. */
} oh_crowd_member;

typedef struct oh_tag_count {
    uint32_t tag;
    uint32_t total, exact, loose; /* With descendants; without; and of those, the ones from add_tag. */
} oh_tag_count;

/* The base is `value` plus however far its formula has moved from `anchor`. Keeping both makes `set` exact. */
typedef struct oh_adjustment {
    uint32_t attribute;
    bool replaces; /* Given at spawn: the formula no longer counts. */
    double value, anchor;
} oh_adjustment;

enum { OH_GRANTED_DIRECTLY, OH_GRANTED_BY_KIND };

typedef struct oh_binding {
    uint64_t holder;  /* An instance's id, or one of the two above. */
    uint32_t ability; /* The slot of its instance. */
    uint32_t rank;    /* Higher for a newer one. */
    const oh_slot_def *slot;
} oh_binding;

typedef struct oh_stream {
    uint64_t identity;
    uint64_t draws;
    uint64_t misses; /* Since an `even` roll last succeeded. */
} oh_stream;

enum {
    OH_INSTANCE_ON = 1 << 0,
    OH_INSTANCE_DISABLED = 1 << 1,
    OH_INSTANCE_INHIBITED = 1 << 2, /* Its active_while is false. */
    OH_INSTANCE_STUCK = 1 << 3,     /* That condition would not settle. */
    OH_INSTANCE_CASTING = 1 << 4,
    OH_INSTANCE_HELD = 1 << 5,
    OH_INSTANCE_TICKING = 1 << 6,
    OH_INSTANCE_BOUND = 1 << 7, /* It ends with the last of its holders. */
    OH_INSTANCE_AURA = 1 << 8,
    OH_INSTANCE_SET_DURATION = 1 << 9,     /* The caller or a rule chose its duration. */
    OH_INSTANCE_EXPIRES_AT_ONCE = 1 << 10, /* So its expiry keeps the chain. */
    OH_INSTANCE_HAS_PERIOD = 1 << 11,      /* Its period has begun. */
    OH_INSTANCE_CROWDED = 1 << 12,         /* It came on when its owner had many modifiers, so its own are in crowds. */
    OH_INSTANCE_SAVED_FLAGS = (1 << 13) - 1,
    OH_INSTANCE_GRANTED = 1 << 19,
    OH_INSTANCE_FOLLOWS_SECRETS = 1 << 15, /* In a view: its live formulas stay as the server had them. */
    /* These last only until the queue is empty. */
    OH_INSTANCE_REMOVED = 1 << 18,
    OH_INSTANCE_DRAFT = 1 << 13,
    OH_INSTANCE_DIRTY = 1 << 14,
    OH_INSTANCE_SWITCHED = 1 << 16,
    OH_INSTANCE_LOCKED = 1 << 17
};

typedef struct oh_instance_data {
    uint64_t id; /* 0 in a free slot. */
    const oh_def *def;
    uint32_t flags, stacks;
    uint32_t owner, source, target; /* Counted references to units. */
    uint32_t timer_run, timer_previous;
    uint32_t timer_next; /* In a free slot: the next free slot. */
    double level;
    oh_time expires;
    oh_time next_tick; /* While a "pause" period is paused: the time that is left of it. */
    oh_time began;
    const oh_def *via;
    /* Blocks in the heap, or 0. */
    uint32_t cells; /* Its state, when each rule with a cooldown is ready, and a crowding definition's members. */
    uint32_t part;  /* What its kind needs. */
    uint32_t steps, rare;
} oh_instance_data;

/* What few instances need. */
typedef struct oh_rare {
    oh_ids bonds;        /* The instances bound to it, and the hits that it holds. Some may be stale. */
    oh_ids watching;     /* The units that it watches; 0 for all. */
    oh_vec chain;        /* oh_kept_link, first cause first */
    oh_tree deadlines;   /* How many stacks run out, by time. Only durations.c knows its keys. */
    uint32_t bonds_kept; /* By the last pruning. */
    uint32_t holders;
    uint32_t members;  /* The block of its oh_crowd_members, if it is crowded but its definition is not. */
    uint32_t lent;     /* Of an item's stacks, those that other instances hold. */
    uint32_t reported; /* A bit for each live formula whose fault has been reported. */
    uint64_t applied;  /* A serial from its latest application. */
    oh_time duration;  /* With OH_INSTANCE_SET_DURATION. */
    oh_time next_thought;
    uint64_t deadline_shift;
} oh_rare;

typedef struct oh_kept_link {
    uint64_t identity, owner;
} oh_kept_link;

typedef enum oh_phase {
    OH_PHASE_IDLE,
    OH_PHASE_AIMING,
    OH_PHASE_WAITING,
    OH_PHASE_STALLED, /* Its next step waits for the instance to come on. */
    OH_PHASE_FINISHED,
    OH_PHASE_READY /* Its next step waits for the queue. */
} oh_phase;

typedef struct oh_steps_part {
    oh_time deadline, next_sweep;
    oh_phase phase;
    uint32_t step;
    uint32_t loops[OH_DEEPEST_LOOP]; /* UINT32_MAX: for ever. */
    uint32_t run;                    /* Tells a queued step of an earlier cast from one of this. */
} oh_steps_part;

typedef struct oh_clock {
    oh_time since; /* When it last ran, or will start to. */
    oh_time left;  /* Of the next charge, as of then. */
    oh_time length;
    uint32_t spent, most;
    bool paused;
} oh_clock;

typedef struct oh_ability_part {
    oh_clock clock;
    const oh_slot_def *slot;
    oh_vec3 aim;
    bool aimed;
    oh_time release;
    oh_ids touched; /* Units. */
} oh_ability_part;

typedef struct oh_zone_part {
    oh_vec3 at, facing;
    oh_vec3 offset; /* From the owner, when attached. */
    double radius, speed, gravity;
    oh_time moved;            /* When a projectile last moved; OH_FOREVER at rest. */
    uint32_t pierce, bounces; /* UINT32_MAX: for ever. */
    oh_ids inside, touched;   /* Units. */
} oh_zone_part;

/* Its instance's target is the unit being approached. */
typedef struct oh_motion_part {
    oh_vec3 walk;
    double goal_distance;
    oh_vec3 push_from, push;
    double push_height;
    oh_time push_start, push_end; /* push_end is 0 with no push under way. */
    oh_time moved;                /* OH_FOREVER at rest. */
} oh_motion_part;

typedef struct oh_pending_part {
    oh_vec message, terms; /* Bytes keyed by names, so that they outlast a reload. */
    oh_vec units;          /* Counted references, by slot, for the message's fields. */
    bool follows;          /* It is in one container with the one before it. */
} oh_pending_part;

enum { OH_HEAP_UNIT = 16, OH_SIZE_CLASSES = 24, OH_OPEN_RUNS = 16 };

typedef struct oh_state {
    oh_pool units, instances, heap;
    struct oh_counters {
        oh_time now;
        uint64_t watched; /* The topics that anything follows on every unit. */
        uint64_t unit_serial, instance_serial;
        uint64_t seed, host_draws;
        uint32_t free_unit, free_instance;
        uint32_t unit_count, instance_count, zone_count, barrier_count;
        oh_reason outcome;
        bool is_view;
        oh_vec agenda;
        oh_tree watchers;
        oh_ids piercing; /* The projectiles that have a unit inside. */
        oh_vec teams;    /* oh_cell */
        uint32_t open_runs[OH_OPEN_RUNS];
        uint32_t free_blocks[OH_SIZE_CLASSES];
    } is;
} oh_state;

oh_state oh_state_make(const oh_rules *rules);
/* Both are laid out for the same rules. False, with nothing changed, when memory ran out. */
bool oh_state_copy(oh_state *to, const oh_state *from, const oh_allocator *allocator);
void oh_state_free(oh_state *state, const oh_allocator *allocator);

#endif
