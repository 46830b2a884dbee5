/* The one first-in, first-out queue, the chains behind its messages, and the end of a cause. */
#include "world/abilities.h"
#include "world/hits.h"
#include "world/stats.h"
#include "world/units.h"

void oh_blame_cause(oh_world *world)
{
    const oh_rule *rule = world->frame ? world->frame->rule : NULL;
    if (!rule && world->chain)
        rule = world->chain->rule;
    const oh_instance_data *timed = world->firing;
    const oh_def *def = timed && timed->def->kind < OH_KIND_COUNT ? timed->def : NULL;
    def = def || !timed ? def : timed->via;
    if (rule)
        oh_log_fault(world, rule->def, rule->key, rule->place);
    else
        oh_log_fault(world, def, NULL, def ? def->place : (oh_place){0});
}

void oh_queue_overflow(oh_world *world, const char *limit, double value, const char *what)
{
    if (world->dropping)
        return;
    world->dropping = true;
    oh_fail(world, OH_CODE_LIMIT, "%s passed the limit of %s (%s), so its remaining messages were dropped", what,
            OH_NUMBER(value), limit);
    oh_blame_cause(world);
}

void oh_chain_keep(oh_world *world, oh_instance_data *instance)
{
    const oh_link *link = oh_chain_here(world);
    oh_rare *rare = link || instance->rare ? oh_rare_edit(world, instance) : NULL;
    if (!rare)
        return;
    rare->chain.count = 0;
    if (!link || !oh_vec_reserve(world, &rare->chain, link->depth * sizeof(oh_kept_link), 0))
        return;
    rare->chain.count = link->depth;
    oh_kept_link *kept = OH_VEC_ITEMS(world, rare->chain, oh_kept_link);
    for (; link; link = link->parent)
        kept[link->depth - 1] = (oh_kept_link){link->rule->identity, link->owner};
}

void oh_chain_keep_once(oh_world *world, oh_instance_data *instance)
{
    if (!oh_def_is_placed(instance->def))
        oh_chain_keep(world, instance);
}

const oh_link *oh_chain_kept(oh_world *world, const oh_instance_data *instance)
{
    oh_vec kept = oh_rare_of(world, instance)->chain;
    const oh_kept_link *links = oh_vec_items(world, kept);
    const oh_link *chain = NULL;
    for (uint32_t i = 0; i < kept.count; i++) {
        const oh_rule *rule = oh_rules_rule(world->rules, links[i].identity);
        /* These skip nothing, and would bring a cast that restarts itself for ever to the limit on depth. */
        if (rule && !oh_trigger_is_ending(rule->trigger))
            chain = oh_link_add(world, chain, rule, links[i].owner);
    }
    return chain;
}

void oh_log_raised(oh_world *world, uint32_t trigger, const oh_unit_data *unit)
{
    oh_event *event = oh_log_add(world, OH_EVENT_RAISED, unit, NULL);
    if (event)
        event->key = world->rules->triggers[trigger].name;
}

oh_message *oh_raise_heard(oh_world *world, uint32_t trigger, oh_unit_data *unit, uint64_t heard, size_t size)
{
    if (world->loading)
        return NULL;
    if (oh_logs(world, OH_EVENT_RAISED))
        oh_log_raised(world, trigger, unit);
    return heard & oh_trigger_bit(trigger) ? oh_post(world, trigger, unit, size) : NULL;
}

void oh_notice_fill(oh_world *world, oh_message *message, oh_instance_data *instance, double change, oh_reason reason)
{
    uint32_t trigger = message->trigger;
    message->instance = instance;
    message->def = instance->def;
    message->source = oh_unit_or_none(world, instance->source);
    message->stacks = reason && trigger != OH_ON_REMOVE ? 0 : instance->stacks;
    message->stack_change = change;
    message->reason = reason;
    if (trigger == OH_ON_APPLY || oh_trigger_is_ending(trigger))
        message->flags |= OH_MESSAGE_ALWAYS;
}

