/* The world's own record, and each unit's. */
#include "world/saves.h"

#include "world/space.h"

enum {
    SAVED_UNIT_FLAGS = OH_UNIT_EXISTS | OH_UNIT_ALIVE | OH_UNIT_CONTROLLED,
    UNHASHED_UNIT_FLAGS = OH_UNIT_FAULTED | OH_UNIT_PINNED
};

oh_saved *oh_saved_add(oh_loading *loading, oh_unit_data *unit, oh_instance_data *instance)
{
    oh_saved *saved = oh_duplicate(loading->codec.world, &loading->arena,
                                   &(oh_saved){.unit = unit, .instance = instance}, sizeof *saved);
    if (oh_read_check(loading->codec.in, saved != NULL) && saved) {
        *loading->end = saved;
        loading->end = &saved->next;
    }
    return saved;
}

void oh_code_cell(oh_codec *codec, oh_cell *cell)
{
    oh_value value = codec->out ? oh_cell_read(codec->world, cell) : OH_NIL;
    oh_code_value(codec, &value);
    if (codec->in)
        oh_cell_write(codec->world, cell, value);
}

void oh_code_items(oh_codec *codec, oh_loading *loading, oh_amounts items, oh_saved *saved)
{
    if (codec->canonical)
        return;
    uint32_t count = oh_code_length(codec, items.count);
    if (saved)
        saved->items = oh_take(codec->world, &loading->arena, count * sizeof *saved->items);
    for (uint32_t i = 0; i < count; i++) {
        const oh_node *value = codec->out ? items.items[i].value : NULL;
        oh_saved_item item = {codec->out ? items.items[i].name->definition : NULL,
                              value && !oh_node_varies(value) ? (uint32_t)value->constant.number : OH_NONE};
        oh_code_definition(codec, &item.item);
        oh_code_count(codec, &item.count, OH_NONE);
        if (saved && saved->items && item.item && item.item->kind == OH_KIND_ITEM)
            saved->items[saved->item_count++] = item;
    }
}

static void code_innate(oh_codec *codec, oh_loading *loading, const oh_unit_data *unit, oh_saved *saved)
{
    const oh_def *kind = unit->kind;
    oh_code_items(codec, loading, kind->items, saved);
    uint32_t count = codec->canonical ? 0 : oh_code_length(codec, kind->ability_count);
    if (saved)
        saved->abilities = oh_take(codec->world, &loading->arena, count * sizeof(const oh_def *));
    for (uint32_t i = 0; i < count; i++) {
        const oh_def *ability = codec->out ? kind->abilities[i].ability : NULL;
        oh_code_definition(codec, &ability);
        if (saved && saved->abilities)
            saved->abilities[saved->ability_count++] = ability;
    }
}

static void code_pools(oh_codec *codec, oh_unit_data *unit, oh_saved *saved)
{
    const oh_rules *rules = codec->world->rules;
    for (uint32_t count = oh_code_length(codec, rules->pools->count), i = 0; i < count; i++) {
        const oh_attribute_def *pool = codec->out ? &rules->attributes[rules->pools->ids[i]] : NULL;
        double numbers[3] = {0}; /* What it holds, its maximum, and a fraction of nothing. */
        if (pool) {
            numbers[0] = unit->cells[pool - rules->attributes];
            numbers[1] = unit->cells[pool->fitted_cell];
            numbers[2] = pool->on_max_change == OH_FIT_RATIO ? unit->cells[pool->fitted_cell + 1] : numbers[1] == 0;
        }
        const oh_symbol *name = oh_code_name(codec, pool ? pool->name : NULL, OH_MEANS_POOL);
        for (size_t j = 0; j < OH_COUNT(numbers); j++)
            oh_code_amount(codec, &numbers[j]);
        if (!name || !saved)
            continue;
        pool = &rules->attributes[name->attribute];
        unit->cells[name->attribute] = numbers[0];
        unit->cells[name->attribute + 1] = unit->cells[pool->fitted_cell] = numbers[1];
        if (pool->on_max_change == OH_FIT_RATIO)
            unit->cells[pool->fitted_cell + 1] = numbers[2];
        saved->known_pools |= (uint64_t)1 << oh_pool_number(rules, name->attribute);
    }
}

static void code_adjustments(oh_codec *codec, oh_unit_data *unit)
{
    oh_world *world = codec->world;
    for (uint32_t count = oh_code_length(codec, unit->adjustments.count), i = 0; i < count; i++) {
        oh_adjustment adjustment =
            codec->out ? OH_VEC_ITEMS(world, unit->adjustments, oh_adjustment)[i] : (oh_adjustment){0};
        const oh_symbol *name = oh_code_name(
            codec, codec->out ? world->rules->attributes[adjustment.attribute].name : NULL, OH_MEANS_ATTRIBUTE);
        oh_code_flag(codec, &adjustment.replaces);
        oh_code_number(codec, &adjustment.value);
        oh_code_number(codec, &adjustment.anchor);
        oh_adjustment *kept = name ? oh_adjustment_edit(world, unit, name->attribute) : NULL;
        if (kept) {
            adjustment.attribute = name->attribute;
            *kept = adjustment;
        }
    }
}

