/* From a view's parts to a world that predicts. */
#include "world/units.h"
#include "world/views.h"

/* What is predicted gets serials above any of the server's, so that its handles never stand for something else. */
#define FIRST_PREDICTED_SERIAL ((uint64_t)1 << (OH_ID_BITS - OH_SLOT_BITS - 1))

struct view_loading {
    oh_loading loading; /* First, so that each leads to the other. */
    oh_view view;
};

static bool is_sound(const oh_loading *loading)
{
    return !loading->codec.in->failed && !loading->codec.world->status;
}

/* One reader goes through all the parts, and stays failed once it has. */
static void turn_to(oh_loading *loading, oh_reader next)
{
    if (!loading->codec.in->failed)
        *loading->codec.in = next;
}

static void end_part(oh_loading *loading)
{
    oh_read_check(loading->codec.in, loading->codec.in->next == loading->codec.in->end);
}

static oh_reader part_reader(const oh_view_part *part)
{
    return oh_reader_over(part->data, part->data ? part->size : 0);
}

/* Returns the slots that the units need. The stand-ins take the last ones. */
static uint32_t survey(oh_loading *loading, oh_view view)
{
    uint64_t serial = 0;
    uint32_t slots = 1;
    for (uint32_t i = 1; i < view.count && is_sound(loading); i++) {
        uint64_t key = view.parts[i].key;
        bool stand_in = key >= OH_FIRST_STAND_IN_KEY;
        uint32_t needed = stand_in ? slots + 1 : oh_id_slot(key) + 1;
        oh_read_check(loading->codec.in, key > view.parts[i - 1].key && needed <= 1U << OH_SLOT_BITS &&
                                             (stand_in || (oh_id_slot(key) && oh_id_serial(key) > serial &&
                                                           oh_id_serial(key) < FIRST_PREDICTED_SERIAL)));
        serial = stand_in ? serial : oh_id_serial(key);
        slots = needed > slots ? needed : slots;
    }
    return slots;
}

/* All units are there before any record is read, since records refer to each other. */
static void make_units(oh_loading *loading, oh_view view, oh_unit_data **units)
{
    oh_world *world = loading->codec.world;
    for (uint32_t i = 1; i < view.count && is_sound(loading); i++) {
        uint64_t id = view.parts[i].key;
        const oh_symbol *kind = NULL;
        turn_to(loading, part_reader(&view.parts[i]));
        if (id < OH_FIRST_STAND_IN_KEY)
            kind = oh_code_name(&loading->codec, NULL, OH_MEANS_UNIT);
        else
            id = ++world->state.is.unit_serial << OH_SLOT_BITS | (world->state.units.used - (view.count - i));
        units[i] = oh_unit_at(world, oh_id_slot(id));
        if (!oh_read_check(loading->codec.in, !units[i]->id))
            return;
        oh_unit_format(world, units[i], id, kind ? kind->unit : &world->rules->blank_kind);
        world->state.is.unit_count++;
    }
}

/* Returns the rest of the viewer's part. */
static oh_reader read_units(oh_loading *loading, oh_view view, oh_unit_data **units, uint64_t viewer)
{
    oh_codec *codec = &loading->codec;
    oh_reader rest = oh_reader_over(NULL, 0);
    for (uint32_t i = 1; i < view.count && is_sound(loading); i++) {
        uint64_t key = view.parts[i].key;
        turn_to(loading, part_reader(&view.parts[i]));
        if (key >= OH_FIRST_STAND_IN_KEY) {
            oh_code_stand_in(codec, loading, units[i]);
        } else if (oh_read_string(codec->in) && key != viewer) {
            oh_code_veiled(codec, loading, units[i]);
        } else {
            oh_code_unit_record(codec, loading, units[i]);
            oh_read_check(codec->in, oh_exists(units[i]));
            units[i]->flags |= OH_UNIT_SPARED;
            rest = *codec->in;
            continue;
        }
        end_part(loading);
    }
    return rest;
}

static void fill(oh_loading *loading)
{
    oh_view view = ((struct view_loading *)loading)->view;
    oh_codec *codec = &loading->codec;
    oh_world *world = codec->world;
    oh_state *state = &world->state;
    uint64_t viewer = 0;
    uint32_t instance_slots = 0;
    state->is.is_view = true;
    state->is.unit_serial = state->is.instance_serial = FIRST_PREDICTED_SERIAL;
    oh_world_refresh_masks(world);
    if (!oh_read_check(codec->in, view.count && view.parts[0].key == OH_HEAD_KEY))
        return;
    turn_to(loading, part_reader(view.parts));
    oh_code_view_head(codec, &viewer, &instance_slots);
    end_part(loading);
    oh_slots_claim(loading, survey(loading, view), instance_slots);
    oh_unit_data **units =
        is_sound(loading) ? oh_take(world, &loading->arena, view.count * sizeof(oh_unit_data *)) : NULL;
    if (!units)
        return;
    make_units(loading, view, units);
    oh_reader values = read_units(loading, view, units, viewer);
    if (!is_sound(loading))
        return;
    oh_slots_link(loading, false);
    if (!oh_read_check(codec->in, !world->status && oh_saved_state_is_sound(loading)))
        return;
    oh_state_rebuild(loading);
    oh_unit_data *own = values.next < values.end ? oh_unit_by_id(world, viewer) : NULL;
    turn_to(loading, values);
    if (own && oh_read_count(codec->in, 1))
        oh_code_values(codec, own, true);
}

bool oh_view_load(oh_world *world, oh_view view, oh_report *report)
{
    struct view_loading whole = {.view = view};
    return oh_state_replace(world, world->rules, oh_reader_over(NULL, 0), report, &whole.loading, fill);
}
