/* An event is the same as one that was predicted if it is of the same sort and close in time. It need not be at the
 * very same time, since an input that arrives late shifts all that it sets off. */
#include "core/hash.h"
#include "net/client.h"

#define CLOSE_IN_TIME (OH_SECOND / 4)

/* These bound the time that matching takes. Past the first, events wait for the server. */
enum { MOST_PREDICTED = 1024, MOST_LIT = 4096, MOST_ITEMS = 100000, MOST_HELD = 32 << 20 };

static uint64_t cue_identity(const oh_event *event)
{
    return oh_hash_text(event->key, event->unit.id);
}

/* Not its amounts, nor a cue's variant: those may hang on what only the server knows. */
static uint64_t identity_of(const oh_event *event)
{
    uint64_t name = event->type == OH_EVENT_CUE ? cue_identity(event) : oh_hash_text(event->name, event->unit.id);
    return oh_hash_mix(oh_hash_mix(name, (uint64_t)event->type), event->flags & (OH_FLAG_STARTS | OH_FLAG_ENDS));
}

void oh_newsroom_free(oh_newsroom *room)
{
    for (uint32_t i = 0; i < room->predicted.count; i++)
        oh_text_free(&room->predicted.items[i].bytes);
    for (uint32_t i = 0; i < room->lit.count; i++)
        oh_text_free(&room->lit.items[i].bytes);
    OH_ARRAY_FREE(&room->arena.allocator, room->predicted);
    OH_ARRAY_FREE(&room->arena.allocator, room->lit);
    OH_ARRAY_FREE(&room->arena.allocator, room->candidates);
    OH_ARRAY_FREE(&room->arena.allocator, room->items);
    oh_text_free(&room->bytes);
    oh_arena_free(&room->arena);
}

void oh_newsroom_open(oh_newsroom *room)
{
    if (!room->taken && room->items.count < MOST_ITEMS && room->held < MOST_HELD)
        return;
    room->taken = false;
    room->items.count = 0;
    room->held = 0;
    oh_arena_clear(&room->arena);
}

void oh_newsroom_offer(oh_newsroom *room, const oh_event *event, bool reported)
{
    room->failed |= !OH_ARRAY_PUSH(&room->arena.allocator, room->candidates,
                                   (oh_candidate){*event, identity_of(event), 0, reported});
}

/* A copy that lasts as long as the items. */
static oh_event read_back(oh_newsroom *room, const oh_text *bytes, oh_time time)
{
    const void *copy = bytes->failed ? NULL : oh_arena_copy(&room->arena, bytes->bytes, bytes->size);
    oh_reader in = oh_reader_over(copy, copy ? bytes->size : 0);
    oh_event event = oh_net_event_read(&in, &room->arena);
    room->failed |= in.failed;
    room->held += bytes->size + (event.tag_count + event.field_count) * sizeof(oh_field);
    event.time = time;
    return event;
}

static void add_item(oh_newsroom *room, const oh_event *event, oh_news_kind kind, uint64_t key, uint64_t start)
{
    oh_text_clear(&room->bytes);
    oh_net_event_write(&room->bytes, event);
    oh_news_item item = {read_back(room, &room->bytes, event->time), key, start, kind};
    room->failed = room->failed || !OH_ARRAY_PUSH(&room->arena.allocator, room->items, item);
}

static oh_told told_of(oh_newsroom *room, const oh_event *event, uint64_t identity, uint64_t key)
{
    oh_told told = {identity, key, 0, event->instance.id, event->time, 0, {.allocator = room->arena.allocator}, true};
    oh_net_event_write(&told.bytes, event);
    return told;
}

#define KEEP(room, list, told)                                                                                         \
    (OH_ARRAY_PUSH(&(room)->arena.allocator, (room)->list, told) ||                                                    \
     (oh_text_free(&(told).bytes), (room)->failed = true))
#define ERASE(list, index)                                                                                             \
    (oh_text_free(&(list).items[index].bytes),                                                                         \
     memmove(&(list).items[index], &(list).items[(index) + 1], (--(list).count - (index)) * sizeof(oh_told)))

