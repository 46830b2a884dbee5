/* The editor's types for the language itself. The aliases for names, such as oh.TagName, are the project's. */
#include "help/types.h"

#define SAY(...) oh_text_format(out, __VA_ARGS__)

static const char foundations[] =
    "---What a verb gives outside a function.\n---@class oh.Deed\n\n"
    "---@class oh.Wait\n\n"
    "---@class oh.Snapshot\n\n"
    "---What damage gives. Only a scenario can read it.\n---@class oh.FinishedHit: oh.Hit\n"
    "---@field waiting boolean Whether it is delayed or held, and has not landed yet.\n\n"
    "---@class oh.Term\n---@field kind string\n---@field state string\n---@field value number\n"
    "---@field total number\n---@field reason? string\n---@field origin? string\n---@field stage? string\n"
    "---@field subject? string\n---@field file? string\n---@field line integer\n\n"
    "---@alias oh.Curve fun(x: number): number\n"
    "---@alias oh.Condition boolean|string|oh.Unit|oh.Instance|oh.Knockback\n"
    "---@alias oh.Position oh.Point|number[]\n"
    "---@alias oh.Place oh.Position|oh.Unit|oh.Instance\n"
    "---@alias oh.Amounts table<oh.AttributeName|oh.PoolName, number|false>\n"
    "---@alias oh.Action oh.Deed|oh.FinishedHit|oh.FinishedHit[]|oh.Instance|boolean|string|number\n"
    "---@alias oh.Step oh.Action|oh.Wait|oh.keys.branch|fun(self: oh.Instance, event: oh.AnyEvent)\n\n"
    "---Stands for the running instance.\n---@type oh.Instance\nself = nil\n\n"
    "---Stands for the hit that the rule hears.\n---@type oh.Hit\nhit = nil\n\n"
    "---Stands for the event that the rule hears. Called with a name, it declares one.\n"
    "---@type oh.AnyEvent\nevent = nil\n\n"
    "---Stands for each unit that a `where` is asked about.\n---@type oh.Unit\ncandidate = nil\n\n"
    "---Marks a state field that the caller must set.\n---@type any\nrequired = nil\n\n"
    "---What a game can do and no verb does. Only in a scenario.\nhost = {}\n\n"
    "---A time or a distance without end.\n---@type number\nforever = math.huge\n";

const char *oh_types_of_value(oh_type type)
{
    static const char *const types[OH_TYPE_OPTIONS + 1] = {[OH_TYPE_NIL] = "oh.Deed",
                                                           [OH_TYPE_NUMBER] = "number",
                                                           [OH_TYPE_BOOLEAN] = "boolean",
                                                           [OH_TYPE_TEXT] = "string",
                                                           [OH_TYPE_POINT] = "oh.Point",
                                                           [OH_TYPE_UNIT] = "oh.Unit",
                                                           [OH_TYPE_LIST] = "oh.List",
                                                           [OH_TYPE_INSTANCE] = "oh.Instance",
                                                           [OH_TYPE_MESSAGE] = "oh.Knockback",
                                                           [OH_TYPE_GROUP] = "oh.Units",
                                                           [OH_TYPE_DATA] = "oh.HitData",
                                                           [OH_TYPE_TAGS] = "oh.TagName[]",
                                                           [OH_TYPE_POOLS] = "oh.PoolName[]",
                                                           [OH_TYPE_CURVE] = "oh.Curve",
                                                           [OH_TYPE_PLACE] = "oh.Place",
                                                           [OH_TYPE_STATE] = "table<string, any>",
                                                           [OH_TYPE_RECORD] = "table<string, any>"};
    return types[type] ? types[type] : "any";
}

static const char *result_of(const oh_word *word)
{
    switch (oh_word_index(word)) {
    case OH_WORD_DAMAGE:
        return "oh.FinishedHit";
    case OH_WORD_SPAWN:
        return "oh.Spawn";
    case OH_WORD_SPAWNED:
        return "oh.Spawns";
    case OH_WORD_UNIT_CASTS:
        return "oh.Instances";
    default:
        return word->flags & OH_WORD_WHOLE ? "integer" : oh_types_of_value(word->type);
    }
}

