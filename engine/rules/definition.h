/* What a script defines, once compiled. Lists of tags and formulas are NULL when their key was left out. */
#ifndef OH_RULES_DEFINITION_H
#define OH_RULES_DEFINITION_H

#include "rules/node.h"
#include "rules/vocabulary.h"

#define OH_NONE UINT32_MAX

typedef struct oh_def oh_def;
typedef struct oh_symbol oh_symbol;

/* Declared fields: an instance's state, a hit's data or an event's. Sorted by name. */
typedef struct oh_field_def {
    const char *name;
    oh_type type;
    uint32_t capacity;    /* Of a list. */
    const oh_node *start; /* NULL for a list, or when the caller must set it. */
} oh_field_def;

typedef struct oh_layout {
    oh_field_def *fields;
    uint32_t count;
} oh_layout;

OH_INLINE bool oh_field_is_required(const oh_field_def *field)
{
    return !field->start && field->type != OH_TYPE_LIST;
}

/* Attributes, tags and definitions in one range of numbers. */
typedef enum oh_name_kind { OH_NAMES_ATTRIBUTE = 1, OH_NAMES_TAG, OH_NAMES_DEFINITION, OH_NAME_KINDS } oh_name_kind;
enum { OH_ANY_NAME = 0 };

OH_INLINE uint32_t oh_name(oh_name_kind kind, uint32_t index)
{
    return index * OH_NAME_KINDS + kind;
}

/* One thing that a live formula follows. */
typedef struct oh_read {
    const oh_node *unit; /* A unit or an instance; NULL for every unit. */
    uint64_t topics;
    uint32_t attribute; /* The one that it reads, or OH_NONE. */
    uint32_t name;      /* The attribute, tag or definition that it reads, or OH_ANY_NAME. */
} oh_read;

typedef struct oh_reads {
    const oh_read *items;
    uint32_t count;
} oh_reads;

/* An action, with its constant arguments taken out if it is one of the commonest. */
typedef struct oh_action {
    const oh_node *node;
    enum {
        OH_ACTION_GENERAL,
        OH_ACTION_DAMAGE,
        OH_ACTION_HEAL,
        OH_ACTION_APPLY,
        OH_ACTION_ADD, /* From here on they edit the hit. */
        OH_ACTION_SCALE,
        OH_ACTION_SET_AMOUNT
    } kind;
    enum { OH_ON_OTHER, OH_ON_OWNER, OH_ON_TARGET, OH_ON_SOURCE } receiver;
    const oh_node *amount;
    oh_leaf leaf; /* The amount's. Of a constant, it has only the factor. */
    const oh_symbol *name;
    const oh_id_list *tags;
    double proc;
    bool bonuses;
} oh_action;

/* Steps and an AI's choices each have a rule too, which gives them a random stream and a line in the log. */
typedef struct oh_rule {
    const oh_def *def;
    const oh_node *when, *unless, *chance, *luck, *cooldown;
    const oh_node *actions;
    const oh_action *plan; /* One for each action. */
    uint32_t action_count;
    uint32_t cost;          /* Of one run, in Lua instructions, leaving out those of its functions. */
    uint32_t trigger;       /* OH_NONE if it hears nothing. */
    uint32_t order;         /* Sorts a unit's listeners: by trigger, then by priority. */
    uint32_t cooldown_slot; /* Among its definition's rules with a cooldown. */
    bool even, repeats;
    bool gated;                  /* It has a condition, a chance or a cooldown. */
    bool previews;               /* It has conditions or only edits, and trying those first has no side effects. */
    bool reflex;                 /* Once its conditions hold, it can run with no frame. */
    bool sure_reflex;            /* It has no conditions either. */
    bool only_edits;             /* It is one such edit of a hit's amount, with no chance or cooldown. */
    bool fixed_edit;             /* That edit is an add or a scale by a constant, and has no conditions either. */
    bool needs_source;           /* It is compiled, and uses the message's source. */
    bool own_hits;               /* An ability's attacker rule. */
    bool wakes;                  /* It is a wait_for step. */
    bool marks_hit;              /* It is compiled, and sets crit or adds a tag. */
    uint32_t rank;               /* Its index among its definition's rules, which those of the steps follow. */
    const struct oh_rule *crowd; /* Stands for all of its order, among a unit's listeners. It does nothing. */
    double priority;
    const char *key;
    uint32_t position; /* Among the rules under its key, from 1. */
    uint64_t identity; /* A hash of definition, key and position, which survives reloads. */
    oh_place place;
} oh_rule;

