/* Stand-ins, their fields and the operators on them. */
#include "rules/compile/compiler.h"

#include "core/vector.h"
#include "rules/shortcuts.h"

enum { MOST_OPERANDS = 250 };

static bool make(oh_compiler *c, oh_typed *out, oh_op op, oh_type type, const oh_node *args, uint32_t count)
{
    const oh_node *kept = count ? oh_compile_keep(c, args, count) : NULL;
    oh_place place = out->node.place;
    *out = (oh_typed){.node = {.op = (uint8_t)op, .type = (uint8_t)type, .count = (uint16_t)count, .args = kept}};
    out->node.place = place;
    return kept || !count;
}

static bool compile_root(oh_compiler *c, const oh_syntax *syntax, oh_typed *out)
{
    const char *name = oh_root_names[syntax->id];
    if (syntax->id == OH_ROOT_CANDIDATE) {
        if (!c->context.candidate)
            return oh_compile_error(c, OH_CODE_MISPLACED, out->node.place, "'candidate' works only in a 'where'");
        return make(c, out, OH_OP_CANDIDATE, OH_TYPE_UNIT, NULL, 0);
    }
    if (syntax->id == OH_ROOT_SELF) {
        if (c->context.self != OH_SELF_INSTANCE)
            return oh_compile_error(c, OH_CODE_MISPLACED, out->node.place, "%s",
                                    c->context.self == OH_SELF_UNIT
                                        ? "only self.owner, self.level and self.source can be read here"
                                        : "a plain value is needed here, not a formula");
        make(c, out, OH_OP_SELF, OH_TYPE_INSTANCE, NULL, 0);
        out->def = c->def;
        return true;
    }
    if (c->context.trigger == OH_NONE)
        return oh_compile_error(c, OH_CODE_MISPLACED, out->node.place,
                                "there is no '%s' here; only a rule has one, and the steps just after a wait_for",
                                name);
    const oh_trigger_def *trigger = &c->rules->triggers[c->context.trigger];
    if (syntax->id == OH_ROOT_HIT && trigger->shape != OH_SHAPE_HIT)
        return oh_compile_error(c, OH_CODE_MISPLACED, out->node.place, "%s has no 'hit'; write 'event'", trigger->name);
    make(c, out, OH_OP_MESSAGE, OH_TYPE_MESSAGE, NULL, 0);
    out->shape = trigger->shape;
    return true;
}

bool oh_compile_allowed(oh_compiler *c, const char *name, uint64_t triggers, oh_place place)
{
    if (!triggers || (c->context.stage != OH_NONE && triggers & oh_trigger_bit(c->context.stage)))
        return true;
    oh_rules_explain_misplaced(c->rules, name, triggers, c->context.stage, oh_compile_text(c));
    return oh_compile_error(c, OH_CODE_MISPLACED, place, "%s", oh_text_string(&c->text));
}

bool oh_compile_word(oh_compiler *c, const oh_word *word, oh_place place)
{
    if (c->context.live && word->topics & OH_TOPIC_FLEETING)
        return oh_compile_error(c, OH_CODE_MISPLACED, place,
                                "a live formula cannot follow '%s', which changes by itself; capture it in 'state', "
                                "or use a period or a wait",
                                word->name);
    bool over = !word->params && c->context.stage == OH_NONE;
    return over || oh_compile_allowed(c, word->name, word->triggers, place);
}

