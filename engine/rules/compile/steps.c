/* Flattens nested steps into one list with jumps, so that a running cast is only a counter. */
#include "rules/compile/schema.h"

#include "core/hash.h"

enum { MOST_STEPS = 10000 };

static void read_otherwise(oh_compiler *c, const oh_entry *entry, void *target)
{
    oh_rule *rule = &((oh_step *)target)->rule;
    const oh_syntax *value = entry->value;
    bool list = value->kind == OH_SYNTAX_TABLE && !value->entry_count;
    uint32_t count = list ? value->count : 1;
    oh_node *actions = OH_COMPILE_NEW(c, oh_node, count);
    uint32_t trigger = c->context.trigger;
    c->context.trigger = OH_NONE;
    for (uint32_t i = 0; actions && i < count; i++)
        rule->action_count +=
            oh_compile_action(c, list ? value->items[i] : value, entry->place, &actions[rule->action_count]);
    c->context.trigger = trigger;
    rule->actions = actions;
}

static void read_timeout(oh_compiler *c, const oh_entry *entry, void *target)
{
    static const oh_param timeout = {.name = "timeout", .type = OH_TYPE_NUMBER, .range = OH_RANGE_TIME};
    uint32_t trigger = c->context.trigger;
    c->context.trigger = OH_NONE;
    ((oh_step *)target)->amount = oh_compile_kept(c, entry->value, &timeout, entry->place);
    c->context.trigger = trigger;
}

/* wait_until has all but the first. */
const oh_key oh_wait_keys[] = {
    {OH_KEY("when", TEST, BOOLEAN, oh_step, rule.when, "Wait on unless this holds for the event.")},
    {OH_SPECIAL("timeout", read_timeout, "Seconds after which the steps go on anyway.")},
    {OH_SPECIAL("otherwise", read_otherwise, "An action to run first, if the time ran out.")},
    {0}};

const oh_key oh_strike_keys[] = {
    {OH_KEY("again", CONSTANT, BOOLEAN, oh_step, again, "Forget whom this cast has already touched.")}, {0}};

const oh_key oh_branch_keys[] = {
    {OH_KEY("when", TEST, BOOLEAN, oh_step, rule.when, "These steps run only if this holds.")},
    {OH_KEY("unless", TEST, BOOLEAN, oh_step, rule.unless, "These steps are skipped if this holds.")},
    {0}};

static size_t count_steps(const oh_syntax *syntax, size_t total)
{
    bool loop = syntax->kind == OH_SYNTAX_STEP && syntax->id == OH_STEP_LOOP;
    total += loop ? 2 : 1;
    if (loop || syntax->kind == OH_SYNTAX_TABLE)
        for (uint32_t i = loop; i < syntax->count && total <= MOST_STEPS; i++)
            total = count_steps(syntax->items[i], total);
    return total;
}

static oh_step *add_step(oh_compiler *c, oh_step_kind kind, oh_place place)
{
    oh_def *def = c->def;
    oh_step *step = &def->steps[def->step_count++];
    step->kind = kind;
    oh_compile_begin_rule(c, &step->rule, "steps", def->step_count, place);
    return step;
}

static void compile_step(oh_compiler *c, const oh_syntax *syntax, uint32_t depth, oh_place place);

static void read_options(oh_compiler *c, const oh_syntax *call, uint32_t index, const oh_key *keys, oh_step *step)
{
    if (call->count > index)
        oh_compile_subtable(c, &(oh_entry){oh_step_names[call->id], call->items[index], call->place}, keys, step);
}

static const oh_node *read_amount(oh_compiler *c, const oh_syntax *call, uint32_t index, oh_range range)
{
    oh_param param = {.name = oh_step_names[call->id], .type = OH_TYPE_NUMBER, .range = range};
    return oh_compile_kept(c, call->items[index], &param, call->place);
}

static void compile_loop(oh_compiler *c, const oh_syntax *call, oh_step *step, uint32_t depth)
{
    if (depth == OH_DEEPEST_LOOP) {
        oh_compile_error(c, OH_CODE_LIMIT, call->place, "'times' is nested past the limit of %d", OH_DEEPEST_LOOP);
        return;
    }
    step->amount = read_amount(c, call, 0, OH_RANGE_REACH);
    step->depth = depth;
    uint32_t first = c->def->step_count;
    compile_step(c, call->items[1], depth + 1, call->place);
    oh_step *repeat = add_step(c, OH_STEP_REPEAT, call->place);
    repeat->depth = depth;
    repeat->jump = first;
    step->jump = c->def->step_count;
}

static void compile_wait_for(oh_compiler *c, const oh_syntax *call, oh_step *step)
{
    static const oh_param event = {.name = "wait_for", .type = OH_TYPE_NAME, .names = OH_MEANS_EVENT};
    oh_node name;
    if (!oh_compile_argument(c, call->items[0], &event, call->place, &name))
        return;
    if (name.op != OH_OP_CONSTANT) {
        oh_compile_error(c, OH_CODE_WRONG_TYPE, call->place, "wait_for takes an event's name, not a formula");
        return;
    }
    step->rule.wakes = true;
    step->rule.trigger = c->context.trigger = name.constant.symbol->trigger;
    read_options(c, call, 1, oh_wait_keys, step);
}

