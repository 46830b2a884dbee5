/* A world: its state, and what it needs only while a call is under way.
 *
 * A host call or a timer is a *cause*. It ends with oh_world_finish(), which empties the queue. Until then nothing is
 * freed, so pointers to units, instances and messages stay valid through a whole cause.
 *
 * When memory runs out, `status` is set and the work is dropped wherever it stands. The state is then safe to free or
 * to overwrite, and the world refuses everything else. */
#ifndef OH_WORLD_WORLD_H
#define OH_WORLD_WORLD_H

#include "world/census.h"
#include "world/grid.h"
#include "world/state.h"

typedef struct oh_message oh_message;
typedef struct oh_frame oh_frame;

/* One rule in the chain that led to a message. */
typedef struct oh_link {
    const struct oh_link *parent;
    const oh_rule *rule;
    uint64_t owner; /* The unit's serial. */
    uint32_t depth;
} oh_link;

/* How the world calls Lua. The Lua layer fills it in. */
typedef struct oh_script {
    /* On an error it sets the world's fault and returns false. `holds` may be NULL. */
    bool (*call)(oh_world *world, uint32_t function, oh_value first, oh_value second, bool *holds);
    /* The line that the running function has reached. */
    oh_place (*place)(oh_world *world);
    void *vm, *next_vm; /* The second is for the rules that a reload is swapping in. */
} oh_script;

typedef struct oh_log {
    uint32_t wanted; /* OH_EVENT_BIT()s, without the errors, so that 0 means that nobody is reading. */
    bool explains, taken;
    bool names_rules; /* Some of the events point into the rules in force. */
    bool has_withdrawn;
    uint32_t dropped;
    OH_ARRAY(oh_event) events;
    oh_arena arena;
    OH_ARRAY(oh_rules *) old_rules; /* Waiting events may point into them. */
    oh_logger host;
    /* If set, it is called between the timers of one advance when there are events to take. */
    void (*flush)(void *user);
    void *user;
} oh_log;

typedef struct oh_change {
    oh_unit_data *unit;
    uint32_t attribute;
    uint32_t earlier; /* 1 + the unit's entry before this, or 0. */
    double old;
} oh_change;

struct oh_world {
    oh_world_front front;
    const oh_rules *rules;
    oh_status status; /* OH_OK, OH_OUT_OF_MEMORY, OH_STOPPED, or OH_BUSY inside a host's callback. */
    oh_rolls rolls;
    struct oh_recorder *recorder; /* NULL unless the next public call is to be recorded. */
    uint64_t alert;               /* Topics that matter on every unit. */
    uint64_t loud;                /* Those and one that no effect changes; or all, while effects take no short way. */
    uint64_t raised;              /* Triggers that some rule may hear, or that the log wants. */
    uint64_t traced;              /* All triggers while the log wants to hear of each; otherwise none. */
    uint32_t plain;               /* OH_TRAIT_PLAIN, unless the log wants what the short way leaves out. */
    uint32_t usual_pool;          /* The one that most hits drain first. */
    bool long_ways;               /* In a view; or the log wants everything, which is how tests compare the two ways. */
    bool reflexes;                /* Rules may take the way in reflexes.h. */
    bool shows_hits;              /* The log wants them, or they are to be explained. */
    struct {
        uint32_t chain_depth, messages, hits, units, instances;
        uint64_t work, easy_work; /* The second is where routine_work starts. */
    } most;                       /* The rules' limits, as integers. */
    oh_state state;

    oh_frame *frame;      /* The rule that is running, or NULL. */
    const oh_link *chain; /* Behind the message or timer at hand. */
    int32_t cause;        /* Its entry in the log, or -1. */
    bool dropping;        /* A limit was crossed, so this cause sends nothing more. */
    bool loading;         /* State is being rebuilt, which raises nothing. */
    bool settling;
    uint32_t message_count, hit_count;
    uint64_t work;                  /* Of this cause, or of all the timers of this instant. */
    uint64_t routine_work;          /* Up to here it needs no closer look. */
    const oh_instance_data *firing; /* Whose timer is the cause, or NULL. */
    double deadline;                /* In processor time. */
    uint32_t instant_timers;        /* Timers set for the very instant that is passing. */
    uint32_t agenda_edits;          /* Counts the runs of timers that began or ended. */
    uint32_t bond_depth, query_depth;
    oh_message *queue, **queue_end;
    struct oh_resume *resumes, **resumes_end;
    oh_arena messages; /* Cleared after each cause. */
    oh_arena scratch;  /* Positions, groups and records that a formula or verb makes in passing. */

