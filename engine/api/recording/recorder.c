/* Recording a live world, and rewinding it. */
#include "api/recording/tape.h"
#include "api/views.h"
#include "world/saves.h"

/* A seek plays at most this long. */
#define KEYFRAME_EVERY (5 * OH_SECOND)
enum { MOST_BYTES = 1 << 30, FEWEST_KEYFRAMES = 8 };

typedef struct oh_recorder {
    oh_recording_def def;
    oh_tape tape;
    oh_time next_check;
    size_t unkeyed; /* The weight of what came since the last keyframe. */
    oh_text body;   /* Of the entry at hand. */
    oh_listening_space space;
    bool failed; /* Memory ran out, so an entry is missing. */
} oh_recorder;

oh_recording_def oh_default_recording_def(void)
{
    return (oh_recording_def){.keep = 600 * OH_SECOND, .most_bytes = 64 << 20, .check_every = OH_SECOND / 4};
}

void oh_recorder_destroy(oh_recorder *recorder)
{
    if (!recorder)
        return;
    oh_allocator allocator = recorder->body.allocator;
    oh_tape_free(&recorder->tape);
    oh_text_free(&recorder->body);
    oh_text_free(&recorder->space.answers);
    oh_free(&allocator, recorder, sizeof *recorder);
}

static oh_reader over(const oh_text *text)
{
    return oh_reader_over(text->bytes, text->size);
}

/* Lets a call through, and listens to what it asks the host. */
static oh_recorder *step_aside(oh_world *world)
{
    oh_recorder *recorder = world->recorder;
    world->recorder = NULL;
    oh_text_clear(&recorder->body);
    oh_text_clear(&recorder->space.answers);
    recorder->space.world = world;
    world->space = oh_space_listening(&recorder->space);
    return recorder;
}

static void step_back(oh_world *world, oh_recorder *recorder)
{
    world->recorder = recorder;
    world->space = recorder->space.host;
}

static void add_entry(oh_recorder *recorder, oh_entry_parts entry)
{
    if (recorder->failed)
        return;
    oh_text *entries = &recorder->tape.entries;
    uint32_t before = entries->size;
    entry.body = over(&recorder->body);
    entry.answers = over(&recorder->space.answers);
    oh_entry_write(entries, &entry);
    recorder->unkeyed += entries->size - before;
    recorder->failed = entries->failed || recorder->body.failed || recorder->space.answers.failed;
    oh_text_clear(&recorder->body);
    oh_text_clear(&recorder->space.answers);
}

static bool write_hash(oh_world *world, oh_text *out)
{
    uint64_t hash;
    oh_text_clear(out);
    bool sound = oh_state_hash(world, &hash);
    oh_write_word(out, hash);
    return sound && !out->failed;
}

/* Checks, keyframes and forgetting, when they are due. */
static void keep_up(oh_world *world, oh_recorder *recorder)
{
    oh_tape *tape = &recorder->tape;
    if (!recorder->failed && tape->last >= recorder->next_check) {
        recorder->next_check = oh_time_after(tape->last, recorder->def.check_every);
        recorder->failed = !write_hash(world, &recorder->body);
        add_entry(recorder, (oh_entry_parts){.number = OH_ENTRY_CHECK});
    }
    if (recorder->failed || (tape->last - tape->keyframes.items[tape->keyframes.count - 1].moment < KEYFRAME_EVERY &&
                             recorder->unkeyed < recorder->def.most_bytes / FEWEST_KEYFRAMES))
        return;
    recorder->unkeyed = 0;
    recorder->failed = !oh_tape_add_keyframe(tape, world);
    while (tape->keyframes.count > 1 && (tape->last - tape->keyframes.items[1].moment >= recorder->def.keep ||
                                         oh_tape_weight(tape) > recorder->def.most_bytes))
        oh_tape_forget_oldest(tape);
}

oh_status oh_record_input(oh_world *world, uint32_t number, const oh_argument *arguments)
{
    const oh_input *input = oh_input_numbered(number);
    oh_time began = oh_now(world);
    uint64_t units = world->state.is.unit_serial;
    oh_recorder *recorder = step_aside(world);
    bool sound = !world->status && oh_datum_write(world, &recorder->body, &input->arguments, arguments);
    oh_status status = input->perform(world, arguments);
    step_back(world, recorder);
    bool advances = number == OH_INPUT_world_advance;
    /* A world that ran out of memory goes on only from a state that is recorded whole. */
    if (!sound || world->status || status > OH_STALE_HANDLE || (advances && status != OH_OK))
        return status;
    add_entry(recorder,
              (oh_entry_parts){.number = number,
                               .status = status,
                               .reason = status == OH_REFUSED ? world->reason : OH_REASON_NONE,
                               .first_unit = !advances && world->state.is.unit_serial > units ? units + 1 : 0});
    recorder->tape.last += oh_now(world) - began;
    keep_up(world, recorder);
    return status;
}

