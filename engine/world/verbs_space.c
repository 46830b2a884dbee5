/* The verbs that spawn, select, move and measure. */
#include "world/verbs.h"

static bool quantities_of(oh_world *world, const oh_call *call, oh_arg slot, uint32_t meanings, oh_quantities *out)
{
    if (!oh_call_has(call, slot) || call->args[slot].type != OH_TYPE_RECORD)
        return true;
    const oh_record *record = call->args[slot].record;
    oh_quantity *items = oh_take(world, &world->scratch, record->count * sizeof *items);
    oh_range range = meanings == OH_MEANS_ITEM ? OH_RANGE_COUNT : OH_RANGE_FINITE;
    for (uint32_t i = 0; items && i < record->count; i++) {
        oh_value name = oh_text_value(record->entries[i].name);
        oh_value value = record->entries[i].value;
        if (!oh_convert(world, &name, OH_TYPE_NAME, meanings))
            return false;
        if (value.type != OH_TYPE_NUMBER)
            return oh_fail(world, OH_CODE_WRONG_TYPE, "'%s' takes a number, but got %s", name.symbol->name,
                           oh_type_phrase(value.type));
        if (OH_UNLIKELY(world->rules->tweak_count))
            value.number = oh_rules_tweaked_amount(world->rules, OH_ARG(NAME).symbol, name.symbol,
                                                   meanings == OH_MEANS_ITEM ? "items" : "attributes", value.number);
        if (!oh_range_allows(range, value.number))
            return oh_fail_range(world, name.symbol->name, range, value.number);
        items[i] = (oh_quantity){meanings == OH_MEANS_ITEM ? name.symbol->definition->index : name.symbol->attribute,
                                 value.number};
    }
    *out = (oh_quantities){items, record->count};
    return items != NULL;
}

/* `spawner` is NULL for the host. `toward` is room for a position. */
static bool spawn_of(oh_world *world, const oh_call *call, oh_unit_data *spawner, oh_vec3 *toward, oh_spawn *spawn)
{
    static const oh_vec3 ahead = {1, 0, 0};
    *spawn = (oh_spawn){.origin = oh_origin_of(world, call),
                        .team = OH_GIVEN(TEAM) ? OH_ARG(TEAM) : OH_NIL,
                        .duration = OH_GIVEN(DURATION) ? oh_flicks(OH_ARG(DURATION).number) : OH_OWN_DURATION,
                        .tags = OH_ARG_OR(TAGS, ids, NULL)};
    spawn->origin.source = spawner;
    spawn->origin.target = OH_ARG_OR(TARGET, unit, NULL);
    spawn->origin.level = OH_ARG_OR(LEVEL, number, spawn->origin.level);
    spawn->origin.state = OH_ARG_OR(FIELDS, record, NULL);
    if (OH_GIVEN(ITEMS) && OH_ARG(ITEMS).type == OH_TYPE_UNIT)
        spawn->items_of = OH_ARG(ITEMS).unit;

    const oh_vec3 *facing = spawner ? &spawner->facing : &ahead;
    if (!oh_place_argument(world, call, OH_ARG_AT, &spawn->at) && spawner)
        spawn->at = spawner->at;
    if (OH_GIVEN(OFFSET)) {
        const oh_vec3 *of_place = OH_GIVEN(AT) ? oh_place_facing(world, OH_ARG(AT)) : NULL;
        spawn->at = oh_vec3_bounded(oh_vec3_offset(spawn->at, *(of_place ? of_place : facing), *OH_ARG(OFFSET).point));
    }
    spawn->toward = oh_place_argument(world, call, OH_ARG_TOWARD, toward);
    oh_spawn_face(spawn, OH_ARG_OR(DIRECTION, point, NULL), *facing);
    return oh_holder_of(world, call, &spawn->holder) &&
           quantities_of(world, call, OH_ARG_ATTRIBUTES, OH_MEANS_STAT, &spawn->attributes) &&
           quantities_of(world, call, OH_ARG_ITEMS, OH_MEANS_ITEM, &spawn->items);
}

OH_VERB_BODY(SPAWN)
{
    const oh_symbol *name = OH_ARG(NAME).symbol;
    oh_unit_data *spawner = call->receiver.unit;
    bool unit = name->meanings & OH_MEANS_UNIT;
    if (unit && name->meanings & OH_MEANS_PLACED)
        return oh_fail(world, OH_CODE_DUPLICATE, "'%s' is both a unit and a %s; rename one", name->name,
                       oh_kind_name((oh_kind)name->definition->kind));
    if (OH_GIVEN(TEAM) && (!unit || spawner->kind->kind != OH_KIND_ENCOUNTER))
        return oh_fail(world, OH_CODE_MISPLACED,
                       "only the units of an encounter may name a 'team'; others take their spawner's");
    if (!unit && (OH_GIVEN(ITEMS) || OH_GIVEN(ATTRIBUTES) || OH_GIVEN(TAGS)))
        return oh_fail(world, OH_CODE_MISPLACED, "only a unit is spawned with 'items', 'attributes' or 'tags'");
    oh_vec3 toward;
    oh_spawn spawn;
    if (!spawn_of(world, call, spawner, &toward, &spawn))
        return false;
    bool unattachable = !unit && name->definition->zone.attached && !oh_exists(spawner);
    if ((spawn.holder && !oh_instance_can_hold(spawn.holder)) || unattachable || !oh_queue_admits(world))
        return true;
    call->result = unit ? oh_unit_value(oh_unit_make(world, name->unit, &spawn))
                        : oh_instance_value(oh_zone_make(world, name->definition, &spawn));
    return call->result.type != OH_TYPE_NIL;
}

