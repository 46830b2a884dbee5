/* The lines of a tooltip that come straight from the definition. */
#include "help/tooltip.h"

#define SAY(...) oh_text_format(&tip->text, __VA_ARGS__)

static void write_seconds(oh_tooltip *tip, const char *label, const oh_node *node)
{
    double number = 0;
    oh_tooltip_write_figure(tip, label, node);
    SAY("%s", oh_tooltip_number(tip, node, &number) && isinf(number) ? "" : " s");
}

static bool is_time(const oh_key *key)
{
    return key->range == OH_RANGE_TIME || key->range == OH_RANGE_PERIOD || strncmp(key->meaning, "Seconds", 7) == 0;
}

/* Nil if it is the default. That is the first choice, or for these two keys a value past the last. */
static oh_value choice_of(const oh_key *key, const void *member)
{
    bool is_optional =
        key->offset == offsetof(oh_def, ability.targeting.pick) || key->offset == offsetof(oh_def, zone.barrier);
    uint32_t chosen;
    memcpy(&chosen, member, sizeof chosen);
    return oh_text_value(chosen || is_optional ? key->choices[chosen] : NULL);
}

/* Nil for a key that was left out, that holds a formula, or that is no concern of a player's. */
static oh_value constant_of(const oh_key *key, const oh_def *def)
{
    const void *member = (const char *)def + key->offset;
    if (key->form == OH_KEY_CHOICE)
        return choice_of(key, member);
    if (key->keys == oh_stacking_keys && def->stacking.mode == OH_STACK_SEPARATE)
        return oh_text_value("separate");
    if (key->form != OH_KEY_CONSTANT || member == &def->inherit)
        return OH_NIL;
    if (key->type == OH_TYPE_BOOLEAN && *(const bool *)member)
        return oh_boolean_value(true);
    if (key->type == OH_TYPE_TAGS && *(const oh_id_list *const *)member)
        return (oh_value){.type = key->type, .ids = *(const oh_id_list *const *)member};
    if (key->type == OH_TYPE_NAME && *(const oh_symbol *const *)member)
        return (oh_value){.type = key->type, .symbol = *(const oh_symbol *const *)member};
    return OH_NIL;
}

static void write_keys(oh_tooltip *tip, const oh_key *keys, const char *table)
{
    const oh_def *def = tip->instance.def;
    for (const oh_key *key = keys; key->name; key++) {
        if (key->kinds && !(key->kinds >> def->kind & 1))
            continue;
        const oh_node *node = oh_key_node(key, def);
        oh_value constant = constant_of(key, def);
        if (key->keys)
            write_keys(tip, key->keys, key->name);
        if (!node && !constant.type)
            continue;
        SAY("  %s%s%s: ", table, *table ? " " : "", key->name);
        if (node)
            (is_time(key) ? write_seconds : oh_tooltip_write_figure)(tip, key->name, node);
        else
            oh_tooltip_write_value(tip, constant);
        SAY("\n");
    }
}

static void write_amounts(oh_tooltip *tip, const char *key, oh_amounts amounts)
{
    for (const oh_amount *amount = amounts.items; amounts.count && amount < amounts.items + amounts.count; amount++) {
        SAY(amount == amounts.items ? "  %s: " : ", ", key);
        SAY("%s ", amount->name->name);
        oh_tooltip_write_figure(tip, amount->name->name, amount->value);
    }
    SAY("%s", amounts.count ? "\n" : "");
}

static void write_belongings(oh_tooltip *tip, const oh_def *def)
{
    write_amounts(tip, "cost", def->ability.cost);
    write_amounts(tip, "attributes", def->unit.attributes);
    write_amounts(tip, "items", def->items);
    for (uint32_t i = 0; i < def->ability_count; i++) {
        const oh_slot_def *slot = def->abilities[i].slot;
        SAY("%s%s%s%s%s", i ? ", " : "  abilities: ", def->abilities[i].ability->name, slot ? " on " : "",
            slot ? slot->name : "", i + 1 == def->ability_count ? "\n" : "");
    }
    for (uint32_t i = 0; i < def->state.count; i++) {
        const oh_field_def *field = &def->state.fields[i];
        if (!field->start || field->start->type != OH_TYPE_NUMBER)
            continue;
        SAY("  state.%s starts at ", field->name);
        oh_tooltip_write_figure(tip, field->name, field->start);
        SAY("\n");
    }
}

