/* What the arena draws. Rows of whole numbers keep a frame of many units cheap: lengths are in centimetres. */
#include "fight.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_STATUSES = 6, ALIVE = 1, CONTROLLED = 2 };

static void add_whole(json_t *row, double number)
{
    json_array_append_new(row, json_integer((json_int_t)round(fmax(-1e15, fmin(number, 1e15)))));
}

static void add_place(json_t *row, oh_vec3 at, oh_vec3 facing, double radius)
{
    add_whole(row, at.x * 100);
    add_whole(row, at.y * 100);
    add_whole(row, at.z * 100);
    add_whole(row, atan2(facing.y, facing.x) * 180 / M_PI);
    add_whole(row, radius * 100);
}

/* The last pool that hits drain is its health and the others are its shield, each in thousandths, or -1 for none. */
static void add_bars(json_t *row, oh_world *world, oh_unit unit)
{
    const oh_pool_info *pools = NULL;
    uint32_t count = 0;
    oh_pool_info bars[2] = {{0}, {0}};
    oh_unit_pools(world, unit, &pools, &count);
    for (uint32_t i = 0; i < count && pools[i].own; i++) {
        oh_pool_info *bar = &bars[i + 1 < count && pools[i + 1].own];
        bar->value += pools[i].value;
        bar->max += pools[i].max;
    }
    for (int i = 0; i < 2; i++)
        add_whole(row, bars[i].max > 0 ? ceil(1000 * bars[i].value / bars[i].max) : -1);
}

static json_t *statuses_json(oh_world *world, oh_unit unit)
{
    json_t *statuses = json_array();
    oh_instances instances = {0};
    oh_instance_info info;
    oh_unit_instances(world, unit, &instances);
    for (uint32_t i = 0; i < instances.count && json_array_size(statuses) < MOST_STATUSES; i++)
        if (oh_instance_describe(world, instances.items[i], &info) == OH_OK && info.kind == OH_KIND_EFFECT &&
            info.active)
            json_array_append_new(statuses, json_pack("[oI]", text_json(info.name), (json_int_t)info.stacks));
    return statuses;
}

static json_t *hitboxes_json(oh_world *world, oh_unit unit, bool all)
{
    json_t *rows = json_array();
    const oh_hitbox_info *hitboxes = NULL;
    uint32_t count = 0;
    oh_unit_hitboxes(world, unit, &hitboxes, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (!all && !hitboxes[i].part && !hitboxes[i].striking)
            continue;
        json_t *row = json_array();
        add_whole(row, hitboxes[i].at.x * 100);
        add_whole(row, hitboxes[i].at.y * 100);
        add_whole(row, hitboxes[i].radius * 100);
        json_array_append_new(row, json_boolean(hitboxes[i].part));
        json_array_append_new(row, json_boolean(hitboxes[i].striking));
        json_array_append_new(rows, row);
    }
    return rows;
}

/* Rows are added for each unit, and the one under a player's control is returned. */
static oh_unit add_units(json_t *rows, oh_world *world, uint64_t selected)
{
    oh_unit controlled = {0};
    oh_units units = {0};
    oh_world_units(world, &units);
    oh_unit *handles = copy_list(units.items, units.count, sizeof *handles);
    for (uint32_t i = 0; i < units.count; i++) {
        oh_unit unit = handles[i];
        oh_unit_info info;
        if (oh_unit_describe(world, unit, &info) != OH_OK)
            continue;
        if (info.controlled && !controlled.id)
            controlled = unit;
        json_t *row = json_pack("[Iooi]", (json_int_t)oh_unit_number(unit), text_json(info.kind), text_json(info.team),
                                (info.alive ? ALIVE : 0) | (unit.id == controlled.id ? CONTROLLED : 0));
        add_place(row, info.at, info.facing, info.radius);
        add_bars(row, world, unit);
        json_array_append_new(row, statuses_json(world, unit));
        json_array_append_new(row, hitboxes_json(world, unit, oh_unit_number(unit) == selected));
        json_array_append_new(rows, row);
    }
    free(handles);
    return controlled;
}

static json_t *placed_json(oh_world *world)
{
    json_t *rows = json_array();
    const oh_instance *instances = NULL;
    uint32_t count = 0;
    oh_instance_info info;
    oh_world_placed(world, &instances, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (oh_instance_describe(world, instances[i], &info) != OH_OK)
            continue;
        json_t *row = json_pack("[ob]", text_json(info.name), info.kind == OH_KIND_PROJECTILE);
        add_place(row, info.at, info.facing, info.radius);
        json_array_append_new(rows, row);
    }
    return rows;
}

static json_t *player_json(oh_world *world, oh_unit unit, const json_t *request)
{
    oh_vec3 at;
    oh_cast_def aim;
    bool aimed = read_aim(world, request, &at, &aim);
    return json_pack("{sI so so}", "unit", (json_int_t)oh_unit_number(unit), "pools", pools_json(world, unit),
                     "abilities", abilities_json(world, unit, aimed ? &aim : NULL));
}

json_t *frame_json(struct fight *fight, const json_t *request)
{
    if (whole_member(request, "version") == fight->version)
        return json_null();
    oh_world *world = fight->shown.world;
    json_t *units = json_array();
    oh_unit player = add_units(units, world, (uint64_t)whole_member(request, "unit"));
    int64_t since = whole_member(request, "epoch") == fight->epoch ? whole_member(request, "since") : 0;
    json_t *frame = json_pack(
        "{sI sI sf sf sf sb sb sf so ss sb so so so sI}", "version", (json_int_t)fight->version, "epoch",
        (json_int_t)fight->epoch, "time", oh_time_to_seconds(fight_now(fight)), "start",
        oh_time_to_seconds(fight_start(fight)), "head", oh_time_to_seconds(fight->history.head), "live",
        fight_is_live(fight), "paused", fight->paused, "speed", fight->speed, "encounter",
        text_json(fight->online ? "" : fight->encounter), "outcome", oh_reason_name(oh_world_outcome(world)),
        "outdated", oh_world_rules(world) != fight->latest, "units", units, "placed", placed_json(world), "recent",
        log_recent(&fight->log, fight_now(fight), since), "news_count", (json_int_t)fight->news_count);
    if (fight->online)
        json_object_set_new(frame, "online", online_json(fight));
    if (player.id)
        json_object_set_new(frame, "player", player_json(world, player, request));
    if (whole_member(request, "news_count") != fight->news_count)
        json_object_set(frame, "news", fight->news);
    return frame;
}
