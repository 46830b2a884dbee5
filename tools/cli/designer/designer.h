/* What the commands that help a designer share: new, types, check, describe, reference and import-tags. */
#ifndef ONHIT_CLI_DESIGNER_H
#define ONHIT_CLI_DESIGNER_H

#include "../cli.h"

/* The files under template/, built in. A NULL path ends the list. */
extern const struct template_file {
    const char *path, *text;
} template_files[];

/* surveys.c: a project's rules, and those of each scenario file in its tests/. */
struct surveyed {
    oh_survey *survey;   /* For the caller to destroy. NULL if the project itself has a mistake. */
    uint32_t file_count; /* Of the project itself. */
    bool whole;          /* No file had a mistake. */
};

/* False for a file of a nested project. */
bool belongs_to(const struct project *project, const char *path);
/* `file` stands alone, if there is no project. `hear` gets each report. */
struct surveyed survey_project(const struct project *project, const char *file,
                               void (*hear)(void *user, const struct project *project, const oh_report *report),
                               void *user);

/* types.c: writes the editor's types, and its settings if there are none. False, having said so, if it could not. */
bool write_types(const struct project *project, bool tells);

#endif
