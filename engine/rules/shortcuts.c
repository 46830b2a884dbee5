#include "rules/shortcuts.h"

#include "core/hash.h"
#include "core/time.h"
#include "rules/ladders.h"

static bool is_field_of(const oh_node *node, oh_word_id field, oh_op root)
{
    return node->op == OH_OP_FIELD && node->id == field && node->args->op == root;
}

static bool asks_about(const oh_node *node, oh_word_id verb, oh_op root)
{
    return node->op == OH_OP_CALL && node->id == verb && node->args->op == root && node->args[1].op == OH_OP_CONSTANT;
}

void oh_node_find_shortcut(oh_node *node)
{
    const oh_node *args = node->args;
    if (node->op == OH_OP_MULTIPLY) {
        const oh_node *constant = &args[args[0].op != OH_OP_CONSTANT];
        const oh_node *other = &args[args[0].op == OH_OP_CONSTANT];
        if (constant->op == OH_OP_CONSTANT && other->leaf.kind && other->leaf.kind != OH_LEAF_OWN_SPAWNS &&
            other->leaf.factor == 1) {
            node->leaf = other->leaf;
            node->leaf.factor = constant->constant.number;
        }
    } else if (is_field_of(node, OH_WORD_OWN_STACKS, OH_OP_SELF)) {
        node->leaf = (oh_leaf){OH_LEAF_STACKS, 0, 1};
    } else if (is_field_of(node, OH_WORD_AMOUNT, OH_OP_MESSAGE)) {
        node->leaf = (oh_leaf){OH_LEAF_AMOUNT, 0, 1};
    } else if (node->op == OH_OP_ATTRIBUTE && args->op == OH_OP_OWNER) {
        node->leaf = (oh_leaf){OH_LEAF_OWN_ATTRIBUTE, node->id, 1};
    } else if (is_field_of(node, OH_WORD_SIZE, OH_OP_CALL) && asks_about(args, OH_WORD_SPAWNED, OH_OP_OWNER)) {
        node->leaf = (oh_leaf){OH_LEAF_OWN_SPAWNS, 0, 1};
    } else if (is_field_of(node, OH_WORD_CRIT, OH_OP_MESSAGE)) {
        node->leaf = (oh_leaf){OH_LEAF_CRIT, 0, 1};
    } else if (asks_about(node, OH_WORD_HAS, OH_OP_OWNER)) {
        node->leaf = (oh_leaf){OH_LEAF_OWN_TAG, args[1].constant.symbol->tag, 1};
    } else if (asks_about(node, OH_WORD_IS_TAGGED, OH_OP_MESSAGE)) {
        node->leaf = (oh_leaf){OH_LEAF_MESSAGE_TAG, args[1].constant.symbol->tag, 1};
    }
}

/* Takes one constant argument, unless the short way has no room for it. */
static bool take_constant(oh_action *action, oh_arg slot, oh_value value)
{
    switch (slot) {
    case OH_ARG_NAME:
        action->name = value.symbol;
        return true;
    case OH_ARG_TAGS:
        action->tags = value.ids;
        return true;
    case OH_ARG_PROC:
        action->proc = value.number;
        return true;
    case OH_ARG_BONUSES:
        action->bonuses = value.number != 0;
        return true;
    default:
        return false;
    }
}

