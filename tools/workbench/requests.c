/* What a tab can ask. A message is an object whose `do` names a request here or an order in orders.c. */
#include "fight.h"

#include <string.h>

json_t *failure(const char *cause)
{
    return json_pack("{so}", "error", text_json(cause));
}

static json_t *found_or(json_t *found, const char *cause)
{
    return found ? found : failure(cause);
}

static json_t *catalogue(struct fight *fight, const json_t *request)
{
    (void)request;
    return catalogue_json(fight->latest);
}

static json_t *inspect(struct fight *fight, const json_t *request)
{
    oh_world *world = fight->shown.world;
    return inspect_json(world, numbered_unit(world, whole_member(request, "unit")), json_object_get(request, "opened"));
}

static json_t *search(struct fight *fight, const json_t *request)
{
    return log_search(&fight->log, fight_now(fight), request);
}

static json_t *explain(struct fight *fight, const json_t *request)
{
    return found_or(log_explain(&fight->log, whole_member(request, "event")), "that event is no longer in the log");
}

static json_t *timeline(struct fight *fight, const json_t *request)
{
    return log_timeline(&fight->log, fight_start(fight), fight->history.head, (uint64_t)whole_member(request, "unit"));
}

static json_t *source(struct fight *fight, const json_t *request)
{
    json_int_t margin = json_is_true(json_object_get(request, "brief")) ? 1 : 7;
    return found_or(source_json(&fight->project, text_member(request, "file"), whole_member(request, "line"), margin),
                    "that is not a script or a sheet in the project");
}

static json_t *hash(struct fight *fight, const json_t *request)
{
    (void)request;
    uint64_t value = 0;
    oh_world_hash(fight->shown.world, &value);
    return json_sprintf("%016llx", (unsigned long long)value);
}

static json_t *pace(struct fight *fight, const json_t *request)
{
    int paused = fight->paused;
    double speed = fight->speed;
    if (json_unpack((json_t *)request, "{s?b s?F}", "paused", &paused, "speed", &speed) != 0 || speed < 0.01 ||
        speed > 8)
        return failure("'paused' is true or false, and 'speed' is from 0.01 to 8");
    fight->paused = paused;
    fight->speed = speed;
    fight->version++;
    return json_null();
}

static json_t *step(struct fight *fight, const json_t *request)
{
    enum { MOST_STEPS = 3600 };
    json_int_t steps = whole_member(request, "steps");
    if (!steps || steps < -MOST_STEPS || steps > MOST_STEPS)
        return failure("'steps' is a whole number from -3600 to 3600, and not 0");
    fight->paused = true;
    fight->version++;
    if (steps < 0)
        fight_seek(fight, history_moment(&fight->history, oh_time_to_seconds(fight_now(fight) + steps * STEP)));
    while (steps > 0 && fight_step(fight))
        steps--;
    return json_null();
}

static json_t *seek(struct fight *fight, const json_t *request)
{
    const json_t *time = json_object_get(request, "time");
    if (!json_is_number(time))
        return failure("'time' is a number of seconds");
    fight->paused = true;
    fight->version++;
    fight_seek(fight, history_moment(&fight->history, json_number_value(time)));
    return json_null();
}

static json_t *branch(struct fight *fight, const json_t *request)
{
    if (!fight_is_live(fight))
        fight_branch(fight, json_is_true(json_object_get(request, "again")));
    return json_null();
}

static json_t *what_if(struct fight *fight, const json_t *request)
{
    (void)request;
    return what_if_json(fight);
}

static json_t *restart(struct fight *fight, const json_t *request)
{
    const char *name = json_string_value(json_object_get(request, "name"));
    const char *problem = name ? fight_restart(fight, name) : "'name' is an encounter's, or \"\" for none";
    return problem ? failure(problem) : json_null();
}

static json_t *give_order(struct fight *fight, uint64_t tab, json_t *order)
{
    const char *verb = text_member(order, "do");
    const char *problem;
    if (!fight_is_live(fight))
        return failure("this is the past; choose \"Play on from here\" to change it");
    if (history_is_full(&fight->history))
        return failure("too many orders; let the fight run before giving more");
    oh_status status = fight_order(fight, order, &problem);
    if (status > OH_REFUSED)
        return failure(problem);
    if (strcmp(verb, "walk") == 0 || strcmp(verb, "press") == 0)
        fight->steerer = tab;
    return status == OH_OK ? json_null()
                           : json_pack("{ss}", "refused", oh_reason_name(oh_world_last_reason(fight->shown.world)));
}

json_t *answer(struct fight *fight, uint64_t tab, json_t *request)
{
    static const struct {
        const char *name;
        json_t *(*run)(struct fight *fight, const json_t *request);
        bool works_online;
    } requests[] = {
        {"frame", frame_json, true},
        {"catalogue", catalogue, true},
        {"inspect", inspect, true},
        {"search", search, true},
        {"explain", explain, true},
        {"timeline", timeline, true},
        {"source", source},
        {"hash", hash},
        {"pace", pace},
        {"step", step},
        {"seek", seek},
        {"branch", branch},
        {"what_if", what_if},
        {"restart", restart},
        {"saves", list_saves},
        {"save", write_save},
        {"load", load_save},
        {"recording", write_recording},
        {"scenario", write_scenario},
    };
    const char *verb = text_member(request, "do");
    for (size_t i = 0; i < sizeof requests / sizeof requests[0]; i++)
        if (strcmp(requests[i].name, verb) == 0)
            return !fight->online || requests[i].works_online
                       ? requests[i].run(fight, request)
                       : failure("in a fight online, that is for the server alone");
    return is_order(verb) ? give_order(fight, tab, request)
                          : failure("a message is an object whose 'do' names a request");
}
