/* A world that logs everything takes the long ways. One that logs nothing must reach the same state. */
#include "support.h"

#include <stdio.h>

enum { SEEDS = 40, CALLS = 400, UNITS = 4, OF_EACH_KIND = 16 };

typedef struct twin {
    oh_world *world;
    oh_unit units[UNITS];
    dice dice;
    oh_hit results[UNITS];
} twin;

static oh_definition any(twin *t, const char *kind)
{
    char name[16];
    (void)snprintf(name, sizeof name, "%s%u", kind, dice_below(&t->dice, OF_EACH_KIND));
    return oh_find_definition(oh_world_rules(t->world), name);
}

static oh_status respawn(twin *t, oh_unit *unit)
{
    if (unit->id)
        oh_unit_despawn(t->world, *unit);
    const char *kind = dice_percent(&t->dice, 50) ? "Plain" : "Shielded";
    return oh_unit_spawn(t->world, oh_find_unit_kind(oh_world_rules(t->world), kind), NULL, unit);
}

/* With or without options, a result, and other targets. */
static oh_status strike(twin *t, oh_unit unit, oh_hit_def blow)
{
    oh_tag fire = oh_find_tag(oh_world_rules(t->world), "Fire");
    blow.tags = &fire;
    blow.tag_count = dice_percent(&t->dice, 20);
    blow.proc = dice_percent(&t->dice, 90);
    blow.crit = dice_percent(&t->dice, 10);
    blow.bonuses = dice_percent(&t->dice, 90);
    oh_hit *results = dice_percent(&t->dice, 30) ? t->results : NULL;
    double amount = dice_below(&t->dice, 12);
    return dice_percent(&t->dice, 20) ? oh_units_damage(t->world, (oh_units){t->units, UNITS}, amount, &blow, results)
                                      : oh_unit_damage(t->world, unit, amount, &blow, results);
}

static bool have_the_same_results(const twin *a, const twin *b)
{
    bool same = true;
    for (const oh_hit *x = a->results, *y = b->results; x < a->results + UNITS; x++, y++)
        same &= x->base == y->base && x->outgoing == y->outgoing && x->amount == y->amount && x->dealt == y->dealt &&
                x->flags == y->flags;
    return same;
}

static oh_status make_call(twin *t)
{
    oh_unit *unit = &t->units[dice_below(&t->dice, UNITS)];
    oh_hit_def blow = oh_default_hit_def();
    oh_apply_def application = oh_default_apply_def();
    if (dice_percent(&t->dice, 80))
        blow.source = application.source = t->units[dice_below(&t->dice, UNITS)];
    application.level = 1 + dice_below(&t->dice, 2);
    uint32_t choice = dice_below(&t->dice, 100);
    if (choice < 25)
        return strike(t, *unit, blow);
    if (choice < 55)
        return oh_unit_apply(t->world, *unit, any(t, "Effect"), &application, NULL);
    if (choice < 67)
        return oh_unit_remove(t->world, *unit, any(t, "Effect"), choice % 2 ? 1 : OH_ALL_STACKS);
    if (choice < 72)
        return oh_unit_heal(t->world, *unit, dice_below(&t->dice, 30), NULL, NULL);
    if (choice < 74)
        return oh_unit_change(t->world, *unit, oh_find_attribute(oh_world_rules(t->world), "Armor"), 0.1);
    if (choice < 78)
        return oh_unit_give(t->world, *unit, any(t, "Item"), 1);
    if (choice < 83)
        return oh_unit_revive(t->world, *unit, 1);
    return choice < 85 ? respawn(t, unit) : oh_world_advance(t->world, dice_below(&t->dice, 4) * OH_SECOND / 4);
}

