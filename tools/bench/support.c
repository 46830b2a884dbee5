#include "bench.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

double clock_nanoseconds(void)
{
    static time_t first_second; /* Keeps the double exact to the nanosecond. */
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (!first_second)
        first_second = now.tv_sec;
    return (double)(now.tv_sec - first_second) * 1e9 + (double)now.tv_nsec;
}

void start_clock(struct pass *pass)
{
    pass->started = clock_nanoseconds();
}

void stop_clock(struct pass *pass, double operations)
{
    pass->nanoseconds += clock_nanoseconds() - pass->started;
    pass->operations += operations;
}

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("onhit-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    putc('\n', stderr);
    va_end(arguments);
    exit(1);
}

void must(const oh_world *world, oh_status status)
{
    if (status != OH_OK)
        fail("%s: %s", oh_status_name(status), oh_world_last_error(world));
}

void *allocate(size_t count, size_t size)
{
    void *block = calloc(count ? count : 1, size);
    if (!block)
        fail("out of memory");
    return block;
}

const char *source_path(const char *path)
{
    static char joined[PATH_MAX];
    snprintf(joined, sizeof joined, "%s/%s", SOURCE_ROOT, path);
    return joined;
}

oh_rules *load(const oh_rules_def *def)
{
    oh_rules *rules;
    oh_report *report;
    if (oh_rules_load(def, &rules, &report) != OH_OK)
        fail("%s", oh_report_count(report) ? oh_report_at(report, 0)->text : "the rules did not load");
    oh_report_destroy(report);
    return rules;
}

static struct {
    const char *file;
    oh_rules *rules;
} loaded;

void release_bench_rules(void)
{
    oh_rules_release(loaded.rules);
    loaded.rules = NULL;
}

oh_rules *bench_rules(const char *file)
{
    if (loaded.rules && strcmp(loaded.file, file) == 0)
        return loaded.rules;
    char path[NAME_MAX];
    snprintf(path, sizeof path, "tools/bench/rules/%s", file);
    oh_rules_def def = oh_default_rules_def();
    def.scenario_file = source_path(path);
    release_bench_rules();
    loaded.file = file;
    return loaded.rules = load(&def);
}

oh_world *create_world(oh_rules *rules, const oh_world_def *def)
{
    oh_world *world = oh_world_create(rules, def);
    if (!world)
        fail("out of memory");
    return world;
}

void destroy_world(oh_world *world)
{
    oh_events events = oh_world_events(world);
    for (uint32_t i = 0; i < events.count; i++)
        if (events.items[i].type == OH_EVENT_ERROR)
            fail("%s", events.items[i].diagnostic->text);
    oh_world_destroy(world);
}

oh_unit *spawn_units(oh_world *world, const char *kind, uint32_t count)
{
    oh_unit *units = allocate(count, sizeof *units);
    oh_unit_kind id = oh_find_unit_kind(oh_world_rules(world), kind);
    for (uint32_t i = 0; i < count; i++)
        must(world, oh_unit_spawn(world, id, NULL, &units[i]));
    return units;
}

oh_definition definition(const oh_world *world, const char *name)
{
    oh_definition found = oh_find_definition(oh_world_rules(world), name);
    if (!found.id)
        fail("the rules do not define %s", name);
    return found;
}

double sum_of(oh_world *world, const oh_unit *units, uint32_t count, const char *attribute)
{
    oh_attribute id = oh_find_attribute(oh_world_rules(world), attribute);
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        double value;
        must(world, oh_unit_get(world, units[i], id, &value));
        sum += value;
    }
    return sum;
}

static void *resize(void *user, void *block, size_t old_size, size_t new_size)
{
    struct meter *meter = user;
    meter->bytes += new_size - old_size;
    meter->calls += new_size > 0;
    if (new_size)
        return realloc(block, new_size);
    free(block);
    return NULL;
}

oh_allocator metered_allocator(struct meter *meter)
{
    return (oh_allocator){resize, meter};
}

oh_rules *load_game_after(const oh_rules *previous, const oh_source *extra)
{
    oh_rules_def def = oh_default_rules_def();
    def.folder = SOURCE_ROOT;
    def.sources = extra;
    def.source_count = extra != NULL;
    def.previous = previous;
    return load(&def);
}

oh_rules *load_game(const oh_source *extra)
{
    return load_game_after(NULL, extra);
}
