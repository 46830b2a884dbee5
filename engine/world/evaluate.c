/* The interpreter of compiled formulas and actions. Each operation has a function of its own, reached through a table,
 * since one large switch would save every register for the simplest of them. */
#include "world/space.h"

bool oh_fail_range(oh_world *world, const char *name, oh_range range, double number)
{
    return oh_fail(world, OH_CODE_BAD_VALUE, "'%s' must be %s, but got %s", name, oh_range_phrase(range),
                   OH_NUMBER(number));
}

bool oh_scope_sound(oh_world *world, const oh_scope *scope, const oh_node *node)
{
    if (OH_LIKELY(scope->health == OH_SOUND))
        return true;
    if (scope->health == OH_MISSING)
        oh_fail(world, OH_CODE_MISSING_UNIT,
                "this formula reads a source, target or other value that is missing; "
                "pass one, or guard it with choose(self.source, ..., 0)");
    if (!world->fault.place.file)
        world->fault.place = node->place;
    return false;
}

bool oh_evaluate_key(oh_world *world, oh_instance_data *instance, const oh_node *node, const char *key, oh_range range,
                     double otherwise, double *value)
{
    if (!node || node->op == OH_OP_CONSTANT) {
        *value = node ? node->constant.number : otherwise;
        return true;
    }
    oh_scope scope = oh_scope_of(world, instance);
    *value = oh_evaluate_within(world, &scope, node, key, range);
    return oh_scope_sound(world, &scope, node);
}

static oh_value missing(oh_scope *scope)
{
    if (scope->health == OH_SOUND)
        scope->health = OH_MISSING;
    return OH_NIL;
}

static oh_value faulty(oh_scope *scope)
{
    scope->health = OH_FAULTY;
    return OH_NIL;
}

bool oh_convert(oh_world *world, oh_value *value, oh_type type, uint32_t meanings)
{
    if (type == OH_TYPE_BOOLEAN) {
        *value = oh_boolean_value(oh_value_holds(*value));
    } else if (!oh_value_holds(*value) && type != OH_TYPE_ANY &&
               (type != OH_TYPE_NUMBER || value->type == OH_TYPE_NIL)) {
        *value = OH_NIL;
    } else if (type == OH_TYPE_NAME && value->type == OH_TYPE_TEXT) {
        const oh_symbol *symbol = oh_rules_find(world->rules, value->text, meanings);
        if (!symbol) {
            oh_rules_explain_unknown(world->rules, value->text, meanings, oh_fault_text(world, OH_CODE_UNKNOWN_NAME));
            return false;
        }
        *value = (oh_value){.type = OH_TYPE_NAME, .symbol = symbol};
    } else if (type == OH_TYPE_RECORD && value->type == OH_TYPE_DATA) {
        return oh_data_as_record(world, value);
    } else if (!oh_type_fits(value->type, type)) {
        return oh_fail(world, OH_CODE_WRONG_TYPE, "%s was needed, but got %s", oh_type_phrase(type),
                       oh_type_phrase(value->type));
    }
    return true;
}

OH_INLINE oh_value operand(oh_world *world, oh_scope *scope, const oh_node *node)
{
    if (node->op == OH_OP_OWNER)
        return (oh_value){.type = OH_TYPE_UNIT, .unit = scope->owner};
    if (node->op == OH_OP_SELF)
        return (oh_value){.type = OH_TYPE_INSTANCE, .instance = scope->self};
    return node->op == OH_OP_MESSAGE ? oh_message_value(scope->message) : oh_evaluate(world, scope, node);
}

oh_value oh_evaluate_call(oh_world *world, oh_scope *scope, const oh_node *node)
{
    oh_call call;
    oh_call_begin(&call, operand(world, scope, node->args));
    if (call.receiver.type == OH_TYPE_NIL && node->args->op != OH_OP_CONSTANT)
        return missing(scope);
    for (const oh_node *argument = node->args + 1; argument < node->args + node->count; argument++) {
        const oh_param *param = argument->param;
        if (argument->op == OH_OP_CONSTANT) {
            call.args[param->slot] = argument->constant;
            call.given |= (uint64_t)(argument->constant.type != OH_TYPE_NIL) << param->slot;
            continue;
        }
        oh_value value = argument->type == OH_TYPE_NUMBER ? oh_number_value(oh_evaluate_number(world, scope, argument))
                                                          : operand(world, scope, argument);
        if (scope->health != OH_SOUND || (value.type == OH_TYPE_NIL && param->required))
            return missing(scope);
        if (value.type != OH_TYPE_NIL && !oh_call_give(world, &call, param, value))
            return faulty(scope);
    }
    if (scope->health != OH_SOUND)
        return OH_NIL;
    return oh_verb_call(world, (oh_word_id)node->id, &call) ? call.result : faulty(scope);
}

