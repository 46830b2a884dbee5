/* Lays the host's tweaks over the declarations. Tables may be shared, so each one on the way is copied. */
#include "rules/compile/schema.h"

#include <stdlib.h>

static bool is_named(const oh_declaration *declaration, const oh_tweak *tweak)
{
    return declaration->name && declaration->form != OH_FORM_PROJECT && strcmp(declaration->name, tweak->name) == 0;
}

static bool is_holding(const char *key)
{
    return strcmp(key, "items") == 0 || strcmp(key, "attributes") == 0;
}

static bool takes_key(const oh_declaration *declaration, const char *key)
{
    return oh_syntax_entry(declaration->body, key) ||
           (declaration->form < OH_KIND_COUNT && oh_key_find(oh_definition_keys, key, 1U << declaration->form));
}

/* A unit, an ability and an attribute may share a name. The first key then tells them apart. */
static void find_target(oh_compiler *c, const oh_declaration *declarations, uint32_t count, oh_kept_tweak *kept)
{
    const oh_tweak *tweak = &kept->tweak;
    oh_suggestion suggestion = oh_suggestion_for(tweak->name);
    uint32_t named = 0;
    uint32_t fitting = 0;
    for (const oh_declaration *each = declarations; count && each < declarations + count; each++) {
        if (each->name)
            oh_suggestion_offer(&suggestion, each->name);
        if (!is_named(each, tweak))
            continue;
        bool fits = takes_key(each, tweak->keys[0]);
        if (fits || !named)
            kept->form = each->form;
        named++;
        fitting += fits;
    }
    if (!named)
        oh_report_error(c->report, OH_CODE_UNKNOWN_NAME, (oh_place){0}, "nothing is named '%s'%s", tweak->name,
                        suggestion.best ? oh_suggestion_phrase(&suggestion) : "");
    else if (fitting > 1)
        oh_report_error(c->report, OH_CODE_DUPLICATE, (oh_place){0},
                        "two things named '%s' have the key '%s'; rename one", tweak->name, tweak->keys[0]);
}

static const oh_syntax *keep(oh_compiler *c, oh_syntax syntax)
{
    oh_syntax_seal(&syntax);
    const oh_syntax *kept = oh_arena_copy(c->scratch, &syntax, sizeof syntax);
    c->report->out_of_memory |= !kept;
    return kept;
}

static const oh_syntax *number(oh_compiler *c, double value)
{
    return keep(c, (oh_syntax){.kind = OH_SYNTAX_CONSTANT, .value = oh_number_value(value)});
}

static const oh_syntax *add_to(oh_compiler *c, const oh_syntax *old, double value)
{
    if (oh_syntax_is(old, OH_TYPE_NUMBER))
        return number(c, old->value.number + value);
    const oh_syntax *terms[] = {old, number(c, value)};
    const oh_syntax **items = terms[1] ? oh_arena_copy(c->scratch, terms, sizeof terms) : NULL;
    c->report->out_of_memory |= !items;
    oh_syntax sum = {.kind = OH_SYNTAX_OPERATOR, .id = OH_OP_ADD, .items = items, .count = 2, .place = old->place};
    return items ? keep(c, sum) : NULL;
}

/* The place in a list that a key such as "2" stands for, or OH_NONE. */
static uint32_t position_in(const oh_syntax *table, const char *key)
{
    char *end;
    unsigned long position = strtoul(key, &end, 10);
    return !*end && position >= 1 && position <= table->count ? (uint32_t)position - 1 : OH_NONE;
}

static const oh_syntax *with_member(oh_compiler *c, const oh_syntax *table, const char *key, const oh_syntax *value)
{
    oh_syntax copy = *table;
    copy.items = OH_ARENA_NEW(c->scratch, const oh_syntax *, table->count);
    copy.entries = OH_ARENA_NEW(c->scratch, oh_entry, table->entry_count + 1);
    if (!copy.items || !copy.entries) {
        oh_compile_out_of_memory(c);
        return NULL;
    }
    uint32_t position = position_in(table, key);
    for (uint32_t i = 0; i < table->count; i++)
        copy.items[i] = i == position ? value : table->items[i];
    copy.entry_count = 0;
    for (uint32_t i = 0; i < table->entry_count; i++)
        if (strcmp(table->entries[i].key, key) != 0)
            copy.entries[copy.entry_count++] = table->entries[i];
    const oh_entry *old = oh_syntax_entry(table, key);
    if (position == OH_NONE)
        copy.entries[copy.entry_count++] = (oh_entry){key, value, old ? old->place : c->declaration->place};
    oh_entries_sort(copy.entries, copy.entry_count);
    return keep(c, copy);
}

