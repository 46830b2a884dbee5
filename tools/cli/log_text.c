/* The combat log: one line for each event, with what it caused indented beneath it. */
#include "cli.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

uint32_t logged_events(bool explain)
{
    uint32_t left_out = OH_EVENT_BIT(OH_EVENT_RAISED) | OH_EVENT_BIT(OH_EVENT_ATTRIBUTE_CHANGED) |
                        OH_EVENT_BIT(OH_EVENT_TAG_ADDED) | OH_EVENT_BIT(OH_EVENT_TAG_REMOVED) |
                        (explain ? 0 : OH_EVENT_BIT(OH_EVENT_RULE_SKIPPED));
    return OH_ALL_EVENTS & ~left_out;
}

typedef struct digits {
    char text[32];
} digits;

/* Two decimals are enough to read, but a small number keeps its digits. */
static digits number(double value)
{
    digits shown;
    snprintf(shown.text, sizeof shown.text, fabs(value) < 1 ? "%.3g" : "%.12g",
             fabs(value) < 1 ? value + 0.0 : round(value * 100) / 100);
    return shown;
}

static void put_name(FILE *stream, enum colour colour, const char *name)
{
    fputs(ink(stream, colour), stream);
    put_text(stream, name);
    fputs(ink(stream, PLAIN), stream);
}

static void put_unit(FILE *stream, const char *kind, oh_unit unit)
{
    put_text(stream, kind);
    fprintf(stream, "%s#%llu%s", ink(stream, FAINT), (unsigned long long)oh_unit_number(unit), ink(stream, PLAIN));
}

/* In `pattern`: @u unit, @s source, @n name, @k key, @r reason, @a amount, @d dealt, @l left, @t duration, @x stacks,
 * @p position. */
static void say(FILE *stream, const oh_event *event, const char *pattern)
{
    for (; *pattern; pattern++) {
        switch (*pattern == '@' ? *++pattern : '\0') {
        case 'u':
            put_unit(stream, event->unit_kind, event->unit);
            break;
        case 's':
            put_unit(stream, event->source_kind, event->source);
            break;
        case 'n':
            put_name(stream, CYAN, event->name);
            break;
        case 'k':
            put_text(stream, event->key);
            break;
        case 'r':
            fputs(oh_reason_name((oh_reason)event->reason), stream);
            break;
        case 'a':
            put_name(stream, event->flags & OH_FLAG_CRIT ? YELLOW : BOLD, number(fabs(event->amount)).text);
            break;
        case 'd':
            put_name(stream, GREEN, number(event->dealt).text);
            break;
        case 'l':
            fputs(number(event->left).text, stream);
            break;
        case 't':
            fprintf(stream, "%s s", number(oh_time_to_seconds(event->duration)).text);
            break;
        case 'x':
            fprintf(stream, "%u", event->stacks);
            break;
        case 'p':
            fprintf(stream, "%s, %s", number(round(event->at.x * 100) / 100).text,
                    number(round(event->at.y * 100) / 100).text);
            break;
        default:
            putc(*pattern, stream);
        }
    }
}

static void say_if(FILE *stream, const oh_event *event, bool holds, const char *pattern)
{
    if (holds)
        say(stream, event, pattern);
}

/* `introduced` tells that this line or the one above has named what the hit came through. */
static void say_hit(const text_log *log, const oh_event *event, bool introduced)
{
    FILE *stream = log->stream;
    bool cancelled = event->flags & OH_FLAG_CANCELLED;
    if (cancelled)
        say(stream, event, event->source.id ? "@u avoids a hit by @s" : "@u avoids a hit");
    else if (event->source.id)
        say(stream, event, event->flags & OH_FLAG_CRIT ? "@s crits @u for @a" : "@s hits @u for @a");
    else
        say(stream, event, "@u takes @a");
    say_if(stream, event, *event->key, " in the @k");
    say_if(stream, event, *event->name && !introduced, " with @n");
    say_if(stream, event, event->flags & OH_FLAG_SHIELD_BROKEN, ", breaking its shield");
    if (cancelled)
        return;
    fprintf(stream, " %s(", ink(stream, FAINT));
    for (uint32_t i = 0; i < event->tag_count; i++) {
        const char *last_dot = log->explain ? NULL : strrchr(event->tags[i], '.');
        put_text(stream, last_dot ? last_dot + 1 : event->tags[i]);
        fputs(", ", stream);
    }
    fprintf(stream, "%s left)%s", number(event->left).text, ink(stream, PLAIN));
}

