/* Where things are, and the indexes that find them. */
#include "world/abilities.h"
#include "world/space.h"

const oh_vec3 *oh_cast_point(const oh_world *world, const oh_instance_data *cast)
{
    if (cast->flags & OH_INSTANCE_DRAFT)
        return ((const oh_draft *)cast)->at;
    const oh_ability_part *part = oh_ability_of(world, cast);
    return part->aimed ? &part->aim : NULL;
}

oh_vec3 oh_instance_place(const oh_world *world, const oh_instance_data *instance)
{
    bool cast = instance->def->kind == OH_KIND_ABILITY;
    const oh_vec3 *point = cast || instance->flags & OH_INSTANCE_DRAFT ? oh_cast_point(world, instance) : NULL;
    if (point)
        return *point;
    if (oh_def_is_placed(instance->def) && instance->part)
        return oh_zone_of(world, instance)->at;
    return oh_unit_at(world, cast && instance->target ? instance->target : instance->owner)->at;
}

const oh_vec3 *oh_place_facing(const oh_world *world, oh_value place)
{
    if (place.type != OH_TYPE_INSTANCE)
        return place.type == OH_TYPE_UNIT ? &place.unit->facing : NULL;
    const oh_instance_data *instance = place.instance;
    return oh_def_is_placed(instance->def) && instance->part ? &oh_zone_of(world, instance)->facing
                                                             : &oh_owner(world, instance)->facing;
}

static void index_unit(oh_world *world, const oh_unit_data *unit)
{
    if (!oh_is_tangible(unit))
        oh_grid_remove(&world->unit_grid, oh_id_slot(unit->id));
    else if (!oh_grid_put(&world->unit_grid, &world->allocator, oh_id_slot(unit->id), unit->at, unit->kind->unit.reach,
                          unit->team))
        oh_out_of_memory(world);
}

void oh_zone_index(oh_world *world, const oh_instance_data *zone)
{
    const oh_zone_part *part = oh_zone_of(world, zone);
    /* A projectile in flight looks for units itself. */
    bool found_by_others =
        part->moved == OH_FOREVER || zone->def->zone.barrier != OH_BARRIER_NONE || zone->def->zone.aura;
    if (oh_is_removed(zone) || !found_by_others)
        oh_grid_remove(&world->zone_grid, oh_id_slot(zone->id));
    else if (!oh_grid_put(&world->zone_grid, &world->allocator, oh_id_slot(zone->id), part->at, part->radius, 0))
        oh_out_of_memory(world);
}

static OH_NOINLINE void build_unit_grid(oh_world *world)
{
    oh_grid_begin(&world->unit_grid);
    for (uint32_t slot = 1; slot < world->state.units.used; slot++)
        if (oh_unit_at(world, slot)->id)
            index_unit(world, oh_unit_at(world, slot));
}

static OH_NOINLINE void build_zone_grid(oh_world *world)
{
    oh_grid_begin(&world->zone_grid);
    for (uint32_t slot = 1; slot < world->state.instances.used; slot++) {
        const oh_instance_data *instance = oh_instance_at(world, slot);
        if (instance->id && oh_def_is_placed(instance->def) && instance->part)
            oh_zone_index(world, instance);
    }
}

OH_INLINE uint32_t find(oh_world *world, const oh_grid *grid, const oh_sphere *sphere, oh_grid_filter filter)
{
    if (oh_grid_is_exhaustive(grid, sphere->radius) &&
        (!grid->roster.count || !oh_work_admits(world, grid->roster.count / 2)))
        return 0;
    uint32_t count = oh_grid_find(grid, sphere->centre.x, sphere->centre.y, sphere->radius, filter);
    return count && oh_work_admits(world, (uint64_t)OH_WORK_OF_CANDIDATE * count) ? count : 0;
}

/* Gives how many the host has, which may be more than `room`. */
static uint32_t overlap(oh_world *world, oh_sphere sphere, uint32_t room)
{
    if (!OH_ARRAY_RESERVE(&world->allocator, world->host_found, room) ||
        !OH_ARRAY_RESERVE(&world->allocator, world->found, room)) {
        oh_out_of_memory(world);
        return 0;
    }
    oh_status status = oh_callback_begin(world);
    uint32_t answered =
        world->space.overlap(world->space.user, sphere.centre, sphere.radius, world->host_found.items, room);
    world->status = status;
    return answered;
}

static OH_NOINLINE uint32_t ask_host(oh_world *world, oh_sphere sphere)
{
    enum { MOST_ANSWERS = 1 << 24 };
    uint32_t room = world->state.is.unit_count;
    uint32_t answered = overlap(world, sphere, room);
    /* A game may name a unit once for each of its colliders. */
    if (answered > room && answered <= MOST_ANSWERS) {
        room = answered;
        answered = overlap(world, sphere, room);
    }
    answered = answered < room ? answered : room;
    if (!answered)
        return 0;
    oh_sort_ids(&world->host_found.items->id, answered);
    uint32_t count = 0;
    for (uint32_t i = 0; i < answered; i++) {
        const oh_unit_data *unit = oh_unit_by_id(world, world->host_found.items[i].id);
        if (unit && oh_is_tangible(unit) && (!count || world->found.items[count - 1] != oh_id_slot(unit->id)))
            world->found.items[count++] = oh_id_slot(unit->id);
    }
    return count;
}

