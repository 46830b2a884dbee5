/* Configurations that cannot work: keys that need each other, rules that could never run, and cycles of names. */
#include "rules/compile/schema.h"

static const oh_entry *written(const oh_syntax *body, const char *key)
{
    const oh_entry *entry = oh_syntax_entry(body, key);
    return entry && !oh_syntax_is_false(entry->value) ? entry : NULL;
}

static void check_instant(oh_compiler *c, const oh_syntax *body)
{
    static const char *const allowed[] = {"OnApply", "cue", "description", "extends", "requires", "state", "tags"};
    for (uint32_t i = 0; i < body->entry_count; i++) {
        const oh_entry *entry = &body->entries[i];
        bool known = oh_key_find(oh_definition_keys, entry->key, OH_MEANS_EFFECT) ||
                     oh_rules_find(c->rules, entry->key, OH_MEANS_EVENT);
        bool fits = !known || oh_syntax_is_false(entry->value);
        for (size_t j = 0; j < OH_COUNT(allowed); j++)
            fits |= strcmp(allowed[j], entry->key) == 0;
        if (fits)
            continue;
        oh_compile_error(c, OH_CODE_MISSING_KEY, entry->place,
                         " has '%s' but no duration, so it is instant; add duration = seconds, or duration = forever",
                         entry->key);
        return;
    }
}

static uint32_t kinds_that_hear(uint32_t trigger)
{
    switch (trigger) {
    case OH_ON_STACK:
        return OH_MEANS_EFFECT | OH_MEANS_ITEM;
    case OH_ON_OVERFLOW:
        return OH_MEANS_EFFECT;
    case OH_ON_COMPLETE:
    case OH_ON_CANCEL:
        return OH_MEANS_ABILITY;
    case OH_ON_CONTACT:
        return OH_MEANS_ABILITY | OH_MEANS_PLACED;
    case OH_ON_LEAVE:
        return OH_MEANS_PLACED;
    case OH_ON_IMPACT:
        return OH_MEANS_PROJECTILE;
    case OH_ON_APPLY:
    case OH_ON_REMOVE:
        return ~(uint32_t)OH_MEANS_ABILITY;
    default:
        return UINT32_MAX;
    }
}

static bool misspelt(const oh_syntax *body, const char *key)
{
    for (uint32_t i = 0; i < body->entry_count; i++) {
        oh_suggestion suggestion = oh_suggestion_for(body->entries[i].key);
        oh_suggestion_offer(&suggestion, key);
        if (suggestion.best && !oh_key_find(oh_definition_keys, body->entries[i].key, UINT32_MAX))
            return true;
    }
    return false;
}

/* A key that was only misspelt has been reported already. */
static bool lacks(const oh_syntax *body, const char *key)
{
    return !written(body, key) && !misspelt(body, key);
}

static void check_targeting(oh_compiler *c, const oh_entry *targeting)
{
    static const char *const keys[][2] = {{"room", "slope"}, {"hidden", "where"}};
    if (lacks(targeting->value, "pick"))
        oh_compile_error(c, OH_CODE_MISSING_KEY, targeting->place,
                         "'targeting' needs pick = \"enemy\", \"ally\" or \"ground\"");
    bool ground = c->def->ability.targeting.pick == OH_PICK_GROUND;
    for (size_t i = 0; c->def->ability.targeting.pick != OH_PICK_NOTHING && i < OH_COUNT(keys[ground]); i++) {
        const oh_entry *entry = written(targeting->value, keys[ground][i]);
        if (entry)
            oh_compile_error(c, OH_CODE_MISPLACED, entry->place, "'%s' does nothing unless it picks %s; remove it",
                             entry->key, ground ? "a unit" : "the ground");
    }
}

