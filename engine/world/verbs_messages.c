/* The verbs that send hits, heals, knockbacks, events and cues, and those that edit a message on its way. */
#include "world/verbs.h"

static oh_knockback_def knockback_of(const oh_call *call, oh_knockback_def def)
{
    if (OH_GIVEN(DIRECTION))
        def.direction = *OH_ARG(DIRECTION).point;
    if (OH_GIVEN(DURATION))
        def.duration = oh_flicks(OH_ARG(DURATION).number);
    def.distance = OH_ARG_OR(DISTANCE, number, def.distance);
    def.height = OH_ARG_OR(HEIGHT, number, def.height);
    def.kind = OH_ARG_OR(KIND, text, def.kind);
    return def;
}

/* A hit sent from a contact, on the unit that was touched, strikes where the contact did. */
static oh_hit_target target_of(const oh_world *world, oh_unit_data *unit)
{
    const oh_message *message = world->frame ? world->frame->scope.message : NULL;
    bool touched =
        message && (message->trigger == OH_ON_CONTACT || message->trigger == OH_ON_IMPACT) && message->source == unit;
    const oh_contact *contact = (const oh_contact *)message;
    return touched ? (oh_hit_target){unit, &contact->point, contact->part} : (oh_hit_target){.unit = unit};
}

static oh_hit_target *targets_of(oh_world *world, const oh_group *group, uint32_t *count)
{
    oh_hit_target *targets = oh_take(world, &world->scratch, group->count * sizeof *targets);
    *count = 0;
    for (const oh_member *member = group->members; targets && member < group->members + group->count; member++) {
        oh_unit_data *unit = oh_unit_by_id(world, member->id);
        if (unit && !oh_is_veiled(unit))
            targets[(*count)++] = group->has_points
                                      ? (oh_hit_target){unit, &member->point, oh_part_name(unit, member->part)}
                                      : (oh_hit_target){.unit = unit};
    }
    return targets;
}

static bool damage_with_options(oh_world *world, oh_call *call, oh_hit_target *targets, uint32_t count,
                                oh_hit_request request)
{
    const oh_group *group = call->receiver.type == OH_TYPE_GROUP ? call->receiver.group : NULL;
    oh_knockback_def knockback = knockback_of(call, (oh_knockback_def){0});
    oh_time delay = oh_flicks(OH_ARG_OR(DELAY, number, 0));
    oh_vec3 from;
    oh_vec3 point;
    request.pools = OH_ARG_OR(POOLS, ids, NULL);
    request.data = OH_ARG_OR(FIELDS, record, NULL);
    request.falloff = OH_ARG_OR(BY, curve, NULL);
    request.knockback = OH_GIVEN(KNOCKBACK) ? &knockback : NULL;
    request.delay = delay ? &delay : NULL;
    request.from = oh_place_argument(world, call, OH_ARG_FROM, &from);
    if (!request.from && group && group->has_centre)
        request.from = &group->centre;
    for (uint32_t i = 0; i < count && (OH_GIVEN(AT) || OH_GIVEN(PART)); i++) {
        targets[i].point = OH_GIVEN(AT) ? oh_place_argument(world, call, OH_ARG_AT, &point) : targets[i].point;
        targets[i].part = OH_ARG_OR(PART, symbol, targets[i].part);
    }
    return oh_hits_send(world, targets, count, OH_ARG(AMOUNT).number, &request, &call->hits);
}

