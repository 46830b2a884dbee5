/* Each instance's record. It is a block of known length, so that one whose definition is gone can be passed over. */
#include "world/space.h"
#include "world/views.h"

static void code_reference(oh_codec *codec, uint32_t *slot)
{
    oh_unit_data *unit = oh_unit_or_none(codec->world, *slot);
    oh_code_unit(codec, &unit);
    if (codec->in)
        oh_instance_refer(codec->world, slot, unit);
}

static bool is_current(const oh_codec *codec, uint64_t id, bool of_units)
{
    const oh_world *world = codec->world;
    const oh_unit_data *unit = of_units ? oh_unit_by_id(world, id) : NULL;
    const oh_instance_data *instance = of_units ? NULL : oh_instance_by_id(world, id);
    if (instance && codec->sight)
        return oh_owner(world, instance) == codec->sight->viewer && instance->def->kind != OH_KIND_PENDING;
    return instance || (unit && oh_exists(unit) && oh_codec_sees(codec, unit));
}

/* Stale ids are left out, since it is chance when they are pruned. */
static void code_id_set(oh_codec *codec, oh_ids *set, bool of_units)
{
    oh_world *world = codec->world;
    uint32_t held;
    const uint64_t *next = oh_ids_copy(world, *set, &held);
    uint32_t count = 0;
    for (uint32_t i = 0; i < held; i++)
        count += is_current(codec, next[i], of_units);
    uint64_t last = 0;
    for (count = oh_code_length(codec, count); count; count--) {
        while (codec->out && !is_current(codec, *next, of_units))
            next++;
        uint64_t id = codec->out ? *next++ : 0;
        oh_code_id(codec, &id);
        if (codec->in && oh_read_check(codec->in, id > last && (!of_units || oh_unit_by_id(world, id))))
            oh_ids_add(world, set, id);
        last = id;
    }
}

static void code_list(oh_codec *codec, oh_cell *list)
{
    oh_world *world = codec->world;
    for (uint32_t count = oh_code_length(codec, list->type == OH_TYPE_LIST ? list->bytes.count : 0), i = 0; i < count;
         i++) {
        list->type = OH_TYPE_LIST;
        oh_cell *cell =
            codec->out ? &OH_VEC_ITEMS(world, list->bytes, oh_cell)[i] : OH_VEC_APPEND(world, &list->bytes, oh_cell);
        if (!cell)
            return;
        if (codec->in)
            *cell = (oh_cell){0};
        oh_code_cell(codec, cell);
    }
}

static void keep_newest(oh_world *world, oh_vec *list, uint32_t count)
{
    oh_cell *cells = oh_vec_items(world, *list);
    uint32_t dropped = list->count - count;
    for (uint32_t i = 0; i < dropped; i++)
        oh_cell_write(world, &cells[i], OH_NIL);
    memmove(cells, cells + dropped, count * sizeof *cells);
    list->count = count;
}

static void adopt_cell(oh_loading *loading, oh_instance_data *instance, const char *name, oh_cell *read, bool is_list)
{
    oh_world *world = loading->codec.world;
    const oh_def *def = instance->def;
    uint32_t index = oh_layout_find(&def->state, name);
    const oh_field_def *field = index == OH_NONE ? NULL : &def->state.fields[index];
    oh_cell *cell = field ? (oh_cell *)oh_heap_at(world, instance->cells) + index : NULL;
    bool may_be_nil =
        field && (field->type == OH_TYPE_UNIT || field->type == OH_TYPE_TEXT || def->kind == OH_KIND_ABILITY);
    bool fits = field && is_list == (field->type == OH_TYPE_LIST) &&
                (is_list || oh_type_fits(read->type, field->type) || (read->type == OH_TYPE_NIL && may_be_nil));
    if (fits && cell->type == OH_TYPE_UNSET) {
        if (read->type == OH_TYPE_LIST && read->bytes.count > field->capacity)
            keep_newest(world, &read->bytes, field->capacity);
        *cell = *read;
        return;
    }
    oh_report_note(loading->report, OH_CODE_RELOAD, def->place, "%s \"%s\": its state field '%.200s' %s",
                   oh_kind_name((oh_kind)def->kind), def->name, name,
                   field ? "has another type, so it starts afresh" : "is gone");
    oh_cell_write(world, read, OH_NIL);
}