OH_VERB_BODY(HOST_SPAWN)
{
    oh_vec3 toward;
    oh_spawn spawn;
    oh_unit_data *unit =
        spawn_of(world, call, NULL, &toward, &spawn) ? oh_unit_make(world, OH_ARG(NAME).symbol->unit, &spawn) : NULL;
    return unit && oh_answer(call, oh_unit_value(unit));
}

OH_VERB_BODY(START)
{
    oh_origin origin = {.level = OH_ARG_OR(LEVEL, number, 1), .state = OH_ARG_OR(FIELDS, record, NULL)};
    oh_instance_data *encounter = oh_encounter_start(world, OH_ARG(NAME).symbol->unit, &origin);
    return encounter && oh_answer(call, oh_instance_value(encounter));
}

OH_VERB_BODY(OUTCOME)
{
    oh_reason outcome = world->state.is.outcome;
    return oh_answer(call, oh_text_value(outcome ? oh_reason_name(outcome) : NULL));
}

OH_VERB_BODY(SPAWNED)
{
    const oh_symbol *name = OH_ARG(NAME).symbol;
    oh_group *group = name->meanings & OH_MEANS_UNIT ? oh_units_spawned(world, call->receiver.unit, name->unit)
                                                     : oh_zones_spawned(world, call->receiver.unit, name->definition);
    return group && oh_answer(call, oh_group_value(group));
}

static bool select_side(oh_world *world, oh_call *call, oh_side side)
{
    oh_selection selection = oh_selection_around(call->receiver.unit, side);
    if (oh_place_argument(world, call, OH_ARG_AT, &selection.centre) && oh_place_facing(world, OH_ARG(AT)))
        selection.direction = *oh_place_facing(world, OH_ARG(AT));
    oh_vec3 toward;
    if (oh_place_argument(world, call, OH_ARG_TOWARD, &toward))
        selection.direction = oh_vec3_direction(oh_vec3_sub(toward, selection.centre), selection.direction);
    /* An AI needs only the nearest, and sees through barriers unless it says otherwise. */
    const oh_rule *rule = world->frame ? world->frame->rule : NULL;
    bool looking = rule && rule == &rule->def->ai.looking && world->query_depth == 1;
    selection.within = OH_ARG_OR(WITHIN, number, INFINITY);
    selection.cone = OH_ARG_OR(CONE, number, 360);
    selection.ray = OH_ARG_OR(RAY, number, -1);
    selection.width = oh_min(OH_ARG_OR(WIDTH, number, 0), OH_FARTHEST);
    selection.nearest = looking ? 1 : (uint32_t)OH_ARG_OR(NEAREST, number, OH_NONE);
    selection.hops = (uint32_t)OH_ARG_OR(HOPS, number, OH_NONE);
    selection.except = OH_ARG_OR(EXCEPT, unit, NULL);
    selection.hidden = OH_ARG_OR(NAME, symbol->tag, OH_NONE);
    selection.where = OH_ARG_OR(WHERE, predicate, NULL);
    selection.through = OH_ARG_OR(THROUGH, number, looking) != 0;
    /* Mostly it sees whom it saw last. */
    const oh_unit_data *seen = looking ? oh_unit_or_none(world, world->frame->scope.self->target) : NULL;
    if (seen && oh_is_alive(seen) && !world->long_ways)
        selection.likely = oh_distance_to_unit(selection.centre, seen) + OH_TOUCH;
    oh_group *group = oh_select(world, &selection);
    return group && oh_answer(call, oh_group_value(group));
}

OH_VERB_BODY(ENEMIES)
{
    return select_side(world, call, OH_SIDE_ENEMIES);
}

OH_VERB_BODY(ALLIES)
{
    return select_side(world, call, OH_SIDE_ALLIES);
}

OH_VERB_BODY(CONTACT)
{
    oh_vec3 point;
    oh_casts_contact(world, call->receiver.unit, OH_ARG(TARGET).unit, oh_place_argument(world, call, OH_ARG_AT, &point),
                     OH_ARG_OR(PART, symbol, NULL));
    return true;
}

OH_VERB_BODY(MOVE)
{
    oh_unit_put(world, call->receiver.unit, oh_place_at(world, OH_ARG(AT)));
    return true;
}

OH_VERB_BODY(FACE)
{
    oh_unit_turn(world, call->receiver.unit, oh_vec3_sub(oh_place_at(world, OH_ARG(AT)), call->receiver.unit->at));
    return true;
}

OH_VERB_BODY(WALK)
{
    oh_motion_walk(world, call->receiver.unit, OH_GIVEN(DIRECTION) ? *OH_ARG(DIRECTION).point : (oh_vec3){0});
    return true;
}

OH_VERB_BODY(OFFSET)
{
    oh_vec3 at = oh_vec3_offset(oh_place_at(world, call->receiver), *oh_place_facing(world, call->receiver),
                                *OH_ARG(OFFSET).point);
    return oh_answer(call, oh_point_value(world, oh_vec3_bounded(at)));
}

OH_VERB_BODY(DISTANCE)
{
    return oh_answer(call, oh_number_value(oh_distance_between(world, OH_ARG(FROM), OH_ARG(AT))));
}

OH_VERB_BODY(ANGLE)
{
    const oh_vec3 *facing = oh_place_facing(world, OH_ARG(FROM));
    if (!facing)
        return oh_fail(world, OH_CODE_WRONG_TYPE,
                       "'angle' starts from something that faces a way, not from a bare position");
    oh_vec3 toward = oh_vec3_sub(oh_place_at(world, OH_ARG(AT)), oh_place_at(world, OH_ARG(FROM)));
    return oh_answer(call, oh_number_value(oh_vec3_angle(*facing, toward)));
}
