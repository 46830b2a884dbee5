/* A definition's rules: the keys that are named after events. */
#include "rules/compile/schema.h"

#include "core/hash.h"

const oh_key oh_rule_keys[] = {
    {OH_KEY("when", TEST, BOOLEAN, oh_rule, when, "It runs only if this holds.")},
    {OH_KEY("unless", TEST, BOOLEAN, oh_rule, unless, "It does not run if this holds.")},
    {OH_KEY("chance", FORMULA, NUMBER, oh_rule, chance, "From 0 to 1. On OnHit it is multiplied by hit.proc."),
     .range = OH_RANGE_FRACTION},
    {OH_KEY("luck", FORMULA, NUMBER, oh_rule, luck, "Keep the best of 1 + n rolls; the worst if negative.")},
    {OH_KEY("even", CONSTANT, BOOLEAN, oh_rule, even, "Avoid streaks, at the same average rate.")},
    {OH_KEY("cooldown", FORMULA, NUMBER, oh_rule, cooldown, "Seconds before it can run again on this instance."),
     .range = OH_RANGE_TIME},
    {OH_KEY("priority", CONSTANT, NUMBER, oh_rule, priority, "Higher runs first. The default is 0.")},
    {OH_KEY("repeats", CONSTANT, BOOLEAN, oh_rule, repeats, "It may run again inside its own chain.")},
    {0}};

bool oh_compile_action(oh_compiler *c, const oh_syntax *syntax, oh_place place, oh_node *out)
{
    place = oh_place_of(syntax, place);
    if (syntax->kind == OH_SYNTAX_FUNCTION) {
        *out = (oh_node){.op = OH_OP_FUNCTION, .id = syntax->id, .place = place};
        return true;
    }
    oh_typed typed = {.node.place = place};
    if (syntax->kind != OH_SYNTAX_TABLE) {
        c->context.acts = true;
        bool sound = oh_compile_expression(c, syntax, &typed);
        c->context.acts = false;
        *out = typed.node;
        if (!sound || (out->op == OH_OP_CALL && oh_words[out->id].flags & OH_WORD_ACTS))
            return sound;
    }
    return oh_compile_error(c, OH_CODE_WRONG_TYPE, place, "%s is not an action; %s",
                            syntax->kind == OH_SYNTAX_TABLE ? "a table" : oh_type_phrase((oh_type)typed.node.type),
                            typed.node.type == OH_TYPE_BOOLEAN ? "to test it, write when = ..."
                                                               : "call a verb, or write a function");
}

void oh_compile_begin_rule(oh_compiler *c, oh_rule *rule, const char *key, uint32_t position, oh_place place)
{
    uint64_t identity = oh_hash_text(key, oh_hash_text(c->def->name, oh_def_is_body(c->def)));
    *rule = (oh_rule){.def = c->def,
                      .trigger = OH_NONE,
                      .key = key,
                      .position = position,
                      .identity = oh_hash_mix(identity, position),
                      .place = place};
    c->used_source = c->marks_hit = false;
}

static void compile_rule(oh_compiler *c, const oh_syntax *syntax, uint32_t position, oh_place place)
{
    oh_def *def = c->def;
    oh_rule *rule = &def->rules[def->rule_count++];
    const oh_trigger_def *trigger = &c->rules->triggers[c->context.trigger];
    oh_compile_begin_rule(c, rule, trigger->name, position, place);
    rule->trigger = c->context.trigger;

    bool table = syntax->kind == OH_SYNTAX_TABLE;
    uint32_t count = table ? syntax->count : 1;
    oh_node *actions = OH_COMPILE_NEW(c, oh_node, count);
    if (table)
        oh_compile_keys(c, syntax, oh_rule_keys, rule, trigger->name);
    if (!count)
        oh_compile_error(c, OH_CODE_MISSING_KEY, place, "%s has no action; add one after its options", trigger->name);
    if (!rule->chance && (rule->luck || rule->even) && !oh_syntax_entry(syntax, "chance"))
        oh_compile_error(c, OH_CODE_MISSING_KEY, place, "'luck' and 'even' need a 'chance'");
    for (uint32_t i = 0; actions && i < count; i++)
        rule->action_count +=
            oh_compile_action(c, table ? syntax->items[i] : syntax, place, &actions[rule->action_count]);
    rule->actions = actions;
    rule->repeats |= oh_trigger_is_ending(rule->trigger);
    rule->needs_source = c->used_source;
    rule->marks_hit = c->marks_hit;
    if (rule->cooldown)
        rule->cooldown_slot = def->cooldown_count++;
}

/* A table with no options and a table in it is a list of rules. */
static bool is_list(const oh_syntax *syntax)
{
    for (uint32_t i = 0; syntax->kind == OH_SYNTAX_TABLE && !syntax->entry_count && i < syntax->count; i++)
        if (syntax->items[i]->kind == OH_SYNTAX_TABLE)
            return true;
    return false;
}

static const oh_symbol *event_of(const oh_compiler *c, const oh_entry *entry)
{
    return oh_syntax_is_false(entry->value) ? NULL : oh_rules_find(c->rules, entry->key, OH_MEANS_EVENT);
}

void oh_compile_rules(oh_compiler *c, const oh_syntax *body)
{
    size_t room = 0;
    for (uint32_t i = 0; i < body->entry_count; i++)
        if (event_of(c, &body->entries[i]))
            room += is_list(body->entries[i].value) ? body->entries[i].value->count : 1;
    c->def->rules = OH_COMPILE_NEW(c, oh_rule, room);
    for (uint32_t i = 0; c->def->rules && i < body->entry_count; i++) {
        const oh_entry *entry = &body->entries[i];
        const oh_symbol *event = event_of(c, entry);
        if (!event)
            continue;
        c->context.trigger = c->context.stage = event->trigger;
        if (!is_list(entry->value))
            compile_rule(c, entry->value, 1, entry->place);
        else
            for (uint32_t j = 0; j < entry->value->count; j++)
                compile_rule(c, entry->value->items[j], j + 1, oh_place_of(entry->value->items[j], entry->place));
    }
    c->context.trigger = c->context.stage = OH_NONE;
}
