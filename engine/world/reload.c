/* Hot reload is a save under the old rules and a load under the new, so there is one way to carry state over. */
#include "world/saves.h"

#include "world/units.h"

static void retire(oh_world *world, const oh_rules *rules)
{
    oh_log *log = &world->log;
    bool named = log->names_rules && !log->taken;
    if (!named || !OH_ARRAY_PUSH(&world->allocator, log->old_rules, (oh_rules *)rules)) {
        log->taken |= named; /* Better to lose events than to leave them dangling. */
        oh_rules_release((oh_rules *)rules);
    }
}

bool oh_state_replace(oh_world *world, const oh_rules *rules, oh_reader in, oh_report *report, oh_loading *loading,
                      void (*fill)(oh_loading *loading))
{
    const oh_rules *old_rules = world->rules;
    oh_state old_state = world->state;
    oh_status old_status = world->status;
    uint32_t events = world->log.taken ? 0 : world->log.events.count;
    bool named = world->log.names_rules && events;
    world->rules = rules;
    world->state = oh_state_make(rules);
    world->log.names_rules = false;
    oh_world_reset(world);
    world->loading = true;
    *loading =
        (oh_loading){.codec = {.world = world, .in = &in}, .report = report, .arena.allocator = world->allocator};
    loading->end = &loading->first;
    if (oh_pool_reserve(&world->state.heap, &world->allocator, 1) &&
        oh_pool_reserve(&world->state.units, &world->allocator, 1))
        fill(loading);
    else
        oh_out_of_memory(world);
    oh_arena_free(&loading->arena);

    bool failed = in.failed || world->status;
    if (failed)
        report->entries.count = 0; /* What the notes tell of has not happened. */
    if (world->status == OH_STOPPED)
        oh_report_error(report, OH_CODE_LIMIT, (oh_place){0}, "the state does not fit in the limit of %s (world_bytes)",
                        OH_NUMBER(rules->limits.world_bytes));
    else if (world->status)
        report->out_of_memory = true;
    else if (failed)
        oh_report_error(report, OH_CODE_BAD_SAVE, (oh_place){0},
                        "the saved state is damaged: no world under these limits can be in it");
    oh_state_free(failed ? &world->state : &old_state, &world->allocator);
    bool names_new = world->log.names_rules;
    world->log.names_rules = named;
    if (failed) {
        world->rules = old_rules;
        world->state = old_state;
        world->log.events.count = world->log.taken ? world->log.events.count : events;
        oh_world_reset(world);
        world->status = old_status;
        return false;
    }
    oh_rules_share(rules);
    retire(world, old_rules);
    world->log.names_rules = names_new;
    return true;
}

static void fill_from_save(oh_loading *loading)
{
    oh_save_read(loading);
    if (!loading->codec.in->failed && !loading->codec.world->status)
        oh_state_rebuild(loading);
}

bool oh_state_load(oh_world *world, const oh_rules *rules, oh_reader in, oh_report *report)
{
    oh_loading loading;
    return oh_state_replace(world, rules, in, report, &loading, fill_from_save);
}

void oh_world_set_state(oh_world *world, const oh_state *state)
{
    if (oh_state_copy(&world->state, state, &world->allocator))
        oh_world_reset(world);
    else
        oh_out_of_memory(world);
}

static bool carry_over(oh_world *from, oh_world *to, const oh_rules *rules, oh_report *report)
{
    oh_text bytes = {.allocator = to->allocator};
    oh_save_write(from, &bytes, false);
    bool saved = !bytes.failed && !from->status;
    bool loaded = saved && oh_state_load(to, rules, oh_reader_over(bytes.bytes, bytes.size), report);
    report->out_of_memory |= !saved;
    oh_text_free(&bytes);
    return loaded;
}

