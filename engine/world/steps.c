/* Running an instance's steps. Their whole state is a counter, so they save, rewind and reload. */
#include "world/abilities.h"
#include "world/space.h"

static void queue_step(oh_world *world, oh_instance_data *instance, oh_message *event, bool timed_out, int32_t cause)
{
    oh_steps_part *steps = oh_steps_of(world, instance);
    oh_resume *resume = oh_take(world, &world->messages, sizeof *resume);
    if (!resume)
        return;
    steps->phase = OH_PHASE_READY;
    *resume =
        (oh_resume){.instance = instance, .event = event, .run = steps->run, .cause = cause, .timed_out = timed_out};
    *world->resumes_end = resume;
    world->resumes_end = &resume->next;
}

static int32_t cause_here(oh_world *world)
{
    return world->log.wanted ? oh_log_cause(world) : -1;
}

void oh_steps_listen(oh_world *world, oh_instance_data *instance, bool on)
{
    const oh_step *step = oh_steps_waiting(world, instance);
    if (step && step->kind == OH_STEP_WAIT_FOR && step->rule.trigger > OH_ON_IMPACT)
        (on ? oh_listener_add : oh_listener_remove)(world, instance, &step->rule);
}

void oh_steps_stop(oh_world *world, oh_instance_data *instance, oh_phase phase)
{
    oh_steps_part *steps = oh_steps_of(world, instance);
    oh_steps_listen(world, instance, false);
    *steps = (oh_steps_part){.phase = phase, .run = steps->run + 1};
}

void oh_steps_begin_after(oh_world *world, oh_instance_data *instance, int32_t cause)
{
    oh_steps_stop(world, instance, OH_PHASE_IDLE);
    queue_step(world, instance, NULL, false, cause);
}

void oh_steps_begin(oh_world *world, oh_instance_data *instance)
{
    oh_steps_begin_after(world, instance, cause_here(world));
}

void oh_steps_cancel(oh_world *world, oh_instance_data *instance)
{
    if (instance->def->kind == OH_KIND_ABILITY)
        oh_cast_end(world, instance, OH_REASON_CANCELLED);
    else if (instance->steps)
        oh_steps_stop(world, instance, OH_PHASE_IDLE);
}

void oh_steps_wake(oh_world *world, oh_instance_data *instance, oh_message *event, bool timed_out)
{
    oh_steps_part *steps = oh_steps_of(world, instance);
    oh_steps_listen(world, instance, false);
    steps->step++;
    steps->deadline = steps->next_sweep = 0;
    queue_step(world, instance, event, timed_out, cause_here(world));
}

void oh_steps_unstall(oh_world *world, oh_instance_data *instance)
{
    if (oh_steps_of(world, instance)->phase == OH_PHASE_STALLED)
        queue_step(world, instance, NULL, false, cause_here(world));
}

void oh_steps_hear(oh_world *world, oh_instance_data *instance, const oh_rule *rule, oh_message *message)
{
    const oh_step *step = oh_steps_waiting(world, instance);
    if (!step || &step->rule != rule)
        return;
    oh_frame frame;
    oh_frame_enter(world, &frame, instance, rule, message);
    bool allowed = oh_frame_allows(world, &frame);
    oh_frame_leave(world, &frame);
    if (allowed && oh_steps_waiting(world, instance) == step)
        oh_steps_wake(world, instance, message, false);
}

void oh_steps_hear_own(oh_world *world, oh_instance_data *instance, oh_message *message)
{
    const oh_step *step = oh_steps_waiting(world, instance);
    if (step && step->rule.trigger == message->trigger)
        oh_steps_hear(world, instance, &step->rule, message);
}

enum outcome { GO_ON, WAIT, FAIL };

/* A missing unit is an error here, since the steps could not sensibly go on. */
static bool read_amount(oh_world *world, oh_frame *frame, const oh_step *step, oh_range range, double *amount)
{
    *amount = step->amount ? oh_evaluate_within(world, &frame->scope, step->amount, "this step", range) : INFINITY;
    if (oh_scope_sound(world, &frame->scope, step->amount))
        return true;
    oh_log_fault(world, frame->rule->def, frame->rule->key, step->rule.place);
    return false;
}

