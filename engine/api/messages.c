/* Public calls that send hits, heals, knockbacks, events, cues and contacts. */
#include "api/api.h"

static const oh_hit_def standard_hit = {.proc = 1, .bonuses = true};

oh_hit_def oh_default_hit_def(void)
{
    return standard_hit;
}

static oh_status check_time(oh_world *world, const char *name, oh_time time)
{
    return time >= 0 ? OH_OK : oh_api_reject(world, OH_BAD_ARGUMENT, "'%s' must not be negative", name);
}

static oh_status check_knockback(oh_world *world, const oh_knockback_def *def)
{
    OH_TRY(oh_api_point(world, &def->direction));
    OH_TRY(oh_api_number(world, "distance", OH_RANGE_FINITE, def->distance));
    OH_TRY(oh_api_number(world, "height", OH_RANGE_NOT_NEGATIVE, def->height));
    return check_time(world, "duration", def->duration);
}

static oh_status read_falloff(oh_world *world, const oh_falloff_def *def, oh_hit_request *request)
{
    OH_TRY(oh_api_point(world, &def->from));
    OH_TRY(oh_api_list(world, def->keys, def->key_count, "falloff's keys"));
    bool sound = def->key_count > 0;
    for (uint32_t i = 0; i < def->key_count; i++)
        sound &= isfinite(def->keys[i].x) && isfinite(def->keys[i].y) && (!i || def->keys[i].x > def->keys[i - 1].x);
    if (!sound)
        return oh_api_reject(world, OH_BAD_ARGUMENT, "a falloff needs one finite key or more, with x rising");
    request->falloff =
        oh_duplicate(world, &world->messages, &(oh_curve){def->keys, def->key_count, false}, sizeof(oh_curve));
    request->from = &def->from;
    return world->status;
}

static oh_status read_rare_options(oh_world *world, const oh_hit_def *def, oh_hit_request *request,
                                   oh_hit_target *target)
{
    OH_TRY(check_time(world, "delay", def->delay));
    OH_TRY(oh_api_point(world, def->point));
    OH_TRY(oh_api_part(world, def->part, &target->part));
    OH_TRY(oh_api_record(world, def->data, def->data_count, &request->data));
    OH_TRY(oh_api_list(world, def->pools, def->pool_count, "pools"));
    if (def->knockback)
        OH_TRY(check_knockback(world, def->knockback));
    if (def->falloff)
        OH_TRY(read_falloff(world, def->falloff, request));
    oh_id_list *pools = def->pool_count
                            ? oh_take(world, &world->messages, sizeof *pools + def->pool_count * sizeof pools->ids[0])
                            : NULL;
    for (uint32_t i = 0; pools && i < def->pool_count; i++)
        OH_TRY(oh_api_pool(world, def->pools[i], &pools->ids[i]));
    if (pools)
        pools->count = def->pool_count;
    request->pools = pools;
    request->knockback = def->knockback;
    request->delay = def->delay ? &def->delay : NULL;
    target->point = def->point;
    return world->status;
}

/* 0 if it has none. */
OH_INLINE uint64_t rare_options(const oh_hit_def *def)
{
    return (uint64_t)def->delay | (def->pool_count | def->data_count) | (uintptr_t)def->knockback |
           (uintptr_t)def->falloff | (uintptr_t)def->point | (uintptr_t)def->part;
}

OH_INLINE uint32_t flags_of(const oh_hit_def *def)
{
    return (def->crit ? OH_FLAG_CRIT : 0) | (def->bonuses ? 0 : OH_MESSAGE_NO_BONUSES);
}

/* `target` gets the point and the part. */
OH_INLINE oh_status read_hit(oh_world *world, double amount, const oh_hit_def *def, oh_hit_request *request,
                             oh_hit_target *target)
{
    *request = (oh_hit_request){.proc = 1};
    OH_TRY(oh_api_number(world, "amount", OH_RANGE_NOT_NEGATIVE, amount));
    if (!def)
        return OH_OK;
    OH_TRY(oh_api_unit_or_none(world, def->source, &request->source));
    OH_TRY(oh_api_number(world, "proc", OH_RANGE_NOT_NEGATIVE, def->proc));
    if (def->tag_count)
        OH_TRY(oh_api_tags(world, def->tags, def->tag_count, &request->tags));
    request->proc = def->proc;
    request->flags = flags_of(def);
    return rare_options(def) ? read_rare_options(world, def, request, target) : OH_OK;
}

