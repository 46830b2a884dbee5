/* The editor's types for a project's own names: what may be written where a tag, an effect or an attribute goes. */
#include "help/survey.h"
#include "help/types.h"

#include <stdlib.h>

#define SAY(...) oh_text_format(out, __VA_ARGS__)

struct writing {
    const oh_survey *survey;
    OH_ARRAY(oh_surveyed_name) names;
    oh_text text;
};

static int by_name(const void *left, const void *right)
{
    const oh_surveyed_name *a = left;
    const oh_surveyed_name *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : (a->order > b->order) - (a->order < b->order);
}

/* The first of each name. */
static void gather(struct writing *w, uint32_t meanings)
{
    w->names.count = 0;
    for (uint32_t i = 0; i < w->survey->names.count; i++)
        if (w->survey->names.items[i].meaning & meanings)
            w->text.failed |= !OH_ARRAY_PUSH(&w->text.allocator, w->names, w->survey->names.items[i]);
    if (!w->names.count)
        return;
    qsort(w->names.items, w->names.count, sizeof *w->names.items, by_name);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < w->names.count; i++)
        if (strcmp(w->names.items[i].name, w->names.items[kept - 1].name) != 0)
            w->names.items[kept++] = w->names.items[i];
    w->names.count = kept;
}

/* Whether it can stand between quotes in an annotation. */
static bool is_quotable(const char *name)
{
    while ((unsigned char)*name >= ' ' && *name != '"' && *name != '\\')
        name++;
    return !*name;
}

static void write_comment(oh_text *out, const char *text)
{
    SAY("%s", *text ? " # " : "");
    for (; *text; text++)
        oh_text_append(out, (unsigned char)*text < ' ' ? " " : text, 1);
    SAY("\n");
}

static void write_alias(struct writing *w, uint32_t bit)
{
    oh_text *out = &w->text;
    gather(w, 1U << bit);
    SAY("\n---@alias oh.%sName\n", oh_meaning_titles[bit].name);
    /* An alias needs a member, and `string` would let anything through wherever names of several kinds may go. */
    SAY("%s", w->names.count ? "" : "---| \"(none is defined)\"\n");
    bool takes_any = false;
    for (uint32_t i = 0; i < w->names.count; i++) {
        const oh_surveyed_name *name = &w->names.items[i];
        takes_any |= !is_quotable(name->name);
        if (!is_quotable(name->name))
            continue;
        SAY("---| \"%s\"", name->name);
        write_comment(out, name->description);
    }
    SAY("%s", takes_any ? "---| string\n" : "");
}

static void begin_field(oh_text *out, const char *name)
{
    static const char letters[] = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    bool is_word = *name && !name[strspn(name, letters)] && !(*name >= '0' && *name <= '9');
    /* `public` keeps a field that is named `private` from being read as a keyword. */
    SAY(is_word ? "---@field public %s" : "---@field [\"%s\"]", is_quotable(name) ? name : "?");
}

static void write_fields(oh_text *out, const oh_layout *layout)
{
    for (uint32_t i = 0; i < layout->count; i++) {
        begin_field(out, layout->fields[i].name);
        SAY(" %s\n", oh_types_of_value(layout->fields[i].type));
    }
}

static void write_attributes(struct writing *w)
{
    oh_text *out = &w->text;
    gather(w, OH_MEANS_STAT);
    SAY("\n---@class oh.Unit\n");
    for (uint32_t i = 0; i < w->names.count; i++) {
        const oh_surveyed_name *name = &w->names.items[i];
        begin_field(out, name->name);
        SAY(" number # %s, from ", name->meaning & OH_MEANS_POOL ? "A pool" : "An attribute");
        SAY("%s.\n", is_quotable(name->file) ? name->file : "the project");
    }
    SAY("\n---@class oh.HitData\n");
    write_fields(out, &(oh_layout){w->survey->hit_fields.items, w->survey->hit_fields.count});
}

/* Their classes are numbered, since an event's name may be any text. */
static void write_events(struct writing *w)
{
    oh_text *out = &w->text;
    gather(w, OH_MEANS_SIGNAL);
    for (uint32_t i = 0; i < w->names.count; i++) {
        const oh_layout *fields = &w->names.items[i].fields;
        oh_text class = {.allocator = out->allocator};
        oh_text_format(&class, "Signal%u", i + 1);
        SAY("\n---@class oh.%s: oh.Signal\n", oh_text_string(&class));
        write_fields(out, fields);
        SAY("\n---@class oh.AnyEvent\n");
        write_fields(out, fields);
        oh_types_write_rule(out, oh_text_string(&class));
        SAY("\n---@class oh.Listener\n");
        begin_field(out, w->names.items[i].name);
        SAY("? oh.Rules.%s # One of the project's own events.\n", oh_text_string(&class));
        out->failed |= class.failed;
        oh_text_free(&class);
    }
}

oh_status oh_write_types(const oh_survey *survey, oh_writer writer)
{
    if (!survey || !writer.write)
        return OH_BAD_ARGUMENT;
    if (survey->out_of_memory)
        return OH_OUT_OF_MEMORY;
    struct writing w = {survey, .text.allocator = survey->arena.allocator};
    /* Several events may have a field of the same name. */
    oh_text_format(&w.text, "---@meta _\n---@diagnostic disable: duplicate-doc-field\n"
                            "-- Written by `onhit types`, which replaces any edit.\n\n");
    oh_types_write_language(&w.text);
    for (uint32_t bit = 0; bit < OH_MEANING_COUNT; bit++)
        write_alias(&w, bit);
    write_attributes(&w);
    write_events(&w);
    OH_ARRAY_FREE(&w.text.allocator, w.names);
    return oh_text_hand_over(&w.text, writer);
}
