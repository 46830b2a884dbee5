/* An event on the wire: its type, a bit for each member that it fills, and those members. */
#include "core/vector.h"
#include "net/protocol.h"

enum form { ID, COUNT, TEXT, NUMBER, TIME, POINT, TAGS, FIELDS };

#define MEMBER(form, name)                                                                                             \
    {                                                                                                                  \
        form, offsetof(oh_event, name)                                                                                 \
    }

/* The commonest come first, to keep the bits in one byte. */
static const struct member {
    enum form form;
    size_t offset;
} members[] = {MEMBER(ID, unit),           MEMBER(TEXT, unit_kind), MEMBER(TEXT, name),        MEMBER(ID, instance),
               MEMBER(COUNT, reason),      MEMBER(ID, source),      MEMBER(TEXT, source_kind), MEMBER(TEXT, key),
               MEMBER(COUNT, flags),       MEMBER(COUNT, stacks),   MEMBER(NUMBER, amount),    MEMBER(NUMBER, dealt),
               MEMBER(NUMBER, left),       MEMBER(TIME, duration),  MEMBER(POINT, at),         MEMBER(TAGS, tag_count),
               MEMBER(FIELDS, field_count)};

static bool is_filled(enum form form, const void *member)
{
    switch (form) {
    case ID:
    case TIME:
        return *(const int64_t *)member > 0;
    case TEXT:
        return **(const char *const *)member;
    case NUMBER:
        return *(const double *)member != 0 && isfinite(*(const double *)member);
    case POINT:
        return !oh_vec3_equal(*(const oh_vec3 *)member, (oh_vec3){0}) && oh_vec3_in_bounds(*(const oh_vec3 *)member);
    default:
        return *(const uint32_t *)member;
    }
}

static void write_field(oh_text *out, const oh_field *field)
{
    oh_write_string(out, field->name);
    oh_write_count(out, (uint32_t)field->type);
    if (field->type == OH_FIELD_NUMBER || field->type == OH_FIELD_BOOLEAN)
        oh_write_number(out, field->number);
    else if (field->type == OH_FIELD_TEXT)
        oh_write_string(out, field->text);
    else if (field->type == OH_FIELD_UNIT)
        oh_write_count(out, field->unit.id);
    else if (field->type == OH_FIELD_POINT)
        oh_write_vec3(out, field->point);
}

static oh_field read_field(oh_reader *in)
{
    oh_field field = {.name = oh_read_string(in), .text = ""};
    field.type = (int32_t)oh_read_count(in, OH_FIELD_NONE);
    if (field.type == OH_FIELD_NUMBER || field.type == OH_FIELD_BOOLEAN)
        field.number = oh_read_number(in);
    else if (field.type == OH_FIELD_TEXT)
        field.text = oh_read_string(in);
    else if (field.type == OH_FIELD_UNIT)
        field.unit.id = oh_read_count(in, UINT64_MAX);
    else if (field.type == OH_FIELD_POINT)
        field.point = oh_read_vec3(in);
    return field;
}

static void write_member(oh_text *out, const oh_event *event, enum form form, const void *member)
{
    if (form == ID)
        oh_write_count(out, *(const uint64_t *)member);
    else if (form == TEXT)
        oh_write_string(out, *(const char *const *)member);
    else if (form == NUMBER)
        oh_write_number(out, *(const double *)member);
    else if (form == TIME)
        oh_write_time(out, *(const oh_time *)member);
    else if (form == POINT)
        oh_write_vec3(out, *(const oh_vec3 *)member);
    else
        oh_write_count(out, *(const uint32_t *)member);
    for (uint32_t i = 0; form == TAGS && i < event->tag_count; i++)
        oh_write_string(out, event->tags[i]);
    for (uint32_t i = 0; form == FIELDS && i < event->field_count; i++)
        write_field(out, &event->fields[i]);
}

void oh_net_event_write(oh_text *out, const oh_event *event)
{
    uint32_t filled = 0;
    for (size_t i = 0; i < OH_COUNT(members); i++)
        filled |= (uint32_t)is_filled(members[i].form, (const char *)event + members[i].offset) << i;
    oh_write_count(out, (uint32_t)event->type);
    oh_write_count(out, filled);
    for (size_t i = 0; i < OH_COUNT(members); i++)
        if (filled >> i & 1)
            write_member(out, event, members[i].form, (const char *)event + members[i].offset);
}

static void read_list(oh_reader *in, oh_arena *arena, oh_event *event, enum form form)
{
    uint32_t count = (uint32_t)oh_read_count(in, OH_LARGEST_EVENT);
    void *items = oh_arena_take(arena, count * (form == TAGS ? sizeof(const char *) : sizeof(oh_field)));
    if (!oh_read_check(in, items != NULL) || !items)
        return;
    if (form == TAGS) {
        for (event->tags = items; event->tag_count < count; event->tag_count++)
            ((const char **)items)[event->tag_count] = oh_read_string(in);
    } else {
        for (event->fields = items; event->field_count < count; event->field_count++)
            ((oh_field *)items)[event->field_count] = read_field(in);
    }
}

static void read_member(oh_reader *in, oh_arena *arena, oh_event *event, enum form form, void *member)
{
    if (form == ID)
        *(uint64_t *)member = oh_read_count(in, INT64_MAX);
    else if (form == COUNT)
        *(uint32_t *)member = (uint32_t)oh_read_count(in, UINT32_MAX);
    else if (form == TEXT)
        *(const char **)member = oh_read_string(in);
    else if (form == NUMBER)
        *(double *)member = oh_read_number(in);
    else if (form == TIME)
        *(oh_time *)member = oh_read_time(in);
    else if (form == POINT)
        *(oh_vec3 *)member = oh_read_vec3(in);
    else
        read_list(in, arena, event, form);
}

oh_event oh_net_event_read(oh_reader *in, oh_arena *arena)
{
    const unsigned char *start = in->next;
    oh_event event = {.cause = -1, .unit_kind = "", .source_kind = "", .name = "", .key = "", .file = ""};
    event.type = (int32_t)oh_read_count(in, OH_EVENT_TYPE_COUNT - 1);
    uint64_t filled = oh_read_count(in, (1U << OH_COUNT(members)) - 1);
    for (size_t i = 0; i < OH_COUNT(members); i++)
        if (filled >> i & 1)
            read_member(in, arena, &event, members[i].form, (char *)&event + members[i].offset);
    oh_read_check(in, OH_OWNER_EVENTS & OH_EVENT_BIT(event.type) && (uint32_t)event.reason < OH_REASON_COUNT &&
                          in->next - start <= OH_LARGEST_EVENT);
    return event;
}

oh_event oh_cue_end(oh_event start, oh_time time)
{
    start.time = time;
    start.name = start.key;
    start.flags = (start.flags & OH_FLAG_APART) | OH_FLAG_ENDS;
    return start;
}