static OH_NOINLINE double fold(oh_world *world, oh_scope *scope, const oh_node *node)
{
    double result = oh_evaluate_number(world, scope, node->args);
    if (node->count == 1 && node->op != OH_OP_MIN && node->op != OH_OP_MAX)
        return oh_operate((oh_op)node->op, result, 0);
    for (uint32_t i = 1; i < node->count; i++)
        result = oh_operate((oh_op)node->op, result, oh_evaluate_number(world, scope, &node->args[i]));
    return result;
}

/* It stops at the first condition that decides it, so that one can guard the next. */
static double quantify(oh_world *world, oh_scope *scope, const oh_node *node)
{
    bool decider = node->op != OH_OP_ALL;
    for (uint32_t i = 0; i < node->count; i++)
        if ((oh_evaluate_number(world, scope, &node->args[i]) != 0) == decider)
            return node->op == OH_OP_ANY;
    return node->op != OH_OP_ANY;
}

#define BINARY(name, op)                                                                                               \
    static double name(oh_world *world, oh_scope *scope, const oh_node *node)                                          \
    {                                                                                                                  \
        double left = oh_evaluate_number(world, scope, &node->args[0]);                                                \
        return oh_operate(op, left, oh_evaluate_number(world, scope, &node->args[1]));                                 \
    }

BINARY(add, OH_OP_ADD)
BINARY(subtract, OH_OP_SUBTRACT)
BINARY(multiply, OH_OP_MULTIPLY)
BINARY(divide, OH_OP_DIVIDE)
BINARY(is_above, OH_OP_ABOVE)
BINARY(is_below, OH_OP_BELOW)
BINARY(is_at_least, OH_OP_AT_LEAST)
BINARY(is_at_most, OH_OP_AT_MOST)

static double clamp(oh_world *world, oh_scope *scope, const oh_node *node)
{
    double number = oh_evaluate_number(world, scope, &node->args[0]);
    double low = oh_evaluate_number(world, scope, &node->args[1]);
    return oh_clamp(number, low, oh_evaluate_number(world, scope, &node->args[2]));
}

static double are_same(oh_world *world, oh_scope *scope, const oh_node *node)
{
    oh_value left = operand(world, scope, &node->args[0]);
    return oh_value_same(left, operand(world, scope, &node->args[1]));
}

static double follow_curve(oh_world *world, oh_scope *scope, const oh_node *node)
{
    return oh_curve_at(node->constant.curve, oh_evaluate_number(world, scope, node->args));
}

static double missing_number(oh_scope *scope)
{
    missing(scope);
    return NAN;
}

static double read_attribute(oh_world *world, oh_scope *scope, const oh_node *node)
{
    oh_value holder = operand(world, scope, node->args);
    return OH_LIKELY(holder.type == OH_TYPE_UNIT) ? holder.unit->cells[node->id] : missing_number(scope);
}

static OH_NOINLINE double number_of_value(oh_world *world, oh_scope *scope, const oh_node *node)
{
    oh_value value = oh_evaluate(world, scope, node);
    return OH_LIKELY(value.type != OH_TYPE_NIL) ? value.number : missing_number(scope);
}

static OH_NOINLINE double ask_distance(oh_world *world, oh_scope *scope, const oh_node *node)
{
    oh_value from = operand(world, scope, &node->args[1]);
    oh_value to = from.type && scope->health == OH_SOUND ? operand(world, scope, &node->args[2]) : OH_NIL;
    return to.type && scope->health == OH_SOUND ? oh_distance_between(world, from, to) : missing_number(scope);
}

static OH_NOINLINE double ask_tag(oh_world *world, oh_scope *scope, const oh_node *node)
{
    oh_value holder = operand(world, scope, node->args);
    return holder.type && scope->health == OH_SOUND ? oh_tag_held(holder.unit, node->args[1].constant.symbol->tag)
                                                    : missing_number(scope);
}

/* What AIs and selections ask all the time needs no oh_call. */
static double ask(oh_world *world, oh_scope *scope, const oh_node *node)
{
    if (node->id == OH_WORD_DISTANCE && !world->long_ways)
        return ask_distance(world, scope, node);
    if (node->id == OH_WORD_HAS && node->args[1].op == OH_OP_CONSTANT && !world->long_ways)
        return ask_tag(world, scope, node);
    return number_of_value(world, scope, node);
}

