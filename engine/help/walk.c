#include "help/walk.h"

const oh_node *oh_key_node(const oh_key *key, const void *target)
{
    return key->form <= OH_KEY_TEST ? *(const oh_node *const *)(const void *)((const char *)target + key->offset)
                                    : NULL;
}

const oh_node *oh_node_argument(const oh_node *call, oh_arg slot)
{
    for (uint32_t i = 1; call->op == OH_OP_CALL && i < call->count; i++)
        if (call->args[i].param->slot == slot)
            return &call->args[i];
    return NULL;
}

const oh_symbol *oh_node_name(const oh_node *call)
{
    const oh_node *name = oh_node_argument(call, OH_ARG_NAME);
    return name && name->op == OH_OP_CONSTANT ? name->constant.symbol : NULL;
}

const oh_def *oh_node_product(const oh_node *node)
{
    const oh_symbol *name = oh_node_name(node);
    if (!name || (node->id != OH_WORD_APPLY && node->id != OH_WORD_SPAWN))
        return NULL;
    return node->id == OH_WORD_SPAWN && name->meanings & OH_MEANS_UNIT ? name->unit : name->definition;
}

static void visit_node(oh_visitor *visitor, const oh_node *node)
{
    if (node)
        visitor->visit(visitor, node);
    for (uint32_t i = 0; node && i < node->count; i++)
        visit_node(visitor, &node->args[i]);
}

static void visit_keys(oh_visitor *visitor, const oh_key *keys, const void *target)
{
    for (const oh_key *key = keys; key->name; key++) {
        visit_node(visitor, oh_key_node(key, target));
        if (key->keys)
            visit_keys(visitor, key->keys, target);
    }
}

static void visit_rule(oh_visitor *visitor, const oh_rule *rule)
{
    visit_keys(visitor, oh_rule_keys, rule);
    for (uint32_t i = 0; i < rule->action_count; i++)
        visit_node(visitor, &rule->actions[i]);
}

static void visit_definition(oh_visitor *visitor, const oh_def *def)
{
    const oh_amounts *amounts[] = {&def->items, &def->ability.cost, &def->unit.attributes};
    visit_keys(visitor, oh_definition_keys, def);
    for (size_t list = 0; list < OH_COUNT(amounts); list++)
        for (uint32_t i = 0; i < amounts[list]->count; i++)
            visit_node(visitor, amounts[list]->items[i].value);
    for (uint32_t i = 0; i < def->state.count; i++)
        visit_node(visitor, def->state.fields[i].start);
    for (uint32_t i = 0; i < def->modifier_count; i++) {
        visit_node(visitor, def->modifiers[i].value);
        visit_node(visitor, def->modifiers[i].when);
    }
    visit_keys(visitor, oh_ai_keys, &def->ai);
    visit_node(visitor, def->ai.sees);
    for (uint32_t i = 0; i < def->ai.choice_count; i++)
        visit_keys(visitor, oh_choice_keys, &def->ai.choices[i]);
    for (uint32_t i = 0; i < def->step_count; i++) {
        const oh_step *step = &def->steps[i];
        visitor->trigger = step->kind == OH_STEP_WAIT_FOR ? step->rule.trigger : visitor->trigger;
        visit_node(visitor, step->amount);
        visit_node(visitor, step->until);
        visit_rule(visitor, &step->rule);
    }
    for (uint32_t i = 0; i < def->rule_count; i++) {
        visitor->trigger = def->rules[i].trigger;
        visit_rule(visitor, &def->rules[i]);
    }
}

void oh_visit_rules(oh_visitor *visitor, const oh_rules *rules)
{
    visitor->def = NULL;
    visitor->trigger = OH_NONE;
    for (uint32_t i = 0; i < rules->attribute_count; i++)
        visit_keys(visitor, oh_attribute_keys, &rules->attributes[i]);
    for (uint32_t i = 0; i < rules->slot_count; i++)
        visit_keys(visitor, oh_slot_keys, &rules->slots[i]);
    for (uint32_t i = 0; i < rules->def_count; i++) {
        visitor->def = &rules->defs[i];
        visitor->trigger = OH_NONE;
        visit_definition(visitor, visitor->def);
    }
}
