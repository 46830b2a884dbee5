/* The words for the public enumerations, and the other calls that need no rules or world. */
#include "core/time.h"

#define NAME_IN(names, value) ((size_t)(value) < OH_COUNT(names) ? (names)[value] : "?")

const char *oh_version(void)
{
    return OH_VERSION;
}

oh_time oh_time_from_seconds(double seconds)
{
    return oh_flicks(seconds);
}

double oh_time_to_seconds(oh_time time)
{
    return oh_seconds(time);
}

const char *oh_status_name(oh_status status)
{
    static const char *const names[] = {"ok",     "refused",       "bad argument", "stale handle",
                                        "failed", "out of memory", "busy",         "stopped"};
    return NAME_IN(names, status);
}

const char *oh_reason_name(oh_reason reason)
{
    static const char *const names[] = {"",          "immune",  "requires", "limit",    "cancelled", "dead",
                                        "unknown",   "running", "blocked",  "cooldown", "cost",      "target",
                                        "range",     "room",    "slope",    "hitbox",   "expired",   "removed",
                                        "dispelled", "death",   "despawn",  "reload",   "completed", "impact",
                                        "won",       "lost",    "chain",    "roll",     "missing"};
    _Static_assert(OH_COUNT(names) == OH_REASON_COUNT, "every reason has a name");
    return NAME_IN(names, reason);
}

const char *oh_kind_name(oh_kind kind)
{
    static const char *const names[] = {"effect", "item", "ability", "zone", "projectile", "unit", "encounter"};
    _Static_assert(OH_COUNT(names) == OH_KIND_COUNT, "every kind has a name");
    return NAME_IN(names, kind);
}

const char *oh_term_kind_name(oh_term_kind kind)
{
    static const char *const names[] = {"base",      "add",      "increase", "divisor", "multiply",
                                        "add_final", "override", "bound",    "falloff", "set",
                                        "absorb",    "drain",    "crit",     "cancel",  "skip"};
    _Static_assert(OH_COUNT(names) == OH_TERM_KIND_COUNT, "every kind of term has a name");
    return NAME_IN(names, kind);
}

const char *oh_term_state_name(oh_term_state state)
{
    static const char *const names[] = {"counted", "summed", "lost", "off"};
    return NAME_IN(names, state);
}

const char *oh_event_type_name(oh_event_type type)
{
    static const char *const names[] = {"error",
                                        "spawned",
                                        "despawned",
                                        "hit",
                                        "held",
                                        "heal",
                                        "knockback",
                                        "death",
                                        "revived",
                                        "effect_applied",
                                        "effect_removed",
                                        "effect_refused",
                                        "item_changed",
                                        "ability_activated",
                                        "ability_refused",
                                        "ability_ended",
                                        "tag_added",
                                        "tag_removed",
                                        "attribute_changed",
                                        "signal",
                                        "cue",
                                        "placed",
                                        "vanished",
                                        "encounter_ended",
                                        "rule",
                                        "rule_skipped",
                                        "print",
                                        "raised",
                                        "adjusted"};
    _Static_assert(OH_COUNT(names) == OH_EVENT_TYPE_COUNT, "every type of event has a name");
    return NAME_IN(names, type);
}
