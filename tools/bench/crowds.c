/* Thousands of something on one unit, or tied to one. The time for each should stay level as their number grows. */
#include "bench.h"

#include <stdlib.h>

struct crowd {
    oh_world *world;
    oh_unit host;
    oh_unit *others;
    oh_instance *instances;
    uint32_t count;
    oh_definition effect;
    oh_definition *definitions; /* If each is of its own. */
};

static struct crowd open_crowd(const struct workload *workload, bool with_others)
{
    struct crowd crowd = {create_world(bench_rules("scale.lua"), NULL), .count = (uint32_t)workload->size};
    oh_unit *host = spawn_units(crowd.world, "Unit", 1);
    crowd.host = *host;
    free(host);
    crowd.others = with_others ? spawn_units(crowd.world, "Unit", crowd.count) : NULL;
    crowd.instances = allocate(crowd.count, sizeof(oh_instance));
    crowd.effect = definition(crowd.world, workload->variant);
    return crowd;
}

static double attack_of_host(const struct crowd *crowd)
{
    return sum_of(crowd->world, &crowd->host, 1, "Attack");
}

/* Whatever the crowd still adds to the host is part of the checksum. */
static void close_crowd(struct pass *pass, struct crowd *crowd)
{
    stop_clock(pass, crowd->count);
    pass->checksum += attack_of_host(crowd);
    destroy_world(crowd->world);
    free(crowd->others);
    free(crowd->instances);
    free(crowd->definitions);
}

/* They begin at different instants. */
static double pile_up(const struct crowd *crowd)
{
    oh_apply_def application = oh_default_apply_def();
    for (uint32_t i = 0; i < crowd->count; i++) {
        application.source = crowd->others ? crowd->others[i] : (oh_unit){0};
        oh_unit_apply(crowd->world, crowd->host, crowd->effect, &application, &crowd->instances[i]);
        oh_world_advance(crowd->world, 1);
    }
    return attack_of_host(crowd);
}

/* Visits each index once, in no order, since the count has no factors but 2 and 5. */
static uint32_t scattered(const struct crowd *crowd, uint32_t index)
{
    return (uint32_t)((uint64_t)index * 7919 % crowd->count);
}

static void expire(struct pass *pass, const struct workload *workload)
{
    struct crowd crowd = open_crowd(workload, false);
    start_clock(pass);
    pass->checksum = pile_up(&crowd);
    oh_world_advance(crowd.world, 20 * OH_SECOND);
    close_crowd(pass, &crowd);
}

static void remove_anywhere(struct pass *pass, const struct workload *workload)
{
    struct crowd crowd = open_crowd(workload, true);
    start_clock(pass);
    pass->checksum = pile_up(&crowd);
    for (uint32_t i = 0; i < crowd.count; i++)
        oh_instance_remove(crowd.world, crowd.instances[scattered(&crowd, i)]);
    close_crowd(pass, &crowd);
}

static void record_removals(struct pass *pass, const struct workload *workload)
{
    struct crowd crowd = open_crowd(workload, false);
    pass->checksum = pile_up(&crowd);
    start_clock(pass);
    must(crowd.world, oh_world_record(crowd.world, NULL));
    for (uint32_t i = 0; i < crowd.count; i++)
        oh_instance_remove(crowd.world, crowd.instances[scattered(&crowd, i)]);
    close_crowd(pass, &crowd);
}

/* Whatever else happens to the unit, once for each instance that it carries. */
static void carry_on(struct pass *pass, const struct workload *workload)
{
    struct crowd crowd = open_crowd(workload, false);
    oh_definition passing = definition(crowd.world, "Passing");
    oh_tag tag = oh_find_tag(oh_world_rules(crowd.world), "Tag4");
    pass->checksum = pile_up(&crowd);
    start_clock(pass);
    for (uint32_t i = 0; i < crowd.count; i++) {
        oh_unit_apply(crowd.world, crowd.host, passing, NULL, NULL);
        oh_unit_find(crowd.world, crowd.host, passing, NULL);
        oh_unit_damage(crowd.world, crowd.host, 1, NULL, NULL);
        oh_unit_dispel(crowd.world, crowd.host, tag);
    }
    oh_unit_remove(crowd.world, crowd.host, crowd.effect, OH_ALL_STACKS);
    close_crowd(pass, &crowd);
}

