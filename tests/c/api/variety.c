/* Hundreds of different definitions on one unit, which lists only the first few of anything. */
#include "support.h"

#include <stdio.h>

enum { KINDS = 200, CALLS = 2000 };

static const char *numbered(const char *prefix, uint32_t number)
{
    static char name[32];
    (void)snprintf(name, sizeof name, "%s%u", prefix, number);
    return name;
}

/* The effects E0, E1, ... that a unit has, oldest first. */
typedef struct model {
    oh_unit unit;
    struct held {
        oh_instance instance;
        uint32_t kind;
        bool off;
    } held[KINDS];
    uint32_t count;
    dice luck;
} model;

/* It fills up and drains in turn, so that it passes each threshold both ways. */
static void change_one(model *m, uint32_t call)
{
    bool fills = call / 500 % 2 == 0;
    uint32_t kind = dice_below(&m->luck, KINDS);
    struct held *one = m->held;
    while (one < m->held + m->count && one->kind != kind)
        one++;
    if (one == m->held + m->count) {
        if (fills || dice_percent(&m->luck, 5))
            m->held[m->count++] = (struct held){apply(m->unit, numbered("E", kind)), kind};
    } else if (dice_percent(&m->luck, fills ? 20 : 90)) {
        OK(oh_unit_remove(world, m->unit, named(numbered("E", kind)), OH_ALL_STACKS));
        memmove(one, one + 1, (size_t)(m->held + --m->count - one) * sizeof *one);
    } else {
        one->off = !one->off;
        OK(oh_instance_enable(world, one->instance, !one->off));
    }
}

static void expect_instances(const model *m)
{
    oh_instances instances;
    OK(oh_unit_instances(world, m->unit, &instances));
    ck_assert_uint_eq(instances.count, m->count);
    for (uint32_t i = 0; i < m->count; i++)
        QUIETLY(instances.items[i].id == m->held[i].instance.id, "instance %u is another", i);
}

TEST(different_modifiers_add_up_and_are_the_same_to_the_bit_after_a_load)
{
    add_rules("attribute 'Sum' { base = 1 } attribute 'Best' { base = 0 } attribute 'Last' { base = -1 }\n"
              "for i = 0, 199 do effect('E' .. i) { duration = 9, modifiers = i % 2 == 0 and\n"
              "  { { 'Sum', add = i / 7 }, { 'Sum', add = 0.1 } } or\n"
              "  { { 'Sum', multiply = 1 + i / 7000 }, { 'Sum', add = self.owner.Power / 3 },\n"
              "    { 'Best', add = i, bucket = 'Weaken' }, { 'Last', override = i, priority = i } } } end");
    static model m;
    m = (model){spawn("Dummy"), .luck = {1}};
    for (uint32_t call = 0; call < CALLS; call++) {
        change_one(&m, call);
        double power = call / 9 % 100;
        oh_unit_set(world, m.unit, attribute("Power"), power);
        double sum = 1;
        double product = 1;
        double best = -1;
        for (const struct held *one = m.held; one < m.held + m.count; one++) {
            bool odd = one->kind % 2;
            sum += one->off ? 0 : odd ? power / 3 : one->kind / 7.0 + 0.1;
            product *= odd && !one->off ? 1 + one->kind / 7000.0 : 1;
            best = odd && !one->off ? fmax(best, one->kind) : best;
        }
        double value = get(m.unit, "Sum");
        QUIETLY(fabs(value / (sum * product) - 1) < 1e-12, "call %u: %.17g, not %.17g", call, value, sum * product);
        QUIETLY(get(m.unit, "Best") == fmax(best, 0) && get(m.unit, "Last") == best, "call %u: another won", call);
        if (call % 50 != 49)
            continue;
        expect_instances(&m);
        expect_the_same_hash_once_loaded();
        ck_assert_double_eq(get(m.unit, "Sum"), value);
    }
}

