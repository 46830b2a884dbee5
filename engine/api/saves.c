/* Public calls on saves. */
#include "world/saves.h"
#include "api/recording/tape.h"
#include "api/views.h"

struct owned_bytes {
    oh_bytes bytes;
    oh_text text;
};

oh_status oh_bytes_hand_over(oh_text *text, oh_bytes **bytes)
{
    struct owned_bytes *owned = text->failed ? NULL : oh_allocate(&text->allocator, sizeof *owned);
    if (!owned) {
        oh_text_free(text);
        return OH_OUT_OF_MEMORY;
    }
    *owned = (struct owned_bytes){{oh_text_string(text), text->size}, *text};
    *bytes = &owned->bytes;
    return OH_OK;
}

void oh_bytes_destroy(oh_bytes *bytes)
{
    struct owned_bytes *owned = (struct owned_bytes *)bytes;
    if (!owned)
        return;
    oh_allocator allocator = owned->text.allocator;
    oh_text_free(&owned->text);
    oh_free(&allocator, owned, sizeof *owned);
}

oh_status oh_world_save(oh_world *world, oh_bytes **save)
{
    if (save)
        *save = NULL;
    OH_TRY(oh_api_whole_world(world));
    if (!save)
        return oh_api_reject(world, OH_BAD_ARGUMENT, "there is nowhere to put the save");
    oh_text out = {.allocator = world->allocator};
    oh_save_file_write(world, &out, true);
    return oh_bytes_hand_over(&out, save);
}

oh_status oh_world_load(oh_world *world, const void *save, size_t size, oh_report **destination)
{
    OH_RECORDED(world_load, save, size, destination);
    if (destination)
        *destination = NULL;
    if (!world || world->status == OH_BUSY)
        return oh_api_world(world);
    if (!save && size)
        return oh_api_reject(world, OH_BAD_ARGUMENT, "the save is NULL, but its size is not 0");
    oh_report *report = oh_report_create(&world->allocator);
    if (report && oh_save_file_load(world, save, size, report))
        report->out_of_memory = false; /* At worst a note is missing. */
    else if (oh_report_count(report))
        oh_fail(world, OH_CODE_BAD_SAVE, "%s", oh_report_at(report, oh_report_count(report) - 1)->message);
    return oh_report_hand_over(report, destination);
}
