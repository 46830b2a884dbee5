#include "rules/syntax.h"

#include "core/hash.h"

#include <stdlib.h>

const char *const oh_root_names[OH_ROOT_COUNT] = {"self", "hit", "event", "candidate"};

const char *const oh_step_names[OH_STEP_REPEAT + 1] = {
    [OH_STEP_WAIT] = "wait",     [OH_STEP_WAIT_FOR] = "wait_for", [OH_STEP_WAIT_UNTIL] = "wait_until",
    [OH_STEP_STRIKE] = "strike", [OH_STEP_COMMIT] = "commit",     [OH_STEP_LOOP] = "times"};

const char *oh_form_name(uint32_t form)
{
    static const char *const names[] = {"attribute", "pool",    "bucket", "slot",
                                        "event",     "project", "tags",   "hit_fields"};
    return form < OH_KIND_COUNT ? oh_kind_name((oh_kind)form) : names[form - OH_KIND_COUNT];
}

static uint64_t value_fingerprint(oh_value value, uint64_t hash)
{
    if (value.type == OH_TYPE_CURVE)
        return oh_hash_bytes(value.curve->keys, value.curve->count * sizeof(oh_curve_key), hash + value.curve->stepped);
    hash = oh_hash_mix(hash, value.type);
    if (value.type == OH_TYPE_TEXT)
        return oh_hash_text(value.text, hash);
    return value.type == OH_TYPE_NIL ? hash : oh_hash_bytes(&value.number, sizeof value.number, hash);
}

static void absorb(oh_syntax *syntax, const oh_syntax *part)
{
    syntax->fingerprint = oh_hash_mix(syntax->fingerprint, part->fingerprint);
    if (part->depth >= syntax->depth)
        syntax->depth = part->depth + 1;
}

/* Fingerprints are saved, so they go by names, which stay when the language grows. */
static uint64_t kind_fingerprint(const oh_syntax *syntax)
{
    if (syntax->kind == OH_SYNTAX_OPERATOR)
        return oh_hash_text(oh_operators[syntax->id].name, syntax->kind);
    if (syntax->kind == OH_SYNTAX_WORD)
        return oh_hash_text(oh_words[syntax->id].name, syntax->kind);
    return oh_hash_mix(syntax->kind, syntax->id);
}

void oh_syntax_seal(oh_syntax *syntax)
{
    syntax->fingerprint = value_fingerprint(syntax->value, kind_fingerprint(syntax));
    if (syntax->name)
        syntax->fingerprint = oh_hash_text(syntax->name, syntax->fingerprint);
    if (syntax->base)
        absorb(syntax, syntax->base);
    for (uint32_t i = 0; i < syntax->count; i++)
        absorb(syntax, syntax->items[i]);
    for (uint32_t i = 0; i < syntax->entry_count; i++) {
        syntax->fingerprint = oh_hash_text(syntax->entries[i].key, syntax->fingerprint);
        absorb(syntax, syntax->entries[i].value);
    }
}

/* Most differ in their first byte, which spares the call. */
static int compare_names(const char *a, const char *b)
{
    return *a != *b ? (unsigned char)*a - (unsigned char)*b : strcmp(a, b);
}

static int compare_keys(const void *a, const void *b)
{
    return compare_names(((const oh_entry *)a)->key, ((const oh_entry *)b)->key);
}

void oh_entries_sort(oh_entry *entries, uint32_t count)
{
    /* Most tables have fewer keys than it takes to repay qsort()'s start. */
    enum { FEW = 12 };
    if (count > FEW)
        qsort(entries, count, sizeof *entries, compare_keys);
    for (uint32_t i = 1; count <= FEW && i < count; i++) {
        oh_entry entry = entries[i];
        uint32_t place = i;
        for (; place && compare_keys(&entries[place - 1], &entry) > 0; place--)
            entries[place] = entries[place - 1];
        entries[place] = entry;
    }
}

const oh_entry *oh_syntax_entry(const oh_syntax *table, const char *key)
{
    for (uint32_t low = 0, high = table->entry_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        int order = compare_names(table->entries[middle].key, key);
        if (order == 0)
            return &table->entries[middle];
        if (order < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

const char *oh_syntax_phrase(const oh_syntax *syntax)
{
    switch (syntax->kind) {
    case OH_SYNTAX_CONSTANT:
        if (syntax->value.type == OH_TYPE_BOOLEAN)
            return syntax->value.number != 0 ? "true" : "false";
        return syntax->value.type == OH_TYPE_TEXT ? "text" : oh_type_phrase(syntax->value.type);
    case OH_SYNTAX_TABLE:
        return "a table";
    case OH_SYNTAX_FUNCTION:
        return "a Lua function";
    case OH_SYNTAX_REQUIRED:
        return "'required'";
    case OH_SYNTAX_STEP:
        return "a step";
    case OH_SYNTAX_LIST:
        return "a list declaration";
    default:
        return "a formula";
    }
}