TEST(different_rules_run_by_priority_and_then_by_age)
{
    add_rules("attribute 'Trace' {}\n"
              "local function note(n) return self.owner:set('Trace', (31 * self.owner.Trace + n) % 1000003) end\n"
              "for i = 0, 199 do effect('E' .. i) { duration = 9, stacking = i % 5 == 0 and 'separate' or nil,\n"
              "  OnHealed = { { priority = i % 3, note(i) }, { note(1000 + i) } }, OnDamaged = note(0) } end");
    static model m;
    m = (model){spawn("Dummy"), .luck = {2}};
    for (uint32_t call = 0; call < CALLS; call++) {
        change_one(&m, call);
        if (call % 100 == 99)
            expect_the_same_hash_once_loaded();
        uint32_t trace = 0;
        for (uint32_t priority = 3; priority--;) {
            for (const struct held *one = m.held; one < m.held + m.count; one++) {
                trace = !one->off && one->kind % 3 == priority ? (31 * trace + one->kind) % 1000003 : trace;
                trace = !one->off && !priority ? (31 * trace + 1000 + one->kind) % 1000003 : trace;
            }
        }
        oh_unit_set(world, m.unit, attribute("Trace"), 0);
        oh_unit_heal(world, m.unit, 1, NULL, NULL);
        QUIETLY(get(m.unit, "Trace") == trace, "call %u: they ran in another order", call);
    }
}

TEST(a_tag_is_guarded_while_any_of_its_guards_is_on)
{
    add_rules(
        "for i = 0, 99 do\n"
        "  tags { 'Harm' .. i .. '.Leaf' } effect('Probe' .. i) { duration = 9, tags = { 'Harm' .. i .. '.Leaf' } }\n"
        "  ability('Trick' .. i) { tags = { 'Harm' .. i .. '.Leaf' } }\n"
        "  effect('E' .. i) { duration = 9, immune_to = { 'Harm' .. i }, blocks = { 'Harm' .. i } }\n"
        "  effect('E' .. 100 + i) { duration = 9, immune_to = { 'Harm' .. i, 'Harm' .. i .. '.Leaf' } }\n"
        "end");
    static model m;
    m = (model){spawn("Dummy"), .luck = {3}};
    for (uint32_t call = 0; call < CALLS; call++) {
        change_one(&m, call);
        if (call % 100 == 99)
            expect_the_same_hash_once_loaded();
        uint32_t harm = dice_below(&m.luck, 100);
        bool immune = false;
        bool blocked = false;
        for (const struct held *one = m.held; one < m.held + m.count; one++) {
            immune |= !one->off && one->kind % 100 == harm;
            blocked |= !one->off && one->kind == harm;
        }
        oh_definition probe = named(numbered("Probe", harm));
        oh_definition trick = named(numbered("Trick", harm));
        oh_unit_grant(world, m.unit, trick, (oh_slot){0});
        QUIETLY(oh_unit_apply(world, m.unit, probe, NULL, NULL) == (immune ? OH_REFUSED : OH_OK), "call %u", call);
        QUIETLY(oh_unit_activate(world, m.unit, (oh_skill){trick.id}, NULL) == (blocked ? OH_REFUSED : OH_OK),
                "call %u", call);
        oh_unit_remove(world, m.unit, probe, OH_ALL_STACKS);
    }
}

static oh_unit burdened_dummy(const char *more_rules)
{
    char text[1000];
    (void)snprintf(
        text, sizeof text,
        "for i = 0, 199 do effect('E' .. i) { duration = 9, modifiers = { { 'MaxHealth', add = 1 } } } end\n%s",
        more_rules);
    add_rules(text);
    oh_unit unit = spawn("Dummy");
    for (uint32_t i = 0; i < KINDS; i++)
        apply(unit, numbered("E", i));
    return unit;
}

