/* Random streams are counters, hashed with the seed, the unit and the rule, so that no stream shifts another. */
#include "core/hash.h"
#include "world/messages.h"

static oh_stream *running_stream(oh_world *world)
{
    oh_vec *streams = &world->frame->scope.owner->streams;
    uint64_t identity = world->frame->rule->identity;
    bool found;
    uint32_t place = oh_ids_place(world, *streams, sizeof(oh_stream), identity, &found);
    if (found)
        return &OH_VEC_ITEMS(world, *streams, oh_stream)[place];
    oh_stream *stream = OH_VEC_INSERT(world, streams, oh_stream, place);
    if (stream)
        *stream = (oh_stream){.identity = identity};
    return stream;
}

static double draw(oh_world *world, oh_stream *stream)
{
    uint64_t key = oh_hash_mix(world->state.is.seed, stream ? oh_id_serial(world->frame->scope.owner->id) : 0);
    uint64_t bits = stream ? oh_hash_mix(oh_hash_mix(key, stream->identity), stream->draws++)
                           : oh_hash_mix(key, world->state.is.host_draws++);
    return (double)(bits >> 11) * 0x1p-53;
}

double oh_random(oh_world *world)
{
    return draw(world, world->frame ? running_stream(world) : NULL);
}

/* The long-run rate when the nth try since a success has a chance of n * step. */
static double rate_of(double step)
{
    double tries = 0;
    double unsuccessful = 1;
    for (int n = 1; unsuccessful > 1e-17; n++) {
        tries += unsuccessful;
        unsuccessful *= 1 - n * step;
    }
    return 1 / tries;
}

static double even_step(oh_world *world, double chance)
{
    /* The series is long for a small chance, where its limit is close enough. */
    if (chance < 0.002) {
        double tries = 1 / chance + 1.0 / 3;
        return OH_PI / 2 / (tries * tries);
    }
    uint64_t bits;
    memcpy(&bits, &chance, sizeof bits);
    size_t slot = oh_hash_mix(0, bits) % OH_COUNT(world->even_steps);
    if (world->even_steps[slot].chance != chance) {
        double low = chance * chance;
        double high = oh_min(chance, 2 * low);
        for (int i = 0; i < 40; i++)
            *(rate_of((low + high) / 2) < chance ? &low : &high) = (low + high) / 2;
        world->even_steps[slot].chance = chance;
        world->even_steps[slot].step = high;
    }
    return world->even_steps[slot].step;
}

bool oh_roll(oh_world *world, double chance, bool even)
{
    if (chance <= 0 || chance >= 1 || world->state.is.is_view)
        return chance >= 1;
    if (world->rolls != OH_ROLLS_FAIR)
        return world->rolls == OH_ROLLS_SUCCEED;
    oh_stream *stream = world->frame ? running_stream(world) : NULL;
    if (!even || !stream)
        return draw(world, stream) < chance;
    bool success = draw(world, stream) < (double)++stream->misses * even_step(world, chance);
    if (success)
        stream->misses = 0;
    return success;
}

double oh_chance_with_luck(double chance, double luck)
{
    double rolls = 1 + oh_min(floor(fabs(luck)), 1e9);
    if (rolls == 1 || chance <= 0 || chance >= 1)
        return chance;
    double each = luck > 0 ? 1 - chance : chance;
    double every = 1;
    for (uint32_t left = (uint32_t)rolls; left; left >>= 1, each *= each)
        if (left & 1)
            every *= each;
    /* Luck never makes a roll certain, so force_rolls still decides it. */
    return oh_max(0x1p-60, oh_min(luck > 0 ? 1 - every : every, 1 - 0x1p-53));
}
