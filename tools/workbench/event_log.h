/* The events of the last minutes, for the log, the floating numbers and the timeline. */
#ifndef ONHIT_WORKBENCH_EVENT_LOG_H
#define ONHIT_WORKBENCH_EVENT_LOG_H

#include "history.h"

/* Ids count up from 1. Entries live in a ring, and the oldest lose their text first. */
struct event_log {
    struct entry *entries;
    int64_t first, first_with_text, end;
    size_t text_bytes;
    json_t *effect_names; /* A set, so that an entry can point to its effect's name. */
};

void log_open(struct event_log *log);
void log_close(struct event_log *log);
void log_add(struct event_log *log, oh_events events);
/* Keeps only the entries from `start` to `end`. */
void log_keep(struct event_log *log, oh_time start, oh_time end);

/* What the arena shows of the second up to `now`, after the entry `since`. */
json_t *log_recent(const struct event_log *log, oh_time now, int64_t since);
/* The latest chains up to `now` in which some event fits the request's `text`, `types` and `unit`. */
json_t *log_search(struct event_log *log, oh_time now, const json_t *request);
/* An event with its terms, or NULL if it has been forgotten. */
json_t *log_explain(const struct event_log *log, int64_t id);
/* Damage in each second from `start` to `end`, and the unit's effects. */
json_t *log_timeline(const struct event_log *log, oh_time start, oh_time end, uint64_t unit);

#endif
