/* Hundreds of buckets or priorities in force at once. Each result is compared to the bit with plain arithmetic. */
#include "support.h"

#include <stdio.h>

enum { BUCKETS = 150, KINDS = 3 * BUCKETS };

#define DECLARE_BUCKETS                                                                                                \
    "for i = 0, 149 do bucket('B' .. i) { keep = ({ 'highest', 'lowest', 'sum' })[i % 3 + 1] } end\n"
/* Every fifth is in no bucket. */
#define DECLARE_TERMS                                                                                                  \
    "local function adds(i) return i % 4 < 2 end\n"                                                                    \
    "local function value(i) return adds(i) and i * 37 % 101 / 7 or 1 + (i * 37 % 101 - 50) / 7000 end\n"              \
    "local function bucket_of(i) return i % 5 > 0 and 'B' .. i // 2 * 7 % 150 or nil end\n"

static oh_definition numbered(uint32_t number)
{
    char name[32];
    (void)snprintf(name, sizeof name, "E%u", number);
    return named(name);
}

static void put_on(oh_unit unit, uint32_t number)
{
    QUIETLY(oh_unit_apply(world, unit, numbered(number), NULL, NULL) == OH_OK, "E%u was refused", number);
}

static void put_all_on(oh_unit unit)
{
    for (uint32_t i = 0; i < KINDS; i++)
        put_on(unit, i);
}

/* (start + adds) * scales for the terms below `count`: those in no bucket, and then each bucket as it first came. */
static double line_of(double start, uint32_t count)
{
    struct {
        uint32_t bucket;
        bool adds;
        double value;
    } kept[KINDS];
    uint32_t kept_count = 0;
    double sums[2] = {1, 0};
    for (uint32_t i = 0; i < count; i++) {
        bool adds = i % 4 < 2;
        double value = adds ? i * 37 % 101 / 7.0 : 1 + (i * 37 % 101 - 50.0) / 7000;
        uint32_t bucket = i / 2 * 7 % BUCKETS;
        uint32_t at = 0;
        while (at < kept_count && (kept[at].bucket != bucket || kept[at].adds != adds))
            at++;
        if (i % 5 == 0) {
            sums[adds] = adds ? sums[adds] + value : sums[adds] * value;
        } else if (at == kept_count) {
            kept[kept_count].bucket = bucket;
            kept[kept_count].adds = adds;
            kept[kept_count++].value = value;
        } else if (bucket % 3 == 2) {
            kept[at].value += adds ? value : value - 1;
        } else {
            kept[at].value = (bucket % 3 ? fmin : fmax)(kept[at].value, value);
        }
    }
    for (uint32_t i = 0; i < kept_count; i++)
        sums[kept[i].adds] = kept[i].adds ? sums[1] + kept[i].value : sums[0] * kept[i].value;
    return (start + sums[1]) * sums[0];
}

static void expect_last_total(const oh_term *terms, uint32_t count, oh_term_kind kind, double total)
{
    while (count && terms[count - 1].kind != (int32_t)kind)
        count--;
    ck_assert_uint_gt(count, 0);
    NEAR(terms[count - 1].total, total);
}

TEST(an_attribute_counts_each_of_many_buckets_once)
{
    add_rules(DECLARE_BUCKETS DECLARE_TERMS
              "attribute 'Sum' { base = 3 } for i = 0, 449 do effect('E' .. i) { duration = 9, modifiers =\n"
              "  { { 'Sum', [adds(i) and 'add' or 'multiply'] = value(i), bucket = bucket_of(i) } } } end");
    oh_unit unit = spawn("Dummy");
    for (uint32_t i = 0; i < 2 * KINDS; i++) {
        uint32_t count = i < KINDS ? i + 1 : 2 * KINDS - 1 - i;
        if (i < KINDS)
            put_on(unit, i);
        else
            oh_unit_remove(world, unit, numbered(count), OH_ALL_STACKS);
        /* Crowds, which begin at 64, sum in an order of their own. */
        double error = fabs(get(unit, "Sum") / line_of(3, count) - 1);
        QUIETLY(error <= (count <= 64 ? 0 : 1e-13), "%u terms are off by %g", count, error);
        if (i != KINDS - 1)
            continue;
        oh_explanation explanation;
        OK(oh_unit_explain(world, unit, attribute("Sum"), &explanation));
        ck_assert_uint_eq(explanation.term_count, KINDS + 1);
        expect_last_total(explanation.terms, explanation.term_count, OH_TERM_MULTIPLY, line_of(3, KINDS));
        expect_the_same_hash_once_loaded();
    }
}

