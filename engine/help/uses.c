#include "help/uses.h"

#include "lua/mentions.h"
#include "lua/program.h"

#define PUSH(list, ...) (uses->out_of_memory |= !OH_ARRAY_PUSH(&uses->arena.allocator, uses->list, __VA_ARGS__))

static void grant(oh_uses *uses, uint32_t tag, uint32_t bearers)
{
    for (; tag != OH_NONE; tag = uses->rules->tags[tag].parent)
        uses->tag_bearers[tag] |= (uint8_t)bearers;
}

static void grant_all(oh_uses *uses, const oh_id_list *tags, uint32_t bearers)
{
    for (uint32_t i = 0; tags && i < tags->count; i++)
        grant(uses, tags->ids[i], bearers);
}

/* A name that could also mean a definition or a slot may not be meant as a tag. */
static void test(oh_uses *uses, const oh_symbol *name, uint32_t bearers, oh_place place)
{
    if (name && name->meanings & OH_MEANS_TAG &&
        !(name->meanings & (OH_MEANS_DEFINITION | OH_MEANS_SLOT) && bearers & OH_TAG_ON_DEFINITION))
        PUSH(tests, (oh_tag_test){name->tag, bearers, place});
}

static void test_all(oh_uses *uses, const oh_id_list *tags, oh_place place)
{
    for (uint32_t i = 0; tags && i < tags->count; i++)
        PUSH(tests, (oh_tag_test){tags->ids[i], OH_TAG_ON_DEFINITION, place});
}

/* Text that could be used for anything. A scenario file's own tag grants the project's that it descends from. */
static void use_freely(oh_uses *uses, const char *text)
{
    const oh_symbol *effect = oh_rules_find(uses->rules, text, OH_MEANS_EFFECT);
    if (effect)
        uses->defs[effect->definition->index].applied = true;
    char name[OH_LONGEST_NAME + 1] = "";
    strncat(name, text, OH_LONGEST_NAME);
    for (char *end = name + strlen(name); end; end = strrchr(name, '.')) {
        *end = '\0';
        const oh_symbol *tag = oh_rules_find(uses->rules, name, OH_MEANS_TAG);
        if (tag)
            grant(uses, tag->tag, OH_TAG_ANYWHERE);
    }
}

/* The fragment may be a pattern for string.format. */
static bool could_make(const char *fragment, const char *name)
{
    size_t head = strcspn(fragment, "%");
    const char *tail = fragment[head] && strrchr(fragment, '%')[1] ? strrchr(fragment, '%') + 2 : fragment;
    size_t size = strlen(name);
    return (head && strncmp(name, fragment, head) == 0) ||
           (*tail && strlen(tail) <= size && strcmp(name + size - strlen(tail), tail) == 0);
}

static void use_fragment(oh_uses *uses, const char *fragment)
{
    const oh_rules *rules = uses->rules;
    /* A whole tag is taken for what it says, or `"Status"` in a message would grant every status. */
    if (oh_rules_find(rules, fragment, OH_MEANS_TAG))
        return;
    for (uint32_t i = 0; i < rules->def_count; i++)
        uses->defs[i].applied = uses->defs[i].applied || could_make(fragment, rules->defs[i].name);
    for (uint32_t i = 0; i < rules->tag_count; i++)
        if (could_make(fragment, rules->tags[i].name))
            grant(uses, i, OH_TAG_ANYWHERE);
}

static uint32_t bearers_tested_by(oh_word_id verb)
{
    switch (verb) {
    case OH_WORD_HAS:
    case OH_WORD_HAS_EXACT:
    case OH_WORD_TAG_COUNT:
    case OH_WORD_ENEMIES:
    case OH_WORD_ALLIES:
        return OH_TAG_ON_UNIT;
    case OH_WORD_IS_TAGGED:
        return OH_TAG_ON_HIT;
    case OH_WORD_IS:
    case OH_WORD_DISPEL:
    case OH_WORD_CANCEL:
    case OH_WORD_CASTING:
    case OH_WORD_RECHARGE:
        return OH_TAG_ON_DEFINITION;
    default:
        return 0;
    }
}

/* False unless the verb only looks at, or takes away, what it names. */
static bool hear_argument(oh_uses *uses, const oh_mention *mention)
{
    const oh_word *word = oh_symbol_word(oh_rules_symbol(uses->rules, mention->verb), OH_SHAPE_UNIT);
    oh_word_id verb = word ? oh_word_index(word) : OH_WORD_COUNT;
    /* What `is` is asked of shows only when it runs. */
    uint32_t bearers = strcmp(mention->verb, "is") == 0 ? OH_TAG_ANYWHERE : bearers_tested_by(verb);
    if (bearers && mention->function != OH_NONE)
        test(uses, oh_rules_symbol(uses->rules, mention->word), bearers, mention->place);
    return bearers || verb == OH_WORD_STACKS || verb == OH_WORD_FIND || verb == OH_WORD_REMOVE ||
           verb == OH_WORD_REMOVE_TAG;
}

