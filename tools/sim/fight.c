/* Plays one fight and counts its events. */
#include "sim.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define STEP (OH_SECOND / 10)

struct fighter {
    struct row *kind; /* NULL for a unit that is no fighter, such as the encounter's own. */
    bool alive;
    oh_time lived, since; /* Its time alive up to `since`. Uptime is measured on this clock. */
    struct list effects;
};

struct held_effect {
    oh_instance instance;
    struct row *row;
    oh_time since; /* On its holder's clock. Instances of one effect that overlap share it. */
};

struct arena {
    const struct plan *plan;
    const struct hero *hero;
    struct tally *tally;
    oh_world *world;
    oh_snapshot *empty;
    uint64_t fights;
    struct list fighters; /* By unit number. */

    struct fight_result result;
    bool ended, hero_came;
    oh_time end;
    struct {
        struct row *row;
        oh_instance instance;
        oh_time time;
    } last_choice;
};

struct arena *arena_create(const struct plan *plan, size_t alternative, struct tally *tally)
{
    struct arena *arena = need_memory(calloc(1, sizeof *arena));
    const struct alternative *played = &plan->alternatives[alternative];
    oh_world_def def = oh_default_world_def();
    /* A rule is logged only if something that it caused is, so even events that are not counted are asked for. */
    def.events = OH_ALL_EVENTS & ~(OH_EVENT_BIT(OH_EVENT_RAISED) | OH_EVENT_BIT(OH_EVENT_PRINT) |
                                   OH_EVENT_BIT(OH_EVENT_ABILITY_REFUSED) | OH_EVENT_BIT(OH_EVENT_EFFECT_REFUSED));
    *arena = (struct arena){plan, &played->hero, tally, need_memory(oh_world_create(played->rules, &def))};
    oh_world_snapshot(arena->world, &arena->empty);
    need_memory(arena->empty);
    return arena;
}

void arena_destroy(struct arena *arena)
{
    oh_snapshot_destroy(arena->empty);
    oh_world_destroy(arena->world);
    free(arena->fighters.items);
    free(arena);
}

static void add(struct row *row, int total, double amount)
{
    sum_add(&row->totals[total], amount);
}

/* NULL unless the unit is a fighter. */
static struct fighter *fighter_of(const struct arena *arena, oh_unit unit)
{
    struct fighter *fighters = arena->fighters.items;
    uint64_t number = oh_unit_number(unit);
    return number < arena->fighters.count && fighters[number].kind ? &fighters[number] : NULL;
}

static bool is_foe(const struct fighter *fighter)
{
    return fighter->kind->key.foe;
}

static bool spawns_as_foe(struct arena *arena, const oh_event *event)
{
    const struct hero *hero = arena->hero;
    const struct fighter *spawner = fighter_of(arena, event->source);
    oh_unit_info info;
    if (spawner)
        return is_foe(spawner);
    if (*hero->team)
        return oh_unit_describe(arena->world, event->unit, &info) != OH_OK || !info.team ||
               strcmp(info.team, hero->team) != 0;
    /* A hero without a team stands alone, even against its own kind. */
    bool is_hero = !arena->hero_came && strcmp(event->unit_kind, hero->kind) == 0;
    arena->hero_came |= is_hero;
    return !is_hero;
}

static void count_spawn(struct arena *arena, const oh_event *event)
{
    uint64_t number = oh_unit_number(event->unit);
    struct row *kind =
        tally_row(arena->tally, (struct row_key){UNIT, spawns_as_foe(arena, event), event->unit_kind, ""});
    while (arena->fighters.count <= number)
        list_append(&arena->fighters, sizeof(struct fighter));
    ((struct fighter *)arena->fighters.items)[number] = (struct fighter){kind, true, .since = event->time};
    add(kind, BEGUN, 1);
}

static oh_time time_alive(const struct fighter *fighter, oh_time now)
{
    return fighter->lived + (fighter->alive ? now - fighter->since : 0);
}

static void set_alive(struct fighter *fighter, bool alive, oh_time now)
{
    fighter->lived = time_alive(fighter, now);
    fighter->since = now;
    fighter->alive = alive;
}

static const struct held_effect *find_held(const struct fighter *fighter, const struct row *row)
{
    const struct held_effect *effects = fighter->effects.items;
    for (size_t i = fighter->effects.count; i-- > 0;)
        if (effects[i].row == row)
            return &effects[i];
    return NULL;
}

static void begin_effect(struct arena *arena, struct fighter *fighter, const oh_event *event)
{
    struct row *row = tally_row(arena->tally, (struct row_key){EFFECT, is_foe(fighter), event->name, event->unit_kind});
    add(row, BEGUN, 1);
    if (event->flags & OH_FLAG_AGAIN || !event->duration)
        return;
    const struct held_effect *other = find_held(fighter, row);
    struct held_effect held = {event->instance, row, other ? other->since : time_alive(fighter, event->time)};
    *(struct held_effect *)list_append(&fighter->effects, sizeof held) = held;
}

