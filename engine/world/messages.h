/* Messages, the queue that they wait in, and the rules that hear them. */
#ifndef OH_WORLD_MESSAGES_H
#define OH_WORLD_MESSAGES_H

#include "world/holdings.h"
#include "world/work.h"

/* Beside the public OH_FLAG_ bits. */
enum {
    OH_PUBLIC_FLAGS = 0xff,
    OH_MESSAGE_ALWAYS = 1 << 8, /* Its instance hears it even when off or removed. */
    OH_MESSAGE_TURNED = 1 << 9, /* Held, deferred or redirected: the stage stops here. */
    OH_MESSAGE_NO_BONUSES = 1 << 10,
    OH_MESSAGE_EXPLAINED = 1 << 11,
    OH_MESSAGE_BARE = 1 << 13,  /* A hit of which only the header and proc are filled in so far. */
    OH_MESSAGE_STALE = 1 << 14, /* A hit whose amount has yet to follow its sum. */
    OH_MESSAGE_EDITED = 1 << 12 /* A rule chose the arriving effect's duration. */
};

struct oh_message {
    oh_message *next;
    const oh_link *chain;
    oh_unit_data *target, *source; /* A contact's source is the unit that was touched. */
    const oh_def *def;             /* What it is about, or the ability or item behind it. */
    union {
        const oh_id_list *tags;
        oh_instance_data *instance;
    };
    oh_value *fields; /* Declared ones; NULL while they all have their starting values. */
    union {
        double amount;
        double new_value;
        double stacks;
    };
    union {
        double dealt;
        double old_value;
        double stack_change;
        double level; /* Of an arrival. */
    };
    uint32_t trigger; /* For a hit, the stage that it has reached. */
    uint32_t flags;
    int32_t cause;
    union {
        uint32_t subject; /* A tag, an attribute or a pool. */
        oh_reason reason;
    };
};

typedef struct oh_arrival {
    oh_message message;
    oh_time duration;
} oh_arrival;

typedef struct oh_contact {
    oh_message message;
    oh_vec3 point;
    const oh_symbol *part;
} oh_contact;

typedef struct oh_knockback {
    oh_message message;
    oh_vec3 direction;
    double distance, height;
    oh_time duration;
    const char *kind;
} oh_knockback;

/* What a formula can refer to. */
typedef struct oh_scope {
    oh_instance_data *self; /* NULL in a unit's own formulas. */
    oh_unit_data *owner;
    oh_message *message;
    oh_unit_data *candidate;
    enum { OH_SOUND, OH_MISSING, OH_FAULTY } health; /* FAULTY: see the world's fault. */
} oh_scope;

enum { OH_NO_ENTRY = -2 };

/* A rule, step or choice that is running. */
struct oh_frame {
    oh_scope scope;
    const oh_rule *rule;
    oh_frame *outer;
    const oh_link *chain; /* What led to it. */
    const oh_link *link;  /* The chain with this rule added, once something needs it. */
    const oh_node *action;
    uint32_t stage; /* The event that it may edit, or OH_NONE. */
    int32_t cause, entry;
    bool muted;
};

/* A step that waits for the queue to empty. */
typedef struct oh_resume {
    struct oh_resume *next;
    oh_instance_data *instance;
    oh_message *event;
    uint32_t run;
    int32_t cause;
    bool timed_out;
} oh_resume;

/* queue.c */

/* Keeps that chain with an instance, beyond this cause. */
void oh_chain_keep(oh_world *world, oh_instance_data *instance);
/* The same, unless it is a zone or a projectile, which keeps the one that it was made with. */
void oh_chain_keep_once(oh_world *world, oh_instance_data *instance);
const oh_link *oh_chain_kept(oh_world *world, const oh_instance_data *instance);

/* Logs the fault as an error of the running rule, or else of what led to the message or timer at hand. */
OH_COLD void oh_blame_cause(oh_world *world);
OH_COLD void oh_queue_overflow(oh_world *world, const char *limit, double value, const char *what);