oh_status oh_record_world_reload(oh_world *world, oh_rules *rules, oh_report **report)
{
    oh_recorder *recorder = step_aside(world);
    oh_status status = oh_world_reload(world, rules, report);
    step_back(world, recorder);
    if (status != OH_OK || recorder->failed)
        return status;
    recorder->unkeyed += recorder->tape.editions.items[recorder->tape.editions.count - 1].weight;
    recorder->failed = !oh_tape_add_edition(&recorder->tape, rules);
    add_entry(recorder, (oh_entry_parts){.number = OH_ENTRY_RELOAD});
    keep_up(world, recorder);
    return status;
}

static oh_status record_state(oh_world *world, oh_recorder *recorder, oh_status status)
{
    step_back(world, recorder);
    if (status != OH_OK || recorder->failed)
        return status;
    oh_text_clear(&recorder->space.answers);
    oh_save_write(world, &recorder->body, false);
    oh_answers_for_load(world, &recorder->body, &recorder->space.answers);
    add_entry(recorder, (oh_entry_parts){.number = OH_ENTRY_STATE});
    keep_up(world, recorder);
    return status;
}

oh_status oh_record_world_restore(oh_world *world, const oh_snapshot *snapshot)
{
    oh_recorder *recorder = step_aside(world);
    return record_state(world, recorder, oh_world_restore(world, snapshot));
}

oh_status oh_record_world_load(oh_world *world, const void *save, size_t size, oh_report **report)
{
    oh_recorder *recorder = step_aside(world);
    return record_state(world, recorder, oh_world_load(world, save, size, report));
}

oh_status oh_world_record(oh_world *world, const oh_recording_def *def)
{
    oh_recording_def standard = oh_default_recording_def();
    def = def ? def : &standard;
    OH_TRY(oh_api_whole_world(world));
    if (def->keep < 0 || def->check_every < 0 || !def->most_bytes || def->most_bytes > MOST_BYTES)
        return oh_api_reject(world, OH_BAD_ARGUMENT,
                             "a recording's times are 0 or more, and its most_bytes from 1 to 1 GiB");
    oh_recorder *recorder = oh_allocate(&world->allocator, sizeof *recorder);
    if (!recorder)
        return OH_OUT_OF_MEMORY;
    *recorder = (oh_recorder){.def = *def,
                              .tape = oh_tape_make(world->allocator),
                              .body.allocator = world->allocator,
                              .space = {.host = world->space, .answers.allocator = world->allocator}};
    recorder->tape.last = oh_now(world);
    recorder->tape.host = oh_space_traits(&world->space);
    recorder->failed =
        !oh_tape_add_edition(&recorder->tape, world->rules) || !oh_tape_add_keyframe(&recorder->tape, world);
    keep_up(world, recorder);
    bool failed = recorder->failed;
    oh_recorder_destroy(failed ? recorder : world->recorder);
    if (failed)
        return OH_OUT_OF_MEMORY;
    world->recorder = recorder;
    return OH_OK;
}

oh_status oh_world_stop_recording(oh_world *world)
{
    if (!world || world->status == OH_BUSY)
        return oh_api_world(world);
    oh_recorder_destroy(world->recorder);
    world->recorder = NULL;
    return OH_OK;
}

static oh_status is_recording(oh_world *world)
{
    OH_TRY(oh_api_world(world));
    if (!world->recorder)
        return oh_api_reject(world, OH_BAD_ARGUMENT, "the world is not recording; call oh_world_record() first");
    if (world->recorder->failed)
        return oh_api_reject(world, OH_OUT_OF_MEMORY, "the recording ran out of memory; begin another");
    return OH_OK;
}

oh_status oh_world_describe_recording(oh_world *world, oh_recording_info *info)
{
    OH_TRY(is_recording(world));
    const oh_tape *tape = &world->recorder->tape;
    if (info)
        *info = (oh_recording_info){tape->keyframes.items[0].moment, tape->last, oh_tape_weight(tape)};
    return OH_OK;
}