static void compile_strike(oh_compiler *c, const oh_syntax *call, oh_step *step)
{
    const oh_syntax *names = call->items[0];
    bool list = names->kind == OH_SYNTAX_TABLE;
    uint32_t count = list ? names->count : 1;
    step->hitboxes = OH_COMPILE_NEW(c, const oh_symbol *, count);
    for (uint32_t i = 0; step->hitboxes && i < count; i++) {
        const oh_syntax *name = list ? names->items[i] : names;
        if (oh_syntax_is(name, OH_TYPE_TEXT))
            step->hitboxes[step->hitbox_count++] = oh_compile_lookup(c, name->value.text, OH_MEANS_HITBOX, call->place);
    }
    if (!count || step->hitbox_count < count)
        oh_compile_error(c, OH_CODE_WRONG_TYPE, call->place, "strike takes a hitbox's name, or a list of them");
    step->amount = read_amount(c, call, 1, OH_RANGE_TIME);
    read_options(c, call, 2, oh_strike_keys, step);
}

static void compile_call(oh_compiler *c, const oh_syntax *call, uint32_t depth)
{
    static const struct {
        uint32_t fewest, most;
        const char *usage;
    } forms[] = {[OH_STEP_WAIT] = {1, 1, "wait(seconds)"},
                 [OH_STEP_WAIT_FOR] = {1, 2, "wait_for(event, { timeout = seconds })"},
                 [OH_STEP_WAIT_UNTIL] = {1, 2, "wait_until(condition, { timeout = seconds })"},
                 [OH_STEP_STRIKE] = {2, 3, "strike(hitboxes, seconds)"},
                 [OH_STEP_COMMIT] = {0, 0, "commit()"},
                 [OH_STEP_LOOP] = {2, 2, "times(count, { steps })"}};
    static const oh_key until = {OH_KEY("wait_until", LIVE, BOOLEAN, oh_step, until, "")};
    oh_step_kind kind = (oh_step_kind)call->id;
    if (call->count < forms[kind].fewest || call->count > forms[kind].most) {
        oh_compile_error(c, OH_CODE_MISSING_KEY, call->place, "this step is written %s", forms[kind].usage);
        return;
    }
    if ((kind == OH_STEP_COMMIT || kind == OH_STEP_STRIKE) && c->def->kind != OH_KIND_ABILITY)
        oh_compile_error(c, OH_CODE_MISPLACED, call->place, "only an ability's steps can %s", oh_step_names[kind]);
    oh_step *step = add_step(c, kind, call->place);
    switch (kind) {
    case OH_STEP_LOOP:
        compile_loop(c, call, step, depth);
        return;
    case OH_STEP_COMMIT:
        c->def->ability.commits = true;
        return;
    case OH_STEP_WAIT_FOR:
        compile_wait_for(c, call, step);
        return;
    case OH_STEP_WAIT_UNTIL:
        c->context.trigger = OH_NONE;
        oh_compile_key(c, &until, &(oh_entry){until.name, call->items[0], call->place}, step);
        read_options(c, call, 1, oh_wait_keys + 1, step);
        break;
    case OH_STEP_STRIKE:
        compile_strike(c, call, step);
        break;
    default:
        step->amount = read_amount(c, call, 0, OH_RANGE_TIME);
    }
    c->context.trigger = OH_NONE;
}

static void compile_step(oh_compiler *c, const oh_syntax *syntax, uint32_t depth, oh_place place)
{
    place = oh_place_of(syntax, place);
    if (syntax->kind == OH_SYNTAX_STEP) {
        compile_call(c, syntax, depth);
    } else if (syntax->kind == OH_SYNTAX_TABLE) {
        oh_step *branch = syntax->entry_count ? add_step(c, OH_STEP_BRANCH, place) : NULL;
        oh_compile_keys(c, syntax, oh_branch_keys, branch, "steps");
        for (uint32_t i = 0; i < syntax->count; i++)
            compile_step(c, syntax->items[i], depth, place);
        if (branch)
            branch->jump = c->def->step_count;
    } else {
        oh_rule *rule = &add_step(c, OH_STEP_ACTION, place)->rule;
        oh_node action;
        if (oh_compile_action(c, syntax, place, &action))
            rule->actions = oh_compile_keep(c, &action, 1);
        rule->action_count = rule->actions != NULL;
    }
}

void oh_read_steps(oh_compiler *c, const oh_entry *entry, void *target)
{
    oh_def *def = target;
    if (!oh_compile_expect_table(c, entry->value, entry->key, entry->place))
        return;
    size_t room = count_steps(entry->value, 0);
    if (room > MOST_STEPS) {
        oh_compile_error(c, OH_CODE_LIMIT, entry->place, "its steps pass the limit of %d; use times", MOST_STEPS);
        return;
    }
    def->steps = OH_COMPILE_NEW(c, oh_step, room);
    if (def->steps)
        compile_step(c, entry->value, 0, entry->place);
    c->context.trigger = OH_NONE;
    for (uint32_t i = 0; i < def->step_count; i++) {
        const oh_step *step = &def->steps[i];
        def->step_shape = oh_hash_mix(oh_hash_mix(def->step_shape, step->kind), step->jump);
    }
}