OH_INLINE const oh_link *oh_link_add(oh_world *world, const oh_link *parent, const oh_rule *rule, uint64_t owner)
{
    uint32_t depth = parent ? parent->depth + 1 : 1;
    if (OH_UNLIKELY(depth > world->most.chain_depth)) {
        oh_queue_overflow(world, "chain_depth", world->most.chain_depth, "a chain of rules");
        return parent;
    }
    oh_link *link = oh_take(world, &world->messages, sizeof *link);
    if (OH_UNLIKELY(!link))
        return parent;
    link->parent = parent;
    link->rule = rule;
    link->owner = owner;
    link->depth = depth;
    return link;
}

/* The chain that a message sent now would have. */
OH_INLINE const oh_link *oh_chain_here(oh_world *world)
{
    oh_frame *frame = world->frame;
    if (!frame)
        return world->chain;
    if (!frame->link)
        frame->link = frame->stage == OH_NONE
                          ? frame->chain
                          : oh_link_add(world, frame->chain, frame->rule, oh_id_serial(frame->scope.owner->id));
    return frame->link;
}

/* Counts one message against the limit. False once this cause may send no more. */
OH_INLINE bool oh_queue_admits(oh_world *world)
{
    if (OH_UNLIKELY(++world->message_count > world->most.messages))
        oh_queue_overflow(world, "messages", world->most.messages, "one cause");
    return !world->dropping;
}

OH_INLINE void oh_message_init_after(oh_message *message, const oh_link *chain, int32_t cause, uint32_t trigger,
                                     oh_unit_data *target)
{
    message->cause = cause;
    message->chain = chain;
    message->target = target;
    message->source = NULL;
    message->def = NULL;
    message->tags = NULL;
    message->fields = NULL;
    message->amount = message->dealt = 0;
    message->trigger = trigger;
    message->flags = message->subject = 0;
}

OH_INLINE void oh_message_init(oh_world *world, oh_message *message, const oh_link *chain, uint32_t trigger,
                               oh_unit_data *target)
{
    oh_message_init_after(message, chain, OH_UNLIKELY(world->log.wanted) ? oh_log_cause(world) : -1, trigger, target);
}

OH_INLINE oh_message oh_message_make(oh_world *world, uint32_t trigger, oh_unit_data *target)
{
    oh_message message;
    message.next = NULL;
    oh_message_init(world, &message, oh_chain_here(world), trigger, target);
    return message;
}

OH_INLINE void oh_queue_push(oh_world *world, oh_message *message)
{
    message->next = NULL;
    *world->queue_end = message;
    world->queue_end = &message->next;
}

/* Queues a message of `size` bytes for the caller to fill in; NULL if it was dropped. */
OH_INLINE oh_message *oh_post(oh_world *world, uint32_t trigger, oh_unit_data *target, size_t size)
{
    const oh_link *chain = oh_chain_here(world);
    oh_message *message = OH_LIKELY(oh_queue_admits(world)) ? oh_take(world, &world->messages, size) : NULL;
    if (OH_LIKELY(message)) {
        oh_message_init(world, message, chain, trigger, target);
        oh_queue_push(world, message);
    }
    return message;
}

oh_message *oh_raise_heard(oh_world *world, uint32_t trigger, oh_unit_data *unit, uint64_t heard, size_t size);

/* Raises an event on a unit. NULL if no rule can hear it. The test is on the whole rule set, and not on the unit,
 * whose listeners may change before the message has its turn. */
OH_INLINE oh_message *oh_raise(oh_world *world, uint32_t trigger, oh_unit_data *unit)
{
    if (!(world->raised & oh_trigger_bit(trigger)))
        return NULL;
    return oh_raise_heard(world, trigger, unit, world->rules->heard, sizeof(oh_message));
}

