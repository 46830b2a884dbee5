/* The build defines FUZZ_TARGETS from the list in meson.build. */
#include "fuzz.h"

#define X(name) extern const fuzz_target name##_target;
FUZZ_TARGETS
#undef X

#define X(name) {#name, &name##_target},
const named_target fuzz_targets[] = {FUZZ_TARGETS{0}};

void (*add_seed)(const char *data, size_t size);
