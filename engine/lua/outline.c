#include "lua/outline.h"

struct lexer {
    const char *next;
    int32_t line;
    const char *token; /* Its first byte tells its kind. */
    size_t size;
    int32_t token_line;
    oh_arena *arena;
    oh_outline_table **end;
};

static void pass(struct lexer *lexer)
{
    const char *at = lexer->next++;
    lexer->line += *at == '\n' || (*at == '\r' && at[1] != '\n');
}

static bool pass_long_bracket(struct lexer *lexer)
{
    size_t level = *lexer->next == '[' ? strspn(lexer->next + 1, "=") : 0;
    if (*lexer->next != '[' || lexer->next[level + 1] != '[')
        return false;
    while (*lexer->next &&
           !(*lexer->next == ']' && strspn(lexer->next + 1, "=") == level && lexer->next[level + 1] == ']'))
        pass(lexer);
    lexer->next += *lexer->next ? level + 2 : 0;
    return true;
}

static bool is_word_byte(char byte)
{
    return byte == '_' || (byte >= '0' && byte <= '9') || ((byte | 32) >= 'a' && (byte | 32) <= 'z');
}

static void pass_blanks(struct lexer *lexer)
{
    for (;;) {
        while (*lexer->next && (unsigned char)*lexer->next <= ' ')
            pass(lexer);
        if (lexer->next[0] != '-' || lexer->next[1] != '-')
            return;
        lexer->next += 2;
        if (!pass_long_bracket(lexer))
            lexer->next += strcspn(lexer->next, "\r\n");
    }
}

static void advance(struct lexer *lexer)
{
    pass_blanks(lexer);
    lexer->token = lexer->next;
    lexer->token_line = lexer->line;
    char first = *lexer->next;
    if (is_word_byte(first)) {
        while (is_word_byte(*lexer->next))
            lexer->next++;
    } else if (first == '"' || first == '\'') {
        for (lexer->next++; *lexer->next && *lexer->next != first; pass(lexer))
            lexer->next += *lexer->next == '\\' && lexer->next[1];
        lexer->next += *lexer->next != '\0';
    } else if (first && !pass_long_bracket(lexer)) {
        lexer->next += first == '=' && lexer->next[1] == '=' ? 2 : 1;
    }
    lexer->size = (size_t)(lexer->next - lexer->token);
}

static bool is(const struct lexer *lexer, const char *word)
{
    return *lexer->token == *word && lexer->size == strlen(word) && memcmp(lexer->token, word, lexer->size) == 0;
}

static const oh_outline_table *read_table(struct lexer *lexer);

/* Passes one value, or the whole file. Lua's own parser has bounded how deep tables nest. */
static void pass_value(struct lexer *lexer, bool whole_file)
{
    for (int depth = 0; *lexer->token && (whole_file || depth > 0 || !strchr(",;}", *lexer->token));) {
        if (is(lexer, "{")) {
            read_table(lexer);
            continue;
        }
        depth += is(lexer, "(") || is(lexer, "[") || is(lexer, "function") || is(lexer, "if") || is(lexer, "do") ||
                 is(lexer, "repeat");
        depth -= is(lexer, ")") || is(lexer, "]") || is(lexer, "end") || is(lexer, "until");
        advance(lexer);
    }
}

static void read_entry(struct lexer *lexer, oh_outline_entry *entry)
{
    struct lexer ahead = *lexer;
    advance(&ahead);
    entry->line = lexer->token_line;
    if (is_word_byte(*lexer->token) && is(&ahead, "=")) {
        entry->key = lexer->token;
        entry->key_size = lexer->size;
        *lexer = ahead;
        advance(lexer);
    } else if (is(lexer, "[")) {
        entry->key = ahead.token + 1;
        entry->key_size = ahead.size > 2 ? ahead.size - 2 : 0;
    }
    if (is(lexer, "{"))
        entry->table = read_table(lexer);
    pass_value(lexer, false);
}

static const oh_outline_table *read_table(struct lexer *lexer)
{
    oh_outline_table *table = OH_ARENA_NEW(lexer->arena, oh_outline_table, 1);
    if (!table) {
        lexer->token = lexer->next = "";
        return NULL;
    }
    table->line = lexer->token_line;
    *lexer->end = table;
    lexer->end = &table->next;
    advance(lexer);
    for (oh_outline_entry **end = &table->entries; *lexer->token && !is(lexer, "}"); end = &(*end)->next) {
        *end = OH_ARENA_NEW(lexer->arena, oh_outline_entry, 1);
        if (!*end) {
            lexer->token = lexer->next = "";
            return NULL;
        }
        read_entry(lexer, *end);
        if (is(lexer, ",") || is(lexer, ";"))
            advance(lexer);
    }
    advance(lexer);
    return table;
}

const oh_outline_table *oh_outline_make(const char *text, oh_arena *arena)
{
    oh_outline_table *first = NULL;
    struct lexer lexer = {.next = text, .line = 1, .arena = arena, .end = &first};
    advance(&lexer);
    pass_value(&lexer, true);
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
