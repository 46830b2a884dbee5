/* The keys of a definition whose values are lists or maps: modifiers, items, abilities, costs, cues and hitboxes. */
#include "rules/compile/schema.h"

/* Loading a save compares each of a definition's items and abilities with all that it had. */
static bool is_short_enough(oh_compiler *c, const oh_entry *entry)
{
    enum { MOST = 1000 };
    bool fits = entry->value->count + entry->value->entry_count <= MOST;
    if (!fits)
        oh_compile_error(c, OH_CODE_LIMIT, entry->place, "its %s pass the limit of %d", entry->key, MOST);
    return fits;
}

void oh_read_stacking(oh_compiler *c, const oh_entry *entry, void *target)
{
    oh_def *def = target;
    if (entry->value->kind == OH_SYNTAX_TABLE) {
        def->stacking.mode = OH_STACK_COUNTED;
        oh_compile_subtable(c, entry, oh_stacking_keys, def);
    } else if (oh_syntax_is(entry->value, OH_TYPE_TEXT) && strcmp(entry->value->value.text, "separate") == 0) {
        def->stacking.mode = OH_STACK_SEPARATE;
    } else {
        oh_compile_error(c, OH_CODE_BAD_VALUE, entry->place,
                         "'stacking' must be \"separate\" or a table, such as { limit = 3 }");
    }
}

/* The one unnamed value that leads a table such as { "Power", add = 1 }. */
static const char *leading_name(oh_compiler *c, const oh_syntax *table, const char *example, oh_place place)
{
    if (table->kind == OH_SYNTAX_TABLE && table->count == 1 && oh_syntax_is(table->items[0], OH_TYPE_TEXT))
        return table->items[0]->value.text;
    oh_compile_error(c, OH_CODE_WRONG_TYPE, place, "each entry is a table that starts with one name, as in %s",
                     example);
    return NULL;
}

static bool expect_list(oh_compiler *c, const oh_entry *entry, const char *example)
{
    return (entry->value->kind == OH_SYNTAX_TABLE && !entry->value->entry_count) ||
           oh_compile_error(c, OH_CODE_WRONG_TYPE, entry->place, "'%s' is a list of tables, as in %s", entry->key,
                            example);
}

typedef struct modifier_keys {
    const oh_node *values[OH_TERM_OVERRIDE + 1];
    const oh_node *when;
    const oh_symbol *bucket;
    double priority;
} modifier_keys;

#define OPERATION(word, kind, text) OH_KEY(word, LIVE, NUMBER, modifier_keys, values[OH_TERM_##kind], text)

const oh_key oh_modifier_keys[] = {
    {OPERATION("add", ADD, "Added to the base.")},
    {OPERATION("increase", INCREASE, "Summed with the other increases: 0.2 is 20% more.")},
    {OPERATION("divisor", DIVISOR, "Summed with the other divisors: 1 halves.")},
    {OPERATION("multiply", MULTIPLY, "A factor of its own.")},
    {OPERATION("add_final", ADD_FINAL, "Added after every factor.")},
    {OPERATION("override", OVERRIDE, "Replaces the result.")},
    {OH_KEY("when", LIVE, BOOLEAN, modifier_keys, when, "It counts only while this holds.")},
    {OH_KEY("bucket", CONSTANT, NAME, modifier_keys, bucket, "It competes with its like in this bucket."),
     .names = OH_MEANS_BUCKET},
    {OH_KEY("priority", CONSTANT, NUMBER, modifier_keys, priority, "The highest override wins.")},
    {0}};

/* Keeps them sorted by attribute, and otherwise as written. */
static void add_modifier(oh_def *def, oh_modifier modifier)
{
    uint32_t at = def->modifier_count++;
    for (; at > 0 && def->modifiers[at - 1].attribute > modifier.attribute; at--)
        def->modifiers[at] = def->modifiers[at - 1];
    def->modifiers[at] = modifier;
}

static void read_modifier(oh_compiler *c, const oh_syntax *table, oh_place place, oh_def *def)
{
    const char *name = leading_name(c, table, "modifiers = { { \"Power\", add = 5 } }", place);
    if (!name)
        return;
    uint32_t errors = c->report->error_count;
    const oh_symbol *attribute = NULL;
    if (oh_rules_find(c->rules, name, OH_MEANS_POOL))
        oh_compile_error(c, OH_CODE_WRONG_TYPE, place,
                         "'%s' is a pool, which takes no modifiers; modify the attribute behind its max, or use change",
                         name);
    else
        attribute = oh_compile_lookup(c, name, OH_MEANS_ATTRIBUTE, place);
    modifier_keys keys = {0};
    oh_compile_keys(c, table, oh_modifier_keys, &keys, "modifiers");
    if (!attribute || c->report->error_count > errors)
        return;
    uint32_t before = def->modifier_count;
    for (oh_term_kind operation = OH_TERM_ADD; operation <= OH_TERM_OVERRIDE; operation++)
        if (keys.values[operation])
            add_modifier(def, (oh_modifier){.def = def,
                                            .value = keys.values[operation],
                                            .when = keys.when,
                                            .bucket = keys.bucket ? keys.bucket->bucket : NULL,
                                            .attribute = attribute->attribute,
                                            .operation = operation,
                                            .priority = keys.priority,
                                            .place = place});
    if (def->modifier_count == before)
        oh_compile_error(c, OH_CODE_MISSING_KEY, place,
                         "the modifier of '%s' needs add, increase, divisor, multiply, add_final or override", name);
}

