/* Lays one definition's keys over another's. */
#include "rules/compile/schema.h"

/* `false` drops a key, unless it is a value that the key really takes. */
static bool drops(const oh_entry *inherited, const oh_entry *entry)
{
    return oh_syntax_is_false(entry->value) && !oh_syntax_is(inherited->value, OH_TYPE_BOOLEAN);
}

static bool lists(const oh_syntax *table, const oh_syntax *name)
{
    if (!oh_syntax_is(name, OH_TYPE_TEXT))
        return false;
    for (uint32_t i = 0; i < table->count; i++)
        if (oh_syntax_is(table->items[i], OH_TYPE_TEXT) && oh_value_same(table->items[i]->value, name->value))
            return true;
    return false;
}

/* Maps such as `items` may list names too. A listed name is dropped by `Name = false`. */
static void merge_lists(const oh_syntax *parent, const oh_syntax *child, oh_syntax *merged)
{
    for (uint32_t i = 0; i < parent->count; i++) {
        const oh_syntax *name = parent->items[i];
        const oh_entry *entry = oh_syntax_is(name, OH_TYPE_TEXT) ? oh_syntax_entry(child, name->value.text) : NULL;
        if (!lists(child, name) && !(entry && oh_syntax_is_false(entry->value)))
            merged->items[merged->count++] = name;
    }
    for (uint32_t i = 0; i < child->count; i++)
        merged->items[merged->count++] = child->items[i];
}

static const oh_syntax *merge(oh_compiler *c, const oh_syntax *parent, const oh_syntax *child, bool outermost)
{
    oh_syntax *merged = OH_ARENA_NEW(c->scratch, oh_syntax, 1);
    oh_entry *entries = OH_ARENA_NEW(c->scratch, oh_entry, parent->entry_count + child->entry_count);
    const oh_syntax **items = OH_ARENA_NEW(c->scratch, const oh_syntax *, parent->count + child->count);
    if (!merged || !entries || !items)
        return NULL;
    *merged = (oh_syntax){.kind = OH_SYNTAX_TABLE, .items = items, .entries = entries, .place = child->place};
    merge_lists(parent, child, merged);
    uint32_t p = 0;
    for (uint32_t i = 0; i < child->entry_count; i++) {
        oh_entry entry = child->entries[i];
        while (p < parent->entry_count && strcmp(parent->entries[p].key, entry.key) < 0)
            entries[merged->entry_count++] = parent->entries[p++];
        if (p < parent->entry_count && strcmp(parent->entries[p].key, entry.key) == 0) {
            const oh_entry *inherited = &parent->entries[p++];
            if (drops(inherited, &entry))
                continue;
            const oh_key *key = outermost ? oh_key_find(oh_definition_keys, entry.key, UINT32_MAX) : NULL;
            if (key && key->merges && inherited->value->kind == OH_SYNTAX_TABLE && entry.value->kind == OH_SYNTAX_TABLE)
                entry.value = merge(c, inherited->value, entry.value, false);
            if (!entry.value)
                return NULL;
        }
        entries[merged->entry_count++] = entry;
    }
    while (p < parent->entry_count)
        entries[merged->entry_count++] = parent->entries[p++];
    oh_syntax_seal(merged);
    return merged;
}

const oh_syntax *oh_compile_merge(oh_compiler *c, const oh_syntax *parent, const oh_syntax *child)
{
    const oh_syntax *merged = merge(c, parent, child, true);
    c->report->out_of_memory |= !merged;
    return merged;
}