/* The hash leaves out what is derived from the state. */
static bool have_the_same_values(const twin *a, const twin *b)
{
    static const char *const names[] = {"Attack", "Armor", "Luck", "Guile", "Speed", "Tally"};
    bool same = true;
    for (size_t i = 0; i < UNITS * sizeof names / sizeof names[0]; i++) {
        oh_attribute attribute = oh_find_attribute(oh_world_rules(a->world), names[i / UNITS]);
        double x;
        double y;
        same &= !oh_unit_get(a->world, a->units[i % UNITS], attribute, &x) &&
                !oh_unit_get(b->world, b->units[i % UNITS], attribute, &y) && x == y;
    }
    return same;
}

static twin make_twin(oh_rules *of, uint64_t seed, uint32_t events)
{
    twin t = {oh_world_create(of, &(oh_world_def){.seed = seed, .events = events}), .dice = {seed}};
    for (int i = 0; i < UNITS; i++)
        OK(respawn(&t, &t.units[i]));
    return t;
}

TEST(short_ways_reach_the_same_state_as_the_long)
{
    oh_rules *plain;
    oh_report *report;
    oh_rules_load(&(oh_rules_def){.folder = ARENA_FOLDER "/../plain"}, &plain, &report);
    const char *said = read_out(report);
    ck_assert_msg(plain, "%s", said);
    for (uint32_t seed = 1; seed <= SEEDS; seed++) {
        twin brief = make_twin(plain, seed, seed % 4 ? 0 : OH_EVENT_BIT(OH_EVENT_HEAL));
        twin thorough = make_twin(plain, seed, OH_ALL_EVENTS);
        for (int call = 0; call < CALLS; call++) {
            oh_status status = make_call(&brief);
            QUIETLY(status == make_call(&thorough) && status != OH_BAD_ARGUMENT, "seed %u, call %d: the status", seed,
                    call);
            QUIETLY(hash_of(brief.world) == hash_of(thorough.world), "seed %u, call %d: the state", seed, call);
            QUIETLY(have_the_same_results(&brief, &thorough), "seed %u, call %d: the hits", seed, call);
            QUIETLY(have_the_same_values(&brief, &thorough), "seed %u, call %d: the attributes", seed, call);
            oh_world_events(brief.world);
            oh_world_events(thorough.world);
        }
        oh_world_destroy(brief.world);
        oh_world_destroy(thorough.world);
    }
    oh_rules_release(plain);
}

TEST(reflexes_land_in_order_however_many_there_are)
{
    add_rules("for i = 1, 12 do\n"
              "  local action\n"
              "  if i % 3 == 0 then action = hit.source:heal(100, { pool = 'Health' }) else action = "
              "hit.source:damage(i) end\n"
              "  item('Spike' .. i) { OnDamaged = action }\n"
              "end");
    oh_unit defender = spawn("Dummy");
    double health = 100;
    for (int i = 1; i <= 12; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "Spike%d", i);
        give(defender, name);
        oh_hit_def blow = oh_default_hit_def();
        blow.source = spawn("Dummy");
        OK(oh_unit_damage(world, defender, 1, &blow, NULL));
        health = i % 3 ? health - i : 100;
        ck_assert_double_eq(get(blow.source, "Health"), health);
    }
}

TEST(ais_and_casts_reach_the_same_state_both_ways)
{
    oh_rules *game;
    oh_rules_load(&(oh_rules_def){.folder = ARENA_FOLDER "/../../.."}, &game, NULL);
    ck_assert(game);
    oh_world *brief = oh_world_create(game, &(oh_world_def){.seed = 1});
    oh_world *thorough = oh_world_create(game, &(oh_world_def){.seed = 1, .events = OH_ALL_EVENTS});
    OK(oh_world_start(brief, "Gauntlet", NULL));
    OK(oh_world_start(thorough, "Gauntlet", NULL));
    for (int second = 0; !oh_world_outcome(thorough); second++) {
        OK(oh_world_advance(brief, OH_SECOND));
        OK(oh_world_advance(thorough, OH_SECOND));
        QUIETLY(hash_of(brief) == hash_of(thorough), "second %d", second);
        oh_world_events(thorough);
    }
    oh_world_destroy(brief);
    oh_world_destroy(thorough);
    oh_rules_release(game);
}
