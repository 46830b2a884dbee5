/* Calling a verb, on one receiver or on a group, and the verbs for attributes, tags, lists and chance. */
#include "world/verbs.h"

/* base(), can_activate() and selections evaluate formulas, which may call them again. */
enum { DEEPEST_QUERY = 8 };

static bool (*const bodies[OH_WORD_COUNT])(oh_world *, oh_call *) = {
#define OH_FIELD(id, ...)
#define OH_VERB(id, ...) [OH_WORD_##id] = oh_verb_##id,
#include "rules/words.inc"
};

/* In a view, what becomes of another's unit is for the server to say. */
static bool is_out_of_reach(const oh_world *world, oh_value receiver)
{
    return OH_UNLIKELY(world->state.is.is_view) &&
           ((receiver.type == OH_TYPE_UNIT && oh_is_veiled(receiver.unit)) ||
            (receiver.type == OH_TYPE_INSTANCE && oh_is_veiled(oh_owner(world, receiver.instance))));
}

static bool call_on_members(oh_world *world, oh_word_id verb, oh_call *call)
{
    oh_value group = call->receiver;
    for (uint32_t i = 1; i <= group.group->count && oh_work_admits(world, oh_verb_cost(verb)); i++) {
        call->receiver = oh_member_read(world, group, i);
        if (call->receiver.type != OH_TYPE_NIL && !is_out_of_reach(world, call->receiver) && !bodies[verb](world, call))
            return false;
        oh_settle(world);
    }
    call->reason = OH_REASON_NONE;
    return oh_answer(call, OH_NIL);
}

static bool ask(oh_world *world, oh_word_id verb, oh_call *call)
{
    if (world->query_depth >= DEEPEST_QUERY)
        return oh_fail(world, OH_CODE_CYCLE, "'%s' asks itself, in a cycle or past the limit of %d deep",
                       oh_words[verb].name, DEEPEST_QUERY);
    world->query_depth++;
    bool sound = bodies[verb](world, call);
    world->query_depth--;
    return sound;
}

/* What a rule that is repeated in its own chain leaves out. */
static bool lengthens_chain(const oh_frame *frame, oh_word_id verb)
{
    return oh_words[verb].flags & OH_WORD_SENDS || (verb == OH_WORD_APPLY && frame->stage == OH_ON_APPLY);
}

bool oh_verb_call(oh_world *world, oh_word_id verb, oh_call *call)
{
    uint32_t flags = oh_words[verb].flags;
    /* A compiled rule has paid for its verbs. */
    if (world->frame && world->frame->action && world->frame->action->op == OH_OP_FUNCTION)
        oh_work_admits(world, oh_verb_cost(verb));
    if (!(flags & OH_WORD_ACTS))
        return ask(world, verb, call);
    if (OH_UNLIKELY(world->query_depth))
        return oh_fail(world, OH_CODE_MISPLACED, "a 'where' only answers; it cannot call '%s'", oh_words[verb].name);
    if (world->frame && OH_UNLIKELY(world->frame->muted) && lengthens_chain(world->frame, verb)) {
        oh_frame_skip(world, world->frame, OH_REASON_CHAIN, 0);
        call->reason = OH_REASON_CHAIN;
        return true;
    }
    if (is_out_of_reach(world, call->receiver)) {
        call->reason = OH_REASON_UNKNOWN;
        return oh_answer(call, OH_NIL);
    }
    bool sound = call->receiver.type == OH_TYPE_GROUP && verb != OH_WORD_DAMAGE ? call_on_members(world, verb, call)
                                                                                : bodies[verb](world, call);
    if (sound)
        oh_settle(world);
    return sound && !world->status;
}

bool oh_holder_of(oh_world *world, const oh_call *call, oh_instance_data **holder)
{
    bool bound = OH_ARG_OR(BOUND, number, 0) != 0;
    *holder = bound && world->frame ? world->frame->scope.self : NULL;
    return !bound || *holder ||
           oh_fail(world, OH_CODE_MISPLACED,
                   "'bound' needs an item, effect or cast to bind to, so it works only in a rule");
}

const oh_vec3 *oh_place_argument(const oh_world *world, const oh_call *call, oh_arg slot, oh_vec3 *at)
{
    if (!oh_call_has(call, slot))
        return NULL;
    *at = oh_place_at(world, call->args[slot]);
    return at;
}

OH_VERB_BODY(BASE)
{
    return oh_answer(call,
                     oh_number_value(oh_attribute_base(world, call->receiver.unit, OH_ARG(NAME).symbol->attribute)));
}

static bool adjust(oh_world *world, const oh_call *call, bool (*how)(oh_world *, oh_unit_data *, uint32_t, double))
{
    oh_unit_data *unit = call->receiver.unit;
    uint32_t attribute = OH_ARG(NAME).symbol->attribute;
    double before = unit->cells[attribute];
    if (!how(world, unit, attribute, OH_ARG(AMOUNT).number))
        return false;
    bool logged = oh_logs(world, OH_EVENT_ADJUSTED) && world->frame && unit->cells[attribute] != before;
    oh_event *event = logged ? oh_log_add(world, OH_EVENT_ADJUSTED, unit, NULL) : NULL;
    if (event) {
        event->name = OH_ARG(NAME).symbol->name;
        event->key = world->frame->rule->key;
        event->left = unit->cells[attribute];
        event->amount = event->left - before;
    }
    return true;
}

