/* What Lua's bindings and the routines must agree on, about fields and verbs. */
#ifndef OH_LUA_WORDS_H
#define OH_LUA_WORDS_H

#include "lua/vm.h"

/* What an action on a group counts against the budget. */
enum { OH_STEPS_PER_MEMBER = 4 };

OH_INLINE bool oh_stage_allows(const oh_world *world, uint64_t triggers)
{
    return !triggers ||
           (world->frame && world->frame->stage != OH_NONE && triggers & oh_trigger_bit(world->frame->stage));
}

/* A unit or a float, which needs no scratch memory. */
OH_INLINE bool oh_field_is_plain(const oh_word *field)
{
    return field->type == OH_TYPE_UNIT || (field->type == OH_TYPE_NUMBER && !(field->flags & OH_WORD_WHOLE));
}

/* NULL unless it is a state, a hit's data or one of the scripts' events. */
OH_INLINE const oh_layout *oh_declared_fields(const oh_world *world, oh_value holder)
{
    if (holder.type == OH_TYPE_STATE)
        return &holder.instance->def->state;
    bool declared = holder.type == OH_TYPE_DATA ||
                    (holder.type == OH_TYPE_MESSAGE && holder.message->trigger >= OH_BUILT_IN_TRIGGERS);
    return declared ? oh_message_layout(world, holder.message) : NULL;
}

OH_INLINE oh_value oh_declared_field_read(oh_world *world, oh_value holder, const oh_layout *layout, uint32_t field)
{
    oh_scope scope = {0};
    return holder.type == OH_TYPE_STATE ? oh_state_read(world, &scope, holder.instance, field)
                                        : oh_data_read(layout, holder.message->fields, field);
}

/* Of a unit, an instance or one of the engine's own messages, none of which has declared fields. For any other,
 * OH_SHAPE_NOTHING. */
OH_INLINE oh_shape oh_built_in_shape(const oh_world *world, oh_value holder)
{
    if (holder.type == OH_TYPE_MESSAGE && holder.message->trigger < OH_BUILT_IN_TRIGGERS)
        return world->rules->triggers[holder.message->trigger].shape;
    if (holder.type == OH_TYPE_UNIT)
        return OH_SHAPE_UNIT;
    return holder.type == OH_TYPE_INSTANCE ? OH_SHAPE_INSTANCE : OH_SHAPE_NOTHING;
}

OH_INLINE const oh_word *oh_member_word(const oh_symbol *symbol, oh_value holder, oh_shape shape)
{
    return shape == OH_SHAPE_GROUP ? oh_symbol_group_word(symbol, holder.group->type) : oh_symbol_word(symbol, shape);
}

OH_INLINE bool oh_verb_suits(const oh_world *world, const oh_word *verb, oh_value receiver)
{
    oh_shape shape = receiver.type == OH_TYPE_UNIT ? OH_SHAPE_UNIT : oh_shape_of(world, receiver);
    if (shape == OH_SHAPE_GROUP && verb->flags & OH_WORD_ACTS)
        shape = receiver.group->type == OH_TYPE_UNIT ? OH_SHAPE_UNIT : OH_SHAPE_INSTANCE;
    return verb->shapes >> shape & 1;
}

/* An assignment is the verb `set`, with one field. NULL if the holder's fields cannot be assigned. */
OH_INLINE const oh_word *oh_assigning_word(const oh_world *world, oh_value holder)
{
    if (holder.type == OH_TYPE_MESSAGE)
        return oh_symbol_word(oh_rules_symbol(world->rules, "set"), oh_shape_of(world, holder));
    if (holder.type == OH_TYPE_STATE)
        return &oh_words[OH_WORD_SET_STATE];
    return holder.type == OH_TYPE_DATA ? &oh_words[OH_WORD_SET_HIT] : NULL;
}

/* NULL if the table of options has no such key. */
OH_INLINE const oh_param *oh_option_named(const oh_param *table, const char *key)
{
    for (const oh_param *option = table->options; option->name; option++)
        if (option->name[0] == key[0] && strcmp(option->name, key) == 0)
            return option;
    return NULL;
}

/* Whether the value is for oh_convert(). As in a compiled rule, a unit is true, and `false` is no unit. */
OH_INLINE bool oh_param_converts(const oh_param *param, oh_value value)
{
    if (param->type == OH_TYPE_BOOLEAN)
        return value.type == OH_TYPE_TEXT || value.type == OH_TYPE_UNIT || value.type == OH_TYPE_INSTANCE ||
               value.type == OH_TYPE_MESSAGE || value.type == OH_TYPE_STATE || value.type == OH_TYPE_DATA;
    if (value.type == OH_TYPE_BOOLEAN)
        return value.number == 0 && !param->required && param->type != OH_TYPE_NUMBER;
    return param->type == OH_TYPE_RECORD && value.type == OH_TYPE_DATA;
}

/* What all, any or none says of so many conditions. */
OH_INLINE bool oh_quantifier_holds(oh_op op, uint32_t holding, uint32_t count)
{
    return op == OH_OP_ALL ? holding == count : (holding > 0) == (op == OH_OP_ANY);
}

/* Where Lua's integers must be told from its floats, a number's `field` is set for an integer. */
OH_INLINE oh_value oh_integer_value(double number)
{
    return (oh_value){.type = OH_TYPE_NUMBER, .field = true, .number = number + 0.0}; /* No integer is -0. */
}

OH_INLINE oh_reply oh_verb_reply(const oh_word *verb, const oh_call *call)
{
    if (verb->type == OH_TYPE_NIL)
        return (oh_reply){.count = 0};
    bool whole = call->result.type == OH_TYPE_NUMBER &&
                 (verb->flags & OH_WORD_WHOLE || (oh_word_index(verb) == OH_WORD_RANDOM && call->given));
    return (oh_reply){whole ? oh_integer_value(call->result.number) : call->result, call->reason,
                      call->reason && verb->flags & OH_WORD_CAN_REFUSE ? 2 : 1};
}

#endif
