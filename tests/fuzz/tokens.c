/* Byte mutations seldom leave Lua or JSON well formed, so they would test the libraries' parsers and not what is ours.
 */
#include "fuzz.h"

#include <ctype.h>
#include <string.h>

/* A clause runs up to a comma, a line's end or a closing bracket: `key = { 1, 2 }`. */
typedef enum piece { NAME, NUMBER, STRING, BRACKET, CLAUSE, VALUE, PIECE_COUNT } piece;

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static bool is_one_of(char letter, const char *letters)
{
    return letter && strchr(letters, letter);
}

static bool starts(text in, size_t at, piece kind)
{
    char letter = in.data[at];
    bool fresh = !at || !is_in_word(in.data[at - 1]);
    const char *before = in.data + at - 1;
    while (before > in.data && *before == ' ')
        before--;
    switch (kind) {
    case NAME:
        return fresh && is_in_word(letter) && !isdigit((unsigned char)letter);
    case NUMBER:
        return fresh && isdigit((unsigned char)letter);
    case STRING:
        return fresh && letter == '"' && at + 1 < in.size && is_in_word(in.data[at + 1]);
    case BRACKET:
        return is_one_of(letter, "({[");
    default:
        return at && !isspace((unsigned char)letter) && is_one_of(*before, kind == CLAUSE ? "{,\n" : "=(:");
    }
}

static size_t end_of(text in, size_t at, piece kind)
{
    size_t end = at + 1;
    if (kind <= NUMBER) {
        while (end < in.size && (is_in_word(in.data[end]) || (kind == NUMBER && in.data[end] == '.')))
            end++;
        return end;
    }
    if (kind == STRING) {
        const char *quote = memchr(in.data + end, '"', in.size - end);
        return quote ? (size_t)(quote + 1 - in.data) : end;
    }
    int depth = 0;
    for (end = at; end < in.size; end++) {
        depth += is_one_of(in.data[end], "({[") - is_one_of(in.data[end], ")}]");
        if (kind == BRACKET && !depth)
            return end + 1;
        if (depth < 0 || (!depth && is_one_of(in.data[end], ",\n")))
            break;
    }
    return end;
}

/* Empty if there is none. */
static text some_piece(text in, piece kind, dice *d)
{
    size_t first = in.size ? dice_below(d, (uint32_t)in.size) : 0;
    for (size_t i = 0; i < in.size; i++) {
        size_t at = (first + i) % in.size;
        if (starts(in, at, kind))
            return (text){in.data + at, end_of(in, at, kind) - at};
    }
    return (text){in.data, 0};
}

size_t mutate_tokens(text input, size_t room, text donor, dice *d)
{
    enum { LONGEST = 600 };
    static char *const edges[] = {"0",      "-1",     "1",       "2",          "0.001",           "1e-9",
                                  "1e-320", "255",    "65536",   "2147483648", "4294967296",      "1e15",
                                  "1e300",  "-1e300", "1.7e308", "(0/0)",      "9007199254740993"};
    piece kind = (piece)dice_below(d, PIECE_COUNT);
    text old = some_piece(input, kind, d);
    /* Names from the same text are likelier to be declared. */
    text new = some_piece(dice_percent(d, kind == STRING ? 85 : 45) ? input : donor, kind, d);
    if (kind == NUMBER || (kind == VALUE && dice_percent(d, 15))) {
        new.data = ONE_OF(d, edges);
        new.size = strlen(new.data);
    }
    char copy[LONGEST + 1];
    if (new.size > LONGEST)
        return input.size;
    memcpy(copy, new.data, new.size);
    char *after = old.data + old.size;
    char *end = input.data + input.size;
    if (kind == CLAUSE && dice_percent(d, 20)) {
        new.size = 0;
        after += after < end && *after == ',';
    } else if (kind == CLAUSE && dice_percent(d, 65)) {
        copy[new.size++] = after < end && *after == '\n' ? '\n' : ',';
        after = old.data;
    }
    size_t size = input.size - (size_t)(after - old.data) + new.size;
    if (size > room)
        return input.size;
    memmove(old.data + new.size, after, (size_t)(end - after));
    memcpy(old.data, copy, new.size);
    return size;
}
