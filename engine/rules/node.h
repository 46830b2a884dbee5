/* Compiled formulas, conditions and actions: trees whose children lie side by side. */
#ifndef OH_RULES_NODE_H
#define OH_RULES_NODE_H

#include "core/maths.h"
#include "core/report.h"
#include "rules/value.h"

/* Id, name, fewest and most operands (0: any number), result, meaning. Those up to AT_MOST work on numbers alone. */
#define OH_OPERATORS(X)                                                                                                \
    X(ADD, "+", 2, 2, NUMBER, "")                                                                                      \
    X(SUBTRACT, "-", 2, 2, NUMBER, "")                                                                                 \
    X(MULTIPLY, "*", 2, 2, NUMBER, "")                                                                                 \
    X(DIVIDE, "/", 2, 2, NUMBER, "")                                                                                   \
    X(FLOOR_DIVIDE, "//", 2, 2, NUMBER, "")                                                                            \
    X(MODULO, "%", 2, 2, NUMBER, "")                                                                                   \
    X(POWER, "^", 2, 2, NUMBER, "")                                                                                    \
    X(NEGATE, "-", 1, 1, NUMBER, "")                                                                                   \
    X(MIN, "math.min", 1, 0, NUMBER, "The least of its arguments.")                                                    \
    X(MAX, "math.max", 1, 0, NUMBER, "The greatest of its arguments.")                                                 \
    X(FLOOR, "math.floor", 1, 1, NUMBER, "Rounds down.")                                                               \
    X(CEIL, "math.ceil", 1, 1, NUMBER, "Rounds up.")                                                                   \
    X(ABS, "math.abs", 1, 1, NUMBER, "Drops the sign.")                                                                \
    X(SQRT, "math.sqrt", 1, 1, NUMBER, "The square root.")                                                             \
    X(CLAMP, "clamp", 3, 3, NUMBER, "The first value, kept between the other two.")                                    \
    X(ABOVE, "above", 2, 2, BOOLEAN, "Whether a > b.")                                                                 \
    X(BELOW, "below", 2, 2, BOOLEAN, "Whether a < b.")                                                                 \
    X(AT_LEAST, "at_least", 2, 2, BOOLEAN, "Whether a >= b.")                                                          \
    X(AT_MOST, "at_most", 2, 2, BOOLEAN, "Whether a <= b.")                                                            \
    X(SAME, "same", 2, 2, BOOLEAN, "Whether two numbers, names, units or positions are equal.")                        \
    X(ALL, "all", 1, 0, BOOLEAN, "Whether every condition holds.")                                                     \
    X(ANY, "any", 1, 0, BOOLEAN, "Whether at least one condition holds.")                                              \
    X(NONE, "none", 1, 0, BOOLEAN, "Whether no condition holds.")                                                      \
    X(CHOOSE, "choose", 3, 3, ANY, "The second value if the condition holds, or else the third.")

typedef enum oh_op {
#define X(id, name, fewest, most, result, meaning) OH_OP_##id,
    OH_OPERATORS(X)
#undef X
        OH_OP_CONSTANT,
    OH_OP_SELF,
    OH_OP_OWNER,
    OH_OP_MESSAGE,
    OH_OP_CANDIDATE,
    OH_OP_FIELD,     /* The word `id` of args[0]. */
    OH_OP_ATTRIBUTE, /* The attribute `id` of args[0]. */
    OH_OP_OWN_STATE, /* self's state field `id`. */
    OH_OP_STATE,     /* The state field of args[0] that `constant` names. */
    OH_OP_DATA,      /* The declared field `id` of the hit or event. */
    OH_OP_INDEX,     /* args[0][args[1]] */
    OH_OP_CALL,      /* The verb `id` on args[0], with the other args each as its `param`. */
    OH_OP_FUNCTION,  /* The Lua function `id`. */
    OH_OP_CURVE,     /* `constant` at args[0]. */
    OH_OP_POINT,     /* Three coordinates. */
    OH_OP_IDS,       /* A list of tags or pools, from the names in args. */
    OH_OP_RECORD,    /* The names in `constant`, with the values in args. */
    OH_OP_PREDICATE, /* args[0], to be asked of each candidate. */
    OH_OP_CONVERT    /* Checks args[0] against `type`. For a name, `id` holds the meanings allowed. */
} oh_op;

enum { OH_OPERATOR_COUNT = OH_OP_CONSTANT };

typedef struct oh_operator {
    const char *name;
    uint8_t fewest, most;
    oh_type result;
    const char *meaning;
} oh_operator;

extern const oh_operator oh_operators[OH_OPERATOR_COUNT];

/* A formula that is one reading times a constant. */
typedef struct oh_leaf {
    enum {
        OH_NO_LEAF,
        OH_LEAF_STACKS,
        OH_LEAF_OWN_ATTRIBUTE,
        OH_LEAF_OWN_TAG,
        OH_LEAF_OWN_SPAWNS, /* Never scaled, as it takes its name from the node. */
        OH_LEAF_AMOUNT,     /* From here on they read the message. */
        OH_LEAF_CRIT,
        OH_LEAF_MESSAGE_TAG
    } kind;
    uint32_t index;
    double factor;
} oh_leaf;

typedef struct oh_node {
    uint8_t op;   /* oh_op */
    uint8_t type; /* oh_type */
    uint16_t count;
    uint32_t id;
    const struct oh_node *args;
    oh_value constant;
    oh_leaf leaf;
    const struct oh_param *param; /* What it is given as, when it is a verb's argument. */
    oh_place place;
} oh_node;

OH_INLINE bool oh_node_varies(const oh_node *node)
{
    return node && node->op != OH_OP_CONSTANT;
}

/* Each matches Lua's own arithmetic on floats, so that both forms of a rule agree to the bit. */
OH_INLINE double oh_operate(oh_op op, double a, double b)
{
    switch (op) {
    case OH_OP_ADD:
        return a + b;
    case OH_OP_SUBTRACT:
        return a - b;
    case OH_OP_MULTIPLY:
        return a * b;
    case OH_OP_DIVIDE:
        return a / b;
    case OH_OP_FLOOR_DIVIDE:
        return floor(a / b);
    case OH_OP_MODULO: {
        double rest = fmod(a, b);
        return (rest > 0 ? b < 0 : rest < 0 && b > 0) ? rest + b : rest;
    }
    case OH_OP_POWER:
        return oh_pow(a, b);
    case OH_OP_NEGATE:
        return -a;
    case OH_OP_MIN:
        return b < a || isnan(b) ? b : a;
    case OH_OP_MAX:
        return b > a || isnan(b) ? b : a;
    case OH_OP_FLOOR:
        return floor(a);
    case OH_OP_CEIL:
        return ceil(a);
    case OH_OP_ABS:
        return fabs(a);
    case OH_OP_SQRT:
        return sqrt(a);
    case OH_OP_ABOVE:
        return a > b;
    case OH_OP_BELOW:
        return a < b;
    case OH_OP_AT_LEAST:
        return a >= b;
    default:
        return a <= b;
    }
}

OH_INLINE double oh_clamp(double value, double low, double high)
{
    return oh_operate(OH_OP_MIN, oh_operate(OH_OP_MAX, value, low), high);
}

#endif
