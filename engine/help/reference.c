/* The language's reference, as Markdown, from the tables that drive the loader. */
#include "help/manual.h"

#define SAY(...) oh_text_format(out, __VA_ARGS__)

static void begin_table(oh_text *out, const char *columns)
{
    SAY("\n| %s |\n|---|", columns);
    for (const char *bar = columns; (bar = strchr(bar, '|')); bar++)
        SAY("---|");
    SAY("\n");
}

static void write_meanings(oh_text *out, uint32_t meanings, const char *last_separator)
{
    bool first = true;
    for (uint32_t bit = 0; bit < OH_MEANING_COUNT; bit++) {
        if (!(meanings >> bit & 1))
            continue;
        const char *separator = meanings >> bit > 1 ? ", " : last_separator;
        SAY("%s%s", first ? "" : separator, oh_meaning_titles[bit].phrase);
        first = false;
    }
}

static void write_type(oh_text *out, oh_type type, oh_range range, uint32_t names)
{
    if (type == OH_TYPE_NAME) {
        SAY("the name of any ");
        write_meanings(out, names, " or ");
    } else if (type == OH_TYPE_NUMBER && range != OH_RANGE_FINITE) {
        SAY("%s", oh_range_phrase(range));
    } else {
        SAY("%s", type == OH_TYPE_TEXT ? "text" : oh_type_phrase(type));
    }
}

static void write_key_type(oh_text *out, const oh_key *key)
{
    static const char *const forms[OH_KEY_EARLY + 1] = {
        [OH_KEY_LIVE] = " (live)", [OH_KEY_OF_UNIT] = " (of the unit)", [OH_KEY_TEST] = ", or a function"};
    const oh_key_shape *shape = oh_key_shape_of(key);
    for (const char *const *choice = key->choices; choice && *choice; choice++)
        SAY("%s`\"%s\"`", choice == key->choices ? "" : ", ", *choice);
    if (shape) {
        SAY("as in `%s`", shape->example);
    } else if (key->form == OH_KEY_TABLE) {
        SAY("a table");
    } else if (key->form == OH_KEY_CONSTANT && key->type == OH_TYPE_BOOLEAN) {
        SAY("`true` or `false`");
    } else if (!key->choices) {
        write_type(out, key->type, key->range, key->names);
        SAY("%s", forms[key->form] ? forms[key->form] : "");
        SAY("%s", key->form == OH_KEY_CONSTANT && key->type == OH_TYPE_NUMBER ? " (plain)" : "");
    }
}

static void write_keys(oh_text *out, const oh_key *keys, const char *prefix, uint32_t kinds)
{
    for (const oh_key *key = keys; key->name; key++) {
        uint32_t own_kinds = kinds && key->kinds ? key->kinds : kinds;
        SAY("| `%s%s` | ", prefix, key->name);
        if (own_kinds == UINT32_MAX)
            SAY("all");
        else
            write_meanings(out, own_kinds, ", ");
        SAY("%s", own_kinds ? " | " : "");
        write_key_type(out, key);
        SAY(" | %s |\n", key->meaning);
        /* The limits have a table of their own, with their defaults. */
        if (key->form != OH_KEY_TABLE || key->keys == oh_limit_keys)
            continue;
        oh_text path = {.allocator = out->allocator};
        oh_text_format(&path, "%s%s.", prefix, key->name);
        write_keys(out, key->keys, oh_text_string(&path), own_kinds);
        out->failed |= path.failed;
        oh_text_free(&path);
    }
}

static void write_key_tables(oh_text *out)
{
    SAY("\n## Definitions\n\nA definition is written `effect \"Name\" { ... }`, and likewise for the other kinds. "
        "Besides these keys it has\nrules, under the names of [events](#events). A number may be a formula unless it "
        "is marked *plain*. A *live* formula\nfollows what it reads. One *of the unit* reads only `self.owner`, "
        "`self.level` and `self.source`.\n");
    begin_table(out, "Key | Kinds | Takes | Meaning");
    write_keys(out, oh_definition_keys, "", UINT32_MAX);
    SAY("\n## Other tables\n");
    for (const oh_key_group *group = oh_key_groups; group->name; group++) {
        SAY("\n### %s\n\n`%s`\n", group->title, group->usage);
        begin_table(out, "Key | Takes | Meaning");
        write_keys(out, group->keys, "", 0);
    }
}

