#include "support.h"

#include <stdlib.h>
#include <string.h>

file read_fixture(const char *name)
{
    enum { LARGEST = 1 << 20 };
    char path[1000];
    (void)snprintf(path, sizeof path, "%s/%s", FIXTURES, name);
    FILE *stream = fopen(path, "rb");
    REQUIRE(stream, "%s cannot be read", path);
    file read = {calloc(LARGEST + 1, 1)};
    read.size = fread(read.data, 1, LARGEST, stream);
    (void)fclose(stream);
    return read;
}

file file_of(oh_bytes *bytes)
{
    file copy = {malloc(bytes->size + 1), bytes->size};
    memcpy(copy.data, bytes->data, bytes->size + 1);
    oh_bytes_destroy(bytes);
    return copy;
}

file save_of(oh_world *world)
{
    oh_bytes *bytes;
    MUST(oh_world_save(world, &bytes));
    return file_of(bytes);
}

file recording_of(oh_world *world)
{
    oh_bytes *bytes;
    MUST(oh_world_recording(world, &bytes));
    return file_of(bytes);
}

void reseal(file altered)
{
    uint64_t size = altered.size - HEADER_SIZE;
    uint64_t checksum = XXH3_64bits(altered.data + HEADER_SIZE, size);
    for (int i = 0; i < 8; i++) {
        altered.data[SIZE_AT + i] = (char)(size >> 8 * i);
        altered.data[CHECKSUM_AT + i] = (char)(checksum >> 8 * i);
    }
}

static const char *first_entry(const oh_report *report)
{
    return oh_report_count(report) ? oh_report_at(report, 0)->text : "";
}

static oh_rules *load(const oh_source *sources, uint32_t count)
{
    oh_rules *rules;
    oh_report *report;
    oh_status status = oh_rules_load(&(oh_rules_def){.sources = sources, .source_count = count}, &rules, &report);
    REQUIRE(status == OH_OK, "the rules do not load: %s", first_entry(report));
    oh_report_destroy(report);
    return rules;
}

oh_rules *rules_from(const char *text)
{
    return load(&(oh_source){"onhit.lua", text, strlen(text)}, 1);
}

oh_rules *fixture_rules(const char *patch)
{
    file text = read_fixture("rules.lua");
    oh_rules *rules = rules_from(text.data);
    free(text.data);
    if (!patch)
        return rules;
    oh_rules *patched;
    MUST(oh_rules_patch(rules, &(oh_source){"patch.lua", patch, strlen(patch)}, &patched, NULL));
    oh_rules_release(rules);
    return patched;
}

oh_world *world_under(oh_rules *rules)
{
    oh_world *world = oh_world_create(rules, NULL);
    oh_rules_release(rules);
    return world;
}

void reload(oh_world *world, oh_rules *rules)
{
    MUST(oh_world_reload(world, rules, NULL));
    oh_rules_release(rules);
}

uint64_t hash_of(oh_world *world)
{
    uint64_t hash;
    MUST(oh_world_hash(world, &hash));
    return hash;
}

double value_of(oh_world *world, oh_unit unit, const char *attribute)
{
    double value;
    MUST(oh_unit_get(world, unit, oh_find_attribute(oh_world_rules(world), attribute), &value));
    return value;
}

void require_report(oh_report *report, const char *words)
{
    bool found = false;
    for (uint32_t i = 0; i < oh_report_count(report); i++)
        found |= strstr(oh_report_at(report, i)->text, words) != NULL;
    REQUIRE(found, "the report lacks '%s'; it begins '%s'", words, first_entry(report));
    oh_report_destroy(report);
}

oh_replay *replay_of(file recording)
{
    oh_replay *replay;
    oh_report *report;
    oh_status status = oh_replay_open(recording.data, recording.size, NULL, &replay, &report);
    REQUIRE(status == OH_OK, "the recording does not open: %s", first_entry(report));
    oh_report_destroy(report);
    return replay;
}

uint64_t require_true_replay(oh_replay *replay)
{
    oh_report *report;
    oh_status status = oh_replay_play(replay, OH_FOREVER, &report);
    REQUIRE(status == OH_OK, "the recording does not play: %s", first_entry(report));
    oh_report_destroy(report);
    oh_replay_info info = oh_replay_describe(replay);
    REQUIRE(info.differs_at == OH_FOREVER, "at %g s, %s", oh_time_to_seconds(info.differs_at), info.difference);
    REQUIRE(info.now == info.last && info.same_until == info.last, "it was not checked up to its end");
    return hash_of(oh_replay_world(replay));
}

oh_status run_scenario(const char *text, const char *lua)
{
    oh_rules *rules = load((oh_source[]){{"onhit.lua", text, strlen(text)}, {"saved.lua", lua, strlen(lua)}}, 2);
    REQUIRE(oh_rules_describe(rules).scenario_count == 1, "there is not just one scenario");
    oh_status status = oh_scenario_run(rules, 0, NULL, NULL);
    oh_rules_release(rules);
    return status;
}
