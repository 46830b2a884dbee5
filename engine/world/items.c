/* Items: instances that stay until they are taken. */
#include "world/formulas.h"

static void announce(oh_world *world, oh_instance_data *instance, double change)
{
    oh_event *event = oh_log_instance(world, OH_EVENT_ITEM_CHANGED, instance);
    if (event) {
        event->stacks = instance->stacks;
        event->amount = change;
        event->flags = instance->def->everyone ? OH_FLAG_INNATE : 0;
    }
}

oh_reason oh_item_give(oh_world *world, oh_unit_data *unit, const oh_def *def, uint32_t count, bool lent,
                       oh_instance_data **result)
{
    oh_instance_data *instance = *result = oh_instance_first(world, unit, def);
    if (!count || !oh_exists(unit))
        return OH_REASON_NONE;
    bool anew = !instance;
    if (anew) {
        oh_draft draft;
        if (!oh_draft_begin(world, &draft, def, unit, &(oh_origin){.source = unit, .via = def, .level = 1}))
            return OH_REASON_ERROR;
        draft.instance.stacks = count;
        instance = *result = oh_instance_create(world, &draft, unit);
        if (!instance)
            return OH_REASON_ERROR;
    } else if (count > OH_MOST_STACKS - instance->stacks) {
        oh_fail(world, OH_CODE_LIMIT, "the stacks of %s would pass the limit of %d", def->name, OH_MOST_STACKS);
        return OH_REASON_ERROR;
    } else {
        instance->stacks += count;
    }
    oh_rare *rare = lent ? oh_rare_edit(world, instance) : NULL;
    if (rare)
        rare->lent += count;
    announce(world, instance, count);
    if (anew) {
        oh_instance_begin(world, instance, unit);
    } else {
        oh_instance_changed(world, instance, unit);
        oh_notify(world, OH_ON_STACK, instance, count, OH_REASON_NONE);
    }
    oh_notify(world, OH_ON_ITEM_CHANGED, instance, count, OH_REASON_NONE);
    return OH_REASON_NONE;
}

void oh_item_take(oh_world *world, oh_unit_data *unit, const oh_def *def, uint32_t count, bool lent, oh_reason reason)
{
    oh_instance_data *instance = oh_instance_first(world, unit, def);
    if (!instance)
        return;
    uint32_t on_loan = oh_rare_of(world, instance)->lent;
    if (lent && count > on_loan)
        count = on_loan;
    if (count >= instance->stacks) {
        oh_instance_end(world, instance, reason);
        return;
    }
    if (!count)
        return;
    instance->stacks -= count;
    /* The owner's own stacks go before those that are lent. */
    if (lent || on_loan > instance->stacks)
        oh_rare_edit(world, instance)->lent = lent ? on_loan - count : instance->stacks;
    announce(world, instance, -(double)count);
    oh_instance_changed(world, instance, unit);
    oh_notify(world, OH_ON_ITEM_CHANGED, instance, -(double)count, OH_REASON_NONE);
}

void oh_items_lend(oh_world *world, oh_instance_data *holder, bool on)
{
    oh_amounts items = holder->def->items;
    oh_unit_data *unit = oh_owner(world, holder);
    for (uint32_t i = 0; i < items.count && oh_exists(unit); i++) {
        const oh_def *item = items.items[i].name->definition;
        uint32_t count = (uint32_t)items.items[i].value->constant.number;
        oh_instance_data *given;
        if (!on)
            oh_item_take(world, unit, item, count, true, OH_REASON_REMOVED);
        else if (oh_item_give(world, unit, item, count, true, &given))
            oh_log_fault(world, item, NULL, item->place);
    }
}
