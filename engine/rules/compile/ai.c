/* The `ai` key: how often to think, whom to see, and the choices in order. */
#include "rules/compile/schema.h"

static void read_sees(oh_compiler *c, const oh_entry *entry, void *target)
{
    const oh_syntax *options = entry->value;
    oh_syntax call = {.kind = OH_SYNTAX_METHOD, .items = &options, .count = 1, .place = entry->place};
    oh_typed owner = {.node = {.op = OH_OP_OWNER, .type = OH_TYPE_UNIT}};
    oh_typed selection;
    if (oh_compile_call(c, &oh_words[OH_WORD_ENEMIES], &owner, &call, &selection))
        ((oh_ai *)target)->sees = oh_compile_keep(c, &selection.node, 1);
}

const oh_key oh_ai_keys[] = {
    {OH_KEY("every", FORMULA, NUMBER, oh_ai, every, "Seconds between decisions."), .range = OH_RANGE_PERIOD},
    {OH_SPECIAL("sees", read_sees, "A selection of enemies. The nearest becomes self.target. The default is all.")},
    {0}};

const oh_key oh_choice_keys[] = {
    {OH_KEY("use", CONSTANT, NAME, oh_choice, use, "A slot, an ability, or a tag to draw among the ready abilities."),
     .names = OH_MEANS_SKILL | OH_MEANS_TAG},
    {OH_KEY("hold", FORMULA, NUMBER, oh_choice, hold, "Seconds before it lets go."), .range = OH_RANGE_TIME},
    {OH_KEY("at", FORMULA, PLACE, oh_choice, at, "Where to aim it. The default is the target.")},
    {OH_KEY("approach", FORMULA, NUMBER, oh_choice, approach, "Move until this many metres from the target."),
     .range = OH_RANGE_NOT_NEGATIVE},
    {OH_KEY("when", TEST, BOOLEAN, oh_choice, rule.when, "It is taken only if this holds.")},
    {OH_KEY("unless", TEST, BOOLEAN, oh_choice, rule.unless, "It is not taken if this holds.")},
    {0}};

void oh_read_ai(oh_compiler *c, const oh_entry *entry, void *target)
{
    static const oh_syntax everyone = {.kind = OH_SYNTAX_TABLE};
    oh_ai *ai = &((oh_def *)target)->ai;
    const oh_syntax *table = entry->value;
    if (!oh_compile_expect_table(c, table, entry->key, entry->place))
        return;
    oh_compile_begin_rule(c, &ai->looking, "ai", 0, entry->place);
    oh_compile_keys(c, table, oh_ai_keys, ai, entry->key);
    if (!oh_syntax_entry(table, "every"))
        oh_compile_error(c, OH_CODE_MISSING_KEY, entry->place, "'ai' needs 'every', the seconds between decisions");
    if (!ai->sees)
        read_sees(c, &(oh_entry){"sees", &everyone, entry->place}, ai);
    ai->choices = OH_COMPILE_NEW(c, oh_choice, table->count);
    for (uint32_t i = 0; ai->choices && i < table->count; i++) {
        oh_entry written = {"a choice", table->items[i], oh_place_of(table->items[i], entry->place)};
        oh_choice *choice = &ai->choices[ai->choice_count++];
        oh_compile_begin_rule(c, &choice->rule, "ai", ai->choice_count, written.place);
        uint32_t errors = c->report->error_count;
        oh_compile_subtable(c, &written, oh_choice_keys, choice);
        bool stray = (choice->hold || choice->at) && !choice->use;
        if (c->report->error_count == errors && (!choice->use == !choice->approach || stray))
            oh_compile_error(c, OH_CODE_MISSING_KEY, written.place,
                             "a choice has either 'use', perhaps with 'hold' and 'at', or 'approach'");
    }
}
