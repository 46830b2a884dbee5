/* Reloads and snapshots. */
#include "support.h"

static const char stronger_rage[] = "effect 'Rage' { duration = 9, stacking = {}, state = { fresh = 7 }, modifiers = { "
                                    "{ 'Power', add = 20 * self.stacks } } }";

TEST(live_instances_keep_their_handles_stacks_and_time_and_take_new_numbers)
{
    oh_unit dummy = spawn("Dummy");
    apply(dummy, "Rage");
    oh_instance rage = apply(dummy, "Rage");
    advance(1);
    const char *notes = read_out(reload_with(stronger_rage));
    ck_assert_str_eq(notes, "patch.lua:1: note: effect \"Rage\" changed [reload]\n");
    ck_assert(get(dummy, "Power") == 50 && about_instance(rage).remaining == 3 * OH_SECOND);
    NEAR(field_of(rage, "fresh").number, 7);
}

TEST(ids_stay_valid_when_new_names_come_before_theirs)
{
    oh_unit dummy = spawn("Dummy");
    oh_attribute power = attribute("Power");
    oh_definition rage = named("Rage");
    oh_tag stun = tag("Status.Stun");
    oh_skill primary = skill("Primary");
    oh_signal reloaded = oh_find_signal(rules, "Reloaded");
    oh_unit_kind kind = oh_find_unit_kind(rules, "Knight");
    add_rules("tags { 'A' } attribute 'Aim' {} item 'Abacus' {} unit 'Ant' {} slot 'Alt' {} event 'Alarm' {}");
    oh_unit knight;
    double value;
    OK(oh_unit_apply(world, dummy, rage, NULL, NULL));
    OK(oh_unit_get(world, dummy, power, &value));
    OK(oh_unit_add_tag(world, dummy, stun));
    OK(oh_unit_send(world, dummy, reloaded, NULL));
    OK(oh_unit_spawn(world, kind, NULL, &knight));
    OK(oh_unit_activate(world, knight, primary, NULL));
    oh_events events = oh_world_events(world);
    ck_assert(value == 15 && strcmp(find_event(events, OH_EVENT_TAG_ADDED)->name, "Status.Stun") == 0);
    ck_assert_str_eq(find_event(events, OH_EVENT_SIGNAL)->name, "Reloaded");
    ck_assert_str_eq(find_event(events, OH_EVENT_ABILITY_ACTIVATED)->name, "Slash");
}

TEST(what_a_reload_deletes_is_removed_under_its_own_rules_and_its_id_is_refused)
{
    add_rules("unit 'Ghost' {} effect 'Curse' { duration = 9, OnRemove = function(self, event)"
              " self.owner:change('Power', #event.reason) end }");
    oh_unit dummy = spawn("Dummy");
    oh_unit ghost = spawn("Ghost");
    oh_definition curse = named("Curse");
    oh_instance cursed = apply(dummy, "Curse");
    oh_report *report;
    OK(oh_world_reload(world, rules, &report));
    const char *notes = read_out(report);
    SAYS(notes, "effect \"Curse\" is gone, so its instances were removed");
    SAYS(notes, "unit \"Ghost\" is gone, so its units were despawned");
    const oh_event *removed = take_event(OH_EVENT_EFFECT_REMOVED);
    ck_assert(strcmp(removed->name, "Curse") == 0 && removed->reason == OH_REASON_RELOAD);
    NEAR(get(dummy, "Power"), 10 + strlen("reload"));
    GIVES(OH_STALE_HANDLE, oh_instance_describe(world, cursed, NULL));
    GIVES(OH_STALE_HANDLE, oh_unit_describe(world, ghost, NULL));
    GIVES(OH_BAD_ARGUMENT, oh_unit_apply(world, dummy, curse, NULL, NULL));
}

