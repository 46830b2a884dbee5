/* What the two ends share. docs/multiplayer.md lays the messages out. */
#ifndef OH_NET_PROTOCOL_H
#define OH_NET_PROTOCOL_H

#include "core/bytes.h"
#include "core/time.h"
#include "onhit_net.h"

/* A message's first byte. The first two keep their layout in every version, so that a refusal is always understood. */
enum {
    OH_SAY_HELLO = 1,
    OH_SAY_GOODBYE,
    OH_SAY_WELCOME,
    OH_SAY_RULES,
    OH_SAY_INPUTS,
    OH_SAY_STATE,
    OH_SAY_DROPPED,
    OH_SAY_EVENTS,
    OH_SAY_ALIVE
};

#define OH_HELLO_WORD "onhit"
#define OH_SHORTEST_TICK (OH_SECOND / 240)
#define OH_LONGEST_TICK (OH_SECOND / 10)
/* How far a client may predict past its latest state. */
#define OH_LONGEST_LEAD (2 * OH_SECOND)
/* Ticks, steps and sequence numbers stay below this, so sums of them cannot overflow. */
#define OH_MOST_TICKS ((int64_t)1 << 48)

enum {
    OH_LARGEST_FROM_CLIENT = 4096,
    OH_LARGEST_UNRELIABLE = 8192,
    OH_LARGEST_FROM_SERVER = 16 << 20,
    OH_LARGEST_UNPACKED = 64 << 20,
    OH_LONGEST_GREETING = 1000,
    OH_INPUTS_IN_A_STEP = 16,
    OH_INPUTS_IN_A_MESSAGE = 40,
    OH_MOST_WAITING_INPUTS = 4096,
    OH_MOST_PLAYERS = 256,
    OH_MOST_STRANGERS = 64, /* Connections that have not said hello yet. */
    OH_LARGEST_EVENT = 16384,
    OH_PACKETS_IN_A_STEP = 16384
};

/* What of the world's log a player can be told. */
#define OH_PUBLIC_EVENTS                                                                                               \
    (OH_EVENT_BIT(OH_EVENT_SPAWNED) | OH_EVENT_BIT(OH_EVENT_DESPAWNED) | OH_EVENT_BIT(OH_EVENT_HIT) |                  \
     OH_EVENT_BIT(OH_EVENT_HEAL) | OH_EVENT_BIT(OH_EVENT_KNOCKBACK) | OH_EVENT_BIT(OH_EVENT_DEATH) |                   \
     OH_EVENT_BIT(OH_EVENT_REVIVED) | OH_EVENT_BIT(OH_EVENT_TAG_ADDED) | OH_EVENT_BIT(OH_EVENT_TAG_REMOVED) |          \
     OH_EVENT_BIT(OH_EVENT_CUE) | OH_EVENT_BIT(OH_EVENT_PLACED) | OH_EVENT_BIT(OH_EVENT_VANISHED) |                    \
     OH_EVENT_BIT(OH_EVENT_ENCOUNTER_ENDED))
#define OH_OWNER_EVENTS                                                                                                \
    (OH_PUBLIC_EVENTS | OH_EVENT_BIT(OH_EVENT_HELD) | OH_EVENT_BIT(OH_EVENT_EFFECT_APPLIED) |                          \
     OH_EVENT_BIT(OH_EVENT_EFFECT_REMOVED) | OH_EVENT_BIT(OH_EVENT_EFFECT_REFUSED) |                                   \
     OH_EVENT_BIT(OH_EVENT_ITEM_CHANGED) | OH_EVENT_BIT(OH_EVENT_ABILITY_ACTIVATED) |                                  \
     OH_EVENT_BIT(OH_EVENT_ABILITY_REFUSED) | OH_EVENT_BIT(OH_EVENT_ABILITY_ENDED) | OH_EVENT_BIT(OH_EVENT_SIGNAL))

/* Takes `count` items off the front of an OH_ARRAY. */
#define OH_ARRAY_SHIFT(array, shifted)                                                                                 \
    ((shifted) ? (void)memmove((array).items, (array).items + (shifted),                                               \
                               ((array).count -= (shifted)) * sizeof *(array).items)                                   \
               : (void)0)

/* The steps from one of a client's messages to the next. */
OH_INLINE int64_t oh_steps_to_a_message(oh_time tick)
{
    return tick < OH_SECOND / 30 ? OH_SECOND / 30 / tick : 1;
}

/* protocol.c */
typedef struct oh_inputs_head {
    int64_t number; /* Of the message, from 1. */
    int64_t step;   /* The client's own count of its steps. */
    int64_t state;  /* The tick of its latest state, or 0. */
    int64_t edition;
    int64_t first; /* How many inputs came before those that follow. */
} oh_inputs_head;

