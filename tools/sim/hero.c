/* Which side is "ours". An encounter says when it is won but not by whom, so one fight is watched to see. */
#include "sim.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct fighter {
    oh_unit unit;
    char *kind, *team;
    bool dead;
};

struct watch {
    struct list fighters; /* In the order of their spawning. */
    json_t *innate_items;
};

static void hear(struct watch *watch, oh_world *world)
{
    oh_events events = oh_world_events(world);
    for (const oh_event *event = events.items; events.count--; event++) {
        oh_unit_info info;
        if (event->type == OH_EVENT_ITEM_CHANGED && event->flags & OH_FLAG_INNATE)
            json_object_set_new_nocheck(watch->innate_items, event->name, json_true());
        if (event->type == OH_EVENT_SPAWNED) {
            const char *team = oh_unit_describe(world, event->unit, &info) == OH_OK && info.team ? info.team : "";
            *(struct fighter *)list_append(&watch->fighters, sizeof(struct fighter)) =
                (struct fighter){event->unit, need_memory(strdup(event->unit_kind)), need_memory(strdup(team)), false};
        }
        struct fighter *fighters = watch->fighters.items;
        bool of_life = event->type == OH_EVENT_DEATH || event->type == OH_EVENT_REVIVED;
        for (size_t i = 0; of_life && i < watch->fighters.count; i++)
            if (fighters[i].unit.id == event->unit.id)
                fighters[i].dead = event->type == OH_EVENT_DEATH;
    }
}

static bool side_is_dead(const struct list *fighters, const struct fighter *member)
{
    const struct fighter *each = fighters->items;
    for (size_t i = 0; *member->team && i < fighters->count; i++)
        if (!each[i].dead && strcmp(each[i].team, member->team) == 0)
            return false;
    return member->dead;
}

/* The first unit that fits the hints and the outcome: its side survives a win and not a defeat. */
static const struct fighter *choose(const struct list *fighters, struct hero_hints hints, oh_reason outcome)
{
    const struct fighter *each = fighters->items;
    const struct fighter *first = NULL;
    bool any_team = false;
    for (size_t i = 0; i < fighters->count; i++)
        any_team |= *each[i].team != '\0';
    for (size_t i = 0; i < fighters->count; i++) {
        /* Among teams, a unit without one is a barrel or the like. */
        if (hints.kind ? strcmp(each[i].kind, hints.kind) != 0 : any_team && !*each[i].team)
            continue;
        if (hints.team ? strcmp(each[i].team, hints.team) == 0
                       : !outcome || side_is_dead(fighters, &each[i]) == (outcome == OH_REASON_LOST))
            return &each[i];
        first = first ? first : &each[i];
    }
    return first;
}

/* Always on seed 1, so that every shard finds the same hero. */
static oh_reason watch_fight(struct watch *watch, oh_world *world, const char *encounter, double seconds)
{
    oh_status status = oh_world_start(world, encounter, NULL);
    if (status != OH_OK)
        return (oh_reason)complain(OH_REASON_UNKNOWN, "%s", oh_world_last_error(world));
    hear(watch, world);
    while (status == OH_OK && !oh_world_outcome(world) && oh_time_to_seconds(oh_world_now(world)) < seconds) {
        status = oh_world_advance(world, OH_SECOND / 10);
        hear(watch, world);
    }
    /* Whoever is dead when an encounter's time runs out says nothing of the sides. */
    const struct fighter *fighters = watch->fighters.items;
    bool any_dead = false;
    for (size_t i = 0; i < watch->fighters.count; i++)
        any_dead |= fighters[i].dead;
    return any_dead ? oh_world_outcome(world) : OH_REASON_NONE;
}

bool find_hero(oh_rules *rules, struct hero_hints hints, struct hero *hero)
{
    oh_world_def def = oh_default_world_def();
    def.events = OH_EVENT_BIT(OH_EVENT_SPAWNED) | OH_EVENT_BIT(OH_EVENT_DEATH) | OH_EVENT_BIT(OH_EVENT_REVIVED) |
                 OH_EVENT_BIT(OH_EVENT_ITEM_CHANGED);
    oh_world *world = need_memory(oh_world_create(rules, &def));
    struct watch watch = {.innate_items = need_memory(json_object())};
    /* The sides show only at the end, so a short --seconds must not cut off the fight that decides them. */
    double seconds = hints.team ? hints.seconds : fmax(hints.seconds, DEFAULT_SECONDS);
    oh_reason outcome = watch_fight(&watch, world, hints.encounter, seconds);
    oh_world_destroy(world);

    const struct fighter *chosen = choose(&watch.fighters, hints, outcome);
    *hero = (struct hero){.innate_items = watch.innate_items, .kinds = need_memory(json_object())};
    for (size_t i = 0; i < watch.fighters.count; i++)
        json_object_set_new_nocheck(hero->kinds, ((const struct fighter *)watch.fighters.items)[i].kind, json_true());
    if (chosen) {
        hero->kind = need_memory(strdup(chosen->kind));
        hero->team = need_memory(strdup(chosen->team));
    } else if (outcome != OH_REASON_UNKNOWN) {
        complain(EXIT_USAGE, "the encounter \"%s\" spawns no %s; `onhit run --encounter` shows what it does",
                 hints.encounter, hints.kind ? hints.kind : "unit");
    }
    struct fighter *fighters = watch.fighters.items;
    for (size_t i = 0; i < watch.fighters.count; i++) {
        hero->on_both_sides |=
            hero->kind && strcmp(fighters[i].kind, hero->kind) == 0 && strcmp(fighters[i].team, hero->team) != 0;
        free(fighters[i].kind);
        free(fighters[i].team);
    }
    free(fighters);
    return hero->kind != NULL;
}

void hero_free(struct hero *hero)
{
    free(hero->kind);
    free(hero->team);
    json_decref(hero->innate_items);
    json_decref(hero->kinds);
}