void oh_read_modifiers(oh_compiler *c, const oh_entry *entry, void *target)
{
    oh_def *def = target;
    const oh_syntax *list = entry->value;
    if (!expect_list(c, entry, "modifiers = { { \"Power\", add = 5 } }"))
        return;
    size_t room = 0;
    for (uint32_t i = 0; i < list->count; i++)
        room += list->items[i]->entry_count;
    if (!is_short_enough(c, entry))
        return;
    def->modifiers = OH_COMPILE_NEW(c, oh_modifier, room);
    for (uint32_t i = 0; def->modifiers && i < list->count; i++)
        read_modifier(c, list->items[i], oh_place_of(list->items[i], entry->place), def);
}

static void add_amount(oh_compiler *c, const oh_entry *entry, const oh_key *key, oh_amounts *amounts)
{
    oh_amount amount = {.name = oh_compile_lookup(c, entry->key, key->names, entry->place)};
    oh_key named = *key;
    named.name = entry->key;
    oh_compile_key(c, &named, entry, &amount);
    if (!amount.name || !amount.value)
        return;
    uint32_t at = 0;
    while (at < amounts->count && strcmp(amounts->items[at].name->name, entry->key) < 0)
        at++;
    if (at == amounts->count || amounts->items[at].name != amount.name)
        memmove(&amounts->items[at + 1], &amounts->items[at], (amounts->count++ - at) * sizeof amount);
    amounts->items[at] = amount;
}

static void read_amounts(oh_compiler *c, const oh_entry *entry, const oh_key *key, oh_amounts *amounts)
{
    static const oh_syntax one = {.kind = OH_SYNTAX_CONSTANT, .value = {.type = OH_TYPE_NUMBER, .number = 1}};
    const oh_syntax *table = entry->value;
    bool may_list = key->names == OH_MEANS_ITEM;
    if (!(may_list ? oh_compile_expect_table : oh_compile_only_keys)(c, table, entry->key, entry->place) ||
        (may_list && !is_short_enough(c, entry)))
        return;
    amounts->items = OH_COMPILE_NEW(c, oh_amount, table->count + table->entry_count);
    for (uint32_t i = 0; amounts->items && i < table->count; i++) {
        const oh_syntax *name = table->items[i];
        if (oh_syntax_is(name, OH_TYPE_TEXT))
            add_amount(c, &(oh_entry){name->value.text, &one, oh_place_of(name, entry->place)}, key, amounts);
        else
            oh_compile_error(c, OH_CODE_WRONG_TYPE, entry->place,
                             "'items' takes names, as { \"Name\" } or { Name = 2 }");
    }
    for (uint32_t i = 0; amounts->items && i < table->entry_count; i++)
        add_amount(c, &table->entries[i], key, amounts);
}

void oh_read_items(oh_compiler *c, const oh_entry *entry, void *target)
{
    static const oh_key count = {OH_KEY("", FORMULA, NUMBER, oh_amount, value, ""), .names = OH_MEANS_ITEM,
                                 .range = OH_RANGE_COUNT};
    oh_def *def = target;
    oh_context outer = c->context;
    c->context.self = def->kind == OH_KIND_UNIT ? OH_SELF_UNIT : OH_SELF_INSTANCE;
    read_amounts(c, entry, &count, &def->items);
    c->context = outer;
    for (uint32_t i = 0; def->kind != OH_KIND_UNIT && i < def->items.count; i++)
        if (def->items.items[i].value->op != OH_OP_CONSTANT)
            oh_compile_error(c, OH_CODE_WRONG_TYPE, entry->place, "the count of '%s' must be a plain number",
                             def->items.items[i].name->name);
}

void oh_read_attributes(oh_compiler *c, const oh_entry *entry, void *target)
{
    static const oh_key base = {OH_KEY("", OF_UNIT, NUMBER, oh_amount, value, ""), .names = OH_MEANS_STAT};
    c->context.live = true;
    read_amounts(c, entry, &base, &((oh_def *)target)->unit.attributes);
    c->context.live = false;
}