bool oh_compile_receiver(oh_compiler *c, const oh_syntax *syntax, oh_typed *out, oh_shape *shape)
{
    oh_place place = syntax->place;
    out->node.place = place;
    if (!oh_compile_expression(c, syntax->base, out))
        return false;
    out->node.place = place;
    if (out->node.op == OH_OP_FIELD && out->node.id == OH_WORD_MESSAGE_SOURCE)
        c->used_source = true;
    if (out->node.type == OH_TYPE_ANY) {
        const oh_symbol *symbol = oh_rules_symbol(c->rules, syntax->name ? syntax->name : "");
        oh_type type = oh_symbol_word(symbol, OH_SHAPE_POINT) ? OH_TYPE_POINT : OH_TYPE_UNIT;
        if (!make(c, out, OH_OP_CONVERT, type, &out->node, 1))
            return false;
    }
    static const oh_shape shapes[] = {
        [OH_TYPE_POINT] = OH_SHAPE_POINT, [OH_TYPE_UNIT] = OH_SHAPE_UNIT,         [OH_TYPE_LIST] = OH_SHAPE_LIST,
        [OH_TYPE_GROUP] = OH_SHAPE_GROUP, [OH_TYPE_INSTANCE] = OH_SHAPE_INSTANCE, [OH_TYPE_OPTIONS] = OH_SHAPE_NOTHING};
    *shape = out->node.type == OH_TYPE_MESSAGE ? out->shape : shapes[out->node.type];
    bool has_fields =
        syntax->kind == OH_SYNTAX_FIELD && (out->node.type == OH_TYPE_STATE || out->node.type == OH_TYPE_DATA);
    return *shape != OH_SHAPE_NOTHING || has_fields ||
           oh_compile_error(c, OH_CODE_WRONG_TYPE, place, "%s has no '%s'", oh_type_phrase(out->node.type),
                            syntax->name ? syntax->name : "members");
}

static bool unknown_field(oh_compiler *c, const char *holder, const oh_layout *layout, const oh_syntax *syntax)
{
    oh_layout_explain_unknown(layout, syntax->name, oh_compile_text(c));
    return oh_compile_error(c, OH_CODE_UNKNOWN_KEY, syntax->place, "%s %s", holder, oh_text_string(&c->text));
}

static bool compile_state_field(oh_compiler *c, const oh_syntax *syntax, oh_typed *out)
{
    const oh_def *def = out->def;
    oh_node instance = out->node.args[0];
    uint32_t index = def ? oh_layout_find(&def->state, syntax->name) : OH_NONE;
    if (def && index == OH_NONE)
        return unknown_field(c, "'state'", &def->state, syntax);
    bool made;
    if (def && instance.op == OH_OP_SELF) {
        oh_field_def *field = &def->state.fields[index];
        if (c->state && !oh_compile_field(c, field, oh_syntax_entry(c->state, field->name)))
            return false;
        made = make(c, out, OH_OP_OWN_STATE, field->type, NULL, 0);
        out->node.id = index;
    } else {
        bool is_list = def && def->state.fields[index].type == OH_TYPE_LIST;
        made = make(c, out, OH_OP_STATE, is_list ? OH_TYPE_LIST : OH_TYPE_ANY, &instance, 1);
        out->node.constant = oh_text_value(oh_compile_string(c, syntax->name));
    }
    out->member = OH_TYPE_ANY;
    return made;
}

static bool compile_data_field(oh_compiler *c, const oh_layout *layout, uint32_t index, oh_typed *out)
{
    make(c, out, OH_OP_DATA, layout->fields[index].type, NULL, 0);
    out->node.id = index;
    return true;
}

/* False for a field that instances of the definition at hand never fill. */
static bool self_has(const oh_compiler *c, oh_word_id id)
{
    uint32_t kind = 1U << c->def->kind;
    if (id == OH_WORD_TARGET)
        return !(kind & (OH_MEANS_EFFECT | OH_MEANS_ITEM)) || oh_syntax_entry(c->declaration->body, "ai");
    if (id == OH_WORD_INSIDE)
        return kind & OH_MEANS_PLACED;
    return (id != OH_WORD_HELD && id != OH_WORD_OWN_CHARGES) || kind & OH_MEANS_ABILITY;
}

