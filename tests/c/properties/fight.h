/* A seeded fight: random host calls at random times, and a transcript of all that came of them. */
#ifndef FIGHT_H
#define FIGHT_H

#include "../dice.h"

#include <onhit.h>
#include <stdio.h>

enum { FIGHT_TURNS = 70, MOST_UNITS = 512 };

/* What the host remembers. It is copied with each snapshot. */
typedef struct host {
    uint64_t seed;
    uint32_t turn;
    oh_unit units[MOST_UNITS]; /* Every unit that it has seen, gone or not. */
    uint32_t unit_count;
} host;

typedef struct fight {
    oh_world *world;
    host host;
    FILE *transcript; /* NULL to keep none. */
    bool wordless;    /* Leaves out what names the form of a rule: the text of errors. */
    bool met_limit;   /* An error said that a limit was reached. */
} fight;

/* Each line of a transcript starts with one of these. */
enum { LINE_CALL = '>', LINE_EVENT = 'e', LINE_TERM = 't', LINE_HASH = '#' };

/* Prints the cause, the seed and the rules, and fails the test. */
_Noreturn void property_fails(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define REQUIRE(condition, ...) ((condition) ? (void)0 : property_fails(__VA_ARGS__))
#define MUST(call) REQUIRE((call) == OH_OK, "%s:%d: %s failed", __FILE__, __LINE__, #call)

/* calls.c */
/* Makes the host call of this turn. */
void fight_call(fight *f, dice *d);

/* transcript.c */
void fight_note(fight *f, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Takes the waiting events, checks them and writes them down. Returns how many there were. */
uint32_t fight_poll(fight *f);
/* Compares the lines that start with one of `kinds`. */
void require_same_lines(const char *expected, const char *actual, const char *kinds);

/* invariants.c */
void require_hit_adds_up(const oh_term *terms, uint32_t count, double amount, double dealt);
void require_sound_units(fight *f);
/* Ends everything in the world, and requires every unit's handle to have gone stale. */
void require_nothing_lingers(fight *f);

#endif
