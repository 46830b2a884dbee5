#include "history.h"

#include <stdlib.h>
#include <string.h>

#define KEYFRAME_SPACING (2 * OH_SECOND)
enum { MOST_BYTES = 128 << 20, MOST_INPUTS = 100000 };

static void *count_bytes(void *user, void *block, size_t old_size, size_t new_size)
{
    struct history *history = user;
    history->bytes += new_size - (block ? old_size : 0);
    if (new_size)
        return need_memory(realloc(block, new_size));
    free(block);
    return NULL;
}

oh_world *history_make_world(struct history *history, oh_rules *rules)
{
    oh_world_def def = oh_default_world_def();
    def.seed = history->seed;
    def.allocator = (oh_allocator){count_bytes, history};
    return need_memory(oh_world_create(rules, &def));
}

static void add_keyframe(struct history *history, oh_world *world)
{
    struct keyframe keyframe = {oh_world_now(world), NULL, oh_world_rules(world)};
    oh_world_snapshot(world, &keyframe.snapshot);
    history->keyframes = need_memory(realloc(history->keyframes, (history->keyframe_count + 1) * sizeof keyframe));
    history->keyframes[history->keyframe_count++] = keyframe;
}

static void drop_keyframe(struct history *history, size_t index)
{
    struct keyframe *keyframe = &history->keyframes[index];
    oh_snapshot_destroy(keyframe->snapshot);
    memmove(keyframe, keyframe + 1, (--history->keyframe_count - index) * sizeof *keyframe);
}

static void drop_inputs(struct history *history, size_t first, size_t end)
{
    if (first == end)
        return;
    for (size_t i = first; i < end; i++) {
        json_decref(history->inputs[i].order);
        oh_rules_release(history->inputs[i].rules);
    }
    memmove(history->inputs + first, history->inputs + end, (history->input_count - end) * sizeof *history->inputs);
    history->input_count -= end - first;
}

static size_t first_input_from(const struct history *history, oh_time time)
{
    size_t index = 0;
    while (index < history->input_count && history->inputs[index].time < time)
        index++;
    return index;
}

void history_cut(struct history *history, oh_time time)
{
    while (history->keyframe_count && history->keyframes[history->keyframe_count - 1].time > time)
        drop_keyframe(history, history->keyframe_count - 1);
    drop_inputs(history, first_input_from(history, time + 1), history->input_count);
    history->head = time;
}

void history_begin(struct history *history, oh_world *world)
{
    history_cut(history, -1);
    history->head = oh_world_now(world);
    add_keyframe(history, world);
}

void history_free(struct history *history)
{
    history_cut(history, -1);
    free(history->keyframes);
    free(history->inputs);
}

oh_time history_start(const struct history *history)
{
    return history->keyframes[0].time;
}

oh_time history_moment(const struct history *history, double seconds)
{
    oh_time start = history_start(history);
    oh_time wanted = oh_time_from_seconds(seconds);
    if (wanted <= start || wanted >= history->head)
        return wanted <= start ? start : history->head;
    return start + (wanted - start + STEP / 2) / STEP * STEP;
}

void history_add(struct history *history, json_t *order, oh_rules *rules)
{
    enum { GROWTH = 1024 };
    size_t room = (history->input_count / GROWTH + 1) * GROWTH;
    history->inputs = need_memory(realloc(history->inputs, room * sizeof *history->inputs));
    history->inputs[history->input_count++] = (struct input){history->head, json_incref(order), oh_rules_share(rules)};
}

bool history_is_full(const struct history *history)
{
    return history->input_count >= MOST_INPUTS;
}

/* A large world keeps as many minutes as a small one, with longer replays between its snapshots. */
static void thin_out(struct history *history)
{
    while (history->bytes > MOST_BYTES && history->keyframe_count > 2) {
        const struct keyframe *keyframes = history->keyframes;
        size_t closest = 1;
        for (size_t i = 2; i + 1 < history->keyframe_count; i++)
            if (keyframes[i + 1].time - keyframes[i - 1].time <
                keyframes[closest + 1].time - keyframes[closest - 1].time)
                closest = i;
        /* With all the rest gone, the last minutes would have no snapshot to move their start to. */
        bool too_sparse = keyframes[closest + 1].time - keyframes[closest - 1].time > HISTORY_LENGTH / 10;
        drop_keyframe(history, too_sparse ? 0 : closest);
    }
}

void history_extend(struct history *history, oh_world *world)
{
    history->head = oh_world_now(world);
    if (history->head - history->keyframes[history->keyframe_count - 1].time < KEYFRAME_SPACING)
        return;
    add_keyframe(history, world);
    if (history_is_full(history))
        drop_keyframe(history, 0);
    while (history->keyframe_count > 1 && history->head - history->keyframes[1].time >= HISTORY_LENGTH)
        drop_keyframe(history, 0);
    thin_out(history);
    drop_inputs(history, 0, first_input_from(history, history_start(history)));
}

static void hand_over_events(const struct playhead *playhead)
{
    oh_events events = oh_world_events(playhead->world);
    if (playhead->on_events)
        playhead->on_events(playhead->user, events);
}

static void play_inputs(struct playhead *playhead, const struct history *history)
{
    oh_time now = oh_world_now(playhead->world);
    for (; playhead->next_input < history->input_count && history->inputs[playhead->next_input].time <= now;
         playhead->next_input++) {
        const struct input *input = &history->inputs[playhead->next_input];
        const char *problem;
        if (input->order)
            playhead->misfits += carry_out(playhead->world, NULL, input->order, &problem) > OH_REFUSED;
        else if (!playhead->skips_reloads)
            oh_world_reload(playhead->world, input->rules, NULL);
        hand_over_events(playhead);
    }
}

static void play_up_to(struct playhead *playhead, const struct history *history, oh_time time)
{
    while (oh_world_now(playhead->world) < time) {
        play_inputs(playhead, history);
        if (oh_world_advance(playhead->world, STEP) != OH_OK)
            return;
        hand_over_events(playhead);
    }
}

struct playhead playhead_open(struct history *history, oh_time time)
{
    const struct keyframe *keyframe = &history->keyframes[history->keyframe_count - 1];
    while (keyframe > history->keyframes && keyframe->time > time)
        keyframe--;
    struct playhead playhead = {history_make_world(history, keyframe->rules),
                                first_input_from(history, keyframe->time)};
    oh_world_restore(playhead.world, keyframe->snapshot);
    play_up_to(&playhead, history, time);
    return playhead;
}

void playhead_run(struct playhead *playhead, const struct history *history, oh_time time)
{
    play_up_to(playhead, history, time);
    play_inputs(playhead, history);
}
