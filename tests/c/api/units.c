/* Units, their attributes and tags, and the messages sent to them. */
#include "support.h"

TEST(a_spawn_takes_its_place_team_level_bases_items_and_tags)
{
    oh_attribute_value values[] = {{attribute("MaxHealth"), 40}, {attribute("Mana"), 5}};
    oh_tag stun = tag("Status.Stun");
    oh_spawn_def def = {.at = {1, 2, 3}, .facing = {0, 5, 0}, .team = "rebels", .level = 7};
    def.attributes = values;
    def.attribute_count = 2;
    def.items = &(oh_item_count){named("Whetstone"), 3};
    def.tags = &stun;
    def.item_count = def.tag_count = 1;
    oh_unit knight;
    OK(oh_unit_spawn(world, oh_find_unit_kind(rules, "Knight"), &def, &knight));
    oh_unit_info info = about(knight);
    ck_assert(strcmp(info.kind, "Knight") == 0 && strcmp(info.team, "rebels") == 0);
    ck_assert(info.at.z == 3 && info.facing.y == 1 && info.level == 7 && info.radius == 0.5 && info.speed == 6);
    ck_assert(info.alive && info.exists && oh_unit_number(knight) == 1);
    ck_assert(get(knight, "Health") == 40 && get(knight, "Mana") == 5 && stacks(knight, "Whetstone") == 3);
    OK(oh_unit_remove_tag(world, knight, stun));
    ck_assert_str_eq(take_event(OH_EVENT_TAG_REMOVED)->name, "Status.Stun");
    ck_assert_str_eq(about(spawn("Knight")).team, "crown");
}

TEST(units_are_listed_oldest_first_though_their_room_is_reused)
{
    oh_unit first = spawn("Dummy");
    oh_unit second = spawn("Dummy");
    OK(oh_unit_despawn(world, first));
    oh_unit third = spawn("Dummy");
    oh_units units;
    OK(oh_world_units(world, &units));
    ck_assert(units.count == 2 && units.items[0].id == second.id && units.items[1].id == third.id);
    GIVES(OH_STALE_HANDLE, oh_unit_describe(world, first, NULL));
}

TEST(a_despawned_unit_stays_readable_while_something_refers_to_it)
{
    oh_unit mage = spawn("Dummy");
    oh_apply_def def = oh_default_apply_def();
    def.source = mage;
    apply(mage, "Rage");
    OK(oh_unit_apply(world, spawn("Dummy"), named("Burning"), &def, NULL));
    OK(oh_unit_despawn(world, mage));
    ck_assert(!about(mage).exists && get(mage, "Power") == 15);
    ck_assert(hit((oh_unit){0}, mage, 5).flags & OH_FLAG_CANCELLED);
    advance(3);
    GIVES(OH_STALE_HANDLE, oh_unit_describe(world, mage, NULL));
}

TEST(the_dead_take_nothing_until_revived)
{
    oh_unit knight = spawn("Knight");
    ck_assert_uint_eq(hit((oh_unit){0}, knight, 500).flags, OH_FLAG_KILLED | OH_FLAG_SHIELD_BROKEN);
    ck_assert_uint_eq(hit((oh_unit){0}, knight, 1).flags, OH_FLAG_CANCELLED);
    REFUSED(OH_REASON_DEAD, oh_unit_apply(world, knight, named("Rage"), NULL, NULL));
    OK(oh_unit_revive(world, knight, 0.25));
    ck_assert(about(knight).alive && get(knight, "Health") == 25 && get(knight, "Shield") == 5);
    OK(oh_unit_revive(world, knight, 1));
    NEAR(get(knight, "Health"), 25);
}

TEST(set_and_change_alter_the_base_within_its_bounds)
{
    oh_unit dummy = spawn("Dummy");
    apply(dummy, "Rage");
    double base;
    OK(oh_unit_change(world, dummy, attribute("Power"), 3));
    OK(oh_unit_base(world, dummy, attribute("Power"), &base));
    ck_assert(base == 13 && get(dummy, "Power") == 18);
    OK(oh_unit_set(world, dummy, attribute("Power"), -50));
    OK(oh_unit_change(world, dummy, attribute("Mana"), 99));
    ck_assert(get(dummy, "Power") == 5 && get(dummy, "Mana") == 30);
}

TEST(an_attribute_explains_its_base_modifiers_and_bound)
{
    oh_unit dummy = spawn("Dummy");
    OK(oh_unit_set(world, dummy, attribute("Power"), 98));
    apply(dummy, "Rage");
    oh_explanation why;
    OK(oh_unit_explain(world, dummy, attribute("Power"), &why));
    ck_assert(why.value == 100 && why.term_count == 3);
    ck_assert(why.terms[0].kind == OH_TERM_BASE && why.terms[0].value == 98);
    ck_assert(why.terms[1].kind == OH_TERM_ADD && why.terms[1].total == 103 && why.terms[2].kind == OH_TERM_BOUND);
    char line[200];
    char cut[8];
    size_t length = oh_term_format(&why.terms[1], line, sizeof line);
    SAYS(line, "Rage");
    SAYS(line, "scripts/arena.lua:");
    ck_assert(length == strlen(line) && oh_term_format(&why.terms[1], NULL, 0) == length);
    ck_assert(oh_term_format(&why.terms[1], cut, sizeof cut) == length && strlen(cut) == sizeof cut - 1);
}

