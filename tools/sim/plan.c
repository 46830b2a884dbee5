/* From options to the rule sets that will fight: the baseline, and those of --compare, --sweep or --rank-items. */
#include "settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SWEEP_VALUES = 200 };

struct planner {
    const struct sim_options *options;
    struct plan *plan;
    struct changer changer;
};

static bool has_encounter(const oh_rules *rules, const char *name)
{
    if (name && find_definition(rules, name, OH_KIND_ENCOUNTER) >= 0)
        return true;
    if (name)
        complain(EXIT_USAGE, "there is no encounter '%s'", name);
    else
        complain(EXIT_USAGE, "sim takes the name of one encounter; see onhit sim --help");
    oh_definition_info info;
    int listed = 0;
    for (uint32_t i = 0; oh_rules_definition(rules, i, &info) == OH_OK; i++) {
        if (info.kind != OH_KIND_ENCOUNTER)
            continue;
        fputs(listed++ ? ", " : "The project's encounters: ", stderr);
        put_text(stderr, info.name);
    }
    fputs(listed ? "\n" : "The project has none yet; add encounter \"Name\" { ... }\n", stderr);
    return false;
}

static json_t *describe(const char *name, const oh_rules *rules, const file_list *changes)
{
    json_t *with = json_array();
    for (size_t i = 0; i < changes->count; i++)
        json_array_append_new(with, text_json(changes->paths[i]));
    char hash[17];
    snprintf(hash, sizeof hash, "%016llx", (unsigned long long)oh_rules_hash(rules));
    return need_memory(json_pack("{so so ss}", "name", text_json(name), "with", with, "rules", hash));
}

/* Otherwise a change to a kind that others only extend would pass for one that makes no difference. */
static void note_absent_kinds(const struct alternative *alternative, const file_list *changes)
{
    for (size_t i = 0; i < changes->count; i++) {
        struct setting setting;
        if (read_setting(alternative->rules, changes->paths[i], &setting) == OF_UNIT &&
            !json_object_get(alternative->hero.kinds, setting.tweak.name))
            complain(EXIT_PASSED,
                     "'%s' may change nothing: no %s appears on seed 1, and kinds that extend it do not take it",
                     changes->paths[i], setting.tweak.name);
        free(setting.text);
    }
}

/* `more` is what it changes beyond --with, or NULL for the baseline. `value` is its place in a sweep, or NAN. */
static int add_alternative(struct planner *planner, const char *name, const char *more, double value)
{
    struct plan *plan = planner->plan;
    const struct options *common = &planner->options->common;
    if (plan->count > MOST_ALTERNATIVES)
        return complain(EXIT_USAGE, "there can be at most %d alternatives", MOST_ALTERNATIVES);
    file_list changes = {0};
    for (int i = 0; i < common->change_count; i++)
        split_changes(plan->base, common->changes[i], &changes);
    if (more)
        split_changes(plan->alternatives[0].rules, more, &changes);
    struct alternative *added = &plan->alternatives[plan->count++];
    added->rules = apply_changes(&planner->changer, &changes);
    json_t *description = describe(name, added->rules, &changes);
    if (!isnan(value))
        json_object_set_new(description, "value", json_real(value));
    json_array_append_new(json_object_get(plan->setup, "alternatives"), description);
    const char *team = more ? plan->alternatives[0].hero.team : NULL;
    struct hero_hints hints = {plan->encounter, planner->changer.hero, team, common->seconds};
    bool found =
        added->rules && has_encounter(added->rules, plan->encounter) && find_hero(added->rules, hints, &added->hero);
    if (found)
        note_absent_kinds(added, &changes);
    free_file_list(&changes);
    if (!found)
        return added->rules ? EXIT_USAGE : EXIT_FAILED;
    if (!planner->changer.hero)
        planner->changer.hero = need_memory(strdup(added->hero.kind));
    return EXIT_PASSED;
}

/* FROM..TO or FROM..TO:STEP. Returns how many values there are, which is 0 if it is neither. */
static size_t read_range(char *text, double values[MOST_SWEEP_VALUES])
{
    char *dots = strstr(text, "..");
    char *colon = strchr(dots, ':');
    double from;
    double to;
    *dots = '\0';
    if (colon)
        *colon = '\0';
    if (!read_number(text, &from) || !read_number(dots + 2, &to) || to <= from)
        return 0;
    bool few_whole = from == floor(from) && to == floor(to) && to - from <= 20;
    double step = few_whole ? 1 : (to - from) / 10;
    if ((colon && !read_number(colon + 1, &step)) || step <= 0)
        return 0;
    /* The allowance keeps the last value of 0..0.3:0.1, which rounding would lose. */
    size_t count = (size_t)fmin((to - from) / step + 1e-9, MOST_SWEEP_VALUES) + 1;
    for (size_t i = 0; i < count && i < MOST_SWEEP_VALUES; i++) {
        double value = from + (double)i * step;
        values[i] = fabs(value) < 1e-9 * step ? 0 : value;
    }
    return count;
}