static void drop_effect(struct fighter *fighter, size_t index, oh_time now)
{
    struct held_effect *effects = fighter->effects.items;
    struct held_effect dropped = effects[index];
    effects[index] = effects[--fighter->effects.count];
    if (!find_held(fighter, dropped.row))
        add(dropped.row, SECONDS, oh_time_to_seconds(time_alive(fighter, now) - dropped.since));
}

static void end_effect(struct fighter *fighter, const oh_event *event)
{
    const struct held_effect *effects = fighter->effects.items;
    for (size_t i = 0; !event->stacks && i < fighter->effects.count; i++)
        if (effects[i].instance.id == event->instance.id)
            drop_effect(fighter, i, event->time);
}

/* A second includes its end, so that a last blow falls within its fight. */
static uint32_t second_of(oh_time time)
{
    return (uint32_t)(time ? (time - 1) / OH_SECOND : 0);
}

static void count_hit(struct arena *arena, const struct fighter *target, const oh_event *event)
{
    const struct fighter *source = fighter_of(arena, event->source);
    bool taken = !is_foe(target);
    bool stopped = event->flags & OH_FLAG_CANCELLED && event->dealt <= 0;
    /* What traps or other foes do to a foe is not the hero's doing. */
    if (stopped || (!taken && (!source || is_foe(source))))
        return;
    double dealt = fmin(event->dealt, LARGEST_AMOUNT);
    const char *name = *event->name ? event->name : event->source_kind;
    struct row *row = tally_row(arena->tally, (struct row_key){DAMAGE, taken, name, ""});
    add(row, DEALT, dealt);
    add(row, HITS, 1);
    if (event->flags & OH_FLAG_CRIT)
        add(row, CRITS, 1);
    add(tally_row(arena->tally, (struct row_key){SECOND, taken, "", "", second_of(event->time)}), DEALT, dealt);
    double *total = &arena->result.measures[taken ? DAMAGE_TAKEN : DAMAGE_DEALT];
    *total = fmin(*total + dealt, LARGEST_AMOUNT);
}

static void count_choice(struct arena *arena, bool foe, const oh_event *event)
{
    struct row *row = tally_row(arena->tally, (struct row_key){CHOICE, foe, event->name, "", event->stacks});
    if (event->type == OH_EVENT_RULE) {
        add(row, FIRED, 1);
        arena->last_choice.row = row;
        arena->last_choice.instance = event->instance;
        arena->last_choice.time = event->time;
        return;
    }
    /* A choice that began to aim and was then refused is logged both ways. */
    if (arena->last_choice.row == row && arena->last_choice.instance.id == event->instance.id &&
        arena->last_choice.time == event->time)
        add(row, FIRED, -1);
    const char *reason = oh_reason_name((oh_reason)event->reason);
    add(tally_row(arena->tally, (struct row_key){REFUSAL, foe, event->name, reason, event->stacks}), REFUSED, 1);
}

static void count_proc(struct arena *arena, bool foe, const oh_event *event)
{
    if (event->type == OH_EVENT_RULE_SKIPPED && event->reason != OH_REASON_ROLL && event->reason != OH_REASON_COOLDOWN)
        return;
    struct row *row = tally_row(arena->tally, (struct row_key){PROC, foe, event->name, event->key, event->stacks});
    if (event->type == OH_EVENT_RULE)
        add(row, FIRED, 1);
    else
        add(row, event->reason == OH_REASON_ROLL ? FAILED_ROLLS : ON_COOLDOWN, 1);
}

static void count_rule(struct arena *arena, bool foe, const oh_event *event)
{
    bool of_ai = strcmp(event->key, "ai") == 0;
    if (of_ai && event->stacks)
        count_choice(arena, foe, event);
    else if (!of_ai && strcmp(event->key, "steps") != 0)
        count_proc(arena, foe, event);
}

static void count_error(struct arena *arena, const oh_diagnostic *error)
{
    struct row *row = tally_row(arena->tally, (struct row_key){ERROR, false, error->file, error->code, error->line});
    add(row, RAISED, 1);
    add(row, FIGHTS_SPOILT, row->last_fight != arena->fights);
    row->last_fight = arena->fights;
    row_label(row, error->text, arena->result.seed);
    arena->result.had_error = true;
}

