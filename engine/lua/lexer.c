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
        const char *next = lexer->next;
        while (*next == ' ')
            next++;
        lexer->next = next;
        if (*next && (unsigned char)*next < ' ') {
            pass(lexer);
        } else if (next[0] == '-' && next[1] == '-') {
            lexer->next += 2;
            if (!pass_long_bracket(lexer))
                lexer->next += strcspn(lexer->next, "\r\n");
        } else {
            return;
        }
    }
}

static void pass_string(oh_lexer *lexer)
{
    char quote = *lexer->next;
    for (lexer->next++; *lexer->next && *lexer->next != quote; pass(lexer))
        lexer->next += *lexer->next == '\\' && lexer->next[1];
    lexer->next += *lexer->next != '\0';
}

void oh_lexer_advance(oh_lexer *lexer)
{
    pass_blanks(lexer);
    const char *next = lexer->token = lexer->next;
    lexer->token_line = lexer->line;
    while (oh_is_word_byte(*next))
        next++;
    if (next != lexer->token)
        lexer->next = next;
    else if (*next == '"' || *next == '\'')
        pass_string(lexer);
    else if (*next && (*next != '[' || !pass_long_bracket(lexer)))
        lexer->next += next[0] == '=' && next[1] == '=' ? 2 : 1;
    lexer->size = (size_t)(lexer->next - lexer->token);
}
