/* The onhit command. It uses the public header only, so whatever it does a game can do. */
#ifndef ONHIT_CLI_H
#define ONHIT_CLI_H

#include <onhit.h>

#include <limits.h>
#include <stdio.h>

#define COUNT(array) ((uint32_t)(sizeof(array) / sizeof((array)[0])))

enum { EXIT_PASSED = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };
enum { DEFAULT_SECONDS = 600, MOST_CHANGES = 256, MOST_SEATS = 64 };

struct address {
    char host[256];
    uint32_t port;
};

struct options {
    const char *program; /* As it was typed, for commands that the user can paste. */
    char **paths;
    int path_count;
    const char *project, *filter, *junit, *encounter;
    const char *changes[MOST_CHANGES];
    int change_count;
    const char *stacks, *level;
    uint64_t seed;
    double seconds;
    long port;
    bool no_open, explain, json, watch;
    const char *record, *scenario;
    oh_time from, to;
    bool log, trust;
    bool seeded, joins;
    struct address address; /* To listen on, or to join. */
    uint32_t players;
    double lag, jitter, loss; /* Milliseconds, and per cent. */
};

/* options.c */
struct options default_options(const char *program);
/* Takes in the option that getopt has just read. Returns an exit status. */
int read_option(int letter, struct options *options);
/* Whether the text is a finite number. */
bool read_number(const char *text, double *number);
/* Whether the text up to the character `last` is a whole number in this range. */
bool read_whole(const char *text, char last, uint64_t least, uint64_t most, uint64_t *number);

/* Each returns the exit status. */
int play_command(const struct options *options);
int serve_command(const struct options *options);
int run_command(const struct options *options);
int test_command(const struct options *options);
int check_command(const struct options *options);
int replay_command(const struct options *options);
int new_command(const struct options *options);
int describe_command(const struct options *options);
int types_command(const struct options *options);
int reference_command(const struct options *options);
int import_tags_command(const struct options *options);
/* Runs the command, and again after each save, until it is interrupted. */
int watch_command(const struct options *options, int (*command)(const struct options *));

/* files.c */
bool is_folder(const char *path);
bool exists(const char *folder, const char *name);
bool is_script(const char *name);
/* Whether the name is that of a script or a sheet. */
bool is_read_by_rules(const char *name);
/* False if it does not fit. */
bool join_path(char joined[PATH_MAX], const char *folder, const char *name);
/* The next four say why when they fail. */
/* For the caller to free. `too_large` is what to say of a file of more than `most` bytes. */
char *read_whole_file(const char *path, size_t most, const char *too_large, size_t *size);
/* Closes a stream, which is NULL if it could not be opened, and returns whether all was written. */
bool finish_writing(FILE *stream, const char *path);
/* These make the folders on the way too, and fail if the file is already there. */
bool create_file(const char *folder, const char *name, const char *text);
bool create_binary_file(const char *folder, const char *name, const char *bytes, size_t size);

typedef struct file_list {
    char **paths;
    size_t count;
} file_list;

void add_path(file_list *list, const char *path);
void free_file_list(file_list *list);

/* project.c */
struct project {
    bool found;
    char folder[PATH_MAX]; /* From the current folder where that is shorter. */
};

/* The project that --project names, or else the one around `path`, or around the current folder if that is NULL. */
struct project find_project(const struct options *options, const char *path);
/* The same, but says so and returns false if there is none. */
bool need_project(const struct options *options, struct project *project);
/* `file` may be NULL. NULL after a mistake; the report is the caller's to destroy either way. */
oh_rules *load_rules(const struct project *project, const char *file, oh_report **report);
/* The same, and quicker for the files that `previous`, which may be NULL, has too. */
oh_rules *load_rules_after(const oh_rules *previous, const struct project *project, const char *file,
                           oh_report **report);
bool matches_filter(const struct options *options, const char *name);
bool is_project(const char *folder);
/* False if either was not found. */
bool is_same_project(const struct project *a, const struct project *b);
/* Adds a file, or the .lua files under a folder in order of name. False, having said so, if there is no such path. */
bool add_scenario_files(file_list *list, const char *path);
/* Adds those under the project's tests/. False, having said so, if that cannot be read. */
bool add_test_files(file_list *files, const struct project *project);

/* units.c */
/* The world's lists end with its next call, so a loop that makes calls needs a copy. The caller frees it. */
void *copy_list(const void *items, uint32_t count, size_t size);
/* Fills in as many as there are, up to `most`. */
void oldest_with_abilities(oh_world *world, oh_unit *found, uint32_t most);

/* output.c */
enum colour { PLAIN, BOLD, FAINT, RED, GREEN, YELLOW, MAGENTA, CYAN };

/* The escape that switches to a colour, or "" if the stream should have none. */
const char *ink(FILE *stream, enum colour colour);
/* Writes scripts' text with its control characters, but for newlines, made harmless. */
void put_text(FILE *stream, const char *text);
/* The same, as a writer. */
oh_writer stream_writer(FILE *stream);
/* "s", or "" for 1. */
const char *plural(double count);
/* For the caller to free. */
char *format_text(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* A copy that is valid UTF-8, for the caller to free. */
char *valid_utf8(const char *text);
/* As one word for a shell. */
void put_shell_word(FILE *stream, const char *word);
/* With a path that leads from the current folder to the file. */
void print_diagnostic(FILE *stream, const struct project *project, const oh_diagnostic *diagnostic);
void print_report(FILE *stream, const struct project *project, const oh_report *report);
/* Says "onhit: ..." on standard error, and returns `status`. */
int complain(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Ends the program if `block` is NULL. */
void *need_memory(void *block);
/* Ends the program if memory ran out. */
bool succeeded(oh_status status);
/* Whether the event tells that the world passed a limit, as a fight that runs away will again on each step. */
bool tells_of_runaway(const oh_event *event);

/* log_text.c */
typedef struct text_log {
    FILE *stream;
    bool explain;
} text_log;

/* The events that a combat log shows. */
uint32_t logged_events(bool explain);
void log_text_events(void *log, oh_events events);
void log_text_print(void *log, oh_time time, const char *text);

/* log_json.c: one object to a line, on standard output. */
typedef struct json_log {
    bool explain;
    int64_t written; /* Events so far, which gives each its id. */
} json_log;

void log_json_events(void *log, oh_events events);
void log_json_print(void *log, oh_time time, const char *text);
void log_json_scenario(const oh_scenario_info *scenario, uint64_t seed);
void log_json_report(const oh_report *report);
void log_json_result(const char *name, bool passed);

/* junit.c */
struct junit {
    FILE *cases;
    char *text;
    size_t size;
    int tests, failures;
};

void junit_begin(struct junit *junit);
/* `failure` is NULL for a pass. */
void junit_add(struct junit *junit, const char *file, const oh_scenario_info *scenario, const char *failure);
/* False, having said so, if the file could not be written. `path` may be NULL. */
bool junit_end(struct junit *junit, const char *path);

#endif
