#include "world/binding_list.h"

#include "world/trees.h"

enum { FEW_BINDINGS = 32, SUBJECT_SHIFT = 33, BY_SHIFT = SUBJECT_SHIFT + OH_SLOT_BITS, MOST_KEYS = 4 };

static uint64_t first_key(oh_binding_search search)
{
    return (uint64_t)search.by << BY_SHIFT | (uint64_t)search.subject << SUBJECT_SHIFT;
}

static uint64_t last_key(oh_binding_search search)
{
    return first_key(search) | (((uint64_t)1 << SUBJECT_SHIFT) - 1);
}

/* Returns how many it has. */
static uint32_t keys_of(const oh_world *world, oh_binding binding, uint64_t keys[MOST_KEYS])
{
    oh_binding_search holder = {OH_BINDINGS_OWN, binding.ability};
    if (oh_id_serial(binding.holder))
        holder = (oh_binding_search){OH_BINDINGS_LENT, oh_id_slot(binding.holder)};
    uint64_t slotted = binding.slot ? (uint64_t)1 << 32 : 0;
    keys[0] = binding.rank;
    keys[1] = first_key(holder) | binding.rank;
    keys[2] = first_key((oh_binding_search){OH_BINDINGS_OF, binding.ability}) | slotted | binding.rank;
    if (!slotted)
        return MOST_KEYS - 1;
    keys[3] = first_key((oh_binding_search){OH_BINDINGS_IN_SLOT, (uint32_t)(binding.slot - world->rules->slots)}) |
              binding.rank;
    return MOST_KEYS;
}

static const oh_binding *binding_at(const oh_world *world, const oh_tree_item *item)
{
    return oh_heap_at(world, (uint32_t)item->bits);
}

const oh_binding *oh_late_binding(const oh_world *world, const oh_unit_data *unit, oh_binding_search search)
{
    const oh_tree_item *item = oh_tree_until(world, unit->late_bindings, last_key(search));
    return item && item->key >= first_key(search) ? binding_at(world, item) : NULL;
}

bool oh_binding_add(oh_world *world, oh_unit_data *unit, oh_binding binding)
{
    uint32_t count = unit->bindings.count;
    const oh_binding *newest = unit->late_bindings ? oh_late_binding(world, unit, (oh_binding_search){0}) : NULL;
    if (!newest && count)
        newest = &OH_VEC_ITEMS(world, unit->bindings, oh_binding)[count - 1];
    binding.rank = newest ? newest->rank + 1 : 0;
    if (count < FEW_BINDINGS && !unit->late_bindings) {
        oh_binding *added = OH_VEC_APPEND(world, &unit->bindings, oh_binding);
        if (added)
            *added = binding;
        return added;
    }
    uint32_t block = oh_heap_take(world, sizeof binding);
    if (!block)
        return false;
    *(oh_binding *)oh_heap_at(world, block) = binding;
    uint64_t keys[MOST_KEYS];
    for (uint32_t i = keys_of(world, binding, keys); i--;)
        oh_tree_put(world, &unit->late_bindings, (oh_tree_item){keys[i], .bits = block}, OH_FOLD_NONE);
    return !world->status;
}

void oh_binding_remove(oh_world *world, oh_unit_data *unit, oh_binding binding)
{
    oh_binding *listed = oh_vec_items(world, unit->bindings);
    for (uint32_t i = 0; i < unit->bindings.count; i++) {
        if (listed[i].rank == binding.rank) {
            OH_VEC_ERASE(world, &unit->bindings, oh_binding, i);
            return;
        }
    }
    const oh_tree_item *item = oh_tree_find(world, unit->late_bindings, binding.rank);
    oh_heap_give(world, item ? (uint32_t)item->bits : 0, sizeof binding);
    uint64_t keys[MOST_KEYS];
    for (uint32_t i = keys_of(world, binding, keys); i--;)
        oh_tree_remove(world, &unit->late_bindings, keys[i], OH_FOLD_NONE);
}

void oh_bindings_clear(oh_world *world, oh_unit_data *unit)
{
    unit->bindings.count = 0;
    for (const oh_binding *late; unit->late_bindings && (late = oh_late_binding(world, unit, (oh_binding_search){0}));)
        oh_binding_remove(world, unit, *late);
}

/* Without `items` it only counts. */
static uint32_t gather_late(const oh_world *world, const oh_unit_data *unit, oh_binding_search search,
                            oh_binding *items)
{
    uint32_t count = 0;
    for (oh_tree_item item = {first_key(search)};
         oh_tree_step(world, unit->late_bindings, &item) && item.key <= last_key(search); item.key++, count++)
        if (items)
            items[count] = *binding_at(world, &item);
    return count;
}

oh_bindings oh_bindings_copy(oh_world *world, const oh_unit_data *unit, oh_binding_search search, oh_arena *arena)
{
    uint32_t listed = unit->bindings.count;
    uint32_t late = unit->late_bindings ? gather_late(world, unit, search, NULL) : 0;
    oh_binding *items = listed + late ? oh_take(world, arena, (listed + late) * sizeof *items) : NULL;
    if (!items)
        return (oh_bindings){0};
    memcpy(items, oh_vec_items(world, unit->bindings), listed * sizeof *items);
    if (late)
        gather_late(world, unit, search, items + listed);
    return (oh_bindings){items, listed + late};
}
