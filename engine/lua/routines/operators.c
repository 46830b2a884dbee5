/* Lua's operators and the language's helpers, on a routine's values. */
#include "lua/routines/routine.h"

bool oh_routine_integer_division(oh_op op, oh_value a, oh_value b, oh_value *result)
{
    int64_t dividend = (int64_t)a.number;
    int64_t divisor = (int64_t)b.number;
    if (!divisor)
        return false;
    int64_t quotient = dividend / divisor - (dividend % divisor && (dividend < 0) != (divisor < 0));
    *result = oh_integer_value((double)(op == OH_OP_MODULO ? dividend - quotient * divisor : quotient));
    return true;
}

static bool is_comparable(oh_value value)
{
    return value.type <= OH_TYPE_UNIT || value.type == OH_TYPE_INSTANCE;
}

int oh_routine_same(oh_value a, oh_value b)
{
    if (a.type == OH_TYPE_NAME)
        a = oh_text_value(a.symbol->name);
    if (b.type == OH_TYPE_NAME)
        b = oh_text_value(b.symbol->name);
    bool with_nil = a.type == OH_TYPE_NIL || b.type == OH_TYPE_NIL;
    return with_nil || (is_comparable(a) && is_comparable(b)) ? oh_value_same(a, b) : OH_GAVE_UP;
}

/* Those of Lua's math library keep an integer an integer, and round to one. */
static bool operate_on_numbers(oh_op op, const oh_value *numbers, uint32_t count, oh_value *result)
{
    *result = numbers[0];
    if (op == OH_OP_MIN || op == OH_OP_MAX) {
        for (uint32_t i = 1; i < count; i++)
            if (op == OH_OP_MIN ? numbers[i].number < result->number : numbers[i].number > result->number)
                *result = numbers[i];
    } else if (op == OH_OP_FLOOR || op == OH_OP_CEIL) {
        *result = oh_integer_value(oh_operate(op, result->number, 0));
        return fabs(result->number) < OH_EXACT_INTEGERS;
    } else if (op == OH_OP_ABS) {
        result->number = fabs(result->number);
    } else if (op == OH_OP_SQRT) {
        *result = oh_number_value(oh_operate(op, result->number, 0));
    } else if (op == OH_OP_CLAMP) {
        *result = oh_number_value(oh_clamp(numbers[0].number, numbers[1].number, numbers[2].number));
    } else {
        *result = oh_boolean_value(oh_operate(op, numbers[0].number, numbers[1].number) != 0);
    }
    return true;
}

static bool operate(oh_op op, const oh_value *values, uint32_t count, oh_value *result)
{
    if (count < oh_operators[op].fewest || (oh_operators[op].most && count > oh_operators[op].most))
        return false;
    uint32_t numbers = 0;
    uint32_t holding = 0;
    for (const oh_value *value = values; value < values + count; value++) {
        /* To Lua these are tables, or could be stand-ins. */
        if (value->type > OH_TYPE_NAME || (value->type == OH_TYPE_POINT && count == 1))
            return false;
        numbers += value->type == OH_TYPE_NUMBER;
        holding += oh_value_holds(*value);
    }
    if (op <= OH_OP_AT_MOST)
        return numbers == count && operate_on_numbers(op, values, count, result);
    int same = op == OH_OP_SAME ? oh_routine_same(values[0], values[1]) : 0;
    if (op == OH_OP_CHOOSE)
        *result = values[oh_value_holds(values[0]) ? 1 : 2];
    else if (op == OH_OP_SAME)
        *result = oh_boolean_value(same);
    else
        *result = oh_boolean_value(oh_quantifier_holds(op, holding, count));
    return same != OH_GAVE_UP;
}

int oh_routine_helper(oh_value *callee, uint32_t count)
{
    if (callee->type == OH_TYPE_OPERATOR)
        return operate((oh_op)callee->field, callee + 1, count, callee) ? 1 : OH_GAVE_UP;
    if ((callee->type == OH_TYPE_CURVE || callee->type == OH_TYPE_MATHS) && count && callee[1].type == OH_TYPE_NUMBER) {
        double x = callee[1].number;
        *callee = oh_number_value(callee->type == OH_TYPE_CURVE ? oh_curve_at(callee->curve, x)
                                                                : oh_maths_functions[callee->field].function(x));
        return 1;
    }
    if (callee->type != OH_TYPE_IPAIRS || !count)
        return OH_GAVE_UP;
    callee[0].type = OH_TYPE_ITERATOR;
    callee[2] = oh_integer_value(0);
    return 3;
}
