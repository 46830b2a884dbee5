/* The compiler's entry: sorts the declarations, and reads those that are not definitions or tags. */
#include "rules/compile/schema.h"

#include <stdlib.h>

enum { MOST_ATTRIBUTES = 4096, MOST_DEFINITIONS = 1 << OH_ID_INDEX_BITS };

#define PUBLIC OH_KEY("public", CONSTANT, BOOLEAN, oh_attribute_def, is_public, "A server tells other players of it.")

const oh_key oh_attribute_keys[] = {
    {OH_DESCRIPTION},
    {OH_KEY("base", OF_UNIT, NUMBER, oh_attribute_def, base, "Its value before modifiers. The default is 0.")},
    {OH_KEY("min", OF_UNIT, NUMBER, oh_attribute_def, min, "The least that anyone reads.")},
    {OH_KEY("max", OF_UNIT, NUMBER, oh_attribute_def, max, "The most that anyone reads.")},
    {PUBLIC},
    {0}};

const oh_key oh_pool_keys[] = {
    {OH_DESCRIPTION},
    {OH_KEY("max", OF_UNIT, NUMBER, oh_attribute_def, max, "The most that it holds."), .range = OH_RANGE_NOT_NEGATIVE},
    {OH_KEY("start", OF_UNIT, NUMBER, oh_attribute_def, base, "What it holds at spawn. The default is its max.")},
    {OH_CHOICE("on_max_change", oh_attribute_def, on_max_change, "What it does when its max moves.", "clamp", "ratio",
               "shift")},
    {PUBLIC},
    {0}};

const oh_key oh_bucket_keys[] = {
    {OH_DESCRIPTION}, {OH_CHOICE("keep", oh_bucket, keep, "Which members count.", "highest", "lowest", "sum")}, {0}};

const oh_key oh_slot_keys[] = {
    {OH_DESCRIPTION},
    {OH_KEY("charges", OF_UNIT, NUMBER, oh_slot_def, charges, "Added to the charges of what is bound here.")},
    {OH_KEY("cooldown", OF_UNIT, NUMBER, oh_slot_def, cooldown, "Multiplies the cooldown of what is bound here."),
     .range = OH_RANGE_NOT_NEGATIVE},
    {0}};

