/* Building messages: a growing buffer, numbers as designers write them, and "did you mean". */
#ifndef OH_CORE_TEXT_H
#define OH_CORE_TEXT_H

#include "core/memory.h"

#include <stdarg.h>

/* Zero it and set `allocator` to begin. Once memory runs out, `failed` is set and appends do nothing. */
typedef struct oh_text {
    char *bytes;
    uint32_t size, capacity;
    bool failed;
    oh_allocator allocator;
} oh_text;

/* Makes room for `more` bytes and a terminator. False once memory ran out. */
bool oh_text_grow(oh_text *text, size_t more);

OH_INLINE bool oh_text_reserve(oh_text *text, size_t more)
{
    return OH_LIKELY(!text->failed && text->size + more < text->capacity) || oh_text_grow(text, more);
}

/* Adds bytes for the caller to fill in. NULL once memory ran out. */
OH_INLINE char *oh_text_extend(oh_text *text, size_t size)
{
    if (!oh_text_reserve(text, size))
        return NULL;
    char *room = text->bytes + text->size;
    text->size += (uint32_t)size;
    room[size] = '\0';
    return room;
}

void oh_text_append(oh_text *text, const void *bytes, size_t size);
void oh_text_append_string(oh_text *text, const char *string);

OH_INLINE void oh_text_append_byte(oh_text *text, unsigned char byte)
{
    if (oh_text_reserve(text, 1))
        memcpy(text->bytes + text->size++, (const unsigned char[]){byte, 0}, 2);
}

void oh_text_format(oh_text *text, const char *format, ...) OH_PRINTF(2, 3);
void oh_text_vformat(oh_text *text, const char *format, va_list arguments) OH_PRINTF(2, 0);
/* Always terminated, never NULL. */
const char *oh_text_string(const oh_text *text);
void oh_text_clear(oh_text *text);
void oh_text_free(oh_text *text);

typedef struct oh_digits {
    char text[32];
} oh_digits;

/* At most `precision` significant digits, with a decimal point in every locale. */
oh_digits oh_number_digits(double number, int precision);
#define OH_NUMBER(number) (oh_number_digits(number, 10).text)

bool oh_is_utf8(const char *text, size_t size);
/* Only A to Z have a case here, whatever the locale says. */
bool oh_begins_caseless(const char *text, const char *word);
bool oh_equals_caseless(const char *text, const char *word);

/* Finds the known name closest to a mistyped one. The order of the offers does not matter. */
typedef struct oh_suggestion {
    const char *typed, *best;
    uint32_t distance;
    char phrase[192];
} oh_suggestion;

oh_suggestion oh_suggestion_for(const char *typed);
void oh_suggestion_offer(oh_suggestion *suggestion, const char *name);
/* "; did you mean 'name'?", or "" if nothing was close. */
const char *oh_suggestion_phrase(oh_suggestion *suggestion);

#endif