static oh_hit result_of(oh_world *world, const oh_hit_message *hit)
{
    if (!hit || world->status)
        return (oh_hit){.flags = OH_FLAG_CANCELLED};
    oh_explanation explanation = oh_hit_explain(world, hit, &world->answers);
    return (oh_hit){hit->base,
                    hit->outgoing,
                    hit->message.amount,
                    hit->message.dealt,
                    explanation.terms,
                    explanation.term_count,
                    hit->message.flags & OH_PUBLIC_FLAGS};
}

/* Ends the cause that these hits began. They are NULL if they were dropped. */
static oh_status finish_hits(oh_world *world, const oh_hit_message *hits, uint32_t count, oh_hit *results)
{
    oh_world_run(world);
    if (results)
        oh_arena_clear(&world->answers);
    for (uint32_t i = 0; results && i < count; i++)
        results[i] = result_of(world, hits ? &hits[i] : NULL);
    oh_world_tidy(world);
    return world->status;
}

static oh_status send_hits(oh_world *world, const oh_hit_target *targets, uint32_t count, double amount,
                           const oh_hit_request *request, oh_hit *results)
{
    oh_hit_message *hits;
    if (!oh_hits_send(world, targets, count, amount, request, &hits))
        return oh_api_decline(world, OH_REASON_ERROR);
    return finish_hits(world, hits, count, results);
}

/* With nothing else under way, a hit of its own need not wait in the queue. */
OH_INLINE void address_own_hit(oh_world *world, oh_hit_message *hit, oh_unit_data *unit, double amount,
                               const oh_hit_request *request)
{
    oh_message_init(world, &hit->message, NULL, OH_MODIFY_OUTGOING_DAMAGE, unit);
    oh_hit_address(hit, amount, request);
    world->message_count = world->hit_count = 1;
}

OH_INLINE bool may_skip_the_queue(const oh_world *world, const oh_hit_def *def)
{
    return !(world->log.explains || world->long_ways || (def && rare_options(def)));
}

/* The whole of a hit that leaves plainly, if nothing answers it. False, having done nothing, if not. */
OH_INLINE bool land_unheard(oh_world *world, oh_unit_data *unit, double amount, uint32_t flags, oh_hit *result)
{
    double dealt;
    if (oh_target_reacts(unit) || !oh_hit_drain_plainly(world, unit, amount, &dealt))
        return false;
    if (result)
        *result = (oh_hit){amount, amount, dealt, dealt, .flags = flags & OH_PUBLIC_FLAGS};
    return true;
}

OH_INLINE bool leaves_unheard(const oh_world *world, const oh_hit_request *request)
{
    return oh_hit_leaves_plainly(world, request->source) && !oh_source_reacts(request->source, request->proc);
}

static OH_NOINLINE oh_status damage_carefully(oh_world *world, oh_unit target, double amount, const oh_hit_def *def,
                                              oh_hit *result)
{
    oh_hit_target one = {0};
    oh_hit_request request;
    OH_TRY(oh_api_unit(world, target, &one.unit));
    OH_TRY(read_hit(world, amount, def, &request, &one));
    if (!may_skip_the_queue(world, def))
        return send_hits(world, &one, 1, amount, &request, result);
    if (leaves_unheard(world, &request) && land_unheard(world, one.unit, amount, request.flags, result))
        return oh_api_finish(world);
    oh_hit_message hit;
    address_own_hit(world, &hit, one.unit, amount, &request);
    oh_hit_complete(&hit);
    oh_hit_deliver_one(world, &hit);
    return finish_hits(world, &hit, 1, result);
}

/* The request of a hit that has no tags and no rare options. */
OH_INLINE oh_hit_request ordinary_request(const oh_hit_def *def, oh_unit_data *source)
{
    return (oh_hit_request){.source = source, .proc = def->proc, .flags = flags_of(def)};
}

static OH_NOINLINE oh_status damage_at_once(oh_world *world, oh_unit_data *unit, double amount, const oh_hit_def *def,
                                            oh_unit_data *source)
{
    oh_hit_message hit;
    oh_hit_request request = ordinary_request(def, source);
    if (OH_UNLIKELY(!oh_range_allows(OH_RANGE_NOT_NEGATIVE, amount)))
        return damage_carefully(world, (oh_unit){unit->id}, amount, def, NULL);
    address_own_hit(world, &hit, unit, amount, &request);
    oh_hit_complete(&hit);
    oh_hit_deliver_one(world, &hit);
    return oh_api_finish(world);
}

