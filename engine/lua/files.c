/* Finding and reading a project's files. */
#include "lua/program.h"
#include "lua/storage.h"

#include <iconv.h>
#include <stdlib.h>

enum { LARGEST_FILE = 16 << 20, MOST_FILES = 100000, DEEPEST_FOLDER = 100 };

static bool starts_with(const oh_source *source, const char *mark)
{
    return source->size >= strlen(mark) && memcmp(source->text, mark, strlen(mark)) == 0;
}

static bool from_utf16(const oh_source *source, char *text, size_t *size)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return false;
    char *in = (char *)source->text;
    size_t in_left = source->size;
    size_t out_left = *size;
    bool sound = iconv(converter, &in, &in_left, &text, &out_left) != (size_t)-1;
    iconv_close(converter);
    *size -= out_left;
    return sound;
}

bool oh_is_sheet(const char *path)
{
    const char *ending = strrchr(path, '.');
    return ending && (oh_equals_caseless(ending, ".csv") || oh_equals_caseless(ending, ".tsv"));
}

bool oh_file_from_memory(const oh_source *source, oh_arena *arena, oh_report *report, oh_file *file)
{
    oh_place place = {source->path, 0};
    if (source->size > LARGEST_FILE) {
        oh_report_error(report, OH_CODE_LIMIT, place, "the file passes the limit of %d MiB; split it",
                        LARGEST_FILE >> 20);
        return false;
    }
    bool wide = starts_with(source, "\xff\xfe") || starts_with(source, "\xfe\xff");
    size_t skipped = starts_with(source, "\xef\xbb\xbf") ? 3 : 0;
    size_t size = wide ? 2 * source->size : source->size - skipped;
    char *text = oh_arena_take(arena, size + 1);
    bool is_data = oh_is_sheet(source->path) || oh_is_tweak(source->path);
    const char *path = oh_arena_string(arena, source->path);
    if (!text || !path) {
        report->out_of_memory = true;
        return false;
    }
    if (wide && !from_utf16(source, text, &size)) {
        oh_report_error(report, OH_CODE_FILE, place, "the file is marked as UTF-16, but is not; save it as UTF-8");
        return false;
    }
    if (!wide && size)
        memcpy(text, source->text + skipped, size);
    text[size] = '\0';
    *file = (oh_file){.path = path, .text = text, .size = size, .is_module = is_data};
    return true;
}

bool oh_file_read(const oh_files *files, const char *path, const char *shown, oh_arena *arena, oh_report *report,
                  oh_file *file)
{
    oh_text text = {.allocator = arena->allocator};
    size_t size = 0;
    const char *fault = oh_storage_read(files, path, LARGEST_FILE, &text, &size);
    if (fault)
        oh_report_error(report, OH_CODE_FILE, (oh_place){shown, 0}, "the file cannot be read: %s", fault);
    report->out_of_memory |= text.failed;
    bool sound = !fault && !text.failed &&
                 oh_file_from_memory(&(oh_source){shown, oh_text_string(&text), size}, arena, report, file);
    oh_text_free(&text);
    return sound;
}

static int compare_paths(const void *left, const void *right)
{
    const char *a = ((const oh_file *)left)->path;
    const char *b = ((const oh_file *)right)->path;
    int settings = (strcmp(b, "onhit.lua") == 0) - (strcmp(a, "onhit.lua") == 0);
    return settings ? settings : strcmp(a, b);
}

void oh_program_count_sorted(oh_program *program)
{
    const oh_file *files = program->files.items;
    uint32_t count = 0;
    while (count < program->files.count && (!count || compare_paths(&files[count - 1], &files[count]) < 0))
        count++;
    program->sorted_count = count;
}

uint32_t oh_program_find(const oh_program *program, const char *path)
{
    const oh_file *found = program->sorted_count ? bsearch(&(oh_file){.path = path}, program->files.items,
                                                           program->sorted_count, sizeof *found, compare_paths)
                                                 : NULL;
    if (found)
        return (uint32_t)(found - program->files.items);
    for (uint32_t i = program->sorted_count; i < program->files.count; i++)
        if (strcmp(program->files.items[i].path, path) == 0)
            return i;
    return OH_NONE;
}

struct gathering {
    oh_program *program;
    oh_arena *arena;
    oh_report *report;
    oh_text path;
    uint32_t root_size;
    uint32_t from_memory; /* The files that stand in for stored ones come first. */
    bool too_deep;
};

static void add(struct gathering *g, oh_file file)
{
    if (g->program->files.count == MOST_FILES)
        oh_report_error(g->report, OH_CODE_LIMIT, (oh_place){0}, "the project passes the limit of %d files",
                        MOST_FILES);
    else
        g->report->out_of_memory |= !OH_ARRAY_PUSH(&g->program->allocator, g->program->files, file);
}

static void add_stored(struct gathering *g)
{
    const char *shown = g->path.bytes + g->root_size;
    for (uint32_t i = 0; i < g->from_memory; i++)
        if (strcmp(g->program->files.items[i].path, shown) == 0)
            return;
    oh_file file;
    if (oh_file_read(&g->program->storage, g->path.bytes, shown, g->arena, g->report, &file))
        add(g, file);
}

/* Sets the path to its first `size` bytes, and then `name`. */
static bool go_to(struct gathering *g, uint32_t size, const char *name)
{
    g->path.size = size;
    oh_text_append_string(&g->path, size > g->root_size ? "/" : "");
    oh_text_append_string(&g->path, name);
    g->report->out_of_memory |= g->path.failed;
    return !g->path.failed;
}

