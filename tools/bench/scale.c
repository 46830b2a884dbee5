/* The corners, each at three sizes. A time for one operation should stay level as the size grows. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

/* Each unit has three buffs. The variant says whether to save them, load them or hash them. */
static void keep_state(struct pass *pass, const struct workload *workload)
{
    oh_world *world = create_world(bench_rules("scale.lua"), NULL);
    uint32_t count = (uint32_t)workload->size;
    oh_unit *units = spawn_units(world, "Unit", count);
    const oh_definition buffs[] = {definition(world, "Stacks"), definition(world, "Listening"),
                                   definition(world, "Wet")};
    for (size_t buff = 0; buff < sizeof buffs / sizeof buffs[0]; buff++)
        for (uint32_t i = 0; i < count; i++)
            must(world, oh_unit_apply(world, units[i], buffs[buff], NULL, NULL));
    oh_bytes *save = NULL;
    uint64_t hash;
    bool loads = strcmp(workload->variant, "load") == 0;
    if (loads)
        must(world, oh_world_save(world, &save));
    start_clock(pass);
    if (loads)
        must(world, oh_world_load(world, save->data, save->size, NULL));
    else
        must(world, strcmp(workload->variant, "save") == 0 ? oh_world_save(world, &save) : oh_world_hash(world, &hash));
    stop_clock(pass, count);
    pass->checksum = sum_of(world, units, count, "Attack") / 2;
    oh_bytes_destroy(save);
    destroy_world(world);
    free(units);
}

/* A perk of two definitions. Every sixth also has a rule that is a function. The caller frees both strings. */
static oh_source perk_file(uint32_t number, int bonus)
{
    enum { ROOM = 512 };
    char *path = allocate(ROOM, 1);
    char *text = allocate(ROOM, 1);
    snprintf(path, ROOM, "items/perks/%u.lua", number);
    int size = snprintf(text, ROOM,
                        "item \"Perk%u\" {\n  description = \"Kills raise damage.\",\n"
                        "  OnKill = { chance = 0.5, self.owner:apply \"Boon%u\" },\n%s}\n"
                        "effect \"Boon%u\" {\n  duration = 4.5,\n  stacking = { limit = 3 },\n"
                        "  modifiers = { { \"Armor\", add = %d * self.stacks } },\n"
                        "  ModifyOutgoingDamage = hit:scale(1 + 0.1 * self.stacks),\n}\n",
                        number, number,
                        number % 6 ? "" : "  OnHit = function(self, hit) self.owner:heal(hit.amount / 9) end,\n",
                        number, bonus);
    return (oh_source){path, text, (size_t)size};
}

static void free_perk_file(oh_source file)
{
    free((void *)file.path);
    free((void *)file.text);
}

/* A designer saves one small file of many, once more, while 100 units stand in the world. */
static void reload_one_file(struct pass *pass, const struct workload *workload)
{
    enum { UNITS = 100, EDITED = 7 };
    oh_rules_def def = oh_default_rules_def();
    def.folder = SOURCE_ROOT;
    def.source_count = (uint32_t)workload->size / 2;
    oh_source *files = allocate(def.source_count, sizeof *files);
    for (uint32_t i = 0; i < def.source_count; i++)
        files[i] = perk_file(i, 1);
    def.sources = files;
    oh_rules *rules = load(&def);
    oh_world *world = create_world(rules, NULL);
    oh_rules_release(rules);
    oh_unit *units = spawn_units(world, "Dummy", UNITS);
    for (uint32_t i = 0; i < UNITS; i++)
        must(world, oh_unit_apply(world, units[i], definition(world, "Boon7"), NULL, NULL));
    double armor = sum_of(world, units, UNITS, "Armor");
    for (int bonus = 2; bonus <= 3; bonus++) {
        free_perk_file(files[EDITED]);
        files[EDITED] = perk_file(EDITED, bonus);
        def.previous = oh_world_rules(world);
        start_clock(pass);
        rules = load(&def);
        must(world, oh_world_reload(world, rules, NULL));
        oh_rules_release(rules);
        if (bonus == 3)
            stop_clock(pass, 1);
    }
    pass->checksum = sum_of(world, units, UNITS, "Armor") - armor;
    destroy_world(world);
    for (uint32_t i = 0; i < def.source_count; i++)
        free_perk_file(files[i]);
    free(files);
    free(units);
}

