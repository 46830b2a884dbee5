/* The files of `onhit sim --shard`, one to a line. Those that merge are reported on in every form. */
#include "../../tools/sim/sim.h"
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

static void report_on(const struct results *results)
{
    text written = {0};
    FILE *out = open_memstream(&written.data, &written.size);
    json_t *report = make_report(results, "onhit");
    write_text(out, report);
    write_csv(out, report);
    write_html(out, report);
    REQUIRE(json_dumpf(report, out, 0) == 0, "the report is not JSON");
    (void)fclose(out);
    free(written.data);
    json_decref(report);
}

static bool try_shards(const char *data, size_t size)
{
    struct results results = {0};
    bool sound = true;
    for (const char *end = data + size; sound && data < end;) {
        const char *stop = memchr(data, '\n', (size_t)(end - data));
        stop = stop ? stop : end;
        sound = add_shard(&results, write_file(fresh_folder(), "shard.json", data, (size_t)(stop - data)));
        data = stop + (stop < end);
    }
    sound = sound && count_seeds(&results.played);
    if (sound)
        report_on(&results);
    results_free(&results);
    return sound;
}

static void add_shards(struct sim_options options, uint64_t count)
{
    options.common = (struct options){.paths = (char *[]){"Skirmish"},
                                      .path_count = 1,
                                      .project = SOURCE_ROOT "/tools/cli/designer/template",
                                      .seconds = 4};
    struct plan *plan = calloc(1, sizeof *plan);
    REQUIRE(make_plan(&options, plan) == EXIT_PASSED, "there is no plan");
    text seed = {0};
    FILE *out = open_memstream(&seed.data, &seed.size);
    for (uint64_t i = 0; i < count; i++) {
        struct results results;
        results_open(&results, plan->setup, "game");
        add_seeds(&results.planned, (struct seed_range){1, 3 * count});
        play_seeds(plan, (struct seed_range){1 + 3 * i, 3}, 1, &results);
        json_t *shard = shard_json(&results);
        json_dumpf(shard, out, JSON_COMPACT);
        (void)fputc('\n', out);
        json_decref(shard);
        results_free(&results);
    }
    (void)fclose(out);
    add_seed(seed.data, seed.size);
    free(seed.data);
    plan_free(plan);
    free(plan);
}

static void make_seeds(void)
{
    add_shards((struct sim_options){0}, 2);
    add_shards((struct sim_options){.sweep = "Whetstone=1,2"}, 1);
    add_shards((struct sim_options){.ranked = ""}, 1);
}

const fuzz_target shards_target = {try_shards, make_seeds,
                                   "null true false [] {} \"\" \"compare\" \"sweep\" 1000000000 9007199254740991",
                                   .is_text = true};
