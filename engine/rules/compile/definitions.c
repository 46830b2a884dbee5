/* Takes the definitions through their passes, so that each can refer to any other whatever the order of loading. */
#include "rules/compile/schema.h"

enum { DEEPEST_EXTENDS = 64 };

static void enter(oh_compiler *c, const oh_declaration *declarations, uint32_t index)
{
    c->declaration = &declarations[index];
    c->def = &c->rules->defs[index];
    c->context = (oh_context){.self = OH_SELF_INSTANCE, .trigger = OH_NONE, .stage = OH_NONE};
}

bool oh_compile_declare_definitions(oh_compiler *c, oh_declaration *declarations, uint32_t count)
{
    oh_rules *rules = c->rules;
    rules->defs = OH_COMPILE_NEW(c, oh_def, count);
    for (uint32_t i = 0; rules->defs && i < count; i++) {
        oh_symbol *symbol = oh_rules_intern(rules, declarations[i].name);
        if (!symbol)
            return oh_compile_out_of_memory(c);
        uint32_t meaning = 1U << declarations[i].form;
        oh_def *def = &rules->defs[rules->def_count++];
        *def = (oh_def){.name = symbol->name,
                        .kind = declarations[i].form,
                        .index = i,
                        .id = oh_rules_id(symbol, meaning, i),
                        .inherit = true,
                        .description = "",
                        .place = declarations[i].place,
                        .ability.targeting.pick = OH_PICK_NOTHING,
                        .zone.barrier = OH_BARRIER_NONE};
        symbol->meanings |= meaning;
        *(oh_def_is_body(def) ? &symbol->unit : &symbol->definition) = def;

        const oh_entry *hitboxes = oh_syntax_entry(declarations[i].body, "hitboxes");
        for (uint32_t j = 0; hitboxes && j < hitboxes->value->entry_count; j++) {
            symbol = oh_rules_intern(rules, hitboxes->value->entries[j].key);
            if (!symbol)
                return oh_compile_out_of_memory(c);
            symbol->meanings |= OH_MEANS_HITBOX;
        }
    }
    return rules->defs != NULL;
}

enum progress { WAITING, UNDER_WAY, DONE };

static void resolve_extends(oh_compiler *c, oh_declaration *declarations, uint8_t *progress, uint32_t index,
                            uint32_t depth)
{
    oh_declaration *child = &declarations[index];
    const oh_entry *entry = oh_syntax_entry(child->body, "extends");
    if (progress[index] == DONE)
        return;
    enter(c, declarations, index);
    bool extends = entry && oh_syntax_is(entry->value, OH_TYPE_TEXT);
    if (extends && (progress[index] == UNDER_WAY || depth > DEEPEST_EXTENDS)) {
        if (depth > DEEPEST_EXTENDS)
            oh_compile_error(c, OH_CODE_LIMIT, entry->place, "'extends' passes the limit of %d deep", DEEPEST_EXTENDS);
        else
            oh_compile_error(c, OH_CODE_CYCLE, entry->place, " extends itself, through a cycle; remove one 'extends'");
        return;
    }
    progress[index] = UNDER_WAY;
    const oh_symbol *name =
        extends ? oh_compile_lookup(c, entry->value->value.text, 1U << child->form, entry->place) : NULL;
    if (name) {
        uint32_t parent = (oh_def_is_body(c->def) ? name->unit : name->definition)->index;
        c->rules->defs[parent].is_extended = true;
        resolve_extends(c, declarations, progress, parent, depth + 1);
        const oh_syntax *merged = oh_compile_merge(c, declarations[parent].body, child->body);
        if (merged)
            child->body = merged;
    }
    oh_compile_tweak(c, child, true);
    progress[index] = DONE;
}

static const oh_syntax *state_of(const oh_declaration *declaration)
{
    const oh_entry *entry = oh_syntax_entry(declaration->body, "state");
    return entry && entry->value->kind == OH_SYNTAX_TABLE ? entry->value : NULL;
}

static void declare_state(oh_compiler *c)
{
    const oh_entry *entry = oh_syntax_entry(c->declaration->body, "state");
    if (!entry || oh_syntax_is_false(entry->value))
        return;
    oh_compile_only_keys(c, entry->value, entry->key, entry->place);
    if (state_of(c->declaration))
        oh_compile_declare_fields(c, entry->value->entries, entry->value->entry_count, &c->def->state);
}

