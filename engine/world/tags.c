/* A unit's tags: sparse counts, and a bit for each tag that it holds itself or through a descendant. */
#include "world/stats.h"

static uint32_t place_of(const oh_tag_count *counts, uint32_t count, uint32_t tag)
{
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (counts[middle].tag < tag)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

oh_tag_count oh_tag_counts(const oh_world *world, const oh_unit_data *unit, uint32_t tag)
{
    const oh_tag_count *counts = oh_vec_items(world, unit->tag_counts);
    uint32_t place = place_of(counts, unit->tag_counts.count, tag);
    return place < unit->tag_counts.count && counts[place].tag == tag ? counts[place] : (oh_tag_count){0};
}

static void announce(oh_world *world, oh_unit_data *unit, uint32_t tag, bool added)
{
    oh_event_type type = added ? OH_EVENT_TAG_ADDED : OH_EVENT_TAG_REMOVED;
    oh_event *event = oh_logs(world, type) ? oh_log_add(world, type, unit, NULL) : NULL;
    if (event)
        event->name = world->rules->tags[tag].name;
    oh_message *message = oh_raise(world, added ? OH_ON_TAG_ADDED : OH_ON_TAG_REMOVED, unit);
    if (message)
        message->subject = tag;
}

void oh_tag_adjust(oh_world *world, oh_unit_data *unit, uint32_t tag, int32_t holds, bool loose)
{
    oh_tag_count before = oh_tag_counts(world, unit, tag);
    if (!oh_exists(unit) || (holds < 0 && (loose ? before.loose : before.exact - before.loose) < (uint32_t)-holds) ||
        (holds > 0 && before.exact >= OH_MOST_STACKS))
        return;
    uint64_t topics = 0;
    for (uint32_t each = tag; each != OH_NONE; each = world->rules->tags[each].parent) {
        uint32_t place = place_of(oh_vec_items(world, unit->tag_counts), unit->tag_counts.count, each);
        if (!oh_tag_held(unit, each)) {
            oh_tag_count *gap = OH_VEC_INSERT(world, &unit->tag_counts, oh_tag_count, place);
            if (!gap)
                return;
            *gap = (oh_tag_count){.tag = each};
            *oh_tag_word(unit, each) |= (uint64_t)1 << each % 64;
        }
        oh_tag_count *count = &OH_VEC_ITEMS(world, unit->tag_counts, oh_tag_count)[place];
        count->total += (uint32_t)holds;
        count->exact += each == tag ? (uint32_t)holds : 0;
        count->loose += each == tag && loose ? (uint32_t)holds : 0;
        if (!count->total) {
            OH_VEC_ERASE(world, &unit->tag_counts, oh_tag_count, place);
            *oh_tag_word(unit, each) &= ~((uint64_t)1 << each % 64);
        }
        topics |= OH_TOPIC_TAG(each);
    }
    oh_touch_named(world, unit, topics, oh_name(OH_NAMES_TAG, tag));
    if (before.exact == 0 || before.exact + (uint32_t)holds == 0)
        announce(world, unit, tag, holds > 0);
}

void oh_tags_adjust(oh_world *world, oh_unit_data *unit, const oh_id_list *tags, int32_t holds, bool loose)
{
    for (uint32_t i = 0; tags && i < tags->count; i++)
        oh_tag_adjust(world, unit, tags->ids[i], holds, loose);
}
