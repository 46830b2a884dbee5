/* Public calls on effects, items, zones and projectiles. */
#include "api/api.h"

#include "world/quiet_effects.h"

OH_INLINE oh_status unit_and_definition(oh_world *world, oh_unit unit, oh_definition id, uint32_t meanings,
                                        const char *what, oh_unit_data **data, const oh_def **def)
{
    OH_TRY(oh_api_unit(world, unit, data));
    return oh_api_definition(world, id.id, meanings, what, def);
}

static const oh_apply_def standard_application = {.level = 1, .duration = OH_OWN_DURATION, .stacks = 1};

oh_apply_def oh_default_apply_def(void)
{
    return standard_application;
}

static OH_NOINLINE oh_status apply_carefully(oh_world *world, oh_unit unit, oh_definition effect,
                                             const oh_apply_def *def, oh_instance *instance)
{
    oh_unit_data *data;
    const oh_def *effect_def;
    oh_application application = {.origin.level = 1, .stacks = 1, .duration = OH_OWN_DURATION};
    if (instance)
        instance->id = 0;
    OH_TRY(unit_and_definition(world, unit, effect, OH_MEANS_EFFECT, "effect", &data, &effect_def));
    if (def) {
        OH_TRY(oh_api_unit_or_none(world, def->source, &application.origin.source));
        OH_TRY(oh_api_number(world, "level", OH_RANGE_FINITE, def->level));
        OH_TRY(def->stacks > OH_MOST_STACKS ? oh_api_number(world, "stacks", OH_RANGE_COUNT, def->stacks) : OH_OK);
        OH_TRY(def->state_count ? oh_api_record(world, def->state, def->state_count, &application.origin.state)
                                : OH_OK);
        application.origin.level = def->level;
        application.stacks = def->stacks;
        application.duration = def->duration < 0 && def->duration != OH_OWN_DURATION ? 0 : def->duration;
    }
    oh_instance_data *applied;
    oh_reason reason = oh_effect_apply(world, data, effect_def, &application, &applied);
    if (instance && applied)
        instance->id = applied->id;
    return oh_api_conclude(world, reason);
}

/* One stack with its own duration and state. */
OH_INLINE bool is_ordinary(const oh_apply_def *def)
{
    return oh_is_plain_amount(def->level) && def->stacks == 1 && !def->state_count && def->duration == OH_OWN_DURATION;
}

static OH_NOINLINE oh_status apply_plainly(oh_world *world, oh_unit_data *unit, const oh_def *effect,
                                           oh_unit_data *source, double level, oh_instance *instance)
{
    oh_instance_data *applied;
    oh_reason reason =
        oh_effect_apply_one(world, unit, effect, &(oh_origin){.source = source, .level = level}, &applied);
    if (instance)
        instance->id = applied ? applied->id : 0;
    return oh_api_conclude(world, reason);
}

oh_status oh_unit_apply(oh_world *world, oh_unit unit, oh_definition effect, const oh_apply_def *def,
                        oh_instance *instance)
{
    OH_RECORDED(unit_apply, unit, effect, def, instance);
    def = def ? def : &standard_application;
    oh_unit_data *data;
    oh_unit_data *source;
    if (OH_UNLIKELY(!world || !oh_api_finds(world, unit, &data) || !is_ordinary(def) ||
                    !oh_api_finds_or_none(world, def->source, &source)))
        return apply_carefully(world, unit, effect, def, instance);
    const oh_def *effect_def = oh_api_current_definition(world, effect.id);
    if (OH_UNLIKELY(!effect_def || effect_def->kind != OH_KIND_EFFECT))
        return apply_carefully(world, unit, effect, def, instance);
    const oh_instance_data *applied =
        oh_quiet_apply(world, data, effect_def, &(oh_origin){.source = source, .level = def->level});
    if (OH_UNLIKELY(!applied))
        return apply_plainly(world, data, effect_def, source, def->level, instance);
    if (instance)
        instance->id = applied->id;
    return world->status;
}

static OH_NOINLINE oh_status remove_carefully(oh_world *world, oh_unit unit, oh_definition effect, uint32_t stacks)
{
    oh_unit_data *data;
    const oh_def *def;
    OH_TRY(unit_and_definition(world, unit, effect, OH_MEANS_EFFECT | OH_MEANS_PLACED, "effect, zone or projectile",
                               &data, &def));
    oh_instance_data *only = def->stacking.mode == OH_STACK_SEPARATE ? NULL : oh_instance_first(world, data, def);
    if (only && stacks >= only->stacks && oh_ends_plainly(world, only)) {
        oh_plain_end(world, only, data, OH_REASON_REMOVED);
        return world->status;
    }
    oh_effect_remove(world, data, def, stacks);
    return oh_api_finish(world);
}

