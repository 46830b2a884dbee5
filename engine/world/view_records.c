/* The records that a view has and a save does not. */
#include "world/stats.h"
#include "world/units.h"
#include "world/views.h"

void oh_code_view_head(oh_codec *codec, uint64_t *viewer, uint32_t *instance_slots)
{
    oh_code_time(codec, &codec->world->state.is.now);
    oh_code_outcome_and_teams(codec);
    oh_code_id(codec, viewer);
    oh_code_count(codec, instance_slots, 1U << OH_SLOT_BITS);
}

static bool shows_value(const oh_rules *rules, const oh_unit_data *unit, uint32_t attribute, bool all)
{
    const oh_attribute_def *def = &rules->attributes[attribute];
    return def->role != OH_ROLE_MAXIMUM && (all || def->is_public) && !isnan(unit->cells[attribute]);
}

void oh_code_values(oh_codec *codec, oh_unit_data *unit, bool all)
{
    const oh_rules *rules = codec->world->rules;
    uint32_t count = 0;
    for (uint32_t i = 0; codec->out && i < rules->attribute_count; i++)
        count += shows_value(rules, unit, i, all);
    uint32_t next = 0;
    for (count = oh_code_length(codec, count); count; count--, next++) {
        while (codec->out && !shows_value(rules, unit, next, all))
            next++;
        bool pool = codec->out && rules->attributes[next].role == OH_ROLE_POOL;
        double value = codec->out ? unit->cells[next] : 0;
        double most = pool ? unit->cells[next + 1] : 0;
        oh_code_flag(codec, &pool);
        const oh_symbol *name = oh_code_name(codec, codec->out ? rules->attributes[next].name : NULL,
                                             pool ? OH_MEANS_POOL : OH_MEANS_ATTRIBUTE);
        (pool ? oh_code_amount : oh_code_number)(codec, &value);
        if (pool)
            oh_code_amount(codec, &most);
        if (name)
            unit->cells[name->attribute] = value;
        if (name && pool)
            unit->cells[name->attribute + 1] = unit->cells[rules->attributes[name->attribute].fitted_cell] = most;
    }
}

/* Those of its kind come with the kind. */
static uint32_t holds_beyond_kind(const oh_unit_data *unit, const oh_tag_count *tag)
{
    uint32_t holds = tag->exact;
    for (uint32_t i = 0; unit->kind->tags && i < unit->kind->tags->count; i++)
        holds -= holds && unit->kind->tags->ids[i] == tag->tag;
    return holds;
}

static void code_held_tags(oh_codec *codec, oh_unit_data *unit)
{
    oh_world *world = codec->world;
    const oh_tag_count *next = oh_vec_items(world, unit->tag_counts);
    uint32_t count = 0;
    for (uint32_t i = 0; codec->out && i < unit->tag_counts.count; i++)
        count += holds_beyond_kind(unit, &next[i]) > 0;
    if (codec->in)
        oh_tags_adjust(world, unit, unit->kind->tags, 1, false);
    for (count = oh_code_length(codec, count); count; count--) {
        uint32_t holds = 0;
        while (codec->out && !(holds = holds_beyond_kind(unit, next)))
            next++;
        oh_code_tag_holds(codec, unit, codec->out ? next++->tag : 0, holds);
    }
}

static void code_team(oh_codec *codec, oh_unit_data *unit)
{
    uint32_t team = unit->team;
    oh_code_count(codec, &team, codec->world->state.is.teams.count);
    unit->team = (uint16_t)team;
}

static void veil(const oh_world *world, oh_unit_data *unit)
{
    unit->flags |= OH_UNIT_VEILED | OH_UNIT_SPARED;
    for (uint32_t i = 0; i < world->rules->attribute_count; i++)
        unit->cells[i] = NAN;
}

void oh_code_veiled(oh_codec *codec, oh_loading *loading, oh_unit_data *unit)
{
    bool alive = oh_is_alive(unit);
    oh_unit_data *source = oh_unit_or_none(codec->world, unit->source);
    oh_code_flag(codec, &alive);
    code_team(codec, unit);
    oh_code_unit(codec, &source);
    oh_code_number(codec, &unit->level);
    oh_code_vec3(codec, &unit->at);
    oh_code_vec3(codec, &unit->facing);
    if (loading && oh_read_check(codec->in, (!source || source->id < unit->id) && oh_is_direction(unit->facing))) {
        unit->flags |= OH_UNIT_EXISTS | (alive ? OH_UNIT_ALIVE : 0);
        unit->refs++;
        veil(codec->world, unit);
        oh_instance_refer(codec->world, &unit->source, source);
        oh_spawner_recount(codec->world, unit);
    }
    oh_code_values(codec, unit, false);
    code_held_tags(codec, unit);
    oh_code_instances(codec, loading, unit);
}

/* Its team decides whom its projectiles stop at. */
void oh_code_stand_in(oh_codec *codec, oh_loading *loading, oh_unit_data *unit)
{
    code_team(codec, unit);
    if (loading) {
        veil(codec->world, unit);
        unit->facing = (oh_vec3){1, 0, 0};
    }
    oh_code_instances(codec, loading, unit);
}
