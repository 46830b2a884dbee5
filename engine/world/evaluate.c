/* The interpreter of compiled formulas and actions. */
#include "world/formulas.h"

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
    switch (node->op) {
    case OH_OP_CONSTANT:
        return node->constant;
    case OH_OP_OWNER:
        return (oh_value){.type = OH_TYPE_UNIT, .unit = scope->owner};
    case OH_OP_SELF:
        return (oh_value){.type = OH_TYPE_INSTANCE, .instance = scope->self};
    case OH_OP_MESSAGE:
        return oh_message_value(scope->message);
    default:
        return oh_evaluate(world, scope, node);
    }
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

static double fold(oh_world *world, oh_scope *scope, const oh_node *node)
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

#define BINARY(op)                                                                                                     \
    case op: {                                                                                                         \
        double left = oh_evaluate_number(world, scope, &node->args[0]);                                                \
        return oh_operate(op, left, oh_evaluate_number(world, scope, &node->args[1]));                                 \
    }

static OH_NOINLINE double evaluate_compound(oh_world *world, oh_scope *scope, const oh_node *node)
{
    oh_value value;
    switch (node->op) {
        BINARY(OH_OP_ADD)
        BINARY(OH_OP_SUBTRACT)
        BINARY(OH_OP_MULTIPLY)
        BINARY(OH_OP_DIVIDE)
    case OH_OP_ATTRIBUTE:
        value = operand(world, scope, node->args);
        if (OH_LIKELY(value.type == OH_TYPE_UNIT))
            return value.unit->cells[node->id];
        break;
    case OH_OP_CLAMP: {
        double number = oh_evaluate_number(world, scope, &node->args[0]);
        double low = oh_evaluate_number(world, scope, &node->args[1]);
        return oh_clamp(number, low, oh_evaluate_number(world, scope, &node->args[2]));
    }
    case OH_OP_SAME:
        value = operand(world, scope, &node->args[0]);
        return oh_value_same(value, operand(world, scope, &node->args[1]));
    case OH_OP_ALL:
    case OH_OP_ANY:
    case OH_OP_NONE:
        return quantify(world, scope, node);
    case OH_OP_CURVE:
        return oh_curve_at(node->constant.curve, oh_evaluate_number(world, scope, node->args));
    default:
        if (node->op <= OH_OP_AT_MOST)
            return fold(world, scope, node);
        value = oh_evaluate(world, scope, node);
        if (OH_LIKELY(value.type != OH_TYPE_NIL))
            return value.number;
    }
    missing(scope);
    return NAN;
}

/* Without listing them, since an encounter counts its monsters again at each death. */
static uint32_t count_spawns(const oh_world *world, const oh_unit_data *spawner, const oh_symbol *name)
{
    return name->meanings & OH_MEANS_UNIT ? oh_units_spawned_count(world, spawner, name->unit)
                                          : oh_instance_stacks(world, spawner, name->definition);
}

double oh_evaluate_formula(oh_world *world, oh_scope *scope, const oh_node *node)
{
    const oh_leaf *leaf = &node->leaf;
    const oh_message *message = scope->message;
    switch (leaf->kind) {
    case OH_LEAF_STACKS:
        return leaf->factor * scope->self->stacks;
    case OH_LEAF_OWN_TAG:
        return oh_tag_held(world, scope->owner, leaf->index);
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

static oh_value evaluate_rare(oh_world *world, oh_scope *scope, const oh_node *node)
{
    oh_value value;
    switch (node->op) {
    case OH_OP_CHOOSE:
        return operand(world, scope, &node->args[oh_evaluate_number(world, scope, node->args) != 0 ? 1 : 2]);
    case OH_OP_CANDIDATE:
        return oh_unit_value(scope->candidate);
    case OH_OP_STATE:
        return read_other_state(world, scope, node);
    case OH_OP_DATA:
        return scope->message ? oh_data_read(oh_message_layout(world, scope->message), scope->message->fields, node->id)
                              : missing(scope);
    case OH_OP_INDEX:
        value = operand(world, scope, node->args);
        return value.type ? oh_member_read(world, value, oh_evaluate_number(world, scope, &node->args[1]))
                          : missing(scope);
    case OH_OP_POINT:
        return make_point(world, scope, node);
    case OH_OP_IDS:
        return make_ids(world, scope, node);
    case OH_OP_RECORD:
        return make_record(world, scope, node);
    case OH_OP_PREDICATE:
        value.predicate = oh_duplicate(world, &world->scratch, &(oh_predicate){test_compiled, node->args, scope},
                                       sizeof(oh_predicate));
        return value.predicate ? (oh_value){.type = OH_TYPE_PREDICATE, .predicate = value.predicate} : faulty(scope);
    case OH_OP_CONVERT:
        value = operand(world, scope, node->args);
        return scope->health == OH_FAULTY || oh_convert(world, &value, (oh_type)node->type, node->id) ? value
                                                                                                      : faulty(scope);
    default:
        return operand(world, scope, node);
    }
}

oh_value oh_evaluate(oh_world *world, oh_scope *scope, const oh_node *node)
{
    switch (node->op) {
    case OH_OP_FIELD: {
        oh_value receiver = operand(world, scope, node->args);
        return OH_LIKELY(receiver.type) ? oh_field_read(world, (oh_word_id)node->id, receiver) : missing(scope);
    }
    case OH_OP_CALL:
        return oh_evaluate_call(world, scope, node);
    case OH_OP_OWN_STATE:
        return oh_state_read(world, scope, scope->self, node->id);
    default:
        if (node->op < OH_OP_CHOOSE || node->op == OH_OP_ATTRIBUTE || node->op == OH_OP_CURVE)
            return (oh_value){.type = (oh_type)node->type, .number = oh_evaluate_formula(world, scope, node)};
        return evaluate_rare(world, scope, node);
    }
}
