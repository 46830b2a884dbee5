/* onhit: a combat rules engine. This header gives the whole public interface.
 *
 * Ownership
 * - Nothing that you pass in is kept, unless the call says so. Where callbacks are kept, their `user` must outlive the
 *   object and all that is made from it.
 * - The caller destroys *report, whatever the status. It may be NULL, which is an empty report.
 * - Text from a rule set is valid for as long as the rule set is. All text is UTF-8 and terminated.
 * - Handles and ids are small values that need no freeing. Zero means none.
 * - A rule set may be shared between threads. A world belongs to one thread at a time.
 *
 * Errors
 * - A call that can fail returns an oh_status. On a world, oh_world_last_error() then gives the cause.
 * - "The usual" errors are those of any call on a world:
 *     OH_BAD_ARGUMENT   The world is NULL; a handle or id that is needed is zero; an id names nothing of its kind in
 *                       the rules in force; a number, a point or a list is out of range; or a limit would be passed.
 *     OH_STALE_HANDLE   A unit or an instance is gone, or its handle is made up.
 *     OH_OUT_OF_MEMORY  The allocator refused, now or in an earlier call that left the world unusable.
 *     OH_BUSY           The call came from one of the world's own callbacks.
 * - A call that changes a world returns once every rule that it set off has run. Errors in those rules arrive as
 *   OH_EVENT_ERROR events and do not fail the call.
 * - A `def` pointer may be NULL for the defaults, and so may an output that you do not need. Start a def from its
 *   oh_default_ call if it has one, and otherwise from zeroes.
 *
 * Layout
 * - Structs are plain, with natural alignment: fixed-width integers, doubles, pointers and size_t, which has 64 bits.
 *   There are no unions or bit-fields. Enums are passed as 32-bit integers, and stored as int32_t.
 */
#ifndef ONHIT_H
#define ONHIT_H

#include "onhit/actions.h"
#include "onhit/basics.h"
#include "onhit/events.h"
#include "onhit/help.h"
#include "onhit/inline.h"
#include "onhit/inspect.h"
#include "onhit/rules.h"
#include "onhit/saves.h"
#include "onhit/scenarios.h"
#include "onhit/units.h"
#include "onhit/views.h"
#include "onhit/worlds.h"

#endif
