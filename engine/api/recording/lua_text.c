/* Calls and values, written as Lua. Whatever a user named goes out as quoted text, so it can never be code. */
#include "api/recording/lua_text.h"

#include "world/host.h"

#include <stdio.h>
#include <stdlib.h>

static void put(oh_text *out, const char *text)
{
    oh_text_append(out, text, strlen(text));
}

void oh_lua_write_bytes(oh_text *out, const char *bytes, size_t size, bool binary)
{
    enum { LINE = 100 };
    uint32_t line = out->size;
    put(out, "\"");
    for (size_t i = 0; i < size; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        bool wraps = binary && out->size - line >= LINE;
        if (wraps) {
            put(out, "\\z\n    ");
            line = out->size;
        }
        if (byte == '"' || byte == '\\')
            oh_text_format(out, "\\%c", byte);
        else if (byte > ' ' ? byte < 0x7f || (byte > 0x7f && !binary) : byte == ' ' && !wraps)
            oh_text_append(out, &byte, 1);
        else
            oh_text_format(out, i + 1 < size && bytes[i + 1] >= '0' && bytes[i + 1] <= '9' ? "\\%03d" : "\\%d", byte);
    }
    put(out, "\"");
}

void oh_lua_write_text(oh_text *out, const char *text)
{
    oh_lua_write_bytes(out, text, strlen(text), false);
}

bool oh_lua_is_word(const char *name)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    static const char *const reserved[] = {"and",      "break",  "do",   "else", "elseif", "end",  "false", "for",
                                           "function", "goto",   "if",   "in",   "local",  "nil",  "not",   "or",
                                           "repeat",   "return", "then", "true", "until",  "while"};
    for (size_t i = 0; i < OH_COUNT(reserved); i++)
        if (strcmp(name, reserved[i]) == 0)
            return false;
    return name[0] > '9' && !name[strspn(name, letters)];
}

static void write_key(oh_text *out, const char *name)
{
    if (oh_lua_is_word(name)) {
        put(out, name);
    } else {
        put(out, "[");
        oh_lua_write_text(out, name);
        put(out, "]");
    }
    put(out, " = ");
}

static double rounded(double number, int digits)
{
    char text[32];
    (void)snprintf(text, sizeof text, "%.*g", digits, number);
    return strtod(text, NULL);
}

enum { FEWEST_DIGITS = 9, MOST_DIGITS = 17 };

void oh_lua_write_number(oh_text *out, double number)
{
    int digits = FEWEST_DIGITS;
    while (digits < MOST_DIGITS && rounded(number, digits) != number)
        digits++;
    if (isinf(number))
        put(out, number > 0 ? "forever" : "-forever");
    else
        put(out, oh_number_digits(number, digits).text);
}

void oh_lua_write_time(oh_text *out, oh_time time)
{
    static const oh_time frame = OH_SECOND / 60;
    oh_time length = time < -OH_CENTURY ? OH_FOREVER : llabs(time);
    put(out, time < 0 ? "-" : "");
    if (length % OH_MILLISECOND && length % frame == 0) {
        oh_text_format(out, "%lld / 60", (long long)(length / frame));
        return;
    }
    int digits = FEWEST_DIGITS;
    while (digits < MOST_DIGITS && oh_flicks(rounded(oh_seconds(length), digits)) != length)
        digits++;
    oh_lua_write_number(out, rounded(oh_seconds(length), digits));
}

void oh_lua_write_unit(oh_text *out, uint64_t id)
{
    oh_text_format(out, "unit(%llu)", (unsigned long long)oh_id_serial(id));
}

static void write_instance(const oh_world *world, oh_text *out, const oh_instance_data *instance)
{
    uint32_t rank = oh_instance_rank(world, instance);
    put(out, "host.instance(");
    oh_lua_write_unit(out, oh_owner(world, instance)->id);
    put(out, ", ");
    oh_lua_write_text(out, instance->def->name);
    if (rank)
        oh_text_format(out, ", %u", rank + 1);
    put(out, ")");
}

static void write_member(const oh_world *world, oh_text *out, const oh_datum_member *member, const char *owner);
static void write_value(const oh_world *world, oh_text *out, const oh_datum *datum, const void *value);

/* Whether leaving it out of a table of options says the same. */
static bool is_usual(const oh_datum_member *member, const char *owner)
{
    const void *value = owner + member->offset;
    switch (member->datum->kind) {
    case OH_DATUM_FLAG:
        return (*(const oh_bool *)value != 0) == member->usual;
    case OH_DATUM_COUNT:
        return *(const uint32_t *)value == member->usual;
    case OH_DATUM_NUMBER:
        return *(const double *)value == member->usual;
    case OH_DATUM_TIME:
        return (double)*(const oh_time *)value == member->usual;
    case OH_DATUM_LIST:
        return !oh_list_length(member, owner);
    case OH_DATUM_STRUCT:
        return oh_vec3_equal(*(const oh_vec3 *)value, (oh_vec3){member->usual, 0, 0});
    case OH_DATUM_NAME:
    case OH_DATUM_UNIT:
        return !*(const uint64_t *)value;
    default:
        return !oh_pointer_at(value);
    }
}

/* Up to `end`, or to the last. */
static void write_options(const oh_world *world, oh_text *out, const oh_datum_member *member,
                          const oh_datum_member *end, const char *owner)
{
    for (const char *separator = ""; member != end && member->datum; member++) {
        if (is_usual(member, owner))
            continue;
        put(out, separator);
        write_key(out, member->key);
        write_member(world, out, member, owner);
        separator = ", ";
    }
}

