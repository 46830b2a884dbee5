#include "lua/lexer.h"

static bool ends_line(const char *at)
{
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

static void pass(oh_lexer *lexer)
{
    lexer->line += ends_line(lexer->next++);
}

static OH_NOINLINE bool pass_long_bracket(oh_lexer *lexer)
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

static OH_NOINLINE void pass_comment(oh_lexer *lexer)
{
    lexer->next += 2;
    if (!pass_long_bracket(lexer))
        lexer->next += strcspn(lexer->next, "\r\n");
}

static OH_NOINLINE void pass_string(oh_lexer *lexer)
{
    const char *next = lexer->next;
    for (char quote = *next++; *next && *next != quote; next++) {
        next += *next == '\\' && next[1];
        if ((unsigned char)*next < ' ')
            lexer->line += ends_line(next);
    }
    lexer->next = next + (*next != '\0');
}

void oh_lexer_advance(oh_lexer *lexer)
{
    const char *next = lexer->next;
    for (;;) {
        for (; (unsigned char)(*next - 1) < ' '; next++)
            if (*next != ' ')
                lexer->line += ends_line(next);
        if (next[0] != '-' || next[1] != '-')
            break;
        lexer->next = next;
        pass_comment(lexer);
        next = lexer->next;
    }
    const char *token = lexer->token = lexer->next = next;
    lexer->token_line = lexer->line;
    while (oh_is_word_byte(*next))
        next++;
    if (next != token)
        lexer->next = next;
    else if (*next == '"' || *next == '\'')
        pass_string(lexer);
    else if (*next && (*next != '[' || !pass_long_bracket(lexer)))
        lexer->next += next[0] == '=' && next[1] == '=' ? 2 : 1;
    lexer->size = (size_t)(lexer->next - token);
}
