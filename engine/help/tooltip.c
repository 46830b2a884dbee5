/* A whole tooltip: each definition's heading, its description with the numbers filled in, and its lines. */
#include "help/tooltip.h"
#include "help/manual.h"
#include "lua/script.h"

#include <stdlib.h>

#define SAY(...) oh_text_format(&tip->text, __VA_ARGS__)

/* No more than it can hold. */
static uint32_t possible_stacks(oh_tooltip *tip, uint32_t wanted)
{
    const oh_def *def = tip->instance.def;
    double limit = def->kind == OH_KIND_ITEM || def->stacking.mode == OH_STACK_COUNTED ? INFINITY : 1;
    oh_tooltip_number(tip, def->stacking.limit, &limit);
    return limit >= 1 && limit < wanted ? (uint32_t)limit : wanted;
}

static void write_heading(oh_tooltip *tip, uint32_t wanted)
{
    const oh_instance_data *instance = &tip->instance;
    SAY("%s (%s", instance->def->name, oh_kind_name((oh_kind)instance->def->kind));
    if (instance->stacks > 1)
        SAY(", %u stacks%s", instance->stacks, instance->stacks < wanted ? ", its limit" : "");
    else if (wanted > 1 && instance->def == tip->sequels.items->def)
        SAY(", which holds one stack");
    if (instance->level != 1)
        SAY(", level %s", OH_NUMBER(instance->level));
    SAY(")\n");
}

static const oh_figure *find_figure(const oh_tooltip *tip, const char *label, long position, oh_suggestion *suggestion)
{
    for (uint32_t i = 0; i < tip->figures.count; i++) {
        const oh_figure *figure = &tip->figures.items[i];
        if (strcmp(figure->label, label) != 0)
            oh_suggestion_offer(suggestion, figure->label);
        else if (--position == 0)
            return figure;
    }
    return NULL;
}

/* Writes {label}, {label:2} or {label%}, and returns its size; 0 if the text does not start with one. */
static size_t write_quotation(oh_tooltip *tip, const char *text, oh_report *report)
{
    char label[OH_LONGEST_NAME + 1] = "";
    size_t size = *text == '{' ? strcspn(text + 1, ":%{} \t\n") : 0;
    if (!size || size > OH_LONGEST_NAME)
        return 0;
    char *end = (char *)text + 1 + size;
    long position = *end == ':' ? strtol(end + 1, &end, 10) : 1;
    bool as_percent = *end == '%';
    if (end[as_percent] != '}' || position < 1)
        return 0;
    oh_suggestion suggestion = oh_suggestion_for(strncat(label, text + 1, size));
    const oh_figure *figure = find_figure(tip, label, position, &suggestion);
    const oh_def *def = tip->instance.def;
    size = (size_t)(end + as_percent + 1 - text);
    if (figure) {
        tip->trigger = figure->trigger;
        (as_percent ? oh_tooltip_write_percent : oh_tooltip_write)(tip, figure->node);
    } else {
        oh_report_error(report, OH_CODE_UNKNOWN_NAME, def->place,
                        "the description of %s \"%s\" quotes %.*s, but it has no such number%s",
                        oh_kind_name((oh_kind)def->kind), def->name, (int)size, text,
                        oh_suggestion_phrase(&suggestion));
    }
    return size;
}

static void write_description(oh_tooltip *tip, oh_report *report)
{
    const char *text = tip->instance.def->description;
    SAY("%s", *text ? "  " : "");
    for (size_t size; *text; text += size) {
        size = write_quotation(tip, text, report);
        if (!size)
            oh_text_append(&tip->text, *text == '\n' ? "\n  " : text, *text == '\n' ? 3 : 1);
        size += !size;
    }
    SAY("%s", *tip->instance.def->description ? "\n" : "");
}

static void write_definition(oh_tooltip *tip, oh_sequel sequel, uint32_t stacks, oh_report *report)
{
    tip->instance =
        (oh_instance_data){.def = sequel.def, .flags = OH_INSTANCE_DRAFT, .stacks = 1, .level = sequel.level};
    tip->instance.stacks = possible_stacks(tip, stacks);
    tip->owner->level = sequel.level;
    write_heading(tip, stacks);
    /* The description comes first, but quotes what the lines hold, so they are tried out before it. */
    uint32_t size = tip->text.size;
    tip->figures.count = 0;
    oh_tooltip_write_lines(tip);
    tip->text.size = size;
    write_description(tip, report);
    oh_tooltip_write_lines(tip);
    if (!tip->text.failed)
        tip->text.bytes[tip->text.size] = '\0';
}

oh_tooltip_def oh_default_tooltip_def(void)
{
    return (oh_tooltip_def){.level = 1, .stacks = 1};
}

static void write_all(oh_tooltip *tip, const oh_symbol *name, oh_tooltip_def def, oh_report *report)
{
    if (name->meanings & OH_MEANS_DEFINITION)
        oh_tooltip_add_sequel(tip, name->definition, def.level);
    if (name->meanings & (OH_MEANS_UNIT | OH_MEANS_ENCOUNTER))
        oh_tooltip_add_sequel(tip, name->unit, def.level);
    for (uint32_t i = 0; i < tip->sequels.count; i++) {
        SAY("%s", i ? "\n" : "");
        /* A perk has no use for stacks, so they are meant for its buff. */
        write_definition(tip, tip->sequels.items[i], tip->used_stacks ? 1 : def.stacks, report);
    }
}

oh_status oh_write_tooltip(const oh_rules *rules, const char *name, const oh_tooltip_def *def, oh_writer writer,
                           oh_report **destination)
{
    enum { DESCRIBED = OH_MEANS_DEFINITION | OH_MEANS_UNIT | OH_MEANS_ENCOUNTER };
    oh_tooltip_def chosen = def ? *def : oh_default_tooltip_def();
    if (destination)
        *destination = NULL;
    if (!rules || !name || !writer.write || !isfinite(chosen.level) || !chosen.stacks || chosen.stacks > OH_MOST_STACKS)
        return OH_BAD_ARGUMENT;
    const oh_allocator *allocator = &rules->arena.allocator;
    oh_report *report = oh_report_create(allocator);
    oh_tooltip tip = {.world = oh_script_world_create(rules, &(oh_world_def){.allocator = *allocator}),
                      .owner = oh_allocate(allocator, sizeof(oh_unit_data)),
                      .text.allocator = *allocator};
    const oh_symbol *symbol = oh_rules_find(rules, name, DESCRIBED);
    tip.text.failed = !report || !tip.world || !tip.owner;
    if (!tip.text.failed && symbol) {
        write_all(&tip, symbol, chosen, report);
    } else if (!tip.text.failed) {
        oh_rules_explain_unknown(rules, name, DESCRIBED, &tip.text);
        oh_report_error(report, OH_CODE_UNKNOWN_NAME, (oh_place){0}, "%s", oh_text_string(&tip.text));
    }
    if (report)
        report->out_of_memory |= tip.text.failed;
    if (report && !report->error_count && !report->out_of_memory)
        report->out_of_memory = oh_text_hand_over(&tip.text, writer) != OH_OK;
    oh_text_free(&tip.text);
    OH_ARRAY_FREE(allocator, tip.figures);
    OH_ARRAY_FREE(allocator, tip.sequels);
    oh_free(allocator, tip.owner, sizeof(oh_unit_data));
    if (tip.world)
        oh_script_world_destroy(tip.world);
    return oh_report_hand_over(report, destination);
}