OH_INLINE bool oh_may_be_heard(const oh_world *world, const oh_def *def, uint64_t triggers)
{
    return (def->hears | world->raised) & triggers;
}

OH_INLINE oh_message *oh_raise_own(oh_world *world, uint32_t trigger, oh_instance_data *instance, size_t size)
{
    if (!oh_may_be_heard(world, instance->def, oh_trigger_bit(trigger)))
        return NULL;
    oh_message *message = oh_raise_heard(world, trigger, oh_owner(world, instance), instance->def->hears, size);
    if (message) {
        message->instance = instance;
        message->def = instance->def;
    }
    return message;
}

void oh_notice_fill(oh_world *world, oh_message *message, oh_instance_data *instance, double change, oh_reason reason);

/* Raises an event about an instance, for itself or for its owner. */
OH_INLINE oh_message *oh_notify(oh_world *world, uint32_t trigger, oh_instance_data *instance, double change,
                                oh_reason reason)
{
    if (OH_LIKELY(!oh_may_be_heard(world, instance->def, oh_trigger_bit(trigger))))
        return NULL;
    oh_message *message = trigger <= OH_ON_IMPACT ? oh_raise_own(world, trigger, instance, sizeof(oh_message))
                                                  : oh_raise(world, trigger, oh_owner(world, instance));
    if (message)
        oh_notice_fill(world, message, instance, change, reason);
    return message;
}

void oh_log_raised(oh_world *world, uint32_t trigger, const oh_unit_data *unit);
/* Settles what has changed, and runs messages and steps until there are none. */
void oh_world_run(oh_world *world);
void oh_world_bury(oh_world *world);

/* Frees what the cause ended. */
OH_INLINE void oh_cause_forget(oh_world *world)
{
    if (OH_UNLIKELY(world->dead_instances.count | world->dead_units.count | world->dropping))
        oh_world_bury(world);
    oh_arena_clear(&world->messages);
    oh_arena_clear(&world->scratch);
    world->chain = NULL;
    world->cause = -1;
    world->message_count = world->hit_count = 0;
}

/* The same for a host's call, whose work is counted apart from the next one's. */
OH_INLINE void oh_world_tidy(oh_world *world)
{
    oh_cause_forget(world);
    oh_work_restart(world);
}

OH_INLINE bool oh_world_is_at_rest(const oh_world *world)
{
    return !((uintptr_t)world->queue | (uintptr_t)world->resumes | world->dirty.count | world->changes.count |
             world->unfitted.count | world->dropping);
}

OH_INLINE void oh_world_finish(oh_world *world)
{
    if (!oh_world_is_at_rest(world))
        oh_world_run(world);
    oh_world_tidy(world);
}

/* listeners.c */
void oh_listener_add(oh_world *world, const oh_instance_data *instance, const oh_rule *rule);
void oh_listener_remove(oh_world *world, const oh_instance_data *instance, const oh_rule *rule);
/* Adds or removes the instance's rules for its owner's events: those that hear its own hits, or the others. */
void oh_listeners_switch(oh_world *world, const oh_instance_data *instance, bool own_hits, bool on);

/* dispatch.c */
/* Runs the unit's rules for the message's trigger. */
void oh_dispatch(oh_world *world, oh_unit_data *unit, oh_message *message);
/* The same, leaving out those up to and including `after`. */
void oh_dispatch_after(oh_world *world, oh_unit_data *unit, oh_message *message, oh_listener after);
void oh_dispatch_own(oh_world *world, oh_message *message);

/* Lets a unit hear a message now, as one of its stages. */
OH_INLINE void oh_stage(oh_world *world, uint32_t trigger, oh_unit_data *unit, oh_message *message)
{
    if (!((unit->heard | world->traced) & oh_trigger_bit(trigger)))
        return;
    message->trigger = trigger;
    if (OH_UNLIKELY(world->traced))
        oh_log_raised(world, trigger, unit);
    oh_dispatch(world, unit, message);
}

