/* An Unreal .ini file. The script that is made from it must load. */
#include "fuzz.h"

#include <string.h>

static void require_it_loads(void *user, const char *script, size_t size)
{
    (void)user;
    oh_rules *rules;
    oh_report *report;
    oh_rules_load(&(oh_rules_def){.sources = &(oh_source){"tags.lua", script, size}, .source_count = 1}, &rules,
                  &report);
    REQUIRE(rules, "the imported tags do not load: %s", oh_report_at(report, 0)->text);
    oh_report_destroy(report);
    oh_rules_release(rules);
}

static bool try_ini(const char *data, size_t size)
{
    oh_report *report;
    oh_status status = oh_import_unreal_tags(write_file(fresh_folder(), "input.ini", data, size),
                                             (oh_writer){require_it_loads, NULL}, &report);
    require_report_fits(report, status);
    return status == OH_OK;
}

static void make_seeds(void)
{
    static const char seed[] = "[/Script/GameplayTags.GameplayTagsSettings]\r\n"
                               "!GameplayTagList=ClearArray\r\n"
                               "+GameplayTagList=(Tag=\"Status.Stun\",DevComment=\"Cannot \\\"act\\\"\\n\") ; why\r\n"
                               "GameplayTagList = ( DevComment=\"\", Tag=Damage.Fire )\n"
                               "-GameplayTagList=(Tag=\"Damage.Fire\",DevComment=\"\")\n";
    add_seed(seed, strlen(seed));
}

const fuzz_target unreal_tags_target = {
    try_ini, make_seeds, "+GameplayTagList=( Tag= DevComment= \" \\ , ) . [[ ]] \r\n \xef\xbb\xbf \xff\xfe \xc3\xa9"};
