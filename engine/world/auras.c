/* Auras: the effects that zones keep on those inside them. */
#include "world/space.h"

/* How long a unit goes without an aura that it refused or lost, before its zones try again. */
#define RETRY_AFTER (OH_SECOND / 4)

void oh_auras_retry_later(oh_world *world, oh_unit_data *unit, const oh_def *aura)
{
    if (!oh_is_alive(unit))
        return;
    oh_walk walk = oh_walk_definition(world, unit, oh_rules_hidden(world->rules, OH_KIND_LINGER));
    for (const oh_instance_data *instance; (instance = oh_walk_next(world, &walk));)
        if (oh_is_aura_retry(instance))
            return;
    oh_instance_data *retry = oh_hidden_create(world, OH_KIND_LINGER, unit, &(oh_origin){.target = unit});
    if (!retry) {
        oh_log_fault(world, aura, NULL, aura->place);
        return;
    }
    retry->expires = oh_time_after(oh_now(world), RETRY_AFTER);
    oh_timer_update(world, retry);
}

static void hold(oh_world *world, oh_instance_data *zone, oh_unit_data *unit, bool again)
{
    if (oh_is_veiled(unit))
        return;
    const oh_def *def = zone->def->zone.aura->definition;
    oh_instance_data *aura = oh_instance_first(world, unit, def);
    oh_application application = {.origin = {.source = oh_owner(world, zone), .via = zone->via, .level = zone->level},
                                  .stacks = 1,
                                  .duration = OH_FOREVER,
                                  .holder = zone,
                                  .quiet = again};
    oh_reason reason = OH_REASON_NONE;
    if (aura)
        oh_bond_tie(world, zone, aura);
    else
        reason = oh_effect_apply(world, unit, def, &application, &aura);
    if (reason == OH_REASON_ERROR)
        oh_log_fault(world, zone->def, "aura", zone->def->place);
    else if (reason)
        oh_auras_retry_later(world, unit, def);
    if (aura && oh_rare_of(world, aura)->holders)
        aura->flags |= OH_INSTANCE_AURA;
}

void oh_zone_hold_aura(oh_world *world, oh_instance_data *zone, oh_unit_data *unit)
{
    hold(world, zone, unit, false);
}

void oh_auras_retry(oh_world *world, oh_unit_data *unit)
{
    uint32_t count;
    const uint64_t *ids = oh_zones_near(world, (oh_sphere){unit->at, unit->kind->unit.radius}, &count);
    for (uint32_t i = 0; i < count; i++) {
        oh_instance_data *zone = oh_instance_of(world, ids[i]);
        if (zone->def->zone.aura && oh_is_on(zone) && oh_ids_have(world, oh_zone_of(world, zone)->inside, unit->id))
            hold(world, zone, unit, true);
    }
}

static void linger(oh_world *world, oh_instance_data *zone, oh_unit_data *unit, oh_instance_data *aura)
{
    double seconds = 0;
    if (zone->def->zone.linger && oh_is_alive(unit))
        oh_follow(world, zone, zone->def->zone.linger, OH_RANGE_TIME, &seconds);
    if (!oh_flicks(seconds))
        return;
    oh_instance_data *holder = oh_hidden_create(world, OH_KIND_LINGER, unit, &(oh_origin){0});
    if (!holder) {
        oh_log_fault(world, zone->def, "linger", zone->def->place);
        return;
    }
    holder->expires = oh_time_after(oh_now(world), oh_flicks(seconds));
    oh_bond_tie(world, holder, aura);
    oh_timer_update(world, holder);
}

void oh_zone_drop_aura(oh_world *world, oh_instance_data *zone, oh_unit_data *unit, const oh_def *def)
{
    oh_walk walk = oh_walk_definition(world, unit, def);
    for (oh_instance_data *aura; (aura = oh_walk_next(world, &walk));) {
        if (!(aura->flags & OH_INSTANCE_AURA) || !oh_ids_have(world, oh_rare_of(world, zone)->bonds, aura->id))
            continue;
        linger(world, zone, unit, aura);
        oh_bond_untie(world, zone, aura);
    }
}
