/* Moving a unit over time: pushed, walking, or approaching a goal, in that order of precedence. */
#include "world/space.h"

/* An approach ends this far inside its distance, so that rounding cannot leave it just short. */
#define OVERSHOOT 1e-10

oh_instance_data *oh_motion_find(const oh_world *world, const oh_unit_data *unit)
{
    return oh_instance_first(world, unit, oh_rules_hidden(world->rules, OH_KIND_MOTION));
}

static oh_instance_data *set_moving(oh_world *world, oh_unit_data *unit)
{
    oh_instance_data *motion = oh_motion_find(world, unit);
    bool anew = !motion;
    if (anew)
        motion = oh_exists(unit) ? oh_hidden_create(world, OH_KIND_MOTION, unit, &(oh_origin){0}) : NULL;
    if (!motion) {
        if (oh_exists(unit))
            oh_log_fault(world, unit->kind, NULL, unit->kind->place);
        return NULL;
    }
    oh_motion_part *part = OH_PART(world, motion, oh_motion_part);
    if (anew || part->moved == OH_FOREVER)
        part->moved = world->space.moves_units ? OH_FOREVER : oh_now(world);
    oh_timer_update(world, motion);
    return motion;
}

double oh_unit_speed(oh_world *world, oh_unit_data *unit)
{
    /* The formula may read what a view lacks, so there its motion carries the result. */
    if (OH_UNLIKELY(oh_is_veiled(unit)))
        return oh_motion_find(world, unit) ? oh_clamp(oh_motion_find(world, unit)->level, 0, OH_FARTHEST) : 0;
    const oh_node *speed = unit->kind->unit.speed;
    if (!speed)
        return 0;
    oh_scope scope = {.owner = unit};
    double value = oh_evaluate_within(world, &scope, speed, "speed", OH_RANGE_FINITE);
    if (oh_scope_sound(world, &scope, speed))
        return oh_clamp(value, 0, OH_FARTHEST);
    oh_unit_report_once(world, unit, speed->place);
    return 0;
}

OH_INLINE oh_vec3 short_of_walls(oh_world *world, oh_vec3 from, oh_vec3 path, double radius)
{
    oh_obstacle wall;
    if (OH_LIKELY(!world->space.trace) || !oh_obstacle_on(world, from, path, OH_WALLS, NULL, &wall))
        return path;
    return oh_vec3_scale(path, oh_max(0, wall.fraction - (radius + 1e-4) / oh_vec3_length(path)));
}

static oh_vec3 pushed_to(const oh_motion_part *part, oh_time time, bool with_arc)
{
    double progress = oh_clamp((double)(time - part->push_start) / (double)(part->push_end - part->push_start), 0, 1);
    oh_vec3 at = oh_vec3_step(part->push_from, part->push, progress);
    at.z += with_arc ? 4 * part->push_height * progress * (1 - progress) : 0;
    return at;
}

oh_vec3 oh_motion_push(oh_world *world, oh_unit_data *unit, const oh_knockback *knockback)
{
    oh_instance_data *motion = oh_motion_find(world, unit);
    oh_motion_part *part = motion ? OH_PART(world, motion, oh_motion_part) : NULL;
    /* A push in mid-air starts from the ground below, or the unit would never come down. */
    oh_vec3 from = unit->at;
    if (part && part->push_end) {
        from.z -= pushed_to(part, part->moved, true).z - pushed_to(part, part->moved, false).z;
        part->push_end = 0;
    }
    oh_vec3 push = oh_vec3_scale(knockback->direction, oh_clamp(knockback->distance, -OH_FARTHEST, OH_FARTHEST));
    push = short_of_walls(world, from, push, unit->kind->unit.radius);
    oh_vec3 end = oh_vec3_bounded(oh_vec3_add(from, push));
    if (world->space.moves_units)
        return end;
    oh_time push_end = oh_time_after(oh_now(world), knockback->duration);
    motion = knockback->duration && push_end != OH_FOREVER ? set_moving(world, unit) : NULL;
    if (!motion) {
        oh_unit_put(world, unit, end);
        return end;
    }
    part = OH_PART(world, motion, oh_motion_part);
    part->push_from = from;
    part->push = push;
    part->push_height = oh_min(knockback->height, OH_FARTHEST);
    part->moved = part->push_start = oh_now(world);
    part->push_end = push_end;
    oh_unit_put(world, unit, from);
    oh_timer_update(world, motion);
    return end;
}

void oh_motion_walk(oh_world *world, oh_unit_data *unit, oh_vec3 direction)
{
    direction = oh_vec3_direction(direction, (oh_vec3){0});
    oh_instance_data *motion =
        oh_vec3_dot(direction, direction) > 0 ? set_moving(world, unit) : oh_motion_find(world, unit);
    if (motion)
        OH_PART(world, motion, oh_motion_part)->walk = direction;
}

void oh_motion_approach(oh_world *world, oh_unit_data *unit, oh_unit_data *goal, double distance)
{
    oh_instance_data *motion = goal ? set_moving(world, unit) : oh_motion_find(world, unit);
    if (!motion)
        return;
    oh_instance_refer(world, &motion->target, goal);
    OH_PART(world, motion, oh_motion_part)->goal_distance = distance;
}

static void follow_push(oh_world *world, oh_unit_data *unit, oh_motion_part *part, oh_time before)
{
    /* Whatever else moved the unit meanwhile moves the push with it. */
    part->push_from =
        oh_vec3_bounded(oh_vec3_add(part->push_from, oh_vec3_sub(unit->at, pushed_to(part, before, true))));
    oh_vec3 at = pushed_to(part, oh_now(world), true);
    if (oh_now(world) >= part->push_end)
        part->push_end = 0;
    oh_unit_put(world, unit, at);
}

/* False once it is there. */
static bool step_toward(oh_world *world, oh_unit_data *unit, const oh_unit_data *goal, double distance, double stride)
{
    oh_vec3 flat = {goal->at.x - unit->at.x, goal->at.y - unit->at.y, 0};
    double across = oh_vec3_length(flat);
    double left = oh_min(oh_distance_to_unit(unit->at, goal) - distance, across);
    if (left <= 0 || across < OH_TOUCH || !oh_is_alive(goal))
        return false;
    if (stride > 0) {
        oh_vec3 path = oh_vec3_scale(flat, oh_min(stride, left + OVERSHOOT) / across);
        oh_unit_turn(world, unit, flat);
        oh_unit_put(world, unit, oh_vec3_add(unit->at, short_of_walls(world, unit->at, path, unit->kind->unit.radius)));
    }
    return stride < left;
}

void oh_motion_fire(oh_world *world, oh_instance_data *motion)
{
    oh_motion_part *part = OH_PART(world, motion, oh_motion_part);
    oh_unit_data *unit = oh_owner(world, motion);
    oh_time before = part->moved;
    part->moved = oh_now(world);
    if (part->push_end) {
        follow_push(world, unit, part, before);
        return;
    }
    bool walking = oh_vec3_dot(part->walk, part->walk) > 0;
    if (!walking && !motion->target) {
        part->moved = OH_FOREVER;
        return;
    }
    double stride = oh_is_alive(unit) ? oh_unit_speed(world, unit) * oh_seconds(oh_now(world) - before) : 0;
    if (walking)
        oh_unit_put(world, unit,
                    oh_vec3_add(unit->at, short_of_walls(world, unit->at, oh_vec3_scale(part->walk, stride),
                                                         unit->kind->unit.radius)));
    else if (!step_toward(world, unit, oh_unit_at(world, motion->target), part->goal_distance, stride))
        oh_instance_refer(world, &motion->target, NULL);
}