static void write_modifier(oh_tooltip *tip, const oh_modifier *modifier)
{
    const char *attribute = tip->world->rules->attributes[modifier->attribute].name;
    SAY("  %s: %s ", attribute, oh_term_kind_name(modifier->operation));
    oh_tooltip_add_figure(tip, attribute, modifier->value);
    (modifier->operation == OH_TERM_INCREASE ? oh_tooltip_write_percent : oh_tooltip_write)(tip, modifier->value);
    if (modifier->bucket)
        SAY(" in bucket %s", modifier->bucket->name);
    if (modifier->when) {
        SAY(", while ");
        oh_tooltip_write(tip, modifier->when);
    }
    SAY("\n");
}

static void write_gates(oh_tooltip *tip, const oh_rule *rule, const char *before_first)
{
    const char *before = before_first;
    for (const oh_key *key = oh_rule_keys; key->name; key++) {
        const oh_node *node = oh_key_node(key, rule);
        if (!node)
            continue;
        SAY("%s%s ", before, key->name);
        before = ", ";
        oh_tooltip_add_figure(tip, key->name, node);
        (key->range == OH_RANGE_FRACTION ? oh_tooltip_write_percent : oh_tooltip_write)(tip, node);
        SAY("%s", is_time(key) ? " s" : "");
    }
}

static void write_actions(oh_tooltip *tip, const oh_rule *rule, const char *before_first)
{
    for (uint32_t i = 0; i < rule->action_count; i++) {
        SAY("%s", i ? "; " : before_first);
        oh_tooltip_write(tip, &rule->actions[i]);
    }
}

static void write_wait(oh_tooltip *tip, const oh_step *step)
{
    SAY("%s", oh_step_names[step->kind]);
    if (step->kind == OH_STEP_WAIT_FOR) {
        tip->trigger = step->rule.trigger;
        SAY(" %s", tip->world->rules->triggers[tip->trigger].name);
        write_gates(tip, &step->rule, ", ");
    }
    if (step->until) {
        SAY(" ");
        oh_tooltip_write(tip, step->until);
    }
    for (uint32_t i = 0; i < step->hitbox_count; i++)
        SAY(" %s,", step->hitboxes[i]->name);
    bool is_timeout = step->until || step->kind == OH_STEP_WAIT_FOR;
    if (step->amount) {
        SAY("%s", is_timeout ? ", at most " : " ");
        write_seconds(tip, is_timeout ? "timeout" : oh_step_names[step->kind], step->amount);
    }
    write_actions(tip, &step->rule, "; otherwise ");
}

static void write_steps(oh_tooltip *tip, uint32_t first, uint32_t end, int indent)
{
    for (uint32_t i = first; i < end;) {
        const oh_step *step = &tip->instance.def->steps[i++];
        if (step->kind == OH_STEP_REPEAT)
            continue;
        SAY("%*s", indent, "");
        if (step->kind == OH_STEP_LOOP) {
            oh_tooltip_write_figure(tip, "times", step->amount);
            SAY(" times");
        } else if (step->kind == OH_STEP_BRANCH || step->kind == OH_STEP_ACTION) {
            write_gates(tip, &step->rule, "");
            write_actions(tip, &step->rule, "");
        } else {
            write_wait(tip, step);
        }
        bool nests = step->kind == OH_STEP_LOOP || step->kind == OH_STEP_BRANCH;
        SAY("%s\n", nests ? ":" : "");
        if (nests) {
            write_steps(tip, i, step->jump, indent + 2);
            i = step->jump;
        }
    }
}

void oh_tooltip_write_lines(oh_tooltip *tip)
{
    const oh_def *def = tip->instance.def;
    tip->trigger = OH_NONE;
    write_keys(tip, oh_definition_keys, "");
    write_belongings(tip, def);
    for (uint32_t i = 0; i < def->modifier_count; i++)
        write_modifier(tip, &def->modifiers[i]);
    SAY("%s", def->step_count ? "  steps:\n" : "");
    write_steps(tip, 0, def->step_count, 4);
    for (uint32_t i = 0; i < def->rule_count; i++) {
        tip->trigger = def->rules[i].trigger;
        SAY("  %s", def->rules[i].key);
        write_gates(tip, &def->rules[i], ", ");
        write_actions(tip, &def->rules[i], ": ");
        SAY("\n");
    }
    if (def->zone.aura)
        oh_tooltip_add_sequel(tip, def->zone.aura->definition, tip->instance.level);
}
