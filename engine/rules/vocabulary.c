#include "rules/vocabulary.h"

#include "rules/node.h"

#define PARAM(word, arg, kind, text) .name = (word), .slot = OH_ARG_##arg, .type = OH_TYPE_##kind, .meaning = (text)
#define NUMBER(word, arg, limits, text) PARAM(word, arg, NUMBER, text), .range = OH_RANGE_##limits
#define NAMED(word, arg, means, text) PARAM(word, arg, NAME, text), .names = (means)
#define OPTIONS(list) PARAM("options", OPTIONS, OPTIONS, ""), .options = (list)
#define REQUIRED .required = true
#define END                                                                                                            \
    {                                                                                                                  \
        .name = NULL                                                                                                   \
    }

#define SUMMING (OH_IN(MODIFY_OUTGOING_DAMAGE) | OH_IN(BEFORE_DAMAGE) | OH_IN(MODIFY_INCOMING_DAMAGE))
#define SOURCE_OPTION PARAM("source", SOURCE, UNIT, "Who it comes from. The default is self.source.")
#define STATE_OPTION PARAM("state", FIELDS, RECORD, "Values for fields of its state.")
#define LEVEL_OPTION NUMBER("level", LEVEL, FINITE, "Its level.")
#define BOUND_OPTION PARAM("bound", BOUND, BOOLEAN, "End it with the item, effect or cast that makes it.")
#define SKILL NAMED("name", NAME, OH_MEANS_SKILL, "A slot or an ability.")
/* clang-format off */
#define KNOCKBACK_OPTIONS                                                                                              \
    {NUMBER("distance", DISTANCE, FINITE, "Metres to push. Below 0 pulls.")},                                          \
    {PARAM("direction", DIRECTION, POINT, "The default is away from the source.")},                                    \
    {NUMBER("height", HEIGHT, NOT_NEGATIVE, "The top of its arc, in metres.")},                                        \
    {NUMBER("duration", DURATION, NOT_NEGATIVE, "Seconds that the push takes. The default is 0.")},                    \
    {PARAM("kind", KIND, TEXT, "The game's own word for it.")}
#define AIM_OPTIONS                                                                                                    \
    {PARAM("target", TARGET, UNIT, "Becomes self.target.")},                                                           \
    {PARAM("at", AT, PLACE, "Becomes self.at.")}
#define UNIT_OPTIONS                                                                                                   \
    {PARAM("facing", DIRECTION, POINT, "The direction that it faces.")},                                               \
    {PARAM("team", TEAM, ANY, "A name or a number. Only an encounter's spawns and the host's may have one.")},         \
    {PARAM("attributes", ATTRIBUTES, RECORD, "Replace the kind's bases, or start its pools.")},                        \
    {PARAM("items", ITEMS, ITEMS, "Replace the kind's counts, or copy a unit's items.")},                              \
    {PARAM("tags", TAGS, TAGS, "Added as by add_tag.")},                                                               \
    {LEVEL_OPTION},                                                                                                    \
    {STATE_OPTION}
/* clang-format on */

static const oh_param no_params[] = {END};
static const oh_param stat_params[] = {{NAMED("attribute", NAME, OH_MEANS_STAT, ""), REQUIRED}, END};
static const oh_param change_params[] = {
    {NAMED("attribute", NAME, OH_MEANS_STAT, ""), REQUIRED}, {NUMBER("amount", AMOUNT, FINITE, ""), REQUIRED}, END};
static const oh_param tag_params[] = {{NAMED("tag", NAME, OH_MEANS_TAG, ""), REQUIRED}, END};

static const oh_param falloff_options[] = {
    {PARAM("from", FROM, PLACE, "The default is the selection's centre, or else the source.")},
    {PARAM("by", BY, CURVE, "A curve from metres to a factor."), REQUIRED},
    END};
static const oh_param push_options[] = {KNOCKBACK_OPTIONS, END};
static const oh_param damage_options[] = {
    {SOURCE_OPTION},
    {PARAM("tags", TAGS, TAGS, "What kind of damage it is.")},
    {NUMBER("proc", PROC, NOT_NEGATIVE, "Scales OnHit chances. The default is 1, but 0 from an effect's OnTick.")},
    {PARAM("crit", CRIT, BOOLEAN, "Whether it starts as a critical hit.")},
    {PARAM("pools", POOLS, POOLS, "The pools to drain, in place of the target's own.")},
    {NUMBER("delay", DELAY, FINITE, "Seconds between stages 1 and 2.")},
    {PARAM("bonuses", BONUSES, BOOLEAN, "false skips stages 1 and 3, for an amount that already includes them.")},
    {PARAM("data", FIELDS, RECORD, "Values for the fields declared with hit_fields.")},
    {PARAM("falloff", FALLOFF, OPTIONS, "Scales it by distance."), .options = falloff_options},
    {PARAM("knockback", KNOCKBACK, OPTIONS, "A knockback to send with it."), .options = push_options,
     .shorthand = true},
    {PARAM("point", AT, PLACE, "Where it strikes. A ray or a contact supplies this.")},
    {NAMED("part", PART, OH_MEANS_HITBOX, "The hitbox that it strikes. A ray or a contact supplies this.")},
    END};
