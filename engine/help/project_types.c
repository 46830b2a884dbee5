/* The editor's types for a project's own names: what may be written where a tag, an effect or an attribute goes. */
#include "help/types.h"

#include <stdlib.h>

#define SAY(...) oh_text_format(out, __VA_ARGS__)

/* A name, and the first rule set that gives it the meaning at hand. */
struct name {
    const oh_symbol *symbol;
    const oh_rules *rules;
};

struct writing {
    oh_rule_sets sets;
    OH_ARRAY(struct name) names;
    oh_text text;
};

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct name *)a)->symbol->name, ((const struct name *)b)->symbol->name);
}

static void gather(struct writing *w, uint32_t meanings)
{
    w->names.count = 0;
    for (uint32_t set = 0; set < w->sets.count; set++) {
        const oh_rules *rules = w->sets.items[set];
        for (uint32_t i = 0; i < rules->symbol_capacity; i++) {
            const oh_symbol *symbol = rules->symbols[i];
            bool is_new = symbol && symbol->meanings & meanings;
            for (uint32_t earlier = 0; is_new && earlier < set; earlier++)
                is_new = !oh_rules_find(w->sets.items[earlier], symbol->name, meanings);
            if (is_new)
                w->text.failed |= !OH_ARRAY_PUSH(&w->text.allocator, w->names, (struct name){symbol, rules});
        }
    }
    if (w->names.count)
        qsort(w->names.items, w->names.count, sizeof(struct name), by_name);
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
        const oh_symbol *symbol = w->names.items[i].symbol;
        const oh_def *def = bit < OH_KIND_UNIT ? symbol->definition : symbol->unit;
        takes_any |= !is_quotable(symbol->name);
        if (!is_quotable(symbol->name))
            continue;
        SAY("---| \"%s\"", symbol->name);
        write_comment(out, bit < OH_KIND_COUNT ? def->description : "");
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

static void write_fields(oh_text *out, const oh_layout *layout, const oh_layout *written)
{
    for (uint32_t i = 0; i < layout->count; i++) {
        if (written && oh_layout_find(written, layout->fields[i].name) != OH_NONE)
            continue;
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
        const oh_symbol *symbol = w->names.items[i].symbol;
        begin_field(out, symbol->name);
        SAY(" number # %s, from ", symbol->meanings & OH_MEANS_POOL ? "A pool" : "An attribute");
        const char *file = w->names.items[i].rules->attributes[symbol->attribute].place.file;
        SAY("%s.\n", is_quotable(file) ? file : "the project");
    }
    SAY("\n---@class oh.HitData\n");
    for (uint32_t set = 0; set < w->sets.count; set++)
        write_fields(out, &w->sets.items[set]->hit_fields, set ? &w->sets.items[0]->hit_fields : NULL);
}

/* Their classes are numbered, since an event's name may be any text. */
static void write_events(struct writing *w)
{
    oh_text *out = &w->text;
    gather(w, OH_MEANS_SIGNAL);
    for (uint32_t i = 0; i < w->names.count; i++) {
        struct name name = w->names.items[i];
        const oh_layout *fields = &name.rules->triggers[name.symbol->trigger].fields;
        oh_text class = {.allocator = out->allocator};
        oh_text_format(&class, "Signal%u", i + 1);
        SAY("\n---@class oh.%s: oh.Signal\n", oh_text_string(&class));
        write_fields(out, fields, NULL);
        SAY("\n---@class oh.AnyEvent\n");
        write_fields(out, fields, NULL);
        oh_types_write_rule(out, oh_text_string(&class));
        SAY("\n---@class oh.Listener\n");
        begin_field(out, name.symbol->name);
        SAY("? oh.Rules.%s # One of the project's own events.\n", oh_text_string(&class));
        out->failed |= class.failed;
        oh_text_free(&class);
    }
}

oh_status oh_write_types(oh_rule_sets sets, oh_writer writer)
{
    if (!oh_rule_sets_are_sound(sets) || !writer.write)
        return OH_BAD_ARGUMENT;
    struct writing w = {.sets = sets, .text.allocator = sets.items[0]->arena.allocator};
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