static OH_NOINLINE oh_status react_at_once(oh_world *world, oh_unit_data *unit, double amount, const oh_hit_def *def,
                                           oh_unit_data *source, double dealt)
{
    oh_hit_message hit;
    oh_hit_request request = ordinary_request(def, source);
    address_own_hit(world, &hit, unit, amount, &request);
    hit.message.dealt = dealt;
    oh_hit_react_plainly(world, &hit);
    return oh_api_finish(world);
}

OH_INLINE bool is_ordinary(const oh_hit_def *def)
{
    return !(rare_options(def) | def->tag_count) && oh_is_plain_amount(def->proc);
}

static OH_NOINLINE oh_status damage_heard(oh_world *world, oh_unit_data *unit, double amount, const oh_hit_def *def,
                                          oh_unit_data *source)
{
    double dealt;
    if ((source && source->heard & OH_ATTACKER_STAGES) || !oh_hit_drain_plainly(world, unit, amount, &dealt))
        return damage_at_once(world, unit, amount, def, source);
    if (oh_hit_has_reactions(unit, source, 1))
        return react_at_once(world, unit, amount, def, source, dealt);
    world->work = 0;
    return OH_OK;
}

static OH_NOINLINE oh_status damage_as_standard(oh_world *world, oh_unit target, double amount, oh_hit *hit)
{
    return oh_unit_damage(world, target, amount, &standard_hit, hit);
}

oh_status oh_unit_damage(oh_world *world, oh_unit target, double amount, const oh_hit_def *def, oh_hit *hit)
{
    OH_RECORDED(unit_damage, target, amount, def, hit);
    if (OH_UNLIKELY(!def))
        return damage_as_standard(world, target, amount, hit);
    oh_unit_data *unit;
    oh_unit_data *source;
    if (OH_UNLIKELY(!world || hit || world->shows_hits || !oh_api_finds(world, target, &unit) || !is_ordinary(def) ||
                    !oh_api_finds_or_none(world, def->source, &source)))
        return damage_carefully(world, target, amount, def, hit);
    if (OH_UNLIKELY((source && source->heard & (OH_ATTACKER_STAGES | OH_IN(ON_HIT))) ||
                    unit->heard & (OH_TARGET_STAGES | OH_IN(ON_DAMAGED)) || !oh_is_alive(unit) ||
                    !oh_hit_subtract(world, unit, amount)))
        return damage_heard(world, unit, amount, def, source);
    return OH_OK;
}

/* Returns how many hits at the front of a container were unheard, and so are done with. */
OH_INLINE uint32_t land_each_while_unheard(oh_world *world, oh_units targets, double amount, uint32_t flags,
                                           oh_hit *results)
{
    uint32_t done = 0;
    while (done < targets.count && land_unheard(world, oh_unit_at(world, oh_id_slot(targets.items[done].id)), amount,
                                                flags, results ? &results[done] : NULL))
        done++;
    return done;
}

static OH_NOINLINE uint32_t land_while_unheard(oh_world *world, oh_units targets, double amount, uint32_t flags,
                                               oh_hit *results)
{
    return results ? land_each_while_unheard(world, targets, amount, flags, results)
                   : land_each_while_unheard(world, targets, amount, flags, NULL);
}

oh_status oh_units_damage(oh_world *world, oh_units targets, double amount, const oh_hit_def *def, oh_hit *hits)
{
    OH_RECORDED(units_damage, targets, amount, def, hits);
    oh_hit_target common = {0};
    oh_hit_request request;
    OH_TRY(oh_api_world(world));
    if (targets.count && !targets.items)
        return oh_api_reject(world, OH_BAD_ARGUMENT, "the list of targets is NULL, but its count is %u", targets.count);
    OH_TRY(read_hit(world, amount, def, &request, &common));
    for (uint32_t i = 0; i < targets.count; i++)
        if (OH_UNLIKELY(!oh_unit_by_id(world, targets.items[i].id)))
            return oh_api_no_unit(world, targets.items[i]);
    bool plain = targets.count <= world->most.hits && may_skip_the_queue(world, def) && leaves_unheard(world, &request);
    uint32_t done = plain ? land_while_unheard(world, targets, amount, request.flags, hits) : 0;
    world->hit_count = done;
    oh_hit_target *rest = oh_take(world, &world->messages, (targets.count - done) * sizeof *rest);
    if (!rest)
        return world->status;
    for (uint32_t i = done; i < targets.count; i++) {
        rest[i - done] = common;
        rest[i - done].unit = oh_unit_at(world, oh_id_slot(targets.items[i].id));
    }
    return send_hits(world, rest, targets.count - done, amount, &request, hits ? hits + done : NULL);
}