void oh_read_cost(oh_compiler *c, const oh_entry *entry, void *target)
{
    static const oh_key price = {OH_KEY("", FORMULA, NUMBER, oh_amount, value, ""), .names = OH_MEANS_STAT,
                                 .range = OH_RANGE_NOT_NEGATIVE};
    read_amounts(c, entry, &price, &((oh_def *)target)->ability.cost);
}

static void add_binding(oh_compiler *c, const oh_syntax *name, const char *slot_name, oh_place place, oh_def *def)
{
    if (oh_syntax_is_false(name))
        return;
    if (!oh_syntax_is(name, OH_TYPE_TEXT)) {
        oh_compile_error(c, OH_CODE_WRONG_TYPE, place,
                         "'abilities' takes names, as { \"Name\" } or { Slot = \"Name\" }");
        return;
    }
    const oh_symbol *slot = slot_name ? oh_compile_lookup(c, slot_name, OH_MEANS_SLOT, place) : NULL;
    const oh_symbol *ability = oh_compile_lookup(c, name->value.text, OH_MEANS_ABILITY, place);
    if (ability)
        def->abilities[def->ability_count++] = (oh_binding_def){ability->definition, slot ? slot->slot : NULL};
}

void oh_read_abilities(oh_compiler *c, const oh_entry *entry, void *target)
{
    oh_def *def = target;
    const oh_syntax *table = entry->value;
    if (!oh_compile_expect_table(c, table, entry->key, entry->place) || !is_short_enough(c, entry))
        return;
    def->abilities = OH_COMPILE_NEW(c, oh_binding_def, table->count + table->entry_count);
    for (uint32_t i = 0; def->abilities && i < table->count; i++)
        add_binding(c, table->items[i], NULL, oh_place_of(table->items[i], entry->place), def);
    for (uint32_t i = 0; def->abilities && i < table->entry_count; i++)
        add_binding(c, table->entries[i].value, table->entries[i].key, table->entries[i].place, def);
}

const oh_key oh_cue_keys[] = {
    {OH_KEY("play", CONSTANT, TEXT, oh_cue_variant, play, "The cue to raise in its place.")},
    {OH_KEY("tags", CONSTANT, TAGS, oh_cue_variant, tags, "All must be present. The most specific variant wins.")},
    {0}};

void oh_read_cues(oh_compiler *c, const oh_entry *entry, void *target)
{
    static const char example[] = "cues = { { \"Step\", play = \"StepWet\", tags = { \"Ground.Wet\" } } }";
    oh_def *def = target;
    if (!expect_list(c, entry, example))
        return;
    def->cues = OH_COMPILE_NEW(c, oh_cue_variant, entry->value->count);
    for (uint32_t i = 0; def->cues && i < entry->value->count; i++) {
        const oh_syntax *table = entry->value->items[i];
        oh_place place = oh_place_of(table, entry->place);
        const char *name = leading_name(c, table, example, place);
        if (!name)
            continue;
        oh_cue_variant *variant = &def->cues[def->cue_count++];
        variant->cue = oh_compile_string(c, name);
        oh_compile_keys(c, table, oh_cue_keys, variant, "cues");
        if (!oh_syntax_entry(table, "play"))
            oh_compile_error(c, OH_CODE_MISSING_KEY, place, "the variant of '%s' needs 'play'", name);
    }
}

const oh_key oh_hitbox_keys[] = {
    {OH_KEY("offset", CONSTANT, POINT, oh_hitbox, offset, "{ forward, right, up } from the unit.")},
    {OH_KEY("radius", CONSTANT, NUMBER, oh_hitbox, radius, "Metres."), .range = OH_RANGE_NOT_NEGATIVE},
    {OH_KEY("part", CONSTANT, BOOLEAN, oh_hitbox, part, "It can be struck, and is then named by hit.part.")},
    {0}};

void oh_read_hitboxes(oh_compiler *c, const oh_entry *entry, void *target)
{
    oh_unit_def *unit = &((oh_def *)target)->unit;
    const oh_syntax *table = entry->value;
    if (!oh_compile_only_keys(c, table, entry->key, entry->place))
        return;
    unit->hitboxes = OH_COMPILE_NEW(c, oh_hitbox, table->entry_count);
    for (uint32_t i = 0; unit->hitboxes && i < table->entry_count; i++) {
        const oh_entry *box = &table->entries[i];
        if (oh_syntax_is_false(box->value))
            continue;
        oh_hitbox *hitbox = &unit->hitboxes[unit->hitbox_count++];
        hitbox->name = oh_rules_symbol(c->rules, box->key);
        if (oh_compile_subtable(c, box, oh_hitbox_keys, hitbox) && !oh_syntax_entry(box->value, "radius"))
            oh_compile_error(c, OH_CODE_MISSING_KEY, box->place, "the hitbox '%s' needs a 'radius'", box->key);
    }
}
