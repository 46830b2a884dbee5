/* The language's events, fields and verbs, each described once. These tables drive the compiler, the Lua bindings and
 * the checks of both. The world gives each word its one body. */
#ifndef OH_RULES_VOCABULARY_H
#define OH_RULES_VOCABULARY_H

#include "rules/value.h"

/* What a word can be asked of. Each kind of message is a shape of its own. */
typedef enum oh_shape {
    OH_SHAPE_NOTHING, /* A plain function. */
    OH_SHAPE_UNIT,
    OH_SHAPE_INSTANCE,
    OH_SHAPE_GROUP,
    OH_SHAPE_LIST,
    OH_SHAPE_POINT,
    OH_SHAPE_HIT,
    OH_SHAPE_HEAL,
    OH_SHAPE_KNOCKBACK,
    OH_SHAPE_ARRIVAL, /* An effect that is being applied. */
    OH_SHAPE_TAG_CHANGE,
    OH_SHAPE_ATTRIBUTE_CHANGE,
    OH_SHAPE_NOTICE, /* Something happened to an instance. */
    OH_SHAPE_CONTACT,
    OH_SHAPE_SIGNAL, /* An event that the scripts declare. */
    OH_SHAPE_COUNT
} oh_shape;

typedef enum oh_audience { OH_HEARD_BY_SELF, OH_HEARD_BY_ATTACKER, OH_HEARD_BY_UNIT } oh_audience;

/* The events that rules can hear are called triggers in C, to tell them from the host's oh_event. */
#define OH_TRIGGERS(X)                                                                                                 \
    X(ON_APPLY, "OnApply", NOTICE, SELF, "The instance began.")                                                        \
    X(ON_STACK, "OnStack", NOTICE, SELF, "It was applied or given again.")                                             \
    X(ON_OVERFLOW, "OnOverflow", NOTICE, SELF, "A stack did not fit under its limit.")                                 \
    X(ON_TICK, "OnTick", NOTICE, SELF, "Its period came round.")                                                       \
    X(ON_REMOVE, "OnRemove", NOTICE, SELF, "It ended, for event.reason.")                                              \
    X(ON_COMPLETE, "OnComplete", NOTICE, SELF, "The cast ran its last step.")                                          \
    X(ON_CANCEL, "OnCancel", NOTICE, SELF, "The cast was cut short.")                                                  \
    X(ON_CONTACT, "OnContact", CONTACT, SELF, "The zone, projectile or strike touched event.unit.")                    \
    X(ON_LEAVE, "OnLeave", CONTACT, SELF, "event.unit left the zone or died, or the zone ended.")                      \
    X(ON_IMPACT, "OnImpact", CONTACT, SELF, "A unit, the ground, a barrier or its time ended the projectile.")         \
    X(MODIFY_OUTGOING_DAMAGE, "ModifyOutgoingDamage", HIT, ATTACKER, "Stage 1, once for all targets.")                 \
    X(RECEIVE_HIT, "ReceiveHit", HIT, UNIT, "Stage 2: cancel, hold, defer or redirect the hit.")                       \
    X(BEFORE_DAMAGE, "BeforeDamage", HIT, ATTACKER, "Stage 3, once for each target.")                                  \
    X(MODIFY_INCOMING_DAMAGE, "ModifyIncomingDamage", HIT, UNIT, "Stage 4: the target's adds and scales.")             \
    X(RESOLVE_DAMAGE, "ResolveDamage", HIT, UNIT, "Stage 5: ordered arithmetic such as armor, caps and shields.")      \
    X(ON_SHIELD_BROKEN, "OnShieldBroken", HIT, UNIT, "The hit emptied hit.pool, which is not the last.")               \
    X(ON_DAMAGED, "OnDamaged", HIT, UNIT, "The hit landed on the owner.")                                              \
    X(ON_DEATH, "OnDeath", HIT, UNIT, "The owner died. Reviving it here keeps its casts and effects.")                 \
    X(ON_KILL, "OnKill", HIT, ATTACKER, "The owner's hit killed its target.")                                          \
    X(ON_HIT, "OnHit", HIT, ATTACKER, "The owner's hit landed, with a proc coefficient above 0.")                      \
    X(RECEIVE_HEAL, "ReceiveHeal", HEAL, UNIT, "Edit or cancel a heal.")                                               \
    X(ON_HEALED, "OnHealed", HEAL, UNIT, "A heal landed.")                                                             \
    X(RECEIVE_KNOCKBACK, "ReceiveKnockback", KNOCKBACK, UNIT, "Edit or cancel a knockback.")                           \
    X(ON_KNOCKBACK, "OnKnockback", KNOCKBACK, UNIT, "A knockback took hold.")                                          \
    X(RECEIVE_EFFECT, "ReceiveEffect", ARRIVAL, UNIT, "Edit or cancel an effect, inside apply.")                       \
    X(ON_TAG_ADDED, "OnTagAdded", TAG_CHANGE, UNIT, "The owner gained a tag that it did not hold.")                    \
    X(ON_TAG_REMOVED, "OnTagRemoved", TAG_CHANGE, UNIT, "The owner lost its last hold on a tag.")                      \
    X(ON_ATTRIBUTE_CHANGED, "OnAttributeChanged", ATTRIBUTE_CHANGE, UNIT, "An attribute or pool changed.")             \
    X(ON_EFFECT_APPLIED, "OnEffectApplied", NOTICE, UNIT, "An effect was applied, anew or again.")                     \
    X(ON_EFFECT_REMOVED, "OnEffectRemoved", NOTICE, UNIT, "A lasting effect ended.")                                   \
    X(ON_ABILITY_ACTIVATED, "OnAbilityActivated", NOTICE, UNIT, "A cast began.")                                       \
    X(ON_ABILITY_ENDED, "OnAbilityEnded", NOTICE, UNIT, "A cast completed or was cancelled.")                          \
    X(ON_ITEM_CHANGED, "OnItemChanged", NOTICE, UNIT, "An item's count changed.")

