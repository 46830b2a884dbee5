/* Effects, items, abilities, zones, projectiles and encounters. */
#include "support.h"

TEST(an_effect_takes_its_source_level_stacks_and_duration)
{
    oh_unit dummy = spawn("Dummy");
    oh_apply_def def = {.source = spawn("Knight"), .level = 2, .duration = OH_SECOND, .stacks = 3};
    oh_instance rage;
    OK(oh_unit_apply(world, dummy, named("Rage"), &def, &rage));
    oh_instance_info info = about_instance(rage);
    ck_assert(strcmp(info.name, "Rage") == 0 && info.kind == OH_KIND_EFFECT && info.active);
    ck_assert(info.owner.id == dummy.id && info.source.id == def.source.id && info.remaining == OH_SECOND);
    ck_assert(info.stacks == 3 && info.level == 2 && get(dummy, "Power") == 40);
    REFUSED(OH_REASON_LIMIT, oh_unit_apply(world, dummy, named("Rage"), NULL, NULL));
    advance(1);
    GIVES(OH_STALE_HANDLE, oh_instance_describe(world, rage, NULL));
}

TEST(effects_go_by_stacks_by_tag_or_by_handle)
{
    oh_unit dummy = spawn("Dummy");
    apply(dummy, "Rage");
    apply(dummy, "Rage");
    oh_instance burning = apply(dummy, "Burning");
    apply(dummy, "Stunned");
    OK(oh_unit_remove(world, dummy, named("Rage"), 1));
    ck_assert_uint_eq(stacks(dummy, "Rage"), 1);
    OK(oh_unit_dispel(world, dummy, tag("Kind")));
    OK(oh_unit_remove(world, dummy, named("Stunned"), OH_ALL_STACKS));
    oh_instances left;
    OK(oh_unit_instances(world, dummy, &left));
    ck_assert(left.count == 1 && left.items->id == burning.id);
    OK(oh_instance_remove(world, burning));
    OK(oh_unit_find(world, dummy, named("Burning"), &burning));
    ck_assert(!burning.id);
}

TEST(an_instance_can_be_levelled_switched_and_extended)
{
    oh_unit dummy = spawn("Dummy");
    oh_instance rage = apply(dummy, "Rage");
    OK(oh_instance_set_level(world, rage, 3));
    NEAR(get(dummy, "Power"), 25);
    OK(oh_instance_enable(world, rage, false));
    ck_assert(get(dummy, "Power") == 10 && !about_instance(rage).active);
    OK(oh_instance_extend(world, rage, -OH_SECOND));
    ck_assert_int_eq(about_instance(rage).remaining, 3 * OH_SECOND);
    OK(oh_instance_extend(world, rage, OH_FOREVER));
    ck_assert_int_eq(about_instance(rage).remaining, OH_FOREVER);
    oh_instance stunned = apply(dummy, "Stunned");
    OK(oh_instance_extend(world, stunned, INT64_MIN));
    advance(0);
    ck_assert_uint_eq(stacks(dummy, "Stunned"), 0);
}

TEST(items_are_given_and_taken_by_the_stack)
{
    oh_unit dummy = spawn("Dummy");
    OK(oh_unit_give(world, dummy, named("Whetstone"), 5));
    OK(oh_unit_take(world, dummy, named("Whetstone"), 2));
    NEAR(hit(dummy, spawn("Dummy"), 10).amount, 16);
    OK(oh_unit_take(world, dummy, named("Whetstone"), OH_ALL_STACKS));
    ck_assert_uint_eq(stacks(dummy, "Whetstone"), 0);
}

