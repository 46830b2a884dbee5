/* What the suites share: a world on the arena's rules, an allocator that keeps count, and short ways to ask. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include "../dice.h"

#include <check.h>
#include <math.h>
#include <onhit.h>
#include <stdlib.h>
#include <string.h>

/* Declares a test, and adds it to the suite named after its file. */
#define TEST(name)                                                                                                     \
    static void name(int iteration);                                                                                   \
    __attribute__((constructor)) static void register_##name(void)                                                     \
    {                                                                                                                  \
        static const TTest test = {#name, name, __FILE__, __LINE__};                                                   \
        register_test(&test);                                                                                          \
    }                                                                                                                  \
    static void name(int iteration __attribute__((unused)))

void register_test(const TTest *test);

#define OK(call) ck_assert_str_eq(oh_status_name(call), "ok")
#define GIVES(status, call) ck_assert_str_eq(oh_status_name(call), oh_status_name(status))
#define REFUSED(reason, call) check_refusal(call, reason)
#define NEAR(actual, expected) ck_assert_double_eq_tol(actual, expected, 1e-9)
#define SAYS(text, part) ck_assert_msg(strstr(text, part), "\"%s\" does not say \"%s\"", text, part)
/* For long loops: Check reports each assertion that passes to its runner. */
#define QUIETLY(condition, ...) ((condition) ? (void)0 : (void)ck_abort_msg(__VA_ARGS__))

typedef struct ledger {
    size_t bytes, requests; /* Held now; and calls that asked for more. */
    size_t refuse_from;     /* The first request to refuse, counted from 1; 0 for none. */
    size_t refuse_until;    /* The last. */
} ledger;

/* Made before each test. Afterwards they are freed, and the ledger must be back at 0. */
extern ledger memory;
extern oh_rules *rules;
extern oh_world *world;
/* Another program with this runner sets these before main(). */
extern const char *project_folder;
extern void (*after_test)(void);

/* It checks the old size of every block. */
oh_allocator counted_by(ledger *book);
/* Runs `attempt` with its first request refused, then its second and so on, until one run has no refusal. Each
 * request is refused once alone, and once with all that follow. A leak shows when the test ends. */
void refuse_each_request(void (*attempt)(void));
oh_source text_source(const char *path, const char *text);
/* The arena with these definitions in place of its own. The caller releases it. */
oh_rules *patched(const char *text);
/* Reloads the world with such rules. The caller destroys the report. */
oh_report *reload_with(const char *text);
void add_rules(const char *text);
/* Replaces the world with an empty one. */
void use_space(oh_space space);
/* All its entries' text, valid until the next call. It destroys the report. */
const char *read_out(oh_report *report);
void check_refusal(oh_status status, oh_reason reason);

oh_unit spawn_at(const char *kind, double x, double y);
oh_unit spawn(const char *kind);
oh_definition named(const char *name);
oh_attribute attribute(const char *name);
oh_tag tag(const char *name);
oh_skill skill(const char *name);
double get(oh_unit unit, const char *name);
uint32_t stacks(oh_unit unit, const char *name);
uint32_t charges(oh_unit unit, const char *name);
oh_instance apply(oh_unit unit, const char *effect);
oh_instance give(oh_unit unit, const char *item);
oh_hit hit(oh_unit source, oh_unit target, double amount);
oh_unit_info about(oh_unit unit);
oh_instance_info about_instance(oh_instance instance);
oh_field field_of(oh_instance instance, const char *name);
void advance(double seconds);
uint64_t hash_of(oh_world *of);
/* Saves the world, and loads it again. */
void expect_the_same_hash_once_loaded(void);
/* The ability in its Primary slot, or "". */
const char *primary_of(oh_unit unit);
/* Takes the waiting events, and gives the first of this type. */
const oh_event *take_event(oh_event_type type);
const oh_event *find_event(oh_events events, oh_event_type type);

#endif
