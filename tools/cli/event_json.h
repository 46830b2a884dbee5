/* The library's events, terms and diagnostics as JSON. Members that do not apply are left out. */
#ifndef ONHIT_CLI_EVENT_JSON_H
#define ONHIT_CLI_EVENT_JSON_H

#include "cli.h"

#include <jansson.h>

/* Always a string, whatever the bytes. */
json_t *text_json(const char *text);
json_t *field_json(const oh_field *field);
json_t *terms_json(const oh_term *terms, uint32_t count);
json_t *diagnostic_json(const oh_diagnostic *diagnostic);
/* Without its cause, which only its batch can give a meaning. */
json_t *event_json(const oh_event *event, bool with_terms);

/* log_json.c: these two take over the JSON, and print it on standard output. */
void print_json(json_t *json, size_t flags);
void print_json_line(json_t *object);
/* A diagnostic with its `type`. */
json_t *diagnostic_line(const oh_diagnostic *diagnostic);

#endif
