/* A rule set's lifetime and its table of names. */
#include "rules/rules.h"

#include "core/hash.h"

static const oh_trigger_def built_in_triggers[OH_BUILT_IN_TRIGGERS] = {
#define X(id, word, form, hearer, text)                                                                                \
    {.name = (word), .shape = OH_SHAPE_##form, .audience = OH_HEARD_BY_##hearer, .meaning = (text)},
    OH_TRIGGERS(X)
#undef X
};

/* The bits of a name's hash that an id keeps. The table is indexed by them, so that ids can be looked up too. */
enum { HASH_SHIFT = OH_ID_INDEX_BITS + 4 };

static oh_symbol **first_probe(const oh_rules *rules, uint64_t hash)
{
    return &rules->symbols[(hash >> HASH_SHIFT) & (rules->symbol_capacity - 1)];
}

static oh_symbol **next_probe(const oh_rules *rules, oh_symbol **probe)
{
    return probe + 1 == rules->symbols + rules->symbol_capacity ? rules->symbols : probe + 1;
}

static oh_symbol **place_of(const oh_rules *rules, const char *name, uint64_t hash)
{
    oh_symbol **probe = first_probe(rules, hash);
    while (*probe && ((*probe)->hash != hash || strcmp((*probe)->name, name) != 0))
        probe = next_probe(rules, probe);
    return probe;
}

static bool grow_symbols(oh_rules *rules)
{
    oh_symbol **old = rules->symbols;
    uint32_t old_capacity = rules->symbol_capacity;
    uint32_t capacity = old_capacity ? old_capacity * 4 : 1024;
    oh_symbol **symbols = OH_ARENA_NEW(&rules->arena, oh_symbol *, capacity);
    if (!symbols)
        return false;
    rules->symbols = symbols;
    rules->symbol_capacity = capacity;
    for (uint32_t i = 0; i < old_capacity; i++)
        if (old[i])
            *place_of(rules, old[i]->name, old[i]->hash) = old[i];
    return true;
}

oh_symbol *oh_rules_intern(oh_rules *rules, const char *name)
{
    if (rules->symbol_count * 2 >= rules->symbol_capacity && !grow_symbols(rules))
        return NULL;
    uint64_t hash = oh_hash_text(name, 0);
    oh_symbol **place = place_of(rules, name, hash);
    if (*place)
        return *place;
    oh_symbol symbol = {.name = oh_arena_string(&rules->arena, name), .hash = hash};
    if (symbol.name)
        *place = oh_arena_copy(&rules->arena, &symbol, sizeof symbol);
    rules->symbol_count++;
    return *place;
}

const oh_symbol *oh_rules_symbol(const oh_rules *rules, const char *name)
{
    return *place_of(rules, name, oh_hash_text(name, 0));
}

const oh_symbol *oh_rules_find(const oh_rules *rules, const char *name, uint32_t meanings)
{
    const oh_symbol *symbol = oh_rules_symbol(rules, name);
    return symbol && symbol->meanings & meanings ? symbol : NULL;
}

uint64_t oh_rules_id(const oh_symbol *symbol, uint32_t meaning, uint32_t index)
{
    uint64_t ordinal = 1;
    while (meaning >>= 1)
        ordinal++;
    return symbol->hash >> HASH_SHIFT << HASH_SHIFT | ordinal << OH_ID_INDEX_BITS | index;
}

const oh_symbol *oh_rules_find_id(const oh_rules *rules, uint64_t id, uint32_t meanings)
{
    meanings &= 1U << (id >> OH_ID_INDEX_BITS & 15) >> 1;
    for (oh_symbol **probe = first_probe(rules, id); *probe; probe = next_probe(rules, probe))
        if ((*probe)->hash >> HASH_SHIFT == id >> HASH_SHIFT && (*probe)->meanings & meanings)
            return *probe;
    return NULL;
}

static bool learn_vocabulary(oh_rules *rules)
{
    _Static_assert(OH_WORD_COUNT < UINT8_MAX, "a symbol keeps a word in a byte");
    for (uint32_t i = 0; i < OH_WORD_COUNT; i++) {
        oh_symbol *symbol = oh_rules_intern(rules, oh_words[i].name);
        if (!symbol)
            return false;
        for (uint32_t shape = 0; shape < OH_SHAPE_COUNT; shape++)
            if (oh_words[i].shapes >> shape & 1)
                symbol->words[shape] = (uint8_t)(i + 1);
    }
    for (uint32_t i = 0; i < OH_BUILT_IN_TRIGGERS; i++) {
        oh_symbol *symbol = oh_rules_intern(rules, built_in_triggers[i].name);
        if (!symbol)
            return false;
        symbol->meanings = OH_MEANS_TRIGGER;
        symbol->trigger = i;
    }
    rules->triggers = oh_arena_copy(&rules->arena, built_in_triggers, sizeof built_in_triggers);
    rules->trigger_count = OH_BUILT_IN_TRIGGERS;
    return rules->triggers != NULL;
}

oh_rules *oh_rules_create(const oh_allocator *allocator)
{
    static const char *const hidden_names[] = {"(waiting message)", "(lingering aura)", "(motion)"};
    oh_rules *rules = oh_allocate(allocator, sizeof *rules);
    if (!rules)
        return NULL;
    atomic_init(&rules->shares, 1);
    rules->arena.allocator = *allocator;
    rules->name = "";
    rules->limits = oh_default_limits();
    for (uint32_t i = 0; i < OH_COUNT(rules->hidden); i++)
        rules->hidden[i] = (oh_def){.name = hidden_names[i], .kind = OH_KIND_COUNT + i, .index = OH_NONE - 1 - i};
    rules->blank_kind = (oh_def){.name = "(deleted kind)", .kind = OH_KIND_UNIT, .index = OH_NONE};
    if (learn_vocabulary(rules))
        return rules;
    oh_rules_release(rules);
    return NULL;
}

oh_rules *oh_rules_share(const oh_rules *rules)
{
    oh_rules *shared = (oh_rules *)rules; /* The count is the one part that changes. */
    if (shared)
        atomic_fetch_add(&shared->shares, 1);
    return shared;
}

void oh_rules_release(oh_rules *rules)
{
    if (!rules || atomic_fetch_sub(&rules->shares, 1) > 1)
        return;
    if (oh_rules_own_program(rules))
        rules->free_program(oh_rules_own_program(rules));
    oh_rules_release(rules->host);
    oh_allocator allocator = rules->arena.allocator;
    oh_arena_free(&rules->arena);
    oh_free(&allocator, rules, sizeof *rules);
}

const oh_rule *oh_rules_rule(const oh_rules *rules, uint64_t identity)
{
    for (uint32_t low = 0, high = rules->rule_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (rules->by_identity[middle]->identity == identity)
            return rules->by_identity[middle];
        if (rules->by_identity[middle]->identity < identity)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

uint32_t oh_layout_find(const oh_layout *layout, const char *name)
{
    for (uint32_t i = 0; i < layout->count; i++)
        if (layout->fields[i].name[0] == name[0] && strcmp(layout->fields[i].name, name) == 0)
            return i;
    return OH_NONE;
}
