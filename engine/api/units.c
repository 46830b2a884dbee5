/* Public calls on units: their life, their place, their attributes and their tags. */
#define OH_NO_INLINE
#include "api/api.h"

uint64_t oh_unit_number(oh_unit unit)
{
    return oh_id_serial(unit.id);
}

oh_spawn_def oh_default_spawn_def(void)
{
    return (oh_spawn_def){.facing = {1, 0, 0}, .level = 1};
}

static oh_status read_spawn(oh_world *world, const oh_spawn_def *def, oh_spawn *spawn)
{
    OH_TRY(oh_api_point(world, &def->at));
    OH_TRY(oh_api_point(world, &def->facing));
    OH_TRY(oh_api_number(world, "level", OH_RANGE_FINITE, def->level));
    spawn->at = def->at;
    spawn->facing = oh_vec3_direction(def->facing, spawn->facing);
    spawn->origin.level = def->level;
    spawn->team = oh_text_value(def->team);
    OH_TRY(oh_api_tags(world, def->tags, def->tag_count, &spawn->tags));
    OH_TRY(oh_api_list(world, def->attributes, def->attribute_count, "attributes"));
    OH_TRY(oh_api_list(world, def->items, def->item_count, "items"));
    oh_quantity *next = oh_take(world, &world->messages, (def->attribute_count + def->item_count) * sizeof *next);
    if (!next)
        return world->status;
    spawn->attributes = (oh_quantities){next, def->attribute_count};
    for (uint32_t i = 0; i < def->attribute_count; i++, next++) {
        next->value = def->attributes[i].value;
        OH_TRY(oh_api_attribute(world, def->attributes[i].attribute, &next->index));
        OH_TRY(oh_api_number(world, world->rules->attributes[next->index].name, OH_RANGE_FINITE, next->value));
    }
    spawn->items = (oh_quantities){next, def->item_count};
    for (uint32_t i = 0; i < def->item_count; i++, next++) {
        const oh_def *item;
        OH_TRY(oh_api_definition(world, def->items[i].item.id, OH_MEANS_ITEM, "item", &item));
        OH_TRY(oh_api_number(world, item->name, OH_RANGE_COUNT, def->items[i].count));
        *next = (oh_quantity){item->index, def->items[i].count};
    }
    return OH_OK;
}

oh_status oh_unit_spawn(oh_world *world, oh_unit_kind kind, const oh_spawn_def *def, oh_unit *unit)
{
    OH_RECORDED(unit_spawn, kind, def, unit);
    static const oh_spawn plain = {.origin.level = 1, .facing = {1, 0, 0}, .duration = OH_OWN_DURATION};
    const oh_def *kind_def;
    oh_spawn spawn;
    if (unit)
        unit->id = 0;
    OH_TRY(oh_api_world(world));
    OH_TRY(oh_api_definition(world, kind.id, OH_MEANS_UNIT, "kind of unit", &kind_def));
    if (def) {
        spawn = plain;
        OH_TRY(read_spawn(world, def, &spawn));
    }
    const oh_unit_data *made = oh_unit_make(world, kind_def, def ? &spawn : &plain);
    if (unit && made)
        unit->id = made->id;
    return oh_api_conclude(world, oh_reason_of(made));
}

oh_status oh_unit_despawn(oh_world *world, oh_unit unit)
{
    OH_RECORDED(unit_despawn, unit);
    oh_unit_data *data;
    OH_TRY(oh_api_unit(world, unit, &data));
    oh_unit_remove_from_world(world, data, OH_REASON_DESPAWN);
    return oh_api_finish(world);
}

oh_status oh_unit_revive(oh_world *world, oh_unit unit, double fraction)
{
    OH_RECORDED(unit_revive, unit, fraction);
    oh_unit_data *data;
    OH_TRY(oh_api_unit(world, unit, &data));
    return oh_api_conclude(world, oh_reason_of(oh_unit_bring_back(world, data, fraction)));
}