static void say_effect(FILE *stream, const oh_event *event)
{
    bool again = event->flags & OH_FLAG_AGAIN;
    say(stream, event, again && event->stacks == 1 ? "@u renews @n" : "@u gains @n");
    say_if(stream, event, event->stacks > 1, " x@x");
    say_if(stream, event, event->duration && event->duration != OH_FOREVER, " for @t");
}

static void say_fields(FILE *stream, const oh_event *event)
{
    for (const oh_field *field = event->fields; event->field_count && field < event->fields + event->field_count;
         field++) {
        fputs(field == event->fields ? " with " : ", ", stream);
        put_text(stream, field->name);
        fputs(" = ", stream);
        if (field->type == OH_FIELD_UNIT)
            put_unit(stream, "unit", field->unit);
        else if (field->type == OH_FIELD_POINT)
            fprintf(stream, "{ %s, %s, %s }", number(field->point.x).text, number(field->point.y).text,
                    number(field->point.z).text);
        else if (field->type == OH_FIELD_BOOLEAN)
            fputs(field->number != 0 ? "true" : "false", stream);
        else if (field->type == OH_FIELD_NUMBER)
            fputs(number(field->number).text, stream);
        else
            put_text(stream, field->type == OH_FIELD_TEXT ? field->text : "nil");
    }
}

static void say_skip(FILE *stream, const oh_event *event)
{
    fputs(ink(stream, FAINT), stream);
    put_text(stream, event->name);
    say(stream, event, strcmp(event->key, "ai") == 0 ? " choice @x" : " @k");
    if (event->reason == OH_REASON_ROLL)
        fprintf(stream, " failed its %s%% roll", number(100 * event->amount).text);
    else if (event->reason == OH_REASON_CHAIN)
        fputs(" was skipped: it already ran in this chain", stream);
    else
        say(stream, event,
            event->reason == OH_REASON_MISSING ? " was skipped: no source or target" : " was skipped: @r");
    fputs("  ", stream);
    put_text(stream, event->file);
    fprintf(stream, ":%d%s", (int)event->line, ink(stream, PLAIN));
}

/* The whole diagnostic, with its traceback, follows the log. */
static void say_error(FILE *stream, const oh_diagnostic *diagnostic)
{
    fprintf(stream, "%serror [%s]", ink(stream, RED), diagnostic->code);
    if (diagnostic->line) {
        fputs(" at ", stream);
        put_text(stream, diagnostic->file);
        fprintf(stream, ":%d", (int)diagnostic->line);
    }
    fputs(ink(stream, PLAIN), stream);
}

