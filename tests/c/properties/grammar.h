/* Writes random rule sets from rules.grammar. */
#ifndef GRAMMAR_H
#define GRAMMAR_H

#include <stdbool.h>
#include <stdint.h>

typedef enum rule_form { FORM_COMPILED, FORM_FUNCTIONS, FORM_MIXED } rule_form;

/* Lua text that the caller frees. One seed gives the same rules in every form. */
char *random_rules(uint64_t seed, rule_form form, bool portable);

#endif
