/* The damage pipeline. */
#ifndef OH_WORLD_HITS_H
#define OH_WORLD_HITS_H

#include "world/heals.h"
#include "world/hit_sums.h"
#include "world/stats.h"
#include "world/units.h"

/* A term, as it happened. Those of stage 1 are shared by a container's hits. */
typedef struct oh_note {
    const struct oh_note *earlier;
    const oh_bucket *bucket;
    uint32_t stage;
    oh_term term;
} oh_note;

/* What few hits have. */
typedef struct oh_hit_details {
    oh_time delay;
    oh_vec3 point;
    bool has_point;
    const oh_symbol *part;
    oh_knockback *knockback;
    const oh_link *aimed_at; /* Its earlier targets, in `owner`, so that redirects cannot loop. */
    oh_listener after;       /* The ReceiveHit rule that held or deferred it. */
    oh_time hold;
    enum { OH_TURN_NONE, OH_TURN_HOLD, OH_TURN_DEFER, OH_TURN_REDIRECT } turn;
    oh_unit_data *new_target;
} oh_hit_details;

typedef struct oh_hit_message {
    oh_message message;
    double base, outgoing, proc, falloff;
    oh_hit_sum sum;
    const oh_id_list *pools; /* NULL: the target's own. */
    oh_hit_details *details;
    const oh_note *notes;
    uint32_t count;  /* In the first of a container, whose hits lie side by side. */
    uint64_t broken; /* A bit for each pool that it emptied, by its place among the rule set's pools. */
} oh_hit_message;

typedef struct oh_hit_request {
    oh_unit_data *source;
    const oh_def *via;
    const oh_id_list *tags, *pools; /* Must last for the cause. */
    double proc;
    uint32_t flags; /* OH_FLAG_CRIT and OH_MESSAGE_NO_BONUSES. */
    /* The rest may be NULL. */
    const oh_record *data;
    const oh_curve *falloff;
    const oh_vec3 *from; /* For falloff and knockback. The default is the source. */
    const oh_knockback_def *knockback;
    const oh_time *delay;
} oh_hit_request;

typedef struct oh_hit_target {
    oh_unit_data *unit;
    const oh_vec3 *point;
    const oh_symbol *part;
} oh_hit_target;

/* Queues one container. *hits is NULL if there was none to send. False after an error. */
bool oh_hits_send(oh_world *world, const oh_hit_target *targets, uint32_t count, double amount,
                  const oh_hit_request *request, oh_hit_message **hits);
void oh_hit_init(oh_hit_message *hit, oh_message header, double amount);

/* Fills in all that follows its header and proc. */
OH_INLINE void oh_hit_complete(oh_hit_message *hit)
{
    hit->base = hit->outgoing = hit->sum.start = hit->message.amount;
    hit->message.subject = OH_NONE;
    hit->falloff = hit->sum.multiply = 1;
    hit->sum.add = 0;
    hit->sum.buckets = NULL;
    hit->pools = NULL;
    hit->details = NULL;
    hit->notes = NULL;
    hit->count = 1;
    hit->broken = 0;
}

OH_INLINE void oh_hit_address(oh_hit_message *hit, double amount, const oh_hit_request *request)
{
    hit->message.source = request->source;
    hit->message.def = request->via;
    hit->message.tags = request->tags;
    hit->message.amount = amount;
    hit->message.flags = request->flags;
    hit->proc = request->proc;
}

/* Queues one hit that has none of the request's optional parts, and whose result nobody will ask for. Most turn out to
 * be unheard, so the rest of it is filled in only when it is delivered. */
OH_INLINE void oh_hit_send_bare(oh_world *world, oh_unit_data *target, double amount, const oh_hit_request *request)
{
    oh_hit_message *hit;
    if (OH_UNLIKELY(world->log.explains)) {
        oh_hit_request copy = *request;
        oh_hits_send(world, &(oh_hit_target){.unit = target}, 1, amount, &copy, &hit);
        return;
    }
    hit = (oh_hit_message *)oh_post(world, OH_MODIFY_OUTGOING_DAMAGE, target, sizeof *hit);
    if (OH_LIKELY(hit)) {
        oh_hit_address(hit, amount, request);
        hit->message.flags |= OH_MESSAGE_BARE;
    }
}