static const char *sentence(const oh_event *event)
{
    bool cancelled = event->flags & OH_FLAG_CANCELLED;
    switch (event->type) {
    case OH_EVENT_SPAWNED:
        return "@u appears";
    case OH_EVENT_DESPAWNED:
        return event->reason == OH_REASON_DESPAWN ? "@u is gone" : "@u is gone (@r)";
    case OH_EVENT_HELD:
        return event->duration && event->duration != OH_FOREVER ? "@n holds a hit on @u for @t"
                                                                : "@n holds a hit on @u";
    case OH_EVENT_HEAL:
        return cancelled ? "a heal on @u is stopped" : "@u regains @d @n (@l now)";
    case OH_EVENT_KNOCKBACK:
        return cancelled ? "@u stands its ground" : "@u is knocked @a m";
    case OH_EVENT_DEATH:
        return "@u dies";
    case OH_EVENT_REVIVED:
        return "@u is back, with @l";
    case OH_EVENT_EFFECT_REMOVED:
        if (event->reason == OH_REASON_REMOVED)
            return event->stacks ? "@u is down to @n x@x" : "@u loses @n";
        return event->stacks ? "@u is down to @n x@x (@r)" : "@u loses @n (@r)";
    case OH_EVENT_EFFECT_REFUSED:
        return "@u refuses @n (@r)";
    case OH_EVENT_ITEM_CHANGED:
        if (!event->stacks)
            return "@u loses @n";
        return event->stacks > 1 ? "@u holds @n x@x" : "@u holds @n";
    case OH_EVENT_ABILITY_ACTIVATED:
        return event->source.id ? "@u uses @n on @s" : "@u uses @n";
    case OH_EVENT_ABILITY_REFUSED:
        return "@u cannot use @n (@r)";
    case OH_EVENT_ABILITY_ENDED:
        return event->reason == OH_REASON_CANCELLED ? "@u's @n is cancelled" : NULL;
    case OH_EVENT_SIGNAL:
        return "@u hears @n";
    case OH_EVENT_CUE:
        return event->flags & OH_FLAG_ENDS ? NULL : "@u shows @n";
    case OH_EVENT_PLACED:
        if (event->amount > 0)
            return event->source.id ? "@u launches @n at @s" : "@u launches @n";
        return "@u places @n at @p";
    case OH_EVENT_ADJUSTED:
        return event->amount > 0 ? "@u gains @a @n (@l now)" : "@u loses @a @n (@l now)";
    case OH_EVENT_VANISHED:
        return event->reason == OH_REASON_IMPACT ? NULL : "@u's @n ends (@r)";
    case OH_EVENT_ENCOUNTER_ENDED:
        return "@n is @r";
    case OH_EVENT_PRINT:
        return "@n";
    default:
        return NULL;
    }
}

/* A skip in the first five stages is among the hit's terms. */
static bool is_term(const oh_event *event)
{
    static const char *const stages[] = {"ModifyOutgoingDamage", "ReceiveHit", "BeforeDamage", "ModifyIncomingDamage",
                                         "ResolveDamage"};
    for (size_t i = 0; i < COUNT(stages); i++)
        if (strcmp(event->key, stages[i]) == 0)
            return true;
    return false;
}

static bool has_line(const oh_event *event)
{
    return event->type == OH_EVENT_HIT || event->type == OH_EVENT_EFFECT_APPLIED || event->type == OH_EVENT_ERROR ||
           (event->type == OH_EVENT_RULE_SKIPPED && !is_term(event)) || sentence(event);
}

struct tree {
    const text_log *log;
    const oh_event *events;
    struct branch {
        int32_t first_child, last_child, next;
        int32_t depth;
        const char *rule; /* The definition whose rule did it. */
        const char *cast; /* The ability whose use is the line above. */
    } * branches;
};

static void begin_line(FILE *stream, oh_time time, int32_t depth)
{
    enum { DEEPEST_SHOWN = 24 };
    if (depth)
        fprintf(stream, "%*s", 9 + 2 * (depth < DEEPEST_SHOWN ? depth : DEEPEST_SHOWN), "");
    else
        fprintf(stream, "%s%7.2f%s  ", ink(stream, FAINT), oh_time_to_seconds(time), ink(stream, PLAIN));
}

static void print_terms(FILE *stream, const oh_event *event, int32_t depth)
{
    for (uint32_t i = 0; i < event->term_count; i++) {
        char line[1024];
        oh_term_format(&event->terms[i], line, sizeof line);
        begin_line(stream, 0, depth + 1);
        fprintf(stream, "%s| ", ink(stream, FAINT));
        put_text(stream, line);
        fprintf(stream, "%s\n", ink(stream, PLAIN));
    }
}

/* What a unit starts with, and what trickles in with each tick, would bury the fight. */
static bool is_routine(const text_log *log, const oh_event *event)
{
    return (event->type == OH_EVENT_ITEM_CHANGED && event->flags & OH_FLAG_AT_SPAWN) ||
           (event->type == OH_EVENT_ADJUSTED && strcmp(event->key, "OnTick") == 0 && !log->explain);
}

