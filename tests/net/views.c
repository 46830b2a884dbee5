/* What a view holds, and what it must not. */
#include "match.h"

static oh_view view_for(oh_world *in, oh_unit viewer)
{
    oh_view view;
    QUIETLY(oh_world_view(in, viewer, (oh_units){0}, &view) == OH_OK, "%s", oh_world_last_error(in));
    return view;
}

static oh_world *as_seen_by(oh_unit viewer)
{
    oh_world *seen = oh_world_create(rules, NULL);
    OK(oh_world_load_view(seen, view_for(world, viewer), NULL));
    return seen;
}

static bool holds_bytes(oh_view view, const void *bytes, size_t size)
{
    for (const oh_view_part *part = view.parts; part < view.parts + view.count; part++)
        for (size_t i = 0; i + size <= part->size; i++)
            if (memcmp((const char *)part->data + i, bytes, size) == 0)
                return true;
    return false;
}

static bool holds_text(oh_view view, const char *text)
{
    return holds_bytes(view, text, strlen(text));
}

static void check_view_is_whole(oh_world *seen, oh_unit viewer)
{
    oh_report *report;
    oh_status status = oh_world_load_view(seen, view_for(world, viewer), &report);
    QUIETLY(status == OH_OK && !oh_report_count(report), "%s", read_out(report));
    oh_report_destroy(report);
    char *expected = describe_visible(world, viewer);
    char *actual = describe_visible(seen, viewer);
    if (strcmp(expected, actual) != 0)
        fprintf(stderr, "on the server:\n%s\nin the view:\n%s\n", expected, actual);
    QUIETLY(strcmp(expected, actual) == 0, "the view differs");
    free(expected);
    free(actual);
    QUIETLY(oh_world_advance(seen, 12 * TICK) == OH_OK, "the view does not play on");
}

TEST(a_view_holds_all_that_may_be_seen_in_every_encounter)
{
    static const char *const encounters[] = {"Ambush", "Dojo", "Duel", "Gauntlet", "Monsoon", "Nightfall", "Ordeal"};
    for (size_t i = 0; i < sizeof encounters / sizeof *encounters; i++) {
        load_sample_game(encounters[i], i + 1);
        oh_world *seen = oh_world_create(rules, NULL);
        for (uint32_t look = 0; look < 150 && !oh_world_outcome(world); look++) {
            oh_units units;
            oh_world_advance(world, 13 * TICK);
            oh_world_units(world, &units);
            oh_unit other = look % 5 && units.count ? units.items[look % units.count] : (oh_unit){0};
            check_view_is_whole(seen, m.units[0]);
            check_view_is_whole(seen, other);
        }
        oh_world_destroy(seen);
    }
}

TEST(others_show_tags_and_public_attributes_but_not_what_is_behind_them)
{
    open_range(NULL);
    oh_unit other = m.units[1];
    const double power = 1234.5678;
    OK(oh_unit_set(world, other, oh_find_attribute(rules, "Power"), power));
    apply_to(other, "Stun", other);
    OK(oh_unit_place(world, other, oh_find_definition(rules, "Bolt"), NULL, NULL));
    ck_assert(holds_bytes(view_for(world, other), &power, sizeof power));
    ck_assert(holds_text(view_for(world, other), "swordfish"));
    ck_assert(!holds_bytes(view_for(world, m.units[0]), &power, sizeof power));
    ck_assert(!holds_text(view_for(world, m.units[0]), "swordfish"));
    ck_assert(!holds_text(view_for(world, (oh_unit){0}), "Amulet"));

    oh_world *seen = as_seen_by(m.units[0]);
    oh_bool stunned;
    OK(oh_unit_has(seen, other, oh_find_tag(rules, "Status"), &stunned));
    ck_assert(stunned);
    NEAR(read_value(seen, other, "Rank"), 3);
    NEAR(read_value(seen, other, "Health"), 100000);
    ck_assert(isnan(read_value(seen, other, "Power")) && isnan(read_value(seen, other, "Mana")));
    ck_assert_uint_eq(stacks_in(seen, other, "Stun") + stacks_in(seen, other, "Shoot"), 0);
    ck_assert_uint_eq(stacks_in(seen, other, "Bolt"), 1);
    oh_explanation why;
    OK(oh_unit_explain(seen, other, oh_find_attribute(rules, "Rank"), &why));
    ck_assert_uint_eq(why.term_count, 1);
    oh_world_destroy(seen);
}

