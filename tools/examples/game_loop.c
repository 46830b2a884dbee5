/* A game loop that moves its units itself, and reloads its rules whenever a file is saved.
 *
 *     onhit new my-game
 *     cc game_loop.c $(pkg-config --cflags --libs onhit) -lm -o game_loop
 *     ./game_loop my-game           plays in real time; edit my-game/abilities/slash.lua meanwhile
 *     ./game_loop my-game --step    waits for Enter after each second
 */
#ifndef _XOPEN_SOURCE
#define _XOPEN_SOURCE 700 /* NOLINT(bugprone-reserved-identifier): it asks for nftw() and nanosleep(). */
#endif

#include <onhit.h>

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { FRAMES_A_SECOND = 60, MOST_UNITS = 64 };

static void write_log(void *stream, const oh_diagnostic *diagnostic)
{
    fprintf(stream, "%s\n", diagnostic->text);
}

static void must(const oh_world *world, oh_status status)
{
    if (status != OH_OK) {
        fprintf(stderr, "%s: %s\n", oh_status_name(status), oh_world_last_error(world));
        exit(EXIT_FAILURE);
    }
}

/* NULL after a mistake, which the log has heard. */
static oh_rules *load(const char *folder)
{
    oh_rules_def def = oh_default_rules_def();
    def.folder = folder;
    def.log = (oh_logger){write_log, stdout};
    oh_rules *rules;
    oh_rules_load(&def, &rules, NULL);
    return rules;
}

/* A stand-in for your engine's file watcher: a number that changes with each save. */
static uint64_t stamp;

static int add_to_stamp(const char *path, const struct stat *file, int kind, struct FTW *place)
{
    (void)path, (void)place;
    if (kind != FTW_NS)
        stamp += (uint64_t)file->st_mtim.tv_sec * 1000000000 + file->st_mtim.tv_nsec + file->st_size;
    return 0;
}

static bool files_changed(const char *folder)
{
    uint64_t before = stamp;
    stamp = 0;
    nftw(folder, add_to_stamp, 16, 0);
    return stamp != before;
}

/* After a mistake the fight goes on under the old rules. */
static void reload(oh_world *world, const char *folder)
{
    oh_rules *rules = load(folder);
    if (rules)
        oh_world_reload(world, rules, NULL);
    oh_rules_release(rules);
}

/* The rules say whom a unit wants to reach. How it gets there is the game's business. */
static void steer(oh_world *world, oh_unit unit)
{
    oh_unit_info self;
    oh_unit_info goal;
    if (oh_unit_describe(world, unit, &self) != OH_OK || !self.alive || !self.goal.id)
        return;
    must(world, oh_unit_describe(world, self.goal, &goal));
    oh_vec3 way = {goal.at.x - self.at.x, goal.at.y - self.at.y, 0};
    double distance = hypot(way.x, way.y);
    if (distance <= self.goal_distance)
        return;
    double part = fmin(self.speed / FRAMES_A_SECOND / distance, 1);
    oh_vec3 at = {self.at.x + way.x * part, self.at.y + way.y * part, self.at.z};
    must(world, oh_unit_move(world, unit, &at, &way));
}

static void move_units(oh_world *world)
{
    oh_units list;
    must(world, oh_world_units(world, &list));
    /* The list is the world's, so it is copied before the world is called again. */
    oh_unit units[MOST_UNITS];
    uint32_t count = list.count < MOST_UNITS ? list.count : MOST_UNITS;
    memcpy(units, list.items, count * sizeof units[0]);
    for (uint32_t i = 0; i < count; i++)
        steer(world, units[i]);
}

static void present(oh_events events)
{
    for (uint32_t i = 0; i < events.count; i++) {
        const oh_event *event = &events.items[i];
        if (event->type == OH_EVENT_HIT)
            printf("%s hits %s for %g\n", event->source_kind, event->unit_kind, event->dealt);
        else if (event->type == OH_EVENT_DEATH)
            printf("%s dies\n", event->unit_kind);
        else if (event->type == OH_EVENT_ENCOUNTER_ENDED)
            printf("%s: %s\n", event->name, oh_reason_name((oh_reason)event->reason));
    }
}

static void wait_for_frame(int frame, bool steps)
{
    bool pauses = steps && frame % FRAMES_A_SECOND == 0;
    if (pauses)
        printf("-- %d s\n", frame / FRAMES_A_SECOND);
    fflush(stdout);
    if (pauses)
        getchar();
    else if (!steps)
        nanosleep(&(struct timespec){.tv_nsec = 1000000000 / FRAMES_A_SECOND}, NULL);
}

int main(int count, char **arguments)
{
    bool steps = count == 3 && strcmp(arguments[2], "--step") == 0;
    if (count != 2 && !steps) {
        fputs("Usage: game_loop PROJECT [--step]\n", stderr);
        return EXIT_FAILURE;
    }
    const char *folder = arguments[1];
    files_changed(folder);
    oh_rules *rules = load(folder);
    oh_world_def def = oh_default_world_def();
    def.events = OH_EVENT_BIT(OH_EVENT_HIT) | OH_EVENT_BIT(OH_EVENT_DEATH) | OH_EVENT_BIT(OH_EVENT_ENCOUNTER_ENDED);
    def.space.moves_units = true;
    def.log = (oh_logger){write_log, stdout};
    oh_world *world = oh_world_create(rules, &def);
    oh_rules_release(rules); /* The world holds its own share. */
    if (!world)
        return EXIT_FAILURE;

    oh_instance fight;
    must(world, oh_world_start(world, "Skirmish", &fight));
    for (int frame = 1; oh_instance_describe(world, fight, NULL) == OH_OK; frame++) {
        if (frame % 10 == 1 && files_changed(folder))
            reload(world, folder);
        move_units(world);
        must(world, oh_world_advance(world, OH_SECOND / FRAMES_A_SECOND));
        present(oh_world_events(world));
        wait_for_frame(frame, steps);
    }
    oh_world_destroy(world);
    return EXIT_SUCCESS;
}