/* A despawned unit has no modifiers left to compute its values from. */
static void code_frozen_attributes(oh_codec *codec, oh_unit_data *unit)
{
    const oh_rules *rules = codec->world->rules;
    const oh_attribute_def *next = rules->attributes;
    for (uint32_t count = oh_code_length(codec, rules->attribute_count - 2 * rules->pools->count); count; count--) {
        while (codec->out && next->role != OH_ROLE_PLAIN)
            next++;
        double value = codec->out ? unit->cells[next - rules->attributes] : 0;
        const oh_symbol *name = oh_code_name(codec, codec->out ? next++->name : NULL, OH_MEANS_ATTRIBUTE);
        oh_code_number(codec, &value);
        if (name)
            unit->cells[name->attribute] = value;
    }
}

void oh_code_tag_holds(oh_codec *codec, oh_unit_data *unit, uint32_t tag, uint32_t holds)
{
    const oh_symbol *name = oh_code_name(codec, codec->out ? codec->world->rules->tags[tag].name : NULL, OH_MEANS_TAG);
    oh_code_count(codec, &holds, OH_MOST_STACKS);
    if (name && holds)
        oh_tag_adjust(codec->world, unit, name->tag, (int32_t)holds, true);
}

/* Of a unit that exists, only those from add_tag: its kind and instances grant the rest again. */
static void code_tags(oh_codec *codec, oh_unit_data *unit, bool exists)
{
    oh_world *world = codec->world;
    const oh_tag_count *next = oh_vec_items(world, unit->tag_counts);
    uint32_t count = 0;
    for (uint32_t i = 0; i < unit->tag_counts.count; i++)
        count += (exists ? next[i].loose : next[i].exact) > 0;
    for (count = oh_code_length(codec, count); count; count--) {
        uint32_t holds = 0;
        while (codec->out && !(holds = exists ? next->loose : next->exact))
            next++;
        oh_code_tag_holds(codec, unit, codec->out ? next++->tag : 0, holds);
    }
}

static void code_streams(oh_codec *codec, oh_unit_data *unit)
{
    uint64_t last = 0;
    for (uint32_t count = oh_code_length(codec, codec->sight ? 0 : unit->streams.count), i = 0; i < count; i++) {
        oh_stream *stream = codec->out ? &OH_VEC_ITEMS(codec->world, unit->streams, oh_stream)[i]
                                       : OH_VEC_APPEND(codec->world, &unit->streams, oh_stream);
        if (!stream)
            return;
        oh_code_word(codec, &stream->identity);
        oh_code_word(codec, &stream->draws);
        oh_code_serial(codec, &stream->misses);
        if (codec->in)
            oh_read_check(codec->in, stream->identity > last);
        last = stream->identity;
    }
}

static void code_bindings(oh_codec *codec, oh_unit_data *unit)
{
    oh_world *world = codec->world;
    oh_bindings all = oh_bindings_copy(world, unit, (oh_binding_search){0}, &world->scratch);
    for (uint32_t count = oh_code_length(codec, all.count), i = 0; i < count; i++) {
        oh_binding binding = codec->out ? all.items[i] : (oh_binding){0};
        const oh_def *def = codec->out ? oh_instance_at(world, binding.ability)->def : NULL;
        bool innate = binding.holder == OH_GRANTED_BY_KIND;
        oh_code_flag(codec, &innate);
        if (!innate)
            oh_code_id(codec, &binding.holder);
        oh_code_definition(codec, &def);
        const oh_symbol *slot = oh_code_name(codec, binding.slot ? binding.slot->name : NULL, OH_MEANS_SLOT);
        const oh_instance_data *ability =
            !codec->out && def && def->kind == OH_KIND_ABILITY ? oh_instance_first(world, unit, def) : NULL;
        if (ability)
            oh_binding_add(world, unit,
                           (oh_binding){innate ? OH_GRANTED_BY_KIND : binding.holder, oh_id_slot(ability->id),
                                        .slot = slot ? slot->slot : NULL});
    }
}

