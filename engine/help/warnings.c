/* Likely slips: rules that load and run, but hardly do what was meant. */
#include "help/manual.h"
#include "help/survey.h"
#include "lua/program.h"

struct warner {
    const oh_uses *uses;
    oh_report *report;
};

static const char *const code_names[] = {
#define X(id, name, meaning) name,
    OH_CODES(X)
#undef X
};

static const char *next_line(const char *text)
{
    text += strcspn(text, "\r\n");
    return text + (*text != '\0') + (strncmp(text, "\r\n", 2) == 0);
}

/* A comment "-- allow CODE" on the line, or alone on the one above it. */
static bool is_allowed(const oh_program *program, oh_code code, oh_place place)
{
    static const char mark[] = "-- allow ";
    uint32_t file = place.file ? oh_program_find(program, place.file) : OH_NONE;
    const char *text = file == OH_NONE ? "" : program->files.items[file].text;
    for (int32_t line = 1; *text && line <= place.line; line++, text = next_line(text)) {
        if (line < place.line - 1)
            continue;
        const char *comment = strstr(text, mark);
        const char *named = comment ? strstr(comment, code_names[code]) : NULL;
        if (named && named < next_line(text) && (line == place.line || comment == text + strspn(text, " \t")))
            return true;
    }
    return false;
}

OH_PRINTF(4, 5) static void warn(struct warner *w, oh_code code, oh_place place, const char *format, ...)
{
    if (w->report->entries.count > OH_MOST_DIAGNOSTICS || is_allowed(w->uses->rules->program, code, place))
        return;
    va_list arguments;
    va_start(arguments, format);
    oh_report_add(w->report, OH_SEVERITY_WARNING, code, place, format, arguments);
    va_end(arguments);
}

/* Stacks can matter unread: they may lengthen it or overflow, or the table may be there for its other keys. */
static bool stacks_in_vain(const oh_def *def)
{
    const oh_stacking *stacking = &def->stacking;
    const oh_node *limit = stacking->limit;
    if (stacking->mode != OH_STACK_COUNTED || (limit && !oh_node_varies(limit) && limit->constant.number < 2))
        return false;
    if (!limit && (stacking->per != OH_PER_TARGET || stacking->refresh != OH_REFRESH_RESTART ||
                   stacking->period != OH_PERIOD_KEEP || stacking->strength))
        return false;
    for (uint32_t i = 0; i < def->rule_count; i++)
        if (def->rules[i].trigger == OH_ON_OVERFLOW || def->rules[i].trigger == OH_ON_STACK)
            return false;
    return stacking->expire != OH_EXPIRE_ONE && stacking->overflow == OH_OVERFLOW_REFRESH;
}

static void check_effect(struct warner *w, const oh_def *def)
{
    const oh_def_use *use = &w->uses->defs[def->index];
    if (!use->applied)
        warn(w, OH_CODE_NEVER_APPLIED, def->place,
             "nothing applies effect \"%s\"; apply it in a rule or, if the game does that, in a scenario", def->name);
    if (!use->stacks_read && stacks_in_vain(def))
        warn(w, OH_CODE_UNREAD_STACKS, def->place,
             "effect \"%s\" stacks, but nothing reads its stacks, so many do no more than one; put self.stacks in a "
             "formula, or remove 'stacking'",
             def->name);
}

/* In most engines these would be about the projectile's own hit. One with a `when` has chosen its hits. */
static void check_projectile(struct warner *w, const oh_def *def)
{
    for (const oh_rule *rule = def->rules; rule < def->rules + def->rule_count; rule++)
        if (w->uses->rules->triggers[rule->trigger].audience == OH_HEARD_BY_ATTACKER && !rule->when)
            warn(w, OH_CODE_MISPLACED, rule->place,
                 "%s on projectile \"%s\" hears every hit of its owner while it flies; use OnContact, or put the rule "
                 "on "
                 "the ability that spawns it",
                 rule->key, def->name);
}

static void check_tag(struct warner *w, oh_tag_test test)
{
    static const char *const gaps[OH_TAG_ANYWHERE + 1] = {
        [OH_TAG_ON_UNIT] = "nothing grants it to a unit; put it in an effect's 'grants', or use add_tag",
        [OH_TAG_ON_HIT] = "no hit or heal carries it; put it in the 'tags' of a damage or a heal",
        [OH_TAG_ON_DEFINITION] = "no definition has it; put it in the 'tags' of an effect or an ability",
        [OH_TAG_ANYWHERE] = "nothing grants or carries it; put it in 'grants', or in the 'tags' of a damage"};
    uint32_t bearers = w->uses->tag_bearers[test.tag];
    bool mixed_up = test.bearers == OH_TAG_ON_UNIT && bearers & OH_TAG_ON_DEFINITION;
    if (!(bearers & test.bearers))
        warn(w, OH_CODE_NEVER_GRANTED, test.place, "the tag '%s' is tested, but %s%s",
             w->uses->rules->tags[test.tag].name, gaps[test.bearers],
             mixed_up ? " (a definition's 'tags' only describe it)" : "");
}

static void check_damage(oh_visitor *visitor, const oh_node *node)
{
    struct warner *w = visitor->user;
    oh_place place = {0};
    if (node->op == OH_OP_FUNCTION && oh_visitor_has_hit(w->uses, visitor) &&
        !w->uses->functions[node->id].says_bonuses)
        place = w->uses->functions[node->id].hit_damage;
    if (node->op == OH_OP_CALL && node->id == OH_WORD_DAMAGE && !oh_node_argument(node, OH_ARG_BONUSES) &&
        oh_uses_hit_amount(w->uses, visitor, oh_node_argument(node, OH_ARG_AMOUNT)))
        place = node->place;
    if (place.file)
        warn(w, OH_CODE_DOUBLE_BONUSES, place,
             "this damage comes from a hit's amount, which already holds its attacker's bonuses; add bonuses = false, "
             "or bonuses = true to count them again");
}

oh_status oh_find_warnings(const oh_survey *survey, oh_report **report)
{
    if (report)
        *report = NULL;
    if (!survey)
        return OH_BAD_ARGUMENT;
    const oh_rules *rules = survey->rules;
    struct warner w = {&survey->uses, survey->out_of_memory ? NULL : oh_report_create(&rules->arena.allocator)};
    if (!w.report)
        return OH_OUT_OF_MEMORY;
    for (const oh_def *def = rules->defs; def < rules->defs + rules->def_count; def++) {
        if (def->kind == OH_KIND_EFFECT && !def->is_extended && !def->retired)
            check_effect(&w, def);
        if (def->kind == OH_KIND_PROJECTILE)
            check_projectile(&w, def);
    }
    for (uint32_t i = 0; i < w.uses->tests.count; i++)
        check_tag(&w, w.uses->tests.items[i]);
    oh_visit_rules(&(oh_visitor){check_damage, &w}, rules);
    oh_report_sort(w.report);
    return oh_report_hand_over(w.report, report);
}
