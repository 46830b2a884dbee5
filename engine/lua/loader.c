/* From files to a rule set. */
#include "lua/allowance.h"
#include "lua/guests.h"
#include "lua/routines/routine.h"
#include "lua/runners.h"
#include "lua/script.h"

static void free_program(oh_program *program)
{
    oh_vm_destroy(atomic_load(&program->spare));
    oh_runner_destroy(atomic_load(&program->runner));
    OH_ARRAY_FREE(&program->allocator, program->files);
}

oh_program *oh_program_create(oh_arena *arena)
{
    oh_program *program = OH_ARENA_NEW(arena, oh_program, 1);
    if (!program)
        return NULL;
    program->allocator = arena->allocator;
    atomic_init(&program->spare, NULL);
    atomic_init(&program->runner, NULL);
    return program;
}

static oh_rules *create(const oh_allocator *allocator, oh_limits ceiling, oh_report *report)
{
    oh_rules *rules = report ? oh_rules_create(allocator) : NULL;
    oh_program *program = rules ? oh_program_create(&rules->arena) : NULL;
    if (!program) {
        oh_rules_release(rules);
        if (report)
            report->out_of_memory = true;
        return NULL;
    }
    rules->ceiling = ceiling;
    oh_limits_fit(&rules->limits, &ceiling, (oh_place){0}, report);
    rules->program = program;
    rules->free_program = free_program;
    return rules;
}

static bool quotes(const char *text, const char *name, size_t size)
{
    for (; (text = strpbrk(text, "\"'")); text++)
        if (strncmp(text + 1, name, size) == 0 && text[size + 1] && strchr("\"'.", text[size + 1]))
            return true;
    return false;
}

/* A name that a broken file would have defined is not a mistake of its own. */
static bool follows_from_failure(const oh_vm *vm, const oh_diagnostic *entry)
{
    if (strcmp(entry->code, "unknown-name") != 0 && strcmp(entry->code, "unknown-key") != 0)
        return false;
    const char *name = strstr(entry->message, " no ");
    name = name ? strchr(name, '\'') : NULL;
    for (uint32_t i = 0; name && i < vm->files.count; i++)
        if (vm->files.items[i].progress == OH_FILE_FAILED && strcmp(vm->files.items[i].file.path, entry->file) != 0 &&
            quotes(vm->files.items[i].file.text, name + 1, strcspn(name + 1, "'")))
            return true;
    return false;
}

static void compile(oh_rules *rules, const oh_vm *vm, oh_load *load)
{
    oh_report *report = load->report;
    uint32_t count = 0;
    for (uint32_t i = 0; i < load->declarations.count; i++) {
        oh_declaration declaration = load->declarations.items[i];
        static const oh_syntax empty = {.kind = OH_SYNTAX_TABLE};
        bool cut_short = false;
        for (uint32_t j = 0; !declaration.body && j < vm->files.count; j++)
            cut_short |=
                vm->files.items[j].progress == OH_FILE_FAILED && vm->files.items[j].file.path == declaration.place.file;
        if (!declaration.body && !cut_short)
            oh_report_error(report, OH_CODE_MISSING_KEY, declaration.place,
                            "%s \"%s\" needs its table; add { } after the name", oh_form_name(declaration.form),
                            declaration.name);
        declaration.body = declaration.body ? declaration.body : &empty;
        load->declarations.items[count] = declaration;
        count += !cut_short;
    }
    oh_program_read_tweaks(rules, report);
    uint32_t earlier = report->entries.count;
    oh_compile(rules, load->declarations.items, count, &load->arena, report);
    oh_spelling_check(&load->spelling, rules, &load->arena, report);
    uint32_t kept = earlier;
    for (uint32_t i = earlier; i < report->entries.count; i++)
        if (!follows_from_failure(vm, &report->entries.items[i]))
            report->entries.items[kept++] = report->entries.items[i];
    report->entries.count = kept;
}

