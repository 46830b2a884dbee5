/* Numbers the declared tags and their parents, parent first. */
#include "rules/compile/schema.h"

#include <stdlib.h>

bool oh_tag_is_well_formed(const char *name)
{
    size_t size = strlen(name);
    return size && size <= OH_LONGEST_NAME && name[0] != '.' && name[size - 1] != '.' && !strstr(name, "..") &&
           !strpbrk(name, " \t\r\n,");
}

/* The dot sorts first, which puts each tag's descendants straight after it. */
static int compare(const void *left, const void *right)
{
    const unsigned char *a = (const unsigned char *)((const oh_tag_def *)left)->name;
    const unsigned char *b = (const unsigned char *)((const oh_tag_def *)right)->name;
    while (*a && *a == *b)
        a++, b++;
    return (*a == '.' ? 1 : *a * 2) - (*b == '.' ? 1 : *b * 2);
}

typedef OH_ARRAY(oh_tag_def) tag_array;

static bool declare(oh_compiler *c, const char *name, tag_array *tags)
{
    char path[OH_LONGEST_NAME + 1];
    memcpy(path, name, strlen(name) + 1);
    for (;;) {
        oh_symbol *symbol = oh_rules_intern(c->rules, path);
        if (symbol && symbol->meanings & OH_MEANS_TAG)
            return true;
        if (!symbol || !OH_ARRAY_PUSH(&c->scratch->allocator, *tags, (oh_tag_def){.name = symbol->name}))
            return oh_compile_out_of_memory(c);
        symbol->meanings |= OH_MEANS_TAG;
        char *dot = strrchr(path, '.');
        if (!dot)
            return true;
        *dot = '\0';
    }
}

static void number(oh_rules *rules)
{
    qsort(rules->tags, rules->tag_count, sizeof *rules->tags, compare);
    for (uint32_t i = 0; i < rules->tag_count; i++) {
        oh_tag_def *tag = &rules->tags[i];
        oh_symbol *symbol = (oh_symbol *)oh_rules_symbol(rules, tag->name);
        symbol->tag = i;
        tag->id = oh_rules_id(symbol, OH_MEANS_TAG, i);
        const char *dot = strrchr(tag->name, '.');
        tag->parent = dot ? i - 1 : OH_NONE;
        while (dot && strlen(rules->tags[tag->parent].name) != (size_t)(dot - tag->name))
            tag->parent = rules->tags[tag->parent].parent;
        for (uint32_t ancestor = i; ancestor != OH_NONE; ancestor = rules->tags[ancestor].parent)
            rules->tags[ancestor].end = i + 1;
    }
}

void oh_compile_tags(oh_compiler *c, const oh_declaration *declarations, uint32_t count)
{
    tag_array tags = {0};
    for (uint32_t i = 0; i < count; i++) {
        const oh_syntax *list = declarations[i].body;
        c->declaration = &declarations[i];
        if (list->entry_count)
            oh_compile_error(c, OH_CODE_WRONG_TYPE, list->entries->place,
                             "it takes a list of names, as { \"Status.Stun\" }");
        for (uint32_t j = 0; j < list->count && tags.count <= OH_MOST_NAMES; j++) {
            const oh_syntax *name = list->items[j];
            if (oh_syntax_is(name, OH_TYPE_TEXT) && oh_tag_is_well_formed(name->value.text))
                declare(c, name->value.text, &tags);
            else
                oh_compile_error(
                    c, OH_CODE_BAD_VALUE, name->place,
                    "entry %u is not a tag: words joined by dots, with no spaces or commas, up to %d bytes", j + 1,
                    OH_LONGEST_NAME);
        }
    }
    if (tags.count > OH_MOST_NAMES)
        oh_compile_error(c, OH_CODE_LIMIT, (oh_place){0}, "they pass the limit of %d", OH_MOST_NAMES);
    oh_rules *rules = c->rules;
    rules->tags = oh_arena_copy(&rules->arena, tags.items, tags.count * sizeof *tags.items);
    c->report->out_of_memory |= !rules->tags;
    if (rules->tags && !c->report->out_of_memory) {
        rules->tag_count = tags.count;
        number(rules);
    }
    OH_ARRAY_FREE(&c->scratch->allocator, tags);
}
