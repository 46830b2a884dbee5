/* A message that waits beyond its cause is kept by names, so that snapshots, saves and reloads need only copy it. */
#include "world/codec.h"
#include "world/formulas.h"

static void code_fields(oh_codec *codec, const oh_layout *layout, oh_value **values)
{
    oh_world *world = codec->world;
    uint32_t count = oh_code_length(codec, *values ? layout->count : 0);
    if (codec->in && count) {
        *values = oh_take(world, &world->messages, layout->count * sizeof **values);
        for (uint32_t i = 0; *values && i < layout->count; i++)
            (*values)[i] = oh_data_read(layout, NULL, i);
    }
    for (uint32_t i = 0; *values && i < count; i++) {
        const char *name = codec->out ? layout->fields[i].name : NULL;
        oh_value value = codec->out ? (*values)[i] : OH_NIL;
        oh_code_text(codec, &name);
        oh_code_value(codec, &value);
        uint32_t index = codec->in && name ? oh_layout_find(layout, name) : OH_NONE;
        if (index != OH_NONE && oh_type_fits(value.type, layout->fields[index].type))
            (*values)[index] = value;
    }
}

static const oh_bucket *code_bucket(oh_codec *codec, const oh_bucket *bucket)
{
    const oh_symbol *symbol = oh_code_name(codec, bucket ? bucket->name : NULL, OH_MEANS_BUCKET);
    if (codec->out)
        return bucket;
    return symbol ? symbol->bucket : NULL;
}

static void code_sum(oh_codec *codec, oh_hit_sum *sum)
{
    oh_code_amount(codec, &sum->start);
    oh_code_number(codec, &sum->add);
    oh_code_number(codec, &sum->multiply);
    const oh_score *score = codec->out ? oh_hit_sum_score(sum) : NULL;
    uint32_t count = oh_code_length(codec, score ? score->count : 0);
    for (uint32_t i = 0; i < count; i++) {
        oh_tally tally = score ? score->tallies[i] : (oh_tally){0};
        bool adds = tally.operation == OH_TERM_ADD;
        tally.bucket = code_bucket(codec, tally.bucket);
        oh_code_flag(codec, &adds);
        oh_code_number(codec, &tally.value);
        if (codec->in)
            oh_hit_sum_add(codec->world, sum, adds ? OH_TERM_ADD : OH_TERM_MULTIPLY, tally.value, tally.bucket, NULL);
    }
}

static void code_knockback(oh_codec *codec, oh_hit_message *hit)
{
    oh_knockback *knockback = hit->details->knockback;
    bool present = knockback && !(knockback->message.flags & OH_FLAG_CANCELLED);
    oh_code_flag(codec, &present);
    if (!present)
        return;
    oh_knockback_def def = {0};
    if (codec->out && knockback)
        def = (oh_knockback_def){knockback->direction, knockback->distance, knockback->height, knockback->duration,
                                 knockback->kind};
    oh_code_vec3(codec, &def.direction);
    oh_code_number(codec, &def.distance);
    oh_code_amount(codec, &def.height);
    oh_code_time(codec, &def.duration);
    oh_code_text(codec, &def.kind);
    if (codec->in)
        hit->details->knockback =
            oh_knockback_make(codec->world, hit->message.target, hit->message.source, hit->message.def, &def, NULL);
}