static void compile_within_limits(oh_rules *rules, const oh_vm *vm, oh_load *load)
{
    oh_allowance allowance = {rules->arena.allocator, rules->limits.load_bytes, vm->deadline};
    rules->arena.allocator = load->arena.allocator = oh_allowance_allocator(&allowance);
    compile(rules, vm, load);
    rules->arena.allocator = load->arena.allocator = allowance.inner;
    oh_allowance_report(&allowance, &rules->limits, load->report);
}

static void keep_scenarios(oh_rules *rules, const oh_load *load)
{
    rules->scenarios = OH_ARENA_NEW(&rules->arena, oh_scenario_info, load->scenarios.count);
    for (uint32_t i = 0; rules->scenarios && i < load->scenarios.count; i++) {
        oh_scenario_info info = load->scenarios.items[i];
        info.name = oh_arena_string(&rules->arena, info.name);
        rules->scenarios[rules->scenario_count++] = info;
        load->report->out_of_memory |= !info.name;
    }
    load->report->out_of_memory |= !rules->scenarios;
}

/* The syntax and the compiled rules each take about ten times the bytes of their source. The rules stay, so room to
 * spare costs more there. */
static void size_arenas(oh_rules *rules, oh_load *load)
{
    enum { MUCH_SYNTAX = 32 << 10, MANY_RULES = 128 << 10 };
    size_t size = 0;
    for (uint32_t i = 0; i < rules->program->files.count; i++)
        size += rules->program->files.items[i].size;
    load->arena.will_be_large = size >= MUCH_SYNTAX;
    rules->arena.will_be_large = size >= MANY_RULES;
}

static oh_status hand_over(oh_rules *rules, oh_report *report, oh_rules **result, oh_report **destination)
{
    for (uint32_t i = 0; rules && rules->program->log.write && i < oh_report_count(report); i++)
        rules->program->log.write(rules->program->log.user, oh_report_at(report, i));
    oh_status status = oh_report_hand_over(report, destination);
    *result = status == OH_OK ? rules : NULL;
    if (status != OH_OK)
        oh_rules_release(rules);
    return status;
}

static oh_status finish(oh_rules *rules, const oh_rules *previous, oh_report *report, oh_rules **result,
                        oh_report **destination)
{
    bool can_run = rules && !report->out_of_memory && oh_lua_is_ours(&rules->arena.allocator, report);
    oh_vm *vm = can_run ? oh_vm_create(rules, NULL) : NULL;
    if (vm) {
        oh_program_count_sorted(rules->program);
        oh_load load = {.first = rules, .previous = previous, .report = report};
        size_arenas(rules, &load);
        oh_vm_run_files(vm, &load, OH_NONE);
        /* What an endless loop has declared would take longer to compile than the loop took. */
        if (!report->out_of_memory && !load.spent)
            compile_within_limits(rules, vm, &load);
        keep_scenarios(rules, &load);
        oh_load_free(&load);
        rules->program->function_count = vm->function_count;
        rules->program->is_patched = load.patch != NULL;
        if (!report->error_count && !report->out_of_memory)
            oh_routines_make(vm, rules, report);
        oh_report_sort(report);
    } else if (can_run) {
        report->out_of_memory = true;
    }
    if (vm && vm->function_count)
        atomic_store(&rules->program->spare, vm);
    else
        oh_vm_destroy(vm);
    return hand_over(rules, report, result, destination);
}

oh_status oh_script_load(const oh_rules_def *def, oh_rules **result, oh_report **destination)
{
    oh_report *report = oh_report_create(&def->allocator);
    oh_rules *rules = create(&def->allocator, def->ceiling ? *def->ceiling : oh_no_limits(), report);
    if (rules) {
        rules->program->log = def->log;
        oh_program_gather(rules->program, def, &rules->arena, report);
    }
    return finish(rules, def->previous, report, result, destination);
}

