/* The events that wait for the host. */
#include "world/messages.h"

static void forget_taken(oh_log *log)
{
    if (!log->taken)
        return;
    log->taken = log->names_rules = false;
    log->events.count = log->dropped = 0;
    oh_arena_clear(&log->arena);
    while (log->old_rules.count)
        oh_rules_release(log->old_rules.items[--log->old_rules.count]);
}

/* False if the event is to be dropped. */
static OH_NOINLINE bool make_room(oh_world *world)
{
    oh_log *log = &world->log;
    forget_taken(log);
    if (log->events.count && log->events.count >= world->rules->limits.events) {
        log->dropped += log->dropped < UINT32_MAX;
        return false;
    }
    return OH_ARRAY_RESERVE(&world->bounded, log->events, log->events.count + 1) || oh_out_of_memory(world);
}

OH_INLINE oh_event *append(oh_world *world, oh_event_type type, const oh_unit_data *unit, int32_t cause)
{
    static const oh_event blank = {.unit_kind = "", .source_kind = "", .name = "", .key = "", .file = ""};
    oh_log *log = &world->log;
    uint32_t count = log->events.count;
    if (OH_UNLIKELY(log->taken || count == log->events.capacity || count >= world->rules->limits.events) &&
        !make_room(world))
        return NULL;
    log->names_rules = true;
    oh_event *event = &log->events.items[log->events.count++];
    *event = blank;
    event->time = oh_now(world);
    event->type = (int32_t)type;
    event->cause = cause;
    if (unit) {
        event->unit.id = unit->id;
        event->unit_kind = unit->kind->name;
    }
    return event;
}

int32_t oh_log_index(const oh_world *world, const oh_event *event)
{
    return event ? (int32_t)(event - world->log.events.items) : world->cause;
}

static OH_NOINLINE int32_t enter_rule(oh_world *world, oh_frame *frame)
{
    oh_event *event =
        oh_logs(world, OH_EVENT_RULE) ? append(world, OH_EVENT_RULE, frame->scope.owner, frame->cause) : NULL;
    if (event)
        oh_log_rule(event, frame);
    return frame->entry = event ? oh_log_index(world, event) : frame->cause;
}

int32_t oh_log_cause(oh_world *world)
{
    oh_frame *frame = world->frame;
    if (!frame)
        return world->cause;
    return frame->entry == OH_NO_ENTRY ? enter_rule(world, frame) : frame->entry;
}

void oh_log_rule(oh_event *event, const oh_frame *frame)
{
    event->name = frame->rule->def->name;
    event->instance.id = frame->scope.self->id;
    event->key = frame->rule->key;
    event->stacks = frame->rule->position;
    event->file = frame->rule->place.file;
    event->line = frame->rule->place.line;
}

void oh_log_skip(oh_world *world, const oh_frame *frame, oh_reason reason, double chance)
{
    oh_event *event = append(world, OH_EVENT_RULE_SKIPPED, frame->scope.owner, frame->cause);
    if (!event)
        return;
    oh_log_rule(event, frame);
    event->reason = (int32_t)reason;
    event->amount = chance;
}

void oh_log_set_source(oh_event *event, const oh_unit_data *source)
{
    event->source.id = source ? source->id : 0;
    event->source_kind = source ? source->kind->name : "";
}

oh_event *oh_log_add(oh_world *world, oh_event_type type, const oh_unit_data *unit, const oh_unit_data *source)
{
    if (world->loading)
        return NULL;
    /* Being raised is no doing of the rule's that a reader would want an entry for. */
    int32_t cause = type == OH_EVENT_RAISED ? -1 : oh_log_cause(world);
    oh_event *event = append(world, type, unit, cause);
    if (event && source)
        oh_log_set_source(event, source);
    return event;
}

const char *oh_log_string(oh_world *world, const char *text)
{
    const char *copy = text ? oh_duplicate(world, &world->log.arena, text, strlen(text) + 1) : NULL;
    return copy ? copy : "";
}

void oh_log_left(const oh_world *world, oh_event *event, const oh_unit_data *unit, uint32_t pool)
{
    event->left = pool == OH_NONE ? 0 : unit->cells[pool];
    event->flags |= pool != OH_NONE && world->rules->attributes[pool].is_public ? OH_FLAG_PUBLIC : 0;
}

void oh_log_tags(oh_world *world, oh_event *event, const oh_id_list *tags)
{
    const char **names = tags ? oh_take(world, &world->log.arena, tags->count * sizeof *names) : NULL;
    event->tags = names;
    for (event->tag_count = 0; names && event->tag_count < tags->count; event->tag_count++)
        names[event->tag_count] = world->rules->tags[tags->ids[event->tag_count]].name;
}

oh_field oh_field_from_value(const char *name, oh_value value)
{
    oh_field field = {.name = name, .text = "", .type = OH_FIELD_NONE};
    switch (value.type) {
    case OH_TYPE_NUMBER:
    case OH_TYPE_BOOLEAN:
        field.type = value.type == OH_TYPE_NUMBER ? OH_FIELD_NUMBER : OH_FIELD_BOOLEAN;
        field.number = value.number;
        break;
    case OH_TYPE_TEXT:
        field.type = OH_FIELD_TEXT;
        field.text = value.text;
        break;
    case OH_TYPE_UNIT:
        field.type = OH_FIELD_UNIT;
        field.unit.id = value.unit->id;
        break;
    case OH_TYPE_POINT:
        field.type = OH_FIELD_POINT;
        field.point = *value.point;
        break;
    default:
        break;
    }
    return field;
}

