#include "event_log.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ENTRIES = 1 << 18, MOST_TEXT_BYTES = 48 << 20 };
enum { MOST_RECENT = 100, MOST_CHAINS = 60, LONGEST_CHAIN = 60, MOST_MARKS = 4000 };
#define OF(type) OH_EVENT_BIT(OH_EVENT_##type)

struct entry {
    oh_time time;
    int64_t root;
    uint64_t unit, source, instance;
    double amount;      /* A landed hit's, or an effect's stacks. */
    const char *effect; /* Set when a lasting effect began, changed or ended. */
    char *text;         /* Three strings in a row: words to search, the event as JSON, and its terms as JSON. */
    uint32_t text_size;
    int32_t type;
    uint32_t listed; /* During a search: 1 + how many events of this root's chain have been seen. */
};

static struct entry *entry_at(const struct event_log *log, int64_t id)
{
    return &log->entries[id % MOST_ENTRIES];
}

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

static json_t *stored_event(const struct entry *entry)
{
    return json_loads(after(entry->text), 0, NULL);
}

static void drop_text(struct event_log *log, struct entry *entry)
{
    log->text_bytes -= entry->text_size;
    free(entry->text);
    entry->text = NULL;
    entry->text_size = 0;
}

static void drop_oldest(struct event_log *log)
{
    drop_text(log, entry_at(log, log->first++));
    if (log->first_with_text < log->first)
        log->first_with_text = log->first;
}

void log_open(struct event_log *log)
{
    *log = (struct event_log){need_memory(calloc(MOST_ENTRIES, sizeof *log->entries)), 1, 1, 1};
    log->effect_names = need_memory(json_object());
}

void log_keep(struct event_log *log, oh_time start, oh_time end)
{
    while (log->first < log->end && entry_at(log, log->first)->time < start)
        drop_oldest(log);
    while (log->first < log->end && entry_at(log, log->end - 1)->time > end)
        drop_text(log, entry_at(log, --log->end));
    if (log->first_with_text > log->end)
        log->first_with_text = log->end;
}

void log_close(struct event_log *log)
{
    log_keep(log, OH_FOREVER, OH_FOREVER);
    free(log->entries);
    json_decref(log->effect_names);
}

/* The target's own rules raised the hit. */
static bool is_weakened(const oh_event *hit)
{
    for (uint32_t i = 0; i < hit->term_count; i++) {
        const oh_term *term = &hit->terms[i];
        bool raises = term->kind == OH_TERM_MULTIPLY ? term->value > 1 : term->kind == OH_TERM_ADD && term->value > 0;
        if (raises && term->state <= OH_TERM_SUMMED && strcmp(term->stage, "ModifyIncomingDamage") == 0)
            return true;
    }
    return false;
}

static void put_json(FILE *stream, json_t *json)
{
    /* Jansson writes a stream token by token, which is slower than this copy. */
    char *text = need_memory(json_dumps(json, JSON_COMPACT | JSON_REAL_PRECISION(12)));
    putc('\0', stream);
    fputs(text, stream);
    free(text);
    json_decref(json);
}

static void write_text(struct entry *entry, const oh_event *event, const oh_event *cause, int64_t id, int64_t cause_id)
{
    size_t size;
    char *text;
    FILE *stream = need_memory(open_memstream(&text, &size));
    fprintf(stream, "%s#%llu %s#%llu %s %s %s", event->unit_kind, (unsigned long long)entry->unit, event->source_kind,
            (unsigned long long)entry->source, event->name, cause && cause->type == OH_EVENT_RULE ? cause->name : "",
            event->diagnostic ? event->diagnostic->text : oh_reason_name((oh_reason)event->reason));
    for (uint32_t i = 0; i < event->tag_count; i++)
        fprintf(stream, " %s", event->tags[i]);
    fputs(event->flags & OH_FLAG_CRIT ? " crit" : "", stream);
    json_t *json = event_json(event, false);
    json_object_set_new(json, "id", json_integer(id));
    if (cause_id)
        json_object_set_new(json, "cause", json_integer(cause_id));
    if (is_weakened(event))
        json_object_set_new(json, "weakened", json_true());
    put_json(stream, json);
    put_json(stream, terms_json(event->terms, event->term_count));
    fclose(stream);
    /* The stream's own block was cut down from a far larger one, and keeping those would riddle the heap. */
    entry->text = copy_list(need_memory(text), (uint32_t)size, 1);
    free(text);
    entry->text_size = (uint32_t)size;
}

