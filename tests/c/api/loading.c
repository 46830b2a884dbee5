/* Rule sets, reports, ids, scenarios and the small helpers. */
#include "support.h"

#include <stdio.h>

static oh_status load_text(const char *text, oh_rules **loaded, oh_report **report)
{
    oh_source source = text_source("scripts/text.lua", text);
    return oh_rules_load(&(oh_rules_def){.sources = &source, .source_count = 1, .allocator = counted_by(&memory)},
                         loaded, report);
}

static oh_definition_info definition_named(const oh_rules *in, const char *name)
{
    oh_definition_info info = {.name = ""};
    for (uint32_t i = 0; strcmp(info.name, name) != 0; i++)
        OK(oh_rules_definition(in, i, &info));
    return info;
}

TEST(a_folder_loads_with_its_name_files_and_definitions)
{
    oh_rules_info info = oh_rules_describe(rules);
    ck_assert_str_eq(info.name, "Arena");
    ck_assert_uint_eq(info.file_count, 3);
    ck_assert_uint_eq(info.tag_count, 9);
    ck_assert_uint_eq(info.attribute_count, 5);
    ck_assert_uint_eq(info.definition_count, 19);
    for (uint32_t i = 0; i < info.file_count; i++)
        SAYS("onhit.lua scripts/arena.lua items/gear.lua", oh_rules_file(rules, i));
    ck_assert_ptr_null(oh_rules_file(rules, info.file_count));
    oh_definition_info torch = definition_named(rules, "Torch");
    ck_assert_str_eq(torch.file, "items/gear.lua");
    ck_assert_int_eq(torch.line, 2);
    ck_assert_str_eq(oh_kind_name((oh_kind)torch.kind), "item");
    ck_assert_str_eq(definition_named(rules, "Knight").description, "Has a shield and a sword.");
    GIVES(OH_BAD_ARGUMENT, oh_rules_definition(rules, info.definition_count, &torch));
}

TEST(sources_in_memory_require_each_other_and_are_not_kept)
{
    char *text = strdup("item 'Ring' { description = require 'scripts.words' } this is past the size");
    oh_source sources[] = {{"items/ring.lua", text, (size_t)(strchr(text, '}') + 1 - text)},
                           text_source("scripts/words.lua", "return 'Shiny'")};
    oh_rules *loaded;
    oh_status status = oh_rules_load(&(oh_rules_def){.sources = sources, .source_count = 2}, &loaded, NULL);
    free(text);
    OK(status);
    ck_assert_str_eq(definition_named(loaded, "Ring").description, "Shiny");
    ck_assert_str_eq(oh_rules_describe(loaded).name, "");
    oh_rules_release(loaded);
}

TEST(a_source_with_a_files_path_stands_in_for_it)
{
    oh_source unsaved = text_source("items/gear.lua", "item 'Lantern' {}");
    oh_rules *loaded;
    OK(oh_rules_load(&(oh_rules_def){.folder = ARENA_FOLDER, .sources = &unsaved, .source_count = 1}, &loaded, NULL));
    ck_assert(oh_find_definition(loaded, "Lantern").id && oh_find_definition(loaded, "Rage").id);
    ck_assert(!oh_find_definition(loaded, "Torch").id);
    oh_rules_release(loaded);
}

TEST(a_missing_folder_or_scenario_file_is_a_file_error)
{
    oh_rules_def defs[] = {{.folder = ARENA_FOLDER "/nowhere"}, {.scenario_file = ARENA_FOLDER "/nowhere.lua"}};
    for (uint32_t i = 0; i < COUNT(defs); i++) {
        oh_rules *loaded = rules;
        oh_report *report;
        GIVES(OH_FAILED, oh_rules_load(&defs[i], &loaded, &report));
        ck_assert_ptr_null(loaded);
        const char *said = read_out(report);
        SAYS(said, "nowhere");
        SAYS(said, "[file]");
    }
}

TEST(a_report_lists_every_mistake_with_its_place_and_fix)
{
    oh_rules *loaded;
    oh_report *report;
    GIVES(OH_FAILED, load_text("effect 'A' { durration = 1 }\nitem 'B' { grants = { 'Nope' } }", &loaded, &report));
    ck_assert_uint_eq(oh_report_count(report), 2);
    const oh_diagnostic *first = oh_report_at(report, 0);
    ck_assert_int_eq(first->severity, OH_SEVERITY_ERROR);
    ck_assert_str_eq(first->file, "scripts/text.lua");
    ck_assert_int_eq(first->line, 1);
    SAYS(first->message, "did you mean 'duration'?");
    SAYS(first->text, "scripts/text.lua:1: error: ");
    SAYS(first->text, first->message);
    ck_assert_int_eq(oh_report_at(report, 1)->line, 2);
    ck_assert_ptr_null(oh_report_at(report, 2));
    oh_report_destroy(report);
}