static bool compile_word_field(oh_compiler *c, const oh_word *word, oh_typed *out)
{
    oh_typed receiver = *out;
    oh_word_id id = oh_word_index(word);
    if (word->params)
        return oh_compile_error(c, OH_CODE_WRONG_TYPE, out->node.place,
                                "'%s' is a verb; call it with a colon, as :%s(...)", word->name, word->name);
    if (!oh_compile_word(c, word, out->node.place))
        return false;
    if (receiver.node.op == OH_OP_SELF && !self_has(c, id))
        return oh_compile_error(c, OH_CODE_MISPLACED, out->node.place, " never has a self.%s; %s", word->name,
                                id == OH_WORD_TARGET   ? "its unit is self.owner, and a hit's is hit.target"
                                : id == OH_WORD_INSIDE ? "only a zone or a projectile does"
                                                       : "only an ability does");
    if (id == OH_WORD_OWNER && receiver.node.op == OH_OP_SELF)
        return make(c, out, OH_OP_OWNER, OH_TYPE_UNIT, NULL, 0);
    bool is_member = id == OH_WORD_FIRST || id == OH_WORD_ANY_MEMBER;
    if (!make(c, out, OH_OP_FIELD, is_member ? receiver.member : word->type, &receiver.node, 1))
        return false;
    out->node.id = id;
    out->def = id == OH_WORD_STATE || is_member ? receiver.def : NULL;
    out->shape = OH_SHAPE_KNOCKBACK; /* The only field that is a message. */
    out->member = id == OH_WORD_UNIT_CASTS ? OH_TYPE_INSTANCE : OH_TYPE_UNIT;
    return true;
}

/* Where there is a unit but no instance, self.level and self.source are the unit's. */
static bool compile_unit_self(oh_compiler *c, const oh_syntax *syntax, oh_typed *out)
{
    make(c, out, OH_OP_OWNER, OH_TYPE_UNIT, NULL, 0);
    if (strcmp(syntax->name, "owner") == 0)
        return true;
    if (strcmp(syntax->name, "level") == 0)
        return compile_word_field(c, &oh_words[OH_WORD_UNIT_LEVEL], out);
    if (strcmp(syntax->name, "source") == 0)
        return compile_word_field(c, &oh_words[OH_WORD_UNIT_SOURCE], out);
    return compile_root(c, syntax->base, out);
}

static bool compile_field(oh_compiler *c, const oh_syntax *syntax, oh_typed *out)
{
    if (c->context.self == OH_SELF_UNIT && syntax->base->kind == OH_SYNTAX_ROOT && syntax->base->id == OH_ROOT_SELF)
        return compile_unit_self(c, syntax, out);
    oh_shape shape;
    if (!oh_compile_receiver(c, syntax, out, &shape))
        return false;
    if (out->node.type == OH_TYPE_STATE)
        return compile_state_field(c, syntax, out);
    const oh_layout *fields = shape == OH_SHAPE_SIGNAL ? &c->rules->triggers[c->context.trigger].fields : NULL;
    if (out->node.type == OH_TYPE_DATA)
        fields = &c->rules->hit_fields;
    uint32_t index = fields ? oh_layout_find(fields, syntax->name) : OH_NONE;
    if (fields && index != OH_NONE)
        return compile_data_field(c, fields, index, out);
    if (out->node.type == OH_TYPE_DATA)
        return unknown_field(c, "hit_fields", fields, syntax);

    const oh_symbol *symbol = oh_rules_symbol(c->rules, syntax->name);
    if (shape == OH_SHAPE_UNIT && symbol && symbol->meanings & OH_MEANS_STAT) {
        bool made = make(c, out, OH_OP_ATTRIBUTE, OH_TYPE_NUMBER, &out->node, 1);
        out->node.id = symbol->attribute;
        return made;
    }
    const oh_word *word = oh_symbol_word(symbol, shape);
    if (word)
        return compile_word_field(c, word, out);
    oh_rules_explain_no_word(c->rules, shape, fields, syntax->name, oh_compile_text(c));
    return oh_compile_error(c, OH_CODE_UNKNOWN_KEY, syntax->place, "%s", oh_text_string(&c->text));
}

static bool compile_index(oh_compiler *c, const oh_syntax *syntax, oh_typed *out)
{
    static const oh_param position = {.name = "[ ]", .type = OH_TYPE_NUMBER};
    oh_shape shape;
    if (!oh_compile_receiver(c, syntax, out, &shape))
        return false;
    if (shape != OH_SHAPE_GROUP && shape != OH_SHAPE_LIST)
        return oh_compile_error(c, OH_CODE_WRONG_TYPE, syntax->place, "only a group or a list has numbered members");
    oh_typed receiver = *out;
    oh_node args[2] = {receiver.node};
    bool made = oh_compile_argument(c, syntax->items[0], &position, syntax->place, &args[1]) &&
                make(c, out, OH_OP_INDEX, receiver.member, args, 2);
    out->def = receiver.def;
    return made;
}