static void hear(void *user, const oh_mention *mention)
{
    oh_uses *uses = user;
    bool only_looks =
        mention->kind == OH_MENTION_KEY || (mention->kind == OH_MENTION_ARGUMENT && hear_argument(uses, mention));
    if (!only_looks)
        use_freely(uses, mention->word);
    if (mention->kind == OH_MENTION_FRAGMENT)
        use_fragment(uses, mention->word);
    if (mention->function == OH_NONE)
        return;
    oh_function_use *function = &uses->functions[mention->function];
    /* An effect that spends its stacks one by one needs them too. */
    function->reads_stacks |= strcmp(mention->word, "stacks") == 0 || strcmp(mention->word, "remove") == 0;
    function->says_bonuses |= strcmp(mention->word, "bonuses") == 0;
    if (mention->kind == OH_MENTION_HIT_DAMAGE)
        function->hit_damage = mention->place;
    const oh_symbol *effect = oh_rules_find(uses->rules, mention->word, OH_MEANS_EFFECT);
    if (effect && mention->kind == OH_MENTION_STORED)
        uses->defs[effect->definition->index].stacks_read = true;
    else if (effect)
        PUSH(namings, (oh_naming){OH_NONE, mention->function, effect->definition->index});
}

bool oh_visitor_has_hit(const oh_uses *uses, const oh_visitor *visitor)
{
    return visitor->trigger != OH_NONE && uses->rules->triggers[visitor->trigger].shape == OH_SHAPE_HIT;
}

bool oh_uses_hit_amount(const oh_uses *uses, const oh_visitor *visitor, const oh_node *node)
{
    if (node->op == OH_OP_FIELD &&
        (node->id == OH_WORD_AMOUNT || node->id == OH_WORD_DEALT || node->id == OH_WORD_OUTGOING))
        return oh_visitor_has_hit(uses, visitor);
    if (node->op == OH_OP_OWN_STATE)
        return uses->defs[visitor->def->index].from_hit[node->id];
    for (uint32_t i = 0; node->type != OH_TYPE_BOOLEAN && node->op != OH_OP_CALL && i < node->count; i++)
        if (oh_uses_hit_amount(uses, visitor, &node->args[i]))
            return true;
    return false;
}

static void note_state(oh_uses *uses, const oh_visitor *visitor, const oh_node *call)
{
    bool sets_own = call->id == OH_WORD_SET_STATE && call->args->op == OH_OP_SELF;
    const oh_def *holder = sets_own ? visitor->def : oh_node_product(call);
    const oh_node *record = holder ? oh_node_argument(call, OH_ARG_FIELDS) : NULL;
    for (uint32_t i = 0; record && record->op == OH_OP_RECORD && i < record->count; i++) {
        uint32_t field = oh_layout_find(&holder->state, record->constant.record->entries[i].name);
        uses->defs[holder->index].from_hit[field] |= oh_uses_hit_amount(uses, visitor, &record->args[i]);
    }
}

static void note_tags(oh_uses *uses, const oh_visitor *visitor, const oh_node *call)
{
    const oh_symbol *name = oh_node_name(call);
    const oh_node *tags = call->id == OH_WORD_CUE ? NULL : oh_node_argument(call, OH_ARG_TAGS);
    uint32_t bearers = call->id == OH_WORD_SPAWN || call->id == OH_WORD_ADD_TAG ? OH_TAG_ON_UNIT : OH_TAG_ON_HIT;
    if (name && (call->id == OH_WORD_ADD_TAG || call->id == OH_WORD_TAG))
        grant(uses, name->tag, bearers);
    if (tags && tags->op == OH_OP_CONSTANT)
        grant_all(uses, tags->constant.ids, bearers);
    for (uint32_t i = 0; tags && tags->op == OH_OP_IDS && i < tags->count; i++)
        if (tags->args[i].op == OH_OP_CONSTANT)
            grant(uses, tags->args[i].constant.symbol->tag, bearers);
    uint32_t tested = bearers_tested_by((oh_word_id)call->id);
    if (call->id == OH_WORD_IS_TAGGED && uses->rules->triggers[visitor->trigger].shape == OH_SHAPE_TAG_CHANGE)
        tested = OH_TAG_ON_UNIT;
    if (tested)
        test(uses, name, tested, call->place);
}

