/* Formulas and conditions as a tooltip shows them. */
#include "help/tooltip.h"

#define SAY(...) oh_text_format(&tip->text, __VA_ARGS__)

enum { SHOWN_DIGITS = 6 };

static bool is_settled(const oh_node *node)
{
    if (node->op == OH_OP_FIELD)
        return (node->args->op == OH_OP_SELF && (node->id == OH_WORD_OWN_STACKS || node->id == OH_WORD_LEVEL)) ||
               (node->args->op == OH_OP_OWNER && node->id == OH_WORD_UNIT_LEVEL);
    bool settled = node->op <= OH_OP_CONSTANT || node->op == OH_OP_CURVE;
    for (uint32_t i = 0; settled && i < node->count; i++)
        settled = is_settled(&node->args[i]);
    return settled;
}

static bool reads_stacks(const oh_node *node)
{
    bool reads = node->op == OH_OP_FIELD && node->id == OH_WORD_OWN_STACKS;
    for (uint32_t i = 0; !reads && i < node->count; i++)
        reads = reads_stacks(&node->args[i]);
    return reads;
}

static oh_value evaluate(oh_tooltip *tip, const oh_node *node)
{
    tip->used_stacks |= reads_stacks(node);
    return oh_evaluate(tip->world, &(oh_scope){.self = &tip->instance, .owner = tip->owner}, node);
}

bool oh_tooltip_number(oh_tooltip *tip, const oh_node *node, double *number)
{
    oh_value value = node && is_settled(node) ? evaluate(tip, node) : OH_NIL;
    if (value.type == OH_TYPE_NUMBER)
        *number = value.number;
    return value.type == OH_TYPE_NUMBER;
}

void oh_tooltip_add_figure(oh_tooltip *tip, const char *label, const oh_node *node)
{
    if (node->type == OH_TYPE_NUMBER)
        tip->text.failed |= !OH_ARRAY_PUSH(&tip->text.allocator, tip->figures, (oh_figure){label, node, tip->trigger});
}

void oh_tooltip_add_sequel(oh_tooltip *tip, const oh_def *def, double level)
{
    for (uint32_t i = 0; i < tip->sequels.count; i++)
        if (tip->sequels.items[i].def == def)
            return;
    tip->text.failed |= !OH_ARRAY_PUSH(&tip->text.allocator, tip->sequels, (oh_sequel){def, level});
}

static void write_number(oh_tooltip *tip, double number)
{
    SAY("%s", number == INFINITY ? "forever" : oh_number_digits(number, fabs(number) < 1e5 ? SHOWN_DIGITS : 15).text);
}

static void write_curve(oh_tooltip *tip, const oh_curve *curve)
{
    enum { MOST_SHOWN = 6 };
    for (uint32_t i = 0; i < curve->count; i++) {
        if (i >= MOST_SHOWN - 1 && i + 1 < curve->count)
            continue;
        SAY("%s%s", i ? ", " : "curve [", i >= MOST_SHOWN ? "..., " : "");
        write_number(tip, curve->keys[i].y);
        SAY(" at ");
        write_number(tip, curve->keys[i].x);
    }
    SAY("]");
}

void oh_tooltip_write_value(oh_tooltip *tip, oh_value value)
{
    const oh_rules *rules = tip->world->rules;
    switch (value.type) {
    case OH_TYPE_NUMBER:
        write_number(tip, value.number);
        break;
    case OH_TYPE_BOOLEAN:
        SAY("%s", value.number != 0 ? "true" : "false");
        break;
    case OH_TYPE_TEXT:
    case OH_TYPE_NAME:
        SAY("%s", value.type == OH_TYPE_TEXT ? value.text : value.symbol->name);
        break;
    case OH_TYPE_POINT:
        SAY("(%s, %s, %s)", OH_NUMBER(value.point->x), OH_NUMBER(value.point->y), OH_NUMBER(value.point->z));
        break;
    case OH_TYPE_TAGS:
    case OH_TYPE_POOLS:
        for (const uint32_t *id = value.ids->ids; id < value.ids->ids + value.ids->count; id++)
            SAY("%s%s", id == value.ids->ids ? "" : " and ",
                value.type == OH_TYPE_TAGS ? rules->tags[*id].name : rules->attributes[*id].name);
        break;
    case OH_TYPE_CURVE:
        write_curve(tip, value.curve);
        break;
    default:
        SAY("nothing");
    }
}

