#include "duellist.h"

#include <math.h>

enum { TICKS_TO_A_KEY = 12, TICKS_TO_A_TURN = 20, REACH = 2 };

static void press_a_key(oh_client *client, oh_unit me, oh_net_input input, uint32_t turn)
{
    oh_world *world = oh_client_world(client);
    const oh_ability_info *abilities;
    uint32_t count = 0;
    oh_unit_abilities(world, me, &abilities, &count);
    if (!count)
        return;
    const oh_ability_info *ability = &abilities[turn * turn / 3 % count];
    input.action = ability->aiming ? OH_NET_CONFIRM : ability->held ? OH_NET_RELEASE : OH_NET_ACTIVATE;
    input.skill = oh_find_skill(oh_world_rules(world), ability->name);
    oh_client_input(client, &input);
}

void duel_with(oh_client *client, oh_unit other, uint32_t tick)
{
    oh_unit me = oh_client_describe(client).unit;
    oh_unit_info mine;
    oh_unit_info theirs;
    if (oh_unit_describe(oh_client_world(client), me, &mine) ||
        oh_unit_describe(oh_client_world(client), other, &theirs))
        return;
    oh_vec3 toward = {theirs.at.x - mine.at.x, theirs.at.y - mine.at.y, 0};
    oh_client_input(client, &(oh_net_input){.action = OH_NET_FACE, .at = toward});
    if (tick % TICKS_TO_A_TURN == 0) {
        bool near = hypot(toward.x, toward.y) < REACH;
        oh_vec3 around = tick / TICKS_TO_A_TURN % 3 ? (oh_vec3){0} : (oh_vec3){-toward.y, toward.x, 0};
        oh_client_input(client, &(oh_net_input){.action = OH_NET_WALK, .at = near ? around : toward});
    }
    if (tick % TICKS_TO_A_KEY == 0)
        press_a_key(client, me, (oh_net_input){.target = other, .at = theirs.at, .aimed = true}, tick / TICKS_TO_A_KEY);
}
