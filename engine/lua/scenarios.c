/* Playing one scenario in a fresh world. */
#include "lua/scenarios.h"

#include "core/hash.h"
#include "lua/runners.h"
#include "lua/script.h"

static struct oh_raised *place_of(const oh_tallies *tallies, uint64_t key)
{
    struct oh_raised *place = &tallies->items[key & (tallies->capacity - 1)];
    while (place->count && place->key != key)
        place = place + 1 == tallies->items + tallies->capacity ? tallies->items : place + 1;
    return place;
}

static void count(oh_play *run, uint64_t key)
{
    oh_tallies *tallies = &run->raised;
    if (tallies->count * 2 >= tallies->capacity) {
        oh_tallies larger = {.count = tallies->count, .capacity = tallies->capacity ? tallies->capacity * 2 : 64};
        larger.items = oh_allocate(&run->world->allocator, larger.capacity * sizeof *larger.items);
        if (!larger.items) {
            oh_out_of_memory(run->world);
            return;
        }
        for (uint32_t i = 0; i < tallies->capacity; i++)
            if (tallies->items[i].count)
                *place_of(&larger, tallies->items[i].key) = tallies->items[i];
        OH_ARRAY_FREE(&run->world->allocator, *tallies);
        *tallies = larger;
    }
    struct oh_raised *place = place_of(tallies, key);
    tallies->count += !place->count++;
    place->key = key;
}

uint64_t oh_scenario_raised(const oh_play *run, const char *event, uint64_t unit)
{
    return run->raised.capacity ? place_of(&run->raised, oh_hash_mix(oh_hash_text(event, 0), oh_id_serial(unit)))->count
                                : 0;
}

static void keep_error(oh_play *run, oh_diagnostic error)
{
    const char **texts[] = {&error.file, &error.message, &error.text};
    for (size_t i = 0; i < OH_COUNT(texts); i++)
        *texts[i] = oh_duplicate(run->world, &run->error_text, *texts[i], strlen(*texts[i]) + 1);
    if (!run->world->status)
        (void)OH_WORLD_PUSH(run->world, run->errors, error);
}

void oh_scenario_flush(void *user)
{
    oh_play *run = user;
    oh_events events = oh_log_take(run->world);
    bool wanted = false;
    for (const oh_event *event = events.items; events.count && event < events.items + events.count; event++) {
        wanted |= run->def.events >> event->type & 1;
        if (event->type == OH_EVENT_ERROR && run->errors.count <= OH_MOST_DIAGNOSTICS)
            keep_error(run, *event->diagnostic);
        if (event->type != OH_EVENT_RAISED)
            continue;
        uint64_t name = oh_hash_text(event->key, 0);
        count(run, oh_hash_mix(name, 0));
        count(run, oh_hash_mix(name, oh_id_serial(event->unit.id)));
    }
    if (wanted && run->def.on_events)
        run->def.on_events(run->def.user, events);
    if (!events.dropped)
        return;
    oh_fail(run->world, OH_CODE_LIMIT, "one call made more than %s events (events), so the log and raised() lack some",
            OH_NUMBER(run->world->rules->limits.events));
    oh_log_fault(run->world, NULL, NULL, (oh_place){0});
    oh_scenario_flush(run);
}

void oh_scenario_sync(lua_State *lua)
{
    oh_play *run = oh_vm_of(lua)->scenario;
    if (run->world->log.events.count && !run->world->log.taken)
        oh_scenario_flush(run);
    if (run->world->status == OH_STOPPED)
        oh_lua_fail(lua, OH_CODE_LIMIT, "%s", run->world->why_stopped);
    if (run->world->status)
        oh_lua_out_of_memory(lua);
    if (run->errors.count > OH_MOST_DIAGNOSTICS)
        oh_lua_fail(lua, OH_CODE_LIMIT, "the scenario was stopped, since more than %d errors lay untaken",
                    OH_MOST_DIAGNOSTICS);
}

void oh_scenario_take_fault(lua_State *lua)
{
    oh_log_fault(oh_vm_of(lua)->world, NULL, NULL, oh_lua_place(lua, NULL));
}

void oh_scenario_print(lua_State *lua, const char *text)
{
    const oh_play *run = oh_vm_of(lua)->scenario;
    if (run->def.on_print)
        run->def.on_print(run->def.user, oh_now(run->world), text);
}

int oh_scenario_finish_call(lua_State *lua, const oh_call *call)
{
    oh_world *world = oh_vm_of(lua)->world;
    oh_world_run(world);
    bool on_group = call->receiver.type == OH_TYPE_GROUP && call->hits;
    if (on_group)
        lua_newtable(lua);
    for (uint32_t i = 0; call->hits && i < call->hits->count && !world->status; i++) {
        oh_lua_push_finished_hit(lua, &call->hits[i]);
        if (on_group)
            lua_rawseti(lua, -2, i + 1);
    }
    double work = (double)world->work + 100.0 * (world->message_count + world->hit_count);
    oh_world_tidy(world);
    oh_scenario_sync(lua);
    oh_lua_charge(lua, 40 + work);
    return call->hits != NULL;
}

static void play(oh_runner *runner, oh_report *report)
{
    oh_play *run = &runner->play;
    oh_vm *vm = runner->vm;
    const oh_scenario_info *info = &vm->rules->scenarios[runner->scenario];
    run->world->log.flush = oh_scenario_flush;
    run->world->log.user = run;
    vm->world = run->world;
    bool sound = oh_runner_play(runner);
    oh_scenario_flush(run);
    for (uint32_t i = 0; i < run->errors.count; i++)
        oh_report_copy(report, &run->errors.items[i]);
    if (!sound)
        oh_report_error(report, vm->error.code,
                        vm->error.place.file ? vm->error.place : (oh_place){info->file, info->line}, "%s",
                        oh_text_string(&vm->error.text));
    report->out_of_memory |= run->world->status == OH_OUT_OF_MEMORY;
}

static void free_play(oh_play *run, const oh_allocator *allocator)
{
    /* They hold shares of the rule set, which holds the VM that would collect them. */
    while (run->saved_runs)
        oh_saved_run_free(run->saved_runs, allocator);
    OH_ARRAY_FREE(allocator, run->raised);
    OH_ARRAY_FREE(allocator, run->errors);
    oh_arena_free(&run->error_text);
    oh_text_free(&run->text);
}

oh_status oh_script_run_scenario(const oh_rules *rules, uint32_t index, const oh_scenario_def *def,
                                 oh_report **destination)
{
    oh_allocator allocator = rules->arena.allocator;
    oh_report *report = oh_report_create(&allocator);
    oh_world_def world_def = {.seed = def->seed,
                              .events = def->events | OH_EVENT_BIT(OH_EVENT_RAISED),
                              .explain = true,
                              .allocator = allocator};
    oh_world *world = report ? oh_script_world_create(rules, &world_def) : NULL;
    oh_runner *runner = world ? oh_runner_take(rules, index, report) : NULL;
    if (runner) {
        runner->play = (oh_play){*def, world, .error_text.allocator = allocator, .text.allocator = allocator};
        play(runner, report);
        free_play(&runner->play, &allocator);
        oh_runner_give_back(runner);
    } else if (report && !world) {
        report->out_of_memory = true;
    }
    if (world)
        oh_script_world_destroy(world);
    return oh_report_hand_over(report, destination);
}
