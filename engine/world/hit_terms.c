/* Explaining a hit. Its notes are fed again through the sums that made its amount. */
#include "world/hits.h"

const oh_note *oh_hit_note(oh_world *world, oh_hit_message *hit, oh_term term, const oh_bucket *bucket)
{
    if (!(hit->message.flags & OH_MESSAGE_EXPLAINED))
        return NULL;
    const oh_frame *frame = term.kind == OH_TERM_DRAIN ? NULL : world->frame;
    if (frame) {
        oh_place place = oh_frame_place(world, frame);
        term.origin = frame->rule->def->name;
        term.stage = frame->rule->key;
        term.file = place.file;
        term.line = place.line;
    }
    if (bucket)
        term.subject = bucket->name;
    oh_note *note = oh_take(world, &world->messages, sizeof *note);
    if (!note)
        return NULL;
    *note = (oh_note){.earlier = hit->notes, .bucket = bucket, .stage = hit->message.trigger, .term = term};
    return hit->notes = note;
}

typedef struct listing {
    oh_world *world;
    oh_arena *arena;
    oh_term *terms;
    uint32_t count;
    double total;
} listing;

OH_INLINE const char *copy_of(const listing *out, const char *text)
{
    size_t size = text ? strlen(text) + 1 : 0;
    char *copy = size ? oh_take(out->world, out->arena, size) : NULL;
    return copy ? memcpy(copy, text, size) : "";
}

static void list(listing *out, const oh_term *term)
{
    oh_term *listed = &out->terms[out->count++];
    *listed = *term;
    listed->origin = copy_of(out, term->origin);
    listed->stage = copy_of(out, term->stage);
    listed->subject = copy_of(out, term->subject);
    listed->file = copy_of(out, term->file);
    listed->total = out->total;
}

static OH_NOINLINE void list_terms(listing *out, const oh_note *const *notes, uint32_t count)
{
    oh_hit_sum whole = {.multiply = 1};
    for (uint32_t i = 0; i < count; i++) {
        const oh_term *term = &notes[i]->term;
        if (term->kind == OH_TERM_ADD || term->kind == OH_TERM_MULTIPLY)
            oh_hit_sum_add(out->world, &whole, (oh_term_kind)term->kind, term->value, notes[i]->bucket, notes[i]);
        else
            list(out, term);
    }
    oh_hit_sum running = {.start = out->total, .multiply = 1};
    for (int pass = 0; pass < 2; pass++) {
        oh_term_kind operation = pass ? OH_TERM_MULTIPLY : OH_TERM_ADD;
        for (uint32_t i = 0; i < count; i++) {
            oh_term term = notes[i]->term;
            if (term.kind != (int32_t)operation)
                continue;
            term.state = (int32_t)oh_score_state(oh_hit_sum_score(&whole), notes[i]->bucket, operation, notes[i]);
            if (term.state != OH_TERM_LOST)
                oh_hit_sum_add(out->world, &running, operation, term.value, notes[i]->bucket, NULL);
            out->total = oh_hit_sum_result(&running);
            list(out, &term);
        }
        /* So that no scale folds the adds again. */
        running = (oh_hit_sum){running.start, oh_hit_sum_fold(&running).add, 1};
    }
}

/* One (start + adds) * scales * falloff. */
OH_INLINE void list_sum(listing *out, const oh_note *const *notes, uint32_t count, double falloff)
{
    if (count)
        list_terms(out, notes, count);
    if (falloff != 1) {
        out->total *= falloff;
        list(out, &(oh_term){.kind = OH_TERM_FALLOFF, .value = falloff});
    }
    if (out->total < 0) {
        out->total = 0;
        list(out, &(oh_term){.kind = OH_TERM_BOUND});
    }
}

oh_explanation oh_hit_explain(oh_world *world, const oh_hit_message *hit, oh_arena *arena)
{
    enum { UNNOTED_TERMS = 3 }; /* The falloff and two floors. */
    oh_explanation explanation = {.value = hit->message.amount};
    if (!(hit->message.flags & OH_MESSAGE_EXPLAINED))
        return explanation;
    uint32_t count = 0;
    for (const oh_note *note = hit->notes; note; note = note->earlier)
        count++;
    const oh_note **notes = oh_take(world, &world->scratch, count * sizeof(const oh_note *));
    listing out = {world, arena, oh_take(world, arena, (count + UNNOTED_TERMS) * sizeof(oh_term)), 0, hit->base};
    if (!notes || !out.terms)
        return explanation;
    const oh_note *note = hit->notes;
    for (uint32_t i = count; i > 0 && note; note = note->earlier)
        notes[--i] = note;

    oh_status status = world->status;
    uint32_t incoming = 0;
    while (incoming < count && notes[incoming]->stage < OH_MODIFY_INCOMING_DAMAGE)
        incoming++;
    uint32_t resolved = incoming;
    while (resolved < count && notes[resolved]->stage == OH_MODIFY_INCOMING_DAMAGE)
        resolved++;
    list_sum(&out, notes, incoming, hit->falloff);
    list_sum(&out, notes + incoming, resolved - incoming, 1);
    for (uint32_t i = resolved; i < count; i++) {
        const oh_term *term = &notes[i]->term;
        if (term->kind == OH_TERM_SET)
            out.total = term->value;
        else if (term->kind == OH_TERM_ABSORB)
            out.total -= term->value;
        list(&out, term);
    }
    /* If memory ran out on the way, a bucket may be missing from the totals. */
    if (world->status != status)
        return explanation;
    explanation.terms = out.terms;
    explanation.term_count = out.count;
    return explanation;
}
