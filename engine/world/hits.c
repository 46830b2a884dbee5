/* A hit's way through the seven stages. */
#include "world/hits.h"

#include "world/instances.h"
#include "world/space.h"

static bool stopped(const oh_hit_message *hit)
{
    return hit->message.flags & OH_FLAG_CANCELLED;
}

void oh_hit_init(oh_hit_message *hit, oh_message header, double amount)
{
    hit->message = header;
    hit->message.amount = amount;
    hit->proc = 1;
    oh_hit_complete(hit);
}

oh_hit_details *oh_hit_details_edit(oh_world *world, oh_hit_message *hit)
{
    static const oh_hit_details none;
    if (!hit->details)
        hit->details = oh_duplicate(world, &world->messages, &none, sizeof none);
    return hit->details;
}

static OH_NOINLINE bool add_details(oh_world *world, oh_hit_message *hit, const oh_hit_target *target,
                                    const oh_hit_request *request)
{
    oh_hit_details *details = oh_hit_details_edit(world, hit);
    if (!details)
        return false;
    details->has_point = target->point != NULL;
    details->point = target->point ? *target->point : (oh_vec3){0};
    details->part = target->part;
    details->delay = request->delay ? *request->delay : 0;
    if (request->knockback)
        details->knockback =
            oh_knockback_make(world, target->unit, request->source, request->via, request->knockback, request->from);
    if (!request->falloff)
        return true;
    if (!request->from && !request->source)
        return oh_fail(world, OH_CODE_MISSING_KEY, "a 'falloff' with no source needs 'from'");
    double distance = oh_distance_to_unit(request->from ? *request->from : request->source->at, target->unit);
    hit->falloff = oh_curve_at(request->falloff, distance);
    return hit->falloff >= 0 ||
           oh_fail(world, OH_CODE_BAD_VALUE, "the 'falloff' curve must not be negative, but gives %s",
                   OH_NUMBER(hit->falloff));
}

bool oh_hits_send(oh_world *world, const oh_hit_target *targets, uint32_t count, double amount,
                  const oh_hit_request *request, oh_hit_message **hits)
{
    *hits = NULL;
    oh_message header = oh_message_make(world, OH_MODIFY_OUTGOING_DAMAGE, NULL);
    if (request->data && !oh_data_write(world, &world->rules->hit_fields, "hit_fields", &header.fields, request->data))
        return false;
    world->hit_count += count;
    if (OH_UNLIKELY(world->hit_count > world->most.hits))
        oh_queue_overflow(world, "20 times messages", world->most.hits, "one cause's hits");
    oh_hit_message *container =
        count && oh_queue_admits(world) ? oh_take(world, &world->messages, count * sizeof *container) : NULL;
    if (!container)
        return true;
    header.source = request->source;
    header.def = request->via;
    header.tags = request->tags;
    header.flags = request->flags | (world->log.explains ? OH_MESSAGE_EXPLAINED : 0);
    bool detailed = request->falloff || request->knockback || request->delay;
    for (uint32_t i = 0; i < count; i++) {
        oh_hit_message *hit = &container[i];
        oh_hit_init(hit, header, amount);
        hit->message.target = targets[i].unit;
        hit->proc = request->proc;
        hit->pools = request->pools;
        if (OH_UNLIKELY(world->log.explains))
            hit->notes =
                i ? container->notes : oh_hit_note(world, hit, (oh_term){.kind = OH_TERM_BASE, .value = amount}, NULL);
        if ((detailed || targets[i].point || targets[i].part) && !add_details(world, hit, &targets[i], request))
            return false;
    }
    container->count = count;
    oh_queue_push(world, &container->message);
    *hits = container;
    return true;
}

static OH_NOINLINE oh_event *begin_entry(oh_world *world, oh_hit_message *hit, oh_event_type type)
{
    world->cause = hit->message.cause;
    oh_event *event = oh_log_add(world, type, hit->message.target, hit->message.source);
    if (event)
        world->cause = hit->message.cause = oh_log_index(world, event);
    return event;
}