static void code_state(oh_codec *codec, oh_loading *loading, oh_instance_data *instance)
{
    const oh_layout *layout = &instance->def->state;
    oh_cell *cells = oh_heap_at(codec->world, instance->cells);
    for (uint32_t i = 0; loading && i < layout->count; i++)
        cells[i].type = OH_TYPE_UNSET;
    for (uint32_t count = oh_code_length(codec, layout->count), i = 0; i < count; i++) {
        const char *name = loading ? oh_read_string(codec->in) : layout->fields[i].name;
        bool is_list = !loading && layout->fields[i].type == OH_TYPE_LIST;
        oh_cell cell = loading ? (oh_cell){0} : cells[i];
        if (!loading)
            oh_write_string(codec->out, name);
        oh_code_flag(codec, &is_list);
        (is_list ? code_list : oh_code_cell)(codec, &cell);
        if (loading)
            adopt_cell(loading, instance, name, &cell, is_list);
    }
}

static void code_rule_cooldowns(oh_codec *codec, oh_instance_data *instance)
{
    oh_world *world = codec->world;
    const oh_def *def = instance->def;
    for (uint32_t i = 0; codec->out && def->cooldown_count && i < def->rule_count; i++) {
        if (def->rules[i].cooldown && *oh_rule_ready_time(world, instance, &def->rules[i]) > oh_now(world)) {
            oh_write_time(codec->out, *oh_rule_ready_time(world, instance, &def->rules[i]));
            oh_write_word(codec->out, def->rules[i].identity);
        }
    }
    if (codec->out)
        oh_write_time(codec->out, 0);
    for (oh_time ready; codec->in && (ready = oh_read_time(codec->in));) {
        const oh_rule *rule = oh_rules_rule(world->rules, oh_read_word(codec->in));
        if (rule && rule->def == def && rule->cooldown)
            *oh_rule_ready_time(world, instance, rule) = ready;
    }
}

static void code_deadlines(oh_codec *codec, oh_rare *rare)
{
    oh_deadline deadline = {.time = -1};
    for (uint32_t count = oh_code_length(codec, oh_tree_keys(codec->world, rare->deadlines, NULL)); count; count--) {
        oh_time last = deadline.time;
        if (codec->out)
            deadline = oh_deadline_after(codec->world, rare, last);
        oh_code_time(codec, &deadline.time);
        oh_code_count(codec, &deadline.stacks, OH_MOST_STACKS);
        if (codec->in && oh_read_check(codec->in, deadline.stacks && last < deadline.time))
            oh_deadline_add(codec->world, rare, deadline);
    }
}

static void code_rare(oh_codec *codec, oh_rare *rare)
{
    enum { LONGEST_CHAIN = 255 };
    oh_world *world = codec->world;
    code_id_set(codec, &rare->bonds, false);
    /* A view has none: it would tell which rules of others led here. */
    uint32_t links = codec->sight ? 0 : rare->chain.count;
    oh_code_count(codec, &links, LONGEST_CHAIN);
    for (uint32_t i = 0; i < links && (codec->out || OH_VEC_APPEND(world, &rare->chain, oh_kept_link)); i++) {
        oh_code_word(codec, &OH_VEC_ITEMS(world, rare->chain, oh_kept_link)[i].identity);
        oh_code_serial(codec, &OH_VEC_ITEMS(world, rare->chain, oh_kept_link)[i].owner);
    }
    code_deadlines(codec, rare);
    oh_code_count(codec, &rare->lent, OH_MOST_STACKS);
    oh_code_serial(codec, &rare->applied);
    oh_code_time(codec, &rare->duration);
    oh_code_time(codec, &rare->next_thought);
    if (!codec->canonical)
        oh_code_count(codec, &rare->reported, UINT32_MAX);
}

static void code_rare_if_any(oh_codec *codec, oh_instance_data *instance)
{
    oh_rare copy = *oh_rare_of(codec->world, instance);
    bool present = instance->rare || codec->canonical;
    oh_code_flag(codec, &present);
    oh_rare *rare = present && codec->in ? oh_rare_edit(codec->world, instance) : &copy;
    if (present && rare)
        code_rare(codec, rare);
}

