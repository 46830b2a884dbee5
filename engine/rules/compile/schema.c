/* Reads a table by its list of keys. */
#include "rules/compile/schema.h"

const oh_key *oh_key_find(const oh_key *keys, const char *name, uint32_t kinds)
{
    for (; keys->name; keys++)
        if (keys->name[0] == name[0] && strcmp(keys->name, name) == 0 && (!keys->kinds || keys->kinds & kinds))
            return keys;
    return NULL;
}

static void store_constant(oh_value value, void *member)
{
    switch (value.type) {
    case OH_TYPE_NUMBER:
        *(double *)member = value.number;
        break;
    case OH_TYPE_BOOLEAN:
        *(bool *)member = value.number != 0;
        break;
    case OH_TYPE_TEXT:
        *(const char **)member = value.text;
        break;
    case OH_TYPE_POINT:
        *(oh_vec3 *)member = *value.point;
        break;
    case OH_TYPE_NAME:
        *(const oh_symbol **)member = value.symbol;
        break;
    default:
        *(const oh_id_list **)member = value.ids->count || value.type == OH_TYPE_POOLS ? value.ids : NULL;
    }
}

static void read_choice(oh_compiler *c, const oh_key *key, const oh_entry *entry, void *member)
{
    const char *given = oh_syntax_is(entry->value, OH_TYPE_TEXT) ? entry->value->value.text : "";
    oh_suggestion suggestion = oh_suggestion_for(given);
    oh_text *choices = oh_compile_text(c);
    for (uint32_t i = 0; key->choices[i]; i++) {
        if (strcmp(key->choices[i], given) == 0) {
            memcpy(member, &i, sizeof i);
            return;
        }
    }
    for (uint32_t i = 0; key->choices[i]; i++) {
        const char *separator = key->choices[i + 1] ? ", " : " or ";
        oh_text_format(choices, "%s\"%s\"", i ? separator : "", key->choices[i]);
        oh_suggestion_offer(&suggestion, key->choices[i]);
    }
    oh_compile_error(c, OH_CODE_BAD_VALUE, entry->place, "'%s' must be %s%s", key->name, oh_text_string(choices),
                     oh_suggestion_phrase(&suggestion));
}

static void read_node(oh_compiler *c, const oh_key *key, const oh_entry *entry, void *member)
{
    oh_param param = {.name = key->name, .type = key->type, .range = key->range, .names = key->names};
    oh_context outer = c->context;
    c->context.live |= key->form == OH_KEY_LIVE;
    if (key->form == OH_KEY_OF_UNIT)
        c->context.self = OH_SELF_UNIT;
    else if (key->form == OH_KEY_CONSTANT)
        c->context = (oh_context){.trigger = OH_NONE, .stage = OH_NONE, .live = true};
    oh_node node = {
        .op = OH_OP_FUNCTION, .type = OH_TYPE_BOOLEAN, .id = entry->value->id, .place = entry->value->place};
    bool sound = (key->form == OH_KEY_TEST && entry->value->kind == OH_SYNTAX_FUNCTION) ||
                 oh_compile_argument(c, entry->value, &param, entry->place, &node);
    c->context = outer;
    if (!sound)
        return;
    if (key->form != OH_KEY_CONSTANT)
        *(const oh_node **)member = oh_compile_keep(c, &node, 1);
    else if (node.op == OH_OP_CONSTANT)
        store_constant(node.constant, member);
    else
        oh_compile_error(c, OH_CODE_WRONG_TYPE, entry->place, "'%s' takes a plain value, not a formula", key->name);
}

void oh_compile_key(oh_compiler *c, const oh_key *key, const oh_entry *entry, void *target)
{
    if (oh_syntax_is_false(entry->value) && key->type != OH_TYPE_BOOLEAN)
        return;
    void *member = (char *)target + key->offset;
    switch (key->form) {
    case OH_KEY_CHOICE:
        read_choice(c, key, entry, member);
        break;
    case OH_KEY_TABLE:
        oh_compile_subtable(c, entry, key->keys, target);
        break;
    case OH_KEY_SPECIAL:
        key->read(c, entry, target);
        break;
    case OH_KEY_EARLY:
        if (key->type == OH_TYPE_TEXT && !oh_syntax_is(entry->value, OH_TYPE_TEXT))
            oh_compile_error(c, OH_CODE_WRONG_TYPE, entry->place, "'%s' takes text, but got %s", key->name,
                             oh_syntax_phrase(entry->value));
        break;
    default:
        read_node(c, key, entry, member);
    }
}

void oh_compile_keys(oh_compiler *c, const oh_syntax *table, const oh_key *keys, void *target, const char *what)
{
    for (uint32_t i = 0; i < table->entry_count; i++) {
        const oh_entry *entry = &table->entries[i];
        const oh_key *key = oh_key_find(keys, entry->key, 0);
        if (key) {
            oh_compile_key(c, key, entry, target);
            continue;
        }
        oh_suggestion suggestion = oh_suggestion_for(entry->key);
        oh_text *hint = oh_compile_text(c);
        for (key = keys; key->name; key++) {
            oh_suggestion_offer_word(&suggestion, key->name);
            oh_text_format(hint, "%s%s", key == keys ? "; its keys are " : ", ", key->name);
        }
        const char *fix = suggestion.best ? oh_suggestion_phrase(&suggestion) : oh_text_string(hint);
        if (what)
            oh_compile_error(c, OH_CODE_UNKNOWN_KEY, entry->place, "'%s' has no key '%s'%s", what, entry->key, fix);
        else
            oh_compile_error(c, OH_CODE_UNKNOWN_KEY, entry->place, " has no key '%s'%s", entry->key, fix);
    }
}

bool oh_compile_only_keys(oh_compiler *c, const oh_syntax *table, const char *what, oh_place place)
{
    return oh_compile_expect_table(c, table, what, place) &&
           (!table->count || oh_compile_error(c, OH_CODE_MISSING_KEY, oh_place_of(table->items[0], place),
                                              "%s in '%s' has no key; write it as key = value",
                                              oh_syntax_phrase(table->items[0]), what));
}

bool oh_compile_subtable(oh_compiler *c, const oh_entry *entry, const oh_key *keys, void *target)
{
    if (!oh_compile_only_keys(c, entry->value, entry->key, entry->place))
        return false;
    oh_compile_keys(c, entry->value, keys, target, entry->key);
    return true;
}