static void count_on_fighter(struct arena *arena, struct fighter *fighter, const oh_event *event)
{
    switch (event->type) {
    case OH_EVENT_HIT:
        count_hit(arena, fighter, event);
        break;
    case OH_EVENT_RULE:
    case OH_EVENT_RULE_SKIPPED:
        count_rule(arena, is_foe(fighter), event);
        break;
    case OH_EVENT_EFFECT_APPLIED:
        begin_effect(arena, fighter, event);
        break;
    case OH_EVENT_EFFECT_REMOVED:
        end_effect(fighter, event);
        break;
    case OH_EVENT_DEATH:
    case OH_EVENT_DESPAWNED:
    case OH_EVENT_REVIVED:
        add(fighter->kind, DEATHS, event->type == OH_EVENT_DEATH);
        set_alive(fighter, event->type == OH_EVENT_REVIVED, event->time);
        break;
    default:
        break;
    }
}

static void count_events(struct arena *arena)
{
    oh_events events = oh_world_events(arena->world);
    for (const oh_event *event = events.items; events.count-- && event->time <= arena->end; event++) {
        struct fighter *fighter = fighter_of(arena, event->unit);
        if (event->type == OH_EVENT_ERROR) {
            count_error(arena, event->diagnostic);
            if (tells_of_runaway(event))
                arena->end = event->time;
        } else if (event->type == OH_EVENT_SPAWNED) {
            count_spawn(arena, event);
        } else if (event->type == OH_EVENT_ENCOUNTER_ENDED) {
            arena->ended = true;
            arena->end = event->time;
        } else if (fighter) {
            count_on_fighter(arena, fighter, event);
        }
    }
    if (events.dropped)
        count_error(arena, &(oh_diagnostic){.file = "",
                                            .code = "limit",
                                            .text = "error: events were lost, so these figures are too low; raise the "
                                                    "'events' limit in onhit.lua [limit]"});
}

static void close_books(struct arena *arena)
{
    struct fighter *fighters = arena->fighters.items;
    for (size_t i = 0; i < arena->fighters.count; i++) {
        struct fighter *fighter = &fighters[i];
        while (fighter->effects.count)
            drop_effect(fighter, fighter->effects.count - 1, arena->end);
        free(fighter->effects.items);
        if (fighter->kind)
            add(fighter->kind, SECONDS, oh_time_to_seconds(time_alive(fighter, arena->end)));
    }
    arena->fighters.count = 0;

    double seconds = oh_time_to_seconds(arena->end);
    struct row *last = tally_row(arena->tally, (struct row_key){SECOND, false, "", "", second_of(arena->end)});
    add(last, FIGHTS_ENDED, 1);
    add(last, LAST_PARTS, seconds - last->key.position);

    struct fight_result *result = &arena->result;
    oh_reason outcome = oh_world_outcome(arena->world);
    if (outcome)
        result->outcome = outcome == OH_REASON_WON ? WON : LOST;
    result->measures[TIME_TO_KILL] = result->outcome == WON ? seconds : NAN;
    result->measures[DAMAGE_RATE] = arena->end ? fmin(result->measures[DAMAGE_DEALT] / seconds, LARGEST_AMOUNT) : NAN;
}

struct fight_result arena_fight(struct arena *arena, uint64_t seed)
{
    oh_world *world = arena->world;
    arena->fights++;
    arena->result = (struct fight_result){seed, UNDECIDED};
    arena->ended = arena->hero_came = false;
    arena->end = arena->plan->limit;
    arena->last_choice.row = NULL;
    oh_world_restore(world, arena->empty);
    oh_world_reseed(world, seed);
    oh_status status = oh_world_start(world, arena->plan->encounter, NULL);
    while (status == OH_OK) {
        count_events(arena);
        oh_time left = arena->end - oh_world_now(world);
        if (arena->ended || left <= 0)
            break;
        status = oh_world_advance(world, left < STEP ? left : STEP);
    }
    if (!succeeded(status)) {
        arena->end = oh_world_now(world);
        count_error(arena, &(oh_diagnostic){.file = "", .code = "start", .text = oh_world_last_error(world)});
        count_events(arena);
    }
    close_books(arena);
    return arena->result;
}

static void label_ai(struct tally *tally, const oh_rules *rules, struct row_key key)
{
    oh_definition_info definition;
    for (uint32_t index = 0; oh_rules_definition(rules, index, &definition) == OH_OK; index++) {
        oh_choice_info choice;
        bool named = strcmp(definition.name, key.name) == 0;
        for (key.position = 1; named && oh_rules_choice(rules, index, key.position, &choice) == OH_OK; key.position++) {
            char *label = format_text("%s%s", *choice.use ? "use " : "approach", choice.use);
            row_label(tally_row(tally, key), label, 0);
            free(label);
        }
    }
}

void label_choices(struct tally *tally, const oh_rules *rules)
{
    for (size_t i = 0; i < tally->rows.count; i++) {
        const struct row *row = ((struct row **)tally->rows.items)[i];
        if (row->key.section == CHOICE && !row->label)
            label_ai(tally, rules, row->key);
    }
}
