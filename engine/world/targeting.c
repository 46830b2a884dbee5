/* Whether a cast is aimed at something that its `targeting` allows. */
#include "world/abilities.h"
#include "world/space.h"

bool oh_caster_has_hitboxes(const oh_unit_data *unit, const oh_def *ability)
{
    for (const oh_step *step = ability->steps; step && step < ability->steps + ability->step_count; step++)
        for (uint32_t i = 0; i < step->hitbox_count; i++)
            if (!oh_hitbox_named(unit, step->hitboxes[i]))
                return false;
    return true;
}

static oh_reason check_unit(oh_world *world, oh_instance_data *cast, oh_unit_data *target)
{
    const oh_targeting *targeting = &cast->def->ability.targeting;
    oh_side side = targeting->pick == OH_PICK_ALLY ? OH_SIDE_ALLIES : OH_SIDE_ENEMIES;
    if (!target || !oh_is_tangible(target) || !oh_is_on_side(oh_owner(world, cast), target, side) ||
        (targeting->hidden && oh_tag_held(target, targeting->hidden->tag)))
        return OH_REASON_TARGET;
    if (!targeting->where)
        return OH_REASON_NONE;
    oh_scope scope = oh_scope_of(world, cast);
    oh_value where = oh_evaluate(world, &scope, targeting->where);
    bool holds = false;
    world->query_depth++;
    bool sound = where.type == OH_TYPE_PREDICATE && where.predicate->test(world, where.predicate, target, &holds);
    world->query_depth--;
    if (!sound)
        return OH_REASON_ERROR;
    return holds ? OH_REASON_NONE : OH_REASON_TARGET;
}

static oh_reason check_ground(oh_world *world, oh_instance_data *cast, oh_vec3 at)
{
    const oh_targeting *targeting = &cast->def->ability.targeting;
    double radius;
    double height;
    double slope;
    if (!oh_evaluate_key(world, cast, targeting->room_radius, "radius", OH_RANGE_NOT_NEGATIVE, 0, &radius) ||
        !oh_evaluate_key(world, cast, targeting->room_height, "height", OH_RANGE_NOT_NEGATIVE, 0, &height) ||
        !oh_evaluate_key(world, cast, targeting->slope, "slope", OH_RANGE_NOT_NEGATIVE, 180, &slope))
        return OH_REASON_ERROR;
    oh_surface ground;
    if (!oh_ground_under(world, at, &ground))
        return OH_REASON_TARGET;
    if ((targeting->room_radius || targeting->room_height) && !oh_has_room(world, ground.at, radius, height))
        return OH_REASON_ROOM;
    return oh_vec3_angle(ground.normal, (oh_vec3){0, 0, 1}) > slope ? OH_REASON_SLOPE : OH_REASON_NONE;
}

oh_reason oh_targeting_check(oh_world *world, oh_instance_data *cast)
{
    const oh_targeting *targeting = &cast->def->ability.targeting;
    if (targeting->pick == OH_PICK_NOTHING)
        return OH_REASON_NONE;
    oh_unit_data *target = oh_unit_or_none(world, cast->target);
    bool ground = targeting->pick == OH_PICK_GROUND;
    if (ground && !target && !oh_cast_point(world, cast))
        return OH_REASON_TARGET;
    oh_reason reason = ground ? OH_REASON_NONE : check_unit(world, cast, target);
    double within;
    if (reason || !oh_evaluate_key(world, cast, targeting->within, "within", OH_RANGE_REACH, INFINITY, &within))
        return reason ? reason : OH_REASON_ERROR;
    oh_vec3 from = oh_owner(world, cast)->at;
    oh_vec3 at = oh_place_at(world, oh_instance_value(cast));
    /* A cast may use both its target and its point, so a player is held to both. The point may lie anywhere on a unit
     * that was picked. */
    bool both = oh_owner(world, cast)->flags & OH_UNIT_CONTROLLED;
    double beyond = target && !ground ? 2 * target->kind->unit.radius : 0;
    if ((target && (!ground || both) && oh_distance_to_unit(from, target) > within) ||
        ((ground || (both && oh_cast_point(world, cast))) && oh_vec3_distance(from, at) > within + beyond))
        return OH_REASON_RANGE;
    return ground ? check_ground(world, cast, at) : OH_REASON_NONE;
}