static void write_accepted(oh_text *out, oh_type type, uint32_t names)
{
    static const char *const wider[OH_TYPE_OPTIONS + 1] = {[OH_TYPE_BOOLEAN] = "oh.Condition",
                                                           [OH_TYPE_POINT] = "oh.Position",
                                                           [OH_TYPE_TAGS] = "oh.TagName|oh.TagName[]",
                                                           [OH_TYPE_POOLS] = "oh.PoolName|oh.PoolName[]",
                                                           [OH_TYPE_ITEMS] = "table<oh.ItemName, number>|oh.Unit",
                                                           [OH_TYPE_PREDICATE] =
                                                               "oh.Condition|fun(candidate: oh.Unit): any"};
    for (uint32_t bit = 0; type == OH_TYPE_NAME && bit < OH_MEANING_COUNT; bit++)
        if (names >> bit & 1)
            SAY("oh.%sName%s", oh_meaning_titles[bit].name, names >> bit > 1 ? "|" : "");
    if (type != OH_TYPE_NAME)
        SAY("%s", wider[type] ? wider[type] : oh_types_of_value(type));
}

static void write_options_name(oh_text *out, const oh_word *word, const oh_param *table)
{
    uint32_t shape = 0;
    while (!(word->shapes >> shape & 1))
        shape++;
    SAY("oh.%s%s%s.%s", oh_shape_titles[shape].name, shape ? "." : "", word->name, table->name);
}

static void write_param(oh_text *out, const char *annotation, const oh_word *word, const oh_param *param)
{
    SAY("---@%s %s%s ", annotation, param->name, param->required ? "" : "?");
    if (param->options)
        write_options_name(out, word, param);
    else if (param->slot == OH_ARG_ATTRIBUTES)
        SAY("oh.Amounts");
    else
        write_accepted(out, param->type, param->names);
    SAY("%s # %s\n", param->shorthand ? "|number" : "", param->meaning);
}

static void write_option_classes(oh_text *out, const oh_word *word, const oh_param *params)
{
    for (const oh_param *table = params; table && table->name; table++) {
        if (!table->options)
            continue;
        SAY("\n---@class ");
        write_options_name(out, word, table);
        SAY("\n");
        for (const oh_param *option = table->options; option->name; option++)
            write_param(out, "field", word, option);
        write_option_classes(out, word, table->options);
    }
}

static void write_verb(oh_text *out, const oh_word *word, oh_shape shape, const char *class, const char *result)
{
    SAY("\n---%s", word->meaning);
    oh_manual_write_events(out, word->triggers, shape);
    SAY("%s\n", word->flags & OH_WORD_HOST_ONLY ? " Only in a scenario." : "");
    for (const oh_param *param = word->params; param->name; param++)
        write_param(out, "param", word, param);
    SAY("---@return %s\n%s", result, word->flags & OH_WORD_CAN_REFUSE ? "---@return string? reason\n" : "");
    SAY("function %s%s%s(", class, *class ? ":" : "", word->name);
    for (const oh_param *param = word->params; param->name; param++)
        SAY("%s%s", param == word->params ? "" : ", ", param->name);
    SAY(") end\n");
}

static void write_shape(oh_text *out, oh_shape shape)
{
    const char *class = oh_shape_titles[shape].name;
    SAY("\n---%s.\n---@class oh.%s\n", oh_shape_titles[shape].title, class);
    for (const oh_word *word = oh_words; word < oh_words + OH_WORD_COUNT; word++) {
        /* Each kind of group has a `first` and a `random` of its own. */
        if (word->params || !(word->shapes >> shape & 1) || (shape == OH_SHAPE_GROUP && word->type == OH_TYPE_ANY))
            continue;
        SAY("---@field %s %s # %s", word->name, result_of(word), word->meaning);
        oh_manual_write_events(out, word->triggers, shape);
        SAY("\n");
    }
    if (shape == OH_SHAPE_LIST || shape == OH_SHAPE_POINT)
        SAY("---@field [integer] %s\n", shape == OH_SHAPE_LIST ? "any" : "number");
    SAY("local %s = {}\n", class);
    for (const oh_word *word = oh_words; word < oh_words + OH_WORD_COUNT; word++)
        if (word->params && word->shapes >> shape & 1)
            write_verb(out, word, shape, class, result_of(word));
}

/* All that the verbs of this name take, if each takes just a name. Otherwise 0. */
static uint32_t names_taken_by(const char *name, uint32_t shapes)
{
    uint32_t names = 0;
    for (const oh_word *word = oh_words; word < oh_words + OH_WORD_COUNT; word++) {
        if (!(word->shapes & shapes) || strcmp(word->name, name) != 0)
            continue;
        if (!word->params || word->params->type != OH_TYPE_NAME || word->params[1].name)
            return 0;
        names |= word->params->names;
    }
    return names;
}

