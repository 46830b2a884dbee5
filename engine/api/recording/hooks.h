/* How a public call that changes a world gets recorded. A new one needs OH_RECORDED and a line in inputs.inc. */
#ifndef OH_API_RECORDING_HOOKS_H
#define OH_API_RECORDING_HOOKS_H

#include "world/world.h"

/* The first statement of the call. While the world records, the recorder takes over, steps aside, and makes the same
 * call again. Otherwise this is one test, and a jump that needs no stack frame. */
#define OH_RECORDED(name, ...)                                                                                         \
    do {                                                                                                               \
        if (OH_LIKELY(world) && OH_UNLIKELY(world->recorder))                                                          \
            return oh_record_##name(world, __VA_ARGS__);                                                               \
    } while (0)

/* Each type of argument. inputs.c says how it is laid out. */
/* clang-format off */
#define OH_ARGUMENT_TYPES(X)                                                                                           \
    X(unit, oh_unit) X(units, oh_units) X(instance, oh_instance) X(unit_kind, oh_unit_kind)                            \
    X(definition, oh_definition) X(attribute, oh_attribute) X(tag, oh_tag) X(slot, oh_slot) X(skill, oh_skill)         \
    X(signal, oh_signal) X(number, double) X(count, uint32_t) X(flag, oh_bool) X(time, oh_time) X(rolls, oh_rolls)        \
    X(vec3, oh_vec3) X(point, const oh_vec3 *) X(text, const char *) X(tags, const oh_tag *) X(length, uint32_t)       \
    X(one_field, const oh_field *) X(spawn_def, const oh_spawn_def *) X(hit_def, const oh_hit_def *)                   \
    X(heal_def, const oh_heal_def *) X(knockback_def, const oh_knockback_def *) X(send_def, const oh_send_def *)       \
    X(apply_def, const oh_apply_def *) X(place_def, const oh_place_def *) X(cast_def, const oh_cast_def *)             \
    X(unit_out, oh_unit *) X(instance_out, oh_instance *) X(hit_out, oh_hit *) X(number_out, double *)            \
    X(word, uint64_t)
/* clang-format on */

#define X(name, type) typedef type oh_##name##_argument;
OH_ARGUMENT_TYPES(X)
#undef X

/* F(type, position) for each of up to four types, with commas between. */
#define OH_EACH_1(F, a) F(a, 0)
#define OH_EACH_2(F, a, b) F(a, 0), F(b, 1)
#define OH_EACH_3(F, a, b, c) F(a, 0), F(b, 1), F(c, 2)
#define OH_EACH_4(F, a, b, c, d) F(a, 0), F(b, 1), F(c, 2), F(d, 3)
#define OH_FIFTH(a, b, c, d, fifth, ...) fifth
#define OH_EACH(F, ...) OH_FIFTH(__VA_ARGS__, OH_EACH_4, OH_EACH_3, OH_EACH_2, OH_EACH_1, 0)(F, __VA_ARGS__)
#define OH_PARAMETER(type, position) oh_##type##_argument argument##position

#define OH_INPUT(number, name, lua, ...)                                                                               \
    OH_COLD oh_status oh_record_##name(oh_world *world, OH_EACH(OH_PARAMETER, __VA_ARGS__));
#include "api/recording/inputs.inc"

/* These are recorded by their result: the new rules or the new state. */
OH_COLD oh_status oh_record_world_reload(oh_world *world, oh_rules *rules, oh_report **report);
OH_COLD oh_status oh_record_world_restore(oh_world *world, const oh_snapshot *snapshot);
OH_COLD oh_status oh_record_world_load(oh_world *world, const void *save, size_t size, oh_report **report);

/* NULL is allowed. */
void oh_recorder_destroy(struct oh_recorder *recorder);

#endif
