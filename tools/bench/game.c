/* What a real game does, on the sample game's own rules. */
#include "bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FRAME (OH_SECOND / 60)

enum { SQUAD = 10, SQUADS_APART = 30, WARM_FRAMES = 180, TIMED_FRAMES = 120, STURDY = 1000000 };

/* One hero with a proc chain in the middle of nine monsters, all too sturdy to die. */
static oh_unit spawn_squad_member(oh_world *world, uint32_t index, uint32_t squads_across)
{
    const oh_rules *rules = oh_world_rules(world);
    const oh_attribute_value health = {oh_find_attribute(rules, "MaxHealth"), STURDY};
    const oh_item_count items[] = {
        {definition(world, "AtG"), 1}, {definition(world, "Ukulele"), 1}, {definition(world, "TriTipDagger"), 3}};
    uint32_t member = index % SQUAD;
    uint32_t column = index / SQUAD % squads_across;
    uint32_t row = index / SQUAD / squads_across;
    oh_spawn_def def = oh_default_spawn_def();
    def.at = (oh_vec3){column * SQUADS_APART + member * cos(member), row * SQUADS_APART + member * sin(member), 0};
    def.team = member ? "Monsters" : "Heroes";
    def.attributes = &health;
    def.attribute_count = 1;
    def.items = items;
    def.item_count = member ? 0 : 3;
    oh_unit unit;
    const char *monster = member % 3 ? "Thrall" : "Acolyte";
    must(world, oh_unit_spawn(world, oh_find_unit_kind(rules, member ? monster : "Bandit"), &def, &unit));
    return unit;
}

struct horde {
    oh_world *world;
    oh_unit *units;
    uint32_t count;
};

/* They arrive over a second, and fight for three more. */
static struct horde raise_horde(oh_rules *rules, double size, const oh_world_def *def)
{
    struct horde horde = {create_world(rules, def), allocate((size_t)size, sizeof(oh_unit)), (uint32_t)size};
    for (uint32_t frame = 0, i = 0; frame < 60; frame++) {
        for (; i < horde.count * (frame + 1) / 60; i++)
            horde.units[i] = spawn_squad_member(horde.world, i, (uint32_t)sqrt(size / SQUAD) + 1);
        must(horde.world, oh_world_advance(horde.world, FRAME));
    }
    must(horde.world, oh_world_advance(horde.world, WARM_FRAMES * FRAME));
    return horde;
}

/* Returns the damage that the horde has taken. */
static double disband(struct horde *horde)
{
    double damage = round((double)STURDY * horde->count - sum_of(horde->world, horde->units, horde->count, "Health"));
    if (damage <= 0)
        fail("the horde did not fight");
    destroy_world(horde->world);
    free(horde->units);
    return damage;
}

void horde_frames(struct pass *pass, const struct workload *workload)
{
    struct meter meter = {0};
    oh_world_def def = oh_default_world_def();
    def.allocator = metered_allocator(&meter);
    oh_rules *rules = load_game(NULL);
    struct horde horde = raise_horde(rules, workload->size, &def);
    oh_snapshot *start = NULL;
    must(horde.world, oh_world_snapshot(horde.world, &start));
    /* The same stretch in one step gives the checksum, and lets the world's memory reach its size. */
    must(horde.world, oh_world_advance(horde.world, TIMED_FRAMES * FRAME));
    pass->expected = round((double)STURDY * horde.count - sum_of(horde.world, horde.units, horde.count, "Health"));
    must(horde.world, oh_world_restore(horde.world, start));
    size_t calls = meter.calls;
    double worst = 0;
    for (int frame = 0; frame < TIMED_FRAMES; frame++) {
        double before = pass->nanoseconds;
        start_clock(pass);
        oh_world_advance(horde.world, FRAME);
        stop_clock(pass, 1);
        worst = fmax(worst, pass->nanoseconds - before);
    }
    pass->value = (double)(meter.calls - calls);
    if (workload->variant)
        pass->nanoseconds = worst * pass->operations;
    pass->checksum = disband(&horde);
    oh_snapshot_destroy(start);
    oh_rules_release(rules);
}

static void fights(struct pass *pass, const struct workload *workload)
{
    oh_rules *rules = load_game(NULL);
    oh_world_def def = oh_default_world_def();
    start_clock(pass);
    for (def.seed = 1; def.seed <= (uint64_t)workload->size; def.seed++) {
        oh_world *world = create_world(rules, &def);
        must(world, oh_world_start(world, "Gauntlet", NULL));
        while (!oh_world_outcome(world))
            must(world, oh_world_advance(world, OH_SECOND / 10));
        pass->checksum += oh_world_outcome(world) == OH_REASON_WON || oh_world_outcome(world) == OH_REASON_LOST;
        destroy_world(world);
    }
    stop_clock(pass, workload->size);
    oh_rules_release(rules);
}

