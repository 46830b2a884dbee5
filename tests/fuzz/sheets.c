/* A spreadsheet. One that loads must give finite numbers, and the same ones after a byte-order mark. */
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

static const char script[] = "local rows = sheet('input.csv', %s)\n"
                             "scenario('read', function()\n"
                             "  for name, row in pairs(rows) do\n"
                             "    if type(row) ~= 'table' then row = { row(-1), row(1.5), row(1e9) } end\n"
                             "    for column, cell in pairs(row) do\n"
                             "      assert(type(cell) ~= 'number' or cell - cell == 0)\n"
                             "      print(name, column, cell)\n"
                             "    end\n"
                             "  end\n"
                             "end)";

static void digest_line(void *digest, oh_time time, const char *line)
{
    (void)time;
    *(uint64_t *)digest = XXH3_64bits_withSeed(line, strlen(line), *(uint64_t *)digest);
}

/* Of its cells, or 0 if it is refused. */
static uint64_t digest_of(const char *data, size_t size, const char *options)
{
    char lua[sizeof script + 50];
    oh_source sources[] = {{"read.lua", lua, (size_t)snprintf(lua, sizeof lua, script, options)},
                           {"input.csv", data, size}};
    oh_rules *rules;
    oh_report *report;
    oh_status status = oh_rules_load(&(oh_rules_def){.sources = sources, .source_count = 2}, &rules, &report);
    REQUIRE(rules || strcmp(oh_report_at(report, 0)->file, "input.csv") == 0,
            "the error is not placed in the sheet: %s", oh_report_at(report, 0)->text);
    require_report_fits(report, status);
    if (!rules)
        return 0;
    uint64_t digest = 1;
    status = oh_scenario_run(rules, 0, &(oh_scenario_def){.on_print = digest_line, .user = &digest}, &report);
    REQUIRE(status == OH_OK, "the sheet cannot be read through: %s", oh_report_at(report, 0)->text);
    oh_report_destroy(report);
    oh_rules_release(rules);
    return digest;
}

static bool try_sheet(const char *data, size_t size)
{
    static const char *const options[] = {"nil", "{ decimal = ',' }", "{ decimal = '.', interpolate = 'step' }"};
    static const char mark[3] = "\xef\xbb\xbf";
    const char *chosen = options[size % 8 < COUNT(options) ? size % 8 : 0];
    uint64_t digest = digest_of(data, size, chosen);
    if (digest && (unsigned char)*data < 0x80) {
        char *marked = memcpy(malloc(sizeof mark + size), mark, sizeof mark);
        memcpy(marked + sizeof mark, data, size);
        REQUIRE(digest_of(marked, sizeof mark + size, chosen) == digest, "a byte-order mark changes the sheet");
        free(marked);
    }
    return digest;
}

static void make_seeds(void)
{
    static const char *const seeds[] = {
        "Name,MaxHP,Dodge,Boss,Taunt\nrat,3,15%,FALSE,\nogre,120,0%,TRUE,\"Smash, \"\"now\"\"\nor later\"\n",
        "Level,1,10,20\r\nStrength,10,40,100\r\nWit,,1.2E+03,-1.5\r\n",
        "A title;;\n\n;Name;Hit;Code\n;rat;1 200,5;007\n;2;WAHR;(Id=1,Count=2)\n",
        "Name\tPrice\rrat\t1,200.5\rbat\t  12  \r",
        "sep=|\nName|Speed|Note\nrat|1.5|\xc3\xa9lan \xf0\x9f\x90\x80\n",
    };
    static const char wide[] = "\xff\xfeN\0\t\0\x31\0\n\0\x3d\xd8\0\xdc\t\0\x32\0\n\0";
    for (uint32_t i = 0; i < COUNT(seeds); i++)
        add_seed(seeds[i], strlen(seeds[i]));
    add_seed(wide, sizeof wide - 1);
}

const fuzz_target sheets_target = {try_sheet, make_seeds,
                                   ", ; \t \r\n \" \"\" sep= % E+ e-400 1e308 1e999 . 1.234 1,234 1'234 (5) 5- $5 "
                                   "\xe2\x82\xac #DIV/0! #REF! #N/A TRUE "
                                   "faux nan inf 0x10 9007199254740993 -0 \xc2\xa0 \xe2\x80\xaf \xe2\x88\x92 "
                                   "\xef\xbb\xbf \xff\xfe \xfe\xff PK\x03\x04"};