const oh_key oh_limit_keys[] = {
#define X(key, standard, greatest, meaning)                                                                            \
    {OH_KEY(#key, CONSTANT, NUMBER, oh_rules, limits.key, meaning), .range = OH_RANGE_REACH},
    OH_LIMITS(X)
#undef X
        {0}};

const oh_key oh_project_keys[] = {
    {OH_DESCRIPTION},
    {.name = "limits", .form = OH_KEY_TABLE, .keys = oh_limit_keys, .meaning = "Limits, in place of the defaults."},
    {0}};

/* Forms that share a namespace have the same one. */
static uint32_t family(uint32_t form)
{
    if (form < OH_KIND_COUNT)
        return 0;
    return form == OH_FORM_POOL ? OH_FORM_ATTRIBUTE : form;
}

static int compare_names(const oh_declaration *a, const oh_declaration *b)
{
    if (family(a->form) != family(b->form))
        return family(a->form) < family(b->form) ? -1 : 1;
    int names = a->name ? strcmp(a->name, b->name) : 0;
    if (names || family(a->form) != 0)
        return names;
    return (a->form >= OH_KIND_UNIT) - (b->form >= OH_KIND_UNIT);
}

static int compare(const void *left, const void *right)
{
    const oh_declaration *a = left;
    const oh_declaration *b = right;
    int order = compare_names(a, b);
    if (order)
        return order;
    if (a->layer != b->layer)
        return a->layer > b->layer ? -1 : 1;
    order = strcmp(a->place.file, b->place.file);
    return order ? order : a->place.line - b->place.line;
}

static uint32_t drop_repeats(oh_compiler *c, oh_declaration *declarations, uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const oh_declaration *first = kept ? &declarations[kept - 1] : NULL;
        c->declaration = &declarations[i];
        if (!first || !first->name || compare_names(first, c->declaration) != 0)
            declarations[kept++] = declarations[i];
        else if (first->layer == c->declaration->layer)
            oh_compile_error(c, OH_CODE_DUPLICATE, c->declaration->place,
                             " is defined twice: it is also the %s at %s:%d; rename or remove one",
                             oh_form_name(first->form), first->place.file, (int)first->place.line);
    }
    return kept;
}

static void read_keys(oh_compiler *c, const oh_declaration *declaration, const oh_key *keys, void *target)
{
    c->declaration = declaration;
    c->context = (oh_context){.trigger = OH_NONE, .stage = OH_NONE, .live = true};
    oh_compile_only_keys(c, declaration->body, declaration->name, declaration->place);
    oh_compile_keys(c, declaration->body, keys, target, NULL);
}

static void need_key(oh_compiler *c, const char *key, const char *example)
{
    if (!oh_syntax_entry(c->declaration->body, key))
        oh_compile_error(c, OH_CODE_MISSING_KEY, c->declaration->place, " needs the key '%s', as { %s = %s }", key, key,
                         example);
}

struct run {
    oh_declaration *items;
    uint32_t count;
};

static oh_symbol *declare(oh_compiler *c, const oh_declaration *declaration, uint32_t meaning)
{
    c->declaration = declaration;
    oh_symbol *symbol = oh_rules_intern(c->rules, declaration->name);
    c->report->out_of_memory |= !symbol;
    if (symbol)
        symbol->meanings |= meaning;
    return symbol;
}

static void declare_attributes(oh_compiler *c, struct run run)
{
    oh_rules *rules = c->rules;
    rules->attributes = OH_COMPILE_NEW(c, oh_attribute_def, 2 * run.count);
    for (uint32_t i = 0; rules->attributes && i < run.count; i++) {
        bool pool = run.items[i].form == OH_FORM_POOL;
        uint32_t meaning = pool ? OH_MEANS_POOL : OH_MEANS_ATTRIBUTE;
        oh_symbol *symbol = declare(c, &run.items[i], meaning);
        if (!symbol)
            return;
        if (symbol->words[OH_SHAPE_UNIT])
            oh_compile_error(c, OH_CODE_DUPLICATE, run.items[i].place, "units already have a '%s'; choose another name",
                             symbol->name);
        if (i == MOST_ATTRIBUTES)
            oh_compile_error(c, OH_CODE_LIMIT, run.items[i].place, "attributes pass the limit of %d", MOST_ATTRIBUTES);
        if (pool && rules->attribute_count - i == OH_MOST_POOLS)
            oh_compile_error(c, OH_CODE_LIMIT, run.items[i].place, "pools pass the limit of %d", OH_MOST_POOLS);
        symbol->attribute = rules->attribute_count;
        oh_attribute_def attribute = {.id = oh_rules_id(symbol, meaning, symbol->attribute),
                                      .role = pool ? OH_ROLE_POOL : OH_ROLE_PLAIN,
                                      .name = symbol->name,
                                      .place = run.items[i].place};
        rules->attributes[rules->attribute_count++] = attribute;
        if (pool)
            rules->attributes[rules->attribute_count++] = (oh_attribute_def){
                .role = OH_ROLE_MAXIMUM, /* No id finds it. */ .name = symbol->name, .place = attribute.place};
    }
}

static void compile_attributes(oh_compiler *c, struct run run)
{
    static const oh_node zero = {.op = OH_OP_CONSTANT, .type = OH_TYPE_NUMBER, .constant.type = OH_TYPE_NUMBER};
    oh_attribute_def *attribute = c->rules->attributes;
    for (uint32_t i = 0; i < run.count; i++, attribute++) {
        bool pool = attribute->role == OH_ROLE_POOL;
        read_keys(c, &run.items[i], pool ? oh_pool_keys : oh_attribute_keys, attribute);
        if (pool) {
            need_key(c, "max", "100");
            attribute[1].base = attribute->max;
            attribute[1].min = &zero;
            attribute++->max = NULL;
        }
        if (!attribute->base)
            attribute->base = &zero;
        if (attribute->min && attribute->max && attribute->min->op == OH_OP_CONSTANT &&
            attribute->max->op == OH_OP_CONSTANT && attribute->min->constant.number > attribute->max->constant.number)
            oh_compile_error(c, OH_CODE_BAD_VALUE, attribute->place, "its 'min' is above its 'max'; swap them");
    }
}

static void compile_buckets(oh_compiler *c, struct run run)
{
    oh_rules *rules = c->rules;
    rules->buckets = OH_COMPILE_NEW(c, oh_bucket, run.count);
    for (uint32_t i = 0; rules->buckets && i < run.count; i++) {
        oh_symbol *symbol = declare(c, &run.items[i], OH_MEANS_BUCKET);
        if (!symbol)
            return;
        symbol->bucket = &rules->buckets[rules->bucket_count++];
        rules->buckets[i].name = symbol->name;
        read_keys(c, &run.items[i], oh_bucket_keys, &rules->buckets[i]);
    }
}

static void declare_slots(oh_compiler *c, struct run run)
{
    oh_rules *rules = c->rules;
    rules->slots = OH_COMPILE_NEW(c, oh_slot_def, run.count);
    for (uint32_t i = 0; rules->slots && i < run.count; i++) {
        oh_symbol *symbol = declare(c, &run.items[i], OH_MEANS_SLOT);
        if (!symbol)
            return;
        if (symbol->meanings & OH_MEANS_ABILITY)
            oh_compile_error(c, OH_CODE_DUPLICATE, run.items[i].place,
                             " has the name of an ability, so activate could mean either; rename one");
        symbol->slot = &rules->slots[rules->slot_count++];
        rules->slots[i] = (oh_slot_def){.name = symbol->name, .id = oh_rules_id(symbol, OH_MEANS_SLOT, i)};
    }
}

static void compile_plain_fields(oh_compiler *c, const oh_entry *entries, uint32_t count, oh_layout *layout)
{
    c->context = (oh_context){.trigger = OH_NONE, .stage = OH_NONE, .live = true};
    oh_compile_declare_fields(c, entries, count, layout);
    for (uint32_t i = 0; i < count && i < layout->count; i++) {
        oh_field_def *field = &layout->fields[i];
        if (oh_compile_field(c, field, &entries[i]) && field->start && field->start->op != OH_OP_CONSTANT)
            oh_compile_error(c, OH_CODE_WRONG_TYPE, entries[i].place, "'%s' needs a plain starting value", field->name);
    }
}

static void compile_events(oh_compiler *c, struct run run)
{
    oh_rules *rules = c->rules;
    oh_trigger_def *triggers = OH_COMPILE_NEW(c, oh_trigger_def, rules->trigger_count + run.count);
    if (!triggers)
        return;
    rules->triggers = memcpy(triggers, rules->triggers, rules->trigger_count * sizeof *triggers);
    for (uint32_t i = 0; i < run.count; i++) {
        const oh_declaration *event = c->declaration = &run.items[i];
        if (oh_rules_find(rules, event->name, OH_MEANS_TRIGGER) ||
            oh_key_find(oh_definition_keys, event->name, UINT32_MAX)) {
            oh_compile_error(c, OH_CODE_DUPLICATE, event->place,
                             " has the name of a built-in event or key; choose another");
            continue;
        }
        oh_symbol *symbol = declare(c, event, OH_MEANS_SIGNAL);
        if (!symbol)
            return;
        symbol->trigger = rules->trigger_count++;
        oh_trigger_def *trigger = &triggers[symbol->trigger];
        *trigger = (oh_trigger_def){.name = symbol->name,
                                    .shape = OH_SHAPE_SIGNAL,
                                    .audience = OH_HEARD_BY_UNIT,
                                    .meaning = "",
                                    .id = oh_rules_id(symbol, OH_MEANS_SIGNAL, symbol->trigger)};
        oh_compile_only_keys(c, event->body, event->name, event->place);
        compile_plain_fields(c, event->body->entries, event->body->entry_count, &trigger->fields);
    }
}

/* Several files may declare hit fields. The declarations come latest layer first. */
static void compile_hit_fields(oh_compiler *c, struct run run)
{
    static const oh_syntax none = {.kind = OH_SYNTAX_TABLE};
    const oh_syntax *all = &none;
    for (uint32_t i = 0; all && i < run.count; i++) {
        const oh_syntax *body = run.items[i].body;
        c->declaration = &run.items[i];
        oh_compile_only_keys(c, body, "hit_fields", run.items[i].place);
        oh_syntax *joined = OH_ARENA_NEW(c->scratch, oh_syntax, 1);
        oh_entry *entries = OH_ARENA_NEW(c->scratch, oh_entry, all->entry_count + body->entry_count);
        if (!joined || !entries) {
            oh_compile_out_of_memory(c);
            return;
        }
        uint32_t count = 0;
        for (; count < all->entry_count; count++)
            entries[count] = all->entries[count];
        for (uint32_t j = 0; j < body->entry_count; j++) {
            const oh_entry *entry = &body->entries[j];
            if (entry->value->kind == OH_SYNTAX_REQUIRED)
                oh_compile_error(c, OH_CODE_MISPLACED, entry->place, "'%s' needs a starting value", entry->key);
            else if (!oh_syntax_entry(all, entry->key))
                entries[count++] = *entry;
            for (uint32_t k = 0; k < i; k++)
                if (run.items[k].layer == run.items[i].layer && oh_syntax_entry(run.items[k].body, entry->key))
                    oh_compile_error(c, OH_CODE_DUPLICATE, entry->place, "'%s' is defined twice: also at %s:%d",
                                     entry->key, run.items[k].place.file, (int)run.items[k].place.line);
        }
        oh_entries_sort(entries, count);
        *joined = (oh_syntax){.kind = OH_SYNTAX_TABLE, .entries = entries, .entry_count = count};
        all = joined;
    }
    compile_plain_fields(c, all->entries, all->entry_count, &c->rules->hit_fields);
}

static void compile_runs(oh_compiler *c, const struct run *runs)
{
    const bool *stopped = &c->report->out_of_memory;
    oh_compile_tags(c, runs[OH_FORM_TAGS].items, runs[OH_FORM_TAGS].count);
    if (*stopped || !oh_compile_declare_definitions(c, runs[0].items, runs[0].count))
        return;
    declare_attributes(c, runs[OH_FORM_ATTRIBUTE]);
    declare_slots(c, runs[OH_FORM_SLOT]);
    compile_buckets(c, runs[OH_FORM_BUCKET]);
    compile_events(c, runs[OH_FORM_EVENT]);
    compile_hit_fields(c, runs[OH_FORM_HIT_FIELDS]);
    if (!*stopped)
        oh_compile_definitions(c, runs[0].items, runs[0].count);
    if (*stopped)
        return;
    c->def = NULL;
    compile_attributes(c, runs[OH_FORM_ATTRIBUTE]);
    for (uint32_t i = 0; i < runs[OH_FORM_SLOT].count; i++)
        read_keys(c, &runs[OH_FORM_SLOT].items[i], oh_slot_keys, &c->rules->slots[i]);
}

static void summarise(oh_compiler *c, const oh_declaration *declarations, uint32_t count)
{
    oh_rules *rules = c->rules;
    rules->summaries = OH_COMPILE_NEW(c, oh_summary, count);
    for (const oh_declaration *each = declarations; rules->summaries && count && each < declarations + count; each++)
        if (each->name)
            rules->summaries[rules->summary_count++] =
                (oh_summary){each->form, oh_compile_string(c, each->name), each->body->fingerprint, each->place};
    if (rules->summaries)
        qsort(rules->summaries, rules->summary_count, sizeof(oh_summary), oh_summary_order);
}

void oh_compile(oh_rules *rules, oh_declaration *declarations, uint32_t count, oh_arena *scratch, oh_report *report)
{
    oh_compiler c = {.rules = rules, .report = report, .scratch = scratch, .text.allocator = scratch->allocator};
    if (count > MOST_DEFINITIONS - OH_BUILT_IN_TRIGGERS) {
        oh_report_error(report, OH_CODE_LIMIT, declarations->place, "declarations pass the limit of a million");
        return;
    }
    if (count)
        qsort(declarations, count, sizeof *declarations, compare);
    count = drop_repeats(&c, declarations, count);
    oh_compile_aim_tweaks(&c, declarations, count);
    struct run runs[OH_FORM_COUNT] = {{0}};
    for (uint32_t i = count; i-- > 0;) {
        runs[family(declarations[i].form)].items = &declarations[i];
        runs[family(declarations[i].form)].count++;
    }
    compile_runs(&c, runs);
    summarise(&c, declarations, count);
    oh_text_free(&c.text);
    if (!report->out_of_memory && runs[OH_FORM_ATTRIBUTE].count <= MOST_ATTRIBUTES)
        oh_rules_link(rules, report);
}

void oh_compile_project(oh_rules *rules, const oh_declaration *project, oh_report *report)
{
    oh_arena scratch = {.allocator = rules->arena.allocator};
    oh_compiler c = {.rules = rules, .report = report, .scratch = &scratch, .text.allocator = scratch.allocator};
    read_keys(&c, project, oh_project_keys, rules);
    rules->name = oh_compile_string(&c, project->name);
    oh_limits_fit(&rules->limits, &rules->ceiling, project->place, report);
    oh_text_free(&c.text);
    oh_arena_free(&scratch);
}
