/* The log: subscriptions, causes, errors, and rolls. */
#include "support.h"

TEST(by_default_only_errors_are_recorded_and_nothing_is_explained)
{
    oh_world_destroy(world);
    world = oh_world_create(rules, NULL);
    ck_assert_uint_eq(hit((oh_unit){0}, spawn("Dummy"), 5).term_count, 0);
    ck_assert_uint_eq(oh_world_events(world).count, 0);
}

TEST(a_subscription_gives_its_own_types_once)
{
    OK(oh_world_subscribe(world, OH_EVENT_BIT(OH_EVENT_HIT) | OH_EVENT_BIT(OH_EVENT_DEATH), false));
    oh_unit knight = spawn("Knight");
    oh_unit dummy = spawn("Dummy");
    advance(1);
    hit(knight, dummy, 130);
    oh_events events = oh_world_events(world);
    const oh_event *blow = events.items;
    ck_assert(events.count == 2 && blow->type == OH_EVENT_HIT && blow->time == OH_SECOND && !blow->term_count);
    ck_assert(blow->unit.id == dummy.id && blow->source.id == knight.id && strcmp(blow->source_kind, "Knight") == 0);
    ck_assert(blow->amount == 130 && blow->dealt == 100 && blow->left == 0 && blow->flags == OH_FLAG_KILLED);
    ck_assert(blow->cause == -1 && events.items[1].type == OH_EVENT_DEATH && events.items[1].cause == 0);
    ck_assert_uint_eq(oh_world_events(world).count, 0);
}

TEST(no_event_comes_that_was_not_subscribed_to)
{
    for (uint32_t type = 0; type < OH_EVENT_TYPE_COUNT; type++) {
        OK(oh_world_subscribe(world, OH_EVENT_BIT(type), true));
        oh_unit knight = spawn("Knight");
        oh_unit dummy = spawn("Dummy");
        give(knight, "Torch");
        apply(dummy, "Parry");
        hit(knight, dummy, 99);
        advance(5);
        oh_events events = oh_world_events(world);
        for (uint32_t i = 0; i < events.count; i++)
            ck_assert_str_eq(oh_event_type_name((oh_event_type)events.items[i].type), oh_event_type_name(type));
    }
}

TEST(what_a_held_hit_caused_has_no_cause_for_a_host_that_does_not_hear_of_holds)
{
    add_rules("effect 'Parry' { duration = 9, ReceiveHit = { self.owner:apply 'Rage', hit:hold(1) } }");
    oh_unit dummy = spawn("Dummy");
    apply(dummy, "Parry");
    oh_world_events(world);
    OK(oh_world_subscribe(world, OH_ALL_EVENTS & ~(OH_EVENT_BIT(OH_EVENT_HELD) | OH_EVENT_BIT(OH_EVENT_RAISED)),
                          false));
    hit(dummy, dummy, 5);
    oh_events events = oh_world_events(world);
    ck_assert(events.items->type == OH_EVENT_RULE && events.items->cause == -1);
    ck_assert_int_eq(find_event(events, OH_EVENT_EFFECT_APPLIED)->cause, 0);
}

TEST(a_proc_points_to_its_rule_and_that_to_the_hit)
{
    oh_unit attacker = spawn("Dummy");
    give(attacker, "Torch");
    hit(attacker, spawn("Dummy"), 5);
    oh_events events = oh_world_events(world);
    const oh_event *applied = find_event(events, OH_EVENT_EFFECT_APPLIED);
    const oh_event *rule = &events.items[applied->cause];
    ck_assert(strcmp(applied->name, "Burning") == 0 && applied->duration == 3 * OH_SECOND);
    ck_assert(rule->type == OH_EVENT_RULE && strcmp(rule->name, "Torch") == 0 && strcmp(rule->key, "OnHit") == 0);
    ck_assert(strcmp(rule->file, "items/gear.lua") == 0 && rule->line == 2);
    ck_assert_int_eq(events.items[rule->cause].type, OH_EVENT_HIT);
}

