#include "../c/scarcity.h"
#include "support.h"

#include <string.h>

static tour t;
static file save;

static void set_up(void)
{
    t = tour_create(false, NULL);
    tour_first_half(&t);
    save = save_of(t.world);
}

static void tear_down(void)
{
    oh_world_destroy(t.world);
    free(save.data);
}

static void require_refusal(const char *bytes, size_t size, const char *reason)
{
    uint64_t before = hash_of(t.world);
    oh_report *report;
    ck_assert_int_eq(oh_world_load(t.world, bytes, size, &report), OH_FAILED);
    ck_assert_ptr_nonnull(strstr(oh_world_last_error(t.world), reason));
    ck_assert_uint_eq(oh_report_count(report), 1);
    require_report(report, reason);
    ck_assert_uint_eq(hash_of(t.world), before);
}

START_TEST(a_loaded_world_saves_the_same_bytes_and_has_the_same_future)
{
    tour other = t;
    other.world = world_under(fixture_rules(NULL));
    MUST(oh_world_load(other.world, save.data, save.size, NULL));
    file again = save_of(other.world);
    ck_assert_uint_eq(again.size, save.size);
    ck_assert_mem_eq(again.data, save.data, save.size);
    tour_second_half(&t);
    tour_second_half(&other);
    ck_assert_uint_eq(hash_of(other.world), hash_of(t.world));
    oh_world_destroy(other.world);
    free(again.data);
}
END_TEST

START_TEST(a_load_under_edited_rules_does_and_says_what_a_reload_does)
{
    static const char edits[] = "attribute 'MaxHealth' { base = 500 } attribute 'Luck' { base = 3 }"
                                "effect 'Diary' { duration = forever, state = { count = 0, mood = 7 } }";
    oh_rules *rules = fixture_rules(edits);
    oh_world *other = oh_world_create(rules, NULL);
    oh_report *loaded;
    oh_report *reloaded;
    MUST(oh_world_load(other, save.data, save.size, &loaded));
    MUST(oh_world_reload(t.world, rules, &reloaded));
    ck_assert_uint_eq(hash_of(other), hash_of(t.world));
    ck_assert_double_eq(value_of(other, t.foe, "Health"), 500);
    ck_assert_double_eq(value_of(other, t.foe, "Luck"), 3);
    ck_assert_uint_eq(oh_report_count(loaded), oh_report_count(reloaded));
    for (uint32_t i = 0; i < oh_report_count(loaded); i++)
        ck_assert_str_eq(oh_report_at(loaded, i)->text, oh_report_at(reloaded, i)->text);
    require_report(loaded, "attribute \"Luck\" is new");
    require_report(reloaded, "its state field 'word' is gone");
    oh_world_destroy(other);
    oh_rules_release(rules);
}
END_TEST

START_TEST(what_the_rules_no_longer_have_is_left_out)
{
    oh_world *other = world_under(rules_from("pool 'Health' { max = 2000 } unit 'Hero' {}"));
    oh_report *report;
    MUST(oh_world_load(other, save.data, save.size, &report));
    require_report(report, "effect \"Burn\" is gone");
    oh_units units;
    MUST(oh_world_units(other, &units));
    ck_assert_uint_eq(units.count, 2);
    ck_assert_double_eq(value_of(other, t.foe, "Health"), value_of(t.world, t.foe, "Health"));
    MUST(oh_world_advance(other, 20 * OH_SECOND));
    oh_world_destroy(other);
}
END_TEST

START_TEST(a_unit_that_only_a_deleted_field_held_goes_once)
{
    oh_world *world = world_under(rules_from("unit 'Ghost' {} unit 'Host' { state = { guest = false },"
                                             "OnApply = function(self) self.state.guest = self.owner:spawn 'Ghost' "
                                             "self.state.guest:despawn() end }"));
    oh_unit_kind ghost = oh_find_unit_kind(oh_world_rules(world), "Ghost");
    MUST(oh_unit_spawn(world, oh_find_unit_kind(oh_world_rules(world), "Host"), NULL, NULL));
    reload(world, rules_from("project 'P' { limits = { units = 2 } }"
                             "unit 'Ghost' {} unit 'Host' { state = { other = 0 } }"));
    /* The limit shows how many units the world counts. */
    MUST(oh_unit_spawn(world, ghost, NULL, NULL));
    ck_assert_int_eq(oh_unit_spawn(world, ghost, NULL, NULL), OH_BAD_ARGUMENT);
    oh_world_destroy(world);
}
END_TEST

START_TEST(a_cut_save_is_refused)
{
    require_refusal(NULL, 0, "it is empty");
    for (size_t size = 1; size < save.size; size += size < 2 * (size_t)HEADER_SIZE ? 1 : 97)
        require_refusal(save.data, size, "cut short");
}
END_TEST

