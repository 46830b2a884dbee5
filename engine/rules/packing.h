/* Declarations as bytes, which a rule set keeps so that a later load need not run their file again. */
#ifndef OH_RULES_PACKING_H
#define OH_RULES_PACKING_H

#include "core/bytes.h"
#include "rules/syntax.h"

/* It holds no function, and all its places are in one file. A formula that is used twice is written twice, so this
 * gives up, and returns false, once `out` is longer than `most`. */
bool oh_declaration_pack(const oh_declaration *declaration, size_t most, oh_text *out);
/* Reads only what that wrote. The result points into the input and the arena. False when memory ran out. */
bool oh_declaration_unpack(oh_reader *in, const char *file, oh_arena *arena, oh_declaration *declaration);

#endif
