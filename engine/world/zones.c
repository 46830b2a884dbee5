/* Zones, and what projectiles share with them: who is inside. They wake only when something moves. */
#include "world/space.h"

void oh_contact_raise(oh_world *world, uint32_t trigger, oh_instance_data *instance, oh_unit_data *unit, oh_vec3 point,
                      const oh_symbol *part, uint32_t flags)
{
    oh_contact *contact = (oh_contact *)oh_raise_own(world, trigger, instance, sizeof *contact);
    if (!contact)
        return;
    contact->message.chain = oh_chain_kept(world, instance);
    contact->message.source = unit;
    contact->message.flags = flags;
    contact->point = point;
    contact->part = part;
}

static void note_whether_piercing(oh_world *world, const oh_instance_data *zone)
{
    if (zone->def->kind == OH_KIND_PROJECTILE)
        (oh_zone_of(world, zone)->inside.count ? oh_ids_add : oh_ids_remove)(world, &world->state.is.piercing,
                                                                             zone->id);
}

void oh_zone_enter(oh_world *world, oh_instance_data *zone, oh_unit_data *unit, oh_vec3 point, const oh_symbol *part,
                   bool last)
{
    if (!oh_ids_add(world, &oh_zone_of(world, zone)->inside, unit->id))
        return;
    note_whether_piercing(world, zone);
    oh_instance_changed(world, zone, oh_owner(world, zone));
    oh_contact_raise(world, OH_ON_CONTACT, zone, unit, point, part, last ? OH_MESSAGE_ALWAYS : 0);
    if (zone->def->zone.aura)
        oh_zone_hold_aura(world, zone, unit);
}

static void leave(oh_world *world, oh_instance_data *zone, uint64_t id)
{
    oh_unit_data *unit = oh_unit_by_id(world, id);
    if (!oh_ids_remove(world, &oh_zone_of(world, zone)->inside, id))
        return;
    note_whether_piercing(world, zone);
    if (!unit)
        return;
    oh_instance_changed(world, zone, oh_owner(world, zone));
    oh_contact_raise(world, OH_ON_LEAVE, zone, unit, unit->at, NULL, OH_MESSAGE_ALWAYS);
    if (zone->rare && zone->def->zone.aura)
        oh_zone_drop_aura(world, zone, unit, zone->def->zone.aura->definition);
}

void oh_projectiles_lose(oh_world *world, const oh_unit_data *unit)
{
    OH_TREE_EACH(world, world->state.is.piercing.tree, projectile)
        leave(world, oh_instance_of(world, projectile.key), unit->id);
}

static bool covers(const oh_world *world, const oh_instance_data *zone, const oh_unit_data *unit)
{
    const oh_zone_part *part = oh_zone_of(world, zone);
    return unit && oh_is_on(zone) && unit->flags & (OH_UNIT_ALIVE | OH_UNIT_DYING) &&
           oh_is_on_side(oh_owner(world, zone), unit, zone->def->zone.affects) &&
           oh_distance_to_unit(part->at, unit) <= part->radius + OH_TOUCH;
}

void oh_zone_consider(oh_world *world, oh_instance_data *zone, oh_unit_data *unit)
{
    const oh_zone_part *part = oh_zone_of(world, zone);
    if (!covers(world, zone, unit))
        leave(world, zone, unit->id);
    else if (zone->def->kind == OH_KIND_ZONE && oh_is_alive(unit))
        oh_zone_enter(world, zone, unit, unit->at, NULL, false);
    else if (part->moved == OH_FOREVER && !world->space.detects_contacts && zone->def->kind == OH_KIND_PROJECTILE)
        oh_projectile_touch(world, zone, unit, part->at, NULL);
}

void oh_zone_survey(oh_world *world, oh_instance_data *zone)
{
    const oh_zone_part *part = oh_zone_of(world, zone);
    uint32_t count;
    const uint64_t *inside = oh_ids_copy(world, part->inside, &count);
    for (uint32_t i = 0; i < count; i++)
        if (!covers(world, zone, oh_unit_by_id(world, inside[i])))
            leave(world, zone, inside[i]);
    if (!oh_is_on(zone) || part->moved != OH_FOREVER)
        return;
    const uint32_t *slots = oh_units_near(world, (oh_sphere){part->at, part->radius}, oh_owner(world, zone),
                                          zone->def->zone.affects, &count);
    uint64_t *ids = oh_take(world, &world->scratch, count * sizeof *ids);
    if (!ids)
        return;
    for (uint32_t i = 0; i < count; i++)
        ids[i] = oh_unit_at(world, slots[i])->id;
    oh_sort_ids(ids, count);
    for (uint32_t i = 0; i < count; i++)
        oh_zone_consider(world, zone, oh_unit_at(world, oh_id_slot(ids[i])));
}

