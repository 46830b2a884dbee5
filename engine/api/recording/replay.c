/* Playing a recording in a world of its own. */
#include "api/api.h"
#include "api/recording/tape.h"
#include "core/clock.h"
#include "lua/script.h"
#include "world/saves.h"

static bool has_failed(const oh_report *report)
{
    return report->error_count || report->out_of_memory;
}

oh_replay *oh_replay_create(const oh_world_def *def, oh_limits ceiling)
{
    oh_replay *replay = oh_allocate(&def->allocator, sizeof *replay);
    if (replay)
        *replay = (oh_replay){.own = oh_tape_make(def->allocator),
                              .reader.arena.allocator = def->allocator,
                              .space = {def->space, &replay->reader, oh_reader_over(NULL, 0)},
                              .lost = true,
                              .ceiling = ceiling,
                              .difference.allocator = def->allocator};
    return replay;
}

void oh_replay_destroy(oh_replay *replay)
{
    if (!replay)
        return;
    oh_allocator allocator = replay->difference.allocator;
    oh_world_destroy(replay->world);
    oh_tape_free(&replay->own);
    oh_arena_free(&replay->reader.arena);
    OH_ARRAY_FREE(&allocator, replay->reader.renumberings);
    oh_text_free(&replay->difference);
    oh_free(&allocator, replay, sizeof *replay);
}

oh_world *oh_replay_world(oh_replay *replay)
{
    return replay ? replay->world : NULL;
}

oh_replay_info oh_replay_describe(const oh_replay *replay)
{
    oh_replay_info info = replay ? replay->info : (oh_replay_info){.differs_at = OH_FOREVER};
    info.difference = replay ? oh_text_string(&replay->difference) : "";
    return info;
}

bool oh_replay_went_well(oh_status status, oh_report *step, oh_report *report)
{
    for (uint32_t i = 0; i < oh_report_count(step); i++)
        if (oh_report_at(step, i)->severity == OH_SEVERITY_ERROR)
            oh_report_copy(report, oh_report_at(step, i));
    oh_report_destroy(step);
    report->out_of_memory |= status == OH_OUT_OF_MEMORY || (status != OH_OK && !report->error_count);
    return status == OH_OK;
}

oh_rules *oh_replay_rules(const oh_replay *replay, uint32_t edition, oh_report *report)
{
    const oh_edition *wanted = &replay->tape->editions.items[edition];
    if (wanted->rules)
        return oh_rules_share(wanted->rules);
    oh_rules *rules;
    oh_report *loading;
    oh_status status =
        oh_script_load_program(wanted->sources, &replay->ceiling, &replay->difference.allocator, &rules, &loading);
    if (status == OH_FAILED)
        oh_report_error(report, OH_CODE_BAD_SAVE, (oh_place){0}, "the rules in the recording do not load");
    oh_replay_went_well(status, loading, report);
    return rules;
}

static bool reload(oh_replay *replay, uint32_t edition, oh_report *report)
{
    oh_rules *rules = oh_replay_rules(replay, edition, report);
    oh_report *notes = NULL;
    oh_status status = rules ? oh_world_reload(replay->world, rules, &notes) : OH_FAILED;
    oh_rules_release(rules);
    return oh_replay_went_well(status, notes, report);
}

static bool load(oh_replay *replay, oh_reader state, oh_report *report)
{
    oh_report *notes = oh_report_create(&replay->difference.allocator);
    replay->reader.renumberings.count = 0;
    if (notes)
        oh_state_load(replay->world, replay->world->rules, state, notes);
    oh_status status = oh_report_hand_over(notes, &notes);
    return oh_replay_went_well(status, notes, report);
}

/* NULL unless this is the first difference. */
static oh_text *differ(oh_replay *replay)
{
    if (replay->info.differs_at != OH_FOREVER)
        return NULL;
    replay->info.differs_at = replay->info.now;
    return &replay->difference;
}