OH_VERB_BODY(CHANGE)
{
    return adjust(world, call, oh_attribute_change);
}

OH_VERB_BODY(SET)
{
    return adjust(world, call, oh_attribute_set);
}

OH_VERB_BODY(HAS)
{
    (void)world;
    return oh_answer(call, oh_boolean_value(oh_tag_held(call->receiver.unit, OH_ARG(NAME).symbol->tag)));
}

OH_VERB_BODY(HAS_EXACT)
{
    return oh_answer(call, oh_boolean_value(oh_tag_counts(world, call->receiver.unit, OH_ARG(NAME).symbol->tag).exact));
}

OH_VERB_BODY(TAG_COUNT)
{
    return oh_answer(call, oh_number_value(oh_tag_counts(world, call->receiver.unit, OH_ARG(NAME).symbol->tag).total));
}

OH_VERB_BODY(ADD_TAG)
{
    oh_tag_adjust(world, call->receiver.unit, OH_ARG(NAME).symbol->tag, 1, true);
    return true;
}

OH_VERB_BODY(REMOVE_TAG)
{
    oh_tag_adjust(world, call->receiver.unit, OH_ARG(NAME).symbol->tag, -1, true);
    return true;
}

OH_VERB_BODY(REVIVE)
{
    return oh_unit_bring_back(world, call->receiver.unit, OH_ARG_OR(AMOUNT, number, 1));
}

OH_VERB_BODY(DESPAWN)
{
    oh_unit_remove_from_world(world, call->receiver.unit, OH_REASON_DESPAWN);
    return true;
}

/* In a view the rule ends here, since whatever it did next would be a guess. */
static bool may_draw(oh_world *world)
{
    return !world->state.is.is_view || oh_fail(world, OH_CODE_MISPLACED, "chance waits for the server");
}

/* For a verb that goes through its receiver's members. False if it is to be left out. */
static bool admits_walk(oh_world *world, const oh_call *call)
{
    return oh_work_admits(world, (uint64_t)OH_WORK_OF_CANDIDATE * oh_collection_size(world, call->receiver));
}

OH_VERB_BODY(CONTAINS)
{
    bool found = false;
    for (uint32_t i = admits_walk(world, call) ? oh_collection_size(world, call->receiver) : 0; i > 0 && !found; i--)
        found = oh_value_same(oh_member_read(world, call->receiver, i), OH_ARG(AMOUNT));
    return oh_answer(call, oh_boolean_value(found));
}

OH_VERB_BODY(PUSH)
{
    return oh_list_edit(world, call->receiver, OH_WORD_PUSH, OH_ARG(AMOUNT));
}

OH_VERB_BODY(DROP)
{
    return !admits_walk(world, call) || oh_list_edit(world, call->receiver, OH_WORD_DROP, OH_ARG(AMOUNT));
}

OH_VERB_BODY(CLEAR)
{
    return oh_list_edit(world, call->receiver, OH_WORD_CLEAR, OH_NIL);
}

OH_VERB_BODY(SHUFFLE)
{
    if (!may_draw(world))
        return false;
    if (admits_walk(world, call))
        oh_list_shuffle(world, call->receiver);
    return true;
}

OH_VERB_BODY(DEAL)
{
    return !admits_walk(world, call) ||
           oh_list_deal(world, call->receiver, OH_ARG(TARGET), (uint32_t)OH_ARG_OR(STACKS, number, OH_MOST_STACKS));
}

OH_VERB_BODY(NOW)
{
    return oh_answer(call, oh_number_value(oh_seconds(oh_now(world))));
}

OH_VERB_BODY(ROLL)
{
    double chance = OH_ARG(AMOUNT).number;
    return (chance <= 0 || chance >= 1 || may_draw(world)) &&
           oh_answer(call, oh_boolean_value(oh_roll(world, chance, false)));
}

OH_VERB_BODY(RANDOM)
{
    if (!may_draw(world))
        return false;
    if (!OH_GIVEN(AMOUNT))
        return oh_answer(call, oh_number_value(oh_random(world)));
    double low = OH_GIVEN(SECOND) ? OH_ARG(AMOUNT).number : 1;
    double high = OH_ARG_OR(SECOND, number, OH_ARG(AMOUNT).number);
    if (low > high || low != floor(low) || high != floor(high) || oh_max(-low, high) > 0x1p52)
        return oh_fail(world, OH_CODE_BAD_VALUE, "math.random takes whole numbers, the lower first, but got %s and %s",
                       OH_NUMBER(low), OH_NUMBER(high));
    return oh_answer(call, oh_number_value(low + floor(oh_random(world) * (high - low + 1))));
}