static void write_namesakes(oh_text *out, const oh_word *word, uint32_t shapes)
{
    uint32_t names = names_taken_by(word->name, shapes);
    SAY("---@field %s %s", word->name, names ? "fun(self: any, name: " : "any");
    if (names) {
        write_accepted(out, OH_TYPE_NAME, names);
        SAY("): %s", result_of(word));
    }
    SAY(" # Its use depends on what this is.\n");
}

/* A value that has one of several shapes. Where two have a word of the same name, inheriting would give only one. */
static void write_blend(oh_text *out, const char *class, const char *meaning, uint32_t shapes)
{
    SAY("\n---%s\n---@class oh.%s", meaning, class);
    for (oh_shape shape = OH_SHAPE_UNIT; shape < OH_SHAPE_COUNT; shape++)
        if (shapes >> shape & 1)
            SAY("%s oh.%s", shapes & ((1U << shape) - 1) ? "," : ":", oh_shape_titles[shape].name);
    SAY("\n");
    for (const oh_word *word = oh_words; word < oh_words + OH_WORD_COUNT; word++) {
        uint32_t namesakes = 0;
        for (const oh_word *other = oh_words; other < word && word->shapes & shapes; other++)
            namesakes +=
                other->shapes & shapes && strcmp(other->name, word->name) == 0 && (other->params || word->params);
        if (namesakes == 1)
            write_namesakes(out, word, shapes);
    }
}

static void write_group(oh_text *out, const char *class, const char *member, uint32_t shapes)
{
    SAY("\n---@class oh.%s: oh.Group\n---@field [integer] %s\n---@field first %s # %s\n", class, member, member,
        oh_words[OH_WORD_FIRST].meaning);
    SAY("---@field random %s # %s\nlocal %s = {}\n", member, oh_words[OH_WORD_ANY_MEMBER].meaning, class);
    for (const oh_word *word = oh_words; word < oh_words + OH_WORD_COUNT; word++)
        if (word->shapes & shapes && word->flags & OH_WORD_ACTS)
            write_verb(out, word, OH_SHAPE_GROUP, class,
                       oh_word_index(word) == OH_WORD_DAMAGE ? "oh.FinishedHit[]" : "oh.Deed");
}

static void write_keys(oh_text *out, const oh_key *keys, uint32_t kinds, const char *event)
{
    for (const oh_key *key = keys; key->name; key++) {
        const oh_key_shape *shape = oh_key_shape_of(key);
        if (key->kinds && !(key->kinds & kinds))
            continue;
        /* Without a scope, a key named public would be read as one. */
        SAY("---@field public %s? ", key->name);
        for (const char *const *choice = key->choices; choice && *choice; choice++)
            SAY("%s\"%s\"", choice == key->choices ? "" : "|", *choice);
        if (shape)
            SAY("false|%s", shape->type);
        else if (key->form == OH_KEY_TABLE)
            SAY("oh.keys.%s", key->name);
        else if (kinds && strcmp(key->name, "extends") == 0)
            write_accepted(out, OH_TYPE_NAME, kinds);
        else if (!key->choices)
            write_accepted(out, key->type, key->names);
        if (key->form == OH_KEY_TEST)
            SAY("|fun(self: oh.Instance, event: oh.%s): any", event);
        /* `false` drops a key that `extends` brought. */
        SAY("%s # %s\n", shape || key->type == OH_TYPE_BOOLEAN || key->type == OH_TYPE_PREDICATE ? "" : "|false",
            key->meaning);
    }
}

static void write_inner_tables(oh_text *out, const oh_key *keys)
{
    for (const oh_key *key = keys; key->name; key++) {
        if (key->form != OH_KEY_TABLE)
            continue;
        SAY("\n---@class oh.keys.%s\n", key->name);
        write_keys(out, key->keys, 0, "AnyEvent");
        write_inner_tables(out, key->keys);
    }
}

static void write_declarer(oh_text *out, const char *name)
{
    SAY("\n---Declares one %s, as in `%s \"Name\" { ... }`.\n---@param name string\n---@param keys? oh.keys.%s\n"
        "---@return fun(keys: oh.keys.%s)\nfunction %s(name, keys) end\n",
        name, name, name, name, name);
}

void oh_types_write_rule(oh_text *out, const char *event)
{
    SAY("\n---@class oh.Rule.%s\n---@field [integer] oh.Action|oh.Rule.%s|fun(self: oh.Instance, event: oh.%s)\n",
        event, event, event);
    write_keys(out, oh_rule_keys, 0, event);
    SAY("\n---@alias oh.Rules.%s oh.Action|oh.Rule.%s|fun(self: oh.Instance, event: oh.%s)\n", event, event, event);
}

