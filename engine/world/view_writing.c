/* Choosing what goes into a view. */
#include "world/space.h"
#include "world/views.h"

static bool hides(const oh_world *world, const oh_unit_data *unit)
{
    oh_holding_search search = {OH_SOUGHT_HIDER};
    for (const oh_holding *holding; (holding = oh_holdings_next(world, unit, &search));) {
        const oh_instance_data *oldest = oh_held(world, holding);
        if (oldest->def->hides && oh_newest_on(world, oldest))
            return true;
    }
    /* A kind that needs no body has no instance to be on. */
    return unit->kind->hides && !unit->body && !oh_is_veiled(unit);
}

bool oh_is_seen_by(const oh_world *world, const oh_unit_data *unit, const oh_unit_data *viewer)
{
    return oh_exists(unit) && unit->kind->kind == OH_KIND_UNIT &&
           ((viewer && oh_exists(viewer) && oh_are_allies(unit, viewer)) || !hides(world, unit));
}

bool oh_follows_secrets(oh_codec *codec, const oh_instance_data *instance)
{
    oh_world *world = codec->world;
    OH_TREE_EACH(world, oh_rare_of(world, instance)->watching.tree, watched) {
        const oh_unit_data *unit = oh_unit_by_id(world, watched.key);
        const oh_tree_item *topics = unit ? oh_tree_find(world, unit->watchers, instance->id) : NULL;
        if (unit != codec->sight->viewer &&
            (!topics || !oh_codec_sees(codec, unit) || topics->bits & codec->sight->secret_topics))
            return true;
    }
    return instance->flags & OH_INSTANCE_FOLLOWS_SECRETS;
}

/* A hit that waits is the server's to land, and would tell of its sender. */
static bool may_wait_in_view(const oh_codec *codec, const oh_instance_data *pending)
{
    const oh_pending_part *part = OH_PART(codec->world, pending, oh_pending_part);
    for (uint32_t i = 0; i < part->units.count; i++)
        if (!oh_codec_sees(codec, oh_unit_at(codec->world, OH_VEC_ITEMS(codec->world, part->units, uint32_t)[i])))
            return false;
    return part->message.count && *(const char *)oh_vec_items(codec->world, part->message);
}

static bool shows_without_owner(const oh_world *world, const oh_def *def, const void *unused)
{
    (void)world;
    (void)unused;
    return oh_def_is_placed(def) && !def->zone.attached;
}

oh_instance_data *oh_view_instance(oh_codec *codec, oh_instance_data *instance, oh_instance_data *copy)
{
    oh_world *world = codec->world;
    const oh_def *def = instance->def;
    oh_unit_data *owner = oh_owner(world, instance);
    if (owner == codec->sight->viewer)
        return def->kind != OH_KIND_PENDING || may_wait_in_view(codec, instance) ? instance : NULL;
    if (oh_codec_sees(codec, owner) ? !oh_def_is_placed(def) && def->kind != OH_KIND_MOTION
                                    : !shows_without_owner(world, def, NULL))
        return NULL;
    *copy = (oh_instance_data){.id = instance->id,
                               .def = def,
                               .stacks = 1,
                               .owner = instance->owner,
                               .target = instance->target,
                               .expires = instance->expires,
                               .next_tick = OH_FOREVER,
                               .began = instance->began,
                               .part = instance->part};
    if (def->kind == OH_KIND_MOTION) {
        copy->level = oh_unit_speed(world, owner);
    } else {
        copy->def = def->silhouette;
        copy->flags = oh_is_on(instance) ? OH_INSTANCE_ON : OH_INSTANCE_DISABLED;
    }
    return copy;
}

static uint64_t secret_topics(const oh_rules *rules)
{
    uint64_t topics = OH_TOPIC_DEFINITIONS | OH_TOPIC_CASTS | OH_TOPIC_SPAWNED;
    for (uint32_t i = 0; i < rules->attribute_count; i++)
        if (rules->attributes[i].role != OH_ROLE_MAXIMUM && !rules->attributes[i].is_public)
            topics |= OH_TOPIC_ATTRIBUTE(i);
    return topics;
}

