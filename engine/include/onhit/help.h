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

/* What a project and its scenario files name and use. */
typedef struct oh_survey oh_survey;

/* Surveys a project's rules, of which it takes a share. The caller destroys *survey, which is NULL unless the call
 * succeeds.
 * Errors: OH_BAD_ARGUMENT for a NULL; OH_OUT_OF_MEMORY. */
OH_API oh_status oh_survey_create(const oh_rules *rules, oh_survey **survey);
/* Adds what oh_rules_add_scenarios() made of one scenario file. `rules` need only last through the call.
 * Errors: OH_BAD_ARGUMENT for a NULL; OH_OUT_OF_MEMORY, which every later call on the survey gives too. */
OH_API oh_status oh_survey_add(oh_survey *survey, const oh_rules *rules);
/* NULL is allowed. */
OH_API void oh_survey_destroy(oh_survey *survey);

/* Every key, event, field, verb, limit and code of the language, as Markdown.
 * Errors: OH_BAD_ARGUMENT without a writer; OH_OUT_OF_MEMORY. */
OH_API oh_status oh_write_reference(oh_writer writer);
/* Definitions for lua-language-server: the language, and all the names in the survey.
 * Errors: OH_BAD_ARGUMENT without a survey or a writer; OH_OUT_OF_MEMORY. */
OH_API oh_status oh_write_types(const oh_survey *survey, oh_writer writer);
/* Likely slips in the project, as warnings in the report. Scenarios stand for the game: what they apply or add
 * counts as used.
 * Errors: OH_BAD_ARGUMENT without a survey; OH_OUT_OF_MEMORY. */
OH_API oh_status oh_find_warnings(const oh_survey *survey, oh_report **report);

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
