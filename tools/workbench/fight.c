#include "fight.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void fight_open(struct fight *fight, const struct project *project, oh_rules *rules, uint64_t seed)
{
    *fight = (struct fight){.project = *project, .latest = rules, .history.seed = seed, .speed = 1};
    log_open(&fight->log);
}

void fight_close(struct fight *fight)
{
    if (fight->online)
        online_leave(fight);
    oh_world_destroy(fight->shown.world);
    history_free(&fight->history);
    log_close(&fight->log);
    oh_rules_release(fight->latest);
    json_decref(fight->news);
    free(fight->encounter);
}

oh_time fight_now(const struct fight *fight)
{
    return oh_world_now(fight->shown.world);
}

oh_time fight_start(const struct fight *fight)
{
    return fight->online ? online_start(fight) : history_start(&fight->history);
}

bool fight_is_live(const struct fight *fight)
{
    return fight->online || fight_now(fight) == fight->history.head;
}

/* After anything was done to the world at the head. False if the fight ran away, which pauses it. */
static bool take_events(struct fight *fight)
{
    oh_events events = oh_world_events(fight->shown.world);
    bool ran_away = false;
    for (uint32_t i = 0; i < events.count; i++)
        ran_away |= tells_of_runaway(&events.items[i]);
    fight->paused |= ran_away && !fight->online;
    log_add(&fight->log, events);
    fight->shown.next_input = fight->history.input_count;
    fight->version++;
    return !ran_away;
}

static void swap_in_latest(struct fight *fight, oh_report **report)
{
    if (oh_world_reload(fight->shown.world, fight->latest, report) == OH_OK)
        history_add(&fight->history, NULL, fight->latest);
    take_events(fight);
}

/* Rules that were saved while the past was shown take hold on the return to the head. */
static void go_live(struct fight *fight)
{
    oh_world_subscribe(fight->shown.world, logged_events(true), true);
    if (oh_world_rules(fight->shown.world) != fight->latest)
        swap_in_latest(fight, NULL);
}

void fight_adopt(struct fight *fight, oh_world *world)
{
    oh_world_destroy(fight->shown.world);
    fight->shown = (struct playhead){world};
    history_begin(&fight->history, world);
    log_keep(&fight->log, OH_FOREVER, OH_FOREVER);
    free(fight->encounter);
    fight->encounter = need_memory(strdup(""));
    fight->paused = true;
    fight->steerer = 0;
    fight->epoch++;
    fight->version++;
    go_live(fight);
}

oh_status fight_order(struct fight *fight, json_t *order, const char **problem)
{
    if (fight->online)
        return online_order(fight, order, problem);
    oh_status status = carry_out(fight->shown.world, NULL, order, problem);
    /* A refused order is kept too, since other rules may allow it. */
    if (status <= OH_REFUSED)
        history_add(&fight->history, order, NULL);
    take_events(fight);
    return status;
}

static void give_own_order(struct fight *fight, json_t *order)
{
    const char *problem;
    fight_order(fight, order, &problem);
    json_decref(order);
}

static bool has_encounter(const oh_rules *rules, const char *name)
{
    oh_definition_info info;
    for (uint32_t i = 0; oh_rules_definition(rules, i, &info) == OH_OK; i++)
        if (info.kind == OH_KIND_ENCOUNTER && strcmp(info.name, name) == 0)
            return true;
    return false;
}

const char *fight_restart(struct fight *fight, const char *encounter)
{
    if (*encounter && !has_encounter(fight->latest, encounter))
        return "there is no encounter of that name";
    fight_adopt(fight, history_make_world(&fight->history, fight->latest));
    free(fight->encounter);
    fight->encounter = need_memory(strdup(encounter));
    if (*encounter)
        give_own_order(fight, json_pack("{ss so}", "do", "start", "name", text_json(encounter)));
    oh_unit hero = {0};
    oldest_with_abilities(fight->shown.world, &hero, 1);
    if (hero.id)
        give_own_order(fight, json_pack("{ss sI}", "do", "control", "unit", (json_int_t)oh_unit_number(hero)));
    return NULL;
}

void fight_lift_keys(struct fight *fight)
{
    if (fight_is_live(fight))
        give_own_order(fight, json_pack("{ss}", "do", "let_go"));
    fight->steerer = 0;
}