static void write_viewer(oh_codec *codec, oh_unit_data *unit)
{
    oh_code_unit_record(codec, NULL, unit);
    /* The client would work its values out without what those instances read. */
    bool follows_secrets = false;
    oh_walk walk = oh_walk_instances(codec->world, unit);
    for (const oh_instance_data *instance; (instance = oh_walk_next(codec->world, &walk));)
        follows_secrets |= oh_follows_secrets(codec, instance);
    oh_code_flag(codec, &follows_secrets);
    if (follows_secrets)
        oh_code_values(codec, unit, true);
}

struct parts {
    oh_view_part *items;
    uint32_t count, start;
};

static void end_part(struct parts *parts, const oh_text *out, uint64_t key)
{
    parts->items[parts->count++] = (oh_view_part){.key = key, .size = out->size - parts->start};
    parts->start = out->size;
}

static void write_units(oh_codec *codec, const uint64_t *ids, uint32_t count, struct parts *parts)
{
    oh_world *world = codec->world;
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    for (uint32_t i = 0; i < count; i++, oh_arena_rewind(&world->scratch, mark)) {
        oh_unit_data *unit = oh_unit_at(world, oh_id_slot(ids[i]));
        if (!oh_codec_sees(codec, unit))
            continue;
        oh_write_string(codec->out, unit->kind->name);
        if (unit == codec->sight->viewer)
            write_viewer(codec, unit);
        else
            oh_code_veiled(codec, NULL, unit);
        end_part(parts, codec->out, unit->id);
    }
    uint64_t key = OH_FIRST_STAND_IN_KEY;
    for (uint32_t i = 0; i < count && world->state.is.zone_count; i++, oh_arena_rewind(&world->scratch, mark)) {
        oh_unit_data *unit = oh_unit_at(world, oh_id_slot(ids[i]));
        if (oh_codec_sees(codec, unit) || !oh_walk_where(world, unit, shows_without_owner, NULL).count)
            continue;
        oh_code_stand_in(codec, NULL, unit);
        end_part(parts, codec->out, key++);
    }
}

oh_view oh_view_write(oh_world *world, const oh_unit_data *viewer, oh_units hidden, oh_arena *arena)
{
    uint32_t slots = world->state.units.used;
    bool *seen = oh_take(world, &world->scratch, slots);
    uint64_t *ids = oh_take(world, &world->scratch, slots * sizeof *ids);
    oh_view_part *items = oh_take(world, arena, slots * sizeof *items);
    if (!seen || !ids || !items)
        return (oh_view){0};
    uint32_t count = 0;
    for (uint32_t slot = 1; slot < slots; slot++) {
        const oh_unit_data *unit = oh_unit_at(world, slot);
        seen[slot] = unit->id && oh_is_seen_by(world, unit, viewer);
        if (unit->id)
            ids[count++] = unit->id;
    }
    for (uint32_t i = 0; i < hidden.count; i++)
        if (oh_unit_by_id(world, hidden.items[i].id) && oh_unit_by_id(world, hidden.items[i].id) != viewer)
            seen[oh_id_slot(hidden.items[i].id)] = false;
    oh_sort_ids(ids, count);
    oh_sight sight = {viewer && seen[oh_id_slot(viewer->id)] ? viewer : NULL, seen, secret_topics(world->rules), 1};
    oh_codec codec = {.world = world, .out = &world->bytes, .sight = &sight};
    oh_text_clear(codec.out);
    struct parts parts = {items, 1, 0};
    write_units(&codec, ids, count, &parts);
    /* The head comes first, but is known last. */
    uint64_t viewer_id = sight.viewer ? sight.viewer->id : 0;
    oh_code_view_head(&codec, &viewer_id, &sight.instance_slots);
    if (codec.out->failed) {
        oh_out_of_memory(world);
        return (oh_view){0};
    }
    items[0] = (oh_view_part){OH_HEAD_KEY, codec.out->bytes + parts.start, codec.out->size - parts.start};
    const char *next = codec.out->bytes;
    for (uint32_t i = 1; i < parts.count; next += items[i++].size)
        items[i].data = next;
    return (oh_view){items, parts.count};
}
