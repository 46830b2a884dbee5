#include "lua/lexer.h"

static void pass(oh_lexer *lexer)
{
    const char *at = lexer->next++;
    lexer->line += *at == '\n' || (*at == '\r' && at[1] != '\n');
}

static bool pass_long_bracket(oh_lexer *lexer)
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

static void pass_blanks(oh_lexer *lexer)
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

void oh_lexer_advance(oh_lexer *lexer)
{
    pass_blanks(lexer);
    lexer->token = lexer->next;
    lexer->token_line = lexer->line;
    char first = *lexer->next;
    if (oh_is_word_byte(first)) {
        while (oh_is_word_byte(*lexer->next))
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
