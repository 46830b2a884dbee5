/* onhit sim and onhit merge, from their options to their output. */
#include "sim.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Asked before the fights, so that a mistyped folder does not cost a long run. It leaves the file as it is. */
static bool can_write(const char *path)
{
    if (!path)
        return true;
    char *folder = need_memory(strdup(path));
    char *slash = strrchr(folder, '/');
    if (slash)
        slash[1] = '\0';
    bool writable = access(path, W_OK) == 0 || (errno == ENOENT && *path && access(slash ? folder : ".", W_OK) == 0);
    const char *cause = writable ? "it is a folder" : strerror(errno);
    free(folder);
    return (writable && !is_folder(path)) || complain(false, "'%s' cannot be written: %s", path, cause);
}

/* A slip of the shell's completion must not cost a designer a sheet, a script or a shard. */
static bool holds_nothing_else(const char *path, const char *mark)
{
    struct stat status;
    if (!path || stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !status.st_size)
        return true;
    char start[128] = "";
    FILE *stream = fopen(path, "rb");
    if (stream) {
        start[fread(start, 1, sizeof start - 1, stream)] = '\0';
        fclose(stream);
    }
    return strstr(start, mark) ||
           complain(false, "'%s' is not an earlier report of that kind, so it is left alone; give another name", path);
}

static bool outputs_are_sound(const struct sim_options *options)
{
    if (options->csv && options->html && strcmp(options->csv, options->html) == 0)
        return complain(false, "--csv and --html name the same file");
    return can_write(options->csv) && can_write(options->html) && holds_nothing_else(options->csv, CSV_HEADER) &&
           holds_nothing_else(options->html, HTML_MARK);
}

static bool write_file(const char *path, void (*writer)(FILE *, const json_t *), const json_t *report)
{
    if (!path)
        return true;
    FILE *stream = fopen(path, "wb");
    if (stream)
        writer(stream, report);
    return finish_writing(stream, path);
}

static int write_results(const struct sim_options *options, const struct results *results)
{
    bool as_shard = options->shard && options->common.json;
    if (as_shard)
        print_json(shard_json(results), JSON_COMPACT);
    if (!count_seeds(&results->played))
        return as_shard ? EXIT_PASSED : complain(EXIT_FAILED, "no fight was played");
    json_t *report = make_report(results, options->common.program);
    if (!options->common.json)
        write_text(stdout, report);
    else if (!as_shard)
        print_json(json_incref(report), JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    bool written = write_file(options->csv, write_csv, report);
    written = write_file(options->html, write_html, report) && written;
    json_decref(report);
    unsigned long long spoilt = 0;
    for (size_t i = 0; i < results->count; i++)
        spoilt += results->tallies[i].fights_with_errors;
    if (spoilt)
        return complain(EXIT_FAILED, "%llu of %llu fights had script errors, so these figures may mislead", spoilt,
                        (unsigned long long)count_seeds(&results->played) * results->count);
    return written ? EXIT_PASSED : EXIT_FAILED;
}

static struct seed_range seeds_to_play(const struct sim_options *options)
{
    if (!options->shard)
        return (struct seed_range){options->common.seed, options->runs};
    uint64_t before = options->runs * (options->shard - 1) / options->shard_count;
    uint64_t after = options->runs * options->shard / options->shard_count;
    return (struct seed_range){options->common.seed + before, after - before};
}

static int play_plan(const struct sim_options *options, const struct plan *plan)
{
    struct results results;
    struct seed_range seeds = seeds_to_play(options);
    results_open(&results, plan->setup, options->common.project);
    add_seeds(&results.planned, (struct seed_range){options->common.seed, options->runs});
    int stop_signal = play_seeds(plan, seeds, options->threads, &results);
    int status = write_results(options, &results);
    if (stop_signal)
        status = complain(128 + stop_signal, "stopped after %llu of %llu runs",
                          (unsigned long long)count_seeds(&results.played), (unsigned long long)seeds.count);
    results_free(&results);
    return status;
}

int sim_command(const struct sim_options *options)
{
    if (!outputs_are_sound(options))
        return EXIT_USAGE;
    struct plan *plan = need_memory(calloc(1, sizeof *plan));
    int status = make_plan(options, plan);
    if (status == EXIT_PASSED)
        status = play_plan(options, plan);
    plan_free(plan);
    free(plan);
    return status;
}

int merge_command(const struct sim_options *options)
{
    const struct options *common = &options->common;
    if (!common->path_count)
        return complain(EXIT_USAGE, "merge takes the files that onhit sim --shard I/N --json printed");
    if (!outputs_are_sound(options))
        return EXIT_USAGE;
    struct results results = {0};
    bool sound = true;
    for (int i = 0; sound && i < common->path_count; i++)
        sound = add_shard(&results, common->paths[i]);
    int status = sound ? write_results(options, &results) : EXIT_FAILED;
    unsigned long long played = count_seeds(&results.played);
    unsigned long long planned = count_seeds(&results.planned);
    if (sound && played < planned)
        status = complain(EXIT_FAILED, "these files hold %llu of %llu runs; a shard is missing or was stopped early",
                          played, planned);
    results_free(&results);
    return status;
}
