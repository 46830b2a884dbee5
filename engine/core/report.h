/* Diagnostics: one table of stable codes, and the list that collects them. */
#ifndef OH_CORE_REPORT_H
#define OH_CORE_REPORT_H

#include "core/text.h"

#define OH_CODES(X)                                                                                                    \
    X(FILE, "file", "A file or folder could not be read.")                                                             \
    X(SYNTAX, "syntax", "The file is not valid Lua.")                                                                  \
    X(SHEET, "sheet", "A spreadsheet is malformed or ambiguous.")                                                      \
    X(SCRIPT, "script", "Lua code raised an error.")                                                                   \
    X(UNKNOWN_NAME, "unknown-name", "No tag, attribute, definition or global has this name.")                          \
    X(UNKNOWN_KEY, "unknown-key", "The table, unit, hit or event has no such key, field or verb.")                     \
    X(MISSING_KEY, "missing-key", "A key or an argument that is needed was left out.")                                 \
    X(DUPLICATE, "duplicate", "A name is defined twice.")                                                              \
    X(WRONG_TYPE, "wrong-type", "A value is of the wrong type.")                                                       \
    X(BAD_VALUE, "bad-value", "A value is out of range, NaN or infinite.")                                             \
    X(MISPLACED, "misplaced", "A key, field or verb does not work in this definition, event or stage.")                \
    X(CYCLE, "cycle", "Formulas, conditions, modules or definitions depend on each other in a circle.")                \
    X(STAND_IN, "stand-in", "A stand-in met one of Lua's own operators, or was used in a running function.")           \
    X(HIDDEN_STATE, "hidden-state", "A rule wrote to a global, a file's local or a file's table.")                     \
    X(MISSING_UNIT, "missing-unit", "A formula read a source or target that is not there.")                            \
    X(STALE, "stale", "A unit, instance or hit was used after it had gone.")                                           \
    X(BUDGET, "budget", "Lua code ran out of instructions or memory.")                                                 \
    X(LIMIT, "limit", "A stated limit was crossed.")                                                                   \
    X(OUT_OF_MEMORY, "out-of-memory", "The allocator refused.")                                                        \
    X(WRONG_LUA, "wrong-lua", "The process has a Lua other than 5.4, and the library's calls reach that one.")         \
    X(BAD_SAVE, "bad-save", "Saved state is cut, damaged or from a newer release.")                                    \
    X(UNREAD_STACKS, "unread-stacks", "Warning: an effect stacks, but nothing reads its stacks.")                      \
    X(NEVER_GRANTED, "never-granted", "Warning: a tag is tested, but nothing has it.")                                 \
    X(NEVER_APPLIED, "never-applied", "Warning: nothing applies an effect.")                                           \
    X(DOUBLE_BONUSES, "double-bonuses", "Warning: damage comes from a hit's amount, and does not say `bonuses`.")      \
    X(EXPECTATION, "expectation", "A scenario's expect() did not hold.")                                               \
    X(RELOAD, "reload", "A note on what a reload changed.")

typedef enum oh_code {
#define X(id, name, meaning) OH_CODE_##id,
    OH_CODES(X)
#undef X
} oh_code;

typedef struct oh_place {
    const char *file; /* NULL if unknown. */
    int32_t line;
} oh_place;

/* After this many, a report takes one last entry that says so. */
enum { OH_MOST_DIAGNOSTICS = 1000 };

struct oh_report {
    oh_arena arena;
    OH_ARRAY(oh_diagnostic) entries;
    uint32_t error_count; /* Counts every call, also those whose entry was a repeat or did not fit. */
    double work;          /* Of the load that it tells of, in Lua instructions. */
    bool out_of_memory;
    uint64_t hashes[128]; /* A Bloom filter of the entries, which spares most of them the search for a repeat. */
};

/* Copies all text into the arena. False when memory ran out. */
bool oh_diagnostic_make(oh_diagnostic *diagnostic, oh_arena *arena, oh_severity severity, oh_code code, oh_place place,
                        const char *message);

oh_report *oh_report_create(const oh_allocator *allocator);
/* An exact repeat of an entry is left out. */
void oh_report_add(oh_report *report, oh_severity severity, oh_code code, oh_place place, const char *format,
                   va_list arguments) OH_PRINTF(5, 0);
void oh_report_error(oh_report *report, oh_code code, oh_place place, const char *format, ...) OH_PRINTF(4, 5);
void oh_report_warning(oh_report *report, oh_code code, oh_place place, const char *format, ...) OH_PRINTF(4, 5);
void oh_report_note(oh_report *report, oh_code code, oh_place place, const char *format, ...) OH_PRINTF(4, 5);
void oh_report_copy(oh_report *report, const oh_diagnostic *diagnostic);
/* By file, then line. */
void oh_report_sort(oh_report *report);
/* Passes the report to a caller who asked for one, or destroys it. Returns the status that it amounts to. */
oh_status oh_report_hand_over(oh_report *report, oh_report **destination);

#endif
