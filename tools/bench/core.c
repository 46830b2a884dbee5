/* The workloads that other engines can do too. docs/performance.md defines each. */
#include "bench.h"

#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 100, FRAMES = 60 };

struct scene {
    oh_world *world;
    oh_unit *units;
    uint32_t count;
    oh_hit_def hit;
    oh_apply_def application;
    oh_attribute attack;
};

static struct scene open_scene(double units, const oh_world_def *def)
{
    struct scene scene = {create_world(bench_rules("workloads.lua"), def), .count = (uint32_t)units,
                          .hit = oh_default_hit_def(), .application = oh_default_apply_def()};
    oh_unit *source = spawn_units(scene.world, "Unit", 1);
    scene.hit.source = scene.application.source = *source;
    free(source);
    scene.units = spawn_units(scene.world, "Unit", scene.count);
    scene.attack = oh_find_attribute(oh_world_rules(scene.world), "Attack");
    return scene;
}

static void close_scene(struct scene scene)
{
    destroy_world(scene.world);
    free(scene.units);
}

static void give_each(const struct scene *scene, const char *prefix, const char *item, uint32_t first, uint32_t stride)
{
    char name[64];
    snprintf(name, sizeof name, "%s%s", prefix, item);
    for (uint32_t i = first; i < scene->count; i += stride)
        must(scene->world, oh_unit_give(scene->world, scene->units[i], definition(scene->world, name), 1));
}

static void hits(struct pass *pass, const struct workload *workload)
{
    struct scene scene = open_scene(workload->size, NULL);
    if (workload->variant)
        give_each(&scene, "", workload->variant, 0, 1);
    oh_world *world = scene.world;
    start_clock(pass);
    for (int round = 0; round < ROUNDS; round++)
        for (const oh_unit *unit = scene.units, *end = unit + scene.count; unit < end; unit++)
            oh_unit_damage(world, *unit, 5, &scene.hit, NULL);
    stop_clock(pass, (double)ROUNDS * scene.count);
    pass->checksum = sum_of(scene.world, scene.units, scene.count, "Health");
    close_scene(scene);
}

static void hits_in_batches(struct pass *pass, const struct workload *workload)
{
    struct scene scene = open_scene(workload->size, NULL);
    start_clock(pass);
    for (int round = 0; round < ROUNDS; round++)
        oh_units_damage(scene.world, (oh_units){scene.units, scene.count}, 5, &scene.hit, NULL);
    stop_clock(pass, (double)ROUNDS * scene.count);
    pass->checksum = sum_of(scene.world, scene.units, scene.count, "Health");
    close_scene(scene);
}

static double value_of(oh_world *world, oh_unit unit, oh_attribute attribute)
{
    double value;
    oh_unit_get(world, unit, attribute, &value);
    return value;
}

static void buffs_that_expire(struct pass *pass, const struct workload *workload)
{
    struct scene scene = open_scene(workload->size, NULL);
    oh_definition buff = definition(scene.world, "Buff");
    oh_apply_def application = scene.application;
    double reads = 0;
    start_clock(pass);
    for (int round = 0; round < ROUNDS; round++) {
        for (const oh_unit *unit = scene.units; unit < scene.units + scene.count; unit++) {
            oh_unit_apply(scene.world, *unit, buff, &application, NULL);
            reads += value_of(scene.world, *unit, scene.attack);
        }
        oh_world_advance(scene.world, 2 * OH_SECOND);
        for (const oh_unit *unit = scene.units; unit < scene.units + scene.count; unit++)
            reads += value_of(scene.world, *unit, scene.attack);
    }
    stop_clock(pass, (double)ROUNDS * scene.count);
    pass->checksum = reads;
    close_scene(scene);
}

static void buffs_that_are_removed(struct pass *pass, const struct workload *workload)
{
    struct scene scene = open_scene(workload->size, NULL);
    oh_definition buff = definition(scene.world, "Buff");
    oh_apply_def application = scene.application;
    double reads = 0;
    start_clock(pass);
    for (int round = 0; round < ROUNDS; round++) {
        for (const oh_unit *unit = scene.units; unit < scene.units + scene.count; unit++) {
            oh_unit_apply(scene.world, *unit, buff, &application, NULL);
            reads += value_of(scene.world, *unit, scene.attack);
            oh_unit_remove(scene.world, *unit, buff, OH_ALL_STACKS);
            reads += value_of(scene.world, *unit, scene.attack);
        }
    }
    stop_clock(pass, (double)ROUNDS * scene.count);
    pass->checksum = reads;
    close_scene(scene);
}

static void run_frames(struct pass *pass, const struct scene *scene)
{
    start_clock(pass);
    for (int frame = 0; frame < FRAMES; frame++)
        oh_world_advance(scene->world, OH_SECOND / FRAMES);
    stop_clock(pass, FRAMES);
}

