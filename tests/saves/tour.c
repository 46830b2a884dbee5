/* A fight that makes every call, and leaves something in every part of a save. */
#include "support.h"

#include <math.h>
#include <stdlib.h>

#define NAMED(kind, name) oh_find_##kind(oh_world_rules(t->world), name)
#define DEFINITION(name) NAMED(definition, name)
#define UNIT_FIELD(key, handle) ((oh_field){.name = (key), .type = OH_FIELD_UNIT, .unit = (handle)})

/* The host's space has a wall at x = 5.5, a floor that slopes, and a pillar. It thinks that only three units exist. */
static oh_unit known[3];

static uint32_t overlap(void *user, oh_vec3 centre, double radius, oh_unit *units, uint32_t capacity)
{
    (void)user, (void)centre, (void)radius;
    for (uint32_t i = 0; i < COUNT(known) && i < capacity; i++)
        units[i] = known[i];
    return COUNT(known);
}

static oh_bool trace(void *user, oh_vec3 from, oh_vec3 to, oh_surface *surface)
{
    (void)user;
    *surface = (oh_surface){{5.5, from.y, from.z}, {from.x < 5.5 ? -1 : 1, 0, 0}};
    return (from.x < 5.5) != (to.x < 5.5);
}

static oh_bool ground(void *user, oh_vec3 at, oh_surface *surface)
{
    (void)user;
    *surface = (oh_surface){{at.x, at.y, at.x / 64}, {0, 0, 1}};
    return true;
}

static oh_bool has_room(void *user, oh_vec3 at, double radius, double height)
{
    (void)user, (void)radius, (void)height;
    return at.y < 8;
}

tour tour_create(bool space, const oh_allocator *allocator)
{
    oh_world_def def = {.seed = 7, .explain = true, .allocator = allocator ? *allocator : (oh_allocator){0}};
    if (space)
        def.space = (oh_space){NULL, overlap, trace, ground, has_room};
    oh_rules *rules = fixture_rules(NULL);
    tour t = {oh_world_create(rules, &def)};
    oh_rules_release(rules);
    return t;
}

static void frames(const tour *t, int count)
{
    for (int i = 0; i < count; i++)
        MUST(oh_world_advance(t->world, OH_SECOND / 10));
}

static oh_instance held(const tour *t, oh_unit unit, const char *name)
{
    oh_instance instance;
    MUST(oh_unit_find(t->world, unit, DEFINITION(name), &instance));
    return instance;
}

static void gather(tour *t)
{
    oh_world *w = t->world;
    oh_spawn_def def = oh_default_spawn_def();
    def.team = "Heroes";
    def.level = 3;
    def.facing = (oh_vec3){3, 1, 0};
    def.attributes = &(oh_attribute_value){NAMED(attribute, "Might"), 12.5};
    def.items = &(oh_item_count){DEFINITION("Torch"), 2};
    def.tags = (oh_tag[]){NAMED(tag, "Status.Marked")};
    def.attribute_count = def.item_count = def.tag_count = 1;
    known[0] = known[1] = known[2] = (oh_unit){0};
    MUST(oh_unit_spawn(w, NAMED(unit_kind, "Hero"), &def, &t->hero));
    MUST(oh_unit_spawn(w, NAMED(unit_kind, "Hero"), NULL, &t->foe));
    MUST(oh_unit_move(w, t->foe, &(oh_vec3){1.5, 0.25, 0}, &(oh_vec3){-1, 0.1, 0}));
    known[0] = t->hero;
    known[1] = t->foe;
    MUST(oh_world_start(w, "Raid", NULL));
    MUST(oh_world_start(w, "Parley", NULL));
    oh_units units;
    MUST(oh_world_units(w, &units));
    known[2] = units.items[2];
}

static void keep_a_diary(const tour *t)
{
    oh_world *w = t->world;
    oh_unit ghost;
    MUST(oh_unit_spawn(w, NAMED(unit_kind, "Imp"), NULL, &ghost));
    MUST(oh_unit_add_tag(w, ghost, NAMED(tag, "Status.Marked")));
    oh_field state[] = {{.name = "count", .number = 0.1},
                        {.name = "sure", .type = OH_FIELD_BOOLEAN, .number = 1},
                        {.name = "word", .type = OH_FIELD_TEXT, .text = "caf\xc3\xa9 \"1\"\n"},
                        {.name = "where", .type = OH_FIELD_POINT, .point = {1, -2, 3}},
                        UNIT_FIELD("who", ghost)};
    oh_apply_def def = oh_default_apply_def();
    def.state = state;
    def.state_count = COUNT(state);
    MUST(oh_unit_apply(w, t->hero, DEFINITION("Diary"), &def, NULL));
    oh_field ringer = UNIT_FIELD("ringer", t->foe);
    MUST(oh_unit_send(w, t->hero, NAMED(signal, "Bell"), &(oh_send_def){&ringer, 1}));
    MUST(oh_unit_send(w, t->hero, NAMED(signal, "Bell"), &(oh_send_def){&ringer, 1, 5 * OH_SECOND}));
    MUST(oh_unit_despawn(w, ghost));
}

