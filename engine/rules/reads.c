#include "rules/reads.h"

static bool mentions_candidate(const oh_node *node)
{
    bool found = node->op == OH_OP_CANDIDATE;
    for (uint32_t i = 0; !found && node->op != OH_OP_PREDICATE && i < node->count; i++)
        found = mentions_candidate(&node->args[i]);
    return found;
}

static void add_read(oh_read_list *list, oh_read read)
{
    if (read.unit && mentions_candidate(read.unit))
        read.unit = NULL;
    if (read.topics)
        list->failed |= !OH_ARRAY_PUSH(&list->rules->arena.allocator, list->reads, read);
}

static void add(oh_read_list *list, const oh_node *unit, uint64_t topics)
{
    add_read(list, (oh_read){unit, topics, OH_NONE, OH_ANY_NAME});
}

static void add_name(oh_read_list *list, const oh_node *unit, const oh_node *name)
{
    uint32_t meanings = name->param->names;
    const oh_symbol *symbol = name->op == OH_OP_CONSTANT ? name->constant.symbol : NULL;
    if (symbol)
        meanings &= symbol->meanings;
    if (meanings & OH_MEANS_TAG && symbol)
        add_read(list, (oh_read){unit, OH_TOPIC_TAG(symbol->tag), OH_NONE, oh_name(OH_NAMES_TAG, symbol->tag)});
    else if (meanings & OH_MEANS_TAG)
        add(list, unit, OH_TOPIC_TAGS);
    if (meanings & OH_MEANS_STAT)
        add(list, unit, OH_TOPIC_ATTRIBUTES); /* A base may follow any attribute. */
    if (meanings & OH_MEANS_DEFINITION && symbol)
        add_read(list, (oh_read){unit, OH_TOPIC_DEFINITION(symbol->definition->index), OH_NONE,
                                 oh_name(OH_NAMES_DEFINITION, symbol->definition->index)});
    else if (meanings & OH_MEANS_DEFINITION)
        add(list, unit, OH_TOPIC_DEFINITIONS);
}

static void add_word(oh_read_list *list, const oh_node *node)
{
    const oh_word *word = &oh_words[node->id];
    bool crowd = word->topics & OH_TOPIC_CROWD;
    const oh_node *unit = crowd || node->args[0].op == OH_OP_CONSTANT ? NULL : &node->args[0];
    if (unit || crowd)
        add(list, unit, crowd ? OH_TOPIC_LIFE | OH_TOPIC_POSITION : word->topics);
    for (uint32_t i = 1; i < node->count; i++) {
        const oh_node *argument = &node->args[i];
        if (argument->param->type == OH_TYPE_NAME && (unit || crowd))
            add_name(list, unit, argument);
        else if (argument->param->type == OH_TYPE_PLACE && argument->type != OH_TYPE_POINT)
            add(list, argument, OH_TOPIC_POSITION);
        else if (argument->param->slot == OH_ARG_TARGET)
            add(list, argument, word->topics);
    }
}

void oh_reads_add(oh_read_list *list, const oh_node *node)
{
    if (!node)
        return;
    if (node->op == OH_OP_ATTRIBUTE)
        add_read(list, (oh_read){&node->args[0], OH_TOPIC_ATTRIBUTE(node->id), node->id,
                                 oh_name(OH_NAMES_ATTRIBUTE, node->id)});
    else if (node->op == OH_OP_FIELD || node->op == OH_OP_CALL)
        add_word(list, node);
    for (uint32_t i = 0; i < node->count; i++)
        oh_reads_add(list, &node->args[i]);
}

oh_reads oh_reads_take(oh_read_list *list)
{
    oh_reads reads = {.count = list->reads.count};
    list->reads.count = 0;
    if (reads.count)
        reads.items = oh_arena_copy(&list->rules->arena, list->reads.items, reads.count * sizeof(oh_read));
    list->failed |= reads.count && !reads.items;
    return reads.items ? reads : (oh_reads){0};
}
