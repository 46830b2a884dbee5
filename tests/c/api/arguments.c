/* Every call on a world, with each of its arguments spoiled in turn. */
#include "support.h"

#include <stdio.h>

typedef struct arguments {
    oh_world *world;
    oh_unit unit, other; /* The second may be zero. */
    oh_instance instance, arrow;
    oh_attribute attribute, pool;
    oh_tag tag, filter; /* `filter`, `pool_or_last`, `slot` and `any_skill` may be zero. */
    oh_attribute pool_or_last;
    oh_definition effect, item, ability, zone, definition;
    oh_unit_kind kind;
    oh_slot slot;
    oh_signal signal;
    oh_skill skill, any_skill;
    double number, amount; /* The second must not be negative. */
    oh_vec3 point;
    oh_time time;
    const char *part, *name;
    oh_field field, stagger, rounds, heat, power;
    oh_snapshot *snapshot;
} arguments;

#define HIT(...) oh_unit_damage(a->world, a->unit, 1, &(oh_hit_def){__VA_ARGS__}, NULL)
#define SPAWN(...) oh_unit_spawn(a->world, a->kind, &(oh_spawn_def){__VA_ARGS__}, NULL)

/* clang-format off */
#define CALLS(X)                                                                                                       \
    X(advance, oh_world_advance(a->world, a->time))                                                                    \
    X(force_rolls, oh_world_force_rolls(a->world, OH_ROLLS_FAIR))                                                      \
    X(reseed, oh_world_reseed(a->world, 2))                                                                            \
    X(reload, oh_world_reload(a->world, rules, NULL))                                                                  \
    X(snapshot, oh_world_snapshot(a->world, &a->snapshot))                                                             \
    X(restore, oh_world_restore(a->world, a->snapshot))                                                                \
    X(hash, oh_world_hash(a->world, NULL))                                                                             \
    X(subscribe, oh_world_subscribe(a->world, UINT32_MAX, true))                                                       \
    X(units, oh_world_units(a->world, NULL))                                                                           \
    X(placed, oh_world_placed(a->world, NULL, NULL))                                                                   \
    X(start, oh_world_start(a->world, a->name, NULL))                                                                  \
    X(spawn, oh_unit_spawn(a->world, a->kind, &(oh_spawn_def){.at = a->point, .level = a->number}, NULL))              \
    X(spawn_facing, SPAWN(.facing = a->point, .tags = &a->tag, .tag_count = 1))                                        \
    X(spawn_bases, SPAWN(.attributes = &(oh_attribute_value){a->attribute, a->number}, .attribute_count = 1))          \
    X(spawn_items, SPAWN(.items = &(oh_item_count){a->item, 1}, .item_count = 1))                                      \
    X(despawn, oh_unit_despawn(a->world, a->unit))                                                                     \
    X(revive, oh_unit_revive(a->world, a->unit, a->amount))                                                            \
    X(move, oh_unit_move(a->world, a->unit, &a->point, &(oh_vec3){0, 1, 0}))                                           \
    X(turn, oh_unit_move(a->world, a->unit, &(oh_vec3){0, 1, 0}, &a->point))                                           \
    X(walk, oh_unit_walk(a->world, a->unit, a->point))                                                                 \
    X(control, oh_unit_control(a->world, a->unit, true))                                                               \
    X(describe, oh_unit_describe(a->world, a->unit, NULL))                                                             \
    X(select, oh_unit_select(a->world, a->unit, &(oh_select_def){.cone = a->amount, .of = &a->point}, NULL))           \
    X(select_ray, oh_unit_select(a->world, a->unit, &(oh_select_def){.width = a->amount, .toward = &a->point}, NULL))  \
    X(select_some, oh_unit_select(a->world, a->unit, &(oh_select_def){.except = a->other, .hidden = a->filter}, NULL)) \
    X(get, oh_unit_get(a->world, a->unit, a->attribute, NULL))                                                         \
    X(base, oh_unit_base(a->world, a->unit, a->attribute, NULL))                                                       \
    X(set, oh_unit_set(a->world, a->unit, a->attribute, a->number))                                                    \
    X(change, oh_unit_change(a->world, a->unit, a->attribute, a->number))                                              \
    X(explain, oh_unit_explain(a->world, a->unit, a->attribute, NULL))                                                 \
    X(has, oh_unit_has(a->world, a->unit, a->tag, NULL))                                                               \
    X(has_exact, oh_unit_has_exact(a->world, a->unit, a->tag, NULL))                                                   \
    X(count, oh_unit_count(a->world, a->unit, a->tag, NULL))                                                           \
    X(add_tag, oh_unit_add_tag(a->world, a->unit, a->tag))                                                             \
    X(remove_tag, oh_unit_remove_tag(a->world, a->unit, a->tag))                                                       \
    X(damage, oh_unit_damage(a->world, a->unit, a->amount, NULL, NULL))                                                \
    X(damage_from, oh_unit_damage(a->world, a->unit, 1, &(oh_hit_def){.source = a->other, .proc = 1}, NULL))           \
    X(damage_tags, HIT(.proc = a->amount, .delay = a->time, .tags = &a->tag, .tag_count = 1))                          \
    X(damage_data, HIT(.pools = &a->pool, .pool_count = 1, .data = &a->stagger, .data_count = 1))                      \
    X(damage_part, HIT(.point = &a->point, .part = a->part))                                                           \
    X(damage_push, HIT(.knockback = &(oh_knockback_def){a->point, a->number, a->amount, a->time}))                     \
    X(damage_far, HIT(.falloff = &(oh_falloff_def){a->point, &(oh_curve_key){a->number, a->amount}, 1}))               \
    X(damage_all, oh_units_damage(a->world, (oh_units){&a->unit, 1}, a->amount, NULL, NULL))                           \
    X(heal, oh_unit_heal(a->world, a->unit, a->amount, &(oh_heal_def){a->other, a->pool_or_last, &a->tag, 1}, NULL))   \
    X(knockback, oh_unit_knockback(a->world, a->unit, a->other,                                                        \
                                   &(oh_knockback_def){a->point, a->number, a->amount, a->time}))                      \
    X(send, oh_unit_send(a->world, a->unit, a->signal, &(oh_send_def){&a->rounds, 1, a->time}))                        \
    X(cue, oh_unit_cue(a->world, a->unit, "Step", &a->tag, 1))                                                         \
    X(apply, oh_unit_apply(a->world, a->unit, a->effect, &(oh_apply_def){a->other, a->number, 9, &a->heat, 1, 1}, NULL)) \
    X(remove, oh_unit_remove(a->world, a->unit, a->effect, 1))                                                         \
    X(dispel, oh_unit_dispel(a->world, a->unit, a->tag))                                                               \
    X(give, oh_unit_give(a->world, a->unit, a->item, 1))                                                               \
    X(take, oh_unit_take(a->world, a->unit, a->item, 1))                                                               \
    X(find, oh_unit_find(a->world, a->unit, a->definition, NULL))                                                      \
    X(stacks, oh_unit_stacks(a->world, a->unit, a->definition, NULL))                                                  \
    X(instances, oh_unit_instances(a->world, a->unit, NULL))                                                           \
    X(pools, oh_unit_pools(a->world, a->unit, NULL, NULL))                                                             \
    X(tags, oh_unit_tags(a->world, a->unit, NULL, NULL))                                                               \
    X(abilities, oh_unit_abilities(a->world, a->unit, NULL, NULL))                                                     \
    X(hitboxes, oh_unit_hitboxes(a->world, a->unit, NULL, NULL))                                                       \
    X(fields, oh_instance_fields(a->world, a->instance, NULL, NULL))                                                   \
    X(describe_instance, oh_instance_describe(a->world, a->instance, NULL))                                            \
    X(remove_instance, oh_instance_remove(a->world, a->instance))                                                      \
    X(set_level, oh_instance_set_level(a->world, a->instance, a->number))                                              \
    X(extend, oh_instance_extend(a->world, a->instance, 1))                                                            \
    X(enable, oh_instance_enable(a->world, a->instance, false))                                                        \
    X(release_held, oh_instance_release_held(a->world, a->instance))                                                   \
    X(cancel_held, oh_instance_cancel_held(a->world, a->instance))                                                     \
    X(get_field, oh_instance_get(a->world, a->instance, "count", NULL))                                                \
    X(set_field, oh_instance_set(a->world, a->instance, &a->field))                                                    \
    X(set_unit, oh_instance_set(a->world, a->instance, &(oh_field){"home", .unit = a->other, .type = OH_FIELD_UNIT}))  \
    X(set_point, oh_instance_set(a->world, a->instance, &(oh_field){"home", .point = a->point, .type = OH_FIELD_POINT})) \
    X(grant, oh_unit_grant(a->world, a->unit, a->ability, a->slot))                                                    \
    X(revoke, oh_unit_revoke(a->world, a->unit, a->ability))                                                           \
    X(activate, oh_unit_activate(a->world, a->unit, a->skill, &(oh_cast_def){a->other, &a->point, &a->power, 1}))      \
    X(can_activate, oh_unit_can_activate(a->world, a->unit, a->skill, &(oh_cast_def){a->other, &a->point}))            \
    X(release, oh_unit_release(a->world, a->unit, a->skill))                                                           \
    X(aim, oh_unit_aim(a->world, a->unit, a->skill, &(oh_cast_def){a->other, &a->point}))                              \
    X(confirm, oh_unit_confirm(a->world, a->unit, a->skill))                                                           \
    X(can_confirm, oh_unit_can_confirm(a->world, a->unit, a->skill))                                                   \
    X(cancel, oh_unit_cancel(a->world, a->unit, a->any_skill))                                                         \
    X(cancel_tagged, oh_unit_cancel_tagged(a->world, a->unit, a->tag))                                                 \
    X(charges, oh_unit_charges(a->world, a->unit, a->skill, NULL))                                                     \
    X(cooldown_left, oh_unit_cooldown_left(a->world, a->unit, a->skill, NULL))                                         \
    X(recharge, oh_unit_recharge(a->world, a->unit, a->any_skill, a->amount))                                          \
    X(place, oh_unit_place(a->world, a->unit, a->zone,                                                                 \
                           &(oh_place_def){&a->point, NULL, a->other, a->number, &a->heat, 1}, NULL))                  \
    X(place_toward, oh_unit_place(a->world, a->unit, a->zone, &(oh_place_def){.toward = &a->point}, NULL))             \
    X(contact, oh_unit_contact(a->world, a->unit, a->unit, &a->point, a->part))                                        \
    X(contact_arrow, oh_instance_contact(a->world, a->arrow, a->unit, &a->point, a->part))
