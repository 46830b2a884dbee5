/* Written with the ordinary calls and not with views, so that it shows up what a view leaves out. */
#include "match.h"

static void *copy_of(const void *items, size_t size)
{
    void *copy = calloc(1, size + 1);
    return size ? memcpy(copy, items, size) : copy;
}

static bool sees(oh_world *in, oh_unit viewer, oh_unit unit)
{
    oh_bool seen = false;
    return oh_unit_sees(in, viewer, unit, &seen) == OH_OK && seen;
}

static void put_place(FILE *out, oh_vec3 at, oh_vec3 facing)
{
    fprintf(out, " at %.17g %.17g %.17g facing %.17g %.17g %.17g", at.x + 0.0, at.y + 0.0, at.z + 0.0, facing.x + 0.0,
            facing.y + 0.0, facing.z + 0.0);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const oh_grant_info *)a)->tag, ((const oh_grant_info *)b)->tag);
}

static void put_tags(FILE *out, oh_world *in, oh_unit unit)
{
    const oh_grant_info *listed;
    uint32_t count = 0;
    oh_unit_tags(in, unit, &listed, &count);
    oh_grant_info *grants = copy_of(listed, count * sizeof *grants);
    qsort(grants, count, sizeof *grants, by_name);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < grants[i].count; j++)
            fprintf(out, " %s", grants[i].tag);
    free(grants);
}

static void put_values(FILE *out, oh_world *in, oh_unit unit, bool own)
{
    oh_declaration_info info;
    for (uint32_t i = 0; oh_rules_attribute(oh_world_rules(in), i, &info) == OH_OK; i++) {
        double value = 0;
        oh_unit_get(in, unit, oh_find_attribute(oh_world_rules(in), info.name), &value);
        if (own || info.is_public)
            fprintf(out, " %s=%.17g", info.name, value + 0.0);
    }
    const oh_pool_info *pools;
    uint32_t count = 0;
    oh_unit_pools(in, unit, &pools, &count);
    for (uint32_t i = 0; i < count; i++)
        if (own || pools[i].is_public)
            fprintf(out, " %s<=%.17g", pools[i].name, pools[i].max);
}

static void put_own(FILE *out, oh_world *in, oh_unit unit)
{
    oh_instances listed = {0};
    oh_unit_instances(in, unit, &listed);
    oh_instance *instances = copy_of(listed.items, listed.count * sizeof *instances);
    for (uint32_t i = 0; i < listed.count; i++) {
        oh_instance_info info;
        oh_instance_describe(in, instances[i], &info);
        fprintf(out, "  %s x%u level %g for %lld active %d\n", info.name, info.stacks, info.level,
                (long long)info.remaining, info.active);
    }
    free(instances);
    const oh_ability_info *abilities;
    uint32_t count = 0;
    oh_unit_abilities(in, unit, &abilities, &count);
    for (const oh_ability_info *a = abilities; a < abilities + count; a++)
        fprintf(out, "  %s in %s: %u/%u, %lld of %lld, %d%d%d\n", a->name, a->slot, a->charges, a->most_charges,
                (long long)a->cooldown_left, (long long)a->cooldown, a->casting, a->aiming, a->held);
}

static void put_placed(FILE *out, oh_world *in, oh_unit viewer)
{
    const oh_instance *listed;
    uint32_t count = 0;
    oh_world_placed(in, &listed, &count);
    oh_instance *placed = copy_of(listed, count * sizeof *placed);
    for (uint32_t i = 0; i < count; i++) {
        oh_instance_info info;
        oh_instance_describe(in, placed[i], &info);
        fprintf(out, "%s of %llu radius %g active %d", info.name,
                sees(in, viewer, info.owner) ? (unsigned long long)info.owner.id : 0, info.radius, info.active);
        put_place(out, info.at, info.facing);
        fputc('\n', out);
    }
    free(placed);
}

char *describe_visible(oh_world *in, oh_unit viewer)
{
    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    fprintf(out, "time %lld outcome %d\n", (long long)oh_world_now(in), oh_world_outcome(in));
    oh_units listed = {0};
    oh_world_units(in, &listed);
    oh_unit *units = copy_of(listed.items, listed.count * sizeof *units);
    for (uint32_t i = 0; i < listed.count; i++) {
        oh_unit_info info;
        if (!sees(in, viewer, units[i]))
            continue;
        oh_unit_describe(in, units[i], &info);
        fprintf(out, "%s %llu of %s level %g alive %d", info.kind, (unsigned long long)units[i].id, info.team,
                info.level, info.alive);
        put_place(out, info.at, info.facing);
        put_values(out, in, units[i], units[i].id == viewer.id);
        put_tags(out, in, units[i]);
        fputc('\n', out);
        if (units[i].id == viewer.id)
            put_own(out, in, units[i]);
    }
    free(units);
    put_placed(out, in, viewer);
    fclose(out);
    return text;
}

void check_prediction_comes_true(guest *g)
{
    oh_client_info info = oh_client_describe(g->client);
    char *predicted = describe_visible(world_of(g), info.unit);
    ck_assert_uint_gt(info.tick, oh_server_tick(m.server));
    play_ticks((int)(info.tick - oh_server_tick(m.server)));
    char *actual = describe_visible(world, info.unit);
    if (strcmp(predicted, actual) != 0)
        fprintf(stderr, "predicted:\n%s\nactual:\n%s\n", predicted, actual);
    ck_assert(strcmp(predicted, actual) == 0);
    free(predicted);
    free(actual);
}

void check_cues_are_as_on_the_server(const guest *g)
{
    const oh_event *cues;
    uint32_t count;
    uint32_t seen = 0;
    OK(oh_world_cues(world, &cues, &count));
    for (uint32_t i = 0; i < count; i++)
        seen += cues[i].flags & OH_FLAG_APART || sees(world, unit_of(g), cues[i].unit);
    ck_assert_uint_eq(g->lit, seen);
    ck_assert_uint_eq(g->unsettled, 0);
}
