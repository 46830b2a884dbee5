#include "settings.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int64_t find_definition(const oh_rules *rules, const char *name, oh_kind kind)
{
    oh_definition_info info;
    for (uint32_t i = 0; oh_rules_definition(rules, i, &info) == OH_OK; i++)
        if ((kind == OH_KIND_COUNT || info.kind == (int32_t)kind) && strcmp(info.name, name) == 0)
            return i;
    return -1;
}

/* The key under which a unit holds something of this name, or NULL. */
static const char *holding(const oh_rules *rules, const char *name)
{
    if (find_definition(rules, name, OH_KIND_ITEM) >= 0)
        return "items";
    return oh_find_attribute(rules, name).id ? "attributes" : NULL;
}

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

enum form read_setting(const oh_rules *rules, const char *text, struct setting *setting)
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

enum form form_of(const oh_rules *rules, const char *text)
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
