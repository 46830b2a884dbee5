#include "core/text.h"

#include <iconv.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_COMPARED = 96, EDIT_COST = 4, CASE_COST = 1 };

bool oh_text_grow(oh_text *text, size_t more)
{
    size_t needed = text->size + more + 1;
    if (!text->failed && needed > text->capacity)
        text->failed = !oh_array_grow(&text->allocator, &text->bytes, &text->capacity, 1, needed);
    return !text->failed;
}

void oh_text_append(oh_text *text, const void *bytes, size_t size)
{
    char *room = size ? oh_text_extend(text, size) : NULL;
    if (room)
        memcpy(room, bytes, size);
}

void oh_text_append_string(oh_text *text, const char *string)
{
    oh_text_append(text, string, strlen(string));
}

void oh_text_vformat(oh_text *text, const char *format, va_list arguments)
{
    enum { USUAL_SIZE = 120 };
    if (!oh_text_reserve(text, USUAL_SIZE))
        return;
    va_list first_try;
    va_copy(first_try, arguments);
    size_t room = text->capacity - text->size;
    int size = vsnprintf(text->bytes + text->size, room, format, first_try);
    va_end(first_try);
    if (size > 0 && (size_t)size >= room && oh_text_reserve(text, (size_t)size))
        size = vsnprintf(text->bytes + text->size, (size_t)size + 1, format, arguments);
    if (size > 0 && !text->failed)
        text->size += (uint32_t)size;
    text->bytes[text->size] = '\0';
}

void oh_text_format(oh_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    oh_text_vformat(text, format, arguments);
    va_end(arguments);
}

const char *oh_text_string(const oh_text *text)
{
    /* So that no message comes out blank or cut short. */
    if (text->failed)
        return "out of memory";
    return text->size ? text->bytes : "";
}

void oh_text_clear(oh_text *text)
{
    text->size = 0;
    text->failed = false;
}

void oh_text_free(oh_text *text)
{
    oh_free(&text->allocator, text->bytes, text->capacity);
    *text = (oh_text){.allocator = text->allocator};
}

oh_digits oh_number_digits(double number, int precision)
{
    /* The sign of a NaN differs between processors, and "-0" only puzzles. */
    if (isnan(number))
        return (oh_digits){"nan"};
    oh_digits digits;
    (void)snprintf(digits.text, sizeof digits.text, "%.*g", precision, number + 0.0);
    /* The locale's decimal mark may be several bytes long. */
    char *mark = digits.text + strspn(digits.text, "-+0123456789einf");
    if (*mark) {
        const char *fraction = mark + strcspn(mark, "0123456789");
        *mark = '.';
        memmove(mark + 1, fraction, strlen(fraction) + 1);
    }
    return digits;
}

bool oh_is_utf8(const char *text, size_t size)
{
    unsigned char all = 0;
    for (size_t i = 0; i < size; i++)
        all |= (unsigned char)text[i];
    iconv_t checker = all < 0x80 ? (iconv_t)-1 : iconv_open("UTF-8", "UTF-8");
    if ((intptr_t)checker == -1)
        return true;
    char *in = (char *)text;
    for (size_t before = 0; size && size != before;) {
        char block[1024];
        before = size;
        (void)iconv(checker, &in, &size, &(char *){block}, &(size_t){sizeof block});
    }
    iconv_close(checker);
    return !size;
}

static int lower(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool oh_begins_caseless(const char *text, const char *word)
{
    while (*word && lower(*text) == lower(*word))
        text++, word++;
    return !*word;
}

bool oh_equals_caseless(const char *text, const char *word)
{
    return oh_begins_caseless(text, word) && !text[strlen(word)];
}

static uint32_t least(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

/* Edit distance in which a swap of neighbours is one edit and a change of case is nearly free. */
static uint32_t distance(const char *a, size_t a_size, const char *b, size_t b_size)
{
    uint32_t rows[3][LONGEST_COMPARED + 1] = {{0}};
    for (size_t j = 0; j <= b_size; j++)
        rows[0][j] = (uint32_t)j * EDIT_COST;
    for (size_t i = 1; i <= a_size; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *above = rows[(i + 2) % 3];
        const uint32_t *two_above = rows[(i + 1) % 3];
        row[0] = (uint32_t)i * EDIT_COST;
        for (size_t j = 1; j <= b_size; j++) {
            uint32_t change = lower(a[i - 1]) == lower(b[j - 1]) ? (a[i - 1] != b[j - 1]) * CASE_COST : EDIT_COST;
            row[j] = least(above[j - 1] + change, least(above[j], row[j - 1]) + EDIT_COST);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], two_above[j - 2] + EDIT_COST);
        }
    }
    return rows[a_size % 3][b_size];
}

static bool is_last_part(const char *name, size_t name_size, const char *part, size_t part_size)
{
    return name_size > part_size && name[name_size - part_size - 1] == '.' &&
           strcmp(name + name_size - part_size, part) == 0;
}

/* Accents that are characters of their own, as in text from macOS: U+0300 to U+036F, and the two marks of kana. */
static uint32_t count_loose_accents(const char *text)
{
    uint32_t count = 0;
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        count += *at == 0xcc || (*at == 0xcd && at[1] < 0xb0) ||
                 (*at == 0xe3 && at[1] == 0x82 && (at[2] == 0x99 || at[2] == 0x9a));
    return count;
}

oh_suggestion oh_suggestion_for(const char *typed)
{
    return (oh_suggestion){.typed = typed, .distance = (uint32_t)((strlen(typed) + 4) / 4) * EDIT_COST};
}

void oh_suggestion_offer(oh_suggestion *suggestion, const char *name)
{
    size_t typed_size = strlen(suggestion->typed);
    size_t name_size = strlen(name);
    if (typed_size > LONGEST_COMPARED || name_size > LONGEST_COMPARED)
        return;
    size_t gap = typed_size > name_size ? typed_size - name_size : name_size - typed_size;
    /* Joining one to its letter changes up to four bytes. */
    uint32_t of_accents =
        gap ? 4 * EDIT_COST *
                  (uint32_t)abs((int)count_loose_accents(name) - (int)count_loose_accents(suggestion->typed))
            : 0;
    uint32_t found = EDIT_COST;
    if (!is_last_part(name, name_size, suggestion->typed, typed_size)) {
        if (gap * EDIT_COST > suggestion->distance + of_accents)
            return;
        found = distance(suggestion->typed, typed_size, name, name_size);
        found -= least(found, of_accents);
    }
    if (found < suggestion->distance ||
        (found == suggestion->distance && (!suggestion->best || strcmp(name, suggestion->best) < 0))) {
        suggestion->best = name;
        suggestion->distance = found;
    }
}

const char *oh_suggestion_phrase(oh_suggestion *suggestion)
{
    if (!suggestion->best)
        return "";
    (void)snprintf(suggestion->phrase, sizeof suggestion->phrase, "; did you mean '%s'?%s", suggestion->best,
                   count_loose_accents(suggestion->best) != count_loose_accents(suggestion->typed)
                       ? " One has an accent as a separate character, so copy the name"
                       : "");
    return suggestion->phrase;
}
