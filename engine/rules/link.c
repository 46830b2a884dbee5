/* Works out what follows from the definitions, so that the world never has to at run time. */
#include "rules/kinds.h"
#include "rules/shortcuts.h"

#include <stdlib.h>

/* Tags and attributes both start with their id. */
static bool tabulate(oh_rules *rules, const void *items, size_t size, uint32_t count, oh_id_table *table)
{
    uint64_t room = 64; /* So that an id has its tag's bit in a word as its own low bits. */
    while (room < count)
        room *= 2;
    uint64_t *ids = OH_ARENA_NEW(&rules->arena, uint64_t, room);
    for (uint64_t i = 0; ids && i < room; i++) {
        if (i < count)
            memcpy(&ids[i], (const char *)items + i * size, sizeof *ids);
        if (!ids[i])
            ids[i] = ~i; /* No id with this index equals it. */
    }
    *table = (oh_id_table){ids, room - 1};
    return ids != NULL;
}

static bool lay_out_units(oh_rules *rules)
{
    oh_id_list *pools = oh_id_list_make(&rules->arena, rules->attribute_count);
    oh_id_list *everyone = oh_id_list_make(&rules->arena, rules->def_count);
    if (!pools || !everyone)
        return false;
    pools->count = everyone->count = 0;
    rules->cell_count = rules->attribute_count;
    for (uint32_t i = 0; i < rules->attribute_count; i++) {
        oh_attribute_def *attribute = &rules->attributes[i];
        if (attribute->role != OH_ROLE_POOL)
            continue;
        pools->ids[pools->count++] = i;
        attribute->fitted_cell = rules->cell_count;
        rules->cell_count += attribute->on_max_change == OH_FIT_RATIO ? 2 : 1;
    }
    for (uint32_t i = 0; i < rules->def_count; i++)
        if (rules->defs[i].everyone)
            everyone->ids[everyone->count++] = i;
    rules->pools = pools;
    rules->everyones_items = everyone;
    rules->tag_words = (rules->tag_count + 63) / 64;
    return tabulate(rules, rules->tags, sizeof *rules->tags, rules->tag_count, &rules->tag_ids) &&
           tabulate(rules, rules->attributes, sizeof *rules->attributes, rules->attribute_count, &rules->attribute_ids);
}

static int compare_precedence(const oh_rule *a, const oh_rule *b)
{
    if (a->trigger != b->trigger)
        return a->trigger < b->trigger ? -1 : 1;
    if (a->priority != b->priority)
        return a->priority > b->priority ? -1 : 1;
    return b->marks_hit - a->marks_hit;
}

static int by_precedence(const void *a, const void *b)
{
    return compare_precedence(*(const oh_rule *const *)a, *(const oh_rule *const *)b);
}

static int by_order(const void *left, const void *right)
{
    const oh_rule *a = left;
    const oh_rule *b = right;
    int order = compare_precedence(a, b);
    return order ? order : (int)a->position - (int)b->position;
}

static int by_identity(const void *left, const void *right)
{
    const oh_rule *a = *(const oh_rule *const *)left;
    const oh_rule *b = *(const oh_rule *const *)right;
    return (a->identity > b->identity) - (a->identity < b->identity);
}

static void link_rule(oh_rules *rules, oh_def *def, oh_rule *rule, oh_rule **all)
{
    all[rules->rule_count++] = rule;
    rule->gated = rule->when || rule->unless || rule->chance || rule->cooldown;
    if (rule->trigger == OH_NONE)
        return;
    oh_audience audience = rules->triggers[rule->trigger].audience;
    rule->own_hits = def->kind == OH_KIND_ABILITY && audience == OH_HEARD_BY_ATTACKER;
    def->hears |= oh_trigger_bit(rule->trigger);
    if (audience == OH_HEARD_BY_SELF)
        return;
    rules->heard |= oh_trigger_bit(rule->trigger);
    if (!rule->wakes)
        def->traits |= OH_TRAIT_LISTENS;
}

static bool order_rules(oh_rules *rules, oh_rule **all, size_t count)
{
    qsort(all, count, sizeof(oh_rule *), by_precedence);
    oh_rule *crowd = NULL;
    for (size_t i = 0; i < count; i++) {
        if (!i || compare_precedence(all[i - 1], all[i])) {
            crowd = OH_ARENA_NEW(&rules->arena, oh_rule, 1);
            if (!crowd)
                return false;
            *crowd = (oh_rule){.trigger = all[i]->trigger, .order = i ? all[i - 1]->order + 1 : 0, .crowd = crowd};
        }
        all[i]->order = crowd->order;
        all[i]->crowd = crowd;
    }
    return true;
}

