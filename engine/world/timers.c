/* Timers are kept in runs: lists that are due at one instant, of one kind, oldest first. A heap merges the runs.
 * Games set many timers for the same frame and in order of age, so most operations never touch the heap; at worst
 * each run has one timer, and this is a plain binary heap. */
#include "world/timers.h"

/* `order` is the kind above the id of the run's first timer, or less if that one has since gone. */
typedef struct entry {
    oh_time time;
    uint64_t order;
    uint32_t run;
} entry;

static bool before(const entry *a, const entry *b)
{
    return a->time != b->time ? a->time < b->time : a->order < b->order;
}

static void put(const oh_world *world, entry *agenda, uint32_t position, entry moved)
{
    agenda[position] = moved;
    oh_run_at(world, moved.run)->position = position;
}

static void sift(oh_world *world, uint32_t position, entry moved)
{
    entry *agenda = oh_vec_items(world, world->state.is.agenda);
    uint32_t count = world->state.is.agenda.count;
    for (; position && before(&moved, &agenda[(position - 1) / 2]); position = (position - 1) / 2)
        put(world, agenda, position, agenda[(position - 1) / 2]);
    for (uint32_t child; (child = 2 * position + 1) < count; position = child) {
        child += child + 1 < count && before(&agenda[child + 1], &agenda[child]);
        if (!before(&agenda[child], &moved))
            break;
        put(world, agenda, position, agenda[child]);
    }
    put(world, agenda, position, moved);
}

void oh_run_delete(oh_world *world, uint32_t block)
{
    oh_vec *agenda = &world->state.is.agenda;
    world->agenda_edits++;
    uint32_t position = oh_run_at(world, block)->position;
    entry last = OH_VEC_ITEMS(world, *agenda, entry)[--agenda->count];
    if (position < agenda->count)
        sift(world, position, last);
    oh_heap_give(world, block, sizeof(struct oh_run));
}

bool oh_run_begin(oh_world *world, uint32_t *open, oh_time time, uint64_t order)
{
    world->agenda_edits++;
    if (*open && !oh_run_at(world, *open)->head)
        oh_run_delete(world, *open);
    *open = oh_heap_take(world, sizeof(struct oh_run));
    if (!*open || !OH_VEC_APPEND(world, &world->state.is.agenda, entry)) {
        *open = 0;
        return false;
    }
    oh_run_at(world, *open)->time = time;
    oh_run_at(world, *open)->opening = (uint32_t)(open - world->state.is.open_runs);
    sift(world, world->state.is.agenda.count - 1U, (entry){time, order, *open});
    return true;
}

bool oh_timer_clear_if_later(oh_world *world, oh_instance_data *instance, oh_due due)
{
    const struct oh_run *current = oh_run_at(world, instance->timer_run);
    if (current->time < due.time || (current->time == due.time && oh_run_kind(current) <= due.kind))
        return false;
    oh_timer_clear(world, instance);
    return true;
}

/* Whether a timer of the first run comes before those of all other runs. */
OH_INLINE bool leads(const oh_world *world, const entry *timer)
{
    const entry *agenda = oh_vec_items(world, world->state.is.agenda);
    uint32_t count = world->state.is.agenda.count;
    return (count < 2 || !before(&agenda[1], timer)) && (count < 3 || !before(&agenda[2], timer));
}

oh_instance_data *oh_timers_first(oh_world *world, oh_time until, oh_due *due)
{
    while (world->state.is.agenda.count) {
        entry *agenda = oh_vec_items(world, world->state.is.agenda);
        if (agenda->time > until)
            return NULL;
        const struct oh_run *run = oh_run_at(world, agenda->run);
        *due = (oh_due){run->time, oh_run_kind(run)};
        if (!run->head) {
            world->state.is.open_runs[run->opening] = 0;
            oh_run_delete(world, agenda->run);
            continue;
        }
        oh_instance_data *instance = oh_instance_at(world, run->head);
        entry first = {run->time, oh_timer_order(instance, due->kind), agenda->run};
        if (leads(world, &first))
            return instance;
        sift(world, 0, first);
    }
    return NULL;
}

oh_instance_data *oh_timers_seek(oh_world *world, oh_time until, oh_timer_cursor *cursor)
{
    oh_instance_data *instance = oh_timers_first(world, until, &cursor->due);
    cursor->run = instance && instance->timer_next ? oh_run_at(world, instance->timer_run) : NULL;
    if (!cursor->run)
        return instance;
    const entry *agenda = oh_vec_items(world, world->state.is.agenda);
    uint64_t kind = (uint64_t)cursor->due.kind << OH_ID_BITS;
    cursor->last_id = ((uint64_t)1 << OH_ID_BITS) - 1;
    for (uint32_t i = 1; i < 3 && i < world->state.is.agenda.count; i++)
        if (agenda[i].time == cursor->due.time && agenda[i].order - kind < cursor->last_id)
            cursor->last_id = agenda[i].order - kind;
    cursor->edits = world->agenda_edits;
    return instance;
}
