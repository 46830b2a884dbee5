/* A cast's hitboxes, while a `strike` step holds them on. */
#include "world/abilities.h"
#include "world/space.h"

const oh_hitbox *oh_hitbox_named(const oh_unit_data *unit, const oh_symbol *name)
{
    for (uint32_t i = 0; i < unit->kind->unit.hitbox_count; i++)
        if (unit->kind->unit.hitboxes[i].name == name)
            return &unit->kind->unit.hitboxes[i];
    return NULL;
}

static void touch(oh_world *world, oh_instance_data *cast, oh_unit_data *target, oh_vec3 point, const oh_symbol *part)
{
    if (oh_ids_add(world, &oh_ability_of(world, cast)->touched, target->id))
        oh_contact_raise(world, OH_ON_CONTACT, cast, target, point, part, 0);
}

static void sweep_hitbox(oh_world *world, oh_instance_data *cast, const oh_unit_data *unit, const oh_hitbox *hitbox)
{
    oh_sphere sphere = {oh_vec3_bounded(oh_vec3_offset(unit->at, unit->facing, hitbox->offset)), hitbox->radius};
    uint32_t count;
    const uint32_t *slots = oh_units_near(world, sphere, unit, OH_SIDE_ENEMIES, &count);
    oh_member *contacts = count ? oh_take(world, &world->scratch, count * sizeof *contacts) : NULL;
    uint32_t found = 0;
    for (uint32_t i = 0; contacts && i < count; i++) {
        const oh_unit_data *target = oh_unit_at(world, slots[i]);
        if (!oh_is_alive(target) || oh_are_allies(unit, target) ||
            oh_ids_have(world, oh_ability_of(world, cast)->touched, target->id) ||
            !oh_sweep_unit(sphere, (oh_vec3){0}, target, &contacts[found]))
            continue;
        double gap = oh_distance_to_unit(sphere.centre, target);
        contacts[found].point =
            oh_vec3_step(sphere.centre, oh_vec3_direction(oh_vec3_sub(target->at, sphere.centre), (oh_vec3){0}), gap);
        contacts[found++].distance = gap;
    }
    oh_members_sort(contacts, found);
    for (uint32_t i = 0; i < found; i++) {
        oh_unit_data *target = oh_unit_at(world, oh_id_slot(contacts[i].id));
        if (!oh_is_sheltered(world, unit->at, target))
            touch(world, cast, target, contacts[i].point, oh_part_name(target, contacts[i].part));
    }
}

void oh_strike_sweep(oh_world *world, oh_instance_data *cast, const oh_step *strike)
{
    oh_steps_of(world, cast)->next_sweep =
        world->space.detects_contacts ? OH_FOREVER : oh_next_motion_step(oh_now(world));
    const oh_unit_data *unit = oh_owner(world, cast);
    for (uint32_t i = 0; i < strike->hitbox_count && !world->space.detects_contacts; i++) {
        const oh_hitbox *hitbox = oh_hitbox_named(unit, strike->hitboxes[i]);
        if (hitbox)
            sweep_hitbox(world, cast, unit, hitbox);
    }
}

static bool strikes(const oh_def *ability)
{
    for (uint32_t i = 0; i < ability->step_count; i++)
        if (ability->steps[i].kind == OH_STEP_STRIKE)
            return true;
    return false;
}

/* A cast with strike windows takes a contact only during one. One without takes it whenever it runs. */
void oh_casts_contact(oh_world *world, oh_unit_data *unit, oh_unit_data *target, const oh_vec3 *point,
                      const oh_symbol *part)
{
    oh_walk walk = oh_walk_kind(world, unit, OH_KIND_ABILITY);
    for (oh_instance_data *cast; oh_is_alive(target) && (cast = oh_walk_next(world, &walk));) {
        const oh_step *step = oh_steps_waiting(world, cast);
        if (oh_is_casting(cast) && step &&
            (step->kind == OH_STEP_STRIKE || (cast->def->hears & OH_IN(ON_CONTACT) && !strikes(cast->def))))
            touch(world, cast, target, point ? *point : target->at, part);
    }
}
