/* A byte that picks the rules, and then the body of a save. A world that loads is played on. */
#include "../c/properties/grammar.h"
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

enum { RULE_SETS = 8 };

static oh_rules *rules_numbered(unsigned number)
{
    static oh_rules *made[RULE_SETS];
    oh_rules **rules = &made[number %= RULE_SETS];
    if (!*rules && number) {
        char *script = random_rules(number, number % 2 ? FORM_MIXED : FORM_COMPILED, false);
        oh_source sources[] = {low_limits(), {"random.lua", script, strlen(script)}};
        MUST(oh_rules_load(&(oh_rules_def){.sources = sources, .source_count = 2}, rules, NULL));
        free(script);
    }
    return *rules = *rules ? *rules : fixture_rules();
}

static bool try_save(const char *data, size_t size)
{
    if (!size)
        return false;
    unsigned choice = (unsigned char)*data;
    oh_world *world = oh_world_create(rules_numbered(choice), NULL);
    text file = sealed("\x89OHSAV\r\n", data + 1, size - 1);
    uint64_t before;
    uint64_t after;
    oh_report *report;
    MUST(oh_world_hash(world, &before));
    oh_status status = oh_world_load(world, file.data, file.size, &report);
    free(file.data);
    require_report_fits(report, status);
    MUST(oh_world_hash(world, &after));
    REQUIRE(status == OH_OK || before == after, "a refused save changed the world");
    if (status == OH_OK)
        play_on(world, size, 8);
    if (status == OH_OK && choice >= RULE_SETS) {
        MUST(oh_world_reload(world, rules_numbered(choice / RULE_SETS), NULL));
        play_on(world, size, 4);
    }
    oh_world_destroy(world);
    return status == OH_OK;
}

static void add_save(oh_world *world, char rules)
{
    oh_bytes *save;
    MUST(oh_world_save(world, &save));
    add_unsealed_seed((text){&rules, 1}, save);
}

static void make_seeds(void)
{
    text fixture = read_file(SOURCE_ROOT "/tests/saves/fixtures/version-1.ohsave");
    oh_world *world = oh_world_create(rules_numbered(0), NULL);
    MUST(oh_world_load(world, fixture.data, fixture.size, NULL));
    add_save(world, 0);
    oh_world_destroy(world);
    free(fixture.data);
    for (unsigned seed = 0; seed < 6 * RULE_SETS; seed++) {
        unsigned number = seed % 3 ? seed % RULE_SETS : 0;
        world = oh_world_create(rules_numbered(number), &(oh_world_def){.explain = true});
        stir(world, seed, 12 + seed);
        add_save(world, (char)(seed % 5 ? number : seed));
        oh_world_destroy(world);
    }
}

/* The fingerprints of the rules come first, and only make notes. */
static size_t summaries_size(const char *data, size_t size)
{
    enum { FINGERPRINT_AND_FLAG = 9 };
    size_t at = 2;
    for (unsigned count = size > at ? (unsigned char)data[1] : 0; count && at < size; count--) {
        at += strnlen(data + at, size - at) + 1;
        at += (at < size ? strnlen(data + at, size - at) : 0) + 1 + FINGERPRINT_AND_FLAG;
    }
    return at < size ? at : 0;
}

const fuzz_target saves_target = {try_save, make_seeds,
                                  EDGES " E1 E2 E3 E4 E5 I1 I2 I3 I4 A1 A2 A3 Z1 Z2 P1 P2 U1 U2 U3 Burn Giant Torch",
                                  .dull_part = summaries_size};