static void check(oh_replay *replay, oh_entry_parts *entry, oh_report *report)
{
    uint64_t recorded = oh_read_word(&entry->body);
    uint64_t hash;
    if (replay->info.differs_at != OH_FOREVER)
        return;
    replay->info.checks++;
    if (!oh_state_hash(replay->world, &hash))
        report->out_of_memory = true;
    else if (hash == recorded)
        replay->info.same_until = replay->info.now;
    else
        oh_text_format(differ(replay), "the state hash is %016llx, but was %016llx", (unsigned long long)hash,
                       (unsigned long long)recorded);
}

static const char *outcome_name(uint32_t status, uint32_t reason)
{
    return status == OH_REFUSED ? oh_reason_name((oh_reason)reason) : oh_status_name((oh_status)status);
}

static void compare_outcome(oh_replay *replay, const oh_entry_parts *entry, oh_status status)
{
    const char *name = oh_input_numbered(entry->number)->name;
    uint32_t reason = status == OH_REFUSED ? replay->world->reason : OH_REASON_NONE;
    oh_text *text = replay->reader.lacks || status != entry->status || reason != entry->reason ? differ(replay) : NULL;
    if (text && replay->reader.lacks)
        oh_text_format(text, "%s cannot be called, as '%.200s' is not there", name, replay->reader.lacks);
    else if (text)
        oh_text_format(text, "%s gives '%s', but gave '%s'", name, outcome_name(status, reason),
                       outcome_name(entry->status, entry->reason));
}

static oh_status perform(oh_replay *replay, const oh_input *input, const oh_argument *arguments)
{
    if (replay->scribe.perform)
        return replay->scribe.perform(replay->scribe.user, input, arguments);
    return input->perform(replay->world, arguments);
}

static void call(oh_replay *replay, oh_entry_parts *entry, oh_report *report)
{
    const oh_input *input = oh_input_numbered(entry->number);
    oh_input_reader *reader = &replay->reader;
    oh_argument arguments[OH_MOST_ARGUMENTS];
    memset(arguments, 0, sizeof arguments);
    oh_arena_clear(&reader->arena);
    reader->lacks = NULL;
    oh_datum_read(reader, &entry->body, &input->arguments, arguments);
    report->out_of_memory |= reader->out_of_memory;
    if (reader->out_of_memory || !oh_read_check(&entry->body, entry->body.next == entry->body.end))
        return;
    uint64_t next_unit = replay->world->state.is.unit_serial + 1;
    oh_status status = reader->lacks ? OH_BAD_ARGUMENT : perform(replay, input, arguments);
    replay->info.calls++;
    compare_outcome(replay, entry, status);
    oh_renumbering renumbering = {entry->first_unit, next_unit, replay->world->state.is.unit_serial < next_unit};
    if (entry->first_unit && (reader->renumberings.count || renumbering.missing || next_unit != entry->first_unit))
        report->out_of_memory |= !OH_ARRAY_PUSH(&reader->arena.allocator, reader->renumberings, renumbering);
}

/* Returns whether the step is over. */
static bool advance(oh_replay *replay, oh_entry_parts *entry, oh_time until)
{
    oh_time left = oh_entry_step(entry) - replay->played;
    oh_time step = left < until - replay->info.now ? left : until - replay->info.now;
    if (left && !step)
        return false;
    oh_status status =
        perform(replay, oh_input_numbered(entry->number), (oh_argument[OH_MOST_ARGUMENTS]){{.time = step}});
    compare_outcome(replay, entry, status);
    replay->info.now += step;
    replay->info.calls += step == left;
    replay->played = step == left ? 0 : replay->played + step;
    return step == left;
}