const uint32_t *oh_units_near(oh_world *world, oh_sphere sphere, const oh_unit_data *asker, oh_side side,
                              uint32_t *count)
{
    if (world->space.overlap) {
        *count = ask_host(world, sphere);
        return world->found.items;
    }
    if (!world->unit_grid.built)
        build_unit_grid(world);
    bool sided = side != OH_SIDE_ALL && asker->team;
    *count = find(world, &world->unit_grid, &sphere,
                  sided ? (oh_grid_filter){asker->team, side == OH_SIDE_ALLIES} : OH_ANY_LABEL);
    return world->unit_grid.found.items;
}

bool oh_search_is_exhaustive(oh_world *world, double radius)
{
    if (!world->unit_grid.built && !world->space.overlap)
        build_unit_grid(world);
    return world->space.overlap || oh_grid_is_exhaustive(&world->unit_grid, radius);
}

uint64_t *oh_zones_near(oh_world *world, oh_sphere sphere, uint32_t *count)
{
    if (!world->zone_grid.built)
        build_zone_grid(world);
    *count = find(world, &world->zone_grid, &sphere, OH_ANY_LABEL);
    uint64_t *ids = *count ? oh_take(world, &world->scratch, *count * sizeof *ids) : NULL;
    if (!ids) {
        *count = 0;
        return NULL;
    }
    /* What else the grid gives depends on its history, and must not decide when a projectile notices who has left. */
    uint32_t found = *count;
    *count = 0;
    for (uint32_t i = 0; i < found; i++) {
        const oh_instance_data *zone = oh_instance_at(world, world->zone_grid.found.items[i]);
        const oh_zone_part *part = oh_zone_of(world, zone);
        double x = part->at.x - sphere.centre.x;
        double y = part->at.y - sphere.centre.y;
        double reach = oh_grid_with_margin(sphere.radius + part->radius);
        ids[*count] = zone->id;
        *count += x * x + y * y <= reach * reach;
    }
    if (*count > 1)
        oh_sort_ids(ids, *count);
    return ids;
}

static bool is_attached(const oh_world *world, const oh_def *def, const void *unused)
{
    (void)world, (void)unused;
    return def->zone.attached;
}

static void carry_zones(oh_world *world, const oh_unit_data *unit)
{
    oh_walk walk = oh_walk_where(world, unit, is_attached, NULL);
    for (oh_instance_data *zone; (zone = oh_walk_next(world, &walk));) {
        oh_zone_part *part = oh_zone_of(world, zone);
        part->at = oh_vec3_bounded(oh_vec3_offset(unit->at, unit->facing, part->offset));
        part->facing = unit->facing;
        oh_zone_moved(world, zone);
    }
}

OH_INLINE void tell_zones(oh_world *world, oh_unit_data *unit, oh_sphere sphere, bool only_its_own)
{
    uint32_t count;
    const uint64_t *ids = oh_zones_near(world, sphere, &count);
    for (uint32_t i = 0; i < count; i++) {
        oh_instance_data *zone = oh_instance_of(world, ids[i]);
        if (!only_its_own || oh_ids_have(world, oh_zone_of(world, zone)->inside, unit->id))
            oh_zone_consider(world, zone, unit);
    }
}

static void update_zones(oh_world *world, oh_unit_data *unit, oh_vec3 from)
{
    if (!world->state.is.zone_count || unit->kind->kind != OH_KIND_UNIT)
        return;
    /* One search covers a short step. A jump leaves its old zones before it enters new ones. */
    double step = oh_vec3_distance(from, unit->at);
    double radius = unit->kind->unit.radius;
    if (step > 1)
        tell_zones(world, unit, (oh_sphere){from, radius}, true);
    tell_zones(world, unit, (oh_sphere){unit->at, radius + (step > 1 ? 0 : step)}, false);
    if (!oh_exists(unit))
        oh_projectiles_lose(world, unit);
}

void oh_space_update(oh_world *world, oh_unit_data *unit, oh_vec3 from)
{
    if (world->unit_grid.built)
        index_unit(world, unit);
    update_zones(world, unit, from);
}

void oh_unit_put(oh_world *world, oh_unit_data *unit, oh_vec3 at)
{
    oh_vec3 from = unit->at;
    if (!oh_exists(unit) || oh_vec3_equal(from, at))
        return;
    unit->at = oh_vec3_bounded(at);
    oh_touch(world, unit, OH_TOPIC_POSITION);
    if (world->unit_grid.built)
        index_unit(world, unit);
    if (unit->flags & OH_UNIT_CARRIES_ZONES)
        carry_zones(world, unit);
    update_zones(world, unit, from);
}

void oh_unit_turn(oh_world *world, oh_unit_data *unit, oh_vec3 direction)
{
    oh_vec3 facing = oh_vec3_direction(direction, unit->facing);
    if (!oh_exists(unit) || oh_vec3_equal(facing, unit->facing))
        return;
    unit->facing = facing;
    oh_touch(world, unit, OH_TOPIC_POSITION);
    if (unit->flags & OH_UNIT_CARRIES_ZONES)
        carry_zones(world, unit);
}
