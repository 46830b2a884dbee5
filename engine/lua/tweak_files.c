/* A tweak is kept among the rule set's files, so that it goes wherever they do: into patches and recordings. */
#include "core/bytes.h"
#include "lua/program.h"
#include "lua/script.h"
#include "rules/syntax.h"

static const char tweak_path[] = "(tweak)";

bool oh_is_tweak(const char *path)
{
    return strcmp(path, tweak_path) == 0;
}

oh_status oh_script_tweak(const oh_rules *base, const oh_tweak *tweak, oh_rules **rules, oh_report **report)
{
    oh_text bytes = {.allocator = base->arena.allocator};
    /* This comes first, since no byte-order mark starts with 0 or 1. */
    oh_write_count(&bytes, tweak->relative != 0);
    oh_write_number(&bytes, tweak->value);
    oh_write_string(&bytes, tweak->name);
    oh_write_count(&bytes, tweak->key_count);
    for (uint32_t i = 0; i < tweak->key_count; i++)
        oh_write_string(&bytes, tweak->keys[i]);
    oh_source source = {tweak_path, bytes.bytes, bytes.size};
    oh_status status = bytes.failed ? OH_OUT_OF_MEMORY : oh_script_patch(base, &source, rules, report);
    oh_text_free(&bytes);
    return status;
}

static bool read_tweak(const oh_file *file, oh_arena *arena, oh_report *report, oh_tweak *tweak)
{
    oh_reader in = oh_reader_over(file->text, file->size);
    tweak->relative = oh_read_count(&in, 1) != 0;
    tweak->value = oh_read_number(&in);
    tweak->name = oh_read_string(&in);
    tweak->key_count = (uint32_t)oh_read_count(&in, OH_DEEPEST_TWEAK);
    const char **keys = OH_ARENA_NEW(arena, const char *, tweak->key_count);
    for (uint32_t i = 0; keys && i < tweak->key_count; i++)
        keys[i] = oh_read_string(&in);
    tweak->keys = keys;
    report->out_of_memory |= !keys;
    if (!oh_read_check(&in, tweak->key_count > 0))
        oh_report_error(report, OH_CODE_FILE, (oh_place){file->path, 0}, "this path is kept for the host's tweaks");
    return keys && !in.failed;
}

void oh_program_read_tweaks(oh_rules *rules, oh_report *report)
{
    const oh_program *program = rules->program;
    uint32_t count = 0;
    for (uint32_t i = 0; i < program->files.count; i++)
        count += oh_is_tweak(program->files.items[i].path);
    rules->tweaks = OH_ARENA_NEW(&rules->arena, oh_kept_tweak, count);
    report->out_of_memory |= !rules->tweaks;
    for (uint32_t i = 0; rules->tweaks && i < program->files.count; i++) {
        const oh_file *file = &program->files.items[i];
        if (oh_is_tweak(file->path) &&
            read_tweak(file, &rules->arena, report, &rules->tweaks[rules->tweak_count].tweak))
            rules->tweak_count++;
    }
}