static oh_action action_of(const oh_rule *rule, const oh_node *node)
{
    static const uint8_t kinds[OH_WORD_COUNT] = {
        [OH_WORD_DAMAGE] = OH_ACTION_DAMAGE, [OH_WORD_HEAL] = OH_ACTION_HEAL,
        [OH_WORD_APPLY] = OH_ACTION_APPLY,   [OH_WORD_ADD] = OH_ACTION_ADD,
        [OH_WORD_SCALE] = OH_ACTION_SCALE,   [OH_WORD_SET_HIT] = OH_ACTION_SET_AMOUNT};
    oh_action general = {.node = node};
    /* A hit that follows a contact, in its rule or in a later step, strikes where the contact did. */
    bool after_contact = rule->trigger == OH_ON_CONTACT || rule->trigger == OH_ON_IMPACT || rule->trigger == OH_NONE;
    if (node->op != OH_OP_CALL || node->args->type == OH_TYPE_GROUP || rule->trigger == OH_RECEIVE_HEAL ||
        (node->id == OH_WORD_DAMAGE && after_contact))
        return general;
    oh_action action = {.node = node, .kind = kinds[node->id], .proc = oh_rule_default_proc(rule), .bonuses = true};
    for (const oh_node *argument = node->args + 1; argument < node->args + node->count; argument++) {
        if (argument->param->slot == OH_ARG_AMOUNT)
            action.amount = argument;
        else if (argument->op != OH_OP_CONSTANT || action.kind == OH_ACTION_SET_AMOUNT ||
                 !take_constant(&action, argument->param->slot, argument->constant))
            return general;
    }
    if (node->args->op == OH_OP_OWNER)
        action.receiver = OH_ON_OWNER;
    else if (is_field_of(node->args, OH_WORD_MESSAGE_TARGET, OH_OP_MESSAGE) && rule->trigger != OH_NONE && !rule->wakes)
        action.receiver = OH_ON_TARGET;
    else if (is_field_of(node->args, OH_WORD_MESSAGE_SOURCE, OH_OP_MESSAGE) && rule->trigger != OH_NONE && !rule->wakes)
        action.receiver = OH_ON_SOURCE;
    if (action.amount)
        action.leaf =
            oh_node_varies(action.amount) ? action.amount->leaf : (oh_leaf){.factor = action.amount->constant.number};
    bool edits = action.kind >= OH_ACTION_ADD;
    return edits && (node->args->op != OH_OP_MESSAGE || !action.amount) ? general : action;
}

static uint32_t cost_of_node(const oh_node *node)
{
    if (!node)
        return 0;
    bool acts = node->op == OH_OP_CALL && oh_words[node->id].flags & OH_WORD_ACTS;
    uint32_t cost = node->op == OH_OP_FUNCTION ? 100 : 2;
    cost += acts ? oh_verb_cost((oh_word_id)node->id) : 0;
    for (uint32_t i = 0; i < node->count; i++)
        cost += cost_of_node(&node->args[i]);
    return cost;
}

static uint32_t cost_of(const oh_rule *rule)
{
    uint32_t cost = 20 + cost_of_node(rule->when) + cost_of_node(rule->unless) + cost_of_node(rule->chance) +
                    cost_of_node(rule->luck) + cost_of_node(rule->cooldown);
    for (uint32_t i = 0; i < rule->action_count; i++)
        cost += cost_of_node(&rule->actions[i]);
    return cost;
}

/* It calls no Lua, rolls no dice and asks nothing of the host, so it needs no running rule and may be tried twice. */
static bool is_pure(const oh_node *node)
{
    const uint64_t impure = OH_TOPIC_CROWD | OH_TOPIC_FLEETING | OH_TOPIC_CASTS;
    if (!node)
        return true;
    bool pure = node->op != OH_OP_FUNCTION && (node->op != OH_OP_CALL || !(oh_words[node->id].topics & impure));
    for (uint32_t i = 0; pure && i < node->count; i++)
        pure = is_pure(&node->args[i]);
    return pure;
}

bool oh_rule_find_shortcuts(oh_rule *rule, oh_arena *arena)
{
    rule->cost = cost_of(rule);
    oh_action *plan = rule->action_count ? OH_ARENA_NEW(arena, oh_action, rule->action_count) : NULL;
    for (uint32_t i = 0; plan && i < rule->action_count; i++)
        plan[i] = action_of(rule, &rule->actions[i]);
    rule->plan = plan;
    rule->only_edits = plan && rule->action_count == 1 && plan->kind >= OH_ACTION_ADD && is_pure(plan->amount) &&
                       !rule->chance && !rule->cooldown;
    rule->fixed_edit = rule->only_edits && plan->kind != OH_ACTION_SET_AMOUNT && !oh_node_varies(plan->amount) &&
                       !rule->when && !rule->unless && !rule->wakes;
    rule->previews = (rule->when || rule->unless || rule->only_edits) && is_pure(rule->when) && is_pure(rule->unless);
    return plan || !rule->action_count;
}

void oh_modifier_find_shortcut(oh_modifier *modifier)
{
    const oh_node *value = modifier->value;
    bool constant = value->op == OH_OP_CONSTANT;
    modifier->fixed = constant ? value->constant.number : 0;
    modifier->each = constant ? 0 : value->leaf.factor;
    modifier->linear = !modifier->when && (constant || value->leaf.kind == OH_LEAF_STACKS) &&
                       isfinite(modifier->each * OH_MOST_STACKS);
}

