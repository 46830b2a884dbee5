/* What the page can do to a world. Orders name things and never hold handles, so they fit a replay under other rules.
 */
#include "history.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SPAWNS = 1000, FARTHEST = 100000 };

const char *text_member(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

json_int_t whole_member(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

oh_unit numbered_unit(oh_world *world, json_int_t number)
{
    oh_units units = {0};
    if (number > 0)
        oh_world_units(world, &units);
    for (uint32_t i = 0; i < units.count; i++)
        if (oh_unit_number(units.items[i]) == (uint64_t)number)
            return units.items[i];
    return (oh_unit){0};
}

oh_unit controlled_unit(oh_world *world)
{
    oh_units units = {0};
    oh_unit_info info;
    oh_world_units(world, &units);
    for (uint32_t i = 0; i < units.count; i++)
        if (oh_unit_describe(world, units.items[i], &info) == OH_OK && info.controlled)
            return units.items[i];
    return (oh_unit){0};
}

static bool read_point(const json_t *request, oh_vec3 *point)
{
    *point = (oh_vec3){0};
    return json_unpack(json_object_get(request, "at"), "[FF!]", &point->x, &point->y) == 0 &&
           fabs(point->x) <= FARTHEST && fabs(point->y) <= FARTHEST;
}

bool read_aim(oh_world *world, const json_t *request, oh_vec3 *at, oh_cast_def *cast)
{
    *cast = (oh_cast_def){.target = numbered_unit(world, whole_member(request, "target")), .at = at};
    return read_point(request, at);
}

struct order {
    oh_world *world;
    oh_client *client;
    const oh_rules *rules;
    const json_t *json;
    const char *name;
    oh_unit unit;
    oh_vec3 at;
    oh_cast_def aim;
};

oh_ability_info *copy_abilities(oh_world *world, oh_unit unit, uint32_t *count)
{
    const oh_ability_info *abilities = NULL;
    *count = 0;
    oh_unit_abilities(world, unit, &abilities, count);
    return copy_list(abilities, *count, sizeof *abilities);
}

static oh_skill skill_of(const oh_rules *rules, const oh_ability_info *ability)
{
    return (oh_skill){oh_find_definition(rules, ability->name).id};
}

/* What a player does is an input, here as in a fight online. */
static oh_status act(const struct order *order, oh_net_action action, oh_skill skill, oh_vec3 at)
{
    oh_net_input input = {skill, order->aim.target, at, action, true};
    return order->client ? oh_client_input(order->client, &input)
                         : oh_net_input_perform(order->world, order->unit, &input, (oh_input_handler){0});
}

static oh_status act_on_skill(const struct order *order, oh_net_action action)
{
    return act(order, action, oh_find_skill(order->rules, order->name), order->at);
}

static oh_status let_go(struct order *order)
{
    struct order own = *order;
    own.unit = controlled_unit(order->world);
    if (!own.unit.id)
        return OH_OK;
    uint32_t count;
    oh_ability_info *abilities = copy_abilities(order->world, own.unit, &count);
    for (uint32_t i = 0; i < count; i++)
        if (abilities[i].aiming || abilities[i].held)
            act(&own, abilities[i].aiming ? OH_NET_CANCEL : OH_NET_RELEASE, skill_of(order->rules, &abilities[i]),
                (oh_vec3){0});
    free(abilities);
    return act(&own, OH_NET_WALK, (oh_skill){0}, (oh_vec3){0});
}

static oh_status leave(struct order *order)
{
    for (oh_unit unit; (unit = controlled_unit(order->world)).id;) {
        let_go(order);
        if (oh_unit_control(order->world, unit, false) != OH_OK)
            break;
    }
    return OH_OK;
}

static oh_status control(struct order *order)
{
    leave(order);
    return oh_unit_control(order->world, order->unit, true);
}

static oh_status walk(struct order *order)
{
    return act(order, OH_NET_WALK, (oh_skill){0}, order->at);
}

static oh_status face(struct order *order)
{
    oh_unit_info info = {0};
    oh_unit_describe(order->world, order->unit, &info);
    oh_vec3 facing = {order->at.x - info.at.x, order->at.y - info.at.y, 0};
    return act(order, OH_NET_FACE, (oh_skill){0}, facing);
}

static oh_status aim(struct order *order)
{
    oh_status status = face(order);
    uint32_t count;
    oh_ability_info *abilities = copy_abilities(order->world, order->unit, &count);
    for (uint32_t i = 0; i < count; i++)
        if (abilities[i].aiming || abilities[i].held)
            act(order, OH_NET_AIM, skill_of(order->rules, &abilities[i]), order->at);
    free(abilities);
    return status;
}

static oh_status press(struct order *order)
{
    face(order);
    return act_on_skill(order, OH_NET_ACTIVATE);
}

static oh_status release(struct order *order)
{
    return act_on_skill(order, OH_NET_RELEASE);
}

static oh_status confirm(struct order *order)
{
    aim(order);
    return act_on_skill(order, OH_NET_CONFIRM);
}

static oh_status cancel(struct order *order)
{
    return act_on_skill(order, OH_NET_CANCEL);
}

/* A crowd stands in a square around the point. */
static oh_status spawn(struct order *order)
{
    const double spacing = 1.5;
    json_int_t count = json_object_get(order->json, "count") ? whole_member(order->json, "count") : 1;
    json_int_t side = (json_int_t)ceil(sqrt((double)count));
    oh_spawn_def def = oh_default_spawn_def();
    def.team = *text_member(order->json, "team") ? text_member(order->json, "team") : NULL;
    oh_status status = OH_OK;
    for (json_int_t i = 0; i < count && status == OH_OK; i++) {
        json_int_t row = i / side;
        def.at.x = order->at.x + spacing * ((double)(i % side) - (double)(side - 1) / 2);
        def.at.y = order->at.y + spacing * ((double)row - (double)(side - 1) / 2);
        status = oh_unit_spawn(order->world, oh_find_unit_kind(order->rules, order->name), &def, NULL);
        /* Those before it stand, so the order counts as carried out. */
        if (status != OH_OK && i > 0)
            return OH_OK;
    }
    return status;
}

static oh_status despawn(struct order *order)
{
    return oh_unit_despawn(order->world, order->unit);
}

static oh_status revive(struct order *order)
{
    return oh_unit_revive(order->world, order->unit, 1);
}

static oh_status give(struct order *order)
{
    return oh_unit_give(order->world, order->unit, oh_find_definition(order->rules, order->name), 1);
}

static oh_status take(struct order *order)
{
    return oh_unit_take(order->world, order->unit, oh_find_definition(order->rules, order->name), 1);
}

static oh_status apply(struct order *order)
{
    return oh_unit_apply(order->world, order->unit, oh_find_definition(order->rules, order->name), NULL, NULL);
}

static oh_status remove_effect(struct order *order)
{
    return oh_unit_remove(order->world, order->unit, oh_find_definition(order->rules, order->name), OH_ALL_STACKS);
}

static oh_status grant(struct order *order)
{
    return oh_unit_grant(order->world, order->unit, oh_find_definition(order->rules, order->name), (oh_slot){0});
}

static oh_status start(struct order *order)
{
    return oh_world_start(order->world, order->name, NULL);
}

enum { UNIT = 1, POINT = 2, SKILL = 4, DEFINITION = 8, UNIT_KIND = 16 };
enum { OF_A_PLAYER = 32 }; /* It is all that can be ordered online. */

static const struct verb {
    const char *name;
    oh_status (*run)(struct order *order);
    int needs;
} verbs[] = {
    {"control", control, UNIT},
    {"leave", leave, 0},
    {"let_go", let_go, OF_A_PLAYER},
    {"walk", walk, UNIT | POINT | OF_A_PLAYER},
    {"aim", aim, UNIT | POINT | OF_A_PLAYER},
    {"press", press, UNIT | POINT | SKILL | OF_A_PLAYER},
    {"release", release, UNIT | SKILL | OF_A_PLAYER},
    {"confirm", confirm, UNIT | POINT | SKILL | OF_A_PLAYER},
    {"cancel", cancel, UNIT | SKILL | OF_A_PLAYER},
    {"spawn", spawn, POINT | UNIT_KIND},
    {"despawn", despawn, UNIT},
    {"revive", revive, UNIT},
    {"give", give, UNIT | DEFINITION},
    {"take", take, UNIT | DEFINITION},
    {"apply", apply, UNIT | DEFINITION},
    {"remove", remove_effect, UNIT | DEFINITION},
    {"grant", grant, UNIT | DEFINITION},
    {"start", start, 0},
};

static const struct verb *find_verb(const char *name)
{
    for (size_t i = 0; i < sizeof verbs / sizeof verbs[0]; i++)
        if (strcmp(verbs[i].name, name) == 0)
            return &verbs[i];
    return NULL;
}

bool is_order(const char *verb)
{
    return find_verb(verb) != NULL;
}

/* Everything is checked first, so that a faulty order changes nothing. */
static const char *read_order(struct order *order, int needs)
{
    json_int_t count = whole_member(order->json, "count");
    order->unit = numbered_unit(order->world, whole_member(order->json, "unit"));
    if (order->client && !(needs & OF_A_PLAYER))
        return "in a fight online, that is for the server alone";
    if (order->client && needs & UNIT && order->unit.id != oh_client_describe(order->client).unit.id)
        return "that is not your unit";
    if (needs & UNIT && !order->unit.id)
        return "there is no such unit";
    if (needs & POINT && !read_aim(order->world, order->json, &order->at, &order->aim))
        return "'at' must be two numbers, each within 100000 metres";
    if ((needs & SKILL && !oh_find_skill(order->rules, order->name).id) ||
        (needs & DEFINITION && !oh_find_definition(order->rules, order->name).id) ||
        (needs & UNIT_KIND && !oh_find_unit_kind(order->rules, order->name).id))
        return "the rules in force have nothing of that name";
    if (json_object_get(order->json, "count") && (count < 1 || count > MOST_SPAWNS))
        return "the count must be a whole number from 1 to 1000";
    return NULL;
}

oh_status carry_out(oh_world *world, oh_client *client, const json_t *order, const char **problem)
{
    const struct verb *verb = find_verb(text_member(order, "do"));
    struct order read = {world, client, oh_world_rules(world), order, text_member(order, "name")};
    *problem = verb ? read_order(&read, verb->needs) : "there is no such order";
    if (*problem)
        return OH_BAD_ARGUMENT;
    oh_status status = verb->run(&read);
    *problem = client ? "the server is not answering" : oh_world_last_error(world);
    return status;
}