void oh_world_adopt_state(oh_world *world, const oh_rules *rules, const oh_state *state, oh_report *report)
{
    /* Saving only reads, so the state can be borrowed. */
    oh_world reader = {
        .rules = rules, .state = *state, .allocator = world->allocator, .scratch.allocator = world->allocator};
    oh_world_follow_rules(&reader);
    carry_over(&reader, world, world->rules, report);
    oh_arena_free(&reader.scratch);
}

bool oh_rules_can_hold(const oh_rules *rules, uint32_t kind, const char *name)
{
    const oh_symbol *symbol = oh_rules_find(rules, name, 1U << kind);
    return symbol && (kind != OH_KIND_EFFECT || !oh_def_is_instant(symbol->definition));
}

static bool survives(const oh_def *def, const oh_rules *rules)
{
    return def->kind >= OH_KIND_COUNT || oh_rules_can_hold(rules, def->kind, def->name);
}

bool oh_rules_delete_any(const oh_rules *before, const oh_rules *after)
{
    for (uint32_t i = 0; i < before->def_count; i++)
        if (!oh_def_is_instant(&before->defs[i]) && !survives(&before->defs[i], after))
            return true;
    return false;
}

static void note_removal(oh_report *report, const oh_def *def)
{
    oh_report_note(report, OH_CODE_RELOAD, (oh_place){0}, "%s \"%s\" is gone, so its %s",
                   oh_kind_name((oh_kind)def->kind), def->name,
                   def->kind == OH_KIND_UNIT ? "units were despawned" : "instances were removed");
}

void oh_world_remove_deleted(oh_world *world, const oh_rules *rules, oh_report *report)
{
    uint64_t *ids =
        oh_take(world, &world->messages, (world->state.is.instance_count + world->state.is.unit_count) * sizeof *ids);
    uint32_t count = 0;
    for (uint32_t slot = 1; ids && slot < world->state.instances.used; slot++)
        if (oh_instance_at(world, slot)->id && !survives(oh_instance_at(world, slot)->def, rules))
            ids[count++] = oh_instance_at(world, slot)->id;
    oh_sort_ids(ids, count);
    for (uint32_t i = 0; i < count; i++) {
        oh_instance_data *instance = oh_instance_of(world, ids[i]);
        note_removal(report, instance->def);
        oh_ability_forget(world, instance);
        oh_instance_end(world, instance, OH_REASON_RELOAD);
    }
    count = 0;
    for (uint32_t slot = 1; ids && slot < world->state.units.used; slot++)
        if (oh_unit_at(world, slot)->id && oh_exists(oh_unit_at(world, slot)) &&
            !survives(oh_unit_at(world, slot)->kind, rules))
            ids[count++] = oh_unit_at(world, slot)->id;
    oh_sort_ids(ids, count);
    for (uint32_t i = 0; i < count; i++) {
        note_removal(report, oh_unit_at(world, oh_id_slot(ids[i]))->kind);
        oh_unit_remove_from_world(world, oh_unit_at(world, oh_id_slot(ids[i])), OH_REASON_RELOAD);
    }
    oh_world_finish(world);
}

void oh_world_swap_rules(oh_world *world, const oh_rules *rules, oh_report *report)
{
    const oh_rules *old_rules = world->rules;
    oh_rules_compare(old_rules, rules, report);
    bool deletes = oh_rules_delete_any(old_rules, rules);
    oh_state backup = oh_state_make(old_rules);
    report->out_of_memory |= deletes && !oh_state_copy(&backup, &world->state, &world->allocator);
    bool tried = !report->out_of_memory;
    uint32_t events = world->log.taken ? 0 : world->log.events.count;
    if (tried && deletes)
        oh_world_remove_deleted(world, rules, report);
    bool swapped = tried && carry_over(world, world, rules, report);
    if (swapped) {
        report->out_of_memory = false; /* At worst a note is missing. */
    } else if (tried && deletes) {
        oh_world_set_state(world, &backup);
        world->log.events.count = world->log.taken ? world->log.events.count : events;
    } else {
        oh_world_reset(world);
    }
    oh_state_free(&backup, &world->allocator);
}
