/* Views as deltas. A part that did not change costs nothing, and one that did is packed against what it was. */
#include "net/protocol.h"

/* Parts are packed in batches: alone each would pay for setting LZ4 up, and it looks back only 64 KiB. */
enum { BATCH = 16384 };
enum { GONE = 0 }; /* In place of a part's size, which is written one higher. */

void oh_kept_views_init(oh_kept_views *views, oh_allocator allocator)
{
    *views =
        (oh_kept_views){.spare.bytes.allocator = allocator, .fresh.allocator = allocator, .old.allocator = allocator};
}

static void free_view(oh_kept_view *view)
{
    OH_ARRAY_FREE(&view->bytes.allocator, view->parts);
    oh_text_free(&view->bytes);
}

void oh_kept_views_free(oh_kept_views *views)
{
    for (uint32_t i = 0; i < views->kept.count; i++)
        free_view(&views->kept.items[i]);
    OH_ARRAY_FREE(&views->fresh.allocator, views->kept);
    free_view(&views->spare);
    oh_text_free(&views->fresh);
    oh_text_free(&views->old);
}

const oh_kept_view *oh_kept_views_find(const oh_kept_views *views, int64_t tick)
{
    for (uint32_t i = 0; i < views->kept.count; i++)
        if (views->kept.items[i].tick == tick)
            return &views->kept.items[i];
    return NULL;
}

const oh_kept_view *oh_kept_views_newest(const oh_kept_views *views)
{
    return views->kept.count ? &views->kept.items[views->kept.count - 1] : NULL;
}

static void make_spare(oh_kept_views *views, uint32_t index)
{
    oh_kept_view *view = &views->kept.items[index];
    free_view(&views->spare);
    views->spare = *view;
    memmove(view, view + 1, (--views->kept.count - index) * sizeof *view);
}

void oh_kept_views_forget_before(oh_kept_views *views, int64_t tick)
{
    while (views->kept.count && views->kept.items[0].tick < tick)
        make_spare(views, 0);
}

static size_t bytes_kept(const oh_kept_views *views)
{
    size_t bytes = 0;
    for (const oh_kept_view *view = views->kept.items; view < views->kept.items + views->kept.count; view++)
        bytes += view->bytes.capacity + view->parts.capacity * sizeof(oh_view_part);
    return bytes;
}

oh_kept_view *oh_kept_views_add(oh_kept_views *views, int64_t tick, int64_t span)
{
    while (views->kept.count > 1 &&
           (tick - views->kept.items[1].tick > span || bytes_kept(views) > OH_LARGEST_UNPACKED))
        make_spare(views, 1);
    oh_kept_view view = views->spare;
    view.tick = tick;
    view.parts.count = 0;
    oh_text_clear(&view.bytes);
    if (!OH_ARRAY_PUSH(&views->fresh.allocator, views->kept, view))
        return NULL;
    views->spare = (oh_kept_view){.bytes.allocator = views->fresh.allocator};
    return &views->kept.items[views->kept.count - 1];
}

static bool add_part(oh_kept_view *view, oh_view_part part)
{
    view->bytes.failed |= part.size + view->bytes.size + view->parts.count * sizeof part > OH_LARGEST_UNPACKED;
    oh_text_append(&view->bytes, part.data, part.size);
    view->bytes.failed |= !OH_ARRAY_PUSH(&view->bytes.allocator, view->parts, part);
    return !view->bytes.failed;
}

/* Once the bytes have stopped moving. */
static void point_at_bytes(oh_kept_view *view)
{
    const char *next = oh_text_string(&view->bytes);
    for (uint32_t i = 0; i < view->parts.count && !view->bytes.failed; next += view->parts.items[i++].size)
        view->parts.items[i].data = next;
}

bool oh_kept_view_copy(oh_kept_view *kept, oh_view view)
{
    for (uint32_t i = 0; i < view.count; i++)
        add_part(kept, view.parts[i]);
    point_at_bytes(kept);
    return !kept->bytes.failed;
}

