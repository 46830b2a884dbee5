#include "rules/value.h"

#include "core/vector.h"

#include <stdlib.h>

const char *oh_type_phrase(oh_type type)
{
    static const char *const phrases[] = {
#define X(id, phrase) phrase,
        OH_TYPES(X)
#undef X
    };
    return phrases[type];
}

bool oh_type_fits(oh_type given, oh_type wanted)
{
    switch (wanted) {
    case OH_TYPE_ANY:
        return given <= OH_TYPE_UNIT;
    case OH_TYPE_PLACE:
        return given == OH_TYPE_POINT || given == OH_TYPE_UNIT || given == OH_TYPE_INSTANCE;
    case OH_TYPE_ITEMS:
        return given == OH_TYPE_RECORD || given == OH_TYPE_UNIT;
    default:
        return given == wanted;
    }
}

bool oh_value_same(oh_value a, oh_value b)
{
    if (a.type != b.type)
        return false;
    switch (a.type) {
    case OH_TYPE_NIL:
        return true;
    case OH_TYPE_NUMBER:
    case OH_TYPE_BOOLEAN:
        return a.number == b.number;
    case OH_TYPE_TEXT:
        return strcmp(a.text, b.text) == 0;
    case OH_TYPE_POINT:
        return oh_vec3_equal(*a.point, *b.point);
    case OH_TYPE_UNIT:
        return a.unit == b.unit;
    case OH_TYPE_INSTANCE:
        return a.instance == b.instance;
    default:
        return false;
    }
}

oh_id_list *oh_id_list_make(oh_arena *arena, uint32_t count)
{
    oh_id_list *list = oh_arena_take(arena, sizeof *list + count * sizeof list->ids[0]);
    if (list)
        list->count = count;
    return list;
}

oh_record *oh_record_make(oh_arena *arena, uint32_t count)
{
    oh_record *record = oh_arena_take(arena, sizeof *record + count * sizeof record->entries[0]);
    if (record)
        record->count = count;
    return record;
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const struct oh_record_entry *)a)->name, ((const struct oh_record_entry *)b)->name);
}

void oh_record_sort(oh_record *record)
{
    if (record->count > 1)
        qsort(record->entries, record->count, sizeof record->entries[0], compare_entries);
}

const oh_value *oh_record_find(const oh_record *record, const char *name)
{
    for (uint32_t i = 0; record && i < record->count; i++)
        if (strcmp(record->entries[i].name, name) == 0)
            return &record->entries[i].value;
    return NULL;
}

double oh_curve_at(const oh_curve *curve, double x)
{
    if (isnan(x))
        return x;
    uint32_t low = 0;
    for (uint32_t high = curve->count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        if (curve->keys[middle].x <= x)
            low = middle;
        else
            high = middle;
    }
    const oh_curve_key *key = &curve->keys[low];
    if (x <= key->x || curve->stepped || low + 1 == curve->count)
        return key->y;
    return key->y + (key[1].y - key->y) * ((x - key->x) / (key[1].x - key->x));
}