/* Returns whether the entry is over. */
static bool play_entry(oh_replay *replay, oh_entry_parts *entry, oh_time until, oh_report *report)
{
    replay->reader.lacks = NULL;
    switch (entry->number) {
    case OH_INPUT_world_advance:
        return advance(replay, entry, until);
    case OH_ENTRY_CHECK:
        check(replay, entry, report);
        break;
    case OH_ENTRY_RELOAD:
        replay->edition++;
        if (!replay->what_if)
            reload(replay, replay->edition, report);
        break;
    case OH_ENTRY_STATE:
        if (load(replay, entry->body, report) && replay->scribe.loaded)
            replay->scribe.loaded(replay->scribe.user);
        break;
    default:
        call(replay, entry, report);
    }
    return true;
}

/* Calls that each keep within `call_seconds` could add up to hours, so each second of play has that much in all. */
struct pace {
    oh_time since;
    double deadline;
};

static void check_limits(const oh_replay *replay, struct pace *pace, oh_report *report)
{
    const oh_world *world = replay->world;
    if (world->status == OH_STOPPED)
        oh_report_error(report, OH_CODE_LIMIT, (oh_place){0}, "%s", world->why_stopped);
    else if (world->status)
        report->out_of_memory = true;
    else if (oh_deadline_has_passed(pace->deadline))
        oh_report_error(report, OH_CODE_LIMIT, (oh_place){0},
                        "the processor time for one second of the recording passed the limit of %s (call_seconds)",
                        OH_NUMBER(replay->ceiling.call_seconds));
    else if (replay->info.now - pace->since >= OH_SECOND)
        *pace = (struct pace){replay->info.now, oh_deadline_in(replay->ceiling.call_seconds)};
}

void oh_replay_run(oh_replay *replay, oh_time until, oh_report *report)
{
    const oh_text *entries = &replay->tape->entries;
    struct pace pace = {replay->info.now, oh_deadline_in(replay->ceiling.call_seconds)};
    for (bool over = until >= replay->info.now; over && replay->offset < entries->size && !has_failed(report);) {
        oh_reader in = oh_reader_over(entries->bytes + replay->offset, entries->size - replay->offset);
        oh_entry_parts entry = oh_entry_read(&in);
        replay->space.answers = replay->played ? replay->unused_answers : entry.answers;
        over = play_entry(replay, &entry, until, report);
        replay->unused_answers = replay->space.answers;
        replay->space.answers = oh_reader_over(NULL, 0);
        if (over)
            replay->offset = entries->size - (uint32_t)(in.end - in.next);
        if (entry.body.failed)
            oh_report_error(report, OH_CODE_BAD_SAVE, (oh_place){0}, "the recording is damaged at %s s",
                            OH_NUMBER(oh_seconds(replay->info.now)));
        check_limits(replay, &pace, report);
    }
    replay->lost = has_failed(report);
}

static const oh_keyframe *keyframe_for(const oh_tape *tape, oh_time moment)
{
    const oh_keyframe *keyframe = &tape->keyframes.items[tape->keyframes.count - 1];
    while (keyframe > tape->keyframes.items && keyframe->moment > moment)
        keyframe--;
    return keyframe;
}

static bool jump(oh_replay *replay, const oh_keyframe *keyframe, oh_report *report)
{
    oh_world *world = replay->world;
    if (replay->lost || replay->what_if || replay->edition != keyframe->edition) {
        /* Emptied first, so that the change of rules has nothing to carry over. */
        oh_state empty = oh_state_make(world->rules);
        oh_world_set_state(world, &empty);
        if (!reload(replay, keyframe->edition, report))
            return false;
    }
    replay->what_if = false;
    replay->offset = keyframe->offset;
    replay->edition = keyframe->edition;
    replay->played = 0;
    replay->info.now = keyframe->moment;
    world->rolls = keyframe->rolls;
    oh_reader state = oh_reader_over(keyframe->state.bytes, keyframe->state.size);
    replay->space.answers = oh_read_block(&state);
    bool loaded = load(replay, state, report);
    replay->space.answers = oh_reader_over(NULL, 0);
    return loaded;
}