static bool lists(const oh_syntax *table, const char *name)
{
    for (uint32_t i = 0; i < table->count; i++)
        if (oh_syntax_is(table->items[i], OH_TYPE_TEXT) && strcmp(table->items[i]->value.text, name) == 0)
            return true;
    return false;
}

static const oh_syntax *refuse(oh_compiler *c, const char *key, const char *problem)
{
    oh_compile_error(c, OH_CODE_BAD_VALUE, c->declaration->place, "'%s' %s", key, problem);
    return NULL;
}

/* The number for the last key. `old` is NULL if `table` has none. */
static const oh_syntax *new_value(oh_compiler *c, const oh_tweak *tweak, const oh_syntax *table, const oh_syntax *old)
{
    const char *key = tweak->keys[tweak->key_count - 1];
    const char *holder = tweak->key_count > 1 ? tweak->keys[tweak->key_count - 2] : "";
    if (old && (old->kind == OH_SYNTAX_TABLE || old->kind == OH_SYNTAX_FUNCTION || oh_syntax_is(old, OH_TYPE_TEXT)))
        return refuse(c, key, "does not hold a number or a formula");
    /* Elsewhere the compiler catches a misspelt key, but here it would be a new field. */
    if (!old && (strcmp(holder, "state") == 0 || c->declaration->form == OH_FORM_EVENT))
        return refuse(c, key, "is not one of its fields");
    if (!tweak->relative)
        return number(c, tweak->value);
    if (old)
        return add_to(c, old, tweak->value);
    if (strcmp(holder, "items") == 0)
        return number(c, lists(table, key) + tweak->value);
    return refuse(c, key, "is not written there, so nothing can be added to it; give the whole number");
}

/* A copy of `table` with the tweak's keys from `depth` on applied. NULL after a mistake. */
static const oh_syntax *tweaked(oh_compiler *c, const oh_tweak *tweak, const oh_syntax *table, uint32_t depth)
{
    static const oh_syntax empty = {.kind = OH_SYNTAX_TABLE};
    const char *key = tweak->keys[depth];
    const oh_entry *entry = oh_syntax_entry(table, key);
    const oh_syntax *old = entry && !oh_syntax_is_false(entry->value) ? entry->value : NULL;
    uint32_t position = position_in(table, key);
    if (position < table->count)
        old = table->items[position];
    const oh_syntax *value;
    if (depth + 1 == tweak->key_count)
        value = new_value(c, tweak, table, old);
    else if (!old && is_holding(key))
        value = tweaked(c, tweak, &empty, depth + 1);
    else if (old && old->kind == OH_SYNTAX_TABLE)
        value = tweaked(c, tweak, old, depth + 1);
    else
        value = refuse(c, key, old ? "is not a table, so it has no keys to set" : "is not written there");
    return value ? with_member(c, table, key, value) : NULL;
}

/* A sword given to the hero must not arm every foe that extends it. */
static bool is_inherited(const oh_kept_tweak *kept)
{
    return kept->form != OH_KIND_UNIT || !is_holding(kept->tweak.keys[0]);
}

void oh_compile_tweak(oh_compiler *c, oh_declaration *declaration, bool inherited)
{
    for (uint32_t i = 0; i < c->rules->tweak_count; i++) {
        const oh_kept_tweak *kept = &c->rules->tweaks[i];
        if (kept->form != declaration->form || !is_named(declaration, &kept->tweak) || is_inherited(kept) != inherited)
            continue;
        c->declaration = declaration;
        const oh_syntax *body = tweaked(c, &kept->tweak, declaration->body, 0);
        declaration->body = body ? body : declaration->body;
    }
}

void oh_compile_aim_tweaks(oh_compiler *c, oh_declaration *declarations, uint32_t count)
{
    for (uint32_t i = 0; i < c->rules->tweak_count; i++)
        find_target(c, declarations, count, &c->rules->tweaks[i]);
    for (uint32_t i = 0; i < count; i++)
        if (declarations[i].form >= OH_KIND_COUNT)
            oh_compile_tweak(c, &declarations[i], true);
}

double oh_rules_tweaked_amount(const oh_rules *rules, const oh_symbol *kind, const oh_symbol *name, const char *key,
                               double amount)
{
    for (uint32_t i = 0; i < rules->tweak_count; i++) {
        const oh_tweak *tweak = &rules->tweaks[i].tweak;
        if (rules->tweaks[i].form == OH_KIND_UNIT && tweak->key_count == 2 && strcmp(tweak->name, kind->name) == 0 &&
            strcmp(tweak->keys[0], key) == 0 && strcmp(tweak->keys[1], name->name) == 0)
            amount = tweak->value + (tweak->relative ? amount : 0);
    }
    return amount;
}