static void code_steps(oh_codec *codec, oh_instance_data *instance, oh_saved *saved)
{
    const oh_def *def = instance->def;
    oh_steps_part steps = codec->out && instance->steps ? *oh_steps_of(codec->world, instance) : (oh_steps_part){0};
    uint32_t phase = steps.phase;
    uint64_t shape = def->step_shape;
    oh_code_count(codec, &phase, OH_PHASE_FINISHED);
    if (phase == OH_PHASE_WAITING || phase == OH_PHASE_STALLED) {
        oh_code_word(codec, &shape);
        oh_code_count(codec, &steps.step, UINT32_MAX);
        oh_code_time(codec, &steps.deadline);
        oh_code_time(codec, &steps.next_sweep);
        for (int i = 0; i < OH_DEEPEST_LOOP; i++)
            oh_code_count(codec, &steps.loops[i], UINT32_MAX);
    }
    if (!saved)
        return;
    saved->steps_changed = shape != def->step_shape || (phase == OH_PHASE_AIMING && !def->ability.targeting.confirm);
    if (saved->steps_changed || !instance->steps)
        return;
    oh_step_kind kind = steps.step < def->step_count ? def->steps[steps.step].kind : OH_STEP_ACTION;
    bool waits =
        kind >= OH_STEP_WAIT && kind <= OH_STEP_STRIKE && (kind == OH_STEP_STRIKE || steps.next_sweep == OH_FOREVER);
    bool running = phase != OH_PHASE_IDLE && phase != OH_PHASE_FINISHED;
    steps.phase = (oh_phase)phase;
    if (oh_read_check(codec->in, (phase != OH_PHASE_WAITING || waits) && steps.step <= def->step_count &&
                                     (def->kind != OH_KIND_ABILITY || running == oh_is_casting(instance))))
        *oh_steps_of(codec->world, instance) = steps;
}

static void code_ability(oh_codec *codec, oh_ability_part *part)
{
    oh_clock clock = part->clock;
    /* In a view it is left as it stands, so that its bytes do not change with each tick. */
    if (!codec->sight)
        oh_clock_catch_up(&clock, oh_now(codec->world));
    oh_code_time(codec, &clock.since);
    oh_code_time(codec, &clock.left);
    oh_code_time(codec, &clock.length);
    oh_code_count(codec, &clock.spent, OH_MOST_STACKS);
    oh_code_count(codec, &clock.most, OH_MOST_STACKS);
    oh_code_flag(codec, &clock.paused);
    const oh_symbol *slot = oh_code_name(codec, part->slot ? part->slot->name : NULL, OH_MEANS_SLOT);
    oh_code_flag(codec, &part->aimed);
    if (part->aimed)
        oh_code_vec3(codec, &part->aim);
    oh_code_time(codec, &part->release);
    code_id_set(codec, &part->touched, true);
    if (codec->in) {
        part->clock = clock;
        part->slot = slot ? slot->slot : NULL;
    }
}

static void code_zone(oh_codec *codec, const oh_def *def, oh_zone_part *part, oh_saved *saved)
{
    oh_code_vec3(codec, &part->at);
    oh_code_vec3(codec, &part->facing);
    oh_code_vec3(codec, &part->offset);
    oh_code_amount(codec, &part->radius);
    oh_code_amount(codec, &part->speed);
    oh_code_number(codec, &part->gravity);
    oh_code_time(codec, &part->moved);
    oh_code_count(codec, &part->pierce, UINT32_MAX);
    oh_code_count(codec, &part->bounces, UINT32_MAX);
    code_id_set(codec, &part->inside, true);
    code_id_set(codec, &part->touched, true);
    const oh_def *aura = def->zone.aura ? def->zone.aura->definition : NULL;
    oh_code_definition(codec, &aura);
    if (saved)
        saved->aura = aura;
}

static void code_motion(oh_codec *codec, oh_motion_part *part)
{
    oh_code_vec3(codec, &part->walk);
    oh_code_amount(codec, &part->goal_distance);
    oh_code_time(codec, &part->moved);
    oh_code_time(codec, &part->push_end);
    if (!part->push_end)
        return;
    oh_code_time(codec, &part->push_start);
    oh_code_vec3(codec, &part->push_from);
    oh_code_vec3(codec, &part->push);
    oh_code_amount(codec, &part->push_height);
}