/* Valid until the next call. */
static const char *numbered(const char *stem, int number)
{
    static char name[32];
    snprintf(name, sizeof name, "%s%d", stem, number);
    return name;
}

/* One unit has an item for each of many attributes and tags, which follows just those. They change one at a time. */
static void follow_names(struct pass *pass, const struct workload *workload)
{
    enum { CHANGES = 10000 };
    static const char text[] =
        "unit 'Unit' {}\n"
        "for i = 0, %d do\n"
        "  attribute('Stat' .. i) { base = 0 } attribute('Bonus' .. i) { base = 0 } tags { 'Tag' .. i }\n"
        "  item('Item' .. i) { modifiers = {\n"
        "    { 'Bonus' .. i, add = self.owner['Stat' .. i] + self.owner:count('Tag' .. i) } } }\n"
        "end";
    int count = (int)workload->size;
    char script[sizeof text + 16];
    oh_source source = {"onhit.lua", script, (size_t)snprintf(script, sizeof script, text, count - 1)};
    oh_rules_def def = oh_default_rules_def();
    def.sources = &source;
    def.source_count = 1;
    oh_rules *rules = load(&def);
    oh_world *world = create_world(rules, NULL);
    oh_unit *unit = spawn_units(world, "Unit", 1);
    oh_attribute *stats = allocate((size_t)count, sizeof *stats);
    oh_tag *tags = allocate((size_t)count, sizeof *tags);
    for (int i = 0; i < count; i++) {
        must(world, oh_unit_give(world, *unit, definition(world, numbered("Item", i)), 1));
        stats[i] = oh_find_attribute(rules, numbered("Stat", i));
        tags[i] = oh_find_tag(rules, numbered("Tag", i));
    }
    start_clock(pass);
    for (int i = 0; i < CHANGES / 2; i++) {
        oh_unit_change(world, *unit, stats[i % count], 1);
        oh_unit_add_tag(world, *unit, tags[i % count]);
    }
    stop_clock(pass, CHANGES);
    for (int i = 0; i < count; i++)
        pass->checksum += sum_of(world, unit, 1, numbered("Bonus", i));
    destroy_world(world);
    oh_rules_release(rules);
    free(unit);
    free(stats);
    free(tags);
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
                                           {"followed-names-20", "ns", follow_names, 10000, 20},
                                           {"followed-names-200", "ns", follow_names, 10000, 200},
                                           {"followed-names-2000", "ns", follow_names, 10000, 2000},
                                           {"horde-500", "ms", horde_frames, 0, 500},
                                           {"horde-5000", "ms", horde_frames, 0, 5000},
                                           {"load-200", "ms", load_definitions, 200, 200},
                                           {"load-2000", "ms", load_definitions, 2000, 2000},
                                           {"load-20000", "ms", load_definitions, 20000, 20000},
                                           {"save-units-1000", "ns", keep_state, 1000, 1000, "save"},
                                           {"save-units-10000", "ns", keep_state, 10000, 10000, "save"},
                                           {"save-units-100000", "ns", keep_state, 100000, 100000, "save"},
                                           {"load-units-1000", "ns", keep_state, 1000, 1000, "load"},
                                           {"load-units-10000", "ns", keep_state, 10000, 10000, "load"},
                                           {"load-units-100000", "ns", keep_state, 100000, 100000, "load"},
                                           {"hash-units-1000", "ns", keep_state, 1000, 1000, "hash"},
                                           {"hash-units-10000", "ns", keep_state, 10000, 10000, "hash"},
                                           {"hash-units-100000", "ns", keep_state, 100000, 100000, "hash"},
                                           {"reload-one-file-200", "ms", reload_one_file, 200, 200},
                                           {"reload-one-file-2000", "ms", reload_one_file, 200, 2000},
                                           {"reload-one-file-20000", "ms", reload_one_file, 200, 20000},
                                           {0}};