static void copy_program(oh_rules *rules, const oh_program *base, const oh_source *patch, oh_report *report)
{
    oh_program *program = rules->program;
    program->root = base->root ? oh_arena_string(&rules->arena, base->root) : NULL;
    program->shown = oh_arena_string(&rules->arena, base->shown);
    report->out_of_memory |= !program->shown || (base->root && !program->root);
    uint32_t layer = 0;
    for (uint32_t i = 0; i < base->files.count + (patch != NULL) && !report->out_of_memory; i++) {
        const oh_file *old = i < base->files.count ? &base->files.items[i] : NULL;
        oh_file file;
        if (!oh_file_from_memory(old ? &(oh_source){old->path, old->text, old->size} : patch, &rules->arena, report,
                                 &file))
            return;
        layer = old && old->layer > layer ? old->layer : layer;
        file.layer = old ? old->layer : layer + 1;
        file.is_module |= old && old->is_module;
        file.has_scenarios = old && old->has_scenarios;
        report->out_of_memory |= !OH_ARRAY_PUSH(&program->allocator, program->files, file);
    }
}

static oh_rules *create_from(const oh_rules *base, const oh_source *patch, oh_report *report)
{
    oh_rules *rules = create(&base->arena.allocator, base->ceiling, report);
    if (rules) {
        rules->program->storage = base->program->storage;
        rules->program->log = base->program->log;
        copy_program(rules, base->program, base->host ? NULL : patch, report);
    }
    if (rules && base->host) {
        for (uint32_t i = 0; i < rules->program->files.count; i++)
            rules->program->files.items[i].has_scenarios = false;
        copy_program(rules, base->guests, patch, report);
    }
    return rules;
}

oh_status oh_script_patch(const oh_rules *base, const oh_source *patch, oh_rules **result, oh_report **destination)
{
    oh_report *report = oh_report_create(&base->arena.allocator);
    return finish(create_from(base, patch, report), base, report, result, destination);
}

/* False if the file cannot be a guest. It may also have a mistake, which is left for the full load to report. */
static bool load_guest(oh_rules *rules, const char *path, oh_report *report)
{
    oh_program_add_scenarios(rules->guests, path, &rules->arena, report);
    if (!rules->guests->files.count || oh_program_find(rules->program, rules->guests->files.items->path) != OH_NONE)
        return false;
    oh_vm *vm = oh_vm_create(rules, NULL);
    if (!vm)
        return false;
    oh_load load = {.first = rules, .report = report};
    oh_vm_run_files(vm, &load, OH_NONE);
    keep_scenarios(rules, &load);
    bool adds_nothing = !load.declarations.count && !vm->function_count;
    oh_load_free(&load);
    oh_vm_destroy(vm);
    return adds_nothing && !report->error_count && !report->out_of_memory;
}

oh_status oh_script_add_scenarios(const oh_rules *base, const char *path, oh_rules **result, oh_report **destination)
{
    base = oh_rules_origin(base);
    oh_report *report = oh_report_create(&base->arena.allocator);
    oh_rules *rules = report && !base->program->is_patched ? oh_guest_rules_create(base) : NULL;
    if (rules && load_guest(rules, path, report))
        return hand_over(rules, report, result, destination);
    oh_rules_release(rules);
    oh_report_destroy(report);
    report = oh_report_create(&base->arena.allocator);
    rules = create_from(base, NULL, report);
    if (rules && !report->out_of_memory)
        oh_program_add_scenarios(rules->program, path, &rules->arena, report);
    return finish(rules, base, report, result, destination);
}

oh_status oh_script_load_program(const oh_program *files, const oh_limits *ceiling, const oh_allocator *allocator,
                                 oh_rules **result, oh_report **destination)
{
    oh_report *report = oh_report_create(allocator);
    oh_rules *rules = create(allocator, *ceiling, report);
    if (rules) {
        copy_program(rules, files, NULL, report);
        rules->program->root = NULL;
    }
    return finish(rules, NULL, report, result, destination);
}

uint32_t oh_script_file_count(const oh_rules *rules)
{
    return rules->program->files.count;
}

const char *oh_script_file(const oh_rules *rules, uint32_t index)
{
    return index < rules->program->files.count ? rules->program->files.items[index].path : NULL;
}
