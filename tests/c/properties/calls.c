/* Random host calls. A name that the rules lack, or a unit that has gone, is passed like any other. */
#include "fight.h"

#include <math.h>

static const char *const kinds[] = {"U1", "U2", "U3", "U1", "U2", "UX"};
static const char *const effects[] = {"E1", "E2", "E3", "E4", "E5", "E5", "EX", "Instant"};
static const char *const items[] = {"I1", "I2", "I3", "I4", "IX", "EX"};
static const char *const abilities[] = {"A1", "A2", "A3", "AX"};
static const char *const skills[] = {"Primary", "Primary", "Secondary", "Secondary", "A1", "AX"};
static const char *const places[] = {"Z1", "Z2", "P1", "P2", "ZX"};
static const char *const stats[] = {"Luck",      "Might",  "Power",  "Armor", "Haste",
                                    "MaxHealth", "Health", "Shield", "Mana"};
static const char *const statuses[] = {"Status.Stun", "Status.Slow", "Status.Slow.Chill", "Status.Mark"};
static const char *const damage_tags[] = {"Damage.Fire", "Damage.Cold"};
static const char *const teams[] = {"red", "blue", "red", "blue", NULL};
static const oh_time times[] = {OH_SECOND / 10, OH_SECOND / 4, OH_SECOND / 3, OH_SECOND / 2, OH_SECOND};

typedef struct call {
    fight *fight;
    oh_world *world;
    const oh_rules *rules;
    dice *d;
    oh_unit unit, other;
    oh_vec3 point;
    uint32_t count;
    oh_time time;
    bool defaults; /* Pass no options. */
} call;

static const char *name_of_kind(const call *c, oh_kind kind, const char *usual)
{
    oh_definition_info info;
    uint32_t seen = 0;
    for (uint32_t i = 0; c->fight->any_rules && oh_rules_definition(c->rules, i, &info) == OH_OK; i++)
        if (info.kind == (int32_t)kind && !dice_below(c->d, ++seen))
            usual = info.name;
    return usual;
}

static oh_definition definition(const call *c, oh_kind kind, const char *name)
{
    name = name_of_kind(c, kind, name);
    fight_note(c->fight, "%c   %s\n", LINE_CALL, name);
    return oh_find_definition(c->rules, name);
}

static oh_status spawn(const call *c)
{
    oh_spawn_def def = oh_default_spawn_def();
    oh_item_count item = {definition(c, OH_KIND_ITEM, items[dice_below(c->d, 4)]), c->count};
    oh_attribute_value base = {oh_find_attribute(c->rules, "Might"), 10.0 * c->count};
    def.at = c->point;
    def.team = ONE_OF(c->d, teams);
    def.level = c->count;
    def.items = &item;
    def.item_count = dice_percent(c->d, 70) && item.item.id;
    def.attributes = &base;
    def.attribute_count = dice_percent(c->d, 20) && base.attribute.id;
    const char *kind = name_of_kind(c, OH_KIND_UNIT, ONE_OF(c->d, kinds));
    return oh_unit_spawn(c->world, oh_find_unit_kind(c->rules, kind), c->defaults ? NULL : &def, NULL);
}

static oh_status damage(const call *c)
{
    oh_tag tag = oh_find_tag(c->rules, ONE_OF(c->d, damage_tags));
    oh_knockback_def push = {.distance = 2, .duration = c->time};
    oh_hit_def def = oh_default_hit_def();
    def.source = dice_percent(c->d, 85) ? c->other : (oh_unit){0};
    def.tags = &tag;
    def.tag_count = dice_percent(c->d, 50) && tag.id;
    def.delay = dice_percent(c->d, 15) ? c->time : 0;
    def.knockback = dice_percent(c->d, 10) ? &push : NULL;
    def.crit = dice_percent(c->d, 10);
    double amount = dice_percent(c->d, 8) ? 500 : dice_between(c->d, 0, 40);
    oh_hit hits[2] = {0};
    oh_status status =
        dice_percent(c->d, 80)
            ? oh_unit_damage(c->world, c->unit, amount, c->defaults ? NULL : &def, hits)
            : oh_units_damage(c->world, (oh_units){(oh_unit[]){c->unit, c->other}, 2}, amount, &def, hits);
    for (const oh_hit *hit = hits; hit < hits + COUNT(hits); hit++) {
        fight_note(c->fight, "%c   base %.17g outgoing %.17g amount %.17g dealt %.17g flags %x\n", LINE_CALL, hit->base,
                   hit->outgoing, hit->amount, hit->dealt, hit->flags);
        if (hit->term_count)
            require_hit_adds_up(hit->terms, hit->term_count, hit->amount, hit->dealt);
    }
    return status;
}

