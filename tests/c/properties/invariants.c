/* What must hold in any world, worked out here from the language's definitions and the public calls alone. */
#include "fight.h"

#include <math.h>
#include <string.h>

static bool near(double a, double b, double scale)
{
    return fabs(a - b) <= 1e-9 * fmax(1, fmax(scale, fmax(fabs(a), fabs(b))));
}

typedef struct sums {
    double start, add, increase, divisor, multiply, summed, add_final, largest;
} sums;

/* The grammar has one bucket that sums. */
static void take_term(sums *s, const oh_term *term)
{
    if (term->state == OH_TERM_LOST || term->state == OH_TERM_OFF)
        return;
    s->largest = fmax(s->largest, fmax(fabs(term->value), fabs(term->total)));
    s->add += term->kind == OH_TERM_ADD ? term->value : 0;
    s->increase += term->kind == OH_TERM_INCREASE ? term->value : 0;
    s->divisor += term->kind == OH_TERM_DIVISOR ? term->value : 0;
    s->add_final += term->kind == OH_TERM_ADD_FINAL ? term->value : 0;
    if (term->state == OH_TERM_SUMMED)
        s->summed += term->value - 1;
    else if (term->kind == OH_TERM_MULTIPLY || term->kind == OH_TERM_FALLOFF)
        s->multiply *= term->value;
}

static double result_of(const sums *s)
{
    return (s->start + s->add) * fmax(0, 1 + s->increase) / (1 + s->divisor) * s->multiply * (1 + s->summed) +
           s->add_final;
}

static void restart(sums *s, double value)
{
    *s = (sums){.start = fmax(value, 0), .multiply = 1, .largest = s->largest};
}

void require_hit_adds_up(const oh_term *terms, uint32_t count, double amount, double dealt)
{
    REQUIRE(terms->kind == OH_TERM_BASE, "a hit's terms start with '%s'", oh_term_kind_name((oh_term_kind)terms->kind));
    sums s = {.start = terms->value, .multiply = 1};
    double lost = 0;
    bool incoming = false;
    for (const oh_term *term = terms; term < terms + count; term++) {
        if (!incoming && term->kind != OH_TERM_BASE && strcmp(term->stage, "ModifyIncomingDamage") == 0) {
            incoming = true;
            restart(&s, result_of(&s));
        }
        take_term(&s, term);
        if (term->kind == OH_TERM_SET)
            restart(&s, term->value);
        if (term->kind == OH_TERM_ABSORB)
            restart(&s, result_of(&s) - term->value);
        lost += term->kind == OH_TERM_ABSORB || term->kind == OH_TERM_DRAIN ? term->value : 0;
    }
    double expected = fmax(0, result_of(&s));
    REQUIRE(near(expected, amount, s.largest), "a hit of %.17g has terms that make %.17g", amount, expected);
    REQUIRE(near(terms[count - 1].total, amount, s.largest), "a hit of %.17g has a last total of %.17g", amount,
            terms[count - 1].total);
    REQUIRE(near(lost, dealt, 0), "a hit dealt %.17g, but its pools' terms make %.17g", dealt, lost);
}

/* The value, once its explanation is seen to make it. */
static double explained(oh_world *world, oh_unit unit, const char *name)
{
    oh_attribute attribute = oh_find_attribute(oh_world_rules(world), name);
    double value;
    oh_explanation explanation;
    MUST(oh_unit_get(world, unit, attribute, &value));
    MUST(oh_unit_explain(world, unit, attribute, &explanation));
    sums s = {.start = explanation.terms->value, .multiply = 1};
    const oh_term *override = NULL;
    const oh_term *bound = NULL;
    for (const oh_term *term = explanation.terms; term < explanation.terms + explanation.term_count; term++) {
        take_term(&s, term);
        override = term->kind == OH_TERM_OVERRIDE && term->state == OH_TERM_COUNTED ? term : override;
        bound = term->kind == OH_TERM_BOUND ? term : bound;
    }
    double unbounded = override ? override->value : result_of(&s);
    REQUIRE(isfinite(value) && explanation.value == value && near(bound ? bound->value : unbounded, value, s.largest),
            "%s of unit %llu is %.17g, but its terms make %.17g", name, (unsigned long long)oh_unit_number(unit), value,
            unbounded);
    return value;
}

static double within(oh_world *world, oh_unit unit, const char *name, double low, double high)
{
    double value = explained(world, unit, name);
    REQUIRE(value >= low && value <= high, "%s of unit %llu is %.17g, outside %.17g to %.17g", name,
            (unsigned long long)oh_unit_number(unit), value, low, high);
    return value;
}