    OH_ARRAY(oh_instance_data *) dirty, switched, unbinding, dead_instances;
    oh_tree unchecked; /* Ids. It is empty between causes, so it can live in the state's heap. */
    OH_ARRAY(oh_unit_data *) unfitted, dead_units;
    OH_ARRAY(oh_change) changes;

    oh_log log;
    struct {
        oh_code code;
        oh_place place;
        oh_text text;
    } fault;
    oh_reason reason;

    oh_script script;
    oh_space space;
    oh_grid unit_grid, zone_grid;
    oh_census census;
    OH_ARRAY(uint32_t) found;
    OH_ARRAY(oh_unit) host_found;
    struct {
        double chance, step;
    } even_steps[8];
    oh_text bytes;           /* For encoding. */
    oh_arena answers, lists; /* The terms and the list that the host was last given. */
    oh_digits team_digits;
    char why_stopped[128];
    oh_allocator bounded; /* For what scripts can make grow. */
    oh_allocator allocator;
};

/* world.c */
void oh_world_init(oh_world *world, const oh_rules *rules, const oh_world_def *def);
void oh_world_free(oh_world *world);
/* Copies what the hot paths read of the rules. */
void oh_world_follow_rules(oh_world *world);
/* After the rules, the whole state or the subscriptions were swapped. */
void oh_world_refresh_masks(oh_world *world);
/* Forgets the cause at hand and all that is derived from the state. */
void oh_world_reset(oh_world *world);
/* Returns NULL. */
OH_COLD void *oh_out_of_memory(oh_world *world);
/* Sets the fault for the caller to report. Returns false. */
OH_COLD bool oh_fail(oh_world *world, oh_code code, const char *format, ...) OH_PRINTF(3, 4);
/* The same, for a caller that writes the text itself. */
oh_text *oh_fault_text(oh_world *world, oh_code code);

#define OH_WORLD_PUSH(world, array, ...)                                                                               \
    (OH_ARRAY_PUSH(&(world)->allocator, array, __VA_ARGS__) || oh_out_of_memory(world))

OH_INLINE void *oh_take(oh_world *world, oh_arena *arena, size_t size)
{
    void *block = oh_arena_take(arena, size);
    return OH_LIKELY(block) ? block : oh_out_of_memory(world);
}

/* NULL stays NULL. */
void *oh_duplicate(oh_world *world, oh_arena *arena, const void *data, size_t size);
oh_value oh_point_value(oh_world *world, oh_vec3 point);
/* False, with the fault set, for a position that the world cannot hold. */
bool oh_point_check(oh_world *world, oh_vec3 point);

/* Sends public calls past the front, until one finds the world at rest and opens it again. Call it when the status
 * turns bad, or the table of units may move. */
OH_INLINE void oh_front_close(oh_world *world)
{
    static void *const none[] = {(void *)&oh_vacancies[0], (void *)&oh_vacancies[1]};
    world->front.units = none;
    world->front.unit_mask = 1;
}

OH_INLINE void oh_front_open(oh_world *world)
{
    world->front.units = world->state.units.slots.items;
    world->front.unit_mask = oh_id_slot(world->state.units.slots.count - 1);
}

/* Keeps a host's callback from changing the world. Put the status that it returns back afterwards. */
OH_INLINE oh_status oh_callback_begin(oh_world *world)
{
    oh_status status = world->status;
    world->status = OH_BUSY;
    oh_front_close(world);
    return status;
}

OH_INLINE oh_time oh_now(const oh_world *world)
{
    return world->state.is.now;
}

OH_INLINE oh_unit_data *oh_unit_at(const oh_world *world, uint32_t slot)
{
    return world->state.units.slots.items[slot];
}

OH_INLINE oh_unit_data *oh_unit_or_none(const oh_world *world, uint32_t slot)
{
    return slot ? oh_unit_at(world, slot) : NULL;
}

OH_INLINE oh_instance_data *oh_instance_at(const oh_world *world, uint32_t slot)
{
    return oh_pool_at(&world->state.instances, slot, sizeof(oh_instance_data));
}

OH_INLINE oh_instance_data *oh_instance_of(const oh_world *world, uint64_t id)
{
    return oh_instance_at(world, oh_id_slot(id));
}