static enum outcome begin_wait(oh_world *world, oh_frame *frame, const oh_step *step, oh_steps_part *steps)
{
    oh_instance_data *instance = frame->scope.self;
    double seconds;
    if (oh_condition_holds(world, instance, step->until))
        return GO_ON;
    if (!read_amount(world, frame, step, OH_RANGE_TIME, &seconds))
        return FAIL;
    steps->step--;
    steps->phase = OH_PHASE_WAITING;
    steps->deadline = oh_time_after(oh_now(world), oh_flicks(seconds));
    steps->next_sweep = OH_FOREVER;
    oh_steps_listen(world, instance, true);
    if (step->kind == OH_STEP_STRIKE) {
        if (step->again)
            oh_ids_clear(world, &oh_ability_of(world, instance)->touched);
        oh_strike_sweep(world, instance, step);
    }
    oh_timer_update(world, instance);
    return WAIT;
}

/* The counter already points past this step. */
static enum outcome perform(oh_world *world, oh_frame *frame, const oh_step *step, oh_steps_part *steps)
{
    double count;
    switch (step->kind) {
    case OH_STEP_ACTION:
        return oh_frame_act(world, frame) ? GO_ON : FAIL;
    case OH_STEP_BRANCH: {
        uint32_t run = steps->run;
        if (!oh_frame_allows(world, frame) && steps->run == run)
            steps->step = step->jump;
        return frame->scope.health == OH_FAULTY ? FAIL : GO_ON;
    }
    case OH_STEP_LOOP:
        if (!read_amount(world, frame, step, OH_RANGE_TIME, &count))
            return FAIL;
        steps->loops[step->depth] = (uint32_t)oh_clamp(count, 0, UINT32_MAX);
        if (!steps->loops[step->depth])
            steps->step = step->jump;
        return GO_ON;
    case OH_STEP_REPEAT:
        if (steps->loops[step->depth] == UINT32_MAX || (steps->loops[step->depth] && --steps->loops[step->depth]))
            steps->step = step->jump;
        return GO_ON;
    case OH_STEP_COMMIT: {
        oh_reason reason = oh_cast_commit(world, frame->scope.self);
        if (reason == OH_REASON_ERROR)
            oh_log_fault(world, frame->rule->def, "cost", step->rule.place);
        return reason ? FAIL : GO_ON;
    }
    default:
        return begin_wait(world, frame, step, steps);
    }
}

static void finish(oh_world *world, oh_instance_data *instance)
{
    if (instance->def->kind == OH_KIND_ABILITY) {
        oh_cast_end(world, instance, OH_REASON_COMPLETED);
    } else {
        oh_steps_stop(world, instance, OH_PHASE_FINISHED);
        oh_instance_changed(world, instance, oh_owner(world, instance));
    }
}

/* In a view a step may fail for want of what only the server knows, which is no reason to predict a cancel. */
static enum outcome leave_to_server(const oh_step *step, oh_steps_part *steps, bool otherwise)
{
    if (step->kind == OH_STEP_COMMIT)
        return FAIL;
    if (step->kind == OH_STEP_ACTION || otherwise)
        return GO_ON;
    steps->phase = OH_PHASE_STALLED;
    return WAIT;
}

void oh_steps_resume(oh_world *world, const oh_resume *resume)
{
    oh_instance_data *instance = resume->instance;
    oh_steps_part *steps = oh_steps_of(world, instance);
    if (steps->run != resume->run)
        return;
    const oh_def *def = instance->def;
    world->chain = oh_chain_kept(world, instance);
    world->cause = resume->cause;
    if (!oh_is_on(instance)) {
        steps->phase = OH_PHASE_STALLED;
        return;
    }
    /* A wait that timed out first runs its `otherwise`. */
    bool otherwise = resume->timed_out && def->steps[steps->step - 1].rule.action_count;
    if (!otherwise && steps->step >= def->step_count && !world->dropping) {
        finish(world, instance);
        return;
    }
    enum outcome outcome = FAIL;
    if (!world->dropping) {
        const oh_step *step = otherwise ? &def->steps[steps->step - 1] : &def->steps[steps->step++];
        oh_frame frame;
        oh_frame_enter(world, &frame, instance, &step->rule, resume->event);
        if (oh_queue_admits(world) && otherwise)
            outcome = oh_frame_act(world, &frame) ? GO_ON : FAIL;
        else if (!world->dropping)
            outcome = perform(world, &frame, step, steps);
        if (OH_UNLIKELY(world->state.is.is_view) && outcome == FAIL && !world->dropping && steps->run == resume->run)
            outcome = leave_to_server(step, steps, otherwise);
        oh_frame_leave(world, &frame);
    }
    if (steps->run != resume->run || outcome == WAIT)
        return;
    if (outcome == FAIL)
        oh_steps_cancel(world, instance);
    else
        queue_step(world, instance, resume->event, false, resume->cause);
}