/* Perks of two definitions each, written out as a designer would. The caller frees the text. */
static oh_source many_definitions(double count, int bonus)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        fail("out of memory");
    for (int i = 0; i < count / 2; i++)
        fprintf(out,
                "item \"Perk%d\" {\n  description = \"Kills raise damage.\",\n"
                "  OnKill = { chance = 0.5, self.owner:apply \"Boon%d\" },\n}\n"
                "effect \"Boon%d\" {\n  duration = 4.5,\n  stacking = { limit = 3 },\n"
                "  modifiers = { { \"Armor\", add = %d * self.stacks } },\n"
                "  ModifyOutgoingDamage = hit:scale(1 + 0.1 * self.stacks),\n}\n",
                i, i, i, bonus);
    fclose(out);
    return (oh_source){"items/perks.lua", text, size};
}

static double definitions_in(const oh_rules *rules)
{
    return oh_rules_describe(rules).definition_count;
}

void load_definitions(struct pass *pass, const struct workload *workload)
{
    oh_source perks = many_definitions(workload->size, 1);
    oh_rules *game = load_game(NULL);
    start_clock(pass);
    oh_rules *rules = load_game(&perks);
    stop_clock(pass, 1);
    pass->checksum = definitions_in(rules) - definitions_in(game);
    oh_rules_release(rules);
    oh_rules_release(game);
    free((void *)perks.text);
}

/* From the saved file to the changed world: reading every script, compiling, and carrying the units over. */
static void reload_definitions(struct pass *pass, const struct workload *workload)
{
    oh_source before = many_definitions(workload->size, 1);
    oh_source after = many_definitions(workload->size, 2);
    oh_rules *rules = load_game(&before);
    struct horde horde = raise_horde(rules, workload->size / 2, NULL);
    oh_rules_release(rules);
    for (uint32_t i = 0; i < horde.count; i++)
        must(horde.world, oh_unit_apply(horde.world, horde.units[i], definition(horde.world, "Boon7"), NULL, NULL));
    double armor = sum_of(horde.world, horde.units, horde.count, "Armor");
    start_clock(pass);
    rules = load_game_after(oh_world_rules(horde.world), &after);
    must(horde.world, oh_world_reload(horde.world, rules, NULL));
    stop_clock(pass, 1);
    pass->checksum = sum_of(horde.world, horde.units, horde.count, "Armor") - armor;
    disband(&horde);
    oh_rules_release(rules);
    free((void *)before.text);
    free((void *)after.text);
}

static void area_damage(struct pass *pass, const struct workload *workload)
{
    enum { BLASTS = 20 };
    oh_rules *rules = load_game(NULL);
    oh_world *world = create_world(rules, NULL);
    uint32_t count = (uint32_t)workload->size;
    oh_unit *targets = spawn_units(world, "Dummy", count);
    for (uint32_t i = 0; i < count; i++)
        must(world, oh_unit_move(world, targets[i], &(oh_vec3){sqrt(i) * cos(i), sqrt(i) * sin(i), 0}, NULL));
    oh_hit_def hit = oh_default_hit_def();
    oh_spawn_def hero = oh_default_spawn_def();
    hero.team = "Heroes";
    must(world, oh_unit_spawn(world, oh_find_unit_kind(rules, "Dummy"), &hero, &hit.source));
    oh_select_def blast = oh_default_select_def();
    blast.within = sqrt(count);
    double health = sum_of(world, targets, count, "Health");
    start_clock(pass);
    for (int i = 0; i < BLASTS; i++) {
        oh_units caught;
        oh_unit_select(world, hit.source, &blast, &caught);
        oh_units_damage(world, caught, 10, &hit, NULL);
    }
    stop_clock(pass, BLASTS);
    pass->checksum = health - sum_of(world, targets, count, "Health");
    destroy_world(world);
    oh_rules_release(rules);
    free(targets);
}

const struct workload game_workloads[] = {{"horde", "ms", horde_frames, 0, 5000},
                                          {"horde-worst", "ms", horde_frames, 0, 5000, "worst"},
                                          {"horde-allocations", "calls", horde_frames, 0, 500},
                                          {"fights", "/s", fights, 10, 10},
                                          {"load", "ms", load_definitions, 2000, 2000},
                                          {"reload", "ms", reload_definitions, 1000, 2000},
                                          {"area", "us", area_damage, 200000, 1000},
                                          {0}};
