#include "support.h"

#include <stdio.h>

typedef union header {
    size_t size;
    max_align_t alignment;
} header;

static void *resize(void *user, void *block, size_t old_size, size_t new_size)
{
    ledger *book = user;
    header *old = block ? (header *)block - 1 : NULL;
    size_t held = old ? old->size : 0;
    QUIETLY(held == old_size, "a block of %zu bytes was said to have %zu", held, old_size);
    if (new_size > old_size && ++book->requests >= book->refuse_from && book->requests <= book->refuse_until)
        return NULL;
    book->bytes += new_size - held;
    if (!new_size) {
        free(old);
        return NULL;
    }
    header *made = realloc(old, sizeof *made + new_size);
    if (!made)
        abort();
    made->size = new_size;
    return made + 1;
}

oh_allocator counted_by(ledger *book)
{
    return (oh_allocator){resize, book};
}

void refuse_each_request(void (*attempt)(void))
{
    size_t nth = 1;
    for (bool refused = true; refused; nth++) {
        for (int lasting = 0; lasting < 2; lasting++) {
            memory.refuse_from = memory.requests + nth;
            memory.refuse_until = lasting ? SIZE_MAX : memory.refuse_from;
            attempt();
            refused = memory.requests >= memory.refuse_from;
        }
    }
    memory.refuse_until = 0;
    ck_assert_uint_gt(nth, 3);
}

oh_source text_source(const char *path, const char *text)
{
    return (oh_source){path, text, strlen(text)};
}

const char *read_out(oh_report *report)
{
    static char text[3000];
    size_t used = 0;
    text[0] = 0;
    for (uint32_t i = 0; i < oh_report_count(report) && used < sizeof text; i++)
        used += (size_t)snprintf(text + used, sizeof text - used, "%s\n", oh_report_at(report, i)->text);
    oh_report_destroy(report);
    return text;
}

oh_rules *patched(const char *text)
{
    oh_source patch = text_source("patch.lua", text);
    oh_rules *made;
    oh_report *report;
    oh_rules_patch(rules, &patch, &made, &report);
    const char *said = read_out(report);
    ck_assert_msg(made, "%s", said);
    return made;
}

oh_report *reload_with(const char *text)
{
    oh_rules *next = patched(text);
    oh_report *report;
    OK(oh_world_reload(world, next, &report));
    oh_rules_release(next);
    return report;
}

void add_rules(const char *text)
{
    oh_report_destroy(reload_with(text));
}

void use_space(oh_space space)
{
    oh_world_def def = oh_default_world_def();
    def.events = OH_ALL_EVENTS & ~OH_EVENT_BIT(OH_EVENT_RAISED);
    def.explain = true;
    def.space = space;
    def.allocator = counted_by(&memory);
    oh_world_destroy(world);
    world = oh_world_create(rules, &def);
    ck_assert_ptr_nonnull(world);
}

void check_refusal(oh_status status, oh_reason reason)
{
    GIVES(OH_REFUSED, status);
    ck_assert_str_eq(oh_reason_name(oh_world_last_reason(world)), oh_reason_name(reason));
}

oh_unit spawn_at(const char *kind, double x, double y)
{
    oh_spawn_def def = oh_default_spawn_def();
    def.at = (oh_vec3){x, y, 0};
    oh_unit unit;
    OK(oh_unit_spawn(world, oh_find_unit_kind(oh_world_rules(world), kind), &def, &unit));
    return unit;
}

oh_unit spawn(const char *kind)
{
    return spawn_at(kind, 0, 0);
}

oh_definition named(const char *name)
{
    return oh_find_definition(oh_world_rules(world), name);
}

oh_attribute attribute(const char *name)
{
    return oh_find_attribute(oh_world_rules(world), name);
}

oh_tag tag(const char *name)
{
    return oh_find_tag(oh_world_rules(world), name);
}

oh_skill skill(const char *name)
{
    return oh_find_skill(oh_world_rules(world), name);
}

double get(oh_unit unit, const char *name)
{
    double value;
    OK(oh_unit_get(world, unit, attribute(name), &value));
    return value;
}

uint32_t stacks(oh_unit unit, const char *name)
{
    uint32_t count;
    OK(oh_unit_stacks(world, unit, named(name), &count));
    return count;
}

uint32_t charges(oh_unit unit, const char *name)
{
    uint32_t count;
    OK(oh_unit_charges(world, unit, skill(name), &count));
    return count;
}

oh_instance apply(oh_unit unit, const char *effect)
{
    oh_instance instance;
    OK(oh_unit_apply(world, unit, named(effect), NULL, &instance));
    return instance;
}

oh_instance give(oh_unit unit, const char *item)
{
    oh_instance instance;
    OK(oh_unit_give(world, unit, named(item), 1));
    OK(oh_unit_find(world, unit, named(item), &instance));
    return instance;
}

oh_hit hit(oh_unit source, oh_unit target, double amount)
{
    oh_hit_def def = oh_default_hit_def();
    def.source = source;
    oh_hit result;
    OK(oh_unit_damage(world, target, amount, &def, &result));
    return result;
}

oh_unit_info about(oh_unit unit)
{
    oh_unit_info info;
    OK(oh_unit_describe(world, unit, &info));
    return info;
}

oh_instance_info about_instance(oh_instance instance)
{
    oh_instance_info info;
    OK(oh_instance_describe(world, instance, &info));
    return info;
}

oh_field field_of(oh_instance instance, const char *name)
{
    oh_field field;
    OK(oh_instance_get(world, instance, name, &field));
    return field;
}

void advance(double seconds)
{
    OK(oh_world_advance(world, oh_time_from_seconds(seconds)));
}

uint64_t hash_of(oh_world *of)
{
    uint64_t hash = 0;
    QUIETLY(oh_world_hash(of, &hash) == OH_OK, "the world has no hash: %s", oh_world_last_error(of));
    return hash;
}

const oh_event *find_event(oh_events events, oh_event_type type)
{
    for (uint32_t i = 0; i < events.count; i++)
        if (events.items[i].type == (int32_t)type)
            return &events.items[i];
    ck_abort_msg("there is no %s event", oh_event_type_name(type));
    abort();
}

const oh_event *take_event(oh_event_type type)
{
    return find_event(oh_world_events(world), type);
}

const char *primary_of(oh_unit unit)
{
    const oh_ability_info *abilities;
    uint32_t count;
    OK(oh_unit_abilities(world, unit, &abilities, &count));
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(abilities[i].slot, "Primary") == 0)
            return abilities[i].name;
    return "";
}

void expect_the_same_hash_once_loaded(void)
{
    uint64_t hash = hash_of(world);
    oh_bytes *save;
    OK(oh_world_save(world, &save));
    OK(oh_world_load(world, save->data, save->size, NULL));
    oh_bytes_destroy(save);
    ck_assert(hash_of(world) == hash);
}
