/* An instance's state: drafted first, so that a fault changes nothing, and then kept in cells. */
#include "world/formulas.h"

/* In a draft: not yet worked out. */
#define PENDING OH_TYPE_OPTIONS

size_t oh_members_offset(const oh_def *def)
{
    return def->state.count * sizeof(oh_cell) + def->cooldown_count * sizeof(oh_time);
}

size_t oh_cells_size(const oh_def *def)
{
    return oh_members_offset(def) + (def->traits & OH_TRAIT_CROWDS ? def->modifier_count * sizeof(oh_crowd_member) : 0);
}

static oh_cell *cells_of(const oh_world *world, const oh_instance_data *instance)
{
    return oh_heap_at(world, instance->cells);
}

oh_time *oh_rule_ready_time(const oh_world *world, const oh_instance_data *instance, const oh_rule *rule)
{
    return (oh_time *)(void *)(cells_of(world, instance) + instance->def->state.count) + rule->cooldown_slot;
}

oh_value oh_cell_read(oh_world *world, const oh_cell *cell)
{
    switch (cell->type) {
    case OH_TYPE_NUMBER:
    case OH_TYPE_BOOLEAN:
        return (oh_value){.type = cell->type, .number = cell->number};
    case OH_TYPE_UNIT:
        return oh_unit_value(oh_unit_at(world, cell->unit));
    /* These are copied, since the cell may be written while the value is in use. */
    case OH_TYPE_TEXT:
        return oh_text_value(oh_duplicate(world, &world->scratch, oh_vec_items(world, cell->bytes), cell->bytes.count));
    case OH_TYPE_POINT:
        return oh_point_value(world, *OH_VEC_ITEMS(world, cell->bytes, oh_vec3));
    default:
        return OH_NIL;
    }
}

void oh_cell_write(oh_world *world, oh_cell *cell, oh_value value)
{
    oh_cell written = {.type = value.type};
    if (value.type == OH_TYPE_UNIT) {
        written.unit = oh_id_slot(value.unit->id);
        value.unit->refs++;
    } else if (value.type == OH_TYPE_TEXT || value.type == OH_TYPE_POINT) {
        bool text = value.type == OH_TYPE_TEXT;
        if (!oh_vec_set_bytes(world, &written.bytes, text ? (const void *)value.text : value.point,
                              text ? strlen(value.text) + 1 : sizeof(oh_vec3)))
            written.type = OH_TYPE_NIL;
    } else if (value.type == OH_TYPE_NUMBER || value.type == OH_TYPE_BOOLEAN) {
        written.number = value.number;
    }
    if (cell->type == OH_TYPE_UNIT)
        oh_unit_let_go(world, cell->unit);
    for (uint32_t i = 0; cell->type == OH_TYPE_LIST && i < cell->bytes.count; i++)
        oh_cell_write(world, &OH_VEC_ITEMS(world, cell->bytes, oh_cell)[i], OH_NIL);
    if (cell->type == OH_TYPE_TEXT || cell->type == OH_TYPE_POINT || cell->type == OH_TYPE_LIST)
        oh_vec_free(world, &cell->bytes);
    *cell = written;
}

bool oh_draft_set_state(oh_world *world, oh_draft *draft, const oh_record *state, bool whole)
{
    const oh_def *def = draft->instance.def;
    const oh_layout *layout = &def->state;
    draft->values = oh_take(world, &world->scratch, layout->count * sizeof(oh_value));
    if (!draft->values)
        return false;
    for (uint32_t i = 0; i < layout->count; i++)
        draft->values[i] = (oh_value){.type = PENDING};
    for (uint32_t i = 0; state && i < state->count; i++) {
        oh_value value = state->entries[i].value;
        uint32_t index = oh_field_index(world, layout, def->name, state->entries[i].name);
        if (index != OH_NONE && value.type == OH_TYPE_NIL)
            continue;
        if (index == OH_NONE || !oh_field_accepts(world, &layout->fields[index], &value))
            return false;
        draft->values[index] = value;
    }
    for (uint32_t i = 0; whole && i < layout->count; i++)
        if (oh_field_is_required(&layout->fields[i]) && draft->values[i].type == PENDING)
            return oh_fail(world, OH_CODE_MISSING_KEY,
                           "the field '%s' of %s is required; set it with { state = { %s = ... } }",
                           layout->fields[i].name, def->name, layout->fields[i].name);
    return true;
}

static oh_value draft_read(oh_world *world, oh_scope *scope, oh_draft *draft, uint32_t index)
{
    const oh_field_def *field = &draft->instance.def->state.fields[index];
    if (draft->values[index].type != PENDING)
        return draft->values[index];
    oh_value value = OH_NIL;
    if (draft->existing && !oh_node_varies(field->start)) {
        value = oh_cell_read(world, &cells_of(world, draft->existing)[index]);
    } else if (field->start) {
        oh_scope own = oh_scope_of(world, &draft->instance);
        value = oh_evaluate(world, &own, field->start);
        if (own.health == OH_SOUND && !oh_field_accepts(world, field, &value))
            own.health = OH_FAULTY;
        if (!oh_scope_sound(world, &own, field->start)) {
            scope->health = OH_FAULTY;
            return OH_NIL;
        }
    }
    return draft->values[index] = value;
}

oh_value oh_state_read(oh_world *world, oh_scope *scope, oh_instance_data *instance, uint32_t field)
{
    if (instance->def->state.fields[field].type == OH_TYPE_LIST)
        return (oh_value){.type = OH_TYPE_LIST, .field = field, .instance = instance};
    if (OH_UNLIKELY(instance->flags & OH_INSTANCE_DRAFT))
        return draft_read(world, scope, (oh_draft *)instance, field);
    return oh_cell_read(world, &cells_of(world, instance)[field]);
}

