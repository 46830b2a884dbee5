/* Teams are named by the game as it goes, so the world numbers them. */
#include "world/units.h"

enum { MOST_TEAMS = 4096 };

static bool names(const oh_world *world, const oh_cell *cell, oh_value name)
{
    if (cell->type != name.type)
        return false;
    return name.type == OH_TYPE_TEXT ? strcmp(oh_vec_items(world, cell->bytes), name.text) == 0
                                     : cell->number == name.number;
}

bool oh_team_number(oh_world *world, oh_value name, uint16_t *team)
{
    static const oh_field_def field = {.name = "team", .type = OH_TYPE_ANY};
    *team = 0;
    if (!oh_value_holds(name))
        return true;
    if (name.type != OH_TYPE_TEXT && name.type != OH_TYPE_NUMBER)
        return oh_fail(world, OH_CODE_WRONG_TYPE, "'team' takes a name or a number, but got %s",
                       oh_type_phrase(name.type));
    oh_vec *teams = &world->state.is.teams;
    uint32_t index = 0;
    while (index < teams->count && !names(world, &OH_VEC_ITEMS(world, *teams, oh_cell)[index], name))
        index++;
    if (index == MOST_TEAMS)
        return oh_fail(world, OH_CODE_LIMIT,
                       "the world's teams have reached the limit of %d; units with no team are "
                       "enemies of all",
                       MOST_TEAMS);
    if (index == teams->count) {
        oh_cell *cell = oh_field_accepts(world, &field, &name) ? OH_VEC_APPEND(world, teams, oh_cell) : NULL;
        if (!cell)
            return false;
        *cell = (oh_cell){0};
        oh_cell_write(world, cell, name);
    }
    *team = (uint16_t)(index + 1);
    return true;
}

oh_value oh_team_name(oh_world *world, uint16_t team)
{
    return team ? oh_cell_read(world, &OH_VEC_ITEMS(world, world->state.is.teams, oh_cell)[team - 1]) : OH_NIL;
}
