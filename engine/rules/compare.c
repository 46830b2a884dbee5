/* What differs between two rule sets, for a reload's report. */
#include "rules/syntax.h"

int oh_summary_order(const void *left, const void *right)
{
    const oh_summary *a = left;
    const oh_summary *b = right;
    if (a->form != b->form)
        return a->form < b->form ? -1 : 1;
    return strcmp(a->name, b->name);
}

static void note(oh_report *report, const oh_summary *summary, oh_place place, const char *what)
{
    oh_report_note(report, OH_CODE_RELOAD, place, "%s \"%s\" %s", oh_form_name(summary->form), summary->name, what);
}

void oh_rules_compare(const oh_rules *before, const oh_rules *after, oh_report *report)
{
    uint32_t i = 0;
    uint32_t j = 0;
    while (i < before->summary_count || j < after->summary_count) {
        int order = i == before->summary_count ? 1 : -1;
        if (i < before->summary_count && j < after->summary_count)
            order = oh_summary_order(&before->summaries[i], &after->summaries[j]);
        if (order < 0)
            note(report, &before->summaries[i], (oh_place){0}, "was deleted");
        else if (order > 0 || before->summaries[i].fingerprint != after->summaries[j].fingerprint)
            note(report, &after->summaries[j], after->summaries[j].place, order > 0 ? "is new" : "changed");
        i += order <= 0;
        j += order >= 0;
    }
}
