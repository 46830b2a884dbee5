/* The keys of effects, items, abilities, zones, projectiles, units and encounters. */
#include "rules/compile/schema.h"

#define EFFECT OH_MEANS_EFFECT
#define ITEM OH_MEANS_ITEM
#define ABILITY OH_MEANS_ABILITY
#define PROJECTILE OH_MEANS_PROJECTILE
#define PLACED OH_MEANS_PLACED
#define UNIT OH_MEANS_UNIT
#define ENCOUNTER OH_MEANS_ENCOUNTER
#define LASTING (EFFECT | ITEM | PLACED | UNIT | ENCOUNTER)
#define EMBODIED (OH_MEANS_DEFINITION | UNIT)

#define KEY(word, how, type, member, text) OH_KEY(word, how, type, oh_def, member, text)
#define CHOICE(word, member, text, ...) OH_CHOICE(word, oh_def, member, text, __VA_ARGS__)
#define RANGE(limits) .range = OH_RANGE_##limits

const oh_key oh_stacking_keys[] = {
    {KEY("limit", FORMULA, NUMBER, stacking.limit, "The most stacks. The default is no limit."), RANGE(REACH)},
    {CHOICE("per", stacking.per, "One instance for the target, or one for each source.", "target", "source")},
    {CHOICE("refresh", stacking.refresh, "What another application does to its duration.", "restart", "keep",
            "extend")},
    {CHOICE("period", stacking.period, "What another application does to its period.", "keep", "restart")},
    {CHOICE("expire", stacking.expire, "What goes when its time is up.", "all", "one", "each")},
    {CHOICE("overflow", stacking.overflow, "What an application at the limit does.", "refresh", "refuse", "clear")},
    {KEY("strength", FORMULA, NUMBER, stacking.strength, "Compares two applications. The default is self.level.")},
    {0}};

static const oh_key room_keys[] = {
    {KEY("radius", FORMULA, NUMBER, ability.targeting.room_radius, "Metres."), RANGE(NOT_NEGATIVE)},
    {KEY("height", FORMULA, NUMBER, ability.targeting.room_height, "Metres."), RANGE(NOT_NEGATIVE)},
    {0}};

static const oh_key targeting_keys[] = {
    {CHOICE("pick", ability.targeting.pick, "What the cast must be aimed at.", "enemy", "ally", "ground")},
    {KEY("within", FORMULA, NUMBER, ability.targeting.within, "Its range in metres."), RANGE(REACH)},
    {KEY("hidden", CONSTANT, NAME, ability.targeting.hidden, "Holders of this tag cannot be picked."),
     .names = OH_MEANS_TAG},
    {KEY("where", FORMULA, PREDICATE, ability.targeting.where, "Must hold for the target.")},
    {.name = "room", .form = OH_KEY_TABLE, .keys = room_keys, .meaning = "The space that must be clear."},
    {KEY("slope", FORMULA, NUMBER, ability.targeting.slope, "The steepest ground, in degrees."), RANGE(NOT_NEGATIVE)},
    {KEY("confirm", CONSTANT, BOOLEAN, ability.targeting.confirm, "Check, pay and begin at confirm, not at activate.")},
    {0}};

