/* A model that owes nothing to the engine's explanations. The script gives the random effects, items and abilities
 * modifiers, tags and rules that are known here, so that what they come to follows from a unit's instances alone. */
#include "fight.h"

#include <math.h>
#include <string.h>

/* A definition's weight is the last letter of its name, modulo 7. Those of weight 4 (E5, and the spares that end in X)
 * keep to the short ways. */
const char witness_script[] =
    "tags { 'Witness.Even', 'Witness.Odd' } attribute 'Tally' { base = 0.1 } "
    "attribute 'Gauge' { base = 10 + self.owner.Might, max = 500 } "
    "local function joined(list, more) list = list or {} return table.move(more, 1, #more, #list + 1, list) end "
    "local function telling(rule, word) "
    "  local function tell() print(word) end "
    "  rule = type(rule) == 'table' and rule or { rule } "
    "  for key in pairs(rule) do if type(key) == 'string' then return { { tell }, rule } end end "
    "  return joined({ tell }, rule) "
    "end "
    "local function witnessed(declare) return function(name) return function(keys) "
    "  local weight = name:byte(-1) % 7 "
    "  if declare == effect and not keys.duration then return declare(name)(keys) end "
    "  if declare == effect then "
    "    keys.OnApply, keys.OnRemove = telling(keys.OnApply, '+' .. name), telling(keys.OnRemove, '-' .. name) "
    "  end "
    "  keys.modifiers = joined(keys.modifiers, { { 'Tally', add = weight + 0.3 } }) "
    "  if keys.extends then keys.grants = false end "
    "  if weight ~= 4 then "
    "    keys.grants = joined(keys.grants, { weight % 2 == 0 and 'Witness.Even' or 'Witness.Odd' }) "
    "    joined(keys.modifiers, { { 'Gauge', add = weight * self.stacks + self.level }, "
    "      { 'Gauge', increase = self.owner:count 'Status' / 10 }, { 'Gauge', divisor = self.owner.Health / 1000 }, "
    "      { 'Gauge', multiply = 1 + weight / 10, bucket = 'High', when = self.owner:has 'Status.Slow' }, "
    "      { 'Gauge', add_final = choose(self.source, self.source.Armor, 0) } }) "
    "  end "
    "  declare(name)(keys) "
    "end end end "
    "local effect, item, ability = witnessed(effect), witnessed(item), witnessed(ability) ";

static const char *const effects[WITNESSED_EFFECTS] = {"E1", "E2", "E3", "E4", "E5", "EX", "Aura"};

static uint32_t effect_numbered(const char *name)
{
    uint32_t number = 0;
    while (number < COUNT(effects) && strcmp(effects[number], name) != 0)
        number++;
    REQUIRE(number < COUNT(effects), "the effect %s has no witness", name);
    return number;
}

void witness_hear(fight *f, const oh_event *event)
{
    uint64_t unit = oh_unit_number(event->unit);
    /* An encounter's own unit takes effects too, but the host is not shown it. */
    if (event->type != OH_EVENT_PRINT || unit >= MOST_UNITS || strcmp(event->unit_kind, "Wave") == 0)
        return;
    int16_t *begun = &f->begun[unit][effect_numbered(event->name + 1)];
    *begun = (int16_t)(*begun + (*event->name == '+' ? 1 : -1));
}

static double value_of(oh_world *world, oh_unit unit, const char *name)
{
    double value;
    MUST(oh_unit_get(world, unit, oh_find_attribute(oh_world_rules(world), name), &value));
    return value;
}

static uint32_t count_of(oh_world *world, oh_unit unit, const char *name)
{
    uint32_t count;
    MUST(oh_unit_count(world, unit, oh_find_tag(oh_world_rules(world), name), &count));
    return count;
}

typedef struct model {
    double tally, add, increase, divisor, multiply, add_final;
    uint32_t grants[2];
    int16_t present[WITNESSED_EFFECTS];
} model;

static void take_instance(oh_world *world, const oh_instance_info *info, model *m)
{
    int weight = info->name[strlen(info->name) - 1] % 7;
    if (info->kind == OH_KIND_EFFECT)
        m->present[effect_numbered(info->name)]++;
    if (info->kind > OH_KIND_ABILITY || !info->active)
        return;
    m->tally += weight + 0.3;
    if (weight == 4)
        return;
    m->grants[weight % 2]++;
    m->add += (double)weight * info->stacks + info->level;
    m->increase += count_of(world, info->owner, "Status") / 10.0;
    m->divisor += value_of(world, info->owner, "Health") / 1000;
    m->multiply = count_of(world, info->owner, "Status.Slow") ? fmax(m->multiply, 1 + weight / 10.0) : 1;
    m->add_final += info->source.id ? value_of(world, info->source, "Armor") : 0;
}

static model model_of(oh_world *world, oh_unit unit)
{
    model m = {.tally = 0.1, .multiply = 1};
    oh_instances held;
    MUST(oh_unit_instances(world, unit, &held));
    for (uint32_t i = 0; i < held.count; i++) {
        oh_instance_info info;
        MUST(oh_instance_describe(world, held.items[i], &info));
        take_instance(world, &info, &m);
    }
    return m;
}

static void require_value(oh_world *world, oh_unit unit, const char *name, double expected)
{
    double value = value_of(world, unit, name);
    REQUIRE(fabs(value - expected) <= 1e-9 * fmax(1, fabs(expected)), "%s of unit %llu is %.17g, and should be %.17g",
            name, (unsigned long long)oh_unit_number(unit), value, expected);
}

static void require_modelled(oh_world *world, oh_unit unit, const model *m)
{
    double base = 10 + value_of(world, unit, "Might");
    require_value(world, unit, "Tally", m->tally);
    require_value(world, unit, "Gauge",
                  fmin(500, (base + m->add) * (1 + m->increase) / (1 + m->divisor) * m->multiply + m->add_final));
    REQUIRE(count_of(world, unit, "Witness.Even") == m->grants[0] &&
                count_of(world, unit, "Witness") == m->grants[0] + m->grants[1],
            "unit %llu counts other tags than its instances grant", (unsigned long long)oh_unit_number(unit));
}

void require_witnesses_agree(fight *f)
{
    static const int16_t none[WITNESSED_EFFECTS];
    fight_poll(f);
    remember_units(f);
    bool seen[MOST_UNITS] = {0};
    for (const oh_unit *unit = f->host.units; unit < f->host.units + f->host.unit_count; unit++) {
        oh_unit_info info;
        uint64_t number = oh_unit_number(*unit);
        if (number >= MOST_UNITS || oh_unit_describe(f->world, *unit, &info) != OH_OK || !info.exists)
            continue;
        model m = model_of(f->world, *unit);
        require_modelled(f->world, *unit, &m);
        seen[number] = true;
        /* A cause that crosses a limit loses the rest of its messages. */
        REQUIRE(f->met_limit || memcmp(f->begun[number], m.present, sizeof m.present) == 0,
                "OnApply and OnRemove do not match the effects on unit %llu", (unsigned long long)number);
        memcpy(f->begun[number], m.present, sizeof m.present);
    }
    for (uint32_t number = 0; number < MOST_UNITS; number++) {
        if (seen[number])
            continue;
        REQUIRE(f->met_limit || memcmp(f->begun[number], none, sizeof none) == 0,
                "unit %u is gone, but an OnApply on it had no OnRemove", number);
        memcpy(f->begun[number], none, sizeof none);
    }
    f->met_limit = false;
}
