#include "rules/kinds.h"

#include "core/vector.h"

enum { UNSEEN, OPEN, CLOSED, DEEPEST_FORMULAS = 200 };

typedef struct graph {
    oh_rules *rules;
    oh_def *kind;
    oh_read_list *list;
    oh_report *report;
    uint8_t *marks;
    uint64_t *inputs; /* For each attribute, a set of all those that it follows. */
    uint32_t words;
    uint32_t path[DEEPEST_FORMULAS + 1];
    oh_id_list *computed, *foreign;
} graph;

static void add_formulas(const graph *g, uint32_t index)
{
    oh_reads_add(g->list, g->kind->unit.bases[index]);
    oh_reads_add(g->list, g->rules->attributes[index].min);
    oh_reads_add(g->list, g->rules->attributes[index].max);
}

static void report_cycle(const graph *g, uint32_t index, uint32_t depth)
{
    const oh_attribute_def *attributes = g->rules->attributes;
    uint32_t start = 0;
    while (start < depth && g->path[start] != index)
        start++;
    oh_text names = {.allocator = g->rules->arena.allocator};
    oh_place place = attributes[index].place;
    for (uint32_t i = start; i < depth; i++) {
        if (attributes[g->path[i]].role != OH_ROLE_MAXIMUM)
            oh_text_format(&names, "%s -> ", attributes[g->path[i]].name);
        if (g->kind->unit.bases[g->path[i]] != attributes[g->path[i]].base)
            place = g->kind->place;
    }
    if (start == depth)
        oh_report_error(g->report, OH_CODE_LIMIT, place, "attributes follow each other past the limit of %d deep",
                        DEEPEST_FORMULAS);
    else
        oh_report_error(g->report, OH_CODE_CYCLE, place, "these attributes form a cycle: %s%s; give one a plain base",
                        oh_text_string(&names), attributes[index].name);
    oh_text_free(&names);
}

static void visit(graph *g, uint32_t index, uint32_t depth)
{
    if (g->marks[index] == CLOSED)
        return;
    if (g->marks[index] == OPEN || depth == DEEPEST_FORMULAS) {
        report_cycle(g, index, depth);
        return;
    }
    g->marks[index] = OPEN;
    g->path[depth] = index;
    const oh_attribute_def *attribute = &g->rules->attributes[index];
    if (attribute->role == OH_ROLE_POOL) {
        visit(g, index + 1, depth + 1);
    } else if (oh_node_varies(g->kind->unit.bases[index]) || oh_node_varies(attribute->min) ||
               oh_node_varies(attribute->max)) {
        uint32_t first = g->list->reads.count;
        add_formulas(g, index);
        uint64_t *inputs = &g->inputs[(size_t)index * g->words];
        bool foreign = false;
        for (uint32_t i = first; i < g->list->reads.count; i++) {
            oh_read read = g->list->reads.items[i];
            if (!read.unit || read.unit->op != OH_OP_OWNER || read.attribute == OH_NONE) {
                foreign = true;
                continue;
            }
            visit(g, read.attribute, depth + 1);
            inputs[read.attribute / 64] |= (uint64_t)1 << read.attribute % 64;
            for (uint32_t word = 0; word < g->words; word++)
                inputs[word] |= g->inputs[(size_t)read.attribute * g->words + word];
        }
        g->list->reads.count = first;
        g->computed->ids[g->computed->count++] = index;
        if (foreign)
            g->foreign->ids[g->foreign->count++] = index;
    } else {
        double value = g->kind->unit.bases[index]->constant.number;
        g->kind->unit.cells[index] = oh_clamp(value, attribute->min ? attribute->min->constant.number : -INFINITY,
                                              attribute->max ? attribute->max->constant.number : INFINITY);
    }
    g->marks[index] = CLOSED;
}

static bool follows(const graph *g, uint32_t follower, uint32_t leader)
{
    return g->inputs[(size_t)follower * g->words + leader / 64] >> leader % 64 & 1;
}

