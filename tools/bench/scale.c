/* The corners, each at three sizes. A time for one operation should stay level as the size grows. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>

/* Spawning, buffing, hitting and despawning each unit. */
static void crowd(struct pass *pass, const struct workload *workload)
{
    oh_world *world = create_world(bench_rules("scale.lua"), NULL);
    oh_definition effect = definition(world, "Stacks");
    uint32_t count = (uint32_t)workload->size;
    start_clock(pass);
    oh_unit *units = spawn_units(world, "Unit", count);
    for (uint32_t i = 0; i < count; i++) {
        oh_unit_apply(world, units[i], effect, NULL, NULL);
        oh_unit_damage(world, units[i], 1, NULL, NULL);
    }
    pass->checksum = sum_of(world, units, count, "Attack");
    for (uint32_t i = 0; i < count; i++)
        oh_unit_despawn(world, units[i]);
    stop_clock(pass, count);
    destroy_world(world);
    free(units);
}

/* Units stand on a lattice 3 m apart, so that 20 others are within 7 m of one that is not at its edge. The
 * variant asks only in one patch of about 1,000, which tells the work apart from the cache misses. */
static void radius_queries(struct pass *pass, const struct workload *workload)
{
    enum { QUERIES = 10000, MARGIN = 2, PATCH = 31 };
    oh_world *world = create_world(bench_rules("workloads.lua"), NULL);
    uint32_t count = (uint32_t)workload->size;
    uint32_t across = (uint32_t)sqrt(count);
    uint32_t inner = (workload->variant ? PATCH : across) - 2 * MARGIN;
    oh_unit *units = spawn_units(world, "Unit", count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / across;
        must(world, oh_unit_move(world, units[i], &(oh_vec3){3.0 * (i % across), 3.0 * row, 0}, NULL));
    }
    oh_select_def def = oh_default_select_def();
    def.within = 7;
    must(world, oh_unit_select(world, units[0], &def, NULL));
    start_clock(pass);
    for (uint32_t i = 0; i < QUERIES; i++) {
        uint32_t place = i * 7919 % (inner * inner);
        oh_units found = {0};
        oh_unit_select(world, units[(place / inner + MARGIN) * across + place % inner + MARGIN], &def, &found);
        pass->checksum += found.count;
    }
    stop_clock(pass, QUERIES);
    destroy_world(world);
    free(units);
}

/* One unit steps into each of many small zones in a row, all inside a vast one. */
static void zone_walk(struct pass *pass, const struct workload *workload)
{
    oh_world *world = create_world(bench_rules("scale.lua"), NULL);
    oh_unit *unit = spawn_units(world, "Unit", 1);
    oh_place_def def = oh_default_place_def();
    must(world, oh_unit_place(world, *unit, definition(world, "Hearth"), NULL, NULL));
    for (int i = 0; i < workload->size; i++) {
        def.at = &(oh_vec3){5.0 * i, 0, 0};
        must(world, oh_unit_place(world, *unit, definition(world, "Puddle"), &def, NULL));
    }
    start_clock(pass);
    for (int i = 0; i < workload->size; i++) {
        oh_unit_move(world, *unit, &(oh_vec3){5.0 * i, 0, 0}, NULL);
        pass->checksum += sum_of(world, unit, 1, "Stat4") - 4;
    }
    stop_clock(pass, workload->size);
    destroy_world(world);
    free(unit);
}

/* Each stack has its own timer, and all are put off and brought forward again as each one comes. */
static void extend_stacks(struct pass *pass, const struct workload *workload)
{
    oh_world *world = create_world(bench_rules("scale.lua"), NULL);
    oh_unit *unit = spawn_units(world, "Unit", 1);
    oh_definition effect = definition(world, "Timers");
    start_clock(pass);
    for (int i = 0; i < workload->size; i++) {
        oh_instance instance;
        oh_unit_apply(world, *unit, effect, NULL, &instance);
        oh_instance_extend(world, instance, 3);
        oh_instance_extend(world, instance, -2);
        oh_world_advance(world, 2);
    }
    pass->checksum = sum_of(world, unit, 1, "Attack");
    oh_world_advance(world, 20 * OH_SECOND);
    stop_clock(pass, workload->size);
    pass->checksum += sum_of(world, unit, 1, "Attack");
    destroy_world(world);
    free(unit);
}

/* Each unit in turn gives way to a new one that goes too, and both are then hit. It is recorded, and played again. */
static void record_stale_calls(struct pass *pass, const struct workload *workload)
{
    oh_world *world = create_world(bench_rules("workloads.lua"), NULL);
    oh_unit_kind kind = oh_find_unit_kind(oh_world_rules(world), "Unit");
    uint32_t count = (uint32_t)workload->size;
    oh_unit *units = spawn_units(world, "Unit", count);
    start_clock(pass);
    must(world, oh_world_record(world, NULL));
    for (uint32_t i = 0; i < count; i++) {
        oh_unit successor;
        oh_unit_despawn(world, units[i]);
        oh_unit_spawn(world, kind, NULL, &successor);
        oh_unit_despawn(world, successor);
        pass->checksum += oh_unit_damage(world, units[i], 1, NULL, NULL) == OH_STALE_HANDLE &&
                          oh_unit_damage(world, successor, 1, NULL, NULL) == OH_STALE_HANDLE;
    }
    oh_replay *replay;
    must(world, oh_world_replay(world, NULL, &replay));
    must(world, oh_replay_play(replay, OH_FOREVER, NULL));
    stop_clock(pass, count);
    pass->checksum *= oh_replay_describe(replay).differs_at == OH_FOREVER;
    oh_replay_destroy(replay);
    destroy_world(world);
    free(units);
}

const struct workload scale_workloads[] = {{"units-1000", "ns", crowd, 1000, 1000},
                                           {"units-10000", "ns", crowd, 10000, 10000},
                                           {"units-100000", "ns", crowd, 100000, 100000},
                                           {"radius-1000", "ns", radius_queries, 200000, 1000},
                                           {"radius-10000", "ns", radius_queries, 200000, 10000},
                                           {"radius-100000", "ns", radius_queries, 200000, 100000},
                                           {"radius-100000-patch", "ns", radius_queries, 200000, 100000, "patch"},
                                           {"zones-100", "ns", zone_walk, 100, 100},
                                           {"zones-1000", "ns", zone_walk, 1000, 1000},
                                           {"zones-10000", "ns", zone_walk, 10000, 10000},
                                           {"extend-stacks-100", "ns", extend_stacks, 100, 100},
                                           {"extend-stacks-1000", "ns", extend_stacks, 1000, 1000},
                                           {"extend-stacks-10000", "ns", extend_stacks, 10000, 10000},
                                           {"stale-calls-1000", "ns", record_stale_calls, 1000, 1000},
                                           {"stale-calls-10000", "ns", record_stale_calls, 10000, 10000},
                                           {"stale-calls-100000", "ns", record_stale_calls, 100000, 100000},
                                           {"horde-500", "ms", horde_frames, 0, 500},
                                           {"horde-5000", "ms", horde_frames, 0, 5000},
                                           {"load-200", "ms", load_definitions, 200, 200},
                                           {"load-2000", "ms", load_definitions, 2000, 2000},
                                           {"load-20000", "ms", load_definitions, 20000, 20000},
                                           {0}};