static oh_status heal(const call *c)
{
    return oh_unit_heal(c->world, c->unit, 25.0 * c->count, &(oh_heal_def){.source = c->other}, NULL);
}

static oh_status apply(const call *c)
{
    oh_apply_def def = oh_default_apply_def();
    def.source = dice_percent(c->d, 85) ? c->other : (oh_unit){0};
    def.level = c->count;
    def.stacks = dice_percent(c->d, 20) ? 2 : 1;
    def.duration = dice_percent(c->d, 15) ? 3 * c->time : OH_OWN_DURATION;
    return oh_unit_apply(c->world, c->unit, definition(c, OH_KIND_EFFECT, ONE_OF(c->d, effects)),
                         c->defaults ? NULL : &def, NULL);
}

static oh_status take_away(const call *c)
{
    switch (dice_below(c->d, 4)) {
    case 0:
        return oh_unit_remove(c->world, c->unit, definition(c, OH_KIND_EFFECT, ONE_OF(c->d, effects)), c->count);
    case 1:
        return oh_unit_dispel(c->world, c->unit, oh_find_tag(c->rules, "Kind.Buff"));
    case 2:
        return oh_unit_revoke(c->world, c->unit, definition(c, OH_KIND_ABILITY, ONE_OF(c->d, abilities)));
    default:
        return oh_unit_take(c->world, c->unit, definition(c, OH_KIND_ITEM, ONE_OF(c->d, items)), c->count);
    }
}

static oh_status give(const call *c)
{
    if (dice_percent(c->d, 70))
        return oh_unit_give(c->world, c->unit, definition(c, OH_KIND_ITEM, ONE_OF(c->d, items)), c->count);
    oh_slot slot = oh_find_slot(c->rules, ONE_OF(c->d, skills));
    return oh_unit_grant(c->world, c->unit, definition(c, OH_KIND_ABILITY, ONE_OF(c->d, abilities)), slot);
}

static oh_status alter(const call *c)
{
    oh_attribute stat = oh_find_attribute(c->rules, ONE_OF(c->d, stats));
    oh_tag status = oh_find_tag(c->rules, ONE_OF(c->d, statuses));
    switch (dice_below(c->d, 4)) {
    case 0:
        return oh_unit_set(c->world, c->unit, stat, 15.0 * (c->count - 1));
    case 1:
        return oh_unit_change(c->world, c->unit, stat, dice_between(c->d, -10, 10));
    case 2:
        return oh_unit_add_tag(c->world, c->unit, status);
    default:
        return oh_unit_remove_tag(c->world, c->unit, status);
    }
}

static oh_status activate(const call *c)
{
    oh_cast_def def = {.target = c->other, .at = dice_percent(c->d, 50) ? &c->point : NULL};
    const char *skill = ONE_OF(c->d, skills);
    skill = oh_find_skill(c->rules, skill).id ? skill : name_of_kind(c, OH_KIND_ABILITY, skill);
    return oh_unit_activate(c->world, c->unit, oh_find_skill(c->rules, skill), &def);
}

static oh_status steer_cast(const call *c)
{
    oh_skill skill = oh_find_skill(c->rules, ONE_OF(c->d, skills));
    switch (dice_below(c->d, 6)) {
    case 0:
        return oh_unit_release(c->world, c->unit, skill);
    case 1:
        return oh_unit_confirm(c->world, c->unit, skill);
    case 2:
        return oh_unit_aim(c->world, c->unit, skill, &(oh_cast_def){.target = c->other, .at = &c->point});
    case 3:
        return oh_unit_cancel(c->world, c->unit, skill);
    case 4:
        return oh_unit_contact(c->world, c->unit, c->other, NULL, "Head");
    default:
        return oh_unit_recharge(c->world, c->unit, skill, c->count == 1 ? INFINITY : 0.4);
    }
}

static oh_status send(const call *c)
{
    oh_field who = {.name = "who", .type = OH_FIELD_UNIT, .unit = c->other};
    oh_send_def def = {&who, 1, dice_percent(c->d, 40) ? c->time : 0};
    return oh_unit_send(c->world, c->unit, oh_find_signal(c->rules, c->count == 1 ? "Pong" : "Ping"), &def);
}

static oh_status place(const call *c)
{
    oh_place_def def = oh_default_place_def();
    def.target = c->other;
    def.at = dice_percent(c->d, 40) ? &c->point : NULL;
    oh_kind kind = c->count == 1 ? OH_KIND_ZONE : OH_KIND_PROJECTILE;
    return oh_unit_place(c->world, c->unit, definition(c, kind, ONE_OF(c->d, places)), &def, NULL);
}