static bool link_rules(oh_rules *rules)
{
    size_t count = 0;
    for (uint32_t i = 0; i < rules->def_count; i++)
        count += rules->defs[i].rule_count + rules->defs[i].step_count + rules->defs[i].ai.choice_count;
    oh_rule **all = OH_ARENA_NEW(&rules->arena, oh_rule *, count);
    if (!all)
        return false;
    for (oh_def *def = rules->defs; def < rules->defs + rules->def_count; def++) {
        if (def->rule_count > 1)
            qsort(def->rules, def->rule_count, sizeof(oh_rule), by_order);
        for (uint32_t rank = 0; rank < def->rule_count + def->step_count; rank++) {
            oh_rule *rule = oh_rule_ranked(def, rank);
            rule->rank = rank;
            link_rule(rules, def, rule, all);
        }
        for (uint32_t i = 0; i < def->ai.choice_count; i++)
            link_rule(rules, def, &def->ai.choices[i].rule, all);
    }
    for (size_t i = 0; i < count; i++)
        if (!oh_rule_find_shortcuts(all[i], &rules->arena))
            return false;
    if (!order_rules(rules, all, count))
        return false;
    qsort(all, count, sizeof(oh_rule *), by_identity);
    rules->by_identity = (const oh_rule **)all;
    return true;
}

static void link_modifiers(oh_def *def, oh_read_list *list)
{
    for (oh_modifier *modifier = def->modifiers; modifier < def->modifiers + def->modifier_count; modifier++) {
        oh_reads_add(list, modifier->value);
        oh_reads_add(list, modifier->when);
        modifier->reads = oh_reads_take(list);
        modifier->adds = modifier->operation == OH_TERM_ADD && !modifier->bucket;
        oh_modifier_find_shortcut(modifier);
        modifier->is_last =
            modifier + 1 == def->modifiers + def->modifier_count || modifier[1].attribute != modifier->attribute;
        if (oh_node_varies(modifier->value) || oh_node_varies(modifier->when))
            def->traits |= OH_TRAIT_LIVE;
        /* Applying it again changes an override's rank, so even a constant one is live. */
        if (modifier->operation == OH_TERM_OVERRIDE)
            def->traits |= OH_TRAIT_RANKED | OH_TRAIT_LIVE;
    }
}

static bool link_definition(oh_rules *rules, oh_def *def, oh_read_list *list, oh_report *report)
{
    if (def->stacking.mode == OH_STACK_SEPARATE || def->stacking.per == OH_PER_SOURCE || oh_def_is_placed(def))
        def->traits |= OH_TRAIT_CROWDS;
    if (def->modifier_count)
        link_modifiers(def, list);
    if (oh_def_is_body(def) && !oh_kind_link(rules, def, list, report))
        return false;
    const oh_node *conditions[] = {def->active_while, def->ends_when, def->won_when, def->lost_when};
    for (size_t i = 0; i < OH_COUNT(conditions) + def->step_count; i++) {
        const oh_node *condition =
            i < OH_COUNT(conditions) ? conditions[i] : def->steps[i - OH_COUNT(conditions)].until;
        oh_reads_add(list, condition);
        if (condition || def->kind == OH_KIND_ENCOUNTER)
            def->traits |= OH_TRAIT_LIVE | OH_TRAIT_CONDITIONS;
    }
    for (uint32_t i = 0; i < def->modifier_count; i++) {
        oh_reads_add(list, def->modifiers[i].value);
        oh_reads_add(list, def->modifiers[i].when);
    }
    oh_reads_add(list, def->ability.cooldown);
    oh_reads_add(list, def->ability.charges);
    oh_reads_add(list, def->ability.recharge_while);
    def->reads = oh_reads_take(list);
    if (def->reads.count || def->kind == OH_KIND_ABILITY)
        def->traits |= OH_TRAIT_LIVE;
    bool holds = !oh_def_is_body(def) && (def->items.count || def->ability_count);
    if (holds || def->grants || def->blocks || def->cancels || def->immune_to || def->ai.every)
        def->traits |= OH_TRAIT_EQUIPS;
    if (!report->error_count) {
        oh_def_find_shortcuts(rules, def);
        oh_kind_check_starts(rules, def, report);
    }
    return !oh_def_is_placed(def) || oh_def_cast_silhouette(rules, def);
}

void oh_rules_link(oh_rules *rules, oh_report *report)
{
    oh_read_list list = {.rules = rules};
    bool sound = lay_out_units(rules) && link_rules(rules) && link_definition(rules, &rules->blank_kind, &list, report);
    for (uint32_t i = 0; sound && i < rules->def_count; i++)
        sound = link_definition(rules, &rules->defs[i], &list, report);
    if (sound && !report->error_count)
        sound = oh_rules_find_shortcuts(rules);
    for (uint32_t i = 0; i < rules->slot_count; i++) {
        oh_reads_add(&list, rules->slots[i].charges);
        oh_reads_add(&list, rules->slots[i].cooldown);
        rules->slots[i].reads = oh_reads_take(&list);
    }
    report->out_of_memory |= !sound || list.failed;
    OH_ARRAY_FREE(&rules->arena.allocator, list.reads);
}