TEST(a_cast_goes_on_in_steps_of_the_same_shape_and_is_cancelled_in_others)
{
    oh_unit archer = spawn("Dummy");
    oh_cast_def aim = {.target = spawn("Dummy")};
    OK(oh_unit_grant(world, archer, named("Bow"), (oh_slot){0}));
    OK(oh_unit_activate(world, archer, skill("Bow"), &aim));
    add_rules("ability 'Bow' { steps = { wait_until(none(self.held)), self.target:damage(30) } }");
    OK(oh_unit_release(world, archer, skill("Bow")));
    NEAR(get(aim.target, "Health"), 70);
    OK(oh_unit_activate(world, archer, skill("Bow"), &aim));
    oh_world_events(world);
    const char *notes = read_out(reload_with("ability 'Bow' { steps = { wait(1) } }"));
    SAYS(notes, "its running casts were cancelled");
    ck_assert_int_eq(take_event(OH_EVENT_ABILITY_ENDED)->reason, OH_REASON_CANCELLED);
}

TEST(a_new_item_for_everyone_reaches_the_units_already_there)
{
    oh_unit dummy = spawn("Dummy");
    const char *notes = read_out(reload_with("item 'Hide' { everyone = true, ModifyIncomingDamage = hit:scale(0.5) }"));
    SAYS(notes, "item \"Hide\" is new");
    NEAR(hit((oh_unit){0}, dummy, 10).amount, 5);
    add_rules("item 'Hide' {}");
    ck_assert_uint_eq(stacks(dummy, "Hide"), 0);
}

TEST(bases_follow_a_reload_and_keep_what_was_changed)
{
    oh_unit dummy = spawn("Dummy");
    OK(oh_unit_change(world, dummy, attribute("Power"), 3));
    add_rules("attribute 'Power' { base = 40 } attribute 'MaxHealth' { base = 60 } pool 'Breath' { max = 8 }");
    ck_assert(get(dummy, "Power") == 43 && get(dummy, "Health") == 60 && get(dummy, "Breath") == 8);
}

TEST(a_held_hit_lands_under_the_new_rules)
{
    oh_unit dummy = spawn("Dummy");
    apply(dummy, "Parry");
    apply(dummy, "Weakened");
    hit((oh_unit){0}, dummy, 10);
    add_rules("effect 'Weakened' { duration = 5, ModifyIncomingDamage = function(self, hit) hit:scale(3) end }");
    advance(2);
    NEAR(get(dummy, "Health"), 70);
}

TEST(the_newest_modifier_of_a_circle_gives_way_before_and_after_a_reload)
{
    static const char envy[] = "effect 'Envy' { duration = 9, modifiers = { { 'Power', add = self.source.Power } } }";
    add_rules(envy);
    oh_unit units[] = {spawn("Dummy"), spawn("Dummy")};
    oh_instance envies[2];
    oh_apply_def def = oh_default_apply_def();
    for (int i = 0; i < 2; i++) {
        def.source = units[i];
        OK(oh_unit_apply(world, units[1 - i], named("Envy"), &def, &envies[i]));
    }
    OK(oh_instance_enable(world, envies[0], false));
    ck_assert(get(units[0], "Power") == 20 && get(units[1], "Power") == 10);
    OK(oh_instance_enable(world, envies[0], true));
    ck_assert(get(units[0], "Power") == 10 && get(units[1], "Power") == 20);
    add_rules(envy);
    ck_assert(get(units[0], "Power") == 10 && get(units[1], "Power") == 20);
}

TEST(a_pool_whose_maximum_never_comes_to_rest_stays_within_it)
{
    add_rules("pool 'Health' { max = self.owner.MaxHealth, on_max_change = 'ratio' } item 'Seesaw' { modifiers = {"
              " { 'MaxHealth', add = choose(above(self.owner.Health, 75), -50, 0) } } }");
    oh_unit dummy = spawn("Dummy");
    give(dummy, "Seesaw");
    uint64_t before = hash_of(world);
    ck_assert_double_le(get(dummy, "Health"), get(dummy, "MaxHealth"));
    OK(oh_world_reload(world, oh_world_rules(world), NULL));
    ck_assert_uint_eq(hash_of(world), before);
}

