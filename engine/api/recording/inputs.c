/* The arguments of the public calls, member by member. Their order here is their order in a recording. */
#include "api/recording/inputs.h"

/* clang-format off */
#define PLAIN(what, type) {.kind = OH_DATUM_##what, .size = sizeof(type)}
#define NAME(what) {.kind = OH_DATUM_NAME, .size = sizeof(uint64_t), .meanings = OH_MEANS_##what}
#define LIST(of) {.kind = OH_DATUM_LIST, .size = sizeof(void *), .item = &(of)}
#define OPTIONAL(of) {.kind = OH_DATUM_OPTIONAL, .size = sizeof(void *), .item = &(of)}
#define STRUCT(type, text, ...)                                                                                        \
    {.kind = OH_DATUM_STRUCT, .size = sizeof(type), .lua = (text), .members = (const oh_datum_member[]){__VA_ARGS__, {0}}}
/* These speak of the struct that OWNER names. */
#define USUALLY(value, member, type) {&type##_datum, #member, offsetof(OWNER, member), 0, value}
#define MEMBER(member, type) USUALLY(0, member, type)
#define ITEMS(member, length, type) {&type##_datum, #member, offsetof(OWNER, member), offsetof(OWNER, length)}
/* clang-format on */

#define unit_datum oh_unit_datum
#define vec3_datum oh_vec3_datum

const oh_datum unit_datum = PLAIN(UNIT, oh_unit);
static const oh_datum instance_datum = PLAIN(INSTANCE, oh_instance);
static const oh_datum number_datum = PLAIN(NUMBER, double);
static const oh_datum word_datum = PLAIN(WORD, uint64_t);
static const oh_datum count_datum = PLAIN(COUNT, uint32_t);
static const oh_datum flag_datum = PLAIN(FLAG, oh_bool);
static const oh_datum time_datum = PLAIN(TIME, oh_time);
static const oh_datum rolls_datum = PLAIN(ROLLS, oh_rolls);
static const oh_datum text_datum = PLAIN(TEXT, const char *);
static const oh_datum field_datum = PLAIN(FIELD, oh_field);
static const oh_datum length_datum, unit_out_datum, instance_out_datum, hit_out_datum, number_out_datum;

static const oh_datum unit_kind_datum = NAME(UNIT);
static const oh_datum definition_datum = NAME(DEFINITION);
static const oh_datum attribute_datum = NAME(STAT);
static const oh_datum tag_datum = NAME(TAG);
static const oh_datum slot_datum = NAME(SLOT);
static const oh_datum skill_datum = NAME(SKILL);
static const oh_datum signal_datum = NAME(SIGNAL);

static const oh_datum tags_datum = LIST(tag_datum);
static const oh_datum pools_datum = LIST(attribute_datum);
static const oh_datum fields_datum = LIST(field_datum);
static const oh_datum unit_list_datum = LIST(unit_datum);
static const oh_datum one_field_datum = OPTIONAL(field_datum);

#define OWNER oh_vec3
const oh_datum vec3_datum = STRUCT(OWNER, "{ $1, $2, $3 }", MEMBER(x, number), MEMBER(y, number), MEMBER(z, number));
static const oh_datum point_datum = OPTIONAL(vec3_datum);
#undef OWNER

#define OWNER oh_units
static const oh_datum units_datum = STRUCT(OWNER, "$1", ITEMS(items, count, unit_list));
#undef OWNER

#define OWNER oh_attribute_value
static const oh_datum base_datum = STRUCT(OWNER, "[$1] = $2", MEMBER(attribute, attribute), MEMBER(value, number));
static const oh_datum bases_datum = LIST(base_datum);
#undef OWNER

#define OWNER oh_item_count
static const oh_datum item_datum = STRUCT(OWNER, "[$1] = $2", MEMBER(item, definition), MEMBER(count, count));
static const oh_datum items_datum = LIST(item_datum);
#undef OWNER

#define OWNER oh_spawn_def
static const oh_datum spawn_datum =
    STRUCT(OWNER, NULL, MEMBER(at, vec3), USUALLY(1, facing, vec3), MEMBER(team, text), USUALLY(1, level, number),
           ITEMS(attributes, attribute_count, bases), ITEMS(items, item_count, items), ITEMS(tags, tag_count, tags));
static const oh_datum spawn_def_datum = OPTIONAL(spawn_datum);
#undef OWNER

#define OWNER oh_knockback_def
static const oh_datum knockback_datum = STRUCT(OWNER, NULL, MEMBER(direction, vec3), MEMBER(distance, number),
                                               MEMBER(height, number), MEMBER(duration, time), MEMBER(kind, text));
static const oh_datum knockback_def_datum = OPTIONAL(knockback_datum);
#undef OWNER

#define OWNER oh_curve_key
static const oh_datum key_datum = STRUCT(OWNER, "[$1] = $2", MEMBER(x, number), MEMBER(y, number));
static const oh_datum keys_datum = LIST(key_datum);
#undef OWNER

