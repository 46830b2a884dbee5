/* Definitions for lua-language-server. A stand-in has the type of what it stands for, so one set serves both forms. */
#ifndef OH_HELP_TYPES_H
#define OH_HELP_TYPES_H

#include "help/manual.h"

/* language_types.c: all that is the same in every project. */
void oh_types_write_language(oh_text *out);
/* The type of a field or a result. */
const char *oh_types_of_value(oh_type type);
/* The aliases oh.Rules.<event>, for a rule that gets the class oh.<event>, and the class of its options. */
void oh_types_write_rule(oh_text *out, const char *event);

#endif
