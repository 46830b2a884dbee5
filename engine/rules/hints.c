/* The wording of mistakes that both the loader and a running function can find, so that both say the same. */
#include "rules/rules.h"

static const char *const meaning_names[OH_MEANING_COUNT] = {
    "effect",    "item", "ability", "zone", "projectile", "unit",           "encounter", "tag",
    "attribute", "pool", "bucket",  "slot", "event",      "built-in event", "hitbox"};

/* What other engines call things, and the word for it here. */
static const char *const synonyms[][2] = {{"attacker", "source"},
                                          {"caster", "source"},
                                          {"instigator", "source"},
                                          {"victim", "target"},
                                          {"target", "unit"},
                                          {"damage", "amount"},
                                          {"value", "amount"},
                                          {"has", "is"},
                                          {"has_tag", "has"},
                                          {"has_tag", "is"},
                                          {"is", "has"},
                                          {"multiply", "scale"},
                                          {"scale", "multiply"},
                                          {"position", "at"},
                                          {"radius", "within"},
                                          {"range", "within"},
                                          {"range", "targeting"},
                                          {"max", "limit"},
                                          {"default", "base"},
                                          {"stacks", "stacking"},
                                          {"max_stacks", "stacking"},
                                          {"limit", "stacking"},
                                          {"interval", "period"},
                                          {"lifetime", "duration"},
                                          {"OnEquip", "OnApply"},
                                          {"OnUnequip", "OnRemove"},
                                          {"OnExpire", "OnRemove"},
                                          {"OnEnter", "OnContact"},
                                          {"OnExit", "OnLeave"},
                                          {"OnActivate", "steps"},
                                          {"OnCast", "steps"}};

void oh_suggestion_offer_word(oh_suggestion *suggestion, const char *word)
{
    oh_suggestion_offer(suggestion, word);
    for (size_t i = 0; i < OH_COUNT(synonyms); i++) {
        if (strcmp(synonyms[i][0], suggestion->typed) == 0 && strcmp(synonyms[i][1], word) == 0) {
            suggestion->best = word;
            suggestion->distance = 0;
        }
    }
}

static void list_meanings(uint32_t meanings, oh_text *out)
{
    if (meanings & OH_MEANS_SIGNAL)
        meanings &= ~(uint32_t)OH_MEANS_TRIGGER;
    bool first = true;
    for (uint32_t i = 0; i < OH_MEANING_COUNT; i++) {
        if (!(meanings >> i & 1))
            continue;
        const char *separator = meanings >> i > 1 ? ", " : " or ";
        oh_text_format(out, "%s%s", first ? "" : separator, meaning_names[i]);
        first = false;
    }
}

static const char *declaration_hint(uint32_t meanings)
{
    switch (meanings) {
    case OH_MEANS_TAG:
        return "; declare it with tags { ... }";
    case OH_MEANS_BUCKET:
        return "; declare it with bucket \"Name\" { keep = \"highest\" }";
    case OH_MEANS_SLOT:
        return "; declare it with slot \"Name\" {}";
    case OH_MEANS_SIGNAL:
    case OH_MEANS_EVENT:
        return "; declare it with event \"Name\" {}";
    case OH_MEANS_HITBOX:
        return "; add it to a unit's hitboxes";
    default:
        return "; check the spelling, or define it";
    }
}

void oh_rules_explain_unknown(const oh_rules *rules, const char *name, uint32_t meanings, oh_text *out)
{
    oh_rules_explain_one_of_many(rules, name, meanings, 0, out);
}

void oh_rules_explain_one_of_many(const oh_rules *rules, const char *name, uint32_t meanings, uint32_t earlier,
                                  oh_text *out)
{
    enum { MOST_COMPARISONS = 500000 };
    oh_text_format(out, "there is no ");
    list_meanings(meanings, out);
    oh_text_format(out, " '%.200s'", name);
    const oh_symbol *other = oh_rules_symbol(rules, name);
    if (other && other->meanings) {
        oh_text_format(out, "; that name belongs to the ");
        list_meanings(other->meanings, out);
        return;
    }
    if ((uint64_t)earlier * rules->symbol_count > MOST_COMPARISONS)
        return;
    oh_suggestion suggestion = oh_suggestion_for(name);
    for (uint32_t i = 0; i < rules->symbol_capacity; i++)
        if (rules->symbols[i] && rules->symbols[i]->meanings & meanings)
            oh_suggestion_offer(&suggestion, rules->symbols[i]->name);
    oh_text_format(out, "%s", suggestion.best ? oh_suggestion_phrase(&suggestion) : declaration_hint(meanings));
}