TEST(state_holds_every_type_of_field_and_keeps_its_own_copy)
{
    oh_unit dummy = spawn("Dummy");
    oh_instance journal = give(dummy, "Journal");
    char title[] = "Deeds";
    oh_field fields[] = {{"count", .number = 3},
                         {"open", .number = 1, .type = OH_FIELD_BOOLEAN},
                         {"title", .text = title, .type = OH_FIELD_TEXT},
                         {"friend", .unit = dummy, .type = OH_FIELD_UNIT},
                         {"home", .point = {1, 2, 3}, .type = OH_FIELD_POINT}};
    for (uint32_t i = 0; i < COUNT(fields); i++)
        OK(oh_instance_set(world, journal, &fields[i]));
    title[0] = 'W';
    for (uint32_t i = 0; i < COUNT(fields); i++) {
        oh_field read = field_of(journal, fields[i].name);
        ck_assert(read.type == fields[i].type && read.number == fields[i].number);
        ck_assert(read.unit.id == fields[i].unit.id && read.point.y == fields[i].point.y);
    }
    ck_assert_str_eq(field_of(journal, "title").text, "Deeds");
    ck_assert(field_of(journal, "seen").type == OH_FIELD_NUMBER && field_of(journal, "seen").number == 0);
    const oh_field *all;
    uint32_t count;
    OK(oh_instance_fields(world, journal, &all, &count));
    ck_assert(count == 6 && strcmp(all[5].text, "Deeds") == 0);
}

TEST(text_from_one_field_can_be_written_to_another_or_back)
{
    oh_instance journal = give(spawn("Dummy"), "Journal");
    oh_field title = field_of(journal, "title");
    OK(oh_instance_set(world, journal, &title));
    title = field_of(journal, "title");
    title.name = "home";
    OK(oh_instance_set(world, journal, &title));
    ck_assert_str_eq(field_of(journal, "home").text, "none");
}

TEST(held_hits_are_released_or_dropped_by_their_holder)
{
    oh_unit dummy = spawn("Dummy");
    oh_instance parry = apply(dummy, "Parry");
    ck_assert_uint_eq(hit((oh_unit){0}, dummy, 10).flags, OH_FLAG_WAITING);
    ck_assert_int_eq(take_event(OH_EVENT_HELD)->duration, 2 * OH_SECOND);
    OK(oh_instance_release_held(world, parry));
    NEAR(get(dummy, "Health"), 90);
    hit((oh_unit){0}, dummy, 10);
    OK(oh_instance_cancel_held(world, parry));
    advance(3);
    NEAR(get(dummy, "Health"), 90);
}

TEST(an_ability_pays_only_when_it_starts_and_says_why_not)
{
    oh_unit knight = spawn("Knight");
    OK(oh_unit_can_activate(world, knight, skill("Primary"), NULL));
    ck_assert(charges(knight, "Slash") == 2 && get(knight, "Mana") == 30);
    OK(oh_unit_activate(world, knight, skill("Primary"), NULL));
    REFUSED(OH_REASON_RUNNING, oh_unit_activate(world, knight, skill("Slash"), NULL));
    OK(oh_unit_cancel_tagged(world, knight, tag("Skill")));
    oh_instance stunned = apply(knight, "Stunned");
    REFUSED(OH_REASON_BLOCKED, oh_unit_activate(world, knight, skill("Slash"), NULL));
    OK(oh_instance_remove(world, stunned));
    OK(oh_unit_activate(world, knight, skill("Slash"), NULL));
    OK(oh_unit_cancel(world, knight, (oh_skill){0}));
    REFUSED(OH_REASON_COOLDOWN, oh_unit_can_activate(world, knight, skill("Slash"), NULL));
    REFUSED(OH_REASON_UNKNOWN, oh_unit_activate(world, knight, skill("Bow"), NULL));
    ck_assert(charges(knight, "Slash") == 0 && get(knight, "Mana") == 10);
}

TEST(a_cooldown_runs_recharges_and_survives_a_revoke)
{
    oh_unit knight = spawn("Knight");
    OK(oh_unit_activate(world, knight, skill("Slash"), NULL));
    advance(0.5);
    OK(oh_unit_revoke(world, knight, named("Slash")));
    REFUSED(OH_REASON_UNKNOWN, oh_unit_can_activate(world, knight, skill("Primary"), NULL));
    OK(oh_unit_grant(world, knight, named("Slash"), oh_find_slot(rules, "Primary")));
    OK(oh_unit_recharge(world, knight, skill("Primary"), 0.25));
    oh_time left;
    OK(oh_unit_cooldown_left(world, knight, skill("Slash"), &left));
    ck_assert_int_eq(left, OH_SECOND);
    const oh_ability_info *listed;
    uint32_t count;
    OK(oh_unit_abilities(world, knight, &listed, &count));
    ck_assert(count == 1 && strcmp(listed->slot, "Primary") == 0 && listed->cooldown_left == left);
    OK(oh_unit_recharge(world, knight, (oh_skill){0}, INFINITY));
    ck_assert_uint_eq(charges(knight, "Slash"), 2);
}

