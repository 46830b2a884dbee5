/* An attribute's value, always computed afresh from its base and its modifiers. */
#include "world/modifiers.h"

void oh_unit_report_once(oh_world *world, oh_unit_data *unit, oh_place place)
{
    if (unit->flags & OH_UNIT_FAULTED || world->loading)
        return;
    unit->flags |= OH_UNIT_FAULTED;
    oh_log_fault(world, unit->kind, NULL, place);
}

static double unit_formula(oh_world *world, oh_unit_data *unit, const oh_node *node, uint32_t attribute,
                           double otherwise)
{
    oh_scope scope = {.owner = unit};
    double value = oh_evaluate_within(world, &scope, node, world->rules->attributes[attribute].name, OH_RANGE_FINITE);
    if (OH_LIKELY(scope.health == OH_SOUND))
        return value;
    oh_scope_sound(world, &scope, node);
    oh_unit_report_once(world, unit, node->place);
    return otherwise;
}

OH_INLINE double defined_base(oh_world *world, oh_unit_data *unit, uint32_t attribute)
{
    const oh_node *node = unit->kind->unit.bases[attribute];
    return node->op == OH_OP_CONSTANT ? node->constant.number : unit_formula(world, unit, node, attribute, 0);
}

/* Where it is or belongs. */
OH_INLINE uint32_t adjustment_place(const oh_world *world, const oh_unit_data *unit, uint32_t attribute,
                                    oh_adjustment **found)
{
    oh_adjustment *adjustments = oh_vec_items(world, unit->adjustments);
    uint32_t low = 0;
    for (uint32_t high = unit->adjustments.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (adjustments[middle].attribute == attribute) {
            *found = &adjustments[middle];
            return middle;
        }
        if (adjustments[middle].attribute < attribute)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

OH_INLINE oh_adjustment *adjustment_of(const oh_world *world, const oh_unit_data *unit, uint32_t attribute)
{
    oh_adjustment *adjustment = NULL;
    if (unit->adjusted & OH_TOPIC_ATTRIBUTE(attribute))
        adjustment_place(world, unit, attribute, &adjustment);
    return adjustment;
}

OH_INLINE double base_of(oh_world *world, oh_unit_data *unit, uint32_t attribute)
{
    const oh_adjustment *adjustment = adjustment_of(world, unit, attribute);
    if (adjustment && adjustment->replaces)
        return adjustment->value;
    double defined = defined_base(world, unit, attribute);
    return adjustment ? adjustment->value + (defined - adjustment->anchor) : defined;
}

double oh_attribute_base(oh_world *world, oh_unit_data *unit, uint32_t attribute)
{
    bool is_lost = oh_is_veiled(unit) || (!oh_exists(unit) && oh_node_varies(unit->kind->unit.bases[attribute]));
    bool frozen = is_lost && !adjustment_of(world, unit, attribute);
    if (world->rules->attributes[attribute].role == OH_ROLE_POOL || frozen)
        return unit->cells[attribute];
    return base_of(world, unit, attribute);
}

OH_INLINE double bounded(oh_world *world, oh_unit_data *unit, uint32_t attribute, double value)
{
    const oh_attribute_def *def = &world->rules->attributes[attribute];
    if (def->min)
        value = oh_operate(OH_OP_MAX, value, unit_formula(world, unit, def->min, attribute, value));
    if (def->max)
        value = oh_operate(OH_OP_MIN, value, unit_formula(world, unit, def->max, attribute, value));
    return value;
}

struct sums {
    double base, add, increase, divisor, multiply, add_final;
    const oh_applied *override;
    double override_value;
};

static bool outranks(const oh_world *world, const oh_applied *a, const oh_applied *b)
{
    if (a->modifier->priority != b->modifier->priority)
        return a->modifier->priority > b->modifier->priority;
    return oh_last_applied(world, oh_instance_of(world, a->instance)) >=
           oh_last_applied(world, oh_instance_of(world, b->instance));
}

OH_INLINE void operate(const oh_world *world, struct sums *sums, const oh_applied *applied, double value)
{
    switch (applied->modifier->operation) {
    case OH_TERM_ADD:
        sums->add += value;
        break;
    case OH_TERM_INCREASE:
        sums->increase += value;
        break;
    case OH_TERM_DIVISOR:
        sums->divisor += value;
        break;
    case OH_TERM_MULTIPLY:
        sums->multiply *= value;
        break;
    case OH_TERM_ADD_FINAL:
        sums->add_final += value;
        break;
    default:
        if (!sums->override || outranks(world, applied, sums->override)) {
            sums->override = applied;
            sums->override_value = value;
        }
    }
}

OH_INLINE void take(oh_world *world, struct sums *plain, oh_score *score, const oh_applied *applied)
{
    const oh_modifier *modifier = applied->modifier;
    if (OH_UNLIKELY(modifier->bucket))
        oh_score_add(world, &world->scratch, score, modifier->bucket, modifier->operation, applied->value, applied,
                     NULL);
    else
        operate(world, plain, applied, applied->value);
}

/* Goes on from the tallies that are in the sums already. */
OH_INLINE void fold_buckets(const oh_world *world, struct sums *sums, oh_score *score)
{
    for (uint32_t i = score->folded; i < score->count; i++)
        operate(world, sums, score->tallies[i].winner, score->tallies[i].value);
    score->folded = score->count;
}

OH_INLINE double result(struct sums sums)
{
    if (sums.override)
        return sums.override_value;
    double value = (sums.base + sums.add) * (sums.increase > -1 ? 1 + sums.increase : 0);
    if (sums.divisor != 0)
        value /= 1 + sums.divisor;
    return value * sums.multiply + sums.add_final;
}

OH_INLINE struct sums add_up(oh_world *world, oh_unit_data *unit, uint32_t attribute)
{
    struct sums sums = {.base = base_of(world, unit, attribute), .multiply = 1};
    oh_tally few[OH_FEW_TALLIES];
    oh_score score;
    oh_score_begin(&score, few);
    const oh_applied *applied = oh_vec_items(world, unit->modifiers);
    uint32_t count = unit->modifiers.count;
    for (uint32_t i = oh_modifiers_place(applied, count, attribute, 0); i < count && applied[i].attribute == attribute;
         i++) {
        if (applied[i].off)
            continue;
        /* Room for all the rest is quicker than growing again. */
        if (OH_UNLIKELY(applied[i].modifier->bucket) && score.count == score.capacity)
            oh_score_move(world, &world->scratch, &score,
                          score.count + oh_modifiers_place(applied, count, attribute + 1, 0) - i);
        take(world, &sums, &score, &applied[i]);
    }
    fold_buckets(world, &sums, &score);
    return sums;
}

static double compute(oh_world *world, oh_unit_data *unit, uint32_t attribute)
{
    oh_arena_mark mark = oh_arena_here(&world->scratch);
    struct sums sums = add_up(world, unit, attribute);
    double value = result(sums);
    if (OH_UNLIKELY(!isfinite(value))) {
        const oh_attribute_def *def = &world->rules->attributes[attribute];
        oh_fail(world, OH_CODE_BAD_VALUE, "the modifiers of '%s' make it %s, so none of them counts", def->name,
                OH_NUMBER(value));
        oh_unit_report_once(world, unit, def->place);
        value = isfinite(sums.base) ? sums.base : 0;
    }
    value = bounded(world, unit, attribute, value);
    oh_arena_rewind(&world->scratch, mark);
    return value;
}

void oh_attribute_compute(oh_world *world, oh_unit_data *unit, uint32_t attribute)
{
    unit->cells[attribute] = compute(world, unit, attribute);
}

static void announce(oh_world *world, oh_unit_data *unit, uint32_t attribute, double old)
{
    if (world->rules->attributes[attribute].role == OH_ROLE_MAXIMUM) {
        oh_pools_need_fitting(world, unit);
        return;
    }
    oh_touch_named(world, unit, OH_TOPIC_ATTRIBUTE(attribute), oh_name(OH_NAMES_ATTRIBUTE, attribute));
    if (!(world->raised & OH_IN(ON_ATTRIBUTE_CHANGED) || oh_logs(world, OH_EVENT_ATTRIBUTE_CHANGED)) || world->loading)
        return;
    for (uint32_t entry = unit->change; entry; entry = world->changes.items[entry - 1].earlier)
        if (world->changes.items[entry - 1].attribute == attribute)
            return;
    if (OH_WORLD_PUSH(world, world->changes, (oh_change){unit, attribute, unit->change, old}))
        unit->change = world->changes.count;
}

void oh_attribute_changed(oh_world *world, oh_unit_data *unit, uint32_t attribute, double old)
{
    announce(world, unit, attribute, old);
    const oh_id_list *dependents = unit->kind->unit.dependents[attribute];
    for (uint32_t i = 0; dependents && i < dependents->count; i++) {
        uint32_t dependent = dependents->ids[i];
        double before = unit->cells[dependent];
        oh_attribute_compute(world, unit, dependent);
        if (unit->cells[dependent] != before)
            announce(world, unit, dependent, before);
    }
}

void oh_attribute_refresh(oh_world *world, oh_unit_data *unit, uint32_t attribute)
{
    if (!oh_exists(unit))
        return;
    double old = unit->cells[attribute];
    oh_attribute_compute(world, unit, attribute);
    bool noticed =
        oh_attribute_is_followed(world, unit, attribute) || world->rules->attributes[attribute].role == OH_ROLE_MAXIMUM;
    if (noticed && unit->cells[attribute] != old)
        oh_attribute_changed(world, unit, attribute, old);
}

oh_adjustment *oh_adjustment_edit(oh_world *world, oh_unit_data *unit, uint32_t attribute)
{
    oh_adjustment *adjustment = NULL;
    uint32_t place = adjustment_place(world, unit, attribute, &adjustment);
    if (adjustment)
        return adjustment;
    adjustment = OH_VEC_INSERT(world, &unit->adjustments, oh_adjustment, place);
    if (adjustment)
        *adjustment = (oh_adjustment){.attribute = attribute};
    unit->adjusted |= (uint32_t)OH_TOPIC_ATTRIBUTE(attribute);
    return adjustment;
}

bool oh_attribute_set(oh_world *world, oh_unit_data *unit, uint32_t attribute, double value)
{
    if (!isfinite(value))
        return oh_fail_range(world, world->rules->attributes[attribute].name, OH_RANGE_FINITE, value);
    if (!oh_exists(unit))
        return true;
    if (world->rules->attributes[attribute].role == OH_ROLE_POOL) {
        oh_pool_set(world, unit, attribute, value);
        return true;
    }
    value = bounded(world, unit, attribute, value);
    oh_adjustment *adjustment = oh_adjustment_edit(world, unit, attribute);
    if (!adjustment)
        return false;
    adjustment->value = value;
    adjustment->anchor = adjustment->replaces ? 0 : defined_base(world, unit, attribute);
    double old = unit->cells[attribute];
    oh_attribute_compute(world, unit, attribute);
    /* Even with the same value, since a formula may follow the base. */
    oh_attribute_changed(world, unit, attribute, old);
    return true;
}

bool oh_attribute_change(oh_world *world, oh_unit_data *unit, uint32_t attribute, double delta)
{
    return oh_attribute_set(world, unit, attribute, oh_attribute_base(world, unit, attribute) + delta);
}

static oh_term term_at(oh_term_kind kind, double value, double total, const char *origin, oh_place place)
{
    return (oh_term){.kind = (int32_t)kind,
                     .value = value,
                     .total = total,
                     .origin = origin,
                     .stage = "",
                     .subject = "",
                     .file = place.file ? place.file : "",
                     .line = place.line};
}

/* Sums that take terms one by one. */
struct running {
    struct sums plain, total; /* Without the buckets, and with them as of the last fold. */
    oh_score score;
};

static void run_on(oh_world *world, struct running *running, const oh_applied *applied)
{
    take(world, &running->plain, &running->score, applied);
    if (!applied->modifier->bucket)
        running->score.folded = 0;
}

static struct sums total_of(const oh_world *world, struct running *running)
{
    if (!running->score.folded)
        running->total = running->plain;
    fold_buckets(world, &running->total, &running->score);
    return running->total;
}

static oh_term modifier_term(oh_world *world, struct running *whole, const oh_applied *applied, struct running *running)
{
    const oh_modifier *modifier = applied->modifier;
    oh_term_state state =
        applied->off ? OH_TERM_OFF : oh_score_state(&whole->score, modifier->bucket, modifier->operation, applied);
    if (state == OH_TERM_COUNTED && modifier->operation == OH_TERM_OVERRIDE &&
        total_of(world, whole).override != applied && !(modifier->bucket && modifier->bucket->keep == OH_KEEP_SUM))
        state = OH_TERM_LOST;
    if (state <= OH_TERM_SUMMED)
        run_on(world, running, applied);
    oh_term term = term_at(modifier->operation, applied->value, result(total_of(world, running)), modifier->def->name,
                           modifier->place);
    term.state = (int32_t)state;
    term.subject = modifier->bucket ? modifier->bucket->name : "";
    return term;
}

static bool modifies(const oh_world *world, const oh_def *def, const void *attribute)
{
    (void)world;
    for (uint32_t i = 0; i < def->modifier_count; i++)
        if (def->modifiers[i].attribute == *(const uint32_t *)attribute)
            return true;
    return false;
}

/* An attribute's modifiers by age, with each member of a crowd apart. Without `list` it only counts. */
static uint32_t list_modifiers(oh_world *world, const oh_unit_data *unit, uint32_t attribute, const oh_applied **list)
{
    const oh_applied *applied = oh_vec_items(world, unit->modifiers);
    uint32_t count = 0;
    oh_walk walk = oh_walk_where(world, unit, modifies, &attribute);
    for (const oh_instance_data *instance; (instance = oh_walk_next(world, &walk));) {
        const oh_def *def = instance->def;
        uint32_t place = oh_modifiers_place(applied, unit->modifiers.count, attribute, instance->id);
        for (const oh_modifier *modifier = def->modifiers; modifier < def->modifiers + def->modifier_count;
             modifier++) {
            if (modifier->attribute != attribute || !oh_is_on(instance) || !oh_exists(unit))
                continue;
            if (list)
                list[count] = oh_is_crowded(instance) ? &oh_crowd_member_of(world, instance, modifier)->applied
                                                      : &applied[place++];
            count++;
        }
    }
    return count;
}

oh_explanation oh_attribute_explain(oh_world *world, oh_unit_data *unit, uint32_t attribute, oh_arena *arena)
{
    const oh_attribute_def *def = &world->rules->attributes[attribute];
    uint32_t count = list_modifiers(world, unit, attribute, NULL);
    const oh_applied **applied = oh_take(world, &world->scratch, count * sizeof(const oh_applied *));
    oh_explanation explanation = {.value = unit->cells[attribute]};
    oh_term *terms = oh_take(world, arena, (count + 2) * sizeof *terms);
    if (!terms || !applied)
        return explanation;
    count = list_modifiers(world, unit, attribute, applied);
    explanation.terms = terms;
    if (def->role == OH_ROLE_POOL || !oh_exists(unit) || oh_is_veiled(unit)) {
        terms[explanation.term_count++] =
            term_at(OH_TERM_BASE, explanation.value, explanation.value, def->name, def->place);
        return explanation;
    }
    struct sums exact = add_up(world, unit, attribute);
    struct running whole = {{.base = exact.base, .multiply = 1}};
    struct running running = whole;
    for (uint32_t i = 0; i < count; i++)
        if (!applied[i]->off)
            run_on(world, &whole, applied[i]);
    const oh_node *base = unit->kind->unit.bases[attribute];
    *terms = term_at(OH_TERM_BASE, exact.base, exact.base, base == def->base ? def->name : unit->kind->name,
                     base->place.file ? base->place : def->place);
    const oh_adjustment *adjustment = adjustment_of(world, unit, attribute);
    if (adjustment)
        terms->stage = adjustment->replaces ? "as spawned" : "as changed";
    for (oh_term_kind operation = OH_TERM_ADD; operation <= OH_TERM_OVERRIDE; operation++) {
        for (uint32_t i = 0; i < count; i++)
            if (applied[i]->modifier->operation == operation)
                *++terms = modifier_term(world, &whole, applied[i], &running);
        /* So that no later term folds this operation's buckets again. */
        running = (struct running){total_of(world, &running)};
    }
    if (result(exact) != explanation.value)
        *++terms = term_at(OH_TERM_BOUND, explanation.value, explanation.value, def->name, def->place);
    explanation.term_count = (uint32_t)(terms + 1 - explanation.terms);
    return explanation;
}
