/* Reading and writing state by names. Each oh_code_ call does either, so that a record is described once. */
#ifndef OH_WORLD_CODEC_H
#define OH_WORLD_CODEC_H

#include "core/bytes.h"
#include "world/world.h"

typedef struct oh_sight oh_sight;

typedef struct oh_codec {
    oh_world *world;
    oh_text *out;    /* Set when writing. */
    oh_reader *in;   /* Set when reading. */
    bool canonical;  /* Write only what decides the future, for the state hash. */
    oh_vec *units;   /* If set, units are numbered by their place in this list of counted references. */
    oh_sight *sight; /* Set when writing a view. */
} oh_codec;

OH_INLINE void oh_code_flag(oh_codec *codec, bool *flag)
{
    if (codec->out)
        oh_write_count(codec->out, *flag);
    else
        *flag = oh_read_count(codec->in, 1);
}

OH_INLINE void oh_code_count(oh_codec *codec, uint32_t *count, uint32_t most)
{
    if (codec->out)
        oh_write_count(codec->out, *count);
    else
        *count = (uint32_t)oh_read_count(codec->in, most);
}

OH_INLINE void oh_code_serial(oh_codec *codec, uint64_t *serial)
{
    if (codec->out)
        oh_write_count(codec->out, *serial);
    else
        *serial = oh_read_count(codec->in, ((uint64_t)1 << (OH_ID_BITS - OH_SLOT_BITS - 1)));
}

OH_INLINE void oh_code_word(oh_codec *codec, uint64_t *word)
{
    if (codec->out)
        oh_write_word(codec->out, *word);
    else
        *word = oh_read_word(codec->in);
}

OH_INLINE void oh_code_number(oh_codec *codec, double *number)
{
    if (codec->out)
        oh_write_number(codec->out, *number);
    else
        *number = oh_read_number(codec->in);
}

OH_INLINE void oh_code_time(oh_codec *codec, oh_time *time)
{
    if (codec->out)
        oh_write_time(codec->out, *time);
    else
        *time = oh_read_time(codec->in);
}

/* The length of a list. */
OH_INLINE uint32_t oh_code_length(oh_codec *codec, uint32_t length)
{
    if (!codec->out)
        return oh_read_length(codec->in);
    oh_write_count(codec->out, length);
    return length;
}

/* Whether the unit may be written of. */
bool oh_codec_sees(const oh_codec *codec, const oh_unit_data *unit);
/* 0 or more. */
void oh_code_amount(oh_codec *codec, double *number);
void oh_code_vec3(oh_codec *codec, oh_vec3 *vector);
/* NULL and "" are one. What is read lasts for the cause. */
void oh_code_text(oh_codec *codec, const char **text);
/* Writes `name`, or reads one and looks it up. NULL if these rules do not have it. */
const oh_symbol *oh_code_name(oh_codec *codec, const char *name, uint32_t meanings);
void oh_code_definition(oh_codec *codec, const oh_def **def);
void oh_code_id(oh_codec *codec, uint64_t *id);
void oh_code_unit(oh_codec *codec, oh_unit_data **unit);
/* A number, boolean, name, position, unit or nil. */
void oh_code_value(oh_codec *codec, oh_value *value);
/* Tags or pools; may be NULL. Names that are gone are left out. */
void oh_code_ids(oh_codec *codec, const oh_id_list **ids, uint32_t meaning);

#endif