/* A world that was stopped has no events of its own. */
static void tell_of_stop(struct fight *fight)
{
    const char *cause = oh_world_last_error(fight->shown.world);
    oh_diagnostic error = {OH_SEVERITY_ERROR, .file = "", .code = "limit", .message = cause, .text = cause};
    oh_event event = {.type = OH_EVENT_ERROR,
                      .time = fight->history.head,
                      .cause = -1,
                      .unit_kind = "",
                      .source_kind = "",
                      .name = "",
                      .key = "",
                      .file = "",
                      .diagnostic = &error};
    log_add(&fight->log, (oh_events){&event, 1});
    fight->paused = true;
    fight->version++;
}

bool fight_step(struct fight *fight)
{
    if (!fight_is_live(fight)) {
        playhead_run(&fight->shown, &fight->history, fight_now(fight) + STEP);
        fight->version++;
        if (fight_is_live(fight))
            go_live(fight);
        return true;
    }
    if (oh_world_advance(fight->shown.world, STEP) == OH_STOPPED) {
        tell_of_stop(fight);
        return false;
    }
    history_extend(&fight->history, fight->shown.world);
    bool sound = take_events(fight);
    log_keep(&fight->log, history_start(&fight->history), OH_FOREVER);
    return sound;
}

void fight_keep_time(struct fight *fight, uint64_t nanoseconds)
{
    if (fight->online) {
        online_keep_time(fight);
        return;
    }
    /* A fight too heavy for real time slows down, so that the page still gets its answers. */
    const double most_owed = 4 * fmax(1, fight->speed);
    double seconds = (double)(nanoseconds - fight->clock) / 1e9;
    fight->clock = nanoseconds;
    fight->owed = fight->paused ? 0 : fmin(most_owed, fight->owed + fight->speed * seconds / oh_time_to_seconds(STEP));
    while (fight->owed >= 1 && !fight->paused) {
        bool was_live = fight_is_live(fight);
        fight_step(fight);
        fight->owed--;
        /* Someone who is watching the past has no hands on the keys when it runs out. */
        fight->paused |= !was_live && fight_is_live(fight);
    }
}

void fight_seek(struct fight *fight, oh_time time)
{
    if (time == fight_now(fight))
        return;
    if (fight->steerer)
        fight_lift_keys(fight);
    oh_world_destroy(fight->shown.world);
    fight->shown = playhead_open(&fight->history, time);
    playhead_run(&fight->shown, &fight->history, time);
    fight->epoch++;
    fight->version++;
    if (fight_is_live(fight))
        go_live(fight);
}

void fight_branch(struct fight *fight, bool again)
{
    struct history *history = &fight->history;
    oh_time fork = fight_now(fight);
    oh_time end = history->head;
    size_t count = 0;
    struct input *later = need_memory(calloc(history->input_count + 1, sizeof *later));
    for (size_t i = fight->shown.next_input; again && i < history->input_count; i++)
        if (history->inputs[i].order)
            later[count++] = (struct input){history->inputs[i].time, json_incref(history->inputs[i].order)};
    history_cut(history, fork);
    log_keep(&fight->log, 0, fork);
    go_live(fight);
    for (size_t i = 0; again && fight_now(fight) < end;) {
        fight_step(fight);
        for (; i < count && later[i].time <= fight_now(fight); i++)
            give_own_order(fight, later[i].order);
    }
    free(later);
    fight->epoch++;
    if (again)
        fight_seek(fight, fork > history_start(history) ? fork : history_start(history));
    else
        fight_lift_keys(fight);
}

void fight_announce(struct fight *fight, bool loaded, const oh_report *load, const oh_report *changes)
{
    json_decref(fight->news);
    fight->news = json_pack("{sb so so}", "loaded", loaded, "problems", report_json(&fight->project, load), "changes",
                            report_json(&fight->project, changes));
    fight->news_count++;
    fight->version++;
}

void fight_reload(struct fight *fight, oh_rules *rules, const oh_report *load)
{
    oh_report *changes = NULL;
    if (rules) {
        oh_rules_release(fight->latest);
        fight->latest = oh_rules_share(rules);
    }
    if (rules && fight_is_live(fight)) {
        swap_in_latest(fight, &changes);
    } else if (rules) {
        struct playhead trial = playhead_open(&fight->history, fight_now(fight));
        playhead_run(&trial, &fight->history, fight_now(fight));
        oh_world_reload(trial.world, rules, &changes);
        oh_world_destroy(trial.world);
    }
    bool swapped = rules && (!fight_is_live(fight) || oh_world_rules(fight->shown.world) == rules);
    fight_announce(fight, swapped, swapped || !rules ? load : changes, swapped ? changes : NULL);
    oh_report_destroy(changes);
}
