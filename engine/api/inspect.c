/* Public calls that list what a rule set or a world holds. None of them changes anything. */
#include "api/api.h"
#include "rules/syntax.h"
#include "world/space.h"

oh_status oh_rules_attribute(const oh_rules *rules, uint32_t index, oh_declaration_info *info)
{
    for (uint32_t i = 0; rules && i < rules->attribute_count; i++) {
        const oh_attribute_def *def = &rules->attributes[i];
        if (def->role == OH_ROLE_MAXIMUM || index-- > 0)
            continue;
        if (info)
            *info = (oh_declaration_info){def->name, def->place.file, def->place.line, def->role == OH_ROLE_POOL,
                                          def->is_public};
        return OH_OK;
    }
    return OH_BAD_ARGUMENT;
}

oh_status oh_rules_slot(const oh_rules *rules, uint32_t index, oh_declaration_info *info)
{
    for (uint32_t i = 0; rules && i < rules->summary_count; i++) {
        const oh_summary *summary = &rules->summaries[i];
        if (summary->form != OH_FORM_SLOT || index-- > 0)
            continue;
        if (info)
            *info = (oh_declaration_info){summary->name, summary->place.file, summary->place.line, false};
        return OH_OK;
    }
    return OH_BAD_ARGUMENT;
}

/* Ends a call that made a list. */
#define HAND_OVER(world, list, count, items, found)                                                                    \
    do {                                                                                                               \
        if (list)                                                                                                      \
            *(list) = (items);                                                                                         \
        if (count)                                                                                                     \
            *(count) = (found);                                                                                        \
        return oh_api_finish(world);                                                                                   \
    } while (0)

static bool lists(const oh_id_list *list, uint32_t id)
{
    for (uint32_t i = 0; i < list->count; i++)
        if (list->ids[i] == id)
            return true;
    return false;
}

static oh_pool_info pool_info(const oh_world *world, const oh_unit_data *unit, uint32_t pool, bool own)
{
    const oh_attribute_def *def = &world->rules->attributes[pool];
    return (oh_pool_info){def->name, unit->cells[pool], unit->cells[pool + 1], own, def->is_public};
}

oh_status oh_unit_pools(oh_world *world, oh_unit unit, const oh_pool_info **pools, uint32_t *count)
{
    oh_unit_data *data;
    OH_TRY(oh_api_unit(world, unit, &data));
    const oh_id_list *own = data->kind->unit.pools;
    const oh_id_list *all = world->rules->pools;
    oh_pool_info *items = oh_api_answer(world, (own->count + all->count) * sizeof *items);
    uint32_t found = 0;
    for (uint32_t i = 0; items && i < own->count; i++)
        items[found++] = pool_info(world, data, own->ids[i], true);
    for (uint32_t i = 0; items && i < all->count; i++)
        if (!lists(own, all->ids[i]))
            items[found++] = pool_info(world, data, all->ids[i], false);
    HAND_OVER(world, pools, count, items, found);
}

/* Without `items` these only count. */
static uint32_t add_grants(const oh_world *world, const oh_id_list *tags, oh_grant_info grant, oh_grant_info *items,
                           uint32_t found)
{
    for (uint32_t i = 0; items && tags && i < tags->count; i++) {
        grant.tag = world->rules->tags[tags->ids[i]].name;
        items[found + i] = grant;
    }
    return found + (tags ? tags->count : 0);
}

static uint32_t list_grants(oh_world *world, const oh_unit_data *unit, oh_grant_info *items)
{
    uint32_t found = add_grants(world, unit->kind->tags, (oh_grant_info){"", unit->kind->name, {0}, 1}, items, 0);
    oh_walk walk = oh_walk_instances(world, unit);
    for (const oh_instance_data *holder; (holder = oh_walk_next(world, &walk));) {
        oh_grant_info grant = {"", holder->def->name, {oh_def_is_body(holder->def) ? 0 : holder->id}, 1};
        if (oh_is_on(holder))
            found = add_grants(world, holder->def->grants, grant, items, found);
    }
    for (uint32_t i = 0; i < unit->tag_counts.count; i++) {
        oh_tag_count tag = OH_VEC_ITEMS(world, unit->tag_counts, oh_tag_count)[i];
        if (items && tag.loose)
            items[found] = (oh_grant_info){world->rules->tags[tag.tag].name, "", {0}, tag.loose};
        found += tag.loose > 0;
    }
    return found;
}

