/* What a player is told of the world's events. */
#include "net/server.h"

bool oh_player_sees(oh_server *server, const oh_player *player, oh_unit unit)
{
    oh_bool seen = false;
    oh_unit viewer = player->info.unit;
    return !oh_unit_sees(server->world, viewer, unit, &seen) && seen &&
           (unit.id == viewer.id || !server->def.sees || server->def.sees(server->def.user, viewer, unit));
}

/* A unit that is gone is out of everyone's sight, but those who saw it last may hear how it went. */
static bool may_hear_of(oh_server *server, const oh_player *player, oh_unit unit)
{
    const oh_kept_views *views = &player->connection->views;
    oh_unit_info info;
    if (oh_player_sees(server, player, unit))
        return true;
    return unit.id && views->count && oh_kept_view_part(&views->items[views->count - 1], unit.id).size &&
           (oh_unit_describe(server->world, unit, &info) || !info.exists);
}

/* The pool that was healed, or the last that a hit drains. */
static bool tells_of_public_pool(oh_world *world, const oh_event *event)
{
    const oh_pool_info *pools;
    uint32_t count = 0;
    bool is_public = false;
    oh_unit_pools(world, event->unit, &pools, &count);
    for (uint32_t i = 0; i < count; i++)
        if (event->type == OH_EVENT_HEAL ? strcmp(pools[i].name, event->name) == 0 : pools[i].own)
            is_public = pools[i].is_public;
    return is_public;
}

static void hide_units_in_fields(oh_server *server, const oh_player *player, oh_event *event)
{
    oh_field *fields = oh_arena_copy(&server->scratch, event->fields, event->field_count * sizeof *fields);
    event->fields = fields;
    event->field_count = fields ? event->field_count : 0;
    for (uint32_t i = 0; i < event->field_count; i++)
        if (fields[i].type == OH_FIELD_UNIT && !may_hear_of(server, player, fields[i].unit))
            fields[i].type = OH_FIELD_NONE;
}

/* Takes out of an event what the player may not know. False if that is all of it. */
static bool censor(oh_server *server, const oh_player *player, oh_event *event)
{
    uint64_t viewer = player->info.unit.id;
    bool own = viewer && event->unit.id == viewer;
    bool party = own || (viewer && event->source.id == viewer);
    if (!((own ? OH_OWNER_EVENTS : OH_PUBLIC_EVENTS) & OH_EVENT_BIT(event->type)))
        return false;
    if (event->type == OH_EVENT_ENCOUNTER_ENDED) {
        *event = (oh_event){.type = event->type,
                            .name = event->name,
                            .reason = event->reason,
                            .time = event->time,
                            .unit_kind = "",
                            .source_kind = "",
                            .key = ""};
        return true;
    }
    if (!own && !may_hear_of(server, player, event->unit))
        return false;
    bool has_pool = event->type == OH_EVENT_HIT || event->type == OH_EVENT_HEAL || event->type == OH_EVENT_REVIVED;
    if (!own && has_pool && !tells_of_public_pool(server->world, event)) {
        if (!party && event->type != OH_EVENT_REVIVED)
            return false;
        event->left = 0;
    }
    bool tells_aim = !own && event->type == OH_EVENT_PLACED;
    if (event->source.id && (tells_aim || !may_hear_of(server, player, event->source))) {
        event->source.id = 0;
        event->source_kind = "";
    }
    if (!party && event->type == OH_EVENT_HIT) {
        event->name = "";
        event->field_count = 0;
    }
    if (event->field_count)
        hide_units_in_fields(server, player, event);
    return true;
}

static void tell(oh_server *server, const oh_event *event)
{
    oh_time now = oh_world_now(server->world);
    if (!server->block.size)
        oh_write_time(&server->block, now);
    oh_write_time(&server->block, oh_time_until(now, event->time));
    oh_net_event_write(&server->block, event);
}

/* Where the instance is among the lit cues, or belongs. */
static uint32_t place_of(const oh_connection *connection, oh_instance instance, bool *found)
{
    uint32_t low = 0;
    for (uint32_t high = connection->lit.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (connection->lit.items[middle].instance < instance.id)
            low = middle + 1;
        else
            high = middle;
    }
    *found = low < connection->lit.count && connection->lit.items[low].instance == instance.id;
    return low;
}

static void start_cue(oh_server *server, oh_connection *connection, const oh_event *event)
{
    bool found;
    uint32_t place = place_of(connection, event->instance, &found);
    if (found) {
        connection->lit.items[place].found = true;
        return;
    }
    oh_lit_cue lit = {event->instance.id, {.allocator = server->def.allocator}, true};
    oh_net_event_write(&lit.start, event);
    if (lit.start.failed || !OH_ARRAY_RESERVE(&server->def.allocator, connection->lit, connection->lit.count + 1)) {
        oh_text_free(&lit.start);
        return;
    }
    memmove(&connection->lit.items[place + 1], &connection->lit.items[place],
            (connection->lit.count++ - place) * sizeof lit);
    connection->lit.items[place] = lit;
    tell(server, event);
}

static void end_cue(oh_server *server, oh_connection *connection, const oh_event *event)
{
    bool found;
    uint32_t place = place_of(connection, event->instance, &found);
    if (!found)
        return;
    tell(server, event);
    oh_text_free(&connection->lit.items[place].start);
    memmove(&connection->lit.items[place], &connection->lit.items[place + 1],
            (--connection->lit.count - place) * sizeof(oh_lit_cue));
}

/* Starts and ends the lasting cues that the player missed, by joining late or by a unit's being out of sight. */
static void check_cues(oh_server *server, oh_connection *connection)
{
    for (uint32_t i = 0; i < connection->lit.count; i++)
        connection->lit.items[i].found = false;
    for (uint32_t i = 0; i < server->units.count; i++) {
        oh_events starts = {0};
        oh_unit_cues(server->world, server->units.items[i], &starts.items, &starts.count);
        for (uint32_t j = 0; j < starts.count; j++)
            start_cue(server, connection, &starts.items[j]);
    }
    for (uint32_t i = connection->lit.count; i-- > 0;) {
        const oh_lit_cue *lit = &connection->lit.items[i];
        if (lit->found)
            continue;
        oh_reader in = oh_reader_over(lit->start.bytes, lit->start.size);
        oh_event end = oh_cue_end(oh_net_event_read(&in, &server->scratch), oh_world_now(server->world));
        end_cue(server, connection, &end);
    }
}

void oh_player_witness(oh_server *server, oh_player *player, bool checks_cues)
{
    oh_connection *connection = player->connection;
    oh_text_clear(&server->block);
    for (uint32_t i = 0; i < server->events.count && connection->views.count; i++) {
        oh_event event = server->events.items[i];
        if (!censor(server, player, &event))
            continue;
        if (oh_is_cue_with(&event, OH_FLAG_STARTS))
            start_cue(server, connection, &event);
        else if (oh_is_cue_with(&event, OH_FLAG_ENDS))
            end_cue(server, connection, &event);
        else
            tell(server, &event);
    }
    if (checks_cues)
        check_cues(server, connection);
    oh_arena_clear(&server->scratch);
    connection->events.failed |= server->block.failed;
    if (server->block.size)
        oh_write_block(&connection->events, server->block.bytes, server->block.size);
}