oh_status oh_unit_remove(oh_world *world, oh_unit unit, oh_definition effect, uint32_t stacks)
{
    OH_RECORDED(unit_remove, unit, effect, stacks);
    oh_unit_data *data;
    const oh_def *def = world && oh_api_finds(world, unit, &data) ? oh_api_current_definition(world, effect.id) : NULL;
    oh_holding *holding = def ? oh_holding_listed(world, data, def) : NULL;
    if (OH_UNLIKELY(!holding))
        return remove_carefully(world, unit, effect, stacks);
    oh_instance_data *only = oh_instance_at(world, holding->oldest);
    if (OH_UNLIKELY(stacks < only->stacks || !oh_ends_quietly(world, only, data, def)))
        return remove_carefully(world, unit, effect, stacks);
    oh_holding_end(world, data, holding);
    oh_quiet_end(world, only, data, def);
    return world->status;
}

oh_status oh_unit_dispel(oh_world *world, oh_unit unit, oh_tag tag)
{
    OH_RECORDED(unit_dispel, unit, tag);
    oh_unit_data *data;
    uint32_t index;
    OH_TRY(oh_api_unit(world, unit, &data));
    OH_TRY(oh_api_tag(world, tag, &index));
    oh_effects_dispel(world, data, index);
    return oh_api_finish(world);
}

oh_status oh_unit_give(oh_world *world, oh_unit unit, oh_definition item, uint32_t count)
{
    OH_RECORDED(unit_give, unit, item, count);
    oh_unit_data *data;
    const oh_def *def;
    oh_instance_data *given;
    OH_TRY(unit_and_definition(world, unit, item, OH_MEANS_ITEM, "item", &data, &def));
    OH_TRY(oh_api_number(world, "count", OH_RANGE_COUNT, count));
    return oh_api_conclude(world, oh_item_give(world, data, def, count, false, &given));
}

oh_status oh_unit_take(oh_world *world, oh_unit unit, oh_definition item, uint32_t count)
{
    OH_RECORDED(unit_take, unit, item, count);
    oh_unit_data *data;
    const oh_def *def;
    OH_TRY(unit_and_definition(world, unit, item, OH_MEANS_ITEM, "item", &data, &def));
    oh_item_take(world, data, def, count, false, OH_REASON_REMOVED);
    return oh_api_finish(world);
}

oh_status oh_unit_find(oh_world *world, oh_unit unit, oh_definition definition, oh_instance *instance)
{
    oh_unit_data *data;
    const oh_def *def;
    OH_TRY(unit_and_definition(world, unit, definition, OH_MEANS_DEFINITION, "definition", &data, &def));
    const oh_instance_data *found = oh_instance_find(world, data, def);
    if (instance)
        instance->id = found ? found->id : 0;
    return OH_OK;
}

oh_status oh_unit_stacks(oh_world *world, oh_unit unit, oh_definition definition, uint32_t *stacks)
{
    oh_unit_data *data;
    const oh_def *def;
    OH_TRY(unit_and_definition(world, unit, definition, OH_MEANS_DEFINITION, "definition", &data, &def));
    if (stacks)
        *stacks = oh_instance_stacks(world, data, def);
    return OH_OK;
}

oh_status oh_unit_instances(oh_world *world, oh_unit unit, oh_instances *instances)
{
    oh_unit_data *data;
    OH_TRY(oh_api_unit(world, unit, &data));
    oh_walk walk = oh_walk_instances(world, data);
    oh_instance *items = oh_api_answer(world, walk.count * sizeof *items);
    uint32_t count = 0;
    for (const oh_instance_data *instance; items && (instance = oh_walk_next(world, &walk));)
        if (oh_instance_is_visible(instance))
            items[count++].id = instance->id;
    if (instances)
        *instances = (oh_instances){items, count};
    return oh_api_finish(world);
}

oh_status oh_instance_describe(oh_world *world, oh_instance instance, oh_instance_info *info)
{
    oh_instance_data *data;
    OH_TRY(oh_api_instance(world, instance, &data));
    const oh_unit_data *owner = oh_owner(world, data);
    const oh_zone_part *zone = oh_def_is_placed(data->def) ? oh_zone_of(world, data) : NULL;
    if (info)
        *info = (oh_instance_info){.name = data->def->name,
                                   .owner.id = owner->id,
                                   .source.id = data->source ? oh_unit_at(world, data->source)->id : 0,
                                   .level = data->level,
                                   .remaining = oh_duration_left(world, data),
                                   .at = zone ? zone->at : owner->at,
                                   .facing = zone ? zone->facing : owner->facing,
                                   .radius = zone ? zone->radius : 0,
                                   .stacks = data->stacks,
                                   .kind = (int32_t)data->def->kind,
                                   .active = oh_is_on(data)};
    return OH_OK;
}