static size_t read_list(char *text, double values[MOST_SWEEP_VALUES])
{
    size_t count = 0;
    char *rest;
    for (char *each = strtok_r(text, ",", &rest); each; each = strtok_r(NULL, ",", &rest)) {
        if (count == MOST_SWEEP_VALUES)
            return count + 1;
        if (!read_number(each, &values[count]) || (count && values[count] <= values[count - 1]))
            return 0;
        count++;
    }
    return count;
}

static int add_sweep(struct planner *planner)
{
    const char *sweep = planner->options->sweep;
    char *target = need_memory(strdup(sweep));
    char *equals = strrchr(target, '=');
    double values[MOST_SWEEP_VALUES];
    size_t count = 0;
    if (equals) {
        *equals = '\0';
        count = (strstr(equals + 1, "..") ? read_range : read_list)(equals + 1, values);
    }
    int status = EXIT_PASSED;
    if (!count || count > MOST_SWEEP_VALUES)
        status = complain(EXIT_USAGE,
                          "--sweep takes up to %d rising values, as in Sword=0..5, Armor=0..100:25 or Armor=5,10,20, "
                          "but got '%s'",
                          MOST_SWEEP_VALUES, sweep);
    json_object_set_new(planner->plan->setup, "swept", text_json(target));
    for (size_t i = 0; status == EXIT_PASSED && i < count; i++) {
        char *change = format_text("%s=%.12g", target, values[i]);
        status = add_alternative(planner, change, change, values[i]);
        free(change);
    }
    free(target);
    return status;
}

static int add_items(struct planner *planner)
{
    const struct alternative *baseline = &planner->plan->alternatives[0];
    const char *ranked = planner->options->ranked;
    file_list items = {0};
    oh_definition_info info;
    if (*ranked)
        split_changes(baseline->rules, ranked, &items);
    for (uint32_t i = 0; !*ranked && oh_rules_definition(baseline->rules, i, &info) == OH_OK; i++)
        if (info.kind == OH_KIND_ITEM && !json_object_get(baseline->hero.innate_items, info.name))
            add_path(&items, info.name);
    int status = items.count ? EXIT_PASSED : complain(EXIT_USAGE, "the project has no items to rank");
    for (size_t i = 0; status == EXIT_PASSED && i < items.count; i++) {
        const char *item = items.paths[i];
        char *change = format_text("%s.%s+=1", baseline->hero.kind, item);
        status = find_definition(baseline->rules, item, OH_KIND_ITEM) < 0
                     ? complain(EXIT_USAGE, "--rank-items: there is no item '%s'", item)
                     : add_alternative(planner, item, change, NAN);
        free(change);
    }
    free_file_list(&items);
    return status;
}

static const char *mode_of(const struct sim_options *options)
{
    if (options->sweep || options->ranked)
        return options->sweep ? "sweep" : "rank-items";
    return options->compared.count ? "compare" : "plain";
}

static int add_alternatives(struct planner *planner)
{
    const struct sim_options *options = planner->options;
    struct plan *plan = planner->plan;
    plan->setup =
        need_memory(json_pack("{ss so so sn sf ss s[]}", "version", oh_version(), "project",
                              text_json(oh_rules_describe(plan->base).name), "encounter", text_json(plan->encounter),
                              "hero", "seconds", options->common.seconds, "mode", mode_of(options), "alternatives"));
    int status = add_alternative(planner, "baseline", NULL, NAN);
    if (status != EXIT_PASSED)
        return status;
    const struct hero *hero = &plan->alternatives[0].hero;
    json_object_set_new(plan->setup, "hero", text_json(hero->kind));
    for (size_t i = 0; status == EXIT_PASSED && i < options->compared.count; i++)
        status = add_alternative(planner, options->compared.paths[i], options->compared.paths[i], NAN);
    if (options->sweep || options->ranked)
        status = options->sweep ? add_sweep(planner) : add_items(planner);
    if (status == EXIT_PASSED && plan->count > 1 && hero->on_both_sides)
        complain(status,
                 "note: %s fights on both sides, so a change to it changes both; give the foe a kind of its own",
                 hero->kind);
    return status;
}

int make_plan(const struct sim_options *options, struct plan *plan)
{
    const struct options *common = &options->common;
    struct project project;
    if (!need_project(common, &project))
        return EXIT_USAGE;
    oh_report *report;
    plan->base = load_rules(&project, NULL, &report);
    if (!plan->base)
        print_report(stderr, &project, report);
    oh_report_destroy(report);
    if (!plan->base)
        return EXIT_FAILED;
    if (common->path_count != 1) {
        has_encounter(plan->base, NULL);
        return EXIT_USAGE;
    }
    plan->encounter = common->paths[0];
    plan->limit = oh_time_from_seconds(common->seconds);
    struct planner planner = {options, plan, {plan->base, &project, plan->encounter, common->seconds}};
    planner.changer.hero = options->hero ? need_memory(strdup(options->hero)) : NULL;
    int status = add_alternatives(&planner);
    free(planner.changer.hero);
    return status;
}

void plan_free(struct plan *plan)
{
    for (size_t i = 0; i < plan->count; i++) {
        if (plan->alternatives[i].rules != plan->base)
            oh_rules_release(plan->alternatives[i].rules);
        hero_free(&plan->alternatives[i].hero);
    }
    oh_rules_release(plan->base);
    json_decref(plan->setup);
}
