/* Text for designers and their editors. See onhit.h for the conventions. */
#ifndef ONHIT_HELP_H
#define ONHIT_HELP_H

#include "rules.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Takes a call's whole text, once, and only if the call succeeds. The text is terminated, and valid until it returns.
 */
typedef struct oh_writer {
    void (*write)(void *user, const char *text, size_t size);
    void *user;
} oh_writer;

/* A project's rules, and then those that each of its scenario files gives. */
typedef struct oh_rule_sets {
    const oh_rules *const *items;
    uint32_t count;
} oh_rule_sets;

/* Every key, event, field, verb, limit and code of the language, as Markdown.
 * Errors: OH_BAD_ARGUMENT without a writer; OH_OUT_OF_MEMORY. */
OH_API oh_status oh_write_reference(oh_writer writer);
/* Definitions for lua-language-server: the language, and the names in any of the sets.
 * Errors: OH_BAD_ARGUMENT without a set or a writer; OH_OUT_OF_MEMORY. */
OH_API oh_status oh_write_types(oh_rule_sets sets, oh_writer writer);
/* Likely slips in the first set, as warnings in the report. The others stand for the game: what they apply or add
 * counts as used.
 * Errors: OH_BAD_ARGUMENT without a set; OH_OUT_OF_MEMORY. */
OH_API oh_status oh_find_warnings(oh_rule_sets sets, oh_report **report);

typedef struct oh_tooltip_def {
    double level;
    uint32_t stacks;
} oh_tooltip_def;

/* The defaults: level 1 and one stack. */
OH_API oh_tooltip_def oh_default_tooltip_def(void);
/* A definition and what it applies or spawns, with the numbers that these stacks and this level give.
 * Errors: OH_FAILED for an unknown name, or a description that quotes a number which is not there; OH_BAD_ARGUMENT
 * for a NULL, or a level or stacks out of range; OH_OUT_OF_MEMORY. */
OH_API oh_status oh_write_tooltip(const oh_rules *rules, const char *name, const oh_tooltip_def *def, oh_writer writer,
                                  oh_report **report);
/* A `tags` declaration for the GameplayTagList in an Unreal .ini file on disk.
 * Errors: OH_FAILED if the file cannot be read or declares no tags; OH_BAD_ARGUMENT without a path or a writer;
 * OH_OUT_OF_MEMORY. */
OH_API oh_status oh_import_unreal_tags(const char *path, oh_writer writer, oh_report **report);

#ifdef __cplusplus
}
#endif

#endif
