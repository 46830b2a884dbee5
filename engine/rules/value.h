/* The values that formulas give and verbs take, in either form of a rule. */
#ifndef OH_RULES_VALUE_H
#define OH_RULES_VALUE_H

#include "core/memory.h"

#define OH_TYPES(X)                                                                                                    \
    X(NIL, "nil")                                                                                                      \
    X(NUMBER, "a number")                                                                                              \
    X(BOOLEAN, "a condition")                                                                                          \
    X(TEXT, "a name")                                                                                                  \
    X(POINT, "a position")                                                                                             \
    X(UNIT, "a unit")                                                                                                  \
    X(LIST, "a list")                                                                                                  \
    X(INSTANCE, "an instance")                                                                                         \
    X(MESSAGE, "a hit or event")                                                                                       \
    X(GROUP, "a group")                                                                                                \
    X(STATE, "an instance's state")                                                                                    \
    X(DATA, "a hit's data")                                                                                            \
    X(NAME, "a name")                                                                                                  \
    X(TAGS, "a list of tags")                                                                                          \
    X(POOLS, "a list of pools")                                                                                        \
    X(RECORD, "a table of named values")                                                                               \
    X(CURVE, "a curve")                                                                                                \
    X(PREDICATE, "a condition on 'candidate', or a function of a unit")                                                \
    /* No value has the types below. They say what a parameter takes. */                                               \
    X(ANY, "a number, boolean, name, unit or position")                                                                \
    X(PLACE, "a unit, zone, projectile or position")                                                                   \
    X(ITEMS, "a table of item counts, or a unit")                                                                      \
    X(OPTIONS, "a table of options")

typedef enum oh_type {
#define X(id, phrase) OH_TYPE_##id,
    OH_TYPES(X)
#undef X
} oh_type;

/* Indices of tags or of pools. Never changed once made. */
typedef struct oh_id_list {
    uint32_t count;
    uint32_t ids[];
} oh_id_list;

typedef struct oh_curve {
    const oh_curve_key *keys; /* At least one, with x rising. */
    uint32_t count;
    bool stepped;
} oh_curve;

typedef struct oh_value {
    oh_type type;
    uint32_t field; /* Which of the instance's state fields a list is. The Lua layer has more uses for it. */
    union {
        double number; /* A boolean is 0 or 1. */
        const char *text;
        const oh_vec3 *point;
        struct oh_unit_data *unit;
        struct oh_instance_data *instance; /* Also for state and lists. */
        struct oh_message *message;        /* Also for data. */
        const struct oh_group *group;
        const struct oh_symbol *symbol;
        const oh_id_list *ids;
        const struct oh_record *record;
        const oh_curve *curve;
        const struct oh_predicate *predicate;
        struct oh_table *table; /* These three never leave the Lua layer. */
        const struct oh_routine *routine;
        const struct oh_word *word;
    };
} oh_value;

/* Sorted by name where the order could show. */
typedef struct oh_record {
    uint32_t count;
    struct oh_record_entry {
        const char *name;
        oh_value value;
    } entries[];
} oh_record;

#define OH_NIL ((oh_value){.type = OH_TYPE_NIL})

OH_INLINE oh_value oh_number_value(double number)
{
    return (oh_value){.type = OH_TYPE_NUMBER, .number = number};
}

OH_INLINE oh_value oh_boolean_value(bool holds)
{
    return (oh_value){.type = OH_TYPE_BOOLEAN, .number = holds};
}

OH_INLINE oh_value oh_text_value(const char *text)
{
    return (oh_value){.type = text ? OH_TYPE_TEXT : OH_TYPE_NIL, .text = text};
}

OH_INLINE oh_value oh_unit_value(struct oh_unit_data *unit)
{
    return (oh_value){.type = unit ? OH_TYPE_UNIT : OH_TYPE_NIL, .unit = unit};
}

OH_INLINE oh_value oh_instance_value(struct oh_instance_data *instance)
{
    return (oh_value){.type = instance ? OH_TYPE_INSTANCE : OH_TYPE_NIL, .instance = instance};
}

OH_INLINE oh_value oh_message_value(struct oh_message *message)
{
    return (oh_value){.type = message ? OH_TYPE_MESSAGE : OH_TYPE_NIL, .message = message};
}

OH_INLINE bool oh_value_holds(oh_value value)
{
    return value.type == OH_TYPE_BOOLEAN ? value.number != 0 : value.type != OH_TYPE_NIL;
}

const char *oh_type_phrase(oh_type type);
/* Whether a value of type `given` can stand where `wanted` is asked for, as it is. */
bool oh_type_fits(oh_type given, oh_type wanted);
bool oh_value_same(oh_value a, oh_value b);

oh_id_list *oh_id_list_make(oh_arena *arena, uint32_t count);
oh_record *oh_record_make(oh_arena *arena, uint32_t count);
void oh_record_sort(oh_record *record);
/* NULL if the record, which may be NULL, has no such name. */
const oh_value *oh_record_find(const oh_record *record, const char *name);

double oh_curve_at(const oh_curve *curve, double x);

#endif
