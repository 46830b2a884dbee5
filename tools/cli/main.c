/* Reading the command line. */
#include "../sim/commands.h"
#include "cli.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "onhit: run, test and check combat rules.\n"
    "\n"
    "Usage:\n"
    "  onhit play [ENCOUNTER]      fight in the browser, and edit the rules as you play\n"
    "  onhit serve ENCOUNTER       run a fight for others to join\n"
    "  onhit play --join HOST:PORT join one\n"
    "  onhit run FILE              play a file's scenarios and print the combat log\n"
    "  onhit run --encounter NAME  let an encounter play itself\n"
    "  onhit test [PATH...]        run scenarios quietly (the project's tests/ by default)\n"
    "  onhit check [PATH...]       report every mistake in the project and its scenario files\n"
    "  onhit sim ENCOUNTER         play many fights and report; see onhit sim --help\n"
    "  onhit merge FILE...         combine a simulation's shards into one report\n"
    "  onhit replay FILE           play a recording, and say where it first differs\n"
    "  onhit describe NAME         print a tooltip; takes --stacks N and --level N\n"
    "  onhit new DIR               start a project\n"
    "  onhit types                 write definitions for the editor's completion and checks\n"
    "  onhit import-tags FILE.ini  print a tags declaration for an Unreal tag list\n"
    "  onhit reference             print every key, event and verb of the language\n"
    "\n"
    "Options:\n"
    "  --project DIR   use this project, not the one around the file or the current folder\n"
    "  --watch         go again on each save\n"
    "  --seed N        seed the random streams (play, run, test: 1 by default; serve: a secret one)\n"
    "  --filter TEXT   only scenarios with this in their name (run, test)\n"
    "  --explain       break each hit into its terms, and show skipped rules (run)\n"
    "  --json          print JSON Lines (run, check)\n"
    "  --seconds N     stop an encounter after this much game time (run; the default is 600)\n"
    "  --with CHANGE   change an item, a number or a file first, as sim does (run)\n"
    "  --junit FILE    also write the results as JUnit XML (test)\n"
    "  --record FILE   keep a recording of an encounter (run)\n"
    "  --log           print the combat log; --explain works too (replay)\n"
    "  --scenario NAME print the play as a scenario; see also --from N and --to N (replay)\n"
    "  --trust         let a recording's or a server's scripts set their own limits (replay, play --join)\n"
    "  --port N        listen on this port (play, serve; the default is any free one)\n"
    "  --listen HOST   take players on this address, such as 0.0.0.0 (serve; the default is loopback)\n"
    "  --players N     give this many players a unit; others watch (serve; the default is 2)\n"
    "  --lag MS        add this much to the round trip (serve, play --join)\n"
    "  --jitter MS     delay each packet by up to this much more (serve, play --join)\n"
    "  --loss PERCENT  lose this many packets in a hundred, each way (serve, play --join)\n"
    "  --no-open       only print the address (play)\n"
    "  --help, --version\n"
    "\n"
    "Examples:\n"
    "  onhit run tests/demo.lua --explain\n"
    "  onhit run tests/demo.lua --watch\n"
    "  onhit test --filter guardian --junit results.xml\n"
    "\n"
    "Exit status: 0 if all is well, 1 for a mistake or a failed scenario, 2 for wrong usage.\n"
    "Colour is used only on a terminal, and never when NO_COLOR is set.\n";

static const struct option long_options[] = {{"project", required_argument, NULL, 'p'},
                                             {"watch", no_argument, NULL, 'w'},
                                             {"stacks", required_argument, NULL, 'K'},
                                             {"level", required_argument, NULL, 'V'},
                                             {"seed", required_argument, NULL, 's'},
                                             {"filter", required_argument, NULL, 'f'},
                                             {"explain", no_argument, NULL, 'x'},
                                             {"json", no_argument, NULL, 'j'},
                                             {"encounter", required_argument, NULL, 'e'},
                                             {"seconds", required_argument, NULL, 't'},
                                             {"junit", required_argument, NULL, 'u'},
                                             {"help", no_argument, NULL, 'h'},
                                             {"version", no_argument, NULL, 'v'},
                                             {"with", required_argument, NULL, 'W'},
                                             {"record", required_argument, NULL, 'R'},
                                             {"log", no_argument, NULL, 'L'},
                                             {"scenario", required_argument, NULL, 'N'},
                                             {"from", required_argument, NULL, '['},
                                             {"to", required_argument, NULL, ']'},
                                             {"port", required_argument, NULL, 'P'},
                                             {"no-open", no_argument, NULL, 'O'},
                                             {"join", required_argument, NULL, 'J'},
                                             {"listen", required_argument, NULL, 'I'},
                                             {"players", required_argument, NULL, 'Y'},
                                             {"lag", required_argument, NULL, '<'},
                                             {"jitter", required_argument, NULL, '~'},
                                             {"loss", required_argument, NULL, '%'},
                                             {"trust", no_argument, NULL, 'T'},
                                             {NULL, 0, NULL, 0}};

static const struct command {
    const char *name;
    int (*run)(const struct options *);
    const char *options; /* The letters of those that it takes. */
} commands[] = {{"play", play_command, "psPOJ<~%T"},
                {"serve", serve_command, "psPIY<~%"},
                {"run", run_command, "WpwsfxjetR"},
                {"test", test_command, "pwsfu"},
                {"check", check_command, "pwj"},
                {"describe", describe_command, "pwKV"},
                {"new", new_command, ""},
                {"types", types_command, "pw"},
                {"reference", reference_command, ""},
                {"import-tags", import_tags_command, ""},
                {"replay", replay_command, "pxLN[]T"}};

static int dispatch(const char *name, const char *given, const struct options *options)
{
    for (size_t i = 0; i < COUNT(commands); i++) {
        if (strcmp(commands[i].name, name) != 0)
            continue;
        for (const struct option *option = long_options; option->name; option++)
            if (strchr(given, option->val) && !strchr(commands[i].options, option->val))
                return complain(EXIT_USAGE, "%s does not take --%s; see onhit --help", name, option->name);
        return options->watch ? watch_command(options, commands[i].run) : commands[i].run(options);
    }
    return complain(EXIT_USAGE, "there is no command '%s'; see onhit --help", name);
}

static int run(int count, char **arguments)
{
    struct options options = default_options(arguments[0]);
    char given[COUNT(long_options)] = "";
    for (int letter; (letter = getopt_long(count, arguments, "h", long_options, NULL)) != -1;) {
        if (letter == '?')
            return complain(EXIT_USAGE, "see onhit --help");
        if (letter == 'h' || letter == 'v') {
            printf(letter == 'h' ? "%s" : "onhit %s\n", letter == 'h' ? help : oh_version());
            return EXIT_PASSED;
        }
        if (read_option(letter, &options) != EXIT_PASSED)
            return EXIT_USAGE;
        if (!strchr(given, letter))
            given[strlen(given)] = (char)letter;
    }
    if (optind == count) {
        fputs(help, stderr);
        return EXIT_USAGE;
    }
    options.paths = arguments + optind + 1;
    options.path_count = count - optind - 1;
    return dispatch(arguments[optind], given, &options);
}

int main(int count, char **arguments)
{
    int status;
    if (!run_sim_or_merge(count, arguments, &status))
        status = run(count, arguments);
    return fflush(stdout) == 0 && !ferror(stdout) ? status : complain(EXIT_FAILED, "the output could not be written");
}
