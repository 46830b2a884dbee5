/* Visiting every formula, condition and action that a rule set holds. */
#ifndef OH_HELP_WALK_H
#define OH_HELP_WALK_H

#include "rules/compile/schema.h"

typedef struct oh_visitor {
    void (*visit)(struct oh_visitor *visitor, const oh_node *node);
    void *user;
    const oh_def *def; /* Where the node stands; NULL in an attribute or a slot. */
    uint32_t trigger;  /* The event that it may read, or OH_NONE. */
} oh_visitor;

/* Each node comes before its arguments. */
void oh_visit_rules(oh_visitor *visitor, const oh_rules *rules);

/* The node that a key put in its target, or NULL. */
const oh_node *oh_key_node(const oh_key *key, const void *target);
/* A call's argument or option, or NULL. */
const oh_node *oh_node_argument(const oh_node *call, oh_arg slot);
/* The name that a call was given, if that is known at load. */
const oh_symbol *oh_node_name(const oh_node *call);
/* The definition that an apply or a spawn makes, if that is known at load. */
const oh_def *oh_node_product(const oh_node *node);

#endif