static void dots(struct pass *pass, const struct workload *workload)
{
    struct scene scene = open_scene(workload->size, NULL);
    oh_definition dot = definition(scene.world, "Dot");
    for (uint32_t frame = 0, i = 0; frame < FRAMES; frame++) {
        must(scene.world, oh_world_advance(scene.world, OH_SECOND / FRAMES));
        for (; i < scene.count * (frame + 1) / FRAMES; i++)
            must(scene.world, oh_unit_apply(scene.world, scene.units[i], dot, &scene.application, NULL));
    }
    run_frames(pass, &scene);
    pass->checksum = sum_of(scene.world, scene.units, scene.count, "Health");
    close_scene(scene);
}

static void apply_lasting_buffs(const struct scene *scene, int count)
{
    for (int size = 1; size <= count; size++) {
        char name[16];
        snprintf(name, sizeof name, "Idle%d", size);
        oh_definition buff = definition(scene->world, name);
        for (uint32_t i = 0; i < scene->count; i++)
            must(scene->world, oh_unit_apply(scene->world, scene->units[i], buff, &scene->application, NULL));
    }
}

static void idle(struct pass *pass, const struct workload *workload)
{
    struct scene scene = open_scene(workload->size, NULL);
    apply_lasting_buffs(&scene, 5);
    run_frames(pass, &scene);
    pass->checksum = sum_of(scene.world, scene.units, scene.count, "Attack");
    close_scene(scene);
}

/* Attackers and defenders alternate. */
static void proc_rounds(const struct scene *scene, int rounds, bool polls)
{
    oh_hit_def hit = scene->hit;
    for (int round = 0; round < rounds; round++) {
        for (uint32_t i = 0; i < scene->count; i += 2) {
            hit.source = scene->units[i];
            oh_unit_damage(scene->world, scene->units[i + 1], value_of(scene->world, hit.source, scene->attack), &hit,
                           NULL);
        }
        if (polls)
            oh_world_events(scene->world);
    }
}

static void procs(struct pass *pass, const struct workload *workload)
{
    const char *variant = workload->variant ? workload->variant : "";
    const char *prefix = strcmp(variant, "Lua") == 0 || strcmp(variant, "Vm") == 0 ? variant : "";
    oh_world_def def = oh_default_world_def();
    def.explain = strcmp(variant, "explained") == 0;
    if (def.explain || strcmp(variant, "logged") == 0)
        def.events = OH_ALL_EVENTS & ~OH_EVENT_BIT(OH_EVENT_RAISED);
    struct scene scene = open_scene(2 * workload->size, &def);
    oh_attribute health = oh_find_attribute(oh_world_rules(scene.world), "Health");
    give_each(&scene, prefix, "Lifesteal", 0, 2);
    give_each(&scene, prefix, "Thorns", 1, 2);
    give_each(&scene, prefix, "Temper", 1, 2);
    for (uint32_t i = 0; i < scene.count; i += 2)
        must(scene.world, oh_unit_set(scene.world, scene.units[i], health, 500000));
    start_clock(pass);
    proc_rounds(&scene, ROUNDS, def.events != oh_default_world_def().events);
    stop_clock(pass, ROUNDS * workload->size);
    for (uint32_t i = 0; i < scene.count; i += 2)
        pass->checksum += sum_of(scene.world, &scene.units[i], 1, "Health") +
                          3 * sum_of(scene.world, &scene.units[i + 1], 1, "Health") +
                          7 * value_of(scene.world, scene.units[i + 1], scene.attack);
    close_scene(scene);
}

static uint32_t draw(uint32_t *state, uint32_t limit)
{
    *state = *state * 1664525 + 1013904223;
    return (*state >> 16) % limit;
}

static oh_tag numbered_tag(const oh_world *world, uint32_t index)
{
    char name[32];
    if (index < 8)
        snprintf(name, sizeof name, "a%u", index);
    else if (index < 40)
        snprintf(name, sizeof name, "a%u.b%u", (index - 8) / 4, (index - 8) % 4);
    else
        snprintf(name, sizeof name, "a%u.b%u.c%u", (index - 40) / 16, (index - 40) / 4 % 4, (index - 40) % 4);
    return oh_find_tag(oh_world_rules(world), name);
}

static uint32_t ask_one_by_one(const struct scene *scene, const oh_tag *question)
{
    oh_world *world = scene->world;
    const oh_unit *end = scene->units + scene->count;
    uint32_t answers = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (const oh_unit *unit = scene->units; unit < end; unit++) {
            oh_bool has = false;
            oh_unit_has(world, *unit, *question++, &has);
            answers += has;
        }
    }
    return answers;
}

static uint32_t ask_in_batches(const struct scene *scene, const oh_tag *question)
{
    oh_bool *has = allocate(scene->count, sizeof *has);
    uint32_t answers = 0;
    for (int round = 0; round < ROUNDS; round++, question += scene->count) {
        oh_units_have(scene->world, (oh_units){scene->units, scene->count}, question, scene->count, has);
        for (uint32_t i = 0; i < scene->count; i++)
            answers += has[i];
    }
    free(has);
    return answers;
}