TEST(the_seed_and_the_streams_leave_no_mark_on_a_view)
{
    const uint64_t seed = 0x1122334455667788;
    open_range(NULL);
    OK(oh_world_reseed(world, seed));
    OK(oh_unit_activate(world, m.units[0], skill_named("Gamble"), NULL));
    oh_bytes *save;
    OK(oh_world_save(world, &save));
    ck_assert(holds_bytes((oh_view){&(oh_view_part){1, save->data, save->size}, 1}, &seed, sizeof seed));
    oh_bytes_destroy(save);
    oh_view view = view_for(world, m.units[0]);
    ck_assert(!holds_bytes(view, &seed, sizeof seed));
    size_t with_draws = view.parts[1].size;
    /* A second unit that is alike in all but its draws. */
    OK(oh_world_force_rolls(world, OH_ROLLS_FAIL));
    oh_world *seen = as_seen_by(m.units[0]);
    ck_assert_uint_eq(view_for(seen, m.units[0]).parts[1].size, with_draws);
    oh_world_destroy(seen);
}

TEST(a_hidden_unit_is_in_no_view_but_its_allies_and_its_projectile_flies_on)
{
    open_range(NULL);
    oh_unit sneak = m.units[1];
    oh_unit ally;
    oh_spawn_def def = oh_default_spawn_def();
    def.team = "Blue";
    def.at.y = 77.125;
    OK(oh_unit_spawn(world, oh_find_unit_kind(rules, "Mine"), &def, &ally));
    apply_to(m.units[0], "Poison", sneak);
    OK(oh_unit_place(world, sneak, oh_find_definition(rules, "Bolt"), NULL, NULL));
    apply_to(sneak, "Veil", sneak);
    const oh_vec3 lair = {123.456, 0, 0};
    OK(oh_unit_move(world, sneak, &lair, NULL));
    ck_assert(holds_bytes(view_for(world, ally), &lair.x, sizeof lair.x));
    ck_assert(holds_text(view_for(world, sneak), "Mine"));
    for (int watches = 0; watches < 2; watches++) {
        oh_unit viewer = watches ? (oh_unit){0} : m.units[0];
        ck_assert(!holds_bytes(view_for(world, viewer), &lair.x, sizeof lair.x));
        ck_assert(!holds_text(view_for(world, viewer), "Mine"));
        oh_world *seen = as_seen_by(viewer);
        oh_units units;
        const oh_instance *placed;
        uint32_t count;
        oh_instance_info bolt;
        GIVES(OH_STALE_HANDLE, oh_unit_describe(seen, sneak, NULL));
        OK(oh_world_units(seen, &units));
        ck_assert_uint_eq(units.count, 1);
        OK(oh_world_advance(seen, OH_SECOND / 2));
        OK(oh_world_placed(seen, &placed, &count));
        ck_assert_uint_eq(count, 1);
        OK(oh_instance_describe(seen, placed[0], &bolt));
        NEAR(bolt.at.x, 20);
        ck_assert(bolt.owner.id != sneak.id);
        oh_world_destroy(seen);
    }
}

TEST(a_value_that_hangs_on_a_secret_is_still_right)
{
    open_range(NULL);
    apply_to(m.units[0], "Blessing", m.units[1]);
    for (int hidden = 0; hidden < 2; hidden++) {
        if (hidden)
            apply_to(m.units[1], "Veil", m.units[1]);
        oh_world *seen = oh_world_create(rules, NULL);
        check_view_is_whole(seen, m.units[0]);
        NEAR(read_value(seen, m.units[0], "Speed"), 13);
        oh_world_destroy(seen);
    }
}

TEST(an_aura_from_another_stays_on_in_a_view)
{
    open_range(NULL);
    oh_place_def place = oh_default_place_def();
    place.at = &(oh_vec3){0};
    OK(oh_unit_place(world, m.units[1], oh_find_definition(rules, "Crater"), &place, NULL));
    oh_world *seen = as_seen_by(m.units[0]);
    NEAR(read_value(seen, m.units[0], "Speed"), 3);
    oh_world_destroy(seen);
}