TEST(forced_rolls_decide_a_chance_and_the_log_says_why_a_rule_was_skipped)
{
    oh_unit attacker = spawn("Dummy");
    oh_unit dummy = spawn("Dummy");
    give(attacker, "Coin");
    OK(oh_world_force_rolls(world, OH_ROLLS_FAIL));
    hit(attacker, dummy, 5);
    const oh_event *skipped = take_event(OH_EVENT_RULE_SKIPPED);
    ck_assert(skipped->reason == OH_REASON_ROLL && skipped->amount == 0.5 && get(dummy, "Health") == 95);
    OK(oh_world_force_rolls(world, OH_ROLLS_SUCCEED));
    hit(attacker, dummy, 5);
    ck_assert(take_event(OH_EVENT_RULE_SKIPPED)->reason == OH_REASON_CHAIN && get(dummy, "Health") == 89);
}

static uint64_t flips(uint64_t seed, uint64_t reseed)
{
    oh_world_destroy(world);
    world = oh_world_create(rules, &(oh_world_def){.seed = seed});
    if (reseed)
        OK(oh_world_reseed(world, reseed));
    oh_unit attacker = spawn("Dummy");
    oh_unit dummy = spawn("Dummy");
    give(attacker, "Coin");
    uint64_t bits = 0;
    for (int i = 0; i < 40; i++) {
        double before = get(dummy, "Health");
        hit(attacker, dummy, 0);
        bits = bits << 1 | (get(dummy, "Health") < before);
    }
    return bits;
}

TEST(the_seed_decides_the_rolls)
{
    uint64_t first = flips(1, 0);
    ck_assert(flips(1, 0) == first && flips(2, 0) != first && flips(2, 1) == first);
}

TEST(an_error_in_a_rule_is_an_event_and_the_hit_goes_on)
{
    add_rules("item 'Torch' { BeforeDamage = function(self, hit) print('lit') hit:add(1) error 'wet' end }");
    oh_unit attacker = spawn("Dummy");
    give(attacker, "Torch");
    OK(oh_world_subscribe(world, OH_EVENT_BIT(OH_EVENT_PRINT), false));
    NEAR(hit(attacker, spawn("Dummy"), 5).dealt, 6);
    oh_events events = oh_world_events(world);
    const oh_diagnostic *error = find_event(events, OH_EVENT_ERROR)->diagnostic;
    ck_assert(strcmp(error->code, "script") == 0 && strcmp(error->file, "patch.lua") == 0 && error->line == 1);
    SAYS(error->message, "wet");
    ck_assert_str_eq(find_event(events, OH_EVENT_PRINT)->name, "lit");
}

TEST(events_past_the_limit_are_counted_as_dropped)
{
    oh_source limits = text_source("onhit.lua", "project 'Arena' { limits = { events = 3 } }");
    oh_rules *strict;
    OK(oh_rules_load(&(oh_rules_def){.folder = ARENA_FOLDER, .sources = &limits, .source_count = 1}, &strict, NULL));
    OK(oh_world_reload(world, strict, NULL));
    oh_rules_release(strict);
    OK(oh_world_subscribe(world, OH_EVENT_BIT(OH_EVENT_HIT), true));
    oh_unit dummy = spawn("Dummy");
    for (int i = 0; i < 5; i++)
        hit(dummy, dummy, 1);
    oh_events events = oh_world_events(world);
    ck_assert(events.count == 3 && events.dropped == 2 && get(dummy, "Health") == 95);
    ck_assert_uint_eq(oh_world_events(world).dropped, 0);
}

TEST(taken_events_stay_valid_while_the_world_is_only_read)
{
    oh_unit knight = spawn("Knight");
    hit(knight, knight, 5);
    const oh_event *event = take_event(OH_EVENT_HIT);
    oh_explanation why;
    oh_snapshot *snapshot = NULL;
    OK(oh_unit_explain(world, knight, attribute("Power"), &why));
    REFUSED(OH_REASON_UNKNOWN, oh_unit_can_activate(world, knight, skill("Bow"), NULL));
    OK(oh_unit_select(world, knight, NULL, NULL));
    OK(oh_world_snapshot(world, &snapshot));
    oh_snapshot_destroy(snapshot);
    ck_assert(about(knight).alive && hash_of(world));
    ck_assert(event->type == OH_EVENT_HIT && event->terms->value == 5 &&
              strcmp(event->terms[1].subject, "Shield") == 0);
}