typedef struct oh_bucket {
    const char *name;
    enum { OH_KEEP_HIGHEST, OH_KEEP_LOWEST, OH_KEEP_SUM } keep;
} oh_bucket;

typedef struct oh_modifier {
    const oh_def *def;
    const oh_node *value, *when;
    const oh_bucket *bucket;
    const struct oh_modifier *kin; /* The first of those that fold alike. No two of one definition share it. */
    uint32_t attribute;
    oh_term_kind operation;
    bool adds;     /* It is an add in no bucket. */
    bool is_last;  /* Of its definition's modifiers of this attribute. */
    bool linear;   /* It has no condition, and its value is fixed + each * stacks, which cannot overflow. */
    uint32_t rung; /* On its ladder: higher for a higher priority. */
    double fixed, each;
    double priority;
    const struct oh_modifier *ladder; /* Of an override in no bucket: the first of those that share a list's entry. */
    oh_reads reads;
    oh_place place;
} oh_modifier;

typedef enum oh_step_kind {
    OH_STEP_ACTION,
    OH_STEP_WAIT,
    OH_STEP_WAIT_FOR,
    OH_STEP_WAIT_UNTIL,
    OH_STEP_STRIKE,
    OH_STEP_COMMIT,
    OH_STEP_BRANCH, /* Goes to `jump` unless its rule's condition holds. */
    OH_STEP_LOOP,   /* Sets the counter at `depth`, and goes to `jump` if that is 0. */
    OH_STEP_REPEAT  /* Counts down, and goes back to `jump` until 0. */
} oh_step_kind;

enum { OH_DEEPEST_LOOP = 4, OH_MOST_FALLBACKS = 32 };

typedef struct oh_step {
    oh_step_kind kind;
    uint32_t jump, depth;
    const oh_node *amount; /* Seconds, a timeout or a count. */
    const oh_node *until;
    const oh_symbol **hitboxes;
    uint32_t hitbox_count;
    bool again;
    oh_rule rule; /* A wait's actions are its `otherwise`. */
} oh_step;

typedef struct oh_stacking {
    enum { OH_STACK_SINGLE, OH_STACK_SEPARATE, OH_STACK_COUNTED } mode;
    enum { OH_PER_TARGET, OH_PER_SOURCE } per;
    enum { OH_REFRESH_RESTART, OH_REFRESH_KEEP, OH_REFRESH_EXTEND } refresh;
    enum { OH_PERIOD_KEEP, OH_PERIOD_RESTART } period;
    enum { OH_EXPIRE_ALL, OH_EXPIRE_ONE, OH_EXPIRE_EACH } expire;
    enum { OH_OVERFLOW_REFRESH, OH_OVERFLOW_REFUSE, OH_OVERFLOW_CLEAR } overflow;
    const oh_node *limit, *strength;
} oh_stacking;

/* A name with a formula: a cost, an item's count or a unit's attribute. Lists of them are sorted by name. */
typedef struct oh_amount {
    const oh_symbol *name;
    const oh_node *value;
} oh_amount;

typedef struct oh_amounts {
    oh_amount *items;
    uint32_t count;
} oh_amounts;

typedef struct oh_slot_def {
    const char *name;
    const oh_node *charges, *cooldown;
    oh_reads reads;
    uint64_t id;
} oh_slot_def;

