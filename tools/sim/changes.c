/* The changes of --with, --compare and --sweep: a folder, a Lua file, or a number such as Sword.OnHit.chance=0.2. */
#include "sim.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_KEYS = 16, LARGEST_PATCH = 16 << 20 };

char *format_text(const char *format, ...)
{
    char *text = NULL;
    size_t size;
    FILE *stream = need_memory(open_memstream(&text, &size));
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stream, format, arguments);
    va_end(arguments);
    fclose(stream);
    return need_memory(text);
}

int64_t find_definition(const oh_rules *rules, const char *name, oh_kind kind)
{
    oh_definition_info info;
    for (uint32_t i = 0; oh_rules_definition(rules, i, &info) == OH_OK; i++)
        if ((kind == OH_KIND_COUNT || info.kind == (int32_t)kind) && strcmp(info.name, name) == 0)
            return i;
    return -1;
}

static bool is_patch(const char *path)
{
    size_t size = strlen(path);
    return size > 4 && strcasecmp(path + size - 4, ".lua") == 0;
}

/* The key under which a unit holds something of this name, or NULL. */
static const char *holding(const oh_rules *rules, const char *name)
{
    if (find_definition(rules, name, OH_KIND_ITEM) >= 0)
        return "items";
    return oh_find_attribute(rules, name).id ? "attributes" : NULL;
}

struct setting {
    char *text; /* A copy, which the tweak's words are cut from. */
    const char *keys[MOST_KEYS];
    oh_tweak tweak;
};

static char *trimmed(char *text)
{
    for (size_t size = strlen(text); size && isspace((unsigned char)text[size - 1]); size--)
        text[size - 1] = '\0';
    return text + strspn(text, " \t");
}

/* Cuts "=1", "+=1" or "-=1" off the text. Without one, the change is to add 1. */
static bool cut_value(char *text, oh_tweak *tweak)
{
    char *equals = strrchr(text, '=');
    char *end = NULL;
    double value = equals ? strtod(equals + 1, &end) : NAN;
    *tweak = (oh_tweak){.relative = true, .value = 1};
    if (!isfinite(value) || end == equals + 1 || *trimmed(end))
        return false;
    tweak->relative = equals > text && strchr("+-", equals[-1]);
    tweak->value = tweak->relative && equals[-1] == '-' ? -value : value;
    equals[tweak->relative ? -1 : 0] = '\0';
    return true;
}

/* Unit.Item or Unit.Attribute, either of which may have dots of its own. */
static bool read_holding(const oh_rules *rules, char *path, struct setting *setting)
{
    for (char *dot = strchr(path, '.'); dot; dot = strchr(dot + 1, '.')) {
        *dot = '\0';
        setting->keys[0] = oh_find_unit_kind(rules, path).id ? holding(rules, dot + 1) : NULL;
        setting->keys[1] = dot + 1;
        if (setting->keys[0]) {
            setting->tweak.name = path;
            setting->tweak.key_count = 2;
            return true;
        }
        *dot = '.';
    }
    return false;
}

/* Name.key.key, where the name is the longest that is defined. */
static void read_keys(const oh_rules *rules, char *path, struct setting *setting)
{
    char *after_name = strchr(path, '.');
    for (char *dot = after_name; dot; dot = strchr(dot + 1, '.')) {
        *dot = '\0';
        after_name = find_definition(rules, path, OH_KIND_COUNT) >= 0 ? dot : after_name;
        *dot = '.';
    }
    setting->tweak.name = path;
    for (char *dot = after_name; dot && setting->tweak.key_count < MOST_KEYS; dot = strchr(dot + 1, '.')) {
        *dot = '\0';
        setting->keys[setting->tweak.key_count++] = dot + 1;
    }
}

enum form { NOT_A_SETTING, OF_HERO, OF_UNIT, OF_KEYS };

/* The setting's text is the caller's to free. */
static enum form read_setting(const oh_rules *rules, const char *text, struct setting *setting)
{
    setting->text = need_memory(strdup(text));
    bool has_value = cut_value(setting->text, &setting->tweak);
    char *path = trimmed(setting->text);
    setting->tweak.keys = setting->keys;
    const char *key = holding(rules, path);
    if (key)
        return has_value || strcmp(key, "items") == 0 ? OF_HERO : NOT_A_SETTING;
    if (read_holding(rules, path, setting))
        return has_value || strcmp(setting->keys[0], "items") == 0 ? OF_UNIT : NOT_A_SETTING;
    read_keys(rules, path, setting);
    return has_value && setting->tweak.key_count ? OF_KEYS : NOT_A_SETTING;
}

static enum form form_of(const oh_rules *rules, const char *text)
{
    struct setting setting;
    enum form form = read_setting(rules, text, &setting);
    free(setting.text);
    return form;
}

void split_changes(const oh_rules *rules, const char *text, file_list *changes)
{
    enum form form = form_of(rules, text);
    /* A name or a path may hold commas of its own. */
    bool whole = form == OF_HERO || form == OF_UNIT || access(text, F_OK) == 0;
    char *copy = need_memory(strdup(text));
    for (char *next = copy; next;) {
        char *change = next;
        next = whole ? NULL : strchr(next, ',');
        if (next)
            *next++ = '\0';
        add_path(changes, trimmed(change));
    }
    free(copy);
}

static oh_rules *patched(const oh_rules *base, const char *path, oh_report **report)
{
    struct stat status;
    FILE *stream = fopen(path, "rb");
    if (!stream || fstat(fileno(stream), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > LARGEST_PATCH) {
        complain(EXIT_USAGE, "'%s' cannot be read: %s", path,
                 stream ? "it is not a plain file of up to 16 MiB" : strerror(errno));
        if (stream)
            fclose(stream);
        return NULL;
    }
    char *text = need_memory(malloc((size_t)status.st_size + 1));
    oh_source source = {path, text, fread(text, 1, (size_t)status.st_size, stream)};
    oh_rules *rules = NULL;
    if (ferror(stream))
        complain(EXIT_USAGE, "'%s' cannot be read", path);
    else
        oh_rules_patch(base, &source, &rules, report);
    fclose(stream);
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
            is_patch(*change) ? patched(rules, *change, &report) : tweaked(changer, rules, change, &report);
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
