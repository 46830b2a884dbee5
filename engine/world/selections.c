/* Choosing units by sphere, cone, ray, hops and nearness. The result never depends on how the index is laid out. */
#include "world/space.h"

#define FIRST_RING 4.0

enum { MANY_MEMBERS = 32 };

oh_selection oh_selection_around(oh_unit_data *asker, oh_side side)
{
    return (oh_selection){.asker = asker,
                          .side = side,
                          .centre = asker->at,
                          .direction = asker->facing,
                          .within = INFINITY,
                          .cone = 360,
                          .ray = -1,
                          .nearest = OH_NONE,
                          .hops = OH_NONE,
                          .hidden = OH_NONE};
}

static bool nearer(const oh_member *a, const oh_member *b)
{
    return a->distance != b->distance ? a->distance < b->distance : a->id < b->id;
}

/* Shell's sort, since qsort() may allocate and is several times slower on groups of these sizes. */
void oh_members_sort_several(oh_member *members, uint32_t count)
{
    uint32_t gap = 1;
    while (gap < count / 9)
        gap = 3 * gap + 1;
    for (; gap; gap /= 3) {
        for (uint32_t i = gap; i < count; i++) {
            oh_member moved = members[i];
            uint32_t place = i;
            for (; place >= gap && nearer(&moved, &members[place - gap]); place -= gap)
                members[place] = members[place - gap];
            members[place] = moved;
        }
    }
}

/* Deals a crowd into rings of equal area, one for each member, which leaves next to nothing to sort in any. */
static OH_NOINLINE void sort_crowd(oh_world *world, oh_member *members, uint32_t count)
{
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    const oh_member *unsorted = oh_duplicate(world, &world->scratch, members, count * sizeof *members);
    uint32_t *ring_of = oh_take(world, &world->scratch, (2 * (size_t)count + 1) * sizeof *ring_of);
    if (!unsorted || !ring_of)
        return;
    uint32_t *starts = memset(ring_of + count, 0, (count + 1) * sizeof *starts);
    double farthest = OH_TOUCH;
    for (uint32_t i = 0; i < count; i++)
        farthest = members[i].distance > farthest ? members[i].distance : farthest;
    double scale = (count - 1) / (farthest * farthest);
    for (uint32_t i = 0; i < count; i++) {
        ring_of[i] = (uint32_t)(members[i].distance * members[i].distance * scale);
        starts[ring_of[i]]++;
    }
    for (uint32_t ring = 1; ring <= count; ring++)
        starts[ring] += starts[ring - 1];
    for (uint32_t i = count; i--;)
        members[--starts[ring_of[i]]] = unsorted[i];
    for (uint32_t ring = 0; ring < count; ring++)
        oh_members_sort(members + starts[ring], starts[ring + 1] - starts[ring]);
    oh_arena_rewind(&world->scratch, mark);
}

struct search {
    const oh_selection *selection;
    oh_vec3 centre;
    oh_vec3 path;  /* Of a ray, */
    double length; /* and its length. */
    bool blast;    /* Barriers and walls shelter from it. */
    oh_group *group;
    uint32_t room;
    const oh_group *taken; /* Earlier hops. */
};

static bool is_eligible(const oh_selection *selection, oh_unit_data *unit)
{
    return unit != selection->asker && unit != selection->except && oh_is_alive(unit) &&
           oh_is_on_side(selection->asker, unit, selection->side) &&
           (selection->hidden == OH_NONE || !oh_tag_held(unit, selection->hidden));
}

/* A wide ray is swept as a sphere, whose round ends must not reach behind its start or past its length. */
static bool is_beside_ray(const struct search *search, const oh_unit_data *unit)
{
    double along = oh_vec3_dot(oh_vec3_sub(unit->at, search->centre), search->selection->direction);
    double reach = unit->kind->unit.reach + OH_TOUCH;
    return along >= -reach && along <= search->length + reach;
}

static OH_NOINLINE bool meets_ray(const struct search *search, const oh_unit_data *unit, oh_member *member)
{
    if (!is_beside_ray(search, unit) ||
        !oh_sweep_unit((oh_sphere){search->centre, search->selection->width / 2}, search->path, unit, member))
        return false;
    member->distance *= search->length;
    return true;
}

static OH_NOINLINE bool is_in_cone(const struct search *search, const oh_unit_data *unit)
{
    const oh_selection *selection = search->selection;
    return oh_vec3_angle(selection->direction, oh_vec3_sub(unit->at, search->centre)) <= selection->cone / 2 + 1e-9;
}

static bool was_taken(const oh_group *taken, uint64_t id)
{
    for (uint32_t i = 0; i < taken->count; i++)
        if (taken->members[i].id == id)
            return true;
    return false;
}