static void code_bytes(oh_codec *codec, oh_vec *bytes)
{
    if (codec->out) {
        oh_write_block(codec->out, oh_vec_items(codec->world, *bytes), bytes->count);
        return;
    }
    oh_reader block = oh_read_block(codec->in);
    oh_vec_set_bytes(codec->world, bytes, block.next, (size_t)(block.end - block.next));
}

static void code_pending(oh_codec *codec, oh_pending_part *part)
{
    oh_world *world = codec->world;
    oh_code_flag(codec, &part->follows);
    code_bytes(codec, &part->message);
    if (!codec->canonical)
        code_bytes(codec, &part->terms);
    for (uint32_t count = oh_code_length(codec, part->units.count), i = 0; i < count; i++) {
        uint32_t slot = codec->out ? OH_VEC_ITEMS(world, part->units, uint32_t)[i] : 0;
        code_reference(codec, &slot);
        uint32_t *kept =
            codec->in && oh_read_check(codec->in, slot) ? OH_VEC_APPEND(world, &part->units, uint32_t) : NULL;
        if (kept)
            *kept = slot;
    }
}

static void code_common(oh_codec *codec, oh_instance_data *instance, oh_saved *saved)
{
    const oh_def *def = instance->def;
    uint32_t flags = instance->flags & OH_INSTANCE_SAVED_FLAGS;
    uint32_t resume = def->resume;
    uint64_t fingerprint = def->fingerprint;
    oh_code_count(codec, &flags, OH_INSTANCE_SAVED_FLAGS);
    oh_code_count(codec, &instance->stacks, def->kind <= OH_KIND_ITEM ? OH_MOST_STACKS : 1);
    code_reference(codec, &instance->source);
    code_reference(codec, &instance->target);
    oh_code_number(codec, &instance->level);
    oh_code_time(codec, &instance->began);
    oh_code_time(codec, &instance->expires);
    oh_code_time(codec, &instance->next_tick);
    oh_code_count(codec, &resume, OH_RESUME_TICK);
    oh_code_definition(codec, &instance->via);
    if (!codec->canonical)
        oh_code_word(codec, &fingerprint);
    bool follows_secrets = codec->sight && oh_follows_secrets(codec, instance);
    if (codec->sight || (saved && codec->world->state.is.is_view))
        oh_code_flag(codec, &follows_secrets);
    if (!saved)
        return;
    instance->flags = flags | (follows_secrets ? OH_INSTANCE_FOLLOWS_SECRETS : 0);
    saved->lends = oh_is_on(instance) && !oh_def_is_body(def);
    saved->changed = fingerprint != def->fingerprint;
    saved->resume_changed = resume != def->resume;
}

static void code_record(oh_codec *codec, oh_loading *loading, oh_instance_data *instance, oh_saved *saved)
{
    oh_world *world = codec->world;
    const oh_def *def = instance->def;
    /* These come first, to be read even if the definition is gone. */
    oh_code_items(codec, loading, oh_is_on(instance) && !oh_def_is_body(def) ? def->items : (oh_amounts){0}, saved);
    code_common(codec, instance, saved);
    code_state(codec, loading, instance);
    code_rule_cooldowns(codec, instance);
    code_rare_if_any(codec, instance);
    code_steps(codec, instance, saved);
    if (def->kind == OH_KIND_ABILITY)
        code_ability(codec, oh_ability_of(world, instance));
    else if (oh_def_is_placed(def))
        code_zone(codec, def, oh_zone_of(world, instance), saved);
    else if (def->kind == OH_KIND_MOTION)
        code_motion(codec, OH_PART(world, instance, oh_motion_part));
    else if (def->kind == OH_KIND_PENDING)
        code_pending(codec, OH_PART(world, instance, oh_pending_part));
}

static void write_instance(oh_codec *codec, oh_instance_data *instance)
{
    oh_text *out = codec->out;
    oh_code_id(codec, &instance->id);
    oh_write_count(out, instance->def->kind);
    oh_write_string(out, instance->def->name);
    if (codec->sight && oh_id_slot(instance->id) >= codec->sight->instance_slots)
        codec->sight->instance_slots = oh_id_slot(instance->id) + 1;
    uint32_t start = out->size;
    code_record(codec, NULL, instance, NULL);
    oh_write_length_before(out, start);
}