static OH_NOINLINE void complete_entry(oh_world *world, const oh_hit_message *hit, oh_event *event)
{
    const oh_message *message = &hit->message;
    const oh_unit_data *target = message->target;
    event->unit.id = target->id;
    event->unit_kind = target->kind->name;
    event->name = message->def ? message->def->name : "";
    event->key = hit->details && hit->details->part ? hit->details->part->name : "";
    event->amount = message->amount;
    event->dealt = message->dealt;
    event->flags = message->flags & OH_PUBLIC_FLAGS;
    oh_log_left(world, event, target, target->kind->unit.last_pool);
    event->at = hit->details && hit->details->has_point ? hit->details->point : target->at;
    oh_log_tags(world, event, message->tags);
    oh_log_fields(world, event, &world->rules->hit_fields, message->fields);
    oh_explanation explanation = oh_hit_explain(world, hit, &world->log.arena);
    event->terms = explanation.terms;
    event->term_count = explanation.term_count;
}

static OH_NOINLINE void hold(oh_world *world, oh_hit_message *hit)
{
    oh_hit_details *details = hit->details;
    oh_instance_data *holder = oh_instance_of(world, details->after.instance);
    oh_instance_data *pending = oh_pending_make(world, &hit->message, details->hold);
    hit->message.flags |= OH_FLAG_WAITING;
    if (pending) {
        oh_chain_keep(world, pending);
        pending->flags |= OH_INSTANCE_BOUND;
        if (oh_is_on(holder))
            oh_bond_tie(world, holder, pending);
        else
            oh_pending_release(world, pending);
    }
}

/* Stage 2. False if the hit now waits. */
static OH_NOINLINE bool receive(oh_world *world, oh_hit_message *hit)
{
    oh_message *message = &hit->message;
    for (;;) {
        oh_hit_details *details = hit->details;
        if (details && details->after.rule)
            oh_dispatch_after(world, message->target, message, details->after);
        else
            oh_stage(world, OH_RECEIVE_HIT, message->target, message);
        bool turned = message->flags & OH_MESSAGE_TURNED;
        message->flags &= ~(uint32_t)OH_MESSAGE_TURNED;
        if (OH_LIKELY(!turned) || stopped(hit))
            return true;
        details = hit->details;
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): only a hit with details is marked as turned. */
        if (details->turn != OH_TURN_REDIRECT)
            return false;
        message->target = details->new_target;
        details->after.rule = NULL;
        details->has_point = false;
        details->part = NULL;
    }
}

static OH_NOINLINE void drain(oh_world *world, oh_hit_message *hit)
{
    oh_unit_data *target = hit->message.target;
    const oh_id_list *pools = hit->pools ? hit->pools : target->kind->unit.pools;
    double left = hit->message.amount;
    for (uint32_t i = 0; i < pools->count && left > 0; i++)
        left -= oh_hit_take(world, hit, pools->ids[i], left, OH_TERM_DRAIN);
}

/* Stage 1, 3 or 4. */
OH_INLINE void sum_stage(oh_world *world, uint32_t trigger, oh_unit_data *unit, oh_message *message)
{
    oh_stage(world, trigger, unit, message);
    oh_amount_catch_up(message);
}

/* Stages 3 to 5. A target that dies or goes meanwhile stops the hit. */
OH_INLINE void calculate(oh_world *world, oh_hit_message *hit)
{
    oh_message *message = &hit->message;
    oh_unit_data *target = message->target;
    if (message->source && !(message->flags & OH_MESSAGE_NO_BONUSES))
        sum_stage(world, OH_BEFORE_DAMAGE, message->source, message);
    if (stopped(hit) || !oh_is_alive(target))
        return;
    if ((target->heard | world->traced) & OH_IN(MODIFY_INCOMING_DAMAGE)) {
        hit->sum = (oh_hit_sum){.start = message->amount, .multiply = 1};
        sum_stage(world, OH_MODIFY_INCOMING_DAMAGE, target, message);
    }
    if (!stopped(hit) && oh_is_alive(target))
        oh_stage(world, OH_RESOLVE_DAMAGE, target, message);
}

