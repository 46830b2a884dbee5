/* Marks the formulas, actions, effects and kinds that the world can take a short way with. Each short way gives the
 * same result as the long one, and the property tests compare the two. */
#ifndef OH_RULES_SHORTCUTS_H
#define OH_RULES_SHORTCUTS_H

#include "rules/rules.h"

/* Its children are already marked. */
void oh_node_find_shortcut(oh_node *node);
/* False when memory ran out. */
bool oh_rule_find_shortcuts(oh_rule *rule, oh_arena *arena);
void oh_modifier_find_shortcut(oh_modifier *modifier);
void oh_def_find_shortcuts(const oh_rules *rules, oh_def *def);
/* Those that depend on other definitions, once each has its own. False when memory ran out. */
bool oh_rules_find_shortcuts(oh_rules *rules);

#endif