static bool drop_ending(oh_text *out, const char *ending)
{
    size_t size = strlen(ending);
    bool ends = out->size >= size && memcmp(out->bytes + out->size - size, ending, size) == 0;
    out->size -= ends ? (uint32_t)size : 0;
    return ends;
}

/* Punctuation, without the blanks that what was left out would leave. */
static void write_mark(oh_text *out, char mark)
{
    if (mark == '}' && drop_ending(out, "{  "))
        put(out, "{");
    else if (mark == '}' && drop_ending(out, ",  "))
        put(out, " ");
    while (mark == ')' && drop_ending(out, ", nil"))
        continue;
    oh_text_append(out, &mark, 1);
}

static void write_pattern(const oh_world *world, oh_text *out, const oh_datum *datum, const char *owner)
{
    for (const char *next = datum->lua ? datum->lua : "{ $* }"; *next; next++) {
        if (*next != '$') {
            write_mark(out, *next);
            continue;
        }
        const char *how = strchr("*=?", next[1]) ? ++next : "";
        if (!datum->lua) {
            write_options(world, out, datum->members, NULL, owner);
            continue;
        }
        const oh_datum_member *member = &datum->members[*++next - '1'];
        const void *value = owner + member->offset;
        if (*how == '=')
            write_options(world, out, member, member + 1, owner);
        else if (*how == '*' && oh_pointer_at(value))
            write_options(world, out, member->datum->item->members, NULL, oh_pointer_at(value));
        else if (*how == '?' && *(const uint32_t *)value == OH_ALL_STACKS)
            put(out, "nil");
        else if (*how != '*')
            write_member(world, out, member, owner);
    }
}

static void write_member(const oh_world *world, oh_text *out, const oh_datum_member *member, const char *owner)
{
    const void *value = owner + member->offset;
    if (member->datum->kind != OH_DATUM_LIST) {
        write_value(world, out, member->datum, value);
        return;
    }
    const oh_datum *item = member->datum->item;
    put(out, "{ ");
    for (size_t i = 0; i < oh_list_length(member, owner); i++) {
        put(out, i ? ", " : "");
        write_value(world, out, item, (const char *)oh_pointer_at(value) + i * item->size);
    }
    put(out, " ");
    write_mark(out, '}');
}

static void write_field(const oh_world *world, oh_text *out, const oh_field *field)
{
    write_key(out, field->name);
    const oh_datum_member *member = oh_field_member(field->type);
    bool refers = field->type == OH_FIELD_UNIT || field->type == OH_FIELD_TEXT;
    if (field->type == OH_FIELD_BOOLEAN)
        put(out, field->number != 0 ? "true" : "false");
    else if (field->type == OH_FIELD_NONE || (refers && is_usual(member, (const char *)field)))
        put(out, "false");
    else
        write_member(world, out, member, (const char *)field);
}

static void write_reference(const oh_world *world, oh_text *out, const oh_datum *datum, uint64_t id)
{
    if (!id)
        put(out, "nil");
    else if (datum->kind == OH_DATUM_UNIT)
        oh_lua_write_unit(out, id);
    else if (datum->kind == OH_DATUM_INSTANCE)
        write_instance(world, out, oh_instance_of(world, id));
    else
        oh_lua_write_text(out, oh_rules_find_id(world->rules, id, datum->meanings)->name);
}

static void write_value(const oh_world *world, oh_text *out, const oh_datum *datum, const void *value)
{
    static const char *const rolls[] = {
        [OH_ROLLS_FAIR] = "nil", [OH_ROLLS_SUCCEED] = "true", [OH_ROLLS_FAIL] = "false"};
    switch (datum->kind) {
    case OH_DATUM_FLAG:
        put(out, *(const oh_bool *)value ? "true" : "false");
        break;
    case OH_DATUM_COUNT:
        oh_text_format(out, "%u",
                       *(const uint32_t *)value < OH_MOST_STACKS ? *(const uint32_t *)value : OH_MOST_STACKS);
        break;
    case OH_DATUM_ROLLS:
        put(out, rolls[*(const oh_rolls *)value]);
        break;
    case OH_DATUM_NUMBER:
        oh_lua_write_number(out, *(const double *)value);
        break;
    case OH_DATUM_WORD:
        oh_text_format(out, "0x%llx", (unsigned long long)*(const uint64_t *)value);
        break;
    case OH_DATUM_TIME:
        oh_lua_write_time(out, *(const oh_time *)value);
        break;
    case OH_DATUM_FIELD:
        write_field(world, out, value);
        break;
    case OH_DATUM_STRUCT:
        write_pattern(world, out, datum, value);
        break;
    case OH_DATUM_TEXT:
    case OH_DATUM_OPTIONAL:
        if (!oh_pointer_at(value))
            put(out, "nil");
        else if (datum->item)
            write_value(world, out, datum->item, oh_pointer_at(value));
        else
            oh_lua_write_text(out, oh_pointer_at(value));
        break;
    default:
        write_reference(world, out, datum, *(const uint64_t *)value);
    }
}

void oh_lua_write_call(const oh_world *world, oh_text *out, const oh_input *input, const oh_argument *arguments)
{
    write_value(world, out, &input->arguments, arguments);
}
