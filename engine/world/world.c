#include "world/work.h"

oh_state oh_state_make(const oh_rules *rules)
{
    /* Slots are small and many, so their pools grow by an eighth. The heap doubles, to fit large blocks. */
    uint32_t tags_size = (uint32_t)(rules->tag_words * sizeof(uint64_t));
    uint32_t unit_size = (uint32_t)(tags_size + sizeof(oh_unit_data) + rules->cell_count * sizeof(double));
    return (oh_state){.units = oh_pool_make_listed(unit_size, tags_size, 3),
                      .instances = oh_pool_make(sizeof(oh_instance_data), 3),
                      .heap = oh_pool_make(OH_HEAP_UNIT, 0)};
}

bool oh_state_copy(oh_state *to, const oh_state *from, const oh_allocator *allocator)
{
    if (!oh_pool_reserve(&to->units, allocator, from->units.used) ||
        !oh_pool_reserve(&to->instances, allocator, from->instances.used) ||
        !oh_pool_reserve(&to->heap, allocator, from->heap.used))
        return false;
    oh_pool_copy(&to->units, &from->units);
    oh_pool_copy(&to->instances, &from->instances);
    oh_pool_copy(&to->heap, &from->heap);
    to->is = from->is;
    return true;
}

void oh_state_free(oh_state *state, const oh_allocator *allocator)
{
    oh_pool_free(&state->units, allocator);
    oh_pool_free(&state->instances, allocator);
    oh_pool_free(&state->heap, allocator);
}

static uint32_t whole(double limit)
{
    return (uint32_t)oh_min(limit, UINT32_MAX / 2);
}

static void fill_front(oh_world_front *front, const oh_rules *rules)
{
    front->tag_ids = rules->tag_ids.ids;
    front->tag_mask = rules->tag_ids.mask;
    front->attribute_ids = rules->attribute_ids.ids;
    front->attribute_mask = rules->attribute_ids.mask;
    front->attribute_offset = offsetof(oh_unit_data, cells);
    for (uint64_t i = 0; i < OH_NEAR_TAGS; i++)
        front->near_tag_ids[i] = i <= front->tag_mask ? front->tag_ids[i] : ~i;
}

void oh_world_follow_rules(oh_world *world)
{
    /* Containers do not count against the limit on messages, but must not fill the memory either. */
    enum { HITS_PER_MESSAGE = 20 };
    const oh_rules *rules = world->rules;
    world->most.chain_depth = whole(rules->limits.chain_depth);
    world->most.messages = whole(rules->limits.messages);
    world->most.hits = whole(HITS_PER_MESSAGE * rules->limits.messages);
    world->most.units = whole(rules->limits.units);
    world->most.instances = whole(rules->limits.instances);
    world->most.work = (uint64_t)oh_min(rules->limits.work, 0x1p62);
    world->most.easy_work = whole(oh_min(rules->limits.work, OH_WORK_STRETCH - 1));
    world->usual_pool = rules->blank_kind.unit.pools->count ? rules->blank_kind.unit.first_pool : 0;
    if (world->front.tag_ids != rules->tag_ids.ids)
        fill_front(&world->front, rules);
    oh_front_close(world);
}

void oh_world_refresh_masks(oh_world *world)
{
    const uint32_t of_effects = OH_EVENT_BIT(OH_EVENT_EFFECT_APPLIED) | OH_EVENT_BIT(OH_EVENT_EFFECT_REMOVED);
    world->traced = oh_logs(world, OH_EVENT_RAISED) ? UINT64_MAX : 0;
    world->long_ways = world->traced || world->state.is.is_view;
    world->plain = world->long_ways || world->log.wanted & of_effects ? 0 : OH_TRAIT_PLAIN;
    world->reflexes = !world->long_ways && !world->log.explains && !oh_logs(world, OH_EVENT_RULE) &&
                      world->most.chain_depth && world->most.messages;
    world->shows_hits = world->long_ways || world->log.explains || oh_logs(world, OH_EVENT_HIT);
    world->raised = world->traced | world->rules->heard;
    world->alert = world->state.is.watched;
    if (world->raised & OH_IN(ON_ATTRIBUTE_CHANGED) || oh_logs(world, OH_EVENT_ATTRIBUTE_CHANGED))
        world->alert |= OH_TOPIC_ATTRIBUTES;
    world->loud = world->plain ? world->alert | OH_TOPIC_FLEETING : UINT64_MAX;
}

