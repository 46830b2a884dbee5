/* Selections, and a game's own physics. */
#include "support.h"

enum { CROWD = 300 };

typedef struct body {
    oh_unit unit;
    oh_unit_info info;
    oh_bool hidden;
    bool knight;
    double distance;
} body;

static body crowd[CROWD];

static double distance(oh_vec3 a, oh_vec3 b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

/* Clumps on whole metres, which tie, among others that are spread far. */
static oh_vec3 somewhere(dice *d)
{
    double reach = ONE_OF(d, ((double[]){6, 40, 40, 3000}));
    oh_vec3 at = {0};
    at.x = dice_between(d, -reach, reach);
    at.y = dice_between(d, -reach, reach);
    at.z = dice_percent(d, 20) ? dice_between(d, 0, 9) : 0;
    return reach < 10 ? (oh_vec3){floor(at.x), floor(at.y), 0} : at;
}

static void stir(body *b, dice *d)
{
    oh_vec3 at = somewhere(d);
    if (!b->unit.id) {
        b->knight = dice_percent(d, 40);
        oh_unit_spawn(world, oh_find_unit_kind(rules, b->knight ? "Knight" : "Dummy"), NULL, &b->unit);
    }
    oh_unit_move(world, b->unit, &at, NULL);
    if (dice_percent(d, 15))
        oh_unit_damage(world, b->unit, 500, NULL, NULL);
    else
        oh_unit_revive(world, b->unit, 1);
    b->hidden = dice_percent(d, 15);
    (b->hidden ? oh_unit_add_tag : oh_unit_remove_tag)(world, b->unit, tag("Status.Hidden"));
    oh_unit_has(world, b->unit, tag("Status.Hidden"), &b->hidden);
    QUIETLY(oh_unit_describe(world, b->unit, &b->info) == OH_OK, "%s", oh_world_last_error(world));
}

static bool qualifies(const body *b, const body *asker, const oh_select_def *def, oh_vec3 centre)
{
    bool allied = b->knight && asker->knight;
    double cosine = (b->info.at.x - centre.x) / distance(b->info.at, centre);
    return b != asker && b->info.alive && b->unit.id != def->except.id && !(def->hidden.id && b->hidden) &&
           (def->side == OH_SIDE_ALL || allied == (def->side == OH_SIDE_ALLIES)) && b->distance <= def->within &&
           (def->cone == 360 || !(cosine < cos(def->cone / 360 * M_PI)));
}

/* Picks the nearest that is left, again and again. Everyone faces +x. */
static uint32_t select_by_hand(const body *asker, const oh_select_def *def, oh_unit *picked)
{
    bool taken[CROWD] = {0};
    oh_vec3 centre = def->of ? *def->of : asker->info.at;
    uint32_t wanted = def->hops + def->nearest ? def->hops + def->nearest : CROWD;
    for (uint32_t count = 0;; count++) {
        body *best = NULL;
        for (body *b = crowd; b < crowd + CROWD && count < wanted; b++) {
            b->distance = fmax(0, distance(b->info.at, centre) - b->info.radius);
            bool nearer = !best || b->distance < best->distance ||
                          (b->distance == best->distance && oh_unit_number(b->unit) < oh_unit_number(best->unit));
            best = !taken[b - crowd] && nearer && qualifies(b, asker, def, centre) ? b : best;
        }
        if (!best)
            return count;
        taken[best - crowd] = true;
        picked[count] = best->unit;
        centre = def->hops ? best->info.at : centre;
    }
}

static uint32_t check_a_selection(dice *d)
{
    const body *asker = &ONE_OF(d, crowd);
    oh_vec3 centre = somewhere(d);
    oh_select_def def = oh_default_select_def();
    def.side = (int32_t)dice_below(d, 3);
    def.within = ONE_OF(d, ((double[]){0, 2, 5, 12, 30, 900, INFINITY}));
    def.nearest = dice_percent(d, 50) ? 1 + dice_below(d, 5) : 0;
    def.hops = !def.nearest && dice_percent(d, 40) ? 4 : 0;
    def.cone = !def.hops && dice_percent(d, 30) ? 100 : 360;
    def.of = dice_percent(d, 30) ? &centre : NULL;
    def.except = ONE_OF(d, crowd).unit;
    def.hidden = dice_percent(d, 30) ? tag("Status") : (oh_tag){0};
    oh_unit expected[CROWD];
    uint32_t count = select_by_hand(asker, &def, expected);
    oh_units found = {0};
    oh_unit_select(world, asker->unit, &def, &found);
    QUIETLY(found.count == count && (!count || memcmp(found.items, expected, count * sizeof *expected) == 0),
            "draw %llu selects %u units, not these %u", (unsigned long long)d->draws, found.count, count);
    return count;
}

static void check_selections_in_a_moving_crowd(void)
{
    dice d = {1};
    uint32_t selected = 0;
    memset(crowd, 0, sizeof crowd);
    OK(oh_world_subscribe(world, 0, false));
    for (body *b = crowd; b < crowd + CROWD; b++)
        stir(b, &d);
    for (int round = 0; round < 300; round++) {
        selected += check_a_selection(&d);
        body *b = &ONE_OF(&d, crowd);
        if (dice_percent(&d, 30) && oh_unit_despawn(world, b->unit) == OH_OK)
            b->unit.id = 0;
        stir(b, &d);
    }
    ck_assert_uint_gt(selected, 1000);
}

TEST(the_built_in_index_selects_what_a_plain_search_does)
{
    check_selections_in_a_moving_crowd();
}

/* As a careless game might: everyone, twice over, and a handle that was never there. */
static uint32_t overlap_all(void *user, oh_vec3 centre, double radius, oh_unit *units, uint32_t capacity)
{
    (void)user, (void)centre, (void)radius;
    for (uint32_t i = 0; i <= 2 * CROWD && i < capacity; i++)
        units[i] = i ? crowd[i % CROWD].unit : (oh_unit){UINT64_MAX};
    return 2 * CROWD + 1;
}

TEST(a_games_overlap_may_give_too_many_and_repeat_itself)
{
    use_space((oh_space){.overlap = overlap_all});
    check_selections_in_a_moving_crowd();
}

TEST(a_recording_replays_an_overlap_that_repeats_itself)
{
    use_space((oh_space){.overlap = overlap_all});
    OK(oh_world_record(world, NULL));
    memset(crowd, 0, sizeof crowd);
    crowd[CROWD - 1].unit = spawn("Dummy");
    OK(oh_unit_place(world, spawn("Dummy"), named("Fire"), NULL, NULL));
    spawn("Dummy");
    advance(5);
    NEAR(get(crowd[CROWD - 1].unit, "Health"), 85);
    oh_replay *replay;
    OK(oh_world_replay(world, NULL, &replay));
    OK(oh_replay_play(replay, OH_FOREVER, NULL));
    ck_assert(hash_of(oh_replay_world(replay)) == hash_of(world));
    oh_replay_destroy(replay);
}

static uint32_t overlap_one(void *user, oh_vec3 centre, double radius, oh_unit *units, uint32_t capacity)
{
    (void)centre, (void)radius;
    if (capacity)
        *units = *(oh_unit *)user;
    return 1;
}

TEST(a_unit_that_the_games_overlap_leaves_out_is_not_selected)
{
    oh_unit seen;
    use_space((oh_space){.user = &seen, .overlap = overlap_one});
    seen = spawn_at("Dummy", 2, 0);
    spawn_at("Dummy", 1, 0);
    oh_select_def def = oh_default_select_def();
    def.within = 5;
    oh_units found;
    OK(oh_unit_select(world, spawn("Dummy"), &def, &found));
    ck_assert(found.count == 1 && found.items->id == seen.id);
}

TEST(a_live_selection_follows_barriers_as_they_come_and_go)
{
    add_rules("zone 'Dome' { radius = 2, duration = 1, barrier = 'both' }"
              "item 'Radar' { modifiers = { { 'Power', add = self.owner:enemies { within = 9 }.size } } }");
    oh_unit watcher = spawn("Dummy");
    give(watcher, "Radar");
    oh_unit other = spawn_at("Dummy", 5, 0);
    NEAR(get(watcher, "Power"), 11);
    OK(oh_unit_place(world, other, named("Dome"), NULL, NULL));
    NEAR(get(watcher, "Power"), 10);
    advance(1);
    NEAR(get(watcher, "Power"), 11);
}

/* A wall across x = *user. */
static oh_bool trace_wall(void *user, oh_vec3 from, oh_vec3 to, oh_surface *surface)
{
    double wall = *(double *)user;
    double share = (wall - from.x) / (to.x - from.x);
    *surface = (oh_surface){{wall, from.y + share * (to.y - from.y), from.z + share * (to.z - from.z)}, {-1, 0, 0}};
    return !(share < 0 || share > 1);
}

static uint32_t count_selected(oh_unit asker, double within, double ray, bool through)
{
    oh_units found;
    OK(oh_unit_select(world, asker, &(oh_select_def){.within = within, .cone = 360, .ray = ray, .through = through},
                      &found));
    return found.count;
}

TEST(a_games_wall_stops_rays_blasts_projectiles_and_pushes)
{
    double wall = 4;
    use_space((oh_space){.user = &wall, .trace = trace_wall});
    oh_unit asker = spawn("Dummy");
    oh_unit behind = spawn_at("Dummy", 6, 0);
    ck_assert(count_selected(asker, INFINITY, 9, false) == 0 && count_selected(asker, INFINITY, 9, true) == 1);
    ck_assert(count_selected(asker, 9, 0, false) == 0 && count_selected(asker, 9, 0, true) == 1);
    OK(oh_unit_place(world, asker, named("Arrow"), NULL, NULL));
    advance(1);
    ck_assert_double_eq_tol(take_event(OH_EVENT_VANISHED)->at.x, wall, 0.01);
    OK(oh_unit_knockback(world, asker, behind, &(oh_knockback_def){.distance = -9}));
    ck_assert(about(asker).at.x > wall - 0.01 && about(asker).at.x < wall && get(behind, "Health") == 100);
}

TEST(a_wall_that_is_not_a_number_is_no_wall)
{
    double wall = NAN;
    use_space((oh_space){.user = &wall, .trace = trace_wall});
    oh_unit dummy = spawn("Dummy");
    OK(oh_unit_knockback(world, dummy, (oh_unit){0}, &(oh_knockback_def){{1, 0, 0}, 9}));
    NEAR(about(dummy).at.x, 9);
}

/* A plateau at z = 1, with a pit where y is below 0 and a steep side where it is above 5. */
static oh_bool ground_of_plateau(void *user, oh_vec3 at, oh_surface *surface)
{
    (void)user;
    *surface = (oh_surface){{at.x, at.y, 1}, {0, at.y > 5, 1}};
    return at.y >= 0;
}

static oh_bool room_east_of_a_rock(void *user, oh_vec3 at, double radius, double height)
{
    (void)user;
    ck_assert(at.z == 1 && radius == 1 && height == 2);
    return at.x > 0;
}

static oh_status confirm_at(oh_unit mage, double x, double y)
{
    OK(oh_unit_aim(world, mage, skill("Meteor"), &(oh_cast_def){.at = &(oh_vec3){x, y, 0}}));
    return oh_unit_can_confirm(world, mage, skill("Meteor"));
}

TEST(a_games_ground_and_room_decide_where_a_cast_may_land)
{
    use_space((oh_space){.ground = ground_of_plateau, .has_room = room_east_of_a_rock});
    oh_unit mage = spawn("Dummy");
    OK(oh_unit_grant(world, mage, named("Meteor"), (oh_slot){0}));
    OK(oh_unit_activate(world, mage, skill("Meteor"), NULL));
    REFUSED(OH_REASON_TARGET, confirm_at(mage, 3, -1));
    REFUSED(OH_REASON_ROOM, confirm_at(mage, -3, 1));
    REFUSED(OH_REASON_SLOPE, confirm_at(mage, 3, 6));
    OK(confirm_at(mage, 3, 1));
}

TEST(a_game_that_moves_units_gets_requests_and_nothing_moves)
{
    use_space((oh_space){.moves_units = true});
    oh_unit wolf = spawn("Wolf");
    oh_unit dummy = spawn_at("Dummy", 7, 0);
    OK(oh_unit_knockback(world, dummy, wolf, &(oh_knockback_def){.distance = 2, .duration = OH_SECOND}));
    NEAR(take_event(OH_EVENT_KNOCKBACK)->at.x, 9);
    advance(2);
    ck_assert(about(wolf).goal.id == dummy.id && about(wolf).goal_distance == 1);
    ck_assert(about(wolf).at.x == 0 && about(dummy).at.x == 7);
}

TEST(a_game_that_detects_contacts_is_the_only_one_to)
{
    use_space((oh_space){.detects_contacts = true});
    oh_unit knight = spawn("Knight");
    oh_unit dummy = spawn_at("Dummy", 1, 0);
    oh_instance arrow;
    OK(oh_unit_activate(world, knight, skill("Slash"), NULL));
    OK(oh_unit_place(world, knight, named("Arrow"), NULL, &arrow));
    advance(0.25);
    NEAR(get(dummy, "Health"), 100);
    OK(oh_unit_contact(world, knight, dummy, NULL, "Head"));
    OK(oh_unit_contact(world, knight, dummy, NULL, NULL));
    ck_assert_str_eq(take_event(OH_EVENT_HIT)->key, "Head");
    NEAR(get(dummy, "Health"), 90);
    OK(oh_instance_contact(world, arrow, dummy, &(oh_vec3){1, 0, 0}, NULL));
    NEAR(get(dummy, "Health"), 83);
    GIVES(OH_STALE_HANDLE, oh_instance_describe(world, arrow, NULL));
}

TEST(zones_of_every_size_notice_a_unit_at_their_edge)
{
    add_rules("effect 'Within' { duration = forever, stacking = 'separate' }\n"
              "zone 'Ring' { radius = self.level, affects = 'all', OnContact = event.unit:apply 'Within' }");
    oh_unit placer = spawn_at("Dummy", 0, -1e8);
    oh_unit walker = spawn_at("Dummy", 1e8, 0);
    oh_place_def def = oh_default_place_def();
    def.at = &(oh_vec3){0};
    /* Enough of them that a search goes by cells. */
    for (uint32_t i = 0; i < 100; i++) {
        def.level = ldexp(1, (int)i / 4);
        OK(oh_unit_place(world, placer, named("Ring"), &def, NULL));
    }
    for (int power = 24; power >= 0; power--) {
        OK(oh_unit_move(world, walker, &(oh_vec3){0, 0.99 * ldexp(1, power), 0}, NULL));
        ck_assert_uint_eq(stacks(walker, "Within"), 4 * (25 - (uint64_t)power));
    }
}
