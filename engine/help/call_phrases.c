/* Verbs as a tooltip shows them: "apply Rot (stacks 2) to target". */
#include "help/tooltip.h"

#define SAY(...) oh_text_format(&tip->text, __VA_ARGS__)

/* What comes between a verb's arguments and the unit that it is done to. NULL where the unit comes first. */
static const char *preposition_of(oh_word_id verb)
{
    static const char *const prepositions[OH_WORD_COUNT] = {
        [OH_WORD_DAMAGE] = "to",   [OH_WORD_HEAL] = "to",   [OH_WORD_APPLY] = "to",    [OH_WORD_GIVE] = "to",
        [OH_WORD_GRANT] = "to",    [OH_WORD_SEND] = "to",   [OH_WORD_ADD_TAG] = "to",  [OH_WORD_REMOVE] = "from",
        [OH_WORD_DISPEL] = "from", [OH_WORD_TAKE] = "from", [OH_WORD_REVOKE] = "from", [OH_WORD_REMOVE_TAG] = "from",
        [OH_WORD_KNOCKBACK] = "to"};
    return prepositions[verb];
}

static bool is_positional(const oh_word *word, const oh_param *param)
{
    for (const oh_param *own = word->params; own->name; own++)
        if (own == param)
            return true;
    return false;
}

static void write_arguments(oh_tooltip *tip, const oh_node *call, const char *before)
{
    const oh_word *word = &oh_words[call->id];
    for (const oh_node *argument = call->args + 1; argument < call->args + call->count; argument++) {
        if (!is_positional(word, argument->param))
            continue;
        SAY("%s", argument->param->names == OH_MEANS_BUCKET ? " in bucket " : before);
        before = ", ";
        oh_tooltip_write_figure(tip, word->name, argument);
    }
}

static void write_options(oh_tooltip *tip, const oh_node *call)
{
    const char *before = " (";
    for (const oh_node *option = call->args + 1; option < call->args + call->count; option++) {
        const oh_param *param = option->param;
        if (is_positional(&oh_words[call->id], param))
            continue;
        SAY("%s", before);
        /* The options of an inner table come next, after one that says it is there. */
        before = param->options ? ": " : ", ";
        if (option->op == OH_OP_CONSTANT && option->type == OH_TYPE_BOOLEAN) {
            SAY("%s%s", oh_value_holds(option->constant) ? "" : "no ", param->name);
            continue;
        }
        SAY(option->op == OH_OP_RECORD ? "%.0s" : "%s ", param->name);
        oh_tooltip_write_figure(tip, param->name, option);
    }
    SAY("%s", *before == ' ' ? "" : ")");
}

void oh_tooltip_write_call(oh_tooltip *tip, const oh_node *call)
{
    const oh_word *word = &oh_words[call->id];
    const oh_node *receiver = call->args;
    const char *preposition = preposition_of((oh_word_id)call->id);
    bool is_plain = receiver->op == OH_OP_CONSTANT;
    bool acts = word->flags & OH_WORD_ACTS;
    bool comes_last = preposition || (acts && call->count == 1);
    bool goes_unsaid = (receiver->op == OH_OP_OWNER && (acts || word->type == OH_TYPE_GROUP)) ||
                       (acts && (receiver->op == OH_OP_MESSAGE || receiver->op == OH_OP_SELF));
    if (!is_plain && !comes_last && !goes_unsaid) {
        oh_tooltip_write(tip, receiver);
        SAY(" ");
    }
    SAY("%s%s", word->name, is_plain ? "(" : "");
    write_arguments(tip, call, is_plain ? "" : call->id == OH_WORD_SCALE ? " by " : " ");
    SAY("%s", is_plain ? ")" : "");
    write_options(tip, call);
    if (comes_last) {
        SAY(" %s%s", preposition ? preposition : "", preposition ? " " : "");
        oh_tooltip_write(tip, receiver);
    }
    double level = tip->instance.level;
    const oh_def *product = oh_node_product(call);
    oh_tooltip_number(tip, oh_node_argument(call, OH_ARG_LEVEL), &level);
    if (product && product->kind != OH_KIND_UNIT)
        oh_tooltip_add_sequel(tip, product, level);
}