oh_status oh_unit_move(oh_world *world, oh_unit unit, const oh_vec3 *at, const oh_vec3 *facing)
{
    OH_RECORDED(unit_move, unit, at, facing);
    oh_unit_data *data;
    OH_TRY(oh_api_unit(world, unit, &data));
    OH_TRY(oh_api_point(world, at));
    OH_TRY(oh_api_point(world, facing));
    oh_unit_set_place(world, data, at, facing);
    return oh_api_finish(world);
}

oh_status oh_unit_walk(oh_world *world, oh_unit unit, oh_vec3 direction)
{
    OH_RECORDED(unit_walk, unit, direction);
    oh_unit_data *data;
    OH_TRY(oh_api_unit(world, unit, &data));
    OH_TRY(oh_api_point(world, &direction));
    oh_motion_walk(world, data, direction);
    return oh_api_finish(world);
}

oh_status oh_unit_control(oh_world *world, oh_unit unit, oh_bool controlled)
{
    OH_RECORDED(unit_control, unit, controlled);
    oh_unit_data *data;
    OH_TRY(oh_api_unit(world, unit, &data));
    oh_unit_take_control(world, data, controlled);
    return oh_api_finish(world);
}

static const char *team_text(oh_world *world, uint16_t team)
{
    if (!team)
        return "";
    const oh_cell *cell = &OH_VEC_ITEMS(world, world->state.is.teams, oh_cell)[team - 1];
    if (cell->type == OH_TYPE_TEXT)
        return oh_vec_items(world, cell->bytes);
    world->team_digits = oh_number_digits(cell->type == OH_TYPE_NUMBER ? cell->number : 0, 15);
    return world->team_digits.text;
}

oh_status oh_unit_describe(oh_world *world, oh_unit unit, oh_unit_info *info)
{
    oh_unit_data *data;
    OH_TRY(oh_api_unit(world, unit, &data));
    if (!info)
        return OH_OK;
    const oh_instance_data *motion = oh_motion_find(world, data);
    bool approaches = motion && motion->target;
    *info = (oh_unit_info){.kind = data->kind->name,
                           .team = team_text(world, data->team),
                           .source.id = data->source ? oh_unit_at(world, data->source)->id : 0,
                           .at = data->at,
                           .facing = data->facing,
                           .level = data->level,
                           .radius = data->kind->unit.radius,
                           .speed = oh_unit_speed(world, data),
                           .goal.id = approaches ? oh_unit_at(world, motion->target)->id : 0,
                           .goal_distance = approaches ? OH_PART(world, motion, oh_motion_part)->goal_distance : 0,
                           .alive = oh_is_alive(data),
                           .exists = oh_exists(data),
                           .controlled = (data->flags & OH_UNIT_CONTROLLED) != 0};
    return oh_api_finish(world);
}

oh_status oh_world_units(oh_world *world, oh_units *units)
{
    OH_TRY(oh_api_world(world));
    oh_unit *items = oh_api_answer(world, world->state.is.unit_count * sizeof *items);
    uint32_t count = 0;
    for (uint32_t slot = 1; items && slot < world->state.units.used; slot++) {
        const oh_unit_data *unit = oh_unit_at(world, slot);
        if (unit->id && oh_exists(unit) && unit->kind->kind == OH_KIND_UNIT)
            items[count++].id = unit->id;
    }
    oh_sort_ids((uint64_t *)items, count);
    if (units)
        *units = (oh_units){items, count};
    return world->status;
}

oh_select_def oh_default_select_def(void)
{
    return (oh_select_def){.within = INFINITY, .cone = 360};
}

