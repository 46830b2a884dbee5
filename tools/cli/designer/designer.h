/* What the commands that help a designer share: new, types, check, describe, reference and import-tags. */
#ifndef ONHIT_CLI_DESIGNER_H
#define ONHIT_CLI_DESIGNER_H

#include "../cli.h"

/* The files under template/, built in. A NULL path ends the list. */
extern const struct template_file {
    const char *path, *text;
} template_files[];

/* rule_sets.c: a project's rules, and then those of each scenario file in its tests/. */
struct rule_sets {
    oh_rules **items;
    uint32_t count;
    bool whole; /* No file had a mistake. */
};

/* False for a file of a nested project. */
bool belongs_to(const struct project *project, const char *path);
/* Each set holds the whole project again, so those that could change no warning need not all be kept. */
enum sets_wanted { EVERY_SET, SETS_THAT_ANSWER_WARNINGS };
/* Empty if the project itself has a mistake. `file` stands alone, if there is no project. `hear` gets each report. */
struct rule_sets load_rule_sets(const struct project *project, const char *file, enum sets_wanted wanted,
                                void (*hear)(void *user, const struct project *project, const oh_report *report),
                                void *user);
oh_rule_sets view_rule_sets(struct rule_sets sets);
void free_rule_sets(struct rule_sets *sets);

/* types.c: writes the editor's types, and its settings if there are none. False, having said so, if it could not. */
bool write_types(const struct project *project, bool tells);

#endif