void oh_code_unit_record(oh_codec *codec, oh_loading *loading, oh_unit_data *unit)
{
    oh_world *world = codec->world;
    oh_saved *saved = loading ? oh_saved_add(loading, unit, NULL) : NULL;
    uint32_t flags = unit->flags & (SAVED_UNIT_FLAGS | (codec->canonical ? 0 : UNHASHED_UNIT_FLAGS));
    uint32_t team = unit->team;
    oh_unit_data *source = oh_unit_or_none(world, unit->source);
    oh_code_count(codec, &flags, SAVED_UNIT_FLAGS | UNHASHED_UNIT_FLAGS);
    oh_code_count(codec, &team, world->state.is.teams.count);
    oh_code_unit(codec, &source);
    oh_code_number(codec, &unit->level);
    oh_code_vec3(codec, &unit->at);
    oh_code_vec3(codec, &unit->facing);
    bool exists = flags & OH_UNIT_EXISTS;
    if (loading &&
        oh_read_check(codec->in, (!source || source->id < unit->id) && (exists || !(flags & OH_UNIT_ALIVE)))) {
        unit->flags |= OH_UNIT_EXISTS; /* Until its tags are in. */
        unit->refs += exists;
        unit->team = (uint16_t)team;
        oh_instance_refer(world, &unit->source, source);
    }
    code_pools(codec, unit, saved);
    code_adjustments(codec, unit);
    code_tags(codec, unit, exists);
    code_streams(codec, unit);
    /* A dropped field of an earlier unit may have let go of this one, and it must not be buried twice. */
    if (loading) {
        unit->flags = flags | (unit->flags & OH_UNIT_BURYING);
        oh_spawner_recount(world, unit);
    }
    if (exists)
        code_innate(codec, loading, unit, saved);
    else
        code_frozen_attributes(codec, unit);
    oh_code_instances(codec, loading, unit);
    code_bindings(codec, unit);
}

void oh_code_outcome_and_teams(oh_codec *codec)
{
    enum { MOST_TEAMS = UINT16_MAX };
    struct oh_counters *is = &codec->world->state.is;
    uint32_t outcome = is->outcome;
    oh_code_count(codec, &outcome, OH_REASON_COUNT - 1);
    is->outcome = (oh_reason)outcome;
    uint32_t teams = oh_code_length(codec, is->teams.count);
    if (codec->in && !oh_read_check(codec->in, is->now <= OH_CENTURY && teams <= MOST_TEAMS))
        return;
    for (uint32_t i = 0; i < teams; i++) {
        oh_cell *cell = codec->out ? &OH_VEC_ITEMS(codec->world, is->teams, oh_cell)[i]
                                   : OH_VEC_APPEND(codec->world, &is->teams, oh_cell);
        if (!cell)
            return;
        if (codec->in)
            *cell = (oh_cell){0};
        oh_code_cell(codec, cell);
    }
}

static void code_counters(oh_codec *codec)
{
    struct oh_counters *is = &codec->world->state.is;
    oh_code_time(codec, &is->now);
    oh_code_word(codec, &is->seed);
    oh_code_word(codec, &is->host_draws);
    oh_code_serial(codec, &is->unit_serial);
    oh_code_serial(codec, &is->instance_serial);
    oh_code_outcome_and_teams(codec);
}

/* Units and instances both start with their id, and keep the next free slot at some offset. */
static uint32_t *free_link(const oh_pool *pool, uint32_t slot, size_t offset)
{
    return (uint32_t *)(void *)((char *)oh_pool_at(pool, slot, pool->stride) + offset);
}

/* The free slots are saved in order, so that a loaded world hands out the same handles as the one that was saved. */
static void write_free_slots(oh_text *out, const oh_pool *pool, uint32_t first, size_t offset)
{
    for (uint32_t slot = first; slot; slot = *free_link(pool, slot, offset))
        oh_write_count(out, slot);
    oh_write_count(out, 0);
}

static void link_free_slots(oh_loading *loading, const oh_pool *pool, uint32_t *first, size_t offset, bool reads)
{
    oh_reader *in = loading->codec.in;
    bool *listed = oh_arena_zeroed(&loading->arena, pool->used);
    if (!listed) {
        oh_out_of_memory(loading->codec.world);
        return;
    }
    uint32_t *link = first;
    /* Then come the slots of whatever was left out. */
    for (uint32_t unlisted = !reads; unlisted < pool->used;) {
        uint32_t slot = unlisted ? unlisted++ : (uint32_t)oh_read_count(in, pool->used - 1);
        unlisted += !slot;
        if (!slot || listed[slot] || *(const uint64_t *)oh_pool_at(pool, slot, pool->stride))
            continue;
        listed[slot] = true;
        *link = slot;
        link = free_link(pool, slot, offset);
    }
    *link = 0;
}

void oh_slots_link(oh_loading *loading, bool reads_order)
{
    oh_state *state = &loading->codec.world->state;
    link_free_slots(loading, &state->units, &state->is.free_unit, offsetof(oh_unit_data, refs), reads_order);
    link_free_slots(loading, &state->instances, &state->is.free_instance, offsetof(oh_instance_data, timer_next),
                    reads_order);
}