void oh_log_fields(oh_world *world, oh_event *event, const oh_layout *layout, const oh_value *values)
{
    oh_field *fields = layout->count ? oh_take(world, &world->log.arena, layout->count * sizeof *fields) : NULL;
    for (uint32_t i = 0; fields && i < layout->count; i++) {
        fields[i] = oh_field_from_value(layout->fields[i].name, oh_data_read(layout, values, i));
        fields[i].text = oh_log_string(world, fields[i].text);
    }
    event->fields = fields;
    event->field_count = fields ? layout->count : 0;
}

static void write_chain(oh_text *text, const oh_link *link)
{
    if (link->parent)
        write_chain(text, link->parent);
    const oh_rule *rule = link->rule;
    oh_text_format(text, "\n  after %s \"%s\" %s on unit %llu (%s:%d)", oh_kind_name((oh_kind)rule->def->kind),
                   rule->def->name, rule->key, (unsigned long long)link->owner, rule->place.file,
                   (int)rule->place.line);
}

void oh_log_tell(oh_world *world, const oh_diagnostic *diagnostic)
{
    if (!world->log.host.write)
        return;
    oh_status status = oh_callback_begin(world);
    world->log.host.write(world->log.host.user, diagnostic);
    world->status = status;
}

static void tell_text(oh_world *world, oh_severity severity, oh_code code, oh_place place, const char *text)
{
    if (!world->log.host.write)
        return;
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    oh_diagnostic diagnostic;
    if (oh_diagnostic_make(&diagnostic, &world->scratch, severity, code, place, text))
        oh_log_tell(world, &diagnostic);
    else
        oh_out_of_memory(world);
    oh_arena_rewind(&world->scratch, mark);
}

void oh_log_print(oh_world *world, oh_place place, const char *text)
{
    tell_text(world, OH_SEVERITY_NOTE, OH_CODE_SCRIPT, place, text);
    const oh_unit_data *owner = world->frame ? world->frame->scope.owner : NULL;
    oh_event *event = oh_logs(world, OH_EVENT_PRINT) ? oh_log_add(world, OH_EVENT_PRINT, owner, NULL) : NULL;
    if (event)
        event->name = oh_log_string(world, text);
}

void oh_log_fault(oh_world *world, const oh_def *def, const char *key, oh_place place)
{
    if (world->status == OH_OUT_OF_MEMORY || world->status == OH_STOPPED)
        return;
    oh_text text = {.allocator = world->allocator};
    if (def)
        oh_text_format(&text, "%s \"%s\"%s%s: ", oh_kind_name((oh_kind)def->kind), def->name, key ? " " : "",
                       key ? key : "");
    oh_text_format(&text, "%s", oh_text_string(&world->fault.text));
    const oh_link *chain = world->frame ? world->frame->chain : world->chain;
    if (chain)
        write_chain(&text, chain);
    place = world->fault.place.file ? world->fault.place : place;
    if (!text.failed)
        tell_text(world, OH_SEVERITY_ERROR, world->fault.code, place, oh_text_string(&text));
    int32_t cause = world->log.wanted ? oh_log_cause(world) : -1;
    oh_event *event = append(world, OH_EVENT_ERROR, world->frame ? world->frame->scope.owner : NULL, cause);
    oh_diagnostic *diagnostic = event ? oh_take(world, &world->log.arena, sizeof *diagnostic) : NULL;
    if (diagnostic && !text.failed &&
        oh_diagnostic_make(diagnostic, &world->log.arena, OH_SEVERITY_ERROR, world->fault.code, place,
                           oh_text_string(&text))) {
        event->diagnostic = diagnostic;
    } else if (event) {
        world->log.events.count--;
        oh_out_of_memory(world);
    }
    oh_text_free(&text);
}

void oh_log_subscribe(oh_world *world, uint32_t events, bool explain)
{
    world->log.wanted = events & OH_ALL_EVENTS & ~OH_EVENT_BIT(OH_EVENT_ERROR);
    world->log.explains = explain;
    oh_world_refresh_masks(world);
}

void oh_log_withdraw(oh_world *world, oh_event *event)
{
    event->type = OH_EVENT_TYPE_COUNT;
    world->log.has_withdrawn = true;
}

/* What a withdrawn entry caused goes to its own cause. */
static void close_gaps(oh_world *world)
{
    oh_log *log = &world->log;
    int32_t *moved_to = oh_arena_take(&log->arena, log->events.count * sizeof *moved_to);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < log->events.count; i++) {
        oh_event event = log->events.items[i];
        event.cause = moved_to && event.cause >= 0 ? moved_to[event.cause] : -1;
        bool withdrawn = event.type == OH_EVENT_TYPE_COUNT;
        if (moved_to)
            moved_to[i] = withdrawn ? event.cause : (int32_t)kept;
        if (!withdrawn)
            log->events.items[kept++] = event;
    }
    log->events.count = kept;
    log->has_withdrawn = false;
}

oh_events oh_log_take(oh_world *world)
{
    oh_log *log = &world->log;
    forget_taken(log);
    if (log->has_withdrawn)
        close_gaps(world);
    log->taken = true;
    return (oh_events){log->events.items, log->events.count, log->dropped};
}

void oh_log_free(oh_world *world)
{
    oh_log *log = &world->log;
    log->taken = true;
    forget_taken(log);
    OH_ARRAY_FREE(&world->allocator, log->events);
    OH_ARRAY_FREE(&world->allocator, log->old_rules);
    oh_arena_free(&log->arena);
}