static void dispel(struct pass *pass, const struct workload *workload)
{
    struct crowd crowd = open_crowd(workload, false);
    start_clock(pass);
    pass->checksum = pile_up(&crowd);
    oh_unit_dispel(crowd.world, crowd.host, oh_find_tag(oh_world_rules(crowd.world), "Tag1"));
    close_crowd(pass, &crowd);
}

static void hear_and_die(struct pass *pass, const struct workload *workload)
{
    struct crowd crowd = open_crowd(workload, false);
    start_clock(pass);
    pass->checksum = pile_up(&crowd);
    oh_unit_heal(crowd.world, crowd.host, 1, NULL, NULL);
    oh_unit_damage(crowd.world, crowd.host, 1e9, NULL, NULL);
    close_crowd(pass, &crowd);
}

static void save_and_load(struct pass *pass, const struct workload *workload)
{
    struct crowd crowd = open_crowd(workload, false);
    pile_up(&crowd);
    start_clock(pass);
    oh_bytes *save;
    must(crowd.world, oh_world_save(crowd.world, &save));
    must(crowd.world, oh_world_load(crowd.world, save->data, save->size, NULL));
    oh_bytes_destroy(save);
    close_crowd(pass, &crowd);
}

/* The variant is an item that makes one more at each poke. They go with it, or with its owner. */
static void poke(const struct crowd *crowd)
{
    oh_signal signal = oh_find_signal(oh_world_rules(crowd->world), "Poke");
    must(crowd->world, oh_unit_give(crowd->world, crowd->host, crowd->effect, 1));
    for (uint32_t i = 0; i < crowd->count; i++)
        oh_unit_send(crowd->world, crowd->host, signal, NULL);
}

static void bind(struct pass *pass, const struct workload *workload)
{
    struct crowd crowd = open_crowd(workload, false);
    start_clock(pass);
    poke(&crowd);
    pass->checksum = attack_of_host(&crowd);
    oh_unit_take(crowd.world, crowd.host, crowd.effect, 1);
    close_crowd(pass, &crowd);
}

static void despawn_others(const struct crowd *crowd, const oh_unit *units)
{
    for (uint32_t i = 0; i < crowd->count; i++)
        oh_unit_despawn(crowd->world, units[scattered(crowd, i)]);
}

static void summon(struct pass *pass, const struct workload *workload)
{
    struct crowd crowd = open_crowd(workload, false);
    start_clock(pass);
    poke(&crowd);
    pass->checksum = attack_of_host(&crowd);
    oh_units all;
    must(crowd.world, oh_world_units(crowd.world, &all));
    crowd.others = allocate(crowd.count, sizeof(oh_unit));
    for (uint32_t i = 0; i < crowd.count; i++)
        crowd.others[i] = all.items[i + 1];
    despawn_others(&crowd, crowd.others);
    close_crowd(pass, &crowd);
}

/* Each unit has an effect that follows one source, which then changes while the log shows what that does. */
static void follow_one_source(struct pass *pass, const struct workload *workload)
{
    struct crowd crowd = open_crowd(workload, true);
    oh_apply_def application = oh_default_apply_def();
    application.source = crowd.host;
    start_clock(pass);
    for (uint32_t i = 0; i < crowd.count; i++)
        oh_unit_apply(crowd.world, crowd.others[i], crowd.effect, &application, NULL);
    oh_world_subscribe(crowd.world, OH_EVENT_BIT(OH_EVENT_ERROR) | OH_EVENT_BIT(OH_EVENT_ATTRIBUTE_CHANGED), false);
    oh_unit_set(crowd.world, crowd.host, oh_find_attribute(oh_world_rules(crowd.world), "Stat4"), 8);
    oh_world_events(crowd.world);
    pass->checksum = sum_of(crowd.world, crowd.others, crowd.count, "Attack") / 2;
    despawn_others(&crowd, crowd.others);
    close_crowd(pass, &crowd);
}

static void share_one_aura(struct pass *pass, const struct workload *workload)
{
    struct crowd crowd = open_crowd(workload, true);
    oh_instance zone;
    start_clock(pass);
    must(crowd.world, oh_unit_place(crowd.world, crowd.host, crowd.effect, NULL, &zone));
    pass->checksum = sum_of(crowd.world, crowd.others, crowd.count, "Attack");
    despawn_others(&crowd, crowd.others);
    oh_instance_remove(crowd.world, zone);
    close_crowd(pass, &crowd);
}