static oh_status move(const call *c)
{
    switch (dice_below(c->d, 5)) {
    case 0:
        return oh_unit_walk(c->world, c->unit, c->count == 1 ? c->point : (oh_vec3){0});
    case 1:
        return oh_unit_knockback(c->world, c->unit, c->other,
                                 &(oh_knockback_def){.distance = 3, .height = 1, .duration = c->time});
    case 2:
        return oh_unit_control(c->world, c->unit, c->count == 1);
    default:
        return oh_unit_move(c->world, c->unit, &c->point, c->count == 1 ? &c->point : NULL);
    }
}

static oh_status touch_instance(const call *c)
{
    oh_instances held = {0};
    oh_status status = oh_unit_instances(c->world, c->unit, &held);
    if (!held.count)
        return status;
    oh_instance instance = held.items[dice_below(c->d, held.count)];
    oh_instance_info info = {.name = ""};
    oh_instance_describe(c->world, instance, &info);
    uint32_t choice = dice_below(c->d, 7);
    fight_note(c->fight, "%c   %s, call %u\n", LINE_CALL, info.name, choice);
    switch (choice) {
    case 0:
        return oh_instance_remove(c->world, instance);
    case 1:
        return oh_instance_set_level(c->world, instance, c->count);
    case 2:
        return oh_instance_extend(c->world, instance, c->count == 1 ? -c->time : c->time);
    case 3:
        return oh_instance_enable(c->world, instance, !info.active);
    case 4:
        return oh_instance_release_held(c->world, instance);
    case 5:
        return oh_instance_cancel_held(c->world, instance);
    default:
        return oh_instance_set(c->world, instance, &(oh_field){.name = "who", .type = OH_FIELD_UNIT, .unit = c->other});
    }
}

static oh_status revive(const call *c)
{
    return oh_unit_revive(c->world, c->unit, 1.0 / c->count);
}

static oh_status despawn(const call *c)
{
    return oh_unit_despawn(c->world, c->unit);
}

static oh_status start(const call *c)
{
    return oh_world_start(c->world, name_of_kind(c, OH_KIND_ENCOUNTER, "Wave"), NULL);
}

void remember_units(fight *f)
{
    oh_units present;
    MUST(oh_world_units(f->world, &present));
    host *h = &f->host;
    for (uint32_t i = 0; i < present.count && h->unit_count < MOST_UNITS; i++)
        if (!h->unit_count || oh_unit_number(present.items[i]) > oh_unit_number(h->units[h->unit_count - 1]))
            h->units[h->unit_count++] = present.items[i];
}

/* Mostly one that exists. */
static oh_unit some_unit(fight *f, dice *d)
{
    oh_units present = {0};
    f->starved |= oh_world_units(f->world, &present) == OH_OUT_OF_MEMORY;
    if (present.count && dice_percent(d, 94))
        return present.items[dice_below(d, present.count)];
    return f->host.unit_count ? f->host.units[dice_below(d, f->host.unit_count)] : (oh_unit){0};
}

oh_status fight_call(fight *f, dice *d)
{
#define CALL(function, share)                                                                                          \
    {                                                                                                                  \
#function, function, share                                                                                     \
    }
    static const struct {
        const char *name;
        oh_status (*make)(const call *c);
        uint32_t percent;
    } calls[] = {CALL(spawn, 4),     CALL(damage, 20),   CALL(heal, 3),           CALL(apply, 20),
                 CALL(take_away, 4), CALL(give, 6),      CALL(alter, 7),          CALL(send, 3),
                 CALL(place, 6),     CALL(activate, 10), CALL(steer_cast, 3),     CALL(move, 4),
                 CALL(revive, 3),    CALL(despawn, 2),   CALL(touch_instance, 4), CALL(start, 1)};
    enum { OPENING_SPAWNS = 4 };
    uint32_t chosen = 0;
    for (uint32_t left = f->host.turn < OPENING_SPAWNS ? 0 : dice_below(d, 100); left >= calls[chosen].percent;)
        left -= calls[chosen++].percent;
    call c = {f, f->world, oh_world_rules(f->world), d};
    c.unit = some_unit(f, d);
    c.other = some_unit(f, d);
    c.point.x = dice_between(d, -5, 5);
    c.point.y = dice_between(d, -5, 5);
    c.count = 1 + dice_below(d, 3);
    c.time = ONE_OF(d, times);
    c.defaults = dice_percent(d, 15);
    fight_note(f, "%c turn %u: %s on %llu, with %llu\n", LINE_CALL, f->host.turn, calls[chosen].name,
               (unsigned long long)oh_unit_number(c.unit), (unsigned long long)oh_unit_number(c.other));
    oh_status status = calls[chosen].make(&c);
    fight_note(f, "%c   %s %s\n", LINE_CALL, oh_status_name(status), status ? oh_world_last_error(f->world) : "");
    return f->starved ? OH_OUT_OF_MEMORY : status;
}
