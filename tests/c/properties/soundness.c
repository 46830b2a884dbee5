/* What must hold under any rules at all. */
#include "fight.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NUMBER(unit) ((unsigned long long)oh_unit_number(unit))

/* Reading each text also shows the sanitizer any that dangles. */
static bool is_text(const char *text)
{
    return text && strlen(text) < 1 << 24;
}

static bool is_finite_point(oh_vec3 point)
{
    return isfinite(point.x) && isfinite(point.y) && isfinite(point.z);
}

static void require_whole_terms(const oh_term *terms, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        char line[200];
        REQUIRE(oh_term_format(&terms[i], line, sizeof line) && is_text(terms[i].stage), "a term is half made");
    }
}

void require_whole_events(oh_events events)
{
    for (uint32_t i = 0; i < events.count; i++) {
        const oh_event *event = &events.items[i];
        const char *type = oh_event_type_name((oh_event_type)event->type);
        bool whole = is_text(event->name) && is_text(event->key) && is_text(event->file) && is_text(event->unit_kind) &&
                     is_text(event->source_kind) &&
                     (event->type != OH_EVENT_ERROR || (event->diagnostic && is_text(event->diagnostic->text)));
        for (uint32_t j = 0; j < event->tag_count; j++)
            whole &= is_text(event->tags[j]);
        for (uint32_t j = 0; j < event->field_count; j++)
            whole &= is_text(event->fields[j].name) && isfinite(event->fields[j].number);
        REQUIRE(whole, "a '%s' event is half made", type);
        REQUIRE(event->cause >= -1 && event->cause < (int32_t)i, "event %u has the cause %d", i, event->cause);
        REQUIRE(!isnan(event->amount) && !isnan(event->dealt) && isfinite(event->left) && is_finite_point(event->at),
                "a '%s' event holds a number that is not finite", type);
        require_whole_terms(event->terms, event->term_count);
    }
}

static bool is_under(const char *tag, const char *parent, size_t length)
{
    return strncmp(tag, parent, length) == 0 && (!tag[length] || tag[length] == '.');
}

static void require_tag_count(oh_world *world, oh_unit unit, const char *name)
{
    const oh_grant_info *grants;
    uint32_t grant_count;
    MUST(oh_unit_tags(world, unit, &grants, &grant_count));
    uint64_t granted = 0;
    bool exactly = false;
    for (uint32_t i = 0; i < grant_count; i++) {
        granted += is_under(grants[i].tag, name, strlen(name)) ? grants[i].count : 0;
        exactly |= strcmp(grants[i].tag, name) == 0;
    }
    oh_tag tag = oh_find_tag(oh_world_rules(world), name);
    uint32_t count;
    oh_bool has;
    oh_bool has_exact;
    MUST(oh_unit_count(world, unit, tag, &count));
    MUST(oh_unit_has(world, unit, tag, &has));
    MUST(oh_unit_has_exact(world, unit, tag, &has_exact));
    REQUIRE(count == granted && has == (granted > 0) && has_exact == exactly,
            "unit %llu counts %s %u times, but has %llu grants of it", NUMBER(unit), name, count,
            (unsigned long long)granted);
}

void require_tags_counted(oh_world *world, oh_unit unit, const char *name)
{
    char *parent = strdup(name);
    for (char *end = parent + strlen(parent); end; end = strrchr(parent, '.')) {
        *end = '\0';
        require_tag_count(world, unit, parent);
    }
    free(parent);
}

static void require_sound_numbers(oh_world *world, oh_unit unit)
{
    const oh_rules *rules = oh_world_rules(world);
    oh_declaration_info info;
    for (uint32_t i = 0; oh_rules_attribute(rules, i, &info) == OH_OK; i++) {
        double value;
        oh_explanation why;
        MUST(oh_unit_get(world, unit, oh_find_attribute(rules, info.name), &value));
        MUST(oh_unit_explain(world, unit, oh_find_attribute(rules, info.name), &why));
        REQUIRE(isfinite(value) && why.value == value, "%s of unit %llu is %g, and is explained as %g", info.name,
                NUMBER(unit), value, why.value);
        require_whole_terms(why.terms, why.term_count);
    }
    const oh_pool_info *pools;
    uint32_t count;
    MUST(oh_unit_pools(world, unit, &pools, &count));
    for (uint32_t i = 0; i < count; i++)
        REQUIRE(pools[i].value >= 0 && pools[i].value <= pools[i].max, "%s of unit %llu is %.17g, outside 0 to %.17g",
                pools[i].name, NUMBER(unit), pools[i].value, pools[i].max);
}

static void require_sound_instance(oh_world *world, oh_instance instance)
{
    oh_instance_info info;
    MUST(oh_instance_describe(world, instance, &info));
    REQUIRE(info.stacks > 0 && info.remaining >= 0 && is_finite_point(info.at) && is_finite_point(info.facing),
            "%s on unit %llu is unsound", info.name, NUMBER(info.owner));
    MUST(oh_unit_describe(world, info.owner, NULL));
    if (info.source.id)
        MUST(oh_unit_describe(world, info.source, NULL));
    const oh_field *fields;
    uint32_t count;
    MUST(oh_instance_fields(world, instance, &fields, &count));
    for (uint32_t i = 0; i < count; i++)
        REQUIRE(isfinite(fields[i].number) && (fields[i].type != OH_FIELD_UNIT || !fields[i].unit.id ||
                                               oh_unit_describe(world, fields[i].unit, NULL) == OH_OK),
                "the field %s of %s is unsound", fields[i].name, info.name);
}

/* The world's lists last only until the next is asked for. */
static void *copy_of(const void *items, size_t size)
{
    return size ? memcpy(malloc(size), items, size) : NULL;
}

static void require_sound_instances(oh_world *world, oh_instances listed)
{
    oh_instance *instances = copy_of(listed.items, listed.count * sizeof *instances);
    for (uint32_t i = 0; i < listed.count; i++)
        require_sound_instance(world, instances[i]);
    free(instances);
}

static void require_sound_unit(oh_world *world, oh_unit unit)
{
    oh_unit_info info;
    MUST(oh_unit_describe(world, unit, &info));
    REQUIRE(info.exists && is_text(info.team) && is_finite_point(info.at) && is_finite_point(info.facing),
            "unit %llu is unsound", NUMBER(unit));
    require_sound_numbers(world, unit);
    oh_instances held;
    MUST(oh_unit_instances(world, unit, &held));
    require_sound_instances(world, held);
    const oh_grant_info *grants;
    for (uint32_t i = 0, count; oh_unit_tags(world, unit, &grants, &count) == OH_OK && i < count; i++)
        require_tags_counted(world, unit, grants[i].tag);
    const oh_ability_info *abilities;
    uint32_t count;
    MUST(oh_unit_abilities(world, unit, &abilities, &count));
    for (uint32_t i = 0; i < count; i++)
        REQUIRE(abilities[i].charges <= abilities[i].most_charges && abilities[i].cooldown_left >= 0,
                "%s of unit %llu has an unsound cooldown", abilities[i].name, NUMBER(unit));
}

void require_sound_world(oh_world *world)
{
    oh_units listed;
    MUST(oh_world_units(world, &listed));
    oh_unit *units = copy_of(listed.items, listed.count * sizeof *units);
    for (uint32_t i = 0; i < listed.count; i++)
        require_sound_unit(world, units[i]);
    free(units);
    oh_instances placed;
    MUST(oh_world_placed(world, &placed.items, &placed.count));
    require_sound_instances(world, placed);
}