/* A host in a world of its own rules, which the script declares for each i up to the size. */
static struct crowd open_different(const struct workload *workload, const char *script)
{
    char text[1024];
    int size =
        snprintf(text, sizeof text,
                 "attribute 'Attack' {} attribute 'Might' { base = 1 } pool 'Health' { max = 1e9 } unit 'Unit' {}\n"
                 "slot 'Primary' {} for i = 1, %d do %s end",
                 (int)workload->size, script);
    oh_source source = {"scripts/different.lua", text, (size_t)size};
    oh_rules *rules = load(&(oh_rules_def){.sources = &source, .source_count = 1});
    struct crowd crowd = {create_world(rules, NULL), .count = (uint32_t)workload->size};
    must(crowd.world, oh_unit_spawn(crowd.world, oh_find_unit_kind(rules, "Unit"), NULL, &crowd.host));
    oh_rules_release(rules);
    crowd.definitions = allocate(crowd.count, sizeof(oh_definition));
    for (uint32_t i = 0; i < crowd.count; i++) {
        snprintf(text, sizeof text, "E%u", i + 1);
        crowd.definitions[i] = definition(crowd.world, text);
    }
    return crowd;
}

/* Each is of a definition of its own, whose keys are the variant. */
static struct crowd open_effects(const struct workload *workload)
{
    char script[512];
    snprintf(script, sizeof script,
             "tags { 'Status.S' .. i } ability('A' .. i) {} bucket('B' .. i) {} effect('E' .. i) { duration = 10, %s }",
             workload->variant);
    return open_different(workload, script);
}

static void apply_each(const struct crowd *crowd)
{
    for (uint32_t i = 0; i < crowd->count; i++)
        oh_unit_apply(crowd->world, crowd->host, crowd->definitions[i], NULL, NULL);
}

/* They are applied, used once, and removed. */
static void differ(struct pass *pass, const struct workload *workload)
{
    struct crowd crowd = open_effects(workload);
    start_clock(pass);
    apply_each(&crowd);
    oh_unit_damage(crowd.world, crowd.host, 1, NULL, NULL);
    pass->checksum = attack_of_host(&crowd);
    for (uint32_t i = 0; i < crowd.count; i++)
        oh_unit_remove(crowd.world, crowd.host, crowd.definitions[scattered(&crowd, i)], OH_ALL_STACKS);
    close_crowd(pass, &crowd);
}

/* The time is that of one hit, for each effect that edits it. */
static void edit_one_hit(struct pass *pass, const struct workload *workload)
{
    struct crowd crowd = open_effects(workload);
    apply_each(&crowd);
    oh_hit hit;
    oh_unit_damage(crowd.world, crowd.host, 0, NULL, &hit);
    start_clock(pass);
    oh_unit_damage(crowd.world, crowd.host, 0, NULL, &hit);
    pass->checksum = hit.amount;
    close_crowd(pass, &crowd);
}

/* The time is that of one change to the base, for each effect that modifies it. */
static void change_one_attribute(struct pass *pass, const struct workload *workload)
{
    struct crowd crowd = open_effects(workload);
    oh_attribute attack = oh_find_attribute(oh_world_rules(crowd.world), "Attack");
    apply_each(&crowd);
    oh_unit_set(crowd.world, crowd.host, attack, 1);
    start_clock(pass);
    oh_unit_set(crowd.world, crowd.host, attack, 0);
    close_crowd(pass, &crowd);
}

/* The host has them all. Each is cast, and then cancelled by its name or by a tag of its own. */
static void cancel_each(struct pass *pass, const struct workload *workload)
{
    struct crowd crowd = open_different(workload, workload->variant);
    oh_tag *tags = allocate(crowd.count, sizeof *tags);
    for (uint32_t i = 0; i < crowd.count; i++) {
        char name[32];
        snprintf(name, sizeof name, "Skill.S%u", i + 1);
        tags[i] = oh_find_tag(oh_world_rules(crowd.world), name);
        must(crowd.world, oh_unit_grant(crowd.world, crowd.host, crowd.definitions[i], (oh_slot){0}));
    }
    start_clock(pass);
    for (uint32_t i = 0; i < crowd.count; i++) {
        uint32_t which = scattered(&crowd, i);
        oh_skill skill = {crowd.definitions[which].id};
        oh_unit_activate(crowd.world, crowd.host, skill, NULL);
        pass->checksum += attack_of_host(&crowd);
        if (i % 2)
            oh_unit_cancel(crowd.world, crowd.host, skill);
        else
            oh_unit_cancel_tagged(crowd.world, crowd.host, tags[which]);
    }
    close_crowd(pass, &crowd);
    free(tags);
}

