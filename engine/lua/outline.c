#include "lua/outline.h"

#include "lua/lexer.h"

struct tables {
    oh_arena *arena;
    oh_outline_table **end;
};

static const oh_outline_table *read_table(oh_lexer *lexer, struct tables *tables);

/* Passes one value, or the whole file. Lua's own parser has bounded how deep tables nest. */
static void pass_value(oh_lexer *lexer, struct tables *tables, bool whole_file)
{
    for (int depth = 0; *lexer->token && (whole_file || depth > 0 || !strchr(",;}", *lexer->token));) {
        if (oh_lexer_is(lexer, "{")) {
            read_table(lexer, tables);
            continue;
        }
        depth += oh_lexer_is(lexer, "(") || oh_lexer_is(lexer, "[") || oh_lexer_is(lexer, "function") ||
                 oh_lexer_is(lexer, "if") || oh_lexer_is(lexer, "do") || oh_lexer_is(lexer, "repeat");
        depth -= oh_lexer_is(lexer, ")") || oh_lexer_is(lexer, "]") || oh_lexer_is(lexer, "end") ||
                 oh_lexer_is(lexer, "until");
        oh_lexer_advance(lexer);
    }
}

static void read_entry(oh_lexer *lexer, struct tables *tables, oh_outline_entry *entry)
{
    oh_lexer ahead = *lexer;
    oh_lexer_advance(&ahead);
    entry->line = lexer->token_line;
    if (oh_is_word_byte(*lexer->token) && oh_lexer_is(&ahead, "=")) {
        entry->key = lexer->token;
        entry->key_size = lexer->size;
        *lexer = ahead;
        oh_lexer_advance(lexer);
    } else if (oh_lexer_is(lexer, "[")) {
        entry->key = ahead.token + 1;
        entry->key_size = ahead.size > 2 ? ahead.size - 2 : 0;
    }
    if (oh_lexer_is(lexer, "{"))
        entry->table = read_table(lexer, tables);
    pass_value(lexer, tables, false);
}

static const oh_outline_table *read_table(oh_lexer *lexer, struct tables *tables)
{
    oh_outline_table *table = OH_ARENA_NEW(tables->arena, oh_outline_table, 1);
    if (!table) {
        lexer->token = lexer->next = "";
        return NULL;
    }
    table->line = lexer->token_line;
    *tables->end = table;
    tables->end = &table->next;
    oh_lexer_advance(lexer);
    for (oh_outline_entry **end = &table->entries; *lexer->token && !oh_lexer_is(lexer, "}"); end = &(*end)->next) {
        *end = OH_ARENA_NEW(tables->arena, oh_outline_entry, 1);
        if (!*end) {
            lexer->token = lexer->next = "";
            return NULL;
        }
        read_entry(lexer, tables, *end);
        if (oh_lexer_is(lexer, ",") || oh_lexer_is(lexer, ";"))
            oh_lexer_advance(lexer);
    }
    oh_lexer_advance(lexer);
    return table;
}

const oh_outline_table *oh_outline_make(const char *text, oh_arena *arena)
{
    oh_outline_table *first = NULL;
    oh_lexer lexer = {.next = text, .line = 1};
    oh_lexer_advance(&lexer);
    pass_value(&lexer, &(struct tables){arena, &first}, true);
    return first;
}

const oh_outline_entry *oh_outline_key(const oh_outline_table *table, const char *key)
{
    size_t size = strlen(key);
    for (const oh_outline_entry *entry = table ? table->entries : NULL; entry; entry = entry->next)
        if (entry->key && entry->key_size == size && memcmp(entry->key, key, size) == 0)
            return entry;
    return NULL;
}

const oh_outline_entry *oh_outline_next_item(const oh_outline_table *table, const oh_outline_entry *entry)
{
    if (!table)
        return NULL;
    for (entry = entry ? entry->next : table->entries; entry && entry->key;)
        entry = entry->next;
    return entry;
}