static const oh_param damage_params[] = {
    {NUMBER("amount", AMOUNT, NOT_NEGATIVE, ""), REQUIRED}, {OPTIONS(damage_options)}, END};

static const oh_param heal_options[] = {{SOURCE_OPTION},
                                        {NAMED("pool", NAME, OH_MEANS_POOL, "The default is the unit's last pool.")},
                                        {PARAM("tags", TAGS, TAGS, "What kind of heal it is.")},
                                        END};
static const oh_param heal_params[] = {
    {NUMBER("amount", AMOUNT, NOT_NEGATIVE, ""), REQUIRED}, {OPTIONS(heal_options)}, END};
static const oh_param knockback_options[] = {KNOCKBACK_OPTIONS, {SOURCE_OPTION}, END};
static const oh_param knockback_params[] = {{OPTIONS(knockback_options), REQUIRED, .shorthand = true}, END};
static const oh_param send_options[] = {{NUMBER("delay", DELAY, FINITE, "Seconds to wait.")}, {SOURCE_OPTION}, END};
static const oh_param send_params[] = {{NAMED("event", NAME, OH_MEANS_SIGNAL, ""), REQUIRED},
                                       {PARAM("fields", FIELDS, RECORD, "")},
                                       {OPTIONS(send_options), .shorthand = true},
                                       END};
static const oh_param cue_options[] = {{PARAM("tags", TAGS, TAGS, "More tags for choosing the variant.")},
                                       {PARAM("at", AT, PLACE, "The default is the unit.")},
                                       END};
static const oh_param cue_params[] = {{PARAM("name", KIND, TEXT, ""), REQUIRED}, {OPTIONS(cue_options)}, END};

static const oh_param apply_options[] = {{SOURCE_OPTION},
                                         {LEVEL_OPTION},
                                         {NUMBER("stacks", STACKS, COUNT, "The default is 1.")},
                                         {NUMBER("duration", DURATION, TIME, "In place of the effect's own.")},
                                         {STATE_OPTION},
                                         {BOUND_OPTION},
                                         END};
static const oh_param apply_params[] = {
    {NAMED("effect", NAME, OH_MEANS_EFFECT, ""), REQUIRED}, {OPTIONS(apply_options)}, END};
static const oh_param remove_params[] = {{NAMED("name", NAME, OH_MEANS_EFFECT | OH_MEANS_PLACED, ""), REQUIRED},
                                         {NUMBER("stacks", STACKS, COUNT, "The default is all.")},
                                         END};
static const oh_param item_params[] = {
    {NAMED("item", NAME, OH_MEANS_ITEM, ""), REQUIRED}, {NUMBER("count", STACKS, COUNT, "The default is 1.")}, END};
static const oh_param definition_params[] = {{NAMED("name", NAME, OH_MEANS_DEFINITION, ""), REQUIRED}, END};
static const oh_param is_params[] = {{NAMED("name", NAME, OH_MEANS_DEFINITION | OH_MEANS_TAG, ""), REQUIRED}, END};

static const oh_param grant_params[] = {
    {NAMED("ability", NAME, OH_MEANS_ABILITY, ""), REQUIRED}, {NAMED("slot", SECOND, OH_MEANS_SLOT, "")}, END};
static const oh_param skill_params[] = {{SKILL, REQUIRED}, END};
static const oh_param activate_options[] = {AIM_OPTIONS, {STATE_OPTION}, END};
static const oh_param activate_params[] = {{SKILL, REQUIRED}, {OPTIONS(activate_options)}, END};
static const oh_param aim_options[] = {AIM_OPTIONS, END};
static const oh_param aim_params[] = {{SKILL, REQUIRED}, {OPTIONS(aim_options), REQUIRED}, END};
static const oh_param cast_filter_params[] = {{NAMED("name", NAME, OH_MEANS_SKILL | OH_MEANS_TAG, "")}, END};
static const oh_param recharge_params[] = {
    {NAMED("name", NAME, OH_MEANS_SKILL | OH_MEANS_TAG, "The default is every ability.")},
    {NUMBER("fraction", AMOUNT, REACH, "Of one charge. The default is all charges.")},
    END};
