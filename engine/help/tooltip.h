/* A definition in words. What its stacks and level decide is worked out by the world's own evaluator. */
#ifndef OH_HELP_TOOLTIP_H
#define OH_HELP_TOOLTIP_H

#include "help/walk.h"
#include "world/formulas.h"

/* A number that a description can quote as {label}. */
typedef struct oh_figure {
    const char *label;
    const oh_node *node;
    uint32_t trigger; /* The event that it may read. */
} oh_figure;

/* A definition that the tooltip goes on to, because one before it applies or spawns it. */
typedef struct oh_sequel {
    const oh_def *def;
    double level;
} oh_sequel;

typedef struct oh_tooltip {
    oh_world *world;
    oh_instance_data instance; /* Of the definition at hand. It is never in the world, and nor is its owner. */
    oh_unit_data *owner;
    uint32_t trigger;
    bool used_stacks; /* Something so far depends on its stacks, or may. */
    OH_ARRAY(oh_figure) figures;
    OH_ARRAY(oh_sequel) sequels;
    oh_text text;
} oh_tooltip;

/* phrases.c */
/* False unless stacks and level alone decide it. */
bool oh_tooltip_number(oh_tooltip *tip, const oh_node *node, double *number);
void oh_tooltip_write(oh_tooltip *tip, const oh_node *node);
/* The same, and a description can quote it. */
void oh_tooltip_write_figure(oh_tooltip *tip, const char *label, const oh_node *node);
void oh_tooltip_write_percent(oh_tooltip *tip, const oh_node *node);
void oh_tooltip_write_value(oh_tooltip *tip, oh_value value);
void oh_tooltip_add_figure(oh_tooltip *tip, const char *label, const oh_node *node);
void oh_tooltip_add_sequel(oh_tooltip *tip, const oh_def *def, double level);

/* call_phrases.c */
void oh_tooltip_write_call(oh_tooltip *tip, const oh_node *call);

/* tooltip_lines.c: one line for each key, modifier, step and rule of the definition at hand. */
void oh_tooltip_write_lines(oh_tooltip *tip);

#endif
