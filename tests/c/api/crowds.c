/* Many instances of one definition on one unit, against sums and orders worked out here. */
#include "support.h"

#include <stdio.h>

enum { MOST = 300, CALLS = 1500 };

static const char crowded[] =
    "bucket 'Least' { keep = 'lowest' } bucket 'All' { keep = 'sum' }\n"
    "for _, name in ipairs { 'Sum', 'Product', 'Best', 'Worst', 'Pooled', 'Last', 'Some' } do\n"
    "  attribute(name) { base = 1 }\n"
    "end\n"
    "effect 'Many' { duration = forever, stacking = 'separate', modifiers = {\n"
    "  { 'Sum', add = self.level }, { 'Sum', increase = self.level / 100 },\n"
    "  { 'Product', multiply = 1 + self.level / 100 },\n"
    "  { 'Best', add = self.level, bucket = 'Weaken' }, { 'Worst', add = self.level, bucket = 'Least' },\n"
    "  { 'Pooled', multiply = 1 + self.level, bucket = 'All' }, { 'Last', override = self.level },\n"
    "  { 'Some', add = self.level, when = above(self.level, self.owner.Power) } } }";

static const char *const modified[] = {"Sum", "Product", "Best", "Worst", "Pooled", "Last", "Some"};

typedef struct member {
    oh_instance instance;
    double level;
    bool off;
} member;

static void expect_values(oh_unit unit, const member *members, uint32_t count)
{
    double sum = 0;
    double product = 1;
    double best = -INFINITY;
    double worst = INFINITY;
    double last = 1;
    double some = 0;
    double power = get(unit, "Power");
    for (const member *m = members; m < members + count; m++) {
        if (m->off)
            continue;
        sum += m->level;
        product *= 1 + m->level / 100;
        best = fmax(best, m->level);
        worst = fmin(worst, m->level);
        last = m->level;
        some += m->level > power ? m->level : 0;
    }
    const double expected[] = {
        (1 + sum) * (1 + sum / 100), product, sum > 0 ? 1 + best : 1, sum > 0 ? 1 + worst : 1, 1 + sum, last, 1 + some};
    for (uint32_t i = 0; i < COUNT(modified); i++)
        QUIETLY(fabs(get(unit, modified[i]) / expected[i] - 1) < 1e-12, "%s is %.17g, not %.17g", modified[i],
                get(unit, modified[i]), expected[i]);
}

static void expect_the_same_once_loaded(oh_unit unit)
{
    double before[COUNT(modified)];
    for (uint32_t i = 0; i < COUNT(modified); i++)
        before[i] = get(unit, modified[i]);
    expect_the_same_hash_once_loaded();
    for (uint32_t i = 0; i < COUNT(modified); i++)
        ck_assert_double_eq(get(unit, modified[i]), before[i]);
}

TEST(a_crowd_of_modifiers_adds_up_and_is_the_same_to_the_bit_after_a_load)
{
    add_rules(crowded);
    oh_unit dummy = spawn("Dummy");
    static member members[MOST];
    uint32_t count = 0;
    dice luck = {1};
    for (uint32_t call = 0; call < CALLS; call++) {
        uint32_t choice = count ? dice_below(&luck, 100) : 0;
        member *one = &members[count ? dice_below(&luck, count) : 0];
        oh_apply_def application = oh_default_apply_def();
        application.level = dice_between(&luck, 0.1, 20);
        if (choice < 45 && count < MOST) {
            members[count] = (member){.level = application.level};
            OK(oh_unit_apply(world, dummy, named("Many"), &application, &members[count++].instance));
        } else if (choice < 75) {
            OK(oh_instance_remove(world, one->instance));
            memmove(one, one + 1, (size_t)(members + --count - one) * sizeof *one);
        } else if (choice < 85) {
            OK(oh_instance_set_level(world, one->instance, one->level = application.level));
        } else if (choice < 97) {
            one->off = !one->off;
            OK(oh_instance_enable(world, one->instance, !one->off));
        } else {
            OK(oh_unit_set(world, dummy, attribute("Power"), application.level));
        }
        expect_values(dummy, members, count);
        ck_assert_uint_eq(stacks(dummy, "Many"), count);
        if (call % 100 == 99)
            expect_the_same_once_loaded(dummy);
    }
    OK(oh_unit_remove(world, dummy, named("Many"), OH_ALL_STACKS));
    for (uint32_t i = 0; i < COUNT(modified); i++)
        ck_assert_double_eq(get(dummy, modified[i]), 1);
}

static void apply_at_level(oh_unit unit, const char *effect, double level, oh_unit source)
{
    oh_apply_def application = oh_default_apply_def();
    application.level = level;
    application.source = source;
    OK(oh_unit_apply(world, unit, named(effect), &application, NULL));
}