TEST(a_view_changes_no_other_unit_and_kills_nobody)
{
    open_range(NULL);
    OK(oh_unit_set(world, m.units[0], oh_find_attribute(rules, "Health"), 1));
    apply_to(m.units[0], "Poison", m.units[1]);
    oh_world *seen = as_seen_by(m.units[0]);
    oh_cast_def cast = {.target = m.units[1], .at = &(oh_vec3){10, 0, 0}};
    OK(oh_unit_activate(seen, m.units[0], skill_named("Zap"), &cast));
    OK(oh_unit_activate(seen, m.units[0], skill_named("Shoot"), &cast));
    OK(oh_unit_activate(seen, m.units[0], skill_named("Meteor"), &cast));
    OK(oh_unit_confirm(seen, m.units[0], skill_named("Meteor")));
    OK(oh_world_advance(seen, 2 * OH_SECOND));
    NEAR(read_value(seen, m.units[1], "Health"), 100000);
    ck_assert_uint_eq(stacks_in(seen, m.units[1], "Poison") + stacks_in(seen, m.units[1], "Mired"), 0);
    oh_unit_info own;
    OK(oh_unit_describe(seen, m.units[0], &own));
    ck_assert(own.alive);
    NEAR(read_value(seen, m.units[0], "Health"), 0);
    oh_world_destroy(seen);
}

TEST(a_view_is_not_saved_reloaded_or_recorded)
{
    open_range(NULL);
    oh_world *seen = as_seen_by(m.units[0]);
    oh_bytes *save;
    GIVES(OH_BAD_ARGUMENT, oh_world_save(seen, &save));
    SAYS(oh_world_last_error(seen), "view");
    GIVES(OH_BAD_ARGUMENT, oh_world_reload(seen, rules, NULL));
    GIVES(OH_BAD_ARGUMENT, oh_world_record(seen, NULL));
    OK(oh_world_save(world, &save));
    OK(oh_world_load(seen, save->data, save->size, NULL));
    oh_bytes_destroy(save);
    OK(oh_world_record(seen, NULL));
    GIVES(OH_BAD_ARGUMENT, oh_world_load_view(seen, view_for(world, m.units[0]), NULL));
    oh_world_destroy(seen);
}

TEST(a_damaged_view_is_refused_or_plays_safely)
{
    open_range(NULL);
    for (int i = 0; i < 2; i++) {
        oh_cast_def cast = {.target = m.units[1 - i], .at = &(oh_vec3){5, 0, 0}};
        OK(oh_unit_activate(world, m.units[i], skill_named("Shoot"), &cast));
        OK(oh_unit_activate(world, m.units[i], skill_named("Sprint"), &cast));
        OK(oh_unit_walk(world, m.units[i], (oh_vec3){0, 1, 0}));
    }
    apply_to(m.units[0], "Blessing", m.units[1]);
    OK(oh_world_advance(world, 13 * TICK));
    oh_view view = view_for(world, m.units[0]);
    oh_world *seen = oh_world_create(rules, NULL);
    uint32_t refused = 0;
    for (uint32_t i = 0; i < view.count; i++) {
        oh_view_part *part = (oh_view_part *)&view.parts[i];
        for (size_t at = 0; at < part->size; at++) {
            for (unsigned flip = 1; flip < 256; flip *= 11) {
                ((unsigned char *)part->data)[at] ^= (unsigned char)flip;
                oh_status status = oh_world_load_view(seen, view, NULL);
                QUIETLY(status == OH_OK || status == OH_FAILED, "byte %zu gave %s", at, oh_status_name(status));
                QUIETLY(oh_world_advance(seen, 30 * TICK) == OH_OK, "byte %zu stopped the world", at);
                ((unsigned char *)part->data)[at] ^= (unsigned char)flip;
                refused += status == OH_FAILED;
            }
        }
        part->size--;
        GIVES(OH_FAILED, oh_world_load_view(seen, view, NULL));
        part->size++;
    }
    ck_assert_uint_gt(refused, 100);
    GIVES(OH_FAILED, oh_world_load_view(seen, (oh_view){0}, NULL));
    oh_world_destroy(seen);
}

TEST(packed_rules_are_the_same_rules_and_only_ever_text)
{
    oh_bytes *packed;
    oh_rules *unpacked;
    const char *said;
    oh_report *report;
    OK(oh_rules_pack(rules, &packed));
    OK(oh_rules_unpack(packed->data, packed->size, NULL, &unpacked, NULL));
    ck_assert_uint_eq(oh_rules_hash(unpacked), oh_rules_hash(rules));
    oh_rules_release(unpacked);
    GIVES(OH_FAILED, oh_rules_unpack(packed->data, packed->size - 1, NULL, &unpacked, &report));
    said = read_out(report);
    SAYS(said, "cut short");
    oh_bytes_destroy(packed);

    static const char binary[] = "\0\1scripts/a.lua\0\0\0\0\5\x1bLuaT";
    GIVES(OH_FAILED, oh_rules_unpack(binary, sizeof binary - 1, NULL, &unpacked, &report));
    said = read_out(report);
    SAYS(said, "scripts/a.lua");
}