static void require_own_instances(oh_world *world, oh_unit unit, bool exists)
{
    oh_instances held;
    MUST(oh_unit_instances(world, unit, &held));
    for (uint32_t i = 0; i < held.count; i++) {
        oh_instance_info info;
        MUST(oh_instance_describe(world, held.items[i], &info));
        REQUIRE(info.owner.id == unit.id && (exists || info.kind == OH_KIND_ZONE || info.kind == OH_KIND_PROJECTILE),
                "%s should not be on unit %llu", info.name, (unsigned long long)oh_unit_number(unit));
    }
}

void require_sound_units(fight *f)
{
    static const char *const tags[] = {"Status.Stun", "Status.Slow.Chill", "Status.Mark"};
    require_sound_world(f->world);
    for (const oh_unit *unit = f->host.units; unit < f->host.units + f->host.unit_count; unit++) {
        oh_unit_info info;
        if (oh_unit_describe(f->world, *unit, &info) == OH_STALE_HANDLE)
            continue;
        require_own_instances(f->world, *unit, info.exists);
        if (!info.exists)
            continue;
        for (uint32_t i = 0; i < COUNT(tags); i++)
            require_tags_counted(f->world, *unit, tags[i]);
        double might = within(f->world, *unit, "Might", 0, INFINITY);
        double health = within(f->world, *unit, "Health", 0, within(f->world, *unit, "MaxHealth", 1, INFINITY));
        within(f->world, *unit, "Shield", 0, might);
        within(f->world, *unit, "Mana", 0, 50);
        within(f->world, *unit, "Armor", -5, might + 10);
        within(f->world, *unit, "Haste", 0.25, 4);
        explained(f->world, *unit, "Power");
        explained(f->world, *unit, "Luck");
        REQUIRE(health > 0 || !info.alive, "unit %llu lives with no Health", (unsigned long long)oh_unit_number(*unit));
    }
}

static void require_same_values(oh_world *world, oh_world *rebuilt, oh_unit unit)
{
    const oh_rules *rules = oh_world_rules(world);
    oh_declaration_info info;
    for (uint32_t i = 0; oh_rules_attribute(rules, i, &info) == OH_OK; i++) {
        double kept;
        double fresh;
        MUST(oh_unit_get(world, unit, oh_find_attribute(rules, info.name), &kept));
        MUST(oh_unit_get(rebuilt, unit, oh_find_attribute(rules, info.name), &fresh));
        REQUIRE(kept == fresh, "%s of unit %llu is %.17g, but %.17g when worked out afresh", info.name,
                (unsigned long long)oh_unit_number(unit), kept, fresh);
    }
}

void require_same_when_rebuilt(fight *f)
{
    oh_bytes *save;
    oh_world *rebuilt = oh_world_create(oh_world_rules(f->world), NULL);
    MUST(oh_world_save(f->world, &save));
    MUST(oh_world_load(rebuilt, save->data, save->size, NULL));
    oh_bytes_destroy(save);
    for (const oh_unit *unit = f->host.units; unit < f->host.units + f->host.unit_count; unit++) {
        oh_status status = oh_unit_describe(f->world, *unit, NULL);
        REQUIRE(oh_unit_describe(rebuilt, *unit, NULL) == status, "unit %llu outlives its last use",
                (unsigned long long)oh_unit_number(*unit));
        if (status == OH_OK)
            require_same_values(f->world, rebuilt, *unit);
    }
    oh_world_destroy(rebuilt);
}

/* Rules may spawn more as things end, so it takes several rounds. Returns whether anything happened. */
static bool clear_world(fight *f)
{
    oh_units present;
    for (uint32_t i = 0; i < MOST_UNITS && oh_world_units(f->world, &present) == OH_OK && present.count; i++)
        MUST(oh_unit_despawn(f->world, present.items[0]));
    MUST(oh_world_advance(f->world, 7 * OH_SECOND));
    return fight_poll(f) > 0;
}

void require_nothing_lingers(fight *f)
{
    bool busy = true;
    MUST(oh_world_subscribe(f->world, OH_ALL_EVENTS, false));
    for (int round = 0; round < 3 && busy; round++)
        busy = clear_world(f);
    if (busy) {
        /* A zone that makes its own successor would never end. */
        oh_rules *none;
        MUST(
            oh_rules_load(&(oh_rules_def){.sources = &(oh_source){"none.lua", "", 0}, .source_count = 1}, &none, NULL));
        MUST(oh_world_reload(f->world, none, NULL));
        oh_rules_release(none);
        clear_world(f);
    }
    for (uint32_t i = 0; i < f->host.unit_count; i++)
        REQUIRE(oh_unit_describe(f->world, f->host.units[i], NULL) == OH_STALE_HANDLE,
                "unit %llu stays, though nothing refers to it", (unsigned long long)oh_unit_number(f->host.units[i]));
}