TEST(abilities_that_come_late_keep_their_order_and_share_their_cooldown)
{
    oh_unit unit = burdened_dummy("for i = 0, 2 do ability('A' .. i) { cooldown = 5, cooldown_group = 'All' } end");
    OK(oh_unit_grant(world, unit, named("A2"), (oh_slot){0}));
    OK(oh_unit_remove(world, unit, named("E0"), OH_ALL_STACKS));
    OK(oh_unit_grant(world, unit, named("A0"), (oh_slot){0}));
    OK(oh_unit_grant(world, unit, named("A1"), (oh_slot){0}));
    OK(oh_unit_activate(world, unit, skill("A1"), NULL));
    for (int round = 0; round < 2; round++, expect_the_same_hash_once_loaded()) {
        const oh_ability_info *abilities;
        uint32_t count;
        OK(oh_unit_abilities(world, unit, &abilities, &count));
        ck_assert_uint_eq(count, 3);
        for (uint32_t i = 0; i < count; i++)
            ck_assert_str_eq(abilities[i].name, numbered("A", (i + 2) % 3));
        REFUSED(OH_REASON_COOLDOWN, oh_unit_activate(world, unit, skill("A2"), NULL));
    }
}

TEST(different_lenders_and_grants_keep_their_abilities_and_the_newest_has_the_slot)
{
    add_rules("for i = 0, 199 do ability('A' .. i) {}\n"
              "  effect('E' .. i) { duration = 9, abilities = { 'A' .. i // 2, Primary = 'A' .. i // 2 } } end");
    static model m;
    m = (model){spawn("Dummy"), .luck = {5}};
    bool granted[KINDS] = {0};
    for (uint32_t call = 0; call < CALLS; call++) {
        change_one(&m, call);
        uint32_t one = dice_below(&m.luck, KINDS);
        oh_definition ability = named(numbered("A", one));
        granted[one] = dice_percent(&m.luck, 50);
        OK(granted[one] ? oh_unit_grant(world, m.unit, ability, (oh_slot){0}) : oh_unit_revoke(world, m.unit, ability));
        if (call % 100 == 99)
            expect_the_same_hash_once_loaded();
        one = dice_below(&m.luck, KINDS);
        bool has = granted[one];
        for (const struct held *lender = m.held; lender < m.held + m.count; lender++)
            has |= !lender->off && lender->kind / 2 == one;
        QUIETLY(oh_unit_activate(world, m.unit, skill(numbered("A", one)), NULL) == (has ? OH_OK : OH_REFUSED),
                "call %u", call);
    }
    OK(oh_unit_grant(world, m.unit, named("A150"), oh_find_slot(oh_world_rules(world), "Primary")));
    OK(oh_unit_grant(world, m.unit, named("A151"), oh_find_slot(oh_world_rules(world), "Primary")));
    OK(oh_unit_grant(world, m.unit, named("A150"), (oh_slot){0}));
    ck_assert_str_eq(primary_of(m.unit), "A150");
    OK(oh_unit_revoke(world, m.unit, named("A150")));
    ck_assert_str_eq(primary_of(m.unit), "A151");
    OK(oh_unit_despawn(world, m.unit));
}

TEST(a_tag_finds_the_late_effects_and_casts_under_it)
{
    oh_unit unit = burdened_dummy(
        "tags { 'Ill.Cold', 'Ill.Hot', 'Illusion' }\n"
        "for name, tagged in pairs { Both = { 'Ill.Cold', 'Ill.Hot' }, Hot = { 'Ill.Hot' }, Not = { 'Illusion' } } do\n"
        "  effect(name) { duration = 9, tags = tagged, OnRemove = self.owner:change('Power', 1) }\n"
        "  ability(name .. 'Cast') { tags = tagged, steps = { wait(5) }, OnCancel = self.owner:change('Power', 10) }\n"
        "end effect 'Cure' { duration = 1, cancels = { 'Ill' } }");
    const char *const effects[] = {"Both", "Hot", "Not"};
    const char *const casts[] = {"BothCast", "HotCast", "NotCast"};
    for (uint32_t i = 0; i < COUNT(effects); i++) {
        apply(unit, effects[i]);
        OK(oh_unit_grant(world, unit, named(casts[i]), (oh_slot){0}));
        OK(oh_unit_activate(world, unit, skill(casts[i]), NULL));
    }
    OK(oh_unit_dispel(world, unit, tag("Ill")));
    ck_assert(get(unit, "Power") == 12 && stacks(unit, "Not") == 1);
    apply(unit, "Cure");
    ck_assert_double_eq(get(unit, "Power"), 32);
    REFUSED(OH_REASON_RUNNING, oh_unit_activate(world, unit, skill("NotCast"), NULL));
}