static void write_events(oh_text *out)
{
    static const char *const audiences[] = {"the instance itself", "the attacker", "the unit concerned"};
    SAY("\n## Events\n\nDeclare your own with `event \"Alerted\" { danger = 0 }`.\n");
    begin_table(out, "Event | Heard by | Comes with | Meaning");
    for (const oh_trigger_def *event = oh_built_in_triggers; event < oh_built_in_triggers + OH_BUILT_IN_TRIGGERS;
         event++) {
        const char *title = oh_shape_titles[event->shape].title;
        SAY("| `%s` | %s | [a%s](#a", event->name, audiences[event->audience], title + 1);
        for (const char *letter = title + 1; *letter; letter++)
            SAY("%c", *letter == ' ' ? '-' : *letter);
        SAY(") | %s |\n", event->meaning);
    }
    SAY("\n### Options of a rule\n\n`OnHit = { chance = 0.1, action, action }`\n");
    begin_table(out, "Key | Takes | Meaning");
    write_keys(out, oh_rule_keys, "", 0);
}

static void write_signature(oh_text *out, const oh_word *word, oh_shape shape)
{
    const char *joint = word->params ? ":" : ".";
    SAY("`%s%s%s%s", oh_shape_titles[shape].receiver, shape ? joint : "", word->name, word->params ? "(" : "");
    for (const oh_param *param = word->params; param && param->name; param++)
        SAY(param->required ? "%s%s" : "%s[%s]", param == word->params ? "" : ", ", param->name);
    SAY("%s`", word->params ? ")" : "");
}

static void write_word(oh_text *out, const oh_word *word, oh_shape shape)
{
    SAY("| ");
    write_signature(out, word, shape);
    SAY(" | ");
    if (word->type != OH_TYPE_NIL)
        write_type(out, word->type, OH_RANGE_FINITE, 0);
    SAY("%s | %s", word->flags & OH_WORD_CAN_REFUSE ? ", and a reason if refused" : "", word->meaning);
    oh_manual_write_events(out, word->triggers, shape);
    for (const oh_param *param = word->params; param && param->name; param++) {
        if (param->options || !(*param->meaning || param->triggers))
            continue;
        SAY(" `%s`:%s%s", param->name, *param->meaning ? " " : "", param->meaning);
        oh_manual_write_events(out, param->triggers, shape);
    }
    SAY(" |\n");
}

static void write_options(oh_text *out, const oh_param *table, const char *prefix, oh_shape shape)
{
    for (const oh_param *option = table->options; option->name; option++) {
        SAY("| `%s%s%s` | ", prefix, *prefix ? "." : "", option->name);
        write_type(out, option->type, option->range, option->names);
        if (option->shorthand)
            SAY(", or just its `%s`", option->options->name);
        SAY(" | %s%s", option->meaning, option->required ? " Required." : "");
        oh_manual_write_events(out, option->triggers, shape);
        SAY(" |\n");
        if (option->options)
            write_options(out, option, option->name, shape);
    }
}

static const oh_param *options_of(const oh_word *word, oh_shape shape)
{
    for (const oh_param *param = word->params; word->shapes >> shape & 1 && param && param->name; param++)
        if (param->options)
            return param;
    return NULL;
}

/* Verbs that take the same options share one table. */
static void write_option_tables(oh_text *out, oh_shape shape)
{
    for (const oh_word *word = oh_words; word < oh_words + OH_WORD_COUNT; word++) {
        const oh_param *table = options_of(word, shape);
        bool is_first = table != NULL;
        for (const oh_word *other = oh_words; is_first && other < oh_words + OH_WORD_COUNT; other++) {
            const oh_param *others = options_of(other, shape);
            if (!others || others->options != table->options)
                continue;
            is_first = other >= word;
            if (is_first)
                SAY(other == word ? "\nOptions of `%s`" : " and `%s`", other->name);
        }
        if (!is_first)
            continue;
        SAY(table->shorthand ? " (a number alone is its `%s`):\n" : ":\n", table->options->name);
        begin_table(out, "Option | Takes | Meaning");
        write_options(out, table, "", shape);
    }
}

static void write_words(oh_text *out, oh_shape shape, uint32_t host_only)
{
    begin_table(out, "Name | Gives | Meaning");
    for (const oh_word *word = oh_words; word < oh_words + OH_WORD_COUNT; word++)
        if (word->shapes >> shape & 1 && (word->flags & OH_WORD_HOST_ONLY) == host_only)
            write_word(out, word, shape);
}