static void strike_blows(const tour *t)
{
    oh_world *w = t->world;
    oh_field data[] = {{.name = "stagger", .number = 2}, UNIT_FIELD("witness", t->hero)};
    oh_knockback_def push = {{0, 1, 0}, 2, 0.5, 4 * OH_SECOND, "Shove"};
    oh_hit_def def = {.source = t->hero,
                      .proc = 0.9,
                      .delay = 3 * OH_SECOND,
                      .tags = (oh_tag[]){NAMED(tag, "Damage.Fire")},
                      .pools = (oh_attribute[]){NAMED(attribute, "Mana"), NAMED(attribute, "Health")},
                      .data = data,
                      .knockback = &push,
                      .falloff = &(oh_falloff_def){{0, 0, 1}, (oh_curve_key[]){{0, 1}, {9.5, 0.5}}, 2},
                      .point = &(oh_vec3){1, 0, 1},
                      .part = "Head",
                      .tag_count = 1,
                      .pool_count = 2,
                      .data_count = 2,
                      .crit = true,
                      .bonuses = true};
    MUST(oh_units_damage(w, (oh_units){(oh_unit[]){t->foe, known[2]}, 2}, 80, &def, NULL));
    MUST(oh_unit_damage(w, t->foe, 11, &(oh_hit_def){.source = t->hero, .proc = 1}, NULL));
    MUST(oh_unit_knockback(w, t->hero, t->foe, &push));
    oh_apply_def burn = {.source = t->foe, .level = 2, .duration = 7 * OH_SECOND, .stacks = 2};
    MUST(oh_unit_apply(w, t->hero, DEFINITION("Burn"), &burn, NULL));
    frames(t, 3);
    MUST(oh_unit_apply(w, t->hero, DEFINITION("Burn"), &burn, NULL));
    MUST(oh_unit_add_tag(w, t->hero, NAMED(tag, "Status.Calm")));
    for (int i = 0; i < 2; i++)
        MUST(oh_unit_apply(w, t->hero, DEFINITION("Stasis"), NULL, NULL));
    MUST(oh_unit_damage(w, t->hero, 5, NULL, NULL));
}

void tour_first_half(tour *t)
{
    gather(t);
    oh_world *w = t->world;
    keep_a_diary(t);
    MUST(oh_unit_change(w, t->foe, NAMED(attribute, "Might"), -1.25));
    MUST(oh_unit_set(w, t->foe, NAMED(attribute, "Mana"), 20));
    MUST(oh_unit_apply(w, t->foe, DEFINITION("Giant"), NULL, NULL));
    oh_field power = {.name = "power", .number = 3};
    MUST(oh_unit_activate(w, t->hero, NAMED(skill, "Primary"), &(oh_cast_def){t->foe, NULL, &power, 1}));
    MUST(oh_unit_place(w, t->foe, DEFINITION("Hearth"), NULL, NULL));
    oh_field sting = {.name = "sting", .number = 6};
    oh_place_def dart = {&(oh_vec3){-4, 0, 0.25}, &(oh_vec3){0, 0, 0.25}, t->foe, 2, &sting, 1};
    MUST(oh_unit_place(w, t->hero, DEFINITION("Dart"), &dart, NULL));
    MUST(oh_instance_contact(w, held(t, t->hero, "Dart"), known[2], &(oh_vec3){-3, 0, 0}, NULL));
    MUST(oh_unit_grant(w, t->foe, DEFINITION("Call"), NAMED(slot, "Secondary")));
    MUST(oh_unit_activate(w, t->hero, NAMED(skill, "Lob"), &(oh_cast_def){.at = &(oh_vec3){2, 9, 0}}));
    frames(t, 4);
    strike_blows(t);
    MUST(oh_unit_move(w, t->foe, &(oh_vec3){4.75, -1, 0}, NULL));
    MUST(oh_unit_walk(w, t->foe, (oh_vec3){2, -1, 0}));
    MUST(oh_unit_control(w, t->foe, true));
    frames(t, 4);
}

