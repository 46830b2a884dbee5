/* Ranks each attribute's overrides by priority, so that a unit can keep any number of them in one tree. */
#ifndef OH_RULES_LADDERS_H
#define OH_RULES_LADDERS_H

#include "rules/rules.h"

/* Sets the ladder and rung of each override that is in no bucket. False when memory ran out. */
bool oh_rules_find_ladders(oh_rules *rules, oh_arena *scratch);

#endif
