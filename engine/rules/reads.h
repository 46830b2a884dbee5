/* Finds what a live formula follows. */
#ifndef OH_RULES_READS_H
#define OH_RULES_READS_H

#include "rules/rules.h"

typedef struct oh_read_list {
    OH_ARRAY(oh_read) reads;
    oh_rules *rules;
    bool failed;
} oh_read_list;

/* `node` may be NULL. */
void oh_reads_add(oh_read_list *list, const oh_node *node);
/* Moves what was added into the rule set, and empties the list. */
oh_reads oh_reads_take(oh_read_list *list);

#endif