TEST(each_kind_of_mistake_has_a_stable_code)
{
    static const char *const cases[][2] = {
        {"syntax", "item 'A' {"},
        {"script", "error 'no'"},
        {"unknown-name", "item 'A' { grants = { 'Nope' } }"},
        {"unknown-key", "item 'A' { colour = 1 }"},
        {"missing-key", "item 'A' { ai = { { approach = 1 } } }"},
        {"duplicate", "item 'A' {} effect 'A' {}"},
        {"wrong-type", "effect 'A' { duration = 'long' }"},
        {"bad-value", "effect 'A' { duration = 0 / 0 }"},
        {"misplaced", "item 'A' { OnHit = hit:scale(2) }"},
        {"cycle", "attribute 'A' { base = self.owner.B } attribute 'B' { base = self.owner.A }"},
        {"stand-in", "item 'A' { OnHit = { when = hit.crit or hit.killed, self:remove() } }"},
        {"hidden-state", "local n = 0 item 'A' { OnHit = function() n = n + 1 end }"},
        {"budget", "string.rep('x', 1 << 40)"},
    };
    for (uint32_t i = 0; i < COUNT(cases); i++) {
        oh_rules *loaded;
        oh_report *report;
        ck_assert_msg(load_text(cases[i][1], &loaded, &report) == OH_FAILED, "%s loads", cases[i][1]);
        ck_assert_str_eq(oh_report_at(report, 0)->code, cases[i][0]);
        oh_report_destroy(report);
    }
}

TEST(a_patch_replaces_by_name_and_leaves_its_base_alone)
{
    oh_rules *next = patched("item 'Torch' { description = 'Damp.' } item 'Rope' {}");
    ck_assert_str_eq(definition_named(next, "Torch").description, "Damp.");
    ck_assert_str_eq(definition_named(rules, "Torch").description, "");
    ck_assert_uint_eq(oh_rules_describe(next).definition_count, oh_rules_describe(rules).definition_count + 1);
    oh_rules_release(rules);
    rules = next;
    next = patched("item 'Hook' {}");
    ck_assert_str_eq(definition_named(next, "Torch").description, "Damp.");
    oh_rules_release(next);
}

TEST(a_name_is_found_only_as_what_it_is)
{
    ck_assert(oh_find_tag(rules, "Damage").id && !oh_find_tag(rules, "Rage").id);
    ck_assert(oh_find_attribute(rules, "Health").id && !oh_find_attribute(rules, "health").id);
    ck_assert(oh_find_definition(rules, "Arrow").id && !oh_find_definition(rules, "Knight").id);
    ck_assert(oh_find_unit_kind(rules, "Knight").id && !oh_find_unit_kind(rules, "Hunt").id);
    ck_assert(oh_find_slot(rules, "Primary").id && !oh_find_slot(rules, "Slash").id);
    ck_assert(oh_find_signal(rules, "Reloaded").id && !oh_find_signal(rules, "OnHit").id);
    ck_assert(skill("Primary").id == oh_find_slot(rules, "Primary").id && skill("Slash").id == named("Slash").id);
    ck_assert(!skill("Rage").id && !oh_find_tag(rules, NULL).id && !oh_find_tag(NULL, "Damage").id);
}

TEST(attributes_and_slots_can_be_listed)
{
    oh_declaration_info info;
    uint32_t pools = 0;
    for (uint32_t i = 0; i < oh_rules_describe(rules).attribute_count; i++) {
        OK(oh_rules_attribute(rules, i, &info));
        ck_assert(attribute(info.name).id);
        pools += info.pool;
    }
    ck_assert_uint_eq(pools, 3);
    GIVES(OH_BAD_ARGUMENT, oh_rules_attribute(rules, 5, &info));
    OK(oh_rules_slot(rules, 0, &info));
    ck_assert_str_eq(info.name, "Primary");
    GIVES(OH_BAD_ARGUMENT, oh_rules_slot(rules, 1, &info));
}

