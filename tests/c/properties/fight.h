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

enum { WITNESSED_EFFECTS = 7 };

typedef struct fight {
    oh_world *world;
    host host;
    FILE *transcript; /* NULL to keep none. */
    bool wordless;    /* Leaves out what names the form of a rule: the text of errors. */
    bool any_rules;   /* Takes names from the rules in force, and not from the grammar. */
    bool starved;     /* A question ran out of memory. */
    bool met_limit;   /* An error said that a limit was reached. */
    /* By a unit's number and an effect: its OnApply runs less its OnRemove runs. */
    int16_t begun[MOST_UNITS][WITNESSED_EFFECTS];
} fight;

/* Each line of a transcript starts with one of these. */
enum { LINE_CALL = '>', LINE_EVENT = 'e', LINE_TERM = 't', LINE_HASH = '#' };

/* runner.c */
_Noreturn void property_fails(const char *format, ...) __attribute__((format(printf, 1, 2)));
#define REQUIRE(condition, ...) ((condition) ? (void)0 : property_fails(__VA_ARGS__))
#define MUST(call) REQUIRE((call) == OH_OK, "%s:%d: %s failed", __FILE__, __LINE__, #call)

/* calls.c */
/* Makes the host call of this turn. */
oh_status fight_call(fight *f, dice *d);
/* Adds the new ones to those that the host has seen. */
void remember_units(fight *f);

/* transcript.c */
void fight_note(fight *f, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Takes the waiting events, checks them and writes them down. Returns how many there were. */
uint32_t fight_poll(fight *f);
/* Compares the lines that start with one of `kinds`. */
void require_same_lines(const char *expected, const char *actual, const char *kinds);

/* soundness.c: these hold under any rules. */
void require_whole_events(oh_events events);
/* The tag and each of its parents is counted once for each grant. */
void require_tags_counted(oh_world *world, oh_unit unit, const char *name);
void require_sound_world(oh_world *world);

/* invariants.c: these hold under the grammar's rules. */
void require_hit_adds_up(const oh_term *terms, uint32_t count, double amount, double dealt);
void require_sound_units(fight *f);
/* A load works out all that is derived afresh, and so must find the same values and the same handles in use. */
void require_same_when_rebuilt(fight *f);
/* Ends everything in the world, and requires every unit's handle to have gone stale. */
void require_nothing_lingers(fight *f);

/* witnesses.c */
/* Lua that adds modifiers, tags and rules whose effect is known here to the definitions that follow it. */
extern const char witness_script[];
void witness_hear(fight *f, const oh_event *event);
void require_witnesses_agree(fight *f);

#endif
