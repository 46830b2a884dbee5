/* oh_unit_get() and oh_unit_has() without a call. They make the same checks here, and ask the library when one fails.
 *
 * This ties a program to the layout of this version's worlds. Define OH_NO_INLINE if it must run with another build of
 * the shared library. Nothing below is for calling directly. */
#ifndef ONHIT_INLINE_H
#define ONHIT_INLINE_H

#include "units.h"

enum { OH_NEAR_TAGS = 1024 };

/* What every world starts with. Each table has a power of two entries, and each unit starts with its id. Its tag bits
 * lie before that. */
typedef struct oh_world_front {
    void *const *units; /* It has none while the world takes no calls. */
    const uint64_t *tag_ids, *attribute_ids;
    uint64_t unit_mask, tag_mask, attribute_mask;
    size_t attribute_offset;             /* In a unit. */
    uint64_t near_tag_ids[OH_NEAR_TAGS]; /* The start of `tag_ids` again, two loads nearer. */
} oh_world_front;

#if defined(__GNUC__)
#define OH_AS_USUAL(test) (__builtin_expect(!!(test), 1) != 0)
#else
#define OH_AS_USUAL(test) (test)
#endif

/* Whether the handle is current. If so, sets *data. */
static inline oh_bool oh_front_finds(const oh_world_front *front, oh_unit unit, void **data)
{
    *data = front->units[unit.id & front->unit_mask];
    return OH_AS_USUAL(*(const uint64_t *)*data == unit.id);
}

/* These two give false, having done nothing, unless the handle and the id are current. */
static inline oh_bool oh_front_get(const oh_world_front *front, oh_unit unit, oh_attribute attribute, double *value)
{
    void *data;
    uint64_t index = attribute.id & front->attribute_mask;
    if (!oh_front_finds(front, unit, &data) || !OH_AS_USUAL(front->attribute_ids[index] == attribute.id))
        return 0;
    *value = ((const double *)(const void *)((const char *)data + front->attribute_offset))[index];
    return 1;
}

static inline oh_bool oh_front_has(const oh_world_front *front, oh_unit unit, oh_tag tag, oh_bool *has)
{
    void *data;
    uint64_t index = tag.id % OH_NEAR_TAGS;
    if (!oh_front_finds(front, unit, &data))
        return 0;
    if (!OH_AS_USUAL(front->near_tag_ids[index] == tag.id)) {
        index = tag.id & front->tag_mask;
        if (front->tag_ids[index] != tag.id)
            return 0;
    }
    *has = (((const uint64_t *)data)[~(ptrdiff_t)(index / 64)] & (uint64_t)1 << tag.id % 64) != 0;
    return 1;
}

#ifndef OH_NO_INLINE

/* The library is given a copy of the output, so that the caller's can stay in a register. */
static inline oh_status oh_unit_get_inline(oh_world *world, oh_unit unit, oh_attribute attribute, double *value)
{
    if (OH_AS_USUAL(world && value && oh_front_get((const oh_world_front *)(void *)world, unit, attribute, value)))
        return OH_OK;
    double answer = 0;
    oh_status status = oh_unit_get(world, unit, attribute, &answer);
    if (value)
        *value = answer;
    return status;
}

static inline oh_status oh_unit_has_inline(oh_world *world, oh_unit unit, oh_tag tag, oh_bool *has)
{
    if (OH_AS_USUAL(world && has && oh_front_has((const oh_world_front *)(void *)world, unit, tag, has)))
        return OH_OK;
    oh_bool answer = 0;
    oh_status status = oh_unit_has(world, unit, tag, &answer);
    if (has)
        *has = answer;
    return status;
}

#define oh_unit_get(...) oh_unit_get_inline(__VA_ARGS__)
#define oh_unit_has(...) oh_unit_has_inline(__VA_ARGS__)

#endif

#endif