static oh_status read_selection(oh_world *world, const oh_select_def *def, oh_selection *selection)
{
    oh_unit_data *except;
    if ((uint32_t)def->side > OH_SIDE_ALL)
        return oh_api_reject(world, OH_BAD_ARGUMENT, "there is no such side as %d", (int)def->side);
    OH_TRY(oh_api_number(world, "within", OH_RANGE_REACH, def->within));
    OH_TRY(oh_api_number(world, "cone", OH_RANGE_NOT_NEGATIVE, def->cone));
    OH_TRY(oh_api_number(world, "ray", OH_RANGE_REACH, def->ray));
    OH_TRY(oh_api_number(world, "width", OH_RANGE_NOT_NEGATIVE, def->width));
    OH_TRY(oh_api_point(world, def->of));
    OH_TRY(oh_api_point(world, def->toward));
    OH_TRY(oh_api_unit_or_none(world, def->except, &except));
    if (def->hidden.id)
        OH_TRY(oh_api_tag(world, def->hidden, &selection->hidden));
    if (def->of)
        selection->centre = *def->of;
    if (def->toward)
        selection->direction = oh_vec3_direction(oh_vec3_sub(*def->toward, selection->centre), selection->direction);
    selection->side = (oh_side)def->side;
    selection->within = def->within;
    selection->cone = def->cone;
    selection->ray = def->ray > 0 ? def->ray : -1;
    selection->width = oh_min(def->width, OH_FARTHEST);
    selection->nearest = def->nearest ? def->nearest : OH_NONE;
    selection->hops = def->hops ? def->hops : OH_NONE;
    selection->except = except;
    selection->through = def->through;
    return OH_OK;
}

oh_status oh_unit_select(oh_world *world, oh_unit asker, const oh_select_def *def, oh_units *units)
{
    oh_unit_data *data;
    OH_TRY(oh_api_unit(world, asker, &data));
    oh_selection selection = oh_selection_around(data, OH_SIDE_ENEMIES);
    if (def)
        OH_TRY(read_selection(world, def, &selection));
    const oh_group *group = oh_select(world, &selection);
    oh_unit *items = group ? oh_api_answer(world, group->count * sizeof *items) : NULL;
    for (uint32_t i = 0; items && i < group->count; i++)
        items[i].id = group->members[i].id;
    if (units)
        *units = (oh_units){items, items ? group->count : 0};
    return oh_api_conclude(world, oh_reason_of(items));
}

OH_INLINE oh_status unit_and_attribute(oh_world *world, oh_unit unit, oh_attribute attribute, oh_unit_data **data,
                                       uint32_t *index)
{
    OH_TRY(oh_api_unit(world, unit, data));
    return oh_api_attribute(world, attribute, index);
}

static OH_NOINLINE oh_status get_carefully(oh_world *world, oh_unit unit, oh_attribute attribute, double *value)
{
    oh_unit_data *data;
    uint32_t index;
    oh_status status = unit_and_attribute(world, unit, attribute, &data, &index);
    if (value)
        *value = status ? 0 : data->cells[index];
    return status;
}

oh_status oh_unit_get(oh_world *world, oh_unit unit, oh_attribute attribute, double *value)
{
    bool answered = OH_LIKELY(world && value && oh_front_get(&world->front, unit, attribute, value));
    return answered ? OH_OK : get_carefully(world, unit, attribute, value);
}

oh_status oh_unit_base(oh_world *world, oh_unit unit, oh_attribute attribute, double *value)
{
    oh_unit_data *data;
    uint32_t index;
    OH_TRY(unit_and_attribute(world, unit, attribute, &data, &index));
    if (value)
        *value = oh_attribute_base(world, data, index);
    return oh_api_finish(world);
}

oh_status oh_unit_set(oh_world *world, oh_unit unit, oh_attribute attribute, double value)
{
    OH_RECORDED(unit_set, unit, attribute, value);
    oh_unit_data *data;
    uint32_t index;
    OH_TRY(unit_and_attribute(world, unit, attribute, &data, &index));
    return oh_api_conclude(world, oh_reason_of(oh_attribute_set(world, data, index, value)));
}

oh_status oh_unit_change(oh_world *world, oh_unit unit, oh_attribute attribute, double delta)
{
    OH_RECORDED(unit_change, unit, attribute, delta);
    oh_unit_data *data;
    uint32_t index;
    OH_TRY(unit_and_attribute(world, unit, attribute, &data, &index));
    return oh_api_conclude(world, oh_reason_of(oh_attribute_change(world, data, index, delta)));
}

