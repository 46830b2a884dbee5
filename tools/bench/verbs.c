/* Each verb from C, and from the two forms of a rule. A rule's time includes the event that sets it off. */
#include "bench.h"

#include <stdlib.h>
#include <string.h>

enum { UNITS = 1000, ROUNDS = 20, CALLS = UNITS * ROUNDS, FULL_HEALTH = 1000000 };

static struct {
    oh_attribute score;
    oh_definition buff, pile, coin, puddle;
    oh_tag marked;
    oh_signal poke, echo;
    oh_skill shout;
} ids;

static void by_rule(oh_world *world, oh_unit unit)
{
    oh_unit_send(world, unit, ids.poke, NULL);
}

static void by_change(oh_world *world, oh_unit unit)
{
    oh_unit_change(world, unit, ids.score, 1);
}

static void by_damage(oh_world *world, oh_unit unit)
{
    oh_unit_damage(world, unit, 1, NULL, NULL);
}

static void by_heal(oh_world *world, oh_unit unit)
{
    oh_unit_damage(world, unit, 2, NULL, NULL);
    oh_unit_heal(world, unit, 1, NULL, NULL);
}

static void by_apply(oh_world *world, oh_unit unit)
{
    oh_unit_apply(world, unit, ids.pile, NULL, NULL);
}

static void by_remove(oh_world *world, oh_unit unit)
{
    oh_unit_apply(world, unit, ids.buff, NULL, NULL);
    by_change(world, unit);
    oh_unit_remove(world, unit, ids.buff, OH_ALL_STACKS);
}

static void by_dispel(oh_world *world, oh_unit unit)
{
    oh_unit_apply(world, unit, ids.buff, NULL, NULL);
    by_change(world, unit);
    oh_unit_dispel(world, unit, ids.marked);
}

static void by_give(oh_world *world, oh_unit unit)
{
    oh_unit_give(world, unit, ids.coin, 2);
    oh_unit_take(world, unit, ids.coin, 1);
}

static void by_tag(oh_world *world, oh_unit unit)
{
    uint32_t count = 0;
    oh_unit_add_tag(world, unit, ids.marked);
    oh_unit_count(world, unit, ids.marked, &count);
    oh_unit_change(world, unit, ids.score, count);
    oh_unit_remove_tag(world, unit, ids.marked);
}

static void by_send(oh_world *world, oh_unit unit)
{
    oh_unit_send(world, unit, ids.echo, NULL);
}

static void by_activate(oh_world *world, oh_unit unit)
{
    oh_unit_activate(world, unit, ids.shout, NULL);
}

static void by_knockback(oh_world *world, oh_unit unit)
{
    oh_unit_knockback(world, unit, unit, NULL);
}

static void by_select(oh_world *world, oh_unit unit)
{
    oh_select_def def = oh_default_select_def();
    oh_units found = {0};
    def.within = 1.5;
    oh_unit_select(world, unit, &def, &found);
    oh_unit_change(world, unit, ids.score, found.count);
}

static void by_place(oh_world *world, oh_unit unit)
{
    oh_unit_place(world, unit, ids.puddle, NULL, NULL);
    oh_unit_remove(world, unit, ids.puddle, OH_ALL_STACKS);
}

static void find_ids(const oh_world *world)
{
    const oh_rules *rules = oh_world_rules(world);
    ids.score = oh_find_attribute(rules, "Score");
    ids.buff = definition(world, "Buff");
    ids.pile = definition(world, "Pile");
    ids.coin = definition(world, "Coin");
    ids.puddle = definition(world, "Puddle");
    ids.marked = oh_find_tag(rules, "Marked");
    ids.poke = oh_find_signal(rules, "Poke");
    ids.echo = oh_find_signal(rules, "Echo");
    ids.shout = oh_find_skill(rules, "Shout");
}

/* Each call adds 1 to Score or takes 1 from Health. The units stand in pairs. */
static void time_verb(struct pass *pass, const char *item, void (*call)(oh_world *world, oh_unit unit))
{
    oh_world *world = create_world(bench_rules("verbs.lua"), NULL);
    oh_unit *units = spawn_units(world, "Unit", UNITS);
    find_ids(world);
    for (uint32_t i = 0; i < UNITS; i++) {
        uint32_t pair = i / 2;
        must(world, oh_unit_move(world, units[i], &(oh_vec3){4.0 * pair, i % 2, 0}, NULL));
        if (item)
            must(world, oh_unit_give(world, units[i], definition(world, item), 1));
    }
    start_clock(pass);
    for (int i = 0; i < CALLS; i++)
        call(world, units[i % UNITS]);
    stop_clock(pass, CALLS);
    pass->checksum =
        sum_of(world, units, UNITS, "Score") + (double)UNITS * FULL_HEALTH - sum_of(world, units, UNITS, "Health");
    destroy_world(world);
    free(units);
}

static void from_rule(struct pass *pass, const struct workload *workload)
{
    time_verb(pass, workload->name, by_rule);
}

#define VERBS(X)                                                                                                       \
    X(change)                                                                                                          \
    X(damage)                                                                                                          \
    X(heal)                                                                                                            \
    X(apply)                                                                                                           \
    X(remove)                                                                                                          \
    X(dispel)                                                                                                          \
    X(give)                                                                                                            \
    X(tag)                                                                                                             \
    X(send)                                                                                                            \
    X(activate)                                                                                                        \
    X(knockback)                                                                                                       \
    X(select)                                                                                                          \
    X(place)

#define X(verb)                                                                                                        \
    static void from_c_##verb(struct pass *pass, const struct workload *workload)                                      \
    {                                                                                                                  \
        (void)workload;                                                                                                \
        time_verb(pass, NULL, by_##verb);                                                                              \
    }
VERBS(X)
#undef X

#define X(verb)                                                                                                        \
    {"c-" #verb, "ns", from_c_##verb, CALLS}, {"compiled-" #verb, "ns", from_rule, CALLS},                             \
        {"lua-" #verb, "ns", from_rule, CALLS},
const struct workload verb_workloads[] = {VERBS(X){0}};
#undef X