static void code_details(oh_codec *codec, oh_hit_details *details)
{
    oh_code_time(codec, &details->delay);
    oh_code_flag(codec, &details->has_point);
    if (details->has_point)
        oh_code_vec3(codec, &details->point);
    const oh_symbol *part = oh_code_name(codec, details->part ? details->part->name : NULL, OH_MEANS_HITBOX);
    uint64_t identity = details->after.rule ? details->after.rule->identity : 0;
    uint64_t serial = oh_id_serial(details->after.instance);
    oh_code_word(codec, &identity);
    oh_code_serial(codec, &serial);
    uint32_t count = 0;
    const oh_link *next = details->aimed_at;
    for (const oh_link *link = next; link; link = link->parent)
        count++;
    for (count = oh_code_length(codec, count); count; count--) {
        oh_link link = codec->out && next ? *next : (oh_link){.parent = details->aimed_at};
        next = link.parent;
        oh_code_serial(codec, &link.owner);
        if (codec->in)
            details->aimed_at = oh_duplicate(codec->world, &codec->world->messages, &link, sizeof link);
    }
    if (codec->out)
        return;
    const oh_rule *rule = identity ? oh_rules_rule(codec->world->rules, identity) : NULL;
    details->part = part;
    details->after = (oh_listener){serial << OH_SLOT_BITS, rule, OH_RECEIVE_HIT, rule ? rule->order : 0};
}

static void code_hit(oh_codec *codec, oh_hit_message *hit)
{
    const uint32_t kept_flags = OH_FLAG_CRIT | OH_MESSAGE_NO_BONUSES;
    uint32_t flags = hit->message.flags & kept_flags;
    oh_code_count(codec, &flags, kept_flags);
    oh_code_amount(codec, &hit->base);
    oh_code_amount(codec, &hit->message.amount);
    oh_code_amount(codec, &hit->proc);
    oh_code_amount(codec, &hit->falloff);
    oh_code_ids(codec, &hit->message.tags, OH_MEANS_TAG);
    oh_code_ids(codec, &hit->pools, OH_MEANS_POOL);
    code_fields(codec, &codec->world->rules->hit_fields, &hit->message.fields);
    code_sum(codec, &hit->sum);
    code_details(codec, hit->details);
    code_knockback(codec, hit);
    if (codec->in) {
        hit->message.flags = flags & kept_flags;
        hit->outgoing = hit->message.amount;
    }
}

static void code_note(oh_codec *codec, oh_note *note)
{
    uint32_t numbers[] = {(uint32_t)note->term.kind, (uint32_t)note->term.reason, (uint32_t)note->term.line};
    oh_code_count(codec, &numbers[0], OH_TERM_KIND_COUNT - 1);
    oh_code_count(codec, &numbers[1], OH_REASON_COUNT - 1);
    oh_code_count(codec, &numbers[2], INT32_MAX);
    oh_code_number(codec, &note->term.value);
    oh_code_text(codec, &note->term.origin);
    oh_code_text(codec, &note->term.stage);
    oh_code_text(codec, &note->term.file);
    note->bucket = code_bucket(codec, note->bucket);
    note->stage = OH_MODIFY_OUTGOING_DAMAGE;
    note->term.kind = (int32_t)numbers[0];
    note->term.reason = (int32_t)numbers[1];
    note->term.line = (int32_t)numbers[2];
    note->term.subject = note->bucket ? note->bucket->name : NULL;
}

static bool store(oh_world *world, oh_vec *vec)
{
    bool stored = !world->bytes.failed && oh_vec_set_bytes(world, vec, world->bytes.bytes, world->bytes.size);
    oh_text_clear(&world->bytes);
    return stored || oh_out_of_memory(world);
}

oh_instance_data *oh_pending_make(oh_world *world, const oh_message *message, oh_time wait)
{
    bool is_hit = message->trigger == OH_RECEIVE_HIT;
    oh_instance_data *pending = oh_hidden_create(world, OH_KIND_PENDING, message->target,
                                                 &(oh_origin){.source = message->source, .via = message->def});
    if (!pending) {
        oh_log_fault(world, message->def, NULL, message->def ? message->def->place : (oh_place){0});
        return NULL;
    }
    oh_pending_part *part = OH_PART(world, pending, oh_pending_part);
    oh_codec codec = {.world = world, .out = &world->bytes, .units = &part->units};
    oh_message *writable = (oh_message *)message; /* The codec only reads it. */
    oh_text_clear(&world->bytes);
    oh_code_name(&codec, is_hit ? NULL : world->rules->triggers[message->trigger].name, 0);
    if (is_hit)
        code_hit(&codec, (oh_hit_message *)writable);
    else
        code_fields(&codec, oh_message_layout(world, message), &writable->fields);
    store(world, &part->message);
    for (const oh_note *note = is_hit ? ((const oh_hit_message *)message)->notes : NULL; note; note = note->earlier) {
        oh_note copy = *note;
        code_note(&codec, &copy);
    }
    store(world, &part->terms);
    pending->expires = oh_time_after(oh_now(world), wait);
    oh_timer_update(world, pending);
    return pending;
}