TEST(an_explanation_names_each_of_a_crowd_and_its_one_winner)
{
    add_rules(crowded);
    oh_unit dummy = spawn("Dummy");
    const double levels[] = {2, 7, 7, 3};
    for (uint32_t i = 0; i < COUNT(levels); i++)
        apply_at_level(dummy, "Many", levels[i], (oh_unit){0});
    oh_explanation explanation;
    OK(oh_unit_explain(world, dummy, attribute("Best"), &explanation));
    ck_assert(explanation.value == 8 && explanation.term_count == 1 + COUNT(levels));
    for (uint32_t i = 0; i < COUNT(levels); i++) {
        ck_assert_double_eq(explanation.terms[1 + i].value, levels[i]);
        ck_assert_int_eq(explanation.terms[1 + i].state, i == 1 ? OH_TERM_COUNTED : OH_TERM_LOST);
    }
}

TEST(the_rules_of_crowds_and_of_others_run_by_priority_and_then_by_age)
{
    add_rules("attribute 'Digits' {}\n"
              "local note = self.owner:set('Digits', 10 * self.owner.Digits + self.level)\n"
              "effect 'Ant' { duration = 9, stacking = 'separate', OnHealed = note }\n"
              "effect 'Bee' { duration = 9, stacking = 'separate', OnHealed = { note, self.owner:apply 'Ant' } }\n"
              "effect 'Cat' { duration = 9, OnHealed = note }\n"
              "effect 'Doe' { duration = 9, stacking = 'separate', OnHealed = { priority = 1, note } }");
    oh_unit dummy = spawn("Dummy");
    const char *const arrivals[] = {"Bee", "Ant", "Cat", "Doe", "Ant", "Bee", "Doe"};
    for (uint32_t i = 0; i < COUNT(arrivals); i++)
        apply_at_level(dummy, arrivals[i], i + 1, (oh_unit){0});
    OK(oh_unit_heal(world, dummy, 1, NULL, NULL));
    ck_assert_double_eq(get(dummy, "Digits"), 4712356);
    ck_assert_uint_eq(stacks(dummy, "Ant"), 4);
}

TEST(each_of_many_sources_finds_its_own_instance_and_the_latest_override_wins)
{
    add_rules("effect 'Claim' { duration = 9, stacking = { per = 'source' }, modifiers = {\n"
              "  { 'Power', override = self.level }, { 'MaxHealth', add = self.stacks ^ 2 } } }");
    oh_unit dummy = spawn("Dummy");
    oh_unit sources[40];
    for (uint32_t i = 0; i < COUNT(sources); i++)
        sources[i] = spawn("Dummy");
    for (uint32_t i = 0; i < 2 * COUNT(sources); i++) {
        apply_at_level(dummy, "Claim", i, sources[i < COUNT(sources) ? i : i * 7 % COUNT(sources)]);
        ck_assert(get(dummy, "Power") == i && stacks(dummy, "Claim") == i + 1);
    }
    ck_assert_double_eq(get(dummy, "MaxHealth"), 100 + 4 * COUNT(sources));
}

TEST(stacks_with_timers_of_their_own_run_out_in_order_of_time)
{
    enum { STACKS = 200 };
    add_rules("effect 'Each' { duration = 1, stacking = { expire = 'each' } }");
    oh_unit dummy = spawn("Dummy");
    oh_apply_def application = oh_default_apply_def();
    for (uint32_t i = 0; i < STACKS; i++) {
        application.duration = (1 + i * 37 % STACKS) * OH_SECOND;
        OK(oh_unit_apply(world, dummy, named("Each"), &application, NULL));
    }
    for (uint32_t left = STACKS; left; left--) {
        ck_assert_uint_eq(stacks(dummy, "Each"), left);
        advance(1);
    }
    ck_assert_uint_eq(stacks(dummy, "Each"), 0);
}

TEST(a_slot_holds_what_the_latest_of_many_lenders_lent)
{
    add_rules("ability 'Jab' {} ability 'Kick' {} ability 'Bow' {}\n"
              "effect 'Jabs' { duration = forever, stacking = 'separate', abilities = { 'Bow', Primary = 'Jab' } }\n"
              "effect 'Kicks' { duration = forever, stacking = 'separate', abilities = { Primary = 'Kick' } }");
    oh_unit knight = spawn("Knight");
    struct {
        oh_instance instance;
        bool jabs;
    } lenders[MOST]; /* In the order in which they last came on. */
    uint32_t count = 0;
    dice luck = {2};
    for (uint32_t call = 0; call < MOST; call++) {
        uint32_t choice = count && call > MOST / 5 ? dice_below(&luck, 10) : 0;
        if (choice < 4) {
            lenders[count].jabs = dice_percent(&luck, 50);
            lenders[count].instance = apply(knight, lenders[count].jabs ? "Jabs" : "Kicks");
            count++;
        } else {
            uint32_t one = dice_below(&luck, count);
            lenders[count] = lenders[one];
            memmove(&lenders[one], &lenders[one + 1], (count - one) * sizeof *lenders);
            OK(oh_instance_enable(world, lenders[count - 1].instance, false));
            OK(choice < 7 ? oh_instance_enable(world, lenders[count - 1].instance, true)
                          : oh_instance_remove(world, lenders[--count].instance));
        }
        if (call % 10 == 9)
            expect_the_same_hash_once_loaded();
        ck_assert_str_eq(primary_of(knight), !count ? "Slash" : lenders[count - 1].jabs ? "Jab" : "Kick");
    }
}