typedef struct oh_binding_def {
    const oh_def *ability;
    const oh_slot_def *slot; /* Or NULL. */
} oh_binding_def;

typedef struct oh_cue_variant {
    const char *cue, *play;
    const oh_id_list *tags;
} oh_cue_variant;

typedef struct oh_targeting {
    enum { OH_PICK_ENEMY, OH_PICK_ALLY, OH_PICK_GROUND, OH_PICK_NOTHING } pick;
    const oh_node *within, *where, *room_radius, *room_height, *slope;
    const oh_symbol *hidden;
    bool confirm;
} oh_targeting;

typedef struct oh_ability_def {
    oh_amounts cost;
    const oh_node *cooldown, *charges, *recharge_while, *recharge_delay;
    const char *cooldown_group;
    const oh_symbol *fallback;
    oh_targeting targeting;
    bool commits; /* A step pays. */
} oh_ability_def;

typedef struct oh_hitbox {
    const oh_symbol *name;
    oh_vec3 offset;
    double radius;
    bool part;
} oh_hitbox;

typedef struct oh_unit_def {
    oh_amounts attributes;
    const oh_id_list *pools; /* Never NULL. */
    const oh_node *team, *speed;
    double radius;
    oh_hitbox *hitboxes;
    uint32_t hitbox_count;
    /* Worked out by oh_rules_link(). */
    const oh_node **bases;          /* For each attribute. For a pool: its start, or NULL. */
    double *cells;                  /* What a new unit starts from. */
    double *prefilled;              /* The same with its formulas and pools worked out, if they never vary; or NULL. */
    double *plain_bases;            /* For each attribute: its base, if that is fixed and it has no bounds; or NaN. */
    const oh_id_list *computed;     /* Attributes with a formula, each after those that it reads. */
    const oh_id_list **dependents;  /* For each attribute: those that follow it, in that order. NULL if none do. */
    const oh_id_list *foreign;      /* Attributes that follow more than the unit's own. Its body watches for them. */
    uint64_t followed;              /* The topics of the attributes that have dependents. */
    uint32_t first_pool, last_pool; /* Or OH_NONE. */
    double reach;                   /* How far it and its parts extend from its centre. */
    bool starts_pools;              /* Its `attributes` name a pool. */
    bool has_body;                  /* It needs an instance of itself, for rules, state or timers. */
} oh_unit_def;

typedef struct oh_zone_def {
    const oh_node *radius, *linger, *speed, *gravity, *pierce, *bounces;
    const oh_symbol *aura;
    oh_side affects;
    enum { OH_BARRIER_IN, OH_BARRIER_OUT, OH_BARRIER_BOTH, OH_BARRIER_NONE } barrier;
    bool attached, homing, sticks, lob;
} oh_zone_def;

typedef struct oh_choice {
    const oh_symbol *use;
    const oh_node *hold, *approach, *at;
    oh_rule rule;
} oh_choice;

typedef struct oh_ai {
    const oh_node *every; /* NULL: no AI. */
    const oh_node *sees;
    oh_rule looking; /* Runs while `sees` is evaluated. */
    oh_choice *choices;
    uint32_t choice_count;
} oh_ai;

/* The engine's own timers are instances too, of these hidden kinds. */
enum {
    OH_KIND_PENDING = OH_KIND_COUNT, /* A delayed or held hit, or a delayed event. */
    OH_KIND_LINGER,                  /* Holds an aura after its unit left the zone, or waits to try one again. */
    OH_KIND_MOTION,                  /* Moves its owner. */
    OH_KIND_END
};

