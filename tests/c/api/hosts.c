/* A host that supplies the files and the log. */
#include "support.h"

#include <stdio.h>

struct packed {
    const char *path;
    const char *text; /* NULL: it is listed, but cannot be read. */
};

enum { PACKED = 12, SPARE = PACKED - 1 };

static const struct packed game[PACKED] = {
    {"pak://game/scripts/units/ogre.lua", "unit 'Ogre' { attributes = { Power = require 'lib.power' } }"},
    {"pak://game/scripts/units/imp.lua", "unit 'Imp' { attributes = { Power = sheet('data/stats.csv').Imp.Power } }"},
    {"pak://game/scripts/base.LUA", "\xef\xbb\xbfpool 'Health' { max = 10 }\r\nattribute 'Power' { base = 1 }"},
    {"pak://game/onhit.lua", ""},
    {"pak://game/lib/power.lua", "return 7"},
    {"pak://game/lib/more.lua", "return 9"},
    {"pak://game/data/stats.csv", "Name,Power\nImp,3\n"},
    {"pak://game/scripts/.#base.lua", "not Lua"},
    {"pak://game/items/other/onhit.lua", "not Lua"},
    {"pak://game/items/other/axe.lua", "not Lua"},
    {"pak://game/tests/a.lua", "scenario('late', function() expect(require 'lib.more', 9) end)"},
    {"pak://game/items/notes.txt", "not Lua"}};

static struct packed pack[PACKED];
static char heard[4096];

static const struct packed *find(const struct packed *files, const char *path)
{
    for (size_t i = 0; i < PACKED; i++)
        if (strcmp(files[i].path, path) == 0)
            return &files[i];
    return NULL;
}

static int64_t size_in_pack(void *user, const char *path)
{
    const struct packed *file = find(user, path);
    return file ? (int64_t)strlen(file->text ? file->text : "?") : -1;
}

static oh_bool read_from_pack(void *user, const char *path, void *buffer, size_t size)
{
    const char *text = find(user, path)->text;
    return text && memcpy(buffer, text, size);
}

static void list_pack(void *user, const char *folder, oh_listing *listing)
{
    size_t size = strlen(folder);
    for (const struct packed *file = user; file < (const struct packed *)user + PACKED; file++)
        if (strncmp(file->path, folder, size) == 0 && file->path[size] == '/')
            oh_listing_add(listing, file->path + size + 1);
}

static void hear(void *user, const oh_diagnostic *diagnostic)
{
    size_t size = strlen(user);
    snprintf((char *)user + size, sizeof heard - size, "%s\n", diagnostic->text);
}

static oh_rules_def packed_game(void)
{
    memcpy(pack, game, sizeof pack);
    heard[0] = '\0';
    return (oh_rules_def){.folder = "pak://game",
                          .files = {pack, size_in_pack, read_from_pack, list_pack},
                          .log = {hear, heard},
                          .allocator = counted_by(&memory)};
}

static void play_under(const oh_rules_def *def)
{
    oh_rules *loaded;
    ck_assert_msg(oh_rules_load(def, &loaded, NULL) == OH_OK, "%s", heard);
    OK(oh_world_reload(world, loaded, NULL));
    oh_rules_release(loaded);
}

TEST(scripts_modules_and_sheets_come_from_the_hosts_files)
{
    oh_rules_def def = packed_game();
    play_under(&def);
    ck_assert(get(spawn("Ogre"), "Power") == 7 && get(spawn("Imp"), "Power") == 3);
    ck_assert_uint_eq(oh_rules_describe(oh_world_rules(world)).file_count, 6);
    ck_assert_str_eq(oh_rules_file(oh_world_rules(world), 1), "scripts/base.LUA");
}

TEST(a_reload_reads_the_hosts_files_again)
{
    oh_rules_def def = packed_game();
    play_under(&def);
    oh_unit ogre = spawn("Ogre");
    pack[4].text = "return 8";
    def.folder = "pak://game/";
    play_under(&def);
    ck_assert(get(ogre, "Power") == 8);
}