static OH_NOINLINE void announce_broken_pools(oh_world *world, oh_hit_message *hit)
{
    const oh_id_list *pools = world->rules->pools;
    for (uint32_t i = 0; i < pools->count; i++) {
        if (hit->broken >> i & 1) {
            hit->message.subject = pools->ids[i];
            oh_stage(world, OH_ON_SHIELD_BROKEN, hit->message.target, &hit->message);
        }
    }
}

/* Stage 7. */
OH_INLINE void react(oh_world *world, oh_hit_message *hit)
{
    oh_message *message = &hit->message;
    if (hit->broken)
        announce_broken_pools(world, hit);
    oh_stage(world, OH_ON_DAMAGED, message->target, message);
    if (message->flags & OH_FLAG_KILLED) {
        oh_death_deliver(world, message);
        if (message->source)
            oh_stage(world, OH_ON_KILL, message->source, message);
    }
    if (message->source && hit->proc > 0)
        oh_stage(world, OH_ON_HIT, message->source, message);
}

static OH_NOINLINE void wait_turn(oh_world *world, oh_hit_message *hit, int32_t entry)
{
    const oh_hit_details *details = hit->details;
    bool held = details->turn == OH_TURN_HOLD;
    if (held)
        hold(world, hit);
    oh_event *event = entry < 0 ? NULL : &world->log.events.items[entry];
    if (!event && oh_logs(world, OH_EVENT_HELD))
        event = begin_entry(world, hit, OH_EVENT_HELD);
    if (event) {
        event->type = OH_EVENT_HELD;
        event->name = details->after.rule->def->name;
        event->amount = hit->message.amount;
        event->duration = held ? details->hold : 0;
        if (!oh_logs(world, OH_EVENT_HELD))
            oh_log_withdraw(world, event);
    }
    if (!held && oh_queue_admits(world))
        oh_queue_push(world, &hit->message);
}

static OH_NOINLINE void send_knockback(oh_world *world, const oh_hit_message *hit)
{
    oh_message *push = &hit->details->knockback->message;
    push->target = hit->message.target;
    push->chain = hit->message.chain;
    push->cause = hit->message.cause;
    oh_knockback_send(world, hit->details->knockback);
}

/* Stages 6 and 7. */
static OH_NOINLINE void conclude(oh_world *world, oh_hit_message *hit, int32_t entry)
{
    oh_message *message = &hit->message;
    oh_unit_data *target = message->target;
    if (OH_UNLIKELY(!oh_is_alive(target)))
        message->flags |= OH_FLAG_CANCELLED;
    message->trigger = OH_RESOLVE_DAMAGE;
    if (OH_LIKELY(!stopped(hit)))
        drain(world, hit);
    bool dies = OH_UNLIKELY(oh_unit_is_spent(target)) && (!stopped(hit) || message->dealt > 0);
    if (OH_UNLIKELY(dies || entry >= 0)) {
        message->flags |= dies && !stopped(hit) ? OH_FLAG_KILLED : 0;
        if (entry >= 0)
            complete_entry(world, hit, &world->log.events.items[entry]);
        if (dies)
            oh_unit_die(world, target, message->source, stopped(hit));
    }
    oh_settle(world);
    if (OH_UNLIKELY(hit->details) && hit->details->knockback)
        send_knockback(world, hit);
    if (OH_LIKELY(!stopped(hit)))
        react(world, hit);
}

