#include "lua/allowance.h"

#include "core/clock.h"

static void *resize(void *user, void *block, size_t old_size, size_t new_size)
{
    oh_allowance *allowance = user;
    double growth = (double)new_size - (double)old_size;
    if (growth > 0) {
        allowance->too_large |= growth > allowance->bytes_left;
        allowance->too_slow |= oh_deadline_has_passed(allowance->deadline);
        if (allowance->too_large || allowance->too_slow)
            return NULL;
    }
    allowance->bytes_left -= growth;
    return oh_resize(&allowance->inner, block, old_size, new_size);
}

oh_allocator oh_allowance_allocator(oh_allowance *allowance)
{
    return (oh_allocator){resize, allowance};
}

void oh_allowance_report(const oh_allowance *allowance, const oh_limits *limits, oh_report *report)
{
    if (!allowance->too_large && !allowance->too_slow)
        return;
    report->entries.count = report->error_count = 0;
    report->out_of_memory = false;
    if (allowance->too_large)
        oh_report_error(report, OH_CODE_BUDGET, (oh_place){0},
                        "the compiled definitions ran past their budget of memory (load_bytes)");
    else
        oh_report_error(report, OH_CODE_BUDGET, (oh_place){0},
                        "the processor time for loading passed the limit of %s (call_seconds)",
                        OH_NUMBER(limits->call_seconds));
}
