/* The Gauntlet, over and over in one world, must not take more and more memory. ONHIT_SOAK_HOURS sets the game time. */
#include "../c/scarcity.h"
#include "game.h"

#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#define FRAME (OH_SECOND / 60)
#define BETWEEN_RELOADS (OH_SECOND * 24 * 3600 / 10000)

enum { PARTS = 8, MIB = 1 << 20 };

typedef struct soak {
    scarcity memory;
    oh_world *world;
    bool reloading;
    oh_time next_reload;
    unsigned fights, reloads;
} soak;

/* Each edition has a name and a number of its own, and deletes an item that everybody holds. */
static oh_rules *load_edition(soak *s)
{
    char script[200];
    int size = snprintf(script, sizeof script,
                        "item 'Edition%u' { everyone = true, modifiers = { { 'MaxHealth', add = %u } },"
                        " OnKill = function(self) self.owner:heal(1) end }",
                        s->reloads, s->reloads % 7);
    oh_rules_def def = oh_default_rules_def();
    def.folder = GAME_FOLDER;
    def.sources = &(oh_source){"items/edition.lua", script, (size_t)size};
    def.source_count = 1;
    def.allocator = (oh_allocator){scarce_resize, &s->memory};
    oh_rules *rules;
    MUST(oh_rules_load(&def, &rules, NULL));
    return rules;
}

static void reload(soak *s)
{
    s->reloads++;
    s->next_reload += BETWEEN_RELOADS;
    oh_rules *rules = load_edition(s);
    MUST(oh_world_reload(s->world, rules, NULL));
    oh_rules_release(rules);
}

static void begin_fight(soak *s)
{
    for (oh_units units; oh_world_units(s->world, &units) == OH_OK && units.count;)
        MUST(oh_unit_despawn(s->world, units.items[0]));
    /* Ponds and mines last for ever, and would pile up. */
    for (oh_instances placed; oh_world_placed(s->world, &placed.items, &placed.count) == OH_OK && placed.count;)
        MUST(oh_instance_remove(s->world, placed.items[0]));
    MUST(oh_world_start(s->world, "Gauntlet", NULL));
    s->fights++;
}

static void play_frame(soak *s)
{
    bool over = false;
    if (oh_world_advance(s->world, FRAME) != OH_OK)
        ck_abort_msg("%s", oh_world_last_error(s->world));
    oh_events events = oh_world_events(s->world);
    for (uint32_t i = 0; i < events.count; i++) {
        if (events.items[i].type == OH_EVENT_ERROR)
            ck_abort_msg("%s", events.items[i].diagnostic->text);
        over |= events.items[i].type == OH_EVENT_ENCOUNTER_ENDED;
    }
    if (over)
        begin_fight(s);
    if (s->reloading && oh_world_now(s->world) >= s->next_reload)
        reload(s);
}

static void print_part(const soak *s)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%5.2f h %5u fights %6u reloads: at most %.3f MiB held, %.1f MiB resident\n",
           oh_time_to_seconds(oh_world_now(s->world)) / 3600, s->fights, s->reloads, (double)s->memory.most_held / MIB,
           (double)usage.ru_maxrss / 1024);
    (void)fflush(stdout);
}

/* A reload builds the state afresh, which would hide a leak within it. So it is also played without. */
START_TEST(memory_stays_flat)
{
    const char *hours = getenv("ONHIT_SOAK_HOURS");
    oh_time length = oh_time_from_seconds(hours ? 3600 * strtod(hours, NULL) : SOAK_SECONDS);
    soak s = {.reloading = _i, .next_reload = BETWEEN_RELOADS};
    oh_rules *rules = load_edition(&s);
    oh_world_def def = {.events = OH_ALL_EVENTS & ~OH_EVENT_BIT(OH_EVENT_RAISED),
                        .explain = true,
                        .allocator = {scarce_resize, &s.memory}};
    s.world = oh_world_create(rules, &def);
    oh_rules_release(rules);
    begin_fight(&s);
    size_t first_half = 0;
    for (int part = 1; part <= PARTS; part++) {
        s.memory.most_held = s.memory.held;
        while (oh_world_now(s.world) < length / PARTS * part)
            play_frame(&s);
        if (hours)
            print_part(&s);
        if (part <= PARTS / 2 && s.memory.most_held > first_half)
            first_half = s.memory.most_held;
        /* A larger fight than any before may double a list or two. */
        ck_assert_uint_le(s.memory.most_held, first_half + MIB / 2);
    }
    ck_assert_uint_gt(s.fights, 1);
    oh_world_destroy(s.world);
    ck_assert_uint_eq(s.memory.held, 0);
}
END_TEST

TCase *soak_tests(void)
{
    TCase *tests = tcase_create("soak");
    tcase_set_timeout(tests, 0);
    tcase_add_loop_test(tests, memory_stays_flat, 0, 2);
    return tests;
}