static bool is_script(const char *name)
{
    size_t size = strlen(name);
    return size > 4 && oh_equals_caseless(name + size - 4, ".lua");
}

static bool is_at_file(const struct gathering *g)
{
    return oh_storage_has_file(&g->program->storage, g->path.bytes);
}

static void walk(struct gathering *g, const oh_folder *parent, uint32_t depth)
{
    oh_folder here = {.parent = parent};
    uint32_t size = g->path.size;
    if (!oh_storage_enter(&g->program->storage, g->path.bytes, &here) || !go_to(g, size, "onhit.lua") || is_at_file(g))
        return;
    g->path.bytes[size] = '\0';
    oh_place place = {g->path.bytes + g->root_size, 0};
    g->too_deep = depth > DEEPEST_FOLDER;
    if (g->too_deep) {
        oh_report_error(g->report, OH_CODE_LIMIT, place, "folders pass the limit of %d inside each other",
                        DEEPEST_FOLDER);
        return;
    }
    oh_listing listing = {.arena.allocator = g->arena->allocator};
    const char *fault = oh_storage_list(&g->program->storage, g->path.bytes, &listing);
    if (fault)
        oh_report_error(g->report, OH_CODE_FILE, place, "the folder cannot be read: %s", fault);
    g->report->out_of_memory |= listing.failed;
    for (uint32_t i = 0; i < listing.names.count && g->program->files.count < MOST_FILES && !g->too_deep; i++) {
        const char *name = listing.names.items[i];
        /* Editors' lock and backup files start with a dot, a hash or a tilde. */
        if (strchr(".#~", name[0]) || !go_to(g, size, name))
            continue;
        if (is_script(name) && is_at_file(g))
            add_stored(g);
        else
            walk(g, &here, depth + 1);
    }
    oh_listing_free(&listing);
}

static void add_project(struct gathering *g, const char *folder)
{
    static const char *const loaded[] = {"abilities", "items", "scripts"};
    g->program->root = oh_arena_string(g->arena, folder);
    oh_text_format(&g->path, "%s%s", folder, oh_storage_separator(folder));
    uint32_t size = g->root_size = g->path.size;
    if (!g->program->root || !go_to(g, size, "onhit.lua")) {
        g->report->out_of_memory = true;
        return;
    }
    if (!is_at_file(g) && oh_program_find(g->program, "onhit.lua") == OH_NONE) {
        oh_report_error(g->report, OH_CODE_FILE, (oh_place){0},
                        "'%s' is not a project: it has no onhit.lua; add one, which may be empty", folder);
        return;
    }
    add_stored(g);
    for (size_t i = 0; i < OH_COUNT(loaded) && go_to(g, size, loaded[i]); i++)
        walk(g, NULL, 1);
}

/* The file's path inside the project, or the one that was given if it lies outside. */
static const char *shown_path(struct gathering *g, const char *path)
{
    const oh_program *program = g->program;
    oh_text_clear(&g->path);
    bool inside = program->root && oh_storage_path_inside(&program->storage, program->root, path, &g->path);
    const char *shown = g->path.failed ? NULL : oh_arena_string(g->arena, inside ? oh_text_string(&g->path) : path);
    g->report->out_of_memory |= !shown;
    return shown;
}

void oh_program_add_scenarios(oh_program *program, const char *path, oh_arena *arena, oh_report *report)
{
    struct gathering g = {program, arena, report, .path.allocator = arena->allocator};
    const char *shown = shown_path(&g, path);
    oh_text_free(&g.path);
    if (!shown)
        return;
    if (!program->root) {
        const char *slash = strrchr(path, '/');
        char *folder = oh_arena_string(arena, slash ? path : "");
        if (folder && slash)
            folder[slash + 1 - path] = '\0';
        program->root = program->shown = folder;
        report->out_of_memory |= !folder;
    }
    oh_file file;
    if (oh_program_find(program, shown) == OH_NONE &&
        oh_file_read(&program->storage, path, shown, arena, report, &file))
        add(&g, file);
    for (uint32_t i = 0; i < program->files.count; i++) {
        oh_file *each = &program->files.items[i];
        each->has_scenarios = strcmp(each->path, shown) == 0;
        each->is_module &= !each->has_scenarios || oh_is_sheet(shown);
    }
}

void oh_program_gather(oh_program *program, const oh_rules_def *def, oh_arena *arena, oh_report *report)
{
    struct gathering g = {program, arena, report, .path.allocator = arena->allocator};
    program->shown = "";
    program->storage = def->files;
    for (uint32_t i = 0; i < def->source_count; i++) {
        oh_file file;
        if (oh_file_from_memory(&def->sources[i], arena, report, &file))
            add(&g, file);
    }
    g.from_memory = program->files.count;
    if (def->folder)
        add_project(&g, def->folder);
    for (uint32_t i = 0; i < program->files.count; i++)
        program->files.items[i].has_scenarios = true;
    oh_text_free(&g.path);
    if (program->files.count)
        qsort(program->files.items, program->files.count, sizeof(oh_file), compare_paths);
    for (uint32_t i = 1; i < program->files.count; i++)
        if (strcmp(program->files.items[i - 1].path, program->files.items[i].path) == 0)
            oh_report_error(report, OH_CODE_DUPLICATE, (oh_place){program->files.items[i].path, 0},
                            "two sources have this path");
    if (def->scenario_file)
        oh_program_add_scenarios(program, def->scenario_file, arena, report);
}