static void compile_state(oh_compiler *c)
{
    c->state = state_of(c->declaration);
    for (uint32_t i = 0; c->state && i < c->def->state.count; i++)
        oh_compile_field(c, &c->def->state.fields[i], &c->state->entries[i]);
    c->state = NULL;
}

static void explain_unknown_key(const oh_compiler *c, const char *name, oh_text *out)
{
    oh_suggestion suggestion = oh_suggestion_for(name);
    for (const oh_key *key = oh_definition_keys; key->name; key++)
        if (!key->kinds || key->kinds >> c->def->kind & 1)
            oh_suggestion_offer_word(&suggestion, key->name);
    for (uint32_t i = 0; i < c->rules->trigger_count; i++)
        oh_suggestion_offer_word(&suggestion, c->rules->triggers[i].name);
    if (oh_key_find(oh_rule_keys, name, 0)) {
        oh_text_format(out, "; it is an option of a rule, as in OnHit = { %s = ..., action }", name);
    } else if (oh_rules_find(c->rules, name, OH_MEANS_STAT)) {
        oh_text_format(out, "; an attribute goes in '%s'", c->def->kind == OH_KIND_UNIT ? "attributes" : "modifiers");
    } else if (suggestion.distance && oh_key_find(oh_definition_keys, name, UINT32_MAX)) {
        for (uint32_t kind = 0; kind < OH_KIND_COUNT; kind++)
            if (oh_key_find(oh_definition_keys, name, 1U << kind))
                oh_text_format(out, "%s%s",
                               out->size ? ", " : "; the kinds that do are: ", oh_kind_name((oh_kind)kind));
    } else {
        oh_text_format(out, "%s",
                       suggestion.best ? oh_suggestion_phrase(&suggestion)
                                       : "; values of your own go in 'state', and events are declared with event");
    }
}

static void report_unknown_key(oh_compiler *c, const oh_entry *entry)
{
    explain_unknown_key(c, entry->key, oh_compile_text(c));
    oh_compile_error(c, OH_CODE_UNKNOWN_KEY, entry->place, " has no key '%s'%s", entry->key, oh_text_string(&c->text));
}

static void compile_definition(oh_compiler *c)
{
    oh_def *def = c->def;
    const oh_syntax *body = c->declaration->body;
    def->fingerprint = body->fingerprint;
    oh_compile_only_keys(c, body, def->name, def->place);
    const oh_entry *description = oh_syntax_entry(body, "description");
    if (description && oh_syntax_is(description->value, OH_TYPE_TEXT))
        def->description = oh_compile_string(c, description->value->value.text);
    for (uint32_t i = 0; i < body->entry_count; i++) {
        const oh_entry *entry = &body->entries[i];
        const oh_key *key = oh_key_find(oh_definition_keys, entry->key, 1U << def->kind);
        if (key)
            oh_compile_key(c, key, entry, def);
        else if (!oh_rules_find(c->rules, entry->key, OH_MEANS_EVENT))
            report_unknown_key(c, entry);
    }
    oh_compile_rules(c, body);
    oh_compile_check_definition(c, body);
}

void oh_compile_definitions(oh_compiler *c, oh_declaration *declarations, uint32_t count)
{
    static void (*const passes[])(oh_compiler *) = {declare_state, compile_state, compile_definition};
    uint8_t *progress = OH_ARENA_NEW(c->scratch, uint8_t, count);
    c->report->out_of_memory |= !progress;
    for (uint32_t i = 0; progress && i < count; i++)
        resolve_extends(c, declarations, progress, i, 0);
    for (uint32_t i = 0; i < count; i++)
        oh_compile_tweak(c, &declarations[i], false);
    for (size_t pass = 0; pass < OH_COUNT(passes); pass++) {
        for (uint32_t i = 0; i < count && !c->report->out_of_memory; i++) {
            enter(c, declarations, i);
            passes[pass](c);
        }
    }
    if (!c->report->out_of_memory)
        oh_compile_check_references(c, declarations);
}
