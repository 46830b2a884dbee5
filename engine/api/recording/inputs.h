/* Public calls as data. One description of each serves for recording it, replaying it and writing it as Lua. */
#ifndef OH_API_RECORDING_INPUTS_H
#define OH_API_RECORDING_INPUTS_H

#include "api/recording/hooks.h"
#include "core/bytes.h"

typedef enum oh_datum_kind {
    OH_DATUM_NOTHING, /* An output, or the length of a list. */
    OH_DATUM_FLAG,
    OH_DATUM_COUNT,
    OH_DATUM_ROLLS,
    OH_DATUM_NUMBER,
    OH_DATUM_WORD,
    OH_DATUM_TIME,
    OH_DATUM_TEXT,
    OH_DATUM_NAME,
    OH_DATUM_UNIT,
    OH_DATUM_INSTANCE,
    OH_DATUM_FIELD,
    OH_DATUM_OPTIONAL, /* A pointer to an item, or NULL. */
    OH_DATUM_LIST,     /* A pointer to items. */
    OH_DATUM_STRUCT
} oh_datum_kind;

/* How a value lies in memory. */
typedef struct oh_datum {
    oh_datum_kind kind;
    uint32_t size;
    uint32_t meanings; /* Of a name. */
    /* How Lua says a struct, as in inputs.inc. NULL: as a table of its members' keys. */
    const char *lua;
    const struct oh_datum *item;
    const struct oh_datum_member *members; /* The last has no datum. */
} oh_datum;

typedef struct oh_datum_member {
    const oh_datum *datum;
    const char *key;
    uint32_t offset;
    uint32_t length_offset; /* Of a list's uint32_t length. */
    double usual;           /* What Lua takes an option to be when it is left out. Of a position, that is its x. */
} oh_datum_member;

OH_INLINE const void *oh_pointer_at(const void *value)
{
    const void *pointer;
    memcpy((void *)&pointer, value, sizeof pointer);
    return pointer;
}

OH_INLINE uint32_t oh_list_length(const oh_datum_member *list, const char *owner)
{
    uint32_t length;
    memcpy(&length, owner + list->length_offset, sizeof length);
    return length;
}

enum { OH_MOST_ARGUMENTS = 4 };

typedef union oh_argument {
#define X(name, type) type name;
    OH_ARGUMENT_TYPES(X)
#undef X
} oh_argument;

typedef struct oh_input {
    const char *name;
    oh_datum arguments; /* An array of oh_argument, seen as a struct. */
    oh_status (*perform)(oh_world *world, const oh_argument *arguments);
} oh_input;

enum {
#define OH_INPUT(number, name, lua, ...) OH_INPUT_##name = (number),
#include "api/recording/inputs.inc"
};

/* inputs.c */
/* NULL if no call has this number. */
const oh_input *oh_input_numbered(uint64_t number);
/* The member that holds the value of a field of this type; NULL if there is none. */
const oh_datum_member *oh_field_member(int32_t type);

/* recorder.c */
oh_status oh_record_input(oh_world *world, uint32_t number, const oh_argument *arguments);

/* Under other rules, units may be made in other numbers. From `recorded` on, they are counted from `actual`. */
typedef struct oh_renumbering {
    uint64_t recorded, actual;
    bool missing; /* The unit `recorded` itself was not made. */
} oh_renumbering;

typedef struct oh_input_reader {
    oh_world *world;
    oh_arena arena; /* Holds what the arguments point to. */
    OH_ARRAY(oh_renumbering) renumberings;
    const char *lacks; /* The name of something that the call needs and the world does not have, or NULL. */
    bool out_of_memory;
} oh_input_reader;

/* values.c */
/* False if the value is one that every call rejects, such as an id that names nothing. */
bool oh_datum_write(oh_world *world, oh_text *out, const oh_datum *datum, const void *value);
/* `value` must be zeroed. */
void oh_datum_read(oh_input_reader *reader, oh_reader *in, const oh_datum *datum, void *value);

extern const oh_datum oh_unit_datum, oh_vec3_datum;

#endif
