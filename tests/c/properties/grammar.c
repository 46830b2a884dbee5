#include "grammar.h"

#include "../dice.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SYMBOLS = 256, MOST_WAYS = 32, MOST_FLAGS = 64, LONGEST_NAME = 32 };

typedef struct way {
    const char *text;
    uint64_t needs, forbids;
    uint32_t weight;
} way;

typedef struct symbol {
    const char *name;
    way ways[MOST_WAYS];
    uint32_t way_count;
    uint32_t eagerness; /* Multiplies its chance where it is optional. */
} symbol;

typedef struct writer {
    symbol symbols[MOST_SYMBOLS];
    char flags[MOST_FLAGS][LONGEST_NAME];
    uint32_t symbol_count, flag_count;
    dice choices, forms;
    rule_form form;
    FILE *out;
} writer;

static size_t name_length(const char *text)
{
    return strspn(text, "abcdefghijklmnopqrstuvwxyz_");
}

static bool is_name(const char *name, const char *text)
{
    for (; *name && *name == *text; name++)
        text++;
    return !*name && !name_length(text);
}

static uint64_t flag(writer *w, const char *text)
{
    uint32_t index = 0;
    while (index < w->flag_count && !is_name(w->flags[index], text))
        index++;
    if (index == MOST_FLAGS)
        ck_abort_msg("the grammar has too many flags");
    if (index == w->flag_count)
        (void)snprintf(w->flags[w->flag_count++], LONGEST_NAME, "%.*s", (int)name_length(text), text);
    return (uint64_t)1 << index;
}

static way read_way(writer *w, const char *text)
{
    way read = {.weight = 1};
    if (text[0] >= '1' && text[0] <= '9' && text[1] == '*') {
        read.weight = (uint32_t)(text[0] - '0');
        text += 3;
    }
    if (*text == '[') {
        for (; *text != ']'; text += name_length(text)) {
            bool forbidden = *++text == '!';
            text += forbidden;
            *(forbidden ? &read.forbids : &read.needs) |= flag(w, text);
        }
        text += 2;
    }
    read.text = text;
    return read;
}

/* Cuts the text into lines in place. */
static void read_grammar(writer *w, char *text)
{
    for (char *join = text; (join = strstr(join, "\\\n    "));)
        memset(++join, '\r', 5);
    char *rest = NULL;
    symbol *current = NULL;
    for (char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        if (*line == '#')
            continue;
        if (*line != ' ' && w->symbol_count + 1 < MOST_SYMBOLS) {
            current = &w->symbols[w->symbol_count++];
            current->name = line;
        } else if (*line == ' ' && current && current->way_count < MOST_WAYS) {
            current->ways[current->way_count++] = read_way(w, line + strspn(line, " "));
        } else {
            ck_abort_msg("the grammar has no room for: %s", line);
        }
    }
}

/* Each seed favours some ways and symbols, so that rare features meet each other. Some seeds leave many out,
 * since the engine has short ways for what nobody hears. */
static void pick_favourites(writer *w)
{
    uint32_t shunned = dice_percent(&w->choices, 35) ? 45 : 0;
    for (symbol *s = w->symbols; s->name; s++) {
        s->eagerness = dice_percent(&w->choices, 25) ? 3 : 1;
        s->eagerness *= !dice_percent(&w->choices, shunned);
        for (uint32_t i = 0; i < s->way_count; i++)
            s->ways[i].weight *= dice_percent(&w->choices, 15) ? 8 : 1;
    }
}

static bool fits(const way *option, uint64_t flags)
{
    return (flags & option->needs) == option->needs && !(flags & option->forbids);
}

static const symbol *find(const writer *w, const char *name)
{
    const symbol *found = w->symbols;
    while (found->name && !is_name(found->name, name))
        found++;
    return found;
}

static const char *choose(writer *w, const symbol *from, uint64_t flags)
{
    const way *chosen = NULL;
    uint32_t total = 0;
    for (const way *option = from->ways; option < from->ways + from->way_count; option++) {
        total += fits(option, flags) ? option->weight : 0;
        /* The first that fits takes no draw, so the forms stay in step. */
        if (fits(option, flags) && (!chosen || dice_below(&w->choices, total) < option->weight))
            chosen = option;
    }
    return chosen ? chosen->text : NULL;
}

static void write_text(writer *w, const char *text, uint64_t flags);

/* `text` follows a '<'. */
static void write_symbol(writer *w, const char *text, uint64_t flags)
{
    char *after;
    unsigned long percent = strtoul(text, &after, 10);
    const char *name = percent ? after + 2 : text;
    const symbol *named = find(w, name);
    if (percent && named->name && !dice_percent(&w->choices, (uint32_t)percent * named->eagerness))
        return;
    for (text = name + name_length(name); *text == ' '; text += 2 + name_length(text + 2))
        flags = text[1] == '+' ? flags | flag(w, text + 2) : flags & ~flag(w, text + 2);
    bool lua = w->form == FORM_MIXED ? dice_percent(&w->forms, 30) : w->form == FORM_FUNCTIONS;
    const char *chosen = choose(w, named, flags | (lua ? flag(w, "lua") : 0));
    if (!chosen)
        ck_abort_msg("the grammar has no way to write <%.30s", name);
    write_text(w, chosen, flags);
}

static void write_text(writer *w, const char *text, uint64_t flags)
{
    for (; *text; text++) {
        if (*text == '<') {
            write_symbol(w, text + 1, flags);
            text += strcspn(text, ">");
        } else if (*text != '\r') {
            (void)fputc(*text == '\\' ? '\n' : *text, w->out);
        }
    }
    if (text[-1] == ',')
        (void)fputc(' ', w->out);
}

char *random_rules(uint64_t seed, rule_form form, bool portable)
{
    char *grammar = NULL;
    char *rules = NULL;
    size_t size = 0;
    FILE *file = fopen(GRAMMAR_FILE, "r");
    writer *w = calloc(1, sizeof *w);
    if (!w || !file || getdelim(&grammar, &size, '\0', file) < 0)
        ck_abort_msg("cannot read %s", GRAMMAR_FILE);
    (void)fclose(file);
    read_grammar(w, grammar);
    w->choices.seed = seed;
    w->forms.seed = ~seed;
    w->form = form;
    pick_favourites(w);
    w->out = open_memstream(&rules, &size);
    write_symbol(w, "rules>", portable ? flag(w, "portable") : 0);
    (void)fclose(w->out);
    free(w);
    free(grammar);
    return rules;
}