oh_status oh_unit_tags(oh_world *world, oh_unit unit, const oh_grant_info **grants, uint32_t *count)
{
    oh_unit_data *data;
    OH_TRY(oh_api_unit(world, unit, &data));
    oh_grant_info *items = oh_api_answer(world, list_grants(world, data, NULL) * sizeof *items);
    uint32_t found = items ? list_grants(world, data, items) : 0;
    HAND_OVER(world, grants, count, items, found);
}

/* A formula that needs a cast's target has no value between casts, which is no error here. */
static double reach(oh_world *world, oh_instance_data *ability, const oh_node *node, double otherwise)
{
    double value;
    return oh_evaluate_key(world, ability, node, "targeting", OH_RANGE_REACH, otherwise, &value) ? value : otherwise;
}

static oh_ability_info ability_info(oh_world *world, oh_instance_data *ability)
{
    static const char *const picks[] = {"enemy", "ally", "ground", ""};
    const oh_targeting *targeting = &ability->def->ability.targeting;
    const oh_clock *clock = &oh_ability_of(world, ability)->clock;
    bool casting = oh_is_casting(ability);
    return (oh_ability_info){.name = ability->def->name,
                             .slot = "",
                             .pick = picks[targeting->pick],
                             .instance.id = ability->id,
                             .within = reach(world, ability, targeting->within, INFINITY),
                             .room = reach(world, ability, targeting->room_radius, 0),
                             .cooldown = clock->length,
                             .cooldown_left = oh_ability_cooldown_left(world, ability),
                             .charges = oh_ability_charges(world, ability),
                             .most_charges = clock->most,
                             .confirm = targeting->confirm,
                             .casting = casting,
                             .aiming = casting && oh_steps_of(world, ability)->phase == OH_PHASE_AIMING,
                             .held = (ability->flags & OH_INSTANCE_HELD) != 0};
}

oh_status oh_unit_abilities(oh_world *world, oh_unit unit, const oh_ability_info **abilities, uint32_t *count)
{
    oh_unit_data *data;
    OH_TRY(oh_api_unit(world, unit, &data));
    const oh_rules *rules = world->rules;
    oh_holding_search search = {OH_SOUGHT_ABILITY};
    size_t room = oh_holdings_count(world, data, search) + rules->slot_count;
    oh_ability_info *items = oh_api_answer(world, room * sizeof *items);
    uint32_t found = 0;
    for (const oh_holding *holding; items && (holding = oh_holdings_next(world, data, &search));) {
        oh_instance_data *ability = oh_held(world, holding);
        if (ability->def->kind != OH_KIND_ABILITY || !oh_instance_is_visible(ability))
            continue;
        oh_ability_info info = ability_info(world, ability);
        for (uint32_t slot = 0; slot < rules->slot_count; slot++) {
            if (oh_skill_find(world, data, (oh_skills){.slot = &rules->slots[slot]}) != ability)
                continue;
            info.slot = rules->slots[slot].name;
            items[found++] = info;
        }
        if (!*info.slot)
            items[found++] = info;
    }
    HAND_OVER(world, abilities, count, items, found);
}

oh_status oh_unit_pressed(oh_world *world, oh_unit unit, oh_skill skill, oh_ability_info *ability)
{
    oh_unit_data *data;
    OH_TRY(oh_api_unit(world, unit, &data));
    const oh_symbol *name = oh_api_symbol(world, skill.id, OH_MEANS_SKILL, "slot or ability");
    if (!name)
        return OH_BAD_ARGUMENT;
    oh_instance_data *cast = oh_cast_pressed(world, data, oh_skills_named(name));
    if (cast && ability)
        *ability = ability_info(world, cast);
    return oh_api_conclude(world, cast ? OH_REASON_NONE : OH_REASON_UNKNOWN);
}