/* Those that are left out fold their operands, or else give a value. */
static double (*const formulas[OH_OP_CONVERT + 1])(oh_world *, oh_scope *,
                                                   const oh_node *) = {[OH_OP_ADD] = add,
                                                                       [OH_OP_SUBTRACT] = subtract,
                                                                       [OH_OP_MULTIPLY] = multiply,
                                                                       [OH_OP_DIVIDE] = divide,
                                                                       [OH_OP_CLAMP] = clamp,
                                                                       [OH_OP_ABOVE] = is_above,
                                                                       [OH_OP_BELOW] = is_below,
                                                                       [OH_OP_AT_LEAST] = is_at_least,
                                                                       [OH_OP_AT_MOST] = is_at_most,
                                                                       [OH_OP_SAME] = are_same,
                                                                       [OH_OP_ALL] = quantify,
                                                                       [OH_OP_ANY] = quantify,
                                                                       [OH_OP_NONE] = quantify,
                                                                       [OH_OP_ATTRIBUTE] = read_attribute,
                                                                       [OH_OP_CALL] = ask,
                                                                       [OH_OP_CURVE] = follow_curve};

OH_INLINE double evaluate_compound(oh_world *world, oh_scope *scope, const oh_node *node)
{
    if (OH_LIKELY(formulas[node->op]))
        return formulas[node->op](world, scope, node);
    return node->op <= OH_OP_AT_MOST ? fold(world, scope, node) : number_of_value(world, scope, node);
}

/* Without listing them, since an encounter counts its monsters again at each death. */
static OH_NOINLINE double count_spawns(const oh_world *world, const oh_unit_data *spawner, const oh_symbol *name)
{
    return name->meanings & OH_MEANS_UNIT ? oh_units_spawned_count(world, spawner, name->unit)
                                          : oh_instance_stacks(world, spawner, name->definition);
}

double oh_evaluate_formula(oh_world *world, oh_scope *scope, const oh_node *node)
{
    const oh_leaf *leaf = &node->leaf;
    if (!leaf->kind)
        return evaluate_compound(world, scope, node);
    const oh_message *message = scope->message;
    switch (leaf->kind) {
    case OH_LEAF_STACKS:
        return leaf->factor * scope->self->stacks;
    case OH_LEAF_OWN_TAG:
        return oh_tag_held(scope->owner, leaf->index);
    case OH_LEAF_OWN_SPAWNS:
        return count_spawns(world, scope->owner, node->args->args[1].constant.symbol);
    case OH_LEAF_CRIT:
        if (message)
            return (message->flags & OH_FLAG_CRIT) != 0;
        break;
    case OH_LEAF_MESSAGE_TAG:
        if (message)
            return oh_message_has_tag(world, message, leaf->index);
        break;
    default:
        break;
    }
    return evaluate_compound(world, scope, node);
}

static bool test_compiled(oh_world *world, const oh_predicate *predicate, oh_unit_data *unit, bool *holds)
{
    const oh_node *condition = predicate->subject;
    if (condition->op == OH_OP_FUNCTION)
        return world->script.call(world, condition->id, oh_unit_value(unit), OH_NIL, holds);
    oh_scope scope = *(const oh_scope *)predicate->context;
    scope.candidate = unit;
    *holds = oh_evaluate_number(world, &scope, condition) != 0 && scope.health == OH_SOUND;
    return scope.health != OH_FAULTY;
}

static oh_value make_point(oh_world *world, oh_scope *scope, const oh_node *node)
{
    oh_vec3 point;
    point.x = oh_evaluate_number(world, scope, &node->args[0]);
    point.y = oh_evaluate_number(world, scope, &node->args[1]);
    point.z = oh_evaluate_number(world, scope, &node->args[2]);
    if (scope->health != OH_SOUND)
        return OH_NIL;
    return oh_point_check(world, point) ? oh_point_value(world, point) : faulty(scope);
}

static oh_value make_ids(oh_world *world, oh_scope *scope, const oh_node *node)
{
    oh_id_list *ids = oh_take(world, &world->messages, sizeof *ids + node->count * sizeof ids->ids[0]);
    if (!ids)
        return faulty(scope);
    ids->count = 0;
    for (uint32_t i = 0; i < node->count; i++) {
        oh_value name = operand(world, scope, &node->args[i]);
        if (name.type == OH_TYPE_NAME)
            ids->ids[ids->count++] = node->type == OH_TYPE_TAGS ? name.symbol->tag : name.symbol->attribute;
    }
    return (oh_value){.type = (oh_type)node->type, .ids = ids};
}

static oh_value make_record(oh_world *world, oh_scope *scope, const oh_node *node)
{
    oh_record *record = oh_duplicate(world, &world->scratch, node->constant.record,
                                     sizeof *record + node->count * sizeof record->entries[0]);
    for (uint32_t i = 0; record && i < node->count; i++)
        record->entries[i].value = operand(world, scope, &node->args[i]);
    return record ? (oh_value){.type = OH_TYPE_RECORD, .record = record} : faulty(scope);
}