/* clang-format on */

#define DEFINE(name, call)                                                                                             \
    static oh_status call_##name(arguments *a)                                                                         \
    {                                                                                                                  \
        return call;                                                                                                   \
    }
CALLS(DEFINE)

/* A call's own text says which arguments it takes. */
#define TEXT(...) #__VA_ARGS__
#define LIST(name, call) {#name, TEXT(call), call_##name},
static const struct {
    const char *name, *text;
    oh_status (*make)(arguments *a);
} calls[] = {CALLS(LIST)};

static arguments sound;
static oh_unit gone;
static oh_instance ended;

static void prepare(void)
{
    gone = spawn("Dummy");
    ended = apply(gone, "Rage");
    OK(oh_unit_despawn(world, gone));
    sound = (arguments){world, spawn("Knight"), spawn_at("Dummy", 5, 0), .number = 1, .amount = 1, .time = 1};
    sound.instance = give(sound.unit, "Journal");
    OK(oh_unit_place(world, sound.other, named("Arrow"), NULL, &sound.arrow));
    OK(oh_unit_grant(world, sound.unit, named("Bow"), (oh_slot){0}));
    sound.attribute = attribute("Power");
    sound.pool = sound.pool_or_last = attribute("Mana");
    sound.tag = sound.filter = tag("Status.Stun");
    sound.effect = sound.definition = named("Burning");
    sound.item = named("Torch");
    sound.ability = named("Bow");
    sound.zone = named("Fire");
    sound.kind = oh_find_unit_kind(rules, "Dummy");
    sound.slot = oh_find_slot(rules, "Primary");
    sound.signal = oh_find_signal(rules, "Reloaded");
    sound.skill = sound.any_skill = skill("Bow");
    sound.part = "Head";
    sound.name = "Hunt";
    sound.field.name = "count";
    sound.stagger.name = "stagger";
    sound.rounds.name = "rounds";
    sound.heat.name = "heat";
    sound.power.name = "power";
}