static const char *lasting_effect(struct event_log *log, const oh_event *event)
{
    if (event->type != OH_EVENT_EFFECT_REMOVED && (event->type != OH_EVENT_EFFECT_APPLIED || !event->duration))
        return NULL;
    if (!json_object_get(log->effect_names, event->name))
        json_object_set_new_nocheck(log->effect_names, event->name, text_json(event->name));
    return json_string_value(json_object_get(log->effect_names, event->name));
}

static int64_t add_entry(struct event_log *log, const oh_event *event, const oh_event *cause, int64_t cause_id)
{
    if (log->end - log->first == MOST_ENTRIES)
        drop_oldest(log);
    int64_t id = log->end++;
    struct entry *entry = entry_at(log, id);
    bool landed = event->type == OH_EVENT_HIT && !(event->flags & OH_FLAG_CANCELLED);
    *entry = (struct entry){.time = event->time,
                            .root = cause_id >= log->first ? entry_at(log, cause_id)->root : id,
                            .unit = oh_unit_number(event->unit),
                            .source = oh_unit_number(event->source),
                            .instance = event->instance.id,
                            .amount = landed ? event->amount : event->stacks,
                            .effect = lasting_effect(log, event),
                            .type = event->type};
    write_text(entry, event, cause, id, cause_id);
    log->text_bytes += entry->text_size;
    while (log->text_bytes > MOST_TEXT_BYTES)
        drop_text(log, entry_at(log, log->first_with_text++));
    return id;
}

/* An event that is worth no line of its own is kept only for those that it caused. */
static bool is_news(const oh_event *event)
{
    switch (event->type) {
    case OH_EVENT_RULE:
        return false;
    case OH_EVENT_RULE_SKIPPED:
        return strcmp(event->key, "ai") != 0;
    case OH_EVENT_ITEM_CHANGED:
        return !(event->flags & OH_FLAG_AT_SPAWN);
    case OH_EVENT_ADJUSTED:
        return strcmp(event->key, "OnTick") != 0;
    case OH_EVENT_ABILITY_ENDED:
        return event->reason == OH_REASON_CANCELLED;
    case OH_EVENT_CUE:
        return !(event->flags & OH_FLAG_ENDS);
    default:
        return true;
    }
}

void log_add(struct event_log *log, oh_events events)
{
    int64_t *ids = need_memory(calloc(events.count + 1, sizeof *ids));
    for (uint32_t i = events.count; i-- > 0;) {
        ids[i] |= is_news(&events.items[i]);
        if (events.items[i].cause >= 0)
            ids[events.items[i].cause] |= ids[i];
    }
    for (uint32_t i = 0; i < events.count; i++) {
        int32_t cause = events.items[i].cause;
        if (ids[i])
            ids[i] =
                add_entry(log, &events.items[i], cause < 0 ? NULL : &events.items[cause], cause < 0 ? 0 : ids[cause]);
    }
    free(ids);
}

