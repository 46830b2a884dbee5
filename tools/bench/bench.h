/* The benchmark. It uses the public header only, with default settings, and verifies each pass by a checksum. */
#ifndef ONHIT_BENCH_H
#define ONHIT_BENCH_H

#include <onhit.h>

#include <stdio.h>

/* One pass. It brackets the part to time with start_clock() and stop_clock(). */
struct pass {
    double nanoseconds;
    double operations;
    double value; /* Set by a workload that measures something other than time. */
    double checksum;
    double expected; /* Set by a workload whose checksum follows from what it did. */
    double started;
};

struct workload {
    const char *name;
    const char *unit; /* "ns", "us", "ms", "bytes", "calls" or "/s" */
    void (*run)(struct pass *pass, const struct workload *workload);
    double checksum;
    double size;
    const char *variant;
};

/* Each list ends with an empty entry. */
extern const struct workload core_workloads[], game_workloads[], net_workloads[], baseline_workloads[],
    verb_workloads[], crowd_workloads[], scale_workloads[];

/* game.c */
void horde_frames(struct pass *pass, const struct workload *workload);
void load_definitions(struct pass *pass, const struct workload *workload);

/* support.c: anything that goes wrong ends the program. */
double clock_nanoseconds(void);
void start_clock(struct pass *pass);
void stop_clock(struct pass *pass, double operations);
_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void must(const oh_world *world, oh_status status);
void *allocate(size_t count, size_t size);
/* The path of a file in the source tree. Valid until the next call. */
const char *source_path(const char *path);
oh_rules *load(const oh_rules_def *def);
/* The sample game, and `extra` unless that is NULL. */
oh_rules *load_game(const oh_source *extra);
/* As a game that reloads does. */
oh_rules *load_game_after(const oh_rules *previous, const oh_source *extra);
/* A stand-alone file under tools/bench/rules/, loaded once and kept. */
oh_rules *bench_rules(const char *file);
void release_bench_rules(void);
oh_world *create_world(oh_rules *rules, const oh_world_def *def);
/* Fails if a rule raised an error. */
void destroy_world(oh_world *world);
/* For the caller to free. */
oh_unit *spawn_units(oh_world *world, const char *kind, uint32_t count);
oh_definition definition(const oh_world *world, const char *name);
double sum_of(oh_world *world, const oh_unit *units, uint32_t count, const char *attribute);

struct meter {
    size_t bytes, calls;
};

oh_allocator metered_allocator(struct meter *meter);

#endif