static bool is_plain_effect(const oh_def *def)
{
    const oh_stacking *stacking = &def->stacking;
    bool stacks_simply = !stacking->per && !stacking->refresh && !stacking->period && !stacking->expire &&
                         !stacking->strength && !oh_node_varies(stacking->limit) &&
                         (!stacking->limit || stacking->limit->constant.number >= 1);
    bool lends = def->items.count || def->ability_count || def->cancels || def->ai.every;
    return def->kind == OH_KIND_EFFECT && def->duration && !oh_node_varies(def->duration) &&
           oh_flicks(def->duration->constant.number) && !oh_node_varies(def->period) && stacks_simply && !lends &&
           !def->state.count && !def->cooldown_count && !def->step_count && !def->requirement && !def->cue &&
           !def->reads.count && !(def->traits & (OH_TRAIT_CONDITIONS | OH_TRAIT_RANKED));
}

static bool is_quiet(const oh_rules *rules, const oh_def *def)
{
    bool quiet = def->modifier_count && !def->period && !def->hears &&
                 !(rules->heard & (OH_IN(ON_EFFECT_APPLIED) | OH_IN(ON_EFFECT_REMOVED))) &&
                 (def->traits & (OH_TRAIT_PLAIN | OH_TRAIT_EQUIPS | OH_TRAIT_CROWDS)) == OH_TRAIT_PLAIN;
    for (uint32_t i = 0; quiet && i < def->modifier_count; i++)
        quiet = def->modifiers[i].linear;
    return quiet;
}

/* NaN unless the formula is plain arithmetic on attributes that are known. */
static double fold(const oh_node *node, const double *cells)
{
    if (node->op == OH_OP_CONSTANT)
        return node->constant.number;
    if (node->op == OH_OP_ATTRIBUTE && node->args->op == OH_OP_OWNER)
        return cells[node->id];
    return node->op <= OH_OP_DIVIDE
               ? oh_operate((oh_op)node->op, fold(&node->args[0], cells), fold(&node->args[1], cells))
               : NAN;
}

/* Works out a kind's attributes and pools ahead, if they are the same for every unit of it. */
static bool prefill(const oh_rules *rules, oh_unit_def *kind, double *cells)
{
    for (uint32_t i = 0; i < rules->pools->count; i++)
        cells[rules->pools->ids[i]] = NAN;
    for (uint32_t i = 0; i < kind->computed->count; i++) {
        uint32_t index = kind->computed->ids[i];
        const oh_attribute_def *attribute = &rules->attributes[index];
        double base = fold(kind->bases[index], cells);
        cells[index] = oh_clamp(base, attribute->min ? fold(attribute->min, cells) : -INFINITY,
                                attribute->max ? fold(attribute->max, cells) : INFINITY);
        if (!isfinite(base) || !isfinite(cells[index]) || oh_node_varies(attribute->min) ||
            oh_node_varies(attribute->max))
            return false;
    }
    for (uint32_t i = 0; i < rules->pools->count; i++) {
        uint32_t pool = rules->pools->ids[i];
        if (oh_node_varies(kind->bases[pool]))
            return false;
        cells[pool] = oh_pool_begin(&rules->attributes[pool], cells, cells[pool + 1],
                                    kind->bases[pool] ? kind->bases[pool]->constant.number : INFINITY);
    }
    return true;
}

void oh_def_find_shortcuts(const oh_rules *rules, oh_def *def)
{
    if (def->period && !oh_node_varies(def->period))
        def->fixed_period = oh_flicks(def->period->constant.number);
    if (is_plain_effect(def)) {
        double limit = def->stacking.mode == OH_STACK_SINGLE ? 1 : OH_MOST_STACKS;
        def->traits |= OH_TRAIT_PLAIN;
        def->fixed_duration = oh_flicks(def->duration->constant.number);
        def->most_stacks = (uint32_t)oh_min(def->stacking.limit ? def->stacking.limit->constant.number : limit, limit);
    }
    if (is_quiet(rules, def)) {
        def->traits |= OH_TRAIT_QUIET;
        def->modifiers_end = def->modifiers + def->modifier_count;
        def->untouched = ~OH_TOPIC_DEFINITION(def->index);
        for (uint32_t i = 0; i < def->modifier_count; i++)
            def->untouched &= ~OH_TOPIC_ATTRIBUTE(def->modifiers[i].attribute);
    }
    if (def->unit.prefilled) {
        memcpy(def->unit.prefilled, def->unit.cells, rules->cell_count * sizeof(double));
        if (!prefill(rules, &def->unit, def->unit.prefilled))
            def->unit.prefilled = NULL;
    }
}