static void read_notes(oh_world *world, oh_vec terms, oh_hit_message *hit)
{
    oh_reader in = oh_reader_over(oh_vec_items(world, terms), terms.count);
    oh_codec codec = {.world = world, .in = &in};
    for (const oh_note **link = &hit->notes; in.next < in.end;) {
        oh_note *note = oh_duplicate(world, &world->messages, &(oh_note){0}, sizeof *note);
        if (!note)
            return;
        code_note(&codec, note);
        *link = note;
        link = &note->earlier;
    }
    if (hit->notes && !in.failed)
        hit->message.flags |= OH_MESSAGE_EXPLAINED;
}

/* NULL if a reload deleted its event. */
static oh_message *unpack(oh_world *world, oh_instance_data *pending)
{
    oh_pending_part *part = OH_PART(world, pending, oh_pending_part);
    oh_reader in = oh_reader_over(oh_vec_items(world, part->message), part->message.count);
    oh_codec codec = {.world = world, .in = &in, .units = &part->units};
    const char *name = oh_read_string(&in);
    const oh_symbol *signal = oh_rules_find(world->rules, name, OH_MEANS_SIGNAL);
    oh_hit_message *hit = *name && !signal ? NULL : oh_take(world, &world->messages, sizeof *hit);
    if (!hit)
        return NULL;
    oh_hit_init(hit,
                (oh_message){.chain = oh_chain_kept(world, pending),
                             .target = oh_owner(world, pending),
                             .source = oh_unit_or_none(world, pending->source),
                             .def = pending->via,
                             .trigger = signal ? signal->trigger : OH_RECEIVE_HIT,
                             .cause = world->log.wanted ? oh_log_cause(world) : -1},
                0);
    if (signal) {
        code_fields(&codec, oh_message_layout(world, &hit->message), &hit->message.fields);
    } else if (oh_hit_details_edit(world, hit)) {
        code_hit(&codec, hit);
        if (world->log.explains)
            read_notes(world, part->terms, hit);
    }
    return in.failed || world->status ? NULL : &hit->message;
}

static oh_message *release(oh_world *world, oh_instance_data *pending)
{
    oh_message *message = oh_is_removed(pending) ? NULL : unpack(world, pending);
    oh_instance_end(world, pending, OH_REASON_REMOVED);
    if (message)
        oh_queue_push(world, message);
    return message;
}

void oh_pending_release(oh_world *world, oh_instance_data *pending)
{
    release(world, pending);
}

/* It still goes through the queue, so that the log shows what became of it. */
void oh_pending_cancel(oh_world *world, oh_instance_data *pending)
{
    oh_hit_message *hit = (oh_hit_message *)release(world, pending);
    if (hit && hit->message.trigger == OH_RECEIVE_HIT) {
        hit->details->knockback = NULL;
        oh_hit_cancel(world, hit);
    }
}

void oh_pending_bury(oh_world *world, oh_instance_data *pending)
{
    oh_pending_part *part = OH_PART(world, pending, oh_pending_part);
    for (uint32_t i = 0; i < part->units.count; i++)
        oh_unit_let_go(world, OH_VEC_ITEMS(world, part->units, uint32_t)[i]);
    oh_vec_free(world, &part->units);
    oh_vec_free(world, &part->message);
    oh_vec_free(world, &part->terms);
}