oh_view_part oh_kept_view_part(const oh_kept_view *view, uint64_t key)
{
    for (uint32_t low = 0, high = view ? view->parts.count : 0; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (view->parts.items[middle].key == key)
            return view->parts.items[middle];
        if (view->parts.items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return (oh_view_part){.key = key, .data = ""};
}

/* A batch is its list of changes, ended by a zero, and then their bytes. A batch with no changes is the last. */
static void end_batch(oh_packer *packer, oh_text *out, oh_kept_views *views)
{
    oh_write_count(out, 0);
    out->failed |= views->fresh.failed || views->old.failed;
    oh_pack(packer, out, views->fresh.bytes, views->fresh.size, oh_text_as_dictionary(&views->old));
    oh_text_clear(&views->fresh);
    oh_text_clear(&views->old);
}

void oh_delta_write(oh_packer *packer, oh_text *out, oh_kept_views *views, const oh_kept_view *view,
                    const oh_kept_view *baseline)
{
    uint32_t old_count = baseline ? baseline->parts.count : 0;
    uint64_t last_key = 0;
    bool open = false;
    oh_text_clear(&views->fresh);
    oh_text_clear(&views->old);
    for (uint32_t i = 0, j = 0; i < view->parts.count || j < old_count;) {
        bool more_fresh = i < view->parts.count, more_old = j < old_count;
        bool fresh_first = !more_old || (more_fresh && view->parts.items[i].key < baseline->parts.items[j].key);
        uint64_t key = fresh_first ? view->parts.items[i].key : baseline->parts.items[j].key;
        const oh_view_part *fresh = more_fresh && view->parts.items[i].key == key ? &view->parts.items[i++] : NULL;
        const oh_view_part *old = more_old && baseline->parts.items[j].key == key ? &baseline->parts.items[j++] : NULL;
        if (fresh && old && fresh->size == old->size && memcmp(fresh->data, old->data, old->size) == 0)
            continue;
        oh_write_count(out, key - last_key);
        oh_write_count(out, fresh ? fresh->size + 1 : GONE);
        last_key = key;
        if (fresh)
            oh_text_append(&views->fresh, fresh->data, fresh->size);
        if (fresh && old)
            oh_text_append(&views->old, old->data, old->size);
        open = views->fresh.size < BATCH;
        if (!open)
            end_batch(packer, out, views);
    }
    if (open)
        end_batch(packer, out, views);
    oh_write_count(out, 0);
}

/* Reads the next of a batch's changes. False at its end. `size` is one too high, or GONE. */
static bool read_change(oh_reader *in, uint64_t *key, uint64_t *size)
{
    uint64_t step = oh_read_count(in, UINT64_MAX - *key);
    *key += step;
    *size = step ? oh_read_count(in, OH_LARGEST_UNPACKED) : GONE;
    return step && !in->failed;
}

/* Copies the baseline's parts that come before `key`, and passes over the one that has it. */
static void keep_until(oh_kept_view *view, const oh_kept_view *baseline, uint32_t *next, uint64_t key)
{
    for (; baseline && *next < baseline->parts.count && baseline->parts.items[*next].key <= key; ++*next)
        if (baseline->parts.items[*next].key < key)
            add_part(view, baseline->parts.items[*next]);
}

void oh_delta_read(oh_reader *in, oh_kept_views *views, oh_kept_view *view, const oh_kept_view *baseline)
{
    uint32_t next_old = 0;
    uint64_t size;
    for (uint64_t key = 0; !in->failed;) {
        oh_reader changes = *in;
        uint64_t last = key;
        oh_text_clear(&views->fresh);
        oh_text_clear(&views->old);
        while (read_change(in, &last, &size)) {
            oh_view_part old = oh_kept_view_part(size ? baseline : NULL, last);
            oh_text_append(&views->old, old.data, old.size);
        }
        if (last == key)
            break;
        oh_unpack(in, &views->fresh, oh_text_as_dictionary(&views->old));
        size_t used = 0;
        while (oh_read_check(in, !views->old.failed && !view->bytes.failed) && read_change(&changes, &key, &size)) {
            keep_until(view, baseline, &next_old, key);
            if (size && oh_read_check(in, size - 1 <= views->fresh.size - used))
                add_part(view, (oh_view_part){key, oh_text_string(&views->fresh) + used, size - 1});
            used += size ? size - 1 : 0;
        }
        oh_read_check(in, used == views->fresh.size);
    }
    keep_until(view, baseline, &next_old, UINT64_MAX);
    oh_read_check(in, !view->bytes.failed);
    point_at_bytes(view);
}