/* frames.c */

/* For steps and choices, which add nothing to the chain. */
void oh_frame_enter(oh_world *world, oh_frame *frame, oh_instance_data *instance, const oh_rule *rule,
                    oh_message *message);
void oh_pools_fit(oh_world *world);

OH_INLINE void oh_frame_leave(oh_world *world, oh_frame *frame)
{
    if (OH_UNLIKELY(world->unfitted.count) && !frame->outer)
        oh_pools_fit(world);
    world->frame = frame->outer;
}

/* Whether its `when` and `unless` let it run. */
bool oh_frame_allows(oh_world *world, oh_frame *frame);
/* False after an error, which it reports. */
bool oh_frame_act(oh_world *world, oh_frame *frame);
/* Reports the scope's fault or missing unit, if it has one, and returns whether it is sound. */
bool oh_frame_check(oh_world *world, oh_frame *frame, const oh_node *node);
void oh_frame_skip(oh_world *world, const oh_frame *frame, oh_reason reason, double chance);
/* Where the running rule is. */
oh_place oh_frame_place(oh_world *world, const oh_frame *frame);
void oh_log_rule(oh_event *event, const oh_frame *frame);
void oh_log_skip(oh_world *world, const oh_frame *frame, oh_reason reason, double chance);

/* random.c: each draws from the running rule's stream, or from the host's. */
double oh_random(oh_world *world);
bool oh_roll(oh_world *world, double chance, bool even);
/* The chance that the best of 1 + luck rolls succeeds. */
double oh_chance_with_luck(double chance, double luck);

/* data.c: the declared fields of hits and events. */
OH_INLINE oh_value oh_data_read(const oh_layout *layout, const oh_value *values, uint32_t index)
{
    if (values)
        return values[index];
    return layout->fields[index].start ? layout->fields[index].start->constant : OH_NIL;
}

/* Checks a value for a field, and turns a false that stands for "no unit" into nil. */
bool oh_field_accepts(oh_world *world, const oh_field_def *field, oh_value *value);
/* OH_NONE, with the fault set, if there is no such field. */
uint32_t oh_field_index(oh_world *world, const oh_layout *layout, const char *holder, const char *name);
/* Turns a hit's data into a record, so that it can be passed on. */
bool oh_data_as_record(oh_world *world, oh_value *data);
/* Replaces *values with a copy that has the record's. */
bool oh_data_write(oh_world *world, const oh_layout *layout, const char *holder, oh_value **values,
                   const oh_record *record);
/* A copy that lasts for the cause. */
oh_value oh_value_keep(oh_world *world, oh_value value);
const oh_id_list *oh_ids_keep(oh_world *world, const oh_id_list *ids);

/* signals.c */
bool oh_signal_send(oh_world *world, oh_unit_data *unit, oh_unit_data *source, uint32_t trigger,
                    const oh_record *fields, const oh_time *delay);
void oh_signal_deliver(oh_world *world, oh_message *message);

/* knockbacks.c: a zero direction means away from `from`, or else from the source. */
oh_knockback *oh_knockback_make(oh_world *world, oh_unit_data *target, oh_unit_data *source, const oh_def *via,
                                const oh_knockback_def *def, const oh_vec3 *from);
void oh_knockback_send(oh_world *world, oh_knockback *knockback);
void oh_knockback_deliver(oh_world *world, oh_knockback *knockback);

/* pending.c: messages that wait beyond the cause are hidden instances on their target. */
oh_instance_data *oh_pending_make(oh_world *world, const oh_message *message, oh_time wait);
/* Queues its message, and ends it. */
void oh_pending_release(oh_world *world, oh_instance_data *pending);
/* Drops a held hit. */
void oh_pending_cancel(oh_world *world, oh_instance_data *pending);
void oh_pending_bury(oh_world *world, oh_instance_data *pending);

#endif