void oh_world_reset(oh_world *world)
{
    world->status = OH_OK;
    world->frame = NULL;
    world->chain = NULL;
    world->cause = -1;
    world->dropping = world->loading = world->settling = false;
    world->message_count = world->hit_count = world->bond_depth = world->query_depth = 0;
    world->firing = NULL;
    world->queue = NULL;
    world->queue_end = &world->queue;
    world->resumes = NULL;
    world->resumes_end = &world->resumes;
    world->unchecked = 0;
    world->dirty.count = world->switched.count = world->unbinding.count = 0;
    world->dead_instances.count = world->unfitted.count = world->dead_units.count = world->changes.count = 0;
    world->unit_grid.built = world->zone_grid.built = false;
    world->census.slots_seen = 0;
    oh_world_follow_rules(world);
    oh_work_restart(world);
    oh_world_refresh_masks(world);
}

void oh_world_init(oh_world *world, const oh_rules *rules, const oh_world_def *def)
{
    oh_allocator allocator = def->allocator;
    oh_allocator bounded = oh_bounded_allocator(world);
    *world = (oh_world){.rules = oh_rules_share(rules),
                        .state = oh_state_make(rules),
                        .space = def->space,
                        .allocator = allocator,
                        .bounded = bounded,
                        .messages.allocator = bounded,
                        .scratch.allocator = bounded,
                        .answers.allocator = allocator,
                        .lists.allocator = allocator,
                        .log.arena.allocator = bounded,
                        .log.host = def->log,
                        .fault.text.allocator = allocator,
                        .bytes.allocator = allocator};
    world->state.is.seed = def->seed;
    oh_log_subscribe(world, def->events, def->explain);
    oh_world_reset(world);
    /* So that an empty vector and the slot of no unit have an address too. */
    if (!oh_pool_reserve(&world->state.heap, &allocator, 1) || !oh_pool_reserve(&world->state.units, &allocator, 1))
        oh_out_of_memory(world);
}

void oh_world_free(oh_world *world)
{
    const oh_allocator *allocator = &world->allocator;
    oh_state_free(&world->state, allocator);
    oh_log_free(world);
    oh_grid_free(&world->unit_grid, allocator);
    oh_grid_free(&world->zone_grid, allocator);
    oh_census_free(&world->census, allocator);
    oh_arena_free(&world->messages);
    oh_arena_free(&world->scratch);
    oh_arena_free(&world->answers);
    oh_arena_free(&world->lists);
    oh_text_free(&world->fault.text);
    oh_text_free(&world->bytes);
    OH_ARRAY_FREE(allocator, world->dirty);
    OH_ARRAY_FREE(allocator, world->switched);
    OH_ARRAY_FREE(allocator, world->unbinding);
    OH_ARRAY_FREE(allocator, world->dead_instances);
    OH_ARRAY_FREE(allocator, world->unfitted);
    OH_ARRAY_FREE(allocator, world->dead_units);
    OH_ARRAY_FREE(allocator, world->changes);
    OH_ARRAY_FREE(allocator, world->found);
    OH_ARRAY_FREE(allocator, world->host_found);
    oh_rules_release((oh_rules *)world->rules);
}

void *oh_out_of_memory(oh_world *world)
{
    oh_front_close(world);
    world->dropping = true;
    if (world->status == OH_STOPPED) {
        oh_fail(world, OH_CODE_LIMIT, "%s", world->why_stopped);
    } else {
        world->status = OH_OUT_OF_MEMORY;
        world->fault.code = OH_CODE_OUT_OF_MEMORY;
    }
    return NULL;
}

oh_text *oh_fault_text(oh_world *world, oh_code code)
{
    world->fault.code = code;
    world->fault.place = (oh_place){0};
    oh_text_clear(&world->fault.text);
    return &world->fault.text;
}

bool oh_fail(oh_world *world, oh_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    oh_text_vformat(oh_fault_text(world, code), format, arguments);
    va_end(arguments);
    return false;
}

void *oh_duplicate(oh_world *world, oh_arena *arena, const void *data, size_t size)
{
    if (!data)
        return NULL;
    void *copy = oh_arena_copy(arena, data, size);
    return copy ? copy : oh_out_of_memory(world);
}

oh_value oh_point_value(oh_world *world, oh_vec3 point)
{
    static const oh_vec3 origin;
    const oh_vec3 *copy = oh_duplicate(world, &world->scratch, &point, sizeof point);
    return (oh_value){.type = OH_TYPE_POINT, .point = copy ? copy : &origin};
}

bool oh_point_check(oh_world *world, oh_vec3 point)
{
    return oh_vec3_in_bounds(point) ||
           oh_fail(world, OH_CODE_BAD_VALUE, "each coordinate must be a number within 1e9 of 0, but got { %s, %s, %s }",
                   OH_NUMBER(point.x), OH_NUMBER(point.y), OH_NUMBER(point.z));
}
