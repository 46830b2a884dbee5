/* The portable encoding of saved state: LEB128 integers, little-endian doubles and terminated strings. */
#ifndef OH_CORE_BYTES_H
#define OH_CORE_BYTES_H

#include "core/text.h"

void oh_write_long_count(oh_text *out, uint64_t count);

OH_INLINE void oh_write_count(oh_text *out, uint64_t count)
{
    if (OH_LIKELY(count < 0x80))
        oh_text_append_byte(out, (unsigned char)count);
    else
        oh_write_long_count(out, count);
}

/* Zigzag: 0, -1, 1, -2 and so on become the counts 0, 1, 2, 3. */
void oh_write_signed(oh_text *out, int64_t number);
/* Eight bytes, for hashes and ids. */
void oh_write_word(oh_text *out, uint64_t word);
void oh_write_number(oh_text *out, double number);
void oh_write_time(oh_text *out, oh_time time);
/* NULL is written as "". */
void oh_write_string(oh_text *out, const char *string);
void oh_write_vec3(oh_text *out, oh_vec3 vector);
void oh_write_block(oh_text *out, const void *bytes, size_t size);
/* Makes a block of what was written from `start` on. */
void oh_write_length_before(oh_text *out, uint32_t start);

/* After anything is wrong, `failed` is set and every read gives zero or "". */
typedef struct oh_reader {
    const unsigned char *next, *end;
    bool failed;
} oh_reader;

oh_reader oh_reader_over(const void *bytes, size_t size);

/* Fails the reader unless `holds`. Returns whether it is still sound. */
OH_INLINE bool oh_read_check(oh_reader *in, bool holds)
{
    if (OH_UNLIKELY(!holds)) {
        in->failed = true;
        in->next = in->end;
    }
    return !in->failed;
}

uint64_t oh_read_long_count(oh_reader *in, uint64_t most);

OH_INLINE uint64_t oh_read_count(oh_reader *in, uint64_t most)
{
    if (OH_LIKELY(in->next < in->end && *in->next < 0x80 && *in->next <= most))
        return *in->next++;
    return oh_read_long_count(in, most);
}

int64_t oh_read_signed(oh_reader *in);
/* The length of a list whose items take a byte or more each. */
uint32_t oh_read_length(oh_reader *in);
uint64_t oh_read_word(oh_reader *in);
/* Finite. */
double oh_read_number(oh_reader *in);
/* 0 or more. */
oh_time oh_read_time(oh_reader *in);
/* Points into the input. */
const char *oh_read_string(oh_reader *in);
oh_vec3 oh_read_vec3(oh_reader *in);
oh_reader oh_read_block(oh_reader *in);

#endif
