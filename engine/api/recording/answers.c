/* The answers of the host's space: written down with a hash of each question, and given again in a replay. */
#include "api/recording/tape.h"

#include "core/hash.h"
#include "world/space.h"

static const oh_datum *const vec3 = &oh_vec3_datum;

static uint32_t question(uint32_t trait, oh_vec3 first, oh_vec3 second)
{
    const double numbers[] = {first.x, first.y, first.z, second.x, second.y, second.z};
    uint64_t hash = trait;
    for (size_t i = 0; i < OH_COUNT(numbers); i++) {
        uint64_t bits;
        memcpy(&bits, &(double){numbers[i] + 0.0}, sizeof bits);
        hash = oh_hash_mix(hash, bits);
    }
    return (uint32_t)hash;
}

uint32_t oh_space_traits(const oh_space *space)
{
    return (space->overlap ? OH_HOST_OVERLAP : 0) | (space->trace ? OH_HOST_TRACE : 0) |
           (space->ground ? OH_HOST_GROUND : 0) | (space->has_room ? OH_HOST_ROOM : 0) |
           (space->moves_units ? OH_HOST_MOVES_UNITS : 0) | (space->detects_contacts ? OH_HOST_DETECTS_CONTACTS : 0);
}

static oh_space limited_to(uint32_t traits, oh_space all)
{
    return (oh_space){all.user,
                      traits & OH_HOST_OVERLAP ? all.overlap : NULL,
                      traits & OH_HOST_TRACE ? all.trace : NULL,
                      traits & OH_HOST_GROUND ? all.ground : NULL,
                      traits & OH_HOST_ROOM ? all.has_room : NULL,
                      (traits & OH_HOST_MOVES_UNITS) != 0,
                      (traits & OH_HOST_DETECTS_CONTACTS) != 0};
}

/* Returns where the answer starts. */
static uint32_t begin_answer(oh_listening_space *listener, uint32_t asked, uint32_t count)
{
    oh_write_count(&listener->answers, asked);
    uint32_t start = listener->answers.size;
    oh_write_count(&listener->answers, count);
    return start;
}

static bool note_surface(oh_listening_space *listener, uint32_t asked, bool found, const oh_surface *surface)
{
    uint32_t start = begin_answer(listener, asked, found);
    if (found && surface) {
        oh_datum_write(listener->world, &listener->answers, vec3, &surface->at);
        oh_datum_write(listener->world, &listener->answers, vec3, &surface->normal);
    }
    oh_write_length_before(&listener->answers, start);
    return found;
}

static uint32_t listen_to_overlap(void *user, oh_vec3 centre, double radius, oh_unit *units, uint32_t capacity)
{
    oh_listening_space *listener = user;
    uint32_t count = listener->host.overlap(listener->host.user, centre, radius, units, capacity);
    if (count > capacity)
        return count; /* The world asks again. */
    /* Without its repeats, the answer fits a replay's first question. */
    oh_sort_ids(&units->id, count);
    uint32_t start = begin_answer(listener, question(OH_HOST_OVERLAP, centre, (oh_vec3){radius}), count);
    for (uint32_t i = 0; i < count; i++)
        oh_datum_write(listener->world, &listener->answers, &oh_unit_datum,
                       oh_unit_by_id(listener->world, units[i].id) && (!i || units[i].id != units[i - 1].id)
                           ? &units[i]
                           : &(oh_unit){0});
    oh_write_length_before(&listener->answers, start);
    return count;
}

static oh_bool listen_to_trace(void *user, oh_vec3 from, oh_vec3 to, oh_surface *surface)
{
    oh_listening_space *listener = user;
    bool found = listener->host.trace(listener->host.user, from, to, surface);
    return note_surface(listener, question(OH_HOST_TRACE, from, to), found, surface);
}

static oh_bool listen_to_ground(void *user, oh_vec3 at, oh_surface *surface)
{
    oh_listening_space *listener = user;
    bool found = listener->host.ground(listener->host.user, at, surface);
    return note_surface(listener, question(OH_HOST_GROUND, at, (oh_vec3){0}), found, surface);
}