/* Runs one complete hit that has no details, from stage 1. */
void oh_hit_deliver_one(oh_world *world, oh_hit_message *hit);
/* Runs a container from stage 1, or one waiting hit from stage 2. */
void oh_hits_deliver(oh_world *world, oh_hit_message *hits);
oh_hit_details *oh_hit_details_edit(oh_world *world, oh_hit_message *hit);

/* Two numbers below this have a finite sum and product, even with a third. */
#define OH_FAR_FROM_OVERFLOW 1e100

/* Whether it is finite and has no minus sign, in one comparison. */
OH_INLINE bool oh_is_plain_amount(double amount)
{
    uint64_t bits;
    memcpy(&bits, &amount, sizeof bits);
    return bits >> 52 < 0x7ff;
}

#define OH_TARGET_STAGES (OH_IN(RECEIVE_HIT) | OH_IN(MODIFY_INCOMING_DAMAGE) | OH_IN(RESOLVE_DAMAGE))
#define OH_ATTACKER_STAGES (OH_IN(MODIFY_OUTGOING_DAMAGE) | OH_IN(BEFORE_DAMAGE))

/* Stage 6 for a living target, if no formula follows its first pool and that survives. False, having done nothing, if
 * not. */
OH_INLINE bool oh_hit_subtract(const oh_world *world, oh_unit_data *target, double amount)
{
    size_t pool = target->first_pool;
    /* The pool is seldom in the same cache line as its index, so the two are fetched side by side. */
    OH_PREFETCH(&target->cells[world->usual_pool]);
    if (OH_UNLIKELY(pool == OH_NONE || oh_attribute_is_followed(world, target, (uint32_t)pool)))
        return false;
    double left = target->cells[pool] - amount;
    if (OH_UNLIKELY(!(amount >= 0 && left > 0)))
        return false;
    target->cells[pool] = left;
    return true;
}

/* Whether no log shows a hit from this source, and no rule of the source's edits it. */
OH_INLINE bool oh_hit_leaves_plainly(const oh_world *world, const oh_unit_data *source)
{
    return !(source && source->heard & OH_ATTACKER_STAGES) &&
           OH_LIKELY(!(world->log.wanted & (OH_EVENT_BIT(OH_EVENT_HIT) | OH_EVENT_BIT(OH_EVENT_RAISED))));
}

/* The short way through stages 2 to 6 for such a hit, when its turn has come: with no rules but fixed edits, it may be
 * one subtraction. Sets what it dealt. False, having done nothing, for any other. */
OH_INLINE bool oh_hit_drain_plainly(oh_world *world, oh_unit_data *target, double amount, double *dealt)
{
    if (!(target->heard & OH_TARGET_STAGES))
        return OH_LIKELY(oh_is_alive(target)) && oh_hit_subtract(world, target, *dealt = amount);
    *dealt = oh_fixed_edit_apply(target->incoming, amount);
    bool drained = (target->heard & OH_TARGET_STAGES) == OH_IN(MODIFY_INCOMING_DAMAGE) && amount >= 0 &&
                   amount<OH_FAR_FROM_OVERFLOW && * dealt> 0 && oh_is_alive(target) &&
                   oh_work_is_routine(world, target->incoming_cost) && oh_hit_subtract(world, target, *dealt);
    world->work += drained ? target->incoming_cost : 0;
    return drained;
}

/* Whether stage 7 of such a hit may have anything to do. */
OH_INLINE bool oh_target_reacts(const oh_unit_data *target)
{
    return target->heard & OH_IN(ON_DAMAGED);
}