static bool list_dependents(const graph *g)
{
    oh_unit_def *unit = &g->kind->unit;
    for (uint32_t index = 0; index < g->rules->attribute_count; index++) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < g->computed->count; i++)
            count += follows(g, g->computed->ids[i], index);
        if (!count)
            continue;
        oh_id_list *dependents = oh_id_list_make(&g->rules->arena, count);
        if (!dependents)
            return false;
        dependents->count = 0;
        for (uint32_t i = 0; i < g->computed->count; i++)
            if (follows(g, g->computed->ids[i], index))
                dependents->ids[dependents->count++] = g->computed->ids[i];
        unit->dependents[index] = dependents;
        unit->followed |= OH_TOPIC_ATTRIBUTE(index);
    }
    return true;
}

static bool link_attributes(oh_rules *rules, oh_def *kind, oh_read_list *list, oh_report *report)
{
    oh_unit_def *unit = &kind->unit;
    uint32_t count = rules->attribute_count;
    oh_arena scratch = {.allocator = rules->arena.allocator};
    graph g = {.rules = rules, .kind = kind, .list = list, .report = report, .words = count / 64 + 1};
    g.marks = OH_ARENA_NEW(&scratch, uint8_t, count);
    g.inputs = OH_ARENA_NEW(&scratch, uint64_t, (size_t)count * g.words);
    unit->computed = g.computed = oh_id_list_make(&rules->arena, count);
    unit->foreign = g.foreign = oh_id_list_make(&rules->arena, count);
    unit->bases = OH_ARENA_NEW(&rules->arena, const oh_node *, count);
    unit->cells = OH_ARENA_NEW(&rules->arena, double, rules->cell_count);
    unit->dependents = OH_ARENA_NEW(&rules->arena, const oh_id_list *, count);
    unit->prefilled = OH_ARENA_NEW(&rules->arena, double, rules->cell_count);
    unit->plain_bases = OH_ARENA_NEW(&rules->arena, double, count);
    bool sound = unit->prefilled && unit->plain_bases && g.marks && g.inputs && g.computed && g.foreign &&
                 unit->bases && unit->cells && unit->dependents;
    if (sound) {
        g.computed->count = g.foreign->count = 0;
        for (uint32_t i = 0; i < count; i++)
            unit->bases[i] = rules->attributes[i].base;
        for (uint32_t i = 0; i < unit->attributes.count; i++)
            unit->bases[unit->attributes.items[i].name->attribute] = unit->attributes.items[i].value;
        for (uint32_t i = 0; i < count; i++) {
            visit(&g, i, 0);
            bool plain = unit->bases[i] && !oh_node_varies(unit->bases[i]) && !rules->attributes[i].min &&
                         !rules->attributes[i].max;
            unit->plain_bases[i] = plain ? unit->cells[i] : NAN;
        }
        for (uint32_t i = 0; i < g.foreign->count; i++)
            add_formulas(&g, g.foreign->ids[i]);
        sound = list_dependents(&g);
    }
    oh_arena_free(&scratch);
    return sound;
}

static bool link_pools(oh_rules *rules, oh_def *kind)
{
    oh_unit_def *unit = &kind->unit;
    if (!unit->pools) {
        const oh_symbol *health = kind->kind == OH_KIND_UNIT ? oh_rules_find(rules, "Health", OH_MEANS_POOL) : NULL;
        oh_id_list *pools = oh_id_list_make(&rules->arena, health != NULL);
        if (!pools)
            return false;
        if (health)
            pools->ids[0] = health->attribute;
        unit->pools = pools;
    }
    for (uint32_t i = 0; i < unit->attributes.count; i++)
        unit->starts_pools |= (unit->attributes.items[i].name->meanings & OH_MEANS_POOL) != 0;
    unit->first_pool = unit->pools->count ? unit->pools->ids[0] : OH_NONE;
    unit->last_pool = unit->pools->count ? unit->pools->ids[unit->pools->count - 1] : OH_NONE;
    return true;
}