TEST(a_reload_does_not_hurry_a_unit_out_of_a_projectile_in_flight)
{
    add_rules("projectile 'Arrow' { speed = 1, radius = 2, pierce = 1 }");
    oh_unit dummy = spawn_at("Dummy", 1, 0);
    OK(oh_unit_place(world, spawn("Dummy"), named("Arrow"), NULL, NULL));
    advance(0.1);
    OK(oh_unit_move(world, dummy, &(oh_vec3){9, 9, 0}, NULL));
    uint64_t before = hash_of(world);
    OK(oh_world_reload(world, oh_world_rules(world), NULL));
    ck_assert_uint_eq(hash_of(world), before);
}

TEST(a_failed_load_keeps_the_old_rules_and_state)
{
    oh_unit dummy = spawn("Dummy");
    apply(dummy, "Rage");
    uint64_t before = hash_of(world);
    oh_source broken = text_source("patch.lua", "effect 'Rage' { duration = 'long' }");
    oh_rules *next = rules;
    GIVES(OH_FAILED, oh_rules_patch(oh_world_rules(world), &broken, &next, NULL));
    GIVES(OH_BAD_ARGUMENT, oh_world_reload(world, next, NULL));
    ck_assert(oh_world_rules(world) == rules && hash_of(world) == before && get(dummy, "Power") == 15);
}

TEST(waiting_events_outlive_the_rules_that_they_name)
{
    add_rules("unit 'Ghost' {}");
    spawn("Ghost");
    add_rules("");
    add_rules("item 'Rope' {}");
    ck_assert_str_eq(take_event(OH_EVENT_SPAWNED)->unit_kind, "Ghost");
}

TEST(a_restore_rewinds_time_state_and_handles)
{
    oh_unit dummy = spawn("Dummy");
    apply(dummy, "Burning");
    advance(1.5);
    oh_snapshot *snapshot = NULL;
    OK(oh_world_snapshot(world, &snapshot));
    uint64_t before = hash_of(world);
    oh_unit later = spawn("Knight");
    OK(oh_unit_despawn(world, dummy));
    advance(5);
    ck_assert(hash_of(world) != before);
    OK(oh_world_restore(world, snapshot));
    oh_snapshot_destroy(snapshot);
    ck_assert(hash_of(world) == before && oh_world_now(world) == 3 * OH_SECOND / 2);
    GIVES(OH_STALE_HANDLE, oh_unit_describe(world, later, NULL));
    ck_assert_uint_eq(spawn("Knight").id, later.id);
    advance(5);
    NEAR(get(dummy, "Health"), 94);
}

TEST(a_snapshot_outlives_its_world_and_rules_and_is_carried_over)
{
    add_rules(stronger_rage);
    oh_unit dummy = spawn("Dummy");
    apply(dummy, "Rage");
    oh_snapshot *snapshot = NULL;
    OK(oh_world_snapshot(world, &snapshot));
    use_space((oh_space){0});
    OK(oh_world_restore(world, snapshot));
    ck_assert(get(dummy, "Power") == 15 && oh_world_rules(world) == rules);
    OK(oh_world_snapshot(world, &snapshot));
    oh_snapshot_destroy(snapshot);
}

TEST(the_hash_is_equal_for_the_same_state_reached_in_two_ways)
{
    uint64_t hashes[2];
    for (int way = 0; way < 2; way++) {
        use_space((oh_space){0});
        oh_unit dummy = spawn("Dummy");
        hit((oh_unit){0}, dummy, way ? 10 : 30);
        OK(oh_unit_heal(world, dummy, way ? 0 : 20, NULL, NULL));
        OK(oh_unit_add_tag(world, dummy, tag(way ? "Status.Stun" : "Kind.Buff")));
        OK(oh_unit_remove_tag(world, dummy, tag(way ? "Status.Stun" : "Kind.Buff")));
        hashes[way] = hash_of(world);
    }
    ck_assert_uint_eq(hashes[0], hashes[1]);
}