OH_INLINE bool oh_source_reacts(const oh_unit_data *source, double proc)
{
    return source && source->heard & OH_IN(ON_HIT) && proc > 0;
}

OH_INLINE bool oh_hit_has_reactions(const oh_unit_data *target, const oh_unit_data *source, double proc)
{
    return oh_target_reacts(target) || oh_source_reacts(source, proc);
}

/* dispatch.c: stage 7, for a hit that was drained plainly and has only its header, proc and `dealt` so far. */
void oh_hit_react_plainly(oh_world *world, oh_hit_message *hit);

/* hit_edits.c: what rules do to a hit. False after an error. */
bool oh_hit_add_term_fully(oh_world *world, oh_hit_message *hit, oh_term_kind operation, double value,
                           const oh_bucket *bucket);

OH_INLINE bool oh_hit_add_term(oh_world *world, oh_hit_message *hit, oh_term_kind operation, double value,
                               const oh_bucket *bucket)
{
    double add = hit->sum.add + (operation == OH_TERM_ADD ? value : 0);
    double multiply = hit->sum.multiply * (operation == OH_TERM_ADD ? 1 : value);
    double amount = (hit->sum.start + add) * multiply;
    if (bucket || OH_UNLIKELY(hit->sum.buckets || hit->details || hit->message.flags & OH_MESSAGE_EXPLAINED ||
                              !(amount > 0 && amount < INFINITY)))
        return oh_hit_add_term_fully(world, hit, operation, value, bucket);
    hit->sum.add = add;
    hit->sum.multiply = multiply;
    hit->message.amount = amount;
    if (hit->message.trigger != OH_MODIFY_INCOMING_DAMAGE)
        hit->outgoing = amount;
    return true;
}

void oh_hit_work_out(oh_hit_message *hit);

/* Call it before reading the amount in a stage that adds and scales, and when that stage ends. */
OH_INLINE void oh_amount_catch_up(oh_message *message)
{
    if (OH_UNLIKELY(message->flags & OH_MESSAGE_STALE))
        oh_hit_work_out((oh_hit_message *)message);
}

void oh_hit_set_amount(oh_world *world, oh_hit_message *hit, double amount);
void oh_hit_set_crit(oh_world *world, oh_hit_message *hit, bool crit);
void oh_hit_add_tag(oh_world *world, oh_hit_message *hit, uint32_t tag);
void oh_hit_cancel(oh_world *world, oh_hit_message *hit);
double oh_hit_absorb(oh_world *world, oh_hit_message *hit, uint32_t pool);
void oh_hit_note_taken(oh_world *world, oh_hit_message *hit, uint32_t pool, double taken, oh_term_kind as);

/* Stage 6 or an absorb: takes up to `amount` from one pool, and returns what it took. */
OH_INLINE double oh_hit_take(oh_world *world, oh_hit_message *hit, uint32_t pool, double amount, oh_term_kind as)
{
    double held = hit->message.target->cells[pool];
    double taken = amount < held ? amount : held;
    if (taken == 0)
        return 0;
    oh_pool_store(world, hit->message.target, pool, held - taken);
    hit->message.dealt += taken;
    if (OH_UNLIKELY(taken == held || hit->message.flags & OH_MESSAGE_EXPLAINED))
        oh_hit_note_taken(world, hit, pool, taken, as);
    return taken;
}

void oh_hit_hold(oh_world *world, oh_hit_message *hit, oh_time time);
void oh_hit_defer(oh_world *world, oh_hit_message *hit);
void oh_hit_redirect(oh_world *world, oh_hit_message *hit, oh_unit_data *unit);

/* hit_terms.c */
/* Records a term from the running rule, if the hit is explained. */
const oh_note *oh_hit_note(oh_world *world, oh_hit_message *hit, oh_term term, const oh_bucket *bucket);
/* The terms in the order in which they take effect, with all their text in `arena`. */
oh_explanation oh_hit_explain(oh_world *world, const oh_hit_message *hit, oh_arena *arena);

#endif
