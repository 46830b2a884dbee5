/* A player's inputs on the server: taken in order, and carried out at their ticks. */
#include "net/server.h"

/* Lost messages count as lateness, up to this many: an input in them would have come that much later. */
enum { LONGEST_RUN_OF_LOSSES = 4 };

/* Returns how many messages it overtook or outlived, or -1 for one that has been seen. */
static int64_t note_arrival(oh_connection *connection, int64_t number)
{
    int64_t ahead = number - connection->newest_message;
    if (ahead > 0) {
        connection->recent_messages = (ahead < 64 ? connection->recent_messages << ahead : 0) | 1;
        connection->newest_message = number;
        return ahead - 1;
    }
    if (ahead <= -64 || connection->recent_messages >> -ahead & 1)
        return -1;
    connection->recent_messages |= (uint64_t)1 << -ahead;
    return 0;
}

/* One that comes ahead of its turn waits, so that a gap costs only the inputs that were lost. */
static oh_net_problem keep(oh_server *server, oh_player *player, oh_stamped_input stamped, int64_t number)
{
    oh_connection *connection = player->connection;
    int64_t place = number - connection->applied;
    if (place >= OH_MOST_WAITING_INPUTS)
        return OH_NET_FLOODING;
    while (connection->inputs.count <= place)
        if (!OH_ARRAY_PUSH(&server->def.allocator, connection->inputs, (oh_stamped_input){.tick = -1}))
            return OH_NET_OUT_OF_MEMORY;
    if (place < 0 || connection->inputs.items[place].tick >= 0)
        return OH_NET_NO_PROBLEM;
    /* It keeps its place in the count, with no unit, so that those behind it are not held up. */
    if (stamped.tick - server->tick > oh_server_ticks_in(server, 2 * OH_LONGEST_LEAD)) {
        oh_player_drop(server, player, OH_NET_TOO_EARLY);
        stamped = (oh_stamped_input){.tick = server->tick};
    } else if (!stamped.unit.id) {
        oh_player_drop(server, player, OH_NET_NOT_YOURS);
    }
    connection->inputs.items[place] = stamped;
    while (connection->received - connection->applied < connection->inputs.count &&
           connection->inputs.items[connection->received - connection->applied].tick >= 0)
        connection->received++;
    return OH_NET_NO_PROBLEM;
}

oh_net_problem oh_player_take_inputs(oh_server *server, oh_player *player, oh_reader *in)
{
    oh_connection *connection = player->connection;
    oh_inputs_head head = oh_inputs_head_read(in);
    uint32_t count = (uint32_t)oh_read_count(in, OH_INPUTS_IN_A_MESSAGE);
    oh_stamped_input inputs[OH_INPUTS_IN_A_MESSAGE + 1];
    inputs[0] = (oh_stamped_input){0};
    for (uint32_t i = 1; i <= count; i++)
        inputs[i] = oh_stamped_read(in, &inputs[i - 1]);
    if (!oh_read_check(in, in->next == in->end && head.state <= server->tick && head.edition <= server->announced))
        return OH_NET_MALFORMED;
    int64_t lost = note_arrival(connection, head.number);
    if (lost < 0) {
        oh_player_drop(server, player, OH_NET_REPEATED);
        return OH_NET_NO_PROBLEM;
    }
    /* Its oldest input is from just after the last message that arrived. */
    int64_t spans = 1 + (lost < LONGEST_RUN_OF_LOSSES ? lost : LONGEST_RUN_OF_LOSSES);
    int64_t offset = server->tick - (head.step - spans * oh_steps_to_a_message(server->def.tick) + 1);
    if (connection->offset_sent || offset > connection->offset)
        connection->offset = offset;
    connection->offset_sent = false;
    connection->heard_at = server->tick;
    connection->edition = head.edition > connection->edition ? head.edition : connection->edition;
    oh_connection_acknowledge(server, connection, head.state);
    oh_net_problem problem = OH_NET_NO_PROBLEM;
    for (uint32_t i = 0; i < count && !problem; i++)
        problem = keep(server, player, inputs[i + 1], head.first + i);
    return problem;
}

void oh_player_perform_inputs(oh_server *server, oh_player *player)
{
    oh_connection *connection = player->connection;
    uint32_t done = 0;
    /* Twice what a client may give in a tick, so that late ones catch up. */
    for (; done < connection->received - connection->applied && done < 2 * OH_INPUTS_IN_A_STEP; done++) {
        oh_stamped_input *stamped = &connection->inputs.items[done];
        if (stamped->tick > server->tick)
            break;
        if (!stamped->unit.id)
            continue;
        player->info.late_inputs += stamped->tick < server->tick;
        if (stamped->unit.id != player->info.unit.id) {
            oh_player_drop(server, player, OH_NET_NOT_YOURS);
            continue;
        }
        if (stamped->input.target.id && !oh_player_sees(server, player, stamped->input.target))
            stamped->input.target.id = 0;
        oh_net_input_perform(server->world, stamped->unit, &stamped->input, server->def.game);
    }
    connection->applied += done;
    OH_ARRAY_SHIFT(connection->inputs, done);
}
