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
    return (struct options){.program = program, .seed = 1, .seconds = DEFAULT_SECONDS, .to = OH_FOREVER, .players = 2};
}

static int read_moment(oh_time *moment)
{
    double seconds;
    if (!read_number(optarg, &seconds) || seconds < 0)
        return complain(EXIT_USAGE, "--from and --to take seconds, but got '%s'", optarg);
    *moment = oh_time_from_seconds(seconds);
    return EXIT_PASSED;
}

/* HOST:PORT, of which --listen may leave out the port. */
static int read_address(struct options *options, bool joins)
{
    struct address *address = &options->address;
    size_t size = strcspn(optarg, ":");
    uint64_t port = 0;
    bool sound = size && size < sizeof address->host &&
                 (optarg[size] ? read_whole(optarg + size + 1, '\0', joins, UINT16_MAX, &port) : !joins);
    if (!sound)
        return complain(EXIT_USAGE, "%s, but got '%s'",
                        joins ? "--join takes HOST:PORT"
                              : "--listen takes an IPv4 address such as 0.0.0.0, or ADDRESS:PORT",
                        optarg);
    *address = (struct address){.port = (uint32_t)port};
    memcpy(address->host, optarg, size);
    options->joins = joins;
    return EXIT_PASSED;
}

static int read_line_fault(const char *name, const char *unit, double most, double *value)
{
    char *end;
    *value = strtod(optarg, &end);
    if (end == optarg || (*end && strcmp(end, unit) != 0) || !(*value >= 0 && *value <= most))
        return complain(EXIT_USAGE, "--%s takes a number from 0 to %g, in %s, but got '%s'", name, most, unit, optarg);
    return EXIT_PASSED;
}

int read_option(int letter, struct options *options)
{
    uint64_t port;
    uint64_t players;
    switch (letter) {
    case 's':
        options->seeded = true;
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
    case 'J':
    case 'I':
        return read_address(options, letter == 'J');
    case 'Y':
        if (!read_whole(optarg, '\0', 1, MOST_SEATS, &players))
            return complain(EXIT_USAGE, "--players takes a whole number from 1 to %d, but got '%s'", MOST_SEATS,
                            optarg);
        options->players = (uint32_t)players;
        break;
    case '<':
        return read_line_fault("lag", "ms", 1000, &options->lag);
    case '~':
        return read_line_fault("jitter", "ms", 1000, &options->jitter);
    case '%':
        return read_line_fault("loss", "%", 90, &options->loss);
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
        options->trust |= letter == 'T';
        options->json |= letter == 'j';
    }
    return EXIT_PASSED;
}