/* Shortcuts past the work that most definitions do not need. */
enum {
    OH_TRAIT_QUIET = 1 << 7,      /* It is a plain effect with nothing but linear modifiers, and no rule hears of it. */
    OH_TRAIT_CROWDS = 1 << 6,     /* A unit may have many instances of it. */
    OH_TRAIT_PLAIN = 1 << 5,      /* It is an effect that can take the short way. */
    OH_TRAIT_LIVE = 1 << 0,       /* It has formulas to follow. */
    OH_TRAIT_CONDITIONS = 1 << 1, /* Some of them switch it, end it or wake it. */
    OH_TRAIT_RANKED = 1 << 2,     /* It has overrides, so the time of its latest application counts. */
    OH_TRAIT_LISTENS = 1 << 3,    /* It has rules for its owner's events. */
    OH_TRAIT_EQUIPS = 1 << 4      /* It has grants, items, abilities, blocks, cancels, immunities or an AI. */
};

struct oh_def {
    const char *name;
    uint32_t kind; /* oh_kind, or a hidden one. */
    uint32_t index;
    uint32_t traits;
    uint32_t most_stacks;   /* Of a plain effect, */
    oh_time fixed_duration; /* and its duration. */
    oh_time fixed_period;   /* 0 if it has none, or a formula. */
    uint32_t modifier_count, rule_count, step_count;
    oh_modifier *modifiers;           /* Sorted by attribute. */
    const oh_modifier *modifiers_end; /* Of a quiet effect. */
    oh_rule *rules;                   /* Sorted by order. */
    oh_step *steps;
    uint64_t hears;             /* The triggers of its rules and waits. */
    uint64_t untouched;         /* Of a quiet effect: the topics that it cannot change. Otherwise none. */
    const oh_rule *tick_reflex; /* All that a tick does, if that is a reflex that hits or heals its owner. */
    const oh_node *duration, *period, *requirement, *active_while, *ends_when;
    const oh_id_list *tags;
    oh_stacking stacking;
    oh_layout state;
    const char *cue;
    uint64_t id;

    const oh_id_list *grants, *blocks, *cancels, *immune_to;
    enum { OH_RESUME_PAUSE, OH_RESUME_KEEP, OH_RESUME_RESTART, OH_RESUME_TICK } resume;
    bool tick_on_apply, everyone, inherit, retired, hides;
    oh_amounts items;
    oh_binding_def *abilities;
    oh_cue_variant *cues;
    uint32_t ability_count, cue_count;
    const oh_node *limit, *won_when, *lost_when;
    oh_unit_def unit;
    oh_ability_def ability;
    oh_zone_def zone;
    const oh_def *silhouette; /* Of a zone or a projectile. See silhouettes.c. */
    oh_ai ai;

    oh_reads reads; /* Of all its live formulas. */
    uint32_t cooldown_count;
    uint64_t step_shape;  /* Equal for lists of steps that a running cast can move between. */
    uint64_t fingerprint; /* Changes with its text, but not with its place in the file. */
    const char *description;
    bool is_extended; /* Another starts from its keys, so it may be there for that alone. */
    oh_place place;
};

OH_INLINE bool oh_def_is_placed(const oh_def *def)
{
    return def->kind == OH_KIND_ZONE || def->kind == OH_KIND_PROJECTILE;
}

/* Whether its instance stands for the unit itself. */
OH_INLINE bool oh_def_is_body(const oh_def *def)
{
    return def->kind == OH_KIND_UNIT || def->kind == OH_KIND_ENCOUNTER;
}

OH_INLINE bool oh_def_is_instant(const oh_def *def)
{
    return def->kind == OH_KIND_EFFECT && !def->duration;
}

/* An instance or a cast ends only once, so these run even inside their own chain. */
OH_INLINE bool oh_trigger_is_ending(uint32_t trigger)
{
    return trigger == OH_ON_REMOVE || trigger == OH_ON_COMPLETE || trigger == OH_ON_CANCEL;
}

OH_INLINE double oh_rule_default_proc(const oh_rule *rule)
{
    return !(rule->trigger == OH_ON_TICK && !rule->wakes && rule->def->kind == OH_KIND_EFFECT);
}

#endif