/* How an operator is written between its operands, and how tightly it binds. */
static const struct infix {
    const char *sign;
    int binding;
} infixes[OH_OPERATOR_COUNT] = {
    [OH_OP_ANY] = {"or", 1},          [OH_OP_ALL] = {"and", 2},     [OH_OP_ABOVE] = {">", 3},
    [OH_OP_BELOW] = {"<", 3},         [OH_OP_AT_LEAST] = {">=", 3}, [OH_OP_AT_MOST] = {"<=", 3},
    [OH_OP_SAME] = {"is", 3},         [OH_OP_ADD] = {"+", 4},       [OH_OP_SUBTRACT] = {"-", 4},
    [OH_OP_MULTIPLY] = {"x", 5},      [OH_OP_DIVIDE] = {"/", 5},    [OH_OP_MODULO] = {"mod", 5},
    [OH_OP_FLOOR_DIVIDE] = {"//", 5}, [OH_OP_POWER] = {"^", 7}};

enum { NEGATION_BINDING = 6, TIGHTEST = 9 };

/* In brackets, unless it binds at least as tightly as `binding`. */
static void write_operand(oh_tooltip *tip, const oh_node *node, int binding)
{
    double number = 0;
    int own = TIGHTEST;
    if (is_settled(node))
        own = oh_tooltip_number(tip, node, &number) && number < 0 ? NEGATION_BINDING : TIGHTEST;
    else if (node->op == OH_OP_NEGATE)
        own = NEGATION_BINDING;
    else if (node->op < OH_OPERATOR_COUNT && infixes[node->op].sign)
        own = infixes[node->op].binding;
    SAY("%s", own < binding ? "(" : "");
    oh_tooltip_write(tip, node);
    SAY("%s", own < binding ? ")" : "");
}

static void write_list(oh_tooltip *tip, const oh_node *node, const char *between, int binding)
{
    for (uint32_t i = 0; i < node->count; i++) {
        SAY("%s", i ? between : "");
        write_operand(tip, &node->args[i], binding);
    }
}

/* A product is shown as one number, and then the factors that only a fight decides. */
static double settled_factor(oh_tooltip *tip, const oh_node *node)
{
    double number = 1;
    if (!oh_tooltip_number(tip, node, &number) && node->op == OH_OP_MULTIPLY)
        return settled_factor(tip, &node->args[0]) * settled_factor(tip, &node->args[1]);
    return number;
}

static void write_open_factors(oh_tooltip *tip, const oh_node *node, const char **before)
{
    if (is_settled(node))
        return;
    if (node->op == OH_OP_MULTIPLY) {
        write_open_factors(tip, &node->args[0], before);
        write_open_factors(tip, &node->args[1], before);
        return;
    }
    SAY("%s", *before);
    *before = " x ";
    write_operand(tip, node, infixes[OH_OP_MULTIPLY].binding + 1);
}

static void write_product(oh_tooltip *tip, const oh_node *node)
{
    double factor = settled_factor(tip, node);
    const char *before = factor == 1 ? "" : " x ";
    if (factor != 1)
        write_number(tip, factor);
    write_open_factors(tip, node, &before);
}

static void write_operator(oh_tooltip *tip, const oh_node *node)
{
    struct infix infix = infixes[node->op];
    const char *name = oh_operators[node->op].name;
    if (node->op == OH_OP_MULTIPLY) {
        write_product(tip, node);
    } else if (infix.sign) {
        for (uint32_t i = 0; i < node->count; i++) {
            SAY(i ? " %s " : "%.0s", infix.sign);
            write_operand(tip, &node->args[i], infix.binding + (i > 0 || node->op == OH_OP_POWER));
        }
    } else if (node->op == OH_OP_NEGATE || (node->op == OH_OP_NONE && node->count == 1)) {
        SAY("%s", node->op == OH_OP_NEGATE ? "-" : "not ");
        write_operand(tip, node->args, NEGATION_BINDING + 1);
    } else if (node->op == OH_OP_CHOOSE && is_settled(node->args)) {
        write_operand(tip, &node->args[oh_value_holds(evaluate(tip, node->args)) ? 1 : 2], TIGHTEST);
    } else {
        SAY("%s(", strchr(name, '.') ? strchr(name, '.') + 1 : name);
        write_list(tip, node, ", ", 0);
        SAY(")");
    }
}

