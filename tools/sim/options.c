/* The command line of onhit sim and onhit merge. */
#include "sim.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

static const char help[] =
    "Usage:\n"
    "  onhit sim ENCOUNTER   play many seeded fights and report on them\n"
    "  onhit merge FILE...   combine shards into one report\n"
    "\n"
    "What to play (sim):\n"
    "  --runs N              how many fights (the default is 1000)\n"
    "  --seed N              the first fight's seed (the default is 1)\n"
    "  --seconds N           call a fight undecided after this much game time (the default is 600)\n"
    "  --hero UNIT           whose side to report, if the encounter's first fight does not show it\n"
    "  --with CHANGE         change the rules for every fight\n"
    "  --compare CHANGE      also play the same seeds with this change; give it once for each alternative\n"
    "  --sweep NAME=VALUES   play them for each value: Sword=0..5, Armor=0..100:25 or Armor=5,10,20\n"
    "  --rank-items[=A,B]    play them with one more of each item\n"
    "  --threads N           the default is one for each core\n"
    "  --shard I/N           play only the Ith of N parts; with --json, print it for onhit merge\n"
    "  --project DIR         use this project, not the one around the current folder\n"
    "\n"
    "What to write (sim, merge):\n"
    "  --json                print JSON in place of tables\n"
    "  --csv FILE            also write every number for a spreadsheet\n"
    "  --html FILE           also write a page with tables and charts\n"
    "\n"
    "A change is one of these, or several with commas between:\n"
    "  Sword  Sword=3  Sword=0     one more of an item for the hero, or exactly so many\n"
    "  Armor=20  Ogre.Armor=20     an attribute or item of the hero, or of another kind of unit\n"
    "  Sword.OnHit.chance=0.2      any number that a definition has under a key; += and -= work too\n"
    "  idea.lua                    a file whose definitions replace those of the same names\n"
    "  ../other-copy               another copy of the project\n"
    "\n"
    "Examples:\n"
    "  onhit sim Ambush --runs 10000 --html report.html\n"
    "  onhit sim Ambush --compare Sword --compare Sword=0,Axe=1\n"
    "\n"
    "Ctrl-C reports the fights that have finished.\n";

static const struct option long_options[] = {
    {"json", no_argument, NULL, 'j'},          {"csv", required_argument, NULL, 'c'},
    {"html", required_argument, NULL, 'H'},    {"help", no_argument, NULL, 'h'},
    {"runs", required_argument, NULL, 'r'},    {"seed", required_argument, NULL, 's'},
    {"seconds", required_argument, NULL, 't'}, {"hero", required_argument, NULL, 'o'},
    {"with", required_argument, NULL, 'W'},    {"compare", required_argument, NULL, 'C'},
    {"sweep", required_argument, NULL, 'S'},   {"rank-items", optional_argument, NULL, 'R'},
    {"threads", required_argument, NULL, 'T'}, {"shard", required_argument, NULL, 'd'},
    {"project", required_argument, NULL, 'p'}, {NULL, 0, NULL, 0}};

static const char merge_letters[] = "jcH";

static int read_count(const char *option, uint64_t most, uint64_t *number)
{
    return read_whole(optarg, '\0', 1, most, number)
               ? EXIT_PASSED
               : complain(EXIT_USAGE, "%s takes a whole number from 1 to %llu, but got '%s'", option,
                          (unsigned long long)most, optarg);
}

static int read_shard(struct sim_options *options)
{
    return read_whole(optarg, '/', 1, MOST_RUNS, &options->shard) &&
                   read_whole(strchr(optarg, '/') + 1, '\0', options->shard, MOST_RUNS, &options->shard_count)
               ? EXIT_PASSED
               : complain(EXIT_USAGE, "--shard takes I/N with I from 1 to N, as in 2/8, but got '%s'", optarg);
}

static int read_once(const char *option, const char **value)
{
    if (*value)
        return complain(EXIT_USAGE, "%s can be given only once", option);
    *value = optarg ? optarg : "";
    return EXIT_PASSED;
}

static int read_sim_option(int letter, struct sim_options *options)
{
    switch (letter) {
    case 'r':
        return read_count("--runs", MOST_RUNS, &options->runs);
    case 'T':
        return read_count("--threads", MOST_THREADS, &options->threads);
    case 'd':
        return read_shard(options);
    case 'C':
        add_path(&options->compared, optarg);
        return EXIT_PASSED;
    case 'S':
        return read_once("--sweep", &options->sweep);
    case 'R':
        return read_once("--rank-items", &options->ranked);
    case 'o':
        return read_once("--hero", &options->hero);
    case 'c':
        return read_once("--csv", &options->csv);
    case 'H':
        return read_once("--html", &options->html);
    default:
        return read_option(letter, &options->common);
    }
}

static int check_together(const struct sim_options *options)
{
    if ((options->compared.count > 0) + (options->sweep != NULL) + (options->ranked != NULL) > 1)
        return complain(EXIT_USAGE, "use one of --compare, --sweep and --rank-items at a time; --with goes with any");
    if (options->common.seconds > MOST_SECONDS)
        return complain(EXIT_USAGE, "--seconds can be at most %d in a simulation", MOST_SECONDS);
    if (options->common.seed > LARGEST_SEED - options->runs + 1)
        return complain(EXIT_USAGE, "a simulation's seeds go up to %llu", (unsigned long long)LARGEST_SEED);
    if (options->ranked && options->common.path_count > 1)
        return complain(EXIT_USAGE, "sim takes one encounter; to rank some items, write --rank-items=A,B");
    return EXIT_PASSED;
}

static int read_and_run(int count, char **arguments, bool merges, struct sim_options *options)
{
    int index = 0;
    for (int letter; (letter = getopt_long(count, arguments, "h", long_options, &index)) != -1;) {
        if (letter == '?')
            return complain(EXIT_USAGE, "see onhit sim --help");
        if (letter == 'h') {
            fputs(help, stdout);
            return EXIT_PASSED;
        }
        if (merges && !strchr(merge_letters, letter))
            return complain(EXIT_USAGE, "merge does not take --%s; see onhit merge --help", long_options[index].name);
        if (read_sim_option(letter, options) != EXIT_PASSED)
            return EXIT_USAGE;
    }
    options->common.paths = arguments + optind + 1;
    options->common.path_count = count - optind - 1;
    if (check_together(options) != EXIT_PASSED)
        return EXIT_USAGE;
    return merges ? merge_command(options) : sim_command(options);
}

bool run_sim_or_merge(int count, char **arguments, int *status)
{
    int word = 1;
    while (word < count && arguments[word][0] == '-')
        word += strcmp(arguments[word], "--project") == 0 ? 2 : 1;
    bool merges = word < count && strcmp(arguments[word], "merge") == 0;
    if (!merges && (word >= count || strcmp(arguments[word], "sim") != 0))
        return false;
    struct sim_options options = {
        .common = default_options(arguments[0]), .runs = 1000, .threads = uv_available_parallelism()};
    *status = read_and_run(count, arguments, merges, &options);
    free_file_list(&options.compared);
    return true;
}
