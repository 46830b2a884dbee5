/* Public calls for playing many fights under variations of the rules. */
#include "api/api.h"
#include "core/hash.h"
#include "lua/program.h"
#include "lua/script.h"
#include "rules/syntax.h"

oh_status oh_rules_tweak(const oh_rules *base, const oh_tweak *tweak, oh_rules **rules, oh_report **report)
{
    if (report)
        *report = NULL;
    if (rules)
        *rules = NULL;
    if (!base || !rules || !tweak || !tweak->name || !tweak->keys || !tweak->key_count ||
        tweak->key_count > OH_DEEPEST_TWEAK || !isfinite(tweak->value))
        return OH_BAD_ARGUMENT;
    for (uint32_t i = 0; i < tweak->key_count; i++)
        if (!tweak->keys[i])
            return OH_BAD_ARGUMENT;
    return oh_script_tweak(base, tweak, rules, report);
}

uint64_t oh_rules_hash(const oh_rules *rules)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; rules && i < rules->program->files.count; i++) {
        const oh_file *file = &rules->program->files.items[i];
        for (size_t j = 0; j < file->size; j++)
            if (file->text[j] != '\r' || file->text[j + 1] != '\n' || oh_is_tweak(file->path))
                hash = oh_hash_mix(hash, (unsigned char)file->text[j]);
        hash = oh_hash_mix(hash, UINT64_MAX - 1);
    }
    return hash;
}

oh_status oh_rules_choice(const oh_rules *rules, uint32_t definition, uint32_t position, oh_choice_info *info)
{
    if (!rules || definition >= rules->def_count || !position || position > rules->defs[definition].ai.choice_count)
        return OH_BAD_ARGUMENT;
    const oh_choice *choice = &rules->defs[definition].ai.choices[position - 1];
    if (info)
        *info =
            (oh_choice_info){choice->use ? choice->use->name : "", choice->rule.place.file, choice->rule.place.line};
    return OH_OK;
}

oh_status oh_world_reseed(oh_world *world, uint64_t seed)
{
    OH_RECORDED(world_reseed, seed);
    OH_TRY(oh_api_world(world));
    world->state.is.seed = seed;
    return OH_OK;
}