/* The scripts' own events are numbered on from these. */
enum {
#define X(id, name, shape, audience, meaning) OH_##id,
    OH_TRIGGERS(X)
#undef X
        OH_BUILT_IN_TRIGGERS
};

/* The scripts' own events share the spare bits, so a set bit means "perhaps". */
OH_INLINE uint64_t oh_trigger_bit(uint32_t trigger)
{
    if (trigger >= 64)
        trigger = OH_BUILT_IN_TRIGGERS + trigger % (64 - OH_BUILT_IN_TRIGGERS);
    return (uint64_t)1 << trigger;
}

#define OH_IN(trigger) ((uint64_t)1 << OH_##trigger)
#define OH_EDITING_STAGES                                                                                              \
    (OH_IN(MODIFY_OUTGOING_DAMAGE) | OH_IN(RECEIVE_HIT) | OH_IN(BEFORE_DAMAGE) | OH_IN(MODIFY_INCOMING_DAMAGE) |       \
     OH_IN(RESOLVE_DAMAGE))

/* What a name can stand for. The first bits are the kinds of definition. */
enum {
    OH_MEANS_EFFECT = 1 << OH_KIND_EFFECT,
    OH_MEANS_ITEM = 1 << OH_KIND_ITEM,
    OH_MEANS_ABILITY = 1 << OH_KIND_ABILITY,
    OH_MEANS_ZONE = 1 << OH_KIND_ZONE,
    OH_MEANS_PROJECTILE = 1 << OH_KIND_PROJECTILE,
    OH_MEANS_UNIT = 1 << OH_KIND_UNIT,
    OH_MEANS_ENCOUNTER = 1 << OH_KIND_ENCOUNTER,
    OH_MEANS_TAG = 1 << 7,
    OH_MEANS_ATTRIBUTE = 1 << 8,
    OH_MEANS_POOL = 1 << 9,
    OH_MEANS_BUCKET = 1 << 10,
    OH_MEANS_SLOT = 1 << 11,
    OH_MEANS_SIGNAL = 1 << 12,
    OH_MEANS_TRIGGER = 1 << 13, /* A built-in event. */
    OH_MEANS_HITBOX = 1 << 14,
    OH_MEANING_COUNT = 15,
    OH_MEANS_PLACED = OH_MEANS_ZONE | OH_MEANS_PROJECTILE,
    OH_MEANS_DEFINITION = OH_MEANS_EFFECT | OH_MEANS_ITEM | OH_MEANS_ABILITY | OH_MEANS_PLACED,
    OH_MEANS_STAT = OH_MEANS_ATTRIBUTE | OH_MEANS_POOL,
    OH_MEANS_SKILL = OH_MEANS_ABILITY | OH_MEANS_SLOT,
    OH_MEANS_EVENT = OH_MEANS_SIGNAL | OH_MEANS_TRIGGER
};

/* What a live formula can follow on a unit. Names share bits, so a set bit means "perhaps". */
#define OH_TOPIC_ATTRIBUTE(index) ((uint64_t)1 << (index) % 32)
#define OH_TOPIC_TAG(index) ((uint64_t)1 << (32 + (index) % 16))
#define OH_TOPIC_DEFINITION(index) ((uint64_t)1 << (48 + (index) % 8))
#define OH_TOPIC_ATTRIBUTES ((uint64_t)0xffffffff)
#define OH_TOPIC_TAGS ((uint64_t)0xffff << 32)
#define OH_TOPIC_DEFINITIONS ((uint64_t)0xff << 48)
#define OH_TOPIC_LIFE ((uint64_t)1 << 56)
#define OH_TOPIC_POSITION ((uint64_t)1 << 57)
#define OH_TOPIC_CASTS ((uint64_t)1 << 58)
#define OH_TOPIC_SPAWNED ((uint64_t)1 << 59)
#define OH_TOPIC_CROWD ((uint64_t)1 << 60)    /* Reads every unit's life and position. */
#define OH_TOPIC_FLEETING ((uint64_t)1 << 61) /* Time or chance, which nothing can follow. */