static bool takes(const char *text, const char *member)
{
    size_t length = strlen(member);
    for (const char *use = text; (use = strstr(use, "a->")); use++)
        if (strncmp(use + 3, member, length) == 0 && strchr(",)}", use[3 + length]))
            return true;
    return false;
}

/* Each call that takes the member must give `expected`, say why, and leave no trace. */
static void check_calls(const char *member, arguments *spoiled, oh_status expected)
{
    uint64_t before = hash_of(world);
    oh_world_events(world);
    uint32_t tried = 0;
    for (uint32_t i = 0; i < COUNT(calls); i++) {
        if (!takes(calls[i].text, member))
            continue;
        tried++;
        oh_unit_cue(world, sound.unit, NULL, NULL, 0);
        oh_status status = calls[i].make(spoiled);
        const char *error = oh_world_last_error(spoiled->world);
        QUIETLY(status == expected && *error && !strstr(error, "cue's name"), "%s with a bad %s gives '%s': %s",
                calls[i].name, member, oh_status_name(status), error);
        QUIETLY(hash_of(world) == before && !oh_world_events(world).count, "%s with a bad %s leaves a trace",
                calls[i].name, member);
    }
    ck_assert_msg(tried, "no call takes %s", member);
}

#define SPOIL(member, value, expected)                                                                                 \
    do {                                                                                                               \
        arguments spoiled = sound;                                                                                     \
        spoiled.member = value;                                                                                        \
        check_calls(#member, &spoiled, expected);                                                                      \
    } while (0)

TEST(every_call_takes_sound_arguments_and_null_outputs)
{
    prepare();
    OK(oh_world_snapshot(world, &sound.snapshot));
    for (uint32_t i = 0; i < COUNT(calls); i++) {
        oh_status status = calls[i].make(&sound);
        bool needs_aiming = strstr(calls[i].name, "confirm");
        ck_assert_msg(status == (needs_aiming ? OH_REFUSED : OH_OK), "%s: %s", calls[i].name,
                      oh_world_last_error(world));
        OK(oh_world_restore(world, sound.snapshot));
    }
    oh_snapshot_destroy(sound.snapshot);
}

TEST(every_call_refuses_a_null_world)
{
    prepare();
    SPOIL(world, NULL, OH_BAD_ARGUMENT);
}

TEST(every_call_refuses_stale_and_made_up_handles)
{
    prepare();
    uint64_t ids[] = {gone.id, ended.id, 1, 1 << 24, sound.arrow.id + 1000, sound.tag.id, UINT64_MAX};
    for (uint32_t i = 0; i < COUNT(ids); i++) {
        SPOIL(unit, (oh_unit){ids[i]}, OH_STALE_HANDLE);
        SPOIL(other, (oh_unit){ids[i]}, OH_STALE_HANDLE);
        SPOIL(instance, (oh_instance){ids[i]}, OH_STALE_HANDLE);
        SPOIL(arrow, (oh_instance){ids[i]}, OH_STALE_HANDLE);
    }
    SPOIL(unit, (oh_unit){0}, OH_BAD_ARGUMENT);
    SPOIL(instance, (oh_instance){0}, OH_BAD_ARGUMENT);
    SPOIL(arrow, sound.instance, OH_BAD_ARGUMENT);
}

TEST(every_call_refuses_an_id_that_is_zero_made_up_or_of_another_kind)
{
    static const struct {
        const char *member;
        size_t offset;
        const char *fits; /* The members whose ids it may take, and "zero". */
    } ids[] = {
#define ID(member, fits) {#member, offsetof(arguments, member), " " #member " " fits " "}
        ID(attribute, "pool pool_or_last"),
        ID(pool, "pool_or_last"),
        ID(pool_or_last, "pool zero"),
        ID(tag, "filter"),
        ID(filter, "tag zero"),
        ID(effect, "definition zone"),
        ID(item, ""),
        ID(ability, "skill any_skill"),
        ID(zone, ""),
        ID(kind, ""),
        ID(slot, "zero"),
        ID(signal, ""),
        ID(definition, "effect item ability zone skill any_skill"),
        ID(skill, "ability slot any_skill"),
        ID(any_skill, "ability slot skill zero")};
    prepare();
    for (uint32_t i = 0; i < COUNT(ids); i++) {
        for (uint32_t j = 0; j < COUNT(ids) + 3; j++) {
            uint64_t id = (uint64_t[]){0, 1, UINT64_MAX}[j % 3];
            char word[32];
            (void)snprintf(word, sizeof word, " %s ", j < COUNT(ids) ? ids[j].member : id ? "made-up" : "zero");
            if (j < COUNT(ids))
                memcpy(&id, (char *)&sound + ids[j].offset, sizeof id);
            arguments spoiled = sound;
            memcpy((char *)&spoiled + ids[i].offset, &id, sizeof id);
            if (!strstr(ids[i].fits, word))
                check_calls(ids[i].member, &spoiled, OH_BAD_ARGUMENT);
        }
    }
}

TEST(every_call_refuses_numbers_out_of_range)
{
    prepare();
    double bad[] = {NAN, INFINITY, -INFINITY};
    for (uint32_t i = 0; i < COUNT(bad); i++) {
        SPOIL(number, bad[i], OH_BAD_ARGUMENT);
        SPOIL(point, ((oh_vec3){0, 0, bad[i]}), OH_BAD_ARGUMENT);
    }
    SPOIL(point, ((oh_vec3){1e300, 0, 0}), OH_BAD_ARGUMENT);
    SPOIL(amount, NAN, OH_BAD_ARGUMENT);
    SPOIL(amount, -1, OH_BAD_ARGUMENT);
    SPOIL(time, -1, OH_BAD_ARGUMENT);
    GIVES(OH_BAD_ARGUMENT, oh_unit_damage(world, sound.other, INFINITY, NULL, NULL));
    GIVES(OH_BAD_ARGUMENT, oh_world_advance(world, OH_FOREVER));
    GIVES(OH_BAD_ARGUMENT, oh_world_force_rolls(world, (oh_rolls)3));
    GIVES(OH_BAD_ARGUMENT, oh_unit_give(world, sound.unit, sound.item, UINT32_MAX));
    GIVES(OH_BAD_ARGUMENT, oh_unit_select(world, sound.unit, &(oh_select_def){.side = -1}, NULL));
    GIVES(OH_BAD_ARGUMENT, oh_unit_select(world, sound.unit, &(oh_select_def){.within = NAN}, NULL));
}

static oh_field spoiled_field(oh_field field, int way)
{
    oh_field ways[] = {{"misspelt"},
                       {NULL},
                       {field.name, NAN},
                       {field.name, .type = 99},
                       {field.name, .text = "text", .type = OH_FIELD_TEXT}};
    return ways[way];
}

TEST(every_call_refuses_unknown_names_and_bad_fields)
{
    prepare();
    SPOIL(part, "Tail", OH_BAD_ARGUMENT);
    SPOIL(name, "Knight", OH_BAD_ARGUMENT);
    SPOIL(name, NULL, OH_BAD_ARGUMENT);
    for (int way = 0; way < 5; way++) {
        SPOIL(field, spoiled_field(sound.field, way), OH_BAD_ARGUMENT);
        SPOIL(stagger, spoiled_field(sound.stagger, way), OH_BAD_ARGUMENT);
        SPOIL(rounds, spoiled_field(sound.rounds, way), OH_BAD_ARGUMENT);
        SPOIL(heat, spoiled_field(sound.heat, way), OH_BAD_ARGUMENT);
        SPOIL(power, spoiled_field(sound.power, way), OH_BAD_ARGUMENT);
    }
    GIVES(OH_BAD_ARGUMENT, oh_instance_get(world, sound.instance, NULL, NULL));
    GIVES(OH_BAD_ARGUMENT, oh_instance_get(world, sound.instance, "cuont", NULL));
    SAYS(oh_world_last_error(world), "did you mean 'count'?");
}

TEST(a_null_list_with_a_count_is_refused)
{
    prepare();
    const arguments *a = &sound;
    oh_status results[] = {HIT(.tag_count = 1),
                           HIT(.pool_count = 1),
                           HIT(.data_count = 1),
                           HIT(.falloff = &(oh_falloff_def){.key_count = 1}),
                           SPAWN(.tag_count = 1),
                           SPAWN(.item_count = 1),
                           SPAWN(.attribute_count = 1),
                           oh_units_damage(world, (oh_units){NULL, 1}, 1, NULL, NULL),
                           oh_unit_heal(world, a->unit, 1, &(oh_heal_def){.tag_count = 1}, NULL),
                           oh_unit_send(world, a->unit, a->signal, &(oh_send_def){.field_count = 1}),
                           oh_unit_cue(world, a->unit, "Step", NULL, 1),
                           oh_unit_apply(world, a->unit, a->effect, &(oh_apply_def){.state_count = 1}, NULL),
                           oh_unit_activate(world, a->unit, a->skill, &(oh_cast_def){.state_count = 1}),
                           oh_unit_place(world, a->unit, a->zone, &(oh_place_def){.state_count = 1}, NULL),
                           oh_instance_set(world, a->instance, NULL),
                           oh_world_snapshot(world, NULL),
                           oh_world_restore(world, NULL)};
    for (uint32_t i = 0; i < COUNT(results); i++)
        ck_assert_msg(results[i] == OH_BAD_ARGUMENT, "call %u gives '%s'", i, oh_status_name(results[i]));
}

static oh_bool call_back(void *user, oh_vec3 from, oh_vec3 to, oh_surface *surface)
{
    (void)from, (void)to, (void)surface;
    for (uint32_t i = 0; i < COUNT(calls); i++)
        ck_assert_msg(calls[i].make(&sound) == OH_BUSY, "%s works inside a callback", calls[i].name);
    ++*(int *)user;
    return false;
}

TEST(every_call_from_a_callback_is_refused_as_busy)
{
    int callbacks = 0;
    use_space((oh_space){.user = &callbacks, .trace = call_back});
    prepare();
    callbacks = 0;
    OK(oh_unit_knockback(world, sound.other, sound.unit, &(oh_knockback_def){.distance = 2}));
    ck_assert(callbacks == 1 && about(sound.other).at.x == 7);
}
