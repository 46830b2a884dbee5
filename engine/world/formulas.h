/* Evaluating compiled rules, and the one body of each field and verb, which Lua functions call too. */
#ifndef OH_WORLD_FORMULAS_H
#define OH_WORLD_FORMULAS_H

#include "world/hits.h"

/* Members are ids, so that Lua can keep a group. */
typedef struct oh_member {
    uint64_t id;
    double distance;
    oh_vec3 point; /* Where a ray met it. */
    uint32_t part; /* 1 + the hitbox of its kind that the ray met, or 0. */
} oh_member;

typedef struct oh_group {
    oh_type type; /* Units or instances. */
    uint32_t count;
    bool has_centre, has_points;
    oh_vec3 centre;
    oh_member members[];
} oh_group;

typedef struct oh_predicate {
    /* False after an error. */
    bool (*test)(oh_world *world, const struct oh_predicate *predicate, oh_unit_data *unit, bool *holds);
    const void *subject;
    void *context;
} oh_predicate;

typedef struct oh_call {
    oh_value receiver;
    uint64_t given; /* A bit for each oh_arg. Nil counts as not given. */
    oh_value result;
    oh_reason reason;
    oh_hit_message *hits; /* Those that `damage` sent. */
    oh_value args[OH_ARG_COUNT];
} oh_call;

OH_INLINE void oh_call_begin(oh_call *call, oh_value receiver)
{
    call->receiver = receiver;
    call->given = 0;
    call->result = OH_NIL;
    call->reason = OH_REASON_NONE;
    call->hits = NULL;
}

OH_INLINE bool oh_call_has(const oh_call *call, oh_arg slot)
{
    return call->given >> slot & 1;
}

OH_COLD bool oh_fail_range(oh_world *world, const char *name, oh_range range, double number);

/* The value is of the parameter's type. False after an error. */
OH_INLINE bool oh_call_give(oh_world *world, oh_call *call, const oh_param *param, oh_value value)
{
    if (value.type == OH_TYPE_NUMBER && OH_UNLIKELY(!oh_range_allows(param->range, value.number)))
        return oh_fail_range(world, param->name, param->range, value.number);
    call->args[param->slot] = value;
    call->given |= (uint64_t)1 << param->slot;
    return true;
}

/* evaluate.c. After a missing unit or an error, the scope says so, and the result is nil or NaN. */
oh_value oh_evaluate(oh_world *world, oh_scope *scope, const oh_node *node);
oh_value oh_evaluate_call(oh_world *world, oh_scope *scope, const oh_node *node);
double oh_evaluate_formula(oh_world *world, oh_scope *scope, const oh_node *node);

/* For a number or a condition. */
OH_INLINE double oh_evaluate_number(oh_world *world, oh_scope *scope, const oh_node *node)
{
    const oh_leaf *leaf = &node->leaf;
    if (node->op == OH_OP_CONSTANT)
        return node->constant.number;
    if (leaf->kind == OH_LEAF_AMOUNT && OH_LIKELY(scope->message && !(scope->message->flags & OH_MESSAGE_STALE)))
        return leaf->factor * scope->message->amount;
    if (leaf->kind == OH_LEAF_OWN_ATTRIBUTE)
        return leaf->factor * scope->owner->cells[leaf->index];
    return oh_evaluate_formula(world, scope, node);
}

/* The same, and a number out of range is an error. */
OH_INLINE double oh_evaluate_within(oh_world *world, oh_scope *scope, const oh_node *node, const char *name,
                                    oh_range range)
{
    if (node->op == OH_OP_CONSTANT)
        return node->constant.number;
    double number = oh_evaluate_number(world, scope, node);
    if (OH_UNLIKELY(!oh_range_allows(range, number)) && scope->health == OH_SOUND) {
        oh_fail_range(world, name, range, number);
        scope->health = OH_FAULTY;
    }
    return number;
}

/* Turns a missing unit into a fault too, placed at the node. Returns whether the scope is sound. */
bool oh_scope_sound(oh_world *world, const oh_scope *scope, const oh_node *node);
/* A key's formula, or `otherwise` if it was left out. False, with the fault set, unless it gives a number in range. */
bool oh_evaluate_key(oh_world *world, oh_instance_data *instance, const oh_node *node, const char *key, oh_range range,
                     double otherwise, double *value);
/* Checks a value whose type shows only at run time, and looks up a name. Nil stays nil. */
bool oh_convert(oh_world *world, oh_value *value, oh_type type, uint32_t meanings);

OH_INLINE oh_scope oh_scope_of(const oh_world *world, oh_instance_data *instance)
{
    return (oh_scope){.self = instance, .owner = oh_owner(world, instance)};
}

OH_INLINE bool oh_message_has_tag(const oh_world *world, const oh_message *message, uint32_t tag)
{
    bool of_one = message->trigger == OH_ON_TAG_ADDED || message->trigger == OH_ON_TAG_REMOVED;
    return of_one ? oh_tag_within(world->rules, message->subject, tag) : oh_tags_have(world->rules, message->tags, tag);
}

/* fields.c */
oh_value oh_field_read_rare(oh_world *world, oh_word_id field, oh_value receiver);

/* The receiver has the field. Those that nearly every rule reads are here, to be inlined. */
OH_INLINE oh_value oh_field_read(oh_world *world, oh_word_id field, oh_value receiver)
{
    switch (field) {
    case OH_WORD_OWNER:
        return (oh_value){.type = OH_TYPE_UNIT, .unit = oh_owner(world, receiver.instance)};
    case OH_WORD_OWN_STACKS:
        return oh_number_value(receiver.instance->stacks);
    case OH_WORD_MESSAGE_TARGET:
        return oh_unit_value(receiver.message->target);
    case OH_WORD_MESSAGE_SOURCE:
        return oh_unit_value(receiver.message->source);
    case OH_WORD_AMOUNT:
        if (OH_UNLIKELY(receiver.message->flags & OH_MESSAGE_STALE))
            return oh_field_read_rare(world, field, receiver);
        return oh_number_value(receiver.message->amount);
    case OH_WORD_NEW:
    case OH_WORD_MESSAGE_STACKS:
        return oh_number_value(receiver.message->amount);
    case OH_WORD_DEALT:
    case OH_WORD_OLD:
        return oh_number_value(receiver.message->dealt);
    default:
        return oh_field_read_rare(world, field, receiver);
    }
}

OH_INLINE oh_value oh_group_value(const oh_group *group)
{
    return (oh_value){.type = group ? OH_TYPE_GROUP : OH_TYPE_NIL, .group = group};
}

uint32_t oh_collection_size(const oh_world *world, oh_value collection);
oh_shape oh_shape_of(const oh_world *world, oh_value value);
/* The declared fields of a hit or of one of the scripts' events. */
const oh_layout *oh_message_layout(const oh_world *world, const oh_message *message);
/* A member of a group or a list, from 1; nil if there is none. */
oh_value oh_member_read(oh_world *world, oh_value collection, double position);
oh_group *oh_group_make(oh_world *world, oh_type type, uint32_t room);
oh_group *oh_group_of_ids(oh_world *world, oh_type type, const uint64_t *ids, uint32_t count);

/* verbs.c: false after an error. */
bool oh_verb_call(oh_world *world, oh_word_id verb, oh_call *call);

#endif