static bool is_reflex(const oh_rule *rule)
{
    const oh_action *action = rule->plan;
    if (rule->action_count != 1 || rule->chance || rule->cooldown || rule->own_hits ||
        (rule->gated && !rule->previews) || action->receiver == OH_ON_OTHER)
        return false;
    if (action->kind == OH_ACTION_APPLY)
        return action->name->definition->traits & OH_TRAIT_QUIET;
    const uint32_t simple = 1 << OH_LEAF_STACKS | 1 << OH_LEAF_OWN_ATTRIBUTE | 1 << OH_LEAF_AMOUNT;
    return (action->kind == OH_ACTION_DAMAGE || action->kind == OH_ACTION_HEAL) &&
           (!oh_node_varies(action->amount) || simple >> action->leaf.kind & 1);
}

static void find_reflexes(oh_def *def)
{
    uint32_t tick_rules = 0;
    for (oh_rule *rule = def->rules; rule < def->rules + def->rule_count; rule++) {
        rule->reflex = is_reflex(rule);
        rule->sure_reflex = rule->reflex && !rule->gated;
        if (rule->trigger != OH_ON_TICK)
            continue;
        bool lands = rule->reflex && !rule->gated && rule->plan->receiver == OH_ON_OWNER &&
                     rule->plan->kind != OH_ACTION_APPLY && rule->plan->leaf.kind != OH_LEAF_AMOUNT;
        def->tick_reflex =
            lands && !tick_rules && def->fixed_period && !def->step_count && !oh_def_is_placed(def) ? rule : NULL;
        tick_rules++;
    }
}

/* The modifiers with one hash that are their own kin, each with the last definition to join it. */
typedef struct family {
    struct family *next;
    const oh_modifier *first;
    const oh_def *joined;
} family;

static uint64_t hash_of_kin(const oh_rules *rules, const oh_modifier *modifier)
{
    double priority = modifier->priority + 0.0; /* Which makes -0 into 0. */
    uint64_t bucket = modifier->bucket ? (uint64_t)(modifier->bucket - rules->buckets) + 1 : 0;
    uint64_t seed = oh_hash_mix(oh_hash_mix(modifier->attribute, modifier->operation), bucket);
    return oh_hash_bytes(&priority, sizeof priority, seed);
}

static bool find_kin(oh_modifier *modifier, family **list, oh_arena *scratch)
{
    /* Only a definition that repeats one kind of modifier makes a list this long. */
    enum { MOST_FAMILIES = 64 };
    modifier->kin = modifier;
    for (uint32_t passed = 0; *list; list = &(*list)->next) {
        const oh_modifier *first = (*list)->first;
        if ((*list)->joined != modifier->def && first->attribute == modifier->attribute &&
            first->operation == modifier->operation && first->bucket == modifier->bucket &&
            first->priority == modifier->priority) {
            modifier->kin = first;
            (*list)->joined = modifier->def;
            return true;
        }
        if (++passed == MOST_FAMILIES)
            return true;
    }
    *list = oh_arena_copy(scratch, &(family){NULL, modifier, modifier->def}, sizeof(family));
    return *list != NULL;
}

bool oh_rules_find_shortcuts(oh_rules *rules)
{
    oh_arena scratch = {.allocator = rules->arena.allocator};
    size_t lists = 1;
    for (uint32_t i = 0; i < rules->def_count; i++)
        lists += rules->defs[i].modifier_count;
    family **families = OH_ARENA_NEW(&scratch, family *, lists);
    bool sound = families && oh_rules_find_ladders(rules, &scratch);
    for (oh_def *def = rules->defs; def < rules->defs + rules->def_count; def++) {
        find_reflexes(def);
        for (uint32_t i = 0; sound && i < def->modifier_count; i++)
            sound = find_kin(&def->modifiers[i], &families[hash_of_kin(rules, &def->modifiers[i]) % lists], &scratch);
    }
    oh_arena_free(&scratch);
    return sound;
}
