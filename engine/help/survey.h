/* What a project and its scenario files name and use. It keeps none of the scenario files' rule sets. */
#ifndef OH_HELP_SURVEY_H
#define OH_HELP_SURVEY_H

#include "help/uses.h"

/* One meaning of one name. Several files may each give it. */
typedef struct oh_surveyed_name {
    const char *name;
    uint32_t meaning;
    uint32_t order;          /* In which they were met. */
    const char *description; /* Of a definition, or "". */
    const char *file;        /* Of an attribute or a pool. */
    oh_layout fields;        /* Of an event. */
} oh_surveyed_name;

struct oh_survey {
    oh_rules *rules;
    oh_uses uses;
    OH_ARRAY(oh_surveyed_name) names;
    OH_ARRAY(oh_field_def) hit_fields;
    oh_arena arena;
    bool out_of_memory;
};

#endif
