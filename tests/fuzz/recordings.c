/* The body of a recording. One that opens is played, sought in, put under other rules and written as a scenario. */
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_PLAY (12 * OH_SECOND)

static oh_rules *other_rules(void)
{
    static const char patch[] = "effect 'Burn' { duration = 1 } item 'Charm' { OnApply = self.owner:spawn 'Imp' }";
    static oh_rules *patched;
    if (!patched) {
        oh_rules *base = fixture_rules();
        MUST(oh_rules_patch(base, &(oh_source){"patch.lua", patch, strlen(patch)}, &patched, NULL));
        oh_rules_release(base);
    }
    return patched;
}

static bool play(oh_replay *replay, oh_time until)
{
    oh_report *report;
    oh_status status = oh_replay_play(replay, until, &report);
    require_report_fits(report, status);
    require_whole_events(oh_world_events(oh_replay_world(replay)));
    require_sound_world(oh_replay_world(replay));
    return status == OH_OK;
}

static void go_back(oh_replay *replay, oh_time end, dice *d)
{
    oh_report *report;
    oh_bytes *lua;
    oh_time first = oh_replay_describe(replay).first;
    oh_time moment = first + (end - first) / 4 * dice_below(d, 3);
    if (dice_percent(d, 40) && moment < end) {
        oh_status status = oh_replay_scenario(replay, &(oh_stretch_def){"Fuzz", moment, end}, &lua, &report);
        require_report_fits(report, status);
        oh_bytes_destroy(lua);
        return;
    }
    oh_status status = oh_replay_seek(replay, moment, &report);
    require_report_fits(report, status);
    if (status == OH_OK) {
        MUST(oh_replay_what_if(replay, other_rules(), NULL));
        play(replay, end);
    }
}

static bool try_recording(const char *data, size_t size)
{
    text file = sealed("\x89OHREC\r\n", data, size);
    dice d = {XXH3_64bits(data, size)};
    oh_world_def def = {.events = dice_percent(&d, 50) ? OH_ALL_EVENTS : 0, .explain = dice_percent(&d, 50)};
    oh_replay *replay;
    oh_report *report;
    oh_status status = oh_replay_open(file.data, file.size, &def, &replay, &report);
    free(file.data);
    require_report_fits(report, status);
    if (!replay)
        return false;
    oh_replay_info info = oh_replay_describe(replay);
    oh_time end = info.last - info.first < LONGEST_PLAY ? info.last : info.first + LONGEST_PLAY;
    bool played = play(replay, end);
    if (played && dice_percent(&d, 30))
        go_back(replay, end, &d);
    oh_replay_destroy(replay);
    return played;
}

static void add_fight(oh_rules *rules, uint64_t seed)
{
    oh_bytes *bytes;
    oh_world *world = oh_world_create(rules, NULL);
    stir(world, seed, seed % 2 * 10);
    MUST(oh_world_record(world, &(oh_recording_def){OH_FOREVER, 1 << 20, 2 * OH_SECOND}));
    stir(world, ~seed, 25);
    if (seed % 8 == 1)
        MUST(oh_world_reload(world, other_rules(), NULL));
    if (seed % 8 == 2) {
        MUST(oh_world_save(world, &bytes));
        MUST(oh_world_load(world, bytes->data, bytes->size, NULL));
        oh_bytes_destroy(bytes);
    }
    stir(world, seed << 32, 10);
    MUST(oh_world_recording(world, &bytes));
    add_unsealed_seed((text){"", 0}, bytes);
    oh_world_destroy(world);
}

static void make_seeds(void)
{
    enum { HEADER_SIZE = 32 };
    text fixture = read_file(SOURCE_ROOT "/tests/saves/fixtures/version-1.ohrec");
    add_seed(fixture.data + HEADER_SIZE, fixture.size - HEADER_SIZE);
    free(fixture.data);
    oh_rules *rules = fixture_rules();
    for (uint64_t seed = 0; seed < 24; seed++)
        add_fight(rules, seed);
    oh_rules_release(rules);
}

/* Up to the end of the longest run of text, which is the script. Scripts have a target of their own. */
static size_t sources_size(const char *data, size_t size)
{
    size_t longest = 0;
    size_t end = 0;
    for (size_t at = 0, run; at < size; at += run + 1) {
        run = strnlen(data + at, size - at);
        end = run > longest ? at + run : end;
        longest = run > longest ? run : longest;
    }
    return end < size ? end : 0;
}

const fuzz_target recordings_target = {
    try_recording, make_seeds, EDGES " Burn Giant Diary Torch Slash Hearth Dart Hero", .dull_part = sources_size};