TEST(patches_and_scenarios_require_from_the_hosts_files)
{
    oh_rules_def def = packed_game();
    def.scenario_file = "pak://game/tests/a.lua";
    play_under(&def);
    oh_scenario_info scenario;
    OK(oh_rules_scenario(oh_world_rules(world), 0, &scenario));
    ck_assert_str_eq(scenario.file, "tests/a.lua");
    OK(oh_scenario_run(oh_world_rules(world), 0, NULL, NULL));

    oh_source edit = text_source("edit.lua", "unit 'Imp' { attributes = { Power = require 'lib.more' } }");
    oh_rules *edited;
    OK(oh_rules_patch(oh_world_rules(world), &edit, &edited, NULL));
    OK(oh_world_reload(world, edited, NULL));
    oh_rules_release(edited);
    ck_assert(get(spawn("Imp"), "Power") == 9);
}

TEST(an_empty_folder_is_the_top_of_the_hosts_files)
{
    oh_rules_def def = packed_game();
    for (size_t i = 0; i < PACKED; i++)
        pack[i].path += strlen("pak://game/");
    def.folder = "";
    play_under(&def);
    ck_assert(get(spawn("Ogre"), "Power") == 7 && get(spawn("Imp"), "Power") == 3);
}

static const char *refusal_of(const oh_rules_def *def)
{
    oh_rules *loaded;
    heard[0] = '\0';
    GIVES(OH_FAILED, oh_rules_load(def, &loaded, NULL));
    return heard;
}

TEST(the_disk_is_not_read_behind_the_hosts_files)
{
    oh_rules_def def = packed_game();
    def.folder = ARENA_FOLDER;
    SAYS(refusal_of(&def), "it has no onhit.lua");
}

static int64_t huge_size(void *user, const char *path)
{
    return find(user, path) == &pack[SPARE] ? INT64_MAX : size_in_pack(user, path);
}

static void list_without_end(void *user, const char *folder, oh_listing *listing)
{
    (void)user;
    (void)folder;
    oh_listing_add(listing, "a");
    oh_listing_add(listing, "b");
}

TEST(a_hosts_unreadable_huge_or_endless_files_are_refused_by_name)
{
    oh_rules_def def = packed_game();
    pack[SPARE] = (struct packed){"pak://game/items/axe.lua", NULL};
    SAYS(refusal_of(&def), "items/axe.lua: error: the file cannot be read");
    def.files.size = huge_size;
    SAYS(refusal_of(&def), "items/axe.lua: error: the file passes the limit");
    def.files.list = list_without_end;
    SAYS(refusal_of(&def), "folders pass the limit");
}

TEST(files_without_all_their_callbacks_are_a_bad_argument)
{
    oh_rules_def def = packed_game();
    oh_rules *loaded;
    def.files.list = NULL;
    GIVES(OH_BAD_ARGUMENT, oh_rules_load(&def, &loaded, NULL));
}

TEST(each_refused_allocation_in_a_load_from_the_hosts_files_is_survived)
{
    oh_rules_def def = packed_game();
    ledger book = {0};
    def.allocator = counted_by(&book);
    oh_status status = OH_OUT_OF_MEMORY;
    for (size_t first = 1; status == OH_OUT_OF_MEMORY; first++) {
        book = (ledger){.refuse_from = first, .refuse_until = SIZE_MAX};
        oh_rules *loaded;
        status = oh_rules_load(&def, &loaded, NULL);
        oh_rules_release(loaded);
        QUIETLY(book.bytes == 0, "refusing request %zu leaks", first);
    }
    OK(status);
}

static void hear_and_meddle(void *user, const oh_diagnostic *diagnostic)
{
    hear(user, diagnostic);
    GIVES(OH_BUSY, oh_world_advance(world, 1));
}

TEST(a_worlds_log_hears_errors_prints_and_reloads_and_cannot_call_the_world)
{
    heard[0] = '\0';
    oh_world_destroy(world);
    world = oh_world_create(rules, &(oh_world_def){.log = {hear_and_meddle, heard}});
    add_rules("item 'Lantern' { OnApply = function()\n print('lit', 2)\n error 'smoke' end }");
    SAYS(heard, "note: item \"Lantern\"");
    give(spawn("Dummy"), "Lantern");
    SAYS(heard, ":2: note: lit 2");
    SAYS(heard, ":3: error: item \"Lantern\" OnApply: smoke");
    SAYS(take_event(OH_EVENT_ERROR)->diagnostic->text, "smoke");
}
