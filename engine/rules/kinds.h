/* Works out each kind of unit: which attributes follow which, and what a new unit starts with. */
#ifndef OH_RULES_KINDS_H
#define OH_RULES_KINDS_H

#include "rules/reads.h"

/* False when memory ran out. Leaves in `list` what the kind's body must watch for its attributes. */
bool oh_kind_link(oh_rules *rules, oh_def *kind, oh_read_list *list, oh_report *report);
/* Reports a pool that is sure to start above its maximum. Those that only a spawn shows are the world's to report. */
void oh_kind_check_starts(const oh_rules *rules, const oh_def *kind, oh_report *report);
void oh_explain_pool_too_full(const oh_attribute_def *pool, double amount, double most, oh_text *out);

#endif