/* `same` and `choose` take values of any type, as long as they can agree. */
static bool compile_pair(oh_compiler *c, const oh_syntax *syntax, oh_node *pair, oh_type *type)
{
    const char *name = oh_operators[syntax->id].name;
    for (uint32_t i = 0; i < 2; i++) {
        oh_typed typed = {.node.place = syntax->place};
        if (!oh_compile_expression(c, syntax->items[syntax->count - 2 + i], &typed))
            return false;
        pair[i] = typed.node;
        if (pair[i].type != OH_TYPE_ANY && pair[i].type != OH_TYPE_INSTANCE && !oh_type_fits(pair[i].type, OH_TYPE_ANY))
            return oh_compile_error(c, OH_CODE_WRONG_TYPE, syntax->place, "%s cannot take %s", name,
                                    oh_type_phrase(pair[i].type));
    }
    *type = pair[0].type == pair[1].type ? pair[0].type : OH_TYPE_ANY;
    for (uint32_t i = 0; i < 2; i++)
        if (pair[i].type == OH_TYPE_ANY || pair[i].type == OH_TYPE_NIL || pair[i].type == pair[1 - i].type)
            return true;
    return oh_compile_error(c, OH_CODE_WRONG_TYPE, syntax->place, "%s takes two values of one type, but got %s and %s",
                            name, oh_type_phrase(pair[0].type), oh_type_phrase(pair[1].type));
}

static bool compile_operator(oh_compiler *c, const oh_syntax *syntax, oh_typed *out)
{
    oh_op op = (oh_op)syntax->id;
    const oh_operator *operator_ = &oh_operators[op];
    uint32_t most = operator_->most ? operator_->most : MOST_OPERANDS;
    if (syntax->count < operator_->fewest || syntax->count > most)
        return oh_compile_error(c, OH_CODE_MISSING_KEY, syntax->place, "%s takes %s%u values, but got %u",
                                operator_->name, operator_->most ? "" : "from 1 to ", most, syntax->count);
    oh_node *args = OH_ARENA_NEW(c->scratch, oh_node, syntax->count);
    if (!args)
        return oh_compile_out_of_memory(c);
    bool paired = op == OH_OP_SAME || op == OH_OP_CHOOSE;
    oh_param param = {
        .name = operator_->name, .type = op < OH_OP_SAME ? OH_TYPE_NUMBER : OH_TYPE_BOOLEAN, .range = OH_RANGE_TIME};
    bool acts = c->context.acts;
    c->context.acts = false;
    bool sound = true;
    for (uint32_t i = 0; i < syntax->count - (paired ? 2 : 0); i++)
        sound = oh_compile_argument(c, syntax->items[i], &param, syntax->place, &args[i]) && sound;
    oh_type pair_type = OH_TYPE_ANY;
    sound = sound && (!paired || compile_pair(c, syntax, args + syntax->count - 2, &pair_type));
    sound = sound && (op != OH_OP_SAME || (oh_compile_check_compared(c, &args[0], &args[1]) &&
                                           oh_compile_check_compared(c, &args[1], &args[0])));
    c->context.acts = acts;
    return sound && make(c, out, op, op == OH_OP_CHOOSE ? pair_type : operator_->result, args, syntax->count);
}

static bool compile_constant(oh_compiler *c, oh_value value, oh_typed *out)
{
    make(c, out, OH_OP_CONSTANT, value.type, NULL, 0);
    if (value.type == OH_TYPE_TEXT)
        value.text = oh_compile_string(c, value.text);
    if (value.type == OH_TYPE_CURVE) {
        oh_curve *curve = OH_COMPILE_NEW(c, oh_curve, 1);
        oh_curve_key *keys = OH_COMPILE_NEW(c, oh_curve_key, value.curve->count);
        if (!curve || !keys)
            return false;
        *curve = *value.curve;
        curve->keys = memcpy(keys, curve->keys, curve->count * sizeof *keys);
        value.curve = curve;
    }
    out->node.constant = value;
    return true;
}

