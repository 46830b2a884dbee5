/* The one body of each field. */
#include "world/abilities.h"
#include "world/space.h"

oh_group *oh_group_make(oh_world *world, oh_type type, uint32_t room)
{
    oh_group *group = oh_take(world, &world->scratch, sizeof *group + (size_t)room * sizeof(oh_member));
    if (group)
        *group = (oh_group){.type = type};
    return group;
}

oh_shape oh_shape_of(const oh_world *world, oh_value value)
{
    switch (value.type) {
    case OH_TYPE_UNIT:
        return OH_SHAPE_UNIT;
    case OH_TYPE_INSTANCE:
        return OH_SHAPE_INSTANCE;
    case OH_TYPE_MESSAGE:
        return world->rules->triggers[value.message->trigger].shape;
    case OH_TYPE_GROUP:
        return OH_SHAPE_GROUP;
    case OH_TYPE_LIST:
        return OH_SHAPE_LIST;
    default:
        return value.type == OH_TYPE_POINT ? OH_SHAPE_POINT : OH_SHAPE_NOTHING;
    }
}

const oh_layout *oh_message_layout(const oh_world *world, const oh_message *message)
{
    const oh_trigger_def *trigger = &world->rules->triggers[message->trigger];
    return trigger->shape == OH_SHAPE_HIT ? &world->rules->hit_fields : &trigger->fields;
}

uint32_t oh_collection_size(const oh_world *world, oh_value collection)
{
    return collection.type == OH_TYPE_GROUP ? collection.group->count : oh_list_cells(world, collection).count;
}

oh_value oh_member_read(oh_world *world, oh_value collection, double position)
{
    if (!(position >= 1 && position <= oh_collection_size(world, collection)) || position != floor(position))
        return OH_NIL;
    uint32_t index = (uint32_t)position - 1;
    if (collection.type == OH_TYPE_LIST)
        return oh_cell_read(world, &OH_VEC_ITEMS(world, oh_list_cells(world, collection), oh_cell)[index]);
    uint64_t id = collection.group->members[index].id;
    return collection.group->type == OH_TYPE_UNIT ? oh_unit_value(oh_unit_by_id(world, id))
                                                  : oh_instance_value(oh_instance_by_id(world, id));
}

oh_group *oh_group_of_ids(oh_world *world, oh_type type, const uint64_t *ids, uint32_t count)
{
    oh_group *group = oh_group_make(world, type, count);
    for (uint32_t i = 0; group && i < count; i++)
        group->members[group->count++] = (oh_member){.id = ids[i]};
    return group;
}

static oh_value casts_of(oh_world *world, const oh_unit_data *unit)
{
    oh_walk walk = oh_walk_kind(world, unit, OH_KIND_ABILITY);
    oh_group *group = oh_group_make(world, OH_TYPE_INSTANCE, walk.count);
    for (const oh_instance_data *instance; group && (instance = oh_walk_next(world, &walk));)
        if (oh_is_casting(instance))
            group->members[group->count++] = (oh_member){.id = instance->id};
    return oh_group_value(group);
}

static oh_value inside_of(oh_world *world, const oh_instance_data *instance)
{
    bool placed = oh_def_is_placed(instance->def) && instance->part;
    uint32_t count;
    const uint64_t *inside = oh_ids_copy(world, placed ? oh_zone_of(world, instance)->inside : (oh_ids){0}, &count);
    oh_group *group = oh_group_of_ids(world, OH_TYPE_UNIT, inside, count);
    if (group && placed) {
        group->has_centre = true;
        group->centre = oh_zone_of(world, instance)->at;
    }
    return oh_group_value(group);
}

static OH_NOINLINE oh_value read_unit(oh_world *world, oh_word_id field, oh_unit_data *unit)
{
    switch (field) {
    case OH_WORD_UNIT_ALIVE:
        return oh_boolean_value(oh_is_alive(unit));
    case OH_WORD_UNIT_EXISTS:
        return oh_boolean_value(oh_exists(unit));
    case OH_WORD_UNIT_NAME:
        return oh_text_value(unit->kind->name);
    case OH_WORD_UNIT_LEVEL:
        return oh_number_value(unit->level);
    case OH_WORD_UNIT_TEAM:
        return oh_team_name(world, unit->team);
    case OH_WORD_UNIT_SOURCE:
        return oh_unit_value(oh_unit_or_none(world, unit->source));
    case OH_WORD_UNIT_AT:
        return oh_point_value(world, unit->at);
    case OH_WORD_UNIT_FACING:
        return oh_point_value(world, unit->facing);
    case OH_WORD_UNIT_RADIUS:
        return oh_number_value(unit->kind->unit.radius);
    default:
        return casts_of(world, unit);
    }
}

