/* The parts of the sample game that only a host can see or supply: cues, pushes and the lie of the land. */
#include "game.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static oh_rules *rules;
static oh_world *world;

/* Its slope in degrees is ten times x. */
static oh_bool steepening_ground(void *user, oh_vec3 at, oh_surface *surface)
{
    (void)user;
    double radians = at.x * 10 * M_PI / 180;
    *surface = (oh_surface){.at = at, .normal = {-sin(radians), 0, cos(radians)}};
    return true;
}

static void set_up(void)
{
    oh_world_def def = oh_default_world_def();
    def.events = OH_EVENT_BIT(OH_EVENT_CUE) | OH_EVENT_BIT(OH_EVENT_KNOCKBACK);
    def.space.ground = steepening_ground;
    rules = load_game();
    world = oh_world_create(rules, &def);
}

static void tear_down(void)
{
    oh_world_destroy(world);
    oh_rules_release(rules);
}

static oh_unit player(const char *kind)
{
    oh_unit unit;
    MUST(oh_unit_spawn(world, oh_find_unit_kind(rules, kind), NULL, &unit));
    MUST(oh_unit_control(world, unit, true));
    return unit;
}

/* The cues and knockbacks since the last call, as "Name /Name", where the slash marks a lasting cue's end. */
static void expect_shown(const char *expected)
{
    char shown[256] = "";
    oh_events events = oh_world_events(world);
    for (uint32_t i = 0; i < events.count; i++) {
        size_t used = strlen(shown);
        (void)snprintf(shown + used, sizeof shown - used, "%s%s%s", i ? " " : "",
                       events.items[i].flags & OH_FLAG_ENDS ? "/" : "", events.items[i].name);
    }
    ck_assert_str_eq(shown, expected);
}

START_TEST(a_turret_needs_ground_no_steeper_than_30_degrees)
{
    oh_unit engineer = player("Engineer");
    oh_skill special = oh_find_skill(rules, "Special");
    MUST(oh_unit_activate(world, engineer, special, &(oh_cast_def){.at = &(oh_vec3){3.1, 0, 0}}));
    ck_assert_int_eq(oh_unit_confirm(world, engineer, special), OH_REFUSED);
    ck_assert_int_eq(oh_world_last_reason(world), OH_REASON_SLOPE);
    MUST(oh_unit_aim(world, engineer, special, &(oh_cast_def){.at = &(oh_vec3){2.9, 0, 0}}));
    MUST(oh_unit_confirm(world, engineer, special));
}
END_TEST

START_TEST(a_move_shows_its_feedback_and_then_how_it_ended)
{
    oh_unit fighter = player("Fighter");
    oh_skill attack = oh_find_skill(rules, "Attack.Melee");
    MUST(oh_unit_activate(world, fighter, attack, NULL));
    expect_shown("JabWindUp");
    MUST(oh_world_advance(world, OH_SECOND / 2));
    expect_shown("/JabWindUp MoveCompleted");
    MUST(oh_unit_activate(world, fighter, attack, NULL));
    MUST(oh_unit_cancel(world, fighter, attack));
    expect_shown("CrossWindUp /CrossWindUp MoveCancelled");
}
END_TEST

START_TEST(each_swing_asks_for_its_own_animation)
{
    oh_unit knight = player("Knight");
    const char *const slots[] = {"Primary", "Attack.Right", "Secondary"};
    for (size_t i = 0; i < sizeof slots / sizeof *slots; i++) {
        MUST(oh_unit_activate(world, knight, oh_find_skill(rules, slots[i]), NULL));
        MUST(oh_world_advance(world, OH_SECOND));
    }
    expect_shown("SwordLeft SwordRight SwordUpward");
}
END_TEST

static void strike(oh_unit target, const char *reaction)
{
    oh_tag tag = oh_find_tag(rules, reaction);
    oh_hit_def hit = oh_default_hit_def();
    hit.tags = &tag;
    hit.tag_count = 1;
    hit.knockback = &(oh_knockback_def){.direction = {1, 0, 0}, .distance = 1, .kind = "Shove"};
    MUST(oh_unit_damage(world, target, 1, &hit, NULL));
    MUST(oh_world_advance(world, OH_SECOND));
}

START_TEST(effects_and_movement_hear_of_light_and_heavy_hits)
{
    oh_unit bandit = player("Bandit");
    strike(bandit, "Reaction.Light");
    expect_shown("Flinch Shove");
    strike(bandit, "Reaction.Heavy");
    expect_shown("Stagger Shove /Stagger");
}
END_TEST

TCase *host_tests(void)
{
    TCase *tests = tcase_create("host");
    tcase_set_timeout(tests, 0);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_turret_needs_ground_no_steeper_than_30_degrees);
    tcase_add_test(tests, a_move_shows_its_feedback_and_then_how_it_ended);
    tcase_add_test(tests, each_swing_asks_for_its_own_animation);
    tcase_add_test(tests, effects_and_movement_hear_of_light_and_heavy_hits);
    return tests;
}
