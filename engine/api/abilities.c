/* Public calls on abilities. */
#include "api/api.h"

/* With `every`, a zero id means every ability. */
static oh_status unit_and_skill(oh_world *world, oh_unit unit, oh_skill skill, bool every, oh_unit_data **data,
                                oh_skills *skills)
{
    OH_TRY(oh_api_unit(world, unit, data));
    const oh_symbol *name =
        skill.id || !every ? oh_api_symbol(world, skill.id, OH_MEANS_SKILL, "slot or ability") : NULL;
    *skills = oh_skills_named(name);
    return name || (every && !skill.id) ? OH_OK : OH_BAD_ARGUMENT;
}

static oh_status read_aim(oh_world *world, const oh_cast_def *def, oh_aim *aim)
{
    *aim = (oh_aim){.at = def ? def->at : NULL};
    if (!def)
        return OH_OK;
    OH_TRY(oh_api_unit_or_none(world, def->target, &aim->target));
    OH_TRY(oh_api_point(world, def->at));
    return oh_api_record(world, def->state, def->state_count, &aim->state);
}

oh_status oh_unit_grant(oh_world *world, oh_unit unit, oh_definition ability, oh_slot slot)
{
    OH_RECORDED(unit_grant, unit, ability, slot);
    oh_unit_data *data;
    oh_binding_def binding = {0};
    OH_TRY(oh_api_unit(world, unit, &data));
    OH_TRY(oh_api_definition(world, ability.id, OH_MEANS_ABILITY, "ability", &binding.ability));
    const oh_symbol *name = slot.id ? oh_api_symbol(world, slot.id, OH_MEANS_SLOT, "slot") : NULL;
    if (slot.id && !name)
        return OH_BAD_ARGUMENT;
    binding.slot = name ? name->slot : NULL;
    return oh_api_conclude(
        world, oh_reason_of(!oh_exists(data) || oh_ability_grant(world, data, binding, OH_GRANTED_DIRECTLY)));
}

oh_status oh_unit_revoke(oh_world *world, oh_unit unit, oh_definition ability)
{
    OH_RECORDED(unit_revoke, unit, ability);
    oh_unit_data *data;
    const oh_def *def;
    OH_TRY(oh_api_unit(world, unit, &data));
    OH_TRY(oh_api_definition(world, ability.id, OH_MEANS_ABILITY, "ability", &def));
    oh_ability_revoke(world, data, (oh_skills){.ability = def});
    return oh_api_finish(world);
}

static oh_status activate(oh_world *world, oh_unit unit, oh_skill skill, const oh_cast_def *def, bool acts)
{
    oh_unit_data *data;
    oh_skills skills;
    oh_aim aim;
    oh_instance_data *cast;
    OH_TRY(unit_and_skill(world, unit, skill, false, &data, &skills));
    OH_TRY(read_aim(world, def, &aim));
    return oh_api_conclude(world, oh_cast_activate(world, data, skills, &aim, acts, &cast));
}

oh_status oh_unit_activate(oh_world *world, oh_unit unit, oh_skill skill, const oh_cast_def *def)
{
    OH_RECORDED(unit_activate, unit, skill, def);
    return activate(world, unit, skill, def, true);
}

oh_status oh_unit_can_activate(oh_world *world, oh_unit unit, oh_skill skill, const oh_cast_def *def)
{
    return activate(world, unit, skill, def, false);
}

/* The cast may be NULL. */
static oh_status pressed(oh_world *world, oh_unit unit, oh_skill skill, oh_instance_data **cast)
{
    oh_unit_data *data;
    oh_skills skills;
    OH_TRY(unit_and_skill(world, unit, skill, false, &data, &skills));
    *cast = oh_cast_pressed(world, data, skills);
    return OH_OK;
}

oh_status oh_unit_release(oh_world *world, oh_unit unit, oh_skill skill)
{
    OH_RECORDED(unit_release, unit, skill);
    oh_instance_data *cast;
    OH_TRY(pressed(world, unit, skill, &cast));
    oh_cast_release(world, cast);
    return oh_api_finish(world);
}

oh_status oh_unit_aim(oh_world *world, oh_unit unit, oh_skill skill, const oh_cast_def *def)
{
    OH_RECORDED(unit_aim, unit, skill, def);
    oh_instance_data *cast;
    oh_aim aim;
    OH_TRY(pressed(world, unit, skill, &cast));
    OH_TRY(read_aim(world, def, &aim));
    oh_cast_aim(world, cast, &aim);
    return oh_api_finish(world);
}

oh_status oh_unit_confirm(oh_world *world, oh_unit unit, oh_skill skill)
{
    OH_RECORDED(unit_confirm, unit, skill);
    oh_instance_data *cast;
    OH_TRY(pressed(world, unit, skill, &cast));
    return oh_api_conclude(world, oh_cast_confirm(world, cast, true));
}

oh_status oh_unit_can_confirm(oh_world *world, oh_unit unit, oh_skill skill)
{
    oh_instance_data *cast;
    OH_TRY(pressed(world, unit, skill, &cast));
    return oh_api_conclude(world, oh_cast_confirm(world, cast, false));
}

oh_status oh_unit_cancel(oh_world *world, oh_unit unit, oh_skill skill)
{
    OH_RECORDED(unit_cancel, unit, skill);
    oh_unit_data *data;
    oh_skills skills;
    OH_TRY(unit_and_skill(world, unit, skill, true, &data, &skills));
    oh_casts_cancel(world, data, skills, NULL);
    return oh_api_finish(world);
}

oh_status oh_unit_cancel_tagged(oh_world *world, oh_unit unit, oh_tag tag)
{
    OH_RECORDED(unit_cancel_tagged, unit, tag);
    oh_unit_data *data;
    oh_skills skills = {0};
    OH_TRY(oh_api_unit(world, unit, &data));
    OH_TRY(oh_api_tag(world, tag, &skills.tag));
    oh_casts_cancel(world, data, skills, NULL);
    return oh_api_finish(world);
}

oh_status oh_unit_charges(oh_world *world, oh_unit unit, oh_skill skill, uint32_t *charges)
{
    oh_unit_data *data;
    oh_skills skills;
    OH_TRY(unit_and_skill(world, unit, skill, false, &data, &skills));
    const oh_instance_data *ability = oh_skill_find(world, data, skills);
    if (charges)
        *charges = ability ? oh_ability_charges(world, ability) : 0;
    return OH_OK;
}

oh_status oh_unit_cooldown_left(oh_world *world, oh_unit unit, oh_skill skill, oh_time *left)
{
    oh_unit_data *data;
    oh_skills skills;
    OH_TRY(unit_and_skill(world, unit, skill, false, &data, &skills));
    const oh_instance_data *ability = oh_skill_find(world, data, skills);
    if (left)
        *left = ability ? oh_ability_cooldown_left(world, ability) : 0;
    return OH_OK;
}

oh_status oh_unit_recharge(oh_world *world, oh_unit unit, oh_skill skill, double fraction)
{
    OH_RECORDED(unit_recharge, unit, skill, fraction);
    oh_unit_data *data;
    oh_skills skills;
    OH_TRY(unit_and_skill(world, unit, skill, true, &data, &skills));
    OH_TRY(oh_api_number(world, "fraction", OH_RANGE_REACH, fraction));
    oh_abilities_recharge(world, data, skills, fraction);
    return oh_api_finish(world);
}