static void print_event(const struct tree *tree, int32_t index)
{
    FILE *stream = tree->log->stream;
    const oh_event *event = &tree->events[index];
    const struct branch *branch = &tree->branches[index];
    begin_line(stream, event->time, branch->depth);
    if (*branch->rule && event->type != OH_EVENT_RULE_SKIPPED) {
        put_name(stream, MAGENTA, branch->rule);
        fputs(": ", stream);
    }
    if (event->type == OH_EVENT_HIT)
        say_hit(tree->log, event, *branch->rule || strcmp(branch->cast, event->name) == 0);
    else if (event->type == OH_EVENT_EFFECT_APPLIED)
        say_effect(stream, event);
    else if (event->type == OH_EVENT_RULE_SKIPPED)
        say_skip(stream, event);
    else if (event->type == OH_EVENT_ERROR)
        say_error(stream, event->diagnostic);
    else
        say(stream, event, sentence(event));
    if (event->type == OH_EVENT_SIGNAL)
        say_fields(stream, event);
    putc('\n', stream);
    if (tree->log->explain)
        print_terms(stream, event, branch->depth);
}

/* A rule has no line of its own; its name leads the lines of what it did. */
static const char *rule_name(const oh_event *rule, const oh_event *cause)
{
    bool announced = cause && cause->type == OH_EVENT_ABILITY_ACTIVATED && cause->instance.id == rule->instance.id;
    return announced || strcmp(rule->name, rule->unit_kind) == 0 ? "" : rule->name;
}

static void grow_tree(struct tree *tree, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        int32_t parent = tree->events[i].cause;
        struct branch *branch = &tree->branches[i];
        branch->rule = branch->cast = "";
        if (parent < 0)
            continue;
        const oh_event *cause = &tree->events[parent];
        struct branch *above = &tree->branches[parent];
        branch->depth = above->depth + has_line(cause);
        if (cause->type == OH_EVENT_ABILITY_ACTIVATED)
            branch->cast = cause->name;
        else if (!has_line(cause))
            branch->cast = above->cast;
        if (cause->type == OH_EVENT_RULE)
            branch->rule = rule_name(cause, cause->cause < 0 ? NULL : &tree->events[cause->cause]);
        *(above->last_child ? &tree->branches[above->last_child].next : &above->first_child) = i;
        above->last_child = i;
    }
}

static void print_tree(const struct tree *tree, int32_t root)
{
    for (int32_t index = root;;) {
        const oh_event *event = &tree->events[index];
        if (has_line(event) && !is_routine(tree->log, event))
            print_event(tree, index);
        if (tree->branches[index].first_child) {
            index = tree->branches[index].first_child;
            continue;
        }
        while (index != root && !tree->branches[index].next)
            index = tree->events[index].cause;
        if (index == root)
            return;
        index = tree->branches[index].next;
    }
}

void log_text_events(void *log, oh_events events)
{
    if (!events.count)
        return;
    struct tree tree = {log, events.items, need_memory(calloc(events.count, sizeof *tree.branches))};
    grow_tree(&tree, (int32_t)events.count);
    for (int32_t i = 0; i < (int32_t)events.count; i++)
        if (events.items[i].cause < 0)
            print_tree(&tree, i);
    free(tree.branches);
    if (events.dropped)
        fprintf(tree.log->stream, "%9s%u more events are not shown; raise limits.events in onhit.lua\n", "",
                events.dropped);
}

void log_text_print(void *log, oh_time time, const char *text)
{
    FILE *stream = ((const text_log *)log)->stream;
    begin_line(stream, time, 0);
    fputs(ink(stream, GREEN), stream);
    for (; *text; text++)
        put_text(stream, *text == '\n' ? "\n         " : (char[]){*text, '\0'});
    fprintf(stream, "%s\n", ink(stream, PLAIN));
}