void oh_compile_check_definition(oh_compiler *c, const oh_syntax *body)
{
    static const char *const needs[][2] = {{"OnTick", "period"}, {"tick_on_apply", "period"}, {"resume", "period"},
                                           {"linger", "aura"},   {"lob", "gravity"},          {"barrier", "radius"}};
    const oh_def *def = c->def;
    if (def->kind == OH_KIND_EFFECT && lacks(body, "duration"))
        check_instant(c, body);
    for (size_t i = 0; i < OH_COUNT(needs); i++) {
        const oh_entry *entry = written(body, needs[i][0]);
        if (entry && lacks(body, needs[i][1]))
            oh_compile_error(c, OH_CODE_MISSING_KEY, entry->place, " has '%s' but no '%s'; add one", entry->key,
                             needs[i][1]);
    }
    const char *essential = def->kind == OH_KIND_ZONE ? "radius" : "speed";
    if (oh_def_is_placed(def) && lacks(body, essential))
        oh_compile_error(c, OH_CODE_MISSING_KEY, def->place, " needs a '%s'", essential);
    const oh_entry *targeting = def->kind == OH_KIND_ABILITY ? written(body, "targeting") : NULL;
    if (targeting && targeting->value->kind == OH_SYNTAX_TABLE)
        check_targeting(c, targeting);
    for (uint32_t i = 0; i < def->rule_count; i++)
        if (!(kinds_that_hear(def->rules[i].trigger) >> def->kind & 1))
            oh_compile_error(c, OH_CODE_MISPLACED, def->rules[i].place, " never hears %s%s", def->rules[i].key,
                             def->kind == OH_KIND_ABILITY ? "; use steps, OnComplete or OnCancel"
                                                          : "; remove the rule");
    for (uint32_t i = 0; def->kind == OH_KIND_ITEM && i < def->state.count; i++)
        if (oh_field_is_required(&def->state.fields[i]))
            oh_compile_error(c, OH_CODE_MISPLACED, def->place,
                             "'%s' cannot be required, since give sets no state; give it a starting value",
                             def->state.fields[i].name);
}

enum { UNSEEN, OPEN, CLOSED, DEEPEST_ITEMS = 32 };

static void check_held_items(oh_compiler *c, const oh_declaration *declarations, uint8_t *marks, const oh_def *def,
                             uint32_t depth)
{
    if (marks[def->index] == CLOSED)
        return;
    c->declaration = &declarations[def->index];
    if (marks[def->index] == OPEN) {
        oh_compile_error(c, OH_CODE_CYCLE, def->place, " holds itself, through a cycle of 'items'; remove one");
    } else if (depth > DEEPEST_ITEMS) {
        oh_compile_error(c, OH_CODE_LIMIT, def->place, "'items' nest past the limit of %d deep", DEEPEST_ITEMS);
    } else {
        marks[def->index] = OPEN;
        for (uint32_t i = 0; i < def->items.count; i++)
            check_held_items(c, declarations, marks, def->items.items[i].name->definition, depth + 1);
    }
    marks[def->index] = CLOSED;
}

/* A slot leads to whatever `holder` binds to it. */
static const oh_def *fallback_of(const oh_def *ability, const oh_def *holder)
{
    const oh_symbol *next = ability->ability.fallback;
    if (!next || !(next->meanings & OH_MEANS_SLOT))
        return next ? next->definition : NULL;
    for (uint32_t i = 0; i < holder->ability_count; i++)
        if (holder->abilities[i].slot == next->slot)
            return holder->abilities[i].ability;
    return NULL;
}

static void check_fallbacks(oh_compiler *c, const oh_declaration *declarations, const oh_def *first,
                            const oh_def *holder)
{
    const oh_def *next = fallback_of(first, holder);
    uint32_t length = 1;
    for (; next && next != first && length <= OH_MOST_FALLBACKS; length++)
        next = fallback_of(next, holder);
    if (!next)
        return;
    c->declaration = &declarations[first->index];
    oh_place place = oh_syntax_entry(c->declaration->body, "fallback")->place;
    if (next == first)
        oh_compile_error(c, OH_CODE_CYCLE, place, "its 'fallback' leads back to it, in a cycle; remove one");
    else
        oh_compile_error(c, OH_CODE_CYCLE, place, "its 'fallback' runs into a cycle, or past the limit of %d",
                         OH_MOST_FALLBACKS);
}

static void check_aura(oh_compiler *c, const oh_declaration *declarations, const oh_def *def)
{
    const oh_def *aura = def->zone.aura->definition;
    c->declaration = &declarations[def->index];
    oh_place place = oh_syntax_entry(c->declaration->body, "aura")->place;
    if (lacks(declarations[aura->index].body, "duration"))
        oh_compile_error(c, OH_CODE_BAD_VALUE, place, "its 'aura' \"%s\" is instant; give that a duration", aura->name);
    oh_compile_check_fields(c, NULL, &aura->state, aura->name, true, place);
}

void oh_compile_check_references(oh_compiler *c, const oh_declaration *declarations)
{
    uint8_t *marks = OH_ARENA_NEW(c->scratch, uint8_t, c->rules->def_count);
    c->report->out_of_memory |= !marks;
    for (uint32_t i = 0; marks && i < c->rules->def_count; i++) {
        const oh_def *def = &c->rules->defs[i];
        check_held_items(c, declarations, marks, def, 0);
        check_fallbacks(c, declarations, def, def);
        for (uint32_t j = 0; j < def->ability_count; j++)
            check_fallbacks(c, declarations, def->abilities[j].ability, def);
        if (def->zone.aura)
            check_aura(c, declarations, def);
    }
}
