#include "fight.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

void fight_note(fight *f, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (f->transcript)
        (void)vfprintf(f->transcript, format, arguments);
    va_end(arguments);
}

static void note_number(fight *f, const char *name, double number)
{
    REQUIRE(!isnan(number), "an event's %s is NaN", name);
    if (number != 0)
        fight_note(f, " %s=%.17g", name, number);
}

static void note_event(fight *f, const oh_event *event, uint32_t index)
{
    fight_note(f, "%c %.9f %s %s#%llu %s#%llu %s %s %s", LINE_EVENT, oh_time_to_seconds(event->time),
               oh_event_type_name((oh_event_type)event->type), event->unit_kind,
               (unsigned long long)oh_unit_number(event->unit), event->source_kind,
               (unsigned long long)oh_unit_number(event->source), event->name, event->key,
               event->reason ? oh_reason_name((oh_reason)event->reason) : "");
    note_number(f, "cause", event->cause < 0 ? 0 : event->cause - (int32_t)index);
    note_number(f, "instance", (double)event->instance.id);
    note_number(f, "line", event->line);
    note_number(f, "flags", event->flags);
    note_number(f, "stacks", event->stacks);
    note_number(f, "amount", event->amount);
    note_number(f, "dealt", event->dealt);
    note_number(f, "left", event->left);
    note_number(f, "duration", oh_time_to_seconds(event->duration));
    note_number(f, "x", event->at.x);
    note_number(f, "y", event->at.y);
    note_number(f, "z", event->at.z);
    for (uint32_t i = 0; i < event->tag_count; i++)
        fight_note(f, " %s", event->tags[i]);
    for (const oh_field *field = event->fields; event->field_count && field < event->fields + event->field_count;
         field++)
        note_number(f, field->name, field->number + (double)oh_unit_number(field->unit));
    if (event->diagnostic && !f->wordless)
        fight_note(f, " %.*s", (int)strcspn(event->diagnostic->text, "\n"), event->diagnostic->text);
    fight_note(f, "\n");
}

static void note_terms(fight *f, const oh_event *event)
{
    for (uint32_t i = 0; i < event->term_count; i++) {
        const oh_term *term = &event->terms[i];
        fight_note(f, "%c     %s %s %.17g = %.17g %s %s %s %s:%d\n", LINE_TERM,
                   oh_term_kind_name((oh_term_kind)term->kind), oh_term_state_name((oh_term_state)term->state),
                   term->value + 0.0, term->total + 0.0, term->origin, term->stage, term->subject, term->file,
                   term->line);
    }
    if (event->term_count)
        require_hit_adds_up(event->terms, event->term_count, event->amount, event->dealt);
}

uint32_t fight_poll(fight *f)
{
    oh_events events = oh_world_events(f->world);
    REQUIRE(!events.dropped, "%u events were dropped", events.dropped);
    require_whole_events(events);
    for (uint32_t i = 0; i < events.count; i++) {
        const oh_event *event = &events.items[i];
        REQUIRE(!i || event->time >= event[-1].time, "time runs backward in the log");
        f->met_limit |= event->diagnostic && strcmp(event->diagnostic->code, "limit") == 0;
        bool ends = event->type == OH_EVENT_VANISHED || (event->type == OH_EVENT_EFFECT_REMOVED && !event->stacks);
        REQUIRE(!ends || oh_instance_describe(f->world, event->instance, NULL) == OH_STALE_HANDLE,
                "%s has ended, but its handle is in use", event->name);
        witness_hear(f, event);
        note_event(f, event, i);
        note_terms(f, event);
    }
    return events.count;
}

static const char *next_line(const char *text, const char *kinds)
{
    while (*text && !strchr(kinds, *text))
        text += strcspn(text, "\n") + 1;
    return text;
}

static void print_around(const char *title, const char *text, const char *line)
{
    enum { BEFORE = 2500, AFTER = 600 };
    const char *start = line - text > BEFORE ? line - BEFORE : text;
    (void)fprintf(stderr, "---- %s\n%.*s\n---- differs from here:\n%.*s\n", title, (int)(line - start), start, AFTER,
                  line);
}

void require_same_lines(const char *expected, const char *actual, const char *kinds)
{
    const char *left = next_line(expected, kinds);
    const char *right = next_line(actual, kinds);
    while (*left && strncmp(left, right, strcspn(left, "\n") + 1) == 0) {
        left = next_line(left + strcspn(left, "\n") + 1, kinds);
        right = next_line(right + strcspn(right, "\n") + 1, kinds);
    }
    if (!*left && !*right)
        return;
    print_around("expected", expected, left);
    print_around("actual", actual, right);
    property_fails("expected '%.*s', but got '%.*s'", (int)strcspn(left, "\n"), left, (int)strcspn(right, "\n"), right);
}
