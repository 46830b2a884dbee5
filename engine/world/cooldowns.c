/* An ability's charges and the clock that returns them. In a cooldown group, the clock moves to the member last used.
 */
#include "world/abilities.h"
#include "world/formulas.h"

void oh_clock_catch_up(oh_clock *clock, oh_time now)
{
    if (!clock->spent) {
        clock->left = clock->length;
        clock->since = now;
    } else if (now > clock->since) {
        if (!clock->paused)
            clock->left = oh_time_until(oh_time_after(clock->since, clock->left), now);
        clock->since = now;
    }
}

static bool shares_clock(const oh_def *a, const oh_def *b)
{
    return a->ability.cooldown_group && b->ability.cooldown_group &&
           strcmp(a->ability.cooldown_group, b->ability.cooldown_group) == 0;
}

static oh_instance_data *clock_keeper(const oh_world *world, const oh_instance_data *ability)
{
    const oh_instance_data *keeper = ability;
    const oh_unit_data *unit = oh_owner(world, ability);
    oh_holding_search search = {OH_SOUGHT_GROUP, .name = ability->def->ability.cooldown_group};
    for (const oh_holding *holding; search.name && (holding = oh_holdings_next(world, unit, &search));) {
        const oh_instance_data *other = oh_held(world, holding);
        if (shares_clock(ability->def, other->def) &&
            oh_ability_of(world, other)->clock.spent > oh_ability_of(world, keeper)->clock.spent)
            keeper = other;
    }
    return (oh_instance_data *)keeper;
}

uint32_t oh_ability_charges(const oh_world *world, const oh_instance_data *ability)
{
    uint32_t most = oh_ability_of(world, ability)->clock.most;
    uint32_t spent = oh_ability_of(world, clock_keeper(world, ability))->clock.spent;
    return most > spent ? most - spent : 0;
}

oh_time oh_ability_cooldown_left(const oh_world *world, const oh_instance_data *ability)
{
    oh_clock clock = oh_ability_of(world, clock_keeper(world, ability))->clock;
    oh_clock_catch_up(&clock, oh_now(world));
    clock.paused = false;
    return clock.spent ? oh_time_until(oh_clock_due(&clock), oh_now(world)) : 0;
}

static void changed(oh_world *world, oh_instance_data *ability)
{
    oh_clock *clock = &oh_ability_of(world, ability)->clock;
    if (clock->length == 0 && !clock->paused && clock->since <= oh_now(world))
        clock->spent = 0;
    oh_touch(world, oh_owner(world, ability), OH_TOPIC_CASTS);
    oh_timer_update(world, ability);
}

static void set_length(oh_clock *clock, oh_time length)
{
    bool measurable = clock->length > 0 && clock->length != OH_FOREVER && length != OH_FOREVER;
    if (length != clock->length)
        clock->left = measurable && clock->left < clock->length
                          ? (oh_time)floor((double)clock->left / (double)clock->length * (double)length + 0.5)
                          : length;
    clock->length = length;
}

static double follow(oh_world *world, oh_instance_data *ability, const oh_node *node, oh_range range, double otherwise)
{
    if (node)
        oh_follow(world, ability, node, range, &otherwise);
    return otherwise;
}

void oh_clock_refresh(oh_world *world, oh_instance_data *ability)
{
    const oh_ability_def *def = &ability->def->ability;
    oh_ability_part *part = oh_ability_of(world, ability);
    double seconds = follow(world, ability, def->cooldown, OH_RANGE_TIME, 0);
    double charges = follow(world, ability, def->charges, OH_RANGE_FINITE, 1);
    if (part->slot) {
        seconds *= follow(world, ability, part->slot->cooldown, OH_RANGE_NOT_NEGATIVE, 1);
        charges += follow(world, ability, part->slot->charges, OH_RANGE_FINITE, 0);
    }
    oh_time length = oh_flicks(seconds);
    uint32_t most = (uint32_t)oh_clamp(charges, 0, OH_MOST_STACKS);
    bool paused = def->recharge_while && !oh_condition_holds(world, ability, def->recharge_while);
    oh_clock *clock = &part->clock;
    if (length == clock->length && most == clock->most && paused == clock->paused)
        return;
    oh_clock_catch_up(clock, oh_now(world));
    set_length(clock, length);
    /* The charges in hand stay; new ones must be earned. */
    uint32_t ready = clock->most > clock->spent ? clock->most - clock->spent : 0;
    clock->spent = most > ready ? most - ready : 0;
    clock->most = most;
    clock->paused = paused;
    changed(world, ability);
}

void oh_clock_spend(oh_world *world, oh_instance_data *ability)
{
    oh_clock *clock = &oh_ability_of(world, ability)->clock;
    oh_clock *kept = &oh_ability_of(world, clock_keeper(world, ability))->clock;
    oh_clock_catch_up(kept, oh_now(world));
    if (kept != clock) {
        oh_clock moved = *kept;
        kept->spent = 0;
        set_length(&moved, clock->length);
        moved.most = clock->most;
        moved.paused = clock->paused;
        *clock = moved;
    }
    clock->spent++;
    oh_time delay = oh_flicks(follow(world, ability, ability->def->ability.recharge_delay, OH_RANGE_FINITE, 0));
    clock->since = oh_time_after(oh_now(world), delay);
    changed(world, ability);
}

void oh_clock_fire(oh_world *world, oh_instance_data *ability)
{
    oh_clock *clock = &oh_ability_of(world, ability)->clock;
    clock->spent--;
    clock->since = oh_now(world);
    clock->left = clock->length;
    changed(world, ability);
}

static void recharge(oh_world *world, oh_instance_data *ability, double fraction)
{
    oh_clock *clock = &oh_ability_of(world, ability)->clock;
    oh_clock_catch_up(clock, oh_now(world));
    double whole = floor(fraction);
    if (whole < clock->spent && clock->length != OH_FOREVER) {
        clock->left -= (oh_time)floor((fraction - whole) * (double)clock->length + 0.5);
        if (clock->left <= 0 && fraction > whole) {
            clock->left += clock->length;
            whole++;
        }
    }
    clock->spent -= whole < clock->spent ? (uint32_t)whole : clock->spent;
    changed(world, ability);
}

void oh_abilities_recharge(oh_world *world, oh_unit_data *unit, oh_skills skills, double fraction)
{
    /* Keepers are listed first, so that a group's clock is wound once. */
    oh_holding_search search = {OH_SOUGHT_ABILITY};
    uint32_t room = oh_holdings_count(world, unit, search);
    oh_instance_data **keepers = oh_take(world, &world->scratch, room * sizeof(oh_instance_data *));
    uint32_t count = 0;
    for (const oh_holding *holding; keepers && (holding = oh_holdings_next(world, unit, &search));) {
        const oh_instance_data *ability = oh_held(world, holding);
        if (!oh_skills_include(world, skills, ability))
            continue;
        keepers[count] = clock_keeper(world, ability);
        uint32_t first = ability->def->ability.cooldown_group ? 0 : count;
        while (keepers[first] != keepers[count])
            first++;
        count += first == count;
    }
    for (uint32_t i = 0; i < count; i++)
        recharge(world, keepers[i], fraction);
}
