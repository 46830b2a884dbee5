/* A player's inputs: on the wire, and carried out. Both ends use the same checks, or predictions would be wrong. */
#include "core/maths.h"
#include "core/vector.h"
#include "net/protocol.h"

enum { HAS_SKILL = 1, HAS_TARGET = 2, HAS_DIRECTION = 4 };
/* An input's first byte. Ticks since the one before are in its top bits, unless there are too many. */
enum { ACTION_BITS = 7, AIMED = 8, OTHER_UNIT = 16, TICKS_SHIFT = 5, MORE_TICKS = 3 };
/* A direction is whole numbers, of which the largest is this. A turning player sends one every tick. */
enum { FULL_SCALE = 8191 };

static const uint8_t members[OH_NET_ACTION_COUNT] = {[OH_NET_WALK] = HAS_DIRECTION,
                                                     [OH_NET_FACE] = HAS_DIRECTION,
                                                     [OH_NET_ACTIVATE] = HAS_SKILL | HAS_TARGET,
                                                     [OH_NET_AIM] = HAS_SKILL | HAS_TARGET,
                                                     [OH_NET_RELEASE] = HAS_SKILL,
                                                     [OH_NET_CONFIRM] = HAS_SKILL,
                                                     [OH_NET_CANCEL] = HAS_SKILL};

_Static_assert(OH_NET_ACTION_COUNT == ACTION_BITS + 1, "every value of the bits is an action");

static bool has_point(const oh_net_input *input)
{
    return members[input->action] & HAS_TARGET && input->aimed;
}

/* What a direction is written as a change from. */
static oh_vec3 direction_before(const oh_net_input *input, const oh_stamped_input *before)
{
    return before->input.action == input->action ? before->input.at : (oh_vec3){0};
}

static double read_component(oh_reader *in, double before)
{
    double component = before + (double)oh_read_signed(in);
    return oh_read_check(in, fabs(component) <= FULL_SCALE) ? component : 0;
}

static void write_float(oh_text *out, double number)
{
    float rounded = (float)number;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    /* Reversed, so that a round number is short. */
    oh_write_count(out, bits >> 24 | (bits >> 8 & 0xff00) | (bits << 8 & 0xff0000) | bits << 24);
}