START_TEST(a_damaged_save_is_refused)
{
    for (size_t place = CHECKSUM_AT; place < save.size; place += 53) {
        save.data[place] ^= 4;
        require_refusal(save.data, save.size, "its checksum is wrong");
        save.data[place] ^= 4;
    }
    require_refusal(save.data, save.size + 1, "follow its end");
    save.size--;
    reseal(save);
    require_refusal(save.data, save.size, "damaged");
}
END_TEST

START_TEST(a_refusal_under_other_rules_has_no_notes)
{
    reload(t.world, fixture_rules("attribute 'Luck' {} effect 'Diary' { duration = 1 }"));
    save.size--;
    reseal(save);
    require_refusal(save.data, save.size, "damaged");
}
END_TEST

START_TEST(a_newer_save_is_refused)
{
    save.data[VERSION_AT] = 2;
    require_refusal(save.data, save.size, "format version 2, from a newer release");
}
END_TEST

START_TEST(another_kind_of_file_is_named)
{
    require_refusal("effect 'Burn' {}", 16, "some other kind of file");
    MUST(oh_world_record(t.world, NULL));
    file recording = recording_of(t.world);
    require_refusal(recording.data, recording.size, "it is a recording");
    free(recording.data);
    char *line_end = strchr(save.data, '\r');
    memmove(line_end, line_end + 1, save.size - (size_t)(line_end - save.data));
    require_refusal(save.data, save.size - 1, "line endings");
}
END_TEST

START_TEST(a_refused_load_keeps_the_waiting_events)
{
    MUST(oh_world_subscribe(t.world, OH_EVENT_BIT(OH_EVENT_HEAL), false));
    MUST(oh_unit_heal(t.world, t.foe, 1, NULL, NULL));
    save.size--;
    reseal(save);
    require_refusal(save.data, save.size, "damaged");
    ck_assert_uint_eq(oh_world_events(t.world).count, 1);
}
END_TEST

START_TEST(a_load_that_runs_out_of_memory_changes_nothing)
{
    scarcity memory = {0};
    tour other = tour_create(false, &(oh_allocator){scarce_resize, &memory});
    MUST(oh_world_start(other.world, "Raid", NULL));
    uint64_t before = hash_of(other.world);
    int failing = 0;
    for (oh_status status = OH_OUT_OF_MEMORY; status != OH_OK;) {
        ck_assert_int_eq(status, OH_OUT_OF_MEMORY);
        memory.countdown = 0;
        ck_assert_uint_eq(hash_of(other.world), before);
        memory.countdown = ++failing;
        status = oh_world_load(other.world, save.data, save.size, NULL);
    }
    memory.countdown = 0;
    ck_assert_int_gt(failing, 5);
    ck_assert_uint_eq(hash_of(other.world), hash_of(t.world));
    oh_world_destroy(other.world);
    ck_assert_uint_eq(memory.held, 0);
}
END_TEST

START_TEST(missing_arguments_are_errors)
{
    oh_bytes *bytes;
    ck_assert_int_eq(oh_world_save(NULL, &bytes), OH_BAD_ARGUMENT);
    ck_assert_ptr_null(bytes);
    ck_assert_int_eq(oh_world_save(t.world, NULL), OH_BAD_ARGUMENT);
    ck_assert_int_eq(oh_world_load(NULL, save.data, save.size, NULL), OH_BAD_ARGUMENT);
    ck_assert_int_eq(oh_world_load(t.world, NULL, 5, NULL), OH_BAD_ARGUMENT);
}
END_TEST

TCase *save_tests(void)
{
    TCase *group = tcase_create("saves");
    tcase_add_checked_fixture(group, set_up, tear_down);
    tcase_add_test(group, a_loaded_world_saves_the_same_bytes_and_has_the_same_future);
    tcase_add_test(group, a_load_under_edited_rules_does_and_says_what_a_reload_does);
    tcase_add_test(group, what_the_rules_no_longer_have_is_left_out);
    tcase_add_test(group, a_unit_that_only_a_deleted_field_held_goes_once);
    tcase_add_test(group, a_cut_save_is_refused);
    tcase_add_test(group, a_damaged_save_is_refused);
    tcase_add_test(group, a_refusal_under_other_rules_has_no_notes);
    tcase_add_test(group, a_newer_save_is_refused);
    tcase_add_test(group, another_kind_of_file_is_named);
    tcase_add_test(group, a_refused_load_keeps_the_waiting_events);
    tcase_add_test(group, a_load_that_runs_out_of_memory_changes_nothing);
    tcase_add_test(group, missing_arguments_are_errors);
    return group;
}
