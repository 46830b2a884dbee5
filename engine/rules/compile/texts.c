/* Checks at load the names that a formula holds as plain text: in a `choose`, or beside a field in a `same`. */
#include "rules/compile/compiler.h"

static bool is_text(const oh_node *node)
{
    return node->op == OH_OP_CONSTANT && node->type == OH_TYPE_TEXT;
}

bool oh_compile_check_names(oh_compiler *c, const oh_node *text, uint32_t meanings)
{
    if (text->op != OH_OP_CHOOSE)
        return !is_text(text) || oh_compile_lookup(c, text->constant.text, meanings, text->place);
    bool sound = oh_compile_check_names(c, &text->args[1], meanings);
    return oh_compile_check_names(c, &text->args[2], meanings) && sound;
}

static bool check_reason(oh_compiler *c, const oh_node *text)
{
    oh_suggestion suggestion = oh_suggestion_for(text->constant.text);
    for (int reason = OH_REASON_NONE + 1; reason < OH_REASON_COUNT; reason++) {
        if (strcmp(text->constant.text, oh_reason_name((oh_reason)reason)) == 0)
            return true;
        oh_suggestion_offer(&suggestion, oh_reason_name((oh_reason)reason));
    }
    return oh_compile_error(c, OH_CODE_UNKNOWN_NAME, text->place, "there is no reason '%.200s'%s", text->constant.text,
                            suggestion.best
                                ? oh_suggestion_phrase(&suggestion)
                                : "; an effect ends as expired, removed, dispelled, death, despawn or reload");
}

bool oh_compile_check_compared(oh_compiler *c, const oh_node *field, const oh_node *text)
{
    const uint32_t definitions = OH_MEANS_DEFINITION | OH_MEANS_UNIT | OH_MEANS_ENCOUNTER;
    if (field->op != OH_OP_FIELD)
        return true;
    switch (field->id) {
    case OH_WORD_REASON:
        return !is_text(text) || check_reason(c, text);
    case OH_WORD_PART:
        return oh_compile_check_names(c, text, OH_MEANS_HITBOX);
    case OH_WORD_POOL:
        return oh_compile_check_names(c, text, OH_MEANS_POOL);
    case OH_WORD_UNIT_NAME:
        return oh_compile_check_names(c, text, OH_MEANS_UNIT | OH_MEANS_ENCOUNTER);
    case OH_WORD_VIA:
    case OH_WORD_NAME:
        return oh_compile_check_names(c, text, definitions);
    case OH_WORD_SUBJECT:
        return oh_compile_check_names(c, text, definitions | OH_MEANS_TAG | OH_MEANS_STAT | OH_MEANS_SIGNAL);
    default:
        return true;
    }
}