static oh_bool listen_to_room(void *user, oh_vec3 at, double radius, double height)
{
    oh_listening_space *listener = user;
    bool clear = listener->host.has_room(listener->host.user, at, radius, height);
    return note_surface(listener, question(OH_HOST_ROOM, at, (oh_vec3){radius, height}), clear, NULL);
}

oh_space oh_space_listening(oh_listening_space *listener)
{
    return limited_to(oh_space_traits(&listener->host),
                      (oh_space){listener, listen_to_overlap, listen_to_trace, listen_to_ground, listen_to_room});
}

/* In a true replay it is the very next. Under other rules, some questions are not asked and others are new. */
static bool find_answer(oh_answering_space *answerer, uint32_t asked, oh_reader *answer)
{
    enum { FARTHEST = 64 };
    oh_reader rest = answerer->answers;
    for (int i = 0; i < FARTHEST && rest.next < rest.end; i++) {
        bool matches = oh_read_count(&rest, UINT32_MAX) == asked;
        *answer = oh_read_block(&rest);
        if (matches) {
            answerer->answers = rest;
            return true;
        }
    }
    return false;
}

static bool read_surface(oh_answering_space *answerer, oh_reader answer, oh_surface *surface)
{
    if (!oh_read_count(&answer, 1))
        return false;
    oh_datum_read(answerer->reader, &answer, vec3, &surface->at);
    oh_datum_read(answerer->reader, &answer, vec3, &surface->normal);
    return true;
}

static uint32_t answer_overlap(void *user, oh_vec3 centre, double radius, oh_unit *units, uint32_t capacity)
{
    oh_answering_space *answerer = user;
    const oh_world *world = answerer->reader->world;
    oh_reader answer;
    uint32_t count = 0;
    if (find_answer(answerer, question(OH_HOST_OVERLAP, centre, (oh_vec3){radius}), &answer)) {
        for (uint32_t left = oh_read_length(&answer); left && count < capacity; left--) {
            oh_datum_read(answerer->reader, &answer, &oh_unit_datum, &units[count]);
            count += units[count].id != 0;
        }
        return count;
    }
    if (answerer->fallback.overlap)
        return answerer->fallback.overlap(answerer->fallback.user, centre, radius, units, capacity);
    for (uint32_t slot = 1; slot < world->state.units.used && count < capacity; slot++)
        if (oh_unit_at(world, slot)->id)
            units[count++].id = oh_unit_at(world, slot)->id;
    return count;
}

static oh_bool answer_trace(void *user, oh_vec3 from, oh_vec3 to, oh_surface *surface)
{
    oh_answering_space *answerer = user;
    oh_reader answer;
    if (find_answer(answerer, question(OH_HOST_TRACE, from, to), &answer))
        return read_surface(answerer, answer, surface);
    return answerer->fallback.trace && answerer->fallback.trace(answerer->fallback.user, from, to, surface);
}

static oh_bool answer_ground(void *user, oh_vec3 at, oh_surface *surface)
{
    oh_answering_space *answerer = user;
    oh_reader answer;
    if (find_answer(answerer, question(OH_HOST_GROUND, at, (oh_vec3){0}), &answer))
        return read_surface(answerer, answer, surface);
    *surface = (oh_surface){{at.x, at.y, 0}, {0, 0, 1}};
    return !answerer->fallback.ground || answerer->fallback.ground(answerer->fallback.user, at, surface);
}

static oh_bool answer_room(void *user, oh_vec3 at, double radius, double height)
{
    oh_answering_space *answerer = user;
    oh_reader answer;
    if (find_answer(answerer, question(OH_HOST_ROOM, at, (oh_vec3){radius, height}), &answer))
        return oh_read_count(&answer, 1) != 0;
    return !answerer->fallback.has_room || answerer->fallback.has_room(answerer->fallback.user, at, radius, height);
}

oh_space oh_space_answering(oh_answering_space *answerer, uint32_t traits)
{
    return limited_to(traits, (oh_space){answerer, answer_overlap, answer_trace, answer_ground, answer_room});
}