/* The start that an end belongs to: that of its own instance, or else the oldest of its cue. */
static uint32_t lit_for(const oh_newsroom *room, const oh_event *end)
{
    uint64_t identity = cue_identity(end);
    uint32_t found = room->lit.count;
    for (uint32_t i = room->lit.count; i-- > 0;) {
        if (room->lit.items[i].identity != identity)
            continue;
        found = i;
        if (room->lit.items[i].instance == end->instance.id)
            break;
    }
    return found;
}

/* Tells of an event for the first time. Returns an item with no key if it is a cue that cannot start or end. */
static oh_news_item play(oh_newsroom *room, const oh_event *event, oh_news_kind kind)
{
    oh_news_item item = {0};
    if (oh_is_cue_with(event, OH_FLAG_ENDS)) {
        uint32_t place = lit_for(room, event);
        if (place == room->lit.count)
            return item;
        item.start = room->lit.items[place].key;
        ERASE(room->lit, place);
    } else if (oh_is_cue_with(event, OH_FLAG_STARTS)) {
        if (room->lit.count == MOST_LIT)
            return item;
        oh_told lit = told_of(room, event, cue_identity(event), room->last_key + 1);
        (void)KEEP(room, lit, lit);
    }
    item.key = ++room->last_key;
    add_item(room, event, kind, item.key, item.start);
    return item;
}

/* Pairs each candidate that has no prediction yet with the nearest in time that is free. */
static void match(oh_newsroom *room, bool roughly)
{
    for (uint32_t i = 0; i < room->candidates.count; i++) {
        oh_candidate *candidate = &room->candidates.items[i];
        oh_time nearest = OH_FOREVER;
        if (candidate->told)
            continue;
        for (uint32_t j = 0; j < room->predicted.count; j++) {
            const oh_told *told = &room->predicted.items[j];
            oh_time apart = told->time > candidate->event.time ? told->time - candidate->event.time
                                                               : candidate->event.time - told->time;
            bool reserved = apart && !candidate->reported && told->time <= room->awaited_until;
            if (!told->matched && !reserved && told->identity == candidate->identity && apart < nearest &&
                apart <= (roughly ? CLOSE_IN_TIME + (told->time < candidate->event.time ? told->grace : 0) : 0)) {
                nearest = apart;
                candidate->told = j + 1;
            }
        }
        if (candidate->told)
            room->predicted.items[candidate->told - 1].matched = true;
    }
}

static void follow_up(oh_newsroom *room, oh_told *told, const oh_event *event, bool reported)
{
    if (reported || told->instance != event->instance.id)
        add_item(room, event, reported ? OH_NEWS_CONFIRMED : OH_NEWS_REVISED, told->key, told->start);
    for (uint32_t i = 0; oh_is_cue_with(event, OH_FLAG_STARTS) && i < room->lit.count; i++)
        if (room->lit.items[i].key == told->key)
            room->lit.items[i].instance = event->instance.id;
    told->instance = event->instance.id;
    told->time = event->time;
    told->key = reported ? 0 : told->key;
}

/* If no cue is on for this end, it is because a predicted end has taken it, whenever that was to be.
 * Returns its place among the predictions plus one, or 0. */
static uint32_t end_in_its_place(const oh_newsroom *room, const oh_event *end)
{
    uint64_t identity = identity_of(end);
    if (!oh_is_cue_with(end, OH_FLAG_ENDS) || lit_for(room, end) < room->lit.count)
        return 0;
    for (uint32_t i = 0; i < room->predicted.count; i++)
        if (room->predicted.items[i].key && room->predicted.items[i].identity == identity)
            return i + 1;
    return 0;
}

/* A wrong start must still end, and what a wrong end stopped must start again. */
static void retract(oh_newsroom *room, uint32_t index, oh_time now)
{
    oh_told told = room->predicted.items[index];
    oh_event event = read_back(room, &told.bytes, told.time);
    event.instance.id = told.instance;
    room->predicted.items[index].key = 0;
    add_item(room, &event, OH_NEWS_WRONG, told.key, told.start);
    if (oh_is_cue_with(&event, OH_FLAG_ENDS) && told.start) {
        event.time = now;
        event.flags = OH_FLAG_STARTS;
        event.reason = OH_REASON_NONE;
        play(room, &event, OH_NEWS_REPORTED);
    } else if (oh_is_cue_with(&event, OH_FLAG_STARTS)) {
        event = oh_cue_end(event, now);
        uint32_t place = end_in_its_place(room, &event);
        if (!place) {
            play(room, &event, OH_NEWS_REPORTED);
            return;
        }
        oh_told *end = &room->predicted.items[place - 1];
        event = read_back(room, &end->bytes, end->time);
        add_item(room, &event, OH_NEWS_WRONG, end->key, end->start);
        end->key = 0;
    }
}