static const oh_param contact_params[] = {{PARAM("target", TARGET, UNIT, ""), REQUIRED},
                                          {PARAM("point", AT, PLACE, "")},
                                          {NAMED("part", PART, OH_MEANS_HITBOX, "")},
                                          END};

static const oh_param revive_params[] = {
    {NUMBER("fraction", AMOUNT, FRACTION, "How full its pools become. The default is 1.")}, END};
static const oh_param spawn_options[] = {
    {PARAM("at", AT, PLACE, "The default is the spawner.")},
    {PARAM("offset", OFFSET, POINT, "{ forward, right, up } from there.")},
    {PARAM("toward", TOWARD, PLACE, "What it faces. The default is its target, or as the spawner faces.")},
    {PARAM("target", TARGET, UNIT, "Becomes self.target.")},
    {NUMBER("duration", DURATION, TIME, "In place of its own.")},
    {BOUND_OPTION},
    UNIT_OPTIONS,
    END};
static const oh_param spawned_params[] = {{NAMED("name", NAME, OH_MEANS_PLACED | OH_MEANS_UNIT, ""), REQUIRED}, END};
static const oh_param spawn_params[] = {
    {NAMED("name", NAME, OH_MEANS_PLACED | OH_MEANS_UNIT, ""), REQUIRED}, {OPTIONS(spawn_options)}, END};
static const oh_param host_spawn_options[] = {
    {PARAM("at", AT, PLACE, "The default is the origin.")}, UNIT_OPTIONS, END};
static const oh_param host_spawn_params[] = {
    {NAMED("kind", NAME, OH_MEANS_UNIT, ""), REQUIRED}, {OPTIONS(host_spawn_options)}, END};
static const oh_param start_options[] = {{LEVEL_OPTION}, {STATE_OPTION}, END};
static const oh_param start_params[] = {
    {NAMED("encounter", NAME, OH_MEANS_ENCOUNTER, ""), REQUIRED}, {OPTIONS(start_options)}, END};

static const oh_param selection_options[] = {
    {NUMBER("within", WITHIN, REACH, "Metres from the centre to a unit's edge.")},
    {PARAM("of", AT, PLACE, "The centre. The default is the asker.")},
    {NUMBER("cone", CONE, NOT_NEGATIVE, "The full width of a cone, in degrees.")},
    {NUMBER("ray", RAY, REACH, "The length of a ray, in metres.")},
    {NUMBER("width", WIDTH, NOT_NEGATIVE, "The ray's width. The default is 0.")},
    {PARAM("toward", TOWARD, PLACE, "Where the cone or ray points. The default is the way the centre faces.")},
    {NUMBER("nearest", NEAREST, COUNT, "Keep this many.")},
    {NUMBER("hops", HOPS, COUNT, "Pick this many, each the nearest to the one before.")},
    {PARAM("except", EXCEPT, UNIT, "Leave this unit out.")},
    {NAMED("hidden", NAME, OH_MEANS_TAG, "Leave out the holders of this tag.")},
    {PARAM("where", WHERE, PREDICATE, "Keep only those for which this holds.")},
    {PARAM("through", THROUGH, BOOLEAN, "true ignores barriers and walls.")},
    END};
static const oh_param selection_params[] = {{OPTIONS(selection_options)}, END};
static const oh_param place_params[] = {{PARAM("place", AT, PLACE, ""), REQUIRED}, END};
static const oh_param two_place_params[] = {
    {PARAM("from", FROM, PLACE, ""), REQUIRED}, {PARAM("to", AT, PLACE, ""), REQUIRED}, END};
static const oh_param walk_params[] = {{PARAM("direction", DIRECTION, POINT, "")}, END};
static const oh_param offset_params[] = {{PARAM("offset", OFFSET, POINT, ""), REQUIRED}, END};

static const oh_param stacks_params[] = {{NUMBER("stacks", STACKS, COUNT, "The default is all.")}, END};
static const oh_param extend_params[] = {{NUMBER("seconds", DURATION, TIME, ""), REQUIRED}, END};
static const oh_param enable_params[] = {{PARAM("on", AMOUNT, BOOLEAN, "The default is true.")}, END};
static const oh_param level_params[] = {{LEVEL_OPTION, REQUIRED}, END};
static const oh_param state_params[] = {{PARAM("fields", FIELDS, RECORD, ""), REQUIRED}, END};
static const oh_param value_params[] = {{PARAM("value", AMOUNT, ANY, ""), REQUIRED}, END};
static const oh_param deal_params[] = {
    {PARAM("to", TARGET, LIST, ""), REQUIRED}, {NUMBER("count", STACKS, COUNT, "The default is all.")}, END};