static void tags(struct pass *pass, const struct workload *workload)
{
    struct scene scene = open_scene(workload->size, NULL);
    uint32_t state = 12345;
    for (uint32_t i = 0; i < scene.count; i++) {
        for (int held = 0; held < 8;) {
            oh_tag tag = numbered_tag(scene.world, 40 + draw(&state, 128));
            oh_bool has;
            must(scene.world, oh_unit_has(scene.world, scene.units[i], tag, &has));
            if (!has)
                must(scene.world, oh_unit_add_tag(scene.world, scene.units[i], tag));
            held += !has;
        }
    }
    oh_tag *questions = allocate((size_t)ROUNDS * scene.count, sizeof *questions);
    for (uint32_t i = 0; i < ROUNDS * scene.count; i++)
        questions[i] = numbered_tag(scene.world, draw(&state, 168));
    start_clock(pass);
    pass->checksum = (workload->variant ? ask_in_batches : ask_one_by_one)(&scene, questions);
    stop_clock(pass, (double)ROUNDS * scene.count);
    free(questions);
    close_scene(scene);
}

static void spawns(struct pass *pass, const struct workload *workload)
{
    struct meter meter = {0};
    oh_world_def def = oh_default_world_def();
    def.allocator = metered_allocator(&meter);
    struct scene scene = open_scene(0, &def);
    oh_snapshot *empty = NULL;
    must(scene.world, oh_world_snapshot(scene.world, &empty));
    size_t before = meter.bytes;
    /* Spawning once and rewinding leaves the memory reserved and touched. */
    free(scene.units);
    scene.count = (uint32_t)workload->size;
    scene.units = spawn_units(scene.world, "Unit", scene.count);
    pass->value = (double)(meter.bytes - before) / scene.count;
    must(scene.world, oh_world_restore(scene.world, empty));
    oh_unit_kind kind = oh_find_unit_kind(oh_world_rules(scene.world), "Unit");
    start_clock(pass);
    for (uint32_t i = 0; i < scene.count; i++)
        oh_unit_spawn(scene.world, kind, NULL, &scene.units[i]);
    stop_clock(pass, scene.count);
    pass->checksum = sum_of(scene.world, scene.units, scene.count, "Health");
    oh_snapshot_destroy(empty);
    close_scene(scene);
}

static void rewinds(struct pass *pass, const struct workload *workload)
{
    struct scene scene = open_scene(workload->size, NULL);
    apply_lasting_buffs(&scene, 8);
    oh_snapshot *snapshot = NULL;
    uint64_t before;
    uint64_t after;
    must(scene.world, oh_world_hash(scene.world, &before));
    must(scene.world, oh_world_snapshot(scene.world, &snapshot));
    int rounds = (int)(20000 / workload->size) + 1;
    start_clock(pass);
    for (int round = 0; round < rounds; round++) {
        oh_world_snapshot(scene.world, &snapshot);
        oh_world_restore(scene.world, snapshot);
    }
    stop_clock(pass, rounds);
    /* A restore that did nothing would pass too, unless there is something to undo. */
    must(scene.world, oh_unit_despawn(scene.world, scene.units[0]));
    must(scene.world, oh_world_restore(scene.world, snapshot));
    must(scene.world, oh_world_hash(scene.world, &after));
    pass->checksum = before == after;
    oh_snapshot_destroy(snapshot);
    close_scene(scene);
}

const struct workload core_workloads[] = {{"hit", "ns", hits, 999500000, 1000},
                                          {"hit-batch", "ns", hits_in_batches, 999500000, 1000},
                                          {"hit-rule", "ns", hits, 999000000, 1000, "Vulnerable"},
                                          {"buff-expire", "ns", buffs_that_expire, 2500000, 1000},
                                          {"buff-remove", "ns", buffs_that_are_removed, 2500000, 1000},
                                          {"dots", "us", dots, 9999980000, 10000},
                                          {"idle", "us", idle, 250000, 10000},
                                          {"procs", "ns", procs, 3497970000, 1000},
                                          {"procs-lua", "ns", procs, 3497970000, 1000, "Lua"},
                                          {"procs-lua-vm", "ns", procs, 3497970000, 1000, "Vm"},
                                          {"procs-logged", "ns", procs, 3497970000, 1000, "logged"},
                                          {"procs-explained", "ns", procs, 3497970000, 1000, "explained"},
                                          {"tags", "ns", tags, 12148, 1000},
                                          {"tags-batch", "ns", tags, 12148, 1000, "batch"},
                                          {"spawn", "ns", spawns, 10000000000, 10000},
                                          {"unit-bytes", "bytes", spawns, 10000000000, 10000},
                                          {"rewind", "us", rewinds, 1, 10},
                                          {"rewind-large", "us", rewinds, 1, 1000},
                                          {0}};
