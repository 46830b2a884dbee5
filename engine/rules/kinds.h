/* Works out each kind of unit: which attributes follow which, and what a new unit starts with. */
#ifndef OH_RULES_KINDS_H
#define OH_RULES_KINDS_H

#include "rules/reads.h"

/* False when memory ran out. Leaves in `list` what the kind's body must watch for its attributes. */
bool oh_kind_link(oh_rules *rules, oh_def *kind, oh_read_list *list, oh_report *report);

#endif