TEST(calls_on_rules_refuse_null)
{
    oh_rules *loaded;
    oh_source sound = text_source("a.lua", "");
    oh_source unsound[] = {{NULL, "", 0}, {"a.lua", NULL, 1}};
    GIVES(OH_BAD_ARGUMENT, oh_rules_load(&(oh_rules_def){.source_count = 1}, &loaded, NULL));
    for (uint32_t i = 0; i < COUNT(unsound); i++) {
        GIVES(OH_BAD_ARGUMENT,
              oh_rules_load(&(oh_rules_def){.sources = &unsound[i], .source_count = 1}, &loaded, NULL));
        GIVES(OH_BAD_ARGUMENT, oh_rules_patch(rules, &unsound[i], &loaded, NULL));
    }
    GIVES(OH_BAD_ARGUMENT, oh_rules_load(NULL, &loaded, NULL));
    GIVES(OH_BAD_ARGUMENT, oh_rules_patch(NULL, &sound, &loaded, NULL));
    GIVES(OH_BAD_ARGUMENT, oh_rules_patch(rules, NULL, &loaded, NULL));
    GIVES(OH_BAD_ARGUMENT, oh_rules_definition(NULL, 0, NULL));
    GIVES(OH_BAD_ARGUMENT, oh_rules_attribute(NULL, 0, NULL));
    GIVES(OH_BAD_ARGUMENT, oh_rules_slot(NULL, 0, NULL));
    GIVES(OH_BAD_ARGUMENT, oh_rules_scenario(NULL, 0, NULL));
    GIVES(OH_BAD_ARGUMENT, oh_scenario_run(NULL, 0, NULL, NULL));
    GIVES(OH_BAD_ARGUMENT, oh_world_reload(world, NULL, NULL));
    ck_assert(!oh_world_create(NULL, NULL) && !oh_rules_file(NULL, 0) && !oh_world_rules(NULL));
    ck_assert(!oh_report_count(NULL) && !oh_report_at(NULL, 0) && !oh_rules_describe(NULL).file_count);
    ck_assert(!oh_world_now(NULL) && !oh_world_events(NULL).count && !oh_world_outcome(NULL));
    ck_assert(!oh_world_last_reason(NULL) && *oh_world_last_error(NULL));
    oh_rules_release(NULL);
    oh_report_destroy(NULL);
    oh_world_destroy(NULL);
    oh_snapshot_destroy(NULL);
}

typedef struct heard {
    double damage;
    oh_time printed_at;
} heard;

static void hear_events(void *user, oh_events events)
{
    for (uint32_t i = 0; i < events.count; i++)
        if (events.items[i].type == OH_EVENT_HIT && events.items[i].term_count)
            ((heard *)user)->damage += events.items[i].amount;
}

static void hear_print(void *user, oh_time time, const char *text)
{
    ck_assert_str_eq(text, "done");
    ((heard *)user)->printed_at = time;
}

TEST(a_scenario_runs_with_its_events_and_says_why_it_fails)
{
    oh_rules *loaded;
    OK(load_text("pool 'Health' { max = 9 } unit 'U' {}\n"
                 "scenario('passes', function() spawn('U'):damage(4) advance(2) print 'done' end)\n"
                 "scenario('fails', function() expect(1, 2) end)",
                 &loaded, NULL));
    ck_assert_uint_eq(oh_rules_describe(loaded).scenario_count, 2);
    oh_scenario_info info;
    OK(oh_rules_scenario(loaded, 1, &info));
    ck_assert(strcmp(info.name, "fails") == 0 && info.line == 3);
    heard log = {0};
    oh_scenario_def def = oh_default_scenario_def();
    def.events = OH_EVENT_BIT(OH_EVENT_HIT);
    def.on_events = hear_events;
    def.on_print = hear_print;
    def.user = &log;
    OK(oh_scenario_run(loaded, 0, &def, NULL));
    ck_assert(log.damage == 4 && log.printed_at == 2 * OH_SECOND);
    oh_report *report;
    GIVES(OH_FAILED, oh_scenario_run(loaded, 1, NULL, &report));
    ck_assert(strcmp(oh_report_at(report, 0)->code, "expectation") == 0 && oh_report_at(report, 0)->line == 3);
    oh_report_destroy(report);
    GIVES(OH_BAD_ARGUMENT, oh_scenario_run(loaded, 2, NULL, NULL));
    oh_rules_release(loaded);
}

static oh_rules *load_after(const oh_rules *previous, const oh_source *sources, uint32_t count)
{
    oh_rules *loaded;
    oh_report *report;
    oh_rules_load(&(oh_rules_def){.sources = sources, .source_count = count, .previous = previous}, &loaded, &report);
    const char *said = read_out(report);
    ck_assert_msg(loaded, "%s", said);
    return loaded;
}