TEST(tags_count_descendants_and_only_added_ones_can_be_removed)
{
    oh_unit dummy = spawn("Dummy");
    oh_instance stunned = apply(dummy, "Stunned");
    OK(oh_unit_add_tag(world, dummy, tag("Status.Stun")));
    uint32_t count;
    oh_bool has;
    oh_bool exactly;
    OK(oh_unit_has(world, dummy, tag("Status"), &has));
    OK(oh_unit_has_exact(world, dummy, tag("Status"), &exactly));
    OK(oh_unit_count(world, dummy, tag("Status"), &count));
    ck_assert(has && !exactly && count == 2);
    OK(oh_unit_remove_tag(world, dummy, tag("Status.Stun")));
    OK(oh_unit_remove_tag(world, dummy, tag("Status.Stun")));
    const oh_grant_info *grants;
    OK(oh_unit_tags(world, dummy, &grants, &count));
    ck_assert(count == 1 && grants->count == 1 && grants->instance.id == stunned.id);
    ck_assert_str_eq(grants->origin, "Stunned");
}

TEST(a_hit_returns_its_amounts_and_terms)
{
    oh_unit attacker = spawn("Dummy");
    oh_unit knight = spawn("Knight");
    give(attacker, "Whetstone");
    apply(knight, "Exposed");
    apply(knight, "Weakened");
    oh_hit result = hit(attacker, knight, 98);
    ck_assert(result.base == 98 && result.outgoing == 100 && result.amount == 150 && result.dealt == 120);
    ck_assert_uint_eq(result.term_count, 6);
    ck_assert(result.terms[2].state == OH_TERM_LOST && strcmp(result.terms[2].origin, "Exposed") == 0);
    ck_assert(result.terms[3].total == 150 && strcmp(result.terms[3].subject, "Weaken") == 0);
    ck_assert(result.terms[4].kind == OH_TERM_DRAIN && strcmp(result.terms[4].subject, "Shield") == 0);
}

TEST(a_hit_carries_its_options_into_its_event)
{
    oh_unit knight = spawn_at("Knight", 5.5, 0);
    oh_hit_def def = {.source = spawn("Dummy"), .crit = true, .point = &(oh_vec3){5, 0, 1}, .part = "Head"};
    give(def.source, "Whetstone");
    def.tags = (oh_tag[]){tag("Damage.Fire")};
    def.pools = (oh_attribute[]){attribute("Mana")};
    def.data = &(oh_field){.name = "stagger", .number = 4};
    def.tag_count = def.pool_count = def.data_count = 1;
    def.falloff = &(oh_falloff_def){{0, 0, 0}, (oh_curve_key[]){{0, 1}, {10, 0}}, 2};
    def.knockback = &(oh_knockback_def){.distance = 2};
    OK(oh_unit_damage(world, knight, 10, &def, NULL));
    const oh_event *event = take_event(OH_EVENT_HIT);
    ck_assert(event->amount == 5 && event->flags == OH_FLAG_CRIT && event->at.z == 1 && event->fields->number == 4);
    ck_assert(strcmp(event->key, "Head") == 0 && strcmp(event->tags[0], "Damage.Fire") == 0);
    ck_assert(get(knight, "Mana") == 25 && get(knight, "Shield") == 20 && about(knight).at.x == 7.5);
}

TEST(a_delayed_hit_is_waiting_until_it_lands)
{
    oh_unit dummy = spawn("Dummy");
    oh_hit_def def = oh_default_hit_def();
    def.delay = OH_SECOND;
    oh_hit result;
    OK(oh_unit_damage(world, dummy, 10, &def, &result));
    ck_assert(result.flags == OH_FLAG_WAITING && result.dealt == 0);
    OK(oh_world_advance(world, OH_SECOND - 1));
    NEAR(get(dummy, "Health"), 100);
    OK(oh_world_advance(world, 1));
    ck_assert(get(dummy, "Health") == 90 && oh_world_now(world) == OH_SECOND);
}

TEST(a_container_gives_a_result_for_each_target_of_a_selection)
{
    oh_hit_def def = oh_default_hit_def();
    def.source = spawn("Dummy");
    spawn_at("Dummy", 1, 0);
    apply(spawn_at("Dummy", 2, 0), "Weakened");
    oh_units targets;
    oh_hit hits[2];
    OK(oh_unit_select(world, def.source, NULL, &targets));
    OK(oh_units_damage(world, targets, 10, &def, hits));
    ck_assert(hits[0].amount == 10 && hits[1].amount == 15 && hits[1].term_count == hits[0].term_count + 1);
    OK(oh_units_damage(world, (oh_units){0}, 10, &def, NULL));
}

