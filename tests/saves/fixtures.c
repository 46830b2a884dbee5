/* The files of format version 1 that every later release must open. */
#include "support.h"

#include <stdlib.h>
#include <string.h>

static void keep(const char *folder, const char *name, file made)
{
    char path[1000];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *stream = fopen(path, "wbx");
    REQUIRE(stream, "%s cannot be made; is it there already?", path);
    REQUIRE(fwrite(made.data, 1, made.size, stream) == made.size && fclose(stream) == 0, "%s cannot be written", path);
    free(made.data);
}

void make_fixtures(const char *folder)
{
    tour t = tour_create(false, NULL);
    tour_first_half(&t);
    keep(folder, "version-1.ohsave", save_of(t.world));
    oh_world_destroy(t.world);

    t = tour_create(true, NULL);
    MUST(oh_world_record(t.world, NULL));
    tour_first_half(&t);
    tour_second_half(&t);
    tour_detours(&t);
    keep(folder, "version-1.ohrec", recording_of(t.world));
    oh_world_destroy(t.world);
}

START_TEST(the_first_save_loads_as_the_world_that_it_was_made_from)
{
    tour t = tour_create(false, NULL);
    tour_first_half(&t);
    file save = read_fixture("version-1.ohsave");
    tour loaded = t;
    loaded.world = world_under(fixture_rules(NULL));
    oh_report *report;
    MUST(oh_world_load(loaded.world, save.data, save.size, &report));
    ck_assert_msg(!oh_report_count(report), "%s", oh_report_count(report) ? oh_report_at(report, 0)->text : "");
    ck_assert_uint_eq(hash_of(loaded.world), hash_of(t.world));
    tour_second_half(&t);
    tour_second_half(&loaded);
    ck_assert_uint_eq(hash_of(loaded.world), hash_of(t.world));
    oh_report_destroy(report);
    oh_world_destroy(loaded.world);
    oh_world_destroy(t.world);
    free(save.data);
}
END_TEST

START_TEST(the_first_recording_plays_as_recorded)
{
    file recording = read_fixture("version-1.ohrec");
    oh_replay *replay = replay_of(recording);
    require_true_replay(replay);
    ck_assert_uint_gt(oh_replay_describe(replay).checks, 20);
    oh_replay_destroy(replay);
    free(recording.data);
}
END_TEST

TCase *fixture_tests(void)
{
    TCase *group = tcase_create("fixtures");
    tcase_add_test(group, the_first_save_loads_as_the_world_that_it_was_made_from);
    tcase_add_test(group, the_first_recording_plays_as_recorded);
    return group;
}