/* A tooltip speaks of `target` and `Power`, where a script has hit.target and self.owner.Power. */
static void write_holder(oh_tooltip *tip, const oh_node *member)
{
    const oh_node *holder = member->args;
    bool is_own_attribute = holder->op == OH_OP_OWNER && member->op == OH_OP_ATTRIBUTE;
    bool is_target = member->op == OH_OP_FIELD && member->id == OH_WORD_MESSAGE_TARGET;
    if (holder->op == OH_OP_SELF || is_own_attribute || is_target)
        return;
    write_operand(tip, holder, TIGHTEST);
    SAY(".");
}

static void write_record(oh_tooltip *tip, const oh_node *node)
{
    for (uint32_t i = 0; i < node->count; i++) {
        const char *name = node->constant.record->entries[i].name;
        SAY("%s%s = ", i ? ", " : "", name);
        oh_tooltip_write_figure(tip, name, &node->args[i]);
    }
}

static void write_data(oh_tooltip *tip, const oh_node *node)
{
    const oh_rules *rules = tip->world->rules;
    const oh_trigger_def *trigger = tip->trigger == OH_NONE ? NULL : &rules->triggers[tip->trigger];
    bool of_hit = trigger && trigger->shape == OH_SHAPE_HIT;
    if (node->op == OH_OP_MESSAGE)
        SAY("%s", of_hit ? "hit" : "event");
    else if (trigger)
        SAY("%s.%s", of_hit ? "hit.data" : "event",
            (of_hit ? &rules->hit_fields : &trigger->fields)->fields[node->id].name);
}

static void write_member(oh_tooltip *tip, const oh_node *node)
{
    write_holder(tip, node);
    if (node->op == OH_OP_ATTRIBUTE)
        SAY("%s", tip->world->rules->attributes[node->id].name);
    else
        SAY("%s", node->op == OH_OP_FIELD ? oh_words[node->id].name : node->constant.text);
}

static void write_compound(oh_tooltip *tip, const oh_node *node)
{
    if (node->op == OH_OP_CURVE) {
        write_curve(tip, node->constant.curve);
        SAY(" of ");
        write_operand(tip, node->args, TIGHTEST);
    } else if (node->op == OH_OP_INDEX) {
        write_operand(tip, node->args, TIGHTEST);
        SAY("[");
        oh_tooltip_write(tip, &node->args[1]);
        SAY("]");
    } else {
        SAY("%s", node->op == OH_OP_POINT ? "(" : "");
        write_list(tip, node, node->op == OH_OP_POINT ? ", " : " and ", 0);
        SAY("%s", node->op == OH_OP_POINT ? ")" : "");
    }
}

void oh_tooltip_write(oh_tooltip *tip, const oh_node *node)
{
    if (is_settled(node)) {
        oh_tooltip_write_value(tip, node->op == OH_OP_CONSTANT ? node->constant : evaluate(tip, node));
        return;
    }
    switch (node->op) {
    case OH_OP_SELF:
        SAY("self");
        break;
    case OH_OP_OWNER:
        SAY("owner");
        break;
    case OH_OP_CANDIDATE:
        SAY("candidate");
        break;
    case OH_OP_MESSAGE:
    case OH_OP_DATA:
        write_data(tip, node);
        break;
    case OH_OP_FIELD:
    case OH_OP_ATTRIBUTE:
    case OH_OP_STATE:
        write_member(tip, node);
        break;
    case OH_OP_OWN_STATE:
        SAY("state.%s", tip->instance.def->state.fields[node->id].name);
        break;
    case OH_OP_CALL:
        oh_tooltip_write_call(tip, node);
        break;
    case OH_OP_FUNCTION:
        tip->used_stacks = true;
        SAY("the function at %s:%d", node->place.file ? node->place.file : "?", (int)node->place.line);
        break;
    case OH_OP_RECORD:
        write_record(tip, node);
        break;
    default:
        (node->op < OH_OPERATOR_COUNT ? write_operator : write_compound)(tip, node);
    }
}

void oh_tooltip_write_figure(oh_tooltip *tip, const char *label, const oh_node *node)
{
    oh_tooltip_add_figure(tip, label, node);
    oh_tooltip_write(tip, node);
}

void oh_tooltip_write_percent(oh_tooltip *tip, const oh_node *node)
{
    write_number(tip, 100 * settled_factor(tip, node));
    SAY("%%");
    const char *before = " of ";
    write_open_factors(tip, node, &before);
}