/* These take any number, and give NULL unless it is the id of something that is there. */
OH_INLINE oh_unit_data *oh_unit_by_id(const oh_world *world, uint64_t id)
{
    uint32_t slot = oh_id_slot(id);
    if (OH_UNLIKELY(slot >= world->state.units.used))
        return NULL;
    oh_unit_data *unit = oh_unit_at(world, slot);
    return OH_LIKELY(unit->id == id) ? unit : NULL;
}

OH_INLINE oh_instance_data *oh_instance_by_id(const oh_world *world, uint64_t id)
{
    uint32_t slot = oh_id_slot(id);
    if (slot - 1 >= world->state.instances.used - 1)
        return NULL;
    oh_instance_data *instance = oh_instance_at(world, slot);
    return instance->id == id ? instance : NULL;
}

OH_INLINE oh_unit_data *oh_owner(const oh_world *world, const oh_instance_data *instance)
{
    return oh_unit_at(world, instance->owner);
}

OH_INLINE bool oh_is_alive(const oh_unit_data *unit)
{
    return unit->flags & OH_UNIT_ALIVE;
}

OH_INLINE bool oh_exists(const oh_unit_data *unit)
{
    return unit->flags & OH_UNIT_EXISTS;
}

OH_INLINE bool oh_is_veiled(const oh_unit_data *unit)
{
    return unit->flags & OH_UNIT_VEILED;
}

/* Whether a formula, a rule or the log may care when it changes. */
OH_INLINE bool oh_attribute_is_followed(const oh_world *world, const oh_unit_data *unit, uint32_t attribute)
{
    _Static_assert(OH_TOPIC_ATTRIBUTES == UINT32_MAX, "an attribute's topic is one of the low bits");
    return ((uint32_t)unit->watched | (uint32_t)world->alert) >> attribute % 32 & 1;
}

OH_INLINE bool oh_is_on(const oh_instance_data *instance)
{
    return instance->flags & OH_INSTANCE_ON;
}

OH_INLINE bool oh_is_removed(const oh_instance_data *instance)
{
    return instance->flags & OH_INSTANCE_REMOVED;
}

/* heap.c */
OH_INLINE void *oh_heap_at(const oh_world *world, uint32_t block)
{
    return oh_pool_at(&world->state.heap, block, OH_HEAP_UNIT);
}

uint32_t oh_block_make(oh_world *world, uint32_t size_class);

/* A block of OH_HEAP_UNIT << size_class bytes, or 0. */
OH_INLINE uint32_t oh_block_take(oh_world *world, uint32_t size_class)
{
    uint32_t *free_list = &world->state.is.free_blocks[size_class];
    uint32_t block = *free_list;
    if (OH_UNLIKELY(!block))
        return oh_block_make(world, size_class);
    memcpy(free_list, oh_heap_at(world, block), sizeof *free_list);
    return block;
}

OH_INLINE void oh_block_give(oh_world *world, uint32_t block, uint32_t size_class)
{
    uint32_t *free_list = &world->state.is.free_blocks[size_class];
    memcpy(oh_heap_at(world, block), free_list, sizeof *free_list);
    *free_list = block;
}

/* A zeroed block, or 0. */
uint32_t oh_heap_take(oh_world *world, size_t size);
/* 0 is allowed. */
void oh_heap_give(oh_world *world, uint32_t block, size_t size);

/* Valid until the vector next grows. */
OH_INLINE void *oh_vec_items(const oh_world *world, oh_vec vec)
{
    return oh_heap_at(world, vec.block);
}

bool oh_vec_reserve(oh_world *world, oh_vec *vec, size_t bytes, size_t kept);
void oh_vec_free(oh_world *world, oh_vec *vec);

OH_INLINE bool oh_vec_has_room(oh_vec vec, uint32_t more, size_t size)
{
    return !((uint32_t)((vec.count + more) * size - 1) >> vec.room_bits);
}

/* Opens a gap, and returns it. An item has two bytes or more. */
OH_INLINE void *oh_vec_insert(oh_world *world, oh_vec *vec, uint32_t index, size_t size)
{
    size_t count = vec->count;
    if (OH_UNLIKELY(!oh_vec_has_room(*vec, 1, size)) && !oh_vec_reserve(world, vec, (count + 1) * size, count * size))
        return NULL;
    char *gap = (char *)oh_vec_items(world, *vec) + index * size;
    if (index < count)
        memmove(gap + size, gap, (count - index) * size);
    vec->count++;
    return gap;
}