static void add_edits(const char *stage, const char *more_rules)
{
    char text[2000];
    (void)snprintf(text, sizeof text,
                   "%s local function edit(i)\n"
                   "  if adds(i) then return hit:add(value(i), bucket_of(i)) end\n"
                   "  return hit:scale(value(i), bucket_of(i))\n"
                   "end\n"
                   "for i = 0, 449 do effect('E' .. i) { duration = 9, %s = { priority = -i,\n"
                   "  edit(i) } } end\n"
                   "unit 'Wall' { team = 'walls', attributes = { MaxHealth = 1e12 } } %s",
                   DECLARE_BUCKETS DECLARE_TERMS, stage, more_rules);
    add_rules(text);
}

TEST(a_hit_counts_each_of_many_buckets_once)
{
    add_edits("ModifyIncomingDamage", "");
    oh_unit wall = spawn("Wall");
    for (uint32_t i = 0; i < KINDS; i++) {
        put_on(wall, i);
        QUIETLY(hit((oh_unit){0}, wall, 3).amount == line_of(3, i + 1), "%u terms come to another amount", i + 1);
    }
    oh_world_subscribe(world, 0, false);
    size_t requests = memory.requests;
    for (uint32_t i = 0; i < 10; i++)
        hit((oh_unit){0}, wall, 3);
    ck_assert_uint_eq(memory.requests, requests);
    oh_world_subscribe(world, OH_EVENT_BIT(OH_EVENT_HIT), true);
    oh_world_events(world);
    hit((oh_unit){0}, wall, 3);
    const oh_event *event = take_event(OH_EVENT_HIT);
    ck_assert_double_eq(event->amount, line_of(3, KINDS));
    expect_last_total(event->terms, event->term_count, OH_TERM_MULTIPLY, event->amount);
}

TEST(a_rule_among_many_buckets_reads_the_amount_so_far)
{
    add_edits("BeforeDamage", "for _, name in ipairs { 'Leaf', 'Field', 'Lua' } do attribute(name) {} end\n"
                              "effect 'Reader' { duration = 9, BeforeDamage = {\n"
                              "  { priority = -99.5, self.owner:set('Leaf', hit.amount * 2) },\n"
                              "  { priority = -199.5, self.owner:set('Field', hit.outgoing) },\n"
                              "  { priority = -299.5, function(self, hit) self.owner:set('Lua', hit.amount) end },\n"
                              "  { priority = -399.5, self.owner:damage(hit.amount, { bonuses = false }) } } }");
    oh_unit attacker = spawn("Wall");
    put_all_on(attacker);
    apply(attacker, "Reader");
    ck_assert_double_eq(hit(attacker, spawn("Wall"), 3).amount, line_of(3, KINDS));
    ck_assert_double_eq(get(attacker, "Leaf"), 2 * line_of(3, 100));
    ck_assert_double_eq(get(attacker, "Field"), line_of(3, 200));
    ck_assert_double_eq(get(attacker, "Lua"), line_of(3, 300));
    ck_assert_double_eq(get(attacker, "Health"), 1e12 - line_of(3, 400));
}

TEST(an_edit_that_overflows_leaves_many_buckets_as_they_were)
{
    add_edits("ModifyIncomingDamage", "bucket 'Spare' {} effect 'Wild' { duration = 9, ModifyIncomingDamage = {\n"
                                      "  { priority = -99.5, hit:scale(1e308, 'Spare') },\n"
                                      "  { priority = -199.5, hit:scale(1e308, 'B21') },\n"
                                      "  { priority = -299.5, hit:scale(1e308) },\n"
                                      "  { priority = -999, hit:scale(0.5, 'Spare') } } }");
    oh_unit wall = spawn("Wall");
    put_all_on(wall);
    apply(wall, "Wild");
    ck_assert_double_eq(hit((oh_unit){0}, wall, 3).amount, line_of(3, KINDS) / 2);
    SAYS(take_event(OH_EVENT_ERROR)->diagnostic->text, "would make the hit's amount");
}

