/* What the tests of saves and recordings share. Each call fails the test if it cannot do its job. */
#ifndef SAVES_SUPPORT_H
#define SAVES_SUPPORT_H

#include "../c/properties/fight.h"

#include <check.h>

/* Bytes that a test may alter, and frees. */
typedef struct file {
    char *data;
    size_t size;
} file;

enum { VERSION_AT = 8, SIZE_AT = 16, CHECKSUM_AT = 24, HEADER_SIZE = 32 };

/* support.c */
file read_fixture(const char *name);
/* Uses up `bytes`. */
file file_of(oh_bytes *bytes);
file save_of(oh_world *world);
file recording_of(oh_world *world);
/* Makes the header's size and checksum fit the bytes again. */
void reseal(file altered);
/* The text is a whole project. */
oh_rules *rules_from(const char *text);
/* Those in fixtures/rules.lua, with the definitions in `patch` replacing theirs. It may be NULL. */
oh_rules *fixture_rules(const char *patch);
/* Uses up `rules`. */
oh_world *world_under(oh_rules *rules);
void reload(oh_world *world, oh_rules *rules);
uint64_t hash_of(oh_world *world);
double value_of(oh_world *world, oh_unit unit, const char *attribute);
/* Requires an entry with these words, and destroys the report. */
void require_report(oh_report *report, const char *words);
oh_replay *replay_of(file recording);
/* Plays it to its end, and returns the hash there. */
uint64_t require_true_replay(oh_replay *replay);
/* Runs the only scenario in `lua` with the rules in `text`. */
oh_status run_scenario(const char *text, const char *lua);

/* tour.c: a fight under the fixture's rules, in a host's space. */
typedef struct tour {
    oh_world *world;
    oh_unit hero, foe;
} tour;

/* `allocator` may be NULL. Without `space` the world has its own. */
tour tour_create(bool space, const oh_allocator *allocator);
/* Leaves the world holding something of every part of a save. */
void tour_first_half(tour *t);
/* The two halves make every call that changes a world, but for those below. */
void tour_second_half(tour *t);
/* A reload, a restore and a load. */
void tour_detours(tour *t);

/* Each file's tests. */
TCase *save_tests(void);
TCase *old_state_tests(void);
TCase *recording_tests(void);
TCase *scenario_tests(void);
TCase *fixture_tests(void);
TCase *forgery_tests(void);
TCase *random_tests(int first_seed, int seeds);
/* fixtures.c: writes the two files, which must not be there yet. */
void make_fixtures(const char *folder);

#endif
