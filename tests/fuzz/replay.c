/* Without libFuzzer: gives each target some of its seeds, and the inputs under failed/ that once showed a fault. */
#include "../c/properties/runner.h"
#include "fuzz.h"

#include <stdlib.h>

static const named_target *current;
static const char *input_name = "a seed";
static uint32_t seed_count;

static void name_the_input(const char *cause)
{
    ck_abort_msg("%s, given %s: %s", current->name, input_name, cause);
}

/* The first, second, fourth and so on, to keep this quick. */
static void try_seed(const char *data, size_t size)
{
    seed_count++;
    if (!(seed_count & (seed_count - 1)))
        REQUIRE(current->target->try(data, size), "seed %u does not get past the parser", seed_count);
}

START_TEST(seeds_get_past_the_parser)
{
    current = &fuzz_targets[_i];
    add_seed = try_seed;
    current->target->make_seeds();
    ck_assert_uint_gt(seed_count, 0);
}
END_TEST

static void try_file(const char *path)
{
    text input = read_file(input_name = path);
    current->target->try(input.data, input.size);
    free(input.data);
}

START_TEST(inputs_that_once_failed_are_harmless)
{
    char pattern[100];
    current = &fuzz_targets[_i];
    (void)snprintf(pattern, sizeof pattern, "tests/fuzz/failed/%s/*", current->name);
    each_file(pattern, try_file);
}
END_TEST

int main(void)
{
    int count = 0;
    while (fuzz_targets[count].name)
        count++;
    Suite *suite = suite_create("fuzz");
    TCase *group = tcase_create("replay");
    tcase_set_timeout(group, 300);
    tcase_add_loop_test(group, seeds_get_past_the_parser, 0, count);
    tcase_add_loop_test(group, inputs_that_once_failed_are_harmless, 0, count);
    suite_add_tcase(suite, group);
    on_failure = name_the_input;
    return run_suite(suite);
}
