/* States that meet other rules, or a replay without the host. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

#define BASICS "attribute 'Luck' {} pool 'Health' { max = 10 } unit 'Dummy' {} "
#define BLESSING(more)                                                                                                 \
    "effect 'Blessing' { " more " duration = forever, OnApply = self.owner:change('Luck', 5),"                         \
    "OnRemove = function(self, event) if event.reason == 'reload' then self.owner:change('Luck', -5) end end }"

static oh_unit dummy_in(oh_world *world, double x)
{
    oh_unit unit;
    MUST(oh_unit_spawn(world, oh_find_unit_kind(oh_world_rules(world), "Dummy"), NULL, &unit));
    MUST(oh_unit_move(world, unit, &(oh_vec3){x, 0, 0}, NULL));
    return unit;
}

static void apply(oh_world *world, oh_unit unit, const char *effect)
{
    MUST(oh_unit_apply(world, unit, oh_find_definition(oh_world_rules(world), effect), NULL, NULL));
}

static bool warns_of(oh_world *world, file save, const char *text)
{
    oh_report *report = NULL;
    MUST(oh_world_load(world, save.data, save.size, &report));
    bool found = false;
    for (uint32_t i = 0; i < oh_report_count(report); i++) {
        const oh_diagnostic *diagnostic = oh_report_at(report, i);
        found |= diagnostic->severity == OH_SEVERITY_WARNING && strstr(diagnostic->message, text);
    }
    oh_report_destroy(report);
    return found;
}

START_TEST(a_save_opens_without_a_definition_and_warns_of_a_lost_on_remove)
{
    oh_world *old = world_under(rules_from(BASICS BLESSING("")));
    oh_world *now = world_under(rules_from(BASICS));
    oh_unit unit = dummy_in(old, 0);
    file unblessed = save_of(old);
    apply(old, unit, "Blessing");
    file blessed = save_of(old);
    ck_assert(!warns_of(now, unblessed, "Blessing"));
    ck_assert(warns_of(now, blessed, "effect \"Blessing\", which the rules no longer have"));
    ck_assert_double_eq(value_of(now, unit, "Luck"), 5);

    reload(now, rules_from(BASICS BLESSING("retired = true,")));
    ck_assert(!warns_of(now, blessed, "Blessing"));
    ck_assert_double_eq(value_of(old, unit, "Luck"), 5);
    ck_assert_double_eq(value_of(now, unit, "Luck"), 0);
    oh_world_destroy(old);
    oh_world_destroy(now);
    free(unblessed.data);
    free(blessed.data);
}
END_TEST

START_TEST(a_snapshot_runs_the_on_remove_of_a_definition_that_is_gone)
{
    oh_world *world = world_under(rules_from(BASICS BLESSING("")));
    oh_unit unit = dummy_in(world, 0);
    apply(world, unit, "Blessing");
    oh_snapshot *snapshot = NULL;
    MUST(oh_world_snapshot(world, &snapshot));
    reload(world, rules_from(BASICS));
    uint64_t reloaded = hash_of(world);
    MUST(oh_world_restore(world, snapshot));
    ck_assert_double_eq(value_of(world, unit, "Luck"), 0);
    ck_assert_uint_eq(hash_of(world), reloaded);
    oh_snapshot_destroy(snapshot);
    oh_world_destroy(world);
}
END_TEST

static oh_bool wall_everywhere(void *user, oh_vec3 from, oh_vec3 to, oh_surface *surface)
{
    (void)user;
    *surface = (oh_surface){{(from.x + to.x) / 2, 0, 0}, {-1, 0, 0}};
    return true;
}

START_TEST(a_replay_from_mid_fight_has_the_walls_that_its_conditions_saw)
{
    oh_rules *rules = rules_from(BASICS "effect 'Hidden' { duration = forever,"
                                        "ends_when = above(self.owner:enemies({ within = 9 }).size, 0) }");
    oh_world *world = oh_world_create(rules, &(oh_world_def){.space.trace = wall_everywhere});
    oh_rules_release(rules);
    dummy_in(world, 4);
    apply(world, dummy_in(world, 0), "Hidden");
    file save = save_of(world);
    MUST(oh_world_record(world, NULL));
    for (int i = 0; i < 14; i++) {
        MUST(oh_world_advance(world, OH_SECOND));
        if (i == 2)
            MUST(oh_world_load(world, save.data, save.size, NULL));
    }
    file recording = recording_of(world);
    oh_replay *replay = replay_of(recording);
    ck_assert_uint_eq(require_true_replay(replay), hash_of(world));
    oh_replay_destroy(replay);
    MUST(oh_world_replay(world, NULL, &replay));
    MUST(oh_replay_seek(replay, 14 * OH_SECOND, NULL));
    ck_assert_uint_eq(hash_of(oh_replay_world(replay)), hash_of(world));
    oh_replay_destroy(replay);
    oh_world_destroy(world);
    free(recording.data);
    free(save.data);
}
END_TEST

TCase *old_state_tests(void)
{
    TCase *group = tcase_create("old states");
    tcase_add_test(group, a_save_opens_without_a_definition_and_warns_of_a_lost_on_remove);
    tcase_add_test(group, a_snapshot_runs_the_on_remove_of_a_definition_that_is_gone);
    tcase_add_test(group, a_replay_from_mid_fight_has_the_walls_that_its_conditions_saw);
    return group;
}