OH_VERB_BODY(DAMAGE)
{
    const uint64_t plain = 1 << OH_ARG_AMOUNT | 1 << OH_ARG_SOURCE | 1 << OH_ARG_TAGS | 1 << OH_ARG_PROC |
                           1 << OH_ARG_CRIT | 1 << OH_ARG_BONUSES;
    oh_origin origin = oh_origin_of(world, call);

    oh_hit_request request = {.source = origin.source,
                              .via = origin.via,
                              .tags = OH_ARG_OR(TAGS, ids, NULL),
                              .proc =
                                  OH_ARG_OR(PROC, number, world->frame ? oh_rule_default_proc(world->frame->rule) : 1),
                              .flags = (OH_ARG_OR(CRIT, number, 0) != 0 ? OH_FLAG_CRIT : 0) |
                                       (OH_ARG_OR(BONUSES, number, 1) != 0 ? 0 : OH_MESSAGE_NO_BONUSES)};
    oh_hit_target one;
    oh_hit_target *targets = &one;
    uint32_t count = 1;
    if (call->receiver.type == OH_TYPE_GROUP) {
        oh_work_admits(world, (uint64_t)call->receiver.group->count * oh_verb_cost(OH_WORD_DAMAGE));
        targets = targets_of(world, call->receiver.group, &count);
    } else {
        one = target_of(world, call->receiver.unit);
    }
    if (call->given & ~plain)
        return damage_with_options(world, call, targets, count, request);
    if (targets != &one || one.point || world->long_ways || !world->frame)
        return oh_hits_send(world, targets, count, OH_ARG(AMOUNT).number, &request, &call->hits);
    oh_hit_send_bare(world, one.unit, OH_ARG(AMOUNT).number, &request);
    return true;
}

OH_VERB_BODY(HEAL)
{
    oh_origin origin = oh_origin_of(world, call);
    oh_heal_request request = {origin.source, origin.via, OH_ARG_OR(TAGS, ids, NULL),
                               OH_ARG_OR(NAME, symbol->attribute, OH_NONE)};
    oh_heal_send(world, call->receiver.unit, OH_ARG(AMOUNT).number, &request);
    return true;
}

OH_VERB_BODY(KNOCKBACK)
{
    oh_origin origin = oh_origin_of(world, call);
    oh_knockback_def def = knockback_of(call, (oh_knockback_def){0});
    oh_knockback_send(world, oh_knockback_make(world, call->receiver.unit, origin.source, origin.via, &def, NULL));
    return true;
}

OH_VERB_BODY(SEND)
{
    oh_time delay = oh_flicks(OH_ARG_OR(DELAY, number, 0));
    return oh_signal_send(world, call->receiver.unit, oh_origin_of(world, call).source, OH_ARG(NAME).symbol->trigger,
                          OH_ARG_OR(FIELDS, record, NULL), OH_GIVEN(DELAY) ? &delay : NULL);
}

OH_VERB_BODY(CUE)
{
    oh_vec3 at;
    const oh_id_list *tags = OH_ARG_OR(TAGS, ids, NULL);
    oh_cue_raise(world, call->receiver.unit, OH_ARG(KIND).text, tags, NULL,
                 oh_place_argument(world, call, OH_ARG_AT, &at), 0);
    /* Nothing reads the answer of a compiled action. */
    if (world->frame && world->frame->action && world->frame->action->op == OH_OP_CALL)
        return true;
    return oh_answer(call, oh_text_value(oh_cue_choose(world, call->receiver.unit, OH_ARG(KIND).text, tags)));
}

static oh_hit_message *hit_of(const oh_call *call)
{
    return (oh_hit_message *)call->receiver.message;
}

OH_VERB_BODY(IS_TAGGED)
{
    return oh_answer(call,
                     oh_boolean_value(oh_message_has_tag(world, call->receiver.message, OH_ARG(NAME).symbol->tag)));
}

OH_VERB_BODY(IS_ATTRIBUTE)
{
    (void)world;
    return oh_answer(call, oh_boolean_value(call->receiver.message->subject == OH_ARG(NAME).symbol->attribute));
}

OH_VERB_BODY(IS)
{
    const oh_def *def =
        call->receiver.type == OH_TYPE_MESSAGE ? call->receiver.message->def : call->receiver.instance->def;
    const oh_symbol *name = OH_ARG(NAME).symbol;
    return oh_answer(
        call, oh_boolean_value(name->definition == def ||
                               (name->meanings & OH_MEANS_TAG && oh_tags_have(world->rules, def->tags, name->tag))));
}

static bool set_heal_amount(oh_world *world, oh_message *heal, double amount)
{
    if (!isfinite(amount))
        return oh_fail_range(world, "amount", OH_RANGE_FINITE, amount);
    heal->amount = oh_max(amount, 0);
    return true;
}