static void deliver(oh_world *world, oh_message *message)
{
    switch (message->trigger) {
    case OH_MODIFY_OUTGOING_DAMAGE:
    case OH_RECEIVE_HIT:
        oh_hits_deliver(world, (oh_hit_message *)message);
        break;
    case OH_RESOLVE_DAMAGE:
        oh_hit_react_plainly(world, (oh_hit_message *)message);
        break;
    case OH_RECEIVE_HEAL:
        oh_heal_deliver(world, message);
        break;
    case OH_RECEIVE_KNOCKBACK:
        oh_knockback_deliver(world, (oh_knockback *)message);
        break;
    case OH_ON_DEATH:
        oh_death_deliver(world, message);
        break;
    default:
        if (message->trigger <= OH_ON_IMPACT)
            oh_dispatch_own(world, message);
        else if (message->trigger >= OH_BUILT_IN_TRIGGERS)
            oh_signal_deliver(world, message);
        else if (message->target->heard & oh_trigger_bit(message->trigger))
            oh_dispatch(world, message->target, message);
    }
}

static OH_NOINLINE void deliver_fully(oh_world *world, oh_message *message)
{
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    world->chain = message->chain;
    world->cause = message->cause;
    if (OH_LIKELY(!world->dropping))
        deliver(world, message);
    else if (message->trigger == OH_ON_DEATH)
        oh_death_finish(world, message->target);
    else if (message->trigger == OH_MODIFY_OUTGOING_DAMAGE || message->trigger == OH_RECEIVE_HIT)
        message->flags |= OH_FLAG_CANCELLED;
    oh_arena_rewind(&world->scratch, mark);
}

/* Returns whether the message is done with. If only a hit's reactions are left, it marks it as drained. */
OH_INLINE bool deliver_unheard(oh_world *world, oh_message *message)
{
    if (!(message->flags & OH_MESSAGE_BARE))
        return message->trigger == OH_RECEIVE_HEAL && oh_heal_unheard(world, message);
    double dealt;
    if (!oh_hit_leaves_plainly(world, message->source) ||
        !oh_hit_drain_plainly(world, message->target, message->amount, &dealt))
        return false;
    message->dealt = dealt;
    message->trigger = OH_RESOLVE_DAMAGE;
    return !oh_hit_has_reactions(message->target, message->source, ((oh_hit_message *)message)->proc);
}

/* Until one may have left something to settle. */
OH_INLINE void next_messages(oh_world *world)
{
    for (oh_message *message = world->queue; message; message = world->queue) {
        world->queue = message->next;
        if (!world->queue)
            world->queue_end = &world->queue;
        if (OH_UNLIKELY(world->dropping) || !deliver_unheard(world, message)) {
            deliver_fully(world, message);
            return;
        }
    }
}

static OH_NOINLINE void next_step(oh_world *world)
{
    oh_resume *resume = world->resumes;
    world->resumes = resume->next;
    if (!world->resumes)
        world->resumes_end = &world->resumes;
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    oh_steps_resume(world, resume);
    oh_arena_rewind(&world->scratch, mark);
}

void oh_world_run(oh_world *world)
{
    while (OH_LIKELY(world->status == OH_OK)) {
        if (OH_UNLIKELY(world->dirty.count | world->changes.count | world->unfitted.count)) {
            oh_settle(world);
            oh_pools_fit(world);
        }
        if (world->queue)
            next_messages(world);
        else if (world->resumes)
            next_step(world);
        else
            break;
    }
}

void oh_world_bury(oh_world *world)
{
    if (OH_UNLIKELY(world->status != OH_OK))
        return;
    while (world->dead_instances.count)
        oh_instance_bury(world, world->dead_instances.items[--world->dead_instances.count]);
    while (world->dead_units.count)
        oh_unit_bury(world, world->dead_units.items[--world->dead_units.count]);
    world->dropping = false;
}