oh_status oh_unit_heal(oh_world *world, oh_unit unit, double amount, const oh_heal_def *def, double *healed)
{
    OH_RECORDED(unit_heal, unit, amount, def, healed);
    oh_unit_data *data;
    oh_heal_request request = {.pool = OH_NONE};
    OH_TRY(oh_api_unit(world, unit, &data));
    OH_TRY(oh_api_number(world, "amount", OH_RANGE_NOT_NEGATIVE, amount));
    if (def) {
        OH_TRY(oh_api_unit_or_none(world, def->source, &request.source));
        OH_TRY(def->pool.id ? oh_api_pool(world, def->pool, &request.pool) : OH_OK);
        OH_TRY(oh_api_tags(world, def->tags, def->tag_count, &request.tags));
    }
    const oh_message *heal = oh_heal_send(world, data, amount, &request);
    oh_world_run(world);
    if (healed)
        *healed = heal ? heal->dealt : 0;
    return oh_api_finish(world);
}

oh_status oh_unit_knockback(oh_world *world, oh_unit unit, oh_unit source, const oh_knockback_def *def)
{
    OH_RECORDED(unit_knockback, unit, source, def);
    static const oh_knockback_def none;
    oh_unit_data *data;
    oh_unit_data *from;
    OH_TRY(oh_api_unit(world, unit, &data));
    OH_TRY(oh_api_unit_or_none(world, source, &from));
    OH_TRY(def ? check_knockback(world, def) : OH_OK);
    oh_knockback_send(world, oh_knockback_make(world, data, from, NULL, def ? def : &none, NULL));
    return oh_api_finish(world);
}

oh_status oh_unit_send(oh_world *world, oh_unit unit, oh_signal signal, const oh_send_def *def)
{
    OH_RECORDED(unit_send, unit, signal, def);
    oh_unit_data *data;
    const oh_record *fields = NULL;
    OH_TRY(oh_api_unit(world, unit, &data));
    const oh_symbol *name = oh_api_symbol(world, signal.id, OH_MEANS_SIGNAL, "event");
    if (!name)
        return OH_BAD_ARGUMENT;
    if (def) {
        OH_TRY(check_time(world, "delay", def->delay));
        OH_TRY(oh_api_record(world, def->fields, def->field_count, &fields));
    }
    return oh_api_conclude(world, oh_reason_of(oh_signal_send(world, data, NULL, name->trigger, fields,
                                                              def && def->delay ? &def->delay : NULL)));
}

oh_status oh_unit_cue(oh_world *world, oh_unit unit, const char *name, const oh_tag *tags, uint32_t tag_count)
{
    OH_RECORDED(unit_cue, unit, name, tags, tag_count);
    oh_unit_data *data;
    const oh_id_list *list;
    OH_TRY(oh_api_unit(world, unit, &data));
    if (!name)
        return oh_api_reject(world, OH_BAD_ARGUMENT, "the cue's name is NULL");
    OH_TRY(oh_api_tags(world, tags, tag_count, &list));
    oh_cue_raise(world, data, name, list, NULL, NULL, 0);
    return oh_api_finish(world);
}

static oh_status read_contact(oh_world *world, oh_unit target, const oh_vec3 *point, const char *part,
                              oh_hit_target *contact)
{
    OH_TRY(oh_api_unit(world, target, &contact->unit));
    contact->point = point ? point : &contact->unit->at;
    OH_TRY(oh_api_point(world, point));
    return oh_api_part(world, part, &contact->part);
}

oh_status oh_unit_contact(oh_world *world, oh_unit unit, oh_unit target, const oh_vec3 *point, const char *part)
{
    OH_RECORDED(unit_contact, unit, target, point, part);
    oh_unit_data *data;
    oh_hit_target contact;
    OH_TRY(oh_api_unit(world, unit, &data));
    OH_TRY(read_contact(world, target, point, part, &contact));
    oh_casts_contact(world, data, contact.unit, contact.point, contact.part);
    return oh_api_finish(world);
}

oh_status oh_instance_contact(oh_world *world, oh_instance projectile, oh_unit target, const oh_vec3 *point,
                              const char *part)
{
    OH_RECORDED(instance_contact, projectile, target, point, part);
    oh_instance_data *data;
    oh_hit_target contact;
    OH_TRY(oh_api_instance(world, projectile, &data));
    OH_TRY(read_contact(world, target, point, part, &contact));
    if (data->def->kind != OH_KIND_PROJECTILE)
        return oh_api_reject(world, OH_BAD_ARGUMENT, "%s is not a projectile", data->def->name);
    oh_projectile_reported(world, data, contact.unit, *contact.point, contact.part);
    return oh_api_finish(world);
}