/* Where the item's function fails, and with what. */
static void check_failure(oh_rules *loaded, const char *item, const char *expected)
{
    oh_world *fresh = oh_world_create(loaded, NULL);
    oh_unit unit;
    OK(oh_unit_spawn(fresh, oh_find_unit_kind(loaded, "Unit"), NULL, &unit));
    OK(oh_unit_give(fresh, unit, oh_find_definition(loaded, item), 1));
    SAYS(find_event(oh_world_events(fresh), OH_EVENT_ERROR)->diagnostic->text, expected);
    oh_world_destroy(fresh);
}

TEST(a_previous_rule_set_serves_only_for_files_that_are_the_same)
{
    oh_source sources[] = {text_source("b.lua", "pool 'Health' { max = 1 } unit 'Unit' {}"),
                           text_source("c.lua", "item 'C' { OnApply = function() error 'old' end }"),
                           text_source("d.lua", "\nitem 'D' { OnApply = function() error 'kept' end }"),
                           text_source("a.lua", "")};
    oh_rules *first = load_after(NULL, sources, 3);
    sources[1] = text_source("c.lua", "item 'C' { OnApply = function() error 'new' end }");
    oh_rules *edited = load_after(first, sources, 3);
    oh_rules_release(first);
    oh_rules *renumbered = load_after(edited, sources, 4);
    for (int i = 0; i < 2; i++) {
        check_failure(i ? renumbered : edited, "C", "c.lua:1: error: item \"C\" OnApply: new");
        check_failure(i ? renumbered : edited, "D", "d.lua:2: error: item \"D\" OnApply: kept");
    }
    oh_rules_release(edited);
    oh_rules_release(renumbered);
}

/* After two reloads, a self-contained file's declarations are reused. */
static oh_rules *load_thrice(const oh_source *sources, uint32_t count)
{
    oh_rules *loaded = NULL;
    for (int i = 0; i < 3; i++) {
        oh_rules *next = load_after(loaded, sources, count);
        oh_rules_release(loaded);
        loaded = next;
    }
    return loaded;
}

/* The report of a load, and then the save of a short fight under it, which holds every declaration's fingerprint. */
static oh_bytes *load_and_fight(const oh_rules *previous, const oh_source *sources, uint32_t count, char said[1000])
{
    oh_rules *loaded;
    oh_report *report;
    oh_rules_load(&(oh_rules_def){.sources = sources, .source_count = count, .previous = previous}, &loaded, &report);
    int size = snprintf(said, 500, "%.400s", read_out(report));
    if (!loaded)
        return NULL;
    oh_world *fresh = oh_world_create(loaded, NULL);
    oh_rules_release(loaded);
    oh_unit unit;
    OK(oh_unit_spawn(fresh, oh_find_unit_kind(loaded, "Unit"), NULL, &unit));
    OK(oh_world_advance(fresh, OH_SECOND));
    (void)snprintf(said + size, 500, "%.400s", find_event(oh_world_events(fresh), OH_EVENT_ERROR)->diagnostic->text);
    oh_bytes *save;
    OK(oh_world_save(fresh, &save));
    oh_world_destroy(fresh);
    return save;
}