#define OWNER oh_falloff_def
static const oh_datum falloff_datum =
    STRUCT(OWNER, "{ from = $1, by = curve($2) }", MEMBER(from, vec3), ITEMS(keys, key_count, keys));
static const oh_datum falloff_def_datum = OPTIONAL(falloff_datum);
#undef OWNER

#define OWNER oh_hit_def
static const oh_datum hit_datum =
    STRUCT(OWNER, NULL, MEMBER(source, unit), USUALLY(1, proc, number), MEMBER(delay, time),
           ITEMS(tags, tag_count, tags), ITEMS(pools, pool_count, pools), ITEMS(data, data_count, fields),
           MEMBER(knockback, knockback_def), MEMBER(falloff, falloff_def), MEMBER(point, point), MEMBER(part, text),
           MEMBER(crit, flag), USUALLY(1, bonuses, flag));
static const oh_datum hit_def_datum = OPTIONAL(hit_datum);
#undef OWNER

#define OWNER oh_heal_def
static const oh_datum heal_datum =
    STRUCT(OWNER, NULL, MEMBER(source, unit), MEMBER(pool, attribute), ITEMS(tags, tag_count, tags));
static const oh_datum heal_def_datum = OPTIONAL(heal_datum);
#undef OWNER

#define OWNER oh_send_def
static const oh_datum send_datum =
    STRUCT(OWNER, "$1, { $=2 }", ITEMS(fields, field_count, fields), MEMBER(delay, time));
static const oh_datum send_def_datum = OPTIONAL(send_datum);
#undef OWNER

#define OWNER oh_apply_def
static const oh_datum apply_datum = STRUCT(OWNER, NULL, MEMBER(source, unit), USUALLY(1, level, number),
                                           USUALLY((double)OH_OWN_DURATION, duration, time),
                                           ITEMS(state, state_count, fields), USUALLY(1, stacks, count));
static const oh_datum apply_def_datum = OPTIONAL(apply_datum);
#undef OWNER

#define OWNER oh_place_def
static const oh_datum place_datum = STRUCT(OWNER, NULL, MEMBER(at, point), MEMBER(toward, point), MEMBER(target, unit),
                                           USUALLY(1, level, number), ITEMS(state, state_count, fields));
static const oh_datum place_def_datum = OPTIONAL(place_datum);
#undef OWNER

#define OWNER oh_cast_def
static const oh_datum cast_datum =
    STRUCT(OWNER, NULL, MEMBER(target, unit), MEMBER(at, point), ITEMS(state, state_count, fields));
static const oh_datum cast_def_datum = OPTIONAL(cast_datum);
#undef OWNER

const oh_datum_member *oh_field_member(int32_t type)
{
#define OWNER oh_field
    static const oh_datum_member members[] = {
        [OH_FIELD_NUMBER] = MEMBER(number, number), [OH_FIELD_BOOLEAN] = MEMBER(number, number),
        [OH_FIELD_TEXT] = MEMBER(text, text),       [OH_FIELD_UNIT] = MEMBER(unit, unit),
        [OH_FIELD_POINT] = MEMBER(point, vec3),     [OH_FIELD_NONE] = MEMBER(number, length)};
#undef OWNER
    return (uint32_t)type < OH_COUNT(members) ? &members[type] : NULL;
}

#define PACKED(type, position) [position].type = argument##position
#define UNPACKED(type, position) arguments[position].type
#define OH_INPUT(number, name, lua, ...)                                                                               \
    oh_status oh_record_##name(oh_world *world, OH_EACH(OH_PARAMETER, __VA_ARGS__))                                    \
    {                                                                                                                  \
        return oh_record_input(world, number, (oh_argument[OH_MOST_ARGUMENTS]){OH_EACH(PACKED, __VA_ARGS__)});         \
    }                                                                                                                  \
    static oh_status perform_##name(oh_world *world, const oh_argument *arguments)                                     \
    {                                                                                                                  \
        return oh_##name(world, OH_EACH(UNPACKED, __VA_ARGS__));                                                       \
    }
#include "api/recording/inputs.inc"

/* clang-format off */
/* A list's length is the argument after it. */
#define ARGUMENT(type, position)                                                                                       \
    {&type##_datum, NULL, (position) * sizeof(oh_argument), ((position) + 1) * sizeof(oh_argument)}
static const oh_input inputs[] = {
#define OH_INPUT(number, name, lua, ...)                                                                               \
    [number] = {"oh_" #name, STRUCT(oh_argument[OH_MOST_ARGUMENTS], lua, OH_EACH(ARGUMENT, __VA_ARGS__)), perform_##name},
#include "api/recording/inputs.inc"
};
/* clang-format on */

const oh_input *oh_input_numbered(uint64_t number)
{
    return number < OH_COUNT(inputs) && inputs[number].name ? &inputs[number] : NULL;
}