static bool compile_curve(oh_compiler *c, const oh_syntax *syntax, oh_typed *out)
{
    static const oh_param input = {.name = "a curve", .type = OH_TYPE_NUMBER, .range = OH_RANGE_TIME};
    oh_node x;
    if (!compile_constant(c, syntax->value, out) ||
        !oh_compile_argument(c, syntax->items[0], &input, syntax->place, &x))
        return false;
    oh_value curve = out->node.constant;
    bool made = make(c, out, OH_OP_CURVE, OH_TYPE_NUMBER, &x, 1);
    out->node.constant = curve;
    return made;
}

static bool compile_point(oh_compiler *c, const oh_syntax *syntax, oh_typed *out)
{
    static const oh_param coordinate = {.name = "a position", .type = OH_TYPE_NUMBER};
    if (syntax->entry_count || syntax->count < 2 || syntax->count > 3)
        return oh_compile_error(c, OH_CODE_WRONG_TYPE, out->node.place,
                                "the only table that is a value is a position, three numbers without keys, as { 1, 0, "
                                "2 }; for a list in 'state', write list(capacity)");
    oh_node args[3] = {[2] = {.op = OH_OP_CONSTANT, .type = OH_TYPE_NUMBER, .constant = oh_number_value(0)}};
    for (uint32_t i = 0; i < syntax->count; i++)
        if (!oh_compile_argument(c, syntax->items[i], &coordinate, out->node.place, &args[i]))
            return false;
    if (args[0].op != OH_OP_CONSTANT || args[1].op != OH_OP_CONSTANT || args[2].op != OH_OP_CONSTANT)
        return make(c, out, OH_OP_POINT, OH_TYPE_POINT, args, 3);
    oh_vec3 *point = OH_COMPILE_NEW(c, oh_vec3, 1);
    if (!point)
        return false;
    *point = (oh_vec3){args[0].constant.number, args[1].constant.number, args[2].constant.number};
    if (!oh_vec3_in_bounds(*point))
        return oh_compile_error(c, OH_CODE_BAD_VALUE, out->node.place, "a coordinate must be within 1e9 of 0");
    return compile_constant(c, (oh_value){.type = OH_TYPE_POINT, .point = point}, out);
}

static bool compile_by_kind(oh_compiler *c, const oh_syntax *syntax, oh_typed *out)
{
    out->node.place = oh_place_of(syntax, out->node.place);
    /* A shared formula is compiled at each use, so a failure must not be retried without end. */
    if (c->report->out_of_memory || c->report->error_count > 100 * OH_MOST_DIAGNOSTICS || c->node_count > OH_MOST_NODES)
        return false;
    switch (syntax->kind) {
    case OH_SYNTAX_CONSTANT:
        return compile_constant(c, syntax->value, out);
    case OH_SYNTAX_TABLE:
        return compile_point(c, syntax, out);
    case OH_SYNTAX_ROOT:
        return compile_root(c, syntax, out);
    case OH_SYNTAX_FIELD:
        return compile_field(c, syntax, out);
    case OH_SYNTAX_INDEX:
        return compile_index(c, syntax, out);
    case OH_SYNTAX_METHOD:
        return oh_compile_method(c, syntax, out);
    case OH_SYNTAX_OPERATOR:
        return compile_operator(c, syntax, out);
    case OH_SYNTAX_WORD: {
        oh_typed nothing = {.node = {.op = OH_OP_CONSTANT}};
        return oh_compile_call(c, &oh_words[syntax->id], &nothing, syntax, out);
    }
    case OH_SYNTAX_CURVE:
        return compile_curve(c, syntax, out);
    case OH_SYNTAX_MISTAKE:
        c->report->error_count++;
        return false;
    case OH_SYNTAX_FUNCTION:
        return oh_compile_error(
            c, OH_CODE_WRONG_TYPE, out->node.place,
            "a Lua function cannot stand here; write a formula on self, such as 2 * self.owner.Name");
    default:
        return oh_compile_error(c, OH_CODE_MISPLACED, out->node.place, "%s belongs in '%s'", oh_syntax_phrase(syntax),
                                syntax->kind == OH_SYNTAX_STEP ? "steps" : "state");
    }
}

/* The caller puts a place in `out`, for values that have none of their own. */
bool oh_compile_expression(oh_compiler *c, const oh_syntax *syntax, oh_typed *out)
{
    if (!compile_by_kind(c, syntax, out))
        return false;
    oh_node_find_shortcut(&out->node);
    return true;
}
