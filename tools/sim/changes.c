/* Making the changes of --with, --compare and --sweep: a folder, a Lua file, or a setting. */
#include "settings.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_PATCH = 16 << 20 };

static oh_rules *patched(const oh_rules *base, const char *path, oh_report **report)
{
    size_t size;
    char *text = read_whole_file(path, LARGEST_PATCH, "cannot be read: it passes the limit of 16 MiB", &size);
    oh_rules *rules = NULL;
    if (text)
        succeeded(oh_rules_patch(base, &(oh_source){path, text, size}, &rules, report));
    free(text);
    return rules;
}

static bool name_hero(struct changer *changer, oh_rules *rules, char **change)
{
    if (!changer->hero && !changer->encounter)
        return complain(false, "'%s' does not say whose; put the kind of unit first, as in Hero.%s", *change, *change);
    if (!changer->hero) {
        struct hero hero;
        if (find_hero(rules, (struct hero_hints){changer->encounter, .seconds = changer->seconds}, &hero))
            changer->hero = need_memory(strdup(hero.kind));
        hero_free(&hero);
    }
    if (!changer->hero)
        return false;
    char *named = format_text("%s.%s", changer->hero, *change);
    free(*change);
    *change = named;
    return true;
}

static oh_rules *tweaked(struct changer *changer, oh_rules *base, char **change, oh_report **report)
{
    if (form_of(base, *change) == OF_HERO && !name_hero(changer, base, change))
        return NULL;
    struct setting setting;
    oh_rules *rules = NULL;
    enum form form = read_setting(base, *change, &setting);
    if (form == OF_UNIT || form == OF_KEYS)
        oh_rules_tweak(base, &setting.tweak, &rules, report);
    else if (is_folder(*change))
        complain(EXIT_FAILED, "the folder '%s' is not a project: it has no onhit.lua", *change);
    else
        complain(EXIT_FAILED,
                 "'%s' is not a change; check its spelling. A change is an item (Sword, Sword=2), an attribute and a "
                 "number (Armor=20, Ogre.Armor=20), a key and a number (Sword.OnHit.chance=0.2), a .lua file or a "
                 "project's folder",
                 *change);
    free(setting.text);
    return rules;
}

/* Warnings would come again for every alternative, and `onhit check` shows them. */
static oh_rules *accept(oh_rules *rules, oh_report *report, const struct project *project, const char *change)
{
    if (!rules && oh_report_count(report)) {
        print_report(stderr, project, report);
        complain(EXIT_FAILED, "the change '%s' cannot be made", change);
    }
    oh_report_destroy(report);
    return rules;
}

oh_rules *apply_changes(struct changer *changer, file_list *changes)
{
    struct project source = *changer->project;
    oh_report *report = NULL;
    const char *copy = NULL;
    for (size_t i = 0; i < changes->count; i++)
        copy = is_project(changes->paths[i]) ? changes->paths[i] : copy;
    oh_rules *rules = changer->base;
    if (copy) {
        source = find_project(&(struct options){.project = copy}, NULL);
        rules = load_rules(&source, NULL, &report);
        rules = accept(rules, report, &source, copy);
    }
    for (size_t i = 0; rules && i < changes->count; i++) {
        char **change = &changes->paths[i];
        if (is_project(*change))
            continue;
        report = NULL;
        oh_rules *changed =
            is_script(*change) ? patched(rules, *change, &report) : tweaked(changer, rules, change, &report);
        if (rules != changer->base)
            oh_rules_release(rules);
        rules = accept(changed, report, &source, *change);
    }
    return rules;
}

oh_rules *rules_with_changes(oh_rules *base, const struct project *project, const struct options *options)
{
    struct changer changer = {base, project, options->encounter, options->seconds};
    file_list changes = {0};
    for (int i = 0; i < options->change_count; i++)
        split_changes(base, options->changes[i], &changes);
    oh_rules *rules = apply_changes(&changer, &changes);
    if (rules != base)
        oh_rules_release(base);
    free_file_list(&changes);
    free(changer.hero);
    return rules;
}