TEST(reusing_a_file_s_declarations_gives_what_running_it_would)
{
    oh_source sources[] = {
        text_source("onhit.lua", "project 'P' { limits = { load_instructions = 50000 } }"),
        text_source("a.lua", "pool 'Health' { max = 100 } attribute 'Power' { base = 3 } tags { 'Hot' }"),
        text_source("b.lua", "local rise = curve { [0] = 1, [4] = 9, interpolate = 'step' }\n"
                             "local power = rise(self.owner.Power) * 2\n"
                             "for _ = 1, 30000 do end\n"
                             "item 'Coal' { everyone = true, period = 0.5, state = { name = 'x', lit = true },\n"
                             "  tags = { 'Hot' },\n"
                             "  OnTick = { self.owner:damage(power + power),\n"
                             "    self.owner:heal(1 / (self.owner.Power - 3)) } }"),
        text_source("c.lua", "require('shared').most = 7"),
        text_source("d.lua", "unit 'Unit' { attributes = { Power = require('shared').most - 4 } }"),
        text_source("e.lua", "print 'said each time'"),
        /* Written out, this formula is larger than all that its file allocates. */
        text_source("f.lua", "local twice = self.level for _ = 1, 10 do twice = twice + twice end\n"
                             "effect 'Vast' { duration = twice }"),
        text_source("g.lua", "effect 'Spare' {}"), text_source("shared.lua", "return { most = 1 }")};
    const struct {
        uint32_t file;
        const char *text, *says;
    } edits[] = {{7, "", "b.lua:7: error"},
                 {7, "", "e.lua:1: note: said each time"},
                 {1, "pool 'Health' { max = 100 } attribute 'Power' { base = 3 }", "b.lua:5: error"},
                 {0, "project 'P' { limits = { nesting = 4 } }", "(nesting)"},
                 {0, "project 'P' { limits = { load_instructions = 20000 } }", "b.lua:3: error"},
                 {7, "for _ = 1, 30000 do end", "(load_instructions)"}};
    oh_rules *previous = load_thrice(sources, COUNT(sources));
    for (size_t i = 0; i < COUNT(edits); i++) {
        oh_source kept = sources[edits[i].file];
        sources[edits[i].file] = text_source(kept.path, edits[i].text);
        char said[2][1000];
        oh_bytes *afresh = load_and_fight(NULL, sources, COUNT(sources), said[0]);
        oh_bytes *reused = load_and_fight(previous, sources, COUNT(sources), said[1]);
        SAYS(said[0], edits[i].says);
        ck_assert_str_eq(said[0], said[1]);
        ck_assert(afresh ? reused && reused->size == afresh->size && !memcmp(reused->data, afresh->data, afresh->size)
                         : !reused);
        oh_bytes_destroy(afresh);
        oh_bytes_destroy(reused);
        sources[edits[i].file] = kept;
    }
    oh_rules_release(previous);
}

TEST(require_costs_no_more_among_many_files)
{
    enum { FILES = 1000 };
    static char paths[FILES][16];
    oh_source *sources = calloc(FILES, sizeof *sources);
    sources[0] = text_source("onhit.lua", "project 'Many' { limits = { load_instructions = 500000 } }");
    for (int i = 1; i < FILES; i++) {
        (void)snprintf(paths[i], sizeof paths[i], "file%d.lua", i);
        sources[i] = text_source(paths[i], i == 700 ? "return 7" : "assert(require 'file700' == 7)");
    }
    oh_rules_release(load_after(NULL, sources, FILES));
    free(sources);
}

TEST(seconds_become_exact_flicks)
{
    ck_assert_int_eq(oh_time_from_seconds(1.0 / 144) * 144, OH_SECOND);
    ck_assert_int_eq(oh_time_from_seconds(0.001) * 1000, OH_SECOND);
    ck_assert(oh_time_from_seconds(-1) == 0 && oh_time_from_seconds(NAN) == 0);
    ck_assert(oh_time_from_seconds(4e9) == OH_FOREVER && oh_time_from_seconds(INFINITY) == OH_FOREVER);
    ck_assert(oh_time_to_seconds(OH_SECOND / 4) == 0.25 && isinf(oh_time_to_seconds(OH_FOREVER)));
}

/* Each value below `count` has a name of its own, and the next has none. */
#define CHECK_NAMES(function, type, count)                                                                             \
    for (int i = 0; i <= (count); i++)                                                                                 \
        for (int j = 0; j < i; j++)                                                                                    \
            QUIETLY(strcmp(function((type)i), function((type)j)) != 0, #function " repeats at %d", i);                 \
    ck_assert_str_eq(function((type)(count)), "?")

TEST(every_status_and_reason_has_a_name)
{
    CHECK_NAMES(oh_status_name, oh_status, OH_STOPPED + 1);
    CHECK_NAMES(oh_reason_name, oh_reason, OH_REASON_COUNT);
    ck_assert_str_eq(oh_reason_name(OH_REASON_MISSING), "missing");
    ck_assert_str_eq(oh_version(), PROJECT_VERSION);
}

TEST(every_kind_and_event_has_a_name)
{
    CHECK_NAMES(oh_kind_name, oh_kind, OH_KIND_COUNT);
    CHECK_NAMES(oh_event_type_name, oh_event_type, OH_EVENT_TYPE_COUNT);
    ck_assert_str_eq(oh_event_type_name(OH_EVENT_EFFECT_APPLIED), "effect_applied");
}

TEST(every_kind_and_state_of_term_has_a_name)
{
    CHECK_NAMES(oh_term_kind_name, oh_term_kind, OH_TERM_KIND_COUNT);
    CHECK_NAMES(oh_term_state_name, oh_term_state, OH_TERM_OFF + 1);
}