bool oh_draft_complete(oh_world *world, oh_draft *draft)
{
    oh_scope scope = {0};
    for (uint32_t i = 0; i < draft->instance.def->state.count && scope.health == OH_SOUND; i++)
        oh_state_read(world, &scope, &draft->instance, i);
    return scope.health == OH_SOUND;
}

void oh_draft_commit(oh_world *world, const oh_draft *draft, oh_instance_data *instance)
{
    const oh_layout *layout = &instance->def->state;
    for (uint32_t i = 0; i < layout->count; i++) {
        if (layout->fields[i].type != OH_TYPE_LIST)
            oh_cell_write(world, &cells_of(world, instance)[i], draft->values[i]);
        else if (!draft->existing)
            oh_cell_write(world, &cells_of(world, instance)[i], OH_NIL);
    }
}

bool oh_state_write(oh_world *world, oh_instance_data *instance, const oh_record *record)
{
    const oh_layout *layout = &instance->def->state;
    /* All are checked before any is written. */
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < record->count; i++) {
            oh_value value = record->entries[i].value;
            uint32_t index = oh_field_index(world, layout, instance->def->name, record->entries[i].name);
            if (index == OH_NONE || !oh_field_accepts(world, &layout->fields[index], &value))
                return false;
            if (pass || record->count == 1)
                oh_cell_write(world, &cells_of(world, instance)[index], value);
        }
        if (record->count == 1)
            break;
    }
    oh_instance_changed(world, instance, oh_owner(world, instance));
    return true;
}

oh_vec oh_list_cells(const oh_world *world, oh_value list)
{
    const oh_instance_data *instance = list.instance;
    if (instance->flags & OH_INSTANCE_DRAFT)
        instance = ((const oh_draft *)instance)->existing;
    const oh_cell *cell = instance ? &cells_of(world, instance)[list.field] : NULL;
    return cell && cell->type == OH_TYPE_LIST ? cell->bytes : (oh_vec){0};
}

static void erase(oh_world *world, oh_vec *cells, uint32_t index)
{
    oh_cell_write(world, &OH_VEC_ITEMS(world, *cells, oh_cell)[index], OH_NIL);
    OH_VEC_ERASE(world, cells, oh_cell, index);
}

bool oh_list_edit(oh_world *world, oh_value list, oh_word_id verb, oh_value member)
{
    const oh_field_def *field = &list.instance->def->state.fields[list.field];
    oh_cell *cell = &cells_of(world, list.instance)[list.field];
    if (verb == OH_WORD_PUSH &&
        !oh_field_accepts(world, &(oh_field_def){.name = field->name, .type = OH_TYPE_ANY}, &member))
        return false;
    if (verb == OH_WORD_CLEAR || cell->type != OH_TYPE_LIST) {
        oh_cell_write(world, cell, OH_NIL);
        cell->type = OH_TYPE_LIST;
    }
    if (verb == OH_WORD_PUSH) {
        if (cell->bytes.count >= field->capacity)
            erase(world, &cell->bytes, 0);
        oh_cell *added = OH_VEC_APPEND(world, &cell->bytes, oh_cell);
        if (!added)
            return false;
        *added = (oh_cell){0};
        oh_cell_write(world, added, member);
    }
    for (uint32_t i = 0; verb == OH_WORD_DROP && i < cell->bytes.count; i++) {
        if (oh_value_same(oh_cell_read(world, &OH_VEC_ITEMS(world, cell->bytes, oh_cell)[i]), member)) {
            erase(world, &cell->bytes, i);
            break;
        }
    }
    oh_instance_changed(world, list.instance, oh_owner(world, list.instance));
    return true;
}

void oh_list_shuffle(oh_world *world, oh_value list)
{
    oh_vec cells = oh_list_cells(world, list);
    for (uint32_t left = cells.count; left > 1; left--) {
        uint32_t drawn = (uint32_t)(oh_random(world) * left);
        oh_cell *items = oh_vec_items(world, cells);
        oh_cell last = items[left - 1];
        items[left - 1] = items[drawn];
        items[drawn] = last;
    }
    oh_instance_changed(world, list.instance, oh_owner(world, list.instance));
}

bool oh_list_deal(oh_world *world, oh_value from, oh_value to, uint32_t count)
{
    uint32_t held = oh_list_cells(world, from).count;
    uint32_t capacity = to.instance->def->state.fields[to.field].capacity;
    bool same = from.instance == to.instance && from.field == to.field;
    uint32_t room = same ? held : capacity - oh_list_cells(world, to).count;
    count = count < held ? count : held;
    count = count < room ? count : room;
    if (!count)
        return true;
    /* The cells move as they are, with the text and the references that they own. */
    oh_vec *source = &cells_of(world, from.instance)[from.field].bytes;
    oh_cell *target = &cells_of(world, to.instance)[to.field];
    if (target->type != OH_TYPE_LIST) {
        oh_cell_write(world, target, OH_NIL);
        target->type = OH_TYPE_LIST;
    }
    for (uint32_t i = 0; i < count; i++) {
        oh_cell *added = OH_VEC_APPEND(world, &target->bytes, oh_cell);
        if (!added)
            return false;
        *added = OH_VEC_ITEMS(world, *source, oh_cell)[i];
    }
    oh_cell *items = oh_vec_items(world, *source);
    source->count -= count;
    memmove(items, items + count, source->count * sizeof *items);
    oh_instance_changed(world, from.instance, oh_owner(world, from.instance));
    oh_instance_changed(world, to.instance, oh_owner(world, to.instance));
    return true;
}
