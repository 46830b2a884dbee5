/* Runs every suite. CK_RUN_CASE=reloads picks one file's tests. */
#include "../suite.h"
#include "support.h"

enum { MOST_TESTS = 512 };

static const TTest *tests[MOST_TESTS];
static size_t test_count;

ledger memory;
oh_rules *rules;
oh_world *world;
const char *project_folder = ARENA_FOLDER;
void (*after_test)(void);

void register_test(const TTest *test)
{
    if (test_count == MOST_TESTS)
        abort();
    tests[test_count++] = test;
}

static void set_up(void)
{
    oh_rules_def def = oh_default_rules_def();
    def.folder = project_folder;
    def.allocator = counted_by(&memory);
    oh_report *report;
    oh_rules_load(&def, &rules, &report);
    ck_assert_msg(rules, "%s", read_out(report));
    oh_report_destroy(report);
    use_space((oh_space){0});
}

static void tear_down(void)
{
    if (after_test)
        after_test();
    oh_world_destroy(world);
    oh_rules_release(rules);
    world = NULL;
    ck_assert_uint_eq(memory.bytes, 0);
    memory = (ledger){0};
}

static TCase *case_for(const char *path)
{
    static char names[MOST_TESTS][32];
    static size_t count;
    const char *file = strrchr(path, '/') + 1;
    TCase *made = tcase_create(memcpy(names[count++], file, strcspn(file, ".")));
    tcase_add_checked_fixture(made, set_up, tear_down);
    tcase_set_timeout(made, 300);
    return made;
}

int main(void)
{
    Suite *suite = suite_create("api");
    TCase *group = NULL;
    for (size_t i = 0; i < test_count; i++) {
        if (!i || strcmp(tests[i]->file, tests[i - 1]->file) != 0) {
            group = case_for(tests[i]->file);
            suite_add_tcase(suite, group);
        }
        tcase_add_test(group, tests[i]);
    }
    return run_tests_of(suite);
}