/* Stages 2 to 7. */
static void land(oh_world *world, oh_hit_message *hit)
{
    oh_message *message = &hit->message;
    oh_unit_data *target = message->target;
    message->trigger = OH_RECEIVE_HIT;
    if (OH_UNLIKELY(!oh_is_alive(target))) {
        message->flags |= OH_FLAG_CANCELLED;
        return;
    }
    /* Its entry comes before those of whatever its stages do. */
    int32_t entry = oh_logs(world, OH_EVENT_HIT) && begin_entry(world, hit, OH_EVENT_HIT) ? message->cause : -1;
    if ((target->heard | world->traced) & OH_IN(RECEIVE_HIT) && !stopped(hit)) {
        if (!receive(world, hit)) {
            wait_turn(world, hit, entry);
            return;
        }
        target = message->target;
    }
    if (OH_LIKELY(!stopped(hit) && oh_is_alive(target)))
        calculate(world, hit);
    /* Most hits end in one subtraction, with nothing to settle. */
    if (OH_LIKELY(!(message->flags & (OH_FLAG_CANCELLED | OH_MESSAGE_EXPLAINED)) && entry < 0 && !hit->pools &&
                  !hit->details && message->dealt == 0 && !world->long_ways &&
                  !(world->dirty.count | world->changes.count) && oh_is_alive(target) &&
                  oh_hit_subtract(world, target, message->amount))) {
        message->trigger = OH_RESOLVE_DAMAGE;
        message->dealt = message->amount;
        if (oh_hit_has_reactions(target, message->source, hit->proc))
            react(world, hit);
    } else {
        conclude(world, hit, entry);
    }
}

/* Stage 1 works on the first hit, whose results the others then take. */
static OH_NOINLINE void modify_outgoing(oh_world *world, oh_hit_message *hits)
{
    oh_message *first = &hits->message;
    oh_unit_data *target = first->target;
    double falloff = hits->falloff;
    first->target = NULL;
    hits->falloff = 1;
    sum_stage(world, OH_MODIFY_OUTGOING_DAMAGE, first->source, first);
    first->target = target;
    hits->falloff = falloff;
    for (oh_hit_message *hit = hits + 1; hit < hits + hits->count; hit++) {
        hit->message.tags = first->tags;
        hit->message.fields = first->fields;
        hit->message.flags = first->flags;
        hit->message.amount = first->amount;
        hit->proc = hits->proc;
        hit->pools = hits->pools;
        hit->notes = hits->notes;
        hit->sum = hits->sum;
        if (hit->sum.buckets)
            hit->sum.buckets->shared = true;
    }
}

static bool any_alive(const oh_hit_message *hits)
{
    for (uint32_t i = 0; i < hits->count; i++)
        if (oh_is_alive(hits[i].message.target))
            return true;
    return false;
}

static OH_NOINLINE bool postpone(oh_world *world, oh_hit_message *hit, bool follows)
{
    hit->message.trigger = OH_RECEIVE_HIT;
    oh_instance_data *pending = oh_pending_make(world, &hit->message, hit->details->delay);
    hit->message.flags |= OH_FLAG_WAITING;
    if (!pending)
        return follows;
    oh_chain_keep(world, pending);
    OH_PART(world, pending, oh_pending_part)->follows = follows;
    return true;
}

OH_INLINE bool hears_stage_one(const oh_world *world, const oh_hit_message *hits)
{
    const oh_unit_data *source = hits->message.source;
    return source && (source->heard | world->traced) & OH_IN(MODIFY_OUTGOING_DAMAGE) &&
           !(hits->message.flags & OH_MESSAGE_NO_BONUSES) && any_alive(hits);
}

void oh_hit_deliver_one(oh_world *world, oh_hit_message *hit)
{
    if (hears_stage_one(world, hit))
        modify_outgoing(world, hit);
    land(world, hit);
}

void oh_hits_deliver(oh_world *world, oh_hit_message *hits)
{
    if (hits->message.trigger == OH_RECEIVE_HIT) {
        land(world, hits);
        return;
    }
    if (hits->message.flags & OH_MESSAGE_BARE) {
        hits->message.flags &= ~(uint32_t)OH_MESSAGE_BARE;
        oh_hit_complete(hits);
        oh_hit_deliver_one(world, hits);
        return;
    }
    if (hears_stage_one(world, hits))
        modify_outgoing(world, hits);
    bool follows = false;
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    for (oh_hit_message *hit = hits, *end = hits + hits->count; hit < end; hit++) {
        hit->outgoing = hit->message.amount *= hit->falloff;
        world->cause = hit->message.cause;
        if (hit->details && hit->details->delay && !stopped(hit) && oh_exists(hit->message.target))
            follows = postpone(world, hit, follows);
        else
            land(world, hit);
        oh_arena_rewind(&world->scratch, mark);
    }
}
