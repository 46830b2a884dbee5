/* The one body of each verb. The list comes from the vocabulary, so a verb without a body does not link. */
#ifndef OH_WORLD_VERBS_H
#define OH_WORLD_VERBS_H

#include "world/abilities.h"
#include "world/frames.h"
#include "world/space.h"

/* Its arguments have been checked against its parameters. It returns false after an error. */
#define OH_VERB_BODY(id) bool oh_verb_##id(oh_world *world, oh_call *call)

#define OH_FIELD(id, ...)
#define OH_VERB(id, ...) OH_VERB_BODY(id);
#include "rules/words.inc"

#define OH_ARG(id) (call->args[OH_ARG_##id])
#define OH_GIVEN(id) oh_call_has(call, OH_ARG_##id)
/* The argument's `member`, or `otherwise` if it was not given. */
#define OH_ARG_OR(id, member, otherwise) (OH_GIVEN(id) ? OH_ARG(id).member : (otherwise))

OH_INLINE bool oh_answer(oh_call *call, oh_value result)
{
    call->result = result;
    return true;
}

OH_INLINE oh_origin oh_origin_of(const oh_world *world, const oh_call *call)
{
    oh_origin own = world->frame ? oh_frame_origin(world, world->frame) : (oh_origin){.level = 1};
    /* Made anew, since copying a struct that was just written in parts stalls the processor. */
    return (oh_origin){.source = OH_ARG_OR(SOURCE, unit, own.source), .via = own.via, .level = own.level};
}

/* The instance that `bound = true` means, or NULL. False after an error. */
bool oh_holder_of(oh_world *world, const oh_call *call, oh_instance_data **holder);
/* A place among the arguments, copied into `at`; NULL if it was not given. */
const oh_vec3 *oh_place_argument(const oh_world *world, const oh_call *call, oh_arg slot, oh_vec3 *at);

#endif