/* The id after the last entry up to `now` that still has its text. */
static int64_t end_at(const struct event_log *log, oh_time now)
{
    int64_t low = log->first_with_text;
    for (int64_t high = log->end; low < high;) {
        int64_t middle = low + (high - low) / 2;
        if (entry_at(log, middle)->time <= now)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

json_t *log_recent(const struct event_log *log, oh_time now, int64_t since)
{
    const uint32_t shown = OF(HIT) | OF(HEAL) | OF(DEATH) | OF(ERROR) | OF(ABILITY_ACTIVATED);
    json_t *events = json_array();
    for (int64_t id = end_at(log, now) - 1; id > since && id >= log->first_with_text; id--) {
        const struct entry *entry = entry_at(log, id);
        if (entry->time < now - OH_SECOND || json_array_size(events) == MOST_RECENT)
            break;
        if (shown & OH_EVENT_BIT(entry->type))
            json_array_insert_new(events, 0, stored_event(entry));
    }
    return events;
}

static uint32_t wanted_types(const json_t *names)
{
    uint32_t types = json_array_size(names) ? 0 : OH_ALL_EVENTS & ~OF(RULE) & ~OF(RULE_SKIPPED);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        for (int type = 0; name && type < OH_EVENT_TYPE_COUNT; type++)
            if (strcmp(name, oh_event_type_name((oh_event_type)type)) == 0)
                types |= OH_EVENT_BIT(type);
    }
    return types;
}

/* Marks the roots of the chains that fit, and returns the oldest of them. */
static int64_t mark_chains(struct event_log *log, int64_t end, const json_t *request)
{
    const struct options filter = {.filter = text_member(request, "text")};
    uint32_t types = wanted_types(json_object_get(request, "types"));
    uint64_t unit = (uint64_t)whole_member(request, "unit");
    int64_t oldest = end;
    int chains = 0;
    for (int64_t id = end - 1; id >= log->first_with_text && chains < MOST_CHAINS; id--) {
        const struct entry *entry = entry_at(log, id);
        if (entry->root < log->first_with_text || entry_at(log, entry->root)->listed ||
            !(types & OH_EVENT_BIT(entry->type)) || (unit && entry->unit != unit && entry->source != unit) ||
            !matches_filter(&filter, entry->text))
            continue;
        entry_at(log, entry->root)->listed = 1;
        oldest = entry->root < oldest ? entry->root : oldest;
        chains++;
    }
    return oldest;
}

json_t *log_search(struct event_log *log, oh_time now, const json_t *request)
{
    int64_t end = end_at(log, now);
    int64_t oldest = mark_chains(log, end, request);
    json_t *events = json_array();
    for (int64_t id = oldest; id < end; id++) {
        const struct entry *entry = entry_at(log, id);
        struct entry *root = entry_at(log, entry->root);
        if (entry->root >= oldest && root->listed && root->listed++ <= LONGEST_CHAIN)
            json_array_append_new(events, stored_event(entry));
    }
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *event = json_array_get(events, i);
        struct entry *entry = entry_at(log, whole_member(event, "id"));
        if (entry->listed > LONGEST_CHAIN + 1)
            json_object_set_new(event, "more", json_integer(entry->listed - LONGEST_CHAIN - 1));
        entry->listed = 0;
    }
    return events;
}

json_t *log_explain(const struct event_log *log, int64_t id)
{
    if (id < log->first_with_text || id >= log->end)
        return NULL;
    const struct entry *entry = entry_at(log, id);
    json_t *event = stored_event(entry);
    json_object_set_new(event, "terms", json_loads(after(after(entry->text)), 0, NULL));
    return event;
}

static json_t *series_json(const double *sums, size_t count)
{
    json_t *series = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(series, sums[i] < 1e300 ? json_real(sums[i]) : json_real(1e300));
    return series;
}

json_t *log_timeline(const struct event_log *log, oh_time start, oh_time end, uint64_t unit)
{
    oh_time first_second = start / OH_SECOND;
    size_t seconds = (size_t)(end / OH_SECOND - first_second) + 1;
    double *all = need_memory(calloc(3 * seconds, sizeof *all));
    double *dealt = all + seconds;
    double *taken = dealt + seconds;
    json_t *marks = json_array();
    for (int64_t id = log->end - 1; id >= log->first && entry_at(log, id)->time >= start; id--) {
        const struct entry *entry = entry_at(log, id);
        size_t second = (size_t)(entry->time / OH_SECOND - first_second);
        if (entry->type == OH_EVENT_HIT) {
            all[second] += entry->amount;
            dealt[second] += unit && entry->source == unit ? entry->amount : 0;
            taken[second] += entry->unit == unit ? entry->amount : 0;
        } else if (entry->effect && entry->unit == unit && json_array_size(marks) < MOST_MARKS) {
            json_array_append_new(marks, json_pack("{sf ss sI sf sb}", "time", oh_time_to_seconds(entry->time), "name",
                                                   entry->effect, "instance", (json_int_t)entry->instance, "stacks",
                                                   entry->amount, "removed", entry->type == OH_EVENT_EFFECT_REMOVED));
        }
    }
    json_t *timeline =
        json_pack("{sI so so so so}", "first", (json_int_t)first_second, "all", series_json(all, seconds), "dealt",
                  series_json(dealt, seconds), "taken", series_json(taken, seconds), "marks", marks);
    free(all);
    return timeline;
}