OH_VERB_BODY(ADD)
{
    oh_message *message = call->receiver.message;
    if (message->trigger == OH_RECEIVE_HEAL)
        return set_heal_amount(world, message, message->amount + OH_ARG(AMOUNT).number);
    return oh_hit_add_term(world, hit_of(call), OH_TERM_ADD, OH_ARG(AMOUNT).number,
                           OH_ARG_OR(NAME, symbol->bucket, NULL));
}

OH_VERB_BODY(SCALE)
{
    oh_message *message = call->receiver.message;
    if (message->trigger == OH_RECEIVE_HEAL)
        return set_heal_amount(world, message, message->amount * OH_ARG(AMOUNT).number);
    return oh_hit_add_term(world, hit_of(call), OH_TERM_MULTIPLY, OH_ARG(AMOUNT).number,
                           OH_ARG_OR(NAME, symbol->bucket, NULL));
}

OH_VERB_BODY(SET_HIT)
{
    oh_hit_message *hit = hit_of(call);
    if (OH_GIVEN(FIELDS) &&
        !oh_data_write(world, &world->rules->hit_fields, "hit_fields", &hit->message.fields, OH_ARG(FIELDS).record))
        return false;
    if (OH_GIVEN(AMOUNT))
        oh_hit_set_amount(world, hit, OH_ARG(AMOUNT).number);
    if (OH_GIVEN(CRIT))
        oh_hit_set_crit(world, hit, OH_ARG(CRIT).number != 0);
    hit->proc = OH_ARG_OR(PROC, number, hit->proc);
    hit->pools = OH_ARG_OR(POOLS, ids, hit->pools);
    return true;
}

OH_VERB_BODY(SET_HEAL)
{
    oh_message *heal = call->receiver.message;
    heal->subject = OH_ARG_OR(NAME, symbol->attribute, heal->subject);
    return set_heal_amount(world, heal, OH_ARG_OR(AMOUNT, number, heal->amount));
}

OH_VERB_BODY(SET_KNOCKBACK)
{
    oh_knockback *push = (oh_knockback *)call->receiver.message;
    oh_knockback_def def = knockback_of(
        call, (oh_knockback_def){push->direction, push->distance, push->height, push->duration, push->kind});
    push->direction = oh_vec3_direction(def.direction, push->direction);
    push->distance = def.distance;
    push->height = def.height;
    push->duration = def.duration;
    push->kind = oh_value_keep(world, oh_text_value(def.kind)).text;
    return true;
}

OH_VERB_BODY(SET_ARRIVAL)
{
    (void)world;
    oh_arrival *arrival = (oh_arrival *)call->receiver.message;
    if (OH_GIVEN(DURATION)) {
        arrival->duration = oh_flicks(OH_ARG(DURATION).number);
        arrival->message.flags |= OH_MESSAGE_EDITED;
    }
    return true;
}

OH_VERB_BODY(STOP)
{
    if (oh_shape_of(world, call->receiver) == OH_SHAPE_HIT)
        oh_hit_cancel(world, hit_of(call));
    call->receiver.message->flags |= OH_FLAG_CANCELLED;
    return true;
}

OH_VERB_BODY(TAG)
{
    oh_hit_add_tag(world, hit_of(call), OH_ARG(NAME).symbol->tag);
    return true;
}

OH_VERB_BODY(HOLD)
{
    oh_hit_hold(world, hit_of(call), oh_flicks(OH_ARG(DURATION).number));
    return true;
}

OH_VERB_BODY(DEFER)
{
    oh_hit_defer(world, hit_of(call));
    return true;
}

OH_VERB_BODY(REDIRECT)
{
    oh_hit_redirect(world, hit_of(call), OH_ARG(TARGET).unit);
    return true;
}

OH_VERB_BODY(ABSORB)
{
    return oh_answer(call, oh_number_value(oh_hit_absorb(world, hit_of(call), OH_ARG(NAME).symbol->attribute)));
}