static void write_definitions(oh_text *out)
{
    for (oh_shape shape = OH_SHAPE_HIT; shape < OH_SHAPE_SIGNAL; shape++)
        oh_types_write_rule(out, oh_shape_titles[shape].name);
    SAY("\n---@class oh.Listener\n");
    for (const oh_trigger_def *event = oh_built_in_triggers; event < oh_built_in_triggers + OH_BUILT_IN_TRIGGERS;
         event++)
        SAY("---@field %s? oh.Rules.%s # %s\n", event->name, oh_shape_titles[event->shape].name, event->meaning);
    write_inner_tables(out, oh_definition_keys);
    for (oh_kind kind = 0; kind < OH_KIND_COUNT; kind++) {
        SAY("\n---@class oh.keys.%s: oh.Listener\n", oh_kind_name(kind));
        write_keys(out, oh_definition_keys, 1U << kind, "AnyEvent");
        write_declarer(out, oh_kind_name(kind));
    }
    for (const oh_key_group *group = oh_key_groups; group->name; group++) {
        SAY("\n---%s.\n---@class oh.keys.%s\n", group->title, group->name);
        if (group->unnamed)
            SAY("---@field [integer] %s\n", group->unnamed);
        write_keys(out, group->keys, 0, "AnyEvent");
        write_inner_tables(out, group->keys);
        if (group->declares)
            write_declarer(out, group->name);
    }
}

static void write_plain_call(oh_text *out, const oh_plain_call *call)
{
    SAY("\n---%s%s\n", call->meaning, call->place == OH_CALL_IN_SCENARIOS ? " Only in a scenario." : "");
    for (const struct oh_plain_param *param = call->params; param->name; param++)
        SAY("---@param %s %s\n", param->name, param->type);
    if (call->result)
        SAY("---@return %s\n", call->result);
    SAY("function %s(", call->name);
    for (const struct oh_plain_param *param = call->params; param->name; param++)
        SAY("%s%.*s", param == call->params ? "" : ", ", (int)strcspn(param->name, "?"), param->name);
    SAY(") end\n");
}

static void write_operator(oh_text *out, oh_op op)
{
    const oh_operator *helper = &oh_operators[op];
    SAY("\n---%s\n", helper->meaning);
    for (uint32_t i = 0; i < helper->fewest; i++)
        SAY("---@param %s %s\n", oh_operand_name(op, i), op < OH_OP_SAME ? "number" : "any");
    SAY("---@return %s\nfunction %s(", oh_types_of_value(helper->result), helper->name);
    for (uint32_t i = 0; i < helper->fewest; i++)
        SAY("%s%s", i ? ", " : "", oh_operand_name(op, i));
    SAY("%s) end\n", helper->most ? "" : ", ...");
}

void oh_types_write_language(oh_text *out)
{
    SAY("%s", foundations);
    SAY("\n---@class oh.AnyEvent\n"
        "---@overload fun(name: string, fields?: table<string, any>): fun(fields: table<string, any>)\n");
    write_blend(out, "AnyEvent", "Whichever event the rule hears.", (1U << OH_SHAPE_COUNT) - (1U << OH_SHAPE_HIT));
    write_blend(out, "Spawn", "A zone, a projectile or a unit, as its name says.",
                1U << OH_SHAPE_UNIT | 1U << OH_SHAPE_INSTANCE);
    for (oh_shape shape = OH_SHAPE_UNIT; shape < OH_SHAPE_COUNT; shape++)
        write_shape(out, shape);
    write_group(out, "Units", "oh.Unit", 1U << OH_SHAPE_UNIT);
    write_group(out, "Instances", "oh.Instance", 1U << OH_SHAPE_INSTANCE);
    write_group(out, "Spawns", "oh.Spawn", 1U << OH_SHAPE_UNIT | 1U << OH_SHAPE_INSTANCE);
    for (const oh_word *word = oh_words; word < oh_words + OH_WORD_COUNT; word++) {
        write_option_classes(out, word, word->params);
        /* The editor knows Lua's own library. */
        if (word->shapes >> OH_SHAPE_NOTHING & 1 && !strchr(word->name, '.'))
            write_verb(out, word, OH_SHAPE_NOTHING, "", result_of(word));
    }
    for (oh_op op = OH_OP_CLAMP; op < (oh_op)OH_OPERATOR_COUNT; op++)
        write_operator(out, op);
    for (const oh_plain_call *call = oh_plain_calls; call->name; call++)
        write_plain_call(out, call);
    write_definitions(out);
}