const oh_key oh_definition_keys[] = {
    {OH_DESCRIPTION},
    {.name = "extends", .form = OH_KEY_EARLY, .type = OH_TYPE_TEXT, .meaning = "Start from another's keys."},
    {.name = "state", .form = OH_KEY_EARLY, .merges = true, .meaning = "Each instance's fields, with starting values."},
    {KEY("tags", CONSTANT, TAGS, tags, "What it is, for dispel, immunity and blocking. A unit holds them.")},
    {KEY("grants", CONSTANT, TAGS, grants, "Tags that the owner holds while it is active."), .kinds = EMBODIED},
    {OH_SPECIAL("modifiers", oh_read_modifiers, "Changes to the owner's attributes while it is active."),
     .kinds = EMBODIED},
    {OH_SPECIAL("abilities", oh_read_abilities, "Abilities, by slot or in a list, that the owner has meanwhile."),
     .kinds = EMBODIED, .merges = true},
    {OH_SPECIAL("items", oh_read_items, "Items that the owner holds meanwhile, or that a unit starts with."),
     .kinds = EMBODIED, .merges = true},
    {KEY("blocks", CONSTANT, TAGS, blocks, "Tags of the owner's abilities that cannot start meanwhile."),
     .kinds = EMBODIED},
    {KEY("cancels", CONSTANT, TAGS, cancels, "Tags of the owner's casts that end when it comes on."),
     .kinds = EMBODIED},
    {KEY("immune_to", CONSTANT, TAGS, immune_to, "Tags of effects that the owner refuses meanwhile."),
     .kinds = EMBODIED},
    {KEY("hides", CONSTANT, BOOLEAN, hides, "Meanwhile a server tells only its allies' players of the owner."),
     .kinds = EMBODIED},
    {OH_SPECIAL("steps", oh_read_steps, "Actions and waits, run in order from its start.")},
    {KEY("cue", CONSTANT, TEXT, cue, "A cue that starts and ends with it.")},
    {OH_SPECIAL("cues", oh_read_cues, "Variants of cues, chosen by tags while it is active."), .kinds = EMBODIED},
    {OH_SPECIAL("ai", oh_read_ai, "Makes the owner's choices. The newest active one decides."), .kinds = EMBODIED},

    {KEY("duration", FORMULA, NUMBER, duration, "Seconds, or forever. An effect without one is instant."),
     .kinds = EFFECT | PLACED | UNIT | ENCOUNTER, RANGE(TIME)},
    {KEY("period", FORMULA, NUMBER, period, "Seconds between OnTicks."), RANGE(PERIOD)},
    {KEY("retired", CONSTANT, BOOLEAN, retired, "Its instances end when older state is loaded, and hear OnRemove."),
     .kinds = (OH_MEANS_DEFINITION | OH_MEANS_UNIT | OH_MEANS_ENCOUNTER) & ~OH_MEANS_ABILITY},
    {KEY("tick_on_apply", CONSTANT, BOOLEAN, tick_on_apply, "Tick when it begins, too.")},
    {KEY("active_while", LIVE, BOOLEAN, active_while, "While false, its modifiers, tags and rules are off."),
     .kinds = LASTING & ~ENCOUNTER},
    {CHOICE("resume", resume, "What its period does while it is off.", "pause", "keep", "restart", "tick"),
     .kinds = LASTING & ~ENCOUNTER},
    {KEY("requires", FORMULA, BOOLEAN, requirement, "Must hold for it to be applied or cast."),
     .kinds = EFFECT | ABILITY},
    {KEY("ends_when", LIVE, BOOLEAN, ends_when, "Ends it, and refuses it on arrival."),
     .kinds = EFFECT | ABILITY | PLACED},
    {OH_SPECIAL("stacking", oh_read_stacking, "\"separate\", or how applications stack."), .kinds = EFFECT,
     .keys = oh_stacking_keys, .merges = true},
    {KEY("everyone", CONSTANT, BOOLEAN, everyone, "Every unit starts with one."), .kinds = ITEM},
    {KEY("inherit", CONSTANT, BOOLEAN, inherit, "false keeps it from summons that copy their spawner's items."),
     .kinds = ITEM},

    {OH_SPECIAL("cost", oh_read_cost, "Amounts of pools or attributes, all checked and then paid."), .kinds = ABILITY,
     .merges = true},
    {KEY("cooldown", LIVE, NUMBER, ability.cooldown, "Seconds to regain one charge."), .kinds = ABILITY, RANGE(TIME)},
    {KEY("charges", LIVE, NUMBER, ability.charges, "How many uses it holds. The default is 1."), .kinds = ABILITY,
     RANGE(NOT_NEGATIVE)},
    {KEY("recharge_while", LIVE, BOOLEAN, ability.recharge_while, "While false, the cooldown is paused."),
     .kinds = ABILITY},
    {KEY("recharge_delay", FORMULA, NUMBER, ability.recharge_delay, "Seconds after a use before the cooldown runs."),
     .kinds = ABILITY},
    {KEY("cooldown_group", CONSTANT, TEXT, ability.cooldown_group, "Abilities with the same word share one cooldown."),
     .kinds = ABILITY},
    {KEY("fallback", CONSTANT, NAME, ability.fallback, "The slot or ability to try when this one is refused."),
     .kinds = ABILITY, .names = OH_MEANS_SKILL},
    {.name = "targeting",
     .form = OH_KEY_TABLE,
     .keys = targeting_keys,
     .kinds = ABILITY,
     .merges = true,
     .meaning = "What it must be aimed at."},

    {OH_SPECIAL("attributes", oh_read_attributes, "Its own bases, and its pools' starting amounts."), .kinds = UNIT,
     .merges = true},
    {KEY("pools", CONSTANT, POOLS, unit.pools, "What hits drain, in order. The default is { \"Health\" }."),
     .kinds = UNIT},
    {KEY("team", OF_UNIT, ANY, unit.team, "Its team, unless its spawner or the host gives one."), .kinds = UNIT},
    {KEY("speed", OF_UNIT, NUMBER, unit.speed, "Metres a second, when it walks or approaches."), .kinds = UNIT,
     RANGE(NOT_NEGATIVE)},
    {KEY("radius", CONSTANT, NUMBER, unit.radius, "Metres from its centre to its edge. The default is 0."),
     .kinds = UNIT, RANGE(NOT_NEGATIVE)},
    {OH_SPECIAL("hitboxes", oh_read_hitboxes, "Named spheres that strike, or that can be struck."), .kinds = UNIT,
     .merges = true},
    {KEY("limit", FORMULA, NUMBER, limit, "The most for each spawner. One more removes the oldest."),
     .kinds = PLACED | UNIT, RANGE(REACH)},

    {KEY("radius", FORMULA, NUMBER, zone.radius, "Metres, fixed when it begins."), .kinds = PLACED,
     RANGE(NOT_NEGATIVE)},
    {KEY("attached", CONSTANT, BOOLEAN, zone.attached, "It follows its owner."), .kinds = OH_MEANS_ZONE},
    {CHOICE("affects", zone.affects, "Whom it touches. Allies include the owner.", "enemies", "allies", "all"),
     .kinds = PLACED},
    {KEY("aura", CONSTANT, NAME, zone.aura, "An effect held by those inside."), .kinds = PLACED, .names = EFFECT},
    {KEY("linger", FORMULA, NUMBER, zone.linger, "Seconds that the aura stays after leaving."), .kinds = PLACED,
     RANGE(TIME)},
    {CHOICE("barrier", zone.barrier, "Stops projectiles, rays and blasts that cross it this way.", "in", "out", "both"),
     .kinds = PLACED},
    {KEY("speed", FORMULA, NUMBER, zone.speed, "Metres a second at launch."), .kinds = PROJECTILE, RANGE(NOT_NEGATIVE)},
    {KEY("gravity", FORMULA, NUMBER, zone.gravity, "Metres a second squared, downward."), .kinds = PROJECTILE},
    {KEY("lob", CONSTANT, BOOLEAN, zone.lob, "Raise the aim so that gravity brings it down on its mark."),
     .kinds = PROJECTILE},
    {KEY("homing", CONSTANT, BOOLEAN, zone.homing, "It steers to its target."), .kinds = PROJECTILE},
    {KEY("pierce", FORMULA, NUMBER, zone.pierce, "Units passed through before one ends it."), .kinds = PROJECTILE,
     RANGE(REACH)},
    {KEY("bounces", FORMULA, NUMBER, zone.bounces, "Ground or barrier hits survived."), .kinds = PROJECTILE,
     RANGE(REACH)},
    {KEY("sticks", CONSTANT, BOOLEAN, zone.sticks, "After its bounces it rests, in place of ending."),
     .kinds = PROJECTILE},

    {KEY("won_when", LIVE, BOOLEAN, won_when, "Ends it as won. The default is self.finished."), .kinds = ENCOUNTER},
    {KEY("lost_when", LIVE, BOOLEAN, lost_when, "Ends it as lost, as does its duration running out."),
     .kinds = ENCOUNTER},
    {0}};