#define ADDS_ONE "modifiers = { { 'Attack', add = 1 } }"

/* clang-format off */
#define ROW(name, run, variant, size) {name "-" #size, "ns", run, size, size, variant}
#define ON_ONE_UNIT(...) ROW(__VA_ARGS__, 100), ROW(__VA_ARGS__, 1000), ROW(__VA_ARGS__, 10000)
#define ON_MANY_UNITS(...) ROW(__VA_ARGS__, 1000), ROW(__VA_ARGS__, 10000), ROW(__VA_ARGS__, 100000)

const struct workload crowd_workloads[] = {
    ON_ONE_UNIT("stacks", expire, "Stacks"),
    ON_ONE_UNIT("timed-stacks", expire, "Timers"),
    ON_ONE_UNIT("instances", expire, "Instances"),
    ON_ONE_UNIT("ticking-instances", expire, "Ticking"),
    ON_ONE_UNIT("counted-instances", expire, "Counting"),
    ON_ONE_UNIT("five-operations", remove_anywhere, "Operations"),
    ON_ONE_UNIT("live-modifiers", remove_anywhere, "Live"),
    ON_ONE_UNIT("conditions", remove_anywhere, "Conditional"),
    ON_ONE_UNIT("listeners", remove_anywhere, "Listening"),
    ON_ONE_UNIT("sources", remove_anywhere, "BySource"),
    ON_ONE_UNIT("lent-abilities", remove_anywhere, "Lending"),
    ON_ONE_UNIT("recorded-removals", record_removals, "Instances"),
    ON_ONE_UNIT("other-calls", carry_on, "Granting"),
    ON_ONE_UNIT("dispel", dispel, "Granting"),
    ON_ONE_UNIT("hear-and-die", hear_and_die, "Listening"),
    ON_ONE_UNIT("bound", bind, "Binder"),
    ON_ONE_UNIT("save-and-load", save_and_load, "Live"),
    ON_ONE_UNIT("different-buffs", differ, ADDS_ONE),
    ON_ONE_UNIT("different-formulas", differ, "modifiers = { { 'Attack', add = self.owner.Might } }"),
    ON_ONE_UNIT("different-followers", differ, "modifiers = { { 'Attack', add = self.owner:stacks('E' .. i) } }"),
    ON_ONE_UNIT("different-listeners", differ, ADDS_ONE ", ModifyIncomingDamage = hit:add(1), OnHit = self.owner:heal(1)"),
    ON_ONE_UNIT("different-crowds", differ, ADDS_ONE ", stacking = 'separate', ModifyIncomingDamage = hit:add(1)"),
    ON_ONE_UNIT("different-lenders", differ, ADDS_ONE ", abilities = { Primary = 'A' .. i }"),
    ON_ONE_UNIT("different-tags", differ, ADDS_ONE ", grants = { 'Status.S' .. i }"),
    ON_ONE_UNIT("different-guards", differ, ADDS_ONE ", immune_to = { 'Status.S' .. i }"),
    ON_ONE_UNIT("different-priorities", differ, "modifiers = { { 'Attack', override = i, priority = i } }"),
    ON_ONE_UNIT("attribute-buckets", change_one_attribute, "modifiers = { { 'Attack', add = 1, bucket = 'B' .. i } }"),
    ON_ONE_UNIT("hit-buckets", edit_one_hit, "ModifyIncomingDamage = hit:add(1, 'B' .. i)"),
    ON_ONE_UNIT("hit-buckets-mixed", edit_one_hit, "ModifyIncomingDamage = { hit:add(0.5), hit:add(0.5, 'B' .. i) }"),
    ON_ONE_UNIT("cancel", cancel_each, "tags { 'Skill.S' .. i } "
                "ability('E' .. i) { tags = { 'Skill.S' .. i }, steps = { wait(9) }, " ADDS_ONE " }"),
    ON_MANY_UNITS("one-source", follow_one_source, "Inspired"),
    ON_MANY_UNITS("one-spawner", summon, "Summoner"),
    ON_MANY_UNITS("one-aura", share_one_aura, "Hearth"),
    {0}};
/* clang-format on */