void oh_barrier_changed(oh_world *world, const oh_instance_data *zone)
{
    /* Live selections depend on what shelters whom. */
    if (zone->def->zone.barrier != OH_BARRIER_NONE)
        oh_touch(world, oh_owner(world, zone), OH_TOPIC_POSITION);
}

void oh_zone_switched(oh_world *world, oh_instance_data *zone)
{
    oh_barrier_changed(world, zone);
    oh_zone_survey(world, zone);
}

void oh_zone_moved(oh_world *world, oh_instance_data *zone)
{
    oh_zone_index(world, zone);
    oh_instance_changed(world, zone, oh_owner(world, zone));
    /* Most projectiles fly with nobody inside, and look for units themselves. */
    const oh_zone_part *part = oh_zone_of(world, zone);
    if (part->moved == OH_FOREVER || part->inside.count || zone->def->zone.barrier != OH_BARRIER_NONE)
        oh_zone_switched(world, zone);
}

void oh_zone_count(oh_world *world, const oh_instance_data *zone, int change)
{
    world->state.is.zone_count += (uint32_t)change;
    if (zone->def->zone.barrier != OH_BARRIER_NONE)
        world->state.is.barrier_count += (uint32_t)change;
    if (zone->def->zone.attached)
        oh_owner(world, zone)->flags |= OH_UNIT_CARRIES_ZONES;
    note_whether_piercing(world, zone);
    oh_zone_index(world, zone);
}

void oh_zone_end(oh_world *world, oh_instance_data *zone, oh_reason reason)
{
    oh_zone_count(world, zone, -1);
    if (zone->def->kind == OH_KIND_PROJECTILE && reason == OH_REASON_EXPIRED)
        oh_contact_raise(world, OH_ON_IMPACT, zone, NULL, oh_zone_of(world, zone)->at, NULL, OH_MESSAGE_ALWAYS);
}

oh_group *oh_zones_spawned(oh_world *world, const oh_unit_data *spawner, const oh_def *def)
{
    oh_walk walk = oh_walk_definition(world, spawner, def);
    return oh_group_of_ids(world, OH_TYPE_INSTANCE, walk.ids, walk.count);
}

/* The offset that puts an attached zone where it is now. */
static oh_vec3 offset_from(const oh_unit_data *owner, oh_vec3 at)
{
    oh_vec3 away = oh_vec3_sub(at, owner->at);
    return oh_vec3_offset((oh_vec3){0}, (oh_vec3){owner->facing.x, -owner->facing.y, 0}, away);
}

oh_instance_data *oh_zone_make(oh_world *world, const oh_def *def, const oh_spawn *spawn)
{
    enum { PROJECTILE_SECONDS = 10 };
    oh_unit_data *owner = spawn->origin.source;
    bool projectile = def->kind == OH_KIND_PROJECTILE;
    oh_zone_part part = {.at = spawn->at, .facing = spawn->facing, .moved = OH_FOREVER};
    oh_draft draft;
    double seconds;
    double limit;
    if (!oh_draft_begin(world, &draft, def, owner, &spawn->origin))
        return NULL;
    draft.at = &spawn->at;
    if (!oh_evaluate_key(world, &draft.instance, def->duration, "duration", OH_RANGE_TIME,
                         projectile ? PROJECTILE_SECONDS : INFINITY, &seconds) ||
        !oh_evaluate_key(world, &draft.instance, def->zone.radius, "radius", OH_RANGE_NOT_NEGATIVE, 0, &part.radius) ||
        !oh_evaluate_key(world, &draft.instance, def->limit, "limit", OH_RANGE_REACH, INFINITY, &limit) ||
        (projectile && !oh_projectile_aim(world, &draft, spawn, &part)))
        return NULL;
    part.radius = oh_min(part.radius, OH_FARTHEST);
    if (def->zone.attached)
        part.offset = oh_vec3_bounded(offset_from(owner, spawn->at));
    oh_instance_data *zone = oh_instance_create(world, &draft, owner);
    if (!zone)
        return NULL;
    *oh_zone_of(world, zone) = part;
    oh_zone_count(world, zone, 1);
    oh_chain_keep(world, zone);
    oh_duration_begin(world, zone, spawn->duration == OH_OWN_DURATION ? oh_flicks(seconds) : spawn->duration);
    if (spawn->holder) {
        zone->flags |= OH_INSTANCE_BOUND;
        oh_bond_tie(world, spawn->holder, zone);
    }
    oh_event *event = oh_log_instance(world, OH_EVENT_PLACED, zone);
    if (event) {
        oh_log_set_source(event, spawn->origin.target);
        event->at = part.at;
        event->amount = part.speed;
    }
    oh_instance_begin(world, zone, owner);
    for (uint32_t count = isinf(limit) ? 0 : oh_instance_stacks(world, owner, def); count > limit; count--) {
        oh_instance_data *oldest = oh_instance_first(world, owner, def);
        if (oldest)
            oh_instance_end(world, oldest, OH_REASON_LIMIT);
    }
    return zone;
}