static OH_NOINLINE oh_value read_instance(oh_world *world, oh_word_id field, oh_instance_data *instance)
{
    switch (field) {
    case OH_WORD_NAME:
        return oh_text_value(instance->def->name);
    case OH_WORD_LEVEL:
        return oh_number_value(instance->level);
    case OH_WORD_STATE:
        return (oh_value){.type = OH_TYPE_STATE, .instance = instance};
    case OH_WORD_REMAINING:
        return oh_number_value(oh_seconds(oh_duration_left(world, instance)));
    case OH_WORD_ELAPSED:
        return oh_number_value(oh_seconds(oh_now(world) - instance->began));
    case OH_WORD_ACTIVE:
        return oh_boolean_value(oh_is_on(instance));
    case OH_WORD_AT:
        return oh_point_value(world, oh_place_at(world, oh_instance_value(instance)));
    case OH_WORD_FACING:
        return oh_point_value(world, *oh_place_facing(world, oh_instance_value(instance)));
    case OH_WORD_HELD:
        return oh_boolean_value(instance->flags & OH_INSTANCE_HELD);
    case OH_WORD_FINISHED:
        return oh_boolean_value(instance->steps && oh_steps_of(world, instance)->phase == OH_PHASE_FINISHED);
    case OH_WORD_OWN_CHARGES:
        return oh_number_value(instance->def->kind == OH_KIND_ABILITY ? oh_ability_charges(world, instance) : 0);
    default:
        return inside_of(world, instance);
    }
}

static oh_value name_value(const oh_symbol *symbol)
{
    return oh_text_value(symbol ? symbol->name : NULL);
}

static oh_value read_hit(oh_world *world, oh_word_id field, oh_hit_message *hit)
{
    static const oh_hit_details none;
    const oh_hit_details *details = hit->details ? hit->details : &none;
    const oh_unit_data *target = hit->message.target;
    switch (field) {
    case OH_WORD_HIT_BASE:
        return oh_number_value(hit->base);
    case OH_WORD_AMOUNT:
    case OH_WORD_OUTGOING:
        oh_amount_catch_up(&hit->message);
        return oh_number_value(field == OH_WORD_AMOUNT ? hit->message.amount : hit->outgoing);
    case OH_WORD_CRIT:
        return oh_boolean_value(hit->message.flags & OH_FLAG_CRIT);
    case OH_WORD_KILLED:
        return oh_boolean_value(hit->message.flags & OH_FLAG_KILLED);
    case OH_WORD_BONUSES:
        return oh_boolean_value(!(hit->message.flags & OH_MESSAGE_NO_BONUSES));
    case OH_WORD_PROC:
        return oh_number_value(hit->proc);
    case OH_WORD_POOLS:
        if (!hit->pools && !target)
            return OH_NIL;
        return (oh_value){.type = OH_TYPE_POOLS, .ids = hit->pools ? hit->pools : target->kind->unit.pools};
    case OH_WORD_DELAY:
        return oh_number_value(oh_seconds(details->delay));
    case OH_WORD_FALLOFF:
        return oh_number_value(hit->falloff);
    case OH_WORD_HIT_KNOCKBACK:
        return oh_message_value((oh_message *)details->knockback);
    case OH_WORD_DATA:
        return (oh_value){.type = OH_TYPE_DATA, .message = &hit->message};
    case OH_WORD_POINT:
        return details->has_point || target ? oh_point_value(world, details->has_point ? details->point : target->at)
                                            : OH_NIL;
    default:
        return name_value(details->part);
    }
}

static oh_value read_subject(const oh_world *world, const oh_message *message, oh_shape shape)
{
    if (shape == OH_SHAPE_TAG_CHANGE)
        return oh_text_value(world->rules->tags[message->subject].name);
    if (shape == OH_SHAPE_ATTRIBUTE_CHANGE)
        return oh_text_value(world->rules->attributes[message->subject].name);
    return oh_text_value(shape == OH_SHAPE_SIGNAL ? world->rules->triggers[message->trigger].name : message->def->name);
}

