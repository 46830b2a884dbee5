/* Loading a rule set, and finding names in it. See onhit.h for the conventions. */
#ifndef ONHIT_RULES_H
#define ONHIT_RULES_H

#include "basics.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct oh_rules oh_rules;

typedef struct oh_listing oh_listing;

/* A game's own files, such as an archive. Give all three callbacks, or none for the disk. A path is oh_rules_def's
 * `folder` and names below it, joined by "/". The callbacks are used by a load, by a patch or tweak of its result, and
 * by a scenario that requires a file, each on the caller's thread. A world never uses them. */
typedef struct oh_files {
    void *user;
    /* The file's size in bytes. Negative if there is no such file, as for a folder. */
    int64_t (*size)(void *user, const char *path);
    /* Fills the buffer with the whole file, whose size was just given. False if it cannot. */
    oh_bool (*read)(void *user, const char *path, void *buffer, size_t size);
    /* Calls oh_listing_add() for all that is in the folder, in any order; for nothing if the path is no folder. */
    void (*list)(void *user, const char *folder, oh_listing *listing);
} oh_files;

/* Names one file or folder, and copies the name. It ends at its first "/", and repeats count once, so an archive can
 * pass what follows the folder in each of its paths. Only for use inside oh_files.list. */
OH_API void oh_listing_add(oh_listing *listing, const char *name);

typedef struct oh_source {
    const char *path; /* As messages show it and as `require` finds it: "items/sword.lua". */
    const char *text;
    size_t size;
} oh_source;

/* What a project sets under `limits` in onhit.lua. The manual's reference has their meanings. INFINITY is no limit. */
typedef struct oh_limits {
    double chain_depth, messages, work, instants;
    double rule_instructions, rule_bytes;
    double load_instructions, load_bytes;
    double scenario_instructions, scenario_bytes;
    double string_bytes, nesting;
    double units, instances, events, world_bytes;
    double call_seconds;
} oh_limits;

/* A ceiling for scripts from a stranger: the default limits, and a second of processor time for a load or a call. */
OH_API oh_limits oh_untrusted_limits(void);
/* A ceiling that leaves a project's limits as they are. */
OH_API oh_limits oh_no_limits(void);

typedef struct oh_rules_def {
    /* A project: its onhit.lua and every .lua file under scripts/, abilities/ and items/. May be NULL. */
    const char *folder;
    /* Scripts in memory, loaded as well. One with the path of a project's file stands in for that file. */
    const oh_source *sources;
    uint32_t source_count;
    /* A file whose definitions and scenarios are loaded as well. Without a folder it stands alone. */
    const char *scenario_file;
    /* An earlier load of the same project, or NULL. It saves parsing the files that have not changed, and the result
     * is the same. It need only last through the call. */
    const oh_rules *previous;
    oh_files files; /* Where `folder`, `scenario_file`, modules and sheets are read from. */
    oh_logger log;  /* Hears each entry in the report of this load, and of a patch or tweak of its result. */
    /* No limit is higher than here, whatever onhit.lua says, also in a patch or tweak. It is copied. May be NULL. */
    const oh_limits *ceiling;
    oh_allocator allocator;
} oh_rules_def;

/* The defaults: nothing to load, the disk, the C library's allocator and no log. */
OH_API oh_rules_def oh_default_rules_def(void);

/* Loads and checks everything. The rule set keeps the def's `files`, `log` and `allocator`. The caller releases
 * *rules, which is NULL unless the call succeeds.
 * Errors: OH_FAILED, with every mistake in the report; OH_BAD_ARGUMENT if `def` or `rules` is NULL, a source has no
 * path or text, or `files` is partly filled in; OH_OUT_OF_MEMORY. */
OH_API oh_status oh_rules_load(const oh_rules_def *def, oh_rules **rules, oh_report **report);
/* Makes a new rule set from `base`, with the definitions in `patch` replacing those of the same names. It outlives
 * `base`. The caller releases *rules, which is NULL unless the call succeeds.
 * Errors: as oh_rules_load(). */
OH_API oh_status oh_rules_patch(const oh_rules *base, const oh_source *patch, oh_rules **rules, oh_report **report);

/* One number in a named declaration. {"Hero", {"items", "Axe"}, 2, false, 3} gives each Hero three axes. */
typedef struct oh_tweak {
    const char *name;
    const char *const *keys; /* Outermost first. "1" is the first member of a list. */
    uint32_t key_count;
    oh_bool relative; /* Add to what is written there, in place of replacing it. */
    double value;
} oh_tweak;

