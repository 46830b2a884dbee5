/* Compression against a dictionary, which is what makes a delta small. It is the only file that knows LZ4. */
#include "net/protocol.h"

#include <lz4hc.h>

enum { LEVEL = 6, LONGEST_HISTORY = 4096 };

oh_packer *oh_packer_create(const oh_allocator *allocator)
{
    oh_packer *packer = oh_resize(allocator, NULL, 0, sizeof *packer);
    return packer ? LZ4_initStreamHC(packer, sizeof *packer) : NULL;
}

void oh_packer_destroy(oh_packer *packer, const oh_allocator *allocator)
{
    oh_free(allocator, packer, sizeof *packer);
}

void oh_pack(oh_packer *packer, oh_text *out, const void *bytes, size_t size, oh_view_part dictionary)
{
    oh_write_count(out, size);
    out->failed |= size > OH_LARGEST_UNPACKED;
    if (!size || out->failed)
        return;
    uint32_t start = out->size;
    int room = LZ4_compressBound((int)size);
    char *packed = oh_text_extend(out, (size_t)room);
    if (!packed)
        return;
    LZ4_resetStreamHC_fast(packer, LEVEL);
    LZ4_loadDictHC(packer, dictionary.data, (int)dictionary.size);
    out->size = start + (uint32_t)LZ4_compress_HC_continue(packer, bytes, packed, (int)size, room);
    oh_write_length_before(out, start);
}

void oh_unpack(oh_reader *in, oh_text *out, oh_view_part dictionary)
{
    enum { BEST_RATIO = 255 };
    uint64_t size = oh_read_count(in, OH_LARGEST_UNPACKED - out->size);
    if (!size)
        return;
    oh_reader packed = oh_read_block(in);
    int packed_size = (int)(packed.end - packed.next);
    char *bytes = oh_read_check(in, size <= (uint64_t)packed_size * BEST_RATIO) ? oh_text_extend(out, size) : NULL;
    oh_read_check(in, bytes && LZ4_decompress_safe_usingDict((const char *)packed.next, bytes, packed_size, (int)size,
                                                             dictionary.data, (int)dictionary.size) == (int)size);
}

oh_view_part oh_text_as_dictionary(const oh_text *text)
{
    return (oh_view_part){.data = oh_text_string(text), .size = text->size};
}

void oh_history_add(oh_text *history, const void *bytes, size_t size)
{
    oh_text_append(history, bytes, size);
    if (history->size <= LONGEST_HISTORY)
        return;
    memmove(history->bytes, history->bytes + history->size - LONGEST_HISTORY, LONGEST_HISTORY);
    history->size = LONGEST_HISTORY;
}
