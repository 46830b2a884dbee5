/* Declared fields: an instance's state, a hit's data and an event's fields. */
#include "rules/compile/compiler.h"

enum { LONGEST_LIST = 10000, MOST_FIELDS = 250, DEEPEST_REFERENCE = 16 };

/* A field's type is NIL until its starting value is compiled, and this while that is under way. */
#define COMPILING OH_TYPE_OPTIONS

static uint32_t list_capacity(oh_compiler *c, const oh_entry *entry)
{
    const oh_syntax *list = entry->value;
    double capacity =
        list->count == 1 && oh_syntax_is(list->items[0], OH_TYPE_NUMBER) ? list->items[0]->value.number : 0;
    if (!c->def)
        oh_compile_error(c, OH_CODE_MISPLACED, entry->place, "'%s': only 'state' can hold a list", entry->key);
    else if (capacity >= 1 && capacity <= LONGEST_LIST && oh_range_allows(OH_RANGE_COUNT, capacity))
        return (uint32_t)capacity;
    else
        oh_compile_error(c, OH_CODE_BAD_VALUE, entry->place,
                         "the list '%s' needs a capacity from 1 to %d, as list(8), and starts empty", entry->key,
                         LONGEST_LIST);
    return 1;
}

void oh_compile_declare_fields(oh_compiler *c, const oh_entry *entries, uint32_t count, oh_layout *layout)
{
    if (count > MOST_FIELDS) {
        oh_compile_error(c, OH_CODE_LIMIT, entries->place, "its fields pass the limit of %d", MOST_FIELDS);
        count = MOST_FIELDS;
    }
    layout->fields = OH_COMPILE_NEW(c, oh_field_def, count);
    layout->count = layout->fields ? count : 0;
    for (uint32_t i = 0; i < layout->count; i++) {
        oh_field_def *field = &layout->fields[i];
        field->name = oh_compile_string(c, entries[i].key);
        if (entries[i].value->kind == OH_SYNTAX_REQUIRED) {
            field->type = OH_TYPE_ANY;
        } else if (entries[i].value->kind == OH_SYNTAX_LIST) {
            field->type = OH_TYPE_LIST;
            field->capacity = list_capacity(c, &entries[i]);
        }
    }
}

bool oh_compile_field(oh_compiler *c, oh_field_def *field, const oh_entry *entry)
{
    if (field->type == COMPILING)
        return oh_compile_error(c, OH_CODE_CYCLE, entry->place,
                                "the state field '%s' is in a cycle: its starting value reads itself", field->name);
    if (field->type != OH_TYPE_NIL)
        return true;
    if (c->state_depth == DEEPEST_REFERENCE)
        return oh_compile_error(c, OH_CODE_LIMIT, entry->place,
                                "state fields read each other past the limit of %d deep", DEEPEST_REFERENCE);
    oh_param param = {.name = field->name, .type = OH_TYPE_ANY};
    field->type = COMPILING;
    c->state_depth++;
    const oh_node *start = oh_compile_kept(c, entry->value, &param, entry->place);
    c->state_depth--;
    /* Lua writes "nothing yet" as false, so such a field may come to hold anything. A faulty one gets a start all the
     * same, lest it count as required. */
    static const oh_node faulty = {.op = OH_OP_CONSTANT};
    field->type = !start || oh_syntax_is_false(entry->value) ? OH_TYPE_ANY : (oh_type)start->type;
    field->start = start ? start : &faulty;
    return start != NULL;
}

bool oh_compile_check_fields(oh_compiler *c, const oh_node *record, const oh_layout *layout, const char *holder,
                             bool whole, oh_place place)
{
    bool sound = true;
    const oh_record *names = record ? record->constant.record : NULL;
    for (uint32_t i = 0; names && i < names->count; i++) {
        const oh_node *value = &record->args[i];
        uint32_t index = oh_layout_find(layout, names->entries[i].name);
        if (index == OH_NONE) {
            oh_layout_explain_unknown(layout, names->entries[i].name, oh_compile_text(c));
            sound = oh_compile_error(c, OH_CODE_UNKNOWN_KEY, value->place, "%s %s", holder, oh_text_string(&c->text));
            continue;
        }
        const oh_field_def *field = &layout->fields[index];
        bool clears = value->op == OH_OP_CONSTANT && !oh_value_holds(value->constant) && field->type == OH_TYPE_UNIT;
        if (value->type != OH_TYPE_ANY && !clears && !oh_type_fits((oh_type)value->type, field->type))
            sound = oh_compile_error(c, OH_CODE_WRONG_TYPE, value->place, "the field '%s' holds %s, but got %s",
                                     field->name, oh_type_phrase(field->type), oh_type_phrase((oh_type)value->type));
    }
    for (uint32_t i = 0; whole && i < layout->count; i++) {
        const oh_field_def *field = &layout->fields[i];
        if (oh_field_is_required(field) && !oh_record_find(names, field->name))
            sound = oh_compile_error(c, OH_CODE_MISSING_KEY, place, "the field '%s' of %s is required; set it here",
                                     field->name, holder);
    }
    return sound;
}
