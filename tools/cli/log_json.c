/* The combat log as JSON Lines. */
#include "event_json.h"

#include <stdlib.h>

void print_json(json_t *json, size_t flags)
{
    char *text = need_memory(json_dumps(need_memory(json), flags));
    puts(text);
    free(text);
    json_decref(json);
}

void print_json_line(json_t *object)
{
    print_json(object, JSON_COMPACT | JSON_REAL_PRECISION(15));
}

void log_json_events(void *user, oh_events events)
{
    json_log *log = user;
    int64_t *ids = need_memory(calloc(events.count + 1, sizeof *ids));
    for (uint32_t i = 0; i < events.count; i++) {
        const oh_event *event = &events.items[i];
        if (!(logged_events(log->explain) & OH_EVENT_BIT(event->type)))
            continue;
        json_t *object = event_json(event, log->explain);
        ids[i] = ++log->written;
        json_object_set_new(object, "id", json_integer(ids[i]));
        if (event->cause >= 0)
            json_object_set_new(object, "cause", json_integer(ids[event->cause]));
        print_json_line(object);
    }
    free(ids);
    if (events.dropped)
        print_json_line(json_pack("{ss sI}", "type", "dropped", "count", (json_int_t)events.dropped));
}

void log_json_print(void *log, oh_time time, const char *text)
{
    (void)log;
    print_json_line(
        json_pack("{ss sf so}", "type", "print", "time", oh_time_to_seconds(time), "name", text_json(text)));
}

void log_json_scenario(const oh_scenario_info *scenario, uint64_t seed)
{
    /* As text, since a seed can be too large for a JSON number. */
    print_json_line(json_pack("{ss so so si so}", "type", "scenario", "name", text_json(scenario->name), "file",
                              text_json(scenario->file), "line", (int)scenario->line, "seed",
                              json_sprintf("%llu", (unsigned long long)seed)));
}

json_t *diagnostic_line(const oh_diagnostic *diagnostic)
{
    json_t *object = json_pack("{ss}", "type", "diagnostic");
    json_object_update_new(object, diagnostic_json(diagnostic));
    return object;
}

void log_json_report(const oh_report *report)
{
    for (uint32_t i = 0; i < oh_report_count(report); i++)
        print_json_line(diagnostic_line(oh_report_at(report, i)));
}

void log_json_result(const char *name, bool passed)
{
    print_json_line(json_pack("{ss so sb}", "type", "result", "name", text_json(name), "passed", passed));
}