oh_status oh_unit_explain(oh_world *world, oh_unit unit, oh_attribute attribute, oh_explanation *explanation)
{
    oh_unit_data *data;
    uint32_t index;
    OH_TRY(unit_and_attribute(world, unit, attribute, &data, &index));
    oh_arena_clear(&world->answers);
    if (explanation)
        *explanation = oh_attribute_explain(world, data, index, &world->answers);
    return oh_api_finish(world);
}

OH_INLINE oh_status unit_and_tag(oh_world *world, oh_unit unit, oh_tag tag, oh_unit_data **data, uint32_t *index)
{
    OH_TRY(oh_api_unit(world, unit, data));
    return oh_api_tag(world, tag, index);
}

static OH_NOINLINE oh_status has_carefully(oh_world *world, oh_unit unit, oh_tag tag, oh_bool *has)
{
    oh_unit_data *data;
    uint32_t index;
    oh_status status = unit_and_tag(world, unit, tag, &data, &index);
    if (has)
        *has = !status && oh_tag_held(data, index);
    return status;
}

oh_status oh_unit_has(oh_world *world, oh_unit unit, oh_tag tag, oh_bool *has)
{
    bool answered = OH_LIKELY(world && has && oh_front_has(&world->front, unit, tag, has));
    return answered ? OH_OK : has_carefully(world, unit, tag, has);
}

/* Returns how many it answered before a handle or an id that needs a closer look. */
OH_INLINE uint32_t answer_while_current(const oh_world_front *restrict front, oh_units units, const oh_tag *tags,
                                        size_t step, oh_bool *has)
{
    size_t done = 0;
    while (done < units.count && oh_front_has(front, units.items[done], tags[done * step], &has[done]))
        done++;
    return (uint32_t)done;
}

oh_status oh_units_have(oh_world *world, oh_units units, const oh_tag *tags, uint32_t tag_count, oh_bool *has)
{
    OH_TRY(oh_api_world(world));
    if (units.count && !(units.items && tags && has && (tag_count == 1 || tag_count == units.count)))
        return oh_api_reject(world, OH_BAD_ARGUMENT, "%u units need one tag or %u, and room for as many answers",
                             units.count, units.count);
    size_t step = tag_count > 1;
    oh_front_open(world);
    uint32_t done = step ? answer_while_current(&world->front, units, tags, 1, has)
                         : answer_while_current(&world->front, units, tags, 0, has);
    for (uint32_t i = done; i < units.count; i++)
        OH_TRY(has_carefully(world, units.items[i], tags[i * step], &has[i]));
    return OH_OK;
}

oh_status oh_unit_has_exact(oh_world *world, oh_unit unit, oh_tag tag, oh_bool *has)
{
    oh_unit_data *data;
    uint32_t index;
    OH_TRY(unit_and_tag(world, unit, tag, &data, &index));
    if (has)
        *has = oh_tag_counts(world, data, index).exact > 0;
    return OH_OK;
}

oh_status oh_unit_count(oh_world *world, oh_unit unit, oh_tag tag, uint32_t *count)
{
    oh_unit_data *data;
    uint32_t index;
    OH_TRY(unit_and_tag(world, unit, tag, &data, &index));
    if (count)
        *count = oh_tag_counts(world, data, index).total;
    return OH_OK;
}

static oh_status adjust_tag(oh_world *world, oh_unit unit, oh_tag tag, int32_t holds)
{
    oh_unit_data *data;
    uint32_t index;
    OH_TRY(unit_and_tag(world, unit, tag, &data, &index));
    oh_tag_adjust(world, data, index, holds, true);
    return oh_api_finish(world);
}

oh_status oh_unit_add_tag(oh_world *world, oh_unit unit, oh_tag tag)
{
    OH_RECORDED(unit_add_tag, unit, tag);
    return adjust_tag(world, unit, tag, 1);
}

oh_status oh_unit_remove_tag(oh_world *world, oh_unit unit, oh_tag tag)
{
    OH_RECORDED(unit_remove_tag, unit, tag);
    return adjust_tag(world, unit, tag, -1);
}
