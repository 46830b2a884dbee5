/* Splits Lua source into tokens, as far as the engine needs to. A number with a point or a sign is several. */
#ifndef OH_LUA_LEXER_H
#define OH_LUA_LEXER_H

#include "core/memory.h"

/* Set `next` and `line` to begin. */
typedef struct oh_lexer {
    const char *next;
    int32_t line;
    const char *token; /* Its first byte tells its kind, and is 0 at the end. */
    size_t size;
    int32_t token_line;
} oh_lexer;

void oh_lexer_advance(oh_lexer *lexer);

OH_INLINE bool oh_is_word_byte(char byte)
{
    return (unsigned char)((byte | 32) - 'a') < 26 || (unsigned char)(byte - '0') < 10 || byte == '_';
}

OH_INLINE bool oh_lexer_is(const oh_lexer *lexer, const char *word)
{
    return *lexer->token == *word && lexer->size == strlen(word) && memcmp(lexer->token, word, lexer->size) == 0;
}

#endif
