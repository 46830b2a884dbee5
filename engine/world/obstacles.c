/* What stands in the way: units, barriers, the floor and the host's scenery. */
#include "world/space.h"

static bool barrier_on(oh_world *world, oh_vec3 from, oh_vec3 path, const oh_instance_data *self, oh_obstacle *obstacle)
{
    uint32_t count;
    const uint64_t *ids =
        oh_zones_near(world, (oh_sphere){oh_vec3_step(from, path, 0.5), oh_vec3_length(path) / 2}, &count);
    bool found = false;
    for (uint32_t i = 0; i < count; i++) {
        const oh_instance_data *zone = oh_instance_of(world, ids[i]);
        const oh_zone_part *part = oh_zone_of(world, zone);
        double crossings[2]; /* In, then out. */
        if (zone->def->zone.barrier == OH_BARRIER_NONE || !oh_is_on(zone) || zone == self ||
            !oh_sphere_crossings((oh_sphere){part->at, part->radius}, from, path, &crossings[OH_BARRIER_IN],
                                 &crossings[OH_BARRIER_OUT]))
            continue;
        for (uint32_t way = OH_BARRIER_IN; way <= OH_BARRIER_OUT; way++) {
            bool stops = zone->def->zone.barrier == way || zone->def->zone.barrier == OH_BARRIER_BOTH;
            /* The surface counts as inside. */
            bool crosses = way == OH_BARRIER_IN ? crossings[way] > 0 && crossings[way] <= obstacle->fraction
                                                : crossings[way] >= 0 && crossings[way] < obstacle->fraction;
            if (!stops || !crosses)
                continue;
            oh_vec3 outward =
                oh_vec3_direction(oh_vec3_sub(oh_vec3_step(from, path, crossings[way]), part->at), (oh_vec3){0, 0, 1});
            *obstacle = (oh_obstacle){crossings[way], oh_vec3_scale(outward, way == OH_BARRIER_IN ? 1 : -1)};
            found = true;
        }
    }
    return found;
}

static bool is_sound(const oh_surface *surface)
{
    return oh_vec3_in_bounds(surface->at) && oh_vec3_in_bounds(surface->normal);
}

static bool wall_on(oh_world *world, oh_vec3 from, oh_vec3 path, oh_obstacle *obstacle)
{
    oh_surface surface = {0};
    oh_status status = oh_callback_begin(world);
    bool found = world->space.trace(world->space.user, from, oh_vec3_add(from, path), &surface);
    world->status = status;
    if (!found || !is_sound(&surface))
        return false;
    obstacle->fraction = oh_min(oh_vec3_distance(from, surface.at) / oh_vec3_length(path), 1);
    obstacle->normal = oh_vec3_direction(surface.normal, (oh_vec3){0, 0, 1});
    return true;
}

bool oh_obstacle_on(oh_world *world, oh_vec3 from, oh_vec3 path, uint32_t sorts, const oh_instance_data *self,
                    oh_obstacle *obstacle)
{
    *obstacle = (oh_obstacle){.fraction = 1};
    if (oh_vec3_dot(path, path) == 0)
        return false;
    bool found = world->space.trace && sorts & OH_WALLS && wall_on(world, from, path, obstacle);
    if (!world->space.trace && sorts & OH_FLOOR && path.z < 0 && from.z + path.z < 0) {
        *obstacle = (oh_obstacle){oh_max(0, from.z / -path.z), {0, 0, 1}};
        found = true;
    }
    return (world->state.is.barrier_count && sorts & OH_BARRIERS && barrier_on(world, from, path, self, obstacle)) ||
           found;
}

bool oh_ground_under(oh_world *world, oh_vec3 at, oh_surface *ground)
{
    *ground = (oh_surface){{at.x, at.y, 0}, {0, 0, 1}};
    if (!world->space.ground)
        return true;
    oh_status status = oh_callback_begin(world);
    bool found = world->space.ground(world->space.user, at, ground);
    world->status = status;
    return found && is_sound(ground);
}

bool oh_has_room(oh_world *world, oh_vec3 at, double radius, double height)
{
    uint32_t count;
    const uint32_t *slots = oh_units_near(world, (oh_sphere){at, radius + height}, NULL, OH_SIDE_ALL, &count);
    for (uint32_t i = 0; i < count; i++) {
        const oh_unit_data *unit = oh_unit_at(world, slots[i]);
        oh_vec3 on_axis = {at.x, at.y, oh_clamp(unit->at.z, at.z, at.z + height)};
        double reach = unit->kind->unit.radius;
        if (oh_is_alive(unit) && fabs(unit->at.z - on_axis.z) <= reach &&
            oh_vec3_distance((oh_vec3){unit->at.x, unit->at.y, on_axis.z}, on_axis) < radius + reach)
            return false;
    }
    if (!world->space.has_room)
        return true;
    oh_status status = oh_callback_begin(world);
    bool clear = world->space.has_room(world->space.user, at, radius, height);
    world->status = status;
    return clear;
}

/* Where the path's line, from its start on, first meets the sphere; infinity if it never does. */
static double meeting(oh_sphere mover, oh_vec3 path, oh_vec3 centre, double radius)
{
    double enters;
    double leaves;
    if (!oh_sphere_crossings((oh_sphere){centre, radius + mover.radius + OH_TOUCH}, mover.centre, path, &enters,
                             &leaves) ||
        leaves < 0)
        return INFINITY;
    return oh_max(enters, 0);
}

bool oh_sweep_unit(oh_sphere mover, oh_vec3 path, const oh_unit_data *unit, oh_member *contact)
{
    const oh_unit_def *kind = &unit->kind->unit;
    double first = meeting(mover, path, unit->at, kind->radius);
    /* A part may lie inside the body, so the line counts beyond the first touch. */
    double first_part = INFINITY;
    uint32_t part = 0;
    for (uint32_t i = 0; i < kind->hitbox_count; i++) {
        const oh_hitbox *hitbox = &kind->hitboxes[i];
        double met = hitbox->part
                         ? meeting(mover, path, oh_vec3_offset(unit->at, unit->facing, hitbox->offset), hitbox->radius)
                         : INFINITY;
        if (met < first_part) {
            first_part = met;
            part = i + 1;
        }
    }
    first = oh_min(first, first_part);
    if (first > 1)
        return false;
    *contact =
        (oh_member){.id = unit->id, .distance = first, .point = oh_vec3_step(mover.centre, path, first), .part = part};
    return true;
}

const oh_symbol *oh_part_name(const oh_unit_data *unit, uint32_t part)
{
    return part && part <= unit->kind->unit.hitbox_count ? unit->kind->unit.hitboxes[part - 1].name : NULL;
}