/* Both lists are sorted by name. A kind's own count of such an item stands, even when it is 0. */
static bool add_everyones_items(oh_rules *rules, oh_def *kind)
{
    static const oh_node one = {
        .op = OH_OP_CONSTANT, .type = OH_TYPE_NUMBER, .constant = {OH_TYPE_NUMBER, .number = 1}};
    const oh_id_list *everyone = rules->everyones_items;
    oh_amounts own = kind->items;
    oh_amounts all = {.items = OH_ARENA_NEW(&rules->arena, oh_amount, own.count + everyone->count)};
    if (!all.items)
        return false;
    uint32_t next = 0;
    for (uint32_t i = 0; i < everyone->count; i++) {
        const oh_def *item = &rules->defs[everyone->ids[i]];
        while (next < own.count && own.items[next].name->definition < item)
            all.items[all.count++] = own.items[next++];
        if (next == own.count || own.items[next].name->definition != item)
            all.items[all.count++] = (oh_amount){oh_rules_symbol(rules, item->name), &one};
    }
    while (next < own.count)
        all.items[all.count++] = own.items[next++];
    kind->items = all;
    return true;
}

void oh_explain_pool_too_full(const oh_attribute_def *pool, double amount, double most, oh_text *out)
{
    const oh_node *maximum = pool[1].base;
    oh_text_format(out, "'%s' would start at %s, above its maximum of %s; ", pool->name, OH_NUMBER(amount),
                   OH_NUMBER(most));
    oh_text_format(out, oh_node_varies(maximum) ? "set the attribute that the pool's 'max' reads instead"
                                                : "let the pool's 'max' read an attribute, and set that instead");
}

static bool may_be_modified_at_spawn(const oh_def *kind)
{
    bool modified = kind->modifier_count;
    for (uint32_t i = 0; i < kind->items.count; i++) {
        const oh_def *item = kind->items.items[i].name->definition;
        modified |= item->modifier_count || item->items.count;
    }
    return modified;
}

void oh_kind_check_starts(const oh_rules *rules, const oh_def *kind, oh_report *report)
{
    const oh_unit_def *unit = &kind->unit;
    if (!unit->starts_pools || !unit->prefilled || may_be_modified_at_spawn(kind))
        return;
    for (const oh_amount *start = unit->attributes.items; start < unit->attributes.items + unit->attributes.count;
         start++) {
        uint32_t pool = start->name->attribute;
        if (!(start->name->meanings & OH_MEANS_POOL) || start->value->constant.number <= unit->prefilled[pool + 1])
            continue;
        oh_text text = {.allocator = rules->arena.allocator};
        oh_explain_pool_too_full(&rules->attributes[pool], start->value->constant.number, unit->prefilled[pool + 1],
                                 &text);
        oh_report_error(report, OH_CODE_BAD_VALUE, start->value->place, "unit \"%s\": %s", kind->name,
                        oh_text_string(&text));
        oh_text_free(&text);
    }
}

bool oh_kind_link(oh_rules *rules, oh_def *kind, oh_read_list *list, oh_report *report)
{
    oh_unit_def *unit = &kind->unit;
    if (!link_pools(rules, kind) || !link_attributes(rules, kind, list, report) ||
        (kind->kind == OH_KIND_UNIT && !add_everyones_items(rules, kind)))
        return false;
    unit->has_body = kind->kind == OH_KIND_ENCOUNTER || unit->foreign->count || kind->rule_count ||
                     kind->modifier_count || kind->step_count || kind->state.count || kind->duration || kind->grants ||
                     kind->blocks || kind->immune_to || kind->cue || kind->cue_count || kind->ai.every || kind->limit ||
                     kind->retired;
    unit->reach = unit->radius;
    for (uint32_t i = 0; i < unit->hitbox_count; i++)
        if (unit->hitboxes[i].part)
            unit->reach = oh_max(unit->reach, oh_vec3_length(unit->hitboxes[i].offset) + unit->hitboxes[i].radius);
    return true;
}