TEST(each_formula_follows_its_own_definition)
{
    add_rules("attribute 'Sum' {}\n"
              "for i = 0, 199 do effect('E' .. i) { duration = 9 }\n"
              "  item('Fan' .. i) { modifiers = { { 'Sum', add = i * self.owner:stacks('E' .. i) } } } end");
    static model m;
    m = (model){spawn("Dummy"), .luck = {4}};
    for (uint32_t i = 0; i < KINDS; i++)
        give(m.unit, numbered("Fan", i));
    for (uint32_t call = 0; call < CALLS; call++) {
        change_one(&m, call);
        if (call % 300 == 299)
            expect_the_same_hash_once_loaded();
        uint32_t sum = 0;
        for (const struct held *one = m.held; one < m.held + m.count; one++)
            sum += one->kind;
        QUIETLY(get(m.unit, "Sum") == sum, "call %u", call);
    }
}

TEST(a_cue_finds_a_variant_that_came_late)
{
    oh_unit unit = burdened_dummy("effect 'Boots' { duration = 1, cues = { { 'Step', play = 'Stomp' } } }");
    apply(unit, "Boots");
    OK(oh_unit_cue(world, unit, "Step", NULL, 0));
    ck_assert_str_eq(take_event(OH_EVENT_CUE)->name, "Stomp");
    advance(2);
    OK(oh_unit_cue(world, unit, "Step", NULL, 0));
    ck_assert_str_eq(take_event(OH_EVENT_CUE)->name, "Step");
}

TEST(a_circle_among_late_modifiers_is_reported_and_heals_when_broken)
{
    oh_unit unit =
        burdened_dummy("effect 'Envy' { duration = 9, modifiers = { { 'Power', add = self.source.Power } } }");
    oh_unit other = spawn("Dummy");
    oh_apply_def application = oh_default_apply_def();
    application.source = other;
    OK(oh_unit_apply(world, unit, named("Envy"), &application, NULL));
    application.source = unit;
    OK(oh_unit_apply(world, other, named("Envy"), &application, NULL));
    SAYS(take_event(OH_EVENT_ERROR)->diagnostic->text, "Envy");
    ck_assert(get(unit, "Power") == 20 && get(other, "Power") == 10);
    OK(oh_unit_remove(world, unit, named("Envy"), OH_ALL_STACKS));
    ck_assert(get(unit, "Power") == 10 && get(other, "Power") == 20);
}

TEST(a_definition_lists_a_thousand_of_each_and_no_more)
{
    const char *const lists[][2] = {
        {"modifiers", "{ 'Power', add = i }"}, {"items", "'I' .. i"}, {"abilities", "'A' .. i"}};
    for (uint32_t i = 0; i < 2 * COUNT(lists); i++) {
        char text[300];
        (void)snprintf(text, sizeof text,
                       "attribute 'Power' {} local list = {}\n"
                       "for i = 1, %u do item('I' .. i) {} ability('A' .. i) {} list[i] = %s end\n"
                       "unit 'Hoarder' { %s = list }",
                       1000 + i % 2, lists[i / 2][1], lists[i / 2][0]);
        oh_source source = text_source("hoard.lua", text);
        oh_rules *loaded;
        oh_report *report;
        oh_rules_load(&(oh_rules_def){.sources = &source, .source_count = 1}, &loaded, &report);
        const char *said = read_out(report);
        ck_assert_msg((loaded == NULL) == i % 2, "%s: %s", lists[i / 2][0], said);
        if (!loaded)
            SAYS(said, "pass the limit of 1000");
        oh_rules_release(loaded);
    }
}
