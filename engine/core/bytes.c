#include "core/bytes.h"

#include "core/time.h"
#include "core/vector.h"

enum { LONGEST_COUNT = 10 };

void oh_write_long_count(oh_text *out, uint64_t count)
{
    if (!oh_text_reserve(out, LONGEST_COUNT))
        return;
    char *start = out->bytes;
    char *end = start + out->size;
    for (; count >= 0x80; count >>= 7)
        *end++ = (char)(count | 0x80);
    *end++ = (char)count;
    *end = '\0';
    out->size = (uint32_t)(end - start);
}

void oh_write_signed(oh_text *out, int64_t number)
{
    oh_write_count(out, number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1);
}

/* Words are spelt out, since compilers make one move of that and not of a loop. */
void oh_write_word(oh_text *out, uint64_t word)
{
    const unsigned char bytes[] = {word & 0xff,       word >> 8 & 0xff,           word >> 16 & 0xff,
                                   word >> 24 & 0xff, word >> 32 & 0xff,          word >> 40 & 0xff,
                                   word >> 48 & 0xff, (unsigned char)(word >> 56)};
    char *room = oh_text_extend(out, sizeof bytes);
    if (room)
        memcpy(room, bytes, sizeof bytes);
}

void oh_write_number(oh_text *out, double number)
{
    uint64_t word;
    number += 0.0; /* Lua's integers have no -0, so the two forms of a rule would hash differently. */
    memcpy(&word, &number, sizeof word);
    oh_write_word(out, word);
}

void oh_write_time(oh_text *out, oh_time time)
{
    oh_write_count(out, time == OH_FOREVER ? 0 : (uint64_t)time + 1);
}

void oh_write_string(oh_text *out, const char *string)
{
    if (string)
        oh_text_append(out, string, strlen(string) + 1);
    else
        oh_text_append_byte(out, 0);
}

void oh_write_vec3(oh_text *out, oh_vec3 vector)
{
    oh_write_number(out, vector.x);
    oh_write_number(out, vector.y);
    oh_write_number(out, vector.z);
}

void oh_write_block(oh_text *out, const void *bytes, size_t size)
{
    oh_write_count(out, size);
    oh_text_append(out, bytes, size);
}

void oh_write_length_before(oh_text *out, uint32_t start)
{
    uint32_t end = out->size;
    oh_write_count(out, end - start);
    if (out->failed)
        return;
    char length[LONGEST_COUNT];
    size_t size = out->size - end;
    memcpy(length, out->bytes + end, size);
    memmove(out->bytes + start + size, out->bytes + start, end - start);
    memcpy(out->bytes + start, length, size);
}

oh_reader oh_reader_over(const void *bytes, size_t size)
{
    const unsigned char *start = size ? bytes : (const unsigned char *)"";
    return (oh_reader){.next = start, .end = start + size};
}

uint64_t oh_read_long_count(oh_reader *in, uint64_t most)
{
    const unsigned char *next = in->next;
    const unsigned char *end = in->end - next < LONGEST_COUNT ? in->end : next + LONGEST_COUNT;
    uint64_t count = 0;
    for (int shift = 0; next < end; shift += 7) {
        count |= (uint64_t)(*next & 0x7f) << shift;
        if (*next++ < 0x80) {
            in->next = next;
            return oh_read_check(in, count <= most) ? count : 0;
        }
    }
    return oh_read_check(in, false);
}

int64_t oh_read_signed(oh_reader *in)
{
    uint64_t folded = oh_read_count(in, UINT64_MAX);
    return folded & 1 ? -(int64_t)(folded >> 1) - 1 : (int64_t)(folded >> 1);
}

uint32_t oh_read_length(oh_reader *in)
{
    uint64_t length = oh_read_count(in, UINT32_MAX);
    return oh_read_check(in, length <= (uint64_t)(in->end - in->next)) ? (uint32_t)length : 0;
}

uint64_t oh_read_word(oh_reader *in)
{
    const unsigned char *b = in->next;
    if (!oh_read_check(in, in->end - b >= 8))
        return 0;
    in->next += 8;
    return b[0] | (uint64_t)b[1] << 8 | (uint64_t)b[2] << 16 | (uint64_t)b[3] << 24 | (uint64_t)b[4] << 32 |
           (uint64_t)b[5] << 40 | (uint64_t)b[6] << 48 | (uint64_t)b[7] << 56;
}

double oh_read_number(oh_reader *in)
{
    uint64_t word = oh_read_word(in);
    double number;
    memcpy(&number, &word, sizeof number);
    return oh_read_check(in, isfinite(number)) ? number : 0;
}

oh_time oh_read_time(oh_reader *in)
{
    uint64_t count = oh_read_count(in, 2 * OH_CENTURY);
    if (in->failed)
        return 0;
    return count ? (oh_time)count - 1 : OH_FOREVER;
}

const char *oh_read_string(oh_reader *in)
{
    const unsigned char *start = in->next;
    const unsigned char *end = start < in->end && !*start ? start : memchr(start, 0, (size_t)(in->end - start));
    if (!oh_read_check(in, end != NULL) || !end)
        return "";
    in->next = end + 1;
    return (const char *)start;
}

oh_vec3 oh_read_vec3(oh_reader *in)
{
    oh_vec3 vector;
    vector.x = oh_read_number(in);
    vector.y = oh_read_number(in);
    vector.z = oh_read_number(in);
    return oh_read_check(in, oh_vec3_in_bounds(vector)) ? vector : (oh_vec3){0};
}

oh_reader oh_read_block(oh_reader *in)
{
    uint32_t size = oh_read_length(in);
    oh_reader block = oh_reader_over(in->next, size);
    in->next += size;
    return block;
}