TEST(a_held_cast_is_aimed_anew_and_goes_on_release)
{
    oh_unit archer = spawn("Dummy");
    oh_unit first = spawn("Dummy");
    oh_unit second = spawn("Dummy");
    OK(oh_unit_grant(world, archer, named("Bow"), (oh_slot){0}));
    OK(oh_unit_activate(world, archer, skill("Bow"),
                        &(oh_cast_def){first, NULL, &(oh_field){"power", .number = 9}, 1}));
    advance(1);
    OK(oh_unit_aim(world, archer, skill("Bow"), &(oh_cast_def){.target = second}));
    OK(oh_unit_release(world, archer, skill("Bow")));
    ck_assert(get(first, "Health") == 100 && get(second, "Health") == 91);
}

TEST(a_refused_confirm_keeps_aiming)
{
    oh_unit mage = spawn("Dummy");
    OK(oh_unit_grant(world, mage, named("Meteor"), (oh_slot){0}));
    OK(oh_unit_activate(world, mage, skill("Meteor"), &(oh_cast_def){.at = &(oh_vec3){11, 0, 0}}));
    REFUSED(OH_REASON_RANGE, oh_unit_confirm(world, mage, skill("Meteor")));
    OK(oh_unit_aim(world, mage, skill("Meteor"), &(oh_cast_def){.at = &(oh_vec3){9, 0, 0}}));
    OK(oh_unit_can_confirm(world, mage, skill("Meteor")));
    ck_assert_uint_eq(stacks(mage, "Fire"), 0);
    OK(oh_unit_confirm(world, mage, skill("Meteor")));
    NEAR(take_event(OH_EVENT_PLACED)->at.x, 9);
}

TEST(a_zone_takes_its_place_and_state_and_outlives_its_spawner)
{
    oh_unit mage = spawn("Dummy");
    oh_unit victim = spawn_at("Dummy", 9, 0);
    oh_place_def def = oh_default_place_def();
    def.at = &(oh_vec3){8, 0, 0};
    def.state = &(oh_field){"heat", .number = 6};
    def.state_count = 1;
    oh_instance fire;
    OK(oh_unit_place(world, mage, named("Fire"), &def, &fire));
    OK(oh_unit_despawn(world, mage));
    ck_assert(about_instance(fire).at.x == 8 && about_instance(fire).radius == 2);
    const oh_instance *placed;
    uint32_t count;
    OK(oh_world_placed(world, &placed, &count));
    ck_assert(count == 1 && placed->id == fire.id);
    advance(9);
    NEAR(get(victim, "Health"), 70);
}

TEST(a_projectile_flies_at_its_target)
{
    oh_place_def def = oh_default_place_def();
    def.target = spawn_at("Dummy", 0, 5);
    oh_instance arrow;
    OK(oh_unit_place(world, spawn("Dummy"), named("Arrow"), &def, &arrow));
    advance(0.25);
    NEAR(about_instance(arrow).at.y, 2.5);
    advance(0.3);
    NEAR(get(def.target, "Health"), 93);
    ck_assert_int_eq(take_event(OH_EVENT_VANISHED)->reason, OH_REASON_IMPACT);
}

TEST(an_encounter_ends_won_or_lost)
{
    oh_instance hunt;
    OK(oh_world_start(world, "Hunt", &hunt));
    ck_assert(about_instance(hunt).kind == OH_KIND_ENCOUNTER && oh_world_outcome(world) == OH_REASON_NONE);
    hit((oh_unit){0}, take_event(OH_EVENT_SPAWNED)->unit, 100);
    ck_assert(take_event(OH_EVENT_ENCOUNTER_ENDED)->reason == OH_REASON_WON &&
              oh_world_outcome(world) == OH_REASON_WON);
    OK(oh_world_start(world, "Hunt", NULL));
    advance(10);
    ck_assert_int_eq(oh_world_outcome(world), OH_REASON_LOST);
}
