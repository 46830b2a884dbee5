/* The values of the options that the commands share. */
#include "cli.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool read_number(const char *text, double *number)
{
    char *end;
    *number = strtod(text, &end);
    return end != text && !end[strspn(end, " ")] && isfinite(*number);
}

bool read_whole(const char *text, char last, uint64_t least, uint64_t most, uint64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    return !errno && *text >= '0' && *text <= '9' && *end == last && *number >= least && *number <= most;
}

struct options default_options(const char *program)
{
    return (struct options){.program = program, .seed = 1, .seconds = DEFAULT_SECONDS, .to = OH_FOREVER};
}

static int read_moment(oh_time *moment)
{
    double seconds;
    if (!read_number(optarg, &seconds) || seconds < 0)
        return complain(EXIT_USAGE, "--from and --to take seconds, but got '%s'", optarg);
    *moment = oh_time_from_seconds(seconds);
    return EXIT_PASSED;
}

int read_option(int letter, struct options *options)
{
    uint64_t port;
    switch (letter) {
    case 's':
        if (!read_whole(optarg, '\0', 0, UINT64_MAX, &options->seed))
            return complain(EXIT_USAGE, "--seed takes a whole number that is not negative, but got '%s'", optarg);
        break;
    case 't':
        if (!read_number(optarg, &options->seconds) || options->seconds <= 0 || options->seconds > 1e9)
            return complain(EXIT_USAGE, "--seconds takes a number above 0, but got '%s'", optarg);
        break;
    case 'W':
        if (options->change_count == MOST_CHANGES)
            return complain(EXIT_USAGE, "--with can be given at most %d times", MOST_CHANGES);
        options->changes[options->change_count++] = optarg;
        break;
    case 'P':
        if (!read_whole(optarg, '\0', 0, UINT16_MAX, &port))
            return complain(EXIT_USAGE, "--port takes a whole number from 0 to 65535, but got '%s'", optarg);
        options->port = (long)port;
        break;
    case 'p':
        options->project = optarg;
        if (!is_folder(optarg))
            return complain(EXIT_USAGE, "--project: there is no folder '%s'", optarg);
        if (!is_project(optarg))
            return complain(EXIT_USAGE, "--project: '%s' has no onhit.lua; add one, which may be empty", optarg);
        break;
    case 'f':
        options->filter = optarg;
        break;
    case 'e':
        options->encounter = optarg;
        break;
    case 'R':
        options->record = optarg;
        break;
    case 'N':
        options->scenario = optarg;
        break;
    case '[':
    case ']':
        return read_moment(letter == '[' ? &options->from : &options->to);
    case 'K':
    case 'V':
        *(letter == 'K' ? &options->stacks : &options->level) = optarg;
        break;
    case 'u':
        options->junit = optarg;
        if (is_read_by_rules(optarg))
            return complain(EXIT_USAGE, "--junit would write over '%s'; give it a name such as results.xml", optarg);
        break;
    default:
        options->no_open |= letter == 'O';
        options->watch |= letter == 'w';
        options->explain |= letter == 'x';
        options->log |= letter == 'L';
        options->json |= letter == 'j';
    }
    return EXIT_PASSED;
}