static oh_time moved(oh_time end, oh_time by, oh_time now)
{
    const oh_time end_of_time = 2 * OH_SECOND * 3155760000;
    if (end == OH_FOREVER || by >= end_of_time - end)
        return OH_FOREVER;
    return end + by > now ? end + by : now;
}

TEST(extending_moves_the_timer_of_each_stack)
{
    add_rules("effect 'Drops' { duration = 1, stacking = { limit = 1000, expire = 'each' } }");
    oh_unit knight = spawn("Knight");
    const oh_time scales[] = {1, OH_SECOND / 8, OH_SECOND / 8, OH_SECOND * 100000000};
    oh_time ends[CALLS];
    uint32_t count = 0;
    oh_instance drops = {0};
    dice luck = {3};
    for (uint32_t call = 0; call < CALLS; call++) {
        oh_time now = oh_world_now(world);
        oh_time span = scales[dice_below(&luck, COUNT(scales))] * (1 + dice_below(&luck, 30));
        uint32_t choice = count ? dice_below(&luck, 100) : 0;
        if (choice < 50) {
            oh_apply_def application = oh_default_apply_def();
            application.duration = span;
            OK(oh_unit_apply(world, knight, named("Drops"), &application, &drops));
            ends[count++] = now + span;
        } else if (choice < 85) {
            oh_time by = choice < 70 ? span : -span;
            OK(oh_instance_extend(world, drops, by));
            for (uint32_t i = 0; i < count; i++)
                ends[i] = moved(ends[i], by, now);
        } else if (choice == 85) {
            OK(oh_instance_remove(world, drops));
            count = 0;
        } else {
            expect_the_same_hash_once_loaded();
        }
        OK(oh_world_advance(world, dice_below(&luck, 2) * OH_SECOND / 8));
        now = oh_world_now(world);
        oh_time last = 0;
        for (uint32_t i = count; i--;) {
            last = ends[i] > last ? ends[i] : last;
            if (ends[i] <= now)
                ends[i] = ends[--count];
        }
        QUIETLY(stacks(knight, "Drops") == count, "call %u left other stacks than %u", call, count);
        QUIETLY(!count || about_instance(drops).remaining == (last == OH_FOREVER ? last : last - now),
                "call %u left another time", call);
    }
}

/* So many names share each topic that the unit's watchers get an index, which then has to keep up. */
TEST(hundreds_of_formulas_each_follow_their_own_names)
{
    enum { NAMES = 400 };
    add_rules("for i = 0, 399 do attribute('Stat' .. i) { base = 0 } attribute('Sum' .. i) { base = 0 }"
              "  tags { 'Tag' .. i .. '.Leaf' } local owner = self.owner"
              "  local stat if i % 50 == 0 then stat = owner:base('Stat' .. i) else stat = owner['Stat' .. i] end"
              "  item('Item' .. i) { modifiers = { { 'Sum' .. i, add = stat + owner:count('Tag' .. i) } } } end");
    oh_unit unit = spawn("Dummy");
    uint32_t sums[NAMES] = {0};
    bool held[NAMES] = {0};
    dice d = {1};
    char name[16];
    for (uint32_t round = 0; round < 10 * NAMES; round++) {
        uint32_t i = round < NAMES ? round : dice_below(&d, NAMES);
        uint32_t choice = round < NAMES ? 0 : dice_below(&d, 4);
        (void)snprintf(name, sizeof name, (const char *[]){"Item%u", "Stat%u", "Tag%u", "Tag%u.Leaf"}[choice], i);
        if (choice == 1)
            oh_unit_change(world, unit, attribute(name), 1);
        else if (choice)
            oh_unit_add_tag(world, unit, tag(name));
        else
            (held[i] ? oh_unit_take : oh_unit_give)(world, unit, named(name), 1);
        held[i] ^= !choice;
        sums[i] += choice != 0;
        (void)snprintf(name, sizeof name, "Sum%u", i);
        QUIETLY(get(unit, name) == (held[i] ? sums[i] : 0), "round %u: %s", round, name);
    }
}