/* A prediction with no key has been settled. */
static void sweep(oh_newsroom *room)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < room->predicted.count; i++) {
        if (room->predicted.items[i].key)
            room->predicted.items[kept++] = room->predicted.items[i];
        else
            oh_text_free(&room->predicted.items[i].bytes);
    }
    room->predicted.count = kept;
}

/* One that comes near the limit on size waits for the server, which may leave it out. */
static bool fits(oh_newsroom *room, const oh_event *event)
{
    oh_text_clear(&room->bytes);
    oh_net_event_write(&room->bytes, event);
    return room->bytes.size <= OH_LARGEST_EVENT / 2;
}

void oh_newsroom_publish(oh_newsroom *room, bool replayed)
{
    for (uint32_t i = 0; replayed && i < room->predicted.count; i++)
        room->predicted.items[i].matched = false;
    match(room, false);
    match(room, true);
    for (uint32_t i = 0; i < room->candidates.count; i++) {
        const oh_candidate *candidate = &room->candidates.items[i];
        const oh_event *event = &candidate->event;
        uint32_t earlier = candidate->told;
        if (!earlier && candidate->reported)
            earlier = end_in_its_place(room, event);
        if (earlier && room->predicted.items[earlier - 1].key) {
            follow_up(room, &room->predicted.items[earlier - 1], event, candidate->reported);
        } else if (candidate->reported) {
            room->refused |= event->type == OH_EVENT_ABILITY_REFUSED;
            play(room, event, OH_NEWS_REPORTED);
        } else if (room->predicted.count < MOST_PREDICTED && fits(room, event)) {
            oh_news_item item = play(room, event, OH_NEWS_PREDICTED);
            oh_told told = told_of(room, event, candidate->identity, item.key);
            told.start = item.start;
            (void)KEEP(room, predicted, told);
        }
    }
    room->candidates.count = 0;
    sweep(room);
}

void oh_newsroom_allow(oh_newsroom *room, oh_time since, oh_time lateness)
{
    for (oh_told *told = room->predicted.items;
         room->predicted.count && told < room->predicted.items + room->predicted.count; told++)
        if (told->time >= since && lateness > told->grace)
            told->grace = lateness;
}

void oh_newsroom_judge(oh_newsroom *room, oh_time reported_until, oh_time predicted_until)
{
    for (uint32_t i = 0; i < room->predicted.count; i++) {
        const oh_told *told = &room->predicted.items[i];
        /* After a refusal there is no need to wait and see. A time ahead of the world's means that it was rewound. */
        bool overdue = room->refused || reported_until - told->time > CLOSE_IN_TIME + told->grace ||
                       told->time - predicted_until > CLOSE_IN_TIME;
        if (told->key && !told->matched && overdue)
            retract(room, i, predicted_until);
    }
    room->refused = false;
    sweep(room);
}

void oh_newsroom_close(oh_newsroom *room, oh_time now)
{
    room->candidates.count = 0;
    for (uint32_t i = 0; i < room->predicted.count; i++) {
        oh_told *told = &room->predicted.items[i];
        oh_event event = read_back(room, &told->bytes, told->time);
        add_item(room, &event, OH_NEWS_WRONG, told->key, told->start);
        told->key = 0;
    }
    sweep(room);
    for (uint32_t i = 0; i < room->lit.count; i++) {
        oh_told *lit = &room->lit.items[i];
        oh_event end = oh_cue_end(read_back(room, &lit->bytes, now), now);
        add_item(room, &end, OH_NEWS_REPORTED, ++room->last_key, lit->key);
        oh_text_free(&lit->bytes);
    }
    room->lit.count = 0;
}