/* Where a call keeps each argument and option. */
typedef enum oh_arg {
    OH_ARG_AMOUNT,
    OH_ARG_NAME,
    OH_ARG_OPTIONS,
    OH_ARG_SOURCE,
    OH_ARG_TAGS,
    OH_ARG_PROC,
    OH_ARG_CRIT,
    OH_ARG_POOLS,
    OH_ARG_DELAY,
    OH_ARG_BONUSES,
    OH_ARG_FIELDS,
    OH_ARG_FALLOFF,
    OH_ARG_FROM,
    OH_ARG_BY,
    OH_ARG_KNOCKBACK,
    OH_ARG_DIRECTION,
    OH_ARG_DISTANCE,
    OH_ARG_HEIGHT,
    OH_ARG_DURATION,
    OH_ARG_KIND,
    OH_ARG_AT,
    OH_ARG_PART,
    OH_ARG_LEVEL,
    OH_ARG_STACKS,
    OH_ARG_BOUND,
    OH_ARG_TARGET,
    OH_ARG_SECOND,
    OH_ARG_WITHIN,
    OH_ARG_CONE,
    OH_ARG_RAY,
    OH_ARG_WIDTH,
    OH_ARG_TOWARD,
    OH_ARG_NEAREST,
    OH_ARG_HOPS,
    OH_ARG_EXCEPT,
    OH_ARG_WHERE,
    OH_ARG_THROUGH,
    OH_ARG_OFFSET,
    OH_ARG_TEAM,
    OH_ARG_ITEMS,
    OH_ARG_ATTRIBUTES,
    OH_ARG_COUNT
} oh_arg;

/* The numbers that a parameter or key accepts. None accepts NaN. */
typedef enum oh_range {
    OH_RANGE_FINITE,
    OH_RANGE_NOT_NEGATIVE,
    OH_RANGE_TIME,  /* Any number, or forever. */
    OH_RANGE_REACH, /* 0 or more, or forever. */
    OH_RANGE_COUNT, /* A whole number from 0 to OH_MOST_STACKS. */
    OH_RANGE_PERIOD,
    OH_RANGE_FRACTION
} oh_range;

enum {
    OH_MOST_STACKS = 1000000000,
    OH_MOST_OPTIONS = 24 /* In one table of options, with those of the tables inside it. */
};

typedef struct oh_param {
    const char *name; /* NULL ends a list. */
    oh_arg slot;
    oh_type type;
    const char *meaning;
    oh_range range;
    uint32_t names; /* For a name: the OH_MEANS_ bits allowed. */
    bool required;
    bool shorthand;    /* A number in place of this table of options means its first option. */
    uint64_t triggers; /* The events in which it may be given; 0 for all. */
    const struct oh_param *options;
} oh_param;

typedef enum oh_word_id {
#define OH_FIELD(id, ...) OH_WORD_##id,
#define OH_VERB(id, ...) OH_WORD_##id,
#include "rules/words.inc"
    OH_WORD_COUNT
} oh_word_id;

enum {
    OH_WORD_ACTS = 1 << 0,       /* It changes something, so it is an action and no formula. */
    OH_WORD_SENDS = 1 << 1,      /* A rule that repeats in stages 1 to 5 leaves it out. */
    OH_WORD_CAN_REFUSE = 1 << 2, /* Lua gets a reason as a second result. */
    OH_WORD_WHOLE = 1 << 3,      /* Lua gets an integer. */
    OH_WORD_HOST_ONLY = 1 << 4,  /* For scenarios. */
    OH_WORD_WHEN_GONE = 1 << 5   /* On an instance that is gone it gives 0 or false, or does nothing. */
};

typedef struct oh_word {
    const char *name;
    uint32_t shapes; /* 1 << oh_shape for each. */
    oh_type type;
    const char *meaning;
    const oh_param *params; /* NULL for a field. */
    uint32_t flags;
    uint64_t triggers; /* The events in which a message has it; 0 for all. */
    uint64_t topics;   /* What it reads on its unit, beyond the name that it is given. */
} oh_word;

extern const oh_word oh_words[OH_WORD_COUNT];

/* About what one call of a verb takes, in Lua instructions. */
OH_INLINE uint32_t oh_verb_cost(oh_word_id verb)
{
    if (verb == OH_WORD_SPAWN)
        return 600;
    return verb == OH_WORD_APPLY || verb == OH_WORD_SEND || verb == OH_WORD_DAMAGE ? 200 : 60;
}

const char *oh_shape_phrase(oh_shape shape);

OH_INLINE bool oh_range_allows(oh_range range, double number)
{
    const double largest = 1.7976931348623157e308;
    switch (range) {
    case OH_RANGE_FINITE:
        return number >= -largest && number <= largest;
    case OH_RANGE_NOT_NEGATIVE:
        return number >= 0 && number <= largest;
    case OH_RANGE_TIME:
        return number <= 0 || number > 0;
    case OH_RANGE_REACH:
        return number >= 0;
    case OH_RANGE_COUNT:
        return number >= 0 && number <= OH_MOST_STACKS && number == (double)(uint32_t)number;
    case OH_RANGE_PERIOD:
        return number >= 0.001;
    default:
        return number >= 0 && number <= 1;
    }
}

const char *oh_range_phrase(oh_range range);

#endif