TEST(each_hit_of_a_group_goes_on_from_many_buckets_by_itself)
{
    add_edits("ModifyOutgoingDamage",
              "bucket 'Spare' {} unit 'Sweeper' { team = 'ours', BeforeDamage = hit:scale(hit.target.Power, 'Spare'),\n"
              "  OnHealed = { self.owner:enemies { within = 9 }:damage(3),\n"
              "    self.owner:enemies { within = 9 }:damage(3, { delay = 1 }) } }");
    oh_unit attacker = spawn("Sweeper");
    oh_unit walls[3];
    for (uint32_t i = 0; i < COUNT(walls); i++) {
        walls[i] = spawn_at("Wall", i + 1, 0);
        OK(oh_unit_set(world, walls[i], attribute("Power"), 8 >> i));
    }
    put_all_on(attacker);
    OK(oh_unit_heal(world, attacker, 1, NULL, NULL));
    expect_the_same_hash_once_loaded();
    advance(2);
    for (uint32_t i = 0; i < COUNT(walls); i++) {
        double amount = line_of(3, KINDS) * (8 >> i);
        ck_assert_double_eq(get(walls[i], "Health"), 1e12 - amount - amount);
    }
}

/* E<i> overrides with i. Every fourth does so with i + 0.5 too, at the same priority, while Power is above 10. */
TEST(the_highest_of_many_priorities_wins_and_then_the_latest)
{
    add_rules("attribute 'Last' { base = -1 } for i = 0, 449 do effect('E' .. i) { duration = 9,\n"
              "  stacking = i % 7 == 0 and 'separate' or nil,\n"
              "  modifiers = { { 'Last', override = i, priority = i * 7 % 150 / 4 - 9 }, i % 4 == 0 and\n"
              "    { 'Last', override = i + 0.5, priority = i * 7 % 150 / 4 - 9, when = above(self.owner.Power, 10) }\n"
              "    or nil } } end");
    oh_unit unit = spawn("Dummy");
    uint32_t applied[KINDS] = {0};
    dice luck = {1};
    int32_t winner = -1;
    for (uint32_t call = 1; call <= 6000; call++) {
        /* It fills up and drains in turn, mostly from the top, so that each gets to win. */
        bool removes = dice_percent(&luck, call / 1000 % 2 ? 85 : 15);
        uint32_t kind = removes && winner >= 0 && dice_percent(&luck, 70) ? (uint32_t)winner : dice_below(&luck, KINDS);
        if (removes)
            oh_unit_remove(world, unit, numbered(kind), OH_ALL_STACKS);
        else
            put_on(unit, kind);
        applied[kind] = removes ? 0 : call;
        bool strong = call / 5 % 2;
        oh_unit_set(world, unit, attribute("Power"), strong ? 20 : 0);
        uint32_t best = 0;
        winner = -1;
        for (uint32_t i = 0; i < KINDS; i++) {
            uint32_t rank = applied[i] ? i * 7 % 150 * 10000 + applied[i] : 0;
            winner = rank > best ? (int32_t)i : winner;
            best = rank > best ? rank : best;
        }
        double expected = winner + (strong && winner % 4 == 0 ? 0.5 : 0);
        QUIETLY(get(unit, "Last") == expected, "call %u: %g won, not %g", call, get(unit, "Last"), expected);
        if (call % 250 == 0)
            expect_the_same_hash_once_loaded();
    }
}

TEST(overrides_that_a_reload_brings_rank_by_when_they_were_applied)
{
    add_rules("attribute 'Last' {} for i = 0, 99 do effect('E' .. i) { duration = 9, stacking = 'separate',\n"
              "  modifiers = { { 'Last', [i == 98 and 'override' or 'add'] = i, priority = i } } } end");
    oh_unit unit = spawn("Dummy");
    put_on(unit, 98);
    for (uint32_t i = 0; i < 100; i += 1 + (i == 97))
        put_on(unit, i);
    add_rules("attribute 'Last' {} for i = 0, 99 do effect('E' .. i) { duration = 9, stacking = 'separate',\n"
              "  modifiers = { { 'Last', override = i, priority = math.min(i, 90) } } } end");
    const uint32_t winners[] = {99, 97, 96, 95};
    for (uint32_t i = 0; i < COUNT(winners); i++) {
        ck_assert_double_eq(get(unit, "Last"), winners[i]);
        OK(oh_unit_remove(world, unit, numbered(winners[i]), OH_ALL_STACKS));
    }
}
