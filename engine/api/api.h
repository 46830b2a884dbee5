/* What the public calls share: checking their arguments, and ending the cause. */
#ifndef OH_API_API_H
#define OH_API_API_H

#include "api/recording/hooks.h"
#include "world/abilities.h"
#include "world/host.h"

/* Returns from the public call unless the step went well. */
#define OH_TRY(step)                                                                                                   \
    do {                                                                                                               \
        oh_status tried = (step);                                                                                      \
        if (OH_UNLIKELY(tried != OH_OK))                                                                               \
            return tried;                                                                                              \
    } while (0)

/* It gives back the room that the arguments took, so write nothing there afterwards. */
OH_COLD oh_status oh_api_reject(oh_world *world, oh_status status, const char *format, ...) OH_PRINTF(3, 4);
OH_COLD oh_status oh_api_no_unit(oh_world *world, oh_unit handle);
/* For a handle that the front did not find, which may only have been closed. */
OH_COLD oh_status oh_api_look_again(oh_world *world, oh_unit handle);
/* Looks up an id, which may be from other rules. NULL, with the error set, if these have no such name. */
const oh_symbol *oh_api_symbol(oh_world *world, uint64_t id, uint32_t meanings, const char *what);

OH_INLINE oh_status oh_api_world(const oh_world *world)
{
    return OH_LIKELY(world) ? world->status : OH_BAD_ARGUMENT;
}

/* Whether the world takes calls and has this unit, as far as its front can tell. */
OH_INLINE bool oh_api_finds(const oh_world *world, oh_unit handle, oh_unit_data **unit)
{
    void *data;
    bool found = oh_front_finds(&world->front, handle, &data);
    *unit = data;
    return found;
}

/* The same, but a zero handle gives NULL. */
OH_INLINE bool oh_api_finds_or_none(const oh_world *world, oh_unit handle, oh_unit_data **unit)
{
    if (OH_LIKELY(oh_api_finds(world, handle, unit)))
        return true;
    *unit = NULL;
    return !handle.id;
}

OH_INLINE oh_status oh_api_unit(oh_world *world, oh_unit handle, oh_unit_data **unit)
{
    if (OH_UNLIKELY(!world))
        return OH_BAD_ARGUMENT;
    if (OH_LIKELY(oh_api_finds(world, handle, unit)))
        return OH_OK;
    oh_status status = oh_api_look_again(world, handle);
    oh_api_finds(world, handle, unit);
    return status;
}

/* A zero handle gives NULL. */
OH_INLINE oh_status oh_api_unit_or_none(oh_world *world, oh_unit handle, oh_unit_data **unit)
{
    *unit = NULL;
    return handle.id ? oh_api_unit(world, handle, unit) : OH_OK;
}

OH_INLINE uint32_t oh_id_index(uint64_t id)
{
    return (uint32_t)id & ((1U << OH_ID_INDEX_BITS) - 1);
}

OH_INLINE oh_status oh_api_tag(oh_world *world, oh_tag tag, uint32_t *index)
{
    *index = (uint32_t)(tag.id & world->front.tag_mask);
    if (OH_LIKELY(world->front.tag_ids[*index] == tag.id))
        return OH_OK;
    const oh_symbol *symbol = oh_api_symbol(world, tag.id, OH_MEANS_TAG, "tag");
    if (!symbol)
        return OH_BAD_ARGUMENT;
    *index = symbol->tag;
    return OH_OK;
}

OH_INLINE oh_status oh_api_attribute(oh_world *world, oh_attribute attribute, uint32_t *index)
{
    *index = (uint32_t)(attribute.id & world->front.attribute_mask);
    if (OH_LIKELY(world->front.attribute_ids[*index] == attribute.id))
        return OH_OK;
    const oh_symbol *symbol = oh_api_symbol(world, attribute.id, OH_MEANS_STAT, "attribute or pool");
    if (!symbol)
        return OH_BAD_ARGUMENT;
    *index = symbol->attribute;
    return OH_OK;
}

/* NULL unless the id is from these rules. */
OH_INLINE const oh_def *oh_api_current_definition(const oh_world *world, uint64_t id)
{
    uint32_t index = oh_id_index(id);
    return OH_LIKELY(index < world->rules->def_count && world->rules->defs[index].id == id) ? &world->rules->defs[index]
                                                                                            : NULL;
}

OH_INLINE oh_status oh_api_definition(oh_world *world, uint64_t id, uint32_t meanings, const char *what,
                                      const oh_def **def)
{
    *def = oh_api_current_definition(world, id);
    if (OH_LIKELY(*def && meanings >> (*def)->kind & 1))
        return OH_OK;
    const oh_symbol *symbol = oh_api_symbol(world, id, meanings, what);
    if (!symbol)
        return OH_BAD_ARGUMENT;
    *def = meanings == OH_MEANS_UNIT ? symbol->unit : symbol->definition;
    return OH_OK;
}

oh_status oh_api_instance(oh_world *world, oh_instance handle, oh_instance_data **instance);
oh_status oh_api_pool(oh_world *world, oh_attribute pool, uint32_t *index);
oh_status oh_api_list(oh_world *world, const void *items, uint32_t count, const char *what);
/* The lists and records below last for the cause. An empty one is NULL. */
oh_status oh_api_tags(oh_world *world, const oh_tag *tags, uint32_t count, const oh_id_list **list);
oh_status oh_api_record(oh_world *world, const oh_field *fields, uint32_t count, const oh_record **record);
/* NULL is allowed. */
oh_status oh_api_point(oh_world *world, const oh_vec3 *point);
oh_status oh_api_part(oh_world *world, const char *name, const oh_symbol **part);

OH_INLINE oh_status oh_api_number(oh_world *world, const char *name, oh_range range, double number)
{
    if (OH_LIKELY(oh_range_allows(range, number)))
        return OH_OK;
    oh_fail_range(world, name, range, number);
    return OH_BAD_ARGUMENT;
}

OH_INLINE oh_status oh_api_finish(oh_world *world)
{
    oh_world_finish(world);
    return world->status;
}

/* Ends a call that was refused, or that set the world's fault. */
OH_COLD oh_status oh_api_decline(oh_world *world, oh_reason reason);

OH_INLINE oh_status oh_api_conclude(oh_world *world, oh_reason reason)
{
    return OH_LIKELY(!reason) ? oh_api_finish(world) : oh_api_decline(world, reason);
}

OH_INLINE oh_reason oh_reason_of(bool sound)
{
    return sound ? OH_REASON_NONE : OH_REASON_ERROR;
}

/* Room for the list that a call returns. */
void *oh_api_answer(oh_world *world, size_t size);

#endif
