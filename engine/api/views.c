/* Public calls on views, and on the rules that go with them. */
#include "world/views.h"
#include "api/recording/tape.h"
#include "api/views.h"
#include "lua/script.h"

oh_status oh_api_whole_world(oh_world *world)
{
    OH_TRY(oh_api_world(world));
    return world->state.is.is_view ? oh_api_reject(world, OH_BAD_ARGUMENT, "the world holds only a view") : OH_OK;
}

oh_status oh_unit_sees(oh_world *world, oh_unit viewer, oh_unit unit, oh_bool *sees)
{
    oh_unit_data *data;
    OH_TRY(oh_api_unit(world, unit, &data));
    if (sees)
        *sees = oh_is_seen_by(world, data, oh_unit_by_id(world, viewer.id));
    return OH_OK;
}

oh_status oh_world_view(oh_world *world, oh_unit viewer, oh_units hidden, oh_view *view)
{
    OH_TRY(oh_api_world(world));
    if (!view || (hidden.count && !hidden.items))
        return oh_api_reject(world, OH_BAD_ARGUMENT, "the view or the list of hidden units is NULL");
    oh_arena_clear(&world->answers);
    *view = oh_view_write(world, oh_unit_by_id(world, viewer.id), hidden, &world->answers);
    return oh_api_finish(world);
}

oh_status oh_world_load_view(oh_world *world, oh_view view, oh_report **destination)
{
    if (destination)
        *destination = NULL;
    if (!world || world->status == OH_BUSY)
        return oh_api_world(world);
    if (world->recorder || (view.count && !view.parts))
        return oh_api_reject(world, OH_BAD_ARGUMENT,
                             world->recorder ? "a view cannot be recorded" : "its parts are NULL");
    oh_report *report = oh_report_create(&world->allocator);
    if (report && oh_view_load(world, view, report))
        report->out_of_memory = false; /* At worst a note is missing. */
    return oh_report_hand_over(report, destination);
}

oh_status oh_rules_pack(const oh_rules *rules, oh_bytes **packed)
{
    if (packed)
        *packed = NULL;
    if (!rules || !packed)
        return OH_BAD_ARGUMENT;
    oh_text out = {.allocator = rules->arena.allocator};
    oh_sources_write(&out, rules->program, NULL);
    return oh_bytes_hand_over(&out, packed);
}

oh_status oh_rules_unpack(const void *packed, size_t size, const oh_world_def *def, oh_rules **rules,
                          oh_report **destination)
{
    oh_world_def standard = oh_default_world_def();
    def = def ? def : &standard;
    if (destination)
        *destination = NULL;
    if (rules)
        *rules = NULL;
    if (!rules || (size && !packed))
        return OH_BAD_ARGUMENT;
    oh_arena arena = {.allocator = def->allocator};
    oh_reader in = oh_reader_over(packed, size);
    const oh_program *sources = oh_sources_read(&arena, &in, NULL);
    oh_status status = OH_OUT_OF_MEMORY;
    if (sources && oh_read_check(&in, in.next == in.end)) {
        oh_limits ceiling = def->ceiling ? *def->ceiling : oh_untrusted_limits();
        status = oh_script_load_program(sources, &ceiling, &def->allocator, rules, destination);
    } else if (sources) {
        oh_report *report = oh_report_create(&def->allocator);
        if (report)
            oh_report_error(report, OH_CODE_BAD_SAVE, (oh_place){0}, "the packed rules are cut short or damaged");
        status = oh_report_hand_over(report, destination);
    }
    oh_arena_free(&arena);
    return status;
}