/* Makes a new rule set from `base`, as if that number had been written. It outlasts later patches and tweaks. A
 * tweak to a unit's items or attributes also changes what a script's spawn gives it in their place, but is not
 * handed on through `extends`. The caller releases *rules, which is NULL unless the call succeeds.
 * Errors: OH_FAILED if there is no such number or it does not fit; OH_BAD_ARGUMENT for a NULL, no keys or a value
 * that is not finite; OH_OUT_OF_MEMORY. */
OH_API oh_status oh_rules_tweak(const oh_rules *base, const oh_tweak *tweak, oh_rules **rules, oh_report **report);
/* Equal for rule sets made from the same text and tweaks, whatever their folders and line endings. 0 for NULL. */
OH_API uint64_t oh_rules_hash(const oh_rules *rules);
/* Takes one more share, for the caller to release, and returns the rules. NULL is allowed. */
OH_API oh_rules *oh_rules_share(const oh_rules *rules);
/* Gives up the caller's share. Worlds and snapshots hold their own. NULL is allowed. */
OH_API void oh_rules_release(oh_rules *rules);

typedef struct oh_rules_info {
    const char *name; /* From onhit.lua; "" if it gives none. */
    uint32_t file_count, tag_count, attribute_count, definition_count, scenario_count;
} oh_rules_info;

/* The name is the rule set's. NULL gives counts of 0. */
OH_API oh_rules_info oh_rules_describe(const oh_rules *rules);
/* The path of each file that was read, modules included; NULL when out of range. The text is the rule set's. */
OH_API const char *oh_rules_file(const oh_rules *rules, uint32_t index);

/* Ids stand for names, so they stay valid across reloads for as long as the name exists. */
typedef struct oh_tag {
    uint64_t id;
} oh_tag;
typedef struct oh_attribute { /* An attribute or a pool. */
    uint64_t id;
} oh_attribute;
typedef struct oh_definition { /* An effect, item, ability, zone or projectile. */
    uint64_t id;
} oh_definition;
typedef struct oh_unit_kind {
    uint64_t id;
} oh_unit_kind;
typedef struct oh_slot {
    uint64_t id;
} oh_slot;
typedef struct oh_signal { /* An event that the scripts declare. */
    uint64_t id;
} oh_signal;

/* A zero id if the rules have no such tag, or either argument is NULL. */
OH_API oh_tag oh_find_tag(const oh_rules *rules, const char *name);
/* A zero id if the rules have no such attribute or pool, or either argument is NULL. */
OH_API oh_attribute oh_find_attribute(const oh_rules *rules, const char *name);
/* A zero id if the rules have no such definition, or either argument is NULL. */
OH_API oh_definition oh_find_definition(const oh_rules *rules, const char *name);
/* A zero id if the rules have no such kind of unit, or either argument is NULL. */
OH_API oh_unit_kind oh_find_unit_kind(const oh_rules *rules, const char *name);
/* A zero id if the rules have no such slot, or either argument is NULL. */
OH_API oh_slot oh_find_slot(const oh_rules *rules, const char *name);
/* A zero id if the rules have no such event, or either argument is NULL. */
OH_API oh_signal oh_find_signal(const oh_rules *rules, const char *name);

typedef enum oh_kind {
    OH_KIND_EFFECT,
    OH_KIND_ITEM,
    OH_KIND_ABILITY,
    OH_KIND_ZONE,
    OH_KIND_PROJECTILE,
    OH_KIND_UNIT,
    OH_KIND_ENCOUNTER,
    OH_KIND_COUNT
} oh_kind;

/* Static text, such as "effect"; "?" for a value out of range. */
OH_API const char *oh_kind_name(oh_kind kind);

typedef struct oh_definition_info {
    const char *name, *description, *file;
    int32_t line;
    int32_t kind; /* oh_kind */
} oh_definition_info;

/* Lists definitions of every kind, for `index` below oh_rules_info.definition_count. The text in *info is the rule
 * set's.
 * Errors: OH_BAD_ARGUMENT if `rules` is NULL or `index` is out of range. */
OH_API oh_status oh_rules_definition(const oh_rules *rules, uint32_t index, oh_definition_info *info);

typedef struct oh_choice_info {
    const char *use; /* The slot, ability or tag that it uses; "" if it approaches. */
    const char *file;
    int32_t line;
} oh_choice_info;

/* Lists the AI choices of the definition with this index. `position` counts from 1, as in OH_EVENT_RULE. The text in
 * *info is the rule set's.
 * Errors: OH_BAD_ARGUMENT if `rules` is NULL or either number is out of range. */
OH_API oh_status oh_rules_choice(const oh_rules *rules, uint32_t definition, uint32_t position, oh_choice_info *info);

#ifdef __cplusplus
}
#endif

#endif
