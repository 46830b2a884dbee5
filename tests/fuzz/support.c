#include "fuzz.h"

#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WORD = 8, HEADER_SIZE = 4 * WORD };

text read_file(const char *path)
{
    FILE *stream = fopen(path, "rb");
    REQUIRE(stream && fseek(stream, 0, SEEK_END) == 0, "%s cannot be read", path);
    size_t size = (size_t)ftell(stream);
    text read = {calloc(size + 1, 1), size};
    REQUIRE(fseek(stream, 0, SEEK_SET) == 0 && fread(read.data, 1, size, stream) == size, "%s cannot be read", path);
    (void)fclose(stream);
    return read;
}

void each_file(const char *pattern, void (*visit)(const char *path))
{
    glob_t found = {0};
    REQUIRE(chdir(SOURCE_ROOT) == 0, "the sources are not at %s", SOURCE_ROOT);
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        visit(found.gl_pathv[i]);
    globfree(&found);
}

static char own_folder[] = "/tmp/onhit-fuzz-XXXXXX";

static int remove_inner(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    return place->level ? remove(path) : 0;
}

static void remove_folder(void)
{
    rmdir(fresh_folder());
}

const char *fresh_folder(void)
{
    static bool made;
    made = made || (mkdtemp(own_folder) && atexit(remove_folder) == 0);
    REQUIRE(made && nftw(own_folder, remove_inner, 4, FTW_DEPTH | FTW_PHYS) == 0, "%s cannot be emptied", own_folder);
    return own_folder;
}

const char *write_file(const char *folder, const char *name, const char *data, size_t size)
{
    static char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *stream = fopen(path, "wb");
    REQUIRE(stream && fwrite(data, 1, size, stream) == size && fclose(stream) == 0, "%s cannot be written", path);
    return path;
}

oh_source low_limits(void)
{
    static const char project[] = "project 'Fuzz' { limits = { messages = 150, units = 16, instances = 160,"
                                  " rule_instructions = 10000, rule_bytes = 100000, load_instructions = 500000,"
                                  " load_bytes = 8000000, scenario_instructions = 100000, scenario_bytes = 8000000,"
                                  " events = 5000 } }";
    return (oh_source){"onhit.lua", project, sizeof project - 1};
}

oh_rules *fixture_rules(void)
{
    text script = read_file(SOURCE_ROOT "/tests/saves/fixtures/rules.lua");
    oh_source sources[] = {low_limits(), {"rules.lua", script.data, script.size}};
    oh_rules *rules;
    MUST(oh_rules_load(&(oh_rules_def){.sources = sources, .source_count = 2}, &rules, NULL));
    free(script.data);
    return rules;
}

void require_report_fits(oh_report *report, oh_status status)
{
    uint32_t errors = 0;
    for (uint32_t i = 0; i < oh_report_count(report); i++) {
        const oh_diagnostic *entry = oh_report_at(report, i);
        REQUIRE(*entry->message && entry->line >= 0 && strstr(entry->text, entry->code) &&
                    strstr(entry->text, entry->file),
                "a diagnostic is half made: %s", entry->text);
        errors += entry->severity == OH_SEVERITY_ERROR;
    }
    REQUIRE(status == (errors ? OH_FAILED : OH_OK), "'%s' comes with %u errors", oh_status_name(status), errors);
    oh_report_destroy(report);
}

static void read_through(void *user, const char *written, size_t size)
{
    (void)user;
    REQUIRE(strlen(written) == size, "a text of %zu bytes is said to have %zu", strlen(written), size);
}

const oh_writer discard = {read_through, NULL};

text sealed(const char *magic, const char *body, size_t size)
{
    text file = {malloc(HEADER_SIZE + size), HEADER_SIZE + size};
    const uint64_t words[] = {1, size, XXH3_64bits(body, size)};
    memcpy(file.data, magic, WORD);
    for (size_t i = 0; i < sizeof words; i++)
        file.data[WORD + i] = (char)(words[i / WORD] >> 8 * (i % WORD));
    memcpy(file.data + HEADER_SIZE, body, size);
    return file;
}

void add_unsealed_seed(text prefix, oh_bytes *file)
{
    char *copy = memcpy(malloc(file->size), file->data, file->size);
    add_seed(memcpy(copy + HEADER_SIZE - prefix.size, prefix.data, prefix.size),
             file->size - HEADER_SIZE + prefix.size);
    free(copy);
    oh_bytes_destroy(file);
}

void stir(oh_world *world, uint64_t seed, uint32_t turns)
{
    static const oh_time waits[] = {0, OH_SECOND / 60, OH_SECOND / 10, OH_SECOND / 3, 123456789};
    static fight f;
    f = (fight){.world = world, .any_rules = true};
    while (f.host.turn < turns) {
        dice d = {seed, (uint64_t)++f.host.turn << 32};
        fight_call(&f, &d);
        oh_world_advance(world, ONE_OF(&d, waits));
        require_whole_events(oh_world_events(world));
    }
}

void play_on(oh_world *world, uint64_t seed, uint32_t turns)
{
    oh_bytes *save;
    require_sound_world(world);
    MUST(oh_world_subscribe(world, seed % 4 ? OH_ALL_EVENTS : 0, seed % 4));
    oh_world_advance(world, OH_SECOND / 4);
    stir(world, seed, turns);
    require_sound_world(world);
    MUST(oh_world_save(world, &save));
    REQUIRE(oh_world_load(world, save->data, save->size, NULL) == OH_OK, "a world's own save is refused");
    oh_bytes_destroy(save);
    require_whole_events(oh_world_events(world));
    require_sound_world(world);
}