static const oh_param term_params[] = {{NUMBER("amount", AMOUNT, FINITE, ""), REQUIRED},
                                       {NAMED("bucket", NAME, OH_MEANS_BUCKET, ""), .triggers = SUMMING},
                                       END};
static const oh_param set_hit_options[] = {
    {NUMBER("amount", AMOUNT, FINITE, "Below 0 counts as 0."), .triggers = OH_IN(RESOLVE_DAMAGE)},
    {PARAM("crit", CRIT, BOOLEAN, ""),
     .triggers = OH_IN(MODIFY_OUTGOING_DAMAGE) | OH_IN(RECEIVE_HIT) | OH_IN(BEFORE_DAMAGE)},
    {NUMBER("proc", PROC, NOT_NEGATIVE, "")},
    {PARAM("pools", POOLS, POOLS, "")},
    {PARAM("data", FIELDS, RECORD, "")},
    END};
static const oh_param set_hit_params[] = {{OPTIONS(set_hit_options), REQUIRED}, END};
static const oh_param set_heal_options[] = {
    {NUMBER("amount", AMOUNT, FINITE, "Below 0 counts as 0.")}, {NAMED("pool", NAME, OH_MEANS_POOL, "")}, END};
static const oh_param set_heal_params[] = {{OPTIONS(set_heal_options), REQUIRED}, END};
static const oh_param set_knockback_params[] = {{OPTIONS(push_options), REQUIRED}, END};
static const oh_param set_arrival_options[] = {{NUMBER("duration", DURATION, TIME, "")}, END};
static const oh_param set_arrival_params[] = {{OPTIONS(set_arrival_options), REQUIRED}, END};
static const oh_param hold_params[] = {{NUMBER("seconds", DURATION, TIME, ""), REQUIRED}, END};
static const oh_param redirect_params[] = {{PARAM("unit", TARGET, UNIT, ""), REQUIRED}, END};
static const oh_param absorb_params[] = {{NAMED("pool", NAME, OH_MEANS_POOL, ""), REQUIRED}, END};

static const oh_param roll_params[] = {{NUMBER("chance", AMOUNT, FINITE, ""), REQUIRED}, END};
static const oh_param random_params[] = {
    {NUMBER("low", AMOUNT, FINITE, "")}, {NUMBER("high", SECOND, FINITE, "")}, END};

#define ON(shape) (1U << OH_SHAPE_##shape)
#define ACTS OH_WORD_ACTS
#define SENDS (OH_WORD_ACTS | OH_WORD_SENDS)
#define CAN_REFUSE OH_WORD_CAN_REFUSE
#define WHOLE OH_WORD_WHOLE
#define WHEN_GONE OH_WORD_WHEN_GONE

const oh_word oh_words[OH_WORD_COUNT] = {
#define OH_FIELD(id, word, on, result, text, ...)                                                                      \
    {.name = (word), .shapes = (on), .type = OH_TYPE_##result, .meaning = (text), __VA_ARGS__},
#define OH_VERB(id, word, on, result, text, list, ...)                                                                 \
    {.name = (word), .shapes = (on), .type = OH_TYPE_##result, .meaning = (text), .params = (list), __VA_ARGS__},
#include "rules/words.inc"
};

const oh_operator oh_operators[OH_OPERATOR_COUNT] = {
#define X(id, name, fewest, most, result, meaning) {name, fewest, most, OH_TYPE_##result, meaning},
    OH_OPERATORS(X)
#undef X
};

const char *oh_shape_phrase(oh_shape shape)
{
    static const char *const phrases[OH_SHAPE_COUNT] = {
        "the language", "a unit",     "an instance", "a group",    "a list",     "a position", "a hit",     "a heal",
        "a knockback",  "this event", "this event",  "this event", "this event", "this event", "this event"};
    return phrases[shape];
}

const char *oh_range_phrase(oh_range range)
{
    static const char *const phrases[] = {
        [OH_RANGE_FINITE] = "a finite number",
        [OH_RANGE_NOT_NEGATIVE] = "a finite number that is not negative",
        [OH_RANGE_TIME] = "a number of seconds, or forever",
        [OH_RANGE_REACH] = "a number that is not negative, or forever",
        [OH_RANGE_COUNT] = "a whole number from 0 to 1000000000",
        [OH_RANGE_PERIOD] = "at least 0.001 seconds",
        [OH_RANGE_FRACTION] = "a number from 0 to 1",
    };
    return phrases[range];
}