TEST(a_heal_fills_the_last_pool_unless_it_names_one)
{
    oh_unit knight = spawn("Knight");
    hit((oh_unit){0}, knight, 30);
    double healed;
    OK(oh_unit_heal(world, knight, 50, NULL, &healed));
    NEAR(healed, 10);
    OK(oh_unit_heal(world, knight, 5, &(oh_heal_def){.pool = attribute("Shield")}, &healed));
    const oh_pool_info *pools;
    uint32_t count;
    OK(oh_unit_pools(world, knight, &pools, &count));
    ck_assert(count == 3 && strcmp(pools->name, "Shield") == 0 && pools->value == 5 && pools->max == 20);
    ck_assert(pools[1].own && !pools[2].own);
}

TEST(a_knockback_pushes_away_from_its_source_over_time)
{
    oh_unit dummy = spawn_at("Dummy", 0, 1);
    OK(oh_unit_knockback(world, dummy, spawn("Dummy"), &(oh_knockback_def){{0}, 4, 2, OH_SECOND, "launch"}));
    ck_assert_str_eq(take_event(OH_EVENT_KNOCKBACK)->name, "launch");
    advance(0.5);
    ck_assert(about(dummy).at.y == 3 && about(dummy).at.z == 2);
    advance(0.5);
    ck_assert(about(dummy).at.y == 5 && about(dummy).at.z == 0);
}

TEST(a_signal_brings_its_fields_now_or_later)
{
    oh_unit dummy = spawn("Dummy");
    oh_instance journal = give(dummy, "Journal");
    oh_send_def def = {&(oh_field){.name = "rounds", .number = 4}, 1, 0};
    OK(oh_unit_send(world, dummy, oh_find_signal(rules, "Reloaded"), &def));
    NEAR(take_event(OH_EVENT_SIGNAL)->fields->number, 4);
    def.delay = OH_SECOND;
    OK(oh_unit_send(world, dummy, oh_find_signal(rules, "Reloaded"), &def));
    NEAR(field_of(journal, "count").number, 4);
    advance(1);
    NEAR(field_of(journal, "count").number, 8);
}

TEST(a_cue_takes_the_variant_that_matches_its_tags)
{
    oh_unit knight = spawn("Knight");
    OK(oh_unit_cue(world, knight, "Step", NULL, 0));
    ck_assert_str_eq(take_event(OH_EVENT_CUE)->name, "Step");
    OK(oh_unit_cue(world, knight, "Step", (oh_tag[]){tag("Damage.Fire")}, 1));
    ck_assert_str_eq(take_event(OH_EVENT_CUE)->name, "StepHot");
}

TEST(a_unit_moves_turns_walks_and_stops)
{
    oh_unit knight = spawn("Knight");
    OK(oh_unit_move(world, knight, &(oh_vec3){3, 0, 0}, NULL));
    OK(oh_unit_move(world, knight, NULL, &(oh_vec3){-2, 0, 0}));
    const oh_hitbox_info *boxes;
    uint32_t count;
    OK(oh_unit_hitboxes(world, knight, &boxes, &count));
    ck_assert(count == 2 && strcmp(boxes->name, "Blade") == 0 && boxes->at.x == 2 && boxes[1].part);
    OK(oh_unit_walk(world, knight, (oh_vec3){0, 9, 0}));
    advance(0.5);
    OK(oh_unit_walk(world, knight, (oh_vec3){0}));
    advance(1);
    NEAR(about(knight).at.y, 3);
}

TEST(a_controlled_unit_makes_no_choices)
{
    oh_unit wolf = spawn("Wolf");
    spawn_at("Dummy", 7, 0);
    OK(oh_unit_control(world, wolf, true));
    advance(3);
    ck_assert(about(wolf).controlled && about(wolf).at.x == 0);
    OK(oh_unit_control(world, wolf, false));
    advance(3);
    NEAR(about(wolf).at.x, 6);
}

TEST(many_units_answer_for_one_tag_or_one_each)
{
    oh_unit units[] = {spawn("Dummy"), spawn("Dummy"), spawn("Dummy")};
    oh_tag tags[] = {tag("Status"), tag("Status.Stun"), tag("Status.Hidden")};
    oh_bool has[3];
    apply(units[1], "Stunned");
    OK(oh_unit_add_tag(world, units[2], tags[2]));
    OK(oh_units_have(world, (oh_units){units, 3}, &tags[1], 1, has));
    ck_assert(!has[0] && has[1] && !has[2]);
    add_rules("tags { 'A' }");
    OK(oh_units_have(world, (oh_units){units, 3}, tags, 3, has));
    ck_assert(!has[0] && has[1] && has[2]);
    GIVES(OH_BAD_ARGUMENT, oh_units_have(world, (oh_units){units, 3}, tags, 2, has));
    OK(oh_units_have(world, (oh_units){0}, NULL, 0, NULL));
    OK(oh_unit_despawn(world, units[0]));
    GIVES(OH_STALE_HANDLE, oh_units_have(world, (oh_units){units, 3}, tags, 3, has));
}