OH_INLINE void oh_vec_erase(oh_world *world, oh_vec *vec, void *item, size_t size)
{
    const char *last = (const char *)oh_vec_items(world, *vec) + --vec->count * size;
    if (item != last)
        memmove(item, (char *)item + size, (size_t)(last - (char *)item));
}

#define OH_VEC_ITEMS(world, vec, type) ((type *)oh_vec_items(world, vec))
#define OH_VEC_INSERT(world, vec, type, index) ((type *)oh_vec_insert(world, vec, index, sizeof(type)))
#define OH_VEC_APPEND(world, vec, type) OH_VEC_INSERT(world, vec, type, (vec)->count)
/* The same, when it has room. */
#define OH_VEC_PUSH(world, vec, type) (&OH_VEC_ITEMS(world, *(vec), type)[(vec)->count++])
#define OH_VEC_ERASE(world, vec, type, index)                                                                          \
    oh_vec_erase(world, vec, &OH_VEC_ITEMS(world, *(vec), type)[index], sizeof(type))

bool oh_vec_set_bytes(oh_world *world, oh_vec *vec, const void *bytes, size_t size);

void oh_sort_ids(uint64_t *ids, uint32_t count);
/* Where `id` is or belongs, in a vector of items that start with their id. */
uint32_t oh_ids_place(const oh_world *world, oh_vec vec, size_t size, uint64_t id, bool *found);

/* log.c */
OH_INLINE bool oh_logs(const oh_world *world, oh_event_type type)
{
    return OH_UNLIKELY(world->log.wanted & OH_EVENT_BIT(type));
}

/* A new entry, valid until the next; NULL if it did not fit. Ask oh_logs() first. */
oh_event *oh_log_add(oh_world *world, oh_event_type type, const oh_unit_data *unit, const oh_unit_data *source);
/* `def` may be NULL. */
OH_INLINE uint32_t oh_apart_flag(const oh_unit_data *unit, const oh_def *def)
{
    return unit->kind->kind == OH_KIND_ENCOUNTER || (def && oh_def_is_placed(def) && !def->zone.attached)
               ? OH_FLAG_APART
               : 0;
}

/* The same, about an instance and its owner. It is NULL if the log does not want the type. */
OH_INLINE oh_event *oh_log_instance(oh_world *world, oh_event_type type, const oh_instance_data *instance)
{
    oh_event *event = oh_logs(world, type) ? oh_log_add(world, type, oh_owner(world, instance), NULL) : NULL;
    if (event) {
        event->name = instance->def->name;
        event->instance.id = instance->id;
        event->flags = oh_apart_flag(oh_owner(world, instance), instance->def);
    }
    return event;
}
/* For an entry that turns out to be unwanted. It keeps its place until the host takes the events. */
void oh_log_withdraw(oh_world *world, oh_event *event);
void oh_log_set_source(oh_event *event, const oh_unit_data *source);
int32_t oh_log_index(const oh_world *world, const oh_event *event);
/* The entry that new events descend from. It writes the running rule's own, if that has none yet. */
int32_t oh_log_cause(oh_world *world);
const char *oh_log_string(oh_world *world, const char *text);
/* What the pool, which may be OH_NONE, now holds. */
void oh_log_left(const oh_world *world, oh_event *event, const oh_unit_data *unit, uint32_t pool);
void oh_log_tags(oh_world *world, oh_event *event, const oh_id_list *tags);
/* `values` may be NULL for the starting ones. */
void oh_log_fields(oh_world *world, oh_event *event, const oh_layout *layout, const oh_value *values);
oh_field oh_field_from_value(const char *name, oh_value value);
/* Logs the fault as an error of `def`, which may be NULL, with the chain that led to it. */
OH_COLD void oh_log_fault(oh_world *world, const oh_def *def, const char *key, oh_place place);
void oh_log_print(oh_world *world, oh_place place, const char *text);
/* Writes to the host's own log, if it has one. */
void oh_log_tell(oh_world *world, const oh_diagnostic *diagnostic);
void oh_log_subscribe(oh_world *world, uint32_t events, bool explain);
oh_events oh_log_take(oh_world *world);
void oh_log_free(oh_world *world);

#endif