oh_status oh_instance_remove(oh_world *world, oh_instance instance)
{
    OH_RECORDED(instance_remove, instance);
    oh_instance_data *data;
    OH_TRY(oh_api_instance(world, instance, &data));
    oh_instance_take(world, data, OH_ALL_STACKS);
    return oh_api_finish(world);
}

oh_status oh_instance_set_level(oh_world *world, oh_instance instance, double level)
{
    OH_RECORDED(instance_set_level, instance, level);
    oh_instance_data *data;
    OH_TRY(oh_api_instance(world, instance, &data));
    OH_TRY(oh_api_number(world, "level", OH_RANGE_FINITE, level));
    oh_instance_change_level(world, data, level);
    return oh_api_finish(world);
}

oh_status oh_instance_extend(oh_world *world, oh_instance instance, oh_time time)
{
    OH_RECORDED(instance_extend, instance, time);
    oh_instance_data *data;
    OH_TRY(oh_api_instance(world, instance, &data));
    oh_duration_extend(world, data, time);
    return oh_api_finish(world);
}

oh_status oh_instance_enable(oh_world *world, oh_instance instance, oh_bool enabled)
{
    OH_RECORDED(instance_enable, instance, enabled);
    oh_instance_data *data;
    OH_TRY(oh_api_instance(world, instance, &data));
    oh_instance_set_enabled(world, data, enabled);
    return oh_api_finish(world);
}

static oh_status finish_held(oh_world *world, oh_instance instance, bool cancel)
{
    oh_instance_data *data;
    OH_TRY(oh_api_instance(world, instance, &data));
    oh_held_hits_finish(world, data, cancel);
    return oh_api_finish(world);
}

oh_status oh_instance_release_held(oh_world *world, oh_instance instance)
{
    OH_RECORDED(instance_release_held, instance);
    return finish_held(world, instance, false);
}

oh_status oh_instance_cancel_held(oh_world *world, oh_instance instance)
{
    OH_RECORDED(instance_cancel_held, instance);
    return finish_held(world, instance, true);
}

oh_status oh_instance_get(oh_world *world, oh_instance instance, const char *name, oh_field *field)
{
    oh_instance_data *data;
    OH_TRY(oh_api_instance(world, instance, &data));
    uint32_t index = oh_field_index(world, &data->def->state, data->def->name, name ? name : "");
    if (index == OH_NONE)
        return OH_BAD_ARGUMENT;
    oh_scope scope = {0};
    oh_value value = oh_state_read(world, &scope, data, index);
    if (value.type == OH_TYPE_LIST)
        value = oh_number_value(oh_collection_size(world, value));
    if (value.type == OH_TYPE_TEXT)
        value.text = oh_vec_items(world, ((const oh_cell *)oh_heap_at(world, data->cells))[index].bytes);
    if (field)
        *field = oh_field_from_value(data->def->state.fields[index].name, value);
    return oh_api_finish(world);
}

oh_status oh_instance_set(oh_world *world, oh_instance instance, const oh_field *field)
{
    OH_RECORDED(instance_set, instance, field);
    oh_instance_data *data;
    const oh_record *record;
    OH_TRY(oh_api_instance(world, instance, &data));
    OH_TRY(oh_api_record(world, field, 1, &record));
    return oh_api_conclude(world, oh_reason_of(oh_state_write(world, data, record)));
}

oh_place_def oh_default_place_def(void)
{
    return (oh_place_def){.level = 1};
}

oh_status oh_unit_place(oh_world *world, oh_unit spawner, oh_definition what, const oh_place_def *def,
                        oh_instance *instance)
{
    OH_RECORDED(unit_place, spawner, what, def, instance);
    oh_place_def standard = oh_default_place_def();
    oh_spawn spawn = {.duration = OH_OWN_DURATION};
    const oh_def *what_def;
    def = def ? def : &standard;
    if (instance)
        instance->id = 0;
    OH_TRY(unit_and_definition(world, spawner, what, OH_MEANS_PLACED, "zone or projectile", &spawn.origin.source,
                               &what_def));
    OH_TRY(oh_api_unit_or_none(world, def->target, &spawn.origin.target));
    OH_TRY(oh_api_point(world, def->at));
    OH_TRY(oh_api_point(world, def->toward));
    OH_TRY(oh_api_number(world, "level", OH_RANGE_FINITE, def->level));
    OH_TRY(oh_api_record(world, def->state, def->state_count, &spawn.origin.state));
    if (what_def->zone.attached && !oh_exists(spawn.origin.source))
        return oh_api_decline(world, OH_REASON_DEAD);
    spawn.origin.level = def->level;
    spawn.at = def->at ? *def->at : spawn.origin.source->at;
    spawn.toward = def->toward;
    oh_spawn_face(&spawn, NULL, spawn.origin.source->facing);
    const oh_instance_data *made = oh_zone_make(world, what_def, &spawn);
    if (instance && made)
        instance->id = made->id;
    return oh_api_conclude(world, oh_reason_of(made));
}
