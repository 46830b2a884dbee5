/* Cues tell the game what to show. A unit's active instances may offer variants of one, chosen by tags. */
#include "world/space.h"

static uint32_t depth_of(const oh_rules *rules, uint32_t tag)
{
    uint32_t depth = 0;
    for (; tag != OH_NONE; tag = rules->tags[tag].parent)
        depth++;
    return depth;
}

/* 0 unless all its tags are present. More tags win, and then deeper ones. */
static uint64_t score(oh_world *world, oh_unit_data *unit, const oh_cue_variant *variant, const oh_id_list *given)
{
    const oh_id_list *of_rule = world->frame ? world->frame->rule->def->tags : NULL;
    uint64_t score = 1;
    for (uint32_t i = 0; variant->tags && i < variant->tags->count; i++) {
        uint32_t tag = variant->tags->ids[i];
        if (!oh_tags_have(world->rules, given, tag) && !oh_tags_have(world->rules, of_rule, tag) &&
            !oh_tag_held(unit, tag))
            return 0;
        score += ((uint64_t)1 << 32) + depth_of(world->rules, tag);
    }
    return score;
}

const char *oh_cue_choose(oh_world *world, oh_unit_data *unit, const char *cue, const oh_id_list *tags)
{
    const char *best = cue;
    uint64_t best_score = 0;
    uint64_t best_id = 0;
    oh_holding_search search = {OH_SOUGHT_CUE, .name = cue};
    /* In a tie the newest instance wins, and in it the first variant. */
    for (const oh_holding *holding; (holding = oh_holdings_next(world, unit, &search));) {
        const oh_instance_data *instance = oh_held(world, holding);
        instance = instance->def->cue_count ? oh_newest_on(world, instance) : NULL;
        for (uint32_t j = 0; instance && j < instance->def->cue_count; j++) {
            const oh_cue_variant *variant = &instance->def->cues[j];
            uint64_t scored = strcmp(variant->cue, cue) == 0 ? score(world, unit, variant, tags) : 0;
            if (scored > best_score || (scored && scored == best_score && instance->id > best_id)) {
                best_id = instance->id;
                best = variant->play;
                best_score = scored;
            }
        }
    }
    return best;
}

oh_event *oh_cue_raise(oh_world *world, oh_unit_data *unit, const char *cue, const oh_id_list *tags,
                       const oh_instance_data *instance, const oh_vec3 *at, uint32_t flags)
{
    oh_event *event = oh_logs(world, OH_EVENT_CUE) ? oh_log_add(world, OH_EVENT_CUE, unit, NULL) : NULL;
    if (!event)
        return NULL;
    event->key = oh_log_string(world, cue);
    event->name = flags & OH_FLAG_ENDS ? event->key : oh_log_string(world, oh_cue_choose(world, unit, cue, tags));
    event->instance.id = instance ? instance->id : 0;
    event->flags = flags | oh_apart_flag(unit, instance ? instance->def : NULL);
    event->at = instance && oh_def_is_placed(instance->def) ? oh_zone_of(world, instance)->at : unit->at;
    if (at)
        event->at = *at;
    return event;
}
