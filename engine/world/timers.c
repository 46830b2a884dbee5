/* Timers are kept in runs: lists that are due at one instant, of one kind, oldest first. A heap merges the runs.
 * Games set many timers for the same frame and in order of age, so most operations never touch the heap; at worst
 * each run has one timer, and this is a plain binary heap. */
#include "world/timers.h"

struct run {
    oh_time time;
    uint64_t last; /* The order of the last timer added. */
    uint32_t head, tail;
    uint32_t position;
};

/* `order` is the kind above the id of the run's first timer, or less if that one has since gone. */
typedef struct entry {
    oh_time time;
    uint64_t order;
    uint32_t run;
} entry;

static struct run *run_at(const oh_world *world, uint32_t block)
{
    return oh_heap_at(world, block);
}

static oh_timer_kind kind_of(const struct run *run)
{
    return (oh_timer_kind)(run->last >> OH_ID_BITS);
}

static uint32_t *open_run(oh_world *world, oh_time time, oh_timer_kind kind)
{
    _Static_assert(OH_OPEN_RUNS == 16, "the top four bits choose one");
    return &world->state.is.open_runs[((uint64_t)time + kind) * 0x9e3779b97f4a7c15U >> 60];
}

static bool before(const entry *a, const entry *b)
{
    return a->time != b->time ? a->time < b->time : a->order < b->order;
}

static void put(const oh_world *world, entry *agenda, uint32_t position, entry moved)
{
    agenda[position] = moved;
    run_at(world, moved.run)->position = position;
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

static void delete_run(oh_world *world, uint32_t block)
{
    oh_vec *agenda = &world->state.is.agenda;
    uint32_t position = run_at(world, block)->position;
    entry last = OH_VEC_ITEMS(world, *agenda, entry)[--agenda->count];
    if (position < agenda->count)
        sift(world, position, last);
    oh_heap_give(world, block, sizeof(struct run));
}

static bool begin_run(oh_world *world, uint32_t *open, oh_time time, uint64_t order)
{
    if (*open && !run_at(world, *open)->head)
        delete_run(world, *open);
    *open = oh_heap_take(world, sizeof(struct run));
    if (!*open || !OH_VEC_APPEND(world, &world->state.is.agenda, entry)) {
        *open = 0;
        return false;
    }
    run_at(world, *open)->time = time;
    sift(world, world->state.is.agenda.count - 1U, (entry){time, order, *open});
    return true;
}

void oh_timer_clear(oh_world *world, oh_instance_data *instance)
{
    uint32_t block = instance->timer_run;
    if (!block)
        return;
    struct run *run = run_at(world, block);
    uint32_t previous = instance->timer_previous;
    uint32_t next = instance->timer_next;
    *(previous ? &oh_instance_at(world, previous)->timer_next : &run->head) = next;
    *(next ? &oh_instance_at(world, next)->timer_previous : &run->tail) = previous;
    instance->timer_run = 0;
    /* An open run stays while empty, for a buff that is applied and removed over and over. */
    if (!run->head && *open_run(world, run->time, kind_of(run)) != block)
        delete_run(world, block);
}

void oh_timer_set(oh_world *world, oh_instance_data *instance, oh_due due)
{
    if (due.time == OH_FOREVER)
        return;
    if (instance->timer_run) {
        const struct run *current = run_at(world, instance->timer_run);
        if (current->time < due.time || (current->time == due.time && kind_of(current) <= due.kind))
            return;
        oh_timer_clear(world, instance);
    }
    world->instant_timers += due.time <= oh_now(world);
    uint64_t order = (uint64_t)due.kind << OH_ID_BITS | instance->id;
    uint32_t *open = open_run(world, due.time, due.kind);
    struct run *run = run_at(world, *open);
    if (!*open || run->time != due.time || kind_of(run) != due.kind || run->last > order) {
        if (!begin_run(world, open, due.time, order))
            return;
        run = run_at(world, *open);
    }
    uint32_t slot = oh_id_slot(instance->id);
    instance->timer_run = *open;
    instance->timer_previous = run->tail;
    instance->timer_next = 0;
    *(run->tail ? &oh_instance_at(world, run->tail)->timer_next : &run->head) = slot;
    run->tail = slot;
    run->last = order;
}

oh_instance_data *oh_timers_first(oh_world *world, oh_time until, oh_due *due)
{
    while (world->state.is.agenda.count) {
        entry *agenda = oh_vec_items(world, world->state.is.agenda);
        if (agenda->time > until)
            return NULL;
        const struct run *run = run_at(world, agenda->run);
        *due = (oh_due){run->time, kind_of(run)};
        if (!run->head) {
            *open_run(world, due->time, due->kind) = 0;
            delete_run(world, agenda->run);
            continue;
        }
        oh_instance_data *instance = oh_instance_at(world, run->head);
        entry first = {run->time, (uint64_t)due->kind << OH_ID_BITS | instance->id, agenda->run};
        uint32_t count = world->state.is.agenda.count;
        if ((count < 2 || !before(&agenda[1], &first)) && (count < 3 || !before(&agenda[2], &first)))
            return instance;
        sift(world, 0, first);
    }
    return NULL;
}