static oh_value read_other_state(oh_world *world, oh_scope *scope, const oh_node *node)
{
    oh_value holder = operand(world, scope, node->args);
    if (holder.type == OH_TYPE_NIL)
        return missing(scope);
    const oh_def *def = holder.instance->def;
    uint32_t field = oh_field_index(world, &def->state, def->name, node->constant.text);
    if (field == OH_NONE)
        return faulty(scope);
    oh_value value = oh_state_read(world, scope, holder.instance, field);
    return value.type == OH_TYPE_LIST && node->type != OH_TYPE_LIST ? OH_NIL : value;
}

static oh_value read_constant(oh_world *world, oh_scope *scope, const oh_node *node)
{
    (void)world, (void)scope;
    return node->constant;
}

static oh_value read_root(oh_world *world, oh_scope *scope, const oh_node *node)
{
    return node->op == OH_OP_CANDIDATE ? oh_unit_value(scope->candidate) : operand(world, scope, node);
}

static OH_NOINLINE oh_value read_field_of_any(oh_world *world, oh_scope *scope, const oh_node *node)
{
    oh_value receiver = operand(world, scope, node->args);
    return OH_LIKELY(receiver.type) ? oh_field_read(world, (oh_word_id)node->id, receiver) : missing(scope);
}

static oh_value read_field(oh_world *world, oh_scope *scope, const oh_node *node)
{
    if (node->args->op == OH_OP_SELF)
        return oh_field_read(world, (oh_word_id)node->id, operand(world, scope, node->args));
    if (node->args->op == OH_OP_MESSAGE && scope->message)
        return oh_field_read(world, (oh_word_id)node->id, oh_message_value(scope->message));
    return read_field_of_any(world, scope, node);
}

static oh_value read_own_state(oh_world *world, oh_scope *scope, const oh_node *node)
{
    return oh_state_read(world, scope, scope->self, node->id);
}

static oh_value read_data(oh_world *world, oh_scope *scope, const oh_node *node)
{
    return scope->message ? oh_data_read(oh_message_layout(world, scope->message), scope->message->fields, node->id)
                          : missing(scope);
}

static oh_value read_member(oh_world *world, oh_scope *scope, const oh_node *node)
{
    oh_value collection = operand(world, scope, node->args);
    return collection.type ? oh_member_read(world, collection, oh_evaluate_number(world, scope, &node->args[1]))
                           : missing(scope);
}

static oh_value choose(oh_world *world, oh_scope *scope, const oh_node *node)
{
    return oh_evaluate(world, scope, &node->args[oh_evaluate_number(world, scope, node->args) != 0 ? 1 : 2]);
}

static oh_value make_predicate(oh_world *world, oh_scope *scope, const oh_node *node)
{
    oh_predicate *predicate = oh_take(world, &world->scratch, sizeof *predicate);
    if (!predicate)
        return faulty(scope);
    *predicate = (oh_predicate){test_compiled, node->args, scope};
    return (oh_value){.type = OH_TYPE_PREDICATE, .predicate = predicate};
}

static oh_value convert(oh_world *world, oh_scope *scope, const oh_node *node)
{
    oh_value value = operand(world, scope, node->args);
    /* After a fault it would only replace the message. */
    return scope->health != OH_FAULTY && oh_convert(world, &value, (oh_type)node->type, node->id) ? value
                                                                                                  : faulty(scope);
}

static OH_NOINLINE oh_value value_of_number(oh_world *world, oh_scope *scope, const oh_node *node)
{
    return (oh_value){.type = (oh_type)node->type, .number = oh_evaluate_formula(world, scope, node)};
}

/* Those that are left out give a number. */
static oh_value (*const values[OH_OP_CONVERT + 1])(oh_world *, oh_scope *, const oh_node *) = {
    [OH_OP_CHOOSE] = choose,          [OH_OP_CONSTANT] = read_constant,
    [OH_OP_SELF] = read_root,         [OH_OP_OWNER] = read_root,
    [OH_OP_MESSAGE] = read_root,      [OH_OP_CANDIDATE] = read_root,
    [OH_OP_FIELD] = read_field,       [OH_OP_OWN_STATE] = read_own_state,
    [OH_OP_STATE] = read_other_state, [OH_OP_DATA] = read_data,
    [OH_OP_INDEX] = read_member,      [OH_OP_CALL] = oh_evaluate_call,
    [OH_OP_POINT] = make_point,       [OH_OP_IDS] = make_ids,
    [OH_OP_RECORD] = make_record,     [OH_OP_PREDICATE] = make_predicate,
    [OH_OP_CONVERT] = convert};

oh_value oh_evaluate(oh_world *world, oh_scope *scope, const oh_node *node)
{
    return OH_LIKELY(values[node->op]) ? values[node->op](world, scope, node) : value_of_number(world, scope, node);
}