/* So that a replay is checked right up to its end. */
static void write_last_check(oh_world *world, oh_text *out)
{
    oh_text *hash = &world->recorder->body;
    out->failed |= !write_hash(world, hash);
    oh_entry_write(out,
                   &(oh_entry_parts){.number = OH_ENTRY_CHECK, .body = over(hash), .answers = oh_reader_over(NULL, 0)});
}

oh_status oh_world_recording(oh_world *world, oh_bytes **recording)
{
    if (recording)
        *recording = NULL;
    OH_TRY(is_recording(world));
    if (!recording)
        return oh_api_reject(world, OH_BAD_ARGUMENT, "there is nowhere to put the recording");
    oh_text out = {.allocator = world->allocator};
    oh_frame_begin(&out, OH_RECORDING_FILE);
    oh_tape_write(&world->recorder->tape, &out);
    write_last_check(world, &out);
    oh_frame_end(&out);
    return oh_bytes_hand_over(&out, recording);
}

oh_status oh_world_replay(oh_world *world, const oh_world_def *def, oh_replay **replay)
{
    if (replay)
        *replay = NULL;
    OH_TRY(is_recording(world));
    if (!replay)
        return oh_api_reject(world, OH_BAD_ARGUMENT, "there is nowhere to put the replay");
    oh_world_def standard = {.allocator = world->allocator};
    def = def ? def : &standard;
    oh_replay *made = oh_replay_create(def, oh_no_limits());
    oh_report *report = made ? oh_report_create(&def->allocator) : NULL;
    if (report) {
        report->out_of_memory = !oh_tape_copy(&made->own, &world->recorder->tape);
        write_last_check(world, &made->own.entries);
        report->out_of_memory |= made->own.entries.failed;
    }
    if (report && !report->out_of_memory)
        oh_replay_begin(made, &made->own, def, -1, report);
    oh_status status = oh_report_hand_over(report, NULL);
    if (status == OH_OK)
        *replay = made;
    else
        oh_replay_destroy(made);
    return status;
}

/* Makes the tape end where the replay stands, which may be partway through a step. */
static void cut_at(oh_recorder *recorder, const oh_replay *replay)
{
    oh_tape *tape = &recorder->tape;
    oh_text_clear(&recorder->body);
    oh_text_clear(&recorder->space.answers);
    if (replay->played) {
        oh_reader in = oh_reader_over(tape->entries.bytes + replay->offset, tape->entries.size - replay->offset);
        oh_reader answers = oh_entry_read(&in).answers;
        oh_text_append(&recorder->space.answers, answers.next, (size_t)(answers.end - answers.next));
        oh_datum_write(replay->world, &recorder->body, &oh_input_numbered(OH_INPUT_world_advance)->arguments,
                       (oh_argument[OH_MOST_ARGUMENTS]){{.time = replay->played}});
    }
    oh_tape_cut(tape, replay->offset, replay->edition, replay->info.now);
    recorder->next_check = tape->last;
    if (replay->played)
        add_entry(recorder, (oh_entry_parts){.number = OH_INPUT_world_advance});
}

/* Today's rules come in as a recorded reload, in the replay's world, where the rules of that moment can still run. */
static oh_status take_over(oh_world *world, const oh_replay *replay, oh_report **report)
{
    oh_recorder *recorder = world->recorder;
    oh_world *past = replay->world;
    oh_status status = OH_OK;
    cut_at(recorder, replay);
    if (past->rules != world->rules) {
        past->recorder = recorder;
        status = oh_world_reload(past, (oh_rules *)world->rules, report);
        past->recorder = NULL;
    }
    if (status == OH_OK) {
        oh_world_set_state(world, &past->state);
        world->rolls = past->rolls;
        status = world->status;
    }
    recorder->failed |= status != OH_OK;
    return status;
}

oh_status oh_world_rewind(oh_world *world, oh_time moment, oh_report **destination)
{
    if (destination)
        *destination = NULL;
    OH_TRY(is_recording(world));
    const oh_tape *tape = &world->recorder->tape;
    oh_world_def def = {.space = world->space, .allocator = world->allocator};
    oh_replay *replay = oh_replay_create(&def, oh_no_limits());
    oh_report *report = replay ? oh_report_create(&world->allocator) : NULL;
    oh_time first = tape->keyframes.items[0].moment;
    if (report)
        oh_replay_begin(replay, tape, &def, moment > first ? moment : first, report);
    bool arrived = report && !report->out_of_memory && !report->error_count;
    oh_status status = oh_report_hand_over(report, arrived ? NULL : destination);
    if (arrived)
        status = take_over(world, replay, destination);
    oh_replay_destroy(replay);
    return status;
}
