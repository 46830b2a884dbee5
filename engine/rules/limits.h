/* The limits that onhit.lua can set, and that a host's ceiling can lower. */
#ifndef OH_RULES_LIMITS_H
#define OH_RULES_LIMITS_H

#include "core/report.h"

#include <math.h>

/* Key, default, greatest value and meaning. Past a greatest value, ids or the C stack would overflow. */
#define OH_LIMITS(X)                                                                                                   \
    X(chain_depth, 64, 128, "Rules in one chain.")                                                                     \
    X(messages, 100000, INFINITY, "Messages from one cause, beyond a container's own hits.")                           \
    X(work, 50000000, INFINITY,                                                                                        \
      "Instructions' worth of work in one call by the host, or in the timers of one instant.")                         \
    X(instants, 100, INFINITY, "Instants at which timers run in one millisecond, beyond one for each instance.")       \
    X(rule_instructions, 1000000, INFINITY, "Lua instructions in one run of a rule.")                                  \
    X(rule_bytes, 16 << 20, INFINITY, "Bytes that one run of a rule allocates.")                                       \
    X(load_instructions, 30000000, INFINITY, "Lua instructions in loading the project.")                               \
    X(load_bytes, 128 << 20, INFINITY,                                                                                 \
      "Bytes that running the project's files allocates, and again that compiling holds.")                             \
    X(scenario_instructions, 100000000, INFINITY, "Lua instructions in one scenario, and the work of its world.")      \
    X(scenario_bytes, 256 << 20, INFINITY, "Bytes that one scenario holds at once.")                                   \
    X(string_bytes, 64 << 10, INFINITY, "Bytes in one string. A scenario's may be 256 times as long.")                 \
    X(nesting, 200, 1000, "Levels in one formula or table.")                                                           \
    X(units, 1000000, 16000000, "Units in a world.")                                                                   \
    X(instances, 4000000, 16000000, "Instances and waiting messages in a world.")                                      \
    X(events, 1000000, INFINITY, "Events that wait for the host to take them.")                                        \
    X(world_bytes, 512 << 20, INFINITY, "Bytes in a world's state, messages and waiting events.")                      \
    X(call_seconds, INFINITY, INFINITY, "Processor time in one load or one call by the host.")

oh_limits oh_default_limits(void);
/* Reports each limit that is past its greatest value, and lowers each to the ceiling's. */
void oh_limits_fit(oh_limits *limits, const oh_limits *ceiling, oh_place place, oh_report *report);

#endif