static const oh_def *saved_definition(const oh_rules *rules, const oh_unit_data *owner, uint32_t kind, const char *name)
{
    if (oh_is_veiled(owner) && kind != OH_KIND_MOTION) {
        const oh_symbol *placed = oh_rules_find(rules, name, 1U << kind & OH_MEANS_PLACED);
        return placed ? placed->definition->silhouette : NULL;
    }
    if (kind >= OH_KIND_COUNT)
        return oh_rules_hidden(rules, kind);
    if (kind >= OH_KIND_UNIT)
        return owner->kind->kind == kind && owner->kind != &rules->blank_kind && !owner->body ? owner->kind : NULL;
    const oh_symbol *symbol = oh_rules_find(rules, name, 1U << kind);
    return symbol && !oh_def_is_instant(symbol->definition) ? symbol->definition : NULL;
}

/* What a deleted definition lent must still be taken back. */
static void read_lost_record(oh_loading *loading, oh_codec *codec, oh_unit_data *unit, uint32_t kind, const char *name)
{
    oh_report_note(loading->report, OH_CODE_RELOAD, (oh_place){0},
                   "%s \"%.200s\" is gone, so its instances were removed", oh_kind_name((oh_kind)kind), name);
    oh_saved *saved = oh_saved_add(loading, unit, NULL);
    if (saved) {
        saved->lost = true;
        oh_code_items(codec, loading, (oh_amounts){0}, saved);
    }
}

static void read_instance(oh_loading *loading, oh_unit_data *unit, uint64_t *last)
{
    oh_world *world = loading->codec.world;
    oh_reader *in = loading->codec.in;
    uint64_t id;
    oh_code_id(&loading->codec, &id);
    uint32_t slot = oh_id_slot(id);
    uint32_t kind = (uint32_t)oh_read_count(in, OH_KIND_END - 1);
    const char *name = oh_read_string(in);
    oh_reader block = oh_read_block(in);
    oh_codec codec = {.world = world, .in = &block};
    if (!oh_read_check(in, slot && slot < world->state.instances.used && !oh_instance_at(world, slot)->id &&
                               oh_id_serial(id) > *last && oh_id_serial(id) <= world->state.is.instance_serial &&
                               (oh_exists(unit) || kind == OH_KIND_ZONE || kind == OH_KIND_PROJECTILE)))
        return;
    *last = oh_id_serial(id);
    const oh_def *def = saved_definition(world->rules, unit, kind, name);
    if (!def) {
        read_lost_record(loading, &codec, unit, kind, name);
        return;
    }
    oh_instance_data *instance = oh_instance_at(world, slot);
    *instance = (oh_instance_data){.id = id, .def = def, .owner = oh_id_slot(unit->id)};
    oh_saved *saved = oh_instance_install(world, instance, unit) ? oh_saved_add(loading, unit, instance) : NULL;
    if (oh_def_is_body(def))
        unit->body = slot;
    if (saved)
        code_record(&codec, loading, instance, saved);
    oh_read_check(in, saved && !block.failed && block.next == block.end && oh_instance_list(world, instance, unit));
}

static uint32_t write_instances(oh_codec *codec, oh_walk walk, bool only_counts)
{
    uint32_t count = 0;
    oh_instance_data copy;
    for (oh_instance_data *instance; !codec->world->status && (instance = oh_walk_next(codec->world, &walk));) {
        instance = codec->sight ? oh_view_instance(codec, instance, &copy) : instance;
        count += instance != NULL;
        if (instance && !only_counts)
            write_instance(codec, instance);
    }
    return count;
}

void oh_code_instances(oh_codec *codec, oh_loading *loading, oh_unit_data *unit)
{
    uint64_t last = 0;
    oh_walk walk = loading ? (oh_walk){0} : oh_walk_instances(codec->world, unit);
    uint32_t count = oh_code_length(codec, codec->sight ? write_instances(codec, walk, true) : walk.count);
    write_instances(codec, walk, false);
    for (; loading && count && !codec->world->status; count--)
        read_instance(loading, unit, &last);
}