/* Adds, unsorted, those farther than `inner` and no farther than `outer`. Returns how many. */
static uint32_t gather_ring(oh_world *world, struct search *search, double inner, double outer)
{
    const oh_selection *selection = search->selection;
    oh_sphere sphere = {search->centre, outer};
    if (selection->ray >= 0)
        sphere = (oh_sphere){oh_vec3_step(search->centre, search->path, 0.5), (search->length + selection->width) / 2};
    uint32_t count;
    const uint32_t *slots = oh_units_near(world, sphere, selection->asker, selection->side, &count);
    for (uint32_t i = 0; i < count; i++) {
        OH_PREFETCH(oh_unit_at(world, slots[i]));
        OH_PREFETCH(&oh_unit_at(world, slots[i])->at.z);
    }
    uint32_t kept = search->group ? search->group->count : 0;
    if (!search->group || kept + count > search->room) {
        oh_group *larger = oh_group_make(world, OH_TYPE_UNIT, search->room = kept + count);
        if (larger && search->group)
            memcpy(larger, search->group, sizeof *larger + kept * sizeof(oh_member));
        search->group = larger;
    }
    if (!search->group)
        return 0;
    bool ray = selection->ray >= 0;
    const oh_group *taken = search->taken && search->taken->count ? search->taken : NULL;
    bool cone = selection->cone < 360 && !ray && !taken;
    oh_member *first = search->group->members + kept;
    oh_member *member = first;
    for (uint32_t i = 0; i < count; i++) {
        oh_unit_data *unit = oh_unit_at(world, slots[i]);
        if (!is_eligible(selection, unit) || (ray && !meets_ray(search, unit, member)))
            continue;
        if (!ray)
            *member = (oh_member){.id = unit->id, .distance = oh_distance_to_unit(search->centre, unit)};
        if (member->distance > inner && member->distance <= outer && !(cone && !is_in_cone(search, unit)) &&
            !(taken && was_taken(taken, unit->id)))
            member++;
    }
    return (uint32_t)(member - first);
}

static void bring_nearest_first(oh_member *members, uint32_t count)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
        if (nearer(&members[i], &members[best]))
            best = i;
    oh_member first = members[0];
    members[0] = members[best];
    members[best] = first;
}

static void sort_ring(oh_world *world, oh_member *members, uint32_t count)
{
    if (count >= MANY_MEMBERS)
        sort_crowd(world, members, count);
    else
        oh_members_sort(members, count);
}

/* The costly tests run nearest first, and only until there are enough. */
static bool accept_ring(oh_world *world, struct search *search, uint32_t count, uint32_t wanted)
{
    const oh_predicate *where = search->selection->where;
    oh_group *group = search->group;
    oh_member *ring = group->members + group->count;
    bool just_one = wanted == 1 && count > 1;
    if (just_one)
        bring_nearest_first(ring, count);
    for (uint32_t i = 0; i < count && group->count < wanted; i++) {
        if (i == just_one)
            sort_ring(world, ring + i, count - i);
        if (!where && (!search->blast || oh_space_is_open(world))) {
            group->count += count < wanted - group->count ? count : wanted - group->count;
            break;
        }
        oh_unit_data *unit = oh_unit_at(world, oh_id_slot(ring[i].id));
        bool holds = !search->blast || !oh_is_sheltered(world, search->centre, unit);
        holds = holds && (!where || oh_work_admits(world, OH_WORK_OF_TEST));
        if (holds && where && !where->test(world, where, unit, &holds))
            return false;
        if (holds)
            group->members[group->count++] = ring[i];
    }
    return true;
}

static oh_group *search_outward(oh_world *world, struct search *search, uint32_t wanted)
{
    double within = search->selection->within;
    double inner = -1;
    double outer = wanted == OH_NONE || search->selection->ray >= 0 ? within : FIRST_RING;
    bool guessing = search->selection->likely > 0 && search->selection->ray < 0 && !world->space.overlap;
    if (guessing)
        outer = search->selection->likely;
    for (;; inner = outer, outer = oh_max(2 * outer, FIRST_RING), guessing = false) {
        if (outer >= within || (!guessing && oh_search_is_exhaustive(world, outer)))
            outer = within;
        uint32_t count = gather_ring(world, search, inner, outer);
        if (!search->group || !accept_ring(world, search, count, wanted))
            return NULL;
        if (outer == within || search->group->count >= wanted)
            return search->group;
    }
}

static oh_group *hop(oh_world *world, const struct search *first, uint32_t hops)
{
    oh_group *taken =
        oh_group_make(world, OH_TYPE_UNIT, hops < world->state.is.unit_count ? hops : world->state.is.unit_count);
    hops = hops < world->state.is.unit_count ? hops : world->state.is.unit_count;
    for (struct search next = *first; taken && taken->count < hops; next.group = NULL) {
        oh_arena_mark mark = oh_arena_here(&world->scratch);
        next.taken = taken;
        const oh_group *found = search_outward(world, &next, 1);
        if (!found || !found->count)
            return found ? taken : NULL;
        taken->members[taken->count++] = found->members[0];
        next.centre = oh_unit_at(world, oh_id_slot(found->members[0].id))->at;
        oh_arena_rewind(&world->scratch, mark);
    }
    return taken;
}

oh_group *oh_select(oh_world *world, const oh_selection *selection)
{
    bool ray = selection->ray >= 0;
    if (ray && selection->hops != OH_NONE) {
        oh_fail(world, OH_CODE_BAD_VALUE, "a selection takes 'ray' or 'hops', not both");
        return NULL;
    }
    struct search search = {.selection = selection,
                            .centre = selection->centre,
                            .blast = !ray && !selection->through && selection->side == OH_SIDE_ENEMIES &&
                                     isfinite(selection->within)};
    if (ray) {
        oh_obstacle obstacle;
        search.path = oh_vec3_scale(selection->direction, oh_min(selection->ray, 4 * OH_FARTHEST));
        if (!selection->through &&
            oh_obstacle_on(world, search.centre, search.path, OH_WALLS | OH_BARRIERS, NULL, &obstacle))
            search.path = oh_vec3_scale(search.path, obstacle.fraction);
        search.length = oh_vec3_length(search.path);
    }
    oh_group *group =
        selection->hops == OH_NONE
            ? search_outward(world, &search, selection->nearest)
            : hop(world, &search, selection->hops < selection->nearest ? selection->hops : selection->nearest);
    if (group) {
        group->has_centre = true;
        group->centre = selection->centre;
        group->has_points = ray;
    }
    return group;
}