/* A limit that was since lowered refuses nothing. */
static void claim_slots(oh_loading *loading, oh_pool *pool, uint32_t used, double limit, double usual_limit)
{
    oh_world *world = loading->codec.world;
    if (!oh_read_check(loading->codec.in, used <= 1U << OH_SLOT_BITS && used - 1 <= oh_max(limit, usual_limit)))
        return;
    if (!oh_pool_reserve(pool, &world->bounded, used)) {
        oh_read_check(loading->codec.in, oh_out_of_memory(world));
        return;
    }
    oh_pool_set_used(pool, used);
    for (uint32_t slot = 1; slot < used; slot++)
        *(uint64_t *)oh_pool_at(pool, slot, pool->stride) = 0;
}

void oh_slots_claim(oh_loading *loading, uint32_t units, uint32_t instances)
{
    oh_world *world = loading->codec.world;
    claim_slots(loading, &world->state.units, units, world->rules->limits.units, oh_default_limits().units);
    claim_slots(loading, &world->state.instances, instances, world->rules->limits.instances,
                oh_default_limits().instances);
}

void oh_save_write(oh_world *world, oh_text *out, bool canonical)
{
    enum { SHORT_RECORD = 64 };
    oh_codec codec = {.world = world, .out = out, .canonical = canonical};
    oh_arena_mark start = oh_arena_here(&world->scratch);
    const oh_state *state = &world->state;
    /* A large save that grew by steps would be copied at each. */
    oh_text_reserve(out, ((size_t)state->is.unit_count + state->is.instance_count) * SHORT_RECORD);
    code_counters(&codec);
    if (!canonical) {
        oh_write_count(out, state->units.used - 1);
        oh_write_count(out, state->instances.used - 1);
    }
    uint64_t *ids = oh_take(world, &world->scratch, state->is.unit_count * sizeof *ids);
    uint32_t count = 0;
    for (uint32_t slot = 1; ids && slot < state->units.used; slot++)
        if (oh_unit_at(world, slot)->id && (oh_unit_at(world, slot)->refs || !canonical))
            ids[count++] = oh_unit_at(world, slot)->id;
    oh_sort_ids(ids, count);
    oh_write_count(out, count);
    for (uint32_t i = 0; i < count; i++) {
        oh_code_id(&codec, &ids[i]);
        oh_write_count(out, oh_unit_at(world, oh_id_slot(ids[i]))->kind->kind);
        oh_write_string(out, oh_unit_at(world, oh_id_slot(ids[i]))->kind->name);
    }
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    for (uint32_t i = 0; i < count; i++) {
        oh_code_unit_record(&codec, NULL, oh_unit_at(world, oh_id_slot(ids[i])));
        oh_arena_rewind(&world->scratch, mark);
    }
    if (!canonical) {
        write_free_slots(out, &state->units, state->is.free_unit, offsetof(oh_unit_data, refs));
        write_free_slots(out, &state->instances, state->is.free_instance, offsetof(oh_instance_data, timer_next));
    }
    out->failed |= !ids;
    oh_arena_rewind(&world->scratch, start);
}

void oh_save_read(oh_loading *loading)
{
    oh_codec *codec = &loading->codec;
    oh_world *world = codec->world;
    oh_state *state = &world->state;
    oh_reader *in = codec->in;
    code_counters(codec);
    /* Read as lengths, since a slot takes a byte to claim and hundreds to hold. */
    uint32_t unit_slots = oh_read_length(in) + 1;
    oh_slots_claim(loading, unit_slots, oh_read_length(in) + 1);
    uint32_t count = oh_read_length(in);
    oh_unit_data **units = oh_take(world, &loading->arena, count * sizeof(oh_unit_data *));
    for (uint32_t i = 0; units && i < count; i++) {
        uint64_t id;
        oh_code_id(codec, &id);
        uint32_t slot = oh_id_slot(id);
        uint32_t kind = (uint32_t)oh_read_count(in, OH_KIND_ENCOUNTER);
        const oh_symbol *name = oh_code_name(codec, NULL, 1U << kind);
        if (!oh_read_check(in, kind >= OH_KIND_UNIT && slot && slot < state->units.used &&
                                   !oh_unit_at(world, slot)->id &&
                                   oh_id_serial(id) > (i ? oh_id_serial(units[i - 1]->id) : 0) &&
                                   oh_id_serial(id) <= state->is.unit_serial))
            return;
        units[i] = oh_unit_at(world, slot);
        oh_unit_format(world, units[i], id, name ? name->unit : &world->rules->blank_kind);
        state->is.unit_count++;
    }
    for (uint32_t i = 0; units && i < count && !in->failed && !world->status; i++)
        oh_code_unit_record(codec, loading, units[i]);
    if (in->failed || world->status)
        return;
    oh_slots_link(loading, true);
    oh_read_check(in, in->next == in->end && oh_saved_state_is_sound(loading));
}