static void write_plain_calls(oh_text *out, oh_call_place place)
{
    begin_table(out, "Call | Meaning");
    for (const oh_plain_call *call = oh_plain_calls; call->name; call++) {
        if (call->place != place)
            continue;
        SAY("| `%s(", call->name);
        for (const struct oh_plain_param *param = call->params; param->name; param++)
            SAY(strchr(param->name, '?') ? "%s[%.*s]" : "%s%.*s", param == call->params ? "" : ", ",
                (int)strcspn(param->name, "?"), param->name);
        SAY(")` | %s |\n", call->meaning);
    }
}

static void write_functions(oh_text *out)
{
    SAY("\n## Functions\n\n### At the top of a file\n\n`forever` is a time without end, and `required` marks a state "
        "field that the caller must set.\n");
    write_plain_calls(out, OH_CALL_IN_FILES);
    SAY("\n### In formulas and conditions\n\nThese work on stand-ins and on plain values, as do `+`, `-`, `*`, `/`, "
        "`//`, `%%` and `^`.\n");
    write_words(out, OH_SHAPE_NOTHING, 0);
    for (oh_op op = OH_OP_MIN; op < (oh_op)OH_OPERATOR_COUNT; op++) {
        const oh_operator *helper = &oh_operators[op];
        SAY("| `%s(", helper->name);
        for (uint32_t i = 0; i < helper->fewest; i++)
            SAY("%s%s", i ? ", " : "", oh_operand_name(op, i));
        SAY("%s)` | %s | %s |\n", helper->most ? "" : ", ...", oh_type_phrase(helper->result), helper->meaning);
    }
    SAY("\n### In steps\n");
    write_plain_calls(out, OH_CALL_IN_STEPS);
    SAY("\n### In scenarios\n");
    write_plain_calls(out, OH_CALL_IN_SCENARIOS);
    write_words(out, OH_SHAPE_NOTHING, OH_WORD_HOST_ONLY);
    write_option_tables(out, OH_SHAPE_NOTHING);
}

static void write_limits_and_codes(oh_text *out)
{
    SAY("\n## Limits\n\nSet these under `limits` in onhit.lua.\n");
    begin_table(out, "Limit | Default | At most | Meaning");
#define X(key, standard, greatest, meaning)                                                                            \
    SAY("| `%s` | %s | %s | %s |\n", #key, isinf((double)(standard)) ? "none" : OH_NUMBER(standard),                   \
        isinf((double)(greatest)) ? "" : OH_NUMBER(greatest), meaning);
    OH_LIMITS(X)
#undef X
    SAY("\n## Codes\n\nEach error, warning and note ends with one of these, in brackets.\n");
    begin_table(out, "Code | Meaning");
#define X(id, name, meaning) SAY("| `%s` | %s |\n", name, meaning);
    OH_CODES(X)
#undef X
}

oh_status oh_write_reference(oh_writer writer)
{
    if (!writer.write)
        return OH_BAD_ARGUMENT;
    oh_text text = {0};
    oh_text *out = &text;
    SAY("# Reference\n\nEvery key, event, field, verb and function of the rule language. [The language](language.md) "
        "says how they fit together.\n`onhit reference` prints this page from the tables that drive the loader, so "
        "change those and not this file.\n\n[Definitions](#definitions) · [Other tables](#other-tables) · "
        "[Events](#events) · [Fields and verbs](#fields-and-verbs) ·\n[Functions](#functions) · [Limits](#limits) · "
        "[Codes](#codes)\n");
    write_key_tables(out);
    write_events(out);
    SAY("\n## Fields and verbs\n\nArguments in brackets may be left out. A unit's attributes and pools are fields too, "
        "as in `unit.Health`. A group also\nhas every action of its members, and a declared event has its own "
        "fields.\n");
    for (oh_shape shape = OH_SHAPE_UNIT; shape < OH_SHAPE_COUNT; shape++) {
        SAY("\n### %s\n", oh_shape_titles[shape].title);
        write_words(out, shape, 0);
        write_option_tables(out, shape);
    }
    write_functions(out);
    write_limits_and_codes(out);
    return oh_text_hand_over(out, writer);
}