static oh_value read_knockback(oh_world *world, oh_word_id field, const oh_knockback *knockback)
{
    switch (field) {
    case OH_WORD_DIRECTION:
        return oh_point_value(world, knockback->direction);
    case OH_WORD_KNOCKBACK_DISTANCE:
        return oh_number_value(knockback->distance);
    case OH_WORD_HEIGHT:
        return oh_number_value(knockback->height);
    case OH_WORD_KIND:
        return oh_text_value(knockback->kind);
    default:
        return oh_number_value(oh_seconds(knockback->duration));
    }
}

static oh_value read_contact(oh_world *world, oh_word_id field, const oh_contact *contact)
{
    return field == OH_WORD_POINT ? oh_point_value(world, contact->point) : name_value(contact->part);
}

static OH_NOINLINE oh_value read_message(oh_world *world, oh_word_id field, oh_message *message)
{
    static const oh_id_list no_tags;
    oh_shape shape = world->rules->triggers[message->trigger].shape;
    switch (field) {
    case OH_WORD_VIA:
        return oh_text_value(message->def ? message->def->name : NULL);
    case OH_WORD_TAGS:
        return (oh_value){.type = OH_TYPE_TAGS, .ids = message->tags ? message->tags : &no_tags};
    case OH_WORD_POOL:
        return oh_text_value(message->subject == OH_NONE ? NULL : world->rules->attributes[message->subject].name);
    case OH_WORD_CANCELLED:
        return oh_boolean_value(message->flags & OH_FLAG_CANCELLED);
    case OH_WORD_SUBJECT:
        return read_subject(world, message, shape);
    case OH_WORD_MESSAGE_LEVEL:
        return oh_number_value(shape == OH_SHAPE_ARRIVAL ? message->level : message->instance->level);
    case OH_WORD_INSTANCE:
        return oh_instance_value(message->instance);
    case OH_WORD_REASON:
        return oh_text_value(message->reason ? oh_reason_name(message->reason) : NULL);
    case OH_WORD_DELTA:
        return oh_number_value(shape == OH_SHAPE_NOTICE ? message->stack_change
                                                        : message->new_value - message->old_value);
    default:
        if (shape == OH_SHAPE_HIT)
            return read_hit(world, field, (oh_hit_message *)message);
        if (shape == OH_SHAPE_CONTACT)
            return read_contact(world, field, (const oh_contact *)message);
        if (shape == OH_SHAPE_ARRIVAL)
            return oh_number_value(oh_seconds(((const oh_arrival *)message)->duration));
        return read_knockback(world, field, (const oh_knockback *)message);
    }
}

static OH_NOINLINE oh_value read_collection(oh_world *world, oh_word_id field, oh_value collection)
{
    uint32_t size = oh_collection_size(world, collection);
    if (field == OH_WORD_SIZE)
        return oh_number_value(size);
    /* A view cannot know the draw, and nothing is done to nil. */
    if (field == OH_WORD_ANY_MEMBER && world->state.is.is_view)
        return OH_NIL;
    return oh_member_read(world, collection, field == OH_WORD_FIRST || !size ? 1 : 1 + floor(oh_random(world) * size));
}

oh_value oh_field_read_rare(oh_world *world, oh_word_id field, oh_value receiver)
{
    if (field == OH_WORD_SOURCE)
        return oh_unit_value(oh_unit_or_none(world, receiver.instance->source));
    if (field == OH_WORD_TARGET)
        return oh_unit_value(oh_unit_or_none(world, receiver.instance->target));
    if (field == OH_WORD_CONTACT_UNIT)
        return oh_unit_value(receiver.message->source);
    switch (receiver.type) {
    case OH_TYPE_UNIT:
        return read_unit(world, field, receiver.unit);
    case OH_TYPE_INSTANCE:
        return read_instance(world, field, receiver.instance);
    case OH_TYPE_MESSAGE:
        return read_message(world, field, receiver.message);
    case OH_TYPE_POINT:
        if (field == OH_WORD_X)
            return oh_number_value(receiver.point->x);
        return oh_number_value(field == OH_WORD_Y ? receiver.point->y : receiver.point->z);
    default:
        return read_collection(world, field, receiver);
    }
}