static void handle_casts(const tour *t)
{
    oh_world *w = t->world;
    oh_skill lob = NAMED(skill, "Secondary");
    oh_unit_confirm(w, t->hero, lob); /* The host's pillar refuses it. */
    MUST(oh_unit_aim(w, t->hero, lob, &(oh_cast_def){.at = &(oh_vec3){-6, 2, 0}}));
    oh_unit_confirm(w, t->hero, lob);
    MUST(oh_unit_contact(w, t->hero, known[2], &(oh_vec3){1, 1, 1}, NULL));
    MUST(oh_unit_activate(w, t->foe, NAMED(skill, "Call"), NULL));
    frames(t, 5);
    MUST(oh_unit_release(w, t->foe, NAMED(skill, "Call")));
    REQUIRE(oh_unit_activate(w, t->foe, NAMED(skill, "Call"), NULL) == OH_REFUSED, "it has no cooldown");
    MUST(oh_unit_recharge(w, t->foe, NAMED(skill, "Call"), 0.25));
    MUST(oh_unit_cancel_tagged(w, t->hero, NAMED(tag, "Skill.Slow")));
    MUST(oh_unit_activate(w, t->hero, NAMED(skill, "Primary"), NULL));
    MUST(oh_unit_cancel(w, t->hero, (oh_skill){0}));
    MUST(oh_unit_recharge(w, t->hero, (oh_skill){0}, INFINITY));
    MUST(oh_unit_revoke(w, t->foe, DEFINITION("Call")));
}

static void handle_instances(const tour *t)
{
    oh_world *w = t->world;
    oh_instances all;
    MUST(oh_unit_instances(w, t->hero, &all));
    oh_instance later = {0};
    for (uint32_t i = 0; i < all.count; i++) {
        oh_instance_info info;
        MUST(oh_instance_describe(w, all.items[i], &info));
        later = DEFINITION(info.name).id == DEFINITION("Stasis").id ? all.items[i] : later;
    }
    MUST(oh_instance_release_held(w, held(t, t->hero, "Stasis")));
    MUST(oh_instance_cancel_held(w, later));
    MUST(oh_instance_remove(w, later));
    MUST(oh_instance_extend(w, held(t, t->hero, "Stasis"), -17 * OH_SECOND));
    MUST(oh_instance_set_level(w, held(t, t->hero, "Burn"), 4.5));
    MUST(oh_instance_enable(w, held(t, t->foe, "Giant"), false));
    MUST(oh_instance_set(w, held(t, t->hero, "Diary"), &(oh_field){.name = "count", .number = 1e-7}));
}

void tour_second_half(tour *t)
{
    oh_world *w = t->world;
    handle_casts(t);
    handle_instances(t);
    MUST(oh_unit_remove_tag(w, t->hero, NAMED(tag, "Status.Calm")));
    MUST(oh_world_force_rolls(w, OH_ROLLS_SUCCEED));
    frames(t, 30);
    MUST(oh_world_force_rolls(w, OH_ROLLS_FAIR));
    MUST(oh_world_reseed(w, UINT64_MAX - 5));
    MUST(oh_unit_remove(w, t->hero, DEFINITION("Burn"), 1));
    MUST(oh_unit_dispel(w, t->foe, NAMED(tag, "Kind.Curse")));
    MUST(oh_unit_remove(w, t->foe, DEFINITION("Giant"), OH_ALL_STACKS));
    MUST(oh_unit_give(w, t->foe, DEFINITION("Charm"), 4));
    MUST(oh_unit_take(w, t->foe, DEFINITION("Charm"), 2));
    MUST(oh_unit_cue(w, t->foe, "Wave", (oh_tag[]){NAMED(tag, "Damage.Fire")}, 1));
    MUST(oh_unit_damage(w, t->foe, 5000, NULL, NULL));
    MUST(oh_unit_revive(w, t->foe, 0.5));
    oh_heal_def heal = {t->hero, NAMED(attribute, "Health"), (oh_tag[]){NAMED(tag, "Damage.Fire")}, 1};
    MUST(oh_unit_heal(w, t->foe, 33, &heal, NULL));
    MUST(oh_world_advance(w, 6 * OH_SECOND + 1));
}

void tour_detours(tour *t)
{
    oh_world *w = t->world;
    oh_snapshot *snapshot = NULL;
    MUST(oh_world_snapshot(w, &snapshot));
    frames(t, 5);
    file save = save_of(w);
    reload(w, fixture_rules("effect 'Burn' { duration = 2, period = 0.25, OnTick = self.owner:damage(9) }"));
    MUST(oh_unit_apply(w, t->foe, DEFINITION("Burn"), NULL, NULL));
    frames(t, 5);
    MUST(oh_world_restore(w, snapshot));
    frames(t, 3);
    MUST(oh_world_load(w, save.data, save.size, NULL));
    MUST(oh_unit_apply(w, t->foe, DEFINITION("Burn"), NULL, NULL));
    frames(t, 8);
    oh_snapshot_destroy(snapshot);
    free(save.data);
}