typedef struct oh_state_head {
    int64_t tick;
    int64_t baseline; /* Ticks back to the state that it is a delta against, or 0 for none. */
    int64_t edition;
    int64_t swap;              /* Ticks until the latest rules that were sent take hold, or 0. */
    int64_t received, applied; /* Inputs. */
    int64_t reports;           /* The messages of events that were sent before it. */
    oh_unit unit;
    int64_t offset; /* The least that the client's tick must exceed its step by, for its inputs to be on time. */
} oh_state_head;

void oh_inputs_head_write(oh_text *out, const oh_inputs_head *head);
oh_inputs_head oh_inputs_head_read(oh_reader *in);
void oh_state_head_write(oh_text *out, const oh_state_head *head);
oh_state_head oh_state_head_read(oh_reader *in);
/* Empties `out` for a message of this type. */
oh_text *oh_message_begin(oh_text *out, uint32_t type);
void oh_traffic_add(oh_traffic *traffic, size_t size);
bool oh_transport_is_whole(const oh_transport *transport);
/* Leaves it empty. */
void oh_transport_destroy(oh_transport *transport);

/* inputs.c */
typedef struct oh_stamped_input {
    int64_t tick;
    oh_unit unit;
    oh_net_input input;
} oh_stamped_input;

/* `before` is the one before it in the message, or a zeroed one. */
void oh_stamped_write(oh_text *out, const oh_stamped_input *stamped, const oh_stamped_input *before);
oh_stamped_input oh_stamped_read(oh_reader *in, const oh_stamped_input *before);
/* Rounds it as the wire does. False if it could not be sent. */
bool oh_net_input_prepare(oh_net_input *input);
/* Ends whatever a player's keys were keeping up. */
void oh_net_let_go(oh_world *world, oh_unit unit);

/* events.c */
/* All but its time, cause, place in the scripts, terms and diagnostic. */
void oh_net_event_write(oh_text *out, const oh_event *event);
/* Its text points into the input, and its lists into the arena. It fails `in` if memory ran out. */
oh_event oh_net_event_read(oh_reader *in, oh_arena *arena);

OH_INLINE bool oh_is_cue_with(const oh_event *event, uint32_t flag)
{
    return event->type == OH_EVENT_CUE && event->flags & flag;
}

/* The end of a lasting cue, made from its start. */
oh_event oh_cue_end(oh_event start, oh_time time);

/* packing.c */
/* LZ4's tables, which are too large for a stack. NULL when memory ran out. */
typedef union LZ4_streamHC_u oh_packer;
oh_packer *oh_packer_create(const oh_allocator *allocator);
void oh_packer_destroy(oh_packer *packer, const oh_allocator *allocator);
/* Writes `size` bytes as LZ4. What they share with the dictionary costs next to nothing. */
void oh_pack(oh_packer *packer, oh_text *out, const void *bytes, size_t size, oh_view_part dictionary);
/* Appends them to `out`, or fails `in`. */
void oh_unpack(oh_reader *in, oh_text *out, oh_view_part dictionary);

/* For a stream of reliable messages, each of which is packed against the end of those before it. */
oh_view_part oh_text_as_dictionary(const oh_text *text);
void oh_history_add(oh_text *history, const void *bytes, size_t size);

/* deltas.c */
/* A view that was sent or received. */
typedef struct oh_kept_view {
    int64_t tick;
    OH_ARRAY(oh_view_part) parts;
    oh_text bytes;
} oh_kept_view;

typedef struct oh_kept_views {
    OH_ARRAY(oh_kept_view) kept; /* Oldest first, which is the baseline. */
    oh_kept_view spare;
    oh_text fresh, old; /* For the parts that are being packed, and what they were. */
} oh_kept_views;

void oh_kept_views_init(oh_kept_views *views, oh_allocator allocator);
void oh_kept_views_free(oh_kept_views *views);
/* NULL if it has none of that tick. */
const oh_kept_view *oh_kept_views_find(const oh_kept_views *views, int64_t tick);
void oh_kept_views_forget_before(oh_kept_views *views, int64_t tick);
/* An empty view, or NULL when memory ran out. All but the baseline go once they are `span` ticks older than it, or
 * take too much memory. */
oh_kept_view *oh_kept_views_add(oh_kept_views *views, int64_t tick, int64_t span);
/* NULL if there is none. */
const oh_kept_view *oh_kept_views_newest(const oh_kept_views *views);
/* False when memory ran out. */
bool oh_kept_view_copy(oh_kept_view *kept, oh_view view);
/* An empty part if there is no such view or key. */
oh_view_part oh_kept_view_part(const oh_kept_view *view, uint64_t key);
/* `baseline` may be NULL. */
void oh_delta_write(oh_packer *packer, oh_text *out, oh_kept_views *views, const oh_kept_view *view,
                    const oh_kept_view *baseline);
/* Fills an empty view, or fails `in`. */
void oh_delta_read(oh_reader *in, oh_kept_views *views, oh_kept_view *view, const oh_kept_view *baseline);

#endif