static void seek(oh_replay *replay, oh_time moment, bool must_jump, oh_report *report)
{
    oh_world *world = replay->world;
    const oh_keyframe *keyframe = keyframe_for(replay->tape, moment);
    uint32_t events = world->log.wanted;
    bool explains = world->log.explains;
    oh_log_subscribe(world, 0, explains);
    must_jump |= replay->lost || replay->what_if || moment < replay->info.now || keyframe->offset > replay->offset;
    replay->lost = must_jump && !jump(replay, keyframe, report);
    replay->info.differs_at = OH_FOREVER;
    replay->info.same_until = replay->info.now;
    replay->info.calls = replay->info.checks = 0;
    oh_text_clear(&replay->difference);
    if (!replay->lost)
        oh_replay_run(replay, moment, report);
    oh_log_take(world);
    oh_log_subscribe(world, events, explains);
}

void oh_replay_begin(oh_replay *replay, const oh_tape *tape, const oh_world_def *def, oh_time moment, oh_report *report)
{
    replay->tape = tape;
    replay->edition = keyframe_for(tape, moment)->edition;
    replay->info = (oh_replay_info){.first = tape->keyframes.items[0].moment, .last = tape->last};
    oh_world_def own = *def;
    own.space = oh_space_answering(&replay->space, tape->host);
    own.log = (oh_logger){0}; /* Each seek would repeat itself. */
    oh_rules *rules = oh_replay_rules(replay, replay->edition, report);
    replay->world = replay->reader.world = oh_world_create(rules, &own);
    report->out_of_memory |= rules && !replay->world;
    oh_rules_release(rules);
    replay->lost = !replay->world;
    if (replay->world)
        seek(replay, moment, true, report);
}

oh_status oh_replay_open(const void *recording, size_t size, const oh_world_def *def, oh_replay **replay,
                         oh_report **destination)
{
    oh_world_def standard = oh_default_world_def();
    def = def ? def : &standard;
    if (destination)
        *destination = NULL;
    if (replay)
        *replay = NULL;
    if (!replay || (!recording && size))
        return OH_BAD_ARGUMENT;
    oh_replay *made = oh_replay_create(def, def->ceiling ? *def->ceiling : oh_untrusted_limits());
    oh_report *report = made ? oh_report_create(&def->allocator) : NULL;
    if (report && oh_tape_read(&made->own, recording, size, report))
        oh_replay_begin(made, &made->own, def, -1, report);
    oh_status status = oh_report_hand_over(report, destination);
    if (status == OH_OK)
        *replay = made;
    else
        oh_replay_destroy(made);
    return status;
}

oh_status oh_replay_ready(const oh_replay *replay, bool goes_on, oh_report **destination)
{
    if (destination)
        *destination = NULL;
    if (!replay || (goes_on && replay->lost))
        return OH_BAD_ARGUMENT;
    return replay->world->status == OH_BUSY ? OH_BUSY : OH_OK;
}

oh_status oh_replay_seek(oh_replay *replay, oh_time moment, oh_report **destination)
{
    OH_TRY(oh_replay_ready(replay, false, destination));
    oh_report *report = oh_report_create(&replay->difference.allocator);
    if (report)
        seek(replay, moment >= 0 && moment < replay->info.first ? replay->info.first : moment, false, report);
    return oh_report_hand_over(report, destination);
}

oh_status oh_replay_play(oh_replay *replay, oh_time until, oh_report **destination)
{
    OH_TRY(oh_replay_ready(replay, true, destination));
    oh_report *report = oh_report_create(&replay->difference.allocator);
    if (report)
        oh_replay_run(replay, until, report);
    return oh_report_hand_over(report, destination);
}

oh_status oh_replay_what_if(oh_replay *replay, oh_rules *rules, oh_report **report)
{
    OH_TRY(oh_replay_ready(replay, true, report));
    OH_TRY(oh_world_reload(replay->world, rules, report));
    replay->what_if = true;
    return OH_OK;
}
