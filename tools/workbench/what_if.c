/* Plays the stretch from the moment shown to the head twice, as it went and under the latest rules, and adds each up.
 */
#include "fight.h"

#include <stdlib.h>

struct totals {
    double damage, dealt, healed, hits, crits, deaths, errors;
    oh_time ended;
    oh_reason outcome;
    json_t *sources; /* Damage, by the attacker's kind and then by the ability or item. */
};

static json_t *member(json_t *object, const char *name, json_t *(*make)(void))
{
    char *key = valid_utf8(name);
    if (!json_object_get(object, key))
        json_object_set_new(object, key, make());
    json_t *found = json_object_get(object, key);
    free(key);
    return found;
}

static json_t *zero(void)
{
    return json_real(0);
}

static void add_hit(struct totals *totals, const oh_event *hit)
{
    totals->damage += hit->amount;
    totals->dealt += hit->dealt;
    totals->hits++;
    totals->crits += (hit->flags & OH_FLAG_CRIT) != 0;
    json_t *sum = member(member(totals->sources, hit->source_kind, json_object), hit->name, zero);
    json_real_set(sum, json_real_value(sum) + hit->amount);
}

static void add_events(void *user, oh_events events)
{
    struct totals *totals = user;
    for (uint32_t i = 0; i < events.count; i++) {
        const oh_event *event = &events.items[i];
        if (event->type == OH_EVENT_HIT && !(event->flags & OH_FLAG_CANCELLED))
            add_hit(totals, event);
        totals->healed += event->type == OH_EVENT_HEAL ? event->dealt : 0;
        totals->deaths += event->type == OH_EVENT_DEATH;
        totals->errors += event->type == OH_EVENT_ERROR;
        if (event->type == OH_EVENT_ENCOUNTER_ENDED) {
            totals->ended = event->time;
            totals->outcome = (oh_reason)event->reason;
        }
    }
}

/* With `rules`, they are swapped in at once and stay. */
static json_t *play_stretch(struct fight *fight, oh_rules *rules, oh_report **changes)
{
    const uint32_t counted = OH_EVENT_BIT(OH_EVENT_HIT) | OH_EVENT_BIT(OH_EVENT_HEAL) | OH_EVENT_BIT(OH_EVENT_DEATH) |
                             OH_EVENT_BIT(OH_EVENT_ENCOUNTER_ENDED);
    struct totals totals = {.sources = json_object()};
    struct playhead playhead = playhead_open(&fight->history, fight_now(fight));
    playhead_run(&playhead, &fight->history, fight_now(fight));
    oh_world_subscribe(playhead.world, counted, false);
    playhead.on_events = add_events;
    playhead.user = &totals;
    playhead.misfits = 0;
    playhead.skips_reloads = rules != NULL;
    if (rules)
        oh_world_reload(playhead.world, rules, changes);
    playhead_run(&playhead, &fight->history, fight->history.head);
    oh_world_destroy(playhead.world);
    return json_pack("{so? so? so? sf sf sf sf sI ss sf so}", "damage", json_real(totals.damage), "dealt",
                     json_real(totals.dealt), "healed", json_real(totals.healed), "hits", totals.hits, "crits",
                     totals.crits, "deaths", totals.deaths, "errors", totals.errors, "misfits",
                     (json_int_t)playhead.misfits, "outcome", oh_reason_name(totals.outcome), "ended",
                     oh_time_to_seconds(totals.ended), "sources", totals.sources);
}

json_t *what_if_json(struct fight *fight)
{
    if (fight_is_live(fight))
        return failure("rewind first: what-if replays from the moment shown");
    oh_report *changes = NULL;
    json_t *before = play_stretch(fight, NULL, NULL);
    json_t *after = play_stretch(fight, fight->latest, &changes);
    json_t *json = json_pack("{sf sf so so so}", "from", oh_time_to_seconds(fight_now(fight)), "to",
                             oh_time_to_seconds(fight->history.head), "before", before, "after", after, "changes",
                             report_json(&fight->project, changes));
    oh_report_destroy(changes);
    return json;
}