oh_status oh_world_cues(oh_world *world, const oh_event **cues, uint32_t *count)
{
    OH_TRY(oh_api_world(world));
    uint64_t *ids = oh_take(world, &world->scratch, world->state.is.instance_count * sizeof *ids);
    uint32_t found = 0;
    for (uint32_t slot = 1; ids && slot < world->state.instances.used; slot++) {
        const oh_instance_data *instance = oh_instance_at(world, slot);
        if (instance->id && instance->def->cue && oh_is_on(instance))
            ids[found++] = instance->id;
    }
    oh_sort_ids(ids, found);
    oh_event *items = oh_api_answer(world, found * sizeof *items);
    for (uint32_t i = 0; items && i < found; i++) {
        const oh_instance_data *instance = oh_instance_of(world, ids[i]);
        const oh_def *def = instance->def;
        oh_unit_data *owner = oh_owner(world, instance);
        items[i] = (oh_event){.time = oh_now(world),
                              .type = OH_EVENT_CUE,
                              .cause = -1,
                              .unit.id = owner->id,
                              .unit_kind = owner->kind->name,
                              .source_kind = "",
                              .instance.id = instance->id,
                              .name = oh_cue_choose(world, owner, def->cue, def->tags),
                              .key = def->cue,
                              .file = "",
                              .flags = OH_FLAG_STARTS | oh_apart_flag(owner, def),
                              .at = oh_def_is_placed(def) ? oh_zone_of(world, instance)->at : owner->at};
    }
    HAND_OVER(world, cues, count, items, items ? found : 0);
}

static bool is_striking(const oh_world *world, const oh_unit_data *unit, const oh_hitbox *hitbox)
{
    oh_holding_search search = {OH_SOUGHT_ABILITY};
    for (const oh_holding *holding; (holding = oh_holdings_next(world, unit, &search));) {
        const oh_instance_data *cast = oh_held(world, holding);
        const oh_step *step = oh_is_casting(cast) ? oh_steps_waiting(world, cast) : NULL;
        for (uint32_t j = 0; step && j < step->hitbox_count; j++)
            if (step->hitboxes[j] == hitbox->name)
                return true;
    }
    return false;
}

oh_status oh_unit_hitboxes(oh_world *world, oh_unit unit, const oh_hitbox_info **hitboxes, uint32_t *count)
{
    oh_unit_data *data;
    OH_TRY(oh_api_unit(world, unit, &data));
    oh_hitbox_info *items = oh_api_answer(world, data->kind->unit.hitbox_count * sizeof *items);
    uint32_t found = 0;
    for (; items && found < data->kind->unit.hitbox_count; found++) {
        const oh_hitbox *hitbox = &data->kind->unit.hitboxes[found];
        items[found] = (oh_hitbox_info){hitbox->name->name, oh_vec3_offset(data->at, data->facing, hitbox->offset),
                                        hitbox->radius, hitbox->part, is_striking(world, data, hitbox)};
    }
    HAND_OVER(world, hitboxes, count, items, found);
}

oh_status oh_instance_fields(oh_world *world, oh_instance instance, const oh_field **fields, uint32_t *count)
{
    oh_instance_data *data;
    OH_TRY(oh_api_instance(world, instance, &data));
    const oh_layout *state = &data->def->state;
    oh_field *items = oh_api_answer(world, state->count * sizeof *items);
    uint32_t found = 0;
    for (; items && found < state->count; found++)
        OH_TRY(oh_instance_get(world, instance, state->fields[found].name, &items[found]));
    HAND_OVER(world, fields, count, items, found);
}

oh_status oh_world_placed(oh_world *world, const oh_instance **instances, uint32_t *count)
{
    OH_TRY(oh_api_world(world));
    oh_instance *items = oh_api_answer(world, world->state.is.instance_count * sizeof *items);
    uint32_t found = 0;
    for (uint32_t slot = 1; items && slot < world->state.instances.used; slot++) {
        const oh_instance_data *instance = oh_instance_at(world, slot);
        if (instance->id && oh_def_is_placed(instance->def))
            items[found++].id = instance->id;
    }
    oh_sort_ids((uint64_t *)items, found);
    HAND_OVER(world, instances, count, items, found);
}