void oh_rules_explain_no_word(const oh_rules *rules, oh_shape shape, const oh_layout *fields, const char *name,
                              oh_text *out)
{
    oh_suggestion suggestion = oh_suggestion_for(name);
    for (uint32_t i = 0; i < OH_WORD_COUNT; i++) {
        bool inherited =
            shape == OH_SHAPE_GROUP && oh_words[i].flags & OH_WORD_ACTS && oh_words[i].shapes >> OH_SHAPE_UNIT & 1;
        if (inherited || oh_words[i].shapes >> shape & 1)
            oh_suggestion_offer_word(&suggestion, oh_words[i].name);
    }
    for (uint32_t i = 0; shape == OH_SHAPE_UNIT && i < rules->attribute_count; i++)
        if (rules->attributes[i].role != OH_ROLE_MAXIMUM)
            oh_suggestion_offer(&suggestion, rules->attributes[i].name);
    for (uint32_t i = 0; fields && i < fields->count; i++)
        oh_suggestion_offer(&suggestion, fields->fields[i].name);
    oh_text_format(out, "%s has no %sfield or verb '%.200s'", oh_shape_phrase(shape),
                   shape == OH_SHAPE_UNIT ? "attribute, " : "", name);
    const oh_symbol *symbol = oh_rules_symbol(rules, name);
    if (shape == OH_SHAPE_INSTANCE && symbol && (symbol->meanings & OH_MEANS_STAT || symbol->words[OH_SHAPE_UNIT]))
        oh_text_format(out, "; its unit does: write self.owner in place of self");
    else
        oh_text_format(out, "%s", oh_suggestion_phrase(&suggestion));
}

void oh_rules_explain_misplaced(const oh_rules *rules, const char *name, uint64_t allowed, uint32_t trigger,
                                oh_text *out)
{
    if (trigger == OH_MODIFY_OUTGOING_DAMAGE && allowed == ~OH_IN(MODIFY_OUTGOING_DAMAGE)) {
        oh_text_format(out,
                       "ModifyOutgoingDamage runs once for all targets, so it has no hit.%s; use BeforeDamage "
                       "(stage 3), which runs for each",
                       name);
        return;
    }
    oh_text_format(out, "'%s' does not work in %s; use it in", name,
                   trigger == OH_NONE ? "a step" : rules->triggers[trigger].name);
    const char *separator = " ";
    for (uint32_t i = 0; i < OH_BUILT_IN_TRIGGERS; i++) {
        if (allowed >> i & 1 && (trigger == OH_NONE || rules->triggers[i].shape == rules->triggers[trigger].shape)) {
            oh_text_format(out, "%s%s", separator, rules->triggers[i].name);
            separator = " or ";
        }
    }
    if (trigger == OH_RESOLVE_DAMAGE && allowed & OH_IN(MODIFY_INCOMING_DAMAGE))
        oh_text_format(out, ", or write hit:set { amount = ... } here");
    else if (allowed == OH_IN(RESOLVE_DAMAGE) && strcmp(name, "amount") == 0 && trigger < OH_RESOLVE_DAMAGE)
        oh_text_format(out, ", or call hit:scale or hit:add in an earlier stage");
}

void oh_layout_explain_unknown(const oh_layout *layout, const char *name, oh_text *out)
{
    oh_suggestion suggestion = oh_suggestion_for(name);
    for (uint32_t i = 0; i < layout->count; i++)
        oh_suggestion_offer(&suggestion, layout->fields[i].name);
    oh_text_format(out, "has no field '%.200s'%s", name,
                   suggestion.best ? oh_suggestion_phrase(&suggestion) : "; declare it there with a starting value");
}

void oh_options_explain_unknown(const oh_word *word, const oh_param *table, const char *key, oh_text *out)
{
    oh_suggestion suggestion = oh_suggestion_for(key);
    for (const oh_param *option = table->options; option->name; option++)
        oh_suggestion_offer_word(&suggestion, option->name);
    bool writes = strcmp(word->name, "set") == 0;
    oh_text_format(out, "'%s' has no %s '%.200s'%s", table->slot == OH_ARG_OPTIONS ? word->name : table->name,
                   writes ? "writable field" : "option", key, oh_suggestion_phrase(&suggestion));
    for (const oh_param *option = table->options; option->name && !suggestion.best; option++)
        oh_text_format(out, "%s%s", option == table->options ? "; it has " : ", ", option->name);
}