static void note_call(oh_uses *uses, const oh_visitor *visitor, const oh_node *call)
{
    const oh_symbol *name = oh_node_name(call);
    bool counts = call->id == OH_WORD_STACKS || (call->id == OH_WORD_REMOVE && oh_node_argument(call, OH_ARG_STACKS));
    note_state(uses, visitor, call);
    note_tags(uses, visitor, call);
    if (!name || !(name->meanings & OH_MEANS_EFFECT))
        return;
    oh_def_use *effect = &uses->defs[name->definition->index];
    effect->stacks_read |= counts || (!visitor->def && call->id == OH_WORD_FIND);
    effect->applied |= call->id == OH_WORD_APPLY && name->definition != visitor->def;
    if (visitor->def && call->id != OH_WORD_APPLY)
        PUSH(namings, (oh_naming){visitor->def->index, OH_NONE, name->definition->index});
}

static void note_node(oh_visitor *visitor, const oh_node *node)
{
    oh_uses *uses = visitor->user;
    if (node->op == OH_OP_CALL)
        note_call(uses, visitor, node);
    if (node->op == OH_OP_CONSTANT && node->type == OH_TYPE_TEXT && !node->param)
        use_freely(uses, node->constant.text);
    bool spends = node->op == OH_OP_CALL && node->id == OH_WORD_OWN_REMOVE && oh_node_argument(node, OH_ARG_STACKS);
    bool reads = node->op == OH_OP_FIELD && (node->id == OH_WORD_OWN_STACKS || node->id == OH_WORD_MESSAGE_STACKS);
    bool in_lua = node->op == OH_OP_FUNCTION && uses->functions[node->id].reads_stacks;
    if (!visitor->def || !(spends || reads || in_lua))
        return;
    oh_def_use *own = &uses->defs[visitor->def->index];
    own->stacks_read = true;
    own->reads_other_stacks |= in_lua || node->args->op != OH_OP_SELF;
}

static void note_keys(oh_uses *uses, const oh_def *def)
{
    grant_all(uses, def->tags, OH_TAG_ON_DEFINITION | (oh_def_is_body(def) ? OH_TAG_ON_UNIT : 0));
    grant_all(uses, def->grants, OH_TAG_ON_UNIT);
    test_all(uses, def->blocks, def->place);
    test_all(uses, def->cancels, def->place);
    test_all(uses, def->immune_to, def->place);
    test(uses, def->ability.targeting.hidden, OH_TAG_ON_UNIT, def->place);
    for (uint32_t i = 0; i < def->ai.choice_count; i++)
        test(uses, def->ai.choices[i].use, OH_TAG_ON_DEFINITION, def->ai.choices[i].rule.place);
    if (def->zone.aura)
        uses->defs[def->zone.aura->definition->index].applied = true;
}

bool oh_uses_add_scenarios(oh_uses *uses, const oh_rules *rules)
{
    const oh_program *program = oh_rules_own_program(rules);
    bool sound = true;
    for (uint32_t i = 0; sound && i < program->files.count; i++) {
        const oh_file *file = &program->files.items[i];
        if (rules == uses->rules ? file->declares_scenarios
                                 : oh_program_find(uses->rules->program, file->path) == OH_NONE)
            sound = oh_script_file_mentions(rules, i, hear, uses);
    }
    return sound && !uses->out_of_memory;
}

bool oh_uses_find(oh_uses *uses, const oh_rules *rules)
{
    *uses = (oh_uses){.rules = rules, .arena.allocator = rules->arena.allocator};
    uses->tag_bearers = OH_ARENA_NEW(&uses->arena, uint8_t, rules->tag_count);
    uses->defs = OH_ARENA_NEW(&uses->arena, oh_def_use, rules->def_count);
    uses->functions = OH_ARENA_NEW(&uses->arena, oh_function_use, rules->program->function_count);
    if (!uses->tag_bearers || !uses->defs || !uses->functions)
        return false;
    for (uint32_t i = 0; i < rules->def_count; i++) {
        uses->defs[i].from_hit = OH_ARENA_NEW(&uses->arena, bool, rules->defs[i].state.count);
        if (!uses->defs[i].from_hit)
            return false;
        note_keys(uses, &rules->defs[i]);
    }
    uses->out_of_memory |= !oh_script_function_mentions(rules, hear, uses);
    oh_visit_rules(&(oh_visitor){note_node, uses}, rules);
    for (uint32_t i = 0; i < uses->namings.count; i++) {
        oh_naming naming = uses->namings.items[i];
        uses->defs[naming.effect].stacks_read |= naming.def == OH_NONE ? uses->functions[naming.function].reads_stacks
                                                                       : uses->defs[naming.def].reads_other_stacks;
    }
    return !uses->out_of_memory;
}

void oh_uses_free(oh_uses *uses)
{
    OH_ARRAY_FREE(&uses->arena.allocator, uses->tests);
    OH_ARRAY_FREE(&uses->arena.allocator, uses->namings);
    oh_arena_free(&uses->arena);
}
