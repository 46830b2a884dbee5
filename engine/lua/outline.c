#include "lua/outline.h"

#include "lua/lexer.h"

struct tables {
    oh_arena *arena;
    oh_outline_table **end;
};

static const oh_outline_table *read_table(oh_lexer *lexer, struct tables *tables);

/* 1 for a token that opens a bracket or a block, and -1 for one that closes it. */
static int nesting_of(const oh_lexer *lexer)
{
    if (lexer->size == 1)
        return (*lexer->token == '(' || *lexer->token == '[') - (*lexer->token == ')' || *lexer->token == ']');
    if (oh_lexer_is(lexer, "end") || oh_lexer_is(lexer, "until"))
        return -1;
    return oh_lexer_is(lexer, "function") || oh_lexer_is(lexer, "if") || oh_lexer_is(lexer, "do") ||
           oh_lexer_is(lexer, "repeat");
}

static bool is_separator(const oh_lexer *lexer)
{
    return *lexer->token == ',' || *lexer->token == ';';
}

/* Passes the rest of a value that is `depth` deep, or of the file. Lua's own parser has bounded how deep tables nest.
 */
static void pass_value(oh_lexer *lexer, struct tables *tables, int depth)
{
    while (*lexer->token && (depth > 0 || !(is_separator(lexer) || *lexer->token == '}'))) {
        if (*lexer->token == '{') {
            read_table(lexer, tables);
        } else {
            depth += nesting_of(lexer);
            oh_lexer_advance(lexer);
        }
    }
}

static void read_entry(oh_lexer *lexer, struct tables *tables, oh_outline_entry *entry)
{
    const char *first = lexer->token;
    size_t size = lexer->size;
    int depth = nesting_of(lexer);
    entry->line = lexer->token_line;
    if (*first != '{')
        oh_lexer_advance(lexer);
    if (*first == '[' && size == 1) {
        entry->key = lexer->token + 1;
        entry->key_size = lexer->size > 2 ? lexer->size - 2 : 0;
    } else if (oh_lexer_is(lexer, "=")) {
        entry->key = first;
        entry->key_size = size;
        oh_lexer_advance(lexer);
    }
    if (*lexer->token == '{' && (*first == '{' || entry->key == first))
        entry->table = read_table(lexer, tables);
    pass_value(lexer, tables, depth);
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
        if (is_separator(lexer))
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
    pass_value(&lexer, &(struct tables){arena, &first}, 1);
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