static double read_float(oh_reader *in)
{
    uint32_t bits = (uint32_t)oh_read_count(in, UINT32_MAX);
    bits = bits >> 24 | (bits >> 8 & 0xff00) | (bits << 8 & 0xff0000) | bits << 24;
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

void oh_stamped_write(oh_text *out, const oh_stamped_input *stamped, const oh_stamped_input *before)
{
    const oh_net_input *input = &stamped->input;
    bool other_unit = stamped->unit.id != before->unit.id;
    uint64_t ticks = (uint64_t)(stamped->tick - before->tick);
    oh_write_count(out, (uint32_t)input->action | (input->aimed ? AIMED : 0) | (other_unit ? OTHER_UNIT : 0) |
                            (ticks < MORE_TICKS ? ticks : MORE_TICKS) << TICKS_SHIFT);
    if (ticks >= MORE_TICKS)
        oh_write_count(out, ticks);
    if (other_unit)
        oh_write_count(out, stamped->unit.id);
    if (members[input->action] & HAS_SKILL)
        oh_write_word(out, input->skill.id);
    if (members[input->action] & HAS_TARGET)
        oh_write_count(out, input->target.id);
    if (members[input->action] & HAS_DIRECTION) {
        oh_vec3 change = oh_vec3_sub(input->at, direction_before(input, before));
        oh_write_signed(out, (int64_t)change.x);
        oh_write_signed(out, (int64_t)change.y);
        oh_write_signed(out, (int64_t)change.z);
    }
    if (has_point(input)) {
        write_float(out, input->at.x);
        write_float(out, input->at.y);
        write_float(out, input->at.z);
    }
    if (input->action == OH_NET_GAME)
        oh_write_block(out, input->data, input->size);
}

oh_stamped_input oh_stamped_read(oh_reader *in, const oh_stamped_input *before)
{
    uint64_t first = oh_read_count(in, INT8_MAX);
    oh_stamped_input stamped = {.input = {.action = (int32_t)(first & ACTION_BITS), .aimed = (first & AIMED) != 0}};
    oh_net_input *input = &stamped.input;
    uint64_t ticks = first >> TICKS_SHIFT;
    stamped.tick = before->tick + (int64_t)(ticks < MORE_TICKS ? ticks : oh_read_count(in, OH_MOST_TICKS));
    stamped.unit.id = first & OTHER_UNIT ? oh_read_count(in, UINT64_MAX) : before->unit.id;
    if (members[input->action] & HAS_SKILL)
        input->skill.id = oh_read_word(in);
    if (members[input->action] & HAS_TARGET)
        input->target.id = oh_read_count(in, UINT64_MAX);
    if (members[input->action] & HAS_DIRECTION) {
        oh_vec3 from = direction_before(input, before);
        input->at.x = read_component(in, from.x);
        input->at.y = read_component(in, from.y);
        input->at.z = read_component(in, from.z);
    }
    if (has_point(input)) {
        input->at.x = read_float(in);
        input->at.y = read_float(in);
        input->at.z = read_float(in);
        oh_read_check(in, oh_vec3_in_bounds(input->at));
    }
    oh_reader data = input->action == OH_NET_GAME ? oh_read_block(in) : oh_reader_over(NULL, 0);
    if (oh_read_check(in, data.end - data.next <= OH_NET_DATA_SIZE)) {
        input->size = (uint32_t)(data.end - data.next);
        memcpy(input->data, data.next, input->size);
    }
    return stamped;
}

static bool is_sound(const oh_net_input *input)
{
    return (uint32_t)input->action < OH_NET_ACTION_COUNT &&
           (!(has_point(input) || members[input->action] & HAS_DIRECTION) || oh_vec3_in_bounds(input->at)) &&
           (input->action != OH_NET_GAME || input->size <= OH_NET_DATA_SIZE);
}

bool oh_net_input_prepare(oh_net_input *input)
{
    if (!is_sound(input))
        return false;
    double *components[] = {&input->at.x, &input->at.y, &input->at.z};
    double largest = oh_max(oh_max(fabs(input->at.x), fabs(input->at.y)), fabs(input->at.z));
    for (size_t i = 0; i < OH_COUNT(components); i++) {
        if (has_point(input))
            *components[i] = (float)*components[i];
        else if (members[input->action] & HAS_DIRECTION && largest > 0)
            *components[i] = floor(*components[i] / largest * FULL_SCALE + 0.5);
    }
    return true;
}

static oh_status aim(oh_world *world, oh_unit unit, oh_skill skill, const oh_cast_def *cast)
{
    oh_ability_info running;
    oh_status status = oh_unit_pressed(world, unit, skill, &running);
    /* Moving a mark that has been checked would get round the range. */
    return !status && (running.aiming || !*running.pick) ? oh_unit_aim(world, unit, skill, cast) : status;
}

static oh_status stop_aiming(oh_world *world, oh_unit unit, oh_skill skill)
{
    oh_ability_info running;
    oh_status status = oh_unit_pressed(world, unit, skill, &running);
    /* Cancelling any other cast would cut its recovery short. */
    return !status && running.aiming ? oh_unit_cancel(world, unit, skill) : status;
}

static oh_status face(oh_world *world, oh_unit unit, oh_vec3 direction)
{
    oh_unit_info info;
    oh_status status = oh_unit_describe(world, unit, &info);
    return !status && info.alive ? oh_unit_move(world, unit, NULL, &direction) : status;
}

oh_status oh_net_input_perform(oh_world *world, oh_unit unit, const oh_net_input *input, oh_input_handler game)
{
    if (!input || !is_sound(input))
        return OH_BAD_ARGUMENT;
    if (game.allows && !game.allows(game.user, world, unit, input))
        return OH_REFUSED;
    oh_cast_def cast = {.target = input->target, .at = input->aimed ? &input->at : NULL};
    oh_bool seen = false;
    if (members[input->action] & HAS_TARGET && (oh_unit_sees(world, unit, input->target, &seen) || !seen))
        cast.target.id = 0;
    switch (input->action) {
    case OH_NET_WALK:
        return oh_unit_walk(world, unit, (oh_vec3){input->at.x, input->at.y, 0});
    case OH_NET_FACE:
        return face(world, unit, input->at);
    case OH_NET_ACTIVATE:
        return oh_unit_activate(world, unit, input->skill, &cast);
    case OH_NET_AIM:
        return aim(world, unit, input->skill, &cast);
    case OH_NET_RELEASE:
        return oh_unit_release(world, unit, input->skill);
    case OH_NET_CONFIRM:
        return oh_unit_confirm(world, unit, input->skill);
    case OH_NET_CANCEL:
        return stop_aiming(world, unit, input->skill);
    default:
        if (game.on_input)
            game.on_input(game.user, world, unit, input->data, input->size);
        return OH_OK;
    }
}

void oh_net_let_go(oh_world *world, oh_unit unit)
{
    const oh_ability_info *abilities;
    uint32_t count;
    /* Asked again each time, since acting ends the list. */
    for (uint32_t i = 0; oh_unit_abilities(world, unit, &abilities, &count) == OH_OK && i < count; i++) {
        oh_skill skill = {oh_find_definition(oh_world_rules(world), abilities[i].name).id};
        if (abilities[i].aiming)
            oh_unit_cancel(world, unit, skill);
        else if (abilities[i].held)
            oh_unit_release(world, unit, skill);
    }
    oh_unit_walk(world, unit, (oh_vec3){0});
}
