/* What rules can do to a hit while it travels. */
#include "world/hits.h"

static bool is_incoming(const oh_hit_message *hit)
{
    return hit->message.trigger == OH_MODIFY_INCOMING_DAMAGE;
}

static double falloff_of(const oh_hit_message *hit)
{
    return is_incoming(hit) ? 1 : hit->falloff;
}

OH_NOINLINE void oh_hit_work_out(oh_hit_message *hit)
{
    double amount = oh_hit_sum_result(&hit->sum) * falloff_of(hit);
    hit->message.flags &= ~(uint32_t)OH_MESSAGE_STALE;
    hit->message.amount = amount > 0 ? amount : 0;
    if (!is_incoming(hit))
        hit->outgoing = hit->message.amount;
}

bool oh_hit_add_term_fully(oh_world *world, oh_hit_message *hit, oh_term_kind operation, double value,
                           const oh_bucket *bucket)
{
    double refused;
    if (!oh_hit_sum_try(world, &hit->sum, operation, value, bucket, falloff_of(hit), &refused))
        return oh_fail(world, OH_CODE_BAD_VALUE, "this would make the hit's amount %s", OH_NUMBER(refused));
    if (OH_UNLIKELY(hit->message.flags & OH_MESSAGE_EXPLAINED))
        oh_hit_note(world, hit, (oh_term){.kind = (int32_t)operation, .value = value}, bucket);
    /* A fold goes through every bucket, so it waits until the amount is wanted. */
    if (hit->sum.buckets)
        hit->message.flags |= OH_MESSAGE_STALE;
    else
        oh_hit_work_out(hit);
    return true;
}

void oh_hit_set_amount(oh_world *world, oh_hit_message *hit, double amount)
{
    amount = amount > 0 ? amount : 0;
    if (OH_UNLIKELY(hit->message.flags & OH_MESSAGE_EXPLAINED) && amount != hit->message.amount)
        oh_hit_note(world, hit, (oh_term){.kind = OH_TERM_SET, .value = amount}, NULL);
    hit->message.amount = amount;
}

void oh_hit_set_crit(oh_world *world, oh_hit_message *hit, bool crit)
{
    if (crit == (bool)(hit->message.flags & OH_FLAG_CRIT))
        return;
    hit->message.flags ^= OH_FLAG_CRIT;
    oh_hit_note(world, hit, (oh_term){.kind = OH_TERM_CRIT, .value = crit}, NULL);
}

void oh_hit_add_tag(oh_world *world, oh_hit_message *hit, uint32_t tag)
{
    const oh_id_list *old = hit->message.tags;
    uint32_t count = old ? old->count : 0;
    for (uint32_t i = 0; i < count; i++)
        if (old->ids[i] == tag)
            return;
    oh_id_list *tags = oh_id_list_make(&world->messages, count + 1);
    if (!tags) {
        oh_out_of_memory(world);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        tags->ids[i] = old->ids[i];
    tags->ids[count] = tag;
    hit->message.tags = tags;
}

void oh_hit_cancel(oh_world *world, oh_hit_message *hit)
{
    hit->message.flags |= OH_FLAG_CANCELLED;
    oh_hit_note(world, hit, (oh_term){.kind = OH_TERM_CANCEL}, NULL);
}

/* A pool shields if it is not the unit's last, and the hit goes on from it to another. */
static bool shields(const oh_hit_message *hit, uint32_t pool, oh_term_kind as)
{
    const oh_unit_def *kind = &hit->message.target->kind->unit;
    if (pool == kind->last_pool)
        return false;
    bool found = as == OH_TERM_ABSORB || !hit->pools || hit->pools->ids[hit->pools->count - 1] != pool;
    for (uint32_t i = 0; !found && i < kind->pools->count; i++)
        found = kind->pools->ids[i] == pool;
    return found;
}

static void break_pool(const oh_world *world, oh_hit_message *hit, uint32_t pool)
{
    hit->broken |= (uint64_t)1 << oh_pool_number(world->rules, pool);
    hit->message.flags |= OH_FLAG_SHIELD_BROKEN;
}

void oh_hit_note_taken(oh_world *world, oh_hit_message *hit, uint32_t pool, double taken, oh_term_kind as)
{
    if (hit->message.target->cells[pool] == 0 && shields(hit, pool, as))
        break_pool(world, hit, pool);
    oh_hit_note(world, hit,
                (oh_term){.kind = (int32_t)as, .value = taken, .subject = world->rules->attributes[pool].name}, NULL);
}

double oh_hit_absorb(oh_world *world, oh_hit_message *hit, uint32_t pool)
{
    if (!oh_is_alive(hit->message.target) || hit->message.flags & OH_FLAG_CANCELLED)
        return 0;
    double taken = oh_hit_take(world, hit, pool, hit->message.amount, OH_TERM_ABSORB);
    hit->message.amount -= taken;
    return taken;
}

static oh_hit_details *turn(oh_world *world, oh_hit_message *hit)
{
    oh_hit_details *details = oh_hit_details_edit(world, hit);
    if (details) {
        const oh_frame *frame = world->frame;
        details->after = (oh_listener){frame->scope.self->id, frame->rule, OH_RECEIVE_HIT, 0};
        hit->message.flags |= OH_MESSAGE_TURNED;
    }
    return details;
}

void oh_hit_hold(oh_world *world, oh_hit_message *hit, oh_time time)
{
    oh_hit_details *details = turn(world, hit);
    if (details) {
        details->turn = OH_TURN_HOLD;
        details->hold = time;
    }
}

void oh_hit_defer(oh_world *world, oh_hit_message *hit)
{
    oh_hit_details *details = turn(world, hit);
    if (details)
        details->turn = OH_TURN_DEFER;
}

void oh_hit_redirect(oh_world *world, oh_hit_message *hit, oh_unit_data *unit)
{
    const oh_link *earlier = hit->details ? hit->details->aimed_at : NULL;
    bool refused = unit == hit->message.target || !oh_is_alive(unit);
    for (const oh_link *link = earlier; link; link = link->parent)
        refused |= link->owner == oh_id_serial(unit->id);
    oh_hit_details *details = refused ? NULL : turn(world, hit);
    if (!details)
        return;
    oh_link link = {.parent = earlier, .owner = oh_id_serial(hit->message.target->id)};
    details->aimed_at = oh_duplicate(world, &world->messages, &link, sizeof link);
    details->turn = OH_TURN_REDIRECT;
    details->new_target = unit;
}
