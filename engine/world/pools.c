/* Pools: what they hold, and how that follows a maximum that moves. */
#include "world/formulas.h"

/* A maximum may follow the very pool that it bounds, through a modifier. If the two do not come to rest, the pool
 * stops following and is only clamped. */
enum { MOST_FITTING_ROUNDS = 100 };

static void store(oh_world *world, oh_unit_data *unit, uint32_t pool, double value)
{
    oh_pool_store(world, unit, pool, value);
    if (pool == unit->kind->unit.last_pool && oh_unit_is_spent(unit))
        oh_unit_die(world, unit, NULL, true);
}

void oh_pool_set(oh_world *world, oh_unit_data *unit, uint32_t pool, double value)
{
    /* Until it is fitted, the maximum may yet come back. */
    double most = oh_operate(OH_OP_MAX, unit->cells[pool + 1], unit->cells[world->rules->attributes[pool].fitted_cell]);
    store(world, unit, pool, oh_clamp(value, 0, most));
}

void oh_pool_fill(oh_world *world, oh_unit_data *unit, uint32_t pool, const double *value)
{
    const oh_attribute_def *def = &world->rules->attributes[pool];
    const oh_node *start = unit->kind->unit.bases[pool];
    double most = unit->cells[pool + 1];
    double wanted = value ? *value : INFINITY;
    if (!value && start) {
        oh_scope scope = {.owner = unit};
        wanted = oh_evaluate_within(world, &scope, start, "start", OH_RANGE_FINITE);
        if (!oh_scope_sound(world, &scope, start)) {
            oh_log_fault(world, unit->kind, NULL, start->place);
            wanted = INFINITY;
        }
    }
    oh_pool_store(world, unit, pool, oh_pool_begin(def, unit->cells, most, wanted));
}

void oh_pools_need_fitting(oh_world *world, oh_unit_data *unit)
{
    if (!(unit->flags & OH_UNIT_UNFITTED) && OH_WORLD_PUSH(world, world->unfitted, unit))
        unit->flags |= OH_UNIT_UNFITTED;
}

static void fit(oh_world *world, oh_unit_data *unit, uint32_t pool, bool only_clamps)
{
    const oh_attribute_def *def = &world->rules->attributes[pool];
    double *fitted = &unit->cells[def->fitted_cell];
    double most = unit->cells[pool + 1];
    double value = unit->cells[pool];
    if (most == *fitted && value <= most)
        return;
    if (def->on_max_change == OH_FIT_RATIO) {
        double fraction = *fitted > 0 ? oh_min(value / *fitted, 1) : fitted[1];
        fitted[1] = most == 0 ? fraction : 0;
        value = only_clamps ? value : fraction * most;
    } else if (def->on_max_change == OH_FIT_SHIFT && !only_clamps && most > *fitted &&
               (oh_is_alive(unit) || pool != unit->kind->unit.last_pool)) {
        value += most - *fitted;
    }
    *fitted = most;
    if (oh_min(value, most) != unit->cells[pool])
        store(world, unit, pool, oh_min(value, most));
}

void oh_pools_fit(oh_world *world)
{
    const oh_id_list *pools = world->rules->pools;
    uint64_t budget = (uint64_t)MOST_FITTING_ROUNDS * world->unfitted.count + world->state.is.unit_count;
    for (uint32_t i = 0; i < world->unfitted.count; i++) {
        oh_unit_data *unit = world->unfitted.items[i];
        unit->flags &= ~(uint32_t)OH_UNIT_UNFITTED;
        for (uint32_t j = 0; j < pools->count && oh_exists(unit) && i < 2 * budget; j++)
            fit(world, unit, pools->ids[j], i >= budget);
        oh_settle(world);
    }
    world->unfitted.count = 0;
}
