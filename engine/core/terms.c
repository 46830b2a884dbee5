/* One term of an explanation, as a line of text. */
#include "core/text.h"

#include <stdio.h>

enum { SHOWN_DIGITS = 6 };

static void write_operation(const oh_term *term, char *out, size_t size)
{
    static const char *const signs[OH_TERM_KIND_COUNT] = {
        [OH_TERM_BASE] = "base ",         [OH_TERM_ADD] = "+ ",          [OH_TERM_INCREASE] = "increase ",
        [OH_TERM_DIVISOR] = "divisor ",   [OH_TERM_MULTIPLY] = "x ",     [OH_TERM_ADD_FINAL] = "then + ",
        [OH_TERM_OVERRIDE] = "override ", [OH_TERM_BOUND] = "bound to ", [OH_TERM_FALLOFF] = "falloff x ",
        [OH_TERM_SET] = "set to ",        [OH_TERM_ABSORB] = "absorb ",  [OH_TERM_DRAIN] = "drain "};
    const char *sign = (size_t)term->kind < OH_TERM_KIND_COUNT ? signs[term->kind] : "?";
    if (sign)
        (void)snprintf(out, size, "%s%s", sign, oh_number_digits(term->value, SHOWN_DIGITS).text);
    else if (term->kind == OH_TERM_CRIT)
        (void)snprintf(out, size, "%s", term->value != 0 ? "crit" : "no crit");
    else
        (void)snprintf(out, size, "%s", term->kind == OH_TERM_CANCEL ? "cancelled" : "skipped");
}

static void write_remark(const oh_term *term, char *out, size_t size)
{
    const char *subject = term->subject;
    if (term->reason == OH_REASON_ROLL)
        (void)snprintf(out, size, " (failed its %s%% roll)", oh_number_digits(100 * term->value, 4).text);
    else if (term->reason == OH_REASON_CHAIN)
        (void)snprintf(out, size, " (already ran in this chain)");
    else if (term->reason)
        (void)snprintf(out, size, term->reason == OH_REASON_COOLDOWN ? " (on cooldown)" : " (no source or target)");
    else if (term->state == OH_TERM_OFF)
        (void)snprintf(out, size, " (off)");
    else if (term->state == OH_TERM_LOST)
        (void)snprintf(out, size, *subject ? " (lost in %s)" : " (outranked%s)", subject);
    else if (*subject && *term->origin)
        (void)snprintf(out, size, term->state == OH_TERM_SUMMED ? " (summed in %s)" : " (%s)", subject);
    else
        (void)snprintf(out, size, "%s", subject);
}

size_t oh_term_format(const oh_term *term, char *buffer, size_t size)
{
    char operation[64];
    char remark[256];
    char who[768];
    char line[16] = "";
    if (!term || !term->origin || !term->stage || !term->subject || !term->file || (size && !buffer))
        return 0;
    write_operation(term, operation, sizeof operation);
    write_remark(term, remark, sizeof remark);
    (void)snprintf(who, sizeof who, "%.200s%s%.200s%s", term->origin, *term->stage ? " " : "", term->stage, remark);
    if (term->line)
        (void)snprintf(line, sizeof line, ":%d", (int)term->line);
    bool moves = term->state <= OH_TERM_SUMMED && term->kind <= OH_TERM_ABSORB;
    oh_digits total = moves ? oh_number_digits(term->total, SHOWN_DIGITS) : (oh_digits){""};
    int who_width = *term->file ? 50 : 0;
    int total_width = *term->file || *who ? 10 : 0;
    int length = snprintf(buffer, size, "%-15s %s %-*s%-*s%s%s%s", operation, moves ? "=" : " ", total_width,
                          total.text, who_width, who, *term->file ? " " : "", term->file, line);
    return length < 0 ? 0 : (size_t)length;
}
