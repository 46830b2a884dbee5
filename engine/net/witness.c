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
    const oh_connection *connection = player->connection;
    oh_unit_info info;
    if (oh_player_sees(server, player, unit))
        return true;
    if (oh_unit_describe(server->world, unit, &info) == OH_OK && info.exists)
        return false;
    for (uint32_t i = connection->newcomers.count; i-- > 0;)
        if (connection->newcomers.items[i].id == unit.id)
            return true;
    return unit.id && oh_kept_view_part(oh_kept_views_newest(&connection->views), unit.id).size;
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
    if (!own && !may_hear_of(server, player, event->unit)) {
        if (!(event->flags & OH_FLAG_APART))
            return false;
        event->unit.id = 0;
        event->unit_kind = "";
    }
    bool has_pool = event->type == OH_EVENT_HIT || event->type == OH_EVENT_HEAL || event->type == OH_EVENT_REVIVED;
    if (!own && has_pool && !(event->flags & OH_FLAG_PUBLIC)) {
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

/* One with texts or lists past the limit is left out. */
static void tell(oh_server *server, const oh_event *event)
{
    oh_text *block = &server->block;
    oh_time now = oh_world_now(server->world);
    if (!block->size)
        oh_write_time(block, now);
    uint32_t start = block->size;
    oh_write_time(block, oh_time_until(now, event->time));
    oh_net_event_write(block, event);
    block->size = block->size - start > OH_LARGEST_EVENT ? start : block->size;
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

static oh_event start_of(oh_server *server, const oh_lit_cue *lit)
{
    oh_reader in = oh_reader_over(lit->start.bytes, lit->start.size);
    return oh_net_event_read(&in, &server->scratch);
}

/* The end names what the start did, whatever a reload or hiding has changed since. `seen` may be NULL. */
static void end_cue(oh_server *server, oh_connection *connection, uint32_t place, const oh_event *seen)
{
    oh_lit_cue *lit = &connection->lit.items[place];
    oh_event end = oh_cue_end(start_of(server, lit), seen ? seen->time : oh_world_now(server->world));
    if (seen) {
        end.at = seen->at;
        end.reason = seen->reason;
    }
    tell(server, &end);
    oh_text_free(&lit->start);
    memmove(lit, lit + 1, (--connection->lit.count - place) * sizeof *lit);
}

static void start_cue(oh_server *server, oh_connection *connection, const oh_event *event)
{
    bool found;
    uint32_t place = place_of(connection, event->instance, &found);
    if (found && strcmp(start_of(server, &connection->lit.items[place]).key, event->key) == 0) {
        connection->lit.items[place].found = true;
        return;
    }
    if (found)
        end_cue(server, connection, place, NULL);
    oh_lit_cue lit = {event->instance.id, {.allocator = server->def.allocator}, true};
    oh_net_event_write(&lit.start, event);
    if (lit.start.failed || lit.start.size > OH_LARGEST_EVENT / 2 ||
        !OH_ARRAY_RESERVE(&server->def.allocator, connection->lit, connection->lit.count + 1)) {
        oh_text_free(&lit.start);
        return;
    }
    memmove(&connection->lit.items[place + 1], &connection->lit.items[place],
            (connection->lit.count++ - place) * sizeof lit);
    connection->lit.items[place] = lit;
    tell(server, event);
}

/* Starts and ends the lasting cues that the player missed, by joining late or by a unit's being out of sight. */
static void check_cues(oh_server *server, oh_player *player)
{
    oh_connection *connection = player->connection;
    const oh_event *starts;
    uint32_t count;
    if (oh_world_cues(server->world, &starts, &count) || !OH_ARRAY_RESERVE(&server->def.allocator, server->cues, count))
        return;
    /* Copied first, since the host's `sees` may ask the world for another list. */
    for (uint32_t i = 0; i < count; i++)
        server->cues.items[i] = starts[i];
    for (uint32_t i = 0; i < connection->lit.count; i++)
        connection->lit.items[i].found = false;
    for (uint32_t i = 0; i < count; i++)
        if (censor(server, player, &server->cues.items[i]))
            start_cue(server, connection, &server->cues.items[i]);
    for (uint32_t i = connection->lit.count; i-- > 0;)
        if (!connection->lit.items[i].found)
            end_cue(server, connection, i, NULL);
}

static void pass_on(oh_server *server, oh_connection *connection, const oh_event *event)
{
    bool found;
    uint32_t place = place_of(connection, event->instance, &found);
    if (oh_is_cue_with(event, OH_FLAG_STARTS))
        start_cue(server, connection, event);
    else if (!oh_is_cue_with(event, OH_FLAG_ENDS))
        tell(server, event);
    else if (found)
        end_cue(server, connection, place, event);
    if (event->type == OH_EVENT_SPAWNED)
        (void)OH_ARRAY_PUSH(&server->def.allocator, connection->newcomers, event->unit);
}

void oh_player_witness(oh_server *server, oh_player *player, bool checks_cues)
{
    oh_connection *connection = player->connection;
    oh_text_clear(&server->block);
    for (uint32_t i = 0; i < server->events.count && connection->views.kept.count; i++) {
        oh_event event = server->events.items[i];
        if (censor(server, player, &event))
            pass_on(server, connection, &event);
    }
    if (checks_cues)
        check_cues(server, player);
    oh_arena_clear(&server->scratch);
    connection->events.failed |= server->block.failed;
    if (server->block.size)
        oh_write_block(&connection->events, server->block.bytes, server->block.size);
}
